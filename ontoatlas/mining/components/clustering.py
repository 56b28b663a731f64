"""Groups communities by TF-IDF and k-means (section 3.3 of the paper)."""

import math

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import pairwise_distances_argmin
from threadpoolctl import threadpool_limits

from ontoatlas.arrays.indexing import Ints
from ontoatlas.arrays.sparse import Sparse
from ontoatlas.mining.components.features import WeightedWord
from ontoatlas.mining.components.vectors import compute_centroids, vectorize_documents

MIN_SIMILARITY = 0.2
"""Groups whose communities have this mean cosine are one component. This determines k."""
MAX_ITERATIONS = 4
"""The iteration limit of k-means, whose initial centroids are already near convergence."""
MAX_SEEDS = 4_000
"""The dendrogram is quadratic, so more communities than this are sampled for it."""


def cluster_documents(
    documents: list[list[WeightedWord]], cluster_count: int | None = None
) -> Ints:
    """Return the cluster of each of `documents`, which must not be empty.

    The paper picks k manually from an elbow plot and starts from random centroids. Here an
    average-linkage dendrogram gives the initial centroids, and k unless `cluster_count` is given.
    So the result needs no seed, and an outlier is not forced into a component.
    """
    vectors = vectorize_documents(documents)
    seeds = vectors[:: math.ceil(len(documents) / MAX_SEEDS)]
    return run_k_means(vectors, compute_centroids(seeds, _cut_dendrogram(seeds, cluster_count)))


def merge_clusters(documents: list[list[WeightedWord]], cluster_count: int) -> Ints:
    """Return the cluster of each of `documents`, in exactly `cluster_count` clusters."""
    return _cut_dendrogram(vectorize_documents(documents), cluster_count)


def run_k_means(vectors: Sparse, centroids: Sparse) -> Ints:
    """Return the cluster of each of `vectors` by Lloyd's algorithm, from the initial `centroids`.

    Empty clusters are dropped, so labels are consecutive. `sklearn.cluster.KMeans` gives the same
    clusters, but its centroids are dense: with 500 clusters of 20,000 features it takes ten times
    longer, and its memory grows with their product.
    """
    # With several threads, the partitioning of the work could decide ties.
    with threadpool_limits(1):
        labels = _assign_clusters(vectors, centroids)
        for _ in range(MAX_ITERATIONS):
            previous, labels = (
                labels,
                _assign_clusters(vectors, compute_centroids(vectors, labels)),
            )
            if np.array_equal(previous, labels):
                break
    return labels


def _assign_clusters(vectors: Sparse, centroids: Sparse) -> Ints:
    return np.unique_inverse(pairwise_distances_argmin(vectors, centroids)).inverse_indices


def _cut_dendrogram(vectors: Sparse, cluster_count: int | None) -> Ints:
    if vectors.shape[0] == 1:
        return np.zeros(1, int)
    similarity = (vectors @ vectors.T).astype(np.float32).toarray()
    distances = np.maximum(1 - squareform(similarity, checks=False), 0)
    dendrogram = linkage(distances, "average")
    if cluster_count:
        # Tied heights would give fewer clusters, so each merge's height becomes its index.
        dendrogram[:, 2] = np.arange(1, len(dendrogram) + 1)
    height = max(vectors.shape[0] - cluster_count, 0) if cluster_count else 1 - MIN_SIMILARITY
    groups: Ints = fcluster(dendrogram, height, "distance") - 1
    return groups
