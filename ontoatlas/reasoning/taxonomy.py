"""Classifies the named classes, and reduces their subsumptions to the direct ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ontoatlas.model.expression import Op
from ontoatlas.reasoning.concepts import Concepts
from ontoatlas.reasoning.reasoner import Reasoner


@dataclass(frozen=True)
class Taxonomy:
    superclasses_of: dict[int, set[int]]
    """For each satisfiable class, its named subsumers: itself included, `owl:Thing` excluded."""
    unsatisfiable: list[int]
    is_consistent: bool
    """If false, every class is unsatisfiable."""
    omitted_superclasses: frozenset[int] = frozenset()
    """The named subsumers that are not among the classes to classify."""

    def find_direct_superclasses(self, named_class: int) -> list[int]:
        """Return the classes equivalent to `named_class`, and its most specific superclasses."""
        superclasses_of = self.superclasses_of
        subsumers = superclasses_of[named_class]
        direct: list[int] = []
        subsumer_count = len(subsumers)
        remaining = subsumers - {named_class}
        while remaining:
            # Of two comparable classes, the more specific has more subsumers; equal counts mean
            # that they are equivalent.
            nearest = max(remaining, key=lambda candidate: len(superclasses_of[candidate]))
            covered = superclasses_of[nearest]
            equivalents = [c for c in remaining & covered if nearest in superclasses_of[c]]
            direct += equivalents
            remaining.difference_update(equivalents if len(covered) == subsumer_count else covered)
        return direct


def compute_taxonomy(
    concepts: Concepts, axioms: Sequence[int], named_classes: Iterable[int] | None = None
) -> Taxonomy:
    """Return the taxonomy of `named_classes`, by default all of `concepts`, under `axioms`."""
    reasoner = Reasoner(concepts, axioms, named_only=True)
    all_classes = set(find_leaves(concepts, [Op.CLASS])) - {reasoner.thing, reasoner.nothing}
    classes = all_classes if named_classes is None else all_classes.intersection(named_classes)
    if not check_consistency(reasoner, find_individuals(concepts)):
        return Taxonomy({}, sorted(classes), is_consistent=False)
    reasoner.classify_concepts(sorted(classes))
    unsatisfiable = sorted(filter(reasoner.is_unsatisfiable, classes))
    superclasses_of = {
        named_class: classes & reasoner.subsumers_of[named_class]
        for named_class in classes.difference(unsatisfiable)
    }
    other_classes = all_classes - classes
    omitted = frozenset(
        superclass
        for named_class in (superclasses_of if other_classes else ())
        for superclass in other_classes & reasoner.subsumers_of[named_class]
    )
    return Taxonomy(
        superclasses_of, unsatisfiable, is_consistent=True, omitted_superclasses=omitted
    )


def check_consistency(reasoner: Reasoner, individuals: Iterable[int]) -> bool:
    """Return whether `owl:Thing` and all `individuals` are satisfiable."""
    nonempty_concepts = [reasoner.thing, *individuals]
    reasoner.classify_concepts(nonempty_concepts)
    return not any(map(reasoner.is_unsatisfiable, nonempty_concepts))


def find_individuals(concepts: Concepts) -> list[int]:
    return find_leaves(concepts, [Op.INDIVIDUAL, Op.ANONYMOUS_INDIVIDUAL])


def find_leaves(concepts: Concepts, ops: Sequence[Op]) -> list[int]:
    return sorted(row for op in ops for row in concepts.get_leaves(op))
