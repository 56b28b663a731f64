"""Finds terms by the stems of their labels and synonyms."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa

from ontoatlas.arrays.arrow import iter_tuples
from ontoatlas.mining.parents.text_vectors import Tokens, tokenize_name
from ontoatlas.model.hierarchy import Hierarchy

FUNCTION_WORDS = frozenset(["of", "the", "an", "in", "to", "from", "with", "by", "for", "at", "on"])
TERM_COLUMNS = ("iri", "curie", "kind", "label", "synonyms", "obsolete")

_FIRST_WORD = re.compile(r"[^\W_]+")


class NamedTerm(NamedTuple):
    iri: str
    curie: str
    kind: str
    label: str | None
    synonyms: list[str]
    is_obsolete: bool

    @property
    def id_space(self) -> str:
        return self.curie.partition(":")[0]

    @property
    def names(self) -> list[str]:
        return [self.label, *self.synonyms] if self.label else self.synonyms


class NameMatch(NamedTuple):
    term: NamedTerm
    name: str


class NameIndex:
    """An index of `terms`, a table with `TERM_COLUMNS`. Names are stemmed only when needed."""

    def __init__(self, terms: pa.Table, hierarchy: Hierarchy) -> None:
        self.hierarchy = hierarchy
        self.term_of: dict[str, NamedTerm] = {}
        for iri, curie, kind, label, synonyms, is_obsolete in iter_tuples(
            terms.select(TERM_COLUMNS)
        ):
            if iri not in self.term_of or not self.term_of[iri].label:
                self.term_of[iri] = NamedTerm(iri, curie, kind, label, synonyms or [], is_obsolete)
        self._names_by_first_word: dict[str, list[tuple[NamedTerm, str]]] = defaultdict(list)
        for term in self.term_of.values():
            if not term.kind.endswith("property"):
                for name in dict.fromkeys(term.names):
                    if word := _FIRST_WORD.search(name):
                        self._names_by_first_word[word[0]].append((term, name))
        self._words_by_stem: dict[str, list[str]] = defaultdict(list)
        for text in self._names_by_first_word:
            self._words_by_stem["".join(tokenize_name(text)[:1])].append(text)
        self._matches_by_stem: dict[str, dict[Tokens, list[NameMatch]]] = {}

    def get_name(self, iri: str) -> str:
        """Return the label of `iri`, or else its CURIE, or else `iri`."""
        term = self.term_of.get(iri)
        return (term.label or term.curie) if term else iri

    def find_matches(self, stems: Tokens) -> list[NameMatch]:
        """Return the terms with a name that has `stems`, apart from function words."""
        key = remove_function_words(stems)
        return self._get_matches(stems[0]).get(key, []) if key else []

    def find_permutations(self, stems: Tokens) -> Iterator[NameMatch]:
        """Yield the terms with a name that has `stems` in any order, apart from function words."""
        expected = sorted(remove_function_words(stems))
        for stem in dict.fromkeys(stems if expected else ()):
            for key, matches in self._get_matches(stem).items():
                if len(key) == len(expected) and sorted(key) == expected:
                    yield from matches

    def _get_matches(self, first_stem: str) -> dict[Tokens, list[NameMatch]]:
        if first_stem not in self._words_by_stem:
            return {}
        if first_stem not in self._matches_by_stem:
            matches = defaultdict(list)
            for word in self._words_by_stem[first_stem]:
                for term, name in self._names_by_first_word[word]:
                    matches[remove_function_words(tokenize_name(name))].append(
                        NameMatch(term, name)
                    )
            self._matches_by_stem[first_stem] = dict(matches)
        return self._matches_by_stem[first_stem]


def remove_function_words(stems: Tokens) -> Tokens:
    return tuple(stem for stem in stems if stem not in FUNCTION_WORDS)


def iter_spans(stems: Tokens) -> Iterator[range]:
    """Yield each range of positions in `stems` that starts and ends with a content word."""
    positions = [index for index, stem in enumerate(stems) if stem not in FUNCTION_WORDS]
    for number, start in enumerate(positions):
        for last in positions[number:]:
            yield range(start, last + 1)
