"""The association edges between predicates, the edges from topics to patterns, and Table 5."""

from itertools import pairwise

import numpy as np
import pyarrow as pa

from ontoatlas.arrays.arrow import find_value_indices
from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.sparse import (
    Sparse,
    binarize_matrix,
    build_incidence_matrix,
    build_membership_matrix,
    count_row_entries,
    to_coordinates,
)
from ontoatlas.mining.topics.graph import PredicateGraph
from ontoatlas.mining.topics.patterns import PatternCounter
from ontoatlas.model.results import Tables

MAX_ASSOCIATION_EDGES = 100_000
MIN_EDGES_PER_PREDICATE = 10


def get_max_associates(graph: PredicateGraph) -> int:
    """Return the maximum number of association edges from one predicate of `graph`."""
    return max(MIN_EDGES_PER_PREDICATE, MAX_ASSOCIATION_EDGES // len(graph))


def build_association_tables(association: Sparse, graph: PredicateGraph) -> Tables:
    """Return edges from each predicate to its strongest associates."""
    entries = [
        start + _select_strongest(association.data[start:end], get_max_associates(graph))
        for start, end in pairwise(association.indptr)
    ]
    selected, iris = np.concatenate(entries), pa.array(graph.predicates, pa.string())
    edges = {
        "source": iris.take(np.repeat(np.arange(len(graph)), [len(row) for row in entries])),
        "target": iris.take(association.indices[selected]),
        "weight": association.data[selected].astype(float).round(6),
    }
    return {"Term-ASSOCIATED_WITH-Term": pa.table(edges)}


def _select_strongest(weights: Floats, count: int) -> Ints:
    """Return the indices of the `count` highest `weights`; ties go to the first."""
    threshold = np.sort(weights)[-count:].min(initial=np.inf)
    candidates = np.flatnonzero(weights >= threshold)
    return candidates[np.argsort(-weights[candidates], kind="stable")[:count]]


def build_topic_pattern_tables(tables: Tables, graph: PredicateGraph) -> Tables:
    """Return an edge from each topic in `tables` to each pattern with only its predicates."""

    def build_incidence(node: str, edge: str, node_end: str, predicate_end: str) -> Sparse:
        ids = tables[node]["id"].combine_chunks()
        return build_incidence_matrix(
            find_value_indices(tables[edge][node_end], ids),
            find_value_indices(tables[edge][predicate_end], pa.array(graph.predicates)),
            (len(ids), len(graph)),
        )

    if not len(tables.get("PredicatePattern", ())):
        return {}
    topics = build_incidence("Topic", "Term-IN_TOPIC-Topic", "target", "source")
    patterns = build_incidence(
        "PredicatePattern", "PredicatePattern-HAS_PREDICATE-Term", "source", "target"
    )
    topic, pattern, shared_count = to_coordinates((topics @ patterns.T).tocsr().sorted_indices())
    is_contained = shared_count == count_row_entries(patterns)[pattern]
    edges = {
        "source": tables["Topic"]["id"].take(topic[is_contained]),
        "target": tables["PredicatePattern"]["id"].take(pattern[is_contained]),
    }
    return {"Topic-HAS_PATTERN-PredicatePattern": pa.table(edges)}


def build_count_tables(
    refined_topics: list[Ints], counters: list[PatternCounter], graph: PredicateGraph
) -> Tables:
    """Return the rows of the paper's Table 5. A concept counts wherever a predicate of it does."""
    membership = build_membership_matrix(refined_topics, len(graph))
    is_cross = np.array([counter.cross_domain_of_predicate for counter in counters]).sum(0) > 0
    in_share, in_connectivity = (
        np.logical_or.reduce([c.is_in_pattern for c in counters if c.kind.is_share == is_share])
        for is_share in (True, False)
    )

    def count_items(feature: str, items: Sparse) -> dict[str, object]:
        def count_distinct(is_selected: Mask) -> int:
            return int(np.count_nonzero(is_selected @ items))

        per_topic = count_row_entries(binarize_matrix(membership @ items))
        return {
            "id": f"topic-count/{feature}",
            "feature": feature,
            "distinct_count": items.shape[1],
            "dataset_total": int((graph.datasets_of_predicate.T @ items).nnz),
            "cross_domain": count_distinct(is_cross),
            "topic_total": int(per_topic.sum()),
            "in_share_patterns": count_distinct(in_share),
            "in_connectivity_patterns": count_distinct(in_connectivity),
            "mean_per_topic": round(float(per_topic.mean()), 6),
            "max_per_topic": int(per_topic.max()),
            "min_per_topic": int(per_topic.min()),
        }

    indices = np.arange(len(graph))
    rows = [
        count_items("predicates", build_incidence_matrix(indices, indices, (len(graph),) * 2)),
        count_items("concepts", graph.all_concepts.combined),
    ]
    return {"TopicCount": pa.Table.from_pylist(rows)}
