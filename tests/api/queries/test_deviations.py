import json

import pytest

from ontoatlas import Atlas, check
from ontoatlas.model.errors import AtlasError
from tests.atlases import run_cli


@pytest.fixture(scope="module")
def directory(tmp_path_factory, examples):
    directory = tmp_path_factory.mktemp("deviations") / "atlas"
    with Atlas(directory) as atlas:
        atlas.build(examples, only="deviations")
    return directory


def test_the_planted_errors_in_the_examples_are_the_only_deviations(directory):
    with Atlas(directory) as atlas:
        rows = atlas.deviations()
    assert sorted((row["label"], row["rule"]) for row in rows) == [
        ("blueberry tart", "wrong-property"),
        ("hazelnut latte", "wrong-filler"),
        ("rice bread", "missing-definition"),
    ]
    assert [row["severity"] for row in rows] == ["error", "warning", "suggestion"]


def test_a_deviation_leads_to_its_repair_and_its_examples(directory):
    with Atlas(directory) as atlas:
        [row] = atlas.deviations(term="rice bread")
        examples = atlas.query("deviation-examples", deviation=row["id"])
    assert row["repair"] == ["add 'rice bread' EquivalentTo bread and ('has main grain' some rice)"]
    assert [example["label"].split()[-1] for example in examples] == ["bread"] * 3


def test_an_unknown_rule_is_rejected_with_a_suggestion(directory):
    with Atlas(directory) as atlas, pytest.raises(AtlasError, match="did you mean wrong-filler"):
        atlas.deviations(rule="wrong-filer")


def test_the_command_filters_by_ontology_and_rule(directory):
    filters = ["--ontology", "bakery", "--rule", "wrong-property", "--format", "json"]
    result = run_cli("deviations", "--atlas", directory, *filters)
    assert [row["label"] for row in json.loads(result.stdout)] == ["blueberry tart"]


def test_the_stage_and_check_give_the_same_rows_and_paragraphs(directory, examples):
    checked = check(examples / "bakery.ttl")
    with Atlas(directory) as atlas:
        stored = [row | {"id": row["finding"]} for row in atlas.deviations("bakery")]
    assert [{key: row[key] for key in checked.columns} for row in stored] == checked
    listed = run_cli("deviations", "--atlas", directory, "--ontology", "bakery").stdout
    assert "Remove: 'blueberry tart' EquivalentTo" in listed
    assert listed.replace("  [bakery]", "") == run_cli("check", examples / "bakery.ttl").stdout
