import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from ontoatlas import Atlas, AtlasError
from ontoatlas.api.queries.show import _LINK_QUERIES, _PROPERTY_QUERIES, _TERM_QUERIES
from tests.atlases import run_cli, write_ontology

BODY = "http://example.org/body#"
XREF = "<http://www.geneontology.org/formats/oboInOwl#hasDbXref>"


def write_files(directory):
    write_ontology(
        directory / "body.ttl",
        f"""@prefix body: <{BODY}> .
        :partOf a owl:ObjectProperty ; rdfs:label "part of" .
        :feeds a owl:ObjectProperty ; rdfs:domain [ owl:unionOf (:Artery :Vein) ] ;
            rdfs:range :Organ .
        :Artery a owl:Class ; rdfs:label "artery" . :Vein a owl:Class ; rdfs:label "vein" .
        :Organ a owl:Class ; rdfs:label "organ" ; rdfs:subClassOf owl:Thing .
        :Hair a owl:Class ; rdfs:label "hair\\u001b[2J" ; rdfs:subClassOf owl:Thing ,
            [ a owl:Restriction ; owl:onProperty :partOf ; owl:onClass :Heart ;
              owl:maxQualifiedCardinality 0 ] .
        :Heart a owl:Class ; rdfs:label "heart" ; skos:altLabel "cor" ; rdfs:subClassOf :Organ ;
            skos:definition "The organ that pumps blood." .
        :Lung a owl:Class ; rdfs:label "lung" ; rdfs:subClassOf :Organ .
        :Kidney a owl:Class ; rdfs:label "kidney" ; rdfs:subClassOf :Organ .
        :Valve a owl:Class ; rdfs:label "heart valve" ; rdfs:subClassOf
            [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Heart ] .""",
    )
    write_ontology(
        directory / "clinic.ttl",
        f"""@prefix clinic: <http://example.org/clinic#> .
        :Pump a owl:Class ; rdfs:label "ticker" ; skos:broadMatch <{BODY}Heart> .
        :Bellows a owl:Class ; rdfs:label "bellows" ; {XREF} "BODY:Lung" , "body:Missing" .
        :Kidneys a owl:Class ; rdfs:label "Kidneys" .
        :Invoice a owl:Class ; rdfs:label "invoice" .
        <{BODY}Heart> a owl:Class .""",
    )
    return directory


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    directory = tmp_path_factory.mktemp("navigation")
    with Atlas(directory / "atlas") as opened:
        opened.build(write_files(directory / "files"), only="alignments", jobs=1)
        yield opened


@pytest.fixture
def own_atlas(atlas, tmp_path):
    with Atlas(shutil.copytree(atlas.directory, tmp_path / "atlas")) as opened:
        yield opened


def get_texts(rows):
    return [row["text"] for row in rows]


def get_curies(rows):
    return [row["curie"] for row in rows]


def test_search_names_the_ontologies_of_a_term_and_narrows_to_one_or_to_a_kind(atlas):
    assert atlas.search("haert")[0]["ontologies"] == ["body", "clinic"]
    assert get_curies(atlas.search("kidney", "clinic")) == ["clinic:Kidneys"]
    assert get_curies(atlas.search("body:", kind="object_property")) == [
        "body:feeds",
        "body:partOf",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"kind": "clas"}, "mean class"), ({"ontology": "bod"}, "mean body"), ({"limit": -1}, "0 or")],
)
def test_search_rejects_an_invalid_option(atlas, options, message):
    with pytest.raises(AtlasError, match=message):
        atlas.search("heart", **options)


def test_an_unknown_term_gets_the_nearest_wherever_a_term_is_taken(atlas):
    for call_method in (
        atlas.show,
        lambda term: atlas.path("lung", term),
        lambda term: atlas.query("ancestors", term=term),
    ):
        with pytest.raises(AtlasError, match=r"nearest are:\n  body:Valve  \(heart valve\)"):
            call_method("hart valve")


def test_letter_case_distinguishes_curies_and_ambiguous_names_list_them(tmp_path):
    terms = ":Issue a owl:Class . :issue a owl:DatatypeProperty ."
    files = [
        write_ontology(tmp_path / "a.ttl", f"@prefix a: <http://example.org/a#> . {terms}"),
        write_ontology(tmp_path / "b.ttl", ':I a owl:Class ; rdfs:label "Issues" .'),
    ]
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(files, only="alignments", jobs=1)
        assert atlas.show("a:Issue")[0]["kind"] == "class"
        assert atlas.show("a:issue")[0]["kind"] == "data_property"
        assert [row["label"] for row in atlas.candidates("a:Issue")] == ["Issues"]
        with pytest.raises(AtlasError, match=r"(?s)\n  a:Issue .*\n  a:issue "):
            atlas.show("A:ISSUE")


def test_results_reflect_a_new_build(own_atlas, tmp_path):
    assert not own_atlas.search("spleen")
    assert own_atlas.show("organ")[0]["totals"]["children"] == 3
    assert own_atlas.path("lung", "organ")
    more = f':S a owl:Class ; rdfs:label "spleen" ; rdfs:subClassOf <{BODY}Organ> .'
    own_atlas.build(write_ontology(tmp_path / "more.ttl", more), only="load", jobs=1)
    assert own_atlas.search("spleen")
    assert own_atlas.show("organ")[0]["totals"]["children"] == 4
    assert len(own_atlas.path("lung", "spleen")) == 2


def test_show_has_what_the_files_say_about_a_term(atlas):
    (heart,) = atlas.show("HEART")
    assert (heart["definition"], heart["synonyms"]) == ("The organ that pumps blood.", ["cor"])
    assert (heart["defined_in"], heart["mentioned_in"]) == (["body"], ["clinic"])
    assert [row["axiom"] for row in heart["axioms"]] == ["heart SubClassOf organ"]
    assert get_curies(heart["parents"]) == ["body:Organ"]
    assert [(row["curie"], row["property_label"]) for row in heart["used_by"]] == [
        ("body:Hair", "part of"),
        ("body:Valve", "part of"),
    ]
    assert [(row["predicate"], row["curie"]) for row in heart["mappings"]] == [
        ("skos:narrowMatch", "clinic:Pump")
    ]
    assert get_curies(atlas.show("feeds")[0]["domains"]) == ["body:Artery", "body:Vein"]


def test_a_limit_truncates_each_list_and_preserves_its_total(atlas):
    (organ,) = atlas.show("organ", limit=2)
    assert get_curies(organ["children"]) == ["body:Heart", "body:Kidney"]
    assert organ["totals"]["children"] == 3


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        (
            "heart valve",
            "ticker",
            [
                "'heart valve' is related by 'part of' to some heart",
                "heart (body:Heart) has the narrower match ticker (clinic:Pump)",
            ],
        ),
        ("heart", "heart valve", ["heart is reached from 'heart valve' by 'part of' (some)"]),
        (
            "organ",
            "bellows",
            [
                "organ has the subclass lung",
                "lung (body:Lung) is cross-referenced by bellows (clinic:Bellows)",
            ],
        ),
        ("vein", "organ", ["vein is in the domain of feeds", "feeds has the range organ"]),
        (
            "kidney",
            "Kidneys",
            ["kidney (body:Kidney) probably means the same as Kidneys (clinic:Kidneys)"],
        ),
    ],
)
def test_a_path_describes_each_step(atlas, start, end, expected):
    rows = atlas.path(start, end)
    assert [text.partition(" (score")[0] for text in get_texts(rows)] == expected
    assert (rows[0]["source"], rows[-1]["target"]) == (atlas.term_id(start), atlas.term_id(end))


def test_a_step_across_ontologies_gives_its_score_and_evidence(atlas):
    (step,) = atlas.path("kidney", "Kidneys")
    assert step["evidence"] == atlas.candidates("kidney")[0]["evidence"] != []
    assert step["text"].endswith(f"(score {step['score']:.2f}: {'; '.join(step['evidence'])})")
    assert atlas.path("heart", "ticker")[0]["evidence"][0].startswith("stated in ")


def test_neither_owl_thing_nor_a_prohibition_joins_two_terms(atlas):
    rows = atlas.path("body:Hair", "heart")
    assert rows == []
    assert "No path" in rows.notes[0]


def test_a_curators_decisions_apply_immediately(own_atlas):
    assert get_curies(own_atlas.show("kidney")[0]["candidates"]) == ["clinic:Kidneys"]
    own_atlas.reject("kidney", "Kidneys")
    assert own_atlas.path("kidney", "Kidneys") == own_atlas.show("kidney")[0]["candidates"] == []
    own_atlas.accept("invoice", "lung", "skos:closeMatch")
    (step,) = own_atlas.path("lung", "invoice")
    assert step["text"] == "lung (body:Lung) is a close match of invoice (clinic:Invoice)"
    assert step["evidence"] == ["accepted by a curator"]
    assert get_curies(own_atlas.show("invoice")[0]["mappings"]) == ["body:Lung"]
    own_atlas.undecide("invoice", "lung")
    assert own_atlas.path("lung", "invoice") == []


def test_cached_query_plans_give_the_same_results_from_many_threads(examples, tmp_path):
    names = [*_TERM_QUERIES.values(), *_LINK_QUERIES.values(), *_PROPERTY_QUERIES.values()]
    with Atlas(tmp_path / "atlas") as atlas, ThreadPoolExecutor(4) as threads:
        mapping = "<http://example.org/bakery/Tart> skos:closeMatch :Unloaded ."
        atlas.build([examples, write_ontology(tmp_path / "links.ttl", mapping)], jobs=1)
        named = ["blueberry tart", "apple tart", "has filling", "bakery:Tart", "maize", "part of"]
        iris = [row["id"] for text in named for row in atlas.search(text, limit=4)]
        cached_results = list(
            threads.map(lambda iri: atlas._reader.run_lookups([(n, iri) for n in names]), iris)
        )
        for iri, results in zip(iris, cached_results, strict=True):
            for name, rows in zip(names, results, strict=True):
                parameter = "predicate" if name == "topics-of-predicate" else "term"
                assert rows == atlas.query(name, **{parameter: iri})
        assert all(map(any, zip(*cached_results, strict=True)))


def test_neo4j_gives_the_same_results_with_and_without_the_directory(atlas, neo4j_uri, tmp_path):
    def query_results(opened):
        with pytest.raises(AtlasError, match="nearest") as unknown:
            opened.show("hart")
        return [
            str(unknown.value),
            opened.search("kidny"),
            opened.search("body:", "body", limit=None),
            *map(opened.show, ["heart", "part of", "kidney", "lung"]),
            *(opened.path("ticker", end) for end in ["bellows", "Kidneys", "vein", "invoice"]),
        ]

    with Atlas(tmp_path / "atlas", neo4j_uri) as built:
        built.build(atlas.directory.parent / "files", only="alignments", jobs=1)
        assert query_results(built) == query_results(atlas)
    with Atlas(tmp_path / "nowhere", neo4j_uri) as remote:
        assert query_results(remote) == query_results(atlas)


def test_the_commands_print_text_for_people_and_one_list_for_programs(atlas):
    def run_command(*arguments):
        return run_cli(*arguments, "--atlas", atlas.directory).stdout

    text = run_command("show", "heart", "--limit", 1)
    assert "Parents\n  organ (body:Organ)\n" in text
    assert "and 1 more" in text
    assert "\x1b" not in text
    assert json.loads(run_command("show", "heart", "--format", "json")) == atlas.show("heart")
    assert "body:Valve" in run_command("search", "valve", "hert")
    assert "heart is a kind of organ" in run_command("path", "heart", "lung")
