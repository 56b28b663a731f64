"""The row type of text mapping."""

from typing import TypedDict


class TextMatchRow(TypedDict):
    row: int
    subject_label: str
    predicate_id: str | None
    object_id: str | None
    object_curie: str | None
    object_label: str | None
    object_source: str | None
    confidence: float | None
    match_string: str | None
    comment: str | None
