"""Components as concepts: subsumers, synonyms, the requested count and the hierarchy."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontoatlas.mining.components import communities, vectors
from ontoatlas.mining.components.central_classes import build_centre_table
from ontoatlas.mining.components.community import Member
from ontoatlas.mining.components.concepts import find_head_concepts
from ontoatlas.mining.components.features import WeightedWord
from ontoatlas.mining.components.signature import Signature
from ontoatlas.mining.components.subsumers import Group, _MergeQueue
from tests.mining.components.corpora import format_existential, format_subclasses, mine_corpus


def format_attributes(*classes):
    return "\n".join(f"{name} p{index} xsd:int" for index, name in enumerate(classes))


def get_ontologies_by_label(corpus):
    return {row["label"]: row["ontologies"] for row in corpus.table("Component").to_pylist()}


def list_kinds(corpus):
    label_of = {row["id"]: row["label"] for row in corpus.table("Component").to_pylist()}
    edges = corpus.table("Component-KIND_OF-Component").to_pylist()
    return {(label_of[edge["source"]], label_of[edge["target"]]) for edge in edges}


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("barium swallow radiograph procedure", "procedure"),
        ("Level of description", "level"),
        ("article de conférence", "article"),
        ("young sea horse", "sea horse"),
    ],
)
def test_the_most_general_phrase_of_a_label_is_its_head(label, expected):
    assert find_head_concepts(label)[-1].name == expected


def test_a_name_subsumes_every_member(turtle):
    corpus = mine_corpus(
        turtle(links=format_attributes("SwallowRadiographProcedure", "Procedure"), name="clinic"),
        turtle(links=format_attributes("Swallowing"), name="behaviour"),
    )
    assert get_ontologies_by_label(corpus) == {"Procedure": ["clinic"], "Swallowing": ["behaviour"]}


def test_a_superclass_is_preferred_to_a_head_noun_that_it_lacks(turtle):
    patents = format_subclasses("Document", "PatentApplication")
    corpus = mine_corpus(
        turtle(patents, format_attributes("PatentApplication"), name="patents"),
        turtle(links=format_attributes("Application"), name="software"),
        turtle(links=format_attributes("Document"), name="library"),
        component_count=2,
    )
    assert get_ontologies_by_label(corpus) == {
        "Application": ["software"],
        "Document": ["library", "patents"],
    }


def test_classes_that_a_third_ontology_equates_are_one_component(turtle):
    ontologies = [
        turtle(links=format_attributes("Agent"), name="a"),
        turtle(links=format_attributes("Actor"), name="b"),
    ]
    assert len(get_ontologies_by_label(mine_corpus(*ontologies))) == 2
    bridge = ":Agent owl:equivalentClass <urn:other#Actor> . <urn:other#Actor> a owl:Class ."
    bridge += '<urn:other#Actor> rdfs:label "Actor" .'
    corpus = mine_corpus(*ontologies, turtle(bridge, format_attributes("Agent"), name="c"))
    assert get_ontologies_by_label(corpus) == {"Agent": ["a", "b", "c"]}
    both = turtle(links=format_attributes("Agent", "Actor"), name="d")
    corpus = mine_corpus(both, turtle(bridge, format_attributes("Agent"), name="c"))
    assert set(get_ontologies_by_label(corpus)) == {"Agent", "Actor"}, "d distinguishes them"


@pytest.mark.parametrize(
    ("definition", "component_count"), [("A geographic location.", 1), ("A seat at a table.", 2)]
)
def test_close_senses_are_synonyms_if_each_defines_the_other(turtle, definition, component_count):
    corpus = mine_corpus(
        turtle(f':Place rdfs:comment "{definition}" .', format_attributes("Place"), name="a"),
        turtle(':Location rdfs:comment "Any place." .', format_attributes("Location"), name="b"),
    )
    assert len(corpus.table("Component")) == component_count


def test_a_minor_class_with_a_component_s_name_implements_it(turtle):
    corpus = mine_corpus(
        turtle(links=format_attributes("Event"), name="a"),
        turtle(format_subclasses("Subject", "Event Recipe"), format_attributes("Subject"), "b"),
    )
    assert get_ontologies_by_label(corpus) == {"Event": ["a", "b"], "Subject": ["b"]}
    [key] = [c["id"] for c in corpus.table("Community").to_pylist() if c["terms"] == ["Event"]]
    assert corpus.table("Axiom-IN_FRAGMENT-Community")["target"].to_pylist().count(key) == 1


@pytest.mark.parametrize("paper_rules", [False, True])
@pytest.mark.parametrize("count", [1, 3, 5])
def test_the_component_count_can_be_set(turtle, count, paper_rules):
    ontology = turtle(
        links="Violin strings Bow\nTax rate Amount\nStorm speed Wind\nEnzyme binds Sugar\n"
        "Poem rhymes Verse"
    )
    corpus = mine_corpus(ontology, component_count=count, paper_rules=paper_rules)
    assert len(get_ontologies_by_label(corpus)) == count


def test_an_unreachable_component_count_is_noted(turtle):
    corpus = mine_corpus(turtle(links=format_attributes("Violin", "Tax")), component_count=9)
    assert "is 2, not the requested 9" in corpus.table("notes")["text"][0].as_py()


def test_a_top_level_class_is_no_parent(turtle):
    text = format_subclasses("PhysicalThing", "Vehicle") + format_subclasses("Vehicle", "Tram")
    corpus = mine_corpus(turtle(text, format_attributes("PhysicalThing", "Vehicle", "Tram")))
    assert list_kinds(corpus) == {("Tram", "Vehicle")}


def test_a_parent_that_any_ontology_contradicts_is_omitted(turtle):
    links = format_attributes("Activity", "Event")
    agreeing = [turtle(format_subclasses("Event", "Activity"), links, name) for name in "abc"]
    assert list_kinds(mine_corpus(*agreeing)) == {("Activity", "Event")}
    assert not list_kinds(
        mine_corpus(*agreeing, turtle(format_subclasses("Activity", "Event"), links))
    )


def test_an_inferred_superclass_is_a_parent(turtle):
    text = format_existential("Pilot", "flies", "Plane") + ":flies rdfs:domain :Person ."
    assert ("Pilot", "Person") in list_kinds(mine_corpus(turtle(text, format_attributes("Person"))))


def test_leiden_is_not_reported_if_contraction_avoided_it(turtle, monkeypatch):
    monkeypatch.setattr(communities, "MAX_CNM_VERTICES", 10)
    names = [f"Bone{letter}" for letter in "ABCDEFGHIJ"]
    text = "".join(format_existential(name, "partOf", "Skull") for name in names)
    assert not len(
        mine_corpus(turtle(text + format_subclasses("Bone", " ".join(names)))).table("notes")
    )


def test_a_word_of_nearly_every_document_is_ignored():
    documents = [[WeightedWord("zzq", 5, None), WeightedWord(f"w{n}x", 1, None)] for n in range(20)]
    matrix = vectors.vectorize_documents(documents)
    assert (matrix @ matrix.T).toarray()[0, 1] == 0


costs = st.dictionaries(st.sampled_from("abcde"), st.integers(0, 9), min_size=1)


@given(st.lists(costs, max_size=8))
def test_each_merge_is_the_cheapest_of_all_pairs(cost_tables):
    queue = _MergeQueue([Group([], cost_of) for cost_of in cost_tables])
    while increases := [
        left[key] + right[key] - min(left.values()) - min(right.values())
        for left, right in combinations([group.cost_of for group in queue.groups.values()], 2)
        for key in left.keys() & right.keys()
    ]:
        cost, *indices = queue.pop_cheapest()
        assert cost == min(increases)
        queue.merge_groups(*indices)
    assert queue.pop_cheapest() is None


def test_a_property_of_many_communities_is_the_centre_of_none(turtle):
    names = [f"Bone{letter}" for letter in "ABCDEFG"]
    ontology = turtle("".join(format_existential(name, "partOf", "Skull") for name in names))
    iri = "http://example.org/test#{}".format
    members_of = {
        name: [Member(iri("partOf"), "property", 0.8), Member(iri(name), "end", 0.5)]
        for name in names
    }
    centres = build_centre_table(ontology, Signature(ontology), members_of)
    assert centres["iri"].to_pylist() == list(map(iri, names))
