"""Display names of predicates, concepts and topics."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise, zip_longest

import numpy as np
import pyarrow as pa

from ontoatlas.arrays.indexing import Floats, Ints
from ontoatlas.arrays.sparse import (
    count_row_entries,
    gather_entry_positions,
)
from ontoatlas.lexicon.tokenizer import extract_content_words, split_words
from ontoatlas.mining.topics.clusters import Cluster
from ontoatlas.mining.topics.graph import PredicateGraph
from ontoatlas.mining.topics.label_concepts import (
    MIN_COVERAGE_GAIN,
    CommonSuperclasses,
    find_label_concepts,
)
from ontoatlas.mining.topics.schema import is_raw_id
from ontoatlas.model.tables import build_name_lookup

_CONCEPTS_IN_LABEL = _PREDICATES_IN_LABEL = 3
_MIN_COVERAGE, _SUFFICIENT_COVERAGE = 0.4, 0.75
_MIN_CONCEPT_WEIGHT = 0.4
_MIN_SIBLING_TYPES = 3


def join_names(names: Sequence[str]) -> str:
    """Return `names` joined as `a`, `a and b` or `a, b and c`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


class TopicNames:
    def __init__(self, graph: PredicateGraph, terms: pa.Table, subclasses: pa.Table) -> None:
        self._graph = graph
        name_of = build_name_lookup(terms)
        self.full_of_predicate = [name_of[iri] for iri in graph.predicates]
        self.of_predicate = list(map(_strip_prefix, self.full_of_predicate))
        self._key_of_predicate = list(map(_normalise_name, self.of_predicate))
        self.of_type = [_qualify_type_name(iri, _strip_prefix(name_of[iri])) for iri in graph.types]
        self._superclasses = CommonSuperclasses(graph, subclasses)
        self._label_names, self._label_concepts = find_label_concepts(
            graph, self.of_concept, self._superclasses
        )

    @cached_property
    def of_predicate_in_dataset(self) -> list[str]:
        """Like `kegg:pathway`; the name alone where several datasets use the predicate."""
        graph = self._graph
        return [
            f"{graph.datasets[domain]}:{name}" if domain >= 0 else name
            for name, domain in zip(self.of_predicate, graph.domain_of_predicate, strict=True)
        ]

    @cached_property
    def of_concept(self) -> list[str]:
        """For each concept, the most frequent name of the types that are normalised to it."""
        types = self._graph.concepts_of_type.T.tocsr()
        type_indices, starts = types.indices.tolist(), types.indptr.tolist()
        return [
            self.of_type[type_indices[start]]
            if end - start == 1
            else Counter(
                self.of_type[type_index] for type_index in type_indices[start:end]
            ).most_common(1)[0][0]
            for start, end in pairwise(starts)
        ]

    def rank_concept_names(self, members: Ints, count: int) -> list[str]:
        """Return up to `count` concept names for the predicates `members`, or "DATASET records"."""
        return list(self._select_concepts(members, count)) or [self._make_default_name(members)]

    def make_label(self, ranked_members: Ints, is_connected: bool) -> str:
        """Return a label like `Reaction and Compound: substrate, product, enzyme`.

        The concepts take turns to supply a predicate, so that both halves of the label agree.
        """
        concepts = self._select_concepts(ranked_members, _CONCEPTS_IN_LABEL)
        subject = join_names([*concepts]) or self._make_default_name(ranked_members)
        groups = concepts.values() if concepts and is_connected else [ranked_members]
        turns = zip_longest(*map(self._rank_predicate_names, groups))
        names = dict.fromkeys(filter(None, chain.from_iterable(turns)))
        predicates = ", ".join(list(names)[:_PREDICATES_IN_LABEL])
        if not is_connected:
            return f"Unconnected: {predicates or subject}"
        return f"{subject}: {predicates}" if predicates else subject

    def make_group_labels(self, groups: list[Cluster]) -> dict[Cluster, str]:
        """Return a distinct label for each of `groups`: its concepts, and if another group has the
        same ones, as many of its most frequent predicate names as make the label unique.
        """
        concepts = {
            group: self.rank_concept_names(group.members, _CONCEPTS_IN_LABEL) for group in groups
        }
        uses = Counter(map(frozenset, concepts.values()))
        labels: dict[str, Cluster] = {}
        # Smaller groups choose first, so that a parent is named after what its child lacks.
        for group in sorted(groups, key=lambda group: len(group.members)):
            label = join_names(concepts[group])
            if uses[frozenset(concepts[group])] > 1:
                names = self._rank_predicate_names(group.members)
                candidates = chain(
                    (f"{label}: {names[0]}, {name}" for name in names[1:]),
                    (f"{label} ({number})" for number in range(1, len(groups) + 1)),
                )
                label = next(each for each in candidates if each not in labels)
            labels[label] = group
        return {group: label for label, group in labels.items()}

    def _select_concepts(self, members: Ints, count: int) -> dict[str, Ints]:
        """Return up to `count` concept names, each with the `members` that it is first to cover.

        If the predicates' own concepts cover too few, their superclasses may cover more.
        """
        concepts = self._select_direct_concepts(members, count)
        if _count_covered(concepts) < _SUFFICIENT_COVERAGE * len(members):
            superclasses = self._superclasses.cover_predicates(members, count)
            concepts = max(concepts, superclasses, key=_count_covered)
        # A name that fits a minority would mislead, as where the main type has only an id.
        return concepts if _count_covered(concepts) >= _MIN_COVERAGE * len(members) else {}

    def _select_direct_concepts(self, members: Ints, count: int) -> dict[str, Ints]:
        """Return the result of `_select_concepts` from the concepts at the ends of `members`.

        Each concept covers the most members that are not yet covered. Once none adds enough, those
        of high weight follow. Ties go to the concept of higher weight, triple count and degree.
        """
        entry, member = gather_entry_positions(self._label_concepts, members)
        concepts, concept = np.unique(self._label_concepts.indices[entry], return_inverse=True)
        weights = np.bincount(concept, self._label_concepts.data[entry]).round(4)
        tie_breakers = (
            -self._degree_of_concept[concepts],
            -self._triples_of_concept[concepts],
            -weights,
        )
        is_heavy = weights >= max(2, _MIN_CONCEPT_WEIGHT * len(members))
        is_covered, is_unused = np.zeros(len(members), bool), np.ones(len(concepts), bool)
        selected: dict[str, tuple[str, Ints]] = {}
        while len(selected) < count:
            gain = np.bincount(concept[~is_covered[member]], minlength=len(concepts))
            gain *= gain >= (MIN_COVERAGE_GAIN * len(members) if selected else 1)
            order = np.lexsort((*tie_breakers, -gain))
            order = order[(is_unused & ((gain > 0) | is_heavy))[order]]
            if not len(order):
                break
            covered = member[concept == order[0]]
            name = self._label_names[concepts[order[0]]]
            if self._graph.is_observed[members[covered]].all():
                name = _generalise_name(name, [self._label_names[c] for c in concepts])
            selected.setdefault(name.casefold(), (name, members[covered[~is_covered[covered]]]))
            is_unused[order[0]], is_covered[covered] = False, True
        return dict(selected.values())

    def _rank_predicate_names(self, members: Ints) -> list[str]:
        """Return the distinct names of `members`, the most frequent first, without raw ids.

        `hasEmail`, `has_an_email` and `email2` count as one name, shown in its shortest spelling.
        """
        spellings = defaultdict(list)
        for member in members.tolist():
            if not is_raw_id(self.of_predicate[member]):
                spellings[self._key_of_predicate[member]].append(self.of_predicate[member])
        return [min(group, key=len) for group in sorted(spellings.values(), key=len, reverse=True)]

    def _make_default_name(self, members: Ints) -> str:
        noun = "records" if self._graph.is_observed[members].any() else "relations"
        return f"{self._find_main_dataset(members)} {noun}"

    def _find_main_dataset(self, members: Ints) -> str:
        uses = self._graph.datasets_of_predicate
        return self._graph.datasets[
            np.bincount(uses.indices[gather_entry_positions(uses, members)[0]]).argmax()
        ]

    @cached_property
    def _degree_of_concept(self) -> Ints:
        return count_row_entries(self._label_concepts.T.tocsr())

    @cached_property
    def _triples_of_concept(self) -> Floats:
        triples = self._graph.triples_of_type @ self._graph.concepts_of_type
        return np.pad(triples, (0, len(self._label_names) - len(triples)))


def _count_covered(members_of_concept: dict[str, Ints]) -> int:
    return sum(map(len, members_of_concept.values()))


def _normalise_name(name: str) -> str:
    return " ".join(extract_content_words(name)) or name


def _generalise_name(name: str, all_names: list[str]) -> str:
    """Return the last word of `name` if several of `all_names` end with it.

    A schema of linked data has no hierarchy, so this gives `Citation` for `Book_Citation`.
    """
    words = split_words(name)
    if len(words) < 2 or (head := words[-1]) == "resource":
        return name
    siblings = {
        other for other in all_names if head in other.lower() and split_words(other)[-1:] == [head]
    }
    return head.capitalize() if len(siblings) >= _MIN_SIBLING_TYPES else name


def _strip_prefix(name: str) -> str:
    """Return `name` without the prefix that a Bio2RDF term has if it has no label."""
    return name.rpartition("_vocabulary:")[2] or name


def _qualify_type_name(iri: str, name: str) -> str:
    """Prefix the name `Resource` with its namespace, since types like `uniprot_vocabulary:Resource`
    are common.
    """
    owner = re.search(r"([^/#]+?)(?:_vocabulary)?[#/:]Resource$", iri)
    return f"{owner[1]} resource" if owner and name.lower() == "resource" else name
