"""The terms of one ontology by their identifiers, cross-references and definitions."""

from collections import defaultdict
from collections.abc import Iterable

import pyarrow as pa

from ontoatlas.arrays.arrow import iter_tuples

_MIN_DEFINITION_LENGTH = 40


class IdentifierIndex:
    def __init__(self, terms: pa.Table, references: Iterable[tuple[int, str]]) -> None:
        """Index the rows of `terms`. Each of `references` is a row and an identifier."""
        rows = list(iter_tuples(terms, "iri", "curie", "definition", "described"))
        self.curies: list[str] = [row[1] for row in rows]
        self.terms_by_identifier = _group_terms(
            (term, identifier) for term, row in enumerate(rows) for identifier in row[:2]
        )
        self.terms_by_reference = _group_terms(dict.fromkeys(references))
        self.terms_by_definition = _group_terms(
            (term, definition)
            for term, (*_, definition, is_described) in enumerate(rows)
            if is_described and len(definition or "") >= _MIN_DEFINITION_LENGTH
        )


def _group_terms(entries: Iterable[tuple[int, str]]) -> dict[str, list[int]]:
    terms_by_key = defaultdict(list)
    for term, key in entries:
        terms_by_key[key].append(term)
    return dict(terms_by_key)
