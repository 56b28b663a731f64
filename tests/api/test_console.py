"""The console's guard and limits, on both databases."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest

from ontoatlas import Atlas, AtlasError
from ontoatlas.api.guard.errors import LimitError, RefusedError
from ontoatlas.cypher import list_query_names, load_named_query
from tests.api.console_queries import ALLOWED_QUERIES, REJECTED_QUERIES
from tests.cypher.sample_queries import PARAMETERS, SAME_RESULT_QUERIES
from tests.cypher.test_named_queries import list_argument_sets, round_floats

SECRET = "the user's own"
CREATE_USER_DATA = """
    MATCH (a:Ontology {id: 'bakery'}), (b:Ontology {id: 'cafe'})
    CREATE (a)-[:DEFINES]->(:Term:Secret {id: $secret, label: $secret})-[:DEFINES]->(b),
           (a)-[:DEFINES {note: $secret}]->(b), (:Secret {id: $secret})
"""
LONG_RUNNING_QUERY = (
    "MATCH (a:Term), (b:Term), (c:Term), (d:Term) WHERE a.id + b.id < c.id + d.id RETURN count(*)"
)


@pytest.fixture(scope="module")
def embedded(examples, tmp_path_factory):
    with Atlas(tmp_path_factory.mktemp("console") / "atlas") as atlas:
        atlas.build(examples)
        yield atlas


@pytest.fixture(scope="module")
def in_neo4j(embedded, examples, neo4j_server):
    neo4j_server.clear_database()
    auth = neo4j_server.username, neo4j_server.password
    with (
        Atlas(embedded.directory, neo4j_server.uri, auth=auth) as atlas,
        neo4j_server.create_driver() as driver,
    ):
        atlas.build(examples)
        driver.execute_query(CREATE_USER_DATA, secret=SECRET)
        yield atlas


@pytest.fixture(
    params=["embedded", pytest.param("in_neo4j", marks=pytest.mark.xdist_group("neo4j"))]
)
def atlas(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def fill_placeholders(tmp_path_factory):
    """Replaces a query's placeholders. At teardown, asserts that no file was written and no request
    made.
    """
    directory, requests = tmp_path_factory.mktemp("outside"), []
    (directory / "secret.csv").write_text(f"{SECRET}\n")

    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            requests.append(self.rfile.readline())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield (
            lambda query: (
                query.replace("FILE", (directory / "secret.csv").as_posix())
                .replace("OUT", (directory / "out").as_posix())
                .replace("URL", f"http://127.0.0.1:{server.server_port}/a.csv")
            )
        )
        server.shutdown()
    assert (requests, [path.name for path in directory.iterdir()]) == ([], ["secret.csv"])


@pytest.mark.parametrize("query", REJECTED_QUERIES, ids=lambda query: ascii(query[:50]))
def test_a_query_that_is_not_read_only_is_rejected(atlas, fill_placeholders, query):
    with pytest.raises(RefusedError):
        atlas.read(fill_placeholders(query))


@pytest.mark.parametrize(("query", "value"), ALLOWED_QUERIES)
def test_an_allowed_query_returns_its_value(atlas, fill_placeholders, query, value):
    rows = atlas.read(fill_placeholders(query), {"label": "rice bread", "json": '"x"'})
    assert [list(row.values()) for row in rows] == [[value]]
    assert not rows.is_cut


@pytest.mark.parametrize("name", list_query_names())
def test_a_named_query_gives_the_rows_that_it_gives_unguarded(embedded, atlas, name):
    for arguments in list_argument_sets(embedded, load_named_query(name))[:1]:
        rows, expected = atlas.read(name, arguments, 10**6), embedded.query(name, **arguments)
        assert (rows.columns, round_floats(rows)) == (expected.columns, round_floats(expected))


@pytest.mark.parametrize("query", SAME_RESULT_QUERIES[::3], ids=lambda query: query[:50])
def test_in_neo4j_the_regenerated_statement_gives_the_rows_of_the_query(embedded, in_neo4j, query):
    try:
        rows = in_neo4j.read(query, PARAMETERS, 10**6, seconds=60)
    except RefusedError as error:
        assert "CALL" in str(error)
        return
    assert (rows.columns, len(rows)) == (
        (expected := embedded.query(query, **PARAMETERS)).columns,
        len(expected),
    )


def test_columns_are_named_as_they_were_typed(atlas):
    assert atlas.read("MATCH (o:Ontology) RETURN o.id, o.classes AS n").columns == ["o.id", "n"]


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n) RETURN n.id",
        "MATCH (n:Secret) RETURN n",
        "MATCH (n:Secret|Ontology) RETURN n",
        "MATCH (n:Term:Secret) RETURN n",
        "MATCH (n IS Secret) RETURN n",
        "MATCH (n:!OntoAtlas) RETURN n",
        "MATCH (n WHERE n:Secret) RETURN n",
        "MATCH ((n:Secret)) RETURN n",
        "MATCH ANY (p = (:Secret)-->(:Ontology) WHERE true) RETURN p",
        "MATCH limit = (:Secret) RETURN *",
        "MATCH (:Ontology), (n:Secret) RETURN n",
        "MATCH (:Ontology)-[e]->(:Ontology) RETURN e",
        "MATCH p = (:Ontology)-->(:Ontology) RETURN p",
        "MATCH p = (:Ontology)-[:DEFINES*2]->(:Ontology) RETURN p",
        "MATCH p = (:Ontology)-[:DEFINES]->{2}(:Ontology) RETURN p",
        "MATCH p = (:Ontology) (()-[:DEFINES]->())+ (:Ontology) RETURN p",
        "MATCH p = shortestPath((:Ontology {id: 'cafe'})-[*]-(:Ontology {id: 'bakery'})) RETURN p",
        "MATCH (o:Ontology) RETURN [(o)<--(n) | n]",
        "MATCH (o:Ontology) RETURN o {.id, all: [p = (o)-[:DEFINES*2]->() | p]}",
        "RETURN COLLECT { MATCH (n:Secret) RETURN n }",
        "RETURN CASE WHEN EXISTS { (:Secret) } THEN $secret END",
        "RETURN CASE WHEN COUNT { (:Ontology), (:Secret) } > 0 THEN $secret END",
        "RETURN 1 AS n UNION MATCH (n:Secret) RETURN n",
    ],
)
def test_in_neo4j_data_outside_the_atlas_is_not_visible(in_neo4j, query):
    assert SECRET in json.dumps(in_neo4j.query(query, secret=SECRET))
    assert SECRET not in json.dumps(in_neo4j.read(query, {"secret": SECRET}, 10**6))


@pytest.mark.parametrize(
    "query", ["MATCH (n) RETURN count(n) AS n", "MATCH ()-[e]->() RETURN count(e) AS n"]
)
def test_in_neo4j_the_entire_atlas_is_visible(embedded, in_neo4j, query):
    assert in_neo4j.read(query) == embedded.query(query)


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (a), (b), (c) RETURN a.id",
        "MATCH (a), (b), (c) RETURN a.id LIMIT 1000000000000",
        "MATCH (a), (b), (c) RETURN a.id LIMIT $many",
        "MATCH (t:Term) RETURN t.id AS id UNION MATCH (o:Ontology) RETURN o.id AS id",
    ],
)
def test_a_truncated_result_has_a_note(atlas, query):
    rows = atlas.read(query, {"many": 10**12}, max_rows=5)
    assert (len(rows), rows.is_cut) == (5, True)
    assert rows.notes == ["The result is truncated to its first 5 rows."]


@pytest.mark.parametrize(("name", "value"), [("max_rows", -1), ("seconds", 0), ("megabytes", 0)])
def test_an_invalid_limit_is_reported_with_its_name_and_value(embedded, name, value):
    with pytest.raises(AtlasError, match=f"^{name} must be .*, got {value}$"):
        embedded.read("RETURN 1", **{name: value})


def test_a_result_of_exactly_max_rows_is_not_truncated(atlas):
    rows = atlas.read("UNWIND range(1, 5) AS n RETURN n", max_rows=5)
    assert (len(rows), rows.is_cut, rows.notes) == (5, False, [])


def test_a_result_is_truncated_by_byte_size(embedded):
    rows = embedded.read(
        "UNWIND range(1, 500) AS n RETURN $text + n AS text", {"text": "x" * 100_000}
    )
    assert rows.is_cut
    assert "32 MB" in rows.notes[0]


def test_a_query_times_out_and_the_next_succeeds(atlas):
    with pytest.raises(LimitError, match=r"stopped after 0\.3 s"):
        atlas.read(LONG_RUNNING_QUERY, seconds=0.3)
    assert atlas.read("RETURN 1 AS n") == [{"n": 1}]


@pytest.mark.parametrize(
    "query",
    [
        "UNWIND range(1, 30000000) AS n RETURN sum(n)",
        "RETURN size(reduce(text = 'x', n IN range(1, 30) | text + text))",
        "MATCH (a), (b), (c:Term) RETURN size(collect(a.id + b.id + c.id))",
    ],
)
def test_a_query_over_the_memory_limit_is_terminated(embedded, query):
    embedded.read("RETURN 1")
    before = set(psutil.Process().children())
    with pytest.raises(LimitError, match="stopped at 100 MB"):
        embedded.read(query, seconds=60, megabytes=100)
    assert set(psutil.Process().children()) < before


@pytest.mark.parametrize(
    "query",
    [
        "RETURN reduce(sum = 0, n IN range(1, 2000000000) | sum + n)",
        "WITH range(1, 99999 * 99999) AS l RETURN 0.5 IN l",
        "UNWIND range(1, 2000000000) + [0] AS n RETURN n",
        "WITH range(1, 99999) AS l RETURN [a IN l | size([b IN l WHERE a = b])]",
        "WITH range(1, 99999) AS l RETURN any(a IN l WHERE none(b IN l WHERE a < b))",
    ],
)
def test_a_loop_that_neo4j_cannot_interrupt_is_rejected(in_neo4j, query):
    with pytest.raises(RefusedError, match="Neo4j"):
        in_neo4j.read(query)


def test_sequential_loops_are_allowed(in_neo4j):
    query = "RETURN reduce(s = 0, a IN [b IN range(1, 3) | b * b] | s + a) AS sum"
    assert in_neo4j.read(query) == [{"sum": 14}]


def test_a_timeout_terminates_the_neo4j_transaction(in_neo4j):
    with pytest.raises(LimitError):
        in_neo4j.read("UNWIND range(1, 1000000000000) AS n RETURN sum(n)", seconds=1)
    while in_neo4j.query("SHOW TRANSACTIONS WHERE currentQuery STARTS WITH 'UNWIND'"):
        (row,) = in_neo4j.query("SHOW TRANSACTIONS YIELD elapsedTime AS t RETURN max(t) AS longest")
        assert row["longest"].seconds < 60


def test_non_json_values_are_returned_as_text(atlas):
    (row,) = atlas.read("RETURN [1e308 * 10.0] AS numbers")
    assert row == {"numbers": ["inf"]}


def test_concurrent_queries_each_get_their_own_result(embedded):
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(
            lambda n: embedded.read("RETURN $n AS n", {"n": n}, seconds=60), range(40)
        )
    assert list(results) == [[{"n": n}] for n in range(40)]
