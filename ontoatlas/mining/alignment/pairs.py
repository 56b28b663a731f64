"""Candidate pairs of terms, each with its most similar pair of names."""

from dataclasses import dataclass, fields

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.ragged import deduplicate_pairs, encode_pairs, find_group_argmax
from ontoatlas.mining.alignment.groups import find_best_competitors, rank_within_groups
from ontoatlas.mining.alignment.names import NameIndex
from ontoatlas.mining.alignment.pool import TermPool

STRONG_SIMILARITY = 0.87


@dataclass(frozen=True, eq=False)
class Pairs:
    """Distinct, sorted pairs. The left term belongs to the ontology with the lower index."""

    left: Ints
    right: Ints
    left_name: Ints
    right_name: Ints
    similarity: Floats
    left_coverage: Floats
    right_coverage: Floats

    def __len__(self) -> int:
        return len(self.left)

    @property
    def has_same_name(self) -> Mask:
        """Whether each pair's names (labels or synonyms) cover each other's words."""
        covered: Mask = np.minimum(self.left_coverage, self.right_coverage) >= 0.96
        return covered & (self.similarity >= STRONG_SIMILARITY)

    @classmethod
    def from_names(cls, pool: TermPool, index: NameIndex, sources: Ints, targets: Ints) -> Pairs:
        sources, targets = _normalize_pairs(pool, index.term, sources, targets)
        pairs = cls(
            index.term[sources],
            index.term[targets],
            sources,
            targets,
            *index.compare_names(sources, targets),
        )
        return pairs._keep_best_names()

    def add_term_pairs(
        self, pool: TermPool, index: NameIndex, sources: Ints, targets: Ints
    ) -> Pairs:
        """Return these pairs plus those of the terms `sources` and `targets`, compared by label."""
        left, right = _normalize_pairs(pool, np.arange(len(pool)), sources, targets)
        names = index.label_of_term[left], index.label_of_term[right]
        added_columns = [left, right, *names, *index.compare_names(*names)]
        columns = zip(self._get_columns(), added_columns, strict=True)
        return Pairs(*(np.concatenate(column_pair) for column_pair in columns))._keep_best_names()

    def select_rows(self, selection: Mask | Ints) -> Pairs:
        return Pairs(*(column[selection] for column in self._get_columns()))

    def get_competing_values(self, values: Floats) -> Floats:
        """Return the maximum of `values` over the other pairs of each of a pair's two terms.

        The result has shape (2, pair_count), with the smaller maximum first.
        """
        return np.sort([find_best_competitors(end, values) for end in (self.left, self.right)], 0)

    def compute_ranks(self, values: Floats) -> Ints:
        """Return each pair's best rank by `values` among the pairs of either of its terms."""
        return np.minimum(*(rank_within_groups(end, values) for end in (self.left, self.right)))

    def _get_columns(self) -> list[np.ndarray]:
        return [getattr(self, field.name) for field in fields(self)]

    def _keep_best_names(self) -> Pairs:
        return self.select_rows(
            find_group_argmax(encode_pairs(self.left, self.right), self.similarity)
        )


def _normalize_pairs(
    pool: TermPool, term_by_index: Ints, sources: Ints, targets: Ints
) -> tuple[Ints, Ints]:
    selection = pool.are_comparable(term_by_index[sources], term_by_index[targets])
    sources, targets = sources[selection].astype(np.int64), targets[selection].astype(np.int64)
    is_in_order = term_by_index[sources] < term_by_index[targets]
    return deduplicate_pairs(
        np.where(is_in_order, sources, targets), np.where(is_in_order, targets, sources)
    )
