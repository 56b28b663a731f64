"""Dijkstra's algorithm on the product of a graph and an automaton over edge directions.

The product is not materialised, and each query has its own mask of usable edges, so neither igraph
nor SciPy applies.
"""

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.ragged import RaggedArray, sort_unique
from ontoatlas.navigation.paths.shapes import REJECTED

_INFINITY = 2**62
_COST_SCALE = 1000


class WeightedGraph:
    """A multigraph whose edges can be traversed both ways. Costs are integer thousandths, so equal
    sums tie exactly.
    """

    def __init__(
        self, tails: Ints, heads: Ints, costs: Floats, directions: Ints, node_count: int
    ) -> None:
        """`directions` has the `Direction` of each edge from its tail to its head."""
        edges = np.tile(np.arange(len(tails)), 2)
        self._edges_at = RaggedArray.from_pairs(np.concatenate([tails, heads]), edges, node_count)
        self._tails, self._sum_of_ends, self._directions = tails, tails + heads, directions
        self._costs = np.rint(costs * _COST_SCALE).astype(np.int64)
        self._min_cost = self._costs.min(initial=_INFINITY)

    def find_shortest_path(
        self, start: int, end: int, is_open: Mask, transitions: Ints, max_cost: float | None = None
    ) -> list[Ints] | None:
        """Return each step's open edges of minimum cost, or None if the automaton `transitions`
        accepts no path within `max_cost`.

        Ties between paths break towards the lowest node indices, counting from `end`.
        """
        bound = _INFINITY if max_cost is None else round(max_cost * _COST_SCALE) + 1
        distance = self._compute_distances(start, end, is_open, transitions, bound)
        steps, node, state = [], end, int(distance[end].argmin())
        if distance[node, state] == _INFINITY:
            return None
        while distance[node, state]:
            edges = self._edges_at[node]
            edges = edges[is_open[edges]]
            neighbours = self._sum_of_ends[edges] - node
            index, previous_states = np.nonzero(
                (transitions.T[self._get_directions(edges, neighbours)] == state)
                & (distance[neighbours] + self._costs[edges, None] == distance[node, state])
            )
            first = np.lexsort((previous_states, neighbours[index]))[0]
            node, state = int(neighbours[index[first]]), int(previous_states[first])
            steps.append(edges[index[(neighbours[index] == node) & (previous_states == state)]])
        return steps[::-1]

    def _get_directions(self, edges: Ints, origins: Ints) -> Ints:
        return self._directions[edges] * np.where(self._tails[edges] == origins, 1, -1)

    def _compute_distances(
        self, start: int, end: int, is_open: Mask, transitions: Ints, bound: int
    ) -> Ints:
        """Return the distances below `bound` from `start` by node and state, exact up to that of
        `end`.

        Each iteration settles all vertices within the minimum edge cost of the nearest one.
        """
        state_count = len(transitions)
        by_node = np.full((len(self._edges_at), state_count), _INFINITY)
        distance, frontier = by_node.ravel(), sort_unique(np.array([start * state_count]))
        distance[frontier] = 0
        while len(frontier) and (nearest := distance[frontier].min()) < by_node[end].min():
            is_settled = distance[frontier] < nearest + self._min_cost
            settled = frontier[is_settled]
            edges, row_index = self._edges_at.gather_values(settled // state_count)
            origins = settled[row_index]
            nodes, states = np.divmod(origins, state_count)
            states = transitions[states, self._get_directions(edges, nodes)]
            neighbours = (self._sum_of_ends[edges] - nodes) * state_count + states
            tentative = distance[origins] + self._costs[edges]
            is_nearer = is_open[edges] & (states != REJECTED)
            is_nearer &= tentative < np.minimum(distance[neighbours], bound)
            neighbours, tentative = neighbours[is_nearer], tentative[is_nearer]
            frontier = np.append(
                frontier[~is_settled], sort_unique(neighbours[distance[neighbours] == _INFINITY])
            )
            np.minimum.at(distance, neighbours, tentative)
        return by_node
