"""Finds the repairs that would make a class unsatisfiable, or equivalent to another."""

from collections.abc import Iterator, Sequence

from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.finding import Finding
from ontoatlas.mining.deviations.justifications import Justifier
from ontoatlas.model.expression import Op
from ontoatlas.reasoning.concepts import Concepts
from ontoatlas.reasoning.reasoner import Reasoner
from ontoatlas.reasoning.taxonomy import find_individuals

# In a smaller ontology a new classification is fast, whereas an extension of the previous one can
# take many passes over a cycle of dependencies.
_MIN_AXIOMS_TO_EXTEND = 20_000

type _Violation = list[tuple[int, int]]
"""The (subclass, superclass) pairs that must not all be entailed."""


def find_unsafe_repairs(context: OntologyContext, findings: Sequence[Finding]) -> set[int]:
    """Return the indices of the `findings` to reject, so that the others can be applied together.

    The ontology is classified once with every added axiom. Entailment is monotonic, so a subset of
    the repairs is then safe too. Of the repairs in a justification, the last in `findings` is
    rejected.
    """
    concepts = context.concepts
    added = [set(map(concepts.intern_tree, finding.add)) for finding in findings]
    # These are rejected first, because an unsatisfiable class can make thousands of others so.
    rejected = {i for i, finding in enumerate(findings) if _contradicts_its_term(context, finding)}
    added = [set() if index in rejected else axioms for index, axioms in enumerate(added)]
    if not any(added):
        return rejected
    new_axioms = sorted(set().union(*added))
    reasoner = _classify_with_axioms(context, new_axioms)
    justifier = Justifier(reasoner, [*context.axioms, *new_axioms])
    excluded_axioms: set[int] = set()
    # The most general classes come first, because their justifications are the shortest.
    violations = sorted(
        _find_violations(context, reasoner), key=lambda v: len(reasoner.get_subsumers(v[0][0]))
    )
    if not violations:
        return rejected
    module = justifier.select_applicable_axioms(each for v in violations for each, _ in v)
    # Chains make classification slow and are rarely involved, so a first pass goes without them.
    for ignored in ({axiom for axiom in module if _is_chain_axiom(concepts, axiom)}, set[int]()):
        pending = violations
        while pending := _filter_violations(concepts, module - excluded_axioms - ignored, pending):
            support = _justify_violation(justifier, pending[0], excluded_axioms | ignored)
            involved = [index for index, each in enumerate(added) if each & support]
            # An added axiom never coexists with the axiom that its own repair removes.
            replaced = {a.to_canonical() for index in involved for a in findings[index].remove}
            if stale := {a for a in support if concepts.to_tree(a).to_canonical() in replaced}:
                excluded_axioms |= stale
            elif involved:
                excluded_axioms |= (culprits := added[involved[-1]] & support)
                rejected.update(index for index in involved if added[index] & culprits)
            else:
                del pending[0]
    return rejected


def _classify_with_axioms(context: OntologyContext, new_axioms: list[int]) -> Reasoner:
    if len(context.axioms) >= _MIN_AXIOMS_TO_EXTEND:
        return context.reasoner.classify_with_axioms(new_axioms)
    reasoner = Reasoner(context.concepts, [*context.axioms, *new_axioms], named_only=True)
    reasoner.classify_concepts(
        [reasoner.thing, *context.classes, *find_individuals(context.concepts)]
    )
    return reasoner


def _contradicts_its_term(context: OntologyContext, finding: Finding) -> bool:
    """Return whether the repair only adds axioms, and their two sides have no common instance."""
    concepts, reasoner = context.concepts, context.reasoner
    for axiom in () if finding.remove else finding.add:
        operands = list(map(concepts.intern_tree, axiom.operands))
        intersection = concepts.intern_node(Op.AND, *operands)
        reasoner.classify_concepts([intersection])
        if reasoner.is_unsatisfiable(intersection) and not reasoner.is_unsatisfiable(operands[0]):
            return True
    return False


def _is_chain_axiom(concepts: Concepts, axiom: int) -> bool:
    return (
        concepts.op[axiom] is Op.TRANSITIVE or concepts.op[concepts.operands[axiom][0]] is Op.CHAIN
    )


def _filter_violations(
    concepts: Concepts, axioms: set[int], violations: list[_Violation]
) -> list[_Violation]:
    """Return those of `violations` that `axioms` entail."""
    reasoner = Reasoner(concepts, axioms, named_only=True)
    reasoner.classify_concepts(each for violation in violations for each, _ in violation)
    return [v for v in violations if all(b in reasoner.get_subsumers(a) for a, b in v)]


def _find_violations(context: OntologyContext, reasoner: Reasoner) -> Iterator[_Violation]:
    """Yield the unsatisfiabilities and equivalences that `reasoner` adds to those of `context`."""
    concepts, previous = context.concepts, context.reasoner
    for entity in [*context.classes, *find_individuals(concepts)]:
        subsumers, known = reasoner.get_subsumers(entity), previous.get_subsumers(entity)
        if previous.is_unsatisfiable(entity):
            continue
        for subsumer in sorted(subsumers - known):
            if subsumer == reasoner.nothing:
                yield [(entity, subsumer)]
            elif concepts.op[subsumer] is Op.CLASS and entity in reasoner.get_subsumers(subsumer):
                yield [(entity, subsumer), (subsumer, entity)]


def _justify_violation(
    justifier: Justifier, violation: _Violation, excluded_axioms: set[int]
) -> set[int]:
    """Return axioms that entail all of `violation`; empty if one subsumption no longer holds."""
    support: set[int] = set()
    for subclass, superclass in violation:
        justification = justifier.justify_subsumption(subclass, superclass, excluded_axioms)
        if justification is None:
            return set()
        support.update(justification)
    return support
