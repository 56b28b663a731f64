"""Suggests parents for a new term, and finds the terms that it would duplicate."""

from typing import TYPE_CHECKING

from ontoatlas.api.queries.term_context import TermContext, normalize_new_label, select_term_context
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows, validate_limit
from ontoatlas.api.row_types import DuplicateTermRow, ParentRow, get_columns
from ontoatlas.model.errors import AtlasError

if TYPE_CHECKING:
    from ontoatlas.mining.parents.ranker import ParentScore

DUPLICATE_NOTE_PREFIX = "There is already a term"
_MAX_DUPLICATE_NOTES = 10
_DESCRIPTION_BY_MATCH = {
    "label": "with this label",
    "synonym": "with this synonym",
    "words": "with a name of the same words",
}


def suggest_parents(
    reader: Reader, label: str, definition: str | None, limit: int | None, ontology: str | None
) -> Rows[ParentRow]:
    validate_limit(limit)
    if not (label := normalize_new_label(label)):
        raise AtlasError("label must not be empty")
    context, notes = select_term_context(reader, label, ontology)
    rows = Rows(
        (
            ParentRow(
                id=score.iri,
                label=score.label,
                confidence=round(score.confidence, 4),
                evidence=list(score.evidence),
            )
            for score in rank_parents(context, label, definition)
        ),
        get_columns(ParentRow),
        [*describe_duplicates(context, label), *notes],
    )
    if not rows:
        rows.notes.append(f"{context.ontology_id} has no other labelled class to be a parent.")
    return rows.truncate(limit, "candidate parents")


def list_duplicates(reader: Reader, label: str, ontology: str | None) -> Rows[DuplicateTermRow]:
    label = normalize_new_label(label)
    context, _ = select_term_context(reader, label, ontology)
    return Rows(_find_duplicates(context, label), get_columns(DuplicateTermRow))


def rank_parents(context: TermContext, label: str, definition: str | None) -> list[ParentScore]:
    """Return the candidate parents. A class that already has `label` is treated as the term."""
    ranker = context.ranker
    duplicates = (
        row["id"]
        for row in _find_duplicates(context, label)
        if row["match"] == "label" and row["id"] in ranker.index.index_of
    )
    return ranker.rank_new_term(label, definition or "", next(duplicates, None))


def describe_duplicates(context: TermContext, label: str) -> list[str]:
    """Return a note for each term of the atlas or the imports that is named like `label`."""
    rows = _find_duplicates(context, label)
    notes = [
        f"{DUPLICATE_NOTE_PREFIX} {_DESCRIPTION_BY_MATCH[row['match']]}: {row['curie']}"
        + (f" ({row['label']})" if row["match"] != "label" and row["label"] else "")
        + (", which is obsolete." if row["obsolete"] else ".")
        for row in rows[:_MAX_DUPLICATE_NOTES]
    ]
    if len(rows) > len(notes):
        notes.append(f"{DUPLICATE_NOTE_PREFIX} like this in {len(rows) - len(notes):,} more cases.")
    return notes


def _find_duplicates(context: TermContext, label: str) -> list[DuplicateTermRow]:
    from ontoatlas.mining.parents.text_vectors import tokenize_name

    def normalize_name(name: str) -> str:
        return name.casefold().replace("_", " ")

    rows = []
    for term, name in context.names.find_permutations(tokenize_name(label)):
        match = "label" if name == term.label else "synonym"
        rows.append(
            DuplicateTermRow(
                id=term.iri,
                curie=term.curie,
                label=term.label,
                match=match if normalize_name(name) == normalize_name(label) else "words",
                obsolete=term.is_obsolete,
            )
        )
    order = list(_DESCRIPTION_BY_MATCH)
    rows.sort(key=lambda row: (order.index(row["match"]), row["obsolete"], row["id"]))
    best_by_id: dict[str, DuplicateTermRow] = {}
    for row in rows:
        best_by_id.setdefault(row["id"], row)
    return list(best_by_id.values())
