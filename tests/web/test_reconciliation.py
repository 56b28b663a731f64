"""The Reconciliation Service API, and who may call it."""

import json

import pytest

from ontoatlas.web.access import AccessPolicy, build_keyed_reconciliation_path
from tests.web.crawler import create_client

TOKEN = "a-token-of-twenty-chars"
KEYED_PATH = build_keyed_reconciliation_path(TOKEN)
OTHER_ORIGIN = {"Origin": "http://127.0.0.1:3333", "Sec-Fetch-Site": "same-site"}
FORM = {"queries": json.dumps({"q0": {"query": "apple tart"}})}


def test_a_batch_gives_ranked_candidates_and_matches_only_an_exact_name(explorer):
    queries = {
        "exact": {"query": "Apple tarts", "type": "bakery", "limit": 2},
        "typo": {"query": "bluebery tart", "type": ["bakery"]},
        "none": {"query": "zzzz"},
        "other type": {"query": "apple tart", "type": "unknown"},
    }
    form = {"queries": json.dumps(queries)}
    results = explorer.post("/reconcile", data=form).json()
    assert results == explorer.get("/reconcile", params=form).json()
    assert [candidate["match"] for candidate in results["exact"]["result"]] == [True, False]
    best = results["typo"]["result"][0]
    assert (best["name"], best["match"]) == ("blueberry tart", False)
    assert results["none"] == results["other type"] == {"result": []}


def test_the_urls_of_the_manifest_resolve(explorer):
    manifest = explorer.get("/reconcile").json()
    assert manifest["versions"] == ["0.2"]
    suggest_url = "".join(manifest["suggest"]["entity"].values())
    entity = explorer.get(suggest_url, params={"prefix": "blueberry ta"}).json()["result"][0]
    assert (
        "blueberry tart"
        in explorer.get(manifest["view"]["url"].replace("{{id}}", entity["id"])).text
    )


@pytest.mark.parametrize(
    ("queries", "status"),
    [
        ("", 400),
        ("[", 422),
        ('{"q": {"query": "tart", "limit": 0}}', 422),
        (json.dumps({index: {} for index in range(1001)}), 413),
    ],
    ids=range(4),
)
def test_an_invalid_batch_gets_a_json_error(explorer, queries, status):
    response = explorer.post("/reconcile", data={"queries": queries})
    assert (response.status_code, list(response.json())) == (status, ["error"])


def test_only_the_keyed_url_allows_other_origins_and_it_opens_nothing_else(example_atlas):
    client = create_client(example_atlas, AccessPolicy(TOKEN))
    assert client.post("/reconcile", data=FORM).status_code == 401
    assert client.post(f"/reconcile?token={TOKEN}", data=FORM).status_code == 200
    for path in (f"/reconcile?token={TOKEN}", KEYED_PATH[:-1], f"{KEYED_PATH}0"):
        response = client.post(path, data=FORM, headers=OTHER_ORIGIN)
        assert response.status_code == 403
        assert "access-control-allow-origin" not in response.headers
    response = client.post(KEYED_PATH, data=FORM, headers=OTHER_ORIGIN)
    assert response.json()["q0"]["result"]
    assert response.headers["access-control-allow-origin"] == "*"
    assert client.options(KEYED_PATH, headers=OTHER_ORIGIN).status_code == 204
    assert client.get(f"{KEYED_PATH}/api/overview").status_code == 404
    assert client.get(f"/api/overview?token={KEYED_PATH.rpartition('/')[2]}").status_code == 401
