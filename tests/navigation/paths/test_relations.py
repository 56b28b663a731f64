import pytest

from ontoatlas.navigation.paths.relations import describe_step

NAMES = {"s": "hand", "t": "finger", "p": "has part"}
ENDS = {"source": "s", "target": "t"}


@pytest.mark.parametrize(
    ("quantifier", "cardinality", "forwards", "backwards"),
    [
        ("only", None, "to only finger", " (only)"),
        ("max", 5, "to at most 5 finger", " (at most 5)"),
        ("link", None, "to finger", ""),
    ],
)
def test_a_restriction_is_described_from_the_origin_of_the_step(
    quantifier, cardinality, forwards, backwards
):
    edge = ENDS | {"relation": "restriction", "property": "p"}
    edge |= {"quantifier": quantifier, "cardinality": cardinality}
    assert describe_step(edge, True, NAMES) == f"hand is related by 'has part' {forwards}"
    assert (
        describe_step(edge, False, NAMES) == f"finger is reached from hand by 'has part'{backwards}"
    )


@pytest.mark.parametrize(("score", "verb"), [(0.9, "probably means"), (0.4, "may mean")])
def test_a_low_scoring_candidate_is_described_as_uncertain(score, verb):
    edge = ENDS | {"relation": "candidate", "score": score, "evidence": ["a", "b"]}
    assert (
        describe_step(edge, True, NAMES)
        == f"hand {verb} the same as finger (score {score:.2f}: a; b)"
    )
