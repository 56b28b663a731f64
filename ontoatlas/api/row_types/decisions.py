"""The row types of decisions."""

from typing import TypedDict

from ontoatlas.api.row_types.alignment import TermPair


class DecisionRow(TermPair):
    status: str
    mapping_date: str | None
    comment: str | None
    subject_curie: str
    predicate_curie: str
    object_curie: str
    author_id: str | None
    author_label: str | None


class ReviewPairRow(TypedDict):
    subject_id: str
    subject_label: str
    subject_definition: str | None
    subject_source: str
    object_id: str
    object_label: str
    object_definition: str | None
    object_source: str
    confidence: float
    evidence: list[str]
    status: str
    predicate_curie: str | None
    comment: str | None
    author_label: str | None
