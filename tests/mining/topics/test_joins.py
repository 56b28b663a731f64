from itertools import pairwise

import networkx as nx
import numpy as np
import pyarrow as pa
import pyoxigraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontoatlas.mining.topics.hop_graph import HopGraph
from ontoatlas.mining.topics.joins import Chain, find_best_chains, iter_shortest_paths
from ontoatlas.mining.topics.type_graph import TypeGraph
from ontoatlas.model.vocabulary import THING
from tests.mining.topics.schemas import draw_schemas


def build_hop_graph(rows, generic=(), concept_of=None, parents=(), observed=True):
    """Return the hop graph of `rows` of dataset, subject type, predicate, object type and an
    optional count.
    """
    datasets, subjects, predicates, objects = zip(*(row[:4] for row in rows), strict=True)
    links = {
        "dataset": datasets,
        "predicate": predicates,
        "name": predicates,
        "subject_type": subjects,
        "object_type": objects,
        "count": pa.array([row[4] if row[4:] else None for row in rows], pa.int64()),
        "observed": [observed] * len(rows),
        "special": [False] * len(rows),
    }
    iris = sorted({*subjects, *objects} - {THING})
    types = {
        "iri": iris,
        "name": iris,
        "concepts": [[(concept_of or {}).get(iri, iri)] for iri in iris],
        "generic": [iri in generic for iri in iris],
        "predicates": [len({row[2] for row in rows if iri in (row[1], row[3])}) for iri in iris],
    }
    children, superclasses = (
        pa.array([pair[side] for pair in parents], pa.string()) for side in (0, 1)
    )
    subclasses = {"child": children, "parent": superclasses, "name": children}
    return HopGraph(TypeGraph(*map(pa.table, (links, types, subclasses))))


def find_chains(hop_graph, source="Drug", target="Pathway"):
    return find_best_chains(
        hop_graph, *map(hop_graph.graph.find_classes_by_iri, (source, target)), 4, 5
    )


def find_predicate_paths(hop_graph):
    return [" ".join(hop.link.predicate for hop in chain.hops) for chain in find_chains(hop_graph)]


def make_two_paths(first=(), second=()):
    return [
        ("a", "Drug", "p1", "X", *first),
        ("b", "X", "p2", "Pathway", *first),
        ("a", "Drug", "q1", "Y", *second),
        ("b", "Y", "q2", "Pathway", *second),
    ]


def test_a_hub_or_a_catch_all_is_avoided():
    spokes = [("c", "X", f"r{n}", f"T{n}") for n in range(6)]
    assert find_predicate_paths(build_hop_graph(make_two_paths())) == ["p1 p2", "q1 q2"]
    assert find_predicate_paths(build_hop_graph(make_two_paths() + spokes)) == ["q1 q2", "p1 p2"]
    assert find_predicate_paths(build_hop_graph(make_two_paths(), generic={"X"})) == [
        "q1 q2",
        "p1 p2",
    ]


def test_more_triples_lower_the_cost_and_zero_triples_exclude_a_link():
    assert find_predicate_paths(build_hop_graph(make_two_paths([3], [9000]))) == ["q1 q2", "p1 p2"]
    assert find_predicate_paths(build_hop_graph(make_two_paths([0], [5]))) == ["q1 q2"]


def test_a_chain_is_not_padded_with_a_loop():
    loops = [("c", "Drug", "like", "Drug"), ("c", "X", "near", "X")]
    assert find_predicate_paths(build_hop_graph(make_two_paths()[:2] + loops)) == ["p1 p2"]


def test_a_direct_link_is_first_unless_only_chains_across_datasets_are_requested():
    hop_graph = build_hop_graph([*make_two_paths()[:2], ("a", "Drug", "direct", "Pathway")])
    assert find_predicate_paths(hop_graph) == ["direct", "p1 p2"]
    endpoints = map(hop_graph.graph.find_classes_by_iri, ("Drug", "Pathway"))
    (chain,) = find_best_chains(hop_graph, *endpoints, 4, 5, across_datasets=True)
    assert chain.list_caveats() == ["Needs shared IRIs for X in a and b."]


def test_a_small_direct_link_precedes_a_cheaper_link_of_a_superclass():
    rows = [("a", "Pathway", "direct", "Drug", 1), ("a", "Chemical", "inherited", "Pathway", 10**6)]
    hop_graph = build_hop_graph(rows, parents=[("Drug", "Chemical")])
    assert find_predicate_paths(hop_graph) == ["direct", "inherited"]


def test_a_join_on_a_common_value_follows_a_longer_chain_and_has_a_caveat():
    rows = [("a", "Drug", "p", "X"), ("a", "X", "q", "Y"), ("a", "Y", "r", "Pathway")]
    rows += [("a", "Drug", "testedIn", "Species"), ("a", "Pathway", "foundIn", "Species")]
    hop_graph = build_hop_graph(rows)
    assert find_predicate_paths(hop_graph) == ["p q r", "testedIn foundIn"]
    assert find_chains(hop_graph)[1].list_caveats() == [
        "Pairs every Drug with every Pathway that has the same Species."
    ]


def test_untyped_objects_get_the_type_whose_role_the_predicate_generalises():
    rows = [("a", "Protein", name, THING) for name in ("organism", "mnemonic")]
    hop_graph = build_hop_graph([*rows, ("a", "Taxon", "host", "Taxon")])
    chains = find_chains(hop_graph, "Protein", "Taxon")
    assert [chain.to_text() for chain in chains] == ["Protein –a:organism→ Taxon"]
    assert "Taxon is inferred" in chains[0].list_caveats()[0]


def test_a_chain_may_cross_a_mapping_and_traverse_a_link_backward():
    rows = [("a", "Drug", "p", "Gene"), ("b", "Pathway", "q", "Locus")]
    assert find_predicate_paths(build_hop_graph(rows)) == []
    hop_graph = build_hop_graph(rows, concept_of={"Locus": "Gene"})
    (chain,) = find_chains(hop_graph)
    assert chain.to_text() == "Drug –a:p→ Gene = Locus ←b:q– Pathway"
    assert "owl:sameAs links between Gene in a and Locus in b" in chain.list_caveats()[0]
    assert chain.to_query().to_english() == (
        "For each Drug, which Gene does it link to by “p” in a, "
        "and which Pathway links to that Locus by “q” in b?"
    )


def test_the_type_of_untyped_objects_is_inferred_from_the_predicate_name():
    untyped = [("a", "Note", name, THING) for name in ("inPathway", "comment")]
    hop_graph = build_hop_graph(
        [("a", "Drug", "p", "Note"), ("a", "Pathway", "q", "Map"), *untyped]
    )
    assert find_predicate_paths(hop_graph) == ["p inPathway"]
    assert "?pathway a <Pathway>" in find_chains(hop_graph)[0].to_query().to_sparql()


def test_between_ontologies_a_direct_link_precedes_a_path_through_another_ontology():
    rows = [*make_two_paths()[:2], ("a", "Drug", "direct", "Pathway")]
    assert find_predicate_paths(build_hop_graph(rows, observed=False)) == ["direct", "p1 p2"]


def test_a_chain_id_round_trips_and_is_rejected_for_different_data():
    hop_graph = build_hop_graph(make_two_paths())
    changed = build_hop_graph([("a", "Drug", "new", "X"), *make_two_paths()[1:]])
    first, second = find_chains(hop_graph)
    assert Chain.from_id(hop_graph, first.id).to_query().to_sparql() == first.to_query().to_sparql()
    assert Chain.from_id(changed, first.id) is None
    assert Chain.from_id(changed, second.id).to_text() == second.to_text()
    for invalid_id in ("chain/", "chain/0-ffff-1-abc", "chain/ffff-0-1-abc", "chain/0-1-abc"):
        assert Chain.from_id(hop_graph, invalid_id) is None


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("DrugTarget", "drug target"),
        ("Crohn's_disease", "crohn disease"),
        ("ﬁbre Éclair", "fibre éclair"),
    ],
)
def test_a_name_is_found_by_its_words(name, typed):
    graph = build_hop_graph([("a", name, "p", f"{name} type"), ("a", "Drug", "q", "disease")]).graph
    assert graph.iris.take(graph.find_classes_by_name(typed)).to_pylist() == [name]


def add_random_hierarchy(rows, random):
    """Return random subclass pairs and the hop graph with them. They include cycles and classes in
    no link.
    """
    types = sorted({iri for row in rows for iri in (row[1], row[3])})
    parents = [random.choices([*types, "Bare", "Plain"], k=2) for _ in range(len(types) // 2 + 2)]
    concept_of = {random.choice(types): random.choice(types)}
    return parents, build_hop_graph(rows, random.choices(types), concept_of, parents)


@settings(max_examples=60)
@given(draw_schemas(), st.randoms(use_true_random=True))
def test_the_shortest_path_cost_equals_brute_force(rows, random):
    _, hop_graph = add_random_hierarchy(rows, random)
    (source,), (target,) = map(hop_graph.graph.find_classes_by_iri, (rows[0][1], rows[-1][3]))
    starts, goals = (
        hop_graph.find_terminals([source]).cost,
        hop_graph.find_terminals([target], is_target=True).cost,
    )
    first_hops = hop_graph.get_outgoing_hops(
        np.flatnonzero(starts < np.inf), starts[starts < np.inf]
    )
    costs, paths = [], [([hop], cost) for hop, cost in zip(*first_hops, strict=True)]

    def can_follow(hops, hop):
        visited = [*hop_graph.origin[hops], *hop_graph.destination[hops]]
        return (
            visited[-1] not in [*visited[:-1], target]
            and (hop_graph.origin[hop] == visited[-1] or hop_graph.origin[hop] not in visited)
            and hop_graph.predicate[hop] not in hop_graph.predicate[hops]
        )

    for remaining_hops in (2, 1, 0):
        costs += [cost + goals[hop_graph.destination[hops[-1]]] for hops, cost in paths]
        paths = [
            (
                [*hops, hop],
                cost + hop_cost + hop_graph.compute_transition_costs(hops[-1], np.array([hop]))[0],
            )
            for hops, cost in (paths if remaining_hops else ())
            for hop, hop_cost in zip(
                *hop_graph.get_successors(hop_graph.destination[hops[-1]]), strict=True
            )
            if can_follow(hops, hop)
        ]
    actual = [path.cost for path in iter_shortest_paths(hop_graph, [source], [target], 3)]
    assert actual[:1] == pytest.approx(sorted(cost for cost in costs if cost < np.inf)[:1])
    assert all(left <= right + 1e-8 for left, right in pairwise(actual))


@settings(max_examples=60)
@given(draw_schemas(), st.randoms(use_true_random=True))
def test_a_chain_changes_class_only_along_the_hierarchy_or_a_mapping(rows, random):
    parents, hop_graph = add_random_hierarchy(rows, random)
    source, target = rows[0][1], rows[-1][3]
    closure = nx.transitive_closure(nx.DiGraph(parents))
    for chain in find_chains(hop_graph, source, target):
        assert (chain.source, chain.target) == (source, target)
        words = chain.to_text().split()
        for left, sign, right in zip(words[::2], words[1::2], words[2::2], strict=False):
            assert (sign == "⊂") <= closure.has_edge(left, right)
            assert (sign == "⊃") <= closure.has_edge(right, left)
            if sign == "=":
                assert chain.schema.types[left].concepts == chain.schema.types[right].concepts
        pyoxigraph.Store().query(chain.to_query().to_sparql(), base_iri="http://e/")
