"""The errors of a query that is not run, each with its position in the query's text."""

from typing import NamedTuple

from ontoatlas.store.database import QueryError


class Position(NamedTuple):
    line: int
    column: int

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}"


class CypherError(QueryError):
    """The query is invalid, or is outside the Cypher that the embedded database runs."""


def create_error(position: Position, message: str) -> CypherError:
    return CypherError(f"{position}: {message}")


def create_unsupported_error(position: Position, construct: str, advice: str) -> CypherError:
    """Return the error for a `construct` that only Neo4j runs; `advice` names an alternative."""
    return create_error(
        position, f"cannot run {construct} here; {advice}, or use `query --neo4j`, which runs it"
    )
