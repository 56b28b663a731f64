"""Wraps and measures the labels of a diagram."""

import math
import re
import textwrap
import unicodedata

LINE_HEIGHT = 14

# A line may also break inside a name such as `has_part`, `obo:part` or `hasPart`.
_WORD_BOUNDARY = re.compile(r"(?<=[ _:/-])|(?<=[a-z])(?=[A-Z])")
_MAX_LINES = 3


def wrap_label(label: str, max_length: int) -> list[str]:
    """Return `label` as up to three lines of about `max_length` characters.

    A longer label loses its middle, since sibling labels usually differ at either end.
    """
    text = " ".join("".join(c if c.isprintable() else " " for c in label).split())
    lines = [""]
    for word in _WORD_BOUNDARY.split(text):
        is_long = len(word) > max_length + 4
        for piece in textwrap.wrap(word, max_length, drop_whitespace=False) if is_long else [word]:
            if lines[-1] and len((lines[-1] + piece).rstrip()) > max_length:
                lines.append("")
            lines[-1] += piece
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES - 1 :] = [f"…{text[1 - max_length :]}"]
    return lines if text else []


def estimate_text_width(lines: list[str]) -> int:
    """Estimate the width of `lines` in pixels, in a 12-pixel sans-serif font."""
    widths = (sum(map(_estimate_character_width, line.rstrip())) for line in lines)
    return math.ceil(max(widths, default=0))


def _estimate_character_width(character: str) -> float:
    if character in "mwMW…@" or unicodedata.east_asian_width(character) in "WF":
        return 12
    return 4.2 if character in " ijltfr.,:;'()-" else 8.4 if character.isupper() else 7.2
