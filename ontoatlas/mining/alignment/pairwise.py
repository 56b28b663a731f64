"""Aligns two ontologies, or ranks the candidates of each source term."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints
from ontoatlas.mining.alignment.coherence import OntologyConstraints
from ontoatlas.mining.alignment.evidence import format_evidence
from ontoatlas.mining.alignment.groups import rank_within_groups
from ontoatlas.mining.alignment.mappings import (
    BROAD_MATCH,
    Row,
    build_accepted_row,
    build_proposed_row,
    get_confidence_sort_key,
)
from ontoatlas.mining.alignment.matcher import Matching
from ontoatlas.mining.alignment.selection import Candidate, find_accepted_mappings, select_alignment
from ontoatlas.mining.alignment.subsumption import propose_subsumptions
from ontoatlas.model.decisions import EXACT_MATCH, Decision

type ConstraintPair = tuple[OntologyConstraints, OntologyConstraints]


def compute_alignment(
    matching: Matching,
    constraints: ConstraintPair,
    min_confidence: float,
    decisions: Sequence[Decision] = (),
    one_to_one: bool = True,
    predicates: Collection[str] = (EXACT_MATCH,),
) -> tuple[list[Row], int]:
    """Return the mappings with `predicates`, and the number of pairs left out as incoherent."""
    scores = matching.compute_scores()
    selected, incoherent_count = select_alignment(
        list_candidates(matching, scores, min_confidence), *constraints, decisions, one_to_one
    )
    rows = _build_proposed_rows(
        matching, scores, np.array([candidate.pair_index for candidate in selected], np.int64)
    )
    if set(predicates) != {EXACT_MATCH}:
        rows += _build_subsumption_rows(matching, selected, decisions)
    rows = [
        row
        for row in rows
        if row["predicate_id"] in predicates and row["confidence"] >= min_confidence
    ]
    rows += _build_accepted_rows(matching, find_accepted_mappings(decisions, *constraints))
    return sorted(rows, key=get_confidence_sort_key), incoherent_count


def rank_candidates(
    matching: Matching,
    constraints: ConstraintPair,
    top: int,
    min_confidence: float,
    decisions: Sequence[Decision] = (),
) -> list[Row]:
    scores, pairs, iris = matching.compute_scores(), matching.pairs, matching.pool.iris
    is_eligible = scores >= min_confidence
    if settled := {decision.pair for decision in decisions if decision.is_conclusive}:
        endpoints = zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)
        is_eligible &= np.array(
            [frozenset((iris[left], iris[right])) not in settled for left, right in endpoints], bool
        )
    selected = np.flatnonzero(is_eligible)
    rows = _build_proposed_rows(
        matching, scores, selected[rank_within_groups(pairs.left[selected], scores[selected]) < top]
    )
    rows += _build_accepted_rows(matching, find_accepted_mappings(decisions, *constraints))
    rows.sort(key=lambda row: (row["subject_id"], get_confidence_sort_key(row)))
    return [
        row
        for _, term_rows in groupby(rows, itemgetter("subject_id"))
        for row in islice(term_rows, top)
    ]


def list_candidates(matching: Matching, scores: Floats, min_score: float) -> list[Candidate]:
    iris, pairs = matching.pool.iris, matching.pairs
    return [
        Candidate(iris[pairs.left[index]], iris[pairs.right[index]], scores[index], index)
        for index in np.flatnonzero(scores >= min_score).tolist()
    ]


def _build_subsumption_rows(
    matching: Matching, exact: Sequence[Candidate], decisions: Sequence[Decision]
) -> Iterator[Row]:
    """Yield the broad and narrow matches that `decisions` neither settle nor reject."""
    pool, label_by_iri = matching.pool, _get_labels_by_iri(matching)
    accepted = {decision.pair for decision in decisions if decision.accepted}
    matched = {iri for decision in decisions if decision.is_equivalence for iri in decision.pair}
    rejected = {decision.statement_key for decision in decisions if not decision.accepted}
    for narrower, broader, confidence, evidence in propose_subsumptions(matching, exact):
        mapping = Decision(pool.iris[narrower], BROAD_MATCH, pool.iris[broader], accepted=True)
        if (
            mapping.subject in matched
            or mapping.pair in accepted
            or mapping.statement_key in rejected
        ):
            continue
        if pool.side_of_term[narrower]:
            mapping = mapping.to_inverse()
        row = build_proposed_row(
            mapping.subject, mapping.object, confidence, [evidence], label_by_iri
        )
        yield row | {"predicate_id": mapping.predicate}


def _get_labels_by_iri(matching: Matching) -> dict[str, str]:
    return dict(zip(matching.pool.iris, matching.pool.labels, strict=True))


def _build_proposed_rows(matching: Matching, scores: Floats, selected: Ints) -> list[Row]:
    iris, pairs, label_by_iri = matching.pool.iris, matching.pairs, _get_labels_by_iri(matching)
    return [
        build_proposed_row(
            iris[pairs.left[index]],
            iris[pairs.right[index]],
            float(scores[index]),
            evidence,
            label_by_iri,
        )
        for index, evidence in zip(
            selected.tolist(), format_evidence(matching, selected), strict=True
        )
    ]


def _build_accepted_rows(matching: Matching, decisions: list[Decision]) -> list[Row]:
    label_by_iri = _get_labels_by_iri(matching)
    return [build_accepted_row(decision, label_by_iri) for decision in decisions]
