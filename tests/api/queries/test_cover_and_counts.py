"""`cover_needs`, the export of one fragment, and counts that must equal their lists."""

import pytest

from ontoatlas import Atlas, AtlasError
from ontoatlas.loaders import load

HEADER = """
@prefix : <http://example.org/{name}#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<http://example.org/{name}> a owl:Ontology .
"""


def format_classes(*names):
    return "".join(
        f":{name} a owl:Class . :p{index} a owl:DatatypeProperty ; rdfs:domain :{name} .\n"
        for index, name in enumerate(names)
    )


TEXTS = {
    "diary": format_classes("Event", "Place"),
    "gazetteer": format_classes("Place"),
    "shop": format_classes("Invoice"),
    "thesaurus": ":top a skos:Concept .\n"
    + "".join(f":c{n} a skos:Concept ; skos:broader :top .\n" for n in range(4)),
    "parts": ":partOf a owl:ObjectProperty .\n"
    + "".join(
        f':C{n} a owl:Class ; rdfs:label "bone {n}" ; rdfs:comment "A bone." ; rdfs:subClassOf '
        f":C{n % 7 + 200}, [ a owl:Restriction ; owl:onProperty :partOf ; "
        f"owl:someValuesFrom :C{n * n % 160} ] .\n"
        for n in range(160)
    ),
}


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    directory = tmp_path_factory.mktemp("counts")
    for name, text in TEXTS.items():
        (directory / f"{name}.ttl").write_text(HEADER.format(name=name) + text, encoding="utf-8")
    with Atlas(directory / "atlas") as opened:
        opened.build(*directory.glob("*.ttl"), only="components,regularities", jobs=1)
        yield opened


def test_ontologies_and_useful_pairs_rank_by_covered_needs(atlas):
    rows = atlas.cover_needs(["events", "place", "invoice", "volcano"])
    assert [(row["ontologies"], row["covered"]) for row in rows] == [
        (["diary", "shop"], 3),
        (["diary"], 2),
        (["gazetteer", "shop"], 2),
        (["gazetteer"], 1),
        (["shop"], 1),
    ]
    assert rows[0]["missing"] == ["volcano"]
    assert "No ontology models 'volcano'." in rows.notes


@pytest.mark.parametrize("needs", [[], ["the"]])
def test_needs_without_a_word_are_rejected(atlas, needs):
    with pytest.raises(AtlasError, match="such as 'event'"):
        atlas.cover_needs(needs)


def test_one_fragment_is_one_file(atlas, tmp_path):
    [community] = atlas.communities("shop")
    [path] = atlas.export("fragments", tmp_path / "invoice.ttl", community=community["id"])
    assert "http://example.org/shop#Invoice" in load(path).name_of
    with pytest.raises(AtlasError, match="no Community"):
        atlas.export("fragments", path, community="shop/community/0")


def test_counts_equal_their_lists(atlas):
    for cluster in atlas.term_clusters():
        rows = atlas.query("cluster-regularities", cluster=cluster["id"])
        assert cluster["generalisations"] == len(rows)
        assert cluster["instantiations"] == sum(row["instantiations"] for row in rows)
    regularities = atlas.regularities("thesaurus")
    assert any("skos:broader" in row["text"] for row in regularities)
    for row in regularities:
        assert len(atlas.instantiations(row["id"])) == row["instantiations"]


def test_names_and_texts_are_distinct(atlas):
    texts = [row["text"] for row in atlas.regularities("parts")]
    labels = [row["label"] for row in atlas.term_clusters("parts")]
    assert any("_like_" in name for name in [*texts, *labels])
    assert (len(set(texts)), len(set(labels))) == (len(texts), len(labels))


def test_the_stored_verdict_equals_that_of_a_build_with_annotations(atlas, tmp_path):
    path = tmp_path / "parts.ttl"
    path.write_text(HEADER.format(name="parts") + TEXTS["parts"], encoding="utf-8")
    with Atlas(tmp_path / "atlas") as annotated:
        annotated.build(path, only="regularities", annotations=True, jobs=1)
        [expected] = annotated.query("uniformity")
    [actual] = atlas.query("uniformity", ontology="parts")
    assert actual["verdict"] == "uniform"
    assert (actual["verdict"], actual["reason"]) == (expected["verdict"], expected["reason"])
