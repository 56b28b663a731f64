"""HPKM: hierarchical predicate-based k-means, the paper's top-down alternative to PHAL.

Importing scikit-learn takes longer than most corpora take to mine, so k-means and the silhouette
are computed here, and the tests compare them with scikit-learn's.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import diags_array
from threadpoolctl import threadpool_limits

from ontoatlas.arrays.indexing import Floats, Ints
from ontoatlas.arrays.sparse import Sparse
from ontoatlas.mining.topics.clusters import Cluster

# The conventional threshold below which a silhouette indicates no cluster structure.
_MIN_SILHOUETTE = 0.25
# A cluster that exceeds both limits is too large for a topic, so it is always split.
_MAX_TOPIC_FRACTION, _MAX_TOPIC_SIZE = 0.2, 32
_MAX_CHILDREN = 8
_MIN_SPLIT_SIZE = 8
_MAX_DEPTH = 12
_MAX_UNPROJECTED, _DIMENSIONS = 400, 128
_SAMPLE_SIZE = 400
_MAX_ITERATIONS = 30


class KMeansModel(NamedTuple):
    centroids: Floats
    labels: Ints


def run_hpkm(association: Sparse, members: Ints) -> list[Cluster]:
    """Return the root of the hierarchy of the predicates `members`, or no root if it is empty."""
    if not len(members):
        return []
    points = _embed_predicates(association)
    # With several threads, the order of floating-point sums could decide ties.
    with threadpool_limits(1):
        return [_split_cluster(members, points, _MAX_DEPTH)]


def _embed_predicates(association: Sparse) -> Floats:
    """Return a unit vector for each row of `association`."""
    size = association.shape[0]
    # A 1 on the diagonal would dominate a row, and make it distant from every other row.
    rows = association + diags_array(np.maximum(association.max(axis=1).toarray(), 1e-6))
    if size <= _MAX_UNPROJECTED:
        points = rows.toarray()
    else:
        # A random projection approximately preserves distances.
        signs = np.random.default_rng(0).integers(0, 2, (size, _DIMENSIONS)) * 2 - 1
        points = rows @ signs.astype(np.float32)
    # Without normalisation, all weakly associated predicates would cluster at the origin.
    return np.asarray(points / np.linalg.norm(points.astype(np.float64), axis=1, keepdims=True))


def _split_cluster(members: Ints, points: Floats, max_depth: int) -> Cluster:
    """Return the hierarchy of `members`, which are rows of `points`, by recursive k-means."""
    if len(members) < _MIN_SPLIT_SIZE or not max_depth:
        return Cluster(members)
    sample = points[members[:: -(-len(members) // _SAMPLE_SIZE)]]
    is_too_large = len(members) > max(_MAX_TOPIC_FRACTION * len(points), _MAX_TOPIC_SIZE)
    model = _fit_best_model(sample, is_too_large)
    if model is None:
        return Cluster(members)
    labels = _assign_points(points[members], model.centroids)
    children = [members[labels == label] for label in np.unique(labels)]
    return Cluster.from_children(
        [_split_cluster(child, points, max_depth - 1) for child in children]
    )


def _fit_best_model(sample: Floats, is_too_large: bool) -> KMeansModel | None:
    """Return the k-means model of `sample` with the highest silhouette, or None if none qualifies.

    Unless `is_too_large`, a model needs a silhouette above `_MIN_SILHOUETTE` and no singleton.
    """
    min_size, best_silhouette = (1, 0.0) if is_too_large else (2, _MIN_SILHOUETTE)
    squared_distances = _compute_squared_distances(sample, sample)
    distances = np.sqrt(squared_distances)
    seeds = sample[_select_seeds(squared_distances, min(_MAX_CHILDREN, len(sample) // min_size))]
    best_model = None
    for cluster_count in range(2, len(seeds) + 1):
        model = fit_kmeans(sample, seeds[:cluster_count])
        sizes = np.unique_counts(model.labels).counts
        if sizes.min() < min_size:
            # The seeds of a larger k include these, so it would isolate the same outlier.
            break
        if len(sizes) > 1:
            silhouette = round(compute_silhouette(distances, model.labels), 6)
            if silhouette > best_silhouette:
                best_model, best_silhouette = model, silhouette
    return best_model


def fit_kmeans(points: Floats, initial_centroids: Floats) -> KMeansModel:
    """Return the result of Lloyd's algorithm. An empty cluster keeps its centroid."""
    centroids = initial_centroids
    labels = _assign_points(points, centroids)
    for _ in range(_MAX_ITERATIONS):
        membership = np.eye(len(centroids))[:, labels]
        sizes = membership.sum(axis=1, keepdims=True)
        centroids = np.where(sizes > 0, membership @ points / np.maximum(sizes, 1), centroids)
        previous, labels = labels, _assign_points(points, centroids)
        if np.array_equal(previous, labels):
            break
    return KMeansModel(centroids, labels)


def compute_silhouette(distances: Floats, labels: Ints) -> float:
    """Return the mean silhouette of two or more clusters. That of a singleton is 0."""
    _, _, cluster, sizes = np.unique_all(labels)
    totals, own_cells = distances @ np.eye(len(sizes))[cluster], (np.arange(len(labels)), cluster)
    within = totals[own_cells] / np.maximum(sizes[cluster] - 1, 1)
    totals[own_cells] = np.inf
    between = (totals / sizes).min(axis=1)
    scale = np.maximum(np.maximum(within, between), np.finfo(float).tiny)
    return float(((between - within) / scale * (sizes[cluster] > 1)).mean())


def _assign_points(points: Floats, centroids: Floats) -> Ints:
    return np.asarray(_compute_squared_distances(points, centroids).argmin(axis=1))


def _compute_squared_distances(left: Floats, right: Floats) -> Floats:
    """Return the squared distances of the rows, rounded so that ties do not depend on the linear
    algebra library.
    """
    norms = np.einsum("ij,ij->i", left, left)[:, None] + np.einsum("ij,ij->i", right, right)
    return np.asarray(np.maximum(norms - 2 * left @ right.T, 0).round(9))


def _select_seeds(squared_distances: Floats, max_count: int) -> list[int]:
    """Return up to `max_count` initial centroids, as point indices, by deterministic k-means++.

    Each is the point that reduces the total squared error most.
    """
    error, seeds = np.full(len(squared_distances), np.inf), list[int]()
    while len(seeds) < max_count and error.any():
        seeds.append(int(np.minimum(squared_distances, error).sum(axis=1).round(6).argmin()))
        error = np.minimum(error, squared_distances[seeds[-1]])
    return seeds
