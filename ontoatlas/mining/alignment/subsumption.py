"""Proposes broad and narrow matches for the terms that have no exact match."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ontoatlas.mining.alignment.contrasts import ContrastKind, compare_name_details
from ontoatlas.mining.alignment.matcher import Matching
from ontoatlas.mining.alignment.name_extraction import INEXACT_KINDS, Name, NameKind
from ontoatlas.mining.alignment.normalization import LOW_WEIGHT_WORDS
from ontoatlas.mining.alignment.selection import Candidate

# These confidences are fixed, because no reference alignment here has subsumptions.
_SCOPED_SYNONYM, _SPECIALIZED_NAME, _SUPPORTED_NAME, _MATCHED_PARENT_SCALE = 0.85, 0.4, 0.8, 0.75
_MIN_COVERAGE, _MIN_ANCESTOR_SUPPORT = 0.96, 0.5


class Subsumption(NamedTuple):
    """`narrower` and `broader` are indices in the term pool."""

    narrower: int
    broader: int
    confidence: float
    evidence: str


def propose_subsumptions(matching: Matching, exact: Sequence[Candidate]) -> list[Subsumption]:
    """Return the best broader term for each term outside the alignment `exact`, and every pair
    that a synonym's scope states.
    """
    pairs = matching.pairs
    match_by_term = {}
    for candidate in exact:
        left, right = int(pairs.left[candidate.pair_index]), int(pairs.right[candidate.pair_index])
        match_by_term[left], match_by_term[right] = (right, candidate), (left, candidate)
    stated: list[Subsumption] = []
    best_by_term: dict[int, Subsumption] = {}
    proposals = [*_compare_names(matching), *_inherit_matches(matching, match_by_term)]
    for proposal in sorted(proposals, key=lambda proposal: -proposal.confidence):
        if proposal.confidence == _SCOPED_SYNONYM:
            if match_by_term.get(proposal.narrower, [None])[0] != proposal.broader:
                stated.append(proposal)
                best_by_term[proposal.narrower] = proposal
        elif proposal.narrower not in match_by_term:
            best_by_term.setdefault(proposal.narrower, proposal)
    return sorted({*stated, *best_by_term.values()})


def _compare_names(matching: Matching) -> Iterator[Subsumption]:
    """Yield the pairs with a broad or narrow synonym, or with a name that qualifies the other."""
    pairs, index, features = matching.pairs, matching.index, matching.features
    is_contained = np.maximum(pairs.left_coverage, pairs.right_coverage) >= _MIN_COVERAGE
    is_contained &= ~matching.pool.is_individual[pairs.left] & (matching.modifiers < 0)
    contained = np.flatnonzero(is_contained)
    # Among equal confidences, the more similar name is the more specific broader term.
    for pair in contained[np.argsort(-pairs.similarity[contained], kind="stable")].tolist():
        ends = [
            (int(pairs.left[pair]), index.names[pairs.left_name[pair]]),
            (int(pairs.right[pair]), index.names[pairs.right_name[pair]]),
        ]
        has_support = features["parents"][pair] >= _MIN_ANCESTOR_SUPPORT
        for (term, name), (counterpart, counterpart_name) in (ends, ends[::-1]):
            if counterpart_name.kind in INEXACT_KINDS or counterpart_name.derivation:
                continue
            if name.kind in INEXACT_KINDS and set(name.words) == set(counterpart_name.words):
                evidence = f"'{name.text}' is a {name.kind} of '{matching.pool.labels[term]}'"
                if name.kind is NameKind.BROAD:
                    yield Subsumption(term, counterpart, _SCOPED_SYNONYM, evidence)
                elif name.kind is NameKind.NARROW:
                    yield Subsumption(counterpart, term, _SCOPED_SYNONYM, evidence)
            elif _is_specialization(name, counterpart_name):
                evidence = f"'{name.text}' qualifies '{counterpart_name.text}'"
                if has_support:
                    yield Subsumption(
                        term, counterpart, _SUPPORTED_NAME, evidence + ", and ancestors match"
                    )
                elif not features["other_subject"][pair] and not features["other_parents"][pair]:
                    yield Subsumption(term, counterpart, _SPECIALIZED_NAME, evidence)


def _is_specialization(name: Name, general: Name) -> bool:
    """Return whether `name` is `general` with modifiers before it or a number after it."""
    if name.kind is not NameKind.LABEL or not set(general.words) < set(name.words):
        return False
    contrast = compare_name_details(name, general)
    if contrast and contrast.kind is not ContrastKind.NUMBER:
        return False
    words = [word for word in name.words if not word.isdecimal() and word != "type"]
    is_phrase = any(word in LOW_WEIGHT_WORDS for word in set(words) - set(general.words))
    return words[-1:] == list(general.words[-1:]) and not is_phrase


def _inherit_matches(
    matching: Matching, match_by_term: dict[int, tuple[int, Candidate]]
) -> Iterator[Subsumption]:
    """Yield each term with the exact match of its parent."""
    pool = matching.pool
    children, parents = pool.build_adjacency("parents").nonzero()
    for child, parent in zip(children.tolist(), parents.tolist(), strict=True):
        if parent in match_by_term and pool.is_described[child] and not pool.is_individual[child]:
            match, candidate = match_by_term[parent]
            evidence = f"its parent '{pool.labels[parent]}' is an exact match"
            yield Subsumption(
                child,
                match,
                round(_MATCHED_PARENT_SCALE * float(candidate.score), 6),
                evidence,
            )
