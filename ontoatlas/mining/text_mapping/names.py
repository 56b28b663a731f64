"""The names of the target terms, as bags of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from ontoatlas.arrays.indexing import Ints, Mask, compute_offsets
from ontoatlas.arrays.ragged import RaggedArray
from ontoatlas.mining.text_mapping.phrases import ABSENCE_WORDS, Phrase

LABEL, REPLACED = "label", "replaced"
FIELDS = (
    *(LABEL, "exact_synonyms", "translations", "narrow_synonyms", "broad_synonyms"),
    *("related_synonyms", "synonyms", REPLACED),
)
"""The sources of names, the most reliable first. An earlier release stored only `synonyms`."""
TERM_COLUMNS = ("id", "curie", "kind", "obsolete", "replacements", "alt_ids")

type Term = dict[str, Any]
"""A row of the `Term` table, with `TERM_COLUMNS` and the columns in `FIELDS`."""


class Name(NamedTuple):
    term_index: int
    field: str
    text: str


def list_names(terms: Sequence[Term], obsolete_terms: Sequence[Term]) -> list[Name]:
    """Return the distinct names of each of `terms`, in the order of terms and then of `FIELDS`.

    The label of one of `obsolete_terms` is a name of each term that replaces it.
    """
    replaced_labels: dict[str, list[str]] = {}
    for term in obsolete_terms:
        for iri in term["replacements"] or () if has_stated_label(term) else ():
            replaced_labels.setdefault(iri, []).append(term[LABEL].removeprefix("obsolete "))
    names: list[Name] = []
    for term_index, term in enumerate(terms):
        texts_by_field = term | {LABEL: [term[LABEL]], REPLACED: replaced_labels.get(term["id"])}
        name_by_key: dict[str, Name] = {}
        for field in FIELDS:
            for text in filter(None, texts_by_field.get(field) or ()):
                name_by_key.setdefault(text.lower(), Name(term_index, field, text))
        names += name_by_key.values()
    return names


def has_stated_label(term: Term) -> bool:
    return bool(term[LABEL]) and not term["id"].endswith(term[LABEL])


@dataclass(frozen=True)
class WordBags:
    """Phrases as rows of word indices."""

    vocabulary: dict[str, int]
    words: RaggedArray
    is_negated_entry: Mask
    states_absence: Mask
    """For each phrase, whether it has one of `ABSENCE_WORDS`."""

    @classmethod
    def from_phrases(cls, phrases: Sequence[Phrase]) -> Self:
        entries = [dict.fromkeys(zip(*phrase, strict=True)) for phrase in phrases]
        vocabulary: dict[str, int] = {}
        word_of_entry: Ints = np.array(
            [vocabulary.setdefault(word, len(vocabulary)) for word, _ in chain(*entries)], np.int64
        )
        return cls(
            vocabulary,
            RaggedArray(compute_offsets(np.array([*map(len, entries)], np.int64)), word_of_entry),
            np.array([is_negated for _, is_negated in chain(*entries)], bool),
            np.array([not ABSENCE_WORDS.isdisjoint(phrase.words) for phrase in phrases], bool),
        )
