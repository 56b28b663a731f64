"""Finds the stored nodes and edges that a query result contains.

A returned edge has its type and properties, but no endpoints or direction. It is therefore looked
up among the stored edges between its two nodes in a path, or else between the nodes of its row.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.export.property_graph import EdgeTable, PropertyGraph
from ontoatlas.model.errors import AtlasError
from ontoatlas.store.database import select_public_properties
from ontoatlas.store.layout import get_arrow_schema
from ontoatlas.store.schema import EDGES, NODES

type _Element = dict[str, Any]
"""A node or an edge in a query result."""
type _NodeKey = tuple[str, str]
"""A node's label and id."""

_LABELS = frozenset(node.label for node in NODES)
_ENDPOINT_ADVICE = "return them too, as in RETURN a, edge, b, or return a path"


class _StoredEdge(NamedTuple):
    table_index: int
    row_index: int
    signature: str


class _Subgraph(NamedTuple):
    node_by_key: dict[_NodeKey, _Element]
    """In the order of the result."""
    tables: list[EdgeTable]
    edges: list[_StoredEdge]
    notes: list[str]


def has_elements(value: object) -> bool:
    """Return whether the cell `value` is or contains a node or an edge."""
    return any(_iter_elements(value))


def read_subgraph(reader: Reader, rows: Rows[Any]) -> tuple[PropertyGraph, list[str]]:
    """Return the nodes and edges in `rows`, and a note if any edge is ambiguous."""
    node_by_key, tables, edges, notes = _find_subgraph(reader, rows, requires_endpoints=True)
    nodes_by_label, row_indices = defaultdict(list), defaultdict(list)
    for (label, _), node in node_by_key.items():
        nodes_by_label[label].append(node)
    for edge in edges:
        row_indices[edge.table_index].append(edge.row_index)
    graph = PropertyGraph(
        {
            label: pa.Table.from_pylist(nodes, get_arrow_schema(label))
            for label, nodes in nodes_by_label.items()
        },
        [tables[i]._replace(rows=tables[i].rows.take(row_indices[i])) for i in row_indices],
    )
    return graph, notes


def list_subgraph_rows(reader: Reader, rows: Rows[Any]) -> Rows:
    """Return a row for each edge and each isolated node in `rows`, in the order of their nodes."""
    node_by_key, tables, edges, notes = _find_subgraph(reader, rows, requires_endpoints=False)
    records = [table.rows.to_pylist() for table in tables]
    index_of = {key: index for index, key in enumerate(node_by_key)}
    rows_by_last_node: dict[_NodeKey, list[_Element]] = defaultdict(list)
    isolated_keys = set(node_by_key)
    for table_index, row_index, _ in edges:
        table, record = tables[table_index], records[table_index][row_index]
        source, target = (table.source, record.pop("source")), (table.target, record.pop("target"))
        edge = {"_type": table.type, "_source": source[1], "_target": target[1]}
        rows_by_last_node[max(source, target, key=index_of.__getitem__)].append(
            {
                "source": node_by_key[source],
                "edge": edge | select_public_properties(record),
                "target": node_by_key[target],
            }
        )
        isolated_keys -= {source, target}
    for key in isolated_keys:
        rows_by_last_node[key].append({"source": node_by_key[key], "edge": None, "target": None})
    ordered_rows = (row for key in node_by_key for row in rows_by_last_node[key])
    return Rows(ordered_rows, ["source", "edge", "target"], notes)


def _find_subgraph(reader: Reader, rows: Rows[Any], *, requires_endpoints: bool) -> _Subgraph:
    """Match the edges of `rows` with stored edges. One whose nodes are not in its row raises
    `AtlasError` if `requires_endpoints`, and is otherwise counted in a note.
    """
    groups = [group for row in rows for group in _split_row(row)]
    elements = [
        element for row in rows for value in row.values() for element in _iter_elements(value)
    ]
    node_by_key = {(node["_label"], node["id"]): node for node in elements if _is_node(node)}
    edge_types = {edge["_type"] for edge in elements if _is_edge(edge)}
    tables = list(_read_edges_between(reader, node_by_key, edge_types))
    adjacency = _index_edges(tables)
    certain_edges: set[_StoredEdge] = set()
    possible_edges: set[_StoredEdge] = set()
    unmatched_count = 0
    for group in groups:
        for signature, count, matches in _match_edges(group, adjacency):
            (possible_edges if len(matches) > count else certain_edges).update(matches)
            if not matches and requires_endpoints:
                raise AtlasError(
                    f"a row has a {signature.split()[0]} edge without both of its nodes; "
                    + _ENDPOINT_ADVICE
                )
            unmatched_count += 0 if matches else count
    notes = []
    if ambiguous_count := len(possible_edges - certain_edges):
        notes.append(
            "Edges included although the query may have matched an equal edge between other nodes "
            f"of the row: {ambiguous_count:,}; return paths to avoid this."
        )
    if unmatched_count:
        notes.append(
            f"Edges omitted because their row lacks one of their nodes: {unmatched_count:,}; "
            f"{_ENDPOINT_ADVICE}."
        )
    return _Subgraph(node_by_key, tables, sorted(certain_edges | possible_edges), notes)


def _is_node(value: object) -> bool:
    """Return whether `value` is a node; a map that a query builds may also have a `_label` key."""
    return (
        isinstance(value, dict)
        and str(value.get("_label")) in _LABELS
        and isinstance(value.get("id"), str)
    )


def _is_edge(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("_type"), str)


def _is_path(value: object) -> bool:
    return (
        isinstance(value, list)
        and len(value) % 2 == 1
        and all(map(_is_node, value[::2]))
        and all(map(_is_edge, value[1::2]))
    )


def _iter_elements(value: Any) -> Iterator[_Element]:
    """Yield the nodes and edges in `value`, which may be a list or a map."""
    if _is_node(value) or _is_edge(value):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _iter_elements(item)


def _split_row(row: Mapping[str, Any]) -> Iterator[list[_Element]]:
    """Yield groups of elements in which each edge joins two of the group's nodes."""
    remaining_elements: list[_Element] = []
    for value in row.values():
        if _is_path(value):
            yield from (value[index : index + 3] for index in range(0, len(value) - 2, 2))
            remaining_elements += value[::2]
        else:
            remaining_elements += _iter_elements(value)
    yield remaining_elements


def _read_edges_between(
    reader: Reader, node_keys: Iterable[_NodeKey], edge_types: set[str]
) -> Iterator[EdgeTable]:
    """Yield the stored edges of `edge_types` whose endpoints are in `node_keys`."""
    ids_by_label = defaultdict(list)
    for label, node_id in node_keys:
        ids_by_label[label].append(node_id)
    for edge in EDGES:
        if edge.type in edge_types and {edge.source, edge.target} <= ids_by_label.keys():
            rows = reader.get_snapshot().read_table(edge.table, get_arrow_schema(edge.table).names)
            has_source = pc.field("source").isin(ids_by_label[edge.source])
            has_target = pc.field("target").isin(ids_by_label[edge.target])
            yield EdgeTable(
                edge.source, edge.type, edge.target, rows.filter(has_source & has_target)
            )


def _index_edges(tables: Iterable[EdgeTable]) -> dict[_NodeKey, dict[_NodeKey, list[_StoredEdge]]]:
    """Return the edges of `tables` by source, then by target."""
    adjacency: dict[_NodeKey, dict[_NodeKey, list[_StoredEdge]]] = defaultdict(dict)
    for table_index, table in enumerate(tables):
        for row_index, edge in enumerate(table.rows.to_pylist()):
            source, target = (table.source, edge.pop("source")), (table.target, edge.pop("target"))
            signature = _format_signature({"_type": table.type, **edge})
            adjacency[source].setdefault(target, []).append(
                _StoredEdge(table_index, row_index, signature)
            )
    return adjacency


def _match_edges(
    group: list[_Element], adjacency: Mapping[_NodeKey, Mapping[_NodeKey, list[_StoredEdge]]]
) -> Iterator[tuple[str, int, list[_StoredEdge]]]:
    """Yield each edge signature in `group`, its count, and the stored edges that have it."""
    counts = Counter(_format_signature(edge) for edge in group if _is_edge(edge))
    node_keys = {(node["_label"], node["id"]) for node in group if _is_node(node)}
    matches_by_signature = defaultdict(list)
    for source in node_keys & adjacency.keys():
        for target in adjacency[source].keys() & node_keys:
            for edge in adjacency[source][target]:
                matches_by_signature[edge.signature].append(edge)
    for signature, count in counts.items():
        yield signature, count, matches_by_signature[signature]


def _format_signature(edge: _Element) -> str:
    """Return a key that is equal for edges with the same type and properties."""
    return f"{edge['_type']} {select_public_properties(edge)}"
