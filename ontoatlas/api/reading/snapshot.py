"""The tables of one build, for operations that Cypher cannot express on both databases."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from ontoatlas.navigation.search.aliases import AliasIndex
from ontoatlas.store.artifacts import ArtifactStore
from ontoatlas.store.database import Database
from ontoatlas.store.layout import get_arrow_schema
from ontoatlas.store.schema import DECLARATION_BY_TABLE

if TYPE_CHECKING:
    from ontoatlas.navigation.search.ranking import TermIndex


_MAX_COLLECTED_ROWS = 250_000


class Snapshot:
    """Reads from the atlas directory if it has the database's build, else from the database."""

    def __init__(
        self, artifact_names: list[str], artifacts: ArtifactStore, database: Database
    ) -> None:
        """`artifact_names` are the content hashes of the build's artifacts."""
        self._artifact_names = artifact_names
        self.is_local = bool(artifact_names) and all(
            (artifacts.directory / name).is_dir() for name in artifact_names
        )
        """Whether the atlas directory has the build that the database holds."""
        self._artifacts, self._database = artifacts, database
        self._cache: dict[object, Any] = {}
        self._cache_lock = threading.RLock()

    def get_derived[Derived](self, derive: Callable[[Snapshot], Derived]) -> Derived:
        """Return `derive(self)`, computed once per build."""
        return self.get_cached(derive, lambda: derive(self))

    def get_cached[Derived](self, key: object, compute: Callable[[], Derived]) -> Derived:
        """Return the value cached under `key`, calling `compute` on the first request."""
        if key not in self._cache:
            with self._cache_lock:
                if key not in self._cache:
                    self._cache[key] = compute()
        value: Derived = self._cache[key]
        return value

    def has_derived(self, derive: Callable[[Snapshot], Any]) -> bool:
        return derive in self._cache

    def read_local_table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        """Return the table `name`, for which `has_local_table` must be true."""
        return self._artifacts.concat_tables(self._artifact_names, name, columns)

    def has_local_table(self, name: str) -> bool:
        return self.is_local and name in self._artifacts.count_rows(self._artifact_names)

    def has_part_of_edges(self) -> bool:
        """Return whether the build derived `PART_OF` edges, which came with `Term.translations`."""
        if self.has_local_table("search_terms"):
            return bool(self.read_local_table("search_terms", ["translations"]).num_columns)
        return self._fetch_rows("(item:Term)", "item.translations LIMIT 1") != [[None]]

    def read_table(self, name: str, columns: Sequence[str] = ("source", "target")) -> pa.Table:
        """Return `columns` of the node or edge table `name`."""
        if self.is_local:
            return self.read_local_table(name, columns)
        expression_by_column: Mapping[str, str] = {"source": "source.id", "target": "target.id"}
        pattern = DECLARATION_BY_TABLE[name].pattern
        values = ", ".join(expression_by_column.get(column, f"item.{column}") for column in columns)
        # Neo4j's driver reads one collected list ten times faster than rows, but uses more memory.
        if self.count_rows(name) <= _MAX_COLLECTED_ROWS:
            rows = self._fetch_rows(pattern, f"collect([{values}])")[0][0]
        else:
            rows = self._fetch_rows(pattern, values)
        schema = pa.schema(map(get_arrow_schema(name).field, columns))
        return pa.table(
            [[row[index] for row in rows] for index in range(len(columns))], schema=schema
        )

    def count_rows(self, name: str) -> int:
        """Return the number of rows of the node or edge table `name`."""
        if self.is_local:
            return self._artifacts.count_rows(self._artifact_names)[name]
        return int(self._fetch_rows(DECLARATION_BY_TABLE[name].pattern, "count(*)")[0][0])

    def _fetch_rows(self, pattern: str, projection: str) -> list[list[Any]]:
        cypher = self._database.restrict_to_atlas(f"MATCH {pattern} RETURN {projection}")
        return self._database.run_query(cypher, {}).rows


def load_alias_index(snapshot: Snapshot) -> AliasIndex:
    return AliasIndex(lambda columns: snapshot.read_table("Term", columns))


def load_term_index(snapshot: Snapshot) -> TermIndex:
    """Return the stored search index, or build one from the database if none is stored locally."""
    from ontoatlas.navigation.search.index import TERM_COLUMNS, USAGE_TABLES, build_search_index
    from ontoatlas.navigation.search.ranking import TermIndex

    if snapshot.has_local_table("search_terms"):
        return TermIndex(snapshot.read_local_table)
    terms = snapshot.read_table("Term", TERM_COLUMNS).sort_by("id")
    return TermIndex.from_tables(build_search_index(terms, *map(snapshot.read_table, USAGE_TABLES)))
