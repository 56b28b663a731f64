"""Compiles axioms into the premises of the completion rules.

An occurrence of a concept is negative on the left of an inclusion, and positive on the right. Only
concepts that occur negatively have to be derived from their operands (Kazakov, Krötzsch and
Simančík, "The Incredible ELK", 2014). An individual stands for its nominal class.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from copy import copy

from ontoatlas.model.expression import Op
from ontoatlas.model.vocabulary import NOTHING, OWL, RDFS, THING
from ontoatlas.reasoning.concepts import Concepts
from ontoatlas.reasoning.roles import RoleBox

type ConjunctionRule = tuple[frozenset[int], int]
"""The conditions, and the concept that they jointly entail."""


class RuleIndex:
    def __init__(self, concepts: Concepts, axioms: Iterable[int]) -> None:
        self._concepts = concepts
        self.thing = concepts.intern_leaf(Op.CLASS, THING)
        self.nothing = concepts.intern_leaf(Op.CLASS, NOTHING)
        self._any_literal = concepts.intern_leaf(Op.DATATYPE, RDFS + "Literal")
        self.roles = RoleBox(concepts)
        self.parents: dict[int, list[int]] = defaultdict(list)
        """The told superclasses of each concept."""
        self.negative_existentials: dict[int, dict[int, int]] = defaultdict(dict)
        """The negative existential restrictions, by property and then by filler."""
        self.disjoint_groups: dict[int, list[frozenset[int]]] = defaultdict(list)
        """For each concept, the sets of pairwise disjoint concepts that contain it."""
        self.self_restrictions: set[int] = set()
        self.conjunction_rules: list[ConjunctionRule] = []
        self._negative: set[int] = set()
        self._positive: set[int] = set()
        empty_role = concepts.intern_leaf(Op.OBJECT_PROPERTY, OWL + "bottomObjectProperty")
        self.roles.domains[empty_role].append(self.nothing)
        for axiom in axioms:
            self._add_axiom(concepts.op[axiom], concepts.operands[axiom])

    def copy_with_axioms(self, class_axioms: Iterable[int]) -> RuleIndex:
        """Return a copy that also has `class_axioms`: subclass and equivalence axioms."""
        index = copy(self)
        index.parents = defaultdict(list, {c: [*each] for c, each in self.parents.items()})
        index.negative_existentials = defaultdict(
            dict, {role: dict(each) for role, each in self.negative_existentials.items()}
        )
        index.self_restrictions = set(self.self_restrictions)
        index.conjunction_rules = list(self.conjunction_rules)
        index._negative, index._positive = set(self._negative), set(self._positive)
        for axiom in class_axioms:
            index._add_axiom(self._concepts.op[axiom], self._concepts.operands[axiom])
        return index

    def group_rules_by_trigger(self) -> dict[int, list[ConjunctionRule]]:
        """Return the conjunction rules, each under its least frequent condition."""
        counts = Counter(c for conditions, _ in self.conjunction_rules for c in conditions)
        rules_of = defaultdict(list)
        for rule in self.conjunction_rules:
            rules_of[min(rule[0], key=counts.__getitem__)].append(rule)
        return dict(rules_of)

    def _add_axiom(self, op: Op, operands: tuple[int, ...]) -> None:
        concepts = self._concepts
        match op:
            case Op.SUB_CLASS_OF:
                self._add_inclusion(*operands)
            case Op.EQUIVALENT_CLASSES | Op.SAME_INDIVIDUAL:
                for equivalent in operands[1:]:
                    self._add_inclusion(operands[0], equivalent)
                    self._add_inclusion(equivalent, operands[0])
            case Op.DISJOINT_CLASSES | Op.DIFFERENT_INDIVIDUALS:
                self._add_disjointness(operands)
            case Op.DISJOINT_UNION:
                members = concepts.operands[operands[1]]
                union = concepts.intern_node(Op.OR, *members)
                self._add_axiom(Op.EQUIVALENT_CLASSES, (operands[0], union))
                if len(members) > 1:
                    self._add_disjointness(members)
            case Op.CLASS_ASSERTION:
                self._add_inclusion(operands[1], operands[0])
            case Op.PROPERTY_ASSERTION | Op.NEGATIVE_PROPERTY_ASSERTION:
                role, subject, value = operands
                restriction = concepts.intern_node(Op.VALUE, role, value)
                if op is Op.NEGATIVE_PROPERTY_ASSERTION:
                    restriction = concepts.intern_node(Op.NOT, restriction)
                elif subject == value:
                    restriction = concepts.intern_node(Op.SELF, role)
                self._add_inclusion(subject, restriction)
            case _:
                self._add_property_axiom(op, operands)

    def _add_property_axiom(self, op: Op, operands: tuple[int, ...]) -> None:
        concepts, roles, role = self._concepts, self.roles, operands[0]
        match op:
            case Op.SUB_PROPERTY_OF:
                is_chain = concepts.op[role] is Op.CHAIN
                roles.add_chain(concepts.operands[role] if is_chain else (role,), operands[1])
            case Op.EQUIVALENT_PROPERTIES:
                for equivalent in operands:
                    roles.parents[equivalent].update(operands)
            case Op.TRANSITIVE:
                roles.add_chain((role, role), role)
            case Op.REFLEXIVE:
                self._add_inclusion(self.thing, concepts.intern_node(Op.SELF, role))
            case Op.DOMAIN | Op.RANGE if operands[1] not in (self.thing, self._any_literal):
                table = roles.domains if op is Op.DOMAIN else roles.ranges
                table[role].extend(concepts.get_conjuncts(operands[1]))
                self._index_positive_occurrence(operands[1])

    def _add_disjointness(self, members: tuple[int, ...]) -> None:
        if self.thing in members or len(members) == 1:
            # Operands are a set, so a single member was stated to be disjoint from itself.
            for member in set(members) - {self.thing} or members:
                self._add_inclusion(member, self.nothing)
            return
        group = frozenset(members)
        for member in members:
            self.disjoint_groups[member].append(group)
            self._index_negative_occurrence(member)

    def _add_inclusion(self, subclass: int, superclass: int) -> None:
        operands = self._concepts.operands
        if not operands[subclass] and not operands[superclass]:
            self.parents[subclass].append(superclass)
            return
        conditions = self._concepts.get_conjuncts(subclass)
        for conclusion in self._concepts.get_conjuncts(superclass):
            self._add_rule(conditions, conclusion)
        for condition in conditions:
            self._index_negative_occurrence(condition)
        self._index_positive_occurrence(superclass)

    def _add_rule(self, conditions: tuple[int, ...], conclusion: int) -> None:
        distinct = frozenset(conditions) - {self.thing}
        if len(distinct) > 1:
            self.conjunction_rules.append((distinct, conclusion))
        else:
            self.parents[next(iter(distinct), self.thing)].append(conclusion)

    def _index_negative_occurrence(self, concept: int) -> None:
        op, operands = self._concepts.op[concept], self._concepts.operands[concept]
        if not operands or concept in self._negative:
            return
        self._negative.add(concept)
        if op is Op.SOME or op is Op.VALUE:
            role, filler = operands
            filler = self.thing if filler == self._any_literal else filler
            self.negative_existentials[role][filler] = concept
            self._index_negative_occurrence(filler)
        elif op is Op.AND:
            self._add_rule(operands, concept)
            for operand in operands:
                self._index_negative_occurrence(operand)
        elif op is Op.OR or op is Op.ONE_OF:
            for operand in operands:
                self.parents[operand].append(concept)
                self._index_negative_occurrence(operand)

    def _index_positive_occurrence(self, concept: int) -> None:
        op, operands = self._concepts.op[concept], self._concepts.operands[concept]
        if not operands or concept in self._positive:
            return
        self._positive.add(concept)
        if op is Op.NOT:
            self._add_rule((concept, operands[0]), self.nothing)
            self._index_negative_occurrence(operands[0])
        elif op is Op.SELF:
            self.self_restrictions.add(concept)
        elif op is Op.AND or op is Op.SOME:
            for operand in operands:
                self._index_positive_occurrence(operand)
