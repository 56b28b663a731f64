"""A build reuses the scores and selections of unchanged pairs, and equals a clean build."""

import json
import shutil
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.many_files import write_corpus
from ontoatlas import Atlas
from ontoatlas.mining.alignment import alignments, candidates, embeddings
from ontoatlas.pipeline import cache_keys, planner
from ontoatlas.store import embedded_writer
from ontoatlas.store.directory import DECISIONS_FILE, AtlasDirectory
from tests.atlases import ROOT, write_ontology

BODY = """:Pump a owl:Class . :OilPump a owl:Class ; rdfs:subClassOf :Pump .
    :Valve a owl:Class . :Rotterdam a owl:NamedIndividual, :Pump .
"""
ALL_PAIRS = {"ab", "ac", "bc"}


def build_tables(directory, *inputs, **options):
    """Build the atlas in `directory` without its database, which takes most of a small build."""
    with pytest.MonkeyPatch.context() as patch, Atlas(directory) as atlas:
        patch.setattr(planner, "MAX_MODEL_ROWS", 0)
        patch.setattr(embedded_writer, "write_database", lambda *_: None)
        atlas.build(*inputs, jobs=1, **options)


@pytest.fixture
def sources(tmp_path):
    for name in "abc":
        write_ontology(tmp_path / "sources" / f"{name}.ttl", BODY)
    return tmp_path / "sources"


@pytest.fixture
def atlas(tmp_path, sources):
    build_tables(tmp_path / "atlas", sources, only="alignments")
    with Atlas(tmp_path / "atlas") as atlas:
        yield atlas


@pytest.fixture
def check_build(tmp_path, sources, monkeypatch):
    """Return a function that builds, asserts that the tables equal those of a clean build, and
    returns the pairs of ontologies that were scored and those that were selected.
    """
    scored, selected = set(), set()
    score_batch, select_alignment = candidates._score_batch, alignments.select_alignment

    def record_scoring(tasks, model):
        scored.update(source.id + target.id for source, target in tasks)
        return score_batch(tasks, model)

    def record_selection(pairs, source, target, decisions):
        selected.add(source.ontology.id + target.ontology.id)
        return select_alignment(pairs, source, target, decisions)

    monkeypatch.setattr(candidates, "_score_batch", record_scoring)
    monkeypatch.setattr(alignments, "select_alignment", record_selection)

    def build_and_compare(**options):
        incremental, clean = tmp_path / "atlas", tmp_path / "clean"
        shutil.rmtree(clean, ignore_errors=True)
        clean.mkdir()
        if (incremental / DECISIONS_FILE).exists():
            shutil.copy(incremental / DECISIONS_FILE, clean)
        for directory in clean, incremental:
            scored.clear()
            selected.clear()
            build_tables(directory, sources, only="alignments", **options)
        assert read_alignment_tables(incremental) == read_alignment_tables(clean)
        return set(scored), set(selected)

    return build_and_compare


def read_alignment_tables(path):
    directory = AtlasDirectory(path)
    artifact_by_step = directory.read_manifest().results.artifact_by_step
    return {
        name: directory.artifacts.read_table(artifact, name).to_pylist()
        for artifact in map(artifact_by_step.get, ("scores", "candidates", "alignments"))
        for name in directory.artifacts.count_rows([artifact])
    }


def append_statements(path, statements=":Gasket a owl:Class ."):
    with path.open("a") as file:
        file.write(statements + "\n")


def test_a_changed_or_added_file_costs_only_its_own_pairs(atlas, sources, check_build):
    append_statements(sources / "b.ttl", ":Pump rdfs:subClassOf :Valve .")
    assert check_build() == ({"ab", "bc"},) * 2
    write_ontology(sources / "aa.ttl", BODY)
    assert check_build() == ({"aaa", "aab", "aac"},) * 2


def test_a_removal_scores_nothing(atlas, sources, check_build, monkeypatch):
    (sources / "a.ttl").unlink()
    with monkeypatch.context() as patch:
        patch.delattr(candidates, "match_pool")
        patch.delattr(alignments, "select_alignment")
        atlas.remove("a")
    check_build()
    assert len(atlas.mappings()) == 3


def test_a_change_to_an_external_term_invalidates_its_users(atlas, sources, check_build):
    append_statements(sources / "a.ttl", ":Valve rdfs:subClassOf <http://example.org/c#Pump> .")
    check_build()
    append_statements(sources / "c.ttl", ":Pump rdfs:label 'compressor' .")
    assert check_build()[0] == ALL_PAIRS


def test_a_changed_option_invalidates_all_pairs(atlas, check_build):
    assert check_build(match_individuals=True) == (ALL_PAIRS, ALL_PAIRS)
    assert "Rotterdam" in {row["subject_label"] for row in atlas.mappings()}


def test_changed_code_invalidates_all_pairs(atlas, check_build, monkeypatch):
    monkeypatch.setattr(cache_keys, "compute_code_digest", lambda: "next release")
    assert check_build() == (ALL_PAIRS, ALL_PAIRS)


def test_a_decision_invalidates_selections_but_no_scores(atlas, check_build):
    atlas.reject("http://example.org/a#Pump", "http://example.org/b#Pump")
    assert check_build() == (set(), ALL_PAIRS)


def test_changed_model_files_invalidate_all_pairs(sources, check_build, monkeypatch):
    encoder = SimpleNamespace(
        digest="first", encode_texts=lambda texts: np.eye(16)[list(map(len, texts))]
    )
    monkeypatch.setattr(embeddings, "load_encoder", lambda _: encoder)
    check_build(embeddings="model")
    append_statements(sources / "c.ttl")
    assert check_build(embeddings="model")[0] == {"ac", "bc"}
    encoder.digest = "second"
    append_statements(sources / "c.ttl", ":Seal a owl:Class .")
    assert check_build(embeddings="model")[0] == ALL_PAIRS


@pytest.mark.parametrize("corruption", ["truncated", "index"])
def test_corrupt_artifacts_are_not_reused(atlas, sources, check_build, tmp_path, corruption):
    for pattern in "scores-*/pair_scores.parquet", "alignments-*/selections.parquet":
        [path] = (tmp_path / "atlas" / "tables").glob(pattern)
        if corruption == "truncated":
            path.write_bytes(path.read_bytes()[:-1])
        else:
            index = json.loads(path.with_name("part.json").read_text())
            del index["rows"][path.stem]
            path.with_name("part.json").write_text(json.dumps(index))
    append_statements(sources / "c.ttl")
    assert check_build() == (ALL_PAIRS, ALL_PAIRS)


def test_an_atlas_of_the_first_release_is_scored_anew(tmp_path):
    with zipfile.ZipFile(ROOT / "tests" / "store" / "format-1.zip") as archive:
        for name in "old", "clean":
            archive.extractall(tmp_path / name)
    manifest = AtlasDirectory(tmp_path / "clean").read_manifest()
    assert "alignments" in manifest.results.artifact_by_step
    for artifact in manifest.result_artifacts:
        shutil.rmtree(tmp_path / "clean" / "tables" / artifact)
    for name in "old", "clean":
        build_tables(tmp_path / name)
    actual = read_alignment_tables(tmp_path / "old")
    assert actual["Term-CANDIDATE-Term"]
    assert actual == read_alignment_tables(tmp_path / "clean")


def test_capped_and_screened_pairs_are_counted_as_in_a_clean_build(
    tmp_path, sources, check_build, monkeypatch
):
    monkeypatch.setattr(candidates, "_MAX_CANDIDATES_PER_ONTOLOGY", 0)
    monkeypatch.setattr(candidates, "_MAX_UNSCREENED_ONTOLOGIES", 2)
    paths = write_corpus(sources, 4)
    check_build()
    append_statements(paths[1], ":Valve a owl:Class .")
    scored, _ = check_build()
    assert "ao001" in scored
    assert all("o001" in pair for pair in scored)
    notes = " ".join(row["text"] for row in read_alignment_tables(tmp_path / "atlas")["notes"])
    assert candidates.CANDIDATE_CAP_NOTE in notes
    assert candidates.SCREENING_NOTE in notes
