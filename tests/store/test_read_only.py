"""`Atlas.query` only reads, on both databases. OUT is a temporary directory with one CSV file."""

import pytest

from ontoatlas import Atlas
from ontoatlas.cypher.read_only import validate_read_only
from ontoatlas.cypher.syntax.parser import parse_query
from ontoatlas.store.database import QueryError
from tests.atlases import dump_graph, run_cli, write_parts_list

COPY = "COPY (MATCH (t:Term) RETURN t.id) TO 'OUT/x.csv'"
NON_READ_STATEMENTS = [
    COPY,
    COPY.replace("COPY", "\n cOpY"),
    f"/* RETURN */ {COPY}",
    f"// MATCH\n{COPY}",
    f"PROFILE {COPY}",
    f"RETURN 1; {COPY}",
    f"RETURN '//'; {COPY}",
    f"RETURN '\\\\'; {COPY} // '",
    f"RETURN 1 AS `'`; {COPY} // '",
    f"RETURN 1 /* /* */; {COPY} // */",
    "EXPORT DATABASE 'OUT/export'",
    "IMPORT DATABASE 'OUT/export'",
    "INSTALL json FROM 'OUT'",
    "FORCE INSTALL json FROM 'OUT'",
    "LOAD nonexistent",
    "load/**/extension 'OUT/x.csv'",
    "ATTACH 'OUT/other' AS other (dbtype lbug)",
    "CALL threads = 1",
    "CALL db.checkpoint()",
    "WITH 1 AS x CALL\u180edb.checkpoint()",
    "CALL `db\\u002echeckpoint`()",
    "CHECKPOINT;",
    "BEGIN TRANSACTION",
    "CREATE USER other SET PASSWORD 'long enough'",
    "USE system CREATE USER other SET PASSWORD 'long enough'",
    "CYPHER 5 DROP INDEX ontoatlas_Term",
    "SHOW TRANSACTIONS YIELD transactionId AS id TERMINATE TRANSACTIONS id YIELD message RETURN 1",
    "RETURN 1 /* unclosed",
    "// empty",
]
GRAPH_WRITES = [
    "MATCH (t:Term) SET t.label = 'x'",
    "MATCH (t:Term) DETACH DELETE t",
    "PROFILE UNWIND [1] AS x CREATE (:Term {id: 'x'})",
]
READ_QUERIES = [
    ("return 1;  // ; COPY", 1),
    ("/* COPY ' **/ RETURN 6 / 2", 3),
    ("RETURN 'a; CALL x.y() // \\' /*'", "a; CALL x.y() // ' /*"),
    ("WITH {call: 2} AS `a;b` RETURN `a;b`.call", 2),
    ("RETURN /* **/ ' */ 1; RETURN 2 // '", " */ 1; RETURN 2 // "),
    ("MATCH(o:Ontology) RETURN o.id", "car"),
]
DIALECT_READ_QUERIES = {
    "ladybug": [],
    "neo4j": [
        ("CALL db.labels() YIELD label WHERE label = 'Term' RETURN label", "Term"),
        ("CYPHER 5 runtime=slotted CALL () { RETURN 1 AS x } RETURN x", 1),
        ("USE neo4j RETURN 1", 1),
        ("SHOW INDEXES YIELD name WHERE name = 'ontoatlas_Term'", "ontoatlas_Term"),
        ("SHOW DATABASES YIELD name WHERE name = 'neo4j'", "neo4j"),
    ],
}
CSV_TEXT = "name\noriginal\n"


@pytest.fixture
def output_directory(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "x.csv").write_text(CSV_TEXT)
    return tmp_path / "out"


@pytest.fixture(params=["ladybug", pytest.param("neo4j", marks=pytest.mark.xdist_group("neo4j"))])
def dialect(request):
    return request.param


@pytest.fixture
def atlas(dialect, request, tmp_path):
    uri = request.getfixturevalue("neo4j_uri") if dialect == "neo4j" else None
    with Atlas(tmp_path / "atlas", uri) as opened:
        opened.build(write_parts_list(tmp_path / "car.ttl"), only="load")
        yield opened


@pytest.mark.parametrize("validate", [parse_query, validate_read_only])
@pytest.mark.parametrize("cypher", NON_READ_STATEMENTS)
def test_a_non_read_statement_is_rejected_before_it_reaches_the_database(cypher, validate):
    with pytest.raises(QueryError):
        validate(cypher)


def test_a_procedure_outside_the_allowlist_is_rejected_in_any_clause_on_neo4j():
    cypher = "WITH 1 AS x CALL`apoc` . export/**/.csv.all('x.csv', {}) YIELD file RETURN file"
    with pytest.raises(QueryError, match=r"apoc\.export\.csv\.all"):
        validate_read_only(cypher)


def test_a_unicode_escape_cannot_end_a_string_on_neo4j():
    with pytest.raises(QueryError, match="escape"):
        validate_read_only("WITH 'a\\u0027 AS x CALL db.checkpoint() //'")


def test_a_query_changes_neither_files_nor_the_graph(atlas, output_directory):
    expected_graph = dump_graph(atlas)
    for cypher in NON_READ_STATEMENTS + GRAPH_WRITES:
        with pytest.raises(QueryError):
            atlas.query(cypher.replace("OUT", output_directory.as_posix()))
    assert [path.read_text() for path in output_directory.iterdir()] == [CSV_TEXT]
    assert dump_graph(atlas) == expected_graph


def test_read_queries_return_their_values(atlas, dialect, output_directory):
    for cypher, expected in READ_QUERIES + DIALECT_READ_QUERIES[dialect]:
        (row,) = atlas.query(cypher.replace("OUT", output_directory.as_posix()))
        assert list(row.values()) == [expected], cypher


def test_the_command_rejects_copy_with_status_2(tmp_path, output_directory):
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(write_parts_list(tmp_path / "car.ttl"), only="load")
    result = run_cli("query", COPY.replace("OUT", "out"), cwd=tmp_path)
    assert (result.returncode, "read-only" in result.stderr) == (2, True)
    assert (output_directory / "x.csv").read_text() == CSV_TEXT
