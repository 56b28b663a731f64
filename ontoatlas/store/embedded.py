"""The embedded database: opens an atlas's LadybugDB file, and runs generated statements on it."""

import os
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ladybug
import pyarrow as pa

from ontoatlas.model.errors import AtlasError
from ontoatlas.store.checksums import is_intact
from ontoatlas.store.database import (
    QueryError,
    QueryResult,
    Statement,
    select_public_properties,
)
from ontoatlas.store.directory import AtlasDirectory
from ontoatlas.store.embedded_writer import get_database_path, round_address_space, write_database
from ontoatlas.store.manifest import Manifest

if TYPE_CHECKING:
    from ontoatlas.store.embedded_tables import GraphTables

_SMALL_QUERY_SECONDS = 0.05
_MAX_IDLE_CONNECTIONS = 2
# By default LadybugDB uses up to 80% of physical memory, and never frees it.
_DEFAULT_BUFFER_BYTES = 512 << 20
_BUFFER_FULL_MESSAGE = "buffer pool is full"
_PATH_BOUND_MESSAGE = "exceeds maximum: 30."
_RAISE_PATH_BOUND = "CALL var_length_extend_max_depth=65000"


class EmbeddedDatabase:
    """Tracks the atlas directory: after a build, the next query reads the new graph."""

    def __init__(self, directory: AtlasDirectory) -> None:
        self._directory = directory
        self._open_lock = threading.Lock()
        self._current_database: tuple[Manifest, ladybug.Database] | None = None
        self._cached_tables: tuple[ladybug.Database, GraphTables] | None = None
        self._buffer_bytes = _DEFAULT_BUFFER_BYTES
        self._idle_connections: list[ladybug.Connection] = []
        self._temp_directory: tempfile.TemporaryDirectory[str] | None = None

    def run_cached_statements(self, statements: Sequence[Statement]) -> list[QueryResult]:
        """Run `statements` on a pooled connection, which caches their query plans.

        Planning is most of their cost. A plan retains the memory of its last run, so the connection
        is closed after a large query.
        """
        connection, start_time = self._acquire_connection(), time.perf_counter()
        results = [self._fetch_with_retry(connection, statement) for statement in statements]
        is_small = time.perf_counter() - start_time < _SMALL_QUERY_SECONDS * len(statements)
        if is_small and len(self._idle_connections) < _MAX_IDLE_CONNECTIONS:
            self._idle_connections.append(connection)
        else:
            connection.close()
        return results

    def get_tables(self) -> GraphTables:
        """Return the tables of the current build, which cache the columns that they have read."""
        from ontoatlas.store.embedded_tables import GraphTables

        database, cached = self._get_database(), self._cached_tables
        if cached is None or cached[0] is not database:
            cached = self._cached_tables = database, GraphTables(partial(_fetch_table, database))
        return cached[1]

    def close(self) -> None:
        while self._idle_connections:
            self._idle_connections.pop().close()
        if self._current_database:
            self._current_database[1].close()
        if self._temp_directory:
            self._temp_directory.cleanup()
        self._current_database = self._cached_tables = self._temp_directory = None

    def run_statement(self, statement: Statement) -> QueryResult:
        with ladybug.Connection(self._get_database()) as connection:
            return self._fetch_with_retry(connection, statement)

    def _fetch_with_retry(
        self, connection: ladybug.Connection, statement: Statement
    ) -> QueryResult:
        """Run `statement`; retry it if it exceeds the default path bound or buffer pool size."""
        try:
            return _fetch_result(connection, *statement)
        except QueryError as error:
            if _PATH_BOUND_MESSAGE in str(error):
                # Only on demand, as the setting also bounds a plain `*`; and on a new connection,
                # as `connection` has cached the failed plan.
                with ladybug.Connection(connection.database) as deep_connection:
                    deep_connection.execute(_RAISE_PATH_BOUND)
                    return self._fetch_with_retry(deep_connection, statement)
            if _BUFFER_FULL_MESSAGE not in str(error) or not connection.database.buffer_pool_size:
                raise
        with self._open_lock:
            if self._buffer_bytes:
                self._buffer_bytes, self._current_database = 0, None
        return self.run_statement(statement)

    def _acquire_connection(self) -> ladybug.Connection:
        database = self._get_database()
        with suppress(IndexError):
            if (connection := self._idle_connections.pop()).database is database:
                return connection
        return ladybug.Connection(database)

    def _get_database(self) -> ladybug.Database:
        with self._open_lock:
            manifest = self._directory.read_manifest()
            if self._current_database is None or self._current_database[0] is not manifest:
                # The previous database stays open, because a query may still be running on it.
                self._current_database, self._idle_connections = (
                    (manifest, self._open_database(manifest)),
                    [],
                )
            return self._current_database[1]

    def _open_database(self, manifest: Manifest) -> ladybug.Database:
        path = get_database_path(self._directory, manifest)
        if (database := _open_if_intact(path, self._buffer_bytes)) is not None:
            return database
        # The file is missing, corrupt or from another LadybugDB version: rebuild it from the
        # artifacts.
        if not os.access(self._directory.path, os.W_OK):
            self._temp_directory = self._temp_directory or tempfile.TemporaryDirectory(
                prefix="ontoatlas-"
            )
            path = Path(self._temp_directory.name, path.name)
        try:
            write_database(self._directory.artifacts, manifest, path)
        except OSError as error:
            raise AtlasError(f"could not write {path}: {error.strerror or error}") from error
        if (database := _open_if_intact(path, self._buffer_bytes)) is None:
            raise AtlasError(f"LadybugDB cannot open {path}, which it has just written")
        return database


def _fetch_result(
    connection: ladybug.Connection, cypher: str, parameters: Mapping[str, Any]
) -> QueryResult:
    try:
        result = connection.execute(cypher, dict(parameters))
        if isinstance(result, list):
            raise QueryError("give one statement at a time")
        rows = result.get_all()
    except RuntimeError as error:
        raise QueryError(f"the query failed: {error}") from None
    for index, column_type in enumerate(result.get_column_data_types()):
        if column_type.removesuffix("[]") not in ("STRING", "INT64", "DOUBLE", "BOOL"):
            for row in rows:
                row[index] = _convert_value(row[index])
    return QueryResult(result.get_column_names(), rows)


def _fetch_table(database: ladybug.Database, cypher: str) -> pa.Table:
    try:
        with ladybug.Connection(database) as connection:
            result = connection.execute(cypher)
            assert not isinstance(result, list)
            return result.get_as_arrow(-1)
    except RuntimeError as error:
        raise QueryError(f"the query failed: {error}") from None


def _open_if_intact(path: Path, buffer_bytes: int) -> ladybug.Database | None:
    if not is_intact(path):
        return None
    try:
        size = round_address_space(2 * path.stat().st_size)
        return ladybug.Database(
            path, read_only=True, max_db_size=size, buffer_pool_size=buffer_bytes
        )
    except RuntimeError, FileNotFoundError:
        return None


def _convert_value(value: Any) -> Any:
    match value:
        case {"_SRC": _, "_LABEL": edge_type}:
            return {"_type": edge_type, **select_public_properties(value)}
        case {"_ID": _, "_LABEL": label}:
            return {"_label": label, **select_public_properties(value)}
    return value
