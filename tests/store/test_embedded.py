from contextlib import closing

from ontoatlas import Atlas
from ontoatlas.store.directory import AtlasDirectory
from ontoatlas.store.embedded import EmbeddedDatabase
from tests.atlases import write_parts_list


def test_a_query_that_fills_the_buffer_pool_is_retried_with_a_larger_one(tmp_path, monkeypatch):
    monkeypatch.setattr("ontoatlas.store.embedded._DEFAULT_BUFFER_BYTES", 48 << 20)
    statement = "UNWIND range(1, 1200) AS a UNWIND range(1, 1200) AS b WITH DISTINCT a, b"
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(write_parts_list(tmp_path / "parts.ttl"), only="load")

    with closing(EmbeddedDatabase(AtlasDirectory(tmp_path / "atlas"))) as database:

        def get_memory_limit():
            return database.run_statement(("CALL bm_info() RETURN mem_limit", {})).rows[0][0]

        assert get_memory_limit() == 48 << 20
        assert database.run_statement((f"{statement} RETURN count(*)", {})).rows == [[1200**2]]
        assert get_memory_limit() > 48 << 20
        assert database.get_tables().count_nodes("Ontology") == 1


def test_a_count_subquery_finds_the_terms_without_subclasses(examples, tmp_path):
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(examples, only="load")
        term_ids = {row["id"] for row in atlas.query("MATCH (t:Term) RETURN t.id AS id")}
        edges = atlas.query("MATCH ()-[:SUBCLASS_OF]->(t:Term) RETURN t.id AS id")
        (row,) = atlas.query(
            "MATCH (t:Term) WHERE COUNT { MATCH (t)<-[:SUBCLASS_OF]-() } = 0 RETURN count(*)"
        )
    assert list(row.values()) == [len(term_ids - {edge["id"] for edge in edges})] == [280]
