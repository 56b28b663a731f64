import csv
import io
import re
import zipfile

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontoatlas import Atlas, AtlasError
from ontoatlas.web.axiom_display import parse_syntax_tree, tokenize_axiom
from ontoatlas.web.pages import PAGES
from tests.atlases import write_ontology, write_parts_list
from tests.web.crawler import MARKUP, SCRIPT_IRI, crawl_pages, create_client


def get_page_name(url):
    return url.partition("?")[0].strip("./") or "overview"


def test_every_page_is_reachable_and_has_a_json_endpoint_in_openapi(explorer):
    openapi_paths, reached = explorer.get("/openapi.json").json()["paths"], set()
    for url, document in crawl_pages(explorer, max_per_kind=1):
        json_response = explorer.get("/" + document.xpath("//link[@rel='alternate']/@href")[0])
        assert document.findtext(".//title") == f"{json_response.json()['title']} · ontoatlas"
        assert json_response.url.path in openapi_paths
        reached.add(get_page_name(url))
    assert reached == set(PAGES)


def test_the_concatenated_pages_of_a_list_equal_the_library_rows(explorer, example_atlas):
    for name, rows in [
        ("regularities", example_atlas.regularities()),
        ("clusters", example_atlas.term_clusters()),
    ]:
        paged = []
        for number in range(1, len(rows) // 7 + 3):
            listing = explorer.get(f"/api/{name}?size=7&page={number}").json()["lists"][name]
            assert listing["total"] == len(rows) > 7
            paged += listing["rows"]
        assert paged == rows


def test_neo4j_gives_the_same_pages(example_atlas, explorer, examples, neo4j_uri, tmp_path):
    with Atlas(tmp_path / "atlas", neo4j_uri) as atlas, create_client(atlas) as in_neo4j:
        atlas.build(examples)
        for url, _ in crawl_pages(explorer, max_per_kind=1):
            # The attribute identifies the atlas directory.
            pages = (re.sub(r'data-atlas="\w+"', "", c.get(url).text) for c in (in_neo4j, explorer))
            assert next(pages) == next(pages), url
    with Atlas(tmp_path / "none", neo4j_uri) as atlas, create_client(atlas) as without_directory:
        for url, _ in crawl_pages(explorer, max_per_kind=1):
            assert without_directory.get(url).is_success, url
        with pytest.raises(AtlasError, match="read from the atlas directory, not from Neo4j"):
            atlas.joins("recipe", "farm")


def test_a_site_is_the_same_whether_or_not_workers_write_it(example_atlas, tmp_path, monkeypatch):
    def export_site(name, min_pages_for_pool):
        monkeypatch.setattr("ontoatlas.web.site._MIN_PAGES_FOR_POOL", min_pages_for_pool)
        written = example_atlas.export("site", tmp_path / name, "cafe")
        return {path.name: path.read_bytes() for path in written}

    assert export_site("here", 10**9) == export_site("by workers", 0)


def test_markup_in_names_is_escaped_on_every_page(hostile_atlas):
    with_markup = set()
    with create_client(hostile_atlas) as client:
        for url, document in crawl_pages(client, max_per_kind=1):
            assert document.xpath("//i | //*[@onclick or @style] | //style") == [], url
            assert document.xpath("//script[not(@src) or text()]") == [], url
            hrefs = document.xpath("//@href")
            assert [href for href in hrefs if href.lower().startswith("javascript")] == []
            if "{{7*7}}</i>" in document.text_content():
                with_markup.add(get_page_name(url))
        term = lxml.html.fromstring(client.get("/term", params={"id": SCRIPT_IRI}).text)
    assert term.findtext(".//h1").startswith(MARKUP)
    assert term.xpath("//span[@class='iri']/text()") == [SCRIPT_IRI]
    assert with_markup >= {"term", "search", "pattern", "template", "regularity", "candidates"}
    assert with_markup >= {"findings", "cluster", "community", "topic", "ontology"}


def test_markup_in_names_is_escaped_in_downloads_and_their_headers(hostile_atlas):
    with create_client(hostile_atlas) as client:
        query = f"MATCH (t:Term {{id: '{SCRIPT_IRI}'}}) RETURN t.label AS label"
        table = client.get("/api/console.csv", params={"q": query})
        files = client.get("/api/template.zip", params={"id": hostile_atlas.templates()[0]["id"]})
    _, (cell,) = csv.reader(io.StringIO(table.content.decode("utf-8-sig")))
    assert cell.startswith(f"'{MARKUP}")
    name = files.headers["content-disposition"].removeprefix('attachment; filename="')
    assert not set(name[:-1]) & set('"<>\r\n/;')
    assert "set-cookie" not in files.headers


@pytest.mark.parametrize("kind", ["dosdp", "robot"])
def test_a_download_contains_the_library_files(explorer, example_atlas, kind):
    template = example_atlas.templates()[0]["id"]
    response = explorer.get("/api/template.zip", params={"id": template, "kind": kind})
    with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    assert files == example_atlas.template_files(template, kind)


@pytest.mark.parametrize(
    ("url", "status", "expected"),
    [
        ("pattern?id=gone", 404, "no AxiomPattern"),
        ("patterns?ontology=bakry", 404, "did you mean bakery"),
        ("patterns?page=0", 422, "page"),
        ("term", 422, "id"),
        ("console?q=MATCH (n) DELETE n", 400, "DELETE"),
        ("console?q=RETURN 1&parameters=[1]", 400, "JSON object"),
        ("console?q=RETURN 1 AS a, 2 AS a", 400, "two columns are named a"),
        ("nowhere", 404, "Not Found"),
    ],
)
def test_an_invalid_request_is_explained_in_html_and_in_json(explorer, url, status, expected):
    page, json_response = explorer.get(f"/{url}"), explorer.get(f"/api/{url}")
    assert page.status_code == json_response.status_code == status
    assert expected in json_response.json()["error"]
    assert expected in lxml.html.fromstring(page.text).xpath("string(//*[@role='alert'])")


def test_an_empty_page_suggests_a_command(tmp_path):
    with Atlas(tmp_path / "atlas") as atlas, create_client(atlas) as client:
        atlas.build(write_parts_list(tmp_path / "parts.ttl"), only=["load"])
        for name in ["patterns", "templates", "regularities", "findings", "components", "topics"]:
            document = lxml.html.fromstring(client.get(f"/{name}").text)
            assert "ontoatlas build" in document.xpath("string(//*[@class='empty']//code)")
        atlas.remove("parts")
        assert "The atlas is empty" in client.get("/").text
        assert len(list(crawl_pages(client))) > 10


def fetch_totals(client):
    document = lxml.html.fromstring(client.get("/").text)
    return [total.text_content() for total in document.xpath("//nav[@class='totals']/a")]


def test_the_overview_distinguishes_no_results_from_a_stage_not_run(explorer, tmp_path):
    with Atlas(tmp_path / "atlas") as atlas, create_client(atlas) as client:
        atlas.build(write_parts_list(tmp_path / "parts.ttl"), only=["load"])
        totals = fetch_totals(client)
        assert client.get("/api/overview").json()["subject"]["findings"] is None
    assert totals[0] == "1ontology"
    assert sum(total.endswith("not mined") for total in totals) == 4
    assert not any("not mined" in total for total in fetch_totals(explorer))


def test_disjointness_axioms_are_listed_last(tmp_path):
    body = ":A a owl:Class ; owl:disjointWith :B ; rdfs:subClassOf :C ."
    with Atlas(tmp_path / "atlas") as atlas, create_client(atlas) as client:
        atlas.build(write_ontology(tmp_path / "abc.ttl", body), only=["load"])
        axioms = client.get("/api/term?id=A").json()["lists"]["axioms"]["rows"]
    assert [row["kind"] for row in axioms] == ["sub_class_of", "disjoint_classes"]


def test_the_console_shows_numbers_with_their_digits(explorer):
    page = explorer.get("/console?q=RETURN 999.7 AS a, 0.123456 AS b, [999.7] AS c")
    cells = lxml.html.fromstring(page.text).xpath("//table//td")
    assert [cell.text_content() for cell in cells] == ["999.7", "0.123456", "1000"]


def test_a_property_with_no_stated_range_is_drawn(tmp_path):
    body = """:Tart a owl:Class . :name a owl:DatatypeProperty ; rdfs:domain :Tart .
        :near a owl:ObjectProperty ; rdfs:domain :Tart ."""
    with Atlas(tmp_path / "atlas") as atlas, create_client(atlas) as client:
        atlas.build(write_ontology(tmp_path / "tarts.ttl", body), only=["components"])
        pages = [client.get("/community", params={"id": row["id"]}) for row in atlas.communities()]
    assert any("name: Literal" in page.text for page in pages)


def test_a_term_with_5000_children_is_paginated(tmp_path):
    body = "".join(f":Child{n:04} a owl:Class ; rdfs:subClassOf :Root .\n" for n in range(5000))
    with Atlas(tmp_path / "atlas") as atlas, create_client(atlas) as client:
        atlas.build(write_ontology(tmp_path / "wide.ttl", body), only=["load"])
        first = lxml.html.fromstring(client.get("/term?id=root").text)
        last = lxml.html.fromstring(client.get("/term?id=root&of=children&page=100").text)
    assert len(first.xpath("//*[@data-id]")) < 10
    assert "4,995 more" in first.xpath("string(//svg[@class='graph'])")
    assert len(first.xpath("//*[@id='children']//li")) == 50
    assert first.xpath("//a[@rel='next']/@href")[0].count("of=children&page=2") == 1
    assert last.xpath("//*[@id='children']//li/a/text()")[-1].endswith("Child4999")


def test_a_page_interrupted_by_a_build_reads_only_the_new_generation(tmp_path):
    class Interrupted(Atlas):
        def account(self, *arguments, **keywords):
            """The overview calls this after it has listed the ontologies."""
            if len(self.ontologies()) == 1:
                with Atlas(self.directory) as writer:
                    writer.build(write_parts_list(tmp_path / "second.ttl"), only=["load"])
            return super().account(*arguments, **keywords)

    with Interrupted(tmp_path / "atlas") as atlas, create_client(atlas) as client:
        atlas.build(write_parts_list(tmp_path / "first.ttl"), only=["load"])
        overview = client.get("/api/overview").json()
    files = overview["lists"]["ontologies"]["rows"]
    assert [row["id"] for row in files] == ["first", "second"]
    assert overview["subject"]["axioms"] == sum(row["logical_axioms"] for row in files)


def to_nested_tuple(node):
    return (
        (node.token.name, *map(to_nested_tuple, node.children))
        if node.children
        else node.token.name
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "?x EquivalentTo tart and ('has (and) \\'it\\'' some (not ?y))",
            ("EquivalentTo", "?x", ("and", "tart", ("some", "has (and) 'it'", ("not", "?y")))),
        ),
        (
            "?x SubClassOf inverse (p) min 2 {a, 'some'}",
            ("SubClassOf", "?x", ("min", ("inverse", "p"), "2", ("one of", "a", "some"))),
        ),
        (
            '?x SubClassOf age value "1.5"^^xsd:decimal',
            ("SubClassOf", "?x", ("value", "age", '"1.5"^^xsd:decimal')),
        ),
        (
            "?x SubClassOf age some xsd:integer[>= 18, < 65]",
            ("SubClassOf", "?x", ("some", "age", "xsd:integer[>= 18, < 65]")),
        ),
        ("?x SubClassOf size value -3", ("SubClassOf", "?x", ("value", "size", "-3"))),
        ("?x SubClassOf p max ?n", ("SubClassOf", "?x", ("max", "p", "?n"))),
        ("p min 2 SubClassOf p Self", ("SubClassOf", ("min", "p", "2"), ("Self", "p"))),
        (
            "?p o inverse (q) SubPropertyOf inverse (r)",
            ("SubPropertyOf", ("o", "?p", ("inverse", "q")), ("inverse", "r")),
        ),
        (
            "?x SubClassOf p some ?y (at least 2 times)",
            ("SubClassOf", "?x", ("some", "p", "?y"), "at least 2 times"),
        ),
        ("?x SubClassOf Class:a or 'b #c'", ("SubClassOf", "?x", ("or", "Class:a", "b #c"))),
        ("DisjointClasses: a, b, ?y", ("DisjointClasses:", ("with", "a", "b", "?y"))),
        ("a and (b", "a and (b"),
        ("Functional: ?p", ("Functional:", "?p")),
    ],
)
def test_manchester_syntax_is_drawn_as_its_syntax_tree(text, expected):
    assert "".join(token.text for token in tokenize_axiom(text)) == text
    assert to_nested_tuple(parse_syntax_tree(text)) == expected


LEXEMES = [*"(){}[],'\"?#<>\\ a1", " and ", " some ", " min ", "inverse ", " SubClassOf ", " o "]


@given(st.lists(st.sampled_from(LEXEMES), max_size=12).map("".join))
def test_any_text_is_highlighted_without_loss_and_has_a_tree(text):
    assert "".join(token.text for token in tokenize_axiom(text)) == text
    assert parse_syntax_tree(text).token.text or not text


def test_operation_ids_parameters_and_json_keys_are_stable(explorer):
    openapi = explorer.get("/openapi.json").json()
    operations = {path: next(iter(item.values())) for path, item in openapi["paths"].items()}
    assert {path: operation["operationId"] for path, operation in operations.items()} == {
        "/api/template.zip": "template_files_api_template_zip_get",
        "/api/console.csv": "console_csv_api_console_csv_get",
        "/api/sssom.tsv": "sssom_file",
        "/api/waivers": "waive_finding",
        "/api/answer.csv": "answer_csv",
        "/api/community.ttl": "community_owl",
        "/api/patch": "create_patch",
        "/api/fixes.zip": "fix_files",
        "/api/decisions": "decide_api_decisions_post",
        **{f"/api/{name}": name.replace("-", "_") for name in PAGES},
    }
    parameters = {parameter["name"] for parameter in operations["/api/term"]["parameters"]}
    assert parameters == {"id", "ontology", "inferred", "part_of", "of", "page", "size"}
    content = explorer.get("/api/schema").json()
    assert set(content) == {"title", "subject", "lists"}
    listing_keys = {"name", "total", "page", "pages", "size", "columns", "rows", "notes"}
    assert set(content["lists"]["nodes"]) == listing_keys
