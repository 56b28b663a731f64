"""Finds the superclasses that a term's label implies, by its last words or by analogy."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.names import LINKING_WORDS, NEGATIONS, Words
from ontoatlas.model.expression import Op

# With one of these, a label names no special case of what its other words name.
_NON_RESTRICTIVE_WORDS = NEGATIONS | {
    *("and", "or", "pre", "pro", "post", "pseudo", "anti", "sub", "semi", "para", "peri", "like"),
    *("presumptive", "future", "former", "putative", "false", "precursor", "progenitor"),
}


class Derivation(Enum):
    """How the label of a parent results from that of the term."""

    HEAD = auto()
    """The last words, or those before a preposition: "glomerular (capillary endothelial cell)"."""
    OMISSION = auto()
    """All words but an inner one: "kidney (inner) medulla cell"."""
    ANALOGY = auto()
    """The name of a class is replaced by that of its parent: "lower jaw (molar → tooth)"."""


class LabelParent(NamedTuple):
    """A class whose label is that of a term, with the words `replaced` changed to `replacement`."""

    parent: int
    derivation: Derivation
    replaced: Words
    replacement: Words


@dataclass(frozen=True)
class ParentCandidate:
    """A `LabelParent` that does not subsume `term`, with the cases that resemble it."""

    term: int
    match: LabelParent
    same_parent: list[int]
    """The subclasses of the parent whose labels imply it."""
    same_parent_exception_count: int
    same_change: list[tuple[int, int]]
    """The (subclass, superclass) pairs whose labels differ in the same words."""
    same_change_exception_count: int


class _AnalogyIndex:
    """Finds the labels of parents that can replace the label of a class within another label."""

    def __init__(self, context: OntologyContext) -> None:
        self._context = context
        self._parent_labels: dict[Words, dict[Words, int]] = {}
        self._labels_by_first_word: dict[str, list[Words]] = defaultdict(list)
        for label in context.names.concepts_by_label:
            self._labels_by_first_word[label[0]].append(label)

    def find_replacements(self, words: Words, start: int, end: int) -> Iterable[Words]:
        """Return the labels of the asserted parents of the classes labelled `words[start:end]`.

        The span is a prefix or a suffix. Replacements that give no existing label may be omitted.
        """
        if words[start:end] not in self._context.names.concepts_by_label:
            return ()
        rank_of = self._get_parent_labels(words[start:end])
        labels = self._labels_by_first_word[words[0]]
        if not start or len(rank_of) <= len(labels):
            return rank_of
        # A label that many classes share has many parent labels, so iterate over the shorter list.
        return sorted(rank_of.keys() & {label[start:] for label in labels}, key=rank_of.__getitem__)

    def _get_parent_labels(self, label: Words) -> dict[Words, int]:
        """Map each label of a parent of a class with `label` to its rank of first occurrence."""
        if label not in self._parent_labels:
            names, stated = self._context.names, self._context.stated
            parents = (p for each in names.concepts_by_label[label] for p in stated.get(each, ()))
            labels = dict.fromkeys(names.label_of[p].words for p in parents if p in names.label_of)
            self._parent_labels[label] = {words: rank for rank, words in enumerate(labels)}
        return self._parent_labels[label]


def find_parent_candidates(context: OntologyContext) -> Iterator[ParentCandidate]:
    """Yield each superclass that a label implies, and that neither is entailed nor is excluded by
    another relation between the two classes.
    """
    subclasses_of: dict[int, list[int]] = defaultdict(list)
    pairs_by_change: dict[Hashable, list[tuple[int, int]]] = defaultdict(list)
    exception_counts: Counter[Hashable] = Counter()
    exceptions = []
    analogies = _AnalogyIndex(context)
    # A slash is a disjunction: a "carpal/tarsal bone" need not be a "tarsal bone".
    for term in (term for term in context.terms if "/" not in context.get_label(term)):
        subsumers = context.reasoner.get_subsumers(term)
        for match in _find_label_parents(context, analogies, term):
            if match.parent in subsumers:
                subclasses_of[match.parent].append(term)
                pairs_by_change[match[1:]].append((term, match.parent))
            else:
                exception_counts.update([match.parent, match[1:]])
                exceptions.append((term, match))
    for term, match in exceptions:
        if not _is_otherwise_related(context, term, match.parent):
            yield ParentCandidate(
                term,
                match,
                subclasses_of[match.parent],
                exception_counts[match.parent] - 1,
                pairs_by_change[match[1:]],
                exception_counts[match[1:]] - 1,
            )


def _find_label_parents(
    context: OntologyContext, analogies: _AnalogyIndex, term: int
) -> list[LabelParent]:
    by_label, words = context.names.concepts_by_label, context.names.label_of[term].words
    matches: dict[int, LabelParent] = {}
    for derivation, start, end, replacement in _iter_label_changes(analogies, words):
        classes = by_label.get(words[:start] + replacement + words[end:])
        if classes and len(classes) == 1 and classes[0] != term:
            [parent], replaced = classes, words[start:end]
            if (
                parent in context.own_concepts
                and context.concepts.op[parent] is Op.CLASS
                and _NON_RESTRICTIVE_WORDS.isdisjoint(replaced)
                and NEGATIONS.isdisjoint(words[:start])
            ):
                matches.setdefault(parent, LabelParent(parent, derivation, replaced, replacement))
    return list(matches.values())


def _iter_label_changes(
    analogies: _AnalogyIndex, words: Words
) -> Iterator[tuple[Derivation, int, int, Words]]:
    """Yield each span of `words` with the words that replace it in the label of a parent."""
    size = len(words)
    head_end = next((i for i in range(1, size) if words[i] in LINKING_WORDS), size)
    for end in range(1, head_end):
        yield Derivation.HEAD, 0, end, ()
    if head_end < size:
        yield Derivation.HEAD, head_end, size, ()
    for start, end in [*((0, i) for i in range(1, size)), *((i, size) for i in range(1, size))]:
        for replacement in analogies.find_replacements(words, start, end):
            yield Derivation.ANALOGY, start, end, replacement
    for index in range(1, size - 1):
        if words[index] not in LINKING_WORDS and words[index].isalpha():
            yield Derivation.OMISSION, index, index + 1, ()


def _is_otherwise_related(context: OntologyContext, term: int, parent: int) -> bool:
    """Return whether `parent` is a subclass of `term`, or a restriction links the two."""
    return (
        context.is_subsumed(parent, term)
        or context.has_existential_to(term, parent)
        or context.has_existential_to(parent, term)
    )
