"""`export rdf` and `export graphml`, read back by other tools and compared with the database."""

import json
from collections import Counter

import igraph
import networkx as nx
import pyoxigraph
import pytest
import rdflib
from rdflib import RDF

from ontoatlas import Atlas
from ontoatlas.export.rdf import VOCABULARY
from ontoatlas.store.schema import EDGES, NODES
from tests.atlases import write_parts_list

ATLAS = rdflib.Namespace(VOCABULARY)
TEXT = "a <b>&amp; \"c\" \\ 'd' ]]> \r\n\té😀\x01z"
ODD = "http://example.org/odd#Odd"


@pytest.fixture(scope="module")
def atlas(examples, tmp_path_factory):
    directory = tmp_path_factory.mktemp("exports")
    extra = f""":Odd a owl:Class ; rdfs:subClassOf :Whole, <http://example.org/odd#a%zz#[b]> ;
        skos:altLabel "one", "two" ; rdfs:label {json.dumps(TEXT, ensure_ascii=False)} ."""
    odd = write_parts_list(directory / "odd.ttl", extra=extra).rename(directory / "odd & é#1.ttl")
    with Atlas(directory / "atlas") as atlas:
        atlas.build([examples / "cafe.owl", examples / "food-datasets.tsv", odd])
        yield atlas


@pytest.fixture(scope="module")
def counts(atlas):
    nodes = atlas.query("MATCH (n) RETURN labels(n)[0] AS name, count(*) AS n")
    edges = atlas.query("MATCH ()-[e]->() RETURN type(e) AS name, count(*) AS n")
    return [{row["name"]: row["n"] for row in rows} for rows in (nodes, edges)]


@pytest.fixture(scope="module")
def odd_term(atlas):
    return atlas.query("MATCH (t:Term {id: $id}) RETURN t", id=ODD)[0]["t"]


@pytest.fixture(scope="module")
def rdf(atlas):
    (path,) = atlas.export("rdf", atlas.directory.parent / "results.ttl")
    return rdflib.Graph().parse(path)


def test_networkx_and_igraph_read_every_node_and_edge(atlas, counts, odd_term, tmp_path):
    (path,) = atlas.export("graphml", tmp_path / "results.graphml")
    graph, igraph_graph = nx.read_graphml(path), igraph.Graph.Read_GraphML(str(path))
    types = (
        [kind for _, kind in graph.nodes(data="type")],
        [k for *_, k in graph.edges(data="type")],
    )
    assert list(map(Counter, types)) == counts
    assert [Counter(igraph_graph.vs["type"]), Counter(igraph_graph.es["type"])] == counts
    node = next(node for node, key in graph.nodes(data="key") if key == ODD)
    data = graph.nodes[node]
    assert (data["label"], data["obsolete"]) == (odd_term["label"].replace("\x01", " "), False)
    assert json.loads(data["synonyms"]) == odd_term["synonyms"]
    assert "whole" in {graph.nodes[parent]["label"] for parent in graph.successors(node)}


def test_a_name_with_two_types_becomes_two_attributes(atlas, tmp_path):
    graph = nx.read_graphml(atlas.export("graphml", tmp_path / "results.graphml")[0])
    node_of_type = {data["type"]: data for _, data in graph.nodes(data=True)}
    assert isinstance(node_of_type["Ontology"]["terms"], int)
    assert json.loads(node_of_type["Community"]["Community_terms"])


def test_igraph_reads_the_intensional_graphs(atlas, counts, tmp_path):
    graph = igraph.Graph.Read_GraphML(str(atlas.export("intensional", tmp_path / "i.graphml")[0]))
    assert graph.vs["kind"].count("link") == counts[0]["Link"]


def test_one_ontology_includes_the_shared_nodes_that_it_points_to(atlas, tmp_path):
    graph = nx.read_graphml(atlas.export("graphml", tmp_path / "cafe.graphml", "cafe")[0])
    nodes = [data for _, data in graph.nodes(data=True)]
    ontology_ids = [data.get("ontology") for data in nodes] + [
        o for *_, o in graph.edges(data="ontology")
    ]
    assert set(ontology_ids) == {"cafe", None}
    (expected,) = atlas.query("MATCH (a:Axiom {ontology: 'cafe'}) RETURN count(a) AS axioms")
    actual_counts = Counter(data["type"] for data in nodes)
    assert (actual_counts["Ontology"], actual_counts["Axiom"]) == (1, expected["axioms"])
    assert actual_counts["Component"]
    assert ODD not in {data["key"] for data in nodes}


def test_rdflib_reads_every_node_and_edge(atlas, rdf, counts):
    actual_counts = {
        node.label: len(set(rdf.subjects(RDF.type, ATLAS[node.label]))) for node in NODES
    }
    assert +Counter(actual_counts) == counts[0]
    query = """SELECT ?a ?b ?fit { ?c atlas:id ?a ; atlas:implements ?d . ?d atlas:id ?b .
        ?edge rdf:subject ?c ; rdf:predicate atlas:implements ; rdf:object ?d ; atlas:fit ?fit }"""
    store = pyoxigraph.Store()
    store.load(path=atlas.directory.parent / "results.ttl")
    rows = store.query(query, prefixes={"atlas": VOCABULARY, "rdf": str(RDF)})
    expected = atlas.query("MATCH (a)-[i:IMPLEMENTS]->(b) RETURN a.id, b.id, i.fit")
    assert {(a.value, b.value, float(fit.value)) for a, b, fit in rows} == {
        tuple(row.values()) for row in expected
    }
    assert expected


def test_an_integral_double_keeps_its_decimal_point_and_a_repeated_item_is_one_triple(
    atlas, tmp_path
):
    (path,) = atlas.export("rdf", tmp_path / "results.nt")
    lines = path.read_text("utf-8").split("\n")
    assert any(line.endswith(f'"1.0"^^<{rdflib.XSD.double}> .') for line in lines)
    namespace_lists = [
        row["n"] for row in atlas.query("MATCH (p:AxiomPattern) RETURN p.namespaces AS n")
    ]
    of_patterns = [line for line in lines if line.startswith("<urn:ontoatlas:AxiomPattern:")]
    written = sum(f"<{VOCABULARY}namespaces> " in line for line in of_patterns)
    assert (
        written
        == sum(len(set(namespaces)) for namespaces in namespace_lists)
        < sum(map(len, namespace_lists))
    )


def test_a_term_keeps_its_iri_and_a_list_its_order(rdf, odd_term):
    term = rdflib.URIRef(ODD)
    assert set(map(str, rdf.objects(term, ATLAS.synonyms))) == {"one", "two"}
    assert json.loads(rdf.value(term, ATLAS.synonymsInOrder)) == odd_term["synonyms"]


def test_every_vocabulary_iri_in_use_has_a_comment(rdf):
    used = {*rdf.predicates(), *rdf.objects(None, RDF.type)}
    atlas_iris = {iri for iri in used if iri.startswith(VOCABULARY)}
    assert [iri for iri in atlas_iris if not rdf.value(iri, rdflib.RDFS.comment)] == []


def test_no_edge_type_has_the_iri_of_a_property():
    names = {prop.name for kind in (*NODES, *EDGES) for prop in kind.properties}
    assert names.isdisjoint(edge.type.lower() for edge in EDGES)


@pytest.mark.parametrize("suffix", ["ttl", "nt", "rdf", "jsonld"])
def test_each_syntax_is_valid_whatever_the_text(atlas, odd_term, tmp_path, suffix):
    (path,) = atlas.export("rdf", tmp_path / f"odd.{suffix}", "odd & é#1")
    assert list(pyoxigraph.parse(path=path))
    label = rdflib.Graph().parse(path).value(rdflib.URIRef(ODD), ATLAS.label)
    assert str(label) == odd_term["label"].replace("\x01", " " if suffix == "rdf" else "\x01")
    assert '<b>&amp; "c" \\' in label
