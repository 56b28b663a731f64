"""Replacements of character ranges, which the editors of each syntax produce."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ontoatlas.model.errors import AtlasError

LINE_END = re.compile(r"\r\n?|\n")


class UnsupportedEditError(AtlasError):
    """A change that cannot be made in place. The message says what to do instead."""


class TextEdit(NamedTuple):
    """Replaces the characters from `start` to `end` of the original text by `text`."""

    start: int
    end: int
    text: str = ""
    sort_key: tuple[Any, ...] = ()
    """Orders the insertions at one offset."""


def apply_text_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """Return `text` after `edits`, which must not overlap."""
    pieces: list[str] = []
    offset = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end, edit.sort_key)):
        pieces += text[offset : edit.start], edit.text
        offset = max(offset, edit.end)
    return "".join([*pieces, text[offset:]])


def find_line_start(text: str, offset: int) -> int:
    start = text.rfind("\n", 0, offset) + 1
    return max(start, text.rfind("\r", start, offset) + 1)


def get_line_ending(text: str, offset: int = 0) -> str:
    """Return the terminator of the line at `offset`, else of the first line, else LF."""
    match = LINE_END.search(text, offset) or LINE_END.search(text)
    return match[0] if match else "\n"


def pair_replacements[Old, New](
    removed: Sequence[Old], added: Sequence[New], is_similar: Callable[[Old, New], bool]
) -> list[tuple[Old | None, New | None]]:
    """Return each of `added` with the item of `removed` that it replaces, then the other removals.

    Items for which `is_similar` is true are paired first, and the remaining ones in order.
    """
    unpaired = list(removed)
    old_of_index: dict[int, Old] = {}
    for requires_similarity in (True, False):
        for index, new in enumerate(added):
            matches = [old for old in unpaired if not requires_similarity or is_similar(old, new)]
            if matches and index not in old_of_index:
                old_of_index[index] = matches[0]
                unpaired.remove(matches[0])
    pairs = [(old_of_index.get(index), new) for index, new in enumerate(added)]
    return [*pairs, *((old, None) for old in unpaired)]
