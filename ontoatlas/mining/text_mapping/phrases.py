"""Parses a text or a term's name into normalised words, and marks those that it negates.

Negation follows NegEx (Chapman et al., 2001): a trigger negates the words up to a terminator.
"""

import re
from typing import NamedTuple

from ontoatlas.lexicon.tokenizer import split_camel_case, tokenize_text
from ontoatlas.mining.alignment.normalization import normalize_word

NEGATION = "not"
"""The word that replaces every negation trigger."""
ABSENCE_WORDS = frozenset(
    {"absent", "absence", "lack", "lacking", "loss", "missing", "inability", "unable"}
)
"""Words with which a name states a negation without a trigger: "absent speech" for "no speech"."""

_IGNORED_WORDS = frozenset({"the", "of", "an"})
# These contain a trigger, but negate nothing.
_PSEUDO_TRIGGER = re.compile(
    r"\b(?:not (?:otherwise|elsewhere|further) \w+|not (?:specified|only)|(?:or|and) without"
    r"|no\.?(?= ?\d))"
)
_PRECEDING_TRIGGER = re.compile(
    r"\b(?:no (?:history|evidence|signs?) of|negative for|other than|free of|ruled out|without"
    r"|w/o|not|no|never|neither|nor|denie[sd]|except|exclud(?:es|ing)|excl|cannot|\w{2,6}n['’]t)\b\.?"
)
_FOLLOWING_TRIGGER = re.compile(
    r"(?<=\w)(?:[\s,]+(?:ruled out|excluded|denied|not (?:present|seen|found|observed|detected))"
    r"|\s*[:=?-]\s*(?:no|none|negative))\s*$"
)
_CLAUSE_SEPARATOR = re.compile(r"[;()\[\]]|\.(?:\s|$)(?<!excl\.\s)|\b(?:but|however)\b")
# A comma ends the scope, unless it separates the items of "no fever, cough or rash".
_SCOPE_TERMINATOR = re.compile(r"\b(?=with\b|and has\b)|,(?!.{0,200}\bn?or\b)")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_NON_PREFIX = re.compile(r"\bnon[- ](?=[^\W\d])")
_CAMEL_CASE = re.compile(r"[a-z]{2}[A-Z][a-z]")
# Each match of a trigger, `_POSSESSIVE` or `_NON_PREFIX` has one of these tokens.
_SPECIAL_TOKENS = frozenset(
    {
        *("no", "not", "none", "never", "neither", "nor", "negative", "than", "free", "ruled"),
        *("without", "w", "denies", "denied", "except", "excludes", "excluded", "excluding"),
        *("excl", "cannot", "t", "s", "non"),
    }
)


class Phrase(NamedTuple):
    words: tuple[str, ...]
    is_negated: tuple[bool, ...]
    """For each of `words`, whether it is a negation trigger or in the scope of one."""


def parse_phrase(text: str) -> Phrase:
    """Return the normalised words of `text`.

    >>> parse_phrase("Headaches (not migraine)")
    Phrase(words=('headache', 'not', 'migraine'), is_negated=(False, True, True))
    """
    if " " not in text and _CAMEL_CASE.search(text):
        text = split_camel_case(text)
    tokens = tokenize_text(text)
    if _SPECIAL_TOKENS.isdisjoint(tokens):
        words = _normalize_tokens(tokens)
        return Phrase(tuple(words), (False,) * len(words))
    text = _NON_PREFIX.sub("non", _POSSESSIVE.sub("", text.lower().replace("_", " ")))
    flagged_words = [
        (word, is_negated)
        for clause in _CLAUSE_SEPARATOR.split(_PSEUDO_TRIGGER.sub(" ", text))
        for span, is_negated in _split_scopes(clause)
        for word in [NEGATION] * is_negated + _normalize_tokens(tokenize_text(span))
    ]
    return Phrase(
        tuple(word for word, _ in flagged_words), tuple(flag for _, flag in flagged_words)
    )


def _split_scopes(clause: str) -> list[tuple[str, bool]]:
    """Return the spans of `clause` without the triggers, and whether each is negated."""
    if trigger := _FOLLOWING_TRIGGER.search(clause):
        head, _, scope = clause[: trigger.start()].rpartition(",")
        return [*_split_scopes(head), (scope, True)]
    head, *tails = _PRECEDING_TRIGGER.split(clause)
    spans = [(head, False)]
    for tail in tails:
        scope, *remainder = _SCOPE_TERMINATOR.split(tail, maxsplit=1)
        spans += [(scope, True), *((span, False) for span in remainder)]
    return spans


def _normalize_tokens(tokens: list[str]) -> list[str]:
    return [normalize_word(token) for token in tokens if token not in _IGNORED_WORDS]
