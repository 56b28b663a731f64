"""Detects near misses: similar names that state a difference, which rules out an exact match."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ontoatlas.mining.alignment.name_extraction import INEXACT_KINDS, Name
from ontoatlas.mining.alignment.normalization import normalize_word
from ontoatlas.mining.alignment.word_comparison import compare_words

_NEGATIONS = frozenset({"no", "non", "not", "never", "without", "absent", "absence", "lack"})
_NEGATING_PREFIXES = ("non", "un", "in", "im", "ir", "il", "dis", "anti", "de", "ab", "an", "a")
_CONTRASTING_PREFIXES = [
    prefixes.split()
    for prefixes in (
        "hyper hypo",
        "pre post peri",
        "intra inter extra",
        "endo exo ecto meso epi",
        "micro macro",
        "sub super supra infra",
        "ab ad",
        "in ex out",
        "in de",
        "over under",
        "up down",
        "fore hind mid",
        "homo hetero",
        "mono uni bi di tri tetra poly multi",
        "brady tachy",
    )
]
# WordNet puts many of these in one hypernym, which makes them similar.
_CONTRASTING_WORDS = [
    frozenset(map(normalize_word, words.split()))
    for words in (
        "left right",
        "upper lower middle",
        "top bottom",
        "front back rear",
        "anterior posterior",
        "superior inferior",
        "dorsal ventral",
        "medial lateral",
        "proximal distal",
        "inner outer",
        "superficial deep",
        "north south east west",
        "northern southern eastern western",
        "early middle late",
        "start end",
        "before after",
        "previous next",
        "high low",
        "large small",
        "long short",
        "major minor",
        "minimum maximum",
        "min max",
        "positive negative",
        "male female",
        "acute chronic",
        "benign malignant",
        "open closed",
        "hot cold",
        "horizontal vertical",
        "afferent efferent",
        "ascending descending",
        "accept reject",
        "gain loss",
        "buy sell",
        "source target",
        "true false",
        "alpha beta gamma delta epsilon",
    )
]
_SIGN = re.compile(r"(?<=[\w(])[+\-\u2212]+(?=[)\s,]|$)")
_WORD_BEFORE_INNER_NUMERAL = re.compile(r"([A-Za-z]+)[ _][IVX]+[ _]")
_MIN_ROOT_LENGTH = 3
_MIN_SYNONYM_SIMILARITY = 0.7


class ContrastKind(StrEnum):
    SCOPE = "only an inexact synonym matches"
    SHORT_FORM = "only a short form matches"
    NUMBER = "the numbers or letters differ"
    NEGATION = "one is negated"
    OPPOSITE = "they have opposite words"
    MODIFIER = "one ontology adds a word to many names"


class Contrast(NamedTuple):
    kind: ContrastKind
    words: tuple[str, ...] = ()

    @property
    def phrase(self) -> str:
        quoted = " and ".join(f"'{word}'" for word in sorted(self.words))
        return f"not exact: {self.kind}" + (f" ({quoted})" if quoted else "")


def find_contrast(names: Sequence[Name], labels: Sequence[Name]) -> Contrast | None:
    """Return the contrast between two terms, given their most similar `names` and their `labels`.

    If only synonyms match, a contrast between labels that are otherwise equal counts too.
    """
    if any(name.kind in INEXACT_KINDS for name in names):
        return Contrast(ContrastKind.SCOPE)
    if all(name.is_ambiguous for name in names):
        return Contrast(ContrastKind.SHORT_FORM)
    if contrast := compare_name_details(*names):
        return contrast
    is_by_synonyms = all(name.text != label.text for name, label in zip(names, labels, strict=True))
    if is_by_synonyms and len(set(labels[0].words) ^ set(labels[1].words)) <= 2:
        return compare_name_details(*labels)
    return None


def has_lexical_counterpart(word: str, labels: Sequence[Name]) -> bool:
    """Return whether one of `labels` has a synonym in place of `word`: "kidney" for "renal"."""
    own, counterpart = labels if word in labels[0].words else labels[::-1]
    return any(
        compare_words(word, candidate)[0] >= _MIN_SYNONYM_SIMILARITY
        for candidate in set(counterpart.words) - set(own.words)
    )


def compare_name_details(left: Name, right: Name) -> Contrast | None:
    """Return the difference in number, sign, negation or polarity between two names, if any."""
    if (left.text, left.words) == (right.text, right.words):
        return None
    signs = [_SIGN.findall(name.text.replace("\u2212", "-")) for name in (left, right)]
    if signs[0] != signs[1] and (all(signs) or "+" in "".join(signs[0] + signs[1])):
        return Contrast(ContrastKind.NUMBER, tuple("".join(each) for each in signs if each))
    counts = Counter(left.words), Counter(right.words)
    only_left, only_right = list(counts[0] - counts[1]), list(counts[1] - counts[0])
    sides = only_left, only_right
    numbers = [word for side in sides for word in side if word.isdecimal()]
    # An inner Roman numeral can be a mere ordinal, as in "optic II nerve".
    is_ordinal = any(
        normalize_word(word.lower()) in counts[0].keys() & counts[1]
        for name in (left, right)
        for word in _WORD_BEFORE_INNER_NUMERAL.findall(name.text)
    )
    if len({number.lstrip("0") for number in numbers}) > 1 or (
        len(numbers) == 1 and not is_ordinal
    ):
        return Contrast(ContrastKind.NUMBER, tuple(numbers))
    letters = [[word for word in side if len(word) == 1 and word < "\u0400"] for side in sides]
    if all(letters):
        return Contrast(ContrastKind.NUMBER, (letters[0][0], letters[1][0]))
    negations = [_NEGATIONS.intersection(side) for side in sides]
    has_negating_prefix = any(
        _is_negated_form(*pair) or _is_negated_form(*pair[::-1]) for pair in product(*sides)
    )
    if (bool(negations[0]) != bool(negations[1])) != has_negating_prefix:
        return Contrast(ContrastKind.NEGATION)
    for pair in product(*sides):
        if _are_opposites(*pair):
            return Contrast(ContrastKind.OPPOSITE, pair)
    return None


def _is_negated_form(word: str, root: str) -> bool:
    if len(root) <= _MIN_ROOT_LENGTH:
        return False
    return word.removesuffix(root) in _NEGATING_PREFIXES or word == root + "less"


@lru_cache(100_000)
def _are_opposites(left: str, right: str) -> bool:
    if any(left in words and right in words for words in _CONTRASTING_WORDS):
        return True
    return left[-_MIN_ROOT_LENGTH:] == right[-_MIN_ROOT_LENGTH:] and any(
        left.removeprefix(left_prefix) == right.removeprefix(right_prefix)
        for prefixes in _CONTRASTING_PREFIXES
        for left_prefix in prefixes
        if left.startswith(left_prefix)
        for right_prefix in prefixes
        if right.startswith(right_prefix)
    )
