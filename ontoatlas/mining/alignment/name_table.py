"""The names of one ontology in columns, with all statistics that do not depend on another."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.ragged import deduplicate_pairs
from ontoatlas.lexicon.wordnet import load_wordnet
from ontoatlas.mining.alignment.name_extraction import Name, NameKind
from ontoatlas.mining.alignment.normalization import LOW_WEIGHT_WORDS, compute_similarity_keys
from ontoatlas.mining.alignment.variants import VariantIndex, count_synonym_differences

_MIN_SUBSTITUTED_LENGTH = 3


class NameColumns(NamedTuple):
    """One row for each name, except `words`, which has the words of all names in order."""

    term: Ints
    reliability: Floats
    is_ambiguous: Mask
    is_translation: Mask
    length: Ints
    words: Ints

    @classmethod
    def from_names(cls, names: Sequence[Name], index_by_word: dict[str, int]) -> NameColumns:
        return cls(
            np.array([name.term for name in names], np.int64),
            np.array([name.reliability for name in names], np.float64),
            np.array([name.is_ambiguous for name in names], bool),
            np.array([name.kind is NameKind.TRANSLATION for name in names], bool),
            np.array([len(name.words) for name in names], np.int64),
            np.array([index_by_word[word] for name in names for word in name.words], np.int64),
        )

    def select_names(self, is_selected: Mask) -> NameColumns:
        words = self.words[np.repeat(is_selected, self.length)]
        return NameColumns._make([*(column[is_selected] for column in self[:-1]), words])


class WordFeatures(NamedTuple):
    """The entries of a sparse matrix from words to hashed features."""

    word: Ints
    feature: Ints
    weight: Floats


class NameTable:
    def __init__(self, names: Sequence[Name]) -> None:
        self.names = names
        self.vocabulary = sorted({word for name in names for word in name.words})
        index_by_word = {word: index for index, word in enumerate(self.vocabulary)}
        self.columns = columns = NameColumns.from_names(names, index_by_word)
        self.term_count = len(np.unique(columns.term))
        _, words = deduplicate_pairs(np.repeat(columns.term, columns.length), columns.words)
        self.document_frequency = np.bincount(words, minlength=len(self.vocabulary))
        """The number of terms that have each word of `vocabulary` in a name."""
        self.substitutions, omissions = count_synonym_differences(names)
        self.substitution_rows = np.array(
            [
                (index_by_word[left], index_by_word[right], count)
                for (left, right), count in self.substitutions.items()
                if min(len(left), len(right)) >= _MIN_SUBSTITUTED_LENGTH
            ],
            np.int64,
        ).reshape(-1, 3)
        """The two words of each substitution, and its count."""
        self.omission_count = np.array([omissions[word] for word in self.vocabulary], np.int64)
        self.is_function_word = np.array([word in LOW_WEIGHT_WORDS for word in self.vocabulary])
        self.is_alphabetic = np.array([word.isalpha() for word in self.vocabulary])
        self.variants = VariantIndex(names)
        lexicon = load_wordnet()
        self.sense_count = np.array([len(lexicon.get_senses(word)) for word in self.vocabulary])
        self.similarity_keys = _hash_features(
            [compute_similarity_keys(word) for word in self.vocabulary]
        )
        self.trigrams = _hash_features([_list_trigrams(word) for word in self.vocabulary])


def _list_trigrams(word: str) -> dict[str, float]:
    padded = f" {word} "
    return dict.fromkeys((padded[start : start + 3] for start in range(len(word))), 1.0)


def _hash_features(features_by_word: Sequence[Mapping[Any, float]]) -> WordFeatures:
    """Return the entries of `features_by_word`. The hashes are valid in this process only."""
    counts = np.array([len(features) for features in features_by_word], np.int64)
    return WordFeatures(
        np.repeat(np.arange(len(counts)), counts),
        np.array([hash(key) for features in features_by_word for key in features], np.int64),
        np.array([weight for features in features_by_word for weight in features.values()]),
    )
