"""The weighted graph of hops that the search for chains traverses."""

from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.ragged import RaggedArray, factorize_keys, sort_unique
from ontoatlas.mining.topics.object_types import infer_object_types
from ontoatlas.mining.topics.schema import IDENTIFIER_SUFFIX, OBJECT, SUBJECT
from ontoatlas.mining.topics.type_graph import TypeGraph

# Each link costs 1, and these are added.
_BACKWARD_COST = 0.3
_UNKNOWN_SIZE_COST = 0.3
_MAPPING_COST = 1.5
_INFERRED_TYPE_COST = 0.5
_SUPERCLASS_COST = 0.4
_SUBCLASS_COST = 1.2
_CATCH_ALL_COST = 0.5
_CATCH_ALL_SAME_DATASET_COST = 3.0
_LOG_DEGREE_COST = 0.15
_CATCH_ALL_TYPE_CHANGE_COST = 1.5
_FAN_OUT_COST = 2.0
_SAME_ATTRIBUTE_COST = 2.0
_SHARED_IDENTIFIER_COST = 0.5

_CACHE_SIZE = 256


class Terminals(NamedTuple):
    """For each type, the cost of starting or ending a chain there, and the class that it then
    represents.
    """

    cost: Floats
    class_index: Ints


class HopGraph:
    """A hop is a link in one direction. The arrays are indexed by hop."""

    def __init__(self, graph: TypeGraph) -> None:
        self.graph, self._type_count = graph, len(graph.types)
        links, subjects, objects, costs = _select_usable_links(graph)
        self.link: Ints = np.repeat(links, 2)
        self.end: Ints = np.tile([SUBJECT, OBJECT], len(links))
        """The end of the link at which the hop enters it."""
        self.origin: Ints = np.column_stack([subjects, objects]).ravel()
        self.destination: Ints = np.column_stack([objects, subjects]).ravel()
        self.predicate: Ints = graph.predicate_of_link[self.link]
        self.cost: Floats = np.repeat(costs, 2) + _BACKWARD_COST * self.end
        self._outgoing = RaggedArray.from_pairs(
            self.origin, np.arange(len(self.link)), self._type_count
        )
        self._degree_cost = _LOG_DEGREE_COST * np.log2(graph.predicates_of_type)
        self._transit_cost = self._degree_cost + _CATCH_ALL_COST * graph.is_generic
        self.get_successors = lru_cache(_CACHE_SIZE)(self._find_successors)
        self._get_incident_predicates = lru_cache(_CACHE_SIZE)(self._find_incident_predicates)

    def get_outgoing_hops(self, types: Ints, type_costs: Floats) -> tuple[Ints, Floats]:
        """Return the hops from `types`, and each hop's cost plus the `type_costs` entry of its
        origin.
        """
        hops, index = self._outgoing.gather_values(types)
        return hops, self.cost[hops] + type_costs[index]

    def _find_successors(self, type_index: int) -> tuple[Ints, Floats]:
        """Return the hops that continue a chain at `type_index`, with their costs.

        These start at the type itself, an ancestor, a descendant or a type mapped to it.
        """
        related, type_costs = self._find_related_types(type_index)
        mapped_types = self.graph.types_of_concept.gather_values(
            self.graph.concepts_of[type_index]
        )[0]
        types = np.append(related, mapped_types)
        type_costs = np.append(type_costs, np.full(len(mapped_types), _MAPPING_COST))
        first_indices = factorize_keys(types)[1]
        return self.get_outgoing_hops(
            types[first_indices], type_costs[first_indices] + self._transit_cost[type_index]
        )

    def compute_transition_costs(self, incoming_hop: int, outgoing_hops: Ints) -> Floats:
        """Return the extra cost of each of `outgoing_hops` if it follows `incoming_hop`."""
        return self._compute_catch_all_costs(
            incoming_hop, outgoing_hops
        ) + self._compute_fan_out_costs(incoming_hop, outgoing_hops)

    def _compute_fan_out_costs(self, incoming_hop: int, outgoing_hops: Ints) -> Floats:
        """Return the cost of each of `outgoing_hops` that has the same object as `incoming_hop`.

        That pairs all records with a common value, such as every gene and protein of a species. It
        costs more if both predicates have one name, and little if the value is an identifier.
        """
        is_shared = (self.end[incoming_hop] == SUBJECT) & (self.end[outgoing_hops] == OBJECT)
        if self.is_identifier[self.destination[incoming_hop]]:
            return np.asarray(_SHARED_IDENTIFIER_COST * is_shared)
        names = self._name_of_link
        is_same_name = names[self.link[outgoing_hops]] == names[self.link[incoming_hop]]
        return np.asarray((_FAN_OUT_COST + _SAME_ATTRIBUTE_COST * is_same_name) * is_shared)

    @cached_property
    def is_identifier(self) -> Mask:
        """For each type, whether it only stands for the identifiers of a Bio2RDF namespace."""
        return np.asarray(pc.ends_with(self.graph.types["iri"], IDENTIFIER_SUFFIX), bool)

    @cached_property
    def _name_of_link(self) -> Ints:
        return np.asarray(self.graph.links["name"].combine_chunks().dictionary_encode().indices)

    def _compute_catch_all_costs(self, incoming_hop: int, outgoing_hops: Ints) -> Floats:
        """Return the extra cost of each of `outgoing_hops` that follows `incoming_hop` at a
        catch-all type.

        Links that join only at a catch-all seldom join in the data. The exception is a
        cross-reference: from a drug to a record of another dataset, then by a predicate that its
        drugs have.
        """
        is_generic = self.graph.is_generic[self.origin[outgoing_hops]]
        if not is_generic.any():
            return np.zeros(len(outgoing_hops))
        datasets = self.graph.dataset_of_link
        is_incident = self._get_incident_predicates(
            int(self._name_of_class[self.origin[incoming_hop]])
        )
        type_change_costs = (
            _CATCH_ALL_TYPE_CHANGE_COST
            * ~is_incident[self.end[outgoing_hops], self.predicate[outgoing_hops]]
        )
        is_within = datasets[self.link[outgoing_hops]] == datasets[self.link[incoming_hop]]
        costs: Floats = (
            np.where(is_within, _CATCH_ALL_SAME_DATASET_COST, type_change_costs) * is_generic
        )
        return costs

    def find_terminals(self, classes: Collection[int], is_target: bool = False) -> Terminals:
        """Return where a chain from `classes` can start, or if `is_target`, where one to them can
        end. Other types cost inf.
        """
        terminals = Terminals(
            np.full(self._type_count, np.inf), np.zeros(self._type_count, np.int64)
        )
        for class_index in sorted(classes):
            related, type_costs = self._find_related_types(class_index, is_target)
            is_better = type_costs < terminals.cost[related]
            terminals.cost[related[is_better]], terminals.class_index[related[is_better]] = (
                type_costs[is_better],
                class_index,
            )
        return terminals

    def compute_lower_bounds(self, goals: Terminals, max_hops: int) -> list[Floats]:
        """Return, for each hop count below `max_hops`, a lower bound on the cost from each type to
        `goals`.
        """
        graph, bounds = self.graph, [goals.cost]
        for _ in range(max_hops - 1):
            outgoing_costs = _compute_row_minima(
                self._outgoing, self.cost + bounds[-1][self.destination]
            )
            transition_costs = [
                outgoing_costs,
                _propagate_min_costs(outgoing_costs, graph.parents_of) + _SUBCLASS_COST,
                _propagate_min_costs(outgoing_costs + self._degree_cost, graph.children_of)
                + _SUPERCLASS_COST,
                _compute_row_minima(
                    graph.concepts_of, _compute_row_minima(graph.types_of_concept, outgoing_costs)
                )
                + _MAPPING_COST,
            ]
            bounds.append(
                np.minimum(goals.cost, np.min(transition_costs, axis=0) + self._transit_cost)
            )
        return bounds

    def _find_related_types(self, class_index: int, is_target: bool = False) -> tuple[Ints, Floats]:
        """Return the types that are ancestors or descendants of `class_index`, and the cost of the
        transition.

        Generalising is cheaper than specialising: every author is a person, but only some persons
        are authors. An ancestor of high degree costs more, since its links are less specific.
        `is_target` reverses the direction.
        """
        ancestor_cost, descendant_cost = (_SUPERCLASS_COST, _SUBCLASS_COST)[
            :: -1 if is_target else 1
        ]
        ancestors, descendants = (
            reached[reached < self._type_count]
            for adjacency in (self.graph.parents_of, self.graph.children_of)
            for reached in [adjacency.find_reachable(np.array([class_index]))]
        )
        types = np.append(ancestors, descendants)
        type_costs = np.append(
            ancestor_cost + self._degree_cost[ancestors], np.full(len(descendants), descendant_cost)
        ) * (types != class_index)
        first_indices = factorize_keys(types)[1]
        return types[first_indices], type_costs[first_indices]

    @cached_property
    def _name_of_class(self) -> Ints:
        return np.asarray(self.graph.names.dictionary_encode().indices.fill_null(-1))

    def _find_incident_predicates(self, name: int) -> Mask:
        """Return, for each end and predicate, whether a class with the name index `name` is at that
        end.
        """
        is_incident = np.zeros((2, len(self.graph.predicates)), bool)
        ends, links = np.nonzero(self._name_of_class[self.graph.ends_of_link] == name)
        is_incident[ends, self.graph.predicate_of_link[links]] = True
        return is_incident


def _select_usable_links(graph: TypeGraph) -> tuple[Ints, Ints, Ints, Floats]:
    """Return the row, subject, object and cost of each link that a chain can use."""
    inferred_links, inferred_objects = infer_object_types(graph)
    links = np.append(np.arange(len(graph.links)), inferred_links)
    subjects = graph.ends_of_link[SUBJECT, links]
    objects = np.append(graph.ends_of_link[OBJECT], inferred_objects)
    triples = np.asarray(graph.links["count"].fill_null(-1))[links]
    size = np.where(triples > 0, 1 / (1 + np.log10(np.maximum(triples, 1))), _UNKNOWN_SIZE_COST)
    costs = 1 + size + _INFERRED_TYPE_COST * (np.arange(len(links)) >= len(graph.links))
    is_usable = (triples != 0) & (np.maximum(subjects, objects) < len(graph.types))
    return links[is_usable], subjects[is_usable], objects[is_usable], costs[is_usable]


def _compute_row_minima(rows: RaggedArray, cost_of_value: Floats) -> Floats:
    minima = np.full(len(rows), np.inf)
    np.minimum.at(minima, rows.row_indices, cost_of_value[rows.values])
    return minima


def _propagate_min_costs(cost_of_type: Floats, adjacency: RaggedArray) -> Floats:
    """Return, for each type, the minimum of `cost_of_type` over itself and the types that reach it
    in `adjacency`.
    """
    costs = np.full(len(adjacency), np.inf)
    costs[: len(cost_of_type)] = cost_of_type
    changed: Ints = np.flatnonzero(costs < np.inf)
    while len(changed):
        reached, index = adjacency.gather_values(changed)
        candidates = costs[changed][index]
        is_lower = candidates < costs[reached]
        np.minimum.at(costs, reached[is_lower], candidates[is_lower])
        changed = sort_unique(reached[is_lower])
    return costs[: len(cost_of_type)]
