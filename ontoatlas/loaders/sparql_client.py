"""Reads complete SELECT results from a SPARQL endpoint that may truncate its responses."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import urlencode

from ontoatlas.loaders.network import TIMEOUT, download_url
from ontoatlas.loaders.urls import redact_url
from ontoatlas.model.errors import InputError

PAGE_ROWS = 10_000
_MAX_GET_LENGTH = 6000
# Virtuoso reports a rejected query with status 500. SQL state 40001, a deadlock, is transient.
_VIRTUOSO_REJECTION = re.compile(r"Virtuoso (?!40001)\w{5} Error")
_VIRTUOSO_SORT_LIMIT = "Error SR353"

Binding = dict[str, dict[str, str]]
"""A row of SPARQL's JSON results: for each bound variable, its `type`, `value` and so on."""


@dataclass
class SparqlClient:
    """Its methods take a SELECT `query` without LIMIT and OFFSET, and raise `InputError`."""

    url: str = field(repr=False)
    timeout: float = TIMEOUT
    prologue: str = ""
    """The declarations that precede each query."""
    retry: bool = True
    """Whether a request is repeated after a transient failure."""
    _uses_subquery: bool = field(default=False, init=False)

    def select_slice(self, query: str, offset: int, limit: int) -> list[Binding] | None:
        """Returns the rows of one response, or None if the server cannot return them all at once.

        `query` needs no ORDER BY, so the server can stop after `limit` rows.
        """
        try:
            rows = self._fetch_rows(query, offset, limit)
            is_truncated = 0 < len(rows) < limit and self._fetch_rows(query, offset + len(rows), 1)
        except InputError as error:
            if _VIRTUOSO_SORT_LIMIT not in error.cause:
                raise
            self._uses_subquery = True
            return None
        return None if is_truncated else rows[:limit]

    def select_pages(self, query: str, offset: int = 0) -> Iterator[Binding]:
        """Yields all rows from `offset` on. `query` must order them totally.

        Servers truncate responses without saying so, so only an empty page ends the result.
        """
        previous_page: list[Binding] = []
        while page := self._fetch_page(query, offset, previous_page):
            # A full page of one repeated row is possible; two equal pages of distinct rows are not.
            if page == previous_page and any(row != page[0] for row in page):
                raise self.create_error("the endpoint ignores OFFSET")
            yield from page
            offset, previous_page = offset + len(page), page

    def create_error(self, cause: str) -> InputError:
        return InputError(redact_url(self.url), cause)

    def _fetch_page(self, query: str, offset: int, previous_page: list[Binding]) -> list[Binding]:
        """Slices `query` itself, or an ordered subquery once Virtuoso has rejected that.

        Virtuoso limits OFFSET plus LIMIT beside an ORDER BY (`MaxSortedTopRows`). It keeps the
        order of a subquery, which SPARQL does not require, so no other server gets that form.
        """
        subquery = f"SELECT * WHERE {{ {{ {query}\n}} }}"
        if not self._uses_subquery:
            try:
                return self._fetch_rows(query, offset, PAGE_ROWS)
            except InputError as error:
                if _VIRTUOSO_SORT_LIMIT not in error.cause:
                    raise
            self._uses_subquery = True
            if previous_page and self._fetch_rows(subquery, offset - 1, 1) != previous_page[-1:]:
                raise self.create_error("the order of its rows changed between two pages")
        return self._fetch_rows(subquery, offset, PAGE_ROWS)

    def _fetch_rows(self, query: str, offset: int, limit: int) -> list[Binding]:
        form = urlencode({"query": f"{self.prologue}{query}\nLIMIT {limit} OFFSET {offset}"})
        url, body, output = self.url.partition("#")[0], None, io.BytesIO()
        if len(form) > _MAX_GET_LENGTH:
            body = form.encode()
        else:
            url += ("&" if "?" in url else "?") + form
        accept = "application/sparql-results+json"
        try:
            headers = download_url(url, accept, output, body, self.timeout, self._is_permanent)
        except InputError as error:
            raise self.create_error(error.cause) from None
        # After its own timeout, Virtuoso returns status 200 and the rows found so far.
        if headers.get("X-SQL-State") == "S1TAT":
            raise self.create_error("the endpoint timed out and returned a partial result")
        try:
            rows: list[Binding] = json.loads(output.getvalue(), strict=False)["results"]["bindings"]
            if all(isinstance(term["value"], str) for row in rows for term in row.values()):
                return rows
        except ValueError, LookupError, TypeError, AttributeError, RecursionError:
            pass
        raise self.create_error("the response is not a SPARQL result; check the endpoint URL")

    def _is_permanent(self, message: str) -> bool:
        return not self.retry or _VIRTUOSO_REJECTION.search(message) is not None
