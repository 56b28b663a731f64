"""The row types of components."""

from typing import TypedDict


class ComponentRow(TypedDict):
    label: str
    spread: int
    size: int
    keywords: list[str]
    description: str
    ontologies: list[str]
    frames: list[str]
    cohesion: float
    id: str


class ComponentTreeRow(TypedDict):
    id: str
    label: str
    spread: int
    size: int
    parent: str | None


class CommunityRow(TypedDict):
    label: str
    ontology: str
    component: str
    size: int
    links: int
    terms: list[str]
    senses: list[str]
    id: str
    component_id: str


class _Match(TypedDict):
    score: float
    matched: list[str]


class CommunityMatchRow(_Match, CommunityRow):
    """The rows when `like` is given."""


class CoverageRow(TypedDict):
    ontologies: list[str]
    covered: int
    score: float
    needs: list[str]
    missing: list[str]
    evidence: list[str]


class ImplementationRow(TypedDict):
    ontology: str
    label: str
    fit: float
    size: int
    links: int
    terms: list[str]
    id: str


class LinkRow(TypedDict):
    text: str
    subject: str
    property: str
    filler: str
    subject_label: str
    property_label: str
    filler_label: str
    filler_kind: str
