"""The row types of regularities."""

from typing import TypedDict


class RegularityRow(TypedDict):
    id: str
    ontology: str
    kind: str
    text: str
    example: str
    variables: list[str]
    instantiations: int
    own_instantiations: int
    generalisations: int
    relational: bool
    folded: bool


class TermRegularityRow(TypedDict):
    id: str
    ontology: str
    kind: str
    text: str
    variable: str
    instantiations: int


class AxiomRow(TypedDict):
    id: str
    text: str


class TermClusterRow(TypedDict):
    id: str
    ontology: str
    label: str
    text: str
    kind: str
    size: int
    own_terms: int
    homogeneity: float
    coverage: float
    generalisations: int
    instantiations: int
    single_axioms: int | None


class UniformityRow(TypedDict):
    ontology: str
    verdict: str
    policy: str
    axioms: int
    clusters: int
    clustered_terms: int
    generalisations: int
    super_generalisations: int
    instantiations: int
    generalisations_per_cluster: float
    instantiations_per_generalisation: float
    coverage: float
    homogeneity: float
    reason: str | None


class KeywordTermRow(TypedDict):
    ontology: str
    term: str
    label: str
    reference: str | None
    cluster: str | None
    cluster_label: str | None
    role_groups: bool


class KeywordMeasuresRow(TypedDict):
    ontology: str
    qualifier: str | None
    qualifier_label: str | None
    terms: int
    starting_with_it: int
    stated: int
    inherited: int
    missing: int
    clusters: int
    unclustered: int
    generalisations: int
    generalisations_with_qualifier: int
    instantiations: int
    instantiations_with_qualifier: int
    terms_with_role_groups: int
    clusters_with_role_groups: int
