"""Choosing ontologies and integrating datasets: diagrams, the matrix, joins, paths and the site."""

import csv
import io
from urllib.parse import unquote, urlencode

import lxml.html
import pyoxigraph
import pytest
from playwright.sync_api import expect

from ontoatlas import Atlas
from ontoatlas.web.app import build_url
from ontoatlas.web.diagrams import DiagramRenderer
from tests.web.crawler import run_server


def fetch_document(client, path, **parameters):
    return lxml.html.fromstring(client.get(path, params=parameters).text)


@pytest.fixture(scope="module")
def join(example_atlas):
    return next(row for row in example_atlas.joins("recipe", "farm") if not row["mapped"])


@pytest.fixture(scope="module")
def site(example_atlas, join, tmp_path_factory):
    """The URL of a server whose data has one solution of `join`."""
    graph, path = join["graph"], tmp_path_factory.mktemp("data") / "data.ttl"
    triples = [f"<urn:{node['id']}> a <{node['type']}> ." for node in graph["nodes"]]
    triples += [
        f"<urn:{e['source']}> <{e['predicate']}> <urn:{e['target']}> ." for e in graph["edges"]
    ]
    path.write_text("\n".join(triples))
    with run_server(example_atlas.directory, "--data", path) as url:
        yield url


@pytest.fixture
def page(browser, site):
    errors = []
    with browser.new_context(base_url=site, viewport={"width": 1280, "height": 500}) as context:
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.goto(site)
        yield page
    assert errors == []


def test_the_matrix_marks_and_totals_equal_the_communities(explorer, example_atlas):
    document, communities = (
        fetch_document(explorer, "/component-matrix"),
        example_atlas.communities(),
    )
    ontologies = document.xpath("//thead//span/@title")
    for row in document.xpath("//table[@class='matrix']/tbody/tr"):
        total, *cells = row.findall("td")
        expected = [c["ontology"] for c in communities if c["component"] == row.findtext("th/a")]
        counts = [int(cell.text_content() or len(cell)) for cell in cells]
        assert counts == [expected.count(ontology) for ontology in ontologies]
        assert int(total.text) == len(set(expected))
    assert [int(cell.text_content()) for cell in document.xpath("//tfoot//td")] == [
        len(example_atlas.components(ontology)) for ontology in [None, *ontologies]
    ]


def test_needs_rank_the_matrix_whose_headings_stay_visible(page, example_atlas):
    page.goto("component-matrix")
    page.locator(".matrix tbody tr").last.scroll_into_view_if_needed()
    frame = page.locator(".matrix-frame")
    assert frame.evaluate("frame => frame.scrollTop") > 0
    heading = page.locator(".matrix thead th").first
    assert heading.bounding_box()["y"] == pytest.approx(frame.bounding_box()["y"], abs=1)

    page.get_by_label("Filter the components").fill("event")
    expect(page.locator(".matrix tbody th a:visible")).to_have_text(["Event"])
    page.get_by_label("I need Event").check()
    page.get_by_label("Needs, separated by commas").fill("latte, farm")
    page.get_by_role("button", name="Rank the ontologies").click()
    ranking = example_atlas.cover_needs(["latte", "farm", "Event"])
    names = [" + ".join(row["ontologies"]) for row in ranking]
    expect(page.locator("#ranking tbody td:first-child")).to_have_text(names)
    expect(page.locator(".matrix thead th").nth(1)).to_have_text(
        next(n for n in names if "+" not in n)
    )
    expect(page.get_by_label("I need Event")).to_be_checked()


def test_implementations_of_two_components_are_compared_and_downloaded(page, example_atlas):
    component = example_atlas.components()[0]
    first, second, *_ = example_atlas.implementations(component["id"])
    page.goto(build_url("component", id=component["id"]))
    for index in (0, 1):
        page.locator(".cards input").nth(index).check()
    page.get_by_role("button", name="Compare the selected").click()
    page.get_by_label("Find other implementations").fill("event")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Matching implementations")).to_be_visible()
    third = example_atlas.components(like="event")[0]
    page.locator(".terms input").first.check()
    page.get_by_role("button", name="Update").click()
    expect(page.locator(".cards h3 + span")).to_have_text(
        [r["label"] for r in (first, second, third)]
    )

    with page.expect_download() as download:
        page.get_by_role("link", name="Download OWL").last.click()
    triples = pyoxigraph.parse(download.value.path().read_bytes(), pyoxigraph.RdfFormat.TURTLE)
    terms = example_atlas.query("community-terms", community=third["id"])
    assert {triple.subject.value for triple in triples} >= {row["term"] for row in terms}


def test_a_hierarchy_collapses_and_its_filter_reveals_a_match(page):
    page.goto("topic-hierarchy")
    page.get_by_role("button", name="Collapse all").click()
    topic = page.locator(".tree details a").last
    expect(topic).to_be_hidden()
    page.get_by_label("Filter the topics").fill(topic.text_content())
    expect(topic).to_be_visible()


def test_a_join_is_run_edited_and_downloaded(page, join):
    page.goto("joins?source=recipe&target=farm")
    page.locator("article", has_text=join["text"]).get_by_role(
        "link", name="Edit and run"
    ).first.click()
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".result tbody tr")).to_have_count(1)
    page.wait_for_load_state()

    edge = join["graph"]["edges"][0]
    page.get_by_label("SPARQL").fill(f"SELECT ?s {{ ?s <{edge['predicate']}> ?o }}")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    rows = csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert list(rows) == [["s"], [f"urn:{edge['source']}"]]
    page.get_by_label("SPARQL").fill("SELECT ?s { ?s e:p ?o }")
    page.get_by_role("button", name="Download CSV").click()
    expect(page.get_by_role("alert")).to_contain_text("the prefix e: is not declared")


def test_an_ambiguous_name_is_chosen_by_a_click_and_shown_as_a_label(page, example_atlas):
    terms = example_atlas.find_terms("plum")
    page.goto(f"path?{urlencode({'source': 'plum', 'target': terms[0]['id']})}")
    expect(page.locator("#source_terms tbody tr")).to_have_count(len(terms))
    page.locator("#source_terms tbody a").last.click()
    expect(page.get_by_label("From")).to_have_value(terms[-1]["label"])
    page.wait_for_load_state()
    page.get_by_label("through general terms").check()
    page.get_by_role("button", name="Find the path").click()
    page.wait_for_url("**hubs=true*")
    assert f"source={terms[-1]['id']}&" in unquote(page.url)
    expect(page.locator("#steps")).to_be_visible()


def test_a_diagram_fits_a_phone(page, example_atlas):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(build_url("topic", id=example_atlas.topics()[0]["id"]))
    box = page.locator(".graph").bounding_box()
    assert 0 < box["x"] < box["x"] + box["width"] < 390


def test_a_fragment_is_drawn_with_its_subclass_edges(explorer, example_atlas):
    community = next(row for row in example_atlas.communities() if row["component"] == "Event")
    svg = fetch_document(explorer, "/community", id=community["id"]).xpath("//svg[@class='graph']")[
        0
    ]
    node_ids = svg.xpath(".//@data-id")
    ends = svg.xpath(".//*[@class='edge subclass']/@data-ends")
    members = {
        row["term"] for row in example_atlas.query("community-terms", community=community["id"])
    }
    edges = example_atlas.query(
        "MATCH (a:Term)-[:SUBCLASS_OF]->(b:Term) RETURN a.id AS a, b.id AS b"
    )
    expected = {(row["a"], row["b"]) for row in edges if {row["a"], row["b"]} <= members}
    assert (
        {tuple(node_ids[int(index)] for index in pair.split()) for pair in ends}
        == expected
        != set()
    )


def test_a_concept_of_two_datasets_joins_their_predicates_in_a_topic_graph():
    def create_row(dataset, subject, object_):
        subjects, objects = (
            [{"concept": n, "id": f"urn:{n}", "label": n, "generic": False}]
            for n in (subject, object_)
        )
        row = {"predicate": dataset, "label": "name", "dataset": dataset, "core": True}
        return row | {
            "subjects": subjects,
            "objects": objects,
            "more_subjects": 0,
            "more_objects": 0,
        }

    rows = [create_row("kegg", "Pathway", "Drug"), create_row("sider", "Drug", "Effect")]
    svg = lxml.html.fragments_fromstring(DiagramRenderer(build_url).draw_topic(rows, []))[0]
    texts = [text.text_content() for text in svg.iter("text")]
    assert sorted(texts) == ["Drug", "Effect", "Pathway", "kegg", "name", "name", "sider"]


def test_a_topic_graph_adds_a_generic_concept_only_if_it_links_datasets():
    def create_row(predicate, dataset, *names):
        objects = [
            {"concept": n, "id": f"urn:{n}", "label": n, "generic": n == "Resource"} for n in names
        ]
        row = {"predicate": predicate, "label": predicate, "dataset": dataset, "core": True}
        return row | {"subjects": [], "objects": objects, "more_subjects": 0, "more_objects": 0}

    rows = [
        create_row(name, dataset, "Resource", name.upper()) for name, dataset in ("p1", "q1", "r2")
    ]
    svg = lxml.html.fragments_fromstring(DiagramRenderer(build_url).draw_topic(rows, []))[0]
    labels = svg.xpath(".//g[@data-id]//text/tspan/text()")
    edges = {"".join(labels[int(i)] for i in ends.split()) for ends in svg.xpath(".//@data-ends")}
    assert edges == {"pP", "qQ", "rR", "pResource", "rResource"}
    assert labels[-1] == "1 more edge"


def test_a_large_result_is_drawn_with_links_and_a_count_of_the_rest():
    hub = {"_label": "Ontology", "id": "o"}
    edge = {"_type": "DEFINES", "_source": "o"}
    rows = [
        {"a": {"_label": "Term", "id": f"t{n}"}, "e": edge | {"_target": f"t{n}"}, "b": hub}
        for n in range(70)
    ]
    svg = lxml.html.fragments_fromstring(DiagramRenderer(build_url).draw_result(rows, "aeb"))[0]
    assert svg.xpath(".//a/@href")[:2] == ["term?id=t0", "ontology?id=o"]
    assert {ends.split()[0] for ends in svg.xpath(".//@data-ends")} == {"1"}
    assert "11 more nodes, 11 more edges" in svg.text_content()


@pytest.fixture(scope="module")
def component_atlas(examples, tmp_path_factory):
    with Atlas(tmp_path_factory.mktemp("components") / "atlas") as atlas:
        atlas.build(sorted(examples.glob("*.ttl")), only=["components"])
        yield atlas


def test_a_static_mark_opens_that_implementation_and_its_owl(component_atlas, tmp_path):
    def read_document(name):
        return lxml.html.fromstring((tmp_path / name).read_text("utf-8"))

    component_atlas.export("site", tmp_path)
    for mark in read_document("component-matrix.html").xpath("//tbody/tr/td/a"):
        links = read_document(mark.get("href")).xpath("//a[@download]/@href")
        component, _, ontology = mark.get("title").rpartition(" in ")
        assert len(links) == int(mark.text or 1)
        for link in links:
            assert f"How {ontology} models {component}." in (tmp_path / unquote(link)).read_text(
                "utf-8"
            )


def test_the_site_of_one_ontology_has_only_its_components(component_atlas, tmp_path):
    ontology = "bakery"
    component_atlas.export("site", tmp_path, ontology)
    pages = [path.read_text("utf-8") for path in tmp_path.glob("component-*.html")]
    assert len(pages) == len(component_atlas.components(ontology)) > 0
    assert not any("does not model this" in page for page in pages)
