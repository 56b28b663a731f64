import shutil
import socket

import pytest

from ontoatlas import Atlas, AtlasError
from ontoatlas.store.neo4j_batches import BatchWriter
from tests.atlases import dump_graph, run_cli, write_parts_list

PART = "http://example.org/car#Part3"


@pytest.fixture
def car(tmp_path):
    return write_parts_list(tmp_path / "car.ttl")


@pytest.fixture
def atlas(tmp_path, neo4j_uri):
    with Atlas(tmp_path / "atlas", neo4j_uri) as opened:
        yield opened


@pytest.fixture
def run_as_user(neo4j_server):
    with neo4j_server.create_driver() as driver:
        yield lambda cypher, **values: [row[0] for row in driver.execute_query(cypher, values)[0]]


def assert_same_as_embedded(atlas):
    with Atlas(atlas.directory) as embedded:
        assert dump_graph(atlas) == dump_graph(embedded)


def test_neo4j_follows_additions_changes_and_removals(atlas, car, tmp_path):
    atlas.build(car, write_parts_list(tmp_path / "van.ttl"))
    atlas.build(write_parts_list(car, part_count=3), write_parts_list(tmp_path / "boat.ttl"))
    atlas.remove("van")
    assert_same_as_embedded(atlas)


def test_rebuilds_preserve_the_users_nodes_and_edges(atlas, car, run_as_user):
    run_as_user(
        "CREATE (:Term {id: $id, label: 'part 3', mine: true}), (:Ontology {id: 'x'})", id=PART
    )
    atlas.build(car, only="load")
    assert [row["id"] for row in atlas.ontologies()] == ["car"]
    assert atlas.term_id("part 3") == PART
    run_as_user("MATCH (t:Term:OntoAtlas {id: $id}) CREATE (:Ticket)-[:SUBCLASS_OF]->(t)", id=PART)
    tickets = "MATCH (:Ticket)-[:SUBCLASS_OF]->(t) RETURN t:Term"

    atlas.build(write_parts_list(car, part_count=5), only="load")
    assert run_as_user(tickets) == [True]
    atlas.remove("car")
    assert run_as_user(tickets) == [False]
    assert run_as_user("MATCH (t:Term) RETURN t.mine") == [True]
    assert run_as_user("MATCH (o:Ontology) RETURN o.id") == ["x"]
    atlas.build(car, only="load")
    assert run_as_user(tickets) == [True]


def test_an_interrupted_build_is_marked_unfinished_and_the_next_repairs_it(atlas, car):
    def interrupt_build(activity, done, total):
        if "Neo4j" in activity and done > total * 0.7:
            raise KeyboardInterrupt

    atlas.build(car, only="load")
    with pytest.raises(KeyboardInterrupt):
        atlas.build(write_parts_list(car, part_count=6), only="load", progress=interrupt_build)
    with pytest.raises(AtlasError, match="unfinished"):
        atlas.ontologies()
    atlas.build(car, only="load")
    assert_same_as_embedded(atlas)


@pytest.mark.parametrize(
    "deletion", ["MATCH (a:Axiom) DETACH DELETE a", "MATCH ()-[e:RELATED]->() DELETE e"]
)
def test_a_build_restores_manual_deletions(atlas, car, run_as_user, deletion):
    atlas.build(car, only="load")
    run_as_user(deletion)
    atlas.build(car, only="load")
    assert_same_as_embedded(atlas)


def test_a_build_restores_deletions_made_after_an_interrupted_build(
    atlas, car, run_as_user, tmp_path
):
    def interrupt_build(activity, done, total):
        if "Neo4j" in activity:
            raise KeyboardInterrupt

    atlas.build(car, only="load")
    with pytest.raises(KeyboardInterrupt):
        atlas.build(write_parts_list(tmp_path / "van.ttl"), only="load", progress=interrupt_build)
    run_as_user("MATCH (a:Axiom {ontology: 'car'}) DETACH DELETE a")
    atlas.build(car, only="load")
    assert_same_as_embedded(atlas)


def test_a_failed_index_of_the_users_does_not_stop_a_build(atlas, car, run_as_user):
    run_as_user("CREATE (:Ticket {text: $text})", text="too long for an index " * 1000)
    run_as_user("CREATE INDEX FOR (t:Ticket) ON (t.text)")
    with pytest.raises(Exception, match="FAILED"):
        run_as_user("CALL db.awaitIndexes()")
    atlas.build(car, only="load")
    assert_same_as_embedded(atlas)


def test_a_user_constraint_on_ids_replaces_the_index(atlas, car, run_as_user):
    run_as_user("CREATE CONSTRAINT FOR (t:Term) REQUIRE t.id IS UNIQUE")
    atlas.build(car, only="load")
    assert_same_as_embedded(atlas)


def test_an_iri_too_long_for_an_index_is_rejected_before_neo4j_is_changed(atlas, car, tmp_path):
    long_iri_path = tmp_path / "long.ttl"
    long_iri_path.write_text(
        f"<http://example.org/{'é' * 4200}> a <http://www.w3.org/2002/07/owl#Class> ."
    )
    atlas.build(car, only="load")
    with pytest.raises(AtlasError, match="8,000 bytes"):
        atlas.build(long_iri_path, only="load")
    assert [row["id"] for row in atlas.ontologies()] == ["car"]


def test_a_reused_element_id_gets_no_edges_of_a_deleted_node(atlas, car, run_as_user):
    def replace_term(activity, done, total):
        if "Neo4j" in activity and run_as_user("MATCH (t:Term {id: $id}) RETURN 1", id=PART):
            run_as_user("MATCH (t:Term {id: $id}) DETACH DELETE t", id=PART)
            run_as_user("CREATE (:Ticket)")

    with pytest.raises(AtlasError, match="deleted from Neo4j"):
        atlas.build(car, only="load", progress=replace_term)
    assert run_as_user("MATCH (:Ticket)-[edge]-() RETURN edge") == []
    atlas.build(car, only="load")
    assert_same_as_embedded(atlas)


def test_batches_that_share_nodes_are_all_written(atlas, tmp_path, monkeypatch):
    monkeypatch.setattr("ontoatlas.store.neo4j_batches._ROWS_PER_TRANSACTION", 7)
    atlas.build(write_parts_list(tmp_path / "car.ttl", part_count=150), only="load")
    assert_same_as_embedded(atlas)


def test_a_second_atlas_is_rejected_without_take_over(atlas, car, tmp_path, neo4j_uri):
    atlas.build(car, only="load")
    boat = write_parts_list(tmp_path / "boat.ttl")
    with Atlas(tmp_path / "second", neo4j_uri) as second:
        with pytest.raises(AtlasError, match="--take-over"):
            second.build(boat, only="load")
        assert [row["id"] for row in atlas.ontologies()] == ["car"]
        second.build(boat, only="load", take_over=True)
        assert_same_as_embedded(second)


def test_an_atlas_that_took_the_database_during_a_build_keeps_it(atlas, car, tmp_path, neo4j_uri):
    boat = write_parts_list(tmp_path / "boat.ttl")

    def build_second_atlas(activity, done, total):
        if activity == "Loading" and done:
            with Atlas(tmp_path / "second", neo4j_uri) as second:
                second.build(boat, only="load")

    with pytest.raises(AtlasError, match="--take-over"):
        atlas.build(car, only="load", progress=build_second_atlas)
    assert [row["id"] for row in atlas.ontologies()] == ["boat"]


def test_a_copy_needs_take_over_and_a_moved_atlas_does_not(atlas, car, tmp_path, neo4j_uri):
    atlas.build(car, only="load")
    van = write_parts_list(tmp_path / "van.ttl")
    with Atlas(shutil.copytree(atlas.directory, tmp_path / "copy"), neo4j_uri) as copy:
        with pytest.raises(AtlasError, match=r"another copy.*--take-over"):
            copy.build(van, only="load")
        with Atlas(atlas.directory.rename(tmp_path / "moved"), neo4j_uri) as moved:
            assert moved.build(van, only="load").ontologies == ["car", "van"]
            copy.build(take_over=True)
            with pytest.raises(AtlasError, match="another copy"):
                moved.remove("van")
        assert [row["id"] for row in copy.ontologies()] == ["car"]


def test_a_stale_graph_says_so_until_the_next_build(atlas, car, tmp_path):
    def list_notes():
        results = [atlas.query("RETURN 1"), atlas.read("RETURN 1"), atlas.search("part 3")]
        return [" ".join(rows.notes) for rows in results]

    atlas.build(car, only="load")
    with Atlas(atlas.directory) as embedded:
        embedded.build(write_parts_list(tmp_path / "van.ttl"), only="load")
    assert all("from another build" in notes for notes in list_notes())
    atlas.build()
    atlas.accept(PART, "http://example.org/van#Part3")
    assert all("decisions file has changed" in notes for notes in list_notes())
    atlas.build()
    assert not any("ontoatlas build" in notes for notes in list_notes())


def test_terms_are_found_by_index(atlas, car, run_as_user, neo4j_server):
    atlas.build(car, only="load")
    with neo4j_server.create_driver() as driver:
        for name in ("curie", "label"):
            summary = driver.execute_query(f"EXPLAIN MATCH (t:Term {{{name}: 'x'}}) RETURN t")[1]
            assert "NodeIndexSeek" in str(summary.plan)
    search = "CALL db.index.fulltext.queryNodes('ontoatlas_terms', $text) YIELD node RETURN node.id"
    assert run_as_user(search, text='"part 3"') == [PART]


def test_a_label_too_long_for_an_index_is_stored_without_one(atlas, car, tmp_path):
    atlas.build(car, only="load")
    source = tmp_path / "long.obo"
    source.write_text(f"format-version: 1.2\nontology: x\n\n[Term]\nid: X:1\nname: {'é' * 5000}\n")
    assert any("no index on `Term.label`" in n for n in atlas.build(source, only="load").notes)
    assert_same_as_embedded(atlas)


def test_an_empty_atlas_releases_the_database(atlas, car, tmp_path, neo4j_uri):
    atlas.build(car, only="load")
    atlas.remove("car")
    with Atlas(tmp_path / "second", neo4j_uri) as second:
        second.build(car, only="load")
        assert_same_as_embedded(second)


def test_the_next_build_repairs_duplicates_from_concurrent_builds(
    atlas, car, tmp_path, neo4j_uri, monkeypatch
):
    original_write = BatchWriter.write_batches

    def write_after_concurrent_build(writer):
        monkeypatch.setattr(BatchWriter, "write_batches", original_write)
        with Atlas(tmp_path / "concurrent", neo4j_uri) as concurrent_atlas:
            concurrent_atlas.build(car, only="load", take_over=True)
        return original_write(writer)

    monkeypatch.setattr(BatchWriter, "write_batches", write_after_concurrent_build)
    with pytest.raises(AtlasError, match="at the same time"):
        atlas.build(car, only="load")
    with pytest.raises(AtlasError, match="unfinished"):
        atlas.ontologies()
    atlas.build(car, only="load", take_over=True)
    assert_same_as_embedded(atlas)


def test_a_build_does_not_rewrite_the_edges_of_an_unchanged_ontology(
    atlas, car, run_as_user, tmp_path
):
    atlas.build(car, only="load")
    run_as_user("MATCH ()-[e:RELATED]->() SET e.seen = true")
    atlas.build(write_parts_list(tmp_path / "van.ttl"), only="load")
    assert run_as_user("MATCH ()-[e:RELATED {seen: true}]->() RETURN e.ontology") == ["car"] * 4


def test_a_query_cannot_write(atlas, car):
    atlas.build(car, only="load")
    with pytest.raises(AtlasError, match="read access mode"):
        atlas.query("MATCH (t:Term) DETACH DELETE t")


def test_both_databases_return_equal_nodes_edges_paths_and_sums(atlas, car):
    atlas.build(car, only="load")
    cypher = """MATCH p = (a:Term {id: $id})-[e:RELATED]->(b:Term) MATCH (a)-[es:RELATED*1..2]->(b)
        RETURN p, a, e, es, sum(2) AS total"""
    with Atlas(atlas.directory) as embedded:
        assert repr(atlas.query(cypher, id=PART)) == repr(embedded.query(cypher, id=PART)) != "[]"


def test_a_server_that_is_too_old_is_rejected_before_loading(atlas, car, monkeypatch):
    monkeypatch.setattr("ontoatlas.store.neo4j_writer._MIN_VERSION", (3000, 1))
    with pytest.raises(AtlasError, match=r"is Neo4j/.*; ontoatlas needs Neo4j 3000\.1 or later"):
        atlas.build(car)
    assert not (atlas.directory / "tables").exists()


def test_a_wrong_password_is_a_one_line_error_before_loading(neo4j_uri, car, tmp_path):
    run = run_cli("build", car, "--neo4j", neo4j_uri, cwd=tmp_path, NEO4J_PASSWORD="not it")
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1)
    assert "rejected the user name or password" in run.stderr
    assert not (tmp_path / "atlas").exists()


def test_an_unreachable_server_is_a_one_line_error_before_loading(car, tmp_path):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        uri = f"bolt://127.0.0.1:{not_listening.getsockname()[1]}"
        run = run_cli("build", car, "--neo4j", uri, cwd=tmp_path)
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1)
    assert "cannot reach Neo4j" in run.stderr
    assert not (tmp_path / "atlas").exists()


def test_the_users_edges_stay_though_their_properties_were_copied_from_ours(
    atlas, car, run_as_user
):
    atlas.build(car, only="load")
    run_as_user(
        "MATCH (a)-[ours:RELATED]->(b) CREATE (a)-[mine:WITHIN]->(b) SET mine = properties(ours)"
    )
    for part_count in (4, 6):
        atlas.build(write_parts_list(car, part_count), only="load")
        assert run_as_user("MATCH ()-[mine:WITHIN]->() RETURN count(mine)") == [4]
    assert_same_as_embedded(atlas)


def test_the_users_edges_stay_though_their_type_is_one_of_ours(atlas, car, run_as_user):
    atlas.build(car, only="load")
    run_as_user("MATCH (a)-[:RELATED]->(b) CREATE (a)-[:PART_OF {curated: true}]->(b)")
    atlas.build(write_parts_list(car, 6), only="load")
    assert run_as_user("MATCH ()-[mine:PART_OF {curated: true}]->() RETURN count(mine)") == [4]


def test_an_upgrade_keeps_the_users_marked_edges_of_a_newly_written_type(atlas, car, run_as_user):
    atlas.build(car, only="load")
    run_as_user("MATCH (state:OntoAtlasState) REMOVE state.edge_types")
    run_as_user("MATCH ()-[ours:PART_OF]->() DELETE ours")
    run_as_user(
        "MATCH (a)-[ours:RELATED]->(b) CREATE (a)-[mine:PART_OF]->(b) "
        "SET mine = properties(ours), mine.curated = true"
    )
    for part_count in (5, 6):
        atlas.build(write_parts_list(car, part_count), only="load")
        counts = run_as_user("MATCH ()-[e:PART_OF]->() RETURN [count(e.curated), count(e._part)]")
        assert counts == [[4, part_count]]


def test_an_atlas_goes_into_neo4j_without_its_sources(atlas, car):
    Atlas(atlas.directory).build(car, only="patterns")
    car.unlink()
    atlas.build()
    assert_same_as_embedded(atlas)


@pytest.mark.parametrize(
    "edit",
    [
        "MATCH (t:Term {id: $id}) REMOVE t:Term",
        "MATCH (t:Term {id: $id})-[ours:RELATED]->(b) DELETE ours CREATE (t)-[:WITHIN]->(b)",
        "DROP INDEX ontoatlas_Term",
    ],
)
def test_a_build_without_inputs_repairs_edits_that_preserve_the_totals(
    atlas, car, run_as_user, edit
):
    atlas.build(car, only="load")
    run_as_user(edit, id=PART)
    atlas.build()
    assert_same_as_embedded(atlas)
    assert "ontoatlas_Term" in run_as_user("SHOW INDEXES YIELD name")


def test_a_build_whose_database_was_taken_over_stops_at_its_next_batch(
    atlas, car, tmp_path, neo4j_uri
):
    batches = []

    def take_over(activity, done, total):
        if activity == "Writing to Neo4j":
            batches.append(done)
            with Atlas(tmp_path / "other", neo4j_uri) as second:
                second.build(write_parts_list(tmp_path / "van.ttl"), only="load", take_over=True)

    with pytest.raises(AtlasError, match="another build"):
        atlas.build(car, only="load", progress=take_over)
    assert len(batches) == 1
    with pytest.raises(AtlasError, match="unfinished"):
        atlas.ontologies()


def test_each_artifact_is_repaired_or_preserved_independently(atlas, car, run_as_user, tmp_path):
    atlas.build(write_parts_list(car, 40), only="patterns,regularities")
    assert run_as_user("MATCH (template:Template) DETACH DELETE template RETURN count(*)") != [0]
    atlas.build(car, only="load")
    assert_same_as_embedded(atlas)

    run_as_user("MATCH (:Term)-[edge]->() SET edge.seen = true")
    seen = "MATCH (:Term)-[edge {seen: true}]->() RETURN count(edge)"
    before = run_as_user(seen)
    atlas.build(write_parts_list(tmp_path / "van.ttl"), only="load")
    assert run_as_user(seen) == before
