"""Classifies the axioms of a term that is not yet in the ontology."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

from ontoatlas.model.expression import Expression, Op
from ontoatlas.model.ontology import Ontology
from ontoatlas.reasoning.knowledge_base import KnowledgeBase
from ontoatlas.reasoning.reasoner import Reasoner
from ontoatlas.reasoning.taxonomy import Taxonomy


class Placement(NamedTuple):
    parents: list[str]
    """The IRIs of the direct superclasses; only that of `owl:Nothing` if it is unsatisfiable."""
    equivalents: list[str]


class TermClassifier:
    """Classifies only the classes that a call depends on, and keeps them for later calls."""

    def __init__(self, ontology: Ontology) -> None:
        knowledge_base = KnowledgeBase(ontology)
        knowledge_base.add_context_parents()
        self._concepts = knowledge_base.concepts
        self._reasoner = Reasoner(self._concepts, knowledge_base.partition.supported)
        self._lock = threading.Lock()

    def classify_term(self, axioms: Sequence[Expression]) -> Placement:
        """Return the placement of the class that is the first operand of each of `axioms`."""
        with self._lock:
            concepts, reasoner = self._concepts, self._reasoner
            right_sides = [concepts.intern_tree(axiom.operands[1]) for axiom in axioms]
            conjuncts = (each for side in right_sides for each in concepts.get_conjuncts(side))
            term = concepts.intern_node(Op.AND, *conjuncts)
            reasoner.classify_concepts([term])
            if reasoner.is_unsatisfiable(term):
                return Placement([concepts.value[reasoner.nothing]], [])
            superclasses = self._get_named_subsumers(term)
            reasoner.classify_concepts(sorted(superclasses))
            equivalents = {
                named
                for axiom, side in zip(axioms, right_sides, strict=True)
                if axiom.op is Op.EQUIVALENT_CLASSES
                for named in superclasses
                if reasoner.is_entailed(reasoner.get_subsumers(named), side)
            }
            superclasses_of = {named: self._get_named_subsumers(named) for named in superclasses}
            new_class = -1
            superclasses_of[new_class] = superclasses - equivalents | {new_class}
            taxonomy = Taxonomy(superclasses_of, [], is_consistent=True)
            return Placement(
                sorted(concepts.value[row] for row in taxonomy.find_direct_superclasses(new_class)),
                sorted(concepts.value[row] for row in equivalents),
            )

    def _get_named_subsumers(self, concept: int) -> set[int]:
        subsumers = self._reasoner.get_subsumers(concept)
        return {row for row in subsumers if self._concepts.op[row] is Op.CLASS} - {
            self._reasoner.thing
        }
