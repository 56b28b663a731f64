"""An export counts what it leaves out, and fails instead of writing an empty result."""

import networkx as nx
import pytest

from ontoatlas import Atlas, AtlasError
from ontoatlas.web import site
from ontoatlas.web.view import Pagination
from tests.atlases import run_cli

STAGE_OF_KIND = {
    "sssom": "alignments",
    "oaei": "alignments",
    "fragments": "components",
    "intensional": "components",
    "oppl": "regularities",
}


def write_ontology(directory, name, axioms):
    path, iri = directory / f"{name}.ofn", f"http://example.org/{name}"
    path.write_text(f"Prefix(:=<{iri}#>) Ontology(<{iri}> {' '.join(axioms)})")
    return path


@pytest.fixture(scope="module")
def source_files(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sources")
    axioms = [
        f"EquivalentClasses(:Tart{index} "
        f"ObjectIntersectionOf(:Tart ObjectSomeValuesFrom(:hasFilling :Fruit{index})))"
        for index in range(6)
    ]
    axioms += [f"SubClassOf(:Fruit{index} :Fruit)" for index in range(6)]
    # OPPL has no syntax for a self restriction, and two terms are too few for a template.
    axioms += [f"SubClassOf(:Starter{index} ObjectHasSelf(:feeds))" for index in range(2)]
    axioms += ['AnnotationAssertion(rdfs:label :Tart0 "bell\x07 tart\non two lines")']
    return [
        write_ontology(directory, "shop", axioms),
        write_ontology(directory, "metals", ["SubClassOf(:Zinc :Metal)"]),
    ]


@pytest.fixture(scope="module")
def full_atlas(source_files, tmp_path_factory):
    with Atlas(tmp_path_factory.mktemp("full") / "atlas") as atlas:
        atlas.build(source_files)
        yield atlas


@pytest.fixture(scope="module")
def loaded_atlas(source_files, tmp_path_factory):
    with Atlas(tmp_path_factory.mktemp("loaded") / "atlas") as atlas:
        atlas.build(source_files, only="load")
        yield atlas


def find_note(notes, text):
    (note,) = (note for note in notes if text in note)
    return note


@pytest.mark.parametrize(("kind", "stage"), STAGE_OF_KIND.items())
def test_an_export_fails_if_its_stage_was_not_run(loaded_atlas, tmp_path, kind, stage):
    with pytest.raises(AtlasError, match=f"the {stage} stage has not been run"):
        loaded_atlas.export(kind, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("kind", ["sssom", "oaei", "dosdp", "robot", "oppl", "intensional"])
def test_an_empty_export_fails(full_atlas, tmp_path, kind):
    with pytest.raises(AtlasError):
        full_atlas.export(kind, tmp_path / "out", "metals")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("kind", ["graphml", "rdf", "site"])
def test_an_export_of_all_results_names_the_stages_not_run(loaded_atlas, tmp_path, kind):
    note = find_note(loaded_atlas.export(kind, tmp_path / "out").notes, "Stages not run")
    assert "deviations (2 of 2)" in note
    assert "load" not in note


@pytest.mark.parametrize("kind", ["dosdp", "robot"])
def test_a_template_export_counts_omissions_and_changed_labels(full_atlas, tmp_path, kind):
    notes = full_atlas.export(kind, tmp_path).notes
    assert find_note(notes, "Ontologies skipped").endswith(": 1 (metals).")
    assert find_note(notes, "in no template").endswith(": 2 of 8.")
    assert find_note(notes, "line breaks").endswith(": 1.")


def test_oppl_counts_the_regularities_that_it_cannot_express(full_atlas, tmp_path):
    paths = full_atlas.export("oppl", tmp_path, "shop")
    assert find_note(paths.notes, "cannot express").endswith(f": 1 of {len(paths) + 1}.")


def test_graphml_counts_omissions_and_replaced_characters(full_atlas, tmp_path):
    complete = full_atlas.export("graphml", tmp_path / "all.graphml")
    partial = full_atlas.export("graphml", tmp_path / "metals.graphml", "metals")
    graph, subgraph = nx.read_graphml(complete[0]), nx.read_graphml(partial[0])
    for name, count in (("Nodes", nx.number_of_nodes), ("Edges", nx.number_of_edges)):
        expected = f": {count(graph) - count(subgraph):,} of {count(graph):,}."
        assert find_note(partial.notes, name).endswith(expected)
    replacement_count = complete[0].read_text(encoding="utf-8").count("bell  tart")
    assert find_note(complete.notes, "XML forbids").endswith(f": {replacement_count}.")


def test_a_site_counts_the_rows_beyond_its_limit(loaded_atlas, tmp_path, monkeypatch):
    monkeypatch.setattr(site, "Pagination", lambda size: Pagination(size=1))
    assert "rows left out" in find_note(loaded_atlas.export("site", tmp_path).notes, "truncated")


def test_the_command_prints_notes_and_reports_only_written_files(loaded_atlas, tmp_path):
    options = ("--atlas", loaded_atlas.directory, "--out", tmp_path / "out")
    failure = run_cli("export", "sssom", *options)
    assert failure.returncode == 2
    assert "Wrote" not in failure.stderr
    success = run_cli("export", "robot", *options)
    assert (success.returncode, success.stdout) == (0, "")
    assert "1 (metals)" in success.stderr
