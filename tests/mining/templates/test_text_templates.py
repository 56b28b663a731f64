import pytest

from ontoatlas.mining.templates.text_templates import (
    TextSample,
    compute_match_fraction,
    learn_text_template,
    match_text_template,
    normalize_label,
)

ORGANS = ["liver", "left lung", "heart", "skin of arm", "kidney"]


def learn_format_string(texts, names=None, variable_count=1):
    names = names or [{}] * len(texts)
    text_template = learn_text_template(
        list(map(TextSample, texts, names, strict=True)), variable_count
    )
    return text_template and text_template.to_format_string(["a", "b"])


def test_known_names_are_replaced_in_any_case_and_order():
    texts = [f"{organ.title()} level of zinc" for organ in ORGANS]
    names = [{0: ["zinc"], 1: [organ]} for organ in ORGANS]
    assert learn_format_string(texts, names, 2) == "{b} level of {a}"


def test_a_synonym_matches_as_a_name_and_a_substring_does_not():
    texts = ["ear research", "eye research", "renal research"]
    assert (
        learn_format_string(texts, [{0: ["ear"]}, {0: ["eye"]}, {0: ["kidney", "renal"]}])
        == "{a} research"
    )


def test_an_unknown_name_lies_between_the_common_prefix_and_suffix():
    texts = [f"Removal of the {organ}, under anaesthesia." for organ in ORGANS] + ["Lobectomy."]
    assert learn_format_string(texts) == "Removal of the {a}, under anaesthesia."


def test_one_unknown_name_is_found_beside_a_known_one():
    metals = ["zinc", "tin", "lead", "iron", "gold"]
    texts = [f"{metal} level in {organ}" for metal, organ in zip(metals, ORGANS, strict=True)]
    assert learn_format_string(texts, [{0: [metal]} for metal in metals], 2) == "{a} level in {b}"


@pytest.mark.parametrize("texts", [[], ["colostomy", "lobectomy", "biopsy"], ["a x", "a y", "a z"]])
def test_texts_with_no_common_content_word_give_no_template(texts):
    assert learn_format_string(texts) is None


def test_braces_in_the_text_are_not_variables():
    assert learn_format_string([f"{{kept}} {organ}" for organ in ORGANS]) == "{{kept}} {a}"


@pytest.mark.parametrize(
    ("segments", "text", "expected"),
    [
        (("biopsy of ", 0), "Biopsy of skin of Arm", {0: "skin of Arm"}),
        ((0, " in ", 1, " test"), "zinc in test tube test", {0: "zinc", 1: "test tube"}),
        (("biopsy of ", 0), "biopsy of ", None),
        ((0, " tart"), "apple tartlet", None),
    ],
)
def test_matching_returns_the_substring_of_each_variable(segments, text, expected):
    assert match_text_template(segments, text) == expected


def test_identifiers_are_split_into_words_and_acronyms_are_preserved():
    assert [normalize_label(x) for x in ("AppleTart", "tRNA_gene", "a  b")] == [
        "apple tart",
        "tRNA gene",
        "a b",
    ]


@pytest.mark.parametrize(
    ("filler_name", "expected"), [("olive", 1), ("Olive", 1), ("", 1), ("mild", 0)]
)
def test_a_name_template_fits_only_labels_that_it_generates(filler_name, expected):
    samples = [TextSample("olive topping", {0: [filler_name]})]
    assert compute_match_fraction((0, " topping"), samples) == expected
