"""Reads the fillers of templates from the label of a new term.

A parse assigns words of the label to each variable. Its score approximates the log probability of
the template, the fillers and the remaining words, so parses of different templates are comparable.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from math import log
from typing import NamedTuple

from ontoatlas.mining.parents.text_vectors import Tokens, find_head_end, split_name, tokenize_name
from ontoatlas.mining.templates.name_index import (
    FUNCTION_WORDS,
    NameIndex,
    iter_spans,
    remove_function_words,
)
from ontoatlas.mining.templates.wording import (
    Alias,
    Instance,
    SlotUsage,
    Wording,
    find_shared_positions,
    learn_wording,
)

_BEAM_WIDTH = 24
_SUPPORT_WEIGHT = 0.5
_SYNONYM_SCORE = -0.7
_INFLECTION_SCORE = -0.5
_ALIAS_SCORE = -1.0
_PARENT_SCORE = -1.0
_NEW_FILLER_SCORE = -1.0
_OPEN_SLOT_SCORE = -3.0
_UNKNOWN_NAME_WORD_SCORE = -2.5
_UNEXPLAINED_WORD_SCORE = -4.5
_FUNCTION_WORD_SCORE = -1.0
_MIN_WORD_FRACTION = 0.1
_MIN_NAMED_FRACTION = 0.25


class Mention(NamedTuple):
    """Words of the label that stand for `filler`, or for an unknown term if it is None."""

    filler: str | None
    positions: frozenset[int] = frozenset()
    score: float = 0.0
    source_term: str | None = None
    """For an alias, a term whose label has it."""
    alternatives: tuple[str, ...] = ()
    """The terms that have the words as their name, if none of them is the best filler."""


@dataclass(frozen=True)
class SlotRange:
    classes: frozenset[str]
    """A filler is a subclass of all of them."""
    id_spaces: frozenset[str]
    """A filler is in one of them, unless the set is empty."""


@dataclass(frozen=True)
class LabelParse:
    score: float
    mentions: tuple[Mention, ...]
    """One for each variable."""
    fixed_positions: frozenset[int] = frozenset()
    """The content words that are usual in the labels of the template's terms."""
    unexplained_positions: frozenset[int] = frozenset()


@dataclass
class TokenizedLabel:
    stems: Tokens
    mentions: list[Mention]
    """The terms that the label may name."""
    head: int = field(init=False)

    def __post_init__(self) -> None:
        self.head = find_head_end(self.stems) - 1


class LabelParser:
    def __init__(self, names: NameIndex, instances_of: Mapping[str, Sequence[Instance]]) -> None:
        """Learn from `instances_of`, the terms that follow each template, by its id."""
        self.names = names
        self._wording_of = {
            template: learn_wording(instances, len(instances[0].fillers), names)
            for template, instances in instances_of.items()
        }
        self._aliases_of: dict[Tokens, list[Alias]] = defaultdict(list)
        for alias in sorted({a for wording in self._wording_of.values() for a in wording.aliases}):
            self._aliases_of[alias.stems].append(alias)

    def tokenize_label(self, label: str, parents: Mapping[str, float]) -> TokenizedLabel:
        """Find the terms that `label` names. `parents` maps likely parents to their confidence."""
        words, stems = split_name(label), tokenize_name(label)
        mentions = [
            m for span in iter_spans(stems) for m in self._find_mentions(words, stems, span)
        ]
        for parent, confidence in parents.items():
            name = self.names.get_name(parent)
            if positions := find_shared_positions(stems, [name]):
                absent_count = len(set(remove_function_words(tokenize_name(name))) - set(stems))
                score = _PARENT_SCORE * (1 + absent_count) + log(confidence + 1e-6)
                mentions.append(Mention(parent, frozenset(positions), score))
        return TokenizedLabel(stems, mentions)

    def parse_label(
        self,
        label: TokenizedLabel,
        template: str,
        ranges: Sequence[SlotRange],
        preset_fillers: Sequence[str | None],
    ) -> LabelParse | None:
        """Return the best parse of `label` for `template`, or None if it has no instances.

        `ranges` and `preset_fillers` have an entry for each variable.
        """
        if not (wording := self._wording_of.get(template)):
            return None
        word_scores = [_score_word(stem, wording) for stem in label.stems]
        beam: list[tuple[float, frozenset[int], tuple[Mention, ...]]] = [(0.0, frozenset(), ())]
        for slot, slot_range, preset in zip(wording.slots, ranges, preset_fillers, strict=True):
            options = [
                (score - sum(word_scores[position] for position in mention.positions), mention)
                for score, mention in self._score_mentions(label, wording, slot, slot_range, preset)
            ]
            extensions = (
                (total + gain, covered | mention.positions, (*mentions, mention))
                for total, covered, mentions in beam
                for gain, mention in options
                if covered.isdisjoint(mention.positions)
            )
            beam = nlargest(_BEAM_WIDTH, extensions, key=lambda entry: entry[0])
        gain, covered, mentions = beam[0]
        remaining = {
            position: stem
            for position, stem in enumerate(label.stems)
            if position not in covered and stem not in FUNCTION_WORDS
        }
        fixed = frozenset(p for p, stem in remaining.items() if _is_usual_word(stem, wording))
        absent_score = sum(
            log(1.02 - fraction)
            for stem, fraction in wording.word_fractions.items()
            if stem not in label.stems and fraction >= _MIN_WORD_FRACTION
        )
        score = _SUPPORT_WEIGHT * log(wording.instance_count) + gain + absent_score
        return LabelParse(score + sum(word_scores), mentions, fixed, frozenset(remaining) - fixed)

    def is_in_range(self, iri: str, slot_range: SlotRange) -> bool:
        term = self.names.term_of.get(iri)
        if slot_range.id_spaces and not (term and term.id_space in slot_range.id_spaces):
            return False
        return slot_range.classes <= self.names.hierarchy.get_ancestors(iri)

    def _find_mentions(self, label_words: Tokens, stems: Tokens, span: range) -> Iterator[Mention]:
        words, positions = stems[span.start : span.stop], frozenset(span)
        if len(span) == len(stems):
            return
        for term, name in self.names.find_matches(words):
            if not term.is_obsolete:
                score = 0 if name == term.label else _SYNONYM_SCORE
                is_exact = split_name(name) == label_words[span.start : span.stop]
                yield Mention(term.iri, positions, score + (0 if is_exact else _INFLECTION_SCORE))
        aliases = self._aliases_of.get(remove_function_words(words), [])
        for filler, source in {alias.filler: alias.term for alias in aliases}.items():
            count = sum(alias.filler == filler for alias in aliases)
            yield Mention(filler, positions, _ALIAS_SCORE + log(count / (len(aliases) + 1)), source)

    def _score_mentions(
        self,
        label: TokenizedLabel,
        wording: Wording,
        slot: SlotUsage,
        slot_range: SlotRange,
        preset: str | None,
    ) -> Iterator[tuple[float, Mention]]:
        """Yield each way to fill `slot`, or to leave it open, with its score."""
        named_fraction = (slot.named_count + 0.5) / (wording.instance_count + 1)
        head_fraction = (slot.head_count + 0.5) / (wording.instance_count + 1)

        def score_positions(positions: frozenset[int]) -> float:
            is_head = label.head in positions
            return log(named_fraction) + log(head_fraction if is_head else 1 - head_fraction)

        open_score = 0 if preset else _OPEN_SLOT_SCORE
        yield open_score + log(1 - named_fraction), Mention(preset)
        if preset or named_fraction >= _MIN_NAMED_FRACTION:
            for span in iter_spans(label.stems):
                positions = frozenset(span)
                word_count = len(remove_function_words(label.stems[span.start : span.stop]))
                score = open_score + _UNKNOWN_NAME_WORD_SCORE * word_count
                yield score + score_positions(positions), Mention(preset, positions)
        scored_by_positions = defaultdict(list)
        for mention in self._select_mentions(label.mentions, slot, slot_range, preset):
            score = mention.score + self._score_filler(str(mention.filler), slot, wording)
            scored_by_positions[mention.positions].append((score, mention))
        for positions, scored in scored_by_positions.items():
            best_score, best = max(scored, key=lambda pair: pair[0])
            tied = tuple({str(m.filler): None for score, m in scored if score == best_score})
            if len(tied) > 1:
                best = Mention(None, positions, alternatives=tied)
            yield best_score + score_positions(positions), best

    def _select_mentions(
        self,
        mentions: Iterable[Mention],
        slot: SlotUsage,
        slot_range: SlotRange,
        preset: str | None,
    ) -> Iterator[Mention]:
        for mention in mentions:
            filler = str(mention.filler)
            if preset:
                if filler == preset:
                    yield mention
            elif filler in slot.filler_counts or self.is_in_range(filler, slot_range):
                yield mention

    def _score_filler(self, filler: str, slot: SlotUsage, wording: Wording) -> float:
        if filler in slot.filler_counts:
            return 0.0
        term = self.names.term_of.get(filler)
        count = slot.id_space_counts[term.id_space if term else ""]
        return _NEW_FILLER_SCORE + log((count + 0.1) / wording.instance_count)


def _is_usual_word(stem: str, wording: Wording) -> bool:
    return wording.word_fractions.get(stem, 0) >= _MIN_WORD_FRACTION


def _score_word(stem: str, wording: Wording) -> float:
    floor = _FUNCTION_WORD_SCORE if stem in FUNCTION_WORDS else _UNEXPLAINED_WORD_SCORE
    return max(floor, log(wording.word_fractions.get(stem, 1e-9)))
