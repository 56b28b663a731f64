"""Scores the superclasses that labels imply, with the parent ranker's confirmation."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow.compute as pc

from ontoatlas.arrays.arrow import to_string_array
from ontoatlas.lexicon.wordnet import load_wordnet
from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.finding import Finding, Rule
from ontoatlas.mining.deviations.parameters import load_parameters
from ontoatlas.mining.deviations.parent_candidates import (
    Derivation,
    ParentCandidate,
    find_parent_candidates,
)
from ontoatlas.mining.deviations.reporting import MAX_EXAMPLES, build_finding
from ontoatlas.mining.parents.ranker import ParentRanker
from ontoatlas.model.expression import Op
from ontoatlas.model.ontology import ImportContext

LOG_ODDS_MARGIN = 0.9
"""Subtracted from the fitted log odds, so that the default confidence means a precision of 0.8."""
_MAX_EXCESS_EXCEPTIONS = 3
_MAX_NEIGHBOURS = 8
_MIN_RANKER_CONFIDENCE = 0.001
_MAX_CODE_LETTERS = 2
_MAX_NOUN_WORDS = 3
# A candidate is passed to the ranker only if a ranker confidence of 1 would bring it this far.
_MIN_ATTAINABLE_CONFIDENCE = 0.7


class ParentFeatures(NamedTuple):
    constant: float
    same_change_log_odds: float
    parent_has_subclasses: float
    parent_is_defined: float
    parent_is_one_word: float
    change_has_code: float
    """A changed word is a number or a symbol, as in "V D J cluster"."""
    change_is_noun: float
    """The changed words name a class, so the label may be a part: "sclerotome somite 8"."""
    omits_inner_noun: float
    """The omitted word heads a compound: "adenine (nucleotide) transport"."""
    change_in_asserted_parent: float
    """Another parent accounts for the changed words, so the term is in an intersection."""
    ranker_log_confidence: float = math.log(_MIN_RANKER_CONFIDENCE)


def find_missing_parents(context: OntologyContext) -> Iterator[Finding]:
    """Yield a finding for each plausible `ParentCandidate`."""
    candidates = select_candidates(context)
    features = [extract_features(context, candidate) for candidate in candidates]
    promising = [
        index
        for index, each in enumerate(features)
        if _predict_confidence(each._replace(ranker_log_confidence=0)) >= _MIN_ATTAINABLE_CONFIDENCE
    ]
    scores = score_with_ranker(context, [candidates[index] for index in promising])
    for index, score in zip(promising, scores, strict=True):
        features[index] = features[index]._replace(ranker_log_confidence=score)
    for candidate, each in zip(candidates, features, strict=True):
        yield _report_candidate(context, candidate, _predict_confidence(each))


def select_candidates(context: OntologyContext) -> list[ParentCandidate]:
    """Return the candidates, except where most labels that imply the parent are exceptions."""
    return [
        each
        for each in find_parent_candidates(context)
        if each.same_parent_exception_count <= len(each.same_parent) + _MAX_EXCESS_EXCEPTIONS
    ]


def extract_features(context: OntologyContext, candidate: ParentCandidate) -> ParentFeatures:
    """Return the features of `candidate`, without the ranker's."""
    names, (parent, derivation, replaced, _) = context.names, candidate.match
    return ParentFeatures(
        constant=1,
        same_change_log_odds=math.log(
            (len(candidate.same_change) + 1) / (candidate.same_change_exception_count + 1)
        ),
        parent_has_subclasses=parent in context.superclasses,
        parent_is_defined=parent in context.definitions,
        parent_is_one_word=len(names.label_of[parent].words) == 1,
        change_has_code=any(len(w) <= _MAX_CODE_LETTERS or not w.isalpha() for w in replaced),
        change_is_noun=any(
            replaced[-size:] in names.concepts_by_label for size in range(1, _MAX_NOUN_WORDS + 1)
        ),
        omits_inner_noun=derivation is Derivation.OMISSION
        and not load_wordnet().get_senses(replaced[0], "a"),
        change_in_asserted_parent=any(
            each in names.label_of and set(replaced) <= set(names.label_of[each].words)
            for each in context.stated[candidate.term]
        ),
    )


def score_with_ranker(
    context: OntologyContext, candidates: Sequence[ParentCandidate]
) -> list[float]:
    """Return the logarithm of the ranker's confidence in each of `candidates`.

    The ranker indexes only the neighbourhood of the candidates, which holds their competitors.
    """
    if not candidates:
        return []
    iri_of, ontology = context.concepts.value, context.ontology
    iris = to_string_array(iri_of[each] for each in _find_neighbourhood(context, candidates))
    terms = ontology.known_terms.filter(pc.is_in(ontology.known_terms["iri"], iris))
    import_context = ImportContext(parents=ontology.import_context.parents)
    ranker = ParentRanker(replace(ontology, terms=terms, import_context=import_context))
    pairs = [(iri_of[each.term], iri_of[each.match.parent]) for each in candidates]
    parents_by_term = defaultdict(list)
    for term, parent in pairs:
        parents_by_term[term].append(parent)
    confidence_of = {
        (term, score.iri): score.confidence
        for term, scores in ranker.rank_existing_terms(parents_by_term, limit=0).items()
        for score in scores
    }
    return [math.log(confidence_of.get(pair, 0) + _MIN_RANKER_CONFIDENCE) for pair in pairs]


def _find_neighbourhood(
    context: OntologyContext, candidates: Sequence[ParentCandidate]
) -> set[int]:
    """Return the terms of `candidates`, their asserted and implied parents, and some children."""
    op, children_of = context.concepts.op, context.children_of
    parents = {each.match.parent for each in candidates}
    parents.update(p for each in candidates for p in context.stated[each.term] if op[p] is Op.CLASS)
    siblings = (child for p in parents for child in children_of.get(p, [])[:_MAX_NEIGHBOURS])
    return {*parents, *siblings, *(each.term for each in candidates)}


def _predict_confidence(features: ParentFeatures) -> float:
    weights = load_parameters().parent_weights
    log_odds = math.sumprod(map(weights.__getitem__, features._fields), features)
    return 1 / (1 + math.exp(LOG_ODDS_MARGIN - log_odds))


def _report_candidate(
    context: OntologyContext, candidate: ParentCandidate, confidence: float
) -> Finding:
    term, (parent, derivation, replaced, replacement) = candidate.term, candidate.match
    changed = f"'{' '.join(replaced)}'"
    if derivation is Derivation.ANALOGY:
        reason = f"{changed} is a subclass of '{' '.join(replacement)}', so by analogy this is"
    else:
        reason = f"Without {changed}, the label is that of"
    examples = [*candidate.same_change, *((each, parent) for each in candidate.same_parent)]
    support = ""
    if count := len(candidate.same_change):
        total = count + candidate.same_change_exception_count + 1
        support = f" {count} of {total} pairs of labels that differ so are subclass and superclass."
    return build_finding(
        context,
        Rule.MISSING_PARENT,
        term,
        message=f"{reason} {context.format_concept(parent)}, which is not its superclass, even by "
        f"inference.{support}",
        confidence=confidence,
        examples=examples[:MAX_EXAMPLES],
        add=[context.concepts.intern_node(Op.SUB_CLASS_OF, term, parent)],
    )
