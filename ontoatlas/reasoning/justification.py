"""Finds a justification: a minimal set of axioms that entails a subsumption."""

from collections.abc import Callable, Sequence

from ontoatlas.model.expression import Op
from ontoatlas.reasoning.concepts import Concepts
from ontoatlas.reasoning.locality import extract_module
from ontoatlas.reasoning.reasoner import Reasoner
from ontoatlas.reasoning.taxonomy import check_consistency, find_individuals

_PREFIX_GROWTH_FACTOR = 4


def find_justification(
    concepts: Concepts, axioms: Sequence[int], subclass: int, superclass: int
) -> list[int] | None:
    """Return one justification in `axioms` for the named classes `subclass` ⊑ `superclass`.

    Return None if that is not entailed. The search is QuickXplain (Junker, 2004) over the module of
    `subclass`. Axioms are ordered by their distance from `subclass`, which favours short proofs.
    """
    module = extract_module(concepts, axioms, [subclass])
    individuals = find_individuals(concepts)

    def is_sufficient(subset: Sequence[int]) -> bool:
        reasoner = Reasoner(concepts, subset, named_only=True)
        reasoner.classify_concepts([subclass])
        return (
            reasoner.is_entailed(reasoner.get_subsumers(subclass), superclass)
            or reasoner.is_unsatisfiable(subclass)
            or not check_consistency(reasoner, individuals)
        )

    prefix = _find_sufficient_prefix(_sort_by_distance(concepts, module, subclass), is_sufficient)
    if prefix is None:
        return None
    required = [] if is_sufficient([]) else _minimize_axioms([], prefix, is_sufficient)
    return _sort_by_distance(concepts, required, subclass)


def _find_sufficient_prefix(
    axioms: list[int], is_sufficient: Callable[[list[int]], bool]
) -> list[int] | None:
    """Return a short prefix of `axioms` that suffices, by exponential search; None if none does.

    QuickXplain prefers earlier axioms, so it finds the same subset in every such prefix.
    """
    length = _PREFIX_GROWTH_FACTOR
    while not is_sufficient(axioms[:length]):
        if length >= len(axioms):
            return None
        length *= _PREFIX_GROWTH_FACTOR
    return axioms[:length]


def _minimize_axioms(
    background: list[int], candidates: list[int], is_sufficient: Callable[[list[int]], bool]
) -> list[int]:
    """Return a minimal subset of `candidates` that suffices together with `background`.

    `background` alone must not suffice.
    """
    if len(candidates) == 1:
        return candidates
    left, right = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
    if is_sufficient(background + left):
        return _minimize_axioms(background, left, is_sufficient)
    required_right = _minimize_axioms(background + left, right, is_sufficient)
    if is_sufficient(background + required_right):
        return required_right
    return _minimize_axioms(background + required_right, left, is_sufficient) + required_right


def _sort_by_distance(concepts: Concepts, axioms: list[int], start: int) -> list[int]:
    """Return `axioms` in breadth-first order from `start`, through the classes that they share."""
    classes_of = {axiom: concepts.get_named_entities(axiom) for axiom in axioms}
    axioms_of: dict[int, list[int]] = {}
    for axiom, entities in classes_of.items():
        is_inclusion = concepts.op[axiom] is Op.SUB_CLASS_OF
        subjects = (
            concepts.get_named_entities(concepts.operands[axiom][0]) if is_inclusion else entities
        )
        for entity in subjects:
            axioms_of.setdefault(entity, []).append(axiom)
    ordered: dict[int, None] = {}
    queue = [start]
    for entity in queue:
        for axiom in axioms_of.pop(entity, ()):
            if axiom not in ordered:
                ordered[axiom] = None
                queue += classes_of[axiom]
    return list(ordered | dict.fromkeys(axioms))
