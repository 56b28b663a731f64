"""The display of results in IPython, and their conversion to pandas."""

import pytest
from IPython.core.formatters import DisplayFormatter
from lxml import html

from ontoatlas import Atlas
from ontoatlas.api.reading.rows import Rows

MARKUP = '<script>alert("x")</script>'


@pytest.fixture(scope="module")
def atlas(examples, tmp_path_factory):
    with Atlas(tmp_path_factory.mktemp("notebook") / "atlas") as atlas:
        atlas.build([examples / "bakery.ttl", examples / "food-datasets.tsv"], only=["topics"])
        yield atlas


def render_html(rows):
    data, _ = DisplayFormatter().format(rows)
    return html.fromstring(data["text/html"])


def get_svg_text(page):
    return " ".join(text.text_content() for text in page.xpath("//svg//text"))


def test_rows_show_as_a_table_with_their_notes():
    page = render_html(Rows([{"n": n} for n in range(70)], notes=["A note."]))
    assert page.xpath("//td/text()") == [str(n) for n in range(50)]
    assert page.xpath("//p/text()") == ["70 rows in all.", "A note."]
    assert not page.xpath("//svg")


def test_markup_is_escaped_in_the_table_and_in_the_diagram():
    page = render_html(Rows([{"source": MARKUP, "target": "b", MARKUP: MARKUP}], notes=[MARKUP]))
    assert not page.xpath("//script")
    assert MARKUP in get_svg_text(page)
    assert page.xpath("//td/text()") == [MARKUP, "b", MARKUP]


@pytest.mark.parametrize("returned", ["p", "a, e, b", "a.label AS source, b.label AS target"])
def test_edges_and_paths_show_as_a_diagram_too(atlas, returned):
    pattern = "p = (a:Term {label: 'rice bread'})-[e:SUBCLASS_OF]->(b:Term)"
    page = render_html(atlas.query(f"MATCH {pattern} RETURN {returned}"))
    assert "rice bread" in get_svg_text(page)
    assert page.xpath("//table")


def test_a_question_shows_its_query_graph(atlas):
    rows = atlas.questions(limit=2)
    page = render_html(rows)
    assert len(page.xpath("//td//svg")) == 2
    assert rows[0]["graph"]["nodes"][0]["label"] in get_svg_text(page)


def test_a_graph_too_large_to_read_is_only_a_table():
    assert Rows({"source": "hub", "target": str(n)} for n in range(100)).to_svg() == ""


def test_pandas_gets_the_columns_their_types_and_the_notes():
    rows = Rows([{"n": 2**60 + 1, "x": 0.5, "tags": ["a"]}, {"n": None}], notes=["A note."])
    frame = rows.to_pandas()
    assert (frame["n"][0], frame["x"][0], frame["tags"][0]) == (2**60 + 1, 0.5, ["a"])
    assert frame.isna().sum().to_dict() == {"n": 1, "x": 1, "tags": 1}
    assert frame.attrs["notes"] == ["A note."]
    assert list(Rows(columns=["a", "b"]).to_pandas().columns) == ["a", "b"]
