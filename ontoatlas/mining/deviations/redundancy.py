"""Finds the subclass axioms that the other axioms of the same term entail."""

from collections.abc import Iterator

from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.finding import Finding, Rule
from ontoatlas.mining.deviations.reporting import build_finding
from ontoatlas.model.expression import Op


def find_redundant_axioms(context: OntologyContext) -> Iterator[Finding]:
    """Yield subclass axioms that can all be removed without the loss of an entailment.

    An axiom that repeats a conjunct of the term's definition is an OBO convention, and stays.
    """
    concepts, reasoner = context.concepts, context.reasoner
    for term in context.terms:
        remaining = dict(context.stated[term])
        if len(remaining) < 2 or reasoner.is_unsatisfiable(term):
            continue
        for conjunct, axioms in context.stated[term].items():
            if len(axioms) > 1 or concepts.op[axioms[0]] is not Op.SUB_CLASS_OF:
                continue
            if concepts.operands[axioms[0]][1] != conjunct:
                continue
            for other in remaining.keys() - {conjunct}:
                if context.is_subsumed(other, conjunct) and not _depends_on(context, other, term):
                    del remaining[conjunct]
                    yield build_finding(
                        context,
                        Rule.REDUNDANT_AXIOM,
                        term,
                        message=f"It is asserted to be {context.format_concept(other)}, which "
                        f"entails {context.format_concept(conjunct)}.",
                        confidence=1.0,
                        examples=(),
                        remove=axioms,
                    )
                    break


def _depends_on(context: OntologyContext, concept: int, term: int) -> bool:
    """Return whether the axioms of `term` may contribute to the subsumers of `concept`."""
    reasoner = context.reasoner
    visited: set[int] = set()
    stack = [concept]
    while stack and term not in visited:
        subsumers = reasoner.get_subsumers(stack.pop()) - visited
        visited |= subsumers
        stack += [context.concepts.operands[e][1] for e in reasoner.filter_existentials(subsumers)]
    return term in visited
