"""The KGX export, read as KGX's own reader does: split on tabs, with no quoting."""

import pytest

from ontoatlas import Atlas

SOURCE = r"""
Prefix(:=<http://purl.obolibrary.org/obo/>)
Ontology(<http://purl.obolibrary.org/obo/cl.owl>
AnnotationAssertion(rdfs:label :CL_1 "cell")
AnnotationAssertion(rdfs:label :CL_2 "\"heart\" cell")
AnnotationAssertion(:IAO_0000115 :CL_2 "two
lines")
AnnotationAssertion(rdfs:label :CL_3 "pacemaker cell")
AnnotationAssertion(rdfs:label :CL_4 "heart")
AnnotationAssertion(<http://www.geneontology.org/formats/oboInOwl#hasExactSynonym> :CL_3 "a|b")
AnnotationAssertion(<http://www.geneontology.org/formats/oboInOwl#hasExactSynonym> :CL_3 "c")
EquivalentClasses(:CL_2 ObjectIntersectionOf(:CL_1 ObjectSomeValuesFrom(:BFO_0000050 :CL_4)))
SubClassOf(:CL_3 :CL_1)
SubClassOf(:CL_3 ObjectSomeValuesFrom(:BFO_0000050 :CL_4))
SubClassOf(:CL_3 ObjectSomeValuesFrom(:RO_9 :CL_2))
SubClassOf(:CL_4 ObjectAllValuesFrom(:BFO_0000051 :CL_2))
SubClassOf(:CL_4 ObjectExactCardinality(0 :BFO_0000051 :CL_4))
)
"""


def read_rows(path):
    header, *lines = (line.split("\t") for line in path.read_text().splitlines())
    return [dict(zip(header, line, strict=True)) for line in lines]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    directory = tmp_path_factory.mktemp("kgx")
    (directory / "cl.ofn").write_text(SOURCE)
    with Atlas(directory / "atlas") as atlas:
        atlas.build(directory / "cl.ofn", only="reasoning", jobs=1)
        return directory / "kgx", " ".join(atlas.export("kgx", directory / "kgx").notes)


def test_edges_state_only_what_the_axioms_imply(exported):
    directory, notes = exported
    columns = ("subject", "predicate", "object", "relation", "knowledge_level")
    assert {tuple(row[name] for name in columns) for row in read_rows(directory / "edges.tsv")} == {
        ("CL:2", "biolink:subclass_of", "CL:1", "rdfs:subClassOf", "knowledge_assertion"),
        ("CL:3", "biolink:subclass_of", "CL:1", "rdfs:subClassOf", "knowledge_assertion"),
        ("CL:3", "biolink:subclass_of", "CL:2", "rdfs:subClassOf", "logical_entailment"),
        ("CL:2", "biolink:part_of", "CL:4", "BFO:0000050", "knowledge_assertion"),
        ("CL:3", "biolink:part_of", "CL:4", "BFO:0000050", "knowledge_assertion"),
        ("CL:3", "biolink:related_to", "CL:2", "RO:9", "knowledge_assertion"),
    }
    assert "(`only`, `max`, 0): 2." in notes


def test_separators_in_text_are_replaced_and_counted(exported):
    directory, notes = exported
    node_by_id = {row["id"]: row for row in read_rows(directory / "nodes.tsv")}
    assert node_by_id["CL:2"]["name"] == '"heart" cell'
    assert node_by_id["CL:2"]["category"] == "biolink:Cell"
    assert node_by_id["CL:3"]["synonym"].split("|") == ["a b", "c"]
    assert "became a space: 2." in notes
