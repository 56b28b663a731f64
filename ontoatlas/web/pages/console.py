"""The Cypher console."""

import json
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any, NoReturn

from fastapi import Query

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.errors import NotFoundError
from ontoatlas.api.reading.rows import Rows
from ontoatlas.cypher import ALL_ROWS, NamedQuery, list_query_names, load_named_query
from ontoatlas.cypher.syntax.diagnostics import locate_message
from ontoatlas.cypher.syntax.tree import AGGREGATE_NAMES, SHORTEST_PATH_FUNCTIONS
from ontoatlas.model.errors import AtlasError
from ontoatlas.web.view import FormQuery, View, define_page

Cypher = Annotated[str, Query(description="One read-only statement, or a query's name.")]
Parameters = Annotated[str, Query(description="The query's parameters, as a JSON object.")]


@define_page("console", section="console", live=True, size=100, is_volatile=True)
def build_console_view(atlas: Atlas, q: Cypher = "", parameters: Parameters = "") -> View:
    """Runs a read-only query, for up to 10 seconds and 1,000 rows."""
    query = load_named_query(q.strip()) if q.strip() in list_query_names() else None
    subject: dict[str, Any] = {}
    if query:
        subject = _query_to_json(query) | {"all": ALL_ROWS, "values": parse_parameters(parameters)}
        # Running the query reports invalid parameters.
        with suppress(AtlasError):
            subject["arguments"] = atlas.query_arguments(query.name, subject["values"])
    is_incomplete = (
        query
        and not parameters
        and any(parameter.default is None for parameter in query.parameters)
    )
    if not q.strip() or is_incomplete:
        return View("Console", subject)
    try:
        rows = atlas.read(q, parse_parameters(parameters))
    except AtlasError as error:
        subject["diagnostic"] = None if query else _locate_first_message(q, [str(error)])
        return View("Console", subject, {"answer": FormQuery(partial(_raise_error, error))})
    subject["diagnostic"] = None if query else _locate_first_message(q, rows.notes)
    graph = atlas.extract_subgraph(rows)
    return View("Console", subject, {"answer": rows}, {"graph": graph})


def _raise_error(error: AtlasError) -> NoReturn:
    raise error


def _locate_first_message(cypher: str, messages: list[str]) -> dict[str, Any] | None:
    diagnostics = (locate_message(cypher, message) for message in messages)
    return next(map(asdict, filter(None, diagnostics)), None)


@define_page("queries", section="console", live=True)
def build_queries_view(atlas: Atlas) -> View:
    """The named queries."""
    named_queries = map(load_named_query, list_query_names())
    rows = Rows(
        {"name": query.name, "area": query.area, "title": query.title} for query in named_queries
    )
    return View("Named queries", unpaginated={"queries": rows})


@define_page("schema", section="console", live=True)
def build_schema_view(
    atlas: Atlas, label: Annotated[str, Query(description="The label to draw; empty for all.")] = ""
) -> View:
    """The labels and edges of the graph, with their properties and counts."""
    from ontoatlas.cypher.evaluation.functions import FUNCTION_BY_SPELLING

    rows = atlas.schema()
    nodes = Rows({"label": row["name"], **row} for row in rows if row["kind"] == "node")
    edges = Rows({"type": row["name"], **row} for row in rows if row["kind"] == "edge")
    if label and label not in (node["label"] for node in nodes):
        raise NotFoundError(f"the schema has no label {label!r}")
    subject = {
        "functions": sorted([*FUNCTION_BY_SPELLING, *AGGREGATE_NAMES, *SHORTEST_PATH_FUNCTIONS])
    }
    return View(label or "Schema", subject, unpaginated={"nodes": nodes, "edges": edges})


def _query_to_json(query: NamedQuery) -> dict[str, Any]:
    return {
        "name": query.name,
        "area": query.area,
        "title": query.title,
        "description": query.description,
        "parameters": [
            {
                "name": parameter.name,
                "type": parameter.type,
                "default": parameter.default,
                "doc": parameter.doc,
            }
            for parameter in query.parameters
        ],
        "text": query.text,
    }


def parse_parameters(parameters: str) -> dict[str, Any]:
    """Return the JSON object in `parameters`; raise `AtlasError` if it is anything else."""
    try:
        values = json.loads(parameters.strip() or "{}")
        # A JSON escape can produce a lone surrogate, which UTF-8 cannot encode.
        json.dumps(values, ensure_ascii=False).encode()
    except ValueError, RecursionError:
        values = None
    if not isinstance(values, dict):
        raise AtlasError('parameters must be a JSON object, such as {"limit": 10}')
    return values
