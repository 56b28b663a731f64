"""The geometry of a diagram is checked in its SVG, independently of the layout code."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, product
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from ontoatlas.export.diagrams.layout import compute_layout
from ontoatlas.export.diagrams.svg import PHONE_WIDTH, Edge, Node, render_graph
from ontoatlas.export.diagrams.text import wrap_label

LABELS = st.sampled_from(["", "a", "has part", "was in the presence of a very long property name"])


@st.composite
def generate_graph(draw):
    nodes = [
        Node(str(i), label)
        for i, label in enumerate(draw(st.lists(LABELS, min_size=1, max_size=9)))
    ]
    ids = st.sampled_from([node.id for node in nodes])
    edges = st.builds(Edge, ids, ids, LABELS, backwards=st.booleans())
    return nodes, draw(st.lists(edges, max_size=14, unique=True))


def parse_drawings(markup):
    return etree.fromstring(f"<div>{markup}</div>").findall(".//{*}svg")


def parse_numbers(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


def get_boxes(svg):
    """Return the centre and the size of each node."""
    return [
        (
            *parse_numbers(rect.getparent().get("transform")),
            float(rect.get("width")),
            float(rect.get("height")),
        )
        for rect in svg.iter("{*}rect")
    ]


def get_texts(svg):
    return ["".join(text.itertext()) for text in svg.iter("{*}text")]


def compute_distance(point, box):
    x, y, width, height = box
    return max(abs(point[0] - x) - width / 2, abs(point[1] - y) - height / 2)


@settings(max_examples=60, deadline=None)
@given(generate_graph())
def test_nodes_do_not_overlap_and_each_arrow_touches_its_target(graph):
    nodes, edges = graph
    for svg in parse_drawings(render_graph(nodes, edges, responsive=True)):
        boxes = get_boxes(svg)
        for left, right in combinations(boxes, 2):
            assert (
                compute_distance(left[:2], (*right[:2], left[2] + right[2], left[3] + right[3])) > 0
            )
        for edge, arrowhead in zip(edges, svg.iter("{*}polygon"), strict=True):
            target_box = boxes[int(edge.source if edge.backwards else edge.target)]
            assert abs(compute_distance(parse_numbers(arrowhead.get("points")), target_box)) < 4


def test_opposite_edges_have_their_own_lines_and_arrowheads():
    edges = [Edge("a", "b", "has"), Edge("b", "a", "is of"), Edge("a", "b", arrowhead="hollow")]
    (svg,) = parse_drawings(render_graph([Node("a", "a"), Node("b", "b")], edges))
    assert len({path.get("d") for path in svg.iter("{*}path")}) == 3
    assert (
        len({tuple(parse_numbers(head.get("points"))[:2]) for head in svg.iter("{*}polygon")}) == 3
    )
    assert [head.get("fill") == "none" for head in svg.iter("{*}polygon")] == [False, False, True]


@pytest.mark.parametrize(
    "label",
    ["</text><script>\"'&", "<<B>x</B>>", '<<IMG SRC="a.png"/>>', "\\N \\G \\l\\", 'a" -> "b'],
)
def test_labels_and_links_stay_text(label):
    nodes = [Node(label, label, href=f"term?id={label}"), Node("b", "b")]
    svg = etree.fromstring(render_graph(nodes, [Edge(label, "b", label)], label))
    assert svg.findall(".//{*}script") == []
    assert get_texts(svg) == [label, label, "b"]
    assert [link.get("href") for link in svg.iter("{*}a")] == [f"term?id={label}"]


@given(st.text(), st.integers(5, 30))
def test_a_wrapped_label_is_bounded_and_complete_unless_it_has_an_ellipsis(label, max_length):
    lines = wrap_label(label, max_length)
    assert len(lines) <= 3
    assert all(len(line.rstrip()) <= max_length + 4 for line in lines)
    if label.isprintable() and "…" not in "".join(lines):
        assert "".join(lines).split() == label.split()


def test_only_equal_labels_show_their_qualifiers():
    names = [("name", "kegg"), ("name", "omim"), ("gene", "kegg"), ("gene", "kegg")]
    nodes = [Node(str(i), label, qualifier=dataset) for i, (label, dataset) in enumerate(names)]
    (svg,) = parse_drawings(render_graph(nodes, []))
    assert get_texts(svg) == ["name", "kegg", "name", "omim", "gene", "gene"]


@pytest.mark.parametrize(
    "pairs", [[(0, 1), (0, 2), (3, 0), (4, 0)], [(0, 1), (1, 2), (2, 3), (3, 4)]]
)
def test_a_star_and_a_chain_have_a_drawing_that_fits_a_phone(pairs):
    nodes = [Node(str(index), f"physical thing {index}") for index in range(5)]
    edges = [Edge(str(source), str(target), "was present at") for source, target in pairs]
    *_, narrow = parse_drawings(render_graph(nodes, edges, responsive=True))
    assert float(narrow.get("width")) <= PHONE_WIDTH
    assert len(get_boxes(narrow)) == 5


def test_a_tree_keeps_the_order_of_children():
    nodes = [Node(name, name) for name in "rabcd"]
    (svg,) = parse_drawings(render_graph(nodes, [Edge("r", name) for name in "cadb"], is_tree=True))
    y_of = {node.id: box[1] for node, box in zip(nodes, get_boxes(svg), strict=True)}
    assert sorted("abcd", key=y_of.get) == list("cadb")


def test_concurrent_drawings_equal_sequential_ones():
    def render_ring(size):
        nodes = [Node(str(index), str(index)) for index in range(size)]
        return render_graph(nodes, [Edge(str(i), str((i + 1) % size), "next") for i in range(size)])

    expected = list(map(render_ring, range(1, 17)))
    compute_layout.cache_clear()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(render_ring, range(1, 17))) == expected


def test_no_edge_crosses_the_label_of_a_loop():
    loops = [Edge("0", "0", f"is or was contained by {name}") for name in "abc"]
    edges = [*loops, *(Edge("0", str(index), "has") for index in range(1, 7))]
    (svg,) = parse_drawings(render_graph([Node(str(i), "place") for i in range(7)], edges))
    label_boxes = [
        (float(line.get("x")), float(line.get("y")) - 4, 5 * len(line.text), 8)
        for text in list(svg.iter("{*}text"))[: len(loops)]
        for line in text
    ]
    for path in svg.iter("{*}path"):
        points = np.reshape(parse_numbers(path.get("d")), (-1, 2))
        for start, t in product(range(0, len(points) - 1, 3), np.linspace(0, 1, 20)):
            weights = [comb(3, k) * t**k * (1 - t) ** (3 - k) for k in range(4)]
            point = weights @ points[start : start + 4]
            assert all(compute_distance(point, box) > 0 for box in label_boxes)
