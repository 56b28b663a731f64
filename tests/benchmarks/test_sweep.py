"""The sweep must discover a new query, method, page or command by itself."""

import pytest
from typer.main import get_command

from benchmarks import sweep_requests
from ontoatlas import Atlas
from ontoatlas.cli import app
from ontoatlas.cypher import list_query_names
from ontoatlas.web.pages import PAGES


@pytest.fixture(scope="module")
def samples(examples, tmp_path_factory):
    with Atlas(tmp_path_factory.mktemp("swept") / "atlas") as atlas:
        atlas.build(examples, jobs=1)
        yield sweep_requests.Samples(atlas)


def get_names(requests):
    return {request.name for request in requests}


def test_every_query_page_and_reading_command_has_arguments(samples):
    assert get_names(sweep_requests.list_query_requests(samples)) == set(list_query_names())
    assert get_names(sweep_requests.list_page_requests(samples)) == set(PAGES)
    assert get_names(sweep_requests.list_method_requests(samples)) >= {
        "joins",
        "path",
        "template_files",
    }
    assert set(get_command(app).commands) - get_names(
        sweep_requests.list_command_requests(samples)
    ) == {
        *("build", "remove", "accept", "reject", "undecide"),
        *("serve", "export", "check", "align", "reason"),
        *("mcp", "map", "fix", "diff"),
    }
