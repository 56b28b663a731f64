from dataclasses import replace

import numpy as np
import pytest

from ontoatlas.mining.parents.class_index import ClassIndex
from ontoatlas.mining.parents.ranker import ParentRanker
from ontoatlas.model.hierarchy import Hierarchy
from tests.planted_templates import declare_class, load_synthetic

BASE = "http://example.org/planted#"
SITES = ["lower jaw", "upper jaw", "palate", "pharynx"]


def declare_term(label, *parents):
    name = ":" + label.replace(" ", "_")
    links = (f"SubClassOf({name} :{parent.replace(' ', '_')})" for parent in parents)
    return "\n".join([declare_class(name, label), *links])


def to_iri(label):
    return BASE + label.replace(" ", "_")


TERMS = [
    declare_term("structure"),
    *(declare_term(label, "structure") for label in ["tooth", "gland", "nerve"]),
    *(declare_term(label, "tooth") for label in ["molar", "incisor"]),
    *(declare_term(f"{site} {kind}", kind) for site in SITES for kind in ["tooth", "nerve"]),
    *(declare_term(f"{site} molar", f"{site} tooth") for site in SITES[1:]),
    declare_term("salivary gland", "gland"),
]


@pytest.fixture(scope="module")
def ranker(tmp_path_factory):
    obsolete = 'AnnotationAssertion(owl:deprecated :sweat_gland "true"^^xsd:boolean)'
    directory = tmp_path_factory.mktemp("ranker")
    ranker = ParentRanker(load_synthetic(directory, *TERMS, declare_term("sweat gland"), obsolete))
    ranker.fit_weights()
    return ranker


def test_the_classes_that_end_the_label_are_first(ranker):
    scores = ranker.rank_new_term("minor salivary gland")
    assert {score.label for score in scores[:2]} == {"gland", "salivary gland"}
    assert "the label contains its label" in scores[0].evidence
    confidences = [score.confidence for score in scores]
    assert confidences == sorted(confidences, reverse=True)
    assert 0 < sum(confidences) < 1


def test_a_parent_is_found_by_analogy(ranker):
    best = ranker.rank_new_term("lower jaw molar")[0]
    assert best.label == "lower jaw tooth"
    assert "the labels differ as in 4 existing parent links" in best.evidence


def test_the_definition_gives_the_parent_of_an_opaque_label(ranker):
    assert ranker.rank_new_term("vagus", "A nerve that supplies the heart.")[0].label == "nerve"
    assert ranker.rank_new_term("vagus", "A gland that secretes mucus.")[0].label == "gland"


def test_an_obsolete_class_is_no_candidate(ranker):
    labels = [score.label for score in ranker.rank_new_term("apocrine sweat gland")]
    assert "gland" in labels
    assert "sweat gland" not in labels


def test_the_asserted_parent_of_an_existing_term_is_not_evidence(tmp_path):
    term, rankings = to_iri("mucous gland"), []
    for parent in ["nerve", "tooth"]:
        ontology = load_synthetic(tmp_path, *TERMS, declare_term("mucous gland", parent))
        requested = {term: [to_iri("nerve"), to_iri("tooth")], to_iri("absent"): []}
        rankings.append(ParentRanker(ontology).rank_existing_terms(requested, limit=1))
    assert [list(ranking) for ranking in rankings] == [[term], [term]]
    left, right = ({s.label: s.confidence for s in ranking[term]} for ranking in rankings)
    assert (next(iter(left)), set(left)) == ("gland", {"gland", "nerve", "tooth"})
    assert left == pytest.approx(right, rel=1e-3)


def test_an_existing_term_is_not_placed_under_its_descendants(ranker):
    (scores,) = ranker.rank_existing_terms({to_iri("tooth"): []}, limit=100).values()
    assert "structure" in [score.label for score in scores]
    assert not [score for score in scores if score.label.endswith(("tooth", "molar"))]


def test_a_genus_that_another_parent_entails_is_not_learned_as_a_parent(tmp_path):
    ontology = load_synthetic(tmp_path, *TERMS, declare_term("third molar", "molar", "structure"))
    index = ClassIndex(ontology)
    (row,) = index.parents[[index.index_of[to_iri("third molar")]]].toarray()
    assert [index.labels[column] for column in np.flatnonzero(row)] == ["molar"]


def test_descendants_equal_those_of_the_hierarchy_with_cycles(tmp_path):
    edges = np.random.default_rng(0).integers(30, size=(40, 2)).tolist()
    ontology = load_synthetic(tmp_path, *(declare_term(f"c{a}", f"c{b}") for a, b in edges))
    index, hierarchy = ClassIndex(ontology), Hierarchy.from_ontology(ontology)
    matrix = index.find_descendants(np.arange(len(index))).toarray()
    actual = [{index.iris[column] for column in np.flatnonzero(row)} for row in matrix]
    assert actual == [hierarchy.get_descendants(iri) for iri in index.iris]


@pytest.mark.parametrize("class_count", [0, 1, 2])
@pytest.mark.parametrize("label", ["wisdom tooth", "???", "智齿"])
def test_an_ontology_with_too_little_to_learn_from_is_ranked(tmp_path, class_count, label):
    terms = [declare_term("tooth"), declare_term("molar", "tooth")]
    ontology = load_synthetic(tmp_path, *terms[: max(class_count, 1)])
    ranker = ParentRanker(
        replace(ontology, terms=ontology.terms[:0]) if not class_count else ontology
    )
    ranker.fit_weights()
    labels = [score.label for score in ranker.rank_new_term(label)]
    assert labels[:1] == ["tooth"] * bool(class_count)
