"""The domain association graph of each kind of pattern, and the datasets' roles in it."""

import numpy as np
import pyarrow as pa

from ontoatlas.arrays.arrow import STRINGS
from ontoatlas.arrays.indexing import Ints
from ontoatlas.mining.topics.graph import PredicateGraph
from ontoatlas.mining.topics.patterns import PatternCounter
from ontoatlas.model.results import Tables

_BALANCE_RATIO = 0.8
_HUB_RATIO = 1.5


def make_dataset_id(name: str) -> str:
    return f"dataset/{name}"


def build_domain_tables(counter: PatternCounter, graph: PredicateGraph) -> Tables:
    """Return the domain graph and the roles for the pattern kind of `counter`.

    An edge from A to B is weighted by the patterns from a predicate of A to one of B. For a
    symmetric kind the two directions are equal, so every dataset is a balancer.
    """
    users = graph.datasets_of_predicate.T.astype(np.int64)
    patterns, predicates = np.asarray(users @ counter.partners), users @ (counter.partners > 0)
    np.fill_diagonal(patterns, 0)
    np.fill_diagonal(predicates, 0)
    ids = pa.array(map(make_dataset_id, graph.datasets), pa.string())
    source, target = edges = np.nonzero(predicates)
    linked = np.union1d(source, target)
    role_ids = pa.array([f"role/{counter.kind}/{graph.datasets[d]}" for d in linked], pa.string())
    all_roles = classify_roles(patterns)
    return {
        "Dataset-COLLABORATES_WITH-Dataset": pa.table(
            {
                "source": ids.take(source),
                "target": ids.take(target),
                "kind": pa.repeat(counter.kind.value, len(source)),
                "patterns": patterns[edges],
                "predicates": predicates[edges],
            }
        ),
        "DatasetRole": pa.table(
            {
                "id": role_ids,
                "kind": pa.repeat(counter.kind.value, len(linked)),
                "roles": pa.array([all_roles[d] for d in linked], STRINGS),
                "outgoing": patterns.sum(axis=1)[linked],
                "incoming": patterns.sum(axis=0)[linked],
            }
        ),
        "Dataset-PLAYS-DatasetRole": pa.table({"source": ids.take(linked), "target": role_ids}),
    }


def classify_roles(weights: Ints) -> list[list[str]]:
    """Return each dataset's roles, where `weights[i, j]` is the weight of the edge from i to j."""
    outgoing, incoming = weights.sum(axis=1), weights.sum(axis=0)
    total, is_edge = outgoing + incoming, weights > 0
    is_non_edge = ~is_edge & ~np.eye(len(weights), dtype=bool)
    has_role = {
        "provider": incoming < _BALANCE_RATIO * outgoing,
        "consumer": outgoing < _BALANCE_RATIO * incoming,
        "balancer": np.minimum(outgoing, incoming)
        >= _BALANCE_RATIO * np.maximum(outgoing, incoming),
        # It is the middle of A → X → B, where there is no edge from A to B.
        "bridger": ((is_edge.T.astype(np.float32) @ is_non_edge) * is_edge).any(axis=1),
        "hub": total * np.count_nonzero(total) >= _HUB_RATIO * total.sum(),
    }
    return [
        [role for role, mask in has_role.items() if mask[dataset] and total[dataset]]
        for dataset in range(len(weights))
    ]
