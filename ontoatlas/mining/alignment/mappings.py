"""Mappings as rows with SSSOM's column names."""

from collections.abc import Mapping
from typing import Any

from ontoatlas.model.decisions import EXACT_MATCH, Decision
from ontoatlas.model.vocabulary import SEMAPV, SKOS

Row = dict[str, Any]


BROAD_MATCH, NARROW_MATCH = SKOS + "broadMatch", SKOS + "narrowMatch"
MATCHED, CURATED = SEMAPV + "CompositeMatching", SEMAPV + "ManualMappingCuration"
CANDIDATE_CAP_NOTE = "Low-scoring candidate pairs that were not stored"
SCREENING_NOTE = "Pairs of ontologies not compared, having no name or identifier in common"
LANGUAGE_NOTE = "Pairs of ontologies that have no language in common"
"""The prefixes of the notes that the stage can emit although it stores candidates."""
COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "object_id", "object_label"),
    *("mapping_justification", "confidence", "evidence"),
)


def build_proposed_row(
    subject_iri: str,
    object_iri: str,
    confidence: float,
    evidence: list[str],
    label_by_iri: Mapping[str, str],
) -> Row:
    cells = (
        subject_iri,
        label_by_iri.get(subject_iri),
        EXACT_MATCH,
        object_iri,
        label_by_iri.get(object_iri),
    )
    return dict(zip(COLUMNS, (*cells, MATCHED, confidence, evidence), strict=True))


def build_accepted_row(decision: Decision, label_by_iri: Mapping[str, str]) -> Row:
    confidence = 1.0 if decision.confidence is None else decision.confidence
    evidence = [describe_acceptance(decision)]
    row = build_proposed_row(decision.subject, decision.object, confidence, evidence, label_by_iri)
    return row | {"predicate_id": decision.predicate, "mapping_justification": CURATED}


def describe_acceptance(decision: Decision) -> str:
    """Return the evidence phrase for the accepted `decision`."""
    return f"accepted by a curator as {decision.predicate_curie}"


def get_confidence_sort_key(row: Row) -> tuple[float, str, str]:
    return -row["confidence"], row["subject_id"], row["object_id"]
