from ontoatlas.loaders import load
from ontoatlas.mining.options import Options
from ontoatlas.mining.regularities import mine_regularities
from tests.atlases import write_ontology


def test_terms_that_cluster_as_classes_and_as_individuals_make_two_clusters(tmp_path):
    body = ":Bird a owl:Class . :Species a owl:Class .\n" + "\n".join(
        f":{name} a owl:Class, owl:NamedIndividual, :Species ; rdfs:subClassOf :Bird ."
        for name in ("Wren", "Rook", "Swift", "Finch")
    )
    tables = mine_regularities(load(write_ontology(tmp_path / "birds.ttl", body)), Options())
    ids = tables["TermCluster"]["id"].to_pylist()
    assert len(set(ids)) == len(ids) == 2
