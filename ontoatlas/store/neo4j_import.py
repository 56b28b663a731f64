"""The graph as Parquet files for `neo4j-admin database import full`, with the command to run.

The imported nodes and edges have the same markers as those that a build writes, and the state node
of a finished build. A later build therefore writes only the artifacts that have changed.

The importer drops empty lists from CSV, and empty strings from Parquet. The latter are rarer: each
row lists them in `_empty`, and the build that adds the indexes restores them.
"""

import shlex
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ontoatlas.store.artifacts import ArtifactStore
from ontoatlas.store.database import MARKER_LABEL, MARKER_PROPERTY
from ontoatlas.store.directory import AtlasDirectory
from ontoatlas.store.neo4j_state import (
    EDGE_TYPES,
    STATE_LABEL,
    create_finished_state,
    create_owner,
    iter_tagged_tables,
    validate_iri_lengths,
)
from ontoatlas.store.schema import EDGES, NODES
from ontoatlas.store.schema.declarations import Edge, Node

SCRIPT_NAME = "import.sh"
_ITEM_TYPE_NAMES = {pa.string(): "string", pa.int64(): "long"}
_SCRIPT = """#!/bin/sh
# Imports the atlas into a new database of a stopped Neo4j server. Arguments are passed on to
# neo4j-admin: a database name, or --overwrite-destination to delete the database's present data.
set -eu
cd "$(dirname "$0")"
exec "${{NEO4J_ADMIN:-neo4j-admin}}" database import full "$@" \\
    --id-type=integer --bad-tolerance=0 --input-type=parquet \\
    {options}
"""


def build_import_files(directory: AtlasDirectory) -> dict[str, str | bytes]:
    """Return the content of each file of the import, by file name."""
    manifest, artifacts = directory.read_manifest(), directory.artifacts
    artifact_names = manifest.result_artifacts
    validate_iri_lengths(artifacts, artifact_names)
    files: dict[str, str | bytes] = {}
    options = []
    incomplete_tables = []

    def add_table(option: str, name: str, table: pa.Table) -> None:
        if (empty_properties := _list_empty_strings(table)) is not None:
            table = table.append_column("_empty", empty_properties)
            incomplete_tables.append(name)
        files[f"{name}.parquet"] = _to_parquet(table)
        options.append(f"{option}=./{name}.parquet")

    # The importer's keys are consecutive integers, which it resolves faster than IRIs.
    ids_by_label, first_key_by_label, node_count, edge_count = {}, {}, 0, 0
    for node, rows in _read_tables(artifacts, artifact_names, NODES):
        ids_by_label[node.label], first_key_by_label[node.label] = rows["id"], node_count
        rows = rows.append_column("_label", pa.repeat(node.label, len(rows)))
        rows = rows.add_column(0, ":ID", pa.array(np.arange(len(rows)) + node_count))
        add_table(f"--nodes={node.label}:{MARKER_LABEL}", node.table, rows)
        node_count += len(rows)

    def get_keys(label: str, ids: pa.ChunkedArray) -> pa.ChunkedArray:
        indices = pc.index_in(ids, ids_by_label[label].combine_chunks()).cast(pa.int64())
        return pc.add(indices, first_key_by_label[label])

    for edge, rows in _read_tables(artifacts, artifact_names, EDGES):
        rows = rows.set_column(0, ":START_ID", get_keys(edge.source, rows["source"]))
        rows = rows.set_column(1, ":END_ID", get_keys(edge.target, rows["target"]))
        rows = rows.append_column(MARKER_PROPERTY, pa.repeat(True, len(rows)))
        add_table(f"--relationships={edge.type}", edge.table, rows)
        edge_count += len(rows)

    state = {
        ":ID": node_count,
        "id": "state",
        **create_owner(directory, manifest),
        **create_finished_state(manifest),
        "edge_types": EDGE_TYPES,
        "nodes": node_count,
        "edges": edge_count,
    }
    if incomplete_tables:
        state["incomplete_tables"] = incomplete_tables
    add_table(f"--nodes={STATE_LABEL}", STATE_LABEL, pa.Table.from_pylist([state]))
    return files | {SCRIPT_NAME: _SCRIPT.format(options=" \\\n    ".join(options))}


def describe_import(path: Path) -> str:
    """Return the steps that load the files in the directory `path`."""
    return (
        f"Stop Neo4j and run `sh {shlex.quote(str(path / SCRIPT_NAME))}`. Then start Neo4j, and "
        "complete the graph with `ontoatlas build --neo4j URI`."
    )


def _read_tables[Declaration: Node | Edge](
    artifacts: ArtifactStore, artifact_names: list[str], declarations: tuple[Declaration, ...]
) -> Iterator[tuple[Declaration, pa.Table]]:
    """Yield each of `declarations` that has rows, with those rows."""
    for declaration in declarations:
        if tables := list(iter_tagged_tables(artifacts, artifact_names, declaration)):
            yield declaration, pa.concat_tables(tables)


def _list_empty_strings(table: pa.Table) -> pa.Array | None:
    """Return, for each row, the names of its empty strings or null; None if no row has any."""
    names_by_row: dict[int, list[str]] = {}
    for field in table.schema:
        if field.type == pa.string():
            for row in pc.indices_nonzero(pc.equal(table[field.name], "")).to_pylist():
                names_by_row.setdefault(row, []).append(field.name)
    return pa.array(map(names_by_row.get, range(len(table)))) if names_by_row else None


def _to_parquet(table: pa.Table) -> bytes:
    # Without its type in the name, an empty list is imported as a byte array.
    names = [
        f"{field.name}:{_ITEM_TYPE_NAMES[field.type.value_type]}[]"
        if pa.types.is_list(field.type)
        else field.name
        for field in table.schema
    ]
    sink = pa.BufferOutputStream()
    pq.write_table(table.rename_columns(names), sink, compression="snappy", store_schema=False)
    return bytes(sink.getvalue())
