"""What a graph in Neo4j records about its origin: its owner, and the artifact of each row."""

import platform
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.model.errors import AtlasError
from ontoatlas.store.artifacts import ArtifactStore, compute_artifact_name
from ontoatlas.store.directory import AtlasDirectory
from ontoatlas.store.manifest import Manifest
from ontoatlas.store.schema import EDGES
from ontoatlas.store.schema.declarations import Edge, Node

STATE_LABEL = "OntoAtlasState"
EDGE_TYPES = sorted({edge.type for edge in EDGES})
MAX_INDEXED_BYTES = 8000


def create_owner(directory: AtlasDirectory, manifest: Manifest) -> dict[str, Any]:
    """Return the state properties that identify `directory` among the copies of its atlas.

    A directory is the owner if one of its `directory_keys` matches. The inode survives a move and
    a new container; the path on a host survives a restore from a backup. A copy has neither.
    """
    path = directory.path.resolve()
    keys = [
        compute_artifact_name("path", platform.node(), str(path)),
        # The root of every file system has the same inode.
        compute_artifact_name("inode", str(path) if path.is_mount() else "", path.stat().st_ino),
    ]
    return {"atlas_id": manifest.atlas_id, "directory_keys": keys}


def create_finished_state(manifest: Manifest) -> dict[str, Any]:
    return {"parts": manifest.result_artifacts, "finished": True}


def hash_artifact_name(artifact: str) -> int:
    """Return the 64-bit tag of the nodes and edges of `artifact`; it is smaller than the name.

    The full name is hashed, because steps with equal inputs differ only in the prefix.
    """
    return int.from_bytes(blake2b(artifact.encode(), digest_size=8).digest(), signed=True)


def iter_tagged_tables(
    artifacts: ArtifactStore, artifact_names: list[str], declaration: Node | Edge
) -> Iterator[pa.Table]:
    """Yield each artifact's table of `declaration`, with the artifact's tag in `_part`."""
    for artifact, table in artifacts.iter_tables(artifact_names, declaration.table):
        yield table.append_column("_part", pa.repeat(hash_artifact_name(artifact), len(table)))


def find_oversized_values(
    artifacts: ArtifactStore, artifact_names: list[str], column: str
) -> list[str]:
    """Return the values of the `Term` property `column` that are too long for a range index."""
    values = artifacts.concat_tables(artifact_names, "Term", [column])[column]
    return list(values.filter(pc.greater(pc.binary_length(values), MAX_INDEXED_BYTES)).to_pylist())


def validate_iri_lengths(artifacts: ArtifactStore, artifact_names: list[str]) -> None:
    if long_iris := find_oversized_values(artifacts, artifact_names, "id"):
        raise AtlasError(
            f"the IRI {long_iris[0][:80]}... is longer than the {MAX_INDEXED_BYTES:,} "
            "bytes that Neo4j can index; shorten it, or use the embedded database"
        )
