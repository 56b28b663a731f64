"""Writes the rows of artifacts to Neo4j, in batches that run as concurrent transactions."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import Any

import neo4j
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.model.errors import AtlasError
from ontoatlas.model.threads import run_in_thread_pool
from ontoatlas.store.artifacts import ArtifactStore, batch_tables
from ontoatlas.store.neo4j_server import Neo4jDatabase, format_statement
from ontoatlas.store.neo4j_state import iter_tagged_tables
from ontoatlas.store.schema import EDGES, NODES
from ontoatlas.store.schema.declarations import Edge, Node

# A transaction uses one core. More of them starve the JIT compiler of a cold JVM, and larger ones
# only grow its heap. These values fit a 512 MB heap.
_MAX_CONCURRENT_TRANSACTIONS = 2
_ROWS_PER_TRANSACTION = 3000

_NO_IDS = pa.table({"id": pa.array([], pa.string()), "element": pa.array([], pa.string())})

_Batch = Callable[[], int]
"""Writes one batch, and returns its row count."""


def format_write_statement(declaration: Node | Edge, name: str) -> str:
    names = [*(prop.name for prop in declaration.properties), "_part"]
    properties = ", ".join(f"`{name}`: $rows.`{name}`[row]" for name in names)
    kind = declaration.label if isinstance(declaration, Node) else declaration.type
    return format_statement(name, kind=kind, properties=properties)


class BatchWriter:
    def __init__(
        self, database: Neo4jDatabase, artifacts: ArtifactStore, artifact_names: list[str]
    ) -> None:
        self._database, self._artifacts, self._artifact_names = database, artifacts, artifact_names
        self._element_ids = {node.label: [_NO_IDS] for node in NODES}
        """For each label, tables that map node ids to Neo4j element ids."""

    def register_nodes(self, label: str, ids: list[str], element_ids: list[str]) -> None:
        """Record the `element_ids` of nodes that exist in the database."""
        self._element_ids.setdefault(label, []).append(pa.table([ids, element_ids], _NO_IDS.schema))

    def write_batches(self) -> Generator[int]:
        """Write the nodes and then the edges, and yield each finished batch's row count."""
        node_batches = (batch for node in NODES for batch in self._iter_node_batches(node))
        yield from run_in_thread_pool(node_batches, _MAX_CONCURRENT_TRANSACTIONS)
        edge_batches = (batch for edge in EDGES for batch in self._iter_edge_batches(edge))
        yield from run_in_thread_pool(edge_batches, _MAX_CONCURRENT_TRANSACTIONS)

    def _iter_node_batches(self, node: Node) -> Iterator[_Batch]:
        for rows in self._read_rows(node):
            elements = self._get_element_ids(node.label, rows["id"])
            existing_rows = rows.append_column("_element", elements).filter(elements.is_valid())
            for batch in existing_rows.to_batches(_ROWS_PER_TRANSACTION):
                yield partial(
                    self._apply_batch, format_write_statement(node, "update_nodes"), batch
                )
            for batch in rows.filter(elements.is_null()).to_batches(_ROWS_PER_TRANSACTION):
                yield partial(self._create_nodes, node, batch)

    def _iter_edge_batches(self, edge: Edge) -> Iterator[_Batch]:
        for rows in self._read_rows(edge):
            # Sorting by source reduces lock contention between transactions.
            rows = rows.sort_by("source")
            rows = rows.set_column(0, "source", self._get_element_ids(edge.source, rows["source"]))
            rows = rows.set_column(1, "target", self._get_element_ids(edge.target, rows["target"]))
            for batch in rows.to_batches(_ROWS_PER_TRANSACTION):
                yield partial(
                    self._apply_batch, format_write_statement(edge, "create_edges"), batch
                )

    def _read_rows(self, declaration: Node | Edge) -> Iterator[pa.Table]:
        tagged_tables = iter_tagged_tables(self._artifacts, self._artifact_names, declaration)
        return (rows.combine_chunks() for rows in batch_tables(tagged_tables))

    def _get_element_ids(self, label: str, ids: pa.ChunkedArray) -> pa.ChunkedArray:
        id_pairs = pa.concat_tables(self._element_ids[label])
        return id_pairs["element"].take(pc.index_in(ids, id_pairs["id"]))

    def _create_nodes(self, node: Node, batch: pa.RecordBatch) -> int:
        self.register_nodes(
            node.label, *self._commit_batch(format_write_statement(node, "create_nodes"), batch)
        )
        return len(batch)

    def _apply_batch(self, cypher: str, batch: pa.RecordBatch) -> int:
        if self._commit_batch(cypher, batch) != [len(batch)]:
            raise AtlasError(
                f"nodes of the atlas were deleted from Neo4j at {self._database.uri} while this "
                "build wrote to it; build again"
            )
        return len(batch)

    def _commit_batch(self, cypher: str, batch: pa.RecordBatch) -> list[Any]:
        """Run `cypher` on `batch` and return its one row. The driver retries on deadlock."""
        columns = batch.to_pydict()

        def run_statement(transaction: neo4j.ManagedTransaction) -> list[Any]:
            return transaction.run(cypher, rows=columns).single(strict=True).values()

        with self._database.open_session() as session:
            return session.execute_write(run_statement)
