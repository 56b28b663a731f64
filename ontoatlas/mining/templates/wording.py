"""Learns how the labels of a template's terms express its fillers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ontoatlas.mining.parents.text_vectors import Tokens, find_head_end, tokenize_name
from ontoatlas.mining.templates.name_index import FUNCTION_WORDS, NameIndex, remove_function_words

_MIN_FIXED_WORD_FRACTION = 0.5
_MIN_FIXED_WORD_COUNT = 2
_MIN_ALIAS_WORD_LENGTH = 3


class Instance(NamedTuple):
    """A term that follows a template."""

    iri: str
    fillers: Sequence[str]


class Alias(NamedTuple):
    """The words that stand for `filler` in the label of `term`, and are not one of its names."""

    stems: Tokens
    filler: str
    term: str


@dataclass
class SlotUsage:
    """Counts of instances, for one variable."""

    filler_counts: Counter[str] = field(default_factory=Counter)
    id_space_counts: Counter[str] = field(default_factory=Counter)
    named_count: int = 0
    """Those whose label names the filler."""
    head_count: int = 0
    """Those whose label has the filler's name as its head."""


@dataclass
class Wording:
    instance_count: int
    slots: list[SlotUsage]
    word_fractions: dict[str, float]
    """The fraction of labels that have each stem outside the names of the fillers."""
    aliases: list[Alias]


def learn_wording(instances: Sequence[Instance], variable_count: int, names: NameIndex) -> Wording:
    """Align the label of each of `instances` with the names of its fillers.

    If one filler is not named, and one run of unusual words remains, that run is its alias.
    """
    slots = [SlotUsage() for _ in range(variable_count)]
    labels = [tokenize_name(names.get_name(instance.iri)) for instance in instances]
    alignments = [
        _align_fillers(stems, instance.fillers, names)
        for stems, instance in zip(labels, instances, strict=True)
    ]
    min_count = max(_MIN_FIXED_WORD_COUNT, _MIN_FIXED_WORD_FRACTION * len(instances))
    fixed_words = {
        stem for stem, count in _count_other_words(labels, alignments).items() if count >= min_count
    }
    aliases = []
    for instance, stems, alignment in zip(instances, labels, alignments, strict=True):
        is_named = list(map(bool, alignment))
        if is_named.count(False) == 1 and (span := _find_alias(stems, alignment, fixed_words)):
            variable = is_named.index(False)
            filler, alignment[variable] = instance.fillers[variable], set(span)
            key = remove_function_words(stems[span.start : span.stop])
            aliases.append(Alias(key, filler, instance.iri))
            is_named[variable] = not (filler in names.term_of and names.term_of[filler].label)
        head = find_head_end(stems) - 1
        for variable, (slot, filler) in enumerate(zip(slots, instance.fillers, strict=True)):
            slot.filler_counts[filler] += 1
            slot.id_space_counts[term.id_space if (term := names.term_of.get(filler)) else ""] += 1
            slot.named_count += is_named[variable]
            slot.head_count += head in alignment[variable]
    fractions = {
        stem: count / len(instances)
        for stem, count in _count_other_words(labels, alignments).items()
        if count >= _MIN_FIXED_WORD_COUNT
    }
    return Wording(len(instances), slots, fractions, aliases)


def find_shared_positions(stems: Tokens, names: Iterable[str]) -> set[int]:
    """Return the positions in `stems` of the longest of `names` that it contains.

    If it contains none, return the positions of the words of the first name.
    """
    positions = [index for index, stem in enumerate(stems) if stem not in FUNCTION_WORDS]
    content = remove_function_words(stems)
    keys = [remove_function_words(tokenize_name(name)) for name in names]
    for key in sorted(filter(None, keys), key=len, reverse=True):
        for start in range(len(content) - len(key) + 1):
            if content[start : start + len(key)] == key:
                return set(range(positions[start], positions[start + len(key) - 1] + 1))
    return {index for index in positions if keys and stems[index] in keys[0]}


def _align_fillers(stems: Tokens, fillers: Sequence[str], names: NameIndex) -> list[set[int]]:
    """Return, for each of `fillers`, the positions in `stems` that name it."""
    terms = map(names.term_of.get, fillers)
    return [find_shared_positions(stems, term.names if term else ()) for term in terms]


def _count_other_words(
    labels: Sequence[Tokens], alignments: Sequence[Sequence[set[int]]]
) -> Counter[str]:
    counts: Counter[str] = Counter()
    for stems, alignment in zip(labels, alignments, strict=True):
        covered = set[int]().union(*alignment)
        counts.update({stem for index, stem in enumerate(stems) if index not in covered})
    return counts


def _find_alias(stems: Tokens, alignment: Sequence[set[int]], fixed_words: set[str]) -> range:
    """Return the positions of the unexplained words of `stems`; empty if they are not adjacent."""
    covered = set[int]().union(*alignment)
    positions = [
        index
        for index, stem in enumerate(stems)
        if index not in covered and stem not in fixed_words and stem not in FUNCTION_WORDS
    ]
    span = range(positions[0], positions[-1] + 1) if positions else range(0)
    is_name = any(len(stems[index]) >= _MIN_ALIAS_WORD_LENGTH for index in positions)
    return span if is_name and covered.isdisjoint(span) else range(0)
