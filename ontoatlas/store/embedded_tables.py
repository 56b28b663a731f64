"""Random access to the embedded database's nodes and edges, for evaluating a query in Python.

Each column is read from the database on first use, and converted to Python values in blocks.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ontoatlas.store.schema import DECLARATION_BY_TABLE
from ontoatlas.store.schema.declarations import Edge

_BLOCK_ROWS = 256


class Node(NamedTuple):
    table: str
    """The label."""
    row: int


class Relationship(NamedTuple):
    table: str
    """The `table` of the edge's declaration."""
    row: int


type Neighbors = list[tuple[Relationship, Node]]


class Column(dict[int, Any]):
    """The values of a column by row."""

    def __init__(self, array: pa.ChunkedArray) -> None:
        self.array = array

    def __missing__(self, row: int) -> Any:
        start = row - row % _BLOCK_ROWS
        self.update(enumerate(self.array.slice(start, _BLOCK_ROWS).to_pylist(), start))
        return self.get(row)


class Adjacency(dict[int, Neighbors]):
    """The edges of one table in one direction, with their far nodes, by the near node's row."""

    def __init__(self, table: str, far_label: str, near_rows: Any, far_rows: Any) -> None:
        edge_rows = np.argsort(near_rows, kind="stable")
        self._table, self._far_label = table, far_label
        self._edge_rows, self._far_rows = edge_rows, far_rows[edge_rows]
        self._offsets = [0, *np.cumsum(np.bincount(near_rows)).tolist()]

    def __missing__(self, row: int) -> Neighbors:
        neighbors = []
        if row + 1 < len(self._offsets) and self._offsets[row] < self._offsets[row + 1]:
            span = slice(self._offsets[row], self._offsets[row + 1])
            pairs = zip(self._edge_rows[span].tolist(), self._far_rows[span].tolist(), strict=True)
            neighbors = [
                (Relationship(self._table, edge_row), Node(self._far_label, far_row))
                for edge_row, far_row in pairs
            ]
        self[row] = neighbors
        return neighbors


class GraphTables:
    """The tables of one database file. `fetch_table` runs a statement on it."""

    def __init__(self, fetch_table: Callable[[str], pa.Table]) -> None:
        self._fetch_table = fetch_table
        self.count_nodes = cache(self._count_nodes)
        self.get_column = cache(self._read_column)
        self.get_rows_by_value = cache(self._index_column)
        self.get_adjacency = cache(self._build_adjacency)
        self.has_self_loop = cache(self._has_self_loop)
        self.has_walk = cache(self._has_walk)
        self._get_endpoint_rows = cache(self._read_endpoint_rows)

    def get_endpoints(self, relationship: Relationship) -> tuple[Node, Node]:
        edge = get_edge_declaration(relationship.table)
        sources, targets = self._get_endpoint_rows(relationship.table)
        return (
            Node(edge.source, int(sources[relationship.row])),
            Node(edge.target, int(targets[relationship.row])),
        )

    def _count_nodes(self, label: str) -> int:
        return int(self._fetch_table(f"MATCH (n:`{label}`) RETURN count(*)")[0][0].as_py())

    def _has_self_loop(self, table: str) -> bool:
        edge = get_edge_declaration(table)
        if edge.source != edge.target:
            return False
        cypher = f"MATCH {_format_pattern(table)} WHERE id(source) = id(target) RETURN count(*)"
        return bool(self._fetch_table(cypher)[0][0].as_py())

    def _has_walk(self, tables: frozenset[str], length: int) -> bool:
        """Return whether `tables`, which join nodes of one label, have a walk of `length` edges."""
        sources, targets = np.concatenate(list(map(self._get_endpoint_rows, tables)), axis=1)
        for _ in range(length - 1):
            has_predecessor = np.isin(sources, targets, kind="table")
            sources, targets = sources[has_predecessor], targets[has_predecessor]
        return len(sources) > 0

    def _read_column(self, table: str, name: str) -> Column:
        return Column(self._read_sorted(table, f"item.`{name}`")[0])

    def _index_column(self, label: str, name: str) -> dict[Any, list[int]]:
        rows_by_value = defaultdict(list)
        for row, value in enumerate(self.get_column(label, name).array.to_pylist()):
            rows_by_value[value].append(row)
        return dict(rows_by_value)

    def _build_adjacency(self, table: str, is_outgoing: bool) -> Adjacency:
        edge, (sources, targets) = get_edge_declaration(table), self._get_endpoint_rows(table)
        if is_outgoing:
            return Adjacency(table, edge.target, sources, targets)
        return Adjacency(table, edge.source, targets, sources)

    def _read_endpoint_rows(self, table: str) -> list[Any]:
        columns = self._read_sorted(table, "offset(id(source)), offset(id(target))")
        return [_convert_to_numpy(column) for column in columns]

    def _read_sorted(self, table: str, projection: str) -> list[pa.ChunkedArray]:
        """Return the columns of `projection` in row order. A node's row is its storage offset."""
        rows = self._fetch_table(
            f"MATCH {_format_pattern(table)} RETURN offset(id(item)), {projection}"
        )
        offsets = _convert_to_numpy(rows[0])
        if np.all(offsets[:-1] <= offsets[1:]):
            return list(rows.columns[1:])
        order = pa.Array.from_buffers(
            pa.int64(), len(rows), [None, pa.py_buffer(np.argsort(offsets).astype(np.int64))]
        )
        return [column.take(order) for column in rows.columns[1:]]


def _format_pattern(table: str) -> str:
    """Return a pattern that binds `item` to each row of `table`."""
    if isinstance(edge := DECLARATION_BY_TABLE[table], Edge):
        return f"(source:`{edge.source}`)-[item:`{edge.type}`]->(target:`{edge.target}`)"
    return f"(item:`{table}`)"


def _convert_to_numpy(column: pa.ChunkedArray) -> Any:
    """Return the integers of `column`. PyArrow's own conversions import pandas, which is slow."""
    return np.concatenate([np.empty(0, np.int64), *map(np.from_dlpack, column.chunks)])


def get_edge_declaration(table: str) -> Edge:
    declaration = DECLARATION_BY_TABLE[table]
    assert isinstance(declaration, Edge)
    return declaration
