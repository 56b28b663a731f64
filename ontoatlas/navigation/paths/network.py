"""The weighted shortest path between two terms, traversing edges in either direction.

An edge's cost is that of its relation plus a penalty for the in-degree of its target, since a
parent with 200 children says little about two of them. Paths do not pass through hubs, have
one of the shapes in `shapes.py`, and cost at most `MAX_COST`.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import find_value_indices
from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.ragged import RaggedArray, build_index_mask, deduplicate_pairs
from ontoatlas.model.vocabulary import BUILT_IN, SKOS
from ontoatlas.navigation.paths.dijkstra import WeightedGraph
from ontoatlas.navigation.paths.relations import MAPPINGS, RELATIONS
from ontoatlas.navigation.paths.shapes import MEANINGFUL, UNRESTRICTED

MAX_COST = 12
HUB_IN_DEGREE = 250
HUB_DESCENDANTS = 2000
ROOT_DESCENDANTS, ROOT_FRACTION = 50, 0.8

_IN_DEGREE_COST = 0.3
_GENERALITY_COST = 0.1
_UNCERTAINTY_COST = 12
_UPPER_BOUND_COST = 0.5
_MAX_DEPTH = 100
_HIERARCHY = ["subclass_of", "broader", "subproperty_of", "instance_of"]


class Step(NamedTuple):
    edge: dict[str, Any]
    is_forwards: bool
    cost: float


class TermNetwork:
    def __init__(self, terms: pa.Table, owned: pa.Table, edges: pa.Table) -> None:
        """`terms` has at least `id` and `kind`; `owned` has the ontologies' DEFINES edges."""
        # Terms are indexed in IRI order, so that ties break identically on both databases.
        self._terms, self._term_order = terms, pc.sort_indices(terms["id"])
        terms = terms.select(["id", "kind"]).take(self._term_order)
        self._ids, self._edges = terms["id"].combine_chunks(), edges
        iris = [*edges["source"].chunks, *edges["target"].chunks, *owned["target"].chunks]
        rows = find_value_indices(pa.chunked_array(iris, pa.string()), self._ids)
        tails, heads, owned_rows = np.split(np.asarray(rows, int), [len(edges), 2 * len(edges)])
        self._rows_of_edges = np.flatnonzero((tails != heads) & (np.minimum(tails, heads) >= 0))
        self._tails, self._heads = tails[self._rows_of_edges], heads[self._rows_of_edges]
        self._relations = self._take_edge_values(
            pc.index_in(edges["relation"], pa.array(list(RELATIONS)))
        )

        self._is_mapping = self._build_relation_mask(MAPPINGS)
        in_degree = np.bincount(
            self._get_distinct_pairs(~self._is_mapping)[1], minlength=len(terms)
        )
        self._is_hierarchy = self._build_relation_mask(_HIERARCHY)
        self._parents_of = RaggedArray.from_pairs(
            *self._get_distinct_pairs(self._is_hierarchy), len(terms)
        )
        self._children_of = self._parents_of.transpose(len(terms))
        descendants = _count_descendants(
            self._parents_of.row_indices, self._parents_of.values, len(terms)
        )
        self._is_uninformative = _build_uninformative_mask(terms)
        self._is_hub = (in_degree >= HUB_IN_DEGREE) | (descendants >= HUB_DESCENDANTS)
        self._is_hub |= descendants >= np.maximum(
            ROOT_DESCENDANTS, ROOT_FRACTION * self._get_ontology_sizes(owned["source"], owned_rows)
        )
        self._costs = self._compute_edge_costs(in_degree, descendants)
        directions = np.array([relation.direction for relation in RELATIONS.values()])
        self._graph = WeightedGraph(
            self._tails, self._heads, self._costs, directions[self._relations], len(terms)
        )

    def find_path(
        self,
        start: str,
        end: str,
        rejected: Iterable[frozenset[str]] = (),
        through_hubs: bool = False,
    ) -> list[Step] | None:
        """Return the steps from `start` to `end`, or None if there is no path.

        Mappings between `rejected` pairs are excluded. `through_hubs` allows hubs, and paths of any
        shape and cost.
        """
        if start > end:
            steps = self.find_path(end, start, rejected, through_hubs)
            return steps and [s._replace(is_forwards=not s.is_forwards) for s in reversed(steps)]
        endpoints = self._find_rows([start, end])
        descendant_masks = [_build_reachability_mask(end, self._children_of) for end in endpoints]
        is_open = self._build_subsumption_mask(endpoints, descendant_masks)
        is_restricted = is_open is None and not through_hubs
        if is_open is None:
            is_open = ~self._build_blocked_mask(endpoints, descendant_masks, through_hubs)
        is_open &= ~self._build_rejected_mask(rejected)
        find_edges = partial(self._graph.find_shortest_path, int(endpoints[0]), int(endpoints[1]))
        if is_restricted:
            path = find_edges(is_open, MEANINGFUL, MAX_COST)
            # An edge between the two terms is an answer at any cost.
            is_open &= np.isin(self._tails, endpoints) & np.isin(self._heads, endpoints)
            path = path or find_edges(is_open, UNRESTRICTED)
        else:
            path = find_edges(is_open, UNRESTRICTED)
        if path is None:
            return None
        steps, current = [], start
        for parallel_edges in path:
            edge = min(map(self._get_edge, parallel_edges), key=_get_edge_sort_key)
            steps.append(
                Step(edge, edge["source"] == current, float(self._costs[parallel_edges[0]]))
            )
            current = edge["target"] if edge["source"] == current else edge["source"]
        return steps

    def get_terms(self, iris: Iterable[str]) -> dict[str, dict[str, Any]]:
        """Return the row of `terms` for each of `iris` that is a term."""
        indices = (self._term_order[row].as_py() for row in self._find_rows(list(iris)) if row >= 0)
        terms = (self._terms.slice(index, 1).to_pylist()[0] for index in indices)
        return {term["id"]: term for term in terms}

    def list_hubs(self, steps: Sequence[Step]) -> list[str]:
        intermediate = [
            step.edge["target" if step.is_forwards else "source"] for step in steps[:-1]
        ]
        return list(compress(intermediate, self._is_hub[self._find_rows(intermediate)]))

    def _find_rows(self, iris: Sequence[str]) -> Ints:
        """Return the row of each of `iris`, or -1 if it is not a term."""
        ids = self._ids
        rows = ((bisect_left(ids, iri, key=pa.StringScalar.as_py), iri) for iri in iris)
        return np.array(
            [row if ids[row : row + 1].to_pylist() == [iri] else -1 for row, iri in rows], int
        )

    def _get_edge(self, edge_index: int) -> dict[str, Any]:
        return dict(self._edges.slice(self._rows_of_edges[edge_index], 1).to_pylist()[0])

    def _take_edge_values(self, column: pa.ChunkedArray) -> Any:
        return np.asarray(column)[self._rows_of_edges]

    def _build_relation_mask(self, relations: Sequence[str]) -> Mask:
        is_selected: Mask = np.array([name in relations for name in RELATIONS])[self._relations]
        return is_selected

    def _get_distinct_pairs(self, edge_mask: Mask) -> tuple[Ints, Ints]:
        """Return the distinct (tail, head) pairs in `edge_mask`: files may repeat an edge."""
        return deduplicate_pairs(self._tails[edge_mask], self._heads[edge_mask])

    def _get_ontology_sizes(self, owners: pa.ChunkedArray, owned: Ints) -> Floats:
        """Return, for each term, the term count of the largest ontology that defines it."""
        ontology_index = np.asarray(owners.combine_chunks().dictionary_encode().indices, int)
        size = np.zeros(len(self._ids), int)
        np.maximum.at(size, owned, np.bincount(ontology_index)[ontology_index])
        return np.where(size > 0, size, np.inf)

    def _compute_edge_costs(self, in_degree: Ints, descendants: Floats) -> Floats:
        relation_costs = np.array([relation.cost for relation in RELATIONS.values()])
        costs: Floats = relation_costs[self._relations]
        is_upper_bound = pc.is_in(self._edges["quantifier"], pa.array(["only", "max"]))
        costs += _UPPER_BOUND_COST * self._take_edge_values(is_upper_bound)
        costs += _UNCERTAINTY_COST * (1 - self._take_edge_values(self._edges["score"].fill_null(1)))
        generality_cost = _IN_DEGREE_COST * np.log2(np.maximum(in_degree, 1))
        generality_cost += _GENERALITY_COST * np.log2(np.maximum(descendants, 1))
        is_xref = self._build_relation_mask(["xref"])
        referrers = np.bincount(self._get_distinct_pairs(is_xref)[1], minlength=len(in_degree))
        ambiguity = _IN_DEGREE_COST * np.log2(np.maximum(referrers, 1))
        costs += generality_cost[self._heads] * ~self._is_mapping
        costs += ambiguity[self._heads] * is_xref
        return costs.round(3)

    def _build_subsumption_mask(self, endpoints: Ints, descendant_masks: list[Mask]) -> Mask | None:
        """Return a mask of the hierarchy between `endpoints` if one subsumes the other."""
        for lower, is_descendant in zip(endpoints[::-1], descendant_masks, strict=True):
            if is_descendant[lower]:
                is_between = is_descendant & _build_reachability_mask(lower, self._parents_of)
                is_open: Mask = is_between[self._tails] & is_between[self._heads]
                return is_open & self._is_hierarchy
        return None

    def _build_blocked_mask(
        self, endpoints: Ints, descendant_masks: list[Mask], through_hubs: bool
    ) -> Mask:
        """Return a mask of the edges that a path between `endpoints` must not use."""
        is_blocked_node = self._is_uninformative.copy()
        if not through_hubs:
            # A path to a general term may pass through the hubs among its descendants.
            is_blocked_node |= self._is_hub & ~descendant_masks[0] & ~descendant_masks[1]
        is_blocked_node[endpoints] = False
        is_blocked: Mask = is_blocked_node[self._tails] | is_blocked_node[self._heads]
        return is_blocked

    def _build_rejected_mask(self, pairs: Iterable[frozenset[str]]) -> Mask:
        ordered = [sorted(pair) for pair in pairs if len(pair) == 2]
        if not ordered:
            return np.zeros(len(self._tails), bool)
        lower, higher = (
            np.asarray(pc.index_in(pa.array(side), self._ids).fill_null(-1), int)
            for side in zip(*ordered, strict=True)
        )
        keys = np.minimum(self._tails, self._heads) << 32 | np.maximum(self._tails, self._heads)
        return self._is_mapping & np.isin(keys, lower << 32 | higher)


def list_common_values(steps: Sequence[Step]) -> list[str]:
    """Return the terms at which `steps` turn from along edges to against them."""
    directed = [
        (step, direction if step.is_forwards else -direction)
        for step in steps
        if (direction := RELATIONS[step.edge["relation"]].direction)
    ]
    return [
        step.edge["target" if step.is_forwards else "source"]
        for (step, incoming), (_, outgoing) in pairwise(directed)
        if incoming > 0 > outgoing
    ]


def _build_uninformative_mask(terms: pa.Table) -> Mask:
    """Return a mask of owl:Thing, datatypes, and the types that a vocabulary gives to all terms."""
    namespaces = [*BUILT_IN.values(), SKOS]
    tests = [
        *(pc.starts_with(terms["id"], namespace) for namespace in namespaces),
        pc.ends_with(terms["id"], "_vocabulary:Resource"),
        pc.equal(terms["kind"], "datatype"),
    ]
    is_uninformative: Mask = np.logical_or.reduce([np.asarray(test, bool) for test in tests])
    return is_uninformative


def _get_edge_sort_key(edge: dict[str, Any]) -> list[tuple[bool, Any]]:
    """Return a key that is total on parallel edges, and puts an asserted edge first."""
    return [(value is None, value) for value in (bool(edge.get("inferred")), *edge.values())]


def _build_reachability_mask(start: int, adjacency: RaggedArray) -> Mask:
    return build_index_mask(adjacency.find_reachable(np.array([start])), len(adjacency))


def _find_cycle_edges(children: Ints, parents: Ints, count: int) -> Ints:
    """Return the hierarchy edges on a cycle, after repeatedly pruning roots and leaves."""
    edges = np.arange(len(children))
    for _ in range(_MAX_DEPTH):
        is_inner = build_index_mask(children[edges], count)
        is_inner &= build_index_mask(parents[edges], count)
        if (is_remaining := is_inner[children[edges]] & is_inner[parents[edges]]).all():
            break
        edges = edges[is_remaining]
    if not len(edges):
        return edges
    import igraph  # Most hierarchies are acyclic, and need not pay for this import.

    endpoints = np.unique([children[edges], parents[edges]], return_inverse=True)[1].reshape(2, -1)
    components = igraph.Graph(endpoints.T.tolist(), directed=True).connected_components()
    component_of_node = np.array(components.membership)
    on_cycles: Ints = edges[component_of_node[endpoints[0]] == component_of_node[endpoints[1]]]
    return on_cycles


def _count_descendants(children: Ints, parents: Ints, count: int) -> Floats:
    """Return each term's descendant count. A term with n parents counts 1/n for each."""
    is_acyclic = ~build_index_mask(_find_cycle_edges(children, parents, count), len(children))
    children, parents = children[is_acyclic], parents[is_acyclic]
    fraction = 1 / np.bincount(children, minlength=count)[children]
    level: Floats = np.ones(count)
    total = np.zeros(count)
    for _ in range(_MAX_DEPTH):
        level = np.bincount(parents, level[children] * fraction, count).astype(float)
        total += level
        is_active = level[children] > 0
        children, parents, fraction = children[is_active], parents[is_active], fraction[is_active]
        if not len(children):
            break
    return total.round(6)
