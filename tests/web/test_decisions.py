"""Authors, conflicts and exports of decisions, through the library and over HTTP."""

import csv
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from ontoatlas import Atlas, AtlasError
from ontoatlas.api.decision_errors import ConflictError
from tests.atlases import write_ontology
from tests.web.crawler import create_client

ORCID = "0000-0002-1825-0097"
PAIR = {"subject": "a:Fig", "object": "b:Fig"}


@pytest.fixture(scope="module")
def built_atlas(tmp_path_factory):
    directory = tmp_path_factory.mktemp("decided")
    body = ":Fig a owl:Class . :Plum a owl:Class ."
    with Atlas(directory / "atlas") as atlas:
        paths = [write_ontology(directory / f"{name}.ttl", body) for name in "abc"]
        atlas.build(paths, only="alignments", jobs=1)
        yield atlas


@pytest.fixture
def atlas(built_atlas, tmp_path, monkeypatch):
    (built_atlas.directory / "decisions.sssom.tsv").unlink(missing_ok=True)
    (tmp_path / "gitconfig").write_text("[user]\nname = Git User\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    return built_atlas


def post_decision(client, status, **fields):
    return client.post("/api/decisions", json={**PAIR, "status": status, **fields})


def test_exports_keep_the_author_date_comment_and_predicate(atlas, tmp_path):
    atlas.accept("b:Fig", "a:Plum", "broad", "Both are fruit.", author_id=ORCID)
    assert atlas.decisions()[0]["author_id"] == f"https://orcid.org/{ORCID}"
    text = atlas.export("sssom", tmp_path / "out.tsv")[0].read_text()
    rows = csv.DictReader((line for line in text.splitlines() if line[0] != "#"), delimiter="\t")
    (row,) = (row for row in rows if row["author_id"])
    expected = {
        "predicate_id": "skos:narrowMatch",
        "author_id": f"orcid:{ORCID}",
        "author_label": "Git User",
        "mapping_date": date.today().isoformat(),
        "comment": "Both are fruit.",
    }
    assert expected.items() <= row.items()
    assert "orcid: https://orcid.org/" in text
    atlas.export("oaei", tmp_path / "oaei")
    alignment = (tmp_path / "oaei/a-b.rdf").read_text()
    assert all(value in alignment for value in (ORCID, "Git User", "Both are fruit."))
    with pytest.raises(AtlasError, match="author_id must be"):
        atlas.reject("a:Fig", "b:Fig", author_id="Ada Lovelace")


def test_a_second_exact_match_in_one_ontology_needs_confirmation(atlas):
    atlas.accept("a:Fig", "b:Fig")
    atlas.accept("a:Fig", "c:Fig")
    atlas.accept("a:Fig", "b:Plum", "close")
    for pair in (("a:Fig", "b:Plum"), ("a:Plum", "b:Fig")):
        with pytest.raises(ConflictError, match="already has the exact match"):
            atlas.accept(*pair)
    assert atlas.decisions()[2]["predicate_curie"] == "skos:closeMatch"
    assert atlas.accept("a:Fig", "b:Plum", confirm=True)[0]["predicate_curie"] == "skos:exactMatch"


def test_a_file_without_author_columns_gains_them_and_keeps_its_rows(atlas):
    (atlas.directory / "decisions.sssom.tsv").write_text(
        "subject_id\tpredicate_id\tobject_id\tcomment\n"
        "http://example.org/a#Fig\tskos:broadMatch\thttp://example.org/b#Fig\tOld.\n"
    )
    atlas.reject("a:Plum", "b:Plum", author="Bo")
    assert [(row["comment"], row["author_label"]) for row in atlas.decisions()] == [
        ("Old.", ""),
        ("", "Bo"),
    ]


def test_of_concurrent_decisions_on_one_pair_only_one_is_stored(atlas):
    client = create_client(atlas)

    def post_as(author):
        return post_decision(client, "rejected", previous_status="proposed", author_label=author)

    with ThreadPoolExecutor(4) as pool:
        statuses = [response.status_code for response in pool.map(post_as, "wxyz")]
    assert sorted(statuses) == [200, 409, 409, 409]
    assert [row["author_label"] for row in atlas.decisions()] == ["wxyz"[statuses.index(200)]]


def test_a_stale_or_repeated_request_changes_nothing(atlas):
    client = create_client(atlas)
    first = {"predicate": "broad", "comment": "Wild.", "request_id": "1"}
    post_decision(client, "accepted", **first)
    stored = post_decision(client, "accepted").json()
    assert (stored["predicate"], stored["comment"]) == ("skos:broadMatch", "Wild.")
    for stale in ({"previous_comment": ""}, {"previous_predicate": "skos:exactMatch"}):
        assert post_decision(client, "proposed", **stale).status_code == 409
    assert post_decision(client, "proposed", previous_status="accepted").status_code == 200
    assert post_decision(client, "accepted", **first).status_code == 200
    assert atlas.decisions() == []
