"""The concepts that may appear in the label of a topic, and their weight for each predicate."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import iter_tuples
from ontoatlas.arrays.indexing import Ints
from ontoatlas.arrays.sparse import Sparse, build_weighted_matrix, get_row_columns
from ontoatlas.mining.topics.generic import CATCH_ALL_NAME
from ontoatlas.mining.topics.graph import PredicateGraph
from ontoatlas.mining.topics.schema import is_raw_id
from ontoatlas.model.hierarchy import Hierarchy
from ontoatlas.model.vocabulary import THING

_SAMPLE_SIZE = 24
_MIN_SUBSUMED_FRACTION = 0.5
_MIN_CLASS_COUNT = 3
_MIN_RELATIVE_GAIN = 0.8
_SUBJECT_WEIGHT = 1.01
"""A subject wins a tie with an object, which is often a value such as "normal"."""
MIN_COVERAGE_GAIN = 0.2
"""A further concept of a label covers at least this fraction of the topic's predicates."""
_TOP_LEVEL_NAME = re.compile(r"entity|thing|.*(continuant|occurrent)", re.IGNORECASE)


class LabelConcepts(NamedTuple):
    names: list[str]
    weights: Sparse
    """A row for each predicate. The concepts at one of its ends share a weight of about 1."""


def find_label_concepts(
    graph: PredicateGraph, concept_names: list[str], superclasses: CommonSuperclasses
) -> LabelConcepts:
    """Return the concepts of each predicate's main types, without top-level classes and raw ids.

    Several classes at one end are replaced by their common superclass: a predicate in restrictions
    on many neurons is about neurons, and not about one of them.
    """
    is_named = np.array([not re.search(CATCH_ALL_NAME, iri) for iri in graph.types], bool)
    is_readable = np.array([_is_informative(name) for name in concept_names], bool)
    index_of_type = {iri: index for index, iri in enumerate(graph.types)}
    names, column_of_class = list(concept_names), dict[str, int]()

    def get_superclass_columns(iri: str) -> list[int]:
        if iri in index_of_type:
            return list(get_row_columns(graph.concepts_of_type, index_of_type[iri]))
        if iri not in column_of_class:
            column_of_class[iri] = len(names)
            names.append(superclasses.name_of[iri])
        return [column_of_class[iri]]

    def iter_cells(types: Sparse, weight: float) -> Iterator[tuple[int, int, float]]:
        concepts = (types[:, is_named] @ graph.concepts_of_type[is_named]).tocsr()
        for predicate in range(len(graph)):
            classes = get_row_columns(types, predicate)
            if len(classes) >= _MIN_CLASS_COUNT and (common := superclasses.rank_common(classes)):
                columns = get_superclass_columns(common[0])
            else:
                candidates = get_row_columns(concepts, predicate)
                columns = candidates[is_readable[candidates]].tolist()
            yield from ((predicate, column, weight / len(columns)) for column in columns)

    ends = graph.main_types
    cells = [*iter_cells(ends.subjects, _SUBJECT_WEIGHT), *iter_cells(ends.objects, 1)]
    rows, columns, weights = np.array(cells).reshape(-1, 3).T
    shape = len(graph), len(names)
    return LabelConcepts(
        names, build_weighted_matrix(rows.astype(int), columns.astype(int), weights, shape)
    )


def _is_informative(name: str) -> bool:
    return not (is_raw_id(name) or _TOP_LEVEL_NAME.fullmatch(name))


class CommonSuperclasses:
    """Finds the named classes that subsume the types of predicates."""

    def __init__(self, graph: PredicateGraph, subclasses: pa.Table) -> None:
        self._graph = graph
        self._hierarchy = Hierarchy(subclasses.filter(pc.field("parent") != THING))
        self.name_of: dict[str, str] = {
            iri: name
            for iri, name in iter_tuples(
                subclasses.filter(pc.field("parent") == THING), "child", "name"
            )
            if _is_informative(name) and not re.search(CATCH_ALL_NAME, iri)
        }
        self._of_predicate: dict[int, set[str]] = {}

    def rank_common(self, types: Ints) -> list[str]:
        """Return the classes that subsume most of `types`, the most specific first."""
        sample = types[:: -(-len(types) // _SAMPLE_SIZE) or 1].tolist()
        ancestors = (self._hierarchy.get_ancestors(self._graph.types[index]) for index in sample)
        common = [
            iri
            for iri, count in Counter(chain.from_iterable(ancestors)).items()
            if count > _MIN_SUBSUMED_FRACTION * len(sample) and iri in self.name_of
        ]
        return sorted(common, key=self._get_specificity_key)

    def cover_predicates(self, members: Ints, count: int) -> dict[str, Ints]:
        """Return up to `count` class names, each with the `members` that it is first to cover.

        A class covers a predicate if it subsumes most classes at one end, in any kind of axiom.
        Each name is that of the most specific class that covers nearly as many as any other.
        """
        remaining = {member: self._find_covering_classes(member) for member in members.tolist()}
        selected: dict[str, Ints] = {}
        while len(selected) < count:
            gains = Counter(chain.from_iterable(remaining.values()))
            min_gain = max(
                _MIN_RELATIVE_GAIN * max(gains.values(), default=0),
                MIN_COVERAGE_GAIN * len(members),
            )
            candidates = [iri for iri, gain in gains.items() if gain >= min_gain]
            if not candidates:
                break
            best = min(candidates, key=self._get_specificity_key)
            covered = [member for member, classes in remaining.items() if best in classes]
            remaining = {member: each for member, each in remaining.items() if best not in each}
            name = self.name_of[best]
            selected[name] = np.append(selected.get(name, members[:0]), covered)
        return selected

    def _find_covering_classes(self, predicate: int) -> set[str]:
        if predicate not in self._of_predicate:
            ends = self._graph.specific_types
            self._of_predicate[predicate] = {
                iri
                for types in (ends.subjects, ends.objects)
                for iri in self.rank_common(get_row_columns(types, predicate))
            }
        return self._of_predicate[predicate]

    def _get_specificity_key(self, iri: str) -> tuple[int, str]:
        return -len(self._hierarchy.get_ancestors(iri)), iri
