"""Compares the reasoner with a brute-force reference that builds the canonical model."""

from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontoatlas.loaders.owl.functional import parse_axioms
from ontoatlas.model.builder import ExpressionBuilder
from ontoatlas.model.expression import Op, make_leaf, make_node
from ontoatlas.reasoning.concepts import Concepts
from ontoatlas.reasoning.justification import find_justification
from ontoatlas.reasoning.reasoner import Reasoner

CLASSES = [make_leaf(Op.CLASS, name) for name in "ABCDE"]
PROPERTIES = [make_leaf(Op.OBJECT_PROPERTY, name) for name in "pqr"]
classes, properties = st.sampled_from(CLASSES), st.sampled_from(PROPERTIES)


def build_node_strategy(op, *operands):
    return st.builds(make_node, st.just(op), *operands)


def build_pair_strategy(op, left, right):
    return st.tuples(left, right).filter(lambda p: p[0] != p[1]).map(lambda p: make_node(op, *p))


expressions = st.recursive(
    classes,
    lambda inner: (
        build_node_strategy(Op.SOME, properties, inner) | build_pair_strategy(Op.AND, inner, inner)
    ),
    max_leaves=3,
)
chains = build_node_strategy(Op.CHAIN, properties, properties) | build_node_strategy(
    Op.CHAIN, *[properties] * 3
)
axioms = st.one_of(
    build_node_strategy(Op.SUB_CLASS_OF, classes, expressions),
    build_node_strategy(
        Op.SUB_CLASS_OF, classes, build_node_strategy(Op.SOME, properties, classes)
    ),
    build_node_strategy(Op.SUB_CLASS_OF, expressions, expressions),
    build_pair_strategy(Op.EQUIVALENT_CLASSES, classes, expressions),
    build_node_strategy(Op.SUB_PROPERTY_OF, properties | chains, properties),
    build_node_strategy(Op.TRANSITIVE, properties),
    build_node_strategy(Op.DOMAIN, properties, classes),
)


class CanonicalModel:
    def __init__(self, axioms):
        self.types, self.edges = set(), set()
        self.elements = set(CLASSES)
        size = None
        while size != (size := len(self.types) + len(self.edges) + len(self.elements)):
            for element in list(self.elements):
                self.add_type(element, element)
                for axiom in axioms:
                    self.apply_axiom(element, axiom)

    def add_type(self, element, expression):
        if expression.op == Op.CLASS:
            self.types.add((element, expression))
        elif expression.op == Op.AND:
            for operand in expression.operands:
                self.add_type(element, operand)
        else:
            self.edges.add((element, *expression.operands))
            self.elements.add(expression.operands[1])

    def is_instance(self, element, expression):
        if expression.op == Op.CLASS:
            return (element, expression) in self.types
        if expression.op == Op.AND:
            return all(self.is_instance(element, operand) for operand in expression.operands)
        prop, filler = expression.operands
        return any(self.is_instance(end, filler) for end in self.follow_path(element, [prop]))

    def follow_path(self, element, path):
        successors = {element}
        for step in path:
            successors = {
                end for start, prop, end in self.edges if start in successors and prop == step
            }
        return successors

    def apply_axiom(self, element, axiom):
        first, last = axiom.operands[0], axiom.operands[-1]
        if axiom.op in (Op.SUB_CLASS_OF, Op.EQUIVALENT_CLASSES):
            if self.is_instance(element, first):
                self.add_type(element, last)
            if axiom.op == Op.EQUIVALENT_CLASSES and self.is_instance(element, last):
                self.add_type(element, first)
        elif axiom.op == Op.DOMAIN:
            if self.follow_path(element, [first]):
                self.add_type(element, last)
        else:
            path = [first, first] if axiom.op == Op.TRANSITIVE else first.operands or [first]
            self.edges |= {(element, last, end) for end in self.follow_path(element, path)}


def intern_axioms(axioms):
    builder = ExpressionBuilder()
    builder_ids = [builder.add_expression(axiom) for axiom in axioms]
    table, row_of_builder_id = builder.build_table(builder_ids)
    return Concepts(table), row_of_builder_id[builder_ids].tolist()


def build_entailment_test(axioms):
    concepts, rows = intern_axioms(axioms)
    reasoner = Reasoner(concepts, rows)
    reasoner.classify_all()
    return lambda term, superclass: reasoner.is_entailed(
        reasoner.get_subsumers(concepts.intern_tree(term)), concepts.intern_tree(superclass)
    )


@settings(max_examples=400)
@given(st.lists(axioms, min_size=4, max_size=12), expressions)
def test_entailments_equal_those_of_the_canonical_model(axioms, query):
    model, entails = CanonicalModel(axioms), build_entailment_test(axioms)
    queries = [query, *CLASSES, *(make_node(Op.SOME, *p) for p in product(PROPERTIES, CLASSES))]
    for term, superclass in product(CLASSES, queries):
        assert entails(term, superclass) == model.is_instance(term, superclass), (term, superclass)


def test_constructs_outside_el_give_only_sound_entailments():
    def is_entailed(stated, query):
        return build_entailment_test(parse_axioms(stated))(*parse_axioms(query)[0].operands)

    has_b = "SubClassOf(:A ObjectSomeValuesFrom(:p :B))"
    assert is_entailed("SubClassOf(:A ObjectExactCardinality(2 :p :B))", has_b)
    assert not is_entailed("SubClassOf(:A ObjectMinCardinality(0 :p :B))", has_b)
    assert not is_entailed("SubClassOf(:A ObjectMaxCardinality(1 :p :B))", has_b)
    only_b = "SubClassOf(:A ObjectAllValuesFrom(:p :B))"
    assert not is_entailed(only_b, has_b)
    assert is_entailed(only_b + "SubClassOf(:B :C)", "SubClassOf(:A ObjectAllValuesFrom(:p :C))")
    only_by_q = "SubClassOf(:A ObjectAllValuesFrom(:q :B))"
    assert is_entailed(only_b + "SubObjectPropertyOf(:q :p)", only_by_q)
    assert not is_entailed(only_b + "SubObjectPropertyOf(:p :q)", only_by_q)
    assert is_entailed("EquivalentClasses(:U ObjectUnionOf(:A :B))", "SubClassOf(:A :U)")


def test_an_extended_reasoner_does_not_share_cached_entailments():
    template = "SubClassOf(:A ObjectSomeValuesFrom(:p ObjectSomeValuesFrom(:q :{})))"
    text = template.format("B") + template.format("C") + "SubClassOf(:B :C)"
    concepts, (stated, query, added) = intern_axioms(parse_axioms(text))
    term, restriction = concepts.operands[query]
    original = Reasoner(concepts, [stated])
    original.classify_all()
    assert not original.is_entailed(original.get_subsumers(term), restriction)
    extended = original.classify_with_axioms([added])
    assert extended.is_entailed(extended.get_subsumers(term), restriction)
    assert not original.is_entailed(original.get_subsumers(term), restriction)


@pytest.mark.parametrize("length", [0, 1, 4, 5, 17, 30])
def test_a_justification_in_a_chain_is_the_path_between_its_classes(length):
    chain = [make_leaf(Op.CLASS, f"C{number}") for number in range(31)]
    concepts, links = intern_axioms([make_node(Op.SUB_CLASS_OF, *link) for link in pairwise(chain)])
    first, last = concepts.intern_tree(chain[0]), concepts.intern_tree(chain[length])
    assert find_justification(concepts, links, first, last) == links[:length]
    assert find_justification(concepts, links, last, first) == (None if length else [])


def test_a_very_deep_hierarchy_needs_no_recursion():
    chain = [make_leaf(Op.CLASS, f"C{number}") for number in range(1500)]
    links = [make_node(Op.SUB_CLASS_OF, *link) for link in pairwise(chain)]
    assert build_entailment_test(links)(chain[0], chain[-1])
