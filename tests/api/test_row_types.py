"""The declared row types against real rows, and the structure of `Atlas`."""

import inspect
import pickle
import re
import shutil
from annotationlib import Format

import pytest
from pydantic import ConfigDict, TypeAdapter

from ontoatlas import Atlas, align, check, diff, reason
from ontoatlas.api.row_types import WaivedFindingRow, get_columns
from ontoatlas.cypher import list_query_names, load_named_query
from scripts.write_reference import COMMON_PARAMETERS, collect_public_functions, find_row_types

FUNCTIONS = {
    name: function
    for functions in collect_public_functions().values()
    for name, function in functions.items()
}
OBSOLETE_PARENT = """format-version: 1.2
ontology: x

[Term]
id: X:1
name: tool

[Term]
id: X:2
name: implement
is_obsolete: true
replaced_by: X:1

[Term]
id: X:3
name: spade
is_a: X:2
"""
PATTERN_KINDS = ("axiom", "frame", "corpus", "shared", "general", "property")


@pytest.fixture(scope="module")
def atlas(examples, tmp_path_factory):
    with Atlas(tmp_path_factory.mktemp("row_types") / "atlas") as atlas:
        # A copy, because a waiver is written beside its ontology.
        atlas.build(shutil.copytree(examples, atlas.directory.parent / "examples"), jobs=1)
        yield atlas


@pytest.fixture(scope="module")
def results_by_function(atlas, examples):
    """For each function that returns typed rows, a list of its results on the examples."""
    pair = atlas.mappings()[0]
    subject, object_ = pair["subject_id"], pair["object_id"]
    (table := atlas.directory.parent / "texts.csv").write_text("text\napple tart\nxylophone\n")
    (fixable := atlas.directory.parent / "fixable.obo").write_text(OBSOLETE_PARENT)
    atlas.waive(atlas.deviations()[0]["id"], "reviewed")
    results = {
        "decide": [atlas.decide(subject, object_, "accepted")],
        "map_table": [atlas.map_table(table, "text")],
        "accept": [atlas.accept(subject, object_)],
        "candidates": [atlas.candidates(subject), atlas.candidates("tartt")],
        "cover_needs": [atlas.cover_needs(["tart", "latte"])],
        "find_duplicates": [atlas.find_duplicates("apple tart")],
        "find_terms": [atlas.find_terms("plum")],
        "get_join": [atlas.get_join(atlas.joins("recipe", "farm")[0]["id"])],
        "list_root_paths": [atlas.list_root_paths("apple tart")],
        "map_texts": [atlas.map_texts(["aple tart", "xylophone"])],
        "suggest_parents": [atlas.suggest_parents("fig tart")],
        "reject": [atlas.reject(subject, "maize")],
        "components": [atlas.components(), atlas.components(like="food")],
        "implementations": [atlas.implementations(atlas.components()[0]["id"])],
        "instantiations": [atlas.instantiations(atlas.regularities()[0]["id"])],
        "joins": [atlas.joins("recipe", "farm")],
        "keyword_measures": [atlas.keyword_measures("tart")],
        "keyword_terms": [atlas.keyword_terms("tart")],
        "links": [atlas.links(atlas.communities()[0]["id"])],
        "new_term": [atlas.new_term("fig tart", "bakery:Tart")],
        "path": [atlas.path("apple tart", "bakery:Tart")],
        "patterns": [
            atlas.patterns(kind=kind, ranked=ranked)
            for kind in PATTERN_KINDS
            for ranked in (True, False)
        ],
        "search": [atlas.search("tart")],
        "show": [atlas.show("apple tart"), atlas.show("has filling")],
        "template_table": [atlas.template_table(atlas.templates()[0]["id"])],
        "term_regularities": [atlas.term_regularities("apple tart")],
        "terms_named": [atlas.terms_named("apple tart")],
        "topic_graph": [atlas.topic_graph(atlas.topics()[0]["id"])],
    }
    # Stores the decisions, so that no result has a note on them.
    atlas.build(jobs=1)
    return {f"Atlas.{name}": rows for name, rows in results.items()} | {
        "Findings.apply": [check(fixable).apply(dry_run=True)],
        "ontoatlas.check": [check(examples / "bakery.ttl")],
        "ontoatlas.diff": [diff(examples / "cafe.owl", examples / "bakery.ttl")],
        "ontoatlas.reason": [
            reason(examples / "bakery.ttl"),
            reason(examples / "bakery.ttl", "apple tart", "tart"),
        ],
        "ontoatlas.align": [align(examples / "bakery.ttl", examples / "cafe.owl")],
    }


def assert_rows_have_type(rows, row_type):
    TypeAdapter(list[row_type], config=ConfigDict(strict=True, extra="forbid")).validate_python(
        list(rows)
    )
    assert all(list(row) == rows.columns for row in rows)
    if not row_type.__optional_keys__:
        assert rows.columns == get_columns(row_type)


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if find_row_types(FUNCTIONS[name])])
def test_real_rows_have_the_declared_keys_and_types(atlas, results_by_function, name):
    results = results_by_function.get(name) or [getattr(atlas, name.removeprefix("Atlas."))()]
    assert any(results)
    declared_types = find_row_types(FUNCTIONS[name])
    row_types = declared_types * len(results) if len(declared_types) == 1 else declared_types
    for rows, row_type in zip(results, row_types, strict=True):
        assert_rows_have_type(rows, row_type)
    # No declared key is obsolete.
    assert {column for rows in results for column in rows.columns} == {
        column for row_type in declared_types for column in get_columns(row_type)
    }


def test_waived_findings_have_their_declared_type(examples, tmp_path):
    (waivers := tmp_path / "waivers.txt").write_text("* * reviewed\n")
    waived = check(examples / "bakery.ttl", waivers=waivers).waived
    assert waived
    assert_rows_have_type(waived, WaivedFindingRow)


def test_only_arbitrary_queries_return_untyped_rows():
    untyped_names = {
        name
        for name, function in FUNCTIONS.items()
        if inspect.signature(function, annotation_format=Format.STRING).return_annotation == "Rows"
    }
    assert untyped_names == {
        "Atlas.ask",
        "Atlas.extract_subgraph",
        "Atlas.query",
        "Atlas.read",
        "Atlas.read_sparql",
    }


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_reference_describes_every_parameter(name):
    function = FUNCTIONS[name]
    parameters = set(inspect.signature(function, annotation_format=Format.STRING).parameters) - {
        "self"
    }
    assert parameters <= {*re.findall(r"`(\w+)`", function.__doc__), *COMMON_PARAMETERS}


def test_an_atlas_is_pickled_as_its_location(atlas):
    with pickle.loads(pickle.dumps(atlas)) as copy:
        assert copy.ontologies() == atlas.ontologies()


@pytest.mark.parametrize("max_rows", [1, 1000])
def test_read_notes_a_named_querys_own_limit_as_query_does(atlas, max_rows):
    truncated_count = 0
    for query in map(load_named_query, list_query_names()):
        defaults = {parameter.name: parameter.default for parameter in query.parameters}
        if "limit" not in defaults or None in defaults.values():
            continue
        expected, rows = (
            atlas.query(query.name, limit=1),
            atlas.read(query.name, {"limit": 1}, max_rows),
        )
        assert rows == expected, query.name
        assert rows.notes == [note for note in expected.notes if note.startswith("Showing")]
        assert not rows.is_cut
        truncated_count += bool(rows.notes)
    assert truncated_count > 20


def test_read_has_no_limit_note_for_a_complete_result(atlas):
    row_count = atlas.count("regularities")
    rows = atlas.read("regularities", {"limit": row_count}, row_count)
    assert (len(rows), rows.notes, rows.is_cut) == (row_count, [], False)
