"""The row types of findings."""

from typing import TypedDict


class FindingRow(TypedDict):
    id: str
    rule: str
    term: str
    label: str
    message: str
    confidence: float
    evidence: list[str]
    suggestion: list[str]
    removal: list[str]
    repair: list[str]
    curie: str
    severity: str
    group: str


class WaivedFindingRow(FindingRow):
    reason: str


class DeviationRow(TypedDict):
    id: str
    ontology: str
    rule: str
    term: str
    label: str | None
    message: str
    confidence: float
    evidence: list[str]
    suggestion: list[str]
    removal: list[str]
    repair: list[str]
    finding: str
    curie: str
    severity: str
    group: str
