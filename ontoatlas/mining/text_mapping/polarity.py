"""Detects opposite words, such as "left" and "right", in a text and a name."""

from collections.abc import Iterable

import numpy as np

from ontoatlas.arrays.indexing import Ints, Mask
from ontoatlas.mining.text_mapping.names import WordBags

# The two poles of each axis. A word that ends in a hyphen is a prefix.
_AXES = [
    [pole.split() for pole in axis.split("/")]
    for axis in (
        "increase increased elevate elevated elevation raise raised high excess excessive hyper- /"
        "decrease decreased reduce reduced reduction diminished low deficiency hypo-",
        "large enlarge enlarged big macro- / small micro-",
        *("long tall / short", "wide broad / narrow", "thick / thin", "left / right"),
        *("upper superior / lower inferior", "anterior / posterior", "proximal / distal"),
        *("inner internal / outer external", "male / female", "acute / chronic"),
        *("positive / negative", "unilateral / bilateral", "early / late", "benign / malignant"),
    )
]


def compute_polarities(bags: WordBags) -> Ints:
    """Return for each phrase a bit mask of its poles: bit 2n or 2n + 1 for axis n."""
    bit_by_word = {
        word: 1 << (2 * axis_index + pole_index)
        for axis_index, axis in enumerate(_AXES)
        for pole_index, pole in enumerate(axis)
        for word in pole
    }
    word_masks = np.array([*_generate_word_masks(bags.vocabulary, bit_by_word)], np.int64)
    return bags.words.reduce_rows(np.bitwise_or, word_masks)


def find_opposite_poles(left: Ints, right: Ints) -> Mask:
    """Return whether the masks `left` and `right` have opposite poles of an axis."""
    first_poles = int("01" * len(_AXES), 2)
    left_only, right_only = left & ~right, right & ~left
    opposite_poles = (left_only & right_only >> 1 | left_only >> 1 & right_only) & first_poles
    return opposite_poles > 0


def _generate_word_masks(words: Iterable[str], bit_by_word: dict[str, int]) -> Iterable[int]:
    for word in words:
        keys = (word, f"{word[:4]}-", f"{word[:5]}-")
        yield next((bit_by_word[key] for key in keys if key in bit_by_word), 0)
