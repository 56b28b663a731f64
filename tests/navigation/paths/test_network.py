import re
from itertools import pairwise

import networkx
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontoatlas.model.vocabulary import THING
from ontoatlas.navigation.paths import relations
from ontoatlas.navigation.paths.edge_table import EDGES
from ontoatlas.navigation.paths.network import (
    HUB_DESCENDANTS,
    HUB_IN_DEGREE,
    MAX_COST,
    TermNetwork,
    list_common_values,
)


def build_network(edges, own=()):
    """Return a network of `edges`, each (source, target, relation) or (child, parent)."""
    rows = [
        {"source": source, "target": target, "relation": [*relation, "subclass_of"][0]}
        for source, target, *relation in edges
    ]
    ids = sorted({end for edge in edges for end in edge[:2]})
    terms = pa.table({"id": ids, "kind": ["class"] * len(ids)})
    owned = {"source": pa.repeat("o", len(own)), "target": pa.array(own, pa.string())}
    return TermNetwork(terms, pa.table(owned), pa.Table.from_pylist(rows, EDGES))


def find_route(network, start, end, **options):
    steps = network.find_path(start, end, **options)
    return steps and [start, *(s.edge["target" if s.is_forwards else "source"] for s in steps)]


def make_child_edges(parent, count):
    return [(f"{parent}.{index}", parent) for index in range(count)]


def test_owl_thing_is_never_traversed_but_may_be_an_endpoint():
    network = build_network([("a", THING), ("b", THING)])
    assert find_route(network, "a", "b", through_hubs=True) is None
    assert find_route(network, "a", THING) == ["a", THING]


def test_a_hub_is_traversed_only_with_through_hubs():
    network = build_network(make_child_edges("hub", HUB_IN_DEGREE))
    assert find_route(network, "hub.0", "hub.1") is None
    steps = network.find_path("hub.0", "hub.1", through_hubs=True)
    assert network.list_hubs(steps) == ["hub"]


def test_a_term_with_very_many_descendants_is_a_hub_too():
    edges = make_child_edges("top", 20)
    edges += [edge for child, _ in edges for edge in make_child_edges(child, HUB_DESCENDANTS // 20)]
    assert find_route(build_network(edges), "top.0", "top.1") is None
    assert find_route(build_network(edges), "top.0.0", "top.0.1") == ["top.0.0", "top.0", "top.0.1"]


def test_the_root_of_a_whole_ontology_is_a_hub_and_one_branch_is_not():
    edges = [
        ("left", "root"),
        ("right", "root"),
        *make_child_edges("left", 60),
        *make_child_edges("right", 60),
    ]
    network = build_network(edges, own=["root", *(child for child, _ in edges)])
    assert find_route(network, "left.0", "right.0") is None
    assert find_route(network, "left.0", "left.1") == ["left.0", "left", "left.1"]


def test_the_path_to_a_root_traverses_its_descendant_hubs():
    network = build_network([*make_child_edges("hub", HUB_IN_DEGREE), ("hub", "root")])
    assert find_route(network, "hub.0", "root") == ["hub.0", "hub", "root"]


def test_the_path_to_an_ancestor_uses_only_the_hierarchy():
    chain = list("abcdef")
    network = build_network([*pairwise(chain), ("x", "a", "restriction"), ("x", "f")])
    assert find_route(network, "a", "f") == chain


def test_a_longer_specific_path_costs_less_than_a_high_degree_parent():
    detour = ["wide.0", "x", "y", "z", "wide.1"]
    edges = [*make_child_edges("wide", 40), *((*pair, "restriction") for pair in pairwise(detour))]
    assert find_route(build_network(edges), "wide.0", "wide.1") == detour


def test_a_rejected_pair_loses_its_mappings_and_keeps_its_axioms():
    rejected = [frozenset("ab"), frozenset("bc"), frozenset(["a", "gone"])]
    network = build_network([("a", "b", "xref"), ("b", "a", "candidate"), ("b", "c")])
    assert find_route(network, "a", "b", rejected=rejected) is None
    assert find_route(network, "b", "c", rejected=rejected) == ["b", "c"]


def test_a_cycle_of_subclasses_makes_no_hub():
    edges = [("a", "b"), ("b", "a"), *make_child_edges("a", 100)]
    assert find_route(build_network(edges), "a.0", "b") == ["a.0", "a", "b"]


def test_a_common_value_does_not_join_two_terms_and_a_common_subject_does():
    network = build_network([("a", "red", "restriction"), ("b", "red", "restriction")])
    assert find_route(network, "a", "b") is None
    assert list_common_values(network.find_path("a", "b", through_hubs=True)) == ["red"]
    network = build_network([("x", "a", "restriction"), ("x", "b", "restriction")])
    assert find_route(network, "a", "b") == ["a", "x", "b"]


def test_the_cost_is_bounded_except_along_the_hierarchy():
    terms = [f"t{index:02}" for index in range(MAX_COST + 2)]
    network = build_network([(*pair, "restriction") for pair in pairwise(terms)])
    assert find_route(network, terms[0], terms[-2]) == terms[:-1]
    assert find_route(network, terms[0], terms[-1]) is None
    assert find_route(network, terms[0], terms[-1], through_hubs=True) == terms
    assert find_route(build_network(list(pairwise(terms))), terms[0], terms[-1]) == terms


NODES = st.sampled_from("abcdefg")
RELATIONS = st.sampled_from(["restriction", "xref", "exact_match", "domain"])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(NODES, NODES, RELATIONS), min_size=1, max_size=12))
def test_a_path_is_shortest_and_independent_of_direction_and_edge_order(edges):
    network, shuffled = build_network(edges), build_network(edges[::-1])
    reference = networkx.MultiGraph()
    reference.add_nodes_from(end for edge in edges for end in edge[:2])
    for index, cost in enumerate(network._costs):
        edge = network._get_edge(index)
        reference.add_edge(edge["source"], edge["target"], weight=cost)
    start = edges[0][0]
    cost_by_node = networkx.single_source_dijkstra_path_length(reference, start)
    for end in set(reference) - {start}:
        steps = network.find_path(start, end, through_hubs=True)
        assert (steps is not None) == (end in cost_by_node)
        if steps:
            assert sum(step.cost for step in steps) == pytest.approx(cost_by_node[end])
            assert find_route(network, start, end) == (
                (route := find_route(shuffled, end, start)) and route[::-1]
            )


# Up, forward, backward and down. A path ascends before a backward step only at its start, and
# descends after a forward step only at its end.
MEANINGFUL_SHAPE = re.compile("U*D*|(U*B)?[BD]*[FU]*(FD*)?")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(NODES, NODES, st.sampled_from(["restriction", "broad_match", "exact_match"])),
        min_size=4,
        max_size=9,
        unique_by=lambda edge: frozenset(edge[:2]),
    )
)
def test_a_path_is_the_shortest_of_a_meaningful_shape(edges):
    network, reference = build_network(edges), networkx.DiGraph()
    for index, cost in enumerate(network._costs):
        edge = network._get_edge(index)
        direction = relations.RELATIONS[edge["relation"]].direction
        for source, target, sign in ("source", "target", 1), ("target", "source", -1):
            letter = ["", "F", "U", "D", "B"][sign * direction]
            reference.add_edge(edge[source], edge[target], cost=cost, letter=letter)
    start, *ends = reference
    for end in ends:
        costs = [
            networkx.path_weight(reference, route, "cost")
            for route in networkx.all_simple_paths(reference, start, end)
            for shape in ["".join(reference.edges[pair]["letter"] for pair in pairwise(route))]
            if MEANINGFUL_SHAPE.fullmatch(shape)
        ]
        steps = network.find_path(start, end) or []
        assert sum(step.cost for step in steps) == pytest.approx(min(costs, default=0))


def test_terms_are_looked_up_by_iri_and_unknown_iris_are_omitted():
    terms = pa.table({"id": ["é", "b", "z"], "kind": ["class"] * 3, "label": ["1", "2", "3"]})
    owned = pa.table({"source": ["o"], "target": ["b"]})
    actual = TermNetwork(terms, owned, EDGES.empty_table()).get_terms(["z", "é", "c", "心"])
    assert {iri: term["label"] for iri, term in actual.items()} == {"z": "3", "é": "1"}
