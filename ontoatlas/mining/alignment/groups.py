"""Grouped array operations: ranks, competing values and pairs within each group."""

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints, expand_ranges
from ontoatlas.arrays.ragged import compute_stable_order, mark_run_starts

_RESOLUTION = 1_000_000


def rank_within_groups(group: Ints, values: Floats) -> Ints:
    """Return the rank of each of `values` in its `group`, from 0 for the largest."""
    # Sorting one integer key is several times faster than `lexsort`.
    distinct, value_rank = np.unique(-values, return_inverse=True)
    order = compute_stable_order(group * len(distinct) + value_rank)
    positions = np.arange(len(group))
    is_first = mark_run_starts(group[order])
    ranks = np.empty(len(group), np.int64)
    ranks[order] = positions - np.maximum.accumulate(positions * is_first)
    return ranks


def find_best_competitors(group: Ints, values: Floats) -> Floats:
    """Return, for each of `values`, the largest other value in its `group`, or 0."""
    size = group.max(initial=0) + 1
    first, second = np.zeros(size), np.zeros(size)
    np.maximum.at(first, group, values)
    is_first = values == first[group]
    np.maximum.at(second, group, np.where(is_first, 0, values))
    is_unique_first = is_first & (np.bincount(group, is_first, size)[group] == 1)
    return np.where(is_unique_first, second[group], first[group])


def enumerate_group_pairs(group: Ints, max_distance: int) -> tuple[Ints, Ints]:
    """Return the index pairs within each `group` that are at most `max_distance` members apart."""
    order = np.argsort(group, kind="stable")
    following = np.arange(1, len(group) + 1)
    ends = np.searchsorted(group[order], group[order], "right")
    second, first = expand_ranges(following, np.minimum(ends - following, max_distance))
    return order[first], order[second]


def count_at_least(group: Ints, values: Floats, tolerance: float) -> Ints:
    """Return how many values of its `group` exceed each of `values` minus `tolerance`."""
    # Integer keys are exact, so a count does not depend on the other groups.
    values, margin = np.rint(values * _RESOLUTION).astype(np.int64), round(tolerance * _RESOLUTION)
    keys = group * (np.ptp(values) + 2 * margin + 1 if len(values) else 0) + values
    ordered = np.sort(keys)
    ends = np.searchsorted(np.sort(group), group, "right")
    counts: Ints = ends - np.searchsorted(ordered, keys - margin, "right")
    return counts
