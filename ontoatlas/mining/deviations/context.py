"""The input of the detectors: an ontology's asserted axioms, entailments and names."""

from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import iter_tuples, to_lookup_dict
from ontoatlas.mining.deviations.differences import Difference, get_innermost_filler, iter_atoms
from ontoatlas.mining.deviations.finding import Rule
from ontoatlas.mining.deviations.names import ClassNames, Gloss, Words, parse_name
from ontoatlas.model.expression import OP_OF_KIND, Op
from ontoatlas.model.functional import to_functional_syntax
from ontoatlas.model.manchester import ManchesterRenderer
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.parthood import find_part_of_properties
from ontoatlas.model.vocabulary import OBO
from ontoatlas.reasoning.knowledge_base import KnowledgeBase
from ontoatlas.reasoning.reasoner import Reasoner
from ontoatlas.reasoning.taxonomy import find_leaves

# "part of" and "has part": an edit file uses them, and imports their transitivity axioms.
_TRANSITIVE_BY_IMPORT = (OBO + "BFO_0000050", OBO + "BFO_0000051")


def _collect_axioms(knowledge_base: KnowledgeBase) -> list[int]:
    """Return all axioms, also those outside EL, with the hierarchy of the external terms."""
    concepts = knowledge_base.concepts
    knowledge_base.add_context_parents()
    transitivity_axioms = [
        concepts.intern_node(Op.TRANSITIVE, concepts.intern_leaf(Op.OBJECT_PROPERTY, iri))
        for iri in _TRANSITIVE_BY_IMPORT
    ]
    return [*knowledge_base.axioms, *transitivity_axioms]


class OntologyContext:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        knowledge_base = KnowledgeBase(ontology)
        self.concepts = concepts = knowledge_base.concepts
        self.axioms = _collect_axioms(knowledge_base)
        self.reasoner = Reasoner(concepts, self.axioms)
        self.reasoner.classify_all()
        self.names = ClassNames(self._iter_names())
        self.own_concepts = set(np.flatnonzero(ontology.is_active_leaf).tolist())
        self.terms = sorted(
            t for t in self.own_concepts & set(self.names.label_of) if concepts.op[t] is Op.CLASS
        )
        """The own classes that have a label and are not obsolete. Only these can have findings."""
        self.stated: dict[int, dict[int, list[int]]] = defaultdict(dict)
        """For each class, each conjunct of its axioms, with the axioms that have it."""
        self.necessary: dict[int, list[int]] = defaultdict(list)
        """For each class, the conjuncts of its subclass axioms."""
        self.definitions: dict[int, dict[int, int]] = defaultdict(dict)
        """For each class, the expressions that it is equivalent to, with their axioms."""
        class_axioms = ontology.class_axioms
        columns = (
            class_axioms.axiom.tolist(),
            class_axioms.subject.tolist(),
            class_axioms.expression.tolist(),
        )
        for axiom, term, expression in zip(*columns, strict=True):
            conjuncts = [c for c in concepts.get_conjuncts(expression) if c != self.reasoner.thing]
            for conjunct in conjuncts:
                self.stated[term].setdefault(conjunct, []).append(axiom)
            if concepts.op[axiom] is Op.SUB_CLASS_OF:
                self.necessary[term] += conjuncts
            elif concepts.operands[expression]:
                self.definitions[term][expression] = axiom
        self.definitions = dict(self.definitions)
        self._texts: dict[str, str | None] = to_lookup_dict(ontology.terms, "iri", "definition")
        self._glosses: dict[int, Gloss] = {}
        self._atoms: dict[int, list[int]] = {}

    def is_subsumed(self, term: int, concept: int) -> bool:
        return self.reasoner.is_entailed(self.reasoner.get_subsumers(term), concept)

    def get_subsumers_without_definition(self, term: int) -> Set[int]:
        """Return the subsumers that `term` would have without its definition."""
        if term not in self.definitions:
            return self.reasoner.get_subsumers(term)
        return set().union(*map(self.reasoner.get_subsumers, self.necessary[term]))

    def get_atoms(self, term: int) -> list[int]:
        """Return the distinct atoms of the axioms asserted on `term`."""
        if term not in self._atoms:
            term_atoms = (
                atom
                for conjunct in self.stated[term]
                for atom in iter_atoms(self.concepts, conjunct)
            )
            self._atoms[term] = list(dict.fromkeys(term_atoms))
        return self._atoms[term]

    def are_related(self, left: int, right: int) -> bool:
        return left in self.reasoner.get_subsumers(right) or right in self.reasoner.get_subsumers(
            left
        )

    def is_plausible_substitute(self, stated_filler: int, expected_filler: int) -> bool:
        """Return whether an editor may deliberately use `stated_filler` for `expected_filler`."""
        if self.are_related(stated_filler, expected_filler):
            return True
        if expected_filler in self.names.label_of and self.names.get_vocabulary(
            stated_filler
        ).issuperset(self.names.label_of[expected_filler].stems):
            return True
        return self.has_existential_to(stated_filler, expected_filler) or self.has_existential_to(
            expected_filler, stated_filler
        )

    def is_unconnected(self, term: int, difference: Difference) -> bool:
        """Return whether the stated filler is unrelated to the label and the expected filler."""
        _, stated, expected = difference
        stated_filler, expected_filler = (
            get_innermost_filler(self.concepts, stated),
            get_innermost_filler(self.concepts, expected),
        )
        return not (
            self.is_plausible_substitute(stated_filler, expected_filler)
            or self.is_subsumed(expected_filler, stated)
            or self.is_subsumed(stated_filler, expected)
            or self.is_named_in_label(term, stated_filler)
        )

    def is_deliberate(self, term: int, difference: Difference) -> bool:
        """Return whether there is evidence that the editor chose the stated restriction.

        The text definition may name its filler, or it may be more specific than "part of". An own
        class and an external one may mean the same, although no axiom relates them.
        """
        rule, _, expected = difference
        if rule is Rule.WRONG_PROPERTY:
            return self.concepts.operands[expected][0] in self.part_of_properties
        if rule is not Rule.WRONG_FILLER:
            return False
        filler, expected_filler = (get_innermost_filler(self.concepts, c) for c in difference[1:])
        if filler in self.own_concepts and expected_filler not in self.own_concepts:
            return True
        name = self.names.label_of.get(filler)
        return name is not None and self.is_in_text_definition(term, name.stems)

    def are_adjacent_parts(self, left: int, right: int) -> bool:
        """Return whether two classes are asserted to be parts of one whole, or one is a part of
        the other, directly or through one intermediate whole.
        """
        left_wholes, right_wholes = self._get_wholes(left), self._get_wholes(right)
        return (
            not left_wholes.isdisjoint(right_wholes)
            or any(right in self._get_wholes(whole) for whole in (left, *left_wholes))
            or any(left in self._get_wholes(whole) for whole in (right, *right_wholes))
        )

    def _get_wholes(self, part: int) -> set[int]:
        restrictions = (self.concepts.operands[each] for each in self.stated.get(part, ()))
        return {each[-1] for each in restrictions if each and each[0] in self.part_of_properties}

    def has_existential_to(self, source: int, target: int) -> bool:
        existentials = self.reasoner.filter_existentials(self.reasoner.get_subsumers(source))
        return any(self.concepts.operands[existential][1] == target for existential in existentials)

    def is_opaque(self, concept: int) -> bool:
        """Return whether `concept` is an external class with no parent in the file."""
        return (
            self.concepts.op[concept] is Op.CLASS
            and concept not in self.own_concepts
            and len(self.reasoner.get_subsumers(concept)) == 1
        )

    def is_named_in_label(self, term: int, concept: int) -> bool:
        """Return whether the label of `term` has a name of `concept`, or all its label's words."""
        is_named = self.names.find_mention(self.names.label_of[term], concept) is not None
        return is_named or self.names.compute_label_overlap(concept, term) == 1

    def get_gloss(self, term: int) -> Gloss:
        if term not in self._glosses:
            text = self._texts.get(self.concepts.value[term]) or ""
            self._glosses[term] = self.names.parse_gloss(term, text)
        return self._glosses[term]

    def is_in_text_definition(self, term: int, stems: Words) -> bool:
        """Return whether the text definition of `term` has all of `stems`."""
        text = self._texts.get(self.concepts.value[term]) or ""
        return bool(stems) and set(stems) <= set(parse_name(text).stems)

    def format_concept(self, concept: int) -> str:
        return self.manchester(self.concepts.to_tree(concept))

    def get_label(self, term: int) -> str:
        return self.ontology.name_of[self.concepts.value[term]]

    def format_reference(self, entity: int) -> str:
        """Return the label of `entity` with its CURIE, or the CURIE alone if it has no label."""
        iri = self.concepts.value[entity]
        curie = self.curie_of.get(iri, f"<{iri}>")
        label = self.ontology.name_of.get(iri, curie)
        return curie if label == curie else f"'{label}' ({curie})"

    def format_canonical(self, concept: int) -> str:
        """Return `concept` in functional syntax, which does not depend on labels."""
        return to_functional_syntax(self.concepts.to_tree(concept))

    def is_reportable(self, entity: int) -> bool:
        """Return whether `entity` is in the file's signature, and is not obsolete."""
        is_in_file = entity < len(self.ontology.expressions.value_of_leaf)
        is_term = self.concepts.value[entity] in self.curie_of
        return is_in_file and is_term and entity not in self.replacements_of

    def find_replacement(self, entity: int) -> int | None:
        """Return the term in use that replaces the obsolete `entity`, if there is exactly one."""
        visited = set()
        while entity not in visited and len(self.replacements_of.get(entity, ())) == 1:
            visited.add(entity)
            [entity] = self.replacements_of[entity]
        return entity if visited and entity not in self.replacements_of else None

    @cached_property
    def replacements_of(self) -> dict[int, list[int]]:
        """Each obsolete term, with the terms that replace it."""
        intern_leaf = self.concepts.intern_leaf
        obsolete = self.ontology.known_terms.filter(pc.field("obsolete"))
        return {
            intern_leaf(OP_OF_KIND[kind], iri): [
                intern_leaf(OP_OF_KIND[kind], each) for each in replacements if "://" in each
            ]
            for iri, kind, replacements in iter_tuples(obsolete, "iri", "kind", "replaced_by")
        }

    @cached_property
    def curie_of(self) -> dict[str, str]:
        return to_lookup_dict(self.ontology.known_terms, "iri", "curie")

    @cached_property
    def classes(self) -> list[int]:
        """The named classes of the ontology and its imports, without the two built-in ones."""
        built_in = (self.reasoner.thing, self.reasoner.nothing)
        return [each for each in find_leaves(self.concepts, [Op.CLASS]) if each not in built_in]

    @cached_property
    def part_of_properties(self) -> set[int]:
        iris = find_part_of_properties(self.ontology).to_pylist()
        return {self.concepts.intern_leaf(Op.OBJECT_PROPERTY, iri) for iri in iris}

    @cached_property
    def children_of(self) -> dict[int, list[int]]:
        """For each class, those of `terms` that are asserted to be its subclasses."""
        children = defaultdict(list)
        for term in self.terms:
            for conjunct in self.stated[term]:
                if self.concepts.op[conjunct] is Op.CLASS:
                    children[conjunct].append(term)
        return dict(children)

    @cached_property
    def superclasses(self) -> set[int]:
        """The concepts that are asserted to subsume some class."""
        return set().union(*self.stated.values())

    @cached_property
    def manchester(self) -> ManchesterRenderer:
        return ManchesterRenderer(self.ontology.name_of)

    def _iter_names(self) -> Iterator[tuple[int, str, list[str]]]:
        usable = pc.field("kind").isin(["class", "individual"]) & pc.field("label").is_valid()
        terms = self.ontology.known_terms.filter(usable & ~pc.field("obsolete"))
        for iri, kind, label, synonyms in iter_tuples(terms, "iri", "kind", "label", "synonyms"):
            yield self.concepts.intern_leaf(OP_OF_KIND[kind], iri), label, synonyms
