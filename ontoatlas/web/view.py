"""The content of a page, for HTML and JSON alike: a subject and paginated lists."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any

from fastapi import Depends, Query, Request

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.reading.limit_notes import disable_limit_notes
from ontoatlas.api.reading.rows import Rows
from ontoatlas.model.errors import AtlasError

Id = Annotated[str, Query(description="The id, as returned in the lists.")]
TermName = Annotated[str, Query(description="An IRI, a CURIE, a label or an unambiguous alias.")]
OntologyFilter = Annotated[str, Query(description="Only this ontology; empty for all.")]


@dataclass(frozen=True)
class SparqlSources:
    """The data that SPARQL queries run on. It is set at server start, never by a request."""

    files: tuple[str, ...] = ()
    endpoint: str | None = None

    def __bool__(self) -> bool:
        return bool(self.files or self.endpoint)


async def _get_sources(request: Request) -> SparqlSources:
    sources: SparqlSources = request.app.state.sources
    return sources


InjectedSources = Annotated[SparqlSources | None, Depends(_get_sources)]


@dataclass(frozen=True)
class LazyRows:
    """A list that is fetched only up to the requested page, and counted only if that is full."""

    fetch_rows: Callable[[int], Rows[Any]]
    total: int | Callable[[], int]

    @classmethod
    def from_query(cls, atlas: Atlas, name: str, /, **parameters: Any) -> LazyRows:
        """Return the lazy rows of the named query `name`, which must take a `limit`."""
        return cls(
            lambda limit: atlas.query(name, limit=limit, **parameters),
            lambda: atlas.count(name, **parameters),
        )

    def count_rows(self, fetched_rows: Rows[Any], limit: int) -> int:
        """Return the total row count, given the `fetched_rows` that `limit` returned."""
        if isinstance(self.total, int):
            return self.total
        return len(fetched_rows) if len(fetched_rows) < limit else self.total()


@dataclass(frozen=True)
class FormQuery:
    """A query from a form's input. In HTML, its `AtlasError` is displayed beside the form."""

    fetch_rows: Callable[[], Rows[Any]]


type ListSource = Rows[Any] | LazyRows | FormQuery


@dataclass(frozen=True)
class View:
    """The result of a page function, before pagination."""

    title: str
    subject: dict[str, Any] = field(default_factory=dict)
    lists: Mapping[str, ListSource] = field(default_factory=dict)
    unpaginated: Mapping[str, Rows[Any]] = field(default_factory=dict)
    """Lists that are never split into pages, such as a hierarchy."""
    redirect: tuple[str, dict[str, str]] | None = None
    """The name and arguments of a page to redirect a browser to."""


# The fields of the next three classes are public: query parameters and JSON keys.
@dataclass(frozen=True)
class Pagination:
    of: Annotated[str, Query(description="The list that `page` applies to; empty for all.")] = ""
    page: Annotated[int, Query(ge=1, le=10**6, description="The page number, from 1.")] = 1
    size: Annotated[int, Query(ge=0, le=1000, description="Rows per page; 0 for the default.")] = 0


@dataclass(frozen=True)
class Listing:
    """One page of a list."""

    name: str
    total: int
    page: int
    pages: int
    size: int
    columns: list[str]
    rows: list[dict[str, Any]]
    notes: list[str]


@dataclass(frozen=True)
class Content:
    """The content of a page: its subject, and its lists by name."""

    title: str
    subject: dict[str, Any]
    lists: dict[str, Listing]


@dataclass(frozen=True)
class Page:
    name: str
    """The URL path, the template's name and, with underscores, the OpenAPI operation id."""
    build_view: Callable[..., View]
    section: str
    """The menu entry that contains the page."""
    live: bool
    """Whether the page needs a server, and so is omitted from a static site."""
    default_size: int
    """The default number of rows in a page of each list."""
    is_volatile: bool
    """Whether the page runs a user's query, whose result must not be cached."""

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        return dict(list(inspect.signature(self.build_view).parameters.items())[1:])

    def build_content(
        self, view: View, pagination: Pagination, *, inline_errors: bool = False
    ) -> Content:
        """Return `view` paginated. With `inline_errors`, a form's error goes in the subject."""
        pagination = replace(pagination, size=pagination.size or self.default_size)
        subject, lists = dict(view.subject), {}
        for name, source in view.lists.items():
            try:
                rows = source.fetch_rows() if isinstance(source, FormQuery) else source
            except AtlasError as error:
                if not inline_errors:
                    raise
                subject["error"] = str(error)
            else:
                lists[name] = _paginate_rows(name, rows, pagination)
        for name, rows in view.unpaginated.items():
            lists[name] = _paginate_rows(name, rows, Pagination(size=max(len(rows), 1)))
        return Content(view.title, subject, lists)


def define_page(
    name: str, *, section: str, live: bool = False, size: int = 50, is_volatile: bool = False
) -> Callable[[Callable[..., View]], Page]:
    """Return a decorator that serves a function at /`name` and /api/`name`, with `name`.html."""
    return lambda build_view: Page(
        name, disable_limit_notes()(build_view), section, live, size, is_volatile
    )


def _paginate_rows(name: str, source: Rows[Any] | LazyRows, pagination: Pagination) -> Listing:
    page_number, size = pagination.page if pagination.of in ("", name) else 1, pagination.size
    if isinstance(source, LazyRows):
        with disable_limit_notes():
            rows = source.fetch_rows(page_number * size)
        total = source.count_rows(rows, page_number * size)
    else:
        rows, total = source, len(source)
    page_rows = rows[(page_number - 1) * size : page_number * size]
    page_count = max(1, -(-total // size))
    return Listing(name, total, page_number, page_count, size, rows.columns, page_rows, rows.notes)
