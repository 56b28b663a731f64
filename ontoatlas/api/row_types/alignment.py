"""The row types of alignment."""

from typing import TypedDict

from ontoatlas.api.row_types.terms import TermRow


class CandidateRow(TermRow):
    ontology: str | None
    score: float
    evidence: list[str]
    aligned: bool
    status: str


class TermPair(TypedDict):
    subject_id: str
    subject_label: str | None
    predicate_id: str
    object_id: str
    object_label: str | None


class MappingRow(TermPair):
    mapping_justification: str
    confidence: float
    evidence: list[str]


class AtlasMappingRow(MappingRow):
    subject_source: str | None
    object_source: str | None
