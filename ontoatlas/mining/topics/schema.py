"""The links and the normalised types by IRI: the input of questions and joins.

The schema is stored in the atlas as three tables, and reading it imports neither SciPy nor igraph.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa

from ontoatlas.model.hierarchy import Hierarchy
from ontoatlas.model.vocabulary import LITERAL

SUBJECT, OBJECT = 0, 1
# For each kind of pattern, the ends at which one predicate may join the next.
JOIN_ENDS = {
    "provider": [(OBJECT, OBJECT)],
    "consumer": [(SUBJECT, SUBJECT)],
    "reacher": [(OBJECT, SUBJECT)],
    "directional": [(OBJECT, SUBJECT)],
    "non_directional": [(OBJECT, SUBJECT), (SUBJECT, OBJECT), (OBJECT, OBJECT), (SUBJECT, SUBJECT)],
}
# Bio2RDF gives this type to every IRI of a namespace, so such a record is only an identifier.
IDENTIFIER_SUFFIX = "_vocabulary:Resource"
LINK_TABLE, TYPE_TABLE, SUBCLASS_TABLE = "predicate_links", "predicate_types", "type_subclasses"


_RAW_ID = re.compile(r"[\w.-]+:\S*\d{3}\S*|[A-Za-z]+[_ ]?\d{5,}|\w+://\S+")


def is_raw_id(name: str) -> bool:
    """Return whether `name` is an opaque identifier like `BFO:0000001`, in place of a label."""
    return bool(_RAW_ID.fullmatch(name))


class PredicateLink(NamedTuple):
    dataset: str
    predicate: str
    name: str
    types: tuple[str, str]
    triples: int | None
    observed: bool
    special: bool = False
    """Whether it comes from a restriction only."""


class SchemaType(NamedTuple):
    name: str
    concepts: Sequence[str]
    generic: bool
    """Whether it is a dataset's catch-all."""
    predicates: int


class Join(NamedTuple):
    """A join of two links: on the same type, or on two types of one concept."""

    left: PredicateLink
    left_end: int
    right: PredicateLink
    right_end: int

    @property
    def is_exact(self) -> bool:
        return self.left.types[self.left_end] == self.right.types[self.right_end]


@dataclass(frozen=True, eq=False)
class Schema:
    links: list[PredicateLink]
    types: dict[str, SchemaType]
    """The informative types: not `owl:Thing` or `rdfs:Literal`."""
    hierarchy: Hierarchy = field(default_factory=Hierarchy)
    name_of_class: dict[str, str] = field(default_factory=dict)
    """The names of all classes. A class in no link can be joined through its ancestors and
    descendants.
    """

    @classmethod
    def from_tables(
        cls, links: pa.Table, types: pa.Table, subclasses: pa.Table | None = None
    ) -> Schema:
        def iter_rows(table: pa.Table, *columns: str) -> Iterable[tuple[Any, ...]]:
            return zip(*(table[column].to_pylist() for column in columns), strict=True)

        link_columns = "dataset", "predicate", "name", "subject_type", "object_type"
        return cls(
            [
                PredicateLink(dataset, predicate, name, (subject, object_), *rest)
                for dataset, predicate, name, subject, object_, *rest in iter_rows(
                    links, *link_columns, "count", "observed", "special"
                )
            ],
            {iri: SchemaType(*rest) for iri, *rest in iter_rows(types, "iri", *SchemaType._fields)},
            Hierarchy(subclasses) if subclasses else Hierarchy(),
            dict(iter_rows(subclasses, "child", "name")) if subclasses else {},
        )

    def get_name(self, iri: str) -> str:
        if iri in self.types:
            return self.types[iri].name
        return "value" if iri == LITERAL else self.name_of_class.get(iri, "thing")

    def is_subclass(self, iri: str, superclass: str) -> bool:
        return superclass in self.hierarchy.get_ancestors(iri)

    def is_specific(self, iri: str) -> bool:
        return iri in self.types and not self.types[iri].generic

    @cached_property
    def types_of_concept(self) -> dict[str, list[str]]:
        types = defaultdict(list)
        for iri, schema_type in self.types.items():
            for concept in schema_type.concepts:
                types[concept].append(iri)
        return dict(types)

    @cached_property
    def links_of(self) -> dict[str, list[PredicateLink]]:
        """Each predicate's links, the most specific first."""
        links = defaultdict(list)
        for link in sorted(self.links, key=self._get_link_sort_key):
            links[link.predicate].append(link)
        return dict(links)

    def find_best_join(self, left: str, right: str, ends: Iterable[tuple[int, int]]) -> Join | None:
        """Return the best join of the predicates `left` and `right` at any of the pairs `ends`, or
        None.

        A join on an identical type is preferred, since both sides then hold the same records.
        """
        best: tuple[tuple[bool, bool, int], Join] | None = None
        for left_end, right_end in ends:
            left_links, right_links = (
                self._link_index[left, left_end],
                self._link_index[right, right_end],
            )
            for key in sorted(left_links.keys() & right_links.keys()):
                (left_rank, left_link), (right_rank, right_link) = left_links[key], right_links[key]
                sort_key = (
                    key[0],
                    not self.is_specific(left_link.types[left_end]),
                    left_rank + right_rank,
                )
                if best is None or sort_key < best[0]:
                    best = sort_key, Join(left_link, left_end, right_link, right_end)
        return best[1] if best else None

    def _get_link_sort_key(self, link: PredicateLink) -> tuple[object, ...]:
        specific = [self.types[iri].predicates for iri in link.types if self.is_specific(iri)]
        return -len(specific), link.special, -(link.triples or 0), -sum(specific)

    @cached_property
    def _link_index(
        self,
    ) -> dict[tuple[str, int], dict[tuple[bool, str], tuple[int, PredicateLink]]]:
        """For each predicate and end, the rank and the best link at each type and concept.

        An inner key is (is_concept, IRI).
        """
        index: dict[tuple[str, int], dict[tuple[bool, str], tuple[int, PredicateLink]]] = (
            defaultdict(dict)
        )
        for predicate, links in self.links_of.items():
            for end in (SUBJECT, OBJECT):
                best = index[predicate, end]
                for rank, link in enumerate(links):
                    if schema_type := self.types.get(link.types[end]):
                        best.setdefault((False, link.types[end]), (rank, link))
                        for concept in schema_type.concepts:
                            best.setdefault((True, concept), (rank, link))
        return index
