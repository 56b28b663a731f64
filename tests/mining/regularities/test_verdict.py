import random

import pytest

from ontoatlas.mining.options import Options
from ontoatlas.mining.regularities import mine_regularities
from ontoatlas.mining.regularities.clustering import cluster_terms
from ontoatlas.mining.regularities.generalisations import generalise_statements
from ontoatlas.mining.regularities.measures import compute_uniformity
from ontoatlas.mining.regularities.policies import POLICIES
from ontoatlas.mining.regularities.statements import Statements
from ontoatlas.mining.regularities.usage import compute_placeholder_axioms


def generate_axioms(seed):
    """Yield labelled classes and properties, and unlabelled individuals in their own axioms."""
    rng = random.Random(seed)
    classes = [f":C{index}" for index in range(rng.randint(4, 60))]
    for name in ("p", "q"):
        yield f"Declaration(ObjectProperty(:{name}))"
        yield f'AnnotationAssertion(rdfs:label :{name} "{name}")'
        yield f"TransitiveObjectProperty(:{name})"
    for iri in [*classes, ":Old"]:
        yield f'Declaration(Class({iri})) AnnotationAssertion(rdfs:label {iri} "{iri}")'
        for number in range(rng.randint(0, 2)):
            yield f'AnnotationAssertion(rdfs:comment {iri} "note {number}")'
        target = rng.choice([*classes[:2], ":Old", "<urn:page:1>", "<urn:page:2>"])
        yield f"AnnotationAssertion(rdfs:seeAlso {iri} {target})"
        if rng.random() < 0.7:
            filler = rng.choice(classes)
            yield f"SubClassOf({iri} ObjectSomeValuesFrom(:{rng.choice('pq')} {filler}))"
    yield 'AnnotationAssertion(owl:deprecated :Old "true"^^xsd:boolean)'
    yield from (f'DataPropertyAssertion(:size :i{index} "1")' for index in range(3))


@pytest.mark.parametrize("annotations", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_the_verdict_equals_that_of_clustering_all_annotations(load_axioms, seed, annotations):
    ontology = load_axioms(*generate_axioms(seed))
    statements = Statements.from_ontology(ontology, annotations=True)
    assert not statements.is_logical.all()
    clusters = cluster_terms(compute_placeholder_axioms(statements, POLICIES["popularity"]))
    expected = compute_uniformity(clusters, generalise_statements(statements, clusters.members))
    [row] = mine_regularities(ontology, Options(annotations=annotations))["Uniformity"].to_pylist()
    assert (row["verdict"], row["reason"]) == (expected.verdict, expected.reason)
