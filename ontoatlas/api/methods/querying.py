"""The `Atlas` methods that run Cypher and SPARQL."""

from collections.abc import Iterable, Mapping
from typing import Any

from ontoatlas.api import console, row_types, subgraph
from ontoatlas.api.guard.limits import Limits
from ontoatlas.api.methods.base import AtlasState, PathLike
from ontoatlas.api.queries import (
    catalog,
    graph,
)
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows


class QueryMethods(AtlasState):
    def query(self, cypher_or_name: str, /, **parameters: Any) -> Rows:
        """Run `cypher_or_name`, a named query or one read-only statement, with `parameters`.

        A named query's notes count the rows that its `limit` omits, and name the ontologies on
        which its stage has not been run.
        """
        return self._reader.call_with_retry(Reader.run_query, cypher_or_name, **parameters)

    @staticmethod
    def list_queries() -> Rows[row_types.NamedQueryRow]:
        """Return the named queries. An optional parameter is in brackets."""
        return catalog.list_named_queries()

    def count(self, name: str, /, **parameters: Any) -> int:
        """Return the number of rows of the query `name` for `parameters`, without fetching them."""
        return self._reader.call_with_retry(graph.count_query_rows, name, parameters)

    def query_arguments(self, name: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """Return `parameters` of the query `name`, with defaults and with names resolved to ids."""
        return self._reader.call_with_retry(graph.bind_query_arguments, name, parameters)

    def node(self, label: str, node_id: str) -> dict[str, Any]:
        """Return every property of the `label` node `node_id`; None where it has no value."""
        return self._reader.call_with_retry(graph.fetch_node, label, node_id)

    def read(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        max_rows: int = 1000,
        seconds: float = 10,
        *,
        megabytes: int = 1024,
    ) -> Rows:
        """Run untrusted `cypher`, or a named query, with `parameters` and read-only access.

        Rows beyond `max_rows` are omitted, and the result then has `is_cut` and a note. A named
        query that reaches its own `limit` has a note too. A query that is not read-only raises
        `RefusedError`; one that exceeds `seconds` or `megabytes` is terminated, and raises
        `LimitError`. Both are `AtlasError`s.
        """
        limits = Limits(max_rows, seconds, megabytes)
        return self._reader.call_with_retry(
            console.run_untrusted_cypher, self._cypher_sandbox, limits, cypher, parameters or {}
        )

    def extract_subgraph(self, rows: Rows[Any]) -> Rows:
        """Return the graph of the nodes, edges and paths in `rows`, the result of a query.

        Each edge has a row with its `source` node, the `edge` and its `target` node, in the stored
        direction. Each isolated node has a row with only a `source`.
        """
        return self._reader.call_with_retry(subgraph.list_subgraph_rows, rows)

    def read_sparql(
        self,
        query: str,
        data: Iterable[PathLike] = (),
        endpoint: str | None = None,
        max_rows: int = 1000,
        seconds: float = 10,
        *,
        megabytes: int = 1024,
    ) -> Rows:
        """Run the untrusted SELECT `query` on the RDF files in `data`, or on `endpoint` only.

        The files and the endpoint are trusted. `max_rows`, `seconds`, `megabytes` and the errors
        are those of `read`; loading the files does not count toward the limits.
        """
        limits = Limits(max_rows, seconds, megabytes)
        return console.run_untrusted_sparql(self._sparql_sandbox, limits, query, data, endpoint)
