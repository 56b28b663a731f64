"""Selects the final alignment of two ontologies from their candidate pairs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ontoatlas.mining.alignment.coherence import CoherenceChecker, OntologyConstraints
from ontoatlas.mining.alignment.repair import find_incoherent_mappings
from ontoatlas.model.decisions import Decision

DEFAULT_CONFIDENCE = 0.35
_MAX_SELECTION_ROUNDS = 3


class Candidate(NamedTuple):
    source: str
    target: str
    score: float
    pair_index: int
    """The index of this candidate in the caller's pairs."""


class Selection(NamedTuple):
    candidates: list[Candidate]
    incoherent_count: int
    """The number of candidates that were left out to keep the merged ontologies coherent."""


def find_accepted_mappings(
    decisions: Iterable[Decision], source: OntologyConstraints, target: OntologyConstraints
) -> list[Decision]:
    """Return the accepted `decisions` between `source` and `target`, oriented that way."""
    oriented = (
        decision
        if decision.subject in source.described_iris and decision.object in target.described_iris
        else decision.to_inverse()
        for decision in decisions
        if decision.accepted
    )
    return [
        mapping
        for mapping in oriented
        if mapping.subject in source.described_iris and mapping.object in target.described_iris
    ]


def select_alignment(
    candidates: Iterable[Candidate],
    source: OntologyConstraints,
    target: OntologyConstraints,
    decisions: Sequence[Decision] = (),
    one_to_one: bool = True,
) -> Selection:
    """Select `candidates` greedily by score, skipping those that conflict with earlier ones, and
    repair the result with the reasoner.

    Mappings accepted in `decisions` take precedence and are not in the result. With `one_to_one`, a
    term is matched once.
    """
    settled = {decision.pair for decision in decisions if decision.is_conclusive}
    accepted = [
        (decision.subject, decision.object)
        for decision in find_accepted_mappings(decisions, source, target)
        if decision.is_equivalence
    ]
    ranked = sorted(
        (candidate for candidate in candidates if frozenset(candidate[:2]) not in settled),
        key=lambda candidate: (-candidate.score, sorted(candidate[:2])),
    )
    for _ in range(_MAX_SELECTION_ROUNDS):
        checker = CoherenceChecker(source, target)
        selected, blocked_scores, conflict_count = _select_greedily(
            ranked, accepted, checker, one_to_one
        )
        # A mapping that alone excludes several good ones is probably wrong, so it goes last.
        costly = {each for each in selected if blocked_scores[each[:2]] > 2 * each.score}
        if not costly:
            break
        ranked.sort(key=costly.__contains__)
    mappings = [*accepted, *(candidate[:2] for candidate in selected)]
    removed = find_incoherent_mappings(source.ontology, target.ontology, mappings, len(accepted))
    coherent = [each for index, each in enumerate(selected, len(accepted)) if index not in removed]
    return Selection(coherent, conflict_count + len(removed))


def _select_greedily(
    ranked: list[Candidate],
    accepted: list[tuple[str, str]],
    checker: CoherenceChecker,
    one_to_one: bool,
) -> tuple[list[Candidate], dict[tuple[str, str], float], int]:
    """Return the selected candidates, the total score that each mapping alone excluded as
    incoherent, and the number of excluded candidates.
    """
    sources, targets = {source for source, _ in accepted}, {target for _, target in accepted}
    for mapping in accepted:
        checker.add_mapping(*mapping)
    selected, conflict_count = [], 0
    blocked_scores: dict[tuple[str, str], float] = defaultdict(float)
    for candidate in ranked:
        source, target = candidate.source, candidate.target
        if one_to_one and (source in sources or target in targets):
            continue
        if source != target and (conflicts := checker.find_conflicts(source, target)):
            conflict_count += 1
            if len(conflicts) == 1:
                blocked_scores[conflicts.pop()] += candidate.score
        else:
            checker.add_mapping(source, target)
            sources.add(source)
            targets.add(target)
            selected.append(candidate)
    return selected, blocked_scores, conflict_count
