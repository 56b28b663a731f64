"""Finds the ontologies that model a need, which is a short description such as "event"."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import pyarrow as pa

from ontoatlas.arrays.arrow import iter_tuples
from ontoatlas.mining.components.concepts import parse_concept
from ontoatlas.mining.components.matching import match_communities

SYNONYM_SCORE = 0.9
MIN_COVERING_SCORE = 0.6
"""A community with a lower `match_communities` score only mentions the need, or a part of it."""


class Evidence(NamedTuple):
    score: float
    text: str
    ontology: str


class Selection(NamedTuple):
    ontologies: tuple[str, ...]
    evidence_of: dict[str, Evidence]
    """The best evidence for each need that `ontologies` model."""

    @property
    def total_score(self) -> float:
        return sum(evidence.score for evidence in self.evidence_of.values())


def rank_selections(evidence_of: Mapping[str, Mapping[str, Evidence]]) -> list[Selection]:
    """Return each ontology in `evidence_of`, which is by need and then by ontology, and each pair
    that models more needs than either of the two. More needs come first, then single ontologies.
    """
    singles: dict[str, dict[str, Evidence]] = defaultdict(dict)
    for need, evidence_of_ontology in evidence_of.items():
        for ontology, evidence in evidence_of_ontology.items():
            singles[ontology][need] = evidence
    selections = [Selection((ontology,), singles[ontology]) for ontology in singles]
    for pair in combinations(sorted(singles), 2):
        left, right = (singles[ontology] for ontology in pair)
        if left.keys() - right.keys() and right.keys() - left.keys():
            best = {
                need: max(single[need] for single in (left, right) if need in single)
                for need in evidence_of
                if need in left or need in right
            }
            selections.append(Selection(pair, best))
    return sorted(
        selections,
        key=lambda s: (-len(s.evidence_of), len(s.ontologies), -s.total_score, s.ontologies),
    )


def find_need_evidence(
    need: str,
    communities: Mapping[str, tuple[str, str, str]],
    community_words: pa.Table,
    component_concepts: pa.Table,
    class_names: pa.Table,
) -> dict[str, Evidence]:
    """Return the best evidence that each ontology models `need`, if it has any.

    That is a class with the name or a synonym, a community of the component with that
    name, or a community that matches `need`. `communities` maps an id to its ontology, label and
    component.
    """
    key = parse_concept(need).key
    concepts = (
        list(iter_tuples(component_concepts, "source", "target")) if len(component_concepts) else []
    )
    components = {component for component, concept in concepts if concept == key}
    synonyms = {key} | {concept for component, concept in concepts if component in components}
    score_of = {
        community: score
        for community, (score, _) in match_communities(community_words, need).items()
        if score >= MIN_COVERING_SCORE
    }
    candidates = [
        Evidence(score_of.get(community, MIN_COVERING_SCORE), label, ontology)
        for community, (ontology, label, component) in communities.items()
        if community in score_of or component in components
    ]
    if len(class_names):
        candidates += [
            Evidence(1.0 if parse_concept(name).key == key else SYNONYM_SCORE, name, ontology)
            for ontology, name in iter_tuples(class_names, "ontology", "name")
            if parse_concept(name).key in synonyms
        ]
    return {evidence.ontology: evidence for evidence in sorted(candidates)}
