"""The main user workflows in Chromium. Any error in the browser console fails a test."""

import re
import shutil
from urllib.parse import urlencode

import lxml.html
import pytest
from playwright.sync_api import expect

from tests.web.crawler import MARKUP, crawl_pages, run_server


@pytest.fixture
def page(browser):
    errors = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
        yield page
    assert errors == []


@pytest.fixture(scope="module")
def question(example_atlas):
    return next(row for row in example_atlas.questions() if not row["mapped"])


@pytest.fixture(scope="module")
def printed_url(example_atlas, question, tmp_path_factory):
    """The URL of a server with a copy of the atlas, and data with one solution of `question`."""
    directory = tmp_path_factory.mktemp("served")
    shutil.copytree(example_atlas.directory, directory / "atlas")
    graph = question["graph"]
    triples = [f"<urn:{node['id']}> a <{node['type']}> ." for node in graph["nodes"]]
    triples += [
        f"<urn:{edge['source']}> <{edge['predicate']}> <urn:{edge['target']}> ."
        for edge in graph["edges"]
    ]
    (directory / "data.ttl").write_text("\n".join(triples))
    with run_server(directory / "atlas", "--data", directory / "data.ttl") as url:
        yield url


@pytest.fixture
def site(page, printed_url):
    """The base URL of the server, after `page` has exchanged the printed token for a cookie."""
    page.goto(printed_url)
    assert page.url == printed_url.partition("?")[0]
    return page.url


def test_incremental_search_leads_to_a_finding_and_a_download(page, site):
    page.goto(site)
    page.keyboard.press("/")
    page.keyboard.type("bluebery tart")
    expect(page.get_by_role("option").first).to_contain_text("blueberry tart")
    page.wait_for_load_state("networkidle")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("blueberry tart")
    expect(page.locator(".change.add")).to_contain_text("'has filling' some blueberry")

    page.get_by_role("link", name="wrong property").click()
    page.locator("#examples").get_by_role("link", name="apple tart").click()
    page.locator("#patterns a").first.click()
    expect(page.locator(".graph .node").first).to_contain_text("EquivalentTo")
    with page.expect_download() as download:
        page.get_by_role("link", name="DOSDP").first.click()
    assert download.value.suggested_filename.endswith("-dosdp.zip")
    page.locator(".graph a", has_text="has filling").click()
    expect(page.locator("h1")).to_have_text("has filling")


def test_lists_work_from_the_keyboard(page, site):
    page.goto(f"{site}regularities?size=5")
    page.keyboard.press("]")
    expect(page.locator(".pager")).to_contain_text("6–10 of")
    page.wait_for_load_state()
    second = page.locator("tbody a").nth(1).inner_text()
    for key in "jjjk":
        page.keyboard.press(key)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(second)


def test_the_matrix_links_to_an_implementation(page, site):
    page.goto(f"{site}component-matrix")
    row = page.locator(".matrix tbody tr").first
    name, marks = row.locator("th a").inner_text(), row.locator("td a").count()
    row.locator("th a").click()
    expect(page.locator("h1")).to_have_text(name)
    assert page.locator(".cards .graph").count() >= marks > 1
    page.locator(".cards h3 a").first.click()
    expect(page.locator("#axioms li").first).to_be_visible()


def test_a_diagram_zooms_pans_and_filters(page, site):
    page.goto(f"{site}topics")
    page.locator("tbody a").first.click()
    page.wait_for_load_state()
    graph, canvas = page.locator(".graph"), page.locator(".canvas")
    width = graph.bounding_box()["width"]
    for _ in range(6):
        canvas.press("+")
    assert graph.bounding_box()["width"] > 3 * width
    canvas.evaluate("box => box.scrollTo(0, 0)")
    corner = graph.bounding_box()
    page.mouse.move(corner["x"] + 200, corner["y"] + 2)
    page.mouse.down()
    page.mouse.move(corner["x"] + 100, corner["y"] + 2, steps=4)
    page.mouse.up()
    assert graph.bounding_box()["x"] == pytest.approx(corner["x"] - 100, abs=2)

    page.locator("#questions a").first.focus()
    assert 0 < page.locator(".node.dimmed").count() < page.locator(".node").count()
    target_node = page.locator(".node.keyword").first
    page.get_by_label("Filter the diagram").fill(target_node.locator("text").text_content())
    expect(target_node).not_to_have_class(re.compile("dimmed"))
    assert page.locator(".node.dimmed").count() > 0


def test_a_question_is_run_edited_and_highlighted(page, site, question):
    page.goto(f"{site}question?{urlencode({'id': question['id']})}")
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".result tbody tr")).to_have_count(1)
    page.wait_for_load_state()
    expect(page.locator(".node.dimmed")).to_have_count(0)
    edge = question["graph"]["edges"][0]
    page.get_by_label("SPARQL").fill(f"SELECT ?s WHERE {{ ?s <{edge['predicate']}> ?o }}")
    expect(page.locator(".node.highlighted text").first).to_have_text(edge["label"])
    assert page.locator(".node.dimmed").count() > 0
    page.keyboard.press("Control+Enter")
    expect(page.locator(".result th")).to_have_text(["s"])
    expect(page.locator(".result td").first).to_have_text(f"urn:{edge['source']}")


def test_candidates_are_decided_from_the_keyboard_and_persisted(page, site):
    page.goto(f"{site}candidates")
    for key in "jarau":
        page.keyboard.press(key)
    page.keyboard.press("j")
    page.keyboard.press("r")
    pairs = page.locator(".pair")
    expect(pairs.nth(3)).to_have_attribute("data-status", "rejected")
    page.reload()
    statuses = [pairs.nth(index).get_attribute("data-status") for index in range(5)]
    assert statuses == ["accepted", "rejected", "proposed", "rejected", "proposed"]
    page.get_by_role("link", name="Decided 3").click()
    expect(pairs).to_have_count(3)


def test_a_decision_without_the_token_is_saved_when_the_token_is_renewed(browser, printed_url):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(printed_url.replace("?", "candidates?"))
        page.wait_for_load_state("networkidle")
        pair = page.locator(".pair[data-status=proposed]").first
        expected_count = page.locator(".pair[data-status=proposed]").count()
        context.clear_cookies()
        pair.locator("button[value=accepted]").click()
        expect(page.locator("#review-error")).to_contain_text("needs its token")
        expect(page.locator(".pair[data-unsaved]")).to_have_count(1)
        page.goto(printed_url.replace("?", "candidates?"))
        expect(page.locator(".pair[data-unsaved]")).to_have_count(0)
        expect(page.locator(".pair[data-status=proposed]")).to_have_count(expected_count - 1)


def test_the_path_form_shows_the_path_between_two_terms(page, site):
    page.goto(f"{site}path")
    page.get_by_label("From").fill("apple tart")
    page.get_by_label("To", exact=True).fill("http://example.org/bakery/Apple")
    page.keyboard.press("Enter")
    expect(page.locator("#steps tbody tr")).to_contain_text("has filling")
    expect(page.locator(".edge text")).to_contain_text("has filling")


def test_the_console_runs_a_named_query_then_its_edited_text(page, site):
    page.goto(f"{site}queries")
    page.get_by_label("Filter the queries").fill("term-axioms")
    page.locator("section a:visible").first.click()
    page.get_by_label("$term").fill("apple tart")
    page.keyboard.press("Enter")
    expect(page.locator(".result")).to_contain_text("'has filling' some apple")
    page.get_by_role("link", name="Edit the Cypher").click()
    expect(page.get_by_label("Cypher")).to_contain_text("HAS_AXIOM")
    expect(page.locator(".result")).to_contain_text("'has filling' some apple")
    page.get_by_label("Cypher").fill("MATCH (o:Ontology) RETURN count(o) AS files")
    page.get_by_label("Parameters").fill("")
    page.get_by_label("Cypher").press("Control+Enter")
    expect(page.locator(".result td")).to_have_text("4")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert download.value.path().read_text("utf-8-sig") == "files\n4\n"


def test_no_page_is_wider_than_a_phone(page, site, explorer):
    page.set_viewport_size({"width": 375, "height": 700})
    for url, _ in crawl_pages(explorer, max_per_kind=1):
        page.goto(site + url[1:])
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, url


def test_scripts_escape_markup_in_names(page, hostile_atlas):
    with run_server(hostile_atlas.directory) as url:
        page.goto(url)
        page.get_by_label("Search terms").fill("apple tart")
        expect(page.get_by_role("option").first).to_contain_text(MARKUP)
        expect(page.locator("i")).to_have_count(0)
        page.get_by_role("option").first.click()
        expect(page.locator("h1")).to_contain_text(MARKUP)
        expect(page.locator("i")).to_have_count(0)


def test_the_static_site_works_from_disk_and_has_no_dead_link(page, hostile_atlas, tmp_path):
    hostile_atlas.export("site", tmp_path)
    for path in tmp_path.glob("*.html"):
        document = lxml.html.fromstring(path.read_text("utf-8"))
        assert document.xpath("//i | //form") == []
        for link in document.xpath("//@href | //@src"):
            assert link.startswith("http") or (tmp_path / link.partition("#")[0]).exists(), link

    page.goto((tmp_path / "index.html").as_uri())
    expect(page.locator(".top")).to_have_css("display", "flex")
    page.get_by_role("link", name="Index").click()
    page.wait_for_load_state()
    page.get_by_label("Filter the index").fill("EquivalentTo")
    page.locator("section a:visible").first.click()
    expect(page.locator(".diagram .controls").first).to_be_attached()


def test_the_site_of_one_ontology_excludes_other_ontologies(example_atlas, tmp_path):
    pages = [
        path for path in example_atlas.export("site", tmp_path, "cafe") if path.suffix == ".html"
    ]
    text = "".join(
        path.read_text("utf-8") for path in pages if path.name.startswith(("pattern", "find"))
    )
    assert "hazelnut latte" in text
    assert "blueberry tart" not in text
