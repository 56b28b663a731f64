"""`reason`, the inferred edges of the graph, and `export module`."""

import json

import pytest

import ontoatlas
from ontoatlas import Atlas, AtlasError
from ontoatlas.loaders import load
from ontoatlas.model.vocabulary import NOTHING
from tests.atlases import run_cli
from tests.template_tools import run_tool

BASE = "http://example.org/garden#"
COHERENT = """
SubClassOf(:Rose :Plant)
SubClassOf(:Rose ObjectSomeValuesFrom(:has :Thorn))
SubClassOf(:Thorn :Spine)
EquivalentClasses(:SpinyPlant ObjectIntersectionOf(:Plant ObjectSomeValuesFrom(:has :Spine)))
EquivalentClasses(:Spade :Shovel)
SubClassOf(:Rose ObjectAllValuesFrom(:has :Organ))
AnnotationAssertion(rdfs:label :SpinyPlant "spiny plant")
"""
CONTRADICTION = (
    "DisjointClasses(:Plant :Spade) SubClassOf(:Oddity :Rose) SubClassOf(:Oddity :Shovel)"
)


def write_garden(directory, axioms):
    path = directory / "garden.ofn"
    path.write_text(f"Prefix(:=<{BASE}>)\nOntology(<{BASE[:-1]}>\n{axioms}\n)\n")
    return path


def to_local_rows(rows):
    return {
        (row["subclass"].removeprefix(BASE), row["superclass"].removeprefix(BASE), row["inferred"])
        for row in rows
    }


def test_each_direct_subsumption_is_listed_and_ignored_axioms_are_counted(tmp_path):
    rows = ontoatlas.reason(write_garden(tmp_path, COHERENT))
    assert to_local_rows(rows) == {
        ("Rose", "SpinyPlant", True),
        ("SpinyPlant", "Plant", False),
        ("Thorn", "Spine", False),
        ("Spade", "Shovel", False),
        ("Shovel", "Spade", False),
    }
    assert "ignored: 1 of 6 (1 sub_class_of)" in rows.notes[0]


@pytest.mark.parametrize(("axioms", "status"), [(COHERENT, 0), (COHERENT + CONTRADICTION, 1)])
def test_the_status_is_1_for_an_unsatisfiable_class(tmp_path, axioms, status):
    result = run_cli("reason", write_garden(tmp_path, axioms), "--format", "json")
    assert result.returncode == status
    assert (("Oddity", NOTHING, True) in to_local_rows(json.loads(result.stdout))) == bool(status)


def test_a_justification_is_written_in_labels(tmp_path):
    path = write_garden(tmp_path, COHERENT + CONTRADICTION)
    assert {row["axiom"] for row in ontoatlas.reason(path, "rose", "spiny plant")} == {
        "Rose SubClassOf Plant",
        "Rose SubClassOf has some Thorn",
        "Thorn SubClassOf Spine",
        "'spiny plant' EquivalentTo Plant and (has some Spine)",
    }
    assert len(ontoatlas.reason(path, "Oddity")) == 5


def test_an_inconsistent_ontology_has_only_unsatisfiable_classes(tmp_path):
    path = write_garden(tmp_path, COHERENT + CONTRADICTION + " ClassAssertion(:Oddity :specimen)")
    rows = ontoatlas.reason(path)
    assert {row["superclass"] for row in rows} == {NOTHING}
    assert "inconsistent" in rows.notes[-1]
    assert len(ontoatlas.reason(path, "owl:Thing")) == 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Rose"], "is satisfiable"),
        (["Plant", "Rose"], "not entailed"),
        (["Roze"], "did you mean Rose"),
        ([None, "Rose"], "requires --explain"),
    ],
)
def test_a_bad_explanation_request_names_its_cause(tmp_path, arguments, message):
    with pytest.raises(AtlasError, match=message):
        ontoatlas.reason(write_garden(tmp_path, COHERENT), *arguments)


def test_a_file_without_classes_is_an_error(tmp_path):
    with pytest.raises(AtlasError, match="nothing to classify"):
        ontoatlas.reason(write_garden(tmp_path, "TransitiveObjectProperty(:has)"))


@pytest.mark.parametrize("name", ["inferred.ofn", "inferred.ttl", "inferred.owl"])
def test_the_inferred_axioms_are_written_and_the_input_is_not_overwritten(tmp_path, name):
    path = write_garden(tmp_path, COHERENT)
    rows = ontoatlas.reason(path)
    rows.write(tmp_path / name)
    [axiom] = load(tmp_path / name).get_axiom_trees()
    assert list(axiom.iter_entities()) == [BASE + "Rose", BASE + "SpinyPlant"]
    with pytest.raises(AtlasError, match="is an input"):
        rows.write(path)


@pytest.mark.parametrize("only", ["reasoning", None])
def test_the_graph_marks_inferred_edges_and_descendants_follow_them(tmp_path, only):
    with Atlas(tmp_path / "atlas") as atlas:
        report = atlas.build(write_garden(tmp_path, COHERENT + CONTRADICTION), only=only)
        edges = atlas.query(
            "MATCH (:Term {label: 'Rose'})-[e:SUBCLASS_OF]->(t:Term) "
            "RETURN t.label AS label, e.inferred AS inferred"
        )
        assert {row["label"]: row["inferred"] for row in edges} == {
            "Plant": False,
            "spiny plant": True,
        }
        assert "Rose" in [row["label"] for row in atlas.query("descendants", term="spiny plant")]
    assert any("Unsatisfiable classes" in note and "Oddity" in note for note in report.notes)
    assert "Axioms outside the reasoner's OWL 2 EL: ignored 1 (garden 1)." in report.notes


def test_a_limit_counts_the_omitted_subsumptions(tmp_path):
    result = run_cli("reason", write_garden(tmp_path, COHERENT), "--limit", 2, "--format", "json")
    assert len(json.loads(result.stdout)) == 2
    assert "Showing 2 of 5 subsumptions" in result.stderr


def test_a_module_has_the_axioms_and_labels_of_its_seeds(tmp_path):
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(write_garden(tmp_path, COHERENT), only="load")
        with pytest.raises(AtlasError, match="--seed"):
            atlas.export("module", tmp_path / "module.ofn")
    result = run_cli(
        "export", "module", "--seed", "Thorn", "spiny plant", "--out", "module.ofn", cwd=tmp_path
    )
    assert "2 of the 6 logical axioms" in result.stderr
    module = load(tmp_path / "module.ofn")
    assert {
        iri.removeprefix(BASE)
        for axiom in module.get_axiom_trees()
        for iri in axiom.iter_entities()
    } == {*("Thorn", "Spine", "SpinyPlant", "Plant", "has")}
    assert module.name_of[BASE + "SpinyPlant"] == "spiny plant"


@pytest.mark.parametrize(
    ("name", "seed"), [("classic/pizza.owl", "Margherita"), ("obo/eco-edit.owl", "ECO:0000096")]
)
def test_a_module_has_the_logical_axioms_that_robot_extracts(tmp_path, public_data, name, seed):
    source = tmp_path / "source.owl"
    lines = (public_data / name).read_text("utf-8").splitlines()
    source.write_text(
        "\n".join(
            line for line in lines if "owl:imports" not in line and not line.startswith("Import(")
        ),
        "utf-8",
    )
    actual, expected = tmp_path / "actual.ofn", tmp_path / "expected.ofn"
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(source, only="load")
        atlas.export("module", actual, seeds=seed)
        iri = atlas.term_id(seed)
    run_tool("robot", "extract", "--method", "BOT", "-i", source, "--term", iri, "-o", expected)
    axioms = [
        {tree.to_canonical() for tree in load(path).get_axiom_trees()}
        for path in (actual, expected)
    ]
    assert axioms[0] == axioms[1] != set()


@pytest.mark.parametrize(
    "term", ["GDN:9", "http://purl.obolibrary.org/obo/GDN_9", "MESH:D1", "digger"]
)
def test_an_explained_term_may_be_a_merged_id_or_another_alias(tmp_path, term):
    path = tmp_path / "gdn.obo"
    path.write_text(
        "format-version: 1.2\nontology: gdn\n\n[Term]\nid: GDN:1\nname: tool\n\n"
        "[Term]\nid: GDN:2\nname: spade\nis_a: GDN:1\nalt_id: GDN:9\nxref: MESH:D1\n"
        'synonym: "digger" EXACT []\n'
    )
    rows = ontoatlas.reason(path, term, "tool")
    assert [row["axiom"] for row in rows] == ["spade SubClassOf tool"]


def test_check_reports_an_unsatisfiable_class_as_an_error(tmp_path):
    rows = ontoatlas.check(write_garden(tmp_path, COHERENT + CONTRADICTION))
    assert [row["severity"] for row in rows if "unsatisfiable" in row["rule"]] == ["error"]
