"""Builds a finding's message, evidence and repair."""

from collections.abc import Iterable

from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.differences import Difference
from ontoatlas.mining.deviations.finding import Finding, Rule
from ontoatlas.model.expression import Op

MAX_EXAMPLES = 3


def build_finding(
    context: OntologyContext,
    rule: Rule,
    term: int,
    *,
    message: str,
    confidence: float,
    examples: Iterable[tuple[int, int]],
    add: Iterable[int] = (),
    remove: Iterable[int] = (),
    discriminator: int | None = None,
    group: str = "",
) -> Finding:
    """Return a finding on `term`. `examples` are conforming terms, each with its concept."""
    concepts, example_pairs = context.concepts, list(examples)
    return Finding(
        rule=rule,
        term=concepts.value[term],
        label=context.get_label(term),
        message=message,
        confidence=round(min(confidence, 0.99), 2),
        evidence=tuple(
            context.format_concept(_build_axiom(context, *example)) for example in example_pairs
        ),
        add=tuple(map(concepts.to_tree, add)),
        remove=tuple(map(concepts.to_tree, remove)),
        examples=tuple(concepts.value[example] for example, _ in example_pairs),
        discriminator="" if discriminator is None else context.format_canonical(discriminator),
        group=group,
    )


def build_error(
    context: OntologyContext,
    rule: Rule,
    term: int,
    message: str,
    justification: Iterable[int],
    *,
    discriminator: str = "",
    repair: tuple[int, int] | None = None,
) -> Finding:
    """Return a finding that `justification` proves. `repair` is an axiom and its replacement."""
    removed, added = ([context.concepts.to_tree(axiom)] for axiom in repair) if repair else ([], [])
    return Finding(
        rule=rule,
        term=context.concepts.value[term],
        label=context.get_label(term),
        message=message,
        confidence=1.0,
        evidence=tuple(map(context.format_concept, justification)),
        add=tuple(added),
        remove=tuple(removed),
        discriminator=discriminator,
    )


def build_replacements(
    context: OntologyContext, term: int, difference: Difference
) -> dict[int, int]:
    """Map each axiom of `term` that contains `difference.stated` to its corrected form."""
    concepts = context.concepts
    _, stated, expected = difference
    incorrect_axioms = [
        axiom
        for conjunct, axioms in context.stated[term].items()
        if conjunct == stated
        or (concepts.operands[stated] and stated in concepts.iter_subexpressions(conjunct))
        for axiom in axioms
    ]
    return {
        axiom: concepts.replace_concepts(axiom, {stated: expected}) for axiom in incorrect_axioms
    }


def _build_axiom(context: OntologyContext, term: int, concept: int) -> int:
    is_definition = concept in context.definitions.get(term, ())
    op = Op.EQUIVALENT_CLASSES if is_definition else Op.SUB_CLASS_OF
    return context.concepts.intern_node(op, term, concept)
