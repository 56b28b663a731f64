from itertools import combinations

import pytest

from ontoatlas import Atlas
from ontoatlas.loaders import load
from ontoatlas.mining.alignment import blocking, candidates, names
from ontoatlas.mining.alignment.batching import compute_overlap_matrix, iter_batches
from ontoatlas.mining.alignment.candidates import score_tasks
from ontoatlas.mining.alignment.matcher import match_ontologies
from ontoatlas.mining.alignment.profile import build_profile
from tests.atlases import write_ontology

XREF = "<http://www.geneontology.org/formats/oboInOwl#hasDbXref>"


@pytest.fixture
def tasks(examples):
    paths = [examples / "bakery.ttl", examples / "cafe.owl", *examples.glob("supplier*")]
    profiles = [build_profile(load(path)) for path in paths]
    return [*combinations(profiles, 2), (profiles[1], profiles[0])]


def list_scored_pairs(tasks):
    return [row for _, scores in score_tasks(tasks, None) for row in scores.pairs.to_pylist()]


def test_a_batch_gives_each_task_the_result_that_it_has_alone(tasks):
    expected = [row for task in tasks for row in list_scored_pairs([task])]
    assert len(list(iter_batches(tasks))) == 1
    assert len({(row["source_ontology"], row["target_ontology"]) for row in expected}) > 2
    assert list_scored_pairs(tasks) == expected


def test_a_task_above_the_batch_size_is_a_batch_of_its_own(tasks):
    assert list(iter_batches(tasks, max_size=1)) == [[task] for task in tasks]


def test_omitting_the_unmatchable_names_of_a_large_task_changes_no_result(tasks, monkeypatch):
    monkeypatch.setattr(blocking, "MAX_TRIGRAM_NAMES", 0)
    expected = list_scored_pairs(tasks)
    name_counts = [len(match_ontologies(*task).index.names) for task in tasks]
    monkeypatch.setattr(names, "MAX_TRIGRAM_NAMES", 0)
    assert sum(len(match_ontologies(*task).index.names) for task in tasks) < sum(name_counts)
    assert list_scored_pairs(tasks) == expected


@pytest.mark.parametrize(
    ("turtle", "expected"),
    [
        (':X a owl:Class ; rdfs:label "leaking of oil" .', True),
        (f':X a owl:Class ; {XREF} "DB:1" .', True),
        (":OilPump a owl:Class .", False),
    ],
)
def test_ontologies_overlap_by_a_stemmed_name_or_an_identifier(tmp_path, turtle, expected):
    paths = [
        write_ontology(tmp_path / "a.ttl", f':OilLeak a owl:Class ; {XREF} "DB:1" .'),
        write_ontology(tmp_path / "b.ttl", turtle),
    ]
    has_overlap = compute_overlap_matrix([build_profile(load(path)) for path in paths])
    assert has_overlap[0, 1] == has_overlap[1, 0] == expected


def test_a_large_atlas_counts_the_pairs_of_ontologies_that_it_skips(tmp_path, monkeypatch):
    monkeypatch.setattr(candidates, "_MAX_UNSCREENED_ONTOLOGIES", 2)
    paths = [
        write_ontology(tmp_path / f"{name}.ttl", f":{term} a owl:Class .")
        for name, term in (("a", "OilLeak"), ("b", "OilLeak"), ("c", "Violin"))
    ]
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(paths, only=["alignments"], jobs=1)
        rows = atlas.mappings()
    assert [row["subject_label"] for row in rows] == ["OilLeak"]
    assert any("no name or identifier in common: 2 of 3" in note for note in rows.notes)
