"""Turns a hierarchy of clusters into `Topic` and `TopicGroup` nodes."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.sparse import Sparse, count_row_entries, gather_entry_positions
from ontoatlas.mining.topics.clusters import Cluster, collect_topics
from ontoatlas.mining.topics.graph import PredicateGraph
from ontoatlas.mining.topics.names import TopicNames
from ontoatlas.mining.topics.pair_statistics import PairStatistics
from ontoatlas.model.results import Tables, make_node_id

_MAX_CONCEPT_NAMES = 5
_TOP_PREDICATE_COUNT, _UNIQUE_PREDICATE_COUNT = 3, 2

type Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class TopicTableBuilder:
    graph: PredicateGraph
    statistics: PairStatistics
    names: TopicNames
    ontologies_of_predicate: dict[str, list[str]]

    def build_tables(
        self, method: str, roots: list[Cluster], special: list[Cluster], added: dict[Cluster, Ints]
    ) -> Tables:
        """Return the nodes and edges below `roots`, and the `special` topics of singletons.

        `added` maps each topic to the predicates that refinement added.
        """
        rows: dict[str, list[Row]] = defaultdict(list)
        clusters = [cluster for root in roots + special for cluster in root.iter_clusters()]
        is_added = np.zeros(len(self.graph), bool)
        for extra in added.values():
            is_added[extra] = True
        group_labels = self.names.make_group_labels([c for c in clusters if c.children])
        id_of = {cluster: self.make_id(method, cluster) for cluster in clusters}
        for cluster in clusters:
            node: Row = {"id": id_of[cluster], "method": method}
            if cluster.children:
                rows["TopicGroup"].append(
                    node | self._describe_group(cluster) | {"label": group_labels[cluster]}
                )
            else:
                extra = added.get(cluster, cluster.members[:0])
                node |= self._describe_topic(cluster.members, extra, cluster not in special)
                rows["Topic"].append(node | self._list_top_predicates(cluster, extra, is_added))
                rows["Term-IN_TOPIC-Topic"] += [
                    {"source": self.graph.predicates[member], "target": node["id"], "core": is_core}
                    for members, is_core in ((cluster.members, True), (extra, False))
                    for member in members.tolist()
                ]
            for child in cluster.children:
                edge = {"source": id_of[child], "target": node["id"]}
                rows[f"{'TopicGroup' if child.children else 'Topic'}-IN_GROUP-TopicGroup"].append(
                    edge
                )
        _rank_topics(rows["Topic"])
        return {name: pa.Table.from_pylist(table) for name, table in rows.items() if table}

    def make_id(self, method: str, cluster: Cluster) -> str:
        iris = [self.graph.predicates[member] for member in cluster.members.tolist()]
        return make_node_id("", "topic-group" if cluster.children else "topic", method, *iris)

    def _describe_group(self, cluster: Cluster) -> Row:
        return {
            "level": cluster.level,
            "topics": len(collect_topics([cluster])),
            "predicates": len(cluster.members),
            "datasets": len(self._list_datasets(cluster.members)),
        }

    def _list_top_predicates(self, topic: Cluster, added: Ints, is_added: Mask) -> Row:
        """Return the columns of the paper's Table 3. `is_added` masks the predicates that
        refinement added to any topic.
        """

        def list_names(members: Ints, count: int) -> list[str]:
            best = members[np.argsort(-self._degree_of_predicate[members], kind="stable")[:count]]
            return [self.names.of_predicate_in_dataset[member] for member in best.tolist()]

        return {
            "top_predicates": list_names(np.append(topic.members, added), _TOP_PREDICATE_COUNT),
            "unique_predicates": list_names(
                topic.members[~is_added[topic.members]], _UNIQUE_PREDICATE_COUNT
            ),
        }

    @cached_property
    def _degree_of_predicate(self) -> Ints:
        ends = self.graph.all_concepts
        return count_row_entries(ends.subjects) + count_row_entries(ends.objects)

    def _describe_topic(self, core: Ints, added: Ints, is_connected: bool) -> Row:
        centrality = self._compute_centrality(core)
        ranked_members = core[np.argsort(-centrality.round(6), kind="stable")]
        datasets, refined = self._list_datasets(core), np.union1d(core, added)
        refined_centrality = self._compute_centrality(refined) if len(added) else centrality
        users = [self.ontologies_of_predicate[self.graph.predicates[p]] for p in core.tolist()]
        return {
            "label": self.names.make_label(ranked_members, is_connected and bool(centrality.any())),
            "predicates": len(core),
            "datasets": len(datasets),
            "cross_domain": len(datasets) > 1,
            "association": round(float(centrality.mean()), 6),
            "refined_predicates": len(refined),
            "refined_datasets": len(self._list_datasets(refined)),
            "refined_association": round(float(refined_centrality.mean()), 6),
            "dataset_names": datasets,
            "ontologies": sorted(set().union(*users)),
            "concept_names": self.names.rank_concept_names(core, _MAX_CONCEPT_NAMES),
            "predicate_names": [self.names.of_predicate_in_dataset[p] for p in ranked_members],
        } | self._compute_features(core)

    def _compute_features(self, core: Ints) -> Row:
        """Return the features by which the paper ranks and compares topics."""
        ends, domain = self.graph.all_concepts, self.graph.domain_of_predicate[core]
        incoming, outgoing = (
            int(count_row_entries(m)[core].sum()) for m in (ends.subjects, ends.objects)
        )
        entry, _ = gather_entry_positions(ends.combined, core)
        nodes = len(core) + len(np.unique(ends.combined.indices[entry]))
        row, column, _ = _extract_submatrix(self.statistics.adjacency, core)
        is_cross = domain[row] != domain[column]
        pattern_counts = {
            f"{counter.kind}_patterns": counter.count_cross_domain_patterns(core)
            for counter in self.statistics.counters
        }
        return pattern_counts | {
            "patterns": sum(pattern_counts.values()),
            "in_degree": incoming,
            "out_degree": outgoing,
            "density": round(2 * len(entry) / max(nodes * (nodes - 1), 1), 6),
            "cross_domain_pairs": int(np.count_nonzero(is_cross)) // 2,
            "cross_domain_predicates": len(np.unique(row[is_cross])),
        }

    def _compute_centrality(self, members: Ints) -> Floats:
        """Return the mean association of each of `members` with the rest."""
        row, _, association = _extract_submatrix(self.statistics.association, members)
        return np.bincount(row, association, len(members)) / max(len(members) - 1, 1)

    def _list_datasets(self, members: Ints) -> list[str]:
        uses = self.graph.datasets_of_predicate
        used = np.unique(uses.indices[gather_entry_positions(uses, members)[0]])
        return [self.graph.datasets[dataset] for dataset in used.tolist()]


def _extract_submatrix(matrix: Sparse, members: Ints) -> tuple[Ints, Ints, Floats]:
    """Return the row, column and value of each entry of `matrix` between `members`, indexed by
    position in `members`.
    """
    position = np.full(matrix.shape[0], -1)
    position[members] = np.arange(len(members))
    entry, row = gather_entry_positions(matrix, members)
    column = position[matrix.indices[entry]]
    return row[column >= 0], column[column >= 0], matrix.data[entry[column >= 0]]


def _rank_topics(topics: list[Row]) -> None:
    """Sort `topics` in place, assign their ranks, and add a suffix to duplicate labels."""
    topics.sort(key=lambda t: (-t["datasets"], -t["patterns"], -t["predicates"], t["id"]))
    uses = Counter[str]()
    for rank, topic in enumerate(topics, 1):
        uses[topic["label"]] += 1
        topic["rank"] = rank
        if uses[topic["label"]] > 1:
            topic["label"] += f" ({uses[topic['label']]})"
