import pytest

from ontoatlas import Atlas
from ontoatlas.loaders import network
from ontoatlas.model.errors import AtlasError
from tests.sparql_endpoint import Endpoint

NUMBERS = "".join(f'<http://e/{n}> <http://e/is> "{n}" .\n' for n in range(10))
QUERY = "SELECT DISTINCT ?n WHERE { ?s <http://e/is> ?n }"


@pytest.fixture(autouse=True)
def no_proxy_and_no_retries(monkeypatch):
    monkeypatch.setattr(network, "RETRY_DELAYS", ())
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def ask(tmp_path):
    return Atlas(tmp_path / "no-atlas").ask


@pytest.fixture
def endpoint():
    with Endpoint(NUMBERS, max_rows=3) as server:
        yield server


@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        ("", "0123456789"),
        ("# a } and LIMIT 1", "0123456789"),
        ("ORDER BY DESC(?n) LIMIT 5", "98765"),
        ("ORDER BY STRLEN(?n)", "0123456789"),
        ("order by ?n offset 2 limit 4 # done", "2345"),
    ],
)
def test_an_endpoint_that_caps_its_responses_gives_the_complete_result(
    ask, endpoint, tail, expected
):
    rows = ask(f"{QUERY} {tail}", endpoint=endpoint.url)
    assert ("".join(row["n"] for row in rows), rows.notes) == (expected, [])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("slow", "did not respond within 0.2 s"),
        ("fails", "returned 500"),
        ("breaks off", "truncated"),
        ("gives up", "partial result"),
        ("shifts", "pages overlap"),
    ],
)
def test_a_fault_after_the_first_page_is_an_error_not_a_partial_result(ask, endpoint, fault, cause):
    endpoint.fault = fault
    with pytest.raises(AtlasError, match=cause):
        ask(QUERY, endpoint=endpoint.url, timeout=0.2 if fault == "slow" else 30)


@pytest.mark.parametrize(
    ("tail", "limit", "row_count", "request_count"),
    [("LIMIT 2", None, 2, 1), ("", 2, 2, 1), ("LIMIT 5 OFFSET 8", 20, 2, 2), ("LIMIT 0", 5, 0, 0)],
)
def test_a_limited_query_is_not_sorted(ask, endpoint, tail, limit, row_count, request_count):
    rows = ask(f"{QUERY} {tail}", endpoint=endpoint.url, limit=limit)
    assert (len(rows), len(endpoint.queries)) == (row_count, request_count)
    assert "ORDER BY" not in "".join(endpoint.queries)


def test_a_limit_above_the_server_cap_falls_back_to_paging(ask, endpoint):
    rows = ask(f"{QUERY} LIMIT 7", endpoint=endpoint.url)
    assert "".join(row["n"] for row in rows) == "0123456"


def test_a_result_truncated_by_the_limit_has_a_note(ask, tmp_path):
    (path := tmp_path / "numbers.nt").write_text(NUMBERS)
    assert ask(QUERY, path, limit=4).notes == ["These are the first 4 rows; there are more."]
    assert ask(QUERY, path, limit=10).notes == []


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT ?n WHERE {\n ?s ?n }", "line 2, column 8: a variable or a term is missing"),
        ("DELETE WHERE { ?s ?p ?o }", "DELETE is an update"),
        ("ASK { ?s ?p ?o }", "only a SELECT"),
        (QUERY + " VALUES ?n { 1 }", "cannot be paged"),
    ],
)
def test_an_invalid_query_is_rejected_before_it_is_sent(ask, endpoint, query, cause):
    with pytest.raises(AtlasError, match=cause):
        ask(query, endpoint=endpoint.url)
    assert endpoint.request_count == 0
