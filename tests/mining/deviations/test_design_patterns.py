import pytest

from ontoatlas.loaders.dosdp import load_design_patterns
from ontoatlas.mining.deviations.detection import detect_deviations
from ontoatlas.model.errors import InputError
from tests.mining.deviations.builders import (
    BASE,
    build_ontology,
    format_definition,
    format_only,
    format_some,
    format_subclass,
)

PATTERN = f"""pattern_name: biopsy
classes: {{biopsy: "{BASE}biopsy", body organ: "{BASE}organ"}}
relations: {{site: "{BASE}site"}}
vars: {{location: "'body organ'"}}
name: {{text: "biopsy of %s", vars: [location]}}
equivalentTo: {{text: "'biopsy' and (site some %s)", vars: [location]}}
"""
BACKGROUND = [
    *(format_subclass(organ, "organ") for organ in ("liver", "lung")),
    format_subclass("water", "liquid"),
    'AnnotationAssertion(owl:deprecated :gut "true"^^xsd:boolean) Declaration(Class(:gut))',
]


def check_with_pattern(directory, *axioms, rows=(), pattern=PATTERN):
    ontology = build_ontology(directory, *BACKGROUND, *axioms)
    patterns, tables = directory / "dosdp-patterns", directory / "data" / "default"
    patterns.mkdir()
    tables.mkdir(parents=True)
    (patterns / "biopsy.yaml").write_text(pattern)
    lines = [f"{BASE}{term}\t{BASE}{filler}\n" for term, filler in rows]
    (tables / "biopsy.tsv").write_text("defined_class\tlocation\n" + "".join(lines))
    design = load_design_patterns(patterns, ontology)
    detection = detect_deviations(ontology, patterns=design.patterns)
    return [finding.rule for finding in detection.findings], design.notes + detection.notes


@pytest.mark.parametrize(
    ("label", "prop", "filler", "expected"),
    [
        ("biopsy_of_liver", "site", "liver", []),
        ("biopsy_of_liver", "agent", "liver", ["pattern-near-miss"]),
        ("biopsy_of_liver", "site", "lung", ["pattern-near-miss"]),
        ("biopsy_of_water", "site", "water", ["filler-out-of-range"]),
        ("liver_sampling", "agent", "liver", []),
    ],
)
def test_a_term_with_the_label_of_a_pattern_is_compared_with_it(
    tmp_path, label, prop, filler, expected
):
    definition = format_definition(label, "biopsy", format_some(prop, filler))
    assert check_with_pattern(tmp_path, definition)[0] == expected


@pytest.mark.parametrize(
    ("filler", "expected"),
    [
        ("liver", []),
        ("lung", ["pattern-near-miss"]),
        ("water", ["filler-out-of-range", "pattern-near-miss"]),
        ("gut", ["obsolete-filler"]),
    ],
)
def test_a_table_row_is_compared_with_its_term(tmp_path, filler, expected):
    definition = format_definition("sampling", "biopsy", format_some("site", "liver"))
    rules, _ = check_with_pattern(tmp_path, definition, rows=[("sampling", filler)])
    assert sorted(rules) == expected


@pytest.mark.parametrize(
    ("restrictions", "expected", "is_counted"),
    [(["liver"], [], False), (["lung"], ["pattern-near-miss"], False), ([], [], True)],
)
def test_a_row_is_compared_with_its_subclass_axioms(tmp_path, restrictions, expected, is_counted):
    pattern = PATTERN.replace("equivalentTo: {", "logical_axioms:\n- {axiom_type: subClassOf, ")
    axioms = format_subclass("sampling", "biopsy", *(format_some("site", r) for r in restrictions))
    rules, notes = check_with_pattern(
        tmp_path, axioms, rows=[("sampling", "liver")], pattern=pattern
    )
    assert (rules, any("that are not loaded: 1" in note for note in notes)) == (
        expected,
        is_counted,
    )


@pytest.mark.parametrize(("filler", "expected"), [("liver", []), ("lung", ["pattern-near-miss"])])
def test_each_definition_of_a_pattern_is_compared(tmp_path, filler, expected):
    pattern = PATTERN + (
        "logical_axioms:\n"
        "- {axiom_type: equivalentTo, text: 'biopsy and site only %s', vars: [location]}"
    )
    axioms = (
        format_definition("sampling", "biopsy", format_some("site", "liver")),
        format_definition("sampling", "biopsy", format_only("site", filler)),
    )
    rules, _ = check_with_pattern(tmp_path, *axioms, rows=[("sampling", "liver")], pattern=pattern)
    assert rules == expected


def test_a_definition_from_another_row_is_not_replaced(tmp_path):
    definition = format_definition("sampling", "biopsy", format_some("site", "liver"))
    rows = [("sampling", "liver"), ("sampling", "lung")]
    rules, notes = check_with_pattern(tmp_path, definition, rows=rows)
    assert rules == []
    assert "Axioms that a DOSDP row generates and that are not loaded: 1." in notes


@pytest.mark.parametrize(
    ("variable", "filler", "reason"),
    [("part", "liver", "no column"), ("location", "liver|X:1", "not one CURIE or IRI")],
)
def test_a_filler_that_cannot_be_read_is_counted(tmp_path, variable, filler, reason):
    definition = format_definition("sampling", "biopsy", format_some("site", "liver"))
    pattern = PATTERN.replace("location", variable)
    rules, notes = check_with_pattern(
        tmp_path, definition, rows=[("sampling", filler)], pattern=pattern
    )
    assert rules == []
    assert any(reason in note for note in notes)


def test_what_cannot_be_checked_is_counted(tmp_path):
    pattern = PATTERN.replace("(site some", "(undefined some")
    _, notes = check_with_pattern(tmp_path, rows=[("absent", "liver")], pattern=pattern)
    assert "DOSDP rows whose class is obsolete or not loaded: 1." in notes
    assert any("undefined name or invalid syntax: 1 (biopsy.yaml)" in note for note in notes)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("vars: [", "invalid YAML"),
        ("title: other", "no DOSDP pattern"),
        ("vars: [a]", "`vars` must map"),
        (PATTERN.replace("of %s", "of %s %s"), "one of `vars` for each"),
    ],
)
def test_an_invalid_pattern_is_rejected(tmp_path, pattern, cause):
    with pytest.raises(InputError, match=cause):
        check_with_pattern(tmp_path, pattern=pattern)
