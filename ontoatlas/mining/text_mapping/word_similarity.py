"""The similarity of a text's words to the words of the target names."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Prefix

from ontoatlas.arrays.indexing import Ints, hash64
from ontoatlas.arrays.ragged import factorize_keys
from ontoatlas.arrays.sparse import (
    Sparse,
    build_incidence_matrix,
    build_weighted_matrix,
    compute_row_dot_products,
    count_row_entries,
    to_coordinates,
)
from ontoatlas.lexicon.plurals import generate_number_variants
from ontoatlas.lexicon.stemmer import stem_word
from ontoatlas.lexicon.wordnet import load_wordnet
from ontoatlas.mining.text_mapping.names import WordBags
from ontoatlas.mining.text_mapping.phrases import ABSENCE_WORDS, NEGATION
from ontoatlas.mining.text_mapping.spelling import SpellingCorrector

type Similarity = tuple[str, float]

_INFLECTION, _STEM, _PERTAINYM, _SYNONYM, _RARE_SYNONYM = 0.97, 0.9, 0.88, 0.65, 0.49
_MAX_SUBSTITUTION = 0.95
_MIN_SIMILARITY = 0.3
_MIN_PREFIX_LENGTH, _MIN_PREFIX_FRACTION = 5, 0.6
_CACHE_SIZE = 100_000


class WordSimilarity:
    """Combines morphology, WordNet, edit distance and the substitutions in the terms' synonyms."""

    def __init__(self, names: WordBags, term_of_name: Ints) -> None:
        self._vocabulary = names.vocabulary
        self._sorted_words = sorted(names.vocabulary)
        self._substitutions = _learn_substitutions(names, term_of_name)
        self.spelling = SpellingCorrector(names.vocabulary)
        self._get_variants = lru_cache(_CACHE_SIZE)(self._list_variants)

    def build_matrix(self, words: Sequence[str]) -> Sparse:
        """Return the similarities, in (0, 1], of `words` (rows) to the names' vocabulary."""
        cells = [
            (row, column, similarity * form_similarity)
            for row, word in enumerate(words)
            for form, form_similarity in self.spelling.get_corrections(word) or [(word, 1.0)]
            for column, similarity in self._get_variants(form)
        ]
        rows, columns, values = np.array(cells).reshape(-1, 3).T
        shape = len(words), len(self._vocabulary)
        return build_weighted_matrix(rows.astype(np.int64), columns.astype(np.int64), values, shape)

    def _list_variants(self, word: str) -> list[tuple[int, float]]:
        return [
            (self._vocabulary[variant], similarity)
            for variant, similarity in self._generate_variants(word)
            if similarity >= _MIN_SIMILARITY and variant in self._vocabulary
        ]

    def _generate_variants(self, word: str) -> Iterator[Similarity]:
        yield word, 1.0
        if word == NEGATION or word in ABSENCE_WORDS:
            yield from ((other, _STEM) for other in (NEGATION, *ABSENCE_WORDS))
        yield from self._substitutions.get(word, ())
        if len(word) < 3 or not word.isalpha():
            return
        if len(word) > 3:
            yield from ((form, _INFLECTION) for form in generate_number_variants(word))
        yield from self._generate_prefix_matches(word)
        wordnet = load_wordnet()
        if word not in wordnet:
            return
        related_words = [*wordnet.get_pertainyms(word), *wordnet.get_pertaining_adjectives(word)]
        yield from ((related_word, _PERTAINYM) for related_word in related_words)
        yield from ((related_word, _SYNONYM) for related_word in wordnet.get_derivations(word))
        for rank, sense in enumerate(wordnet.get_senses(word, "na")):
            similarity = _RARE_SYNONYM if rank else _SYNONYM
            yield from ((other, similarity) for other in wordnet.get_synset_words(sense.synset))

    def _generate_prefix_matches(self, word: str) -> Iterator[Similarity]:
        """Yield the words that have the stem of `word`, or most of its letters as a prefix."""
        prefix = word[: max(int(len(word) * _MIN_PREFIX_FRACTION), 4)]
        start, end = (bisect_left(self._sorted_words, prefix + last) for last in ("", "\uffff"))
        for other in self._sorted_words[start:end]:
            length, max_length = Prefix.similarity(word, other), max(len(word), len(other))
            if other == word or 2 * length < max_length:
                continue
            if stem_word(other) == stem_word(word):
                yield other, _STEM
            elif length >= max(_MIN_PREFIX_LENGTH, _MIN_PREFIX_FRACTION * max_length):
                yield other, _STEM * length / max_length


def _learn_substitutions(names: WordBags, term_of_name: Ints) -> dict[str, list[Similarity]]:
    """Return the words that replace each other in two names of one term: "renal" and "kidney".

    The context of a word is the other words of its name. The similarity of two words is the
    smoothed fraction of their common contexts in which both name the same term.
    """
    word_of_entry, name_of_entry = names.words.values, names.words.row_indices
    if not len(word_of_entry):
        return {}
    word_hashes = hash64(word_of_entry)
    name_hashes = np.zeros(len(names.words), np.uint64)
    np.add.at(name_hashes, name_of_entry, word_hashes)
    contexts = name_hashes[name_of_entry] - word_hashes
    term_contexts = hash64(contexts) + term_of_name[name_of_entry].astype(np.uint64)
    by_context, by_term_context = (
        build_incidence_matrix(
            word_of_entry, factorize_keys(keys)[0], (len(names.vocabulary), len(keys))
        )
        for keys in (contexts, term_contexts)
    )
    left, right, support = to_coordinates((by_term_context @ by_term_context.T).tocsr())
    # The dot product costs as much as its left operand has entries.
    frequency_rank = count_row_entries(by_context) * len(names.vocabulary) + np.arange(
        len(names.vocabulary)
    )
    is_selected = frequency_rank[left] < frequency_rank[right]
    left, right, support = left[is_selected], right[is_selected], support[is_selected]
    common_counts = compute_row_dot_products(by_context, left, by_context, right)
    similarities = _MAX_SUBSTITUTION * support / (np.maximum(common_counts, support) + 1)
    words, substitutions = list(names.vocabulary), defaultdict(list)
    for left_index, right_index, similarity in zip(left, right, similarities.tolist(), strict=True):
        substitutions[words[left_index]].append((words[right_index], similarity))
        substitutions[words[right_index]].append((words[left_index], similarity))
    return substitutions
