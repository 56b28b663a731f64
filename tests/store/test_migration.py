import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from ontoatlas import Atlas
from ontoatlas.loaders import load
from ontoatlas.model.tables import TERMS, conform_terms
from ontoatlas.store.directory import AtlasDirectory
from ontoatlas.store.layout import conform_graph_table
from ontoatlas.store.migration import upgrade_ontology
from ontoatlas.store.neo4j_writer import synchronize_graph
from tests.atlases import dump_graph, write_ontology

FORMAT_1_COLUMNS = [
    *("iri", "curie", "kind", "label", "label_rank"),
    *("synonyms", "definition", "xrefs", "obsolete", "own"),
]
SCOPE_COLUMNS = [f"{scope}_synonyms" for scope in ("exact", "broad", "narrow", "related")]


@pytest.fixture
def old_directory(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(tmp_path / "atlas")
    return tmp_path / "atlas"


def assert_synonyms_have_scopes(atlas):
    terms = [row["t"] for row in atlas.query("MATCH (t:Term) RETURN t")]
    assert any(term["synonyms"] for term in terms)
    for term in terms:
        assert {text for name in SCOPE_COLUMNS for text in term[name]} == set(term["synonyms"])


@pytest.mark.parametrize("language", ["en", "de"])
def test_an_old_model_gets_the_columns_of_a_new_one(tmp_path, language):
    statements = """@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
        :c1 a owl:Class ; rdfs:label 'cat'@en, 'Katze'@de ; oio:hasBroadSynonym 'feline' ;
            rdfs:comment 'Purrs.' ; oio:inSubset :pets .
        :c2 a owl:Class ; rdfs:label 'dog'@en, 'Hund'@de ; rdfs:subClassOf oio:ObsoleteClass ."""
    new = load(write_ontology(tmp_path / "zoo.ttl", statements), language)
    old = replace(new, terms=new.terms.select(FORMAT_1_COLUMNS))
    assert upgrade_ontology(old).terms == new.terms


def test_columns_that_were_not_stored_have_their_defaults(old_directory):
    with Atlas(old_directory) as atlas:
        edges = atlas.query("MATCH ()-[e:SUBCLASS_OF]->() RETURN DISTINCT e.inferred AS inferred")
        terms = atlas.query("MATCH (t:Term) RETURN DISTINCT size(t.alt_ids) AS id_count")
    assert (edges, terms) == ([{"inferred": False}], [{"id_count": 0}])


def test_a_column_that_was_not_stored_can_be_read_alone(old_directory):
    directory = AtlasDirectory(old_directory)
    artifacts = directory.read_manifest().result_artifacts
    subsets = directory.artifacts.concat_tables(artifacts, "Term", ["subsets"])["subsets"]
    assert subsets.to_pylist() == [[]] * directory.artifacts.count_rows(artifacts)["Term"]


def test_an_empty_table_gets_the_missing_columns():
    old = TERMS.empty_table().select(FORMAT_1_COLUMNS)
    assert conform_terms(old).schema == TERMS
    assert "subsets" in conform_graph_table("Term", old.select(["label"])).column_names


def test_a_build_without_sources_derives_the_new_columns(old_directory):
    with Atlas(old_directory) as atlas:
        atlas.build()
        assert_synonyms_have_scopes(atlas)


def test_a_build_updates_an_old_graph_in_neo4j(old_directory, neo4j_uri, neo4j_server):
    directory = AtlasDirectory(old_directory)
    with Atlas(old_directory, neo4j_uri) as atlas, neo4j_server.create_driver() as driver:
        database, manifest = atlas._reader.neo4j, directory.read_manifest()
        synchronize_graph(database, directory, manifest, False, lambda *_: None, False)
        removed = ", ".join(f"t.{name}" for name in SCOPE_COLUMNS)
        driver.execute_query(f"MATCH (t:Term) REMOVE {removed}")
        driver.execute_query("MATCH ()-[e:SUBCLASS_OF]->() REMOVE e.inferred")
        atlas.build()
        assert_synonyms_have_scopes(atlas)
        with Atlas(old_directory) as embedded:
            assert dump_graph(atlas) == dump_graph(embedded)


def test_a_stored_finding_has_a_severity_and_can_be_waived(old_directory):
    with Atlas(old_directory) as atlas:
        [row] = atlas.deviations()
        assert (row["finding"], row["severity"], row["group"]) == (
            "581e95284d397b97",
            "warning",
            "",
        )
        assert atlas.count_findings() == [{"ontology": "cafe", "rule": row["rule"], "findings": 1}]
        atlas.waive(row["finding"], "Intended.")
        assert (atlas.deviations(), len(atlas.list_waived())) == ([], 1)
        atlas.restore(row["finding"])
        assert atlas.deviations() == [row]
