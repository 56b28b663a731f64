import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontoatlas import align
from ontoatlas.loaders import load
from ontoatlas.mining.alignment.groups import (
    count_at_least,
    enumerate_group_pairs,
    find_best_competitors,
    rank_within_groups,
)
from ontoatlas.mining.alignment.matcher import match_ontologies
from ontoatlas.mining.alignment.normalization import normalize_name
from ontoatlas.mining.alignment.profile import build_profile
from ontoatlas.mining.alignment.word_comparison import compare_words
from tests.atlases import write_ontology

XREF = "<http://www.geneontology.org/formats/oboInOwl#hasDbXref>"


def declare_classes(*names):
    """Return Turtle that declares `names`, each of which may be `Child<Parent`."""
    lines = (name.replace("<", " rdfs:subClassOf :") for name in names)
    return "".join(
        f":{line.split()[0]} a owl:Class . " + (f":{line} . " * (" " in line)) for line in lines
    )


def get_name_pairs(rows):
    return {(row["subject_id"].split("#")[1], row["object_id"].split("#")[1]) for row in rows}


@pytest.fixture
def align_turtle(tmp_path):
    def run_alignment(source, target, **options):
        files = (
            write_ontology(tmp_path / "a.ttl", source),
            write_ontology(tmp_path / "b.ttl", target),
        )
        return align(*files, **options)

    return run_alignment


@pytest.mark.parametrize(
    ("source_name", "target_name"),
    [
        ("Apex_of_the_Heart", "heart apex"),
        ("hasAuthors", "author"),
        ("Organisation", "organization"),
        ("third ventricle", "ventricle III"),
        ("café", "Cafe"),
    ],
)
def test_spelling_variants_normalize_to_the_same_words(source_name, target_name):
    assert sorted(normalize_name(source_name)) == sorted(normalize_name(target_name))


def test_a_rare_shared_sense_alone_aligns_nothing(align_turtle):
    rows = align_turtle(
        declare_classes("Person", "Tag", "Car"), declare_classes("Person", "Trail", "Automobile")
    )
    assert get_name_pairs(rows) == {("Person", "Person"), ("Car", "Automobile")}


def test_an_external_ancestor_is_labelled_from_either_ontology(align_turtle):
    lynx = ":Lynx a owl:Class; rdfs:subClassOf <http://e.org/Q7> ."
    [row] = align_turtle(lynx, lynx + '<http://e.org/Q7> rdfs:label "cat" .')
    assert "ancestors match: 'cat'" in row["evidence"]


def test_a_final_letter_is_not_dropped_as_an_article():
    assert normalize_name("vitamin A") != normalize_name("vitamin")


@pytest.mark.parametrize(
    ("source_name", "target_name", "reason"),
    [
        ("KidneyArtery", "RenalArtery", "related in WordNet: 'kidney' and 'renal'"),
        ("LastName", "Surname", "synonyms in WordNet"),
        ("Hindlimb", "HindLimb", "same"),
        ("SteeringCommitteeMember", "SC_Member", "one abbreviated"),
        ("HepaticArtery", "HeppaticArtery", "one letter apart"),
    ],
)
def test_synonymous_names_match_with_evidence(align_turtle, source_name, target_name, reason):
    rows = align_turtle(
        declare_classes("Root", f"{source_name}<Root"),
        declare_classes("Root", f"{target_name}<Root"),
    )
    assert get_name_pairs(rows) == {("Root", "Root"), (source_name, target_name)}
    assert any(reason in phrase for row in rows for phrase in row["evidence"])


def test_parents_disambiguate_homonyms(align_turtle):
    def declare_banks(first, second):
        body = declare_classes("Landform", "Company", f"{first}<Landform", f"{second}<Company")
        return body + f':{first} rdfs:label "bank" . :{second} rdfs:label "bank" .'

    assert get_name_pairs(align_turtle(declare_banks("C1", "C2"), declare_banks("C4", "C3"))) >= {
        ("C1", "C4"),
        ("C2", "C3"),
    }


def test_domain_and_range_choose_between_properties(align_turtle):
    common_classes = declare_classes("Book", "Film", "Person")

    def declare_property(name, domain):
        return f":{name} a owl:ObjectProperty ; rdfs:domain :{domain} ; rdfs:range :Person . "

    target = declare_property("bookMadeBy", "Book") + declare_property("filmMadeBy", "Film")
    actual = get_name_pairs(
        align_turtle(common_classes + declare_property("madeBy", "Film"), common_classes + target)
    )
    assert ("madeBy", "filmMadeBy") in actual


@pytest.mark.parametrize("kind", ["ObjectProperty", "DatatypeProperty"])
def test_properties_match_by_name_alone_but_never_a_class(align_turtle, kind):
    source, target = f":hasOwner a owl:{kind} .", f":has_owner a owl:{kind} . :Owner a owl:Class ."
    assert get_name_pairs(align_turtle(source, target)) == {("hasOwner", "has_owner")}


def test_concepts_match_classes_and_obsolete_terms_match_nothing(align_turtle):
    thesaurus = ':c1 a skos:Concept ; skos:prefLabel "maize" ; skos:altLabel "corn" .'
    thesaurus += ':c2 a skos:Concept ; skos:prefLabel "rye" ; owl:deprecated true .'
    assert get_name_pairs(align_turtle(thesaurus, declare_classes("Corn", "Rye"))) == {
        ("c1", "Corn")
    }


def test_a_cross_reference_matches_terms_with_no_name_in_common(align_turtle):
    source = declare_classes("Aubergine") + f":Aubergine {XREF} <http://example.org/b#X0001> ."
    (row,) = align_turtle(source, declare_classes("X0001", "X0002"))
    assert get_name_pairs([row]) == {("Aubergine", "X0001")}
    assert row["evidence"] == ["a:Aubergine refers to b:X0001"]


def test_a_mapping_that_would_make_a_class_unsatisfiable_is_excluded(align_turtle):
    source = declare_classes("Animal", "Machine", "Dog<Animal", "Crane<Animal")
    target = declare_classes("Animal", "Machine", "Dog<Animal", "Crane<Machine")
    assert ("Crane", "Crane") in get_name_pairs(align_turtle(source, target))
    actual = get_name_pairs(align_turtle(source, target + ":Animal owl:disjointWith :Machine ."))
    assert actual == {(name, name) for name in ("Animal", "Machine", "Dog")}


def test_mappings_do_not_invert_a_hierarchy(align_turtle):
    assert (
        len(
            align_turtle(declare_classes("Road", "Path<Road"), declare_classes("Path", "Road<Path"))
        )
        == 1
    )


def test_an_alignment_is_one_to_one_by_default(align_turtle):
    target = declare_classes("C1", "C2") + ':C1 rdfs:label "river" . :C2 rdfs:label "river" .'
    assert len(align_turtle(declare_classes("River"), target)) == 1
    assert len(align_turtle(declare_classes("River"), target, one_to_one=False)) == 2


def test_a_file_with_no_terms_aligns_with_nothing(align_turtle):
    rows = align_turtle("", declare_classes("River"))
    assert not rows
    assert "no classes" in rows.notes[0]


def test_two_releases_map_each_term_to_itself(examples):
    rows = align(examples / "bakery.ttl", examples / "bakery.ttl")
    assert len(rows) > 50
    assert all(row["subject_id"] == row["object_id"] for row in rows)


def test_swapping_the_files_mirrors_the_alignment(examples):
    files = examples / "bakery.ttl", examples / "supplier.ttl"
    forward_pairs = {(row["subject_id"], row["object_id"]) for row in align(*files)}
    assert len(forward_pairs) > 4
    assert forward_pairs == {(row["object_id"], row["subject_id"]) for row in align(*files[::-1])}


def test_top_lists_each_terms_best_first(examples):
    rows = align(examples / "bakery.ttl", examples / "cafe.owl", top=2)
    tarts = [row for row in rows if row["subject_label"] == "apple tart"]
    assert len(tarts) == 2
    assert tarts[0]["object_label"] == "tart of apples"
    assert tarts == sorted(tarts, key=lambda row: -row["confidence"])


def test_blocking_finds_the_similar_names_that_brute_force_finds(examples):
    matching = match_ontologies(
        *(build_profile(load(examples / name)) for name in ("bakery.ttl", "cafe.owl"))
    )
    index, actual = matching.index, matching.pairs
    source_name, target_name = np.indices((len(index.names),) * 2).reshape(2, -1)
    left, right = index.term[source_name], index.term[target_name]
    is_similar = matching.pool.are_comparable(left, right) & (left < right)
    is_similar &= index.compare_names(source_name, target_name).similarity > 0.6
    assert is_similar.sum() > 10
    assert set(zip(left[is_similar], right[is_similar], strict=True)) <= set(
        zip(actual.left, actual.right, strict=True)
    )


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 5)), max_size=12))
def test_grouped_kernels_agree_with_loops(items):
    group, values = np.array(items, np.int64).reshape(-1, 2).T
    peers = [
        [j for j, b in enumerate(items) if b[0] == a[0] and j != i] for i, a in enumerate(items)
    ]
    assert find_best_competitors(group, values).tolist() == [
        max(values[js], default=0) for js in peers
    ]
    assert rank_within_groups(group, values).tolist() == [
        sum((-values[j], j) < (-values[i], i) for j in js) for i, js in enumerate(peers)
    ]
    assert count_at_least(group, values, 0.5).tolist() == [
        1 + sum(values[js] >= values[i]) for i, js in enumerate(peers)
    ]
    assert set(zip(*enumerate_group_pairs(group, 99), strict=True)) == {
        (i, j) for i, js in enumerate(peers) for j in js if i < j
    }


@pytest.mark.parametrize("track", ["conference", "anatomy", "ce", "dh", "mse"])
def test_oaei_alignments_reach_the_required_f1(public_data, track):
    from benchmarks.alignment import F1_BOUNDS, align_track
    from benchmarks.alignment_tasks import compute_metrics

    assert compute_metrics(align_track(track, top=None))[0] >= F1_BOUNDS[track][0]


def test_unrelated_ontologies_have_no_mappings(public_data):
    assert not align(public_data / "classic/wine.owl", public_data / "conference/edas.owl")


@pytest.mark.parametrize("words", [("hypertension", "hypertrophy"), ("protein", "protocol")])
def test_words_with_only_a_common_prefix_have_no_similarity(words):
    assert compare_words(*words) == (0, "")


def test_an_agent_noun_is_less_similar_to_its_stem_than_an_adjective_is():
    assert compare_words("employer", "employee")[0] < 0.6 < compare_words("ovary", "ovarian")[0]


def declare_concepts(*labels):
    return "".join(
        f":c{index} a skos:Concept ; skos:prefLabel {label} . "
        for index, label in enumerate(labels)
    )


def test_labels_match_in_any_language_and_inflection(align_turtle):
    source = declare_concepts('"fireplace"@en, "Feuerstellen"@de', '"Abfallgruben"@de')
    target = declare_concepts('"foyer"@fr, "Feuerstelle"@de', '"Abfallgrube"@de')
    rows = align_turtle(source, target)
    assert get_name_pairs(rows) == {("c0", "c0"), ("c1", "c1")}
    assert not any("languages" in note for note in rows.notes)


def test_a_note_says_that_the_languages_differ(align_turtle):
    rows = align_turtle(declare_concepts('"Gutachten"@de'), declare_concepts('"review"@en'))
    assert any("(de and en)" in note and "--embeddings default" in note for note in rows.notes)


def test_a_described_external_term_is_matched(align_turtle):
    source = declare_classes("Oak", "Elm", "Ash")
    source += '<http://other.example/Q1> a owl:Class ; rdfs:label "silver birch" .'
    [row] = align_turtle(source, declare_classes("SilverBirch"))
    assert row["subject_id"] == "http://other.example/Q1"


def test_a_small_ontology_is_aligned_with_part_of_a_large_one(align_turtle):
    metals = [f"{name}<Metal" for name in ("Zinc", "Copper", "Nickel", "Cobalt")]
    source, target = (
        declare_classes("Metal", *metals, *(f"{prefix}{index}" for index in range(size)))
        for prefix, size in (("X", 150), ("Y", 600))
    )
    assert len(get_name_pairs(align_turtle(source, target))) == 5


@pytest.mark.parametrize(
    ("count", "individuals", "expected_count"),
    [(2, None, 0), (2, True, 2), (25, None, 25), (25, False, 0)],
)
def test_individuals_match_on_request_or_where_they_dominate(
    align_turtle, count, individuals, expected_count
):
    source = target = declare_classes("Port")
    for index in range(count):
        source += f':P{index} a :Port ; rdfs:label "P{index}" ; rdfs:comment "Harbour {index}" . '
        target += f':H{index} a :Port ; rdfs:label "harbour {index}" . '
    rows = align_turtle(source, target, individuals=individuals)
    expected = {(f"P{index}", f"H{index}") for index in range(expected_count)}
    assert get_name_pairs(rows) == {("Port", "Port"), *expected}
    assert any("--individuals" in note for note in rows.notes) == (not expected)
