"""Finds the pairs of ontologies that overlap, and groups matching tasks into batches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from ontoatlas.arrays.indexing import Ints, Mask
from ontoatlas.arrays.ragged import factorize_keys
from ontoatlas.arrays.sparse import build_incidence_matrix
from ontoatlas.lexicon.stemmer import stem_word
from ontoatlas.mining.alignment.name_extraction import are_different_languages, are_in_english
from ontoatlas.mining.alignment.pool import Task
from ontoatlas.mining.alignment.profile import OntologyProfile

MAX_BATCH_SIZE = 12_000
"""The terms and names in a batch. A larger batch amortises no more overhead."""


def compute_overlap_matrix(profiles: Sequence[OntologyProfile]) -> Mask:
    """Return whether each two of `profiles` have a name, identifier or definition in common."""
    hashes = [_hash_keys(profile) for profile in profiles]
    keys, distinct = factorize_keys(np.concatenate(hashes))
    ontologies = np.repeat(np.arange(len(profiles)), list(map(len, hashes)))
    incidence = build_incidence_matrix(ontologies, keys, (len(profiles), len(distinct)))
    has_overlap: Mask = (incidence @ incidence.T).toarray() > 0
    return has_overlap


def _hash_keys(profile: OntologyProfile) -> Ints:
    """Return hashes of the stemmed names, identifiers and definitions of the described terms."""
    vocabulary = {word for name in profile.names for word in name.words}
    stem_by_word = {word: stem_word(word) for word in vocabulary}
    described, index = profile.terms.filter(profile.terms["described"]), profile.identifier_index
    keys = chain(
        (frozenset(map(stem_by_word.__getitem__, name.words)) for name in profile.names),
        described["iri"].to_pylist(),
        described["curie"].to_pylist(),
        index.terms_by_reference,
        index.terms_by_definition,
    )
    return np.fromiter(map(hash, keys), np.int64)


def iter_batches(tasks: Iterable[Task], max_size: int = MAX_BATCH_SIZE) -> Iterator[list[Task]]:
    """Yield `tasks` as arguments for `TermPool`, each of one task or of at most `max_size`."""
    tasks_by_model = defaultdict(list)
    for source, target in tasks:
        languages = source.languages, target.languages
        model_key = are_different_languages(*languages), are_in_english(*languages)
        tasks_by_model[model_key].append((source, target))
    for similar_tasks in tasks_by_model.values():
        batch: list[Task] = []
        batch_size = 0
        for task in similar_tasks:
            size = sum(len(profile.terms) + len(profile.names) for profile in task)
            if batch and batch_size + size > max_size:
                yield batch
                batch, batch_size = [], 0
            batch.append(task)
            batch_size += size
        yield batch
