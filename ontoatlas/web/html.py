"""Renders a page's content as HTML, for the server or a static site."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from jinja2 import Environment

from ontoatlas.api.reading.rows import format_cell
from ontoatlas.export.diagrams.svg import get_colour
from ontoatlas.export.templating import get_environment
from ontoatlas.version import __version__
from ontoatlas.web.axiom_display import tokenize_axiom
from ontoatlas.web.diagrams import DiagramRenderer
from ontoatlas.web.glossary import GLOSSARY
from ontoatlas.web.pages import PAGES
from ontoatlas.web.schema_diagram import draw_schema

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)

type UrlBuilder = Callable[..., str | None]
"""Maps a page's name and arguments to its relative URL; None if the site lacks the page."""


def render_html(template: str, build_url: UrlBuilder, **context: Any) -> str:
    return (
        _get_environment()
        .get_template(f"{template}.html")
        .render(build_url=build_url, diagrams=DiagramRenderer(build_url), **context)
    )


def to_query_parameters(arguments: Mapping[str, Any]) -> dict[str, str | list[str]]:
    """Return the non-empty `arguments` as strings for a query string, omitting `page=1`."""

    def format_value(value: Any) -> str | list[str]:
        if isinstance(value, list | tuple):
            return list(map(str, value))
        return "true" if value is True else str(value)

    return {
        name: format_value(value)
        for name, value in arguments.items()
        if value and isinstance(value, str | int | list | tuple) and (name, value) != ("page", 1)
    }


def to_http_url(iri: str | None) -> str | None:
    """Return `iri` if its scheme is http or https, else None: it may be `javascript:`."""
    return iri if iri and re.match(r"https?://", iri, re.IGNORECASE) else None


def _group_rows(rows: Iterable[dict[str, Any]], key: str) -> dict[Any, list[dict[str, Any]]]:
    rows_of = defaultdict(list)
    for row in rows:
        rows_of[row[key]].append(row)
    return rows_of


def _iter_tree_events(
    rows: Sequence[dict[str, Any]],
) -> Iterator[tuple[str, dict[str, Any] | None, int]]:
    """Yield the tags of the tree whose `rows` are in depth-first order, without recursion.

    An event is `leaf`, `open` or `close`, with its row. `close` has the number of children that
    were yielded; the last one closes the roots, and has no row.
    """
    stack: list[dict[str, Any] | None] = [None]
    child_counts = [0]
    for row, next_row in pairwise([*rows, {"depth": 0}]):
        child_counts[-1] += 1
        if next_row["depth"] > row["depth"]:
            stack.append(row)
            child_counts.append(0)
        yield "open" if stack[-1] is row else "leaf", row, 0
        for _ in range(row["depth"] - next_row["depth"]):
            yield "close", stack.pop(), child_counts.pop()
    yield "close", None, child_counts[0]


@cache
def _get_environment() -> Environment:
    environment = get_environment("ontoatlas.web")
    environment.globals.update(
        version=__version__,
        content_security_policy=CONTENT_SECURITY_POLICY,
        draw_schema=draw_schema,
        get_colour=get_colour,
        glossary=GLOSSARY,
        pages=PAGES,
    )
    environment.filters.update(
        text_before=lambda text, separator: text.partition(separator)[0],
        iter_tree_events=_iter_tree_events,
        group_by=_group_rows,
        format_cell=format_cell,
        format_number=lambda value: "" if value is None else f"{value:,}",
        format_percent=lambda fraction: "<1%" if 0 < fraction < 0.005 else f"{fraction:.0%}",
        to_words=lambda name: re.sub("[_-]", " ", name or ""),
        to_http_url=to_http_url,
        tokenize_axiom=tokenize_axiom,
    )
    return environment
