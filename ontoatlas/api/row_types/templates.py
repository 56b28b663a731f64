"""The row types of templates."""

from typing import TypedDict


class TemplateRow(TypedDict):
    id: str
    ontology: str
    kind: str
    label: str
    support: int
    text: str
    variables: list[str]
    name_template: str
    definition_template: str
    usual_axioms: list[str]
    ranges: list[str]
    examples: list[str]


class Filler(TypedDict):
    id: str
    label: str | None


class TemplateTermRow(TypedDict):
    id: str
    label: str | None
    fillers: list[Filler]
    place: int


class NewTermRow(TypedDict):
    template: str | None
    ontology: str
    axioms: list[str]
    usual_axioms: list[str]
    slots: list[str]
    fillers: dict[str, str]
    name: str
    definition: str
    reasons: list[str]
    support: int
    examples: list[str]
    inferred_parents: list[Filler] | None


class ParentRow(TypedDict):
    id: str
    label: str
    confidence: float
    evidence: list[str]


class DuplicateTermRow(TypedDict):
    id: str
    curie: str
    label: str | None
    match: str
    obsolete: bool
