"""The row types of terms."""

from typing import TypedDict

from ontoatlas.api.row_types.item import Item


class TermRow(TypedDict):
    id: str
    curie: str
    label: str | None
    kind: str


class SearchRow(TermRow):
    obsolete: bool
    ontologies: list[str]
    matched: str
    field: str
    score: float


class TreeRow(TypedDict):
    id: str
    curie: str
    label: str | None
    obsolete: bool
    link: str | None
    children: int


class RootPathRow(TreeRow):
    depth: int
    repeated: bool


class TermDescriptionRow(TermRow):
    obsolete: bool
    definition: str | None
    synonyms: list[str]
    xrefs: list[str]
    comment: str | None
    exact_synonyms: list[str]
    broad_synonyms: list[str]
    narrow_synonyms: list[str]
    related_synonyms: list[str]
    translations: list[str]
    translation_languages: list[str]
    subsets: list[str]
    alt_ids: list[str]
    replaced_by: list[Item]
    defined_in: list[str]
    mentioned_in: list[str]
    replaces: list[Item]
    parents: list[Item]
    children: list[Item]
    equivalents: list[Item]
    disjoint_with: list[Item]
    related_concepts: list[Item]
    types: list[Item]
    instances: list[Item]
    domains: list[Item]
    ranges: list[Item]
    axioms: list[Item]
    relations: list[Item]
    used_by: list[Item]
    domain_of: list[Item]
    range_of: list[Item]
    uses: list[Item]
    annotations: list[Item]
    mappings: list[Item]
    candidates: list[Item]
    findings: list[Item]
    templates: list[Item]
    patterns: list[Item]
    clusters: list[Item]
    components: list[Item]
    topics: list[Item]
    totals: dict[str, int]
