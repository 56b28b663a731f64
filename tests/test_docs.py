import re
import shutil
from itertools import takewhile

import pytest
from typer.main import get_command

from ontoatlas import Atlas
from ontoatlas.cli import app
from ontoatlas.export import KINDS
from scripts.write_reference import DOCS, PAGES, render_page
from tests.atlases import ROOT
from tests.manual import (
    extract_blocks,
    extract_examples,
    find_missing_line,
    run_examples,
    strip_blocks,
)

README = ROOT / "README.md"
MANUAL = {page: page.read_text(encoding="utf-8") for page in [README, *sorted(DOCS.glob("*.md"))]}
HAND_WRITTEN = "\n".join(text for page, text in MANUAL.items() if page.name not in PAGES)
RECIPES = [
    pytest.param(query, id=f"{page.stem}-{number}")
    for page, text in MANUAL.items()
    for number, query in enumerate((b.text for b in extract_blocks(text) if b.tag == "cypher"), 1)
]


def parametrize_pages(predicate=lambda text: True):
    pages = [page for page, text in MANUAL.items() if predicate(text)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


def is_serverless(example):
    return "NEO4J_URI" not in example.code


@pytest.fixture(scope="module")
def built_atlas(tmp_path_factory, examples):
    with Atlas(tmp_path_factory.mktemp("manual") / "atlas") as atlas:
        atlas.build(examples, jobs=1)
        yield atlas


@pytest.fixture
def working_directory(page, built_atlas, examples, tmp_path, monkeypatch):
    """Enter a directory with `examples`, and with a built atlas for every page but the README."""
    (tmp_path / "examples").symlink_to(examples)
    if page != README:
        shutil.copytree(built_atlas.directory, tmp_path / "atlas")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


@parametrize_pages(extract_examples)
def test_the_examples_run_and_print_what_is_shown(page, working_directory):
    run_examples(takewhile(is_serverless, extract_examples(MANUAL[page])))


@parametrize_pages(lambda text: not all(map(is_serverless, extract_examples(text))))
def test_the_examples_for_neo4j_run_there(page, working_directory, neo4j_uri, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", neo4j_uri)
    run_examples(extract_examples(MANUAL[page]))


@pytest.mark.parametrize("query", RECIPES)
def test_a_recipe_returns_rows(query, built_atlas):
    assert built_atlas.query(query)


def test_the_recipes_give_the_same_rows_on_neo4j(built_atlas, examples, neo4j_uri, tmp_path):
    with Atlas(shutil.copytree(built_atlas.directory, tmp_path / "atlas"), neo4j_uri) as served:
        served.build(examples, jobs=1)
        for recipe in RECIPES:
            assert served.query(*recipe.values) == built_atlas.query(*recipe.values), recipe.id


@pytest.mark.parametrize(
    ("shown", "missing"),
    [
        ("a   1\n\nc …", None),
        ("a 2", "a 2"),
        ("a", "a"),
        ("b 2\na 1", "a 1"),
        ("… 4", "… 4"),
    ],
)
def test_expected_output_must_match_complete_lines_in_order(shown, missing):
    assert find_missing_line(shown, "a 1\nb 2\nc 3\n") == missing


@parametrize_pages()
def test_each_block_has_a_tag_that_says_whether_it_runs(page):
    assert [block.text for block in extract_blocks(MANUAL[page]) if not block.tag] == []
    assert re.findall(r"\n\n {4}(\S.*)", strip_blocks(MANUAL[page])) == []


def test_each_command_is_in_a_hand_written_page():
    commands = get_command(app).commands
    assert [c for c in commands if not re.search(rf"(ontoatlas |`){c}[ `\n]", HAND_WRITTEN)] == []


def test_each_kind_of_export_is_in_a_hand_written_page():
    described = re.findall(r"(?:export |\n\| `)([\w-]+)", HAND_WRITTEN)
    assert [kind for kind in KINDS if kind not in described] == []


@pytest.mark.parametrize("name", PAGES)
def test_a_generated_reference_page_is_up_to_date(name):
    assert MANUAL[DOCS / name] == render_page(name), "run python scripts/write_reference.py"


def list_anchors(page):
    """Return the anchors that GitHub generates from the headings of `page`."""
    headings = re.findall(r"^#+ (.*)", strip_blocks(page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_valid_link(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in list_anchors(target))


@parametrize_pages()
def test_internal_links_resolve(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", strip_blocks(MANUAL[page]))
    assert [link for link in links if not is_valid_link(link, page)] == []


def test_the_readme_links_to_every_page():
    assert [p.name for p in DOCS.glob("*.md") if f"(docs/{p.name})" not in MANUAL[README]] == []
