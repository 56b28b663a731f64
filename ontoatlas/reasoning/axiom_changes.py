"""Finds the changes of axioms that, applied together, make classes unsatisfiable or equivalent."""

from collections.abc import Mapping
from typing import NamedTuple

from ontoatlas.model.expression import Expression
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.tables import build_name_lookup
from ontoatlas.reasoning.knowledge_base import KnowledgeBase
from ontoatlas.reasoning.profile import partition_axioms
from ontoatlas.reasoning.taxonomy import Taxonomy, compute_taxonomy


class AxiomChange(NamedTuple):
    added: tuple[Expression, ...]
    removed: tuple[Expression, ...]


def find_incoherent_changes(
    ontology: Ontology, changes: Mapping[str, AxiomChange]
) -> dict[str, str]:
    """Return, by key, the `changes` to omit and the consequence of each.

    The other changes together entail no new unsatisfiable class and no new equivalence. Earlier
    changes have precedence. Bisection needs two classifications if no change is omitted.
    """
    if not changes:
        return {}
    knowledge_base = KnowledgeBase(ontology)
    knowledge_base.add_context_parents()
    concepts = knowledge_base.concepts
    # The axioms of the ontology's own table are not interned, so equal axioms can have two rows.
    axioms = {
        concepts.intern_node(concepts.op[row], *concepts.operands[row])
        for row in knowledge_base.axioms
    }

    def classify_with(keys: list[str]) -> Taxonomy:
        removed = {concepts.intern_tree(tree) for key in keys for tree in changes[key].removed}
        added = {concepts.intern_tree(tree) for key in keys for tree in changes[key].added}
        partition = partition_axioms(concepts, sorted(axioms - removed | added))
        return compute_taxonomy(concepts, partition.supported)

    original = classify_with([])
    accepted: list[str] = []
    problem_by_key = {}
    stack = [list(changes)]
    while stack:
        keys = stack.pop()
        classes = _find_new_defect(original, classify_with(accepted + keys))
        if not classes:
            accepted += keys
        elif len(keys) > 1:
            stack += keys[len(keys) // 2 :], keys[: len(keys) // 2]
        else:
            name_of = build_name_lookup(knowledge_base.terms)
            names = [
                repr(name_of.get(iri, iri)) for iri in map(concepts.value.__getitem__, classes)
            ]
            outcome = "unsatisfiable" if len(names) == 1 else "equivalent"
            problem_by_key[keys[0]] = f"{' and '.join(names)} would be {outcome}"
    return problem_by_key


def _find_new_defect(old: Taxonomy, new: Taxonomy) -> tuple[int, ...]:
    """Return a class that only `new` makes unsatisfiable, else such a pair of equivalent ones."""
    if not old.is_consistent:
        return ()
    was_unsatisfiable = set(old.unsatisfiable)
    if unsatisfiable := set(new.unsatisfiable) - was_unsatisfiable:
        return (min(unsatisfiable, key=lambda row: len(old.superclasses_of.get(row, ()))),)
    for child, parents in new.superclasses_of.items():
        if child not in was_unsatisfiable:
            for parent in parents.difference(old.superclasses_of.get(child, [child])):
                if child in new.superclasses_of[parent]:
                    return child, parent
    return ()
