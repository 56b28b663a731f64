"""Finds a superclass that contrasts with the label: "left ulna" under "right forelimb bone"."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.expectations import MIN_SUPPORT, estimate_error_probability
from ontoatlas.mining.deviations.finding import Finding, Rule
from ontoatlas.mining.deviations.names import LINKING_WORDS, Words, parse_name
from ontoatlas.mining.deviations.reporting import MAX_EXAMPLES, build_finding
from ontoatlas.model.expression import Op

_ERROR_RATE = 0.5
_MIN_CONFORMING_FRACTION = 0.9


class _Contrast(NamedTuple):
    """Two sibling classes whose labels differ in one word."""

    stated: int
    expected: int
    stated_word: str
    expected_word: str


def find_wrong_parents(context: OntologyContext) -> Iterator[Finding]:
    """Yield a finding where a term lacks the word that distinguishes its parent from a sibling of
    that parent, and has the sibling's word instead.

    Several such terms with another word in common follow a convention, and are not reported: HPO
    classifies the thumb's proximal phalanx with the middle phalanges.
    """
    label_of = context.names.label_of
    exceptions = list(_find_exceptions(context))
    terms_by_convention: dict[tuple[str, str, str], set[int]] = defaultdict(set)
    for term, (_, expected, stated_word, expected_word) in exceptions:
        for word in set(label_of[term].words) - set(label_of[expected].words) - LINKING_WORDS:
            terms_by_convention[stated_word, expected_word, word].add(term)
    exempt = set().union(*(t for t in terms_by_convention.values() if len(t) >= MIN_SUPPORT))
    for term, contrast in exceptions:
        stems = parse_name(contrast.stated_word).stems
        if term not in exempt and not context.is_in_text_definition(term, stems):
            yield from _report_contrast(context, term, contrast)


def _find_exceptions(context: OntologyContext) -> Iterator[tuple[int, _Contrast]]:
    """Yield each term that contrasts with a parent whose other subclasses have its word."""
    names = context.names
    for parent, children in context.children_of.items():
        if parent not in names.label_of or len(words := names.label_of[parent].words) < 2:
            continue
        for index, word in enumerate(words):
            exceptions = [each for each in children if word not in names.label_of[each].words]
            if 0 < len(exceptions) <= max(1, (1 - _MIN_CONFORMING_FRACTION) * len(children)):
                for term in exceptions:
                    for contrast in _find_contrasts(context, term, parent, index):
                        yield term, contrast


def _find_contrasts(
    context: OntologyContext, term: int, parent: int, index: int
) -> Iterator[_Contrast]:
    """Yield the siblings of `parent` whose label has a word of `term` at position `index`."""
    names = context.names
    words, stems = names.label_of[parent]
    for word in names.label_of[term].words:
        matches = names.concepts_by_label.get((*words[:index], word, *words[index + 1 :]), ())
        if len(matches) != 1 or word in LINKING_WORDS or (expected := matches[0]) == term:
            continue
        if (
            _is_aligned(names.label_of[expected].words, index, names.label_of[term].words)
            and not context.stated.get(parent, {})
            .keys()
            .isdisjoint(context.stated.get(expected, ()))
            and not context.are_related(expected, parent)
            and not context.are_related(expected, term)
            and stems[index] not in names.get_vocabulary(term)
        ):
            yield _Contrast(parent, expected, words[index], word)


def _is_aligned(parent_words: Words, index: int, term_words: Words) -> bool:
    """Return whether the word at `index` has the same role in both labels: the same word follows
    it, and the labels have their common words in one order.
    """
    if term_words[: len(parent_words)] == parent_words:
        # The whole label is a modifier, as in "stop codon read through".
        return False
    phrase = parent_words[index : index + 2]
    if len(phrase) == 1:
        return term_words[-2:] == parent_words[-2:]
    common = set(parent_words).intersection(term_words) - LINKING_WORDS
    left, right = (
        [*dict.fromkeys(w for w in ws if w in common)] for ws in (parent_words, term_words)
    )
    return left == right and (phrase[0], phrase[1]) in pairwise(term_words)


def _report_contrast(context: OntologyContext, term: int, contrast: _Contrast) -> Iterator[Finding]:
    concepts, label_of = context.concepts, context.names.label_of
    stated, expected, stated_word, expected_word = contrast
    conforming = [
        (child, parent)
        for parent, word in ((expected, expected_word), (stated, stated_word))
        for child in context.children_of.get(parent, ())
        if word in label_of[child].words
    ]
    child_count = sum(len(context.children_of.get(each, ())) for each in (stated, expected))
    axioms = context.stated[term][stated]
    if len(conforming) >= MIN_SUPPORT and all(
        concepts.operands[a] == (term, stated) for a in axioms
    ):
        yield build_finding(
            context,
            Rule.WRONG_PARENT,
            term,
            message=f"{len(conforming)} of {child_count} subclasses of "
            f"{context.format_concept(stated)} and {context.format_concept(expected)} have their "
            f"parent's word, '{stated_word}' or '{expected_word}'; this one has the other.",
            confidence=estimate_error_probability(
                _ERROR_RATE, (child_count - len(conforming) - 0.5) / child_count
            ),
            examples=conforming[:MAX_EXAMPLES],
            add=[concepts.intern_node(Op.SUB_CLASS_OF, term, expected)],
            remove=axioms,
        )
