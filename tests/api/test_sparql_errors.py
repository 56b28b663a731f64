"""A SPARQL error names its cause, for trusted and untrusted queries alike."""

import pytest

from ontoatlas import Atlas, AtlasError
from ontoatlas.api.guard.sparql import validate_select
from tests.sparql_endpoint import Endpoint


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT ?s {\n ?s a <http://e/A>\n ?s ?p ?o }", "line 3, column 2: a '.' may be missing"),
        ("SELECT ?s { ?s ?p }", "column 19: a variable or a term is missing before '}'"),
        ("SELECT ?s { ?s a:b ?o . ?o ?p ?q }", "column 16: the prefix a: is not declared"),
        ("PREFIX e: <http://e/> SELECT * { ?s e:p/:q ?o }", "the prefix : is not declared"),
        ("SELECT ?s { ?s ?p ?o # }", "column 11: this '{' is not closed"),
        ('SELECT ?s { ?s ?p "abc }', 'column 19: the string has no closing "'),
        ('SELECT ?s { ?s ?p """a\n}""" .\n FILTR(?s) }', "line 3, column 2: unexpected 'FILTR'"),
        ("SELEC ?s { ?s ?p ?o }", "column 1: unexpected 'SELEC'"),
        ("SELECT ?from, ?service { ?from ?p ?service }", "column 13: unexpected ','"),
        ("SELECT ?s { ?s <name> ?o }", "<name> is not an absolute IRI"),
        ("SELECT ?s (COUNT(?o) AS ?n) { ?s ?p ?o }", "neither aggregated nor in GROUP BY"),
        ("SELECT ?s { ?s ?p ?o } LIMIT", "the query is incomplete"),
        ("DELETE WHERE { ?s ?p ?o }", "DELETE is an update"),
        ("ASK { ?s ?p ?o }", "only a SELECT query"),
    ],
)
def test_an_invalid_query_is_located_and_explained(query, expected, tmp_path):
    with pytest.raises(AtlasError) as untrusted:
        validate_select(query)
    with pytest.raises(AtlasError) as trusted:
        Atlas(tmp_path).ask(query, tmp_path / "unread.ttl")
    assert expected in str(untrusted.value)
    assert str(trusted.value) == str(untrusted.value)


def test_a_forbidden_keyword_is_named():
    with pytest.raises(AtlasError, match="FROM is not allowed"):
        validate_select("SELECT * from <urn:graph> { ?s ?p 'SERVICE' }")


def test_an_endpoint_error_is_reported_and_not_retried_into_a_timeout(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    triples = "".join(f'<http://e/{n}> <http://e/is> "{n}" .\n' for n in range(5))
    with Endpoint(triples, max_rows=3) as endpoint, Atlas(tmp_path) as atlas:
        endpoint.fault = "fails"
        with pytest.raises(AtlasError, match="returned 500"):
            atlas.read_sparql("SELECT ?n { ?s ?p ?n }", endpoint=endpoint.url)
        assert endpoint.request_count == 2
