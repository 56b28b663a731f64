"""Detects mappings that contradict the hierarchy or the disjointness axioms of either ontology."""

from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa

from ontoatlas.mining.alignment.profile import select_matchable_terms
from ontoatlas.mining.alignment.structure import extract_structure
from ontoatlas.model.hierarchy import Hierarchy
from ontoatlas.model.ontology import Ontology


class OntologyConstraints:
    """The asserted hierarchy and disjointness axioms of one ontology."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology, terms = ontology, select_matchable_terms(ontology)
        structure = extract_structure(ontology, terms["iri"])
        iris = terms["iri"].to_pylist()
        self.described_iris = frozenset(terms["iri"].filter(terms["described"]).to_pylist())
        child, parent = (terms["iri"].take(term_indices) for term_indices in structure.parents)
        self.get_ancestors = Hierarchy(pa.table({"child": child, "parent": parent})).get_ancestors
        self._disjoint_sets_by_iri: dict[str, list[int]] = defaultdict(list)
        for term, set_id in structure.disjointness.T.tolist():
            self._disjoint_sets_by_iri[iris[term]].append(set_id)
        self._member_cache: dict[str, dict[int, str]] = {}

    def is_strict_descendant(self, left: str, right: str) -> bool:
        return right in self.get_ancestors(left) and left not in self.get_ancestors(right)

    def are_disjoint(self, left: str, right: str) -> bool:
        if not self._disjoint_sets_by_iri:
            return False
        members = self._get_disjoint_members(right)
        return any(
            members.get(set_id, member) != member
            for set_id, member in self._get_disjoint_members(left).items()
        )

    def _get_disjoint_members(self, iri: str) -> dict[int, str]:
        """Return, for each set of disjoint terms, the member that subsumes `iri`, if any."""
        if iri not in self._member_cache:
            self._member_cache[iri] = {
                set_id: ancestor
                for ancestor in sorted(self.get_ancestors(iri))
                for set_id in self._disjoint_sets_by_iri.get(ancestor, ())
            }
        return self._member_cache[iri]


class CoherenceChecker:
    """Accumulates the mappings between two ontologies and tests a new one for conflicts."""

    def __init__(self, source: OntologyConstraints, target: OntologyConstraints) -> None:
        self._checkers = _DirectedChecker(source, target), _DirectedChecker(target, source)

    def find_conflicts(self, source: str, target: str) -> set[tuple[str, str]]:
        """Return the added mappings that the mapping of `source` to `target` contradicts."""
        forward, backward = self._checkers
        reversed_conflicts = backward.find_conflicts(target, source)
        return {*forward.find_conflicts(source, target), *((b, a) for a, b in reversed_conflicts)}

    def add_mapping(self, source: str, target: str) -> None:
        self._checkers[0].add_mapping(source, target)
        self._checkers[1].add_mapping(target, source)


class _DirectedChecker:
    """Checks that a subclass in `source` maps to neither a superclass nor a disjoint class in
    `target`.
    """

    def __init__(self, source: OntologyConstraints, target: OntologyConstraints) -> None:
        self._source, self._target = source, target
        self._matches_by_term: dict[str, list[str]] = defaultdict(list)
        self._descendant_mappings: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def add_mapping(self, term: str, match: str) -> None:
        self._matches_by_term[term].append(match)
        for ancestor in self._source.get_ancestors(term):
            self._descendant_mappings[ancestor].append((term, match))

    def find_conflicts(self, term: str, match: str) -> Iterator[tuple[str, str]]:
        for ancestor in self._source.get_ancestors(term):
            for ancestor_match in self._matches_by_term.get(ancestor, ()):
                if self._is_contradiction(term, match, ancestor, ancestor_match):
                    yield ancestor, ancestor_match
        for descendant in self._descendant_mappings[term]:
            if self._is_contradiction(*descendant, term, match):
                yield descendant

    def _is_contradiction(
        self, descendant: str, descendant_match: str, ancestor: str, ancestor_match: str
    ) -> bool:
        if self._target.are_disjoint(descendant_match, ancestor_match):
            return True
        return self._target.is_strict_descendant(
            ancestor_match, descendant_match
        ) and self._source.is_strict_descendant(descendant, ancestor)
