"""The names of two ontologies as sparse word vectors, and the similarity of two names."""

from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints, Mask, compute_offsets, hash64
from ontoatlas.arrays.ragged import mark_run_starts
from ontoatlas.arrays.sparse import (
    Sparse,
    binarize_matrix,
    build_weighted_matrix,
    compute_row_dot_products,
    count_row_entries,
    gather_row_entries,
    get_cell_values,
)
from ontoatlas.lexicon.idf import compute_idf
from ontoatlas.mining.alignment.name_table import NameColumns
from ontoatlas.mining.alignment.pool import TermPool
from ontoatlas.mining.alignment.word_similarity import Vocabulary

MAX_TRIGRAM_NAMES = 50_000
"""In a task with more names, blocking uses only words."""
_PSEUDO_TERM_COUNT = 20
"""Added to the size of an ontology, to smooth the IDF of a small one."""
_AMBIGUOUS_PAIR_RELIABILITY = 0.5


class Comparison(NamedTuple):
    """For each pair of names, the similarity and the matched fraction of each name's weight."""

    similarity: Floats
    left_coverage: Floats
    right_coverage: Floats


class NameIndex:
    def __init__(self, pool: TermPool) -> None:
        """Index the names of each side of `pool`, followed by their variants."""
        tables = [profile.name_table for profile in pool.profiles]
        self.vocabulary = vocabulary = Vocabulary(tables)
        self.names, blocks = [], []
        for position, table in enumerate(tables):
            columns = table.columns
            table_blocks = [columns._replace(words=vocabulary.indices[position][columns.words])]
            if variants := table.variants.list_variants(tables[position ^ 1].variants):
                columns = NameColumns.from_names(variants, vocabulary.rank_by_spelling)
                words = vocabulary.get_indices(position // 2, columns.words)
                table_blocks.append(columns._replace(words=words))
            self.names += [*table.names, *variants]
            blocks += [
                block._replace(term=block.term + pool.starts[position]) for block in table_blocks
            ]
        columns = NameColumns(*(np.concatenate(column) for column in zip(*blocks, strict=True)))
        self.word_similarity = vocabulary.build_similarity_matrix(pool.has_different_languages)
        self.name_counts = np.bincount(pool.task_of_term[columns.term])
        """For each task, the number of names, including those that are not indexed."""
        if self.name_counts.min() > MAX_TRIGRAM_NAMES:
            is_matchable = _build_matchable_mask(columns, self.word_similarity)
            columns = columns.select_names(is_matchable)
            self.names = list(compress(self.names, is_matchable.tolist()))
        self.term, self.reliability, self._is_ambiguous, self.is_translation, self.length, words = (
            columns
        )
        self.side = pool.side_of_term[self.term]
        self.task = pool.task_of_term[self.term]
        self.label_of_term = np.full(len(pool), -1)
        """The index of the first name of each term, or -1."""
        terms, first = np.unique(self.term, return_index=True)
        self.label_of_term[terms] = first

        name_index = np.repeat(np.arange(len(self.names)), self.length)
        self.head = words[np.cumsum(self.length) - 1]
        shape = (len(self.names), len(vocabulary))
        term_counts = np.array([table.term_count for table in tables]).reshape(-1, 2)
        weight_by_side = self._compute_word_weights(term_counts[vocabulary.task_of_word].T)
        weights = weight_by_side[self.side[name_index], words]
        self.weights = build_weighted_matrix(name_index, words, weights, shape)
        """Names by words: the weight of each word in each name."""
        self.total_weight = np.asarray(self.weights.sum(axis=1), np.float64)
        row_index, similar_words, similarity = gather_row_entries(self.word_similarity, words)
        is_used = (
            vocabulary.document_frequency[1 - self.side[name_index[row_index]], similar_words] > 0
        )
        self.expanded_words = build_weighted_matrix(
            np.append(name_index[row_index][is_used], name_index),
            np.append(similar_words[is_used], words),
            np.append(similarity[is_used], np.ones(len(words))),
            shape,
        )
        """Names by words: the highest similarity of the word to a word of the name."""

    def compare_names(self, left: Ints, right: Ints) -> Comparison:
        """Return the weighted soft Dice coefficient of each pair of `left` and `right` names."""
        matched_left = compute_row_dot_products(self.weights, left, self.expanded_words, right)
        matched_right = compute_row_dot_products(self.weights, right, self.expanded_words, left)
        dice = (matched_left + matched_right) / (self.total_weight[left] + self.total_weight[right])
        reliability = self.reliability[left] * self.reliability[right]
        reliability[self.are_ambiguous(left, right)] *= _AMBIGUOUS_PAIR_RELIABILITY
        return Comparison(
            np.round(dice * reliability, 9),
            matched_left / self.total_weight[left],
            matched_right / self.total_weight[right],
        )

    def are_ambiguous(self, left: Ints, right: Ints) -> Mask:
        """Return whether both names are short forms, whose equality says little."""
        are_short: Mask = self._is_ambiguous[left] & self._is_ambiguous[right]
        return are_short

    def compute_head_similarity(self, left: Ints, right: Ints) -> Floats:
        heads = self.head[left], self.head[right]
        return np.maximum(get_cell_values(self.word_similarity, *heads), heads[0] == heads[1])

    def compute_trigram_similarity(self, left: Ints, right: Ints) -> Floats:
        """Return the Dice coefficient of the character trigrams of each pair of names."""
        names, rows = np.unique(np.append(left, right), return_inverse=True)
        trigrams, (left, right) = self.compute_trigrams(names), rows.reshape(2, -1)
        count = count_row_entries(trigrams)
        common_count = compute_row_dot_products(trigrams, left, trigrams, right)
        dice: Floats = 2 * common_count / (count[left] + count[right])
        return dice

    @cached_property
    def word_set_hashes(self) -> Ints:
        """The sum of the hashes of each name's words, so common words cancel in a difference."""
        hashes: Ints = np.add.reduceat(
            hash64(self.weights.indices.astype(np.int64)), self.weights.indptr[:-1]
        )
        return hashes.view(np.int64)

    def compute_trigrams(self, names: Ints) -> Sparse:
        """Return a matrix of `names` by character trigrams."""
        return binarize_matrix(self.weights[names] @ self.vocabulary.trigrams)

    def _compute_word_weights(self, term_counts: Ints) -> Floats:
        """Return the IDF of each word on each side, reduced for words that synonyms omit.

        `term_counts` is the size of the ontology, by side and word.
        """
        vocabulary, sizes = self.vocabulary, term_counts + _PSEUDO_TERM_COUNT
        frequency = vocabulary.document_frequency
        idf = compute_idf(np.maximum(frequency, 1), sizes) / compute_idf(1, sizes)
        scale = np.clip(1 - 2 * vocabulary.omission_count / (frequency.sum(axis=0) + 5), 0.4, 1)
        scale[vocabulary.is_function_word] = 0.3
        weights: Floats = idf * scale
        return weights


def _build_matchable_mask(columns: NameColumns, word_similarity: Sparse) -> Mask:
    """Return whether each name is a label or has a word that resembles one of the other side.

    No other name can be found by its words, or affect a score.
    """
    has_counterpart = (count_row_entries(word_similarity) > 0)[columns.words]
    is_matchable: Mask = np.logical_or.reduceat(
        has_counterpart, compute_offsets(columns.length)[:-1]
    )
    return is_matchable | mark_run_starts(columns.term)
