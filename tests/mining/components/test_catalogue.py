import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.cluster import KMeans

from benchmarks.components import (
    compute_co_clustering,
    group_components_by_term,
    read_reference_links,
)
from ontoatlas.lexicon.framenet import load_framenet
from ontoatlas.loaders import load
from ontoatlas.mining.components import clustering, mine_communities
from ontoatlas.mining.components.features import (
    WeightedWord,
    extract_features,
    normalise_spelling,
)
from ontoatlas.mining.components.frames import compute_inheritance
from ontoatlas.mining.components.naming import MemberName, name_components
from ontoatlas.mining.options import Options
from tests.mining.components.corpora import format_subclasses, mine_corpus

CLUB = """
    Organisation hasMember Member
    Member memberOf Organisation
    Invoice amount xsd:decimal
    Invoice dueDate xsd:date
"""
LAB = """
    Organization members Members
    Organization legalName xsd:string
    Phosphofructokinase phosphorylates Fructose
"""
CLINIC = "Phosphofructokinase inhibitedBy xsd:string"


def get_ontologies_by_label(corpus):
    return {row["label"]: row["ontologies"] for row in corpus.table("Component").to_pylist()}


def test_synonymous_fragments_are_one_component(turtle):
    texts = {"club": CLUB, "lab": LAB, "clinic": CLINIC}
    corpus = mine_corpus(*(turtle(links=text, name=name) for name, text in texts.items()))
    actual = get_ontologies_by_label(corpus)
    assert actual["Invoice"] == ["club"]
    assert actual["Phosphofructokinase"] == ["clinic", "lab"], "WordNet lacks it, and it counts"
    assert actual["Member"] == ["club", "lab"]
    assert "bill.n.02" in corpus.table("Synset")["label"].to_pylist()


def test_the_ontologies_own_hierarchy_orders_components(turtle):
    corpus = mine_corpus(
        turtle(format_subclasses("Person", "Pilot"), "Person age xsd:int \n Pilot hours xsd:int")
    )
    name_of = {row["id"]: row["label"] for row in corpus.table("Component").to_pylist()}
    [edge] = corpus.table("Component-KIND_OF-Component").to_pylist()
    assert (name_of[edge["source"]], name_of[edge["target"]]) == ("Pilot", "Person")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("", {":C_0000001", ":C_0000003"}),
        (':C_0000001 rdfs:label "会議"@ja . :C_0000003 rdfs:label "Größe"@de .', {"会議", "Größe"}),
    ],
)
def test_labels_in_other_languages_or_none_still_name_components(turtle, text, names):
    links = "C_0000001 C_0000002 xsd:int \n C_0000003 C_0000004 xsd:int"
    actual = get_ontologies_by_label(mine_corpus(turtle(text, links)))
    assert len(actual) == 2
    assert all(any(label.endswith(name[1:]) for label in actual) for name in names)


def test_a_corpus_with_nothing_to_group_has_no_components(turtle):
    assert not len(mine_corpus(turtle(":A a owl:Class .")).table("Component"))


def test_spelling_variants_and_derivations_are_normalised():
    assert normalise_spelling("organization") == normalise_spelling("organisation")
    assert extract_features("reviewer", None).keys() & extract_features("review", None).keys()
    assert not extract_features("protein", None).keys() & extract_features("protocol", None).keys()


@pytest.mark.parametrize("max_seeds", [7, 1000])
def test_k_is_the_number_of_planted_subjects(monkeypatch, max_seeds):
    monkeypatch.setattr(clustering, "MAX_SEEDS", max_seeds)
    documents = [
        [WeightedWord(f"subject{subject}", 3, None), WeightedWord(f"detail{subject}x{n}", 1, None)]
        for subject in range(4)
        for n in range(5)
    ]
    actual = clustering.cluster_documents(documents).reshape(4, 5)
    assert (actual == actual[:, :1]).all()
    assert len(set(actual[:, 0])) == 4


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("max_iterations", [1, 30])
def test_sparse_k_means_equals_scikit_learn_s_dense_one(monkeypatch, seed, max_iterations):
    monkeypatch.setattr(clustering, "MAX_ITERATIONS", max_iterations)
    points = np.random.default_rng(seed).normal(size=(40, 3))
    expected = KMeans(4, init=points[:4], tol=0, max_iter=max_iterations).fit_predict(points)
    actual = clustering.run_k_means(csr_array(points), csr_array(points[:4]))
    assert actual.tolist() == expected.tolist()


def test_an_empty_cluster_leaves_no_gap_in_the_labels():
    points, centroids = csr_array([[0.0], [1], [10]]), csr_array([[0.0], [99], [10]])
    assert clustering.run_k_means(points, centroids).tolist() == [0, 0, 1]


def make_community(*texts):
    return [MemberName(text, "class", 1 / rank) for rank, text in enumerate(texts, 1)]


def test_a_name_is_a_shared_phrase_and_never_a_generic_word():
    components = [
        [make_community("RegistrationFee"), make_community("Fee"), make_community("HotelFee")],
        [make_community("Entity", "identifier")],
        [make_community("E52_Time-Span")],
        [make_community("Track"), make_community("Workshop")],
    ]
    assert name_components(components) == ["Fee", "Identifier", "Time-span", "Track and workshop"]


texts = st.sampled_from(["Paper", "papers", "Thing", "Review of paper", "X:1", "-", "a b", "会議"])


@given(st.lists(st.lists(st.lists(texts, min_size=1, max_size=3), min_size=1, max_size=3)))
def test_names_are_distinct(components):
    names = name_components([[make_community(*texts) for texts in actual] for actual in components])
    assert len({name.lower().rstrip("s") for name in names}) == len(components)
    assert "Thing" not in names


frames = st.sampled_from(["Commerce_buy", "Getting", "Event", "People", "People_by_vocation"])


@given(st.lists(st.sets(frames), min_size=1, max_size=5))
def test_with_equal_weights_the_strength_is_the_paper_s(frame_sets):
    counts = np.array(
        [
            [
                sum(
                    not upper.isdisjoint(load_framenet().get_ancestor_distances(frame))
                    for frame in lower
                )
                * (i != j)
                for j, upper in enumerate(frame_sets)
            ]
            for i, lower in enumerate(frame_sets)
        ]
    )
    actual = compute_inheritance([dict.fromkeys(frames, 1) for frames in frame_sets])
    np.testing.assert_allclose(actual, counts / max(counts.max(), 1))


def test_both_sets_of_rules_find_about_the_paper_s_number_of_communities(inferred_conference):
    for paper_rules in (False, True):
        results = [
            mine_communities(o, Options(paper_rules=paper_rules)) for o in inferred_conference
        ]
        assert sum(len(result["Community"]) for result in results) == pytest.approx(419, rel=0.04)


def test_aligned_terms_are_in_one_component(public_data):
    corpus = mine_corpus(*map(load, sorted((public_data / "conference").iterdir())))
    edges = corpus.table("Community-IMPLEMENTS-Component").to_pylist()
    components_of = group_components_by_term(
        corpus.table("Term-IN_COMMUNITY-Community").to_pylist(),
        {edge["source"]: edge["target"] for edge in edges},
    )
    sizes = corpus.table("Component")["size"].to_pylist()
    assert compute_co_clustering(read_reference_links(), components_of) >= 0.5
    assert len(sizes) >= 50
    assert max(sizes) <= sum(sizes) / 10
    assert sum(map(len, components_of.values())) <= 2 * len(components_of)
