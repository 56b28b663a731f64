import pytest

from ontoatlas import Atlas, AtlasError
from tests.atlases import write_ontology

SHOP = "http://example.org/shop#"


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    directory = tmp_path_factory.mktemp("reader")
    shop = write_ontology(
        directory / "shop.ttl",
        """@prefix shop: <http://example.org/shop#> .
        :T1 a owl:Class ; rdfs:label "Éclair" .
        :T2 a owl:Class ; rdfs:label "roll" . :T3 a owl:Class ; rdfs:label "Roll" .
        :T4 a owl:Class ; rdfs:label "bun" . :T5 a owl:Class ; rdfs:label "bun" ;
            owl:deprecated true .
        :T6 a owl:Class ; rdfs:label "<b>'); DROP" .""",
    )
    with Atlas(directory / "atlas") as opened:
        opened.build(shop, only="load")
        yield opened


@pytest.mark.parametrize("name", [SHOP + "T1", f"<{SHOP}T1>", "shop:T1", "SHOP:t1", " éCLAIR "])
def test_a_term_is_an_iri_a_curie_or_a_label_in_any_case(atlas, name):
    assert atlas.term_id(name) == SHOP + "T1"


def test_an_ambiguous_term_lists_the_choices(atlas):
    with pytest.raises(AtlasError, match=r"(?s)\n  shop:T2 .*\n  shop:T3 "):
        atlas.term_id("roll")


def test_an_obsolete_term_does_not_make_a_label_ambiguous(atlas):
    assert atlas.term_id("bun") == SHOP + "T4"


def test_a_label_is_escaped_in_a_query_and_in_a_notebook(atlas):
    rows = atlas.query("terms-named", name="<b>'); drop")
    assert [row["id"] for row in rows] == [SHOP + "T6"]
    assert "<b>" not in rows._repr_html_()


def test_a_limit_is_not_cached_between_calls(atlas):
    cypher = "MATCH (t:Term) RETURN t.id LIMIT $limit"
    assert [len(atlas.query(cypher, limit=limit)) for limit in (1, 3, 0)] == [1, 3, 0]


@pytest.mark.parametrize(
    ("query", "parameters", "message"),
    [
        ("ontologys", {}, "did you mean ontologies"),
        ("term-axioms", {}, "needs --param term="),
        ("term-axioms", {"term": "scone"}, "no term has"),
        ("reuse", {"limit": 1}, "no parameter 'limit'"),
        ("shared-terms", {"limit": "many"}, "takes integer"),
        ("shared-terms", {"limit": -1}, "0 or more"),
        ("notes", {"ontology": "shops"}, "did you mean shop"),
        ("notes", {"ontology": "SHOP"}, "did you mean shop"),
        ("RETURN 1 AS a, 2 AS a", {}, "two columns are named a"),
        ("MATCH (n RETURN n", {}, "line 1, column 7: .* is not closed"),
        ("CREATE (:Term {id: 'x'})", {}, "read-only"),
    ],
)
def test_an_invalid_query_has_a_specific_error(atlas, query, parameters, message):
    with pytest.raises(AtlasError, match=message):
        atlas.query(query, **parameters)
