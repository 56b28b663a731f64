import pytest

from ontoatlas.api.queries.text_mapping import DEFAULT_MIN_CONFIDENCE
from ontoatlas.mining.text_mapping.matcher import TextMatcher

SYNONYMS_BY_LABEL = {
    "head": ["caput", "cephalic region", "head region"],
    "cell": [],
    "asparagine": ["N", "Asn"],
    "endogenous retrovirus": ["HERV"],
    "swim bladder": ["gas bladder"],
    "retina": [],
}


@pytest.fixture(scope="module")
def matcher():
    return TextMatcher(
        [
            {
                "id": f"http://example.org/T_{number}",
                "curie": f"T:{number}",
                "label": label,
                "exact_synonyms": synonyms,
                "alt_ids": [],
            }
            for number, (label, synonyms) in enumerate(SYNONYMS_BY_LABEL.items())
        ]
    )


def find_labels(matcher, text):
    return [
        matcher.terms[match.name.term_index]["label"]
        for match in matcher.match_texts([text], 1)[0]
        if match.confidence >= DEFAULT_MIN_CONFIDENCE
    ]


@pytest.mark.parametrize("text", ["head of marketing", "cell phone charger", "N/A", "Herz"])
def test_a_chance_resemblance_is_no_match(matcher, text):
    assert find_labels(matcher, text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("heads", "head"),
        ("the head", "head"),
        ("retina sample", "retina"),
        ("swimm bladder", "swim bladder"),
    ],
)
def test_a_variant_or_an_unambiguous_name_in_a_longer_text_matches(matcher, text, expected):
    assert find_labels(matcher, text) == [expected]


def test_the_word_index_has_a_column_for_each_name(matcher):
    assert matcher._index.names_by_word.shape[1] >= len(matcher.names) > len(matcher.terms)
