"""Computes subsumers with the completion rules of OWL 2 EL.

Each concept has a set of subsumers, which is saturated in dependency order. Every subsumption that
the reasoner reports is entailed. It is complete for the axioms that `profile` calls supported and
not approximated, except that literals are compared by their lexical form. Given other axioms, it
uses their EL consequences: `r min 2 C` gives `r some C`, and other constructs are inherited.
"""

from collections import defaultdict
from collections.abc import Iterable, Set
from copy import copy
from heapq import heappop, heappush
from itertools import chain

from ontoatlas.model.errors import AtlasError
from ontoatlas.model.expression import CARDINALITIES, Op
from ontoatlas.reasoning.concepts import Concepts
from ontoatlas.reasoning.datatypes import find_told_datatype
from ontoatlas.reasoning.rules import RuleIndex

MAX_SUBSUMPTIONS = 30_000_000


class SubsumptionLimitError(AtlasError):
    """The closure exceeds `MAX_SUBSUMPTIONS`, and would need several gigabytes of memory."""


class Reasoner:
    def __init__(
        self, concepts: Concepts, axioms: Iterable[int], *, named_only: bool = False
    ) -> None:
        """Index `axioms`, which are rows of `concepts`. Nothing is classified yet.

        With `named_only`, links that cannot affect a subsumption between named classes are not
        derived. That is faster, but makes `is_entailed` incomplete for new restrictions.
        """
        self.concepts = concepts
        self._index = index = RuleIndex(concepts, axioms)
        self.thing, self.nothing, self.roles = index.thing, index.nothing, index.roles
        if named_only:
            self.roles.prune_chains(index.negative_existentials)
        self.subsumers_of: dict[int, set[int]] = {}
        """For each classified concept, its subsumers, itself included."""
        self._parents = index.parents
        self._is_thing_constrained = self.thing in index.parents
        self._target_of: dict[int, int] = {}
        """For each existential restriction, its filler intersected with the property's ranges."""
        self._existentials: set[int] = set()
        self._existentials_by_role: dict[int, set[int]] = defaultdict(set)
        """For each property, the existentials on it or on one of its subproperties."""
        self._chain_results: dict[int, dict[int, tuple[int, ...]]] = defaultdict(dict)
        """The cached results of `_apply_chains`, by property and successor."""
        self._entailment_cache: dict[int, tuple[set[int], set[int]]] = {}
        """For a nested restriction, the existentials that entail it, and those that do not."""
        self._roots: set[int] = set()
        """The concepts that stand for an element of the canonical model."""
        self._rules_of = index.group_rules_by_trigger()
        self._triggers = set(self._rules_of)
        self._disjoint_members = set(index.disjoint_groups)
        self._dependents: dict[int, list[int]] = defaultdict(list)
        self._rank: dict[int, int] = {}
        self._queue: list[tuple[int, int, int]] = []
        """A heap of (pass number, rank, concept)."""
        self._pass_number, self._current_rank = 0, -1
        self._queued: set[int] = set()
        self._subsumption_count = 0

    def classify_all(self) -> None:
        """Compute the subsumers of every concept that a rule mentions."""
        index = self._index
        self.classify_concepts(
            [
                self.thing,
                *self._parents,
                *(c for fillers in index.negative_existentials.values() for c in fillers.values()),
                *(conclusion for _, conclusion in index.conjunction_rules),
                *self._triggers,
            ]
        )

    def classify_concepts(self, concepts: Iterable[int]) -> None:
        """Compute the subsumers of `concepts`.

        A concept is processed after its dependencies, and again only if their subsumers have grown.
        """
        for concept in concepts:
            self._add_root(concept)
            self._register_concept(concept)
        if self._queue:
            self._entailment_cache.clear()
        while self._queue:
            self._pass_number, self._current_rank, concept = heappop(self._queue)
            self._queued.remove(concept)
            subsumers = self.subsumers_of[concept]
            previous_count = len(subsumers)
            self._saturate_concept(concept, subsumers)
            if len(subsumers) > previous_count:
                self._subsumption_count += len(subsumers) - previous_count
                if self._subsumption_count > MAX_SUBSUMPTIONS:
                    raise SubsumptionLimitError(
                        f"the axioms entail more than {MAX_SUBSUMPTIONS:,} subsumptions, "
                        "which exceeds the limit of the reasoner"
                    )
                for dependent in self._dependents[concept]:
                    self._enqueue_concept(dependent)
        self._current_rank = -1

    def classify_with_axioms(self, class_axioms: Iterable[int]) -> Reasoner:
        """Return a reasoner that also has `class_axioms`: subclass and equivalence axioms.

        It starts from a copy of this one's results, and processes only the concepts that the new
        rules apply to. This reasoner must not be `named_only`.
        """
        index = self._index.copy_with_axioms(class_axioms)
        extended = copy(self)
        extended._index, extended._parents = index, index.parents
        extended.subsumers_of = {c: each.copy() for c, each in self.subsumers_of.items()}
        extended._dependents = defaultdict(list, {c: [*d] for c, d in self._dependents.items()})
        extended._target_of, extended._rank = dict(self._target_of), dict(self._rank)
        extended._existentials, extended._roots = set(self._existentials), set(self._roots)
        extended._queue, extended._queued, extended._entailment_cache = [], set(), {}
        extended._existentials_by_role = defaultdict(
            set, {role: each.copy() for role, each in self._existentials_by_role.items()}
        )
        extended._rules_of = index.group_rules_by_trigger()
        extended._triggers = set(extended._rules_of)
        extended._enqueue_affected_concepts(self._index)
        extended.classify_all()
        return extended

    def _enqueue_affected_concepts(self, previous: RuleIndex) -> None:
        """Enqueue the classified concepts to which a rule that `previous` lacks may apply."""
        index = self._index
        new_rules = set(index.conjunction_rules[len(previous.conjunction_rules) :])
        triggers = {t for t, rules in self._rules_of.items() if not new_rules.isdisjoint(rules)}
        fillers = {
            filler
            for role, restriction_of in index.negative_existentials.items()
            for filler in restriction_of.keys()
            - previous.negative_existentials.get(role, {}).keys()
        }
        for existential, target in self._target_of.items():
            if self.thing in fillers or not fillers.isdisjoint(self.subsumers_of[target]):
                self._enqueue_concept(existential)
        for concept, subsumers in list(self.subsumers_of.items()):
            new_parents = index.parents[concept][len(previous.parents.get(concept, ())) :]
            for parent in new_parents:
                self._register_concept(parent)
                self._dependents[parent].append(concept)
            if new_parents or not triggers.isdisjoint(subsumers):
                self._enqueue_concept(concept)

    def get_subsumers(self, concept: int) -> Set[int]:
        return self.subsumers_of.get(concept) or {concept}

    def is_unsatisfiable(self, concept: int) -> bool:
        return self.nothing in self.get_subsumers(concept)

    def filter_existentials(self, subsumers: Set[int]) -> set[int]:
        """Return the existential restrictions in `subsumers`."""
        return self._existentials.intersection(subsumers)

    def is_entailed(self, subsumers: Set[int], concept: int) -> bool:
        """Return whether a class with `subsumers` is subsumed by `concept`, which may be new.

        An unsatisfiable class is not thereby subsumed by everything: see `is_unsatisfiable`.
        """
        if concept in subsumers or concept == self.thing:
            return True
        op, operands = self.concepts.op[concept], self.concepts.operands[concept]
        if op is Op.AND:
            return all(self.is_entailed(subsumers, operand) for operand in operands)
        if op is Op.OR:
            return any(self.is_entailed(subsumers, operand) for operand in operands)
        if op is Op.SOME or op is Op.VALUE:
            return self._is_existential_entailed(subsumers, concept)
        if op is Op.ONLY:
            for subsumer in subsumers:
                if self.concepts.op[subsumer] is Op.ONLY:
                    role, filler = self.concepts.operands[subsumer]
                    if role in self.roles.get_superproperties(operands[0]) and self.is_entailed(
                        self.subsumers_of[filler], operands[1]
                    ):
                        return True
        return False

    def _is_existential_entailed(self, subsumers: Set[int], restriction: int) -> bool:
        """Return whether one of the existentials in `subsumers` entails `restriction`."""
        operands, subsumers_of = self.concepts.operands, self.subsumers_of
        role, filler = operands[restriction]
        existentials = self._existentials_by_role[role]
        if not operands[filler] and filler != self.thing:
            targets = map(self._target_of.__getitem__, existentials.intersection(subsumers))
            return any(filler in subsumers_of[target] for target in targets)
        entailing, rejected = self._entailment_cache.setdefault(restriction, (set(), set()))
        if not entailing.isdisjoint(subsumers):
            return True
        for existential in existentials.intersection(subsumers) - rejected:
            if self.is_entailed(subsumers_of[self._target_of[existential]], filler):
                entailing.add(existential)
                return True
            rejected.add(existential)
        return False

    def _saturate_concept(self, concept: int, subsumers: set[int]) -> None:
        """Close `subsumers` under the rules, given the current subsumers of other concepts."""
        subsumers_of, parents = self.subsumers_of, self._parents[concept]
        for parent in parents:
            subsumers |= subsumers_of[parent]
        derived = self._derive_from_existential(concept) if concept in self._existentials else []
        while True:
            for parent in derived:
                if parent not in subsumers:
                    self._register_concept(parent)
                    parents.append(parent)
                    self._dependents[parent].append(concept)
                    subsumers |= subsumers_of[parent]
            if not (derived := self._derive_from_subsumers(concept, subsumers)):
                return

    def _derive_from_subsumers(self, concept: int, subsumers: set[int]) -> list[int]:
        """Return the new conclusions of the conjunction, disjointness and self rules."""
        index = self._index
        derived = [
            conclusion
            for trigger in self._triggers & subsumers
            for conditions, conclusion in self._rules_of[trigger]
            if conclusion not in subsumers and conditions <= subsumers
        ]
        members = self._disjoint_members & subsumers
        if (
            len(members) > 1
            and self.nothing not in subsumers
            and any(len(group & members) > 1 for m in members for group in index.disjoint_groups[m])
        ):
            derived.append(self.nothing)
        if index.self_restrictions and concept in self._roots:
            for restriction in index.self_restrictions & subsumers:
                role = self.concepts.operands[restriction][0]
                if self.roles.is_observed(role):
                    loop = self.concepts.intern_node(Op.SOME, role, concept)
                    if loop not in subsumers:
                        derived.append(loop)
        return derived

    def _derive_from_existential(self, existential: int) -> list[int]:
        concepts, roles = self.concepts, self.roles
        role = concepts.operands[existential][0]
        fillers = self.subsumers_of[self._target_of[existential]]
        derived = [self.nothing] if self.nothing in fillers else []
        for superproperty in roles.get_superproperties(role):
            if restriction_of := self._index.negative_existentials.get(superproperty):
                derived += map(restriction_of.__getitem__, restriction_of.keys() & fillers)
                if self.thing in restriction_of:
                    derived.append(restriction_of[self.thing])
        if roles.get_compositions(role):
            successors, results_of = self._existentials & fillers, self._chain_results[role]
            for successor in successors.difference(results_of):
                results_of[successor] = self._apply_chains(role, successor)
            derived += chain.from_iterable(map(results_of.__getitem__, successors))
        return derived

    def _apply_chains(self, role: int, successor: int) -> tuple[int, ...]:
        """Return the restrictions that property chains derive from `role some successor`."""
        concepts, roles = self.concepts, self.roles
        next_role, filler = concepts.operands[successor]
        results_of, derived = roles.get_compositions(role), set()
        for second in results_of.keys() & roles.get_superproperties(next_role):
            for result in results_of[second]:
                keeps_ranges = roles.get_ranges(next_role) <= roles.get_ranges(result)
                end = filler if keeps_ranges else self._target_of[successor]
                derived.add(concepts.intern_node(Op.SOME, result, end))
        return tuple(derived)

    def _add_root(self, concept: int) -> None:
        if self._index.self_restrictions and concept not in self._roots:
            self._roots.add(concept)
            if concept in self._rank:
                self._enqueue_concept(concept)

    def _register_concept(self, start: int) -> None:
        """Enqueue the new concept `start` after all its dependencies, without recursion."""
        stack = [(start, False)]
        while stack:
            concept, is_ready = stack.pop()
            if is_ready:
                self._rank[concept] = len(self._rank)
                self._enqueue_concept(concept)
            elif concept not in self.subsumers_of:
                self.subsumers_of[concept] = {concept}
                stack.append((concept, True))
                for dependency in self._decompose_concept(concept):
                    self._dependents[dependency].append(concept)
                    stack.append((dependency, False))

    def _enqueue_concept(self, concept: int) -> None:
        if concept not in self._queued:
            self._queued.add(concept)
            # A concept that this pass has left behind waits for the next, so that the changes
            # within a cycle of dependencies are propagated together.
            rank = self._rank[concept]
            heappush(self._queue, (self._pass_number + (rank <= self._current_rank), rank, concept))

    def _decompose_concept(self, concept: int) -> list[int]:
        """Add the structural parents of `concept`; return all that its subsumers depend on."""
        concepts, roles = self.concepts, self.roles
        op, operands = concepts.op[concept], concepts.operands[concept]
        parents = self._parents[concept]
        if self._is_thing_constrained:
            parents.append(self.thing)
        if op is Op.CLASS:
            return parents
        if op is Op.SOME or op is Op.VALUE:
            role, target = operands
            if ranges := roles.get_ranges(role):
                target = concepts.intern_node(Op.AND, *concepts.get_conjuncts(target), *ranges)
            self._existentials.add(concept)
            for superproperty in roles.get_superproperties(role):
                self._existentials_by_role[superproperty].add(concept)
            self._target_of[concept] = target
            self._add_root(target)
            parents.extend(roles.get_domains(role))
            return [*parents, target, operands[1]]
        if op is Op.ONLY:
            return [*parents, operands[1]]
        if op is Op.AND or (op is Op.ONE_OF and len(operands) == 1):
            parents.extend(operands)
        elif op is Op.SELF:
            role = operands[0]
            parents.extend([*roles.get_domains(role), *roles.get_ranges(role)])
            parents.extend(concepts.intern_node(Op.SELF, r) for r in roles.parents.get(role, ()))
        elif op is Op.LITERAL or op is Op.DATATYPE:
            if datatype := find_told_datatype(op, concepts.value[concept]):
                parents.append(concepts.intern_leaf(Op.DATATYPE, datatype))
        elif op in CARDINALITIES and op is not Op.MAX and concepts.value[operands[1]] != "0":
            parents.append(concepts.intern_node(Op.SOME, operands[0], (*operands, self.thing)[2]))
        return parents
