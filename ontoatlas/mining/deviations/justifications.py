"""Finds equivalent classes in a classification, and justifies its subsumptions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from ontoatlas.model.expression import PROPERTY_AXIOMS, Op
from ontoatlas.reasoning.justification import find_justification
from ontoatlas.reasoning.reasoner import Reasoner


def find_equivalent_classes(reasoner: Reasoner, classes: Iterable[int]) -> list[list[int]]:
    """Return the groups of two or more `classes` that subsume each other."""
    # Equivalent classes have the same subsumers, so only those with one checksum are compared.
    classes_by_checksum = defaultdict(list)
    for each in classes:
        subsumers = reasoner.get_subsumers(each)
        classes_by_checksum[len(subsumers), sum(subsumers)].append(each)
    groups = defaultdict(list)
    for candidates in classes_by_checksum.values():
        for each in candidates if len(candidates) > 1 else ():
            groups[frozenset(reasoner.get_subsumers(each))].append(each)
    return [group for group in groups.values() if len(group) > 1]


class Justifier:
    """Finds justifications among `axioms`, without reading all of them for each subsumption.

    `reasoner` must have classified the subclass, under `axioms` or a superset of them.
    """

    def __init__(self, reasoner: Reasoner, axioms: Sequence[int]) -> None:
        self._reasoner, self._concepts, self._axioms = reasoner, reasoner.concepts, axioms

    def justify_subsumption(
        self, subclass: int, superclass: int, excluded_axioms: Iterable[int] = ()
    ) -> list[int] | None:
        """Return a minimal set of axioms, none of `excluded_axioms`, that entails the
        subsumption; None if there is none.
        """
        axioms = self.select_applicable_axioms([subclass]).difference(excluded_axioms)
        return find_justification(self._concepts, sorted(axioms), subclass, superclass)

    def select_applicable_axioms(self, entities: Iterable[int]) -> set[int]:
        """Return the axioms whose premises hold for one of `entities` or of their successors."""
        concepts, reasoner = self._concepts, self._reasoner
        reached: set[int] = set()
        stack = [*entities, reasoner.thing]
        while stack:
            subsumers = reasoner.get_subsumers(stack.pop()) - reached
            reached |= subsumers
            for existential in reasoner.filter_existentials(subsumers):
                role, filler = concepts.operands[existential]
                conjuncts = (*concepts.get_conjuncts(filler), *reasoner.roles.get_ranges(role))
                stack += [filler, concepts.intern_node(Op.AND, *conjuncts)]
        return {
            axiom
            for concept in reached
            for premises, axiom in self._axioms_by_premise.get(concept, ())
            if reached.issuperset(premises)
        }

    @cached_property
    def _axioms_by_premise(self) -> dict[int, list[tuple[tuple[int, ...], int]]]:
        """Each axiom with the conjuncts that trigger it, under the least frequent of them."""
        concepts = self._concepts
        entries: list[tuple[tuple[int, ...], int]] = []
        for axiom in self._axioms:
            op, operands = concepts.op[axiom], concepts.operands[axiom]
            if op is Op.SUB_CLASS_OF:
                operands = operands[:1]
            elif op is Op.CLASS_ASSERTION:
                operands = operands[1:]
            elif op in PROPERTY_AXIOMS or op is Op.DISJOINT_UNION:
                operands = (self._reasoner.thing,)
            entries += [(concepts.get_conjuncts(operand), axiom) for operand in operands]
        counts = Counter(premise for premises, _ in entries for premise in premises)
        index = defaultdict(list)
        for premises, axiom in entries:
            index[min(premises, key=counts.__getitem__)].append((premises, axiom))
        return index
