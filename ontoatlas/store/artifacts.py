"""Artifacts: immutable directories of Parquet tables, each named by the hash of its inputs."""

import json
import os
import re
import shutil
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from hashlib import blake2b
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ontoatlas.model.errors import AtlasError
from ontoatlas.model.threads import run_in_thread_pool
from ontoatlas.store.checksums import compute_crc32
from ontoatlas.store.layout import conform_graph_table, find_undeclared_columns, is_graph_table

_INDEX_FILE = "part.json"
_GENERATED_NAME = re.compile(r".+-[0-9a-f]{24,}")
_MIN_THREADED_ROWS = 100_000
_MAX_CONCURRENT_WRITES = 4
_BATCH_BYTES = 400 << 20


def compute_artifact_name(kind: str, *inputs: object) -> str:
    return f"{kind}-{blake2b(json.dumps(inputs).encode(), digest_size=12).hexdigest()}"


def sync_file(path: Path) -> None:
    """Flush the content of `path` to disk. Windows requires write access for this."""
    with path.open("r+b" if os.name == "nt" else "rb") as file:
        os.fsync(file.fileno())


def batch_tables(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Yield `tables` concatenated into batches of about `_BATCH_BYTES`."""
    batch: list[pa.Table] = []
    byte_count = 0
    for table in tables:
        batch.append(table)
        byte_count += table.get_total_buffer_size()
        if byte_count >= _BATCH_BYTES:
            yield pa.concat_tables(batch)
            batch, byte_count = [], 0
    if batch:
        yield pa.concat_tables(batch)


class ArtifactStore:
    """The `tables` directory of an atlas. An artifact is published by one atomic rename."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._index_cache: dict[str, dict[str, Any]] = {}

    def __contains__(self, artifact: str) -> bool:
        """Return whether `artifact` exists and its files match their sizes and checksums."""
        try:
            index = json.loads((self.directory / artifact / _INDEX_FILE).read_bytes())
            # An artifact of release 0.1.0 has sizes but no checksums.
            return all(
                self._get_table_path(artifact, name).stat().st_size == size
                for name, size in index["bytes"].items()
            ) and all(
                compute_crc32(self._get_table_path(artifact, name)) == crc
                for name, crc in index.get("crc32", {}).items()
            )
        except OSError, ValueError, KeyError:
            return False

    def write_artifact(
        self, artifact: str, tables: Mapping[str, pa.Table], header: Mapping[str, Any] | None = None
    ) -> None:
        """Store `tables` and `header` as `artifact`, which is durable after `sync_artifacts`.

        After a power loss before that, `__contains__` detects incomplete files by their checksums.
        """
        temp_directory = self.directory / f"unfinished-{uuid.uuid4().hex}"
        temp_directory.mkdir(parents=True)
        try:
            stored_tables = {
                name: _validate_table(name, table)
                for name, table in tables.items()
                if len(table) or not is_graph_table(name)
            }
            paths = {name: temp_directory / f"{name}.parquet" for name in stored_tables}
            writes = (partial(_write_table, paths[name], stored_tables[name]) for name in paths)
            sizes = run_in_thread_pool(writes, _MAX_CONCURRENT_WRITES)
            index = {
                "rows": {name: len(table) for name, table in stored_tables.items()},
                "bytes": dict(zip(paths, sizes, strict=True)),
                "crc32": {name: compute_crc32(path) for name, path in paths.items()},
                "header": header or {},
            }
            (temp_directory / _INDEX_FILE).write_bytes(json.dumps(index).encode())
            self._publish_artifact(temp_directory, artifact)
        finally:
            shutil.rmtree(temp_directory, ignore_errors=True)

    def _publish_artifact(self, temp_directory: Path, artifact: str) -> None:
        try:
            temp_directory.rename(self.directory / artifact)
        except OSError:
            # Either a worker with an identical source published it first, or it is corrupt.
            if artifact not in self:
                shutil.rmtree(self.directory / artifact, ignore_errors=True)
                temp_directory.rename(self.directory / artifact)

    def get_write_time(self, artifact: str) -> int:
        """Return the time at which `artifact` was written, in nanoseconds."""
        return (self.directory / artifact / _INDEX_FILE).stat().st_mtime_ns

    def sync_artifacts(self, artifacts: Iterable[str]) -> None:
        """Flush the files of `artifacts` to disk, which is faster in one batch than per write."""
        paths = [path for artifact in artifacts for path in (self.directory / artifact).iterdir()]
        syncs = (partial(sync_file, path) for path in paths)
        list(run_in_thread_pool(syncs, _MAX_CONCURRENT_WRITES))

    def read_header(self, artifact: str) -> dict[str, Any]:
        return dict(self._read_index(artifact)["header"])

    def count_rows(self, artifacts: Iterable[str]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for artifact in artifacts:
            counts.update(self._read_index(artifact)["rows"])
        return counts

    def read_table(
        self, artifact: str, name: str, columns: Sequence[str] | None = None
    ) -> pa.Table:
        path = self._get_table_path(artifact, name)
        try:
            # Pre-buffering hands each read to an I/O thread, which only pays on remote storage.
            with pq.ParquetFile(path, pre_buffer=False, page_checksum_verification=True) as file:
                table = file.read(columns, use_threads=file.metadata.num_rows > _MIN_THREADED_ROWS)
        except (OSError, pa.ArrowInvalid) as error:
            raise self._create_read_error(artifact) from error
        return conform_graph_table(name, table, columns) if is_graph_table(name) else table

    def iter_tables(
        self, artifacts: Iterable[str], name: str, columns: Sequence[str] | None = None
    ) -> Iterator[tuple[str, pa.Table]]:
        """Yield each of `artifacts` that has the table `name`, with that table's `columns`."""
        for artifact in artifacts:
            if name in self._read_index(artifact)["rows"]:
                yield artifact, self.read_table(artifact, name, columns)

    def concat_tables(
        self, artifacts: Iterable[str], name: str, columns: Sequence[str] | None = None
    ) -> pa.Table:
        if tables := [table for _, table in self.iter_tables(artifacts, name, columns)]:
            return pa.concat_tables(tables, promote_options="permissive")
        empty = pa.table({})
        return conform_graph_table(name, empty, columns) if is_graph_table(name) else empty

    def delete_unreferenced(self, artifacts: Iterable[str]) -> None:
        """Delete every generated directory that is not in `artifacts`."""
        referenced = set(artifacts)
        for path in self.directory.glob("*"):
            if _GENERATED_NAME.fullmatch(path.name) and path.name not in referenced:
                shutil.rmtree(path, ignore_errors=True)

    def _get_table_path(self, artifact: str, name: str) -> Path:
        return self.directory.joinpath(artifact, f"{name}.parquet")

    def _read_index(self, artifact: str) -> dict[str, Any]:
        if artifact not in self._index_cache:
            try:
                self._index_cache[artifact] = json.loads(
                    (self.directory / artifact / _INDEX_FILE).read_bytes()
                )
            except (OSError, ValueError) as error:
                raise self._create_read_error(artifact) from error
        return self._index_cache[artifact]

    def _create_read_error(self, artifact: str) -> AtlasError:
        return AtlasError(
            f"{self.directory / artifact} is missing or corrupt; `ontoatlas build` rebuilds it"
        )


def _validate_table(name: str, table: pa.Table) -> pa.Table:
    if not is_graph_table(name):
        return table
    if undeclared := find_undeclared_columns(name, table):
        raise ValueError(f"the schema declares no {undeclared} for {name}")
    return conform_graph_table(name, table)


def _write_table(path: Path, table: pa.Table) -> int:
    """Write `table` to `path`, and return the file's size."""
    with path.open("wb") as file:
        pq.write_table(
            table,
            file,
            compression="zstd",
            write_statistics=False,
            use_dictionary=False,
            write_page_checksum=True,
        )
        return file.tell()
