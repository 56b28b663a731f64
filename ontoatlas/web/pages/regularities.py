"""Pages for term clusters and regularities."""

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.reading.rows import Rows
from ontoatlas.web.view import Id, LazyRows, OntologyFilter, View, define_page


@define_page("regularities", section="regularities")
def build_regularities_view(atlas: Atlas, ontology: OntologyFilter = "") -> View:
    """The generalised axioms, by descending axiom count."""
    total = atlas.query("regularity-count", ontology=ontology)[0]["regularities"]
    rows = LazyRows(lambda limit: atlas.regularities(ontology or None, limit), total)
    return View("Regularities", lists={"regularities": rows})


@define_page("regularity", section="regularities")
def build_regularity_view(atlas: Atlas, id: Id) -> View:
    """A generalised axiom: its clusters, its variants and its instances."""
    tables = {
        "clusters": atlas.query("regularity-clusters", regularity=id),
        "variants": atlas.query("regularity-variants", regularity=id),
    }
    # Annotations are not nodes of the graph, so they are read from the atlas directory.
    has_annotations = not atlas.count("regularity-texts", regularity=id) and atlas.generation
    axioms = (
        atlas.instantiations(id)
        if has_annotations
        else LazyRows.from_query(atlas, "regularity-texts", regularity=id)
    )
    return View("Regularity", atlas.node("Regularity", id), {**tables, "axioms": axioms})


@define_page("clusters", section="regularities")
def build_clusters_view(atlas: Atlas, ontology: OntologyFilter = "") -> View:
    """The clusters of terms with similar usage, the largest first."""
    rows = LazyRows(
        lambda limit: atlas.term_clusters(ontology or None, limit),
        lambda: atlas.count("term-clusters", ontology=ontology),
    )
    return View("Clusters", lists={"clusters": rows})


@define_page("cluster", section="regularities")
def build_cluster_view(atlas: Atlas, id: Id) -> View:
    """A cluster: its terms, and the regularities that describe it."""
    subject = atlas.node("TermCluster", id)
    tables: dict[str, Rows | LazyRows] = {
        "regularities": atlas.query("cluster-regularities", cluster=id),
        "terms": LazyRows.from_query(atlas, "cluster-terms", cluster=id),
    }
    return View(f"Cluster {subject['label']}", subject, tables)


@define_page("uniformity", section="regularities")
def build_uniformity_view(atlas: Atlas, ontology: OntologyFilter = "") -> View:
    """The uniformity measures of each ontology."""
    return View("Uniformity", lists={"ontologies": atlas.uniformity(ontology or None)})
