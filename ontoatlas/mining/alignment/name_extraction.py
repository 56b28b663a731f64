"""Extracts the names of an ontology's terms, and the languages that they are in."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import iter_tuples
from ontoatlas.lexicon.wordnet import load_wordnet
from ontoatlas.mining.alignment.normalization import Words, normalize_name
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.tables import LabelRank
from ontoatlas.model.vocabulary import RDFS, SKOS, get_last_segment

UNDETERMINED_LANGUAGE = "und"
JOINED, IN_WORDNET, ABBREVIATED, SUBSTITUTED = "joined", "WordNet", "abbreviated", "substituted"
"""The values of `Name.derivation`."""
_LABEL_PROPERTIES = [RDFS + "label", SKOS + "prefLabel"]
_WORD_LIKE = re.compile(r"[^\W\d]{3}\D*(\d{1,2}\D*)?")
_ABBREVIATION = re.compile(r"(?=\S{1,8}$)(?:[^a-z]*[A-Z][^a-z]*|(?:\S*[A-Z]){2}\S*|\S{1,2})")
_CODE = re.compile(r"[A-Z0-9]{1,6}")
_QUALIFIER = re.compile(r"\s+[(\[<][^\W\d][^()\[\]<>]{2,}[)\]>]$|,? not otherwise specified$")
_MAX_WORDS_PER_NAME, _MAX_WORDS_PER_EXPANSION = 30, 8
_MIN_UNSCOPED_SYNONYMS = 20
_MIN_LANGUAGE_FRACTION, _MIN_ENGLISH_FRACTION = 0.25, 0.35
_LANGUAGE_SAMPLE_SIZE = 200


class NameKind(StrEnum):
    LABEL = "label"
    TRANSLATION = "translation"
    LOCAL_NAME = "in its IRI"
    SYNONYM = "synonym"
    EXPANSION = "definition"
    UNQUALIFIED = "without its qualifier"
    RELATED = "related synonym"
    BROAD = "broad synonym"
    NARROW = "narrow synonym"


RELIABILITY = {
    NameKind.LABEL: 1.0,
    NameKind.TRANSLATION: 0.99,
    NameKind.LOCAL_NAME: 0.97,
    NameKind.SYNONYM: 0.94,
    NameKind.EXPANSION: 0.94,
    NameKind.UNQUALIFIED: 0.92,
    NameKind.RELATED: 0.8,
    NameKind.BROAD: 0.8,
    NameKind.NARROW: 0.8,
}
INEXACT_KINDS = frozenset({NameKind.RELATED, NameKind.BROAD, NameKind.NARROW})


class Name(NamedTuple):
    term: int
    """The row of the term in its own ontology's profile."""
    text: str
    words: Words
    kind: NameKind
    reliability: float
    derivation: str = ""
    """How `words` were derived from `text`; empty if they were only tokenized."""

    @property
    def is_ambiguous(self) -> bool:
        """Whether this is a short form that unrelated terms can have in common."""
        if self.derivation == ABBREVIATED and len(self.words) == 1:
            return True
        if self.kind is NameKind.SYNONYM:
            return len(self.text) <= 8 and bool(_ABBREVIATION.fullmatch(self.text))
        return self.kind is NameKind.UNQUALIFIED


def extract_names(terms: pa.Table, term_indices: list[int]) -> list[Name]:
    """Return the names of the rows `term_indices` of `terms`, each term's label first."""
    scoped = ("exact_synonyms", "broad_synonyms", "narrow_synonyms", "related_synonyms")
    *other_counts, related_count = (len(pc.list_flatten(terms[name])) for name in scoped)
    # OBO's default scope is "related", so it means nothing in a file that states no other.
    has_scopes = related_count < _MIN_UNSCOPED_SYNONYMS * (sum(other_counts) + 1)
    columns = ("iri", "label", "definition", "translations", "synonyms", *scoped)
    rows = list(iter_tuples(terms, *columns))
    names: list[Name] = []
    for term in term_indices:
        name_by_words: dict[frozenset[str], Name] = {}
        seen_texts = set()
        for text, kind in _list_texts(rows[term], has_scopes):
            if text and text not in seen_texts:
                seen_texts.add(text)
                if words := normalize_name(text)[:_MAX_WORDS_PER_NAME]:
                    name = Name(term, text, words, kind, RELIABILITY[kind])
                    name_by_words.setdefault(frozenset(words), name)
        # An unnamed term gets its IRI as a name, so that it can still match by its neighbours.
        iri = rows[term][0]
        names += name_by_words.values() or [Name(term, iri, (f"<{iri}>",), NameKind.LABEL, 1.0)]
    return names


def _list_texts(row: tuple[Any, ...], has_scopes: bool) -> Iterator[tuple[str, NameKind]]:
    iri, label, definition, translations, synonyms, exact, broad, narrow, related = row
    yield label, NameKind.LABEL
    for text in translations:
        yield text, NameKind.TRANSLATION
    if _WORD_LIKE.fullmatch(local_name := get_last_segment(iri)):
        yield local_name, NameKind.LOCAL_NAME
    inexact = dict.fromkeys(related if has_scopes else (), NameKind.RELATED)
    inexact |= dict.fromkeys(broad, NameKind.BROAD) | dict.fromkeys(narrow, NameKind.NARROW)
    for text in synonyms:
        if text not in inexact or text in exact:
            yield text, NameKind.SYNONYM
    if label and definition and _is_expansion(label, definition):
        yield definition, NameKind.EXPANSION
        yield _QUALIFIER.sub("", definition), NameKind.UNQUALIFIED
    if label and label[-1] in ")]>d":
        yield _QUALIFIER.sub("", label), NameKind.UNQUALIFIED
    yield from inexact.items()


def _is_expansion(label: str, definition: str) -> bool:
    """Return whether `definition` is the name for a code, as "United Kingdom" is for "GBR"."""
    if not _CODE.fullmatch(label) or definition.endswith("."):
        return False
    return len(definition.split()) <= _MAX_WORDS_PER_EXPANSION


def detect_languages(ontology: Ontology, terms: pa.Table, names: list[Name]) -> frozenset[str]:
    """Return the primary subtag of each language that names many of the `terms` of `ontology`.

    The `names` that have no language tag are English if WordNet has many of their words.
    """
    labels = [name for name in names if name.kind is NameKind.LABEL]
    min_count = _MIN_LANGUAGE_FRACTION * len(labels)
    stated = ontology.annotations.filter(pc.field("property").isin(_LABEL_PROPERTIES))
    subtags = pc.replace_substring_regex(stated["language"], "-.*", "")
    tagged = frozenset(
        row["values"]
        for row in pc.value_counts(subtags).to_pylist()
        if row["values"] and row["counts"] >= min_count
    )
    is_untagged = np.isin(
        terms["label_rank"], [LabelRank.NO_LANGUAGE, LabelRank.LOCAL_NAME]
    ).tolist()
    untagged = [name for name in labels if is_untagged[name.term] or not tagged]
    sample = untagged[:: len(untagged) // _LANGUAGE_SAMPLE_SIZE + 1]
    words = [word for name in sample for word in name.words if word.isalpha() and len(word) > 3]
    if len(untagged) < min_count or not words:
        return tagged
    if sum(word in load_wordnet() for word in words) >= _MIN_ENGLISH_FRACTION * len(words):
        return tagged | {"en"}
    return tagged or frozenset({UNDETERMINED_LANGUAGE})


def are_different_languages(left: frozenset[str], right: frozenset[str]) -> bool:
    """Return whether the results `left` and `right` of `detect_languages` have none in common."""
    if UNDETERMINED_LANGUAGE in left | right:
        return left | right == {UNDETERMINED_LANGUAGE, "en"}
    return bool(left and right) and left.isdisjoint(right)


def are_in_english(*languages: frozenset[str]) -> bool:
    """Return whether each of `languages`, a result of `detect_languages`, may be English."""
    return all("en" in subtags or not subtags for subtags in languages)
