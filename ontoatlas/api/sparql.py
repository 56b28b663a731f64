"""Runs a SELECT query on RDF files or on an endpoint."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice

import pyoxigraph

from ontoatlas.api.reading.rows import Rows, validate_limit
from ontoatlas.api.sparql_errors import OPAQUE_TOKEN, describe_syntax_error
from ontoatlas.loaders import find_sources, to_ntriples
from ontoatlas.model.errors import AtlasError

_SERVICE = re.compile(r"(?<![\w?$:-])SERVICE(?:\s+SILENT)?(?![\w:-])", re.IGNORECASE)
_SLICE = re.compile(r"(?<![\w?$])(LIMIT|OFFSET)\s*(\d+)", re.IGNORECASE)
_PROLOGUE = re.compile(r"(?:\s*(?:BASE|PREFIX\s*[^\s:]*:))*\s*", re.IGNORECASE)
_MAX_SERVER_LIMIT = 2**31 - 1

Row = dict[str, str | None]


def run_select(
    query: str,
    files: list[str | os.PathLike[str]],
    endpoint: str | None,
    limit: int | None,
    timeout: float,
) -> Rows:
    """Return up to `limit` rows of the SELECT `query`, evaluated on `files` or at `endpoint`."""
    if bool(files) == bool(endpoint):
        raise AtlasError("give either RDF files or an endpoint to answer the question from")
    validate_limit(limit)
    if not 0 < timeout < 1e9:
        raise AtlasError(f"timeout must be above 0 and below 1,000,000,000, got {timeout}")
    columns = _parse_variables(query)
    row_limit = None if limit is None else limit + 1
    notes: list[str] = []
    solutions = (
        select_from_endpoint(query, columns, endpoint, timeout, row_limit, retry=True)
        if endpoint
        else select_from_store(query, columns, load_store(files, notes))
    )
    rows = Rows(islice(solutions, row_limit), columns, notes)
    if limit is not None and len(rows) > limit:
        rows.pop()
        rows.notes.append(f"These are the first {limit:,} rows; there are more.")
    return rows


def _parse_variables(query: str) -> list[str]:
    """Return the projected variables of `query`, validating it on an empty store with SERVICE
    disabled.
    """
    try:
        result = pyoxigraph.Store().query(_SERVICE.sub("GRAPH", query))
    except SyntaxError as error:
        raise AtlasError(describe_syntax_error(query, error)) from None
    except (OSError, RuntimeError) as error:
        raise AtlasError(f"the query failed: {error}") from None
    if not isinstance(result, pyoxigraph.QuerySolutions):
        raise AtlasError("only a SELECT query has rows to show")
    return [variable.value for variable in result.variables]


def load_store(
    files: Iterable[str | os.PathLike[str]], notes: list[str] | None = None
) -> pyoxigraph.Store:
    """Return a store with the triples of `files`; `notes` receives what was repaired or skipped."""
    sources, errors = find_sources(files)
    if errors:
        raise errors[0]
    store = pyoxigraph.Store()
    for source in sources:
        store.bulk_load(to_ntriples(source, notes), pyoxigraph.RdfFormat.N_TRIPLES, lenient=True)
    return store


def select_from_store(query: str, columns: list[str], store: pyoxigraph.Store) -> Iterator[Row]:
    try:
        solutions = store.query(query)
        assert isinstance(solutions, pyoxigraph.QuerySolutions)
        for solution in solutions:
            yield {name: _format_term(solution[name]) for name in columns}
    except (OSError, RuntimeError) as error:
        raise AtlasError(f"the query failed: {error}") from None


def _format_term(term: object) -> str | None:
    if isinstance(term, pyoxigraph.NamedNode | pyoxigraph.Literal):
        return term.value
    return None if term is None else str(term)


def select_from_endpoint(
    query: str,
    columns: list[str],
    url: str,
    timeout: float,
    row_limit: int | None = None,
    *,
    retry: bool = False,
) -> Iterator[Row]:
    """Yield the rows of `query` at the endpoint `url`, up to its own LIMIT and `row_limit`.

    A limited query is first sent with no added sort. Pages are only sound in a total order, so
    for paging every column is added to the query's own ORDER BY. Only with `retry` is a transient
    failure retried: under a time limit, the backoff would turn its message into a timeout.
    """
    from ontoatlas.loaders.sparql_client import Binding, SparqlClient

    masked_query = OPAQUE_TOKEN.sub(lambda text: " " * len(text[0]), query)
    modifiers_start = masked_query.rindex("}") + 1
    slices = list(_SLICE.finditer(masked_query, modifiers_start))
    slice_values = {clause[1].upper(): min(int(clause[2]), 2**60) for clause in slices}
    body_start = match.end() if (match := _PROLOGUE.match(masked_query)) else 0
    prologue, body = query[:body_start], query[body_start : slices[0].start() if slices else None]
    ordered_body = f"{body}\n{_format_missing_sort_keys(masked_query[modifiers_start:], columns)}"
    try:
        _parse_variables(f"{prologue}{ordered_body} LIMIT 1")
    except AtlasError:
        raise AtlasError("the query cannot be paged; move its last VALUES inside WHERE") from None

    client, offset = SparqlClient(url, timeout, prologue, retry), slice_values.get("OFFSET", 0)
    limit = min((n for n in (slice_values.get("LIMIT"), row_limit) if n is not None), default=None)
    bindings: Iterable[Binding] | None = None
    if limit is not None and 0 < limit <= _MAX_SERVER_LIMIT:
        bindings = client.select_slice(body, offset, limit)
    if bindings is None:
        bindings = islice(client.select_pages(ordered_body, offset), limit)

    is_distinct, seen = re.match(r"(?is)[^{]*SELECT\s+DISTINCT", masked_query), set[str]()
    for binding in bindings:
        blank_variables = {name for name, term in binding.items() if term.get("type") == "bnode"}
        if is_distinct and not blank_variables:
            if (key := repr(sorted(binding.items()))) in seen:
                raise client.create_error("its pages overlap, so rows may be missing")
            seen.add(key)
        yield {
            name: "_:" * (name in blank_variables) + binding[name]["value"]
            if name in binding
            else None
            for name in columns
        }


def _format_missing_sort_keys(modifiers: str, columns: list[str]) -> str:
    """Return the text to append to the solution `modifiers` so that all `columns` are sort keys.

    No key is repeated, which Virtuoso rejects.
    """
    _, *clauses = re.split(r"(?i)\bORDER\s+BY\b", modifiers, maxsplit=1)
    keys = re.sub(r"(?i)\b(?:ASC|DESC)\s*\(\s*([?$]\w+)\s*\)", r" \1 ", "".join(clauses))
    replacement_count = 1
    while replacement_count:  # A variable within an expression is not itself a key.
        keys, replacement_count = re.subn(r"\([^()]*\)", " ", keys)
    sorted_columns = re.findall(r"[?$](\w+)", keys)
    missing_keys = " ".join(f"?{name}" for name in columns if name not in sorted_columns)
    return missing_keys if clauses else f"ORDER BY {missing_keys}"
