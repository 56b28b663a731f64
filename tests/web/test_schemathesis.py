"""No request that Schemathesis generates gets a 500, from a JSON endpoint or from its page."""

import json
from urllib.parse import urlencode

import pytest
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from ontoatlas import Atlas
from ontoatlas.store.schema import NODES
from ontoatlas.web.app import create_app
from ontoatlas.web.view import SparqlSources

BASE = "http://127.0.0.1"
ID_PARAMETERS = ("id", "term", "source", "target", "subject", "object", "name", "ontology")
TEXTS = st.text() | st.text("a \t\r\n\0\x1c\u2028\ufeff\"'\\|#=+-@:", max_size=6)
SCHEMA = schemathesis.openapi.from_dict(create_app(Atlas()).openapi())
OPERATIONS = [result.ok() for result in SCHEMA.get_all_operations()]


@pytest.fixture(scope="module")
def client(examples, tmp_path_factory):
    with Atlas(tmp_path_factory.mktemp("fuzzed") / "atlas") as atlas:
        atlas.build(examples)
        app = create_app(atlas, sources=SparqlSources((str(examples / "bakery.ttl"),)))
        # An exception in the application comes out here, with its traceback.
        with TestClient(app, BASE) as client:
            yield client


@pytest.fixture(scope="module")
def known_ids(client):
    """The id of one node of each label, since generated ids would only produce 404."""
    atlas = client.app.state.atlas
    query = "MATCH (n:{}) RETURN n.id AS id ORDER BY id LIMIT 1"
    return [row["id"] for node in NODES for row in atlas.query(query.format(node.label))]


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.label)
def test_no_request_gets_a_server_error(client, known_ids, operation):
    real_ids = {
        parameter.name: accepted
        for parameter in operation.query
        if parameter.name in ID_PARAMETERS
        for accepted in [_find_accepted_id(client, operation.path, parameter.name, known_ids)]
        if accepted
    }

    @settings(max_examples=10, suppress_health_check=list(HealthCheck))
    @given(st.one_of([operation.as_strategy(mode) for mode in GenerationMode]), st.booleans())
    def check_case(case, with_real_ids):
        request = case.as_transport_kwargs(base_url=BASE)
        query = {**(request.get("params") or {}), **(real_ids if with_real_ids else {})}
        # A list beyond its `maxItems` can exceed the client's limit on a URL's length.
        assume(len(urlencode(query, doseq=True, errors="replace")) < 60_000)
        for path in (operation.path, operation.path.removeprefix("/api")):
            response = client.request(case.method, path, params=query, json=request.get("json"))
            assert response.status_code < 500

    check_case()


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(SCHEMA["/api/decisions"]["POST"].as_strategy(), TEXTS, TEXTS, st.booleans())
def test_a_decision_on_real_terms_is_read_back_as_it_was_acknowledged(
    client, case, comment, author, is_accepted
):
    pair = client.app.state.atlas.pairs_to_review(limit=1)[0]
    terms = {"subject": pair["subject_id"], "object": pair["object_id"]}
    assert client.post("/api/decisions", json=case.body | terms).status_code < 500
    status = "accepted" if is_accepted else "rejected"
    decision = terms | {"status": status, "comment": comment, "author_label": author}
    acknowledged = client.post("/api/decisions", json=decision).json()
    (stored,) = client.get("/api/decisions").json()["decisions"]
    assert stored["status"] == acknowledged["status"] == status
    for key in ("comment", "author_label"):
        assert (stored[key] or "") == acknowledged[key]
    for path in ("/api/sssom.tsv?kind=decisions", "/candidates?show=decided"):
        assert client.get(path).is_success


# The reconciliation routes follow their own specification, and are not in the OpenAPI document.
RECONCILIATION_QUERIES = st.fixed_dictionaries(
    {"query": TEXTS | st.just("apple tart")},
    optional={
        "type": TEXTS | st.lists(TEXTS | st.sampled_from(["bakery", "cafe"]), max_size=2),
        "limit": st.integers(),
        "properties": st.lists(st.fixed_dictionaries({"pid": TEXTS, "v": TEXTS}), max_size=1),
    },
)


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(TEXTS, RECONCILIATION_QUERIES, max_size=3), TEXTS, st.integers())
def test_no_reconciliation_request_gets_a_server_error(client, queries, text, cursor):
    response = client.post("/reconcile", data={"queries": json.dumps(queries)})
    if any(query.get("limit", 1) < 1 for query in queries.values()):
        assert response.status_code == 422
    else:
        assert response.json().keys() == queries.keys()
    for response in [
        client.post("/reconcile", content=text),
        client.get("/reconcile", params={"queries": text}),
        client.get("/reconcile/suggest", params={"prefix": text}),
        client.get("/reconcile/suggest", params={"prefix": "tart", "cursor": cursor}),
    ]:
        assert response.status_code < 500


def _find_accepted_id(client, path, name, ids):
    return next((id_ for id_ in ids if client.get(path, params={name: id_}).is_success), None)
