"""Clusters and regularities as nodes and edges."""

from dataclasses import asdict
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import STRINGS, to_string_array
from ontoatlas.arrays.indexing import Ints
from ontoatlas.arrays.ragged import build_index_mask, deduplicate_pairs
from ontoatlas.mining.options import Options
from ontoatlas.mining.regularities.clustering import Clusters
from ontoatlas.mining.regularities.generalisations import Generalisations, Grouping, is_relational
from ontoatlas.mining.regularities.measures import (
    Verdict,
    compute_cluster_coverage,
    compute_cluster_measures,
    compute_uniformity,
)
from ontoatlas.mining.regularities.names import VariableNames
from ontoatlas.mining.regularities.regularities import (
    Regularity,
    build_regularities,
    compute_regularity_ids,
    qualify_repeated,
    select_repeated_generalisations,
    select_super_generalisations,
)
from ontoatlas.mining.regularities.statements import Statements
from ontoatlas.model.expression import Expression
from ontoatlas.model.manchester import ManchesterRenderer
from ontoatlas.model.results import Tables, build_edge_table, make_node_id

_MAX_MEMBERS_IN_TEXT = 5


class TableBuilder:
    def __init__(
        self, statements: Statements, clusters: Clusters, generalisations: Generalisations
    ) -> None:
        self._statements, self._clusters, self._generalisations = (
            statements,
            clusters,
            generalisations,
        )
        self._ontology = statements.ontology
        self._names = VariableNames(statements)
        self._manchester = ManchesterRenderer(self._names.name_of)
        self._used_axioms: set[Expression] = set()
        self._is_own = statements.build_leaf_mask(pc.field("own"))
        iris, members = statements.value_of_leaf, clusters.members
        self._members = [members[cluster].tolist() for cluster in range(len(members))]
        # With the kind, because punned IRIs can form one cluster as classes and one as individuals.
        kinds = statements.op_of_leaf
        self._cluster_ids = to_string_array(
            [
                make_node_id(
                    self._ontology.id,
                    "cluster",
                    *(f"{kinds[leaf]} {iris[leaf]}" for leaf in leaves),
                )
                for leaves in self._members
            ]
        )

    def build_tables(self, options: Options, verdict: tuple[Verdict, str] | None) -> Tables:
        """Return all tables. A `verdict` and its reason replace those of the statements."""
        generalisations = self._generalisations
        coarse, coarse_ids = self._build_regularity_tables(
            "super_generalisation",
            generalisations.coarse,
            select_super_generalisations(generalisations),
        )
        fine, fine_ids = self._build_regularity_tables(
            "generalisation", generalisations.fine, select_repeated_generalisations(generalisations)
        )
        parent_ids = coarse_ids.take(generalisations.coarse_of_fine)
        is_folded = pc.is_valid(parent_ids.filter(pc.is_valid(fine_ids)))
        fine["Regularity"] = fine["Regularity"].append_column("folded", is_folded)
        unfolded = pa.repeat(False, len(coarse["Regularity"]))
        coarse["Regularity"] = coarse["Regularity"].append_column("folded", unfolded)
        pairs = compute_cluster_coverage(self._clusters, generalisations)
        described = build_edge_table(
            fine_ids.take(pairs.generalisation),
            self._cluster_ids.take(pairs.cluster),
            coverage=pa.array(pairs.coverage),
        )
        summary = asdict(compute_uniformity(self._clusters, generalisations))
        if verdict:
            summary["verdict"], summary["reason"] = verdict
        summary |= {"id": f"{self._ontology.id}/uniformity", "ontology": self._ontology.id}
        summary |= {"policy": options.policy, "annotations": options.annotations}
        return {
            **self._build_cluster_tables(),
            **{name: pa.concat_tables([coarse[name], fine[name]]) for name in fine},
            "Regularity-FOLDS_INTO-Regularity": build_edge_table(fine_ids, parent_ids).drop_null(),
            "Regularity-DESCRIBES-TermCluster": described.drop_null(),
            "Uniformity": pa.Table.from_pylist([summary]),
        }

    def _build_cluster_tables(self) -> Tables:
        members, table = self._clusters.members, self._statements.table
        measures = compute_cluster_measures(self._clusters, self._generalisations, min_size=2)
        total = compute_cluster_measures(self._clusters, self._generalisations).generalisations
        labels = ["?" + name for name in self._names.name_clusters(self._members)]
        nodes = {
            "id": self._cluster_ids,
            "ontology": pa.repeat(self._ontology.id, len(members)),
            "label": to_string_array(labels),
            "text": to_string_array(
                list(map(self._format_cluster, labels, self._members, strict=True))
            ),
            "kind": to_string_array(
                [self._statements.get_kind(leaves[0]) for leaves in self._members]
            ),
            "size": members.lengths,
            "own_terms": members.reduce_rows(np.add, self._is_own.astype(np.int64)),
            "homogeneity": self._clusters.homogeneity,
            "generalisations": measures.generalisations,
            "instantiations": measures.instantiations,
            "coverage": measures.coverage,
            "single_axioms": total - measures.generalisations,
        }
        membership = build_edge_table(
            table.get_leaf_values(members.values), self._cluster_ids.take(members.row_indices)
        )
        return {"TermCluster": pa.table(nodes), "Term-IN_CLUSTER-TermCluster": membership}

    def _format_cluster(self, label: str, leaves: list[int]) -> str:
        iris = self._statements.value_of_leaf
        named = ", ".join(
            self._manchester.render_name(iris[leaf]) for leaf in leaves[:_MAX_MEMBERS_IN_TEXT]
        )
        omitted_count = len(leaves) - _MAX_MEMBERS_IN_TEXT
        return f"{label}: {named}" + (f" and {omitted_count:,} more" if omitted_count > 0 else "")

    def _build_regularity_tables(
        self, kind: str, grouping: Grouping, selected_groups: Ints
    ) -> tuple[Tables, pa.Array]:
        """Return the tables of `selected_groups`, and each group's id, null if not selected."""
        statements, group = self._statements, grouping.group_of_statement
        regularities = build_regularities(
            statements, self._names, grouping, selected_groups, self._generalisations.fine
        )
        regularities = qualify_repeated(regularities, self._names, self._used_axioms)
        self._used_axioms.update(each.axiom for each in regularities)
        first = grouping.first_statement[selected_groups]
        ids = compute_regularity_ids(self._ontology.id, kind, grouping, selected_groups)
        index = np.full(len(grouping.size), -1)
        index[selected_groups] = np.arange(len(selected_groups))
        id_of_group = ids.take(pa.array(index, mask=index < 0))

        leaves = statements.trees.leaves
        is_own = self._is_own[leaves.row] & statements.is_term[leaves.row]
        own = np.bincount(
            group[build_index_mask(leaves.root[is_own], len(group))], minlength=len(index)
        )
        generalisations, _ = deduplicate_pairs(group, self._generalisations.fine.group_of_statement)
        nodes = {
            "id": ids,
            "ontology": pa.repeat(self._ontology.id, len(ids)),
            "kind": pa.repeat(kind, len(ids)),
            "text": to_string_array([self._manchester(each.axiom) for each in regularities]),
            "example": to_string_array([self._manchester(each.example) for each in regularities]),
            "variables": pa.array(list(map(self._format_declarations, regularities)), STRINGS),
            "instantiations": grouping.size[selected_groups],
            "own_instantiations": own[selected_groups],
            "generalisations": np.bincount(generalisations)[selected_groups],
            "relational": is_relational(statements)[first],
        }
        stated = np.flatnonzero(statements.is_logical & (index[group] >= 0))
        axiom_ids = statements.get_axiom_ids(stated)
        return {
            "Regularity": pa.table(nodes),
            "Axiom-INSTANTIATES-Regularity": build_edge_table(
                axiom_ids, id_of_group.take(group[stated])
            ),
            "Term-FILLS-Regularity": self._build_filler_edges(regularities, ids),
        }, id_of_group

    def _format_declarations(self, regularity: Regularity) -> list[str]:
        return [
            f"?{name}: {self._statements.get_kind(leaves[0])} ({len(leaves):,})"
            for name, leaves in regularity.values_of.items()
        ]

    def _build_filler_edges(self, regularities: list[Regularity], ids: pa.Array) -> pa.Table:
        names = [f"?{name}" for each in regularities for name in each.values_of]
        values = [leaves for each in regularities for leaves in each.values_of.values()]
        regularity_of_variable = np.repeat(
            np.arange(len(ids)), [len(each.values_of) for each in regularities]
        )
        variable = np.repeat(np.arange(len(values)), list(map(len, values)))
        leaves = np.fromiter(chain.from_iterable(values), np.int64)
        is_term = self._statements.is_term[leaves]
        variable, terms = variable[is_term], self._statements.table.get_leaf_values(leaves[is_term])
        return build_edge_table(
            terms,
            ids.take(regularity_of_variable[variable]),
            variable=to_string_array(names).take(variable),
        )
