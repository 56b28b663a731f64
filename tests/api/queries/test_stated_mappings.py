import csv
import shutil

import pytest

from ontoatlas import Atlas, align
from tests.atlases import run_cli, write_ontology
from tests.template_tools import run_tool

GARDEN, SHED = "http://example.org/garden#", "http://example.org/shed#"
LABELS = {
    "Rake": "leaf rake",
    "Spade": "digging spade",
    "Hoe": "dutch hoe",
    "Tart": "-1 apple  tart",
}
HEADER = f"""#curie_map:
#  g: {GARDEN}
#  s: {SHED}
subject_id\tpredicate_id\tobject_id\tpredicate_modifier\tconfidence
"""
REVIEW = """s:Rake\tskos:exactMatch\tg:Rake\tNot\t
g:Hoe\tskos:exactMatch\ts:Hoe\tNot\t
g:Hoe\tskos:broadMatch\ts:Hoe\t\t0.9
g:Spade\tskos:closeMatch\ts:Spade\t\t0.8
g:Rice\tskos:exactMatch\ts:Latte\t\t0.01
g:Rice\tskos:exactMatch\ts:Absent\t\t
"""


def write_sources(directory):
    body = "".join(
        f':{name} a owl:Class ; rdfs:label "{text}" .\n' for name, text in LABELS.items()
    )
    (directory / "review.sssom.tsv").write_text(HEADER + REVIEW)
    garden_extra = f":Rice a owl:Class . :Rake skos:exactMatch <{SHED}Rake> ."
    return [
        write_ontology(directory / "garden.ttl", body + garden_extra),
        write_ontology(directory / "shed.ttl", body + ":Latte a owl:Class ."),
        directory / "review.sssom.tsv",
    ]


@pytest.fixture(scope="module")
def shared_atlas(tmp_path_factory):
    directory = tmp_path_factory.mktemp("stated")
    with Atlas(directory / "atlas") as atlas:
        atlas.build(write_sources(directory), only="alignments", jobs=1)
        yield atlas


@pytest.fixture
def atlas(shared_atlas, tmp_path):
    with Atlas(shutil.copytree(shared_atlas.directory, tmp_path / "atlas")) as copy:
        yield copy


def read_table(path):
    lines = [line for line in path.read_text().splitlines(True) if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t"))


def test_a_negated_mapping_is_neither_proposed_nor_stated_nor_a_path(shared_atlas):
    rake = GARDEN + "Rake"
    assert not shared_atlas.path(rake, SHED + "Rake")
    for rows in (shared_atlas.candidates(rake), shared_atlas.query("candidates", term=rake)):
        assert SHED + "Rake" not in [row["id"] for row in rows]
    description = shared_atlas.show(rake)
    assert description[0]["mappings"] == []
    assert description.notes == [
        "Pairs left out because a curator or a loaded file rejects them: 1."
    ]


def test_the_build_counts_the_mappings_that_are_no_edges(shared_atlas):
    assert {row["text"] for row in shared_atlas.query("notes", stage="load")} == {
        "Negated mappings in the files, applied as rejections: 2.",
        "Stated mappings overruled by a decision or a negation: 1.",
        "Mappings to a literal or to an entity that is not loaded, listed by `show`: 1.",
    }


def test_a_negated_exact_match_leaves_a_broad_match_of_the_pair(shared_atlas):
    (step,) = shared_atlas.path(GARDEN + "Hoe", SHED + "Hoe")
    assert (step["relation"], step["score"]) == ("broad_match", 0.9)


def test_a_curator_overrules_a_negation_until_the_decision_is_removed(atlas):
    pair = GARDEN + "Rake", SHED + "Rake"
    atlas.accept(*pair)
    assert [step["relation"] for step in atlas.path(*pair)] == ["exact_match"]
    assert atlas.candidates(pair[0])[0]["status"] == "accepted"
    assert atlas.accept(*pair, "close").notes == ["Earlier decisions on this pair replaced: 1."]
    atlas.undecide(*pair)
    assert not atlas.path(*pair)


def test_a_confidence_is_shown_and_a_low_one_qualifies_the_text(shared_atlas):
    (step,) = shared_atlas.path(GARDEN + "Rice", SHED + "Latte")
    expected = "rice (garden:rice) may be an exact match of latte (shed:latte) (confidence 0.01)"
    assert step["text"].lower() == expected
    assert step["cost"] == pytest.approx(0.5 + 12 * 0.99)
    assert [row["confidence"] for row in shared_atlas.show(SHED + "Latte")[0]["mappings"]] == [0.01]
    evidence = shared_atlas.candidates(GARDEN + "Spade")[0]["evidence"]
    assert "review.sssom maps them with confidence 0.8" in evidence
    output = run_cli("show", GARDEN + "Rice", "--atlas", shared_atlas.directory).stdout
    assert "[review.sssom, confidence 0.01]" in output


def test_a_weak_decision_keeps_its_confidence_and_displaces_no_proposal(atlas):
    decision = "g:Spade\tskos:exactMatch\ts:Latte\t\t0.2\n"
    (atlas.directory / "decisions.sssom.tsv").write_text(HEADER + decision)
    rows = [row for row in atlas.mappings("garden") if row["subject_id"] == GARDEN + "Spade"]
    assert [row["object_id"] for row in rows] == [SHED + "Spade", SHED + "Latte"]
    assert rows[1]["confidence"] == 0.2


def test_the_export_has_exact_labels_and_counts_what_it_omits(shared_atlas, tmp_path):
    files = shared_atlas.export("sssom", tmp_path / "out.sssom.tsv")
    labels = {(row["subject_label"], row["object_label"]) for row in read_table(files[0])}
    assert labels == {(LABELS[name], LABELS[name]) for name in ("Spade", "Tart")}
    assert "Not included, rejected pairs: 2." in files.notes


@pytest.mark.parametrize("output_format", ["owl", "rdf"])
def test_a_negation_survives_conversion_by_sssom_py(tmp_path, output_format):
    *ontologies, table = write_sources(tmp_path)
    rows = [f"{row}\tsemapv:ManualMappingCuration\n" for row in REVIEW.splitlines()]
    table.write_text(HEADER.rstrip() + "\tmapping_justification\n" + "".join(rows))
    run_tool("sssom", "convert", table, "-O", output_format, "-o", tmp_path / "review.ttl")
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build([*ontologies, tmp_path / "review.ttl"], only="load", jobs=1)
        edges = atlas.query("stated-mappings")
    assert [(edge["subject_id"], edge["confidence"]) for edge in edges] == [
        (GARDEN + "Hoe", 0.9),
        (GARDEN + "Rice", 0.01),
        (GARDEN + "Spade", 0.8),
    ]


def test_align_obeys_a_negation_in_an_ontology_and_counts_it(tmp_path):
    garden, shed, _ = write_sources(tmp_path)
    negation = f"""[] a owl:Axiom ; owl:annotatedSource :Hoe ; owl:annotatedTarget <{SHED}Hoe> ;
        owl:annotatedProperty skos:exactMatch ; <https://w3id.org/sssom/predicate_modifier> "Not" .
        :Old a owl:Class ; owl:deprecated true ."""
    garden.write_text(garden.read_text() + negation)
    rows = align(garden, shed)
    assert {row["subject_id"] for row in rows} == {GARDEN + n for n in ("Rake", "Spade", "Tart")}
    assert "compared 5 of 6 terms" in rows.notes[0]
    assert "Pairs left out as rejected: 1." in rows.notes


def test_the_build_counts_the_candidates_beyond_the_cap(tmp_path, monkeypatch, examples):
    def build_atlas(max_candidates):
        constant = "ontoatlas.mining.alignment.candidates._MAX_CANDIDATES_PER_ONTOLOGY"
        monkeypatch.setattr(constant, max_candidates)
        with Atlas(tmp_path / str(max_candidates)) as atlas:
            atlas.build([examples / "bakery.ttl", examples / "cafe.owl"], only="alignments", jobs=1)
            return len(atlas.corpus().table("scored_pairs")), atlas.mappings().notes

    (complete_count, complete_notes), (stored_count, notes) = build_atlas(1000), build_atlas(0)
    assert complete_notes == []
    assert f"were not stored: {complete_count - stored_count}." in notes[0]


def test_a_limit_is_counted_in_the_notes(shared_atlas):
    for rows, expected in [
        (shared_atlas.search("rake", limit=1), "Showing 1 of 2 matching terms"),
        (shared_atlas.candidates("rake leaf", limit=1), "Showing 1 of 2 candidates"),
        (shared_atlas.mappings(limit=1), "Showing 1 of 2 mappings"),
        (shared_atlas.show(GARDEN + "Rice", limit=0), "Showing 0 of 2 items of mappings"),
    ]:
        assert any(note.startswith(expected) for note in rows.notes), rows.notes
    assert shared_atlas.search("rake").notes == []
