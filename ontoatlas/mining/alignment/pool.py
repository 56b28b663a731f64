"""The terms of a batch of matching tasks in one index space.

A task is a source and a target ontology. Tasks have no term, word or feature index in common, so
one array operation serves them all, and the result of a task does not depend on the others.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.indexing import Ints, Mask, compute_offsets
from ontoatlas.arrays.ragged import encode_pairs, factorize_keys
from ontoatlas.arrays.sparse import Sparse, build_weighted_matrix
from ontoatlas.mining.alignment.groups import enumerate_group_pairs
from ontoatlas.mining.alignment.name_extraction import are_different_languages
from ontoatlas.mining.alignment.profile import PROPERTY_KINDS, OntologyProfile

type Task = tuple[OntologyProfile, OntologyProfile]


class TermPool:
    """The concatenated terms of `tasks`, whose languages must all select the same model.

    An IRI that both sides of a task use has an index in each.
    """

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.tasks = tasks
        self.profiles = profiles = [profile for task in tasks for profile in task]
        self.terms = pa.concat_tables([profile.terms for profile in profiles]).combine_chunks()
        sizes = np.array([len(profile.terms) for profile in profiles])
        self.starts: list[int] = compute_offsets(sizes).tolist()
        self.task_of_term, self.side_of_term = divmod(np.repeat(np.arange(len(profiles)), sizes), 2)
        self.iris: list[str] = list(chain.from_iterable(profile.iris for profile in profiles))
        kinds = self.terms["kind"]
        self.kind_of_term = np.asarray(kinds.combine_chunks().dictionary_encode().indices)
        self.is_property = np.asarray(pc.is_in(kinds, pa.array(PROPERTY_KINDS)), bool)
        self.is_individual = np.asarray(pc.is_in(kinds, pa.array(["individual"])), bool)
        self.category = self.is_property + 2 * self.is_individual
        """Terms are comparable within a category: classes and concepts, properties, individuals."""
        self.is_own = np.asarray(self.terms["own"], bool)
        self.is_described = np.asarray(self.terms["described"], bool)
        self.has_different_languages = are_different_languages(*(p.languages for p in tasks[0]))
        iri_codes = np.asarray(self.terms["iri"].combine_chunks().dictionary_encode().indices)
        self.iri_of_term = factorize_keys(encode_pairs(self.task_of_term, iri_codes))[0]

    def __len__(self) -> int:
        return len(self.iris)

    @cached_property
    def labels(self) -> list[str]:
        """The label of each term. An external term takes its label from the task's other side."""
        counterpart = np.arange(len(self))
        left, right = self.same_iri_pairs
        counterpart[left], counterpart[right] = right, left
        labels = pc.if_else(pc.equal(self.terms["label"], ""), None, self.terms["label"])
        resolved: list[str] = pc.coalesce(
            labels, labels.take(counterpart), self.terms["curie"]
        ).to_pylist()
        return resolved

    def count_described_terms(self) -> Ints:
        """Return the number of described terms, by task, side and category."""
        cell = (self.task_of_term * 2 + self.side_of_term) * 3 + self.category
        return np.bincount(cell[self.is_described], minlength=6 * len(self.tasks)).reshape(-1, 2, 3)

    @cached_property
    def same_iri_pairs(self) -> tuple[Ints, Ints]:
        """The pairs of terms that have the same IRI."""
        return enumerate_group_pairs(self.iri_of_term, 1)

    def build_adjacency(self, field: str) -> Sparse:
        """Return `field` of each ontology's `Structure` as one term-by-term adjacency matrix."""
        shifted = [
            getattr(profile.structure, field) + start
            for profile, start in zip(self.profiles, self.starts, strict=False)
        ]
        sources, targets = np.concatenate(shifted, axis=1)
        return build_weighted_matrix(sources, targets, 1.0, (len(self), len(self)))

    def are_comparable(self, left: Ints, right: Ints) -> Mask:
        """Return whether `left` and `right` are described terms of one category, one per side."""
        is_cross_ontology: Mask = self.side_of_term[left] != self.side_of_term[right]
        is_same_category: Mask = self.category[left] == self.category[right]
        are_described: Mask = self.is_described[left] & self.is_described[right]
        return is_cross_ontology & is_same_category & are_described
