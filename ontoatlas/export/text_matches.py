"""Texts with their matching terms: as SSSOM, or as the input table with added columns."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from ontoatlas.export.delimited import format_cell_rows
from ontoatlas.export.sssom import format_sssom
from ontoatlas.loaders.spreadsheet import Spreadsheet
from ontoatlas.model.decisions import CURIE_OF_PREDICATE, EXACT_MATCH
from ontoatlas.model.vocabulary import SEMAPV

type Match = Mapping[str, Any]

_NO_TERM_FOUND = "https://w3id.org/sssom/NoTermFound"
# The text is not the first cell, because a line that starts with "#" is a comment.
_SSSOM_COLUMNS = (
    *("subject_type", "subject_label", "predicate_id", "object_id", "object_label"),
    *("mapping_justification", "confidence", "match_string", "comment"),
)
_KEY_BY_ADDED_COLUMN = {
    "term_id": "object_curie",
    "term_label": "object_label",
    "term_predicate": "predicate_id",
    "term_confidence": "confidence",
    "term_comment": "comment",
}


def format_literal_mappings(matches: Sequence[Match]) -> str:
    """Return `matches` as SSSOM literal mappings. An empty text is no valid subject."""
    rows = [
        {
            **match,
            "subject_label": " ".join(match["subject_label"].splitlines()),
            "subject_type": "rdfs literal",
            "predicate_id": match["predicate_id"] or EXACT_MATCH,
            "object_id": match["object_id"] or _NO_TERM_FOUND,
            "mapping_justification": SEMAPV + "LexicalMatching",
        }
        for match in matches
        if match["subject_label"].strip()
    ]
    return format_sssom(rows, _SSSOM_COLUMNS, {"mapping_tool": "ontoatlas"})


def format_extended_table(table: Spreadsheet, matches: Sequence[Match], separator: str) -> str:
    """Return each row of `table`, followed by a group of columns for each of its `matches`."""
    matches_by_row = [list(group) for _, group in groupby(matches, itemgetter("row"))]
    added_names = [
        name if rank == 1 else f"{name}_{rank}"
        for rank in range(1, max(map(len, matches_by_row), default=1) + 1)
        for name in _KEY_BY_ADDED_COLUMN
    ]
    while not set(added_names).isdisjoint(table.header):
        added_names = [f"new_{name}" for name in added_names]
    header = [*table.header, *added_names]
    rows: list[list[Any]] = [header]
    for cells, row_matches in zip(table.rows, matches_by_row, strict=True):
        added_cells = [
            CURIE_OF_PREDICATE.get(match[key]) if key == "predicate_id" else match[key]
            for match in row_matches
            for key in _KEY_BY_ADDED_COLUMN.values()
        ]
        rows.append([*cells, *added_cells, *[None] * len(header)][: len(header)])
    return format_cell_rows(rows, separator)
