"""Encodes labels and definitions as TF-IDF vectors, in several channels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from ontoatlas.arrays.indexing import Floats, Ints, hash64
from ontoatlas.arrays.sparse import Sparse, binarize_matrix, compute_entry_rows
from ontoatlas.lexicon.idf import compute_idf
from ontoatlas.lexicon.stemmer import stem_word
from ontoatlas.lexicon.tokenizer import STOP_WORDS, split_camel_case, tokenize_text

type Tokens = tuple[str, ...]

CHANNELS = ("characters", "words", "head", "definition", "genus")
"""Character n-grams of the label; its words; its words, weighted towards the head noun; all words
of the names and definition; and the words of the definition, weighted towards its start."""

_NGRAM_LENGTH = 4
_HEAD_DECAY = 0.55
_GENUS_DECAY = 0.8
_MAX_GENUS_TOKENS = 16
_MAX_DEFINITION_TOKENS = 80
_PREPOSITIONS = frozenset(["of", "in", "to", "from", "with", "by", "for", "via", "on", "during"])
_GENUS_PREFIXES = frozenset(["a", "an", "n", "the", "any", "type", "kind", "subtype", "of"])


@dataclass(frozen=True)
class EncodedTexts:
    """Each field has one entry or row for each text."""

    label_tokens: Sequence[Tokens]
    genus_tokens: Sequence[Tokens]
    """The first words of the definition, without a prefix such as "a type of"."""
    label_hashes: Ints
    """The sum of the hashes of the label's tokens, so that a difference identifies an edit."""
    label_words: Sparse
    """The binary matrix of the words of each label."""
    label_weights: Floats
    """The total IDF of the words of each label."""
    vectors: dict[str, Sparse]
    """The unit vectors of each channel."""


class TextEncoder:
    """A vocabulary with IDF weights. `corpus` has the texts that it was fitted on."""

    def __init__(
        self, labels: Sequence[str], definitions: Sequence[str], synonyms: Sequence[Sequence[str]]
    ) -> None:
        names = list(map(tokenize_name, labels))
        descriptions = list(map(_tokenize_definition, definitions))
        documents = [
            (*name, *description, *_tokenize_words(" ".join(others)))
            for name, description, others in zip(names, descriptions, synonyms, strict=True)
        ]
        self._column_of_word = _enumerate_tokens(documents)
        self._column_of_ngram = _enumerate_tokens(map(_extract_ngrams, _enumerate_tokens(names)))
        self.word_idf = _compute_column_idf(_count_tokens(names, self._column_of_word))
        self._document_idf = _compute_column_idf(_count_tokens(documents, self._column_of_word))
        self._ngram_idf = _compute_column_idf(self._count_ngrams(names))
        self.corpus = self._encode_tokens(names, descriptions, documents)

    def encode_texts(self, labels: Sequence[str], definitions: Sequence[str]) -> EncodedTexts:
        """Return the vectors of new terms. A missing definition is an empty string."""
        names = list(map(tokenize_name, labels))
        descriptions = list(map(_tokenize_definition, definitions))
        documents = [name + words for name, words in zip(names, descriptions, strict=True)]
        return self._encode_tokens(names, descriptions, documents)

    def _encode_tokens(
        self, names: Sequence[Tokens], descriptions: Sequence[Tokens], documents: Sequence[Tokens]
    ) -> EncodedTexts:
        columns = self._column_of_word
        genera = [description[:_MAX_GENUS_TOKENS] for description in descriptions]
        words = binarize_matrix(_count_tokens(names, columns))
        heads = _count_tokens(names, columns, chain.from_iterable(map(_weight_by_head, names)))
        decay = (_GENUS_DECAY**position for genus in genera for position in range(len(genus)))
        vectors = (
            _normalize_rows(self._count_ngrams(names), self._ngram_idf),
            _normalize_rows(words, self.word_idf),
            _normalize_rows(heads, np.sqrt(self.word_idf)),
            _normalize_rows(_count_tokens(documents, columns).sqrt(), self._document_idf),
            _normalize_rows(_count_tokens(genera, columns, decay), self._document_idf),
        )
        unknown_counts = np.array([sum(token not in columns for token in name) for name in names])
        return EncodedTexts(
            names,
            genera,
            self._hash_names(names),
            words,
            words @ self.word_idf + unknown_counts * self.word_idf.max(initial=1),
            dict(zip(CHANNELS, vectors, strict=True)),
        )

    def _count_ngrams(self, names: Sequence[Tokens]) -> Sparse:
        column_of_word = _enumerate_tokens(names)
        ngrams = _count_tokens(list(map(_extract_ngrams, column_of_word)), self._column_of_ngram)
        return _count_tokens(names, column_of_word) @ ngrams

    def _hash_names(self, names: Sequence[Tokens]) -> Ints:
        columns = [self._column_of_word.get(token, -1) + 2 for name in names for token in name]
        rows = np.repeat(np.arange(len(names)), list(map(len, names)))
        hashes = np.zeros(len(names), np.uint64)
        np.add.at(hashes, rows, hash64(np.array(columns, np.int64)))
        return hashes


def split_name(name: str) -> Tokens:
    """Return the lower-case words of `name`, a label or an identifier in camel case."""
    return tuple(tokenize_text(name if " " in name else split_camel_case(name)))


@lru_cache(1 << 16)
def tokenize_name(name: str) -> Tokens:
    """Return the stem of each word of `split_name`."""
    return tuple(map(_stem_token, split_name(name)))


def find_head_end(tokens: Tokens) -> int:
    """Return the index after the head noun, which precedes the first preposition or is last."""
    ends = (index for index, token in enumerate(tokens) if index and token in _PREPOSITIONS)
    return next(ends, len(tokens))


def _tokenize_words(text: str) -> Tokens:
    return tuple(map(_stem_token, tokenize_text(text)))


@lru_cache(1 << 18)
def _stem_token(token: str) -> str:
    return stem_word(token) if token.isalpha() and token not in STOP_WORDS else token


def _tokenize_definition(definition: str) -> Tokens:
    tokens = _tokenize_words(definition)
    start = next((index for index, token in enumerate(tokens) if token not in _GENUS_PREFIXES), 0)
    return tokens[start : start + _MAX_DEFINITION_TOKENS]


def _extract_ngrams(word: str) -> Tokens:
    padded = f" {word} "
    starts = range(max(1, len(padded) - _NGRAM_LENGTH + 1))
    return tuple(padded[start : start + _NGRAM_LENGTH] for start in starts)


def _weight_by_head(tokens: Tokens) -> list[float]:
    end = find_head_end(tokens)
    return [
        _HEAD_DECAY ** (end - 1 - index if index < end else 3 + len(tokens) - index)
        for index in range(len(tokens))
    ]


def _enumerate_tokens(documents: Iterable[Tokens]) -> dict[str, int]:
    tokens = dict.fromkeys(chain.from_iterable(documents))
    return dict(zip(tokens, range(len(tokens)), strict=True))


def _count_tokens(
    documents: Sequence[Tokens], column_of: dict[str, int], weights: Iterable[float] | None = None
) -> Sparse:
    """Return the total of `weights` (by default 1) by document and token, for known tokens."""
    columns = np.array([column_of.get(token, -1) for token in chain(*documents)], np.int32)
    rows = np.repeat(np.arange(len(documents), dtype=np.int32), list(map(len, documents)))
    values = np.ones(len(rows), np.float32) if weights is None else np.fromiter(weights, np.float32)
    is_known = columns >= 0
    return csr_array(
        (values[is_known], (rows[is_known], columns[is_known])),
        shape=(len(documents), len(column_of)),
    )


def _compute_column_idf(counts: Sparse) -> Floats:
    frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
    return compute_idf(frequencies, counts.shape[0]).astype(np.float32)


def _normalize_rows(counts: Sparse, idf: Floats) -> Sparse:
    values, rows = counts.data * idf[counts.indices], compute_entry_rows(counts)
    norms = np.sqrt(np.bincount(rows, values**2, counts.shape[0])) + 1e-9
    values = (values / norms[rows]).astype(np.float32)
    return csr_array((values, counts.indices, counts.indptr), shape=counts.shape)
