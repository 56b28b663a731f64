"""The interface that both databases implement."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from ontoatlas.model.errors import AtlasError

# This label and this property distinguish ontoatlas's nodes and edges from others in Neo4j.
MARKER_LABEL = "OntoAtlas"
MARKER_PROPERTY = "_atlas"


class QueryError(AtlasError):
    """The database rejected a query."""


class QueryResult(NamedTuple):
    """Rows of built-in Python values.

    A node is a dict of its properties with `_label`, an edge is a dict with `_type`, and a path is
    a list of alternating nodes and edges. Null properties are omitted.
    """

    columns: list[str]
    rows: list[list[Any]]


Statement = tuple[str, Mapping[str, Any]]


class Database(Protocol):
    def run_query(self, cypher: str, parameters: Mapping[str, Any]) -> QueryResult:
        """Run one statement of Neo4j's Cypher with read access; raise `QueryError` if it fails."""

    def run_cached_queries(self, statements: Sequence[Statement]) -> list[QueryResult]:
        """Run `statements`, reusing cached query plans."""

    def restrict_to_atlas(self, cypher: str) -> str:
        """Return the trusted query `cypher`, rewritten to match only what ontoatlas wrote."""

    def close(self) -> None: ...


def select_public_properties(properties: Mapping[str, Any]) -> dict[str, Any]:
    """Return the non-null, non-internal `properties`, with `id` first and the others sorted."""
    names = sorted(properties, key=lambda name: (name != "id", name))
    return {
        name: properties[name]
        for name in names
        if properties[name] is not None and not name.startswith("_")
    }


def interleave_path(nodes: Sequence[Any], edges: Sequence[Any]) -> list[Any]:
    """Return the `nodes` and `edges` of a path, alternating."""
    return [*(element for pair in zip(nodes, edges, strict=False) for element in pair), *nodes[-1:]]
