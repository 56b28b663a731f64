"""The embedded database gives Neo4j's rows for a query, or rejects it."""

import json
import os
from contextlib import closing

import pytest

from ontoatlas import Atlas, AtlasError
from ontoatlas.cypher.engine import EmbeddedEngine, compile_query
from ontoatlas.store.directory import AtlasDirectory
from ontoatlas.store.neo4j_server import Neo4jDatabase
from tests.cypher.comparison import normalize_rows
from tests.cypher.query_generator import QueryGenerator, write_graph
from tests.cypher.sample_queries import (
    MESSAGE_BY_INVALID_QUERY,
    NEO4J_ONLY_QUERIES,
    PARAMETERS,
    SAME_RESULT_QUERIES,
    is_ordered,
)

GENERATED_QUERY_COUNT = int(os.environ.get("ONTOATLAS_GENERATED_QUERIES", "25"))


def assert_same_rows(atlases, cypher, has_order):
    embedded_rows, neo4j_rows = (atlas.query(cypher, **PARAMETERS) for atlas in atlases)
    assert embedded_rows.columns == neo4j_rows.columns
    actual, expected = (
        normalize_rows([row.values() for row in rows], cypher, has_order)
        for rows in (embedded_rows, neo4j_rows)
    )
    assert actual == expected, cypher


@pytest.fixture(scope="class")
def atlases(examples, neo4j_server, tmp_path_factory):
    path = tmp_path_factory.mktemp("dialect") / "atlas"
    neo4j_server.clear_database()
    auth = neo4j_server.username, neo4j_server.password
    with Atlas(path, neo4j_server.uri, auth=auth) as in_neo4j, Atlas(path) as embedded:
        in_neo4j.build(examples, only="load")
        yield embedded, in_neo4j


class TestExamples:
    def test_the_public_queries_give_the_same_rows(self, atlases, public_data):
        for query in json.loads((public_data / "cypher" / "queries.json").read_text("utf-8")):
            assert_same_rows(atlases, query["cypher"], query["ordered"])

    @pytest.mark.parametrize("cypher", SAME_RESULT_QUERIES, ids=lambda cypher: cypher[:50])
    def test_a_query_gives_the_same_rows(self, atlases, cypher):
        assert_same_rows(atlases, cypher, is_ordered(cypher))

    @pytest.mark.parametrize(("cypher", "message"), MESSAGE_BY_INVALID_QUERY.items())
    def test_an_invalid_query_is_rejected_by_both_databases(self, atlases, cypher, message):
        embedded, in_neo4j = atlases
        with pytest.raises(AtlasError, match=message):
            embedded.query(cypher)
        with pytest.raises(AtlasError, match=r"Neo4j at .* says"):
            in_neo4j.query(cypher)

    @pytest.mark.parametrize("cypher", NEO4J_ONLY_QUERIES)
    def test_an_unsupported_query_is_rejected_and_runs_on_neo4j(self, atlases, cypher):
        embedded, in_neo4j = atlases
        with pytest.raises(AtlasError, match=r"^line 1, column \d+: cannot run .*; .*--neo4j"):
            embedded.query(cypher)
        assert in_neo4j.query(cypher).columns

    @pytest.mark.parametrize(
        ("cypher", "message"),
        [
            ("MATCH (t:Trem) RETURN t", r"column 10.*label Trem \(did you mean Term"),
            ("MATCH ()-[:subClassOf]->(t) RETURN t", "did you mean SUBCLASS_OF"),
            ("MATCH (t:Term) RETURN t.lable", r"Term has no property lable \(did you mean label"),
            ("MATCH (t:Term {uri: 'x'}) RETURN t", "did you mean id"),
            ("MATCH ()-[r:RELATED]->() RETURN r.quantifer", "did you mean quantifier"),
        ],
    )
    def test_an_unknown_name_gets_a_suggestion(self, atlases, cypher, message):
        embedded, in_neo4j = atlases
        with pytest.raises(AtlasError, match=message):
            embedded.query(cypher)
        assert "did you mean" in in_neo4j.query(cypher).notes[0]

    @pytest.mark.parametrize(
        ("cypher", "note"),
        [
            ("MATCH (t:Term) RETURN t.text", "Term has no property text"),
            ("MATCH (t:Term)-[:DEFINES]->(o) RETURN o", "(:Ontology)-[:DEFINES]->(:Term)"),
        ],
    )
    def test_a_query_that_does_not_fit_the_schema_has_a_note(self, atlases, cypher, note):
        assert [note in atlas.query(cypher).notes[0] for atlas in atlases] == [True, True]


@pytest.mark.parametrize("seed", range(2))
def test_generated_queries_give_the_same_rows_translated_and_evaluated(seed, neo4j_uri, tmp_path):
    with Atlas(tmp_path / "atlas", neo4j_uri) as atlas:
        atlas.build(write_graph(tmp_path / "g.ttl", seed), only="load")
    translated_count = 0
    with (
        closing(EmbeddedEngine(AtlasDirectory(tmp_path / "atlas"))) as engine,
        closing(Neo4jDatabase(neo4j_uri)) as server,
    ):
        for number in range(GENERATED_QUERY_COUNT):
            cypher, has_order = QueryGenerator(f"{seed} {number}").generate_query()
            expected = normalize_rows(server.run_query(cypher, {}).rows, cypher, has_order)
            results = [engine.evaluate_query((query := compile_query(cypher)).tree, {})]
            if (translated_result := engine.run_translation(query, {})) is not None:
                results.append(translated_result)
                translated_count += 1
            for result in results:
                assert normalize_rows(result.rows, cypher, has_order) == expected, cypher
    assert translated_count >= GENERATED_QUERY_COUNT / 10
