import csv
import gzip
import json
import random
import zipfile
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import pytest
from rdflib.plugins.sparql import prepareQuery

from ontoatlas import Atlas
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.vocabulary import OWL, RDF
from tests.atlases import run_cli, write_ontology
from tests.sparql_endpoint import Endpoint


def build_atlas(tmp_path_factory, *paths):
    atlas = Atlas(tmp_path_factory.mktemp("topics") / "atlas")
    atlas.build(*paths, only="topics")
    return atlas


@pytest.fixture(scope="module")
def food(tmp_path_factory, examples):
    with build_atlas(
        tmp_path_factory, examples / "food-datasets.tsv", examples / "cafe.owl"
    ) as atlas:
        yield atlas


@pytest.fixture(scope="module")
def nine_with_mappings(tmp_path_factory, public_data):
    paths = [public_data / "bio2rdf" / name for name in ("nine-datasets.tsv", "sio-mappings.ttl")]
    with build_atlas(tmp_path_factory, *paths) as atlas:
        yield atlas


def test_the_nine_datasets_have_the_known_numbers_of_share_patterns(tmp_path_factory, public_data):
    with build_atlas(tmp_path_factory, public_data / "bio2rdf" / "nine-datasets.tsv") as atlas:
        rows = atlas.query(
            "MATCH (p:PredicatePattern) WHERE p.distance = 1 "
            "RETURN p.kind AS kind, p.cross_domain AS cross, count(*) AS n"
        )
    assert {(row["kind"], row["cross"]): row["n"] for row in rows} == {
        ("consumer", False): 5954,
        ("provider", False): 1305 - 297,
        ("provider", True): 297,
        ("reacher", False): 3820 - 487,
        ("reacher", True): 487,
    }


def test_the_topics_of_the_nine_datasets_are_many_diverse_and_cohesive(nine_with_mappings):
    phal, hpkm = nine_with_mappings.query("topic-methods")
    assert round(phal["topics"] * phal["predicates"]) == 312
    assert phal["largest"] <= 312 / 5
    assert phal["topics"] >= 20
    assert phal["cross_domain"] >= 0.8 * phal["topics"]
    assert phal["datasets"] >= 3 > hpkm["datasets"]
    assert hpkm["association"] > phal["association"] >= 0.2


def test_the_first_rows_of_a_topic_graph_are_from_all_its_datasets(nine_with_mappings):
    topic = max(nine_with_mappings.topics(), key=lambda row: row["predicates"])
    rows = nine_with_mappings.topic_graph(topic["id"], ends=1)[: topic["datasets"]]
    assert sorted(row["dataset"] for row in rows) == topic["dataset_names"]
    concepts = [{c["concept"] for c in row["subjects"] + row["objects"]} for row in rows]
    assert any(left & right for left, right in combinations(concepts, 2))


def test_a_topic_leads_to_the_classes_that_its_types_are_mapped_to(tmp_path):
    (tmp_path / "lab.tsv").write_text(
        "dataset\tsubject_type\tpredicate\tobject_type\tcount\n"
        "assays\thttp://lab.example/Pill\thttp://lab.example/binds\thttp://lab.example/Locus\t7\n"
    )
    body = """:Drug a owl:Class ; skos:exactMatch <http://lab.example/Pill> .
        :Locus a owl:Class ; rdfs:label "locus" . :Other a owl:Class ."""
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(tmp_path / "lab.tsv", write_ontology(tmp_path / "bio.ttl", body), jobs=1)
        rows = atlas.query("topic-classes", topic=atlas.topics()[0]["id"])
        assert [(r["class_curie"], r["ontology"], r["stated"]) for r in rows] == [
            ("bio:Locus", "bio", False),
            ("bio:Drug", "bio", True),
        ]
        assert atlas.query(
            "MATCH (:Term)-[r:RELATED]->(:Term) RETURN r.dataset AS dataset, r.count AS triples"
        ) == [{"dataset": "assays", "triples": 7}]


def test_a_released_atlas_gains_the_predicate_graph_at_its_next_build(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[2] / "store" / "format-1.zip") as archive:
        archive.extractall(tmp_path / "atlas")
    with Atlas(tmp_path / "atlas") as atlas:
        assert len(atlas.query("topic-summary")) == len(atlas.topics()) > 0
        atlas.build(jobs=1)
        topic = atlas.topics()[0]["id"]
        assert atlas.query("topic-patterns", topic=topic)
        assert atlas.query(
            "associated-predicates", predicate=atlas.topic_graph(topic)[0]["predicate"]
        )
        assert [row["feature"] for row in atlas.query("topic-counts")] == ["predicates", "concepts"]


def test_paper_rules_select_the_papers_clustering(tmp_path, examples, food):
    with Atlas(tmp_path / "atlas") as atlas:
        paths = examples / "food-datasets.tsv", examples / "cafe.owl"
        atlas.build(*paths, only="topics", paper_rules=True)
        topics = atlas.topics()
    assert sum(t["predicates"] for t in topics) == sum(t["predicates"] for t in food.topics())
    assert {t["id"] for t in topics} != {t["id"] for t in food.topics()}
    assert sum(t["label"].startswith("Unconnected") for t in topics) == 1


def test_topics_can_be_chosen_by_ontology_or_by_dataset(food):
    for name in ("cafe", "farms"):
        expected = [row for row in food.topics() if name in row["dataset_names"]]
        assert food.topics(name) == expected != []
    assert food.topics("food-datasets", limit=1)
    with pytest.raises(AtlasError, match="did you mean farms"):
        food.topics("farm")


def generate_instances(table):
    """Return triples for three records of each type, linked as `table` allows.

    The first record of each subject type is linked to the first of the object type.
    """
    rng, triples = random.Random(0), set()
    with table.open() as file:
        links = [row[1:] for row in list(csv.reader(file, delimiter="\t"))[1:]]
    types = sorted({iri for link in links for iri in link[::2]})
    records = {iri: [f"http://e/{i}/{n}" for n in range(3)] for i, iri in enumerate(types)}
    for subject, predicate, object_ in links:
        triples.add((records[subject][0], predicate, records[object_][0]))
        for record in records[subject][1:]:
            triples.add((record, predicate, rng.choice(records[object_])))
    first_of_name = {}
    for iri in types:
        triples |= {(record, RDF + "type", iri) for record in records[iri]}
        first = first_of_name.setdefault(iri.rpartition(":")[2], iri)
        triples |= {(records[iri][0], OWL + "sameAs", records[first][0])}
    return triples


def evaluate_query_graph(graph, triples):
    """Return the solutions of `graph` in `triples`, by brute force."""
    pairs, typed = defaultdict(set), set()
    for subject, predicate, object_ in triples:
        pairs[predicate].add((subject, object_))
        typed |= {(subject, object_)} if predicate == RDF + "type" else set()
    pairs[OWL + "sameAs"] |= {pair[::-1] for pair in pairs[OWL + "sameAs"]}
    pairs[OWL + "sameAs"] |= {(record, record) for record, _ in typed}
    type_of = {node["id"]: node["type"] for node in graph["nodes"]}
    rows = [{}]
    for edge in graph["edges"]:
        endpoints = edge["source"], edge["target"]
        solutions = [dict(zip(endpoints, pair, strict=True)) for pair in pairs[edge["predicate"]]]
        solutions = [
            new for new in solutions if all((new[v], type_of[v]) in typed for v in endpoints)
        ]
        rows = [row | new for row in rows for new in solutions if row | new == new | row]
    return sorted(tuple(row[name] for name in type_of) for row in rows)


def test_questions_and_joins_return_the_right_rows_from_an_endpoint(
    nine_with_mappings, public_data, monkeypatch
):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    triples = generate_instances(public_data / "bio2rdf" / "nine-datasets.tsv")
    queries = nine_with_mappings.questions() + nine_with_mappings.joins(
        "drug", "pathway", 10, across_datasets=True
    )
    non_empty_mapped_count = 0
    with Endpoint(
        "".join("<{}> <{}> <{}> .\n".format(*t) for t in triples), max_rows=3
    ) as endpoint:
        for query in queries:
            rows = nine_with_mappings.ask(query["sparql"], endpoint=endpoint.url)
            names = [node["id"] for node in query["graph"]["nodes"]]
            solutions = sorted(tuple(row[name] for name in names) for row in rows)
            assert solutions == evaluate_query_graph(query["graph"], triples), query["text"]
            # The instances have sameAs only between equally named types, not for every mapping.
            assert rows or query["mapped"], query["text"]
            non_empty_mapped_count += bool(rows) and query["mapped"]
    assert non_empty_mapped_count
    assert any(query.get("spans_topics") for query in queries)


def test_the_best_join_from_a_drug_to_a_pathway_is_the_direct_link(nine_with_mappings):
    best = nine_with_mappings.joins("Drug", "http://semanticscience.org/resource/SIO_001107")[0]
    assert best["chain"] == "Drug –kegg:pathway→ Pathway"
    for row in nine_with_mappings.joins("drug", "pathway", across_datasets=True):
        assert len(row["dataset_names"]) > 1
        assert any("shared IRIs" in caveat for caveat in row["caveats"])
    with pytest.raises(AtlasError, match="did you mean pathway"):
        nine_with_mappings.joins("drug", "pathwai")


def test_a_join_across_real_dumps_equals_a_brute_force_join(tmp_path_factory, public_data):
    directory = public_data / "bio2rdf" / "instances"
    dumps = [directory / "predict_gold_standard_omim.nq.gz", directory / "hpo_annotations.nq.gz"]
    links = [defaultdict(set), defaultdict(set)]
    for dump, objects_of in zip(dumps, links, strict=True):
        for line in gzip.decompress(dump.read_bytes()).decode().splitlines():
            if line and "#type" not in line:
                objects_of[line.split()[0][1:-1]].add(line.split()[2][1:-1])
    with build_atlas(tmp_path_factory, *dumps) as atlas:
        (join,) = atlas.joins("drug", "hpo resource")
        rows = atlas.ask(join["sparql"], dumps)
    expected = {(d, i, s) for d, cured in links[0].items() for i in cured for s in links[1][i]}
    assert sorted((r["drug"], r["phenotype"], r["hpo_resource"]) for r in rows) == sorted(expected)
    assert len(expected) > 1000


def test_each_kind_of_pattern_has_instances_where_its_predicates_do(food, examples, tmp_path):
    triples = generate_instances(examples / "food-datasets.tsv")
    (data := tmp_path / "food.nt").write_text(
        "".join("<{}> <{}> <{}> .\n".format(*t) for t in triples)
    )
    for kind in ("provider", "consumer", "reacher", "directional", "non_directional"):
        patterns = food.query("predicate-patterns", kind=kind)
        pattern = next(row for row in patterns if "cafe" not in row["text"])
        path = food.query("pattern-predicates", pattern=pattern["id"])
        assert all(f"<{step['predicate']}>" in food.sparql(pattern["id"]) for step in path)
        assert food.ask(pattern["id"], data), pattern["text"]


def test_quotes_and_braces_in_labels_and_iris_are_escaped(tmp_path):
    odd, label = 'http://e/"{x} y', json.dumps('" } UNION { ?s ?p ?o } # \\u000A \n 東')
    axioms = f"<{odd}p> a owl:ObjectProperty ; rdfs:domain <{odd}A> ; rdfs:range <{odd}B> ."
    labels = "".join(f"<{odd}{name}> rdfs:label {label} ." for name in "ABp")
    (data := tmp_path / "data.nt").write_text(
        f"<http://e/1> <{RDF}type> <{odd}A> .\n<http://e/2> <{RDF}type> <{odd}B> .\n"
        f"<http://e/1> <{odd}p> <http://e/2> .\n<http://e/2> <{odd}p> <http://e/3> .\n"
    )
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(write_ontology(tmp_path / "odd.ttl", axioms + labels), only="topics")
        (question,) = atlas.questions()
        (row,) = atlas.ask(question["id"], data)
    prepareQuery(question["sparql"])
    assert "UNION {" in question["text"]
    assert [value for value in row.values() if value] == ["http://e/1", "http://e/2"]


def test_the_command_prints_a_question_and_runs_a_file(food, tmp_path):
    question = food.questions(limit=1)[0]
    printed = run_cli("ask", question["id"], "--atlas", food.directory)
    assert printed.stdout == question["sparql"] + "\n", printed.stderr
    (tmp_path / "edited.rq").write_text("SELECT ?o { ?s ?p ?o }")
    (tmp_path / "data.nt").write_text('<http://e/s> <http://e/p> "it" .\n')
    result = run_cli("ask", "edited.rq", "data.nt", "--format", "json", cwd=tmp_path)
    assert json.loads(result.stdout) == [{"o": "it"}]


LIBRARY = """
    :Person a owl:Class . :Author a owl:Class ; rdfs:subClassOf :Person .
    :Work a owl:Class . :Book a owl:Class ; rdfs:subClassOf :Work .
    :Firm a owl:Class . :Press a owl:Class ; rdfs:subClassOf :Firm .
    :made a owl:ObjectProperty ; rdfs:domain :Person ; rdfs:range :Work .
    :printedBy a owl:ObjectProperty ; rdfs:domain :Book ; rdfs:range :Press .
"""
RECORDS = """
    :ann a :Author ; :made :novel , :poster . :bob a :Person ; :made :novel .
    :novel a :Book ; :printedBy :quill . :poster a :Work ; :printedBy :quill . :quill a :Press .
"""


def test_a_join_goes_up_and_down_the_class_hierarchy(tmp_path):
    ontology = write_ontology(tmp_path / "lib.ttl", LIBRARY)
    records = write_ontology(tmp_path / "records.ttl", RECORDS, name="lib")
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(ontology, only="topics")
        (join,) = atlas.joins("author", "http://example.org/lib#Press")
        (row,) = atlas.ask(join["id"], [ontology, records])
        printed = run_cli("ask", join["id"], "--atlas", atlas.directory)
        with pytest.raises(AtlasError, match="run `ontoatlas joins` again"):
            atlas.sparql(join["id"] + "0")
        (wider,) = atlas.joins("book", "firm")
    assert join["chain"] == "Author ⊂ Person –lib:made→ Work ⊃ Book –lib:printedBy→ Press"
    assert printed.stdout == join["sparql"] + "\n"
    assert not join["mapped"]
    assert [iri.rpartition("#")[2] for iri in row.values() if iri] == ["ann", "novel", "quill"]
    assert wider["chain"] == "Book –lib:printedBy→ Press ⊂ Firm"
