"""Browsing, waiving, drafting and mapping in Chromium, on both databases."""

import csv
import re
import shutil
import subprocess
import zipfile
from urllib.parse import urlencode

import lxml.html
import pytest
from playwright.sync_api import expect

from ontoatlas import Atlas, check
from ontoatlas.loaders import load
from ontoatlas.model.manchester import ManchesterRenderer
from ontoatlas.web.access import AccessPolicy
from ontoatlas.web.glossary import GLOSSARY
from tests.atlases import write_ontology
from tests.template_tools import expand_with_robot, run_tool
from tests.web.crawler import crawl_pages, create_client, run_server_thread

NEO4J = pytest.param("neo4j", marks=pytest.mark.xdist_group("neo4j"))
STAGES = ["reasoning", "patterns", "regularities", "deviations"]
WIDE_COUNT = 250
SHAPES = """
:partOf a owl:ObjectProperty ; rdfs:label "part of" .
:has a owl:ObjectProperty . :hasCorner rdfs:subPropertyOf :has ; a owl:ObjectProperty .
:Polygon rdfs:subClassOf :Shape . :Rhombus rdfs:subClassOf :Polygon .
:Rectangle rdfs:subClassOf :Polygon . :Square rdfs:subClassOf :Rhombus, :Rectangle .
:Cornered owl:equivalentClass [ owl:intersectionOf ( :Shape
    [ a owl:Restriction ; owl:onProperty :has ; owl:someValuesFrom :Corner ] ) ] .
:Polygon rdfs:subClassOf
    [ a owl:Restriction ; owl:onProperty :hasCorner ; owl:someValuesFrom :Corner ] .
:Corner rdfs:subClassOf
    [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Polygon ] .
:Egg rdfs:subClassOf :Hen . :Hen rdfs:subClassOf :Egg .
:Oblong a owl:Class ; owl:deprecated true ;
    <http://purl.obolibrary.org/obo/IAO_0100001> :Rectangle .
:Square <http://www.geneontology.org/formats/oboInOwl#hasBroadSynonym> "box" ; :creator "Ada" .
:creator a owl:AnnotationProperty .
""" + "".join(f":Dot{number:03} rdfs:subClassOf :Wide .\n" for number in range(WIDE_COUNT))
LONG_DEFINITION = " ".join(f"word{index}" for index in range(200))
HOMONYMS = "".join(
    f':Bank{index} a owl:Class ; rdfs:label "bank" ; skos:definition "{LONG_DEFINITION}" .\n'
    for index in range(12)
)
COLOURS = "".join(
    f':{name} a skos:Concept ; skos:prefLabel "{name}" ; skos:scopeNote "Mix {name}." .\n'
    for name in ("red", "green", "blue", "teal", "pink", "grey")
)


def write_obo_file(path):
    """Write an ontology in which one term refers to an obsolete term that has a replacement."""
    stanzas = {
        "wheel": "",
        "old wheel": "is_obsolete: true\nreplaced_by: PARTS:0\n",
        "spare wheel": "is_a: PARTS:1\n",
    }
    terms = (
        f"[Term]\nid: PARTS:{number}\nname: {name}\n{clauses}"
        for number, (name, clauses) in enumerate(stanzas.items())
    )
    path.write_text("\n".join(["format-version: 1.2\nontology: parts\n", *terms]))
    return path


@pytest.fixture(scope="module", params=["embedded", NEO4J])
def server(request, examples, tmp_path_factory):
    """An atlas of files in a temporary directory, and the URL of its server, with the token."""
    directory = tmp_path_factory.mktemp("workbench")
    paths = [
        shutil.copy(examples / "bakery.ttl", directory),
        write_obo_file(directory / "parts.obo"),
        write_ontology(directory / "shapes.ttl", SHAPES),
        write_ontology(directory / "colours.ttl", COLOURS),
        write_ontology(directory / "homonyms.ttl", HOMONYMS),
    ]
    with pytest.MonkeyPatch.context() as monkeypatch:
        uri = None
        if request.param == "neo4j":
            neo4j_server = request.getfixturevalue("neo4j_server")
            neo4j_server.clear_database()
            neo4j_server.set_credentials(monkeypatch)
            uri = neo4j_server.uri
        with Atlas(directory / "atlas", uri) as atlas:
            atlas.build(paths, only=STAGES, jobs=1)
            with run_server_thread(atlas.directory, uri) as url:
                yield atlas, url


@pytest.fixture
def atlas(server):
    server[0].directory.with_name("bakery.waivers.txt").unlink(missing_ok=True)
    return server[0]


@pytest.fixture(scope="module")
def shared_page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture
def open_page(shared_page, server, atlas):
    errors = []

    def record_error(error):
        errors.append(error)

    def open_url(name, **arguments):
        shared_page.goto(server[1].replace("?", f"{name}?{urlencode(arguments)}&"))
        return shared_page

    shared_page.on("pageerror", record_error)
    yield open_url
    shared_page.remove_listener("pageerror", record_error)
    shared_page.unroute_all()
    shared_page.context.set_offline(False)
    assert errors == []


def get_tree_links(page):
    return page.locator(".term-tree li:visible > div > a")


def get_axioms(ontology):
    return {axiom.to_canonical() for axiom in ontology.get_axiom_trees()}


def download_file(page, control, directory):
    with page.expect_download() as download:
        control.click()
    download.value.save_as(path := directory / download.value.suggested_filename)
    return path


def test_the_tree_loads_children_in_pages_and_stops_at_a_cycle(open_page):
    page = open_page("tree", ontology="shapes")
    expect(get_tree_links(page)).to_have_text(["Corner", "Egg", "Shape", "Wide"])
    page.get_by_role("link", name="Egg").focus()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("link", name="Hen")).to_be_visible()
    for key in ("ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator(".term-tree .tag")).to_have_text("cycle")
    expect(page.get_by_role("button", name="Children of Egg")).to_have_count(1)
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    expect(get_tree_links(page)).to_have_count(4)

    page.context.set_offline(True)
    page.get_by_role("button", name="Children of Wide").click()
    expect(page.locator(".more")).to_contain_text("Not loaded")
    page.context.set_offline(False)
    for name in ("retry", "150 more", "50 more"):
        page.get_by_role("link", name=re.compile(rf"\b{name}$")).click()
    expected = [f"shapes:Dot{number:03}" for number in range(WIDE_COUNT)]
    expect(page.locator(".term-tree ul:visible a")).to_have_text(expected)
    page = open_page("tree", parent="Wide", q="dot24")
    expect(get_tree_links(page)).to_have_text(expected[240:])


def test_a_term_has_its_asserted_inferred_and_part_of_paths(open_page):
    page = open_page("term", id="Square")
    paths = ["Polygon", "Rectangle", "Square", "Rhombus", "Square"]
    expect(get_tree_links(page)).to_have_text(["Shape", *paths])
    expect(page.locator(".details h2").first).to_have_text("Parents 2")
    expect(page.locator(".names")).to_contain_text("Broad synonyms")
    expect(page.locator("#annotations")).to_contain_text("Ada")
    page.locator(".term-tree ul .more a").click()
    expect(get_tree_links(page)).to_have_text(["Shape", *paths, "Cornered"])
    page.get_by_role("link", name="Inferred").click()
    expect(get_tree_links(page)).to_have_text(["Shape", "Cornered", *paths])

    page = open_page("term", id="Corner")
    expect(get_tree_links(page)).to_have_text(["Corner"])
    page.get_by_role("link", name="Is a, part of").click()
    expect(get_tree_links(page)).to_have_text(["Shape", "Polygon", "Corner"])
    expect(get_tree_links(open_page("term", id="hasCorner"))).to_have_text(["has", "hasCorner"])


def test_an_obsolete_term_offers_its_replacement_and_no_draft(open_page):
    page = open_page("term", id="Oblong")
    expect(page.get_by_role("link", name="Draft a subclass")).to_have_count(0)
    page.locator("#replaced_by a").click()
    page.get_by_role("link", name="Draft a subclass").click()
    page.get_by_label("A new term’s label").fill("golden rectangle")
    page.keyboard.press("Enter")
    expect(page.locator("#subclass pre").first).to_contain_text("! Rectangle")


def test_a_finding_is_waived_for_check_too_and_restored(open_page, atlas):
    source, first = atlas.directory.with_name("bakery.ttl"), atlas.deviations("bakery")[0]
    count = len(atlas.deviations("bakery"))
    page = open_page("findings", ontology="bakery")
    page.locator(".finding summary").first.click()
    page.get_by_label("Reason").first.fill("as <b>intended</b>")
    page.keyboard.press("Enter")
    expect(page.locator(".tabs a")).to_have_text([f"Open {count - 1}", "Waived 1"])
    assert first["finding"] not in [row["id"] for row in check(source)]
    page.get_by_role("link", name="Waived 1").click()
    expect(page.locator(".finding")).to_contain_text("as <b>intended</b>")
    page.get_by_role("button", name="Restore").click()
    expect(page.locator(".empty")).to_contain_text("No finding is waived.")
    page.go_back()
    expect(page.locator(".tabs a")).to_have_text([f"Open {count}", "Waived 0"])
    assert first["finding"] in [row["id"] for row in check(source)]


def test_a_waiver_that_is_not_stored_is_reported_and_keeps_its_reason(open_page, atlas):
    page = open_page("term", id=atlas.deviations("bakery")[0]["term"])
    page.locator(".finding summary").first.click()
    page.get_by_label("Reason").first.fill("intended")
    page.route("**/api/waivers", lambda route: route.abort(), times=1)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Failed")
    page.keyboard.press("Enter")
    expect(page.locator(".finding")).to_have_count(0)
    assert [row["reason"] for row in atlas.list_waived()] == ["intended"]
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".finding")).to_have_count(1)


def test_the_downloaded_patch_repairs_an_obo_file(open_page, atlas, tmp_path):
    source, page = atlas.directory.with_name("parts.obo"), open_page("findings")
    page.get_by_text("Download the fixes").click()
    patch = download_file(page, page.get_by_role("button", name="For parts"), tmp_path)
    expect(page.get_by_role("status")).to_contain_text(f"In {source.parent}, run: git apply")
    copy = shutil.copy(source, tmp_path)
    subprocess.run(["git", "apply", patch], cwd=tmp_path, check=True)
    assert len(check(source)) > len(check(copy)) == 0


def test_robot_applies_the_downloaded_fixes_of_a_turtle_file_as_shown(
    open_page, atlas, tmp_path, monkeypatch
):
    source, page = atlas.directory.with_name("bakery.ttl"), open_page("findings", ontology="bakery")
    archive = download_file(page, page.get_by_role("button", name="Download the fixes"), tmp_path)
    zipfile.ZipFile(archive).extractall(tmp_path)
    command = re.search("robot (.*)", page.get_by_role("status").inner_text())[1]
    value_of = {"FILE": source, "FIXED_FILE": "fixed.ofn"}
    monkeypatch.chdir(tmp_path)
    run_tool("robot", *(value_of.get(word, word) for word in command.split()))
    old, new = load(source), load(tmp_path / "fixed.ofn")
    for verb, left, right in [("add", new, old), ("remove", old, new)]:
        axioms = map(ManchesterRenderer(old.name_of), get_axioms(left) - get_axioms(right))
        assert sorted(axioms) == sorted(page.locator(f".{verb} .manchester").all_inner_texts())


def test_waivers_and_patches_need_the_token_and_the_same_origin(atlas):
    token, finding = "t" * 16, atlas.deviations("bakery")[0]["id"]
    bearer = {"Authorization": f"Bearer {token}"}
    with create_client(atlas, AccessPolicy(token, allows_anonymous_read=lambda: True)) as client:
        for method, url in [("POST", "waivers"), ("DELETE", "waivers"), ("POST", "patch")]:
            statuses = [
                client.request(
                    method,
                    f"/api/{url}",
                    params={"finding": finding},
                    json={"finding": finding, "reason": "intended"},
                    headers=headers,
                ).status_code
                for headers in ({}, bearer | {"Origin": "http://example.org"}, bearer)
            ]
            assert statuses == [401, 403, 200]
        blank = {"finding": finding, "reason": " "}
        assert client.post("/api/waivers", json=blank, headers=bearer).status_code == 400
    assert atlas.list_waived() == []


def test_a_vocabulary_is_not_checked_and_its_regularities_list_annotations(open_page, atlas):
    page = open_page("findings", ontology="colours")
    expect(page.locator(".empty")).to_contain_text("Nothing was checked")
    regularity = atlas.regularities("colours")[0]
    page = open_page("regularity", id=regularity["id"])
    expect(page.locator("#axioms li")).to_have_count(regularity["instantiations"])


def test_a_drafted_term_is_in_the_download_and_robot_expands_it_to_the_axioms_shown(
    open_page, atlas, tmp_path
):
    template = next(row for row in atlas.templates("bakery") if "has filling" in row["text"])
    page = open_page("template", id=template["id"])
    page.get_by_label("Label", exact=True).fill("baker's $5 tart")
    page.get_by_label("Definition").fill('A "cheap" tart | pie.')
    page.keyboard.press("Enter")
    expect(page.locator("#draft .tag")).to_have_text("open")
    page.locator("[name=filler]").fill("aple")
    page.get_by_role("option").first.click()
    page.get_by_role("button", name="Draft", exact=True).click()
    expect(page.locator(".proposal")).to_contain_text("'has filling' some apple")
    expect(page.get_by_role("alert")).to_contain_text("with this definition: apple tart")
    page.locator("#parents button").nth(1).click()
    expect(page.locator(".proposal .line")).to_have_count(2)
    shown = page.locator(".proposal .line").all_inner_texts()

    archive = download_file(page, page.locator("#draft").get_by_text("ROBOT"), tmp_path)
    zipfile.ZipFile(archive).extractall(tmp_path / "robot")
    expanded = expand_with_robot((tmp_path / "robot").iterdir(), tmp_path)
    source = load(atlas.directory.with_name("bakery.ttl"))
    render_axiom = ManchesterRenderer({**expanded.name_of, **source.name_of})
    (term,) = [row for row in expanded.terms.to_pylist() if row["label"] == "baker's $5 tart"]
    assert term["definition"] == 'A "cheap" tart | pie.'
    new_axioms = get_axioms(expanded) - get_axioms(source)
    assert sorted(map(render_axiom, new_axioms)) == sorted(shown)
    assert len(get_axioms(expanded)) == len(shown) + page.locator("#terms tbody tr").count()

    archive = download_file(page, page.locator("#draft a", has_text="DOSDP"), tmp_path)
    table = zipfile.Path(archive, f"{template['label']}.tsv").read_text().splitlines()
    assert list(csv.DictReader(table, delimiter="\t"))[-1]["defined_class"] == term["iri"]


def test_a_pasted_column_is_mapped_row_for_row(open_page, tmp_path):
    page = open_page("map")
    page.get_by_label("The column’s cells").fill('item\n\nApple tarts\n"=qqq\nzzz"\nsquare\n')
    page.get_by_label("The first line is a heading").check()
    page.get_by_role("button", name="Map").click()
    expect(page.locator("#matches td a")).to_have_text(["apple tart", "Square"])
    path = download_file(page, page.get_by_role("button", name="Download CSV"), tmp_path)
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = [(row["item"], row["term_label"]) for row in csv.DictReader(stream)]
    assert rows == [
        ("", ""),
        ("Apple tarts", "apple tart"),
        ("'=qqq\nzzz", ""),
        ("square", "Square"),
    ]
    path = download_file(page, page.get_by_role("button", name="Download SSSOM"), tmp_path)
    assert path.read_text().count("rdfs literal") == 3
    page.get_by_label("The column’s cells").fill("apple\tpear")
    page.get_by_role("button", name="Map").click()
    expect(page.get_by_role("alert")).to_contain_text("paste one column; row 1 has 2 cells")


def test_the_search_has_the_total_of_all_matches(open_page):
    page = open_page("search", q="dot", page=5)
    expect(page.locator(".pager")).to_contain_text(f"201–250 of {WIDE_COUNT}")


def test_equal_labels_are_told_apart_and_a_long_definition_is_folded(atlas):
    with create_client(atlas) as client:
        tree, term, matches = (
            lxml.html.fromstring(client.get(url).text)
            for url in ("/tree?ontology=homonyms", "/term?id=homonyms:Bank0", "/map?texts=bank")
        )
    assert len(set(tree.xpath("//li[@data-id]//span[@class='muted']/text()"))) == 12
    start, rest = term.xpath("//*[@class='definition']/text()")
    assert start.removesuffix(" …") + rest == LONG_DEFINITION
    assert matches.xpath("//*[@id='matches']//*[@class='tag warn']/text()") == ["ambiguous"]
    assert "choose an ontology" in atlas.map_texts("bank")[0]["comment"]


def test_the_example_terms_of_a_pattern_follow_it(atlas):
    for kind, query in [("axiom", "pattern-terms"), ("frame", "frame-terms")]:
        patterns = [row["id"] for row in atlas.patterns(kind=kind, ranked=False)]
        assert patterns
        for pattern, examples in atlas.find_pattern_examples(patterns).items():
            terms = atlas.query(query, **{query.partition("-")[0]: pattern})
            assert set() < {row["id"] for row in examples} <= {row["id"] for row in terms}


def test_each_technical_word_is_explained_where_it_appears(explorer):
    words, explained_words = ("maximal", "PHAL", "reacher", "fit", "homogeneity"), set()
    for url, document in crawl_pages(explorer, max_per_kind=1):
        if url.startswith(("/schema", "/queries", "/console")):
            continue
        text = " ".join(document.xpath("//main//text()[not(ancestor::*[@class='note'])]"))
        for word in words:
            if re.search(rf"\b{word}\b", text, re.IGNORECASE):
                assert GLOSSARY[word] in text, (url, word)
                explained_words.add(word)
    assert explained_words == set(words)


def test_the_overview_links_to_where_to_start(explorer):
    links = lxml.html.fromstring(explorer.get("/").text).xpath("//nav[@class='tasks']/a/@href")
    assert {"tree", "findings", "map"} < set(links)
