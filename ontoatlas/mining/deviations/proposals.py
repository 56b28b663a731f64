"""Proposes a definition for each label, with the probability that the editors would write it.

Each defined term is a training example: its label is parsed as if it had no definition. The weights
fitted on those parses score the parses of the undefined terms.
"""

import math
from collections import Counter
from collections.abc import Iterable, Set
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from ontoatlas.arrays.indexing import Floats
from ontoatlas.mining.conditional_logit import ChoiceSets
from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.label_templates import LabelParse, LabelTemplate, LabelTemplates
from ontoatlas.mining.deviations.names import MatchKind
from ontoatlas.mining.deviations.parameters import load_parameters
from ontoatlas.model.expression import Op


class Features(NamedTuple):
    """The features of a candidate definition."""

    constant: float
    template_odds: float
    template_support: float
    genus_stated: float
    genus_entailed: float
    differentia_stated: float
    differentia_entailed: float
    has_no_parent: float
    conflicting_filler_stated: float
    omitted_restrictions: float
    by_synonym: float
    by_form: float
    by_completion: float
    by_partial_match: float
    by_usage: float
    by_elimination: float
    unmatched_words: float
    usage_for: float
    usage_against: float
    genus_frequency: float
    pairing_frequency: float
    differentia_frequency: float
    genus_in_gloss: float
    conflicting_genus_in_gloss: float
    gloss_extra_words: float


_PRIOR_PRECISION = 2.0
_MIN_TEMPLATE_PRECISION = 0.03
_MAX_MATCHES_PER_EXAMPLE = 15
_MIN_NARROWED_SUPPORT = 3


class Proposal(NamedTuple):
    term: int
    parse: LabelParse
    probability: float
    """The probability that this is the term's definition, given that it has one."""
    is_entailed: bool
    """Whether the term's other axioms entail that this definition subsumes it."""
    conforming_count: int
    """The number of other defined terms that match the template and have its definition."""
    comparable_count: int
    """The number of other defined terms whose label matches the template."""
    is_narrowed: bool
    """Whether the two counts include only terms whose other axioms match the template too."""


class TrainingSet(NamedTuple):
    """The proposals for an ontology's defined terms, each made without the term's definition."""

    proposals: list[Proposal]
    choice_sets: ChoiceSets
    labels: Floats
    """1 for each proposal that is its term's definition, else 0."""


type _CountKey = tuple[LabelTemplate, bool]
"""A template, and whether only its entailed parses are counted."""


class _Candidate(NamedTuple):
    parse: LabelParse
    is_entailed: bool


def _get_count_keys(candidates: Iterable[_Candidate]) -> set[_CountKey]:
    return {
        (candidate.parse.template, flag)
        for candidate in candidates
        for flag in (False, candidate.is_entailed)
    }


def _estimate_precision(conforming_count: int, comparable_count: int) -> float:
    return conforming_count / (comparable_count + 2)


def build_training_set(context: OntologyContext) -> TrainingSet:
    """Return the examples on which `propose_definitions` fits its weights."""
    return _CandidateScorer(LabelTemplates(context)).parse_defined_terms()


def propose_definitions(context: OntologyContext) -> list[Proposal]:
    """Return the most probable proposal for each term that has one, whether defined or not."""
    scorer = _CandidateScorer(LabelTemplates(context))
    training_proposals, training_sets, labels = scorer.parse_defined_terms()
    scorer.templates.select_templates(scorer.has_min_precision)
    undefined = [term for term in context.terms if term not in context.definitions]
    query_proposals, query_sets = scorer.build_choice_sets(
        {term: scorer.find_candidates(term) for term in undefined}
    )
    prior_mean = np.array(Features(**load_parameters().prior_mean), float)
    # The matrices have few columns, so more BLAS threads would only busy-wait.
    with threadpool_limits(1):
        weights = training_sets.fit_weights(labels, prior_mean, _PRIOR_PRECISION)
        probabilities = np.concatenate(
            [each.predict_probabilities(weights) for each in (training_sets, query_sets)]
        )
    best: dict[int, Proposal] = {}
    for proposal, probability in zip(
        training_proposals + query_proposals, probabilities.tolist(), strict=True
    ):
        if proposal.term not in best or probability > best[proposal.term].probability:
            best[proposal.term] = proposal._replace(probability=probability)
    return list(best.values())


class _CandidateScorer:
    def __init__(self, templates: LabelTemplates) -> None:
        self.templates, self.context = templates, templates.context
        self.match_counts: Counter[_CountKey] = Counter()
        self.correct_counts: Counter[_CountKey] = Counter()
        self.term_of_body = {
            b: term for term, bodies in self.context.definitions.items() for b in bodies
        }
        self.fragment_counts = Counter(
            fragment for body in self.term_of_body for fragment in self._get_fragments(body)
        )

    def parse_defined_terms(self) -> TrainingSet:
        """Return the training set, and count each template's matches. Call it once."""
        definitions = self.context.definitions
        candidates_of = {}
        for term in self.context.terms:
            if term in definitions:
                candidates_of[term] = self.find_candidates(term)
                self._update_counts(term, candidates_of[term])
        proposals, choice_sets = self.build_choice_sets(candidates_of)
        labels = [proposal.parse.body in definitions[proposal.term] for proposal in proposals]
        return TrainingSet(proposals, choice_sets, np.array(labels, float))

    def find_candidates(self, term: int) -> list[_Candidate]:
        """Return the label parses of `term` that would not make it equivalent to another term."""
        context, is_entailed_by = self.context, self.context.reasoner.is_entailed
        parses = list(self.templates.parse_label(term))
        subsumers = context.get_subsumers_without_definition(term) if parses else set()
        entailment_of_body: dict[int, bool | None] = {}
        candidates = []
        for parse in parses:
            body = parse.body
            if body not in entailment_of_body:
                entailment_of_body[body] = is_entailed_by(subsumers, body)
                if (
                    self.term_of_body.get(body, term) != term
                    or term in parse.template.constants
                    or (
                        entailment_of_body[body]
                        and any(context.is_subsumed(p, body) for p in context.necessary[term])
                    )
                ):
                    entailment_of_body[body] = None
            is_entailed = entailment_of_body[body]
            if is_entailed is not None:
                candidates.append(_Candidate(parse, is_entailed))
        return candidates

    def _update_counts(self, term: int, candidates: list[_Candidate]) -> None:
        bodies = self.context.definitions[term]
        self.match_counts.update(_get_count_keys(candidates))
        self.correct_counts.update(
            _get_count_keys(candidate for candidate in candidates if candidate.parse.body in bodies)
        )
        for template in {parse.template for parse, is_entailed in candidates if not is_entailed}:
            # A template with many spurious matches only costs time, so require axioms that support
            # them.
            if self.match_counts[template, False] > _MAX_MATCHES_PER_EXAMPLE * len(
                template.examples
            ):
                template.require_axiom_support()

    def has_min_precision(self, template: LabelTemplate) -> bool:
        """Return whether `template` is correct often enough to be applied to undefined terms."""
        keys = ((template, False), (template, True))
        return any(
            _estimate_precision(self.correct_counts[key], self.match_counts[key])
            >= _MIN_TEMPLATE_PRECISION
            for key in keys
        )

    def build_choice_sets(
        self, candidates_of: dict[int, list[_Candidate]]
    ) -> tuple[list[Proposal], ChoiceSets]:
        proposals: list[Proposal] = []
        rows, group_sizes = [], []
        for term, candidates in candidates_of.items():
            competing = self._select_proposals(term, candidates)
            if competing:
                subsumers = self.context.get_subsumers_without_definition(term)
                rows += [self._compute_features(proposal, subsumers) for proposal in competing]
                group_sizes.append(len(competing))
                proposals += competing
        features = np.array(rows, float).reshape(-1, len(Features._fields))
        return proposals, ChoiceSets(
            features, np.repeat(np.arange(len(group_sizes)), np.array(group_sizes, int))
        )

    def _select_proposals(self, term: int, candidates: list[_Candidate]) -> list[Proposal]:
        """Return one proposal for each distinct definition, from the most precise template."""
        bodies = self.context.definitions.get(term, {})
        own_keys = _get_count_keys(
            candidate for candidate in candidates if candidate.parse.body in bodies
        )
        best: dict[int, tuple[tuple[float, int], Proposal]] = {}
        for parse, is_entailed in candidates:
            key = (parse.template, True)
            if (
                not is_entailed
                or self.correct_counts[key] - (key in own_keys) < _MIN_NARROWED_SUPPORT
            ):
                key = (parse.template, False)
            conforming_count = self.correct_counts[key] - (key in own_keys)
            comparable_count = self.match_counts[key] - bool(bodies)
            rank = (_estimate_precision(conforming_count, comparable_count), -sum(parse.matches))
            if rank[0] >= _MIN_TEMPLATE_PRECISION and (
                parse.body not in best or rank > best[parse.body][0]
            ):
                is_narrowed = self.match_counts[key] < self.match_counts[parse.template, False]
                proposal = Proposal(
                    term, parse, 0, is_entailed, conforming_count, comparable_count, is_narrowed
                )
                best[parse.body] = (rank, proposal)
        return [proposal for _, proposal in best.values()]

    def _get_fragments(self, body: int) -> list[tuple[int, ...]]:
        """Return the conjuncts of `body`, and its pairs of a genus and a property."""
        operands = self.context.concepts.operands
        conjuncts = self.context.concepts.get_conjuncts(body)
        genera = [conjunct for conjunct in conjuncts if not operands[conjunct]]
        pairs = {(genus, operands[p][0]) for genus in genera for p in conjuncts if operands[p]}
        return [*((conjunct,) for conjunct in conjuncts), *pairs]

    def _compute_features(self, proposal: Proposal, subsumers: Set[int]) -> Features:
        context, term, parse = self.context, proposal.term, proposal.parse
        concepts, names = context.concepts, context.names
        operands, stated = concepts.operands, context.necessary[term]
        conjuncts = concepts.get_conjuncts(parse.body)
        genera = [conjunct for conjunct in conjuncts if not operands[conjunct]]
        differentia = [conjunct for conjunct in conjuncts if operands[conjunct]]
        omitted = [p for p in stated if concepts.op[p] is Op.SOME and p not in conjuncts]
        properties = {
            operands[conjunct][0] for conjunct in differentia if conjunct not in subsumers
        }
        own_fragments = [
            fragment
            for body in context.definitions.get(term, ())
            for fragment in self._get_fragments(body)
        ]

        def compute_log_frequency(fragments: list[tuple[int, ...]]) -> float:
            return math.log1p(
                min(
                    [
                        self.fragment_counts[fragment] - own_fragments.count(fragment)
                        for fragment in fragments
                    ],
                    default=0,
                )
            )

        gloss = context.get_gloss(term)
        is_in_gloss = any(genus in gloss.genera for genus in genera)
        uses_for, uses_against, unmatched_words = [], 0.0, 0.0
        for (start, end), filler, match in zip(*parse[2:], strict=True):
            uses = self.templates.usage.count_usage_excluding(
                term, names.label_of[term].stems[start:end]
            )
            count = uses.pop(filler, 0)
            uses_for.append(math.log1p(count))
            uses_against += math.log1p(sum(uses.values()) / (count + 1))
            if match is MatchKind.PARTIAL:
                unmatched_words += 1 - names.compute_label_overlap(filler, term)
        return Features(
            constant=1,
            template_odds=math.log(
                (proposal.conforming_count + 0.5)
                / (proposal.comparable_count - proposal.conforming_count + 0.5)
            ),
            template_support=math.log(proposal.conforming_count),
            genus_stated=all(genus in stated for genus in genera),
            genus_entailed=subsumers >= set(genera),
            differentia_stated=all(conjunct in stated for conjunct in differentia),
            differentia_entailed=proposal.is_entailed
            or all(context.reasoner.is_entailed(subsumers, conjunct) for conjunct in differentia),
            has_no_parent=all(operands[conjunct] for conjunct in stated),
            conflicting_filler_stated=any(
                operands[conjunct][0] in properties for conjunct in omitted
            ),
            omitted_restrictions=math.log1p(len(omitted)),
            by_synonym=parse.matches.count(MatchKind.SYNONYM),
            by_form=parse.matches.count(MatchKind.FORM),
            by_completion=parse.matches.count(MatchKind.COMPLETION),
            by_partial_match=parse.matches.count(MatchKind.PARTIAL),
            by_usage=parse.matches.count(MatchKind.USAGE),
            by_elimination=parse.matches.count(MatchKind.UNNAMED),
            unmatched_words=unmatched_words,
            usage_for=min(uses_for),
            usage_against=uses_against,
            genus_frequency=compute_log_frequency([(genus,) for genus in genera]),
            pairing_frequency=compute_log_frequency(
                [(g, operands[p][0]) for g in genera for p in differentia]
            ),
            differentia_frequency=compute_log_frequency([(conjunct,) for conjunct in differentia]),
            genus_in_gloss=is_in_gloss,
            conflicting_genus_in_gloss=bool(gloss.genera) and not is_in_gloss,
            gloss_extra_words=math.log1p(gloss.extra_word_count) * (not proposal.is_entailed),
        )
