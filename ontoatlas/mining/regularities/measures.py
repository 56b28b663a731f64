"""The measures of the uniformity paper (its Definitions 1 to 4), and its verdict on an ontology."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints
from ontoatlas.arrays.ragged import decode_pairs, encode_pairs
from ontoatlas.mining.regularities.clustering import Clusters
from ontoatlas.mining.regularities.generalisations import Generalisations

Verdict = Literal["irregular", "regular", "uniform"]

# The paper sets no thresholds. These are midway between its means for BioPortal, which it calls
# regular, and for SKOS vocabularies, which it calls uniform.
UNIFORM_COVERAGE = 0.3
UNIFORM_INSTANTIATIONS = 21


@dataclass(frozen=True, eq=False)
class ClusterCoverage:
    """Each pair of a cluster and a generalisation that has the cluster's variable."""

    cluster: Ints
    generalisation: Ints
    coverage: Floats
    """The fraction of the cluster's members that the variable takes as values."""


@dataclass(frozen=True, eq=False)
class ClusterMeasures:
    generalisations: Ints
    instantiations: Ints
    coverage: Floats
    """The mean over its generalisations."""


@dataclass(frozen=True)
class Uniformity:
    verdict: Verdict
    reason: str
    axioms: int
    clusters: int
    clustered_terms: int
    generalisations: int
    super_generalisations: int
    instantiations: int
    generalisations_per_cluster: float
    instantiations_per_generalisation: float
    coverage: float
    homogeneity: float


def count_covered_terms(generalisations: Ints, clusters: Ints) -> tuple[Ints, Ints, Ints]:
    """Return each distinct pair of a cluster and a generalisation, and its number of entries."""
    pairs, counts = np.unique(encode_pairs(clusters, generalisations), return_counts=True)
    return *decode_pairs(pairs), counts


def compute_cluster_coverage(clusters: Clusters, result: Generalisations) -> ClusterCoverage:
    cluster, generalisation, terms = count_covered_terms(
        result.covered.row_indices, result.cluster_of_leaf[result.covered.values]
    )
    return ClusterCoverage(cluster, generalisation, terms / clusters.members.lengths[cluster])


def compute_cluster_measures(
    clusters: Clusters, result: Generalisations, min_size: int = 1
) -> ClusterMeasures:
    """Return each cluster's measures over its generalisations of at least `min_size` axioms."""
    pairs, count = compute_cluster_coverage(clusters, result), len(clusters.members)
    selected = result.fine.size[pairs.generalisation] >= min_size
    pairs = ClusterCoverage(
        pairs.cluster[selected], pairs.generalisation[selected], pairs.coverage[selected]
    )
    generalisations = np.bincount(pairs.cluster, minlength=count)
    instantiations = np.bincount(pairs.cluster, result.fine.size[pairs.generalisation], count)
    coverage = np.bincount(pairs.cluster, pairs.coverage, count) / np.maximum(generalisations, 1)
    return ClusterMeasures(generalisations, instantiations.astype(np.int64), coverage)


def compute_uniformity(clusters: Clusters, result: Generalisations) -> Uniformity:
    counts = compute_cluster_measures(clusters, result).generalisations
    sizes = result.fine.size[result.is_generalisation]
    pairs = compute_cluster_coverage(clusters, result)
    columns = pairs.cluster, result.fine.size[pairs.generalisation], pairs.coverage
    per_generalisation, coverage = (_average_by_cluster(pairs.cluster, c) for c in columns[1:])
    return Uniformity(
        *classify_uniformity(*columns),
        axioms=len(result.fine.group_of_statement),
        clusters=len(clusters.members),
        clustered_terms=len(clusters.members.values),
        generalisations=len(sizes),
        super_generalisations=int((np.bincount(result.coarse_of_fine) > 1).sum()),
        instantiations=int(sizes.sum()),
        generalisations_per_cluster=_compute_mean(counts[counts > 0]),
        instantiations_per_generalisation=per_generalisation,
        coverage=coverage,
        homogeneity=_compute_mean(clusters.homogeneity),
    )


def classify_uniformity(clusters: Ints, sizes: Ints, coverages: Floats) -> tuple[Verdict, str]:
    """Return the verdict, and the comparisons that give it.

    The arrays have an entry for each pair of a cluster and a generalisation with its variable.
    """
    if sizes.max(initial=1) == 1:
        return "irregular", "no generalisation covers more than one axiom"
    per_generalisation = _average_by_cluster(clusters, sizes)
    coverage = _average_by_cluster(clusters, coverages)
    is_covered = coverage >= UNIFORM_COVERAGE
    is_abstract = per_generalisation >= UNIFORM_INSTANTIATIONS
    reason = (
        "with annotations, "
        f"MI {per_generalisation:,.1f} {'≥' if is_abstract else '<'} {UNIFORM_INSTANTIATIONS} and "
        f"coverage {coverage:.2f} {'≥' if is_covered else '<'} {UNIFORM_COVERAGE}"
    )
    return "uniform" if is_covered and is_abstract else "regular", reason


def _average_by_cluster(clusters: Ints, values: Floats | Ints) -> float:
    """Return the mean, over the distinct `clusters`, of the mean of each one's `values`."""
    counts = np.bincount(clusters)
    return _compute_mean(np.bincount(clusters, values)[counts > 0] / counts[counts > 0])


def _compute_mean(values: Floats | Ints) -> float:
    return float(values.mean()) if len(values) else 0.0
