"""The similarity of the words of one ontology to the words of another."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import cpdist

from ontoatlas.arrays.indexing import Floats, Ints, Mask, compute_offsets, hash64
from ontoatlas.arrays.ragged import decode_pairs, encode_pairs, factorize_keys
from ontoatlas.arrays.sparse import (
    Sparse,
    build_incidence_matrix,
    build_weighted_matrix,
    count_row_entries,
    gather_row_entries,
    to_coordinates,
)
from ontoatlas.mining.alignment.groups import rank_within_groups
from ontoatlas.mining.alignment.name_table import NameTable, WordFeatures
from ontoatlas.mining.alignment.word_comparison import MIN_WORD_SIMILARITY

type _Entries = tuple[Ints, Ints, Floats]

_MAX_WORDS_PER_KEY = 30
# A word keeps all its high similarities, but only the top-ranked of its low ones.
_HIGH_SIMILARITY, _MAX_SIMILAR_WORDS = 0.75, 10
_MAX_WORD_PAIRS_PER_TRIGRAM = 5_000
_MIN_COGNATE_LENGTH, _MIN_TRIGRAM_OVERLAP, _MIN_SPELLING_SIMILARITY = 4, 0.25, 0.65
_MAX_INFLECTION_LENGTH, _INFLECTION_SIMILARITY = 2, 0.93


class Vocabulary:
    """The words of each task's two name tables, sorted by task and then by spelling."""

    def __init__(self, tables: Sequence[NameTable]) -> None:
        """`tables` are the source and the target of each task in turn."""
        self._tables, distinct_tables = tables, dict.fromkeys(tables)
        spellings = sorted(set().union(*(table.vocabulary for table in distinct_tables)))
        self.rank_by_spelling = dict(zip(spellings, range(len(spellings)), strict=True))
        ranks = {
            table: np.fromiter(map(self.rank_by_spelling.__getitem__, table.vocabulary), np.int64)
            for table in distinct_tables
        }
        sizes = np.array([len(table.vocabulary) for table in tables])
        task, side = divmod(np.repeat(np.arange(len(tables)), sizes), 2)
        self._keys, word = np.unique(
            encode_pairs(task, np.concatenate([ranks[table] for table in tables])),
            return_inverse=True,
        )
        self.task_of_word, rank = decode_pairs(self._keys)
        self.words = np.array(spellings, object)[rank]
        self.indices = np.split(word, compute_offsets(sizes)[1:-1])
        """For each table, the index in `words` of each of its words."""

        def scatter_column(name: str) -> Ints:
            values = np.zeros((2, len(self)), np.int64)
            values[side, word] = np.concatenate([getattr(table, name) for table in tables])
            return values

        self.document_frequency = scatter_column("document_frequency")
        self.omission_count = scatter_column("omission_count").sum(axis=0)
        self.sense_count = scatter_column("sense_count").max(axis=0)
        self.is_function_word = scatter_column("is_function_word").any(axis=0)
        self._is_alphabetic = scatter_column("is_alphabetic").any(axis=0)
        words, trigrams, _ = self._merge_features([table.trigrams for table in tables])
        shape = len(self.words), int(trigrams.max(initial=0)) + 1
        self.trigrams = build_incidence_matrix(words, trigrams, shape)
        """Words by character trigrams."""

    def __len__(self) -> int:
        return len(self.words)

    def get_indices(self, task: int, ranks: Ints) -> Ints:
        """Return the indices of the words of `task` that have the `ranks` of `rank_by_spelling`."""
        return np.searchsorted(self._keys, encode_pairs(np.array([task]), ranks))

    def build_similarity_matrix(self, has_different_languages: bool) -> Sparse:
        """Return the symmetric similarities of the words that occur on opposite sides."""
        common = np.flatnonzero(self.document_frequency.all(axis=0))
        entries = [
            (common, common, np.ones(len(common))),
            self._compare_keys(),
            self._compare_spellings(has_different_languages),
            self._score_substitutions(),
        ]
        left, right, values = (np.concatenate(column) for column in zip(*entries, strict=True))
        shape = (len(self), len(self))
        left, right, values = to_coordinates(
            build_weighted_matrix(
                np.append(left, right), np.append(right, left), np.tile(values, 2), shape
            )
        )
        rank = np.maximum(*(rank_within_groups(side, values) for side in (left, right)))
        is_selected = (rank < _MAX_SIMILAR_WORDS) | (values >= _HIGH_SIMILARITY)
        return build_weighted_matrix(
            left[is_selected], right[is_selected], values[is_selected], shape
        )

    def _merge_features(self, features_by_table: list[WordFeatures]) -> WordFeatures:
        """Return the features of each word once, with ids that are distinct for each task."""
        columns = []
        for position, (word, feature, weight) in enumerate(features_by_table):
            word = self.indices[position][word]
            is_new = self.document_frequency[0, word] == 0 if position % 2 else slice(None)
            columns.append((word[is_new], feature[is_new], weight[is_new]))
        word, feature, weight = map(np.concatenate, zip(*columns, strict=True))
        salt = hash64(self.task_of_word).view(np.int64)
        return WordFeatures(word, factorize_keys(feature ^ salt[word])[0], weight)

    def _compare_keys(self) -> _Entries:
        word, key, weight = self._merge_features([table.similarity_keys for table in self._tables])
        key_sizes = np.bincount(key)
        is_discriminative = ((key_sizes > 1) & (key_sizes <= _MAX_WORDS_PER_KEY))[key]
        word, key = word[is_discriminative], key[is_discriminative]
        weight = weight[is_discriminative]
        is_left, is_right = (occurs[word] for occurs in self.document_frequency > 0)
        words_by_key = build_weighted_matrix(
            key[is_right], word[is_right], weight[is_right], (len(key_sizes), len(self))
        )
        entry, similar_word, similar_weight = gather_row_entries(words_by_key, key[is_left])
        similarity = weight[is_left][entry] * similar_weight
        is_similar = similarity >= MIN_WORD_SIMILARITY
        return word[is_left][entry][is_similar], similar_word[is_similar], similarity[is_similar]

    def _compare_spellings(self, has_different_languages: bool) -> _Entries:
        """Return the similarities of cognates and inflections, found by their trigrams.

        Two words that WordNet has, like "adduction" and "abduction", are not compared.
        """
        trigram_count = count_row_entries(self.trigrams)
        is_eligible = (trigram_count >= _MIN_COGNATE_LENGTH) & self._is_alphabetic
        left, right = map(np.flatnonzero, (self.document_frequency > 0) & is_eligible)
        sides = self.trigrams[left], self.trigrams[right]
        pair_count = sides[0].sum(axis=0) * sides[1].sum(axis=0)
        rare = np.flatnonzero(pair_count <= _MAX_WORD_PAIRS_PER_TRIGRAM)
        rows, columns, common_count = to_coordinates(sides[0][:, rare] @ sides[1][:, rare].T)
        left, right = left[rows], right[columns]
        is_selected: Mask = (
            2 * common_count >= _MIN_TRIGRAM_OVERLAP * (trigram_count[left] + trigram_count[right])
        ) & (left != right)
        if not has_different_languages:
            is_selected &= np.minimum(self.sense_count[left], self.sense_count[right]) == 0
        left, right = left[is_selected], right[is_selected]
        texts = self.words[left].tolist(), self.words[right].tolist()
        spelling = cpdist(*texts, scorer=Indel.normalized_similarity, dtype=np.float64)
        suffix_length = cpdist(*texts, scorer=Prefix.distance, dtype=np.int64)
        is_inflection = suffix_length == cpdist(*texts, scorer=Indel.distance, dtype=np.int64)
        is_inflection &= suffix_length <= _MAX_INFLECTION_LENGTH
        is_inflection &= np.minimum(trigram_count[left], trigram_count[right]) > _MIN_COGNATE_LENGTH
        similarity = np.where(is_inflection, _INFLECTION_SIMILARITY, 0.9 * spelling**2)
        is_similar = spelling >= _MIN_SPELLING_SIMILARITY
        return left[is_similar], right[is_similar], similarity[is_similar]

    def _score_substitutions(self) -> _Entries:
        rows = [table.substitution_rows for table in self._tables]
        words = np.concatenate(
            [indices[each[:, :2]] for indices, each in zip(self.indices, rows, strict=True)]
        )
        pair, first = factorize_keys(encode_pairs(*words.T))
        left, right = words[first].T
        occurs = self.document_frequency > 0
        is_cross = (occurs[:, left] & occurs[::-1, right]).any(axis=0)
        similarity = 0.92 - 0.4 / np.bincount(pair, np.concatenate(rows)[:, 2])
        return left[is_cross], right[is_cross], similarity[is_cross]
