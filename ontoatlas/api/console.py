"""Runs untrusted queries read-only, in a sandbox that limits their time and memory."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontoatlas.api.guard.limits import Limits, PreparedQuery, Sandbox, validate_query_text
from ontoatlas.api.reading.limit_notes import format_limit_note
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.cypher import ALL_ROWS, list_query_names, load_named_query
from ontoatlas.cypher.engine import EmbeddedEngine
from ontoatlas.cypher.syntax.printer import restore_column_name
from ontoatlas.model.errors import AtlasError
from ontoatlas.store.database import Statement
from ontoatlas.store.directory import AtlasDirectory

if TYPE_CHECKING:
    from ontoatlas.store.neo4j_server import Neo4jDatabase


def run_untrusted_cypher(
    reader: Reader,
    sandbox: Sandbox,
    limits: Limits,
    cypher_or_name: str,
    parameters: Mapping[str, Any],
) -> Rows:
    """Return the rows of Cypher or a named query, with a note if its own `limit` omits any."""
    if cypher_or_name.strip() not in list_query_names():
        rows = _run_statement(reader, sandbox, limits, cypher_or_name, parameters)
        return reader.add_schema_notes(rows, cypher_or_name)
    query = load_named_query(cypher_or_name.strip())
    text, arguments = query.text, reader.bind_arguments(query, parameters)
    limit = arguments.get("limit", ALL_ROWS)
    if limit > limits.rows or limit >= ALL_ROWS:
        return _run_statement(reader, sandbox, limits, text, arguments)
    # One extra row detects truncation, so a complete result needs no count query.
    limits = replace(limits, rows=limit + 1)
    rows = _run_statement(reader, sandbox, limits, text, arguments | {"limit": limit + 1})
    if len(rows) > limit:
        del rows[limit:]
        counts = _run_statement(reader, sandbox, limits, query.count_text, arguments)
        rows.notes.append(format_limit_note(limit, counts[0]["count"]))
    return rows


def run_untrusted_sparql(
    sandbox: Sandbox,
    limits: Limits,
    query: str,
    data: Iterable[str | os.PathLike[str]],
    endpoint: str | None,
) -> Rows:
    files = tuple(os.fspath(path) for path in data)
    if bool(files) == bool(endpoint):
        raise AtlasError("give either RDF files or an endpoint to answer the question from")
    validate_query_text(query)
    return sandbox.run(limits, _prepare_select, files, endpoint, query)


def _run_statement(
    reader: Reader, sandbox: Sandbox, limits: Limits, cypher: str, parameters: Mapping[str, Any]
) -> Rows:
    # Imported here, because the guard loads the evaluator's functions.
    from ontoatlas.api.guard.statement import sanitize_cypher

    statement = sanitize_cypher(cypher, parameters, bool(reader.neo4j), limits.rows + 1)
    if reader.neo4j:
        return sandbox.run(limits, _prepare_on_neo4j, reader.neo4j.address, statement)
    # This rebuilds a missing database file outside the sandbox, where no limit interrupts it.
    reader.database.run_query("RETURN 1", {})
    return sandbox.run(limits, _prepare_on_embedded, reader.directory.path, statement)


def _prepare_select(
    limits: Limits, files: tuple[str, ...], endpoint: str | None, query: str
) -> PreparedQuery:
    from ontoatlas.api.guard.sparql import validate_select
    from ontoatlas.api.sparql import select_from_endpoint, select_from_store

    store = _get_store(files) if files else None

    def run_select() -> Rows:
        # Parsing is subject to the limits too, since a query can crash or stall the parser.
        columns = validate_select(query)
        if store is not None:
            return limits.collect_rows(select_from_store(query, columns, store), columns)
        return limits.collect_rows(
            select_from_endpoint(query, columns, str(endpoint), limits.seconds + 1), columns
        )

    return run_select


@lru_cache(maxsize=1)
def _get_store(files: tuple[str, ...]) -> Any:
    from ontoatlas.api.sparql import load_store

    return load_store(files)


def _prepare_on_embedded(limits: Limits, directory: Path, statement: Statement) -> PreparedQuery:
    database = _open_embedded(directory)
    # Opening the file and importing the evaluator do not count toward the limits.
    database.run_query("RETURN 1", {})
    return lambda: _to_rows(limits, *database.run_query(*statement, limits.rows + 1))


def _prepare_on_neo4j(
    limits: Limits, address: tuple[Any, ...], statement: Statement
) -> PreparedQuery:
    database = _open_neo4j(*address)

    def run_query() -> Rows:
        # The sandbox's timeout expires first, so that both databases give the same message.
        columns, rows = database.run_query(*statement, limits.rows + 1, limits.seconds + 0.5)
        return _to_rows(limits, list(map(restore_column_name, columns)), rows)

    return run_query


@cache
def _open_embedded(directory: Path) -> EmbeddedEngine:
    return EmbeddedEngine(AtlasDirectory(directory))


@cache
def _open_neo4j(uri: str, auth: tuple[str, str] | None) -> Neo4jDatabase:
    from ontoatlas.store.neo4j_server import Neo4jDatabase

    return Neo4jDatabase(uri, auth)


def _to_rows(limits: Limits, columns: list[str], rows: list[list[Any]]) -> Rows:
    return limits.collect_rows(
        (dict(zip(columns, map(_to_json_value, row), strict=True)) for row in rows), columns
    )


def _to_json_value(value: Any) -> Any:
    """Return `value`, converting to a string what JSON cannot represent, such as a date or NaN."""
    match value:
        case str() | int() | None:
            return value
        case float() if math.isfinite(value):
            return value
        case list():
            return [_to_json_value(item) for item in value]
        case dict():
            return {str(key): _to_json_value(item) for key, item in value.items()}
    return str(value)
