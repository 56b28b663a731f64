"""PHAL: predicate-based hierarchical agglomerative clustering (Algorithms 1 and 2).

Each level merges a greedy maximal matching of the clusters, since the paper's rule, which
`paper_phal.py` has, leaves most topics within one dataset.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.sparse import (
    Sparse,
    binarize_matrix,
    build_incidence_matrix,
    build_membership_matrix,
    compute_entry_rows,
    count_row_entries,
)
from ontoatlas.mining.topics.clusters import Cluster
from ontoatlas.mining.topics.graph import PredicateGraph
from ontoatlas.mining.topics.traversal import StepGraph

# These levels give topics of about 4 to 32 predicates: smaller ones are uninformative, and larger
# ones are hard to read.
_MIN_TOPIC_LEVEL, _MAX_TOPIC_LEVEL = 2, 5
_MIN_BRIDGE_SIZE, _MAX_BRIDGE_SIZE = 4, 16
# Large enough that a merge which adds a dataset nearly always precedes one which adds none.
_DATASET_WEIGHT = 20
_NAME_WEIGHT = 10
_MAX_ATTACHED_SINGLETONS = 16
_BATCH_SIZE = 4096


@dataclass(frozen=True, eq=False)
class _Level:
    """The matrices have a row for each cluster."""

    clusters: list[Cluster]
    association: Sparse
    """Summed over the pairs of predicates."""
    adjacency: Sparse
    """The number of those pairs that share a concept; a pair with similar names has a higher
    weight.
    """
    datasets: Sparse
    is_observed: Mask
    """Indexed by predicate, not by cluster."""

    def merge_groups(self, groups: list[Ints]) -> _Level:
        merge = build_membership_matrix(groups, len(self.clusters))
        return _Level(
            [Cluster.from_children([self.clusters[index] for index in group]) for group in groups],
            merge @ self.association @ merge.T,
            merge @ self.adjacency @ merge.T,
            binarize_matrix(merge @ self.datasets),
            self.is_observed,
        )

    @property
    def first_members(self) -> Ints:
        return np.array([cluster.members[0] for cluster in self.clusters], np.int64)

    @property
    def sizes(self) -> Ints:
        return np.array([len(cluster.members) for cluster in self.clusters], np.int32)


def run_phal(
    association: Sparse, adjacency: Sparse, name_similarity: Sparse, graph: PredicateGraph
) -> list[Cluster]:
    """Return the roots of the hierarchy of all predicates that share a concept with another.

    `adjacency` is `association` restricted to such pairs, and `name_similarity` compares their
    names.
    """
    singletons = np.arange(association.shape[0])[:, None]
    weights = binarize_matrix(adjacency) + binarize_matrix(
        adjacency
    ) * name_similarity * np.float32(_NAME_WEIGHT)
    clusters = [Cluster(singleton) for singleton in singletons]
    bottom = _Level(clusters, association, weights, graph.datasets_of_predicate, graph.is_observed)
    cut_clusters = _merge_to_topics(bottom)
    is_connected = count_row_entries(adjacency) > 0
    connected = [cluster.members for cluster in cut_clusters if is_connected[cluster.members[0]]]
    topics = _attach_singletons(connected, adjacency)
    topic_level = replace(bottom.merge_groups(topics), clusters=[*map(Cluster, topics)])
    return _merge_to_roots(topic_level)


type _MergeFilter = Callable[[int, _Level, Ints, Ints], Mask]


def _build_merge_filter(bottom: _Level) -> _MergeFilter:
    """Return a function that masks the merges allowed below the topic level.

    The paper cuts at half the height of the tree. Here each connected component has its own height,
    and two clusters that each span several datasets (bridges) are not merged.
    """
    component_count, component = connected_components(bottom.adjacency, directed=False)
    shape = component_count, len(component)
    members = build_incidence_matrix(component, np.arange(len(component)), shape)
    height = np.ceil(np.log2(np.bincount(component)[component]))
    last_level = np.ceil(height / 2).clip(_MIN_TOPIC_LEVEL, _MAX_TOPIC_LEVEL)
    datasets = count_row_entries(members @ bottom.datasets)
    bridge_size = (datasets // 2).clip(_MIN_BRIDGE_SIZE, _MAX_BRIDGE_SIZE)[component]

    def is_allowed(level_number: int, level: _Level, left: Ints, right: Ints) -> Mask:
        member = level.first_members
        is_bridge = (count_row_entries(level.datasets) > 1) & (level.sizes >= bridge_size[member])
        is_low: Mask = level_number <= last_level[member]
        return np.asarray(is_low[left] & ~(is_bridge[left] & is_bridge[right]))

    return is_allowed


def _merge_to_topics(level: _Level) -> list[Cluster]:
    is_allowed = _build_merge_filter(level)
    for level_number in range(1, _MAX_TOPIC_LEVEL + 1):
        left, right, scores = _score_candidates(level)
        pairs = match_greedily(left, right, scores * is_allowed(level_number, level, left, right))
        level = level.merge_groups(_add_singleton_groups(pairs, len(level.clusters)))
    return level.clusters


def _merge_to_roots(level: _Level) -> list[Cluster]:
    """Merge the topics of `level` until no clusters are adjacent, and return the roots.

    An unmatched cluster joins the pair of its best neighbour. Otherwise each neighbour of a hub
    would need a level of its own.
    """
    while pairs := match_greedily(*(candidates := _score_candidates(level))):
        left, right, scores = candidates
        groups = [list(pair) for pair in pairs]
        group_of = {index: group for group in groups for index in group}
        is_paired = np.isin(np.arange(len(level.clusters)), list(group_of))
        half_matched = np.flatnonzero(is_paired[left] != is_paired[right])
        half_matched = half_matched[np.argsort(-scores[half_matched], kind="stable")]
        for pair in zip(left[half_matched].tolist(), right[half_matched].tolist(), strict=True):
            matched, unmatched = pair if is_paired[pair[0]] else pair[::-1]
            if unmatched not in group_of:
                group_of[unmatched] = group_of[matched]
                group_of[unmatched].append(unmatched)
        level = level.merge_groups(_add_singleton_groups(groups, len(level.clusters)))
    return level.clusters


def _add_singleton_groups(groups: Sequence[Sequence[int]], count: int) -> list[Ints]:
    single = set(range(count)).difference(*groups)
    return [np.array(group) for group in sorted([*map(sorted, groups), *([i] for i in single)])]


def _score_candidates(level: _Level) -> tuple[Ints, Ints, Floats]:
    """Return each pair of adjacent clusters, and the score of merging them.

    The score is their average association, times the fraction of their predicate pairs that are
    adjacent, times a bonus for each dataset that the more diverse cluster would gain. The bonus
    applies only to linked data, whose links between datasets are few and deliberate; it degrades
    the topics of ontologies.
    """
    product = level.association * level.adjacency
    product.sort_indices()
    row = compute_entry_rows(product)
    is_upper = row < product.indices
    left, right = row[is_upper], product.indices[is_upper]
    sizes, diversity = level.sizes.astype(np.float32), count_row_entries(level.datasets)
    gain = np.minimum(diversity[left], diversity[right]) - _count_intersections(
        level.datasets, left, right
    )
    is_linked_data = level.is_observed[level.first_members]
    gain *= is_linked_data[left] & is_linked_data[right]
    scores = product.data[is_upper] / (sizes[left] * sizes[right]) ** 2
    return left, right, scores * (1 + _DATASET_WEIGHT * gain).astype(np.float32)


def _count_intersections(sets: Sparse, left: Ints, right: Ints) -> Ints:
    bits = np.packbits(sets.astype(bool).toarray(), axis=1)
    words = np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(np.uint64)
    common = np.zeros(len(left), np.int32)
    for word in words.T:
        common += np.bitwise_count(word[left] & word[right])
    return common


def match_greedily(left: Ints, right: Ints, scores: Floats) -> list[tuple[int, ...]]:
    """Return a greedy matching of the edges (`left`, `right`) by descending `scores`. Ties go to
    the first edge; a score of 0 excludes it.
    """
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    is_free = np.ones(max(left.max(initial=0), right.max(initial=0)) + 1, bool)
    pairs: list[tuple[int, ...]] = []
    for start in range(0, len(order), _BATCH_SIZE):
        chunk = order[start : start + _BATCH_SIZE]
        chunk = chunk[is_free[left[chunk]] & is_free[right[chunk]]]
        for first, second in zip(left[chunk].tolist(), right[chunk].tolist(), strict=True):
            if is_free[first] and is_free[second]:
                is_free[first] = is_free[second] = False
                pairs.append((first, second))
    return pairs


def _attach_singletons(topics: list[Ints], association: Sparse) -> list[Ints]:
    """Return `topics` with each singleton moved into the topic of highest mean `association`.

    If more than `_MAX_ATTACHED_SINGLETONS` select one topic, they form new topics instead.
    """
    merged = [topic for topic in topics if len(topic) > 1]
    singletons = np.array([topic[0] for topic in topics if len(topic) == 1], np.int64)
    if len(singletons):
        members = build_membership_matrix(merged, association.shape[0])
        best = (
            (association[singletons] @ members.T).toarray() / count_row_entries(members)
        ).argmax(axis=1)
        for index in np.unique(best).tolist():
            attached = singletons[best == index]
            if len(attached) <= _MAX_ATTACHED_SINGLETONS:
                merged[index] = np.union1d(merged[index], attached)
            else:
                merged += np.array_split(attached, -(-len(attached) // _MAX_ATTACHED_SINGLETONS))
    return sorted(merged, key=lambda topic: topic[0])


def find_intermediate_predicates(
    topics: list[Ints], step_graph: StepGraph, boundary: int
) -> list[Ints]:
    """Return each topic's non-members on the best path between two members (Algorithm 2)."""
    pairs = [
        (index, *pair)
        for index, topic in enumerate(topics)
        for pair in combinations(topic.tolist(), 2)
    ]
    topic_of_pair, first, second = np.array(pairs, np.int64).reshape(-1, 3).T
    path_predicates: list[set[int]] = [set() for _ in topics]
    paths = step_graph.find_best_paths(first, second, boundary)
    for index, path in zip(topic_of_pair.tolist(), paths, strict=True):
        path_predicates[index].update(path)
    return [
        np.array(sorted(on_paths.difference(topic.tolist())), np.int64)
        for on_paths, topic in zip(path_predicates, topics, strict=True)
    ]
