"""Matches the words of a label to the classes that they name."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from ontoatlas.lexicon.stemmer import stem_word
from ontoatlas.lexicon.tokenizer import STOP_WORDS, split_words
from ontoatlas.lexicon.wordnet import load_wordnet

type Words = tuple[str, ...]
type Span = tuple[int, int]

MAX_LABEL_WORDS = 40
NEGATIONS = frozenset({"non", "not", "no", "without"})
LINKING_WORDS = STOP_WORDS - NEGATIONS - {"a", "above", "after", "before", "below", "over", "under"}

_ARTICLES = ("a", "an", "any")
_GLOSS_BOILERPLATE_WORDS = 5  # "A … that is part of the …"
_MAX_GENUS_WORDS = 8
_CACHE_SIZE = 200_000
_ADJECTIVE_ENDINGS = ("al", "ic", "ac", "ar", "ary", "ory", "ous", "ine", "an", "ile")


class MatchKind(IntEnum):
    """How a span of words refers to a class, in descending order of reliability."""

    LABEL = 0
    SYNONYM = 1
    FORM = 2
    """An inflected or derived form of its label or of a synonym: "renal" for "kidney"."""
    COMPLETION = 3
    """Its label is these words and a suffix that is frequent in the slot: "hazelnut (syrup)"."""
    PARTIAL = 4
    """Its names contain these words, and the term's axioms already refer to it."""
    USAGE = 5
    """Other labels use these words for it."""
    UNNAMED = 6
    """It has no label in the file, and the term's axioms already refer to it."""


class ParsedName(NamedTuple):
    words: Words
    stems: Words


class Gloss(NamedTuple):
    """The features of the first sentence of a term's text definition."""

    genera: tuple[int, ...]
    """The classes that it starts with, as in "A goblet cell that is ..."."""
    extra_word_count: int
    """The number of words beyond those needed to restate the label."""


@lru_cache(_CACHE_SIZE)
def _parse_chunk(chunk: str) -> ParsedName:
    words = tuple(_singularize_word(word) for word in split_words(chunk) if word != "the")
    return ParsedName(words, tuple(map(_normalize_word, words)))


def _singularize_word(word: str) -> str:
    is_plural = len(word) > 3 and word.endswith(("s", "ae", "i")) and word not in STOP_WORDS
    return load_wordnet().lemmatize_word(word) if is_plural else word


@lru_cache(_CACHE_SIZE)
def _normalize_word(word: str) -> str:
    """Return the stem of `word`, or of the noun that it pertains to: "kidney" for "renal"."""
    if word in STOP_WORDS:
        return word
    if word.endswith(_ADJECTIVE_ENDINGS) and word in load_wordnet():
        word = next(iter(load_wordnet().get_pertainyms(word)), word)
    return stem_word(word)


def parse_name(text: str) -> ParsedName:
    words: Words = ()
    stems: Words = ()
    for chunk in text.split():
        chunk_words, chunk_stems = _parse_chunk(chunk)
        words += chunk_words
        stems += chunk_stems
    return ParsedName(words, stems)


def _is_genus_word(word: str) -> bool:
    return word == "of" or word not in STOP_WORDS


def format_label_pattern(text: str, slots: Mapping[Span, str]) -> str:
    """Return the label `text` with each span in `slots` replaced by its name."""
    name_at = {index: name for span, name in slots.items() for index in range(*span)}
    pieces, start = [], 0
    for chunk in text.replace("_", " ").split():
        words = _parse_chunk(chunk).words
        indices = range(start, start + len(words))
        if name_at.keys().isdisjoint(indices):
            pieces += [chunk] if words else []
        else:
            pieces += [name_at.get(index, word) for index, word in zip(indices, words, strict=True)]
        start += len(words)
    return " ".join(piece for piece, _ in groupby(pieces))


class ClassNames:
    """The labels and synonyms of classes and individuals."""

    def __init__(self, entities: Iterable[tuple[int, str, list[str]]]) -> None:
        self.label_of: dict[int, ParsedName] = {}
        self.concepts_by_label: dict[Words, list[int]] = defaultdict(list)
        self._names: dict[int, list[ParsedName]] = {}
        self._concepts_by_stems: dict[Words, list[int]] = defaultdict(list)
        self._vocabulary: dict[int, frozenset[str]] = {}
        for concept, label, synonyms in entities:
            name = parse_name(label)
            if not 0 < len(name.words) <= MAX_LABEL_WORDS:
                continue
            self.label_of[concept] = name
            self.concepts_by_label[name.words].append(concept)
            names = self._names[concept] = [name, *map(parse_name, synonyms)]
            for stems in {each.stems for each in names if each.stems}:
                self._concepts_by_stems[stems].append(concept)

    def get_concepts_by_stems(self, stems: Words) -> list[int]:
        """Return the classes that have a label or a synonym with `stems`."""
        return self._concepts_by_stems.get(stems, [])

    def find_concepts(self, name: ParsedName, start: int, end: int) -> dict[int, MatchKind]:
        """Return the classes named by the stems of `name` from `start` to `end`."""
        concepts = self._concepts_by_stems.get(name.stems[start:end])
        if not concepts:
            return {}
        words = name.words[start:end]
        return {concept: self._get_match_kind(concept, words) for concept in concepts}

    def find_mention(self, name: ParsedName, concept: int) -> Span | None:
        """Return the span of the longest name of `concept` that occurs in `name`, if any."""
        best, stems = None, name.stems
        for _, name_stems in self._names.get(concept, ()):
            size = len(name_stems)
            if size and name_stems[0] in stems and (best is None or size > best[1] - best[0]):
                for start in range(len(stems) - size, -1, -1):
                    if stems[start : start + size] == name_stems:
                        best = (start, start + size)
                        break
        return best

    def is_noun_of(self, concept: int, name: ParsedName, span: Span) -> bool:
        """Return whether the label of `concept` is the words in `span`, or their nouns: "kidney"
        for "renal".
        """
        words, stems = self.label_of[concept]
        changed = set(words) - set(name.words[slice(*span)])
        is_same = stems == name.stems[slice(*span)]
        return is_same and not any(word.endswith(_ADJECTIVE_ENDINGS) for word in changed)

    def parse_gloss(self, term: int, text: str) -> Gloss:
        sentence = text.partition(". ")[0].split()
        start = int(bool(sentence) and sentence[0].lower() in _ARTICLES)
        opening = takewhile(_is_genus_word, sentence[start : start + _MAX_GENUS_WORDS])
        stems, genera = parse_name(" ".join(opening)).stems, []
        while stems and not (genera := self._concepts_by_stems.get(stems, [])):
            stems = stems[:-1]
        extra_word_count = max(
            len(sentence) - len(self.label_of[term].words) - _GLOSS_BOILERPLATE_WORDS, 0
        )
        return Gloss(tuple(each for each in genera if each != term), extra_word_count)

    def get_vocabulary(self, concept: int) -> frozenset[str]:
        """Return the stems of the words of all names of `concept`."""
        if concept not in self._vocabulary:
            names = self._names.get(concept, ())
            self._vocabulary[concept] = frozenset().union(*[name.stems for name in names])
        return self._vocabulary[concept]

    def compute_label_overlap(self, concept: int, term: int) -> float:
        """Return the fraction of the label stems of `concept` in the label of `term`."""
        if concept not in self.label_of:
            return 0.0
        stems = set(self.label_of[concept].stems) - LINKING_WORDS
        return len(stems.intersection(self.label_of[term].stems)) / max(len(stems), 1)

    def _get_match_kind(self, concept: int, words: Words) -> MatchKind:
        names = self._names[concept]
        if names[0].words == words:
            return MatchKind.LABEL
        return MatchKind.SYNONYM if any(name.words == words for name in names) else MatchKind.FORM
