"""The row types of paths."""

from typing import TypedDict


class PathStepRow(TypedDict):
    step: int
    source: str
    source_curie: str
    source_label: str | None
    relation: str
    forwards: bool
    property: str | None
    target: str
    target_curie: str
    target_label: str | None
    ontology: str | None
    inferred: bool
    score: float | None
    evidence: list[str]
    cost: float
    text: str
