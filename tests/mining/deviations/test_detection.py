import random

import pytest

from benchmarks.deviations_corruption import (
    CORRUPTIONS,
    count_recovered_definitions,
    count_restored_restrictions,
)
from ontoatlas.loaders import load
from ontoatlas.mining.deviations import Rule, find_deviations, mine_deviations
from ontoatlas.mining.deviations.detection import detect_deviations
from ontoatlas.mining.options import Options
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.manchester import ManchesterRenderer
from tests.mining.deviations.builders import (
    build_ontology,
    find_repairs,
    format_definition,
    format_only,
    format_some,
    format_subclass,
    format_synonym,
)

ORGANS = ["liver", "lung", "heart", "brain", "spleen", "colon", "skin", "bone", "tongue", "ovary"]
INFLAMMATIONS = [
    format_subclass(organ, "organ")
    + format_definition(f"{organ}_inflammation", "inflammation", format_some("site", organ))
    for organ in ORGANS
]
WALLS = [
    format_subclass(f"wall_of_{organ}", "structure", format_some("part_of", organ))
    for organ in ORGANS
]
KIDNEY = format_subclass("kidney", "organ")


def test_a_regular_ontology_has_no_findings(tmp_path):
    assert not find_repairs(build_ontology(tmp_path, *INFLAMMATIONS, *WALLS))


@pytest.mark.parametrize("words", ["kidney", "kidneys", "renal", "nephros"])
def test_a_label_predicts_a_definition_by_name_plural_adjective_or_synonym(tmp_path, words):
    incomplete = format_subclass(f"{words}_inflammation", "inflammation")
    ontology = build_ontology(
        tmp_path, *INFLAMMATIONS, KIDNEY, format_synonym("kidney", "nephros"), incomplete
    )
    repair = f"'{words} inflammation' EquivalentTo inflammation and (site some kidney)"
    assert find_repairs(ontology) == {("missing-definition", repair)}


def test_a_finding_gives_its_counts_and_examples(tmp_path):
    ontology = build_ontology(
        tmp_path, *INFLAMMATIONS, KIDNEY, format_subclass("kidney_inflammation", "inflammation")
    )
    [finding] = find_deviations(ontology)
    assert finding.message == (
        "10 of 10 defined terms named 'X inflammation' are inflammation and (site some X); "
        "this one has no logical definition."
    )
    assert "'bone inflammation' EquivalentTo inflammation and (site some bone)" in finding.evidence
    assert len(finding.examples) == 3


@pytest.mark.parametrize(
    ("restriction", "rule"),
    [
        (format_some("site", "liver"), "wrong-filler"),
        (format_some("cause", "kidney"), "wrong-property"),
        (format_only("site", "kidney"), "wrong-quantifier"),
    ],
)
def test_a_definition_that_disagrees_with_its_label_is_replaced(tmp_path, restriction, rule):
    incorrect = format_definition("kidney_inflammation", "inflammation", restriction)
    ontology = build_ontology(tmp_path, *INFLAMMATIONS, KIDNEY, incorrect)
    repair = "'kidney inflammation' EquivalentTo inflammation and (site some kidney)"
    assert find_repairs(ontology) == {(rule, repair)}
    # The filler of another term also makes the two terms equivalent.
    assert find_deviations(ontology)[0].severity == (
        "error" if "liver" in restriction else "warning"
    )
    [removed] = find_deviations(ontology)[0].remove
    assert removed.to_canonical() in {axiom.to_canonical() for axiom in ontology.get_axiom_trees()}
    assert ManchesterRenderer(ontology.name_of)(removed).startswith(
        "'kidney inflammation' EquivalentTo"
    )


def test_a_more_specific_filler_is_not_an_error(tmp_path):
    precise = format_definition(
        "kidney_inflammation", "inflammation", format_some("site", "left_nephros")
    )
    assert not find_repairs(
        build_ontology(tmp_path, *INFLAMMATIONS, format_subclass("left_nephros", "kidney"), precise)
    )


def test_a_label_predicts_a_restriction_without_definitions(tmp_path):
    ontology = build_ontology(
        tmp_path, *WALLS, KIDNEY, format_subclass("wall_of_kidney", "structure")
    )
    repair = "'wall of kidney' SubClassOf 'part of' some kidney"
    assert find_repairs(ontology) == {("missing-restriction", repair)}


@pytest.mark.parametrize(
    "reason",
    [
        format_subclass("wall_of_kidney", "nephric_layer")
        + format_subclass("nephric_layer", format_some("part_of", "kidney")),
        format_subclass("wall_of_kidney", format_some("lines", "kidney"))
        + "SubObjectPropertyOf(:lines :part_of)",
        format_subclass("wall_of_kidney", format_some("part_of", "cortex"))
        + format_subclass("cortex", format_some("part_of", "kidney"))
        + "TransitiveObjectProperty(:part_of)",
        format_subclass("wall_of_kidney", "filter")
        + format_definition("filter", "structure", format_some("part_of", "kidney")),
        'AnnotationAssertion(owl:deprecated :wall_of_kidney "true"^^xsd:boolean)',
    ],
    ids=["inherited", "subproperty", "transitive", "definition", "obsolete"],
)
def test_entailed_restrictions_and_obsolete_terms_are_not_reported(tmp_path, reason):
    assert not find_repairs(
        build_ontology(
            tmp_path, *WALLS, KIDNEY, format_subclass("wall_of_kidney", "structure"), reason
        )
    )


def test_an_external_term_is_not_reported(tmp_path):
    external = "SubClassOf(obo:UBERON_0000001 :structure)"
    label = 'AnnotationAssertion(rdfs:label obo:UBERON_0000001 "wall of kidney")'
    assert not find_repairs(build_ontology(tmp_path, *WALLS, KIDNEY, external, label))


def test_a_label_predicts_a_filler_with_a_different_suffix(tmp_path):
    axioms = [
        format_subclass(f"{o}_growth", format_some("part_of", f"{o}_development")) for o in ORGANS
    ]
    incomplete = format_subclass("kidney_growth", "process") + format_subclass(
        "kidney_development", "process"
    )
    repair = "'kidney growth' SubClassOf 'part of' some 'kidney development'"
    assert find_repairs(build_ontology(tmp_path, *axioms, incomplete)) == {
        ("missing-restriction", repair)
    }


def test_a_label_predicts_a_parent(tmp_path):
    axioms = [
        format_subclass(f"mild_pain{n}", f"pain{n}") + format_subclass(f"pain{n}", "sign")
        for n in range(40)
    ]
    ontology = build_ontology(
        tmp_path, *axioms, format_subclass("mild_itch", "sign"), format_subclass("itch", "sign")
    )
    assert find_repairs(ontology) == {("missing-parent", "'mild itch' SubClassOf itch")}


def test_exceptions_that_form_a_pattern_of_their_own_are_no_findings(tmp_path):
    growths = [
        format_subclass(f"cell{n}_growth", format_some("part_of", f"cell{n}_development"))
        for n in range(100)
    ]
    exceptions = [
        format_subclass(f"failed_{o}_growth", "process")
        + format_subclass(f"{o}_development", "process")
        for o in ORGANS
    ]
    assert not find_repairs(build_ontology(tmp_path, *growths, *exceptions))


def test_a_subclass_axiom_that_conflicts_with_the_definition_is_corrected(tmp_path):
    restated = [
        format_subclass(f"{organ}_inflammation", format_some("site", organ)) for organ in ORGANS[1:]
    ]
    conflicting = format_subclass("liver_inflammation", format_some("site", "skin"))
    repair = "'liver inflammation' SubClassOf site some liver"
    assert find_repairs(build_ontology(tmp_path, *INFLAMMATIONS, *restated, conflicting)) == {
        ("wrong-filler", repair)
    }


BIRDS = ["wren", "robin", "crow", "swift", "owl", "gull", "tern", "lark", "finch", "stork", "dove"]


@pytest.mark.parametrize(
    ("superclass", "rule"),
    [("bird", "unlike-siblings"), (format_only("covered_by", "feather"), "wrong-quantifier")],
)
def test_a_restriction_common_to_siblings_is_expected(tmp_path, superclass, rule):
    birds = [format_subclass(bird, "bird", format_some("covered_by", "feather")) for bird in BIRDS]
    ontology = build_ontology(tmp_path, *birds, format_subclass("heron", "bird", superclass))
    assert find_repairs(ontology) == {(rule, "heron SubClassOf 'covered by' some feather")}


def test_a_term_lacks_a_property_for_which_each_sibling_has_its_own_filler(tmp_path):
    birds = [
        format_subclass(b, "bird", format_some("eats", f"f{n}")) + format_subclass(f"f{n}", "food")
        for n, b in enumerate(BIRDS)
    ]
    ontology = build_ontology(tmp_path, *birds, format_subclass("heron", "bird"))
    assert find_repairs(ontology) == {("unlike-siblings", "heron SubClassOf eats some food")}


def test_a_restriction_common_to_a_cluster_is_expected(tmp_path):
    common = [
        format_some("lays", "egg"),
        format_some("builds", "nest"),
        format_some("has_part", "beak"),
    ]
    birds = [format_subclass(bird, *common, format_some("covered_by", "feather")) for bird in BIRDS]
    ontology = build_ontology(tmp_path, *birds, format_subclass("heron", *common))
    assert find_repairs(ontology) == {
        ("unlike-siblings", "heron SubClassOf 'covered by' some feather")
    }


def test_a_low_confidence_finding_needs_a_lower_min_confidence(tmp_path):
    birds = [
        format_subclass(bird, "bird", format_some("covered_by", "feather")) for bird in BIRDS[:4]
    ]
    ontology = build_ontology(tmp_path, *birds, format_subclass("heron", "bird"))
    assert not find_deviations(ontology, enabled_rules={Rule.UNLIKE_SIBLINGS})
    assert [
        finding.label
        for finding in find_deviations(ontology, 0.3, enabled_rules={Rule.UNLIKE_SIBLINGS})
    ] == ["heron"]


def test_ids_are_stable_under_reordering_and_unrelated_edits(tmp_path):
    axioms = [*INFLAMMATIONS, KIDNEY, format_subclass("kidney_inflammation", "inflammation")]
    [before] = find_deviations(build_ontology(tmp_path, *axioms))
    axioms += [
        *WALLS,
        format_definition("aorta_inflammation", "inflammation", format_some("site", "aorta")),
    ]
    random.Random(0).shuffle(axioms)
    [after] = find_deviations(build_ontology(tmp_path, *axioms))
    assert after.id == before.id


def test_an_unlike_siblings_id_is_stable_under_edits_to_the_siblings(tmp_path):
    foods = [format_subclass(f"f{n}", "seed") for n in range(len(BIRDS))] + [
        format_subclass("seed", "food")
    ]
    identical = [format_subclass(bird, "bird", format_some("eats", "f0")) for bird in BIRDS]
    varied = [
        format_subclass(bird, "bird", format_some("eats", f"f{n}")) for n, bird in enumerate(BIRDS)
    ]
    hawk = format_subclass("hawk", "bird", format_some("eats", "mouse"))
    edits = [identical, varied, [*varied, hawk, format_subclass("mouse", "food")], [*varied, hawk]]
    findings = [
        find_deviations(
            build_ontology(tmp_path, *foods, *e, format_subclass("heron", "bird")),
            enabled_rules={Rule.UNLIKE_SIBLINGS},
        )
        for e in edits
    ]
    assert len({finding.add for [finding] in findings}) == len(edits)
    assert len({finding.id for [finding] in findings}) == 1
    assert "12 of 13 subclasses of bird use the property eats;" in findings[-1][0].message


def test_the_findings_of_an_opt_in_rule_are_counted(tmp_path):
    birds = [format_subclass(bird, "bird", format_some("eats", "seed")) for bird in BIRDS]
    detection = detect_deviations(
        build_ontology(tmp_path, *birds, format_subclass("heron", "bird"))
    )
    assert not detection.findings
    assert detection.notes[0].startswith("Findings of the opt-in rule unlike-siblings: 1;")


def test_the_papers_kinds_of_defect_are_found_and_inherited_qualifiers_are_not(examples):
    findings = find_deviations(load(examples.parent / "tests" / "clinic.ofn"))
    assert sorted((finding.label, finding.rule) for finding in findings) == [
        ("acute dermatitis", "wrong-filler"),
        ("acute laryngitis", "missing-definition"),
        ("chronic otitis", "missing-definition"),
        ("swelling present", "missing-definition"),
        ("wheezing absent", "wrong-filler"),
    ]


def test_a_keyword_predicts_its_qualifier_inside_a_role_group(tmp_path):
    def format_role_group(course, organ):
        return format_some(
            "group",
            f"ObjectIntersectionOf({format_some('course', course)} {format_some('site', organ)})",
        )

    diseases = [
        format_subclass(f"chronic_d{n}", "disease", format_role_group("chronic", o))
        for n, o in enumerate(ORGANS)
    ]
    ontology = build_ontology(
        tmp_path,
        *diseases,
        format_subclass("chronic_gout", "disease", format_role_group("acute", "bone")),
    )
    repair = "'chronic gout' SubClassOf group some ((course some chronic) and (site some bone))"
    assert find_repairs(ontology) == {("wrong-filler", repair)}


@pytest.mark.parametrize(
    ("file", "recall"), [("eco-edit.owl", 0.95), ("uberon-2010.obo", 0.65), ("pato-base.owl", 0.5)]
)
def test_removed_definitions_are_proposed_again(public_data, file, recall):
    removed, proposed, correct = count_recovered_definitions(
        load(public_data / "obo" / file), seed=7
    )
    assert correct >= recall * removed
    assert correct >= 0.9 * proposed


@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_corrupted_restrictions_are_restored(public_data, corruption):
    corrupted, restored, *_ = count_restored_restrictions(
        load(public_data / "obo" / "eco-edit.owl"), CORRUPTIONS[corruption], 7
    )
    assert restored >= 0.8 * corrupted > 0


def test_exceeding_the_subsumption_limit_raises_and_a_build_continues(tmp_path, monkeypatch):
    monkeypatch.setattr("ontoatlas.reasoning.reasoner.MAX_SUBSUMPTIONS", 100)
    ontology = build_ontology(tmp_path, *(format_subclass(f"c{n}", f"c{n + 1}") for n in range(30)))
    with pytest.raises(AtlasError, match="more than 100 subsumptions"):
        find_deviations(ontology)
    assert list(mine_deviations(ontology, Options())) == ["notes"]


def test_a_finding_from_two_keywords_is_deduplicated(tmp_path):
    diseases = [
        format_subclass(f"chronic_mild_d{n}", format_some("course", "owl:Thing"))
        for n in range(120)
    ]
    ontology = build_ontology(tmp_path, *diseases, format_subclass("chronic_mild_gout", "disease"))
    assert [finding.label for finding in find_deviations(ontology)] == ["chronic mild gout"]


@pytest.mark.parametrize(
    ("axioms", "findings"),
    [
        (format_subclass("obo", "data"), 1),
        (format_subclass("obo", "obo_format"), 0),
        (format_subclass("obo", "obo_format") + "TransitiveObjectProperty(:format_of)", 1),
    ],
    ids=["elsewhere", "below", "transitive"],
)
def test_a_lexical_rule_does_not_predict_a_subclass_as_filler(tmp_path, axioms, findings):
    formats = [
        format_subclass(f"{o}_format", "format", format_some("format_of", o)) for o in ORGANS
    ]
    ontology = build_ontology(tmp_path, *formats, format_subclass("obo_format", "format"), axioms)
    assert len(find_deviations(ontology)) == findings


def test_examples_whose_label_names_the_filler_come_first(tmp_path):
    inexact = format_definition("aaa_inflammation", "inflammation", format_some("site", "aorta"))
    incomplete = format_subclass("kidney_inflammation", "inflammation")
    ontology = build_ontology(
        tmp_path, *INFLAMMATIONS, KIDNEY, inexact, format_synonym("aorta", "aaa"), incomplete
    )
    [finding] = find_deviations(ontology)
    assert finding.evidence[0].startswith("'bone inflammation'")
