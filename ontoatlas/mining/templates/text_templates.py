"""Learns name and definition templates from the labels and definitions of terms."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ontoatlas.lexicon.tokenizer import STOP_WORDS, split_camel_case, split_words

type Segments = tuple[str | int, ...]
"""Literal strings, and the indices of the variables between them."""

_MIN_TEXTS = 3
_MAX_NAME_WORDS = 5
_MIN_MATCH_FRACTION = 0.25
_MIN_AFFIX_FRACTION = 0.45
_MIN_CONTENT_WORD_FRACTION = 0.8
_WORD_OR_PUNCTUATION = re.compile(r"\S*[^\s.,;:]|[.,;:]")
_PLACEHOLDER = re.compile("\0([0-9]+)\0")


class TextTemplate(NamedTuple):
    segments: Segments
    match_fraction: float
    """The fraction of the training texts that the template reproduces exactly."""

    @property
    def variables(self) -> list[int]:
        return [segment for segment in self.segments if isinstance(segment, int)]

    @property
    def fixed_text(self) -> str:
        return " ".join(segment for segment in self.segments if isinstance(segment, str))

    def to_format_string(self, names: Sequence[str]) -> str:
        """Return a format string over `names`, like `biopsy of {location}`, with braces escaped."""
        return "".join(
            f"{{{names[segment]}}}"
            if isinstance(segment, int)
            else re.sub("([{}])", r"\1\1", segment)
            for segment in self.segments
        )


class TextSample(NamedTuple):
    text: str
    names: Mapping[int, Sequence[str]]
    """The known names of the filler of each variable."""


def learn_text_template(samples: Sequence[TextSample], variable_count: int) -> TextTemplate | None:
    """Return the most frequent text of `samples` with filler names replaced, or None if it is rare.

    If the name of one filler is unknown, it is assumed to lie between the common prefix and suffix.
    """
    marked = [_insert_placeholders(sample) for sample in samples]
    min_count = max(_MIN_TEXTS, _MIN_MATCH_FRACTION * len(marked))
    placeholder_counts = Counter(
        number for text in marked for number in set(_PLACEHOLDER.findall(text))
    )
    unseen = [
        number for number in range(variable_count) if placeholder_counts[str(number)] < min_count
    ]
    text, count = Counter(marked).most_common(1)[0] if marked else ("", 0)
    if count < min_count or not _PLACEHOLDER.search(text):
        if len(unseen) != 1 and variable_count != 1:
            return None
        if variable_count == 1:
            marked = [sample.text for sample in samples]
        text, count = _learn_affixes(marked, unseen[0] if unseen else 0)
        if not count:
            return None
    tokens = _PLACEHOLDER.split(text)
    segments = (int(token) if index % 2 else token for index, token in enumerate(tokens) if token)
    return TextTemplate(tuple(segments), count / len(marked))


def compute_match_fraction(segments: Segments, samples: Sequence[TextSample]) -> float:
    """Return the fraction of `samples` that `segments` reproduce from their fillers' first names.

    Letter case is ignored. A variable whose filler has no name matches any text.
    """
    match_count = 0
    for text, names_of in samples:
        resolved = [
            segment if isinstance(segment, str) else names_of[segment][0] or segment
            for segment in segments
        ]
        merged: list[str | int] = []
        for is_text, group in groupby(resolved, key=lambda segment: isinstance(segment, str)):
            run = list(group)
            merged += ["".join(map(str, run))] if is_text else run
        match_count += match_text_template(tuple(merged), text) is not None
    return match_count / len(samples) if samples else 0.0


def match_text_template(segments: Segments, text: str) -> dict[int, str] | None:
    """Return the substring of `text` for each variable of `segments`, ignoring case, or None."""
    # A regular expression with several lazy groups could backtrack excessively; this scan is
    # linear.
    lower, position, slot_texts = text.lower(), 0, dict[int, str]()
    source = text if len(text) == len(lower) else lower
    pending_variable: int | None = None
    for index, segment in enumerate((*segments, "")):
        if isinstance(segment, int):
            pending_variable = segment
            continue
        if pending_variable is None:
            start = position
        elif index >= len(segments) - 1:
            start = len(lower) - len(segment.lower())
        else:
            start = lower.find(segment.lower(), position + 1)
        if start < position + (pending_variable is not None) or not lower.startswith(
            segment.lower(), start
        ):
            return None
        if pending_variable is not None:
            slot_texts[pending_variable] = source[position:start]
        position, pending_variable = start + len(segment.lower()), None
    return slot_texts if position == len(lower) else None


@lru_cache(maxsize=1 << 16)
def normalize_label(label: str) -> str:
    """Return `label` with single spaces, splitting an identifier like `BlueberryTart`."""
    words = label.replace("\0", " ").split()
    if len(words) == 1:
        is_camel_case = split_camel_case(label) != label
        words = split_words(label) if is_camel_case else words[0].split("_")
    return " ".join(words)


def _insert_placeholders(sample: TextSample) -> str:
    """Return the text of `sample` with each filler's longest name replaced by a placeholder."""
    text, done = sample.text, set[int]()
    names = [
        (name, number)
        for number, filler_names in sample.names.items()
        for name in filler_names
        if name
    ]
    for name, number in sorted(names, key=lambda pair: -len(pair[0])):
        if number not in done and name.lower() in text.lower():
            replaced = _replace_phrase(text, name, f"\0{number}\0")
            done |= {number} if replaced != text else set()
            text = replaced
    return text


def _replace_phrase(text: str, phrase: str, placeholder: str) -> str:
    lower, phrase = text.lower(), phrase.lower()
    start = lower.rfind(phrase) if len(lower) == len(text) else -1
    while start >= 0:
        end = start + len(phrase)
        neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
        if not any(letter.isalnum() or letter == "\0" for letter in neighbours):
            text = text[:start] + placeholder + text[end:]
        start = lower.rfind(phrase, 0, start)
    return text


def _learn_affixes(texts: Sequence[str], variable: int) -> tuple[str, int]:
    """Return the prefix and suffix common to most `texts` around `variable`, and their support."""
    remainders = [_WORD_OR_PUNCTUATION.findall(text) for text in texts]
    head: list[str] = []
    tail: list[str] = []
    has_content_word = False
    while True:
        longer = [words for words in remainders if len(words) > 1]
        ends = Counter((end, words[end]) for words in longer for end in (0, -1))
        (end, word), count = ends.most_common(1)[0] if ends else ((0, ""), 0)
        is_content = word.lower() not in STOP_WORDS and any(map(str.isalnum, word))
        # A content word that many texts lack more likely belongs to the filler's name.
        min_fraction = _MIN_CONTENT_WORD_FRACTION if has_content_word and is_content else 0.5
        if count < max(_MIN_TEXTS, _MIN_AFFIX_FRACTION * len(texts)) or (
            has_content_word and count < min_fraction * len(remainders)
        ):
            break
        remainders = [words[:-1] if end else words[1:] for words in longer if words[end] == word]
        (tail if end else head).append(word)
        has_content_word |= is_content
    text = " ".join([*head, f"\0{variable}\0", *reversed(tail)])
    short_count = sum(len(words) <= _MAX_NAME_WORDS for words in remainders)
    is_learned = has_content_word and 3 * short_count >= 2 * len(remainders)
    return re.sub(" ([.,;:])(?= |$)", r"\1", text), len(remainders) if is_learned else 0
