"""Extracts syntactic ⊥-locality modules (Cuenca Grau, Horrocks, Kazakov and Sattler, 2008).

An axiom is local to a signature if it is a tautology when every class and property outside the
signature is empty. A module holds the other axioms, and so preserves all superclasses of its seeds.
The cases that the paper leaves open follow the OWL API, which ROBOT uses.
"""

from collections import defaultdict
from collections.abc import Iterable

from ontoatlas.model.expression import Op
from ontoatlas.model.vocabulary import NOTHING, THING
from ontoatlas.reasoning.concepts import Concepts

_ALWAYS_LOCAL = (Op.HAS_KEY, Op.DATATYPE_DEFINITION, Op.SAME_INDIVIDUAL, Op.DIFFERENT_INDIVIDUALS)


def extract_module(concepts: Concepts, axioms: Iterable[int], seeds: Iterable[int]) -> list[int]:
    """Return the ⊥-module of `axioms` for the entities `seeds`, in ascending order."""
    entities_of = {axiom: set(concepts.get_signature(axiom)) for axiom in axioms}
    axioms_of = defaultdict(list)
    for axiom, entities in entities_of.items():
        for entity in entities:
            axioms_of[entity].append(axiom)
    signature, module = set(seeds), set()
    evaluator = _LocalityEvaluator(concepts, signature)
    pending = set(entities_of)
    while pending:
        added_entities: set[int] = set()
        for axiom in pending:
            if not evaluator.is_local(axiom):
                module.add(axiom)
                added_entities |= entities_of[axiom] - signature
                signature |= entities_of[axiom]
        pending = {axiom for entity in added_entities for axiom in axioms_of[entity]} - module
    module.update(
        axiom
        for entity in signature
        if concepts.op[entity] is Op.INDIVIDUAL
        for axiom in axioms_of[entity]
        if concepts.op[axiom] in (Op.SAME_INDIVIDUAL, Op.DIFFERENT_INDIVIDUALS)
    )
    return sorted(module)


class _LocalityEvaluator:
    def __init__(self, concepts: Concepts, signature: set[int]) -> None:
        self._op, self._operands, self._value = concepts.op, concepts.operands, concepts.value
        self._signature = signature
        self._thing = concepts.intern_leaf(Op.CLASS, THING)
        self._nothing = concepts.intern_leaf(Op.CLASS, NOTHING)

    def is_local(self, axiom: int) -> bool:
        op, operands = self._op[axiom], self._operands[axiom]
        is_empty, is_universal = self._is_empty, self._is_universal
        match op:
            case Op.SUB_CLASS_OF | Op.DOMAIN | Op.RANGE:
                return is_empty(operands[0]) or is_universal(operands[1])
            case Op.EQUIVALENT_CLASSES | Op.EQUIVALENT_PROPERTIES | Op.INVERSE_PROPERTIES:
                return all(map(is_empty, operands)) or all(map(is_universal, operands))
            case Op.DISJOINT_CLASSES | Op.DISJOINT_PROPERTIES:
                # A single operand was stated to be disjoint from itself.
                return sum(not is_empty(operand) for operand in operands) < min(len(operands), 2)
            case Op.DISJOINT_UNION:
                return is_empty(operands[0]) and all(map(is_empty, self._operands[operands[1]]))
            case Op.CLASS_ASSERTION:
                return is_universal(operands[0])
            case Op.PROPERTY_ASSERTION | Op.REFLEXIVE | Op.RULE:
                return False
            case _:
                return op in _ALWAYS_LOCAL or is_empty(operands[0])

    def _is_empty(self, row: int) -> bool:
        op, operands = self._op[row], self._operands[row]
        match op:
            case Op.CLASS:
                return row == self._nothing or (row != self._thing and row not in self._signature)
            case Op.OBJECT_PROPERTY | Op.DATA_PROPERTY:
                return row not in self._signature
            case Op.AND | Op.SOME | Op.VALUE | Op.SELF | Op.INVERSE | Op.CHAIN:
                return any(map(self._is_empty, operands))
            case Op.OR:
                return all(map(self._is_empty, operands))
            case Op.NOT:
                return self._is_universal(operands[0])
            case Op.MIN | Op.EXACTLY:
                return not self._is_zero(operands[1]) and any(map(self._is_empty, operands))
            case _:
                return False

    def _is_universal(self, row: int) -> bool:
        op, operands = self._op[row], self._operands[row]
        match op:
            case Op.AND:
                return all(map(self._is_universal, operands))
            case Op.OR:
                return any(map(self._is_universal, operands))
            case Op.NOT:
                return self._is_empty(operands[0])
            case Op.ONLY:
                return self._is_empty(operands[0]) or self._is_universal(operands[1])
            case Op.MIN:
                return self._is_zero(operands[1])
            case Op.MAX:
                return any(map(self._is_empty, operands))
            case Op.EXACTLY:
                return self._is_zero(operands[1]) and any(map(self._is_empty, operands))
            case _:
                return row == self._thing

    def _is_zero(self, cardinality: int) -> bool:
        return self._value[cardinality] == "0"
