"""The TF-IDF vectors of the communities' documents. Importing scikit-learn would take longer."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array, diags_array

from ontoatlas.arrays.indexing import Floats, Ints
from ontoatlas.arrays.sparse import Sparse, compute_row_dot_products
from ontoatlas.lexicon.idf import compute_idf
from ontoatlas.mining.components.features import WeightedWord, extract_features

MAX_DOCUMENT_FREQUENCY = 0.9
MIN_FREQUENT_COUNT = 10
"""A feature of no more documents than this is never too frequent: it may be all that two share."""


def compute_fits(documents: list[list[WeightedWord]], cluster_of_row: Ints) -> Floats:
    """Return the cosine of each of `documents` with the centroid of its cluster."""
    vectors = vectorize_documents(documents)
    directions = _normalise_rows(compute_centroids(vectors, cluster_of_row))
    return compute_row_dot_products(vectors, np.arange(len(documents)), directions, cluster_of_row)


def compute_centroids(vectors: Sparse, labels: Ints) -> Sparse:
    weights = 1 / np.bincount(labels)[labels]
    return csr_array((weights, (labels, np.arange(len(labels))))) @ vectors


def vectorize_documents(documents: list[list[WeightedWord]]) -> Sparse:
    """Return TF-IDF vectors, without the features above `MAX_DOCUMENT_FREQUENCY`."""
    uses, senses = _build_matrix(
        [((lemma, synset), weight) for lemma, weight, synset in words] for words in documents
    )
    features, _ = _build_matrix(extract_features(*sense).items() for sense in senses)
    counts = uses @ features
    max_count = max(MAX_DOCUMENT_FREQUENCY * len(documents), MIN_FREQUENT_COUNT)
    frequency = np.bincount(counts.indices, minlength=counts.shape[1])
    is_retained = frequency <= max_count
    idf = compute_idf(frequency, len(documents)) * (is_retained | ~is_retained.any())
    return _normalise_rows(counts @ diags_array(idf))


def _build_matrix[Key](rows: Iterable[Iterable[tuple[Key, float]]]) -> tuple[Sparse, list[Key]]:
    """Return `rows` as a matrix with a column for each key, and the keys in order of appearance.
    Duplicates are summed.
    """
    column_of: dict[Key, int] = {}
    columns, values, starts = [], [], [0]
    for row in rows:
        for key, value in row:
            columns.append(column_of.setdefault(key, len(column_of)))
            values.append(float(value))
        starts.append(len(values))
    return csr_array((np.array(values), np.array(columns), np.array(starts))), list(column_of)


def _normalise_rows(matrix: Sparse) -> Sparse:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    return csr_array(diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix)
