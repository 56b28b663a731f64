"""Agglomerative clustering by centroid linkage, without a distance matrix.

The Lance-Williams recurrence for centroids has a closed form. With similarity s = 1 - distance, the
distance between clusters A and B is

    (mean s within A + mean s within B) / 2 - mean s between A and B,

where "within" includes the pair of each term with itself. So a cluster stores only one sum, and its
similarity to the terms that it can still merge with: those that have an axiom in common with every
member. Terms with identical usage start as one weighted *profile*.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints, hash64
from ontoatlas.arrays.ragged import (
    RaggedArray,
    decode_pairs,
    encode_pairs,
    factorize_keys,
    mark_run_starts,
    search_sorted,
    split_by_cost,
)

MAX_PAIRS = 200_000_000
"""The maximum number of profile pairs with a common placeholder axiom; bounds time and memory."""
# Distances are compared on this grid, so that rounding errors never decide a tie.
_GRID = 2.0**30
_PAIR_BATCH_SIZE = 200_000

type _HeapEntry = tuple[float, int, int, int, int, int, int]
"""The distance, the lower and higher head, and then each head with its timestamp."""


@dataclass(frozen=True, eq=False)
class Clusters:
    members: RaggedArray
    """The leaves of each cluster of two or more, ascending. Clusters are ordered by first member.
    """
    homogeneity: Floats
    """1 minus the mean distance between a cluster's distinct members."""
    ignored_axiom_count: int = 0
    """The number of most frequent placeholder axioms excluded to stay within `MAX_PAIRS`."""


def cluster_terms(usage: RaggedArray) -> Clusters:
    """Merge the nearest two clusters until every two have a pair of terms at distance 1.

    `usage` holds each term's placeholder axioms. Ties go to the pair with the lowest first members.
    """
    usage, ignored_axiom_count = _drop_frequent_axioms(usage)
    terms, profile_of_term, profiles = _compute_profiles(usage)
    agglomeration = _Agglomeration(profiles, np.bincount(profile_of_term).astype(float))
    agglomeration.merge_all()

    head = agglomeration.head_of[profile_of_term]
    is_clustered = agglomeration.size[head] > 1
    cluster_index, first = factorize_keys(head[is_clustered])
    heads = head[is_clustered][first]
    size = agglomeration.size[heads]
    return Clusters(
        RaggedArray.from_pairs(cluster_index, terms[is_clustered], len(heads)),
        (agglomeration.inner_similarity[heads] - size) / (size * (size - 1)),
        ignored_axiom_count,
    )


def _compute_profiles(usage: RaggedArray) -> tuple[Ints, Ints, RaggedArray]:
    """Return the terms that occur in `usage`, the profile of each, and each profile's axioms."""
    terms = np.flatnonzero(usage.lengths)
    digest_of_axiom = hash64(np.arange(usage.values.max(initial=0) + 1))
    profile_of_term, first = factorize_keys(usage.reduce_rows(np.add, digest_of_axiom)[terms])
    return terms, profile_of_term, usage.take_rows(terms[first])


def _drop_frequent_axioms(usage: RaggedArray) -> tuple[RaggedArray, int]:
    pairs = np.bincount(_compute_profiles(usage)[2].values) ** 2
    order = np.argsort(pairs, kind="stable")
    too_frequent = order[np.cumsum(pairs[order]) > MAX_PAIRS]
    return usage.filter_entries(~np.isin(usage.values, too_frequent)), len(too_frequent)


def _iter_initial_entries(
    profiles: RaggedArray, profiles_of_axiom: RaggedArray
) -> Iterator[_HeapEntry]:
    """Yield an entry for each profile and the nearest earlier one that it overlaps."""
    pair_counts = profiles.reduce_rows(np.add, profiles_of_axiom.lengths)
    for batch in split_by_cost(pair_counts, _PAIR_BATCH_SIZE):
        selected = np.arange(len(profiles))[batch]
        axioms, row = profiles.gather_values(selected)
        partner, index = profiles_of_axiom.gather_values(axioms)
        head = selected[row[index]]
        pairs, overlap = np.unique(encode_pairs(head, partner)[partner < head], return_counts=True)
        head, partner = decode_pairs(pairs)
        similarity = overlap / (profiles.lengths[head] + profiles.lengths[partner] - overlap)
        distance = np.rint((1 - similarity) * _GRID)
        min_distance = np.full(len(profiles), np.inf)
        np.minimum.at(min_distance, head, distance)
        nearest = np.flatnonzero(distance == min_distance[head])
        nearest = nearest[mark_run_starts(head[nearest])]
        columns = distance, partner, head, head, head, partner, partner
        yield from zip(*(column[nearest].tolist() for column in columns), strict=True)


class _Agglomeration:
    """A cluster is identified by its head, which is its first profile.

    Each cluster has one heap entry, for the nearest older cluster. An entry whose partner has since
    merged is still a lower bound, and is recomputed when it is popped.
    """

    def __init__(self, profiles: RaggedArray, weight: Floats) -> None:
        count = len(profiles)
        profiles_of_axiom = profiles.transpose(int(profiles.values.max(initial=0)) + 1)
        postings = np.split(profiles_of_axiom.values, profiles_of_axiom.offsets[1:-1])
        self._postings_of = [
            [postings[axiom] for axiom in profiles[profile].tolist()] for profile in range(count)
        ]
        self._length, self._weight = profiles.lengths, weight
        self.head_of: Ints = np.arange(count)
        self.size: Floats = weight.copy()
        self.inner_similarity: Floats = weight**2
        """The sum of similarities over all ordered pairs of a cluster's terms."""
        self._profiles_of = [[profile] for profile in range(count)]
        self._timestamp = np.arange(count)
        self._neighbors: dict[int, tuple[Ints, Floats]] = {}
        self._heap = sorted(_iter_initial_entries(profiles, profiles_of_axiom))
        self._profile_count = np.ones(count)
        self._sum_buffer = np.zeros(count)

    def merge_all(self) -> None:
        timestamp, clock = self._timestamp, len(self._timestamp)
        while self._heap:
            *_, head, head_timestamp, partner, partner_timestamp = heapq.heappop(self._heap)
            if timestamp[head] != head_timestamp:
                continue
            if timestamp[partner] == partner_timestamp:
                head, absorbed = sorted((head, partner))
                self._merge_clusters(head, absorbed)
                timestamp[head], timestamp[absorbed] = clock, -1
                clock += 1
            self._push_nearest_pair(head)

    def _get_neighbors(self, head: int) -> tuple[Ints, Floats]:
        """Return the sorted profiles that overlap all of `head`, and their total similarities."""
        if head in self._neighbors:
            return self._neighbors[head]
        neighbors, intersection_size = np.unique(
            np.concatenate(self._postings_of[head]), return_counts=True
        )
        similarity = intersection_size / (
            self._length[neighbors] + self._length[head] - intersection_size
        )
        return neighbors, similarity * self._weight[neighbors] * self._weight[head]

    def _push_nearest_pair(self, head: int) -> None:
        neighbors, similarity = self._get_neighbors(head)
        heads = self.head_of[neighbors]
        is_complete = self._sum_by_head(heads, 1.0) == self._profile_count[heads]
        is_eligible = is_complete & (self._timestamp[heads] < self._timestamp[head])
        heads, similarity = heads[is_eligible], similarity[is_eligible]
        if not len(heads):
            return
        size, own_size = self.size[heads], self.size[head]
        cross_similarity = self._sum_by_head(heads, similarity) / (size * own_size)
        distance = (
            self.inner_similarity[heads] / size**2 + self.inner_similarity[head] / own_size**2
        ) / 2 - cross_similarity
        distance = np.rint(distance * _GRID)
        # Profiles are ascending, so the first of the nearest belongs to the lowest head.
        nearest = distance.argmin()
        partner = int(heads[nearest])
        timestamps = head, int(self._timestamp[head]), partner, int(self._timestamp[partner])
        order = float(distance[nearest]), min(head, partner), max(head, partner)
        heapq.heappush(self._heap, (*order, *timestamps))

    def _sum_by_head(self, heads: Ints, amounts: Floats | float) -> Floats:
        """Return the sum of `amounts` for each of `heads`, without a pass over all profiles."""
        np.add.at(self._sum_buffer, heads, amounts)
        totals = self._sum_buffer[heads]
        self._sum_buffer[heads] = 0
        return totals

    def _merge_clusters(self, head: int, absorbed: int) -> None:
        neighbors, similarity = self._get_neighbors(head)
        absorbed_neighbors, absorbed_similarity = self._get_neighbors(absorbed)
        cross_similarity = similarity[self.head_of[neighbors] == absorbed].sum()
        self.inner_similarity[head] += self.inner_similarity[absorbed] + 2 * cross_similarity
        self.size[head] += self.size[absorbed]
        self._profile_count[head] += self._profile_count[absorbed]
        self.head_of[self._profiles_of[absorbed]] = head
        self._profiles_of[head] += self._profiles_of[absorbed]

        indices, is_absorbed_neighbor = search_sorted(absorbed_neighbors, neighbors)
        in_both = is_absorbed_neighbor & (self.head_of[neighbors] != head)
        self._neighbors[head] = (
            neighbors[in_both],
            (similarity + absorbed_similarity[indices])[in_both],
        )
        self._neighbors.pop(absorbed, None)
