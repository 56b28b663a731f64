"""PHAL as Algorithm 1 of the paper states it, for `--paper-rules`."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from ontoatlas.arrays.indexing import Ints
from ontoatlas.arrays.sparse import Sparse
from ontoatlas.mining.topics.clusters import Cluster


def run_paper_phal(association: Sparse) -> tuple[list[Cluster], Ints]:
    """Return the root above the topics, if there are any, and the members of the special topic.

    Clusters merge by average linkage on 1 - `association`. A level merges all pairs at the best
    distance. The topics are the clusters at half the number of levels, rounded up, and the
    singletons at that level form the special topic.
    """
    count = association.shape[0]
    if count < 2:
        return [], np.arange(count)
    merges = linkage(1 - squareform(association.toarray(), checks=False).astype(float), "average")
    heights = merges[:, 2].round(6)
    distinct_heights = np.unique(heights)
    # Predicates with no association do not merge, even where that is the only level.
    is_below_cut = (heights <= distinct_heights[(len(distinct_heights) - 1) // 2]) & (heights < 1)
    pairs = merges[:, :2].astype(np.int64).tolist()
    cut = int(np.count_nonzero(is_below_cut))

    members = {index: [index] for index in range(count)}
    for index, (left, right) in enumerate(pairs[:cut], count):
        members[index] = members.pop(left) + members.pop(right)
    clusters = {
        index: Cluster(np.array(sorted(group)))
        for index, group in members.items()
        if index >= count
    }
    for index, pair in enumerate(pairs[cut:], count + cut):
        if children := [clusters.pop(child) for child in pair if child in clusters]:
            clusters[index] = Cluster.from_children(children)
    return list(clusters.values()), np.array([i for i in members if i < count], np.int64)
