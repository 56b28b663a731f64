"""Removes the mappings with which the OWL 2 EL reasoner finds a new unsatisfiable class."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np

from ontoatlas.arrays.arrow import to_lookup_dict
from ontoatlas.model.expression import OP_OF_KIND, Op
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.vocabulary import NOTHING
from ontoatlas.reasoning.concepts import Concepts
from ontoatlas.reasoning.knowledge_base import KnowledgeBase
from ontoatlas.reasoning.locality import extract_module
from ontoatlas.reasoning.reasoner import Reasoner
from ontoatlas.reasoning.taxonomy import find_individuals, find_leaves

_NEGATIVE_OPS = (Op.DISJOINT_CLASSES, Op.DISJOINT_UNION, Op.NOT, Op.DIFFERENT_INDIVIDUALS)
_AXIOM_OP_BY_LEAF_OP = {
    Op.CLASS: Op.EQUIVALENT_CLASSES,
    Op.OBJECT_PROPERTY: Op.EQUIVALENT_PROPERTIES,
    Op.DATA_PROPERTY: Op.EQUIVALENT_PROPERTIES,
    Op.INDIVIDUAL: Op.SAME_INDIVIDUAL,
}
_CONCEPTS_PER_ROUND = 20


def can_be_unsatisfiable(ontology: Ontology) -> bool:
    """Return whether `ontology` or an import has a construct that can entail `owl:Nothing`."""
    return any(
        np.isin(source.expressions.op, _NEGATIVE_OPS).any()
        or source.expressions.value_of_leaf.index(NOTHING).as_py() >= 0
        for source in filter(None, [ontology, ontology.imported])
    )


def find_incoherent_mappings(
    source: Ontology, target: Ontology, mappings: Sequence[tuple[str, str]], fixed_count: int = 0
) -> set[int]:
    """Return the indices of the `mappings` to remove, so that they make nothing unsatisfiable.

    `mappings` are equivalences between IRIs, most confident first, and of each conflict the last
    is removed. The first `fixed_count` stay, and what they make unsatisfiable is not repaired.
    """
    if len(mappings) == fixed_count or not any(map(can_be_unsatisfiable, (source, target))):
        return set()
    knowledge_base = KnowledgeBase(source, target)
    concepts = knowledge_base.concepts
    index_by_axiom = _intern_mappings(concepts, source, target, mappings)
    proposed = [axiom for axiom, index in index_by_axiom.items() if index >= fixed_count]
    background = [*knowledge_base.axioms, *index_by_axiom.keys() - set(proposed)]
    checked = [*find_leaves(concepts, [Op.CLASS]), *find_individuals(concepts)]
    unsatisfiable = _find_unsatisfiable(concepts, [*background, *proposed], checked)
    if unsatisfiable:
        known = set(_find_unsatisfiable(concepts, background, unsatisfiable))
        unsatisfiable = [concept for concept in unsatisfiable if concept not in known]
    axioms, removed, is_proposed = [*background, *proposed], set(), set(proposed)
    while unsatisfiable:
        axioms = extract_module(concepts, axioms, unsatisfiable)
        batch = unsatisfiable[:_CONCEPTS_PER_ROUND]
        batch_module = extract_module(concepts, axioms, batch)
        while batch:
            module = extract_module(concepts, batch_module, batch[:1])
            suspects = sorted(is_proposed.intersection(module), key=index_by_axiom.__getitem__)
            rest = [axiom for axiom in module if axiom not in is_proposed]
            culprit = _find_last_of_conflict(concepts, rest, suspects, batch[0])
            removed.add(culprit)
            batch_module = [axiom for axiom in batch_module if axiom != culprit]
            batch = _find_unsatisfiable(concepts, batch_module, batch)
        axioms = [axiom for axiom in axioms if axiom not in removed]
        unsatisfiable = _find_unsatisfiable(concepts, axioms, unsatisfiable)
    return {index_by_axiom[axiom] for axiom in removed}


def _intern_mappings(
    concepts: Concepts, source: Ontology, target: Ontology, mappings: Sequence[tuple[str, str]]
) -> dict[int, int]:
    """Return the axiom of each of `mappings` that OWL can state, with its index, in order."""
    kinds = [to_lookup_dict(ontology.known_terms, "iri", "kind") for ontology in (source, target)]
    index_by_axiom: dict[int, int] = {}
    for index, iris in enumerate(mappings):
        left_op, right_op = (OP_OF_KIND[kinds[side][iri]] for side, iri in enumerate(iris))
        if left_op is right_op and iris[0] != iris[1]:
            leaves = (concepts.intern_leaf(left_op, iri) for iri in iris)
            axiom = concepts.intern_node(_AXIOM_OP_BY_LEAF_OP[left_op], *leaves)
            index_by_axiom.setdefault(axiom, index)
    return index_by_axiom


def _find_unsatisfiable(concepts: Concepts, axioms: Iterable[int], checked: list[int]) -> list[int]:
    """Return those of `checked` that are unsatisfiable under `axioms`, most general first."""
    reasoner = Reasoner(concepts, axioms, named_only=True)
    reasoner.classify_concepts(checked)
    return sorted(
        filter(reasoner.is_unsatisfiable, checked),
        key=lambda concept: (len(reasoner.get_subsumers(concept)), concepts.value[concept]),
    )


def _find_last_of_conflict(
    concepts: Concepts, background: list[int], suspects: list[int], concept: int
) -> int:
    """Return the last of the shortest prefix of `suspects` that makes `concept` unsatisfiable."""

    def has_conflict(last: int) -> bool:
        return bool(_find_unsatisfiable(concepts, [*background, *suspects[: last + 1]], [concept]))

    return suspects[bisect_left(range(len(suspects) - 1), True, key=has_conflict)]
