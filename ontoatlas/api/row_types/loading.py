"""The row types of loading."""

from typing import TypedDict


class OntologyRow(TypedDict):
    id: str
    syntax: str
    classes: int
    own_terms: int
    logical_axioms: int
    schema_links: int
    stages: list[str]
    iri: str | None


class LoadReportRow(TypedDict):
    ontology: str
    outcome: str
    count: int
    what: str
    examples: list[str]


class NamedQueryRow(TypedDict):
    name: str
    parameters: list[str]
    title: str
