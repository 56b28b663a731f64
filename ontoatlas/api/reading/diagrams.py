"""Detects graphs in query results and renders them as SVG."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ontoatlas.export.diagrams.svg import Edge, Node, render_graph

MAX_NODES = 60
MAX_EDGES = 120

# Pairs of columns that hold the endpoints of an edge.
_ENDPOINT_COLUMNS = (
    ("source", "target"),
    ("subject", "filler"),
    ("subject", "object"),
    ("subject_id", "object_id"),
    ("component", "kind_of"),
    ("component", "inherits_from"),
)
_EDGE_LABEL_COLUMNS = ("relation", "property", "predicate", "predicate_id", "kind")

type Row = Mapping[str, Any]
type HrefBuilder = Callable[[str | None, str], str | None]
"""Maps a node's label in the graph schema, if it is known, and its id to a link target."""


def find_endpoint_columns(columns: Sequence[str]) -> tuple[str, str] | None:
    """Return the two of `columns` that hold an edge's source and target, if there are any."""
    return next((pair for pair in _ENDPOINT_COLUMNS if set(pair) <= set(columns)), None)


def find_edge_label_column(columns: Sequence[str]) -> str:
    """Return the one of `columns` that holds an edge's label, or "" if there is none."""
    return next((name for name in _EDGE_LABEL_COLUMNS if name in columns), "")


def orient_endpoints(row: Row, columns: tuple[str, str]) -> tuple[str, str]:
    """Return `columns` in the direction of the edge, which a step of `path` may oppose."""
    return (columns[1], columns[0]) if row.get("forwards") is False else columns


def render_rows(rows: Sequence[Row], columns: Sequence[str]) -> str:
    """Return the SVG of `rows`, or "" if they have no edge or exceed `MAX_NODES` or `MAX_EDGES`."""
    nodes, edges = extract_graph(rows, columns)
    return _render_if_readable(nodes, edges) if edges else ""


def extract_graph(
    rows: Sequence[Row], columns: Sequence[str], build_href: HrefBuilder = lambda *_: None
) -> tuple[list[Node], list[Edge]]:
    """Return the distinct nodes and edges in `rows`: from endpoint columns, or from values that are
    nodes, edges and paths.
    """
    endpoints = find_endpoint_columns(columns)
    if endpoints and all(isinstance(row.get(end), str) for row in rows for end in endpoints):
        nodes = [
            Node(row[end], _get_display_name(row, end), build_href(None, row[end]))
            for row in rows
            for end in endpoints
        ]
        label_column = find_edge_label_column(columns)
        edges = [
            Edge(row[source], row[target], _get_display_name(row, label_column))
            for row in rows
            for source, target in [orient_endpoints(row, endpoints)]
        ]
    else:
        nodes, edges = [], []
        for row in rows:
            for steps in _iter_sequences(list(row.values())):
                nodes += [_create_node(s, build_href) for s in steps if _has_key(s, "_label")]
                edges += _iter_edges(steps)
    return list({node.id: node for node in nodes}.values()), list(dict.fromkeys(edges))


def render_query_graph(value: object) -> str:
    """Return the SVG of `value` if it is a query graph from `questions` or `joins`, else ""."""
    try:
        graph: Any = value
        nodes = [Node(str(node["id"]), str(node["label"])) for node in graph["nodes"]]
        edges = [Edge(str(e["source"]), str(e["target"]), str(e["label"])) for e in graph["edges"]]
    except TypeError, KeyError:
        return ""
    return _render_if_readable(nodes, edges)


def _iter_sequences(values: list[Any]) -> Iterator[list[Any]]:
    """Yield `values`, as in `RETURN a, edge, b`, and each list nested in them, such as a path."""
    yield values
    for value in values:
        if isinstance(value, list):
            yield from _iter_sequences(value)


def _iter_edges(steps: list[Any]) -> Iterator[Edge]:
    """Yield each edge in `steps` that is between two nodes; undirected unless it names its ends."""
    for left, step, right in zip(steps, steps[1:], steps[2:], strict=False):
        if _has_key(left, "_label") and _has_key(step, "_type") and _has_key(right, "_label"):
            ends, label = (_get_node_id(left), _get_node_id(right)), str(step["_type"])
            stated_ends = step.get("_source"), step.get("_target")
            if stated_ends == (left.get("id"), right.get("id")):
                yield Edge(*ends, label)
            elif stated_ends == (right.get("id"), left.get("id")):
                yield Edge(ends[1], ends[0], label)
            elif stated_ends == (None, None):
                yield Edge(*ends, label, arrowhead="none")


def _has_key(value: object, key: str) -> bool:
    return isinstance(value, dict) and key in value


def _get_node_id(properties: Row) -> str:
    return f"{properties['_label']} {properties.get('id')}"


def _create_node(properties: Row, build_href: HrefBuilder) -> Node:
    label, key = str(properties["_label"]), str(properties.get("id"))
    name = str(properties.get("label") or properties.get("text") or key)
    qualifier = str(properties.get("curie") or properties.get("ontology") or label)
    return Node(_get_node_id(properties), name, build_href(label, key), label, qualifier=qualifier)


def _get_display_name(row: Row, column: str) -> str:
    if label := row.get(f"{column.removesuffix('_id')}_label"):
        return str(label)
    text = str(row.get(column) or "")
    return text.replace("#", "/").rstrip("/").rpartition("/")[2] if "://" in text else text


def _render_if_readable(nodes: list[Node], edges: list[Edge]) -> str:
    return render_graph(nodes, edges) if len(nodes) <= MAX_NODES and len(edges) <= MAX_EDGES else ""
