"""The row types of `fix`, `diff` and waivers."""

from typing import TypedDict

from ontoatlas.api.row_types.findings import DeviationRow


class WaivedDeviationRow(DeviationRow):
    reason: str


class FindingCountRow(TypedDict):
    ontology: str
    rule: str
    findings: int


class FixRow(TypedDict):
    id: str
    term: str
    label: str
    applied: bool
    files: list[str]
    reason: str | None
    curie: str


class ChangeRow(TypedDict):
    term: str
    change: str
    text: str
    label: str
    curie: str
