import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from ontoatlas.mining.text_mapping.phrases import NEGATION, parse_phrase
from ontoatlas.mining.text_mapping.spelling import SpellingCorrector


@pytest.mark.parametrize(
    ("text", "affirmed", "negated"),
    [
        ("headaches (not migraine)", "headache", "migraine"),
        ("no fever, cough or rash", "", "fever cough or rash"),
        ("no fever, mild cough", "mild cough", "fever"),
        ("denies pain but cough", "cough", "pain"),
        ("cough, asthma ruled out", "cough", "asthma"),
        ("Fever: no", "", "fever"),
        ("doesn't walk", "", "walk"),
        ("cough w/o fever", "cough", "fever"),
        ("anaemia, not otherwise specified", "anemia", ""),
        ("migraine with or without aura", "migraine with aura", ""),
        ("chromosome no. 5", "chromosome 5", ""),
        ("Crohn's disease", "crohn disease", ""),
    ],
)
def test_a_trigger_negates_only_its_scope(text, affirmed, negated):
    entries = [entry for entry in zip(*parse_phrase(text), strict=True) if entry[0] != NEGATION]
    assert [word for word, is_negated in entries if not is_negated] == affirmed.split()
    assert [word for word, is_negated in entries if is_negated] == negated.split()


WORDS = st.text("qxz", min_size=4, max_size=6)


@settings(max_examples=50)
@given(st.sets(WORDS, max_size=20), WORDS)
def test_corrections_equal_a_scan_of_the_vocabulary(vocabulary, word):
    expected = sorted(each for each in vocabulary if OSA.distance(word, each) == 1)
    corrections = [each for each, _ in SpellingCorrector(vocabulary).get_corrections(word)]
    if word in vocabulary:
        assert corrections == []
    elif expected:
        assert corrections == expected
