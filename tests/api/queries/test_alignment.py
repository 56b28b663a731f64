import json
import random
import shutil

import pytest

from ontoatlas import Atlas, AtlasError, InputError, align
from ontoatlas.loaders import load
from tests.atlases import ROOT, run_cli, write_ontology, write_parts_list
from tests.template_tools import run_tool

FILES = [ROOT / "examples" / name for name in ("bakery.ttl", "cafe.owl", "supplier.ttl")]
BISCUIT, COOKIE = "http://example.org/bakery/Biscuit", "http://example.org/cafe/Cookie"
PASTRY = "http://example.org/cafe/Pastry"
SKOS = "http://www.w3.org/2004/02/skos/core#"


@pytest.fixture(scope="module")
def shared_atlas(tmp_path_factory):
    with Atlas(tmp_path_factory.mktemp("aligned") / "atlas") as atlas:
        atlas.build(FILES, only="patterns,components,alignments", jobs=1)
        yield atlas


@pytest.fixture
def atlas(shared_atlas, tmp_path):
    with Atlas(shutil.copytree(shared_atlas.directory, tmp_path / "atlas")) as copy:
        yield copy


def get_pairs(rows):
    return {(row["subject_id"], row["object_id"]) for row in rows}


def read_stated_mappings(path):
    rows = load(path).annotations.to_pylist()
    return {(row["subject"], row["property"], row["value"]) for row in rows if row["is_iri"]}


def get_ids(rows):
    return [row["id"] for row in rows]


def test_a_candidate_is_listed_for_both_terms_with_its_evidence(shared_atlas):
    forward, backward = shared_atlas.candidates("biscuit")[0], shared_atlas.candidates(COOKIE)[0]
    assert (forward["id"], forward["ontology"], backward["id"]) == (COOKIE, "cafe", BISCUIT)
    assert forward["aligned"]
    assert forward["evidence"][0] == "same name: 'cookie' is a synonym of 'biscuit'"
    assert COOKIE not in get_ids(shared_atlas.candidates(BISCUIT, ontology="supplier"))


def test_evidence_includes_the_results_of_other_stages(shared_atlas):
    edges = shared_atlas.query("MATCH (:Term)-[c:CANDIDATE]->(:Term) RETURN c.evidence AS evidence")
    phrases = " ".join(phrase for edge in edges for phrase in edge["evidence"])
    assert "both in the component" in phrases


def test_a_pattern_that_two_ontologies_share_is_evidence(tmp_path):
    with Atlas(tmp_path / "atlas") as atlas:
        files = [write_parts_list(tmp_path / f"{name}.ttl") for name in "ab"]
        atlas.build(files, only="patterns,alignments", jobs=1)
        best = atlas.candidates("http://example.org/a#Part2")[0]
    assert best["id"] == "http://example.org/b#Part2"
    assert "both follow the pattern ?x SubClassOf 'part of' some whole" in best["evidence"]


def test_free_text_finds_terms_with_similar_names(shared_atlas):
    rows = shared_atlas.candidates("aple tarts", limit=2)
    assert {row["label"] for row in rows} == {"apple tart", "tart of apples"}
    assert not shared_atlas.candidates("zzzzqqq")


@pytest.mark.parametrize("typed", ["bakery:Biskuit", "http://example.org/bakery/Biskuit"])
def test_an_unknown_identifier_is_no_free_text_and_gets_the_nearest_terms(shared_atlas, typed):
    with pytest.raises(AtlasError, match=r"nearest are:\n  bakery:Biscuit "):
        shared_atlas.candidates(typed)
    assert shared_atlas.candidates("tart:apple")[0]["label"] in ("apple tart", "tart of apples")


def test_a_rejection_persists_and_can_be_undone_after_its_term_is_removed(atlas):
    atlas.reject("biscuit", "cookie")
    atlas.reject("bakery:Pastry", "cafe:Pastry")
    atlas.remove("cafe")
    assert [row["object_curie"] for row in atlas.decisions()] == ["cafe:Cookie", "cafe:Pastry"]
    atlas.undecide("bakery:Pastry", "cafe:Pastry")
    atlas.build(FILES[1], only="alignments", jobs=1)
    assert COOKIE not in get_ids(atlas.query("candidates", term=BISCUIT))
    assert PASTRY in get_ids(atlas.query("candidates", term="bakery:Pastry"))


def test_an_accepted_mapping_has_its_predicate_relative_to_its_subject(atlas):
    atlas.accept(BISCUIT, PASTRY, "broad")
    for source, predicate in [("bakery", "skos:broadMatch"), ("cafe", "skos:narrowMatch")]:
        assert atlas.mappings(source)[0]["evidence"] == [f"accepted by a curator as {predicate}"]


def test_a_rejected_pair_is_hidden_immediately_and_deleted_by_the_next_build(atlas, tmp_path):
    assert (BISCUIT, COOKIE) in get_pairs(atlas.mappings()) & get_pairs(align(*FILES[:2]))
    atlas.reject("cookie", "biscuit")
    assert COOKIE not in get_ids(atlas.candidates(BISCUIT))
    assert (BISCUIT, COOKIE) not in get_pairs(atlas.mappings())
    for top in (None, 5):
        assert (BISCUIT, COOKIE) not in get_pairs(align(*FILES[:2], top, decisions=atlas.directory))
    (out,) = atlas.export("sssom", tmp_path / "all.tsv")
    # A weak mapping is exported, but is no statement when it is loaded.
    strong_pairs = get_pairs(row for row in atlas.mappings() if row["confidence"] >= 0.5)
    assert read_stated_mappings(out) == {(a, SKOS + "exactMatch", b) for a, b in strong_pairs}

    assert COOKIE in get_ids(atlas.query("candidates", term=BISCUIT))
    atlas.build(FILES[0], only="alignments")
    assert COOKIE not in get_ids(atlas.query("candidates", term=BISCUIT))
    assert COOKIE not in get_ids(atlas.candidates(BISCUIT))


def test_an_accepted_pair_replaces_the_proposal_and_can_be_undone(atlas):
    atlas.accept(BISCUIT, PASTRY)
    first, *remaining = atlas.candidates(BISCUIT, ontology="cafe")
    assert (first["id"], first["status"]) == (PASTRY, "accepted")
    assert not any(row["aligned"] for row in remaining)
    for rows in (atlas.mappings("bakery", "cafe"), align(*FILES[:2], decisions=atlas.directory)):
        assert {pair for pair in get_pairs(rows) if {BISCUIT, PASTRY} & {*pair}} == {
            (BISCUIT, PASTRY)
        }
    atlas.undecide(PASTRY, BISCUIT)
    assert get_ids(atlas.candidates(BISCUIT))[0] == COOKIE


def test_decisions_persist_after_the_removal_of_their_ontology(atlas):
    atlas.accept(BISCUIT, PASTRY, "broad", comment="=1+1\tsure")
    saved = (atlas.directory / "decisions.sssom.tsv").read_bytes()
    atlas.remove("cafe")
    assert not atlas.query("stated-mappings", term=BISCUIT)
    assert PASTRY not in get_ids(atlas.candidates(BISCUIT))
    atlas.build(FILES[1], only="load")
    assert (atlas.directory / "decisions.sssom.tsv").read_bytes() == saved
    (edge,) = atlas.query("stated-mappings", term=BISCUIT)
    assert (edge["object_id"], edge["predicate_id"]) == (PASTRY, "skos:broadMatch")
    assert b"\t=1+1 sure" in saved


def test_a_file_edited_in_a_spreadsheet_is_obeyed_and_keeps_its_columns(atlas):
    path = atlas.directory / "decisions.sssom.tsv"
    lines = [
        "#curie_map:\t\t\t\t",
        "#  b: http://example.org/bakery/\t\t\t\t",
        '"#mapping_set_title: Ours, checked"\t\t\t\t',
        "object_id\tsubject_id\tpredicate_id\tpredicate_modifier\tticket",
        f"{COOKIE}\tb:Biscuit\tskos:exactMatch\tNot\tT-17",
    ]
    path.write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert COOKIE not in get_ids(atlas.candidates(BISCUIT))
    atlas.accept("maize", "http://example.org/supplier/Corn")
    assert [row["status"] for row in atlas.decisions()] == ["rejected", "accepted"]
    assert all(
        preserved in path.read_text() for preserved in ("T-17", "Ours, checked", "b:Biscuit")
    )


def test_a_decision_that_cannot_be_read_is_an_error_and_nothing_is_lost(atlas):
    path = atlas.directory / "decisions.sssom.tsv"
    text = "subject_id\tpredicate_id\tobject_id\nwho:Knows\tskos:exactMatch\twhat:This\n"
    path.write_text(text)
    with pytest.raises(InputError, match=r"line 2.*who:Knows"):
        atlas.accept(BISCUIT, COOKIE)
    assert path.read_text() == text


@pytest.mark.parametrize("name", ["out.sssom.tsv", "out.rdf"])
def test_written_mappings_read_back_whatever_the_iris(tmp_path, name):
    body = '<{}> a owl:Class ; rdfs:label "tab\\t<&\\"quoted\\"> name" .'
    iris = "urn:x-1:2", "http://10.example/9/a(b)&c"
    files = [write_ontology(tmp_path / f"{n}.ttl", body.format(iri)) for n, iri in enumerate(iris)]
    align(*files).write(tmp_path / name)
    assert read_stated_mappings(tmp_path / name) == {(iris[0], SKOS + "exactMatch", iris[1])}


def test_the_oaei_export_has_a_file_for_each_two_ontologies(shared_atlas, tmp_path):
    shared_atlas.export("oaei", tmp_path, ontology="cafe")
    assert (COOKIE, SKOS + "exactMatch", BISCUIT) in read_stated_mappings(
        tmp_path / "cafe-bakery.rdf"
    )
    assert not list(tmp_path.glob("bakery-*"))


def test_the_real_validator_passes_exports_and_decisions(atlas, tmp_path):
    atlas.reject(BISCUIT, COOKIE, comment="not the same")
    atlas.accept(BISCUIT, PASTRY, "broad")
    for path in (
        *atlas.export("sssom", tmp_path / "all.tsv"),
        atlas.directory / "decisions.sssom.tsv",
    ):
        run_tool("sssom", "validate", path)


def test_each_kind_of_mapping_is_read_back_from_the_oaei_export(atlas, tmp_path):
    kinds = ["exact", "close", "broad", "narrow", "related"]
    subjects = sorted({row["subject_id"] for row in atlas.mappings("bakery", "cafe")})
    for subject, kind in zip(subjects, kinds, strict=False):
        atlas.accept(subject, PASTRY, kind)
    atlas.export("oaei", tmp_path / "out", ontology="bakery")
    stated = set().union(*map(read_stated_mappings, (tmp_path / "out").glob("*.rdf")))
    assert {(subjects[i], f"{SKOS}{kind}Match", PASTRY) for i, kind in enumerate(kinds)} <= stated


def test_an_alignment_does_not_overwrite_its_input(tmp_path):
    source = shutil.copy(FILES[1], tmp_path / "cafe.rdf")
    with pytest.raises(AtlasError, match="is an input"):
        align(source, FILES[0]).write(source)


def test_the_command_prints_sssom_names_and_rejects_bad_input():
    rows = json.loads(run_cli("align", *FILES[:2], "--format", "json").stdout)
    assert (BISCUIT, COOKIE) in get_pairs(rows)
    assert {row["predicate_id"] for row in rows} == {SKOS + "exactMatch"}
    failure = run_cli("align", FILES[0], "missing.owl")
    assert failure.returncode == 2
    assert "missing.owl: no such file" in failure.stderr


def test_without_the_stage_a_term_is_looked_up_by_name_and_a_note_says_so(tmp_path):
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(FILES[:2], only="load", jobs=1)
        rows = atlas.candidates("apple tart")
    assert rows[0]["label"] == "tart of apples"
    assert "by name alone" in rows[0]["evidence"]
    assert "has not been run" in rows.notes[0]


def test_an_accepted_mapping_immediately_replaces_the_proposal_for_both_terms(atlas):
    assert [step["relation"] for step in atlas.path(BISCUIT, COOKIE)] == ["candidate"]
    atlas.accept(BISCUIT, PASTRY)
    assert atlas.path(BISCUIT, COOKIE)[0]["target"] != COOKIE
    for term, counterpart in [(BISCUIT, COOKIE), (COOKIE, BISCUIT)]:
        for rows in (atlas.show(term)[0]["candidates"], atlas.candidates(term)):
            assert [row["aligned"] for row in rows if row["id"] == counterpart] == [False]


def test_decisions_give_the_same_results_before_and_after_a_build(atlas):
    final_pairs = sorted(get_pairs(atlas.pairs_to_review()))
    rejected, undone = random.Random(0).sample(final_pairs, 2)
    decided_pairs = [rejected, undone, (BISCUIT, PASTRY), (BISCUIT, COOKIE)]
    terms = sorted({iri for pair in decided_pairs for iri in pair})

    def query_results():
        return [
            atlas.mappings(),
            [atlas.candidates(term) for term in terms],
            [atlas.show(term)[0]["candidates"] for term in terms],
            [atlas.path(*pair) for pair in decided_pairs],
        ]

    for changes in (
        [(atlas.reject, rejected), (atlas.reject, undone), (atlas.accept, (BISCUIT, PASTRY))],
        [(atlas.undecide, undone)],
    ):
        earlier = query_results()
        for decide, pair in changes:
            decide(*pair)
        before = query_results()
        atlas.build(FILES, only="patterns,components,alignments", jobs=1)
        assert earlier != before == query_results()


def test_a_label_finds_its_own_term_in_the_requested_ontology(shared_atlas):
    assert get_ids(shared_atlas.candidates("Biscuit", ontology="bakery"))[0] == BISCUIT
    assert BISCUIT not in get_ids(shared_atlas.candidates(BISCUIT, ontology="bakery"))


def test_the_scores_of_two_ontologies_do_not_depend_on_the_rest_of_the_atlas(shared_atlas):
    expected, actual = (
        {
            (row["subject_id"], row["object_id"]): row["confidence"]
            for row in rows
            if "food" not in row["subject_id"] + row["object_id"]
        }
        for rows in (align(*FILES[:2]), shared_atlas.mappings("bakery", "cafe"))
    )
    assert len(expected) > 5
    assert actual == expected


def test_a_term_that_several_ontologies_describe_is_not_mapped_to_itself(examples, tmp_path):
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(examples / "bakery.ttl", examples / "cafe.owl", only="alignments")
        assert len(atlas.query("term-owners", term="food:Person")) == 2
        rows = atlas.mappings()
    assert rows
    assert [row for row in rows if row["subject_id"] == row["object_id"]] == []
