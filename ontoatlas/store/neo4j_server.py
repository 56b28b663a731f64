"""A Neo4j server: connects to it, and queries the atlas that it holds."""

import logging
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import Any
from urllib.parse import parse_qs, urlsplit

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError
from neo4j.graph import Node, Path, Relationship

from ontoatlas.model.errors import AtlasError
from ontoatlas.store.database import (
    MARKER_LABEL,
    QueryError,
    QueryResult,
    Statement,
    interleave_path,
    select_public_properties,
)
from ontoatlas.store.schema import LABELS

# Without a handler, the driver prints each error that it also raises.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

_LABELLED_NODE = re.compile(rf"(\(\w*:(?:{'|'.join(LABELS)}))\b")
_ALL_EDGES_OF_A_TYPE = re.compile(r"^MATCH \(\w*:Term\)-\[(\w+:\w+)\]->\(\w*:Term\)")


class Neo4jDatabase:
    def __init__(self, uri: str, auth: tuple[str, str] | None = None) -> None:
        """Connect immediately, so that a wrong `uri` or `auth` fails before a long build."""
        _validate_uri(uri)
        self.uri = uri.partition("?")[0].removesuffix("/")
        """The URI without its routing context, for messages."""
        if auth is None and "NEO4J_PASSWORD" in os.environ:
            auth = os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ["NEO4J_PASSWORD"]
        self.address = uri, auth
        """The arguments with which another process can connect."""
        self._bookmarks: neo4j.Bookmarks | None = None
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri.removesuffix("/"),
                auth=auth,
                connection_timeout=5,
                connection_acquisition_timeout=15,
                # A pooled connection may have been closed while idle: test it before each use.
                liveness_check_timeout=0,
                # A firewall drops an idle connection without closing it, so that test would hang.
                max_connection_lifetime=60,
                max_transaction_retry_time=10,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
            )
        except ConfigurationError, ValueError:
            raise AtlasError(
                f"{self.uri!r} is not a Neo4j address such as bolt://localhost:7687"
            ) from None
        try:
            with self.open_session(neo4j.READ_ACCESS) as session:
                # Auto-commit, because a managed transaction would retry a wrong address.
                session.run("RETURN 1").consume()
        except AtlasError:
            self.close()
            raise

    @contextmanager
    def open_session(self, access: str = neo4j.WRITE_ACCESS) -> Iterator[neo4j.Session]:
        """Yield a session whose driver errors are raised as one-line `AtlasError`s."""
        database = os.environ.get("NEO4J_DATABASE") or None
        try:
            with self._driver.session(
                database=database, default_access_mode=access, bookmarks=self._bookmarks
            ) as session:
                yield session
                if access == neo4j.WRITE_ACCESS:
                    # In a cluster, only a bookmark makes a later session wait for these writes.
                    self._bookmarks = session.last_bookmarks()
        except AuthError:
            raise AtlasError(
                f"Neo4j at {self.uri} rejected the user name or password; "
                "set NEO4J_USERNAME and NEO4J_PASSWORD"
            ) from None
        except Neo4jError as error:
            raise QueryError(f"Neo4j at {self.uri} says: {error.message}") from None
        except (DriverError, OSError, ValueError) as error:
            cause = str(error).partition("\n")[0].rstrip(":")
            raise AtlasError(
                f"cannot reach Neo4j at {self.uri}; check that it runs there ({cause})"
            ) from None

    def read_state(self, session: neo4j.Session) -> dict[str, Any]:
        """Return the state node's properties; empty if no build has written to the database."""
        return session.execute_read(_read_state)

    def run_query(
        self,
        cypher: str,
        parameters: Mapping[str, Any],
        max_rows: int | None = None,
        timeout: float | None = None,
    ) -> QueryResult:
        return self.run_cached_queries([(cypher, parameters)], max_rows, timeout)[0]

    def run_cached_queries(
        self,
        statements: Sequence[Statement],
        max_rows: int | None = None,
        timeout: float | None = None,
    ) -> list[QueryResult]:
        @neo4j.unit_of_work(timeout=timeout)
        def read_results(transaction: neo4j.ManagedTransaction) -> list[QueryResult]:
            results = []
            for cypher, parameters in statements:
                result = transaction.run(cypher, dict(parameters))
                rows = [list(map(_convert_value, row)) for row in islice(result, max_rows)]
                results.append(QueryResult(list(result.keys()), rows))
                # Otherwise the next statement would fetch the rest first.
                result.consume()
            return results

        # Separate transactions: an administration command such as SHOW DATABASES needs its own.
        with self.open_session(neo4j.READ_ACCESS) as session:
            initial_state = self.read_state(session)
            if not initial_state:
                raise AtlasError(
                    f"Neo4j at {self.uri} holds no atlas; "
                    f"write one with `ontoatlas build FILE... --neo4j {self.uri}`"
                )
            if initial_state["finished"]:
                results = session.execute_read(read_results)
                # A build writes in many transactions, so one may have begun since.
                if self.read_state(session) == initial_state:
                    return results
        raise AtlasError(
            f"the atlas in Neo4j at {self.uri} is unfinished: a build is writing it or was "
            "stopped; wait for it, or run the build again"
        )

    def restrict_to_atlas(self, cypher: str) -> str:
        # Without the hint, the planner expands every edge of every term.
        cypher = _ALL_EDGES_OF_A_TYPE.sub(r"\g<0> USING SCAN \1", cypher)
        return _LABELLED_NODE.sub(rf"\1:{MARKER_LABEL}", cypher)

    def close(self) -> None:
        self._driver.close()


def _validate_uri(uri: str) -> None:
    """Rejects the components of `uri` that the driver would ignore, without echoing them."""
    if "@" in uri:
        raise AtlasError(
            "give Neo4j's user and password in NEO4J_USERNAME and NEO4J_PASSWORD, not in the URI"
        )
    try:
        components = urlsplit(uri)
    except ValueError:
        return  # The driver reports a malformed URI.
    # Only neo4j:// has a query string: the routing context, which selects no database.
    has_ignored_query = components.query and (
        components.scheme.startswith("bolt")
        or parse_qs(components.query.lower()).keys() & {"database", "db"}
    )
    if components.netloc and (
        components.path.removeprefix("/") or components.fragment or has_ignored_query
    ):
        raise AtlasError(
            f"a Neo4j URI cannot select a database; use {components.scheme}://{components.netloc} "
            "and set NEO4J_DATABASE to the database's name"
        )


def _read_state(transaction: neo4j.ManagedTransaction) -> dict[str, Any]:
    record = transaction.run(format_statement("read_state")).single()
    return dict(record["state"]) if record else {}


@cache
def _read_statements() -> dict[str, str]:
    text = files(__package__).joinpath("neo4j.cypher").read_text("utf-8")
    return dict(re.findall(r"^// name: (\w+)\n(.*?);$", text, re.DOTALL | re.MULTILINE))


def format_statement(name: str, **substitutions: str) -> str:
    return re.sub(
        r"<(\w+)>", lambda placeholder: substitutions[placeholder[1]], _read_statements()[name]
    )


def _convert_value(value: Any) -> Any:
    match value:
        case str() | int() | float() | None:
            return value
        case list():
            return [_convert_value(item) for item in value]
        case dict():
            return {key: _convert_value(item) for key, item in value.items()}
        case Node():
            labels = sorted(
                value.labels - {MARKER_LABEL}, key=lambda label: (label not in LABELS, label)
            )
            return {
                "_label": labels[0] if labels else None,
                **select_public_properties(dict(value)),
            }
        case Relationship():
            return {"_type": value.type, **select_public_properties(dict(value))}
        case Path():
            return [
                _convert_value(element)
                for element in interleave_path(value.nodes, value.relationships)
            ]
    return value
