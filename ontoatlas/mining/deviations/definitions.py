"""Finds terms whose logical definition is missing, or differs from the one their label predicts."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.differences import (
    Difference,
    find_single_difference,
    get_innermost_filler,
)
from ontoatlas.mining.deviations.expectations import MIN_SUPPORT, estimate_error_probability
from ontoatlas.mining.deviations.finding import DEFAULT_CONFIDENCE, Finding, Rule
from ontoatlas.mining.deviations.label_templates import SLOT_NAMES, LabelTemplate
from ontoatlas.mining.deviations.names import MatchKind, format_label_pattern
from ontoatlas.mining.deviations.proposals import Proposal, propose_definitions
from ontoatlas.mining.deviations.reporting import MAX_EXAMPLES, build_finding, build_replacements
from ontoatlas.model.expression import Op

_MIN_LIKELY_PROBABILITY = 0.5
_MIN_INEXACT_MATCH_FACTOR = 0.55
_TARGET_PRECISION = 0.95
_PRECISION_PSEUDOCOUNT = 10
_ERROR_RATE = 0.25
# If a label matches inexactly, or a filler has no label, the stated definition may be correct.
_AMBIGUITY_FACTOR = 0.6
_FULL_CONFIDENCE_BASE_RATE = 0.6
_SAMPLE_SIZE = 10


def check_definitions(context: OntologyContext) -> Iterator[Finding]:
    proposals = propose_definitions(context)
    base_rates = _DefinitionBaseRates(context, proposals)
    reliability = [
        _estimate_reliability(context, proposals, is_entailed) for is_entailed in (False, True)
    ]
    proposed_bodies = set()
    for proposal in sorted(proposals, key=lambda each: (-each.probability, each.term)):
        if proposal.term in context.definitions:
            yield from _check_stated_definition(context, proposal)
        elif proposal.parse.body not in proposed_bodies and not _has_equivalent_class(
            context, proposal.term
        ):
            proposed_bodies.add(proposal.parse.body)
            confidence = (
                proposal.probability
                * _compute_support_factor(proposal)
                * _compute_match_factor(context, proposal, reliability[proposal.is_entailed])
                * reliability[proposal.is_entailed]
                * base_rates.estimate_defined_probability(proposal)
            )
            if proposal.conforming_count > 1:
                yield _report_missing_definition(context, proposal, confidence)


class _DefinitionBaseRates:
    """How often terms with similar proposals are defined.

    A proposal's probability is conditional on the term having a definition.
    """

    def __init__(self, context: OntologyContext, proposals: list[Proposal]) -> None:
        likely = [each for each in proposals if each.probability >= _MIN_LIKELY_PROBABILITY]
        self._total_counts = Counter(map(self._get_group_key, likely))
        self._defined_counts = Counter(
            self._get_group_key(p) for p in likely if p.term in context.definitions
        )

    def estimate_defined_probability(self, proposal: Proposal) -> float:
        if proposal.is_entailed and max(proposal.parse.matches) <= MatchKind.FORM:
            return 1.0
        group_key = self._get_group_key(proposal)
        defined_fraction = (self._defined_counts[group_key] + 0.5) / max(
            self._total_counts[group_key], 1
        )
        return min(1.0, defined_fraction / _FULL_CONFIDENCE_BASE_RATE)

    @staticmethod
    def _get_group_key(proposal: Proposal) -> tuple[LabelTemplate, bool, bool]:
        is_named = max(proposal.parse.matches) <= MatchKind.FORM
        return proposal.parse.template, proposal.is_entailed, is_named


def _estimate_reliability(
    context: OntologyContext, proposals: list[Proposal], is_entailed: bool
) -> float:
    """Return a factor below 1 if stated definitions often differ from confident `proposals`."""
    outcomes = [
        each.parse.body in context.definitions[each.term]
        for each in proposals
        if each.term in context.definitions
        and each.is_entailed == is_entailed
        and each.probability >= DEFAULT_CONFIDENCE
    ]
    precision = (sum(outcomes) + _PRECISION_PSEUDOCOUNT) / (len(outcomes) + _PRECISION_PSEUDOCOUNT)
    return min(1.0, precision / _TARGET_PRECISION)


def _compute_match_factor(
    context: OntologyContext, proposal: Proposal, reliability: float
) -> float:
    """Return a factor below 1 if `proposal` matches inexactly: editors often leave such terms
    undefined.

    A class with no label cannot be compared with the term's label, so its factor depends on
    `reliability` alone.
    """
    names, parse = context.names, proposal.parse
    is_labelled = all(
        each in names.label_of for each in context.concepts.get_named_entities(parse.body)
    )
    factor = 1.0 if is_labelled else reliability**2
    for filler, match in zip(parse.fillers, parse.matches, strict=True):
        if match >= MatchKind.PARTIAL and filler in names.label_of:
            overlap = names.compute_label_overlap(filler, proposal.term)
            factor = min(
                factor, _MIN_INEXACT_MATCH_FACTOR + (1 - _MIN_INEXACT_MATCH_FACTOR) * overlap
            )
    return factor


def _has_equivalent_class(context: OntologyContext, term: int) -> bool:
    """Return whether `term` is equivalent to another class, which counts as a definition."""
    get_subsumers = context.reasoner.get_subsumers
    return any(term in get_subsumers(conjunct) for conjunct in context.stated[term])


def _report_missing_definition(
    context: OntologyContext, proposal: Proposal, confidence: float
) -> Finding:
    term, body = proposal.term, proposal.parse.body
    return build_finding(
        context,
        Rule.MISSING_DEFINITION,
        term,
        message=f"{_describe_template(context, proposal)}; this one has no logical definition.",
        confidence=confidence,
        examples=_select_examples(context, proposal),
        add=[context.concepts.intern_node(Op.EQUIVALENT_CLASSES, term, body)],
        group=_format_template(context, proposal),
    )


def _check_stated_definition(context: OntologyContext, proposal: Proposal) -> Iterator[Finding]:
    concepts, term, body = context.concepts, proposal.term, proposal.parse.body
    if len(context.definitions[term]) > 1 or body in context.definitions[term]:
        return
    [(stated, axiom)] = context.definitions[term].items()
    conjuncts, expected_conjuncts = (
        set(concepts.get_conjuncts(stated)),
        set(concepts.get_conjuncts(body)),
    )
    if difference := find_single_difference(concepts, stated, body):
        confidence = _estimate_definition_error_probability(context, proposal, difference)
        # Where other terms often differ from the template, so may this one.
        confidence = min(
            confidence, (proposal.conforming_count + 1) / (proposal.comparable_count + 1)
        )
        if context.is_deliberate(term, difference):
            confidence *= _AMBIGUITY_FACTOR
        rule, problem = difference.rule, f"has {context.format_concept(difference.stated)}"
        problem += f" in place of {context.format_concept(difference.expected)}"
        changes = build_replacements(context, term, difference)
        if not concepts.operands[difference.stated]:
            changes = {axiom: concepts.replace_concepts(axiom, {stated: body})}
    elif conjuncts < expected_conjuncts and not context.is_subsumed(term, body):
        confidence = min(proposal.probability, _estimate_error_probability_from_counts(proposal))
        missing = concepts.intern_node(Op.AND, *expected_conjuncts - conjuncts)
        rule, problem = Rule.MISSING_RESTRICTION, f"lacks {context.format_concept(missing)}"
        changes = {axiom: concepts.replace_concepts(axiom, {stated: body})}
    else:
        return
    if confidence and proposal.conforming_count >= MIN_SUPPORT:
        yield build_finding(
            context,
            rule,
            term,
            message=f"{_describe_template(context, proposal)}; this one {problem}.",
            confidence=confidence,
            examples=_select_examples(context, proposal),
            add=changes.values(),
            remove=changes,
        )


def _estimate_definition_error_probability(
    context: OntologyContext, proposal: Proposal, difference: Difference
) -> float:
    """Return the probability that the stated definition is wrong, and not the label parse."""
    concepts, term, parse = context.concepts, proposal.term, proposal.parse
    rule, stated, expected = difference
    if context.reasoner.is_entailed(context.reasoner.get_subsumers(stated), expected):
        return 0.0
    if rule is not Rule.WRONG_FILLER:
        return _estimate_error_probability_from_counts(proposal)
    stated_filler, expected_filler = (
        get_innermost_filler(concepts, stated),
        get_innermost_filler(concepts, expected),
    )
    if not context.is_unconnected(term, difference):
        return 0.0
    if stated_filler not in context.names.label_of:
        return proposal.probability * _AMBIGUITY_FACTOR
    is_corroborated = context.reasoner.is_entailed(
        context.get_subsumers_without_definition(term), stated
    )
    if proposal.is_entailed and not is_corroborated:
        return proposal.probability
    match = dict(zip(parse.fillers, parse.matches, strict=True)).get(expected_filler)
    compute_overlap = context.names.compute_label_overlap
    is_unambiguous = match in (MatchKind.LABEL, MatchKind.COMPLETION) or (
        match is None
        and compute_overlap(expected_filler, term) > compute_overlap(stated_filler, term)
    )
    if is_unambiguous and concepts.operands[stated]:
        return max(
            _estimate_error_probability_from_counts(proposal),
            proposal.probability * _compute_support_factor(proposal),
        )
    return proposal.probability * _AMBIGUITY_FACTOR


def _estimate_error_probability_from_counts(proposal: Proposal) -> float:
    exception_count = proposal.comparable_count - proposal.conforming_count
    return estimate_error_probability(
        _ERROR_RATE, (exception_count + 0.5) / (proposal.comparable_count + 1)
    )


def _compute_support_factor(proposal: Proposal) -> float:
    """Return a factor that discounts few examples, more so if `proposal` is not entailed."""
    return proposal.conforming_count / (
        proposal.conforming_count + (0.25 if proposal.is_entailed else 0.75)
    )


def _format_template(context: OntologyContext, proposal: Proposal) -> str:
    shape = context.format_concept(proposal.parse.template.shape)
    for name in SLOT_NAMES:
        shape = shape.replace(f"?{name}", name)
    return shape


def _describe_template(context: OntologyContext, proposal: Proposal) -> str:
    slots = dict(zip(proposal.parse.spans, SLOT_NAMES, strict=False))
    label = format_label_pattern(context.get_label(proposal.term), slots)
    total = proposal.comparable_count + (proposal.term in context.definitions)
    narrowed = " with axioms like this one's" if proposal.is_narrowed else ""
    shape = _format_template(context, proposal)
    counts = f"{proposal.conforming_count} of {total}"
    return f"{counts} defined terms named '{label}'{narrowed} are {shape}"


def _select_examples(context: OntologyContext, proposal: Proposal) -> Iterator[tuple[int, int]]:
    """Return conforming terms with their definitions, first those whose label names each filler."""
    template, compute_overlap = proposal.parse.template, context.names.compute_label_overlap
    sample = islice((term for term in template.examples if term != proposal.term), _SAMPLE_SIZE)

    def compute_min_overlap(term: int) -> float:
        return min(compute_overlap(filler, term) for filler in template.examples[term])

    best = sorted(sample, key=compute_min_overlap, reverse=True)[:MAX_EXAMPLES]
    return ((term, next(iter(context.definitions[term]))) for term in best)
