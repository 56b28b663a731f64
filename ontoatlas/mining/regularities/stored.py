"""RIO's results for one ontology, rebuilt from the clusters stored in an atlas."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.ragged import RaggedArray
from ontoatlas.mining.regularities.generalisations import Generalisations, generalise_statements
from ontoatlas.mining.regularities.names import VariableNames
from ontoatlas.mining.regularities.regularities import compute_regularity_ids
from ontoatlas.mining.regularities.statements import Statements
from ontoatlas.model.manchester import ManchesterRenderer
from ontoatlas.model.results import Corpus


@dataclass(frozen=True, eq=False)
class StoredRegularities:
    statements: Statements
    generalisations: Generalisations
    clusters: pa.Table
    """The `TermCluster` nodes, in the order of their indices."""


def load_stored_regularities(corpus: Corpus, ontology_id: str) -> StoredRegularities | None:
    """Return the results for `ontology_id`; None if the stage was not run or had no statements."""
    is_from_ontology = pc.field("ontology") == ontology_id
    runs = corpus.table("Uniformity").filter(is_from_ontology).to_pylist()
    if not runs:
        return None
    statements = Statements.from_ontology(corpus.ontology(ontology_id), runs[0]["annotations"])
    clusters = corpus.table("TermCluster").filter(is_from_ontology)
    index_of = {node: index for index, node in enumerate(clusters["id"].to_pylist())}
    kinds = clusters["kind"].to_pylist()
    # An IRI that is both a class and an individual has two leaves.
    leaf_of = {
        (statements.get_kind(leaf), iri): leaf for leaf, iri in enumerate(statements.value_of_leaf)
    }
    membership = corpus.table("Term-IN_CLUSTER-TermCluster")
    membership = membership.filter(pc.is_in(membership["target"], clusters["id"].combine_chunks()))
    indices = [index_of[node] for node in membership["target"].to_pylist()]
    iris = membership["source"].to_pylist()
    leaves = [leaf_of[kinds[index], iri] for index, iri in zip(indices, iris, strict=True)]
    members = RaggedArray.from_pairs(np.array(indices, int), np.array(leaves, int), len(kinds))
    return StoredRegularities(statements, generalise_statements(statements, members), clusters)


def render_instantiations(stored: StoredRegularities, regularity_id: str) -> list[tuple[str, str]]:
    """Return the id and text of each statement of the regularity, annotations included."""
    statements, generalisations = stored.statements, stored.generalisations
    renderer = ManchesterRenderer(VariableNames(statements).name_of)
    for kind, grouping in [
        ("generalisation", generalisations.fine),
        ("super_generalisation", generalisations.coarse),
    ]:
        groups = np.flatnonzero(grouping.size > 1)
        ids = compute_regularity_ids(statements.ontology.id, kind, grouping, groups)
        if (index := pc.index(ids, regularity_id).as_py()) >= 0:
            selected = np.flatnonzero(grouping.group_of_statement == groups[index])
            trees = (statements.table.trees[row] for row in statements.rows[selected].tolist())
            axiom_ids = statements.get_axiom_ids(selected).to_pylist()
            return sorted(zip(axiom_ids, map(renderer, trees), strict=True))
    return []
