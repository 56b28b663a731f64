"""Positions nodes, edges and edge labels with Graphviz's `dot`.

Graphviz receives only numbers, so no label can be interpreted as DOT, an escape or an HTML label,
and the result does not depend on the installed fonts.
"""

import json
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple

type Point = tuple[float, float]
type Size = tuple[int, int]
type Direction = Literal["LR", "TB"]

_POINTS_PER_INCH = 72
# An empty table reserves the space of a label.
_LABEL_PLACEHOLDER = (
    '<<TABLE FIXEDSIZE="TRUE" WIDTH="{}" HEIGHT="{}" BORDER="0" CELLPADDING="0" CELLSPACING="0">'
    "<TR><TD></TD></TR></TABLE>>"
)
# Graphviz keeps its state in global variables.
_graphviz_lock = threading.Lock()


class Arc(NamedTuple):
    """An edge between two node indices. `dot` ranks `tail` before `head`, except in a cycle."""

    tail: int
    head: int
    label_size: Size | None = None
    arrow: Literal["forward", "back", "none"] = "forward"


class Route(NamedTuple):
    control_points: list[Point]
    """The start, and three points for each cubic Bézier segment."""
    arrow: tuple[Point, Point] | None
    """The centre of the arrowhead's base, and its tip."""
    label_centre: Point | None


@dataclass(frozen=True)
class Layout:
    """Coordinates are in pixels, from the top left corner."""

    width: float
    height: float
    centre_of_node: list[Point]
    route_of_arc: list[Route]


@lru_cache(maxsize=256)
def compute_layout(
    node_sizes: tuple[Size, ...], arcs: tuple[Arc, ...], direction: Direction, is_ordered: bool
) -> Layout:
    """Return a layered layout. If `is_ordered`, each node's outgoing `arcs` keep their order."""
    # `dot` draws other edges through a loop's label, so the label becomes a node with two arcs.
    sizes, split_arcs, loop_indices = list(node_sizes), list(arcs), []
    for index, arc in enumerate(arcs):
        if arc.tail == arc.head and arc.label_size:
            split_arcs[index] = Arc(arc.tail, len(sizes), arrow="none")
            split_arcs.append(
                Arc(arc.tail, len(sizes), None, "none" if arc.arrow == "none" else "back")
            )
            sizes.append(arc.label_size)
            loop_indices.append(index)
    layout = _lay_out_graph(tuple(sizes), tuple(split_arcs), direction, is_ordered)
    centres, routes = layout.centre_of_node, layout.route_of_arc
    for index, return_route, label_centre in zip(
        loop_indices, routes[len(arcs) :], centres[len(node_sizes) :], strict=True
    ):
        outward, inward = routes[index].control_points, return_route.control_points[::-1]
        points = [*outward, outward[-1], inward[0], *inward]
        routes[index] = Route(points, return_route.arrow, label_centre)
    return Layout(layout.width, layout.height, centres[: len(node_sizes)], routes[: len(arcs)])


def _lay_out_graph(
    node_sizes: tuple[Size, ...], arcs: tuple[Arc, ...], direction: Direction, is_ordered: bool
) -> Layout:
    result = json.loads(_run_dot(node_sizes, arcs, direction, is_ordered))
    left, bottom, right, top = map(float, result["bb"].split(","))

    def parse_point(text: str) -> Point:
        x, y = text.split(",")[-2:]
        return float(x) - left, top - float(y)

    def parse_route(edge: dict[str, Any]) -> Route:
        # The format is `splineType`: "[e,x,y] [s,x,y] x,y ...", where e and s are arrow tips.
        fields = edge["pos"].split()
        tip = fields.pop(0) if fields[0][0] in "es" else None
        points = list(map(parse_point, fields))
        arrow = (points[-1 if tip[0] == "e" else 0], parse_point(tip)) if tip else None
        return Route(points, arrow, parse_point(edge["lp"]) if edge.get("lp") else None)

    nodes = sorted(result["objects"], key=lambda node: int(node["name"]))
    edges = sorted(result.get("edges", ()), key=lambda edge: int(edge["id"]))
    centres = [parse_point(node["pos"]) for node in nodes]
    return Layout(right - left, top - bottom, centres, list(map(parse_route, edges)))


def _run_dot(
    node_sizes: tuple[Size, ...], arcs: tuple[Arc, ...], direction: Direction, is_ordered: bool
) -> bytes:
    import pygraphviz

    has_labels = any(arc.label_size for arc in arcs)
    with _graphviz_lock:
        graph = pygraphviz.AGraph(directed=True, strict=False)
        try:
            graph.graph_attr.update(
                rankdir=direction,
                ordering="out" if is_ordered else "",
                nodesep=10 / _POINTS_PER_INCH,
                ranksep=(20 if has_labels or is_ordered else 34) / _POINTS_PER_INCH,
                # These bound the iterations, whose default takes seconds on a dense graph.
                nslimit=2,
                mclimit=0.5,
            )
            graph.node_attr.update(shape="box", fixedsize="true", label="")
            graph.edge_attr.update(arrowsize=0.7)
            for index, (width, height) in enumerate(node_sizes):
                graph.add_node(
                    index, width=width / _POINTS_PER_INCH, height=height / _POINTS_PER_INCH
                )
            for index, arc in enumerate(arcs):
                label = (
                    {"label": _LABEL_PLACEHOLDER.format(*arc.label_size)} if arc.label_size else {}
                )
                graph.add_edge(arc.tail, arc.head, str(index), id=index, dir=arc.arrow, **label)
            return bytes(graph.draw(format="json0", prog="dot"))
        finally:
            graph.close()
