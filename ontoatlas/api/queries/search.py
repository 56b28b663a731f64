"""Finds terms by name, and names by IRI."""

from collections.abc import Iterable
from typing import Any, cast

from ontoatlas.api.errors import format_suggestion
from ontoatlas.api.reading.limit_notes import format_limit_note
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows, validate_limit
from ontoatlas.api.row_types import SearchRow, TermRow, get_columns
from ontoatlas.model.errors import AtlasError

KINDS = [
    "class",
    "object_property",
    "data_property",
    "annotation_property",
    "datatype",
    "individual",
    "concept",
]


def search_terms(
    reader: Reader,
    text: str,
    ontology: str | None,
    kind: str | None,
    limit: int | None,
    partial: bool,
) -> Rows[SearchRow]:
    from ontoatlas.lexicon.tokenizer import tokenize_text
    from ontoatlas.navigation.search.ranking import MAX_QUERY_WORDS

    validate_limit(limit)
    matches, match_count = _search_index(reader, text, ontology, kind, limit, partial)
    rows = Rows(cast(list[SearchRow], matches), get_columns(SearchRow))
    if len(rows) < match_count:
        rows.notes.append(format_limit_note(len(rows), match_count, "matching terms"))
    if (word_count := len(tokenize_text(text))) > MAX_QUERY_WORDS:
        rows.notes.append(f"Searched for the first {MAX_QUERY_WORDS} of {word_count:,} words.")
    if not rows and limit != 0:
        rows.notes.append(f"No term has a label, synonym, CURIE or cross-reference like {text!r}.")
    return rows


def count_matches(reader: Reader, text: str, ontology: str | None, kind: str | None) -> int:
    return _search_index(reader, text, ontology, kind, 1, partial=False)[1]


def list_terms_named(reader: Reader, name: str, ontology: str | None) -> Rows[TermRow]:
    terms = reader.get_term_index().find_by_name(name) or reader.fetch_terms([name]).values()
    matches = [
        TermRow(id=term["id"], curie=term["curie"], label=term["label"], kind=term["kind"])
        for term in terms
    ]
    matches = [row for row in matches if name in (row["label"], row["curie"])] or matches
    if ontology and len(matches) > 1:
        matches = [row for row in matches if _is_used_in(reader, row["id"], ontology)] or matches
    return Rows(matches, get_columns(TermRow))


def fetch_labels(reader: Reader, iris: Iterable[str]) -> dict[str, str]:
    """Return the label, or else the CURIE, of each of `iris` that is a term."""
    terms = reader.fetch_terms(set(iris))
    return {iri: term["label"] or term["curie"] for iri, term in terms.items()}


def _search_index(
    reader: Reader,
    text: str,
    ontology: str | None,
    kind: str | None,
    limit: int | None,
    partial: bool,
) -> tuple[list[dict[str, Any]], int]:
    """Return the first `limit` matches of `text`, and the number of all matches."""
    if kind and kind not in KINDS:
        raise AtlasError(
            f"there is no kind {kind!r}{format_suggestion(kind, KINDS)}; "
            f"the kinds are {', '.join(KINDS)}"
        )
    index, mask = reader.get_term_index(), None
    if ontology:
        mask = index.build_ontology_mask(reader.resolve_node_id("Ontology", ontology))
    if kind:
        mask = index.build_kind_mask(kind) if mask is None else index.build_kind_mask(kind) & mask
    identifiers = reader.get_alias_index().find_identifiers(text.strip())
    return index.search_with_count(text, limit, mask, partial, identifiers)


def _is_used_in(reader: Reader, iri: str, ontology: str) -> bool:
    return any(use["ontology"] == ontology for use in reader.run_query("term-ontologies", term=iri))
