import networkx
import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from ontoatlas.navigation.term_tree import NO_PARENT, Link, TermTree, mark_indirect_edges

TERM_COUNT = 7
TERMS = st.integers(0, TERM_COUNT - 1)
EDGES = st.lists(st.tuples(TERMS, TERMS), max_size=14)


def create_tree(edges, term_count=TERM_COUNT):
    children, parents = np.array(edges, np.int64).reshape(-1, 2).T
    return TermTree(children, parents, np.zeros(len(edges), int), np.ones(term_count, bool))


def create_graph(edges):
    graph = networkx.DiGraph(edge for edge in edges if edge[0] != edge[1])
    graph.add_nodes_from(range(TERM_COUNT))
    return graph


@given(EDGES)
def test_each_strongly_connected_component_with_no_parent_has_one_root(edges):
    components = networkx.condensation(create_graph(edges))
    expected = [
        min(components.nodes[node]["members"])
        for node, parent_count in components.out_degree
        if not parent_count
    ]
    assert create_tree(edges).roots.tolist() == sorted(expected)


@given(EDGES, TERMS)
def test_the_paths_have_each_edge_between_ancestors_once(edges, term):
    graph = create_graph(edges)
    ancestors = graph.subgraph({term, *networkx.descendants(graph, term)})
    entries = list(create_tree(edges).iter_paths(term))
    links = [(entry.term, entry.parent) for entry in entries if entry.parent != NO_PARENT]
    assert sorted(links) == sorted(ancestors.edges)
    assert sorted(entry.term for entry in entries if not entry.is_repeated) == sorted(ancestors)


@given(EDGES)
def test_removing_indirect_edges_preserves_ancestors_and_reduces_an_acyclic_graph(edges):
    graph = create_graph(edges)
    edges = list(graph.edges)
    columns = (pa.array([str(edge[side]) for edge in edges], pa.string()) for side in (0, 1))
    is_indirect = mark_indirect_edges(*columns)
    reduced = create_graph(e for e, marked in zip(edges, is_indirect, strict=True) if not marked)
    assert all(networkx.descendants(reduced, n) == networkx.descendants(graph, n) for n in graph)
    if networkx.is_directed_acyclic_graph(graph):
        assert set(reduced.edges) == set(networkx.transitive_reduction(graph).edges)


def test_exponentially_many_paths_have_linearly_many_entries():
    level_count = 2000
    edges = [
        (2 * level + 2 + child, 2 * level + parent)
        for level in range(level_count)
        for child in (0, 1)
        for parent in (0, 1)
    ]
    entries = list(create_tree(edges, 2 * level_count + 2).iter_paths(2 * level_count))
    assert len(entries) == len(edges)


def test_a_subclass_link_takes_precedence_over_part_of():
    children, parents = np.array([1, 1, 2]), np.array([0, 0, 0])
    links = np.array([Link.PART_OF, Link.ASSERTED, Link.PART_OF])
    tree = TermTree(children, parents, links, np.ones(3, bool))
    assert tree.get_links(parents[1:], children[1:]).tolist() == [Link.ASSERTED, Link.PART_OF]
