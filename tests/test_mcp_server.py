"""`ontoatlas mcp`, through the SDK's client and a real subprocess."""

import json
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from ontoatlas import Atlas
from ontoatlas.mcp_server import MAX_RESULT_CHARACTERS
from tests.atlases import ROOT, run_cli

CALLS = {
    "ontologies": ("ontologies", {}),
    "search": ("search", {"text": "tart", "limit": 3}),
    "show": ("show", {"term": "apple tart"}),
    "ancestors": ("ancestors", {"term": "apple tart"}),
    "descendants": ("descendants", {"term": "bakery:Tart", "limit": 2}),
    "candidates": ("candidates", {"term": "bakery:Biscuit"}),
    "path": ("path", {"start": "apple tart", "end": "bakery:Tart"}),
    "patterns": ("patterns", {"kind": "frame", "limit": 4}),
    "schema": ("schema", {}),
    "cypher": ("cypher", {"query": "RETURN $text AS text", "parameters": {"text": "心脏"}}),
    "large": ("cypher", {"query": "MATCH (a:Term), (b:Ontology) RETURN a, b", "limit": 500}),
    "write": ("cypher", {"query": "MATCH (t:Term) DETACH DELETE t"}),
    "unknown term": ("show", {"term": "aple tartt"}),
    "excessive limit": ("search", {"text": "tart", "limit": 10**6}),
}


@pytest.fixture(scope="module")
def atlas(examples, tmp_path_factory):
    with Atlas(tmp_path_factory.mktemp("mcp") / "atlas") as opened:
        opened.build(examples, jobs=1)
        yield opened


@pytest.fixture(scope="module")
def responses(atlas):
    arguments = ["-m", "ontoatlas", "mcp", "--atlas", str(atlas.directory)]

    async def call_tools():
        parameters = StdioServerParameters(command=sys.executable, args=arguments, cwd=ROOT)
        async with Client(parameters) as client:
            results = {key: await client.call_tool(*call) for key, call in CALLS.items()}
            return results | {"tools": (await client.list_tools()).tools}

    return anyio.run(call_tools)


def test_every_tool_is_typed_read_only_and_tested(responses):
    assert {tool.name for tool in responses["tools"]} == {name for name, _ in CALLS.values()}
    for tool in responses["tools"]:
        assert tool.description
        assert tool.annotations.read_only_hint
        assert set(tool.output_schema["properties"]) == {"rows", "notes"}


def test_results_equal_those_of_the_library(atlas, responses):
    expected_by_key = {
        "ontologies": atlas.ontologies(),
        "search": atlas.search("tart", limit=3),
        "show": atlas.show("apple tart", 10),
        "ancestors": atlas.query("ancestors", term="apple tart"),
        "descendants": atlas.query("descendants", term="bakery:Tart", limit=2),
        "candidates": atlas.candidates("bakery:Biscuit", limit=10),
        "path": atlas.path("apple tart", "bakery:Tart"),
        "patterns": atlas.patterns(limit=4, kind="frame"),
        "schema": atlas.schema(),
        "cypher": atlas.query("RETURN '心脏' AS text"),
    }
    for key, expected in expected_by_key.items():
        assert expected, key
        assert responses[key].structured_content == {"rows": expected, "notes": expected.notes}


def test_a_large_result_is_truncated_with_a_note(responses):
    result = responses["large"].structured_content
    assert sum(len(json.dumps(row, ensure_ascii=False)) for row in result["rows"]) <= (
        MAX_RESULT_CHARACTERS
    )
    assert result["notes"][0].startswith(f"Showing {len(result['rows'])} of 500 rows")


@pytest.mark.parametrize(
    ("key", "expected"),
    [("write", "changes the graph"), ("unknown term", "apple tart"), ("excessive limit", "500")],
)
def test_an_invalid_call_is_an_error_with_its_cause(responses, key, expected):
    assert responses[key].is_error
    assert expected in responses[key].content[0].text


def test_the_schema_counts_equal_those_of_the_database(atlas):
    for row in atlas.schema():
        edge = f"(:{row['source']})-[x:{row['name']}]->(:{row['target']})"
        pattern = edge if row["kind"] == "edge" else f"(x:{row['name']})"
        assert atlas.query(f"MATCH {pattern} RETURN count(*) AS n") == [{"n": row["count"]}]


def test_a_missing_atlas_is_reported_at_startup(tmp_path):
    result = run_cli("mcp", "--atlas", tmp_path / "absent")
    assert (result.returncode, result.stdout) == (2, "")
    assert "there is no atlas" in result.stderr
