"""RIO, the Regularity Inspector for Ontologies.

Implements Mikroyannidi, Iannone, Stevens and Rector, "Analysing Syntactic Regularities and
Irregularities in SNOMED-CT" (2012), and its sequel on the uniformity of ontologies and SKOS
vocabularies. docs/regularities.md lists the departures from them, with the reasons.
"""

import pyarrow.compute as pc

from ontoatlas.arrays.ragged import RaggedArray
from ontoatlas.mining.options import Options
from ontoatlas.mining.regularities.clustering import cluster_terms
from ontoatlas.mining.regularities.generalisations import generalise_statements
from ontoatlas.mining.regularities.measures import Verdict
from ontoatlas.mining.regularities.policies import POLICIES
from ontoatlas.mining.regularities.statements import Statements
from ontoatlas.mining.regularities.tables import TableBuilder
from ontoatlas.mining.regularities.usage import compute_placeholder_axioms
from ontoatlas.mining.regularities.verdict import compute_verdict
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import Tables, build_note_tables


def mine_regularities(ontology: Ontology, options: Options) -> Tables:
    statements = Statements.from_ontology(ontology, options.annotations)
    if not len(statements.rows):
        return (
            {}
            if len(ontology.schema_links)
            else build_note_tables("No regularities: it has no axioms.")
        )
    usage = compute_placeholder_axioms(statements, POLICIES[options.policy])
    clusters = cluster_terms(usage)
    generalisations = generalise_statements(statements, clusters.members)
    verdict = _compute_annotated_verdict(statements, usage, options.policy)
    tables = TableBuilder(statements, clusters, generalisations).build_tables(options, verdict)
    if clusters.ignored_axiom_count:
        tables |= build_note_tables(
            f"Too many pairs of terms to compare: the {clusters.ignored_axiom_count:,} most "
            "frequent placeholder axioms were excluded from the distances. "
            "`--policy structural` makes fewer pairs."
        )
    elif not len(tables["Regularity"]):
        tables |= build_note_tables("No regularities: no two axioms have the same form.")
    return tables


def find_term_clusters(ontology: Ontology, policy: str = "popularity") -> list[list[str]]:
    """Return the IRIs of each cluster of terms with similar usage under `policy`."""
    statements = Statements.from_ontology(ontology)
    usage = compute_placeholder_axioms(statements, POLICIES[policy])
    members, iris = cluster_terms(usage).members, statements.value_of_leaf
    return [[iris[leaf] for leaf in members[index].tolist()] for index in range(len(members))]


def _compute_annotated_verdict(
    statements: Statements, usage: RaggedArray, policy: str
) -> tuple[Verdict, str] | None:
    """Return the verdict with all annotations; None if every build's `statements` have them."""
    ontology = statements.ontology
    omitted = ontology.select_iris(pc.field("own") & (pc.field("kind") != "concept"))
    if not pc.any(pc.is_in(ontology.annotations["subject"], omitted)).as_py():
        return None
    if not statements.is_logical.all():
        statements = Statements.from_assertions(ontology, ontology.annotations.slice(0, 0))
        usage = compute_placeholder_axioms(statements, POLICIES[policy])
    return compute_verdict(statements, usage)
