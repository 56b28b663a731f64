from collections import Counter, defaultdict
from itertools import combinations, permutations
from statistics import mean

import numpy as np
import pyoxigraph
import pytest
from hypothesis import assume, given, settings

from ontoatlas.loaders import load
from ontoatlas.mining.options import Options
from ontoatlas.mining.topics.domains import classify_roles
from ontoatlas.mining.topics.generic import find_catch_all_types, find_universal_types
from ontoatlas.mining.topics.pipeline import find_topics
from ontoatlas.model.vocabulary import RDFS, SKOS
from tests.atlases import write_ontology
from tests.mining.topics.schemas import EX, BruteForce, build_links_table, draw_schemas, load_table


def mine_rows(*ontologies, **options):
    tables = find_topics(ontologies, Options(**options))
    return {name: table.to_pylist() for name, table in tables.items()}


@settings(max_examples=25)
@given(rows=draw_schemas())
def test_the_figures_of_topics_follow_from_their_core_members(tmp_path_factory, rows):
    assume(
        not find_catch_all_types(build_links_table(rows))
        and not find_universal_types(build_links_table(rows))
    )
    tables = mine_rows(load_table(tmp_path_factory.mktemp("schema"), rows))
    reference, names = BruteForce(rows, 3), sorted({EX + row[2] for row in rows})
    matrix, members = reference.compute_matrix(), {"phal": [], "hpkm": []}
    patterns = reference.find_patterns()
    assert {
        (names.index(edge["source"]), names.index(edge["target"])): edge["weight"]
        for edge in tables["Term-ASSOCIATED_WITH-Term"]
    } == pytest.approx(
        {(i, j): matrix[i][j] for i, j in permutations(reference.all, 2) if matrix[i][j]}, abs=1e-5
    )
    for topic in tables["Topic"]:
        core = [
            names.index(edge["source"])
            for edge in tables["Term-IN_TOPIC-Topic"]
            if edge["target"] == topic["id"] and edge["core"]
        ]
        members[topic["method"]] += core
        pairs = [matrix[i][j] for i, j in combinations(core, 2)]
        assert topic["predicates"] == len(core)
        for kind, kind_pairs in patterns.items():
            assert topic[f"{kind}_patterns"] == sum(
                i in core and j in core and reference.is_cross(i, j) for i, j in kind_pairs
            )
        assert topic["datasets"] == len(set().union(*(reference.datasets[p] for p in core)))
        assert topic["association"] == pytest.approx(mean(pairs or [0]), abs=1e-5)
    assert sorted(members["phal"]) == sorted(members["hpkm"]) == list(reference.all)
    asked = {edge["source"] for edge in tables["Topic-HAS_QUESTION-Question"]}
    assert asked == {topic["id"] for topic in tables["Topic"] if topic["method"] == "phal"}
    for question in tables["Question"]:
        pyoxigraph.Store().query(question["sparql"])


def test_the_order_of_files_does_not_matter(examples):
    ontologies = [load(path) for path in sorted(examples.glob("*.*")) if path.suffix != ".md"]
    assert mine_rows(*ontologies) == mine_rows(*reversed(ontologies))


def test_an_ontology_without_properties_gets_a_note(tmp_path):
    tables = mine_rows(load(write_ontology(tmp_path / "bare.ttl", ":A a owl:Class .")))
    assert list(tables) == ["notes"]


def test_a_predicate_with_no_types_at_all_is_in_a_topic(tmp_path):
    path = tmp_path / "untyped.tsv"
    thing = "http://www.w3.org/2002/07/owl#Thing"
    path.write_text(f"dataset\tsubject_type\tpredicate\tobject_type\na\t{thing}\t{EX}p\t{thing}\n")
    assert [topic["label"] for topic in mine_rows(load(path))["Topic"]] == ["Unconnected: p"] * 2


def test_bookkeeping_does_not_connect_datasets(tmp_path):
    rows = [(d, f"{d}{n}", f"{d}p{n}", f"{d}{n + 1}") for d in "ab" for n in range(9)]
    noise = [(d, "Item", p, o) for d, _, p, o in rows] + [(d, s, "in", "Set") for d, s, *_ in rows]
    clean, noisy = (mine_rows(load_table(tmp_path, table)) for table in (rows, rows + noise))
    assert noisy["PredicatePattern"] == clean["PredicatePattern"]
    assert not any(topic["cross_domain"] for topic in noisy["Topic"])


def test_the_domain_graph_follows_the_direction_of_chains(tmp_path):
    rows = [("a", "A", "p", "B"), ("a", "A", "q", "B"), ("b", "B", "r", "C"), ("c", "C", "s", "D")]
    tables = mine_rows(load_table(tmp_path, rows))
    edges = [
        (edge["source"][-1], edge["target"][-1], edge["patterns"])
        for edge in tables["Dataset-COLLABORATES_WITH-Dataset"]
        if edge["kind"] in ("reacher", "directional")
    ]
    assert edges == [("a", "b", 2), ("b", "c", 1), ("a", "c", 2)]


def test_roles_follow_from_the_weights():
    weights = np.array([[0, 3, 0, 0], [0, 0, 3, 0], [0, 0, 0, 0], [0, 0, 0, 0]])
    assert classify_roles(weights) == [
        ["provider"],
        ["balancer", "bridger", "hub"],
        ["consumer"],
        [],
    ]
    assert classify_roles(1 - np.eye(3, dtype=int)) == [["balancer"]] * 3


def test_datasets_of_unequal_size_are_balanced_in_symmetric_kinds_of_pattern(tmp_path):
    rows = [("a", "Gene", f"p{n}", f"T{n}") for n in range(5)] + [("b", "Gene", "q", "Locus")]
    roles = mine_rows(load_table(tmp_path, rows))["DatasetRole"]
    assert [role["roles"] for role in roles if role["kind"] == "consumer"] == [["balancer"]] * 2


def test_patterns_counts_and_unique_predicates_follow_from_the_members(examples):
    tables = mine_rows(load(examples / "food-datasets.tsv"))
    members, predicates = defaultdict(set), defaultdict(set)
    for edge in tables["Term-IN_TOPIC-Topic"]:
        members[edge["target"]].add(edge["source"])
    for edge in tables["PredicatePattern-HAS_PREDICATE-Term"]:
        predicates[edge["source"]].add(edge["target"])
    expected = {(t, p) for t in members for p in predicates if predicates[p] <= members[t]}
    edges = tables["Topic-HAS_PATTERN-PredicatePattern"]
    assert {(edge["source"], edge["target"]) for edge in edges} == expected != set()

    topics = [topic for topic in tables["Topic"] if topic["method"] == "phal"]
    uses = Counter(iri for topic in topics for iri in members[topic["id"]])
    counts = tables["TopicCount"][0]
    assert (counts["distinct_count"], counts["topic_total"]) == (len(uses), uses.total())
    unique = {":".join(iri.split("/")[-2:]) for iri, count in uses.items() if count == 1}
    assert set() < {name for topic in topics for name in topic["unique_predicates"]} <= unique


def test_only_the_strongest_associations_become_edges(tmp_path, monkeypatch):
    monkeypatch.setattr("ontoatlas.mining.topics.predicate_graph_tables.MAX_ASSOCIATION_EDGES", 3)
    monkeypatch.setattr("ontoatlas.mining.topics.predicate_graph_tables.MIN_EDGES_PER_PREDICATE", 1)
    rows = [("a", "A", "p", "B"), ("a", "A", "q", "C"), ("a", "A", "r", "B")]
    edges = mine_rows(load_table(tmp_path, rows))["Term-ASSOCIATED_WITH-Term"]
    assert [edge["source"][-1] + edge["target"][-1] for edge in edges] == ["pr", "qp", "rp"]


def test_a_topic_is_named_after_the_superclass_of_its_restricted_classes(tmp_path):
    body = """:oven a owl:ObjectProperty . :flour a owl:ObjectProperty .
        :Bread a owl:Class . :Oven a owl:Class . :Flour a owl:Class ."""
    for name in ("Bagel", "Bun", "Roll"):
        body += f""" :{name} a owl:Class ; rdfs:subClassOf :Bread,
            [ owl:onProperty :oven ; owl:someValuesFrom :Oven ],
            [ owl:onProperty :flour ; owl:someValuesFrom :Flour ] ."""
    ontology = load(write_ontology(tmp_path / "bread.ttl", body))
    assert get_phal_labels(ontology) == ["Bread: flour, oven"]


def test_a_top_level_domain_does_not_name_a_topic(tmp_path):
    body = """:Entity a owl:Class . :Bread a owl:Class ; rdfs:subClassOf :Entity .
        :Bun a owl:Class ; rdfs:subClassOf :Bread . :Roll a owl:Class ; rdfs:subClassOf :Bread ."""
    for name in ("precedes", "resembles"):
        body += f""" :{name} a owl:ObjectProperty ; rdfs:domain :Entity ; rdfs:range :Entity .
            :Bun rdfs:subClassOf [ owl:onProperty :{name} ; owl:someValuesFrom :Roll ] .
            :Roll rdfs:subClassOf [ owl:onProperty :{name} ; owl:someValuesFrom :Bun ] ."""
    ontology = load(write_ontology(tmp_path / "bread.ttl", body))
    assert get_phal_labels(ontology) == ["Bread: precedes, resembles"]


def test_groups_with_the_same_concepts_get_distinct_labels(tmp_path):
    words = [f"{left}{right}" for left in ("ab", "cd", "ef", "gh", "ij") for right in "klmnpqrt"]
    rows = [("a", "Gene", word, f"T{word}") for word in words]
    labels = [group["label"] for group in mine_rows(load_table(tmp_path, rows))["TopicGroup"]]
    assert len(set(labels)) == len(labels) > 1


def test_raw_ids_and_annotations_are_in_no_label_or_question(tmp_path):
    obo, path = "http://purl.obolibrary.org/obo/", tmp_path / "schema.tsv"
    rows = [
        (f"{obo}BFO_0000001", f"{EX}expresses", f"{EX}Gene"),
        (f"{EX}Tissue", f"{EX}expresses", f"{EX}Gene"),
        (f"{obo}BFO_0000001", f"{obo}XO_0000123", f"{obo}CARO_0000000"),
        (f"{EX}Gene", f"{SKOS}altLabel", f"{RDFS}Literal"),
    ]
    path.write_text(
        "\n".join(map("\t".join, [("subject_type", "predicate", "object_type"), *rows]))
    )
    tables = mine_rows(load(path))
    assert {topic["label"] for topic in tables["Topic"]} == {"Tissue: expresses"}
    assert [question["text"] for question in tables["Question"]] == [
        "For each Tissue, which Gene does it link to by “expresses” in schema?"
    ]
    assert "altLabel" in str(tables["notes"])


def test_the_first_question_is_not_a_round_trip_or_about_record_keeping(tmp_path):
    rows = [("a", "Drug", "aVersion", "Release"), ("a", "Drug", "binds", "Protein")]
    rows += [("a", "Protein", "boundBy", "Drug"), ("a", "Protein", "causes", "Disease")]
    question = mine_rows(load_table(tmp_path, rows))["Question"][0]["text"]
    assert "causes" in question
    assert "aVersion" not in question


def get_phal_labels(ontology):
    return [topic["label"] for topic in mine_rows(ontology)["Topic"] if topic["method"] == "phal"]


def test_a_topic_is_not_named_after_a_type_like_resource(tmp_path):
    rows = [("a", "Gene", "xref", "b/Resource"), ("c", "Locus", "link", "b/Resource")]
    assert get_phal_labels(load_table(tmp_path, rows)) == ["Gene and Locus: xref, link"]
    rows = [("a", "Resource", name, "Resource") for name in ("holds", "holds2")]
    assert get_phal_labels(load_table(tmp_path, rows)) == ["a records: holds"]


def test_a_topic_is_named_after_domains_and_ranges_before_restrictions(tmp_path):
    body = ":Bread a owl:Class . :Bagel a owl:Class ; rdfs:subClassOf :Bread ."
    for name, range_ in (("flour", "Flour"), ("oven", "Oven")):
        body += f"""
            :{name} a owl:ObjectProperty ; rdfs:domain :Bread ; rdfs:range :{range_} .
            :Bagel rdfs:subClassOf [ owl:onProperty :{name} ; owl:someValuesFrom :{range_} ] ."""
    ontology = load(write_ontology(tmp_path / "bread.ttl", body))
    assert get_phal_labels(ontology) == ["Bread: flour, oven"]
    assert mine_rows(ontology)["Question"][0]["text"].startswith("For each Bread,")
