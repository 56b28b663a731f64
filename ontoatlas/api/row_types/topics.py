"""The row types of topics."""

from typing import Any, TypedDict


class TopicRow(TypedDict):
    rank: int
    label: str
    predicates: int
    datasets: int
    association: float
    dataset_names: list[str]
    method: str
    concept_names: list[str]
    predicate_names: list[str]
    id: str


class Concept(TypedDict):
    concept: str
    id: str
    label: str
    generic: bool


class TopicPredicateRow(TypedDict):
    predicate: str
    label: str
    core: bool
    dataset: str
    subjects: list[Concept]
    more_subjects: int
    objects: list[Concept]
    more_objects: int


class QueryGraph(TypedDict):
    nodes: list[dict[str, Any]]
    edges: list[dict[str, Any]]


class QuestionRow(TypedDict):
    position: int
    text: str
    dataset_names: list[str]
    spans_topics: bool
    mapped: bool
    sparql: str
    graph: QueryGraph
    id: str


class JoinRow(TypedDict):
    chain: str
    dataset_names: list[str]
    hops: int
    cost: float
    triples: int | None
    mapped: bool
    caveats: list[str]
    predicates: list[str]
    text: str
    sparql: str
    graph: QueryGraph
    id: str
