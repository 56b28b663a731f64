"""By default, `serve` gives other users of the machine no more than the file system does."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from ontoatlas import Atlas
from tests.atlases import write_parts_list

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX mode bits")

DECISION = {"subject": "part 1", "object": "part 2", "status": "rejected"}


@pytest.fixture
def public_atlas():
    """A world-readable atlas; pytest's own temporary directories are private."""
    previous_umask = os.umask(0o022)
    directory = Path(tempfile.mkdtemp(dir="/tmp"))
    directory.chmod(0o755)
    with Atlas(directory / "atlas") as atlas:
        atlas.build(write_parts_list(directory / "car.ttl"), only="load")
        atlas.reject("part 2", "part 3")
        yield atlas
    os.umask(previous_umask)
    shutil.rmtree(directory)


@pytest.fixture
def start_server(monkeypatch):
    """Returns a function that runs `Atlas.serve` in process, and returns a client and the token."""
    started = []
    monkeypatch.delenv("ONTOATLAS_TOKEN", raising=False)
    monkeypatch.setattr("ontoatlas.web.startup.run_server", lambda *args: started.append(args))

    def start_in_process(atlas, **options):
        atlas.serve(**options)
        app, _, _, token, _ = started.pop()
        return TestClient(app, base_url="http://127.0.0.1"), token

    return start_in_process


def assert_read_needs_token(client, token):
    assert client.get("/api/queries").status_code == 401
    assert client.get(f"/api/queries?token={token}").status_code == 200


def test_a_world_readable_atlas_needs_the_token_only_for_writes(public_atlas, start_server):
    client, token = start_server(public_atlas)
    assert client.get("/api/overview").status_code == 200
    for headers in [{}, {"Authorization": "Bearer wrong"}]:
        response = client.post("/api/decisions", json=DECISION, headers=headers)
        assert (response.status_code, "token" in response.json()["error"]) == (401, True)
    assert len(public_atlas.decisions()) == 1

    bearer = {"Authorization": f"Bearer {token}"}
    assert client.post("/api/decisions", json=DECISION, headers=bearer).status_code == 200
    assert len(public_atlas.decisions()) == 2
    undo = DECISION | {"status": "proposed"}
    assert client.post(f"/api/decisions?token={token}", json=undo).status_code == 200
    assert len(public_atlas.decisions()) == 1
    assert client.get("/api/overview").status_code == 200


@pytest.mark.parametrize(
    ("pattern", "mode"),
    [
        (".", 0o750),
        ("atlas", 0o700),
        ("atlas", 0o705),
        ("atlas/manifest.json", 0o640),
        ("atlas/decisions.sssom.tsv", 0o600),
        ("atlas/tables", 0o700),
        ("atlas/tables/*/Term.parquet", 0o600),
    ],
)
def test_a_private_path_makes_reads_need_the_token(public_atlas, start_server, pattern, mode):
    parent = public_atlas.directory.parent
    (parent if pattern == "." else next(parent.glob(pattern))).chmod(mode)
    assert_read_needs_token(*start_server(public_atlas))


def test_a_chmod_applies_to_a_running_server(public_atlas, start_server):
    client, token = start_server(public_atlas)
    assert client.get("/api/queries").status_code == 200
    public_atlas.directory.chmod(0o700)
    assert_read_needs_token(client, token)


def test_private_waivers_make_reads_need_the_token(public_atlas, start_server):
    client, token = start_server(public_atlas)
    path = public_atlas.directory.with_name("car.waivers.txt")
    path.write_text("* * A confidential reason.\n")
    assert client.get("/api/findings?waived=true").status_code == 200
    path.chmod(0o600)
    assert_read_needs_token(client, token)


def test_a_symlink_to_a_private_directory_is_private(public_atlas, start_server, tmp_path):
    tmp_path.chmod(0o700)
    link = public_atlas.directory.with_name("link")
    link.symlink_to(shutil.copytree(public_atlas.directory, tmp_path / "atlas"))
    with Atlas(link) as atlas:
        assert_read_needs_token(*start_server(atlas))


def test_other_sources_and_explicit_options_make_reads_need_the_token(public_atlas, start_server):
    data_path = public_atlas.directory.with_name("car.ttl")
    data_path.chmod(0o600)
    for options in [
        {"data": [data_path]},
        {"endpoint": "http://127.0.0.1/never-requested"},
        {"token": "sixteen-letters-or-more"},
        {"allow_hosts": ["atlas.example"]},
    ]:
        assert_read_needs_token(*start_server(public_atlas, **options))


def test_reads_from_neo4j_need_the_token(public_atlas, start_server, neo4j_uri):
    with Atlas(public_atlas.directory, neo4j_uri) as atlas:
        atlas.build()
        assert_read_needs_token(*start_server(atlas))
