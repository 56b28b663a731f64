"""The Cypher console and the schema page."""

from urllib.parse import parse_qs, urlencode, urlsplit

import lxml.html
import pytest
from playwright.sync_api import expect

from ontoatlas import Atlas
from tests.atlases import write_ontology
from tests.web.crawler import create_client, run_server


def fetch_page(client, query):
    response = client.get("/console", params={"q": query})
    assert response.status_code < 500
    return lxml.html.fromstring(response.text)


def check_edge_directions(directory, neo4j_uri):
    body = ":A a owl:Class ; rdfs:subClassOf :B . :B rdfs:subClassOf :C ."
    with Atlas(directory / "atlas", neo4j_uri) as atlas, create_client(atlas) as client:
        atlas.build(write_ontology(directory / "abc.ttl", body), only=["load"], jobs=1)
        for query in [
            "MATCH (a)-[edge:SUBCLASS_OF]->(b) RETURN a, edge, b",
            "MATCH (a)-[edge:SUBCLASS_OF]-(b) RETURN edge, b, a",
            "MATCH path = ()<-[:SUBCLASS_OF*2]-() RETURN path",
            "MATCH path = ()<-[:SUBCLASS_OF*2]-() RETURN relationships(path), nodes(path)",
        ]:
            rows = client.get("/api/console", params={"q": query}).json()["lists"]["graph"]["rows"]
            edges = sorted(row["source"]["id"][-1] + row["target"]["id"][-1] for row in rows)
            assert edges == ["AB", "BC"], query
            graph = fetch_page(client, query).xpath("//div[@class='canvas']/svg")[0]
            assert len(graph.xpath(".//*[contains(@class, 'edge')]//polygon")) == 2
            links = graph.xpath(".//a/@href")
            assert sorted(client.get(f"/api/{link}").json()["title"][-1] for link in links) == [
                *"ABC"
            ]


def test_a_result_is_drawn_with_the_stored_directions_and_linked_nodes(tmp_path):
    check_edge_directions(tmp_path, None)


def test_a_result_is_drawn_in_the_same_way_on_neo4j(tmp_path, neo4j_uri):
    check_edge_directions(tmp_path, neo4j_uri)


def test_what_the_graph_omits_is_counted(explorer):
    text = fetch_page(
        explorer, "MATCH ()-[edge:SUBCLASS_OF]->() RETURN edge LIMIT 3"
    ).text_content()
    assert "lacks one of their nodes: 3" in text
    assert (
        "140 more nodes" in fetch_page(explorer, "MATCH (t:Term) RETURN t LIMIT 200").text_content()
    )


@pytest.mark.parametrize(
    "value", ["1", "{_label: 'Term'}", "{_label: [1], id: 'a'}", "{_type: ''}"]
)
def test_a_value_that_is_no_node_is_not_in_the_graph(explorer, value):
    query = f"RETURN {value} AS value"
    assert len(fetch_page(explorer, query).xpath("//tbody/tr")) == 1
    assert explorer.get("/api/console", params={"q": query}).json()["lists"]["graph"]["rows"] == []


@pytest.mark.parametrize(
    ("query", "token", "corrected_query"),
    [
        ("MATCH (t:Trem) RETURN t", "Trem", "MATCH (t:Term) RETURN t"),
        (
            "MATCH (t:Term)\r\nRETURN '😀', t.lable",
            "lable",
            "MATCH (t:Term)\r\nRETURN '😀', t.label",
        ),
        ("RETURN toLwer('A')", "toLwer", "RETURN toLower('A')"),
        ("MATCH (t) DELETE t", "DELETE", None),
        ("RETURN 1 +", " ", None),
    ],
)
def test_an_error_marks_its_token_and_links_to_the_correction(
    explorer, query, token, corrected_query
):
    (alert,) = fetch_page(explorer, query).xpath("//*[@role='alert']")
    assert alert.xpath(".//mark/text()") == [token]
    queries = [parse_qs(urlsplit(href).query)["q"][0] for href in alert.xpath(".//a/@href")]
    assert queries == ([corrected_query] if corrected_query else [])


@pytest.fixture(scope="module")
def console_page(browser, example_atlas):
    errors = []
    with run_server(example_atlas.directory) as url, browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.goto(url.replace("?", "console?"))
        yield page
    assert errors == []


def open_console(page, **arguments):
    page.goto(f"{page.url.partition('?')[0]}?{urlencode(arguments)}")
    return page.get_by_label("Cypher")


def test_a_query_is_completed_highlighted_run_and_recalled(console_page):
    page, editor = console_page, open_console(console_page)
    editor.focus()
    for text, expected_options in [
        ("mat", ["MATCH"]),
        (" (o:On", ["Ontology"]),
        (")-[:", ["DEFINES", "MENTIONS", "USES", "HAS_COMMUNITY"]),
        ("]->(t:Term {la", ["label"]),
        (": 'apple tart'}) RETURN t.ki", ["kind"]),
    ]:
        page.keyboard.insert_text(text)
        expect(page.locator("#completions > *")).to_contain_text(expected_options)
        expect(page.locator("#completions > *")).to_have_count(len(expected_options))
        page.keyboard.press("Tab")
    query = "MATCH (o:Ontology)-[:DEFINES]->(t:Term {label: 'apple tart'}) RETURN t.kind"
    expect(editor).to_have_value(query)
    expect(page.locator(".cypher-editor .cypher-label")).to_have_text(
        ["Ontology", "DEFINES", "Term"]
    )
    expect(page.locator(".cypher-editor .cypher-keyword")).to_have_text(["MATCH", "RETURN"])
    page.keyboard.press("Control+Enter")
    expect(page.locator(".result td")).to_have_text("class")
    open_console(page, q="MATCH (t:Trem) RETURN t")
    expect(page.locator(".cypher-error")).to_have_text("Trem")
    page.locator("#history summary").click()
    page.locator("#history a").first.click()
    expect(editor).to_have_value(query)


def download_csv(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    return download.value.path().read_text("utf-8-sig")


def test_the_download_has_the_current_fields_and_shows_its_failure(console_page):
    page, editor = console_page, open_console(console_page, q="RETURN 1 AS old")
    editor.fill("RETURN 2 AS new")
    assert download_csv(page) == "new\n2\n"
    editor.fill("RETURN 1 / 0")
    page.get_by_role("button", name="Download CSV").click()
    expect(page.get_by_role("alert")).to_contain_text("division by zero")
    open_console(page, q="term-axioms")
    page.get_by_label("$term").fill("apple tart")
    page.keyboard.press("Escape")
    assert "'has filling' some apple" in download_csv(page)
