"""Renders a graph as SVG that needs no stylesheet or script, so it also displays in a notebook."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple

from ontoatlas.export.diagrams.layout import Arc, Direction, Layout, Point, Size, compute_layout
from ontoatlas.export.diagrams.text import LINE_HEIGHT, estimate_text_width, wrap_label
from ontoatlas.export.templating import get_environment

PHONE_WIDTH = 390

_WIDE_LINE_LENGTH = 22
_NARROW_LINE_LENGTH = 14
_MAX_WIDE_WIDTH = 900
_MARGIN = 4
# Mid tones, which have enough contrast on light and dark backgrounds.
COLOURS = (
    *("#3b82c4", "#e08a2c", "#3a9e6e", "#d1565b", "#9270c9", "#2aa3ad"),
    *("#d46fae", "#9a9a2e", "#a8744f", "#6674e0", "#7c8b99", "#6cb33f"),
)


@dataclass(frozen=True)
class Node:
    id: str
    label: str
    href: str | None = None
    """The link target. It is escaped, but the caller must check its scheme."""
    group: str = ""
    """Nodes of one group share a colour."""
    role: Literal["plain", "focus", "variable", "keyword", "faint"] = "plain"
    _: KW_ONLY
    detail: str = ""
    """A line below the label."""
    qualifier: str = ""
    """The `detail` to show if a node with another qualifier has the same label."""


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    label: str = ""
    href: str | None = None
    _: KW_ONLY
    dashed: bool = False
    backwards: bool = False
    """Whether its arrow is at the source."""
    arrowhead: Literal["filled", "hollow", "none"] = "filled"
    """As in UML, a hollow arrowhead points to a superclass."""


class _Box(NamedTuple):
    lines: list[str]
    detail_lines: list[str]
    size: Size


class _Drawing(NamedTuple):
    boxes: list[_Box]
    edge_labels: list[list[str]]
    layout: Layout


def render_graph(
    nodes: Iterable[Node],
    edges: Iterable[Edge],
    title: str = "Diagram",
    *,
    is_tree: bool = False,
    groups: Sequence[str] = (),
    responsive: bool = False,
) -> str:
    """Return the SVG markup, or "" if `nodes` is empty. Of nodes with one id, the first is used.

    `is_tree` preserves the order of children. `groups` fixes the order in which colours are
    assigned, so that diagrams are consistent. If `responsive`, a drawing that is wider than a phone
    is followed by an HTML template element with a narrower one.
    """
    graph = _Graph(nodes, edges, is_tree)
    if not graph.nodes:
        return ""
    groups = list(dict.fromkeys([*groups, *sorted(n.group for n in graph.nodes if n.group)]))
    wide = graph.draw_within(_MAX_WIDE_WIDTH, _WIDE_LINE_LENGTH, [0] * len(graph.nodes))
    markup = _format_svg(graph, wide, title, groups)
    if responsive and wide.layout.width > PHONE_WIDTH:
        ranks = [0] * len(graph.nodes) if is_tree else graph.compute_hub_distances()
        narrow = graph.draw_within(PHONE_WIDTH, _NARROW_LINE_LENGTH, ranks)
        if narrow.layout.width < 0.9 * wide.layout.width:
            return f"{markup}<template>{_format_svg(graph, narrow, title, groups)}</template>"
    return markup


def get_colour(group: str, groups: Sequence[str]) -> str:
    return COLOURS[groups.index(group) % len(COLOURS)]


class _Graph:
    def __init__(self, nodes: Iterable[Node], edges: Iterable[Edge], is_tree: bool) -> None:
        node_of: dict[str, Node] = {}
        for node in nodes:
            node_of.setdefault(node.id, node)
        index_of = {node_id: index for index, node_id in enumerate(node_of)}
        self.nodes, self._is_tree = list(node_of.values()), is_tree
        self.edges = [e for e in dict.fromkeys(edges) if {e.source, e.target} <= index_of.keys()]
        self.endpoints = [(index_of[edge.source], index_of[edge.target]) for edge in self.edges]
        qualifiers_of = defaultdict(set)
        for node in self.nodes:
            qualifiers_of[node.label].add(node.qualifier)
        self._details = [
            node.detail or node.qualifier * (len(qualifiers_of[node.label]) > 1)
            for node in self.nodes
        ]

    def draw_within(self, max_width: int, line_length: int, rank_of_node: list[int]) -> _Drawing:
        """Return the left-to-right drawing if it fits `max_width`, else the narrower of that and
        the top-to-bottom one. An edge is laid out from its end with the lower `rank_of_node`.
        """
        boxes = [
            _create_box(wrap_label(node.label, line_length), wrap_label(detail, line_length + 4))
            for node, detail in zip(self.nodes, self._details, strict=True)
        ]
        labels = [wrap_label(edge.label, line_length) for edge in self.edges]
        arcs = tuple(
            _create_arc(edge, source, target, lines, rank_of_node[source] > rank_of_node[target])
            for edge, (source, target), lines in zip(
                self.edges, self.endpoints, labels, strict=True
            )
        )

        def lay_out(direction: Direction) -> Layout:
            return compute_layout(tuple(box.size for box in boxes), arcs, direction, self._is_tree)

        layout = lay_out("LR")
        # A column becomes a row, whose nodes and gaps predict the top-to-bottom width.
        width_of_row = Counter[int]()
        for (x, _), box in zip(layout.centre_of_node, boxes, strict=True):
            width_of_row[round(x)] += box.size[0]
        if layout.width > max(max_width, 1.25 * max(width_of_row.values())):
            layout = min(layout, lay_out("TB"), key=lambda each: each.width)
        return _Drawing(boxes, labels, layout)

    def compute_hub_distances(self) -> list[int]:
        """Return each node's distance from the highest-degree node of its connected component.

        As ranks, these put all the neighbours of a hub on one side of it.
        """
        neighbours_of = defaultdict(list)
        for source, target in self.endpoints:
            neighbours_of[source].append(target)
            neighbours_of[target].append(source)
        indices, distance_of = range(len(self.nodes)), dict[int, int]()
        is_path = all(len(neighbours) <= 2 for neighbours in neighbours_of.values())
        for root in indices if is_path else sorted(indices, key=lambda i: -len(neighbours_of[i])):
            queue = [] if root in distance_of else [root]
            distance_of.setdefault(root, 0)
            for node in queue:
                for neighbour in neighbours_of[node]:
                    if neighbour not in distance_of:
                        distance_of[neighbour] = distance_of[node] + 1
                        queue.append(neighbour)
        return [distance_of[index] for index in indices]


def _create_box(lines: list[str], detail_lines: list[str]) -> _Box:
    width = max(estimate_text_width(lines), round(0.85 * estimate_text_width(detail_lines)))
    line_count = max(1, len(lines) + len(detail_lines))
    return _Box(lines, detail_lines, (width + 14, LINE_HEIGHT * line_count + 8))


def _create_arc(edge: Edge, source: int, target: int, lines: list[str], is_reversed: bool) -> Arc:
    size = round(0.92 * estimate_text_width(lines)) + 6, LINE_HEIGHT * len(lines) + 2
    arc = Arc(*((target, source) if is_reversed else (source, target)), size if lines else None)
    if edge.arrowhead == "none":
        return arc._replace(arrow="none")
    return arc._replace(arrow="back" if edge.backwards != is_reversed else "forward")


def _format_svg(graph: _Graph, drawing: _Drawing, title: str, groups: Sequence[str]) -> str:
    layout = drawing.layout
    colours = [get_colour(node.group, groups) if node.group else None for node in graph.nodes]
    size = [math.ceil(length) + 2 * _MARGIN for length in (layout.width, layout.height)]
    return (
        get_environment("ontoatlas.export.diagrams")
        .get_template("graph.svg")
        .render(
            title=title,
            frame=[-_MARGIN, -_MARGIN, *size],
            line_height=LINE_HEIGHT,
            nodes=zip(graph.nodes, drawing.boxes, layout.centre_of_node, colours, strict=True),
            edges=zip(
                graph.edges, graph.endpoints, drawing.edge_labels, layout.route_of_arc, strict=True
            ),
            format_path=_format_path,
            format_arrowhead=_format_arrowhead,
        )
    )


def _format_path(control_points: list[Point]) -> str:
    start, *others = (f"{x:.0f} {y:.0f}" for x, y in control_points)
    return f"M{start}C{' '.join(others)}"


def _format_arrowhead(base: Point, tip: Point, half_width: float) -> str:
    (x, y), angle = base, math.atan2(tip[1] - base[1], tip[0] - base[0])
    dx, dy = half_width * math.sin(angle), -half_width * math.cos(angle)
    return " ".join(f"{px:.1f},{py:.1f}" for px, py in [tip, (x + dx, y + dy), (x - dx, y - dy)])
