"""Spelling variants of names, and word statistics learned from the ontologies' synonyms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, groupby, pairwise
from typing import NamedTuple

from ontoatlas.mining.alignment.name_extraction import (
    ABBREVIATED,
    IN_WORDNET,
    JOINED,
    SUBSTITUTED,
    Name,
    NameKind,
)
from ontoatlas.mining.alignment.normalization import Words, find_compound_synonyms, normalize_word

_CAPITALS = re.compile(r"(?<![A-Z])[A-Z]{1,5}(?![A-Za-z])|[A-Z]{2,5}(?=[A-Z][a-z])")
_MAX_COMPARED_SYNONYMS = 12
_PRIMARY_KINDS = frozenset({NameKind.LABEL, NameKind.LOCAL_NAME})
_PARAPHRASE_KINDS = _PRIMARY_KINDS | {NameKind.SYNONYM}
_MIN_ABBREVIATED_WORDS, _MAX_ACRONYM_LENGTH = 3, 5


class SynonymStatistics(NamedTuple):
    """Counts of the words by which two names of one term differ."""

    substitutions: Counter[tuple[str, str]]
    omissions: Counter[str]


def count_synonym_differences(names: Sequence[Name]) -> SynonymStatistics:
    statistics = SynonymStatistics(Counter(), Counter())
    for _, term_names in groupby(names, lambda name: name.term):
        word_sets = [set(name.words) for name in term_names if name.kind in _PARAPHRASE_KINDS]
        substitutions, omissions = set(), set()
        for left, right in combinations(word_sets[:_MAX_COMPARED_SYNONYMS], 2):
            difference = left ^ right
            if len(difference) == 1:
                omissions |= difference
            elif len(difference) == 2 and len(left) == len(right):
                substitutions.add((min(difference), max(difference)))
        statistics.substitutions.update(substitutions)
        statistics.omissions.update(omissions)
    return statistics


class VariantIndex:
    """The joined, paraphrased and abbreviated forms that the names of one ontology could take."""

    def __init__(self, names: Sequence[Name]) -> None:
        self._vocabulary = {word for name in names for word in name.words}
        self._word_sets = {frozenset(name.words) for name in names}
        self._acronyms = {
            acronym.lower() for acronym in _CAPITALS.findall(" ".join(name.text for name in names))
        }
        self._names_by_joined_word: dict[str, list[Name]] = defaultdict(list)
        self._names_by_initials: dict[str, list[Name]] = defaultdict(list)
        self._paraphrases: dict[frozenset[str], list[Name]] = defaultdict(list)
        synonyms_by_word = _index_word_synonyms(names)
        for name in names:
            for first, second in pairwise(name.words):
                self._names_by_joined_word[first + second].append(name)
            if name.kind in _PRIMARY_KINDS:
                for words in _generate_paraphrases(name.words):
                    variant = _build_variant(name, words, 0.88, IN_WORDNET)
                    self._paraphrases[frozenset(words)].append(variant)
                for position, word in enumerate(name.words if len(name.words) > 1 else ()):
                    for synonym in synonyms_by_word.get(word, ()):
                        words = _replace_words(name.words, position, 1, synonym)
                        variant = _build_variant(name, words, 0.9, SUBSTITUTED)
                        self._paraphrases[frozenset(words)].append(variant)
                if len(name.words) >= _MIN_ABBREVIATED_WORDS:
                    initials = "".join(word[0] if len(word) > 2 else " " for word in name.words)
                    self._names_by_initials[initials].append(name)

    def list_variants(self, attesting: VariantIndex) -> list[Name]:
        """Return the variants that the names of the ontology `attesting` use."""
        variants = [
            _build_variant(name, _replace_words(name.words, position, 2, (joined,)), 0.99, JOINED)
            for joined in self._names_by_joined_word.keys() & attesting._vocabulary
            if joined.isalpha()
            for name in self._names_by_joined_word[joined]
            for position, bigram in enumerate(pairwise(name.words))
            if bigram[0] + bigram[1] == joined
        ]
        for word_set in self._paraphrases.keys() & attesting._word_sets:
            variants += self._paraphrases[word_set]
        return sorted([*variants, *self._generate_abbreviations(attesting)])

    def _generate_abbreviations(self, attesting: VariantIndex) -> Iterator[Name]:
        """Yield the names with a span replaced by its initials, if it has a single expansion."""
        variants_by_expansion: dict[frozenset[str], dict[frozenset[str], list[Name]]] = {}
        for acronym in self._spans_by_acronym.keys() & attesting._acronyms:
            replacement = (normalize_word(acronym),)
            if replacement[0].isdecimal():  # A Roman numeral.
                continue
            for initials, start in self._spans_by_acronym[acronym]:
                for name in self._names_by_initials[initials]:
                    words = _replace_words(name.words, start, len(acronym), replacement)
                    if (word_set := frozenset(words)) in attesting._word_sets:
                        expansions = variants_by_expansion.setdefault(word_set, defaultdict(list))
                        variant = _build_variant(name, words, 0.88, ABBREVIATED)
                        expansions[frozenset(name.words)].append(variant)
        for expansions in variants_by_expansion.values():
            if len(expansions) == 1:
                yield from expansions.popitem()[1]

    @cached_property
    def _spans_by_acronym(self) -> dict[str, list[tuple[str, int]]]:
        spans = defaultdict(list)
        for initials in self._names_by_initials:
            for length in range(1, _MAX_ACRONYM_LENGTH + 1):
                for start in range(len(initials) - length + 1):
                    # One initial stands for a word only in a short name, like "T1 vertebra".
                    if length > 1 or len(initials) <= _MIN_ABBREVIATED_WORDS + 1:
                        spans[initials[start : start + length]].append((initials, start))
        return spans


def _index_word_synonyms(names: Sequence[Name]) -> dict[str, list[Words]]:
    """Return, for each one-word name, the other names of its term."""
    synonyms_by_word: dict[str, list[Words]] = defaultdict(list)
    for _, term_names in groupby(names, lambda name: name.term):
        phrases = [
            name.words
            for name in term_names
            if name.kind in _PARAPHRASE_KINDS and not name.is_ambiguous
        ][:_MAX_COMPARED_SYNONYMS]
        for phrase in phrases:
            if len(phrase) == 1:
                synonyms_by_word[phrase[0]] += [words for words in phrases if words != phrase]
    return synonyms_by_word


def _build_variant(name: Name, words: Words, reliability: float, derivation: str) -> Name:
    return Name(name.term, name.text, words, name.kind, name.reliability * reliability, derivation)


def _replace_words(words: Words, start: int, length: int, replacement: Words) -> Words:
    return words[:start] + replacement + words[start + length :]


def _generate_paraphrases(words: Words) -> Iterator[Words]:
    for length in (2, 3):
        for start in range(len(words) - length + 1):
            for synonym in find_compound_synonyms(words[start : start + length]):
                yield _replace_words(words, start, length, synonym)
