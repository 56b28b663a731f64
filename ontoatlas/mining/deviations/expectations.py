"""Atoms that nearly all terms of a group have, and the findings on the exceptions."""

import math
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.differences import (
    Difference,
    find_single_difference,
    get_innermost_filler,
)
from ontoatlas.mining.deviations.finding import Finding, Rule
from ontoatlas.mining.deviations.reporting import MAX_EXAMPLES, build_finding, build_replacements
from ontoatlas.model.expression import Op

MIN_SUPPORT = 3
MIN_CONFORMING_FRACTION = 0.65
_MAX_FRACTION_WITH_SECOND_FILLER = 0.1
_SAMPLE_SIZE = 40
# The expected filler on another property is more often deliberate than an error.
_WRONG_PROPERTY_FACTOR = 0.25


class ErrorModel(NamedTuple):
    """The parameters that give the confidence of an exception, for one kind of group."""

    rule: Rule
    """The rule of an exception that has no restriction similar to the expected atom."""
    error_rate: float
    """The rate at which members violate the pattern by mistake."""
    ambiguity_factor: float = 1.0
    """The factor of `error_rate` for a member that has another filler or matches inexactly."""
    max_group_size: float = math.inf
    """The cap on the group size in the exception rate, so that many exceptions never rank high."""


@dataclass(frozen=True)
class Expectation:
    """Each member of a group is expected to be subsumed by an atom, which may vary by member."""

    context: OntologyContext
    group: str
    """Such as "terms named 'X morphogenesis'"."""
    claim: str
    """Such as "have 'part of' some 'X development'"."""
    conforming: dict[int, int]
    exceptions: dict[int, int]
    error_model: ErrorModel
    inexact_matches: Container[int] = ()
    """The members whose label has only another form of the filler's name."""

    def iter_findings(self) -> Iterator[Finding]:
        for term, atom in self.exceptions.items():
            if not self._is_exempt(term, atom):
                yield self.report_exception(term)

    @property
    def support_factor(self) -> float:
        """The factor of the error rate that discounts a group with few conforming terms."""
        return len(self.conforming) / (len(self.conforming) + MIN_SUPPORT)

    def is_ambiguous(self, term: int) -> bool:
        """Return whether the exception `term` matches inexactly or has a different filler."""
        atom = self.exceptions[term]
        return term in self.inexact_matches or self._has_different_filler(term, atom)

    def estimate_exception_rate(self, term: int) -> float:
        """Return the rate of legitimate exceptions among the members that resemble `term`.

        It is the highest rate in the group or in a subgroup with one word of the term's label,
        because such a subgroup may follow a pattern of its own.
        """
        conforming_counts, exception_counts = self._word_counts
        label_of = self.context.names.label_of
        filler = get_innermost_filler(self.context.concepts, self.exceptions[term])
        filler_words = label_of[filler].words if filler in label_of else ()
        subgroup_rates = [
            (exception_counts[word] - 1) / (exception_counts[word] + conforming_counts[word] + 2)
            for word in set(label_of[term].words).difference(filler_words)
        ]
        return max([self._group_exception_rate, *subgroup_rates])

    @property
    def _description(self) -> str:
        total = len(self.conforming) + len(self.exceptions)
        return f"{len(self.conforming)} of {total} {self.group} {self.claim}"

    @property
    def _group_exception_rate(self) -> float:
        """The rate of legitimate exceptions, estimated for one exception from the others."""
        member_count = len(self.conforming) + len(self.exceptions)
        return (len(self.exceptions) - 0.5) / min(member_count, self.error_model.max_group_size)

    @cached_property
    def _word_counts(self) -> list[Counter[str]]:
        label = self.context.names.label_of
        partition = (self.conforming, self.exceptions)
        return [
            Counter([w for term in terms for w in set(label[term].words)]) for terms in partition
        ]

    def report_exception(self, term: int) -> Finding:
        """Return the finding on `term`, which is one of `exceptions`."""
        context, atom = self.context, self.exceptions[term]
        error_rate = self.error_model.error_rate * self.support_factor
        difference = self._find_near_miss(term, atom)
        if self.is_ambiguous(term):
            error_rate *= self.error_model.ambiguity_factor
        if difference and self._is_replaceable(term, difference):
            changes = build_replacements(context, term, difference)
            rule, add, remove = difference.rule, list(changes.values()), list(changes)
            problem = f"has {context.format_concept(difference.stated)} instead"
            if rule is Rule.WRONG_PROPERTY:
                error_rate *= _WRONG_PROPERTY_FACTOR
        else:
            verb = "does" if context.concepts.operands[atom] else "is"
            rule, problem = self.error_model.rule, f"{verb} not, even by inference"
            has_specific_filler = (
                get_innermost_filler(context.concepts, atom) != context.reasoner.thing
            )
            add = (
                [context.concepts.intern_node(Op.SUB_CLASS_OF, term, atom)]
                if has_specific_filler
                else []
            )
            remove = []
        return build_finding(
            context,
            rule,
            term,
            message=f"{self._description}; this one {problem}.",
            confidence=estimate_error_probability(error_rate, self.estimate_exception_rate(term)),
            examples=self._select_examples(term),
            add=add,
            remove=remove,
            discriminator=self._remove_filler(atom)
            if rule is Rule.UNLIKE_SIBLINGS or not add
            else None,
        )

    def _is_replaceable(self, term: int, difference: Difference) -> bool:
        """Return whether the stated restriction is an error, rather than a second true one."""
        context = self.context
        if context.is_deliberate(term, difference):
            return False
        if difference.rule is not Rule.WRONG_FILLER:
            return True
        _, stated, expected = difference
        if context.concepts.operands[stated][0] in context.part_of_properties:
            # A term is part of many wholes. One near the expected whole is an error only if it
            # belongs to another member, from which it was probably copied.
            fillers = (get_innermost_filler(context.concepts, each) for each in (stated, expected))
            is_near = term in self.inexact_matches or context.are_adjacent_parts(*fillers)
            if is_near and stated not in self.conforming.values():
                return False
        return self._has_single_filler

    def _remove_filler(self, atom: int) -> int:
        """Return `atom` with `owl:Thing` for its filler, which changes when the siblings do."""
        concepts = self.context.concepts
        filler = get_innermost_filler(concepts, atom)
        if filler == atom or concepts.op[filler] is Op.NUMBER:
            return atom
        return concepts.replace_concepts(atom, {filler: self.context.reasoner.thing})

    def _has_different_filler(self, term: int, atom: int) -> bool:
        concepts = self.context.concepts
        stated_atoms = self.context.get_atoms(term) if concepts.operands[atom] else ()
        form = (concepts.op[atom], concepts.operands[atom][:1])
        return any(
            (concepts.op[stated_atom], concepts.operands[stated_atom][:1]) == form
            for stated_atom in stated_atoms
        )

    def _select_examples(self, term: int) -> Iterator[tuple[int, int]]:
        candidates = (item for item in self.conforming.items() if item[0] != term)
        stating = (item for item in candidates if item[1] in self.context.get_atoms(item[0]))
        return islice(stating, MAX_EXAMPLES)

    def _find_near_miss(self, term: int, atom: int) -> Difference | None:
        """Return the difference between `atom` and a restriction of `term` that nearly matches."""
        context, concepts = self.context, self.context.concepts
        if not concepts.operands[atom]:
            return None
        for stated in context.get_atoms(term):
            if concepts.operands[stated] and (
                difference := find_single_difference(concepts, stated, atom)
            ):
                if difference.rule is not Rule.WRONG_FILLER:
                    if not self._is_common_variant(term, difference):
                        return difference
                elif context.is_unconnected(term, difference):
                    return difference
        return None

    def _is_common_variant(self, term: int, difference: Difference) -> bool:
        """Return whether most conforming terms have the stated form too, as `only` with `some`."""
        concepts = self.context.concepts
        form = (concepts.op[difference.stated], concepts.operands[difference.stated][0])
        sample = list(islice(self.conforming.items(), _SAMPLE_SIZE))
        variant_count = sum(
            any(
                (concepts.op[stated_atom], *concepts.operands[stated_atom])
                == (*form, *concepts.operands[atom][1:])
                for stated_atom in self.context.get_atoms(conforming_term)
            )
            for conforming_term, atom in sample
        )
        return variant_count > len(sample) / 2

    @cached_property
    def _has_single_filler(self) -> bool:
        """Whether conforming terms rarely have a second filler, which is then an error."""
        sample = list(islice(self.conforming.items(), _SAMPLE_SIZE))
        misses = [self._find_near_miss(term, atom) for term, atom in sample]
        second_filler_count = sum(
            miss is not None and miss.rule is Rule.WRONG_FILLER for miss in misses
        )
        return second_filler_count <= _MAX_FRACTION_WITH_SECOND_FILLER * len(sample)

    def _is_exempt(self, term: int, atom: int) -> bool:
        return (
            self._is_ancestor_of_majority(term)
            or self._is_subclass_of_whole(term, atom)
            or self._has_descendant_as_filler(term, atom)
            or self._is_outside_common_subsumers(term, atom)
            or self._has_better_matching_filler(term, atom)
            or self._can_follow_from_import(term, atom)
        )

    def _is_ancestor_of_majority(self, term: int) -> bool:
        """Return whether `term` subsumes most conforming terms, as "meal course" does."""
        sample = list(islice(self.conforming, _SAMPLE_SIZE))
        return sum(term in self.context.reasoner.get_subsumers(t) for t in sample) > len(sample) / 2

    def _is_subclass_of_whole(self, term: int, atom: int) -> bool:
        """Return whether `atom` makes `term` a part of its own parent: see `parthood`."""
        operands = self.context.concepts.operands[atom]
        is_parthood = bool(operands) and operands[0] in self.context.part_of_properties
        return is_parthood and operands[-1] in self.context.stated[term]

    def _has_descendant_as_filler(self, term: int, atom: int) -> bool:
        """Return whether the filler of `atom` is a subclass of `term`, as "OBO" is of "OBO format".

        With a transitive property that can be correct: a venous blood vessel is part of a vein.
        """
        concepts, reasoner = self.context.concepts, self.context.reasoner
        is_transitive = any(map(reasoner.roles.is_transitive, concepts.operands[atom][:1]))
        return not is_transitive and term in reasoner.get_subsumers(
            get_innermost_filler(concepts, atom)
        )

    def _is_outside_common_subsumers(self, term: int, atom: int) -> bool:
        """Return whether `term`, even with `atom`, lacks a subsumer of all conforming terms."""
        get_subsumers = self.context.reasoner.get_subsumers
        has_parent = any(not self.context.concepts.operands[p] for p in self.context.stated[term])
        missing = self._common_subsumers - get_subsumers(term)
        return has_parent and bool(missing - get_subsumers(atom))

    @cached_property
    def _common_subsumers(self) -> set[int]:
        context = self.context
        first, *remaining = map(context.reasoner.get_subsumers, self.conforming)
        primitive_classes = {
            subsumer
            for subsumer in first
            if context.concepts.op[subsumer] is Op.CLASS and subsumer not in context.definitions
        }
        return primitive_classes.intersection(*remaining)

    def _has_better_matching_filler(self, term: int, atom: int) -> bool:
        """Return whether the label of `term` matches a stated filler better than that of `atom`."""
        context, concepts = self.context, self.context.concepts
        expected = get_innermost_filler(concepts, atom)
        for stated_atom in context.get_atoms(term) if concepts.operands[atom] else ():
            stated_filler = get_innermost_filler(concepts, stated_atom)
            has_same_property = concepts.operands[stated_atom][:1] == concepts.operands[atom][:1]
            if (
                has_same_property
                and stated_filler != expected
                and context.is_named_in_label(term, stated_filler)
            ):
                is_longer = context.names.find_mention(
                    context.names.label_of[stated_filler], expected
                )
                if is_longer or not context.is_named_in_label(term, expected):
                    return True
        return False

    def _can_follow_from_import(self, term: int, atom: int) -> bool:
        """Return whether `atom` may be entailed for `term` by an import that is not loaded."""
        context, concepts = self.context, self.context.concepts
        if get_innermost_filler(concepts, atom) in context.own_concepts:
            return False
        subsumers = context.reasoner.get_subsumers(term)
        if not concepts.operands[atom]:
            return any(map(context.is_opaque, subsumers))
        if (near_miss := self._find_near_miss(term, atom)) and near_miss.rule is Rule.WRONG_FILLER:
            filler = get_innermost_filler(concepts, near_miss.stated)
            if filler not in context.own_concepts and filler not in context.names.label_of:
                return True
        return any(
            context.is_opaque(concepts.operands[existential][1])
            and concepts.operands[existential][0] == concepts.operands[atom][0]
            for existential in context.reasoner.filter_existentials(subsumers)
        )


def estimate_error_probability(error_rate: float, exception_rate: float) -> float:
    """Return the probability that an exception is an error and not a legitimate exception."""
    return round(error_rate / (error_rate + exception_rate), 2)


def partition_members(
    context: OntologyContext, atom_of: dict[int, int]
) -> tuple[dict[int, int], dict[int, int]] | None:
    """Split `atom_of` into conforming terms and exceptions; None if too few conform, or all do."""
    conforming, exceptions = {}, {}
    max_exceptions = (1 - MIN_CONFORMING_FRACTION) * len(atom_of)
    for term, atom in atom_of.items():
        if context.is_subsumed(term, atom):
            conforming[term] = atom
        else:
            exceptions[term] = atom
            if len(exceptions) > max_exceptions:
                return None
    return (conforming, exceptions) if exceptions and len(conforming) >= MIN_SUPPORT else None
