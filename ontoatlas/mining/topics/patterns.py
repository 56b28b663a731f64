"""The five cross-domain neighbourhood patterns (CDNP). One pattern is one pair of predicates."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.sparse import Sparse
from ontoatlas.mining.topics.graph import EndIncidence, PredicateGraph
from ontoatlas.mining.topics.traversal import Traversal


class PatternKind(StrEnum):
    PROVIDER = "provider"
    CONSUMER = "consumer"
    REACHER = "reacher"
    DIRECTIONAL = "directional"
    NON_DIRECTIONAL = "non_directional"

    @property
    def is_ordered(self) -> bool:
        return self in (PatternKind.REACHER, PatternKind.DIRECTIONAL)

    @property
    def is_share(self) -> bool:
        return self in (PatternKind.PROVIDER, PatternKind.CONSUMER, PatternKind.REACHER)

    def get_join_ends(self, ends: EndIncidence) -> tuple[Sparse, Sparse]:
        """Return the end of a predicate and the end of the next that must share a concept."""
        if self is PatternKind.PROVIDER:
            return ends.objects, ends.objects
        if self is PatternKind.CONSUMER:
            return ends.subjects, ends.subjects
        return (ends.objects, ends.subjects) if self.is_ordered else (ends.combined, ends.combined)


@dataclass(frozen=True, eq=False)
class PredicatePairs:
    first: Ints
    second: Ints
    is_cross: Mask
    strength: Floats
    """SA or CA; zero where only a catch-all type joins the two."""

    def select_best(self, count: int) -> PredicatePairs:
        """Return the top `count` pairs: cross-domain first, then by strength, then by name."""
        scores = self.strength.astype(np.float64) + 2 * self.is_cross
        threshold = np.partition(scores, -count)[-count] if 0 < count < len(scores) else 0
        candidates = np.flatnonzero(scores >= threshold)
        selected = candidates[
            np.lexsort((self.second[candidates], self.first[candidates], -scores[candidates]))[
                :count
            ]
        ]
        return PredicatePairs(
            self.first[selected],
            self.second[selected],
            self.is_cross[selected],
            self.strength[selected],
        )

    def __add__(self, other: PredicatePairs) -> PredicatePairs:
        return PredicatePairs(
            *map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True))
        )


class PatternCounter:
    """Counts all the patterns of one kind exactly, and retains the best `max_selected`."""

    def __init__(self, kind: PatternKind, graph: PredicateGraph, max_selected: int) -> None:
        self.kind = kind
        self._graph = graph
        self._max_selected = max_selected
        self.total = 0
        self.cross_domain = 0
        self.partners = np.zeros((len(graph), len(graph.datasets)), np.int64)
        """For each predicate and dataset, the number of cross-domain patterns between them."""
        self.cross_domain_of_predicate = np.zeros(len(graph), np.int64)
        self._partner_bits = np.zeros((len(graph), -(-len(graph) // 8)), np.uint8)
        self.is_in_pattern = np.zeros(len(graph), bool)
        """For each predicate, whether it is an end of a pattern, cross-domain or not."""
        empty = np.zeros(0, np.int64)
        self.selected = PredicatePairs(empty, empty, np.zeros(0, bool), np.zeros(0, np.float32))

    def add_patterns(self, traversal: Traversal) -> None:
        """Count the patterns that start at the sources of `traversal`, which must be directed for
        the kind `directional`.
        """
        graph, sources = self._graph, traversal.sources
        domain = graph.domain_of_predicate
        is_cross = domain[:, None] != domain[sources]
        if self.kind.is_share:
            is_pattern = self._build_join_mask(graph.all_concepts, sources)
            strength = traversal.strength * self._build_join_mask(graph.concepts, sources)
        else:
            # The paper defines a connectivity pattern between two domains only.
            is_pattern, strength = (traversal.distance > 1) & is_cross, traversal.strength
        is_pattern[sources, np.arange(len(sources))] = False
        self.is_in_pattern |= is_pattern.any(axis=1)
        self.is_in_pattern[sources] |= is_pattern.any(axis=0)
        is_crossing = is_pattern & is_cross
        self._partner_bits[sources] = np.packbits(is_crossing, axis=0, bitorder="little").T
        crossing = is_crossing.astype(np.float32)
        self.partners[sources] = (graph.datasets_of_predicate.T @ crossing).T
        self.cross_domain_of_predicate += crossing.sum(axis=1).astype(np.int64)
        if self.kind.is_ordered:
            self.cross_domain_of_predicate[sources] += crossing.sum(axis=0).astype(np.int64)
        else:
            is_pattern &= np.arange(len(graph))[:, None] > sources

        self.total += int(np.count_nonzero(is_pattern))
        self.cross_domain += int(np.count_nonzero(is_pattern & is_cross))
        if not self._max_selected:
            return
        if len(self.selected.first) == self._max_selected:
            is_stronger = strength > self.selected.strength[-1]
            is_pattern &= (
                is_stronger & is_cross if self.selected.is_cross[-1] else is_stronger | is_cross
            )
        second, column = cells = np.nonzero(is_pattern)
        pairs = PredicatePairs(sources[column], second, is_cross[cells], strength[cells])
        self.selected = (self.selected + pairs).select_best(self._max_selected)

    def count_cross_domain_patterns(self, members: Ints) -> int:
        """Return the number of cross-domain patterns between the predicates `members`."""
        bits = self._partner_bits[members[:, None], members >> 3] >> (members & 7).astype(np.uint8)
        return int(np.count_nonzero(bits & 1)) // (1 if self.kind.is_ordered else 2)

    def _build_join_mask(self, ends: EndIncidence, sources: Ints) -> Mask:
        left_ends, right_ends = self.kind.get_join_ends(ends)
        return np.asarray((right_ends @ left_ends[sources].T).astype(bool).toarray())
