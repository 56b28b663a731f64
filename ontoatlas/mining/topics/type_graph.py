"""The stored schema as arrays, since it may have a million links and a query needs few of them."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.indexing import Ints, Mask
from ontoatlas.arrays.ragged import RaggedArray, build_index_mask, factorize_keys, sort_unique
from ontoatlas.lexicon.tokenizer import split_words
from ontoatlas.mining.topics.schema import Schema

_WORD_SEPARATOR = "(?:[^a-z0-9]|'s)*"


class TypeGraph:
    """Classes are indexed from 0. The types come first, in the order of their table."""

    def __init__(self, links: pa.Table, types: pa.Table, subclasses: pa.Table) -> None:
        self.links, self.types, self._subclasses = links, types, subclasses
        columns = [types["iri"], subclasses["child"], subclasses["parent"]]
        columns += [links["subject_type"], links["object_type"]]
        self.iris, indices = _encode_columns(*columns)
        _, self._children, self._parents, subjects, objects = indices
        self.ends_of_link = np.stack([subjects, objects])
        self.predicates, (self.predicate_of_link,) = _encode_columns(links["predicate"])
        self.is_generic: Mask = np.asarray(types["generic"], bool)
        self.predicates_of_type: Ints = np.asarray(types["predicates"], np.int64)

    @cached_property
    def parents_of(self) -> RaggedArray:
        return RaggedArray.from_pairs(self._children, self._parents, len(self.iris))

    @cached_property
    def children_of(self) -> RaggedArray:
        return RaggedArray.from_pairs(self._parents, self._children, len(self.iris))

    @cached_property
    def concepts(self) -> pa.Array:
        return pc.unique(pc.list_flatten(self.types["concepts"])).sort()

    @cached_property
    def concepts_of(self) -> RaggedArray:
        """The concepts of each type."""
        listed = self.types["concepts"]
        concepts = pc.index_in(pc.list_flatten(listed), self.concepts)
        return RaggedArray.from_pairs(
            _to_ints(pc.list_parent_indices(listed)), _to_ints(concepts), len(listed)
        )

    @cached_property
    def types_of_concept(self) -> RaggedArray:
        return self.concepts_of.transpose(len(self.concepts))

    @cached_property
    def dataset_of_link(self) -> Ints:
        return _encode_columns(self.links["dataset"])[1][0]

    @cached_property
    def names(self) -> pa.Array:
        """The name of each class; null if it is neither a type nor a class of an ontology."""
        position = np.full(len(self.iris), -1)
        position[self._children] = len(self.types) + np.arange(len(self._children))
        position[: len(self.types)] = np.arange(len(self.types))
        names = _concat_columns([self.types["name"], self._subclasses["name"]])
        return names.take(pa.array(position, mask=position < 0))

    def find_classes_by_iri(self, iri: str) -> list[int]:
        """Return the type with this `iri`; or else the class, and the types mapped to it."""
        index = pc.index(self.iris, iri).as_py()
        if 0 <= index < len(self.types):
            return [index]
        concept = pc.index(self.concepts, iri).as_py()
        mapped = self.types_of_concept[concept].tolist() if concept >= 0 else []
        return mapped + [index] * (index >= 0 and self.names[index].is_valid)

    def find_classes_by_name(self, name: str) -> list[int]:
        """Return the classes whose names have the same tokens as `name`."""
        if not (words := split_words(name)):
            return []
        pattern = _WORD_SEPARATOR.join(["^", *map(re.escape, words), "$"])
        return [
            index
            for index, class_name in self._match_names(pattern)
            if split_words(class_name) == words
        ]

    def _match_names(self, pattern: str) -> Iterable[tuple[int, str]]:
        """Return the index and name of each class that may match `pattern`. Names that are not
        ASCII are always returned.
        """
        matches = pc.match_substring_regex(self.names, pattern, ignore_case=True)
        indices = pc.indices_nonzero(pc.or_(matches, pc.invert(pc.string_is_ascii(self.names))))
        return zip(indices.to_pylist(), self.names.take(indices).to_pylist(), strict=True)

    def find_links(self, predicate: str) -> Ints:
        return np.flatnonzero(
            self.predicate_of_link == pc.index(self.predicates, predicate).as_py()
        )

    def rank_end_types(self, links: Ints, end: int) -> tuple[Ints, Ints]:
        """Return the concepts at `end` of `links`, and one type for each.

        They are sorted by descending degree, with catch-all types last. Literals are excluded.
        """
        types = sort_unique(self.ends_of_link[end, links])
        types = types[types < len(self.types)]
        by_iri = _to_ints(pc.rank(self.iris.take(types)))
        types = types[np.lexsort((by_iri, -self.predicates_of_type[types], self.is_generic[types]))]
        concepts = self.concepts_of.values[self.concepts_of.offsets[types]]
        first_indices = factorize_keys(concepts)[1]
        return concepts[first_indices], types[first_indices]

    def extract_schema(self, links: Ints, classes: Sequence[int] = ()) -> Schema:
        """Return the schema of `links`, in their order, with the ancestors of their ends and of
        `classes`.
        """
        included = sort_unique(np.append(self.ends_of_link[:, links], np.array(classes, np.int64)))
        is_ancestor = build_index_mask(self.parents_of.find_reachable(included), len(self.iris))
        # Whether a class has subclasses matters, but not which.
        any_child_row = np.full(len(self.iris), -1)
        any_child_row[self._parents] = np.arange(len(self._parents))
        rows = sort_unique(
            np.append(np.flatnonzero(is_ancestor[self._children]), any_child_row[included])
        )
        types = self.types.take(included[included < len(self.types)])
        return Schema.from_tables(
            self.links.take(links), types, self._subclasses.take(rows[rows >= 0])
        )


def _encode_columns(*columns: pa.ChunkedArray) -> tuple[pa.Array, list[Ints]]:
    """Return the distinct values in order of appearance, and each of `columns` as indices into
    them.
    """
    encoded = _concat_columns(columns).dictionary_encode()
    offsets = np.cumsum([len(column) for column in columns])[:-1]
    return encoded.dictionary, list(np.split(_to_ints(encoded.indices), offsets))


def _concat_columns(columns: Sequence[pa.ChunkedArray]) -> pa.Array:
    chunks = [chunk for column in columns for chunk in column.chunks]
    return pa.chunked_array(chunks, pa.string()).combine_chunks()


def _to_ints(values: pa.Array) -> Ints:
    return np.asarray(values, np.int64)
