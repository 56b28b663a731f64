"""Blocking: finds the pairs of names to compare, by sparse top-k search."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontoatlas.arrays.indexing import Ints
from ontoatlas.arrays.ragged import compute_stable_order
from ontoatlas.arrays.sparse import Sparse, count_row_entries, to_coordinates
from ontoatlas.mining.alignment.groups import enumerate_group_pairs, rank_within_groups
from ontoatlas.mining.alignment.names import MAX_TRIGRAM_NAMES, NameIndex
from ontoatlas.mining.alignment.pool import TermPool

_POSTING_BATCH_SIZE = 2_000_000
_MAX_DUPLICATE_NAMES = 100
_TRIGRAM_TOP_K = 3


class _Search(NamedTuple):
    """Names by features, as queries and as targets, and the limits of a search."""

    queries: Sparse
    targets: Sparse
    top: int
    min_overlap: float
    postings_per_name: Ints


def find_name_pairs(pool: TermPool, index: NameIndex, top: int) -> tuple[Ints, Ints]:
    """Return the pairs of names with the same words, and each name's `top` nearest by words.

    Unless the ontologies are large, the nearest names by character trigrams are added.
    """
    pair_batches = [enumerate_group_pairs(index.word_set_hashes, _MAX_DUPLICATE_NAMES)]
    name_count = index.name_counts[index.task]
    word_budget = np.maximum(30_000_000 // name_count, 100)
    searches = [_Search(index.weights, index.expanded_words, top, 0.15, word_budget)]
    trigram_budget = 4_000_000 // name_count * (name_count <= MAX_TRIGRAM_NAMES)
    if trigram_budget.any():
        trigrams = index.compute_trigrams(np.arange(len(index.names)))
        searches.append(_Search(trigrams, trigrams, _TRIGRAM_TOP_K, 0.25, trigram_budget))
    sides = [np.flatnonzero(index.side == side) for side in (0, 1)]
    for search in searches:
        for queries, targets in (sides, sides[::-1]):
            pair_batches += _find_nearest_names(pool, index, search, queries, targets)
    left, right = (np.concatenate(side) for side in zip(*pair_batches, strict=True))
    return left, right


def _find_nearest_names(
    pool: TermPool, index: NameIndex, search: _Search, queries: Ints, targets: Ints
) -> Iterator[tuple[Ints, Ints]]:
    """Yield the nearest `targets` of `queries`, probing the rarest features within a budget."""
    postings = search.targets[targets].T.tocsr()
    name, feature, weight = to_coordinates(search.queries[queries])
    cost = count_row_entries(postings)[feature]
    order = np.flatnonzero(cost)
    order = order[compute_stable_order(name[order] * (cost.max(initial=0) + 1) + cost[order])]
    name, feature, weight, cost = name[order], feature[order], weight[order], cost[order]
    cumulative_cost = np.cumsum(cost)
    cumulative_cost -= (cumulative_cost - cost)[np.searchsorted(name, name)]
    is_probed = cumulative_cost <= search.postings_per_name[queries[name]]
    shape = (len(queries), postings.shape[0])
    probes = csr_array((weight[is_probed], (name[is_probed], feature[is_probed])), shape=shape)
    total_weight = search.queries.sum(axis=1)
    batch_of_name = (
        np.cumsum(np.bincount(name[is_probed], cost[is_probed], shape[0])) // _POSTING_BATCH_SIZE
    )
    for batch in np.split(np.arange(shape[0]), np.flatnonzero(np.diff(batch_of_name)) + 1):
        rows, columns, common_weight = to_coordinates(probes[batch] @ postings)
        left, right = queries[batch][rows], targets[columns]
        overlap = 2 * common_weight / (total_weight[left] + total_weight[right])
        selected = np.flatnonzero(overlap >= search.min_overlap)
        selected = selected[
            pool.are_comparable(index.term[left[selected]], index.term[right[selected]])
        ]
        selected = selected[rank_within_groups(left[selected], overlap[selected]) < search.top]
        yield left[selected], right[selected]
