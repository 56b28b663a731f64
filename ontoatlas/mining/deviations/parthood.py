"""Finds `is_a` written for `part_of`: "arm skin" as a subclass of "arm"."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.expectations import MIN_SUPPORT, estimate_error_probability
from ontoatlas.mining.deviations.finding import Finding, Rule
from ontoatlas.mining.deviations.lexical_rules import Affixes
from ontoatlas.mining.deviations.names import LINKING_WORDS, Span, format_label_pattern
from ontoatlas.mining.deviations.reporting import MAX_EXAMPLES, build_finding
from ontoatlas.model.expression import Op

_ERROR_RATE = 0.6


def find_parents_that_are_wholes(context: OntologyContext) -> Iterator[Finding]:
    """Yield a finding where a term is a subclass of the class that its label names as a modifier,
    while terms with the same other words are part of theirs.
    """
    concepts = context.concepts
    parts: dict[Affixes, dict[int, int]] = defaultdict(dict)
    subclasses: dict[Affixes, list[tuple[int, int, Span]]] = defaultdict(list)
    for term in context.terms:
        for conjunct in context.stated[term]:
            operands = concepts.operands[conjunct]
            if concepts.op[conjunct] is Op.CLASS:
                if mention := _find_modifier(context, term, conjunct):
                    subclasses[mention[0]].append((term, conjunct, mention[1]))
            elif concepts.op[conjunct] is Op.SOME and operands[0] in context.part_of_properties:
                mention = _find_modifier(context, term, operands[1])
                if mention and not context.is_subsumed(term, operands[1]):
                    parts[mention[0]][term] = conjunct
    for affixes, exceptions in subclasses.items():
        if len(conforming := parts.get(affixes, {})) >= MIN_SUPPORT:
            for exception in exceptions:
                yield from _report_parent(context, *exception, conforming, len(exceptions))


def _find_modifier(context: OntologyContext, term: int, named: int) -> tuple[Affixes, Span] | None:
    """Return the other words and the span of `named` in the label of `term`, unless it is the
    label's head: a "lower back" can be a "back".
    """
    label_of = context.names.label_of
    if named not in label_of:
        return None
    words, size = label_of[term].words, len(label_of[named].words)
    if len(words) <= size:
        return None
    # In "regulation of cell cycle process", the last word belongs to the prepositional phrase.
    if words[:size] == label_of[named].words and LINKING_WORDS.isdisjoint(words[: size + 1]):
        return Affixes((), words[size:]), (0, size)
    if words[-size:] == label_of[named].words and words[-size - 1] in LINKING_WORDS:
        return Affixes(words[:-size], ()), (len(words) - size, len(words))
    return None


def _is_plausible_genus(
    context: OntologyContext, term: int, parent: int, conforming: dict[int, int]
) -> bool:
    """Return whether the text definition of `term` starts with `parent`, or most `conforming`
    terms have a parent whose label has its last word.
    """
    label_of = context.names.label_of
    last_word = label_of[parent].words[-1]
    similar_count = sum(
        any(p in label_of and last_word in label_of[p].words for p in context.stated[each])
        for each in conforming
    )
    return parent in context.get_gloss(term).genera or similar_count > len(conforming) / 2


def _find_genus(
    context: OntologyContext, term: int, span: Span, conforming: dict[int, int]
) -> int | None:
    """Return the class that the label of `term` names outside `span`, if it subsumes most
    `conforming` terms: "skin" for "arm skin".
    """
    words = context.names.label_of[term].words
    head = words[span[1] :] or words[: span[0] - 1]
    for genus in context.names.concepts_by_label.get(head, ()):
        if sum(context.is_subsumed(each, genus) for each in conforming) > len(conforming) / 2:
            return genus
    return None


def _report_parent(
    context: OntologyContext,
    term: int,
    parent: int,
    span: Span,
    conforming: dict[int, int],
    exception_count: int,
) -> Iterator[Finding]:
    concepts = context.concepts
    axioms = context.stated[term][parent]
    if any(concepts.operands[axiom] != (term, parent) for axiom in axioms):
        return
    if _is_plausible_genus(context, term, parent, conforming):
        return
    prop = concepts.operands[next(iter(conforming.values()))][0]
    restriction = concepts.intern_node(Op.SOME, prop, parent)
    member_count = len(conforming) + exception_count
    stated = context.stated[term]
    is_stated = restriction in stated
    added, removed = [] if is_stated else [restriction], list(axioms)
    is_only_parent = all(concepts.op[each] is not Op.CLASS or each == parent for each in stated)
    if is_only_parent and (genus := _find_genus(context, term, span, conforming)) is not None:
        added.append(genus)
        # The editor may have swapped the two relations.
        swapped = concepts.intern_node(Op.SOME, prop, genus)
        removed += (a for a in stated.get(swapped, ()) if concepts.operands[a] == (term, swapped))
    yield build_finding(
        context,
        Rule.IS_A_FOR_PART_OF,
        term,
        message=f"{len(conforming)} of {member_count} terms named "
        f"'{format_label_pattern(context.get_label(term), {span: 'X'})}' have "
        f"{context.format_concept(prop)} some X; this one is a subclass of "
        f"{context.format_concept(parent)}{'' if is_stated else ' instead'}.",
        confidence=estimate_error_probability(_ERROR_RATE, (exception_count - 0.5) / member_count),
        examples=islice(conforming.items(), MAX_EXAMPLES),
        add=[concepts.intern_node(Op.SUB_CLASS_OF, term, each) for each in added],
        remove=removed,
    )
