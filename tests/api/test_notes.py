"""Every listing counts what it omits, in `Rows.notes` and on standard error."""

import inspect
import json
import re

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from ontoatlas import Atlas, diff
from ontoatlas.api.reading.stage_notes import get_query_stage
from ontoatlas.cli import app
from ontoatlas.cypher import list_query_names, load_named_query
from ontoatlas.loaders import load, to_ntriples
from ontoatlas.mining.deviations import tables as deviation_tables
from ontoatlas.mining.options import Options
from ontoatlas.mining.templates import shapes
from ontoatlas.mining.templates.tables import mine_templates
from ontoatlas.mining.topics import joins, pipeline
from ontoatlas.web.pages import PAGES
from ontoatlas.web.view import Pagination
from tests.atlases import write_ontology, write_parts_list

SELECT_ALL = "SELECT * WHERE { ?s ?p ?o }"
# Each case is a method, its arguments and the equivalent command.
LISTINGS = [
    ("patterns", {}, "patterns"),
    ("patterns", {"ranked": False}, "patterns --all"),
    *(("patterns", {"kind": k}, f"patterns --kind {k}") for k in ("frame", "corpus", "shared")),
    ("templates", {}, "templates"),
    ("new_term", {"parent": "tart"}, "new-term --parent tart"),
    ("suggest_parents", {"label": "figtart"}, "new-term figtart --suggest-parents"),
    ("cover_needs", {"needs": ["tart"]}, "components --cover tart"),
    ("regularities", {}, "regularities"),
    ("term_clusters", {}, "regularities --clusters"),
    ("uniformity", {}, "regularities --measures"),
    ("term_regularities", {"term": "apple tart"}, "regularities --term=apple_tart"),
    ("keyword_terms", {"keyword": "tart"}, "regularities --keyword tart"),
    ("deviations", {}, "deviations"),
    ("components", {}, "components"),
    ("components", {"like": "tart"}, "components --like tart"),
    ("topics", {}, "topics"),
    ("questions", {}, "questions"),
]
# These have their own tests, here or in the test module of their feature.
METHODS_TESTED_ELSEWHERE = {
    "ask",
    "joins",
    "communities",
    "implementations",
    "search",
    "show",
    "path",
}
METHODS_TESTED_ELSEWHERE |= {"candidates", "mappings", "links", "template_table", "pairs_to_review"}
METHODS_TESTED_ELSEWHERE |= {"list_children"}
COMMANDS_TESTED_ELSEWHERE = {
    "reason",
    "ask",
    "joins",
    "search",
    "show",
    "path",
    "candidates",
    "mappings",
    "align",
    "check",
    "diff",
}


@pytest.fixture(scope="module")
def atlas(tmp_path_factory, examples):
    with Atlas(tmp_path_factory.mktemp("notes") / "atlas") as opened:
        opened.build(examples, jobs=1)
        yield opened


def run_command(atlas, *arguments):
    result = CliRunner().invoke(app, [*arguments, "--atlas", str(atlas.directory)])
    assert result.exit_code == 0, result.output
    return result


def parse_counts(notes):
    return [(int(a), int(b)) for a, b in re.findall(r"Showing (\d+) of (\d+)", "\n".join(notes))]


def test_the_sweep_covers_every_method_and_command_with_a_limit():
    methods = {
        name
        for name, method in inspect.getmembers(Atlas, inspect.isfunction)
        if not name.startswith("_") and "limit" in inspect.signature(method).parameters
    }
    commands = {
        name
        for name, command in get_command(app).commands.items()
        if any(parameter.name == "limit" for parameter in command.params)
    }
    assert methods - METHODS_TESTED_ELSEWHERE == {method for method, _, _ in LISTINGS}
    assert commands - COMMANDS_TESTED_ELSEWHERE == {
        command.split()[0] for _, _, command in LISTINGS
    }


@pytest.mark.parametrize(("method", "arguments", "command"), LISTINGS)
def test_a_listing_counts_the_rows_that_its_limit_omits(atlas, method, arguments, command):
    list_rows = getattr(atlas, method)
    all_rows = list_rows(**arguments, limit=None)
    row_count = len(all_rows)
    assert row_count
    assert parse_counts(all_rows.notes + list_rows(**arguments, limit=row_count).notes) == []
    for limit in {0, row_count - 1}:
        rows = list_rows(**arguments, limit=limit)
        assert rows == all_rows[:limit]
        assert parse_counts(rows.notes) == [(limit, row_count)]
        words = [word.replace("_", " ") for word in command.split()]
        for output_format in ("table", "json", "csv", "tsv"):
            result = run_command(atlas, *words, f"--limit={limit}", f"--format={output_format}")
            assert parse_counts([result.stderr]) == [(limit, row_count)]
            assert "Showing" not in result.stdout


def test_diff_counts_omitted_rows(examples):
    paths = [str(examples / name) for name in ("bakery.ttl", "cafe.owl")]
    result = CliRunner().invoke(app, ["diff", *paths, "--limit=2", "--format=json"])
    assert len(json.loads(result.stdout)) == 2
    assert parse_counts([result.stderr]) == [(2, len(diff(*paths)))]


def test_communities_and_implementations_count_omitted_rows(atlas):
    assert parse_counts(atlas.communities(limit=1).notes) == [(1, len(atlas.communities()))]
    component = atlas.components()[0]
    rows = atlas.implementations(component["id"], limit=1)
    assert parse_counts(rows.notes) == [(1, component["size"])]


def test_a_default_limit_is_counted(atlas):
    assert parse_counts([run_command(atlas, "regularities").stderr]) == [
        (20, len(atlas.regularities()))
    ]


def test_every_named_query_counts_the_rows_that_its_limit_omits(atlas):
    truncated_count = 0
    for query in map(load_named_query, list_query_names()):
        required = {
            parameter.name: parameter.type
            for parameter in query.parameters
            if parameter.default is None
        }
        has_limit = any(parameter.name == "limit" for parameter in query.parameters)
        if has_limit and set(required.values()) <= {"Term"}:
            arguments = dict.fromkeys(required, "apple tart")
            row_count = len(atlas.query(query.name, **arguments, limit=10**6))
            notes = atlas.query(query.name, **arguments, limit=1).notes
            assert parse_counts(notes) == ([(1, row_count)] if row_count > 1 else []), query.name
            truncated_count += row_count > 1
    assert truncated_count > 20


def test_no_count_query_runs_for_a_complete_result_or_an_explorer_page(atlas, monkeypatch):
    counted_queries = []
    count_rows = atlas._reader.count_rows

    def record_count(query, arguments):
        counted_queries.append(query.name)
        return count_rows(query, arguments)

    monkeypatch.setattr(atlas._reader, "count_rows", record_count)
    atlas.regularities(limit=len(atlas.regularities()))
    for name in ("regularities", "patterns"):
        content = PAGES[name].build_content(PAGES[name].build_view(atlas), Pagination(size=2))
        assert parse_counts(content.lists[name].notes) == []
    assert counted_queries == []


@pytest.mark.parametrize("limit", [None, 2])
@pytest.mark.parametrize("kind", ["axiom", "frame"])
def test_unranked_patterns_are_counted(atlas, kind, limit):
    ranked_count = len(atlas.patterns(kind=kind))
    all_rows = atlas.patterns(kind=kind, ranked=False)
    expected = f"Only ranked patterns are listed: {ranked_count} of {len(all_rows)};"
    assert ranked_count < len(all_rows)
    assert expected in " ".join(atlas.patterns(kind=kind, limit=limit).notes)
    assert expected in run_command(atlas, "patterns", "--kind", kind, "--format=json").stderr
    assert "Only ranked" not in " ".join(all_rows.notes)


def test_joins_and_ask_report_that_there_are_more_rows(atlas):
    assert atlas.joins("recipe", "farm", 1000).notes == []
    assert "there are more" in atlas.joins("recipe", "farm", 1).notes[0]
    data_file = str(write_parts_list(atlas.directory.parent / "data.ttl"))
    for command in (["joins", "recipe", "farm"], ["ask", SELECT_ALL, data_file]):
        for output_format in ("table", "json"):
            result = run_command(atlas, *command, "--limit=1", f"--format={output_format}")
            assert "there are more" in result.stderr


def test_joins_counts_the_chains_that_its_budget_drops(atlas, monkeypatch):
    monkeypatch.setattr(joins, "_MAX_EXTENDED", 0)
    (note,) = atlas.joins("recipe", "farm").notes
    assert re.search(r"did not extend [1-9]\d* partial chains", note)


def test_shortened_examples_are_counted_where_they_are_printed(atlas):
    result = run_command(atlas, "templates", "--format=json")
    rows = json.loads(result.stdout)
    term_count = sum(row["support"] for row in rows)
    assert f"to {3 * len(rows)} of {term_count} items" in result.stderr
    assert "`examples`" not in run_command(atlas, "templates").stderr


def test_account_counts_shortened_examples(tmp_path):
    path = tmp_path / "broken.obo"
    bad_lines = "".join(f"stray{number}\n" for number in range(5))
    path.write_text(f"format-version: 1.2\nontology: x\n\n[Term]\nid: X:1\nname: a\n{bad_lines}")
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(path, only="load", jobs=1)
        assert "to 3 of 5 items" in atlas.account().notes[0]
        assert "to 3 of 5 items" in run_command(atlas, "account").stderr


def test_a_stage_that_was_not_run_is_reported(tmp_path):
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(write_parts_list(tmp_path / "car.ttl", 6), only="load", jobs=1)
        for method, arguments, _ in LISTINGS:
            if not {"term", "parent", "label"} & set(arguments):
                notes = getattr(atlas, method)(**arguments).notes
                assert sum("stage has not been run" in note for note in notes) == 1, method
        for query in map(load_named_query, list_query_names()):
            if all(parameter.default is not None for parameter in query.parameters):
                is_reported = "has not been run" in " ".join(atlas.query(query.name).notes)
                assert is_reported == bool(get_query_stage(query.name)), query.name

        atlas.build(tmp_path / "car.ttl", only="patterns,regularities,deviations", jobs=1)
        atlas.build(write_parts_list(tmp_path / "bike.ttl", 6), only="load", jobs=1)
        for method in (atlas.patterns, atlas.templates, atlas.regularities, atlas.deviations):
            assert "not been run on 1 of 2 ontologies (bike)" in " ".join(method().notes)
            assert "not been run" not in " ".join(method("car").notes)


def test_many_notes_about_single_ontologies_are_counted(tmp_path):
    paths = [write_ontology(tmp_path / f"o{n}.ttl", ":A rdfs:subClassOf :B .") for n in range(4)]
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build([*paths, write_parts_list(tmp_path / "car.ttl")], only="patterns", jobs=1)
        assert "has 4 notes about single ontologies" in " ".join(atlas.patterns().notes)


def test_the_caps_on_stored_topic_results_are_counted(tmp_path, examples, monkeypatch):
    monkeypatch.setattr(pipeline, "MAX_CONCEPTS", 2)
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(examples, only="topics", max_predicate_patterns=1, jobs=1)
        rows = atlas.query("predicate-patterns")
        total_count = sum(row["patterns"] for row in atlas.query("predicate-pattern-counts"))
        assert f"{len(rows)} of {total_count:,} predicate patterns" in " ".join(rows.notes)
        concepts = atlas.query("concept-ranking")
        assert f"top 2 of {len(concepts)}." in " ".join(concepts.notes)


@pytest.mark.parametrize(
    ("constant", "expected"),
    [
        ("MAX_SLOTS", "Template mining skipped class frames with more than 0 slots: 6."),
        ("MAX_FRAME_SHAPES", "the 0 most frequent of 1 recurring shapes"),
    ],
)
def test_template_mining_counts_what_it_skips(tmp_path, monkeypatch, constant, expected):
    ontology = load(write_parts_list(tmp_path / "car.ttl", 6))
    assert "notes" not in mine_templates(ontology, Options())
    monkeypatch.setattr(shapes, constant, 0)
    (note,) = mine_templates(ontology, Options())["notes"]["text"].to_pylist()
    assert expected in note


def test_reading_triples_counts_what_is_not_understood(tmp_path):
    path = tmp_path / "data.rdf"
    path.write_text(
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="urn:e:">'
        '<rdf:Description rdf:about="urn:e:a"><e:p>1</e:p><q>2</q><r>3</r></rdf:Description>'
        "</rdf:RDF>"
    )
    notes = []
    assert to_ntriples(path, notes).count(b"\n") == 1
    assert notes == ["data: not understood: elements with no namespace: 2."]
    assert Atlas(tmp_path / "atlas").ask(SELECT_ALL, path).notes == notes


def test_deviation_mining_reports_a_skipped_cluster_comparison(tmp_path, monkeypatch):
    ontology = load(write_parts_list(tmp_path / "car.ttl", 6))
    assert "notes" not in deviation_tables.mine_deviations(ontology, Options())
    monkeypatch.setattr("ontoatlas.mining.deviations.detection.MAX_TERMS_TO_CLUSTER", 6)
    (note,) = deviation_tables.mine_deviations(ontology, Options())["notes"]["text"].to_pylist()
    assert "7 classes exceed its limit of 6" in note
