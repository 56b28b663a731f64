import pytest

from ontoatlas.mining.deviations import find_deviations
from ontoatlas.model.manchester import ManchesterRenderer
from tests.mining.deviations.builders import (
    build_ontology,
    find_repairs,
    format_definition,
    format_some,
    format_subclass,
)

LIMBS = ("arm", "leg", "hand", "foot", "neck")
EXTERNAL_TOE = "obo:UBERON_0001466"
SKINS = [
    format_subclass(f"{limb}_skin", "skin", format_some("part_of", limb))
    + format_subclass(limb, "region")
    for limb in LIMBS
]


def test_a_subclass_axiom_written_for_part_of_is_replaced(tmp_path):
    ontology = build_ontology(
        tmp_path, *SKINS, format_subclass("toe", "region"), format_subclass("toe_skin", "toe")
    )
    [finding] = [each for each in find_deviations(ontology) if each.remove]
    assert finding.remove[0].operands[1].value.endswith("#toe")
    repair = "'toe skin' SubClassOf 'part of' some toe; 'toe skin' SubClassOf skin"
    assert ("is-a-for-part-of", repair) in find_repairs(ontology)


def test_a_swapped_parent_and_whole_are_both_replaced(tmp_path):
    swapped = format_subclass("toe_skin", "toe", format_some("part_of", "skin"))
    ontology = build_ontology(tmp_path, *SKINS, format_subclass("toe", "region"), swapped)
    [finding] = find_deviations(ontology)
    assert finding.format_repair(ManchesterRenderer(ontology.name_of)) == [
        "remove 'toe skin' SubClassOf toe",
        "remove 'toe skin' SubClassOf 'part of' some skin",
        "add 'toe skin' SubClassOf 'part of' some toe",
        "add 'toe skin' SubClassOf skin",
    ]


@pytest.mark.parametrize(
    ("stated", "expected", "is_removed"),
    [(":leg", ":toe", True), (":leg", EXTERNAL_TOE, False), ("obo:FMA_25046", EXTERNAL_TOE, False)],
)
def test_a_filler_that_may_be_a_synonym_in_another_ontology_is_not_removed(
    tmp_path, stated, expected, is_removed
):
    def format_injury(limb, filler):
        site = f"ObjectSomeValuesFrom(:site {filler})"
        return format_definition(f"{limb}_injury", "condition", format_some("has_part", site))

    ontology = build_ontology(
        tmp_path,
        *(format_injury(limb, f":{limb}") + format_subclass(limb, "region") for limb in LIMBS),
        format_injury("toe", stated),
        f'SubClassOf({expected} :region) AnnotationAssertion(rdfs:label {expected} "toe")',
    )
    assert any(finding.remove for finding in find_deviations(ontology)) == is_removed


def test_a_whole_that_is_adjacent_to_the_expected_one_is_not_removed(tmp_path):
    ontology = build_ontology(
        tmp_path,
        *SKINS,
        format_subclass("ear", "region", format_some("part_of", "head")),
        format_subclass("temple", "region", format_some("part_of", "head")),
        format_subclass("ear_skin", "skin", format_some("part_of", "temple")),
    )
    findings = find_deviations(ontology, 0)
    assert "ear skin" in {finding.label for finding in findings}
    assert not any(finding.remove for finding in findings)


def test_the_end_of_a_label_implies_a_parent(tmp_path):
    ontology = build_ontology(
        tmp_path,
        format_definition("capillary_cell", "cell", format_some("in", "capillary")),
        format_subclass("pulmonary_capillary_cell", "capillary_cell"),
        format_subclass("glomerular_capillary_cell", "glomerular_cell"),
        format_subclass("glomerular_cell", "cell"),
    )
    repair = "'glomerular capillary cell' SubClassOf 'capillary cell'"
    assert find_repairs(ontology) == {("missing-parent", repair)}


@pytest.mark.parametrize("other_parent_count", [0, 10])
def test_an_analogy_implies_a_parent(tmp_path, other_parent_count):
    ontology = build_ontology(
        tmp_path,
        format_subclass("molar", "tooth", *(f"kind_{i}" for i in range(other_parent_count))),
        *(
            format_definition(f"{side}_jaw_tooth", "tooth", format_some("in", f"{side}_jaw"))
            for side in ("upper", "lower")
        ),
        format_subclass("upper_jaw_molar", "molar", "upper_jaw_tooth"),
        format_subclass("lower_tusk", "lower_jaw_tooth"),
        format_subclass("lower_jaw_molar", "molar"),
    )
    repair = "'lower jaw molar' SubClassOf 'lower jaw tooth'"
    assert ("missing-parent", repair) in find_repairs(ontology)


def test_a_negation_or_a_part_implies_no_parent(tmp_path):
    ontology = build_ontology(
        tmp_path,
        format_subclass("pseudo_stem", "organ"),
        format_subclass("lower_stem", "organ", format_some("part_of", "stem")),
        format_subclass("stem", "organ"),
    )
    assert not find_deviations(ontology, 0)


def test_a_parent_that_contrasts_with_the_label_is_replaced(tmp_path):
    ontology = build_ontology(
        tmp_path,
        *(format_subclass(f"{side}_limb_bone", "bone") for side in ("left", "right")),
        *(format_subclass(f"left_limb_{bone}", "left_limb_bone") for bone in ("ulna", "tibia")),
        *(format_subclass(f"right_limb_{bone}", "right_limb_bone") for bone in ("ulna", "tibia")),
        format_subclass("left_limb_femur", "right_limb_bone"),
    )
    repair = "'left limb femur' SubClassOf 'left limb bone'"
    assert find_repairs(ontology) == {("wrong-parent", repair)}


@pytest.mark.parametrize(("digits", "finding_count"), [(["thumb"] * 3, 0), (LIMBS[:3], 3)])
def test_a_contrast_that_recurs_with_one_word_is_a_convention(tmp_path, digits, finding_count):
    axioms = []
    for shape, digit in zip(("short", "broad", "curved"), digits, strict=True):
        for level in ("middle", "proximal"):
            parent = f"{shape}_{level}_phalanx"
            axioms.append(format_subclass(parent, f"{shape}_bone"))
            axioms += (
                format_subclass(f"{shape}_{n}_{level}_phalanx", parent) for n in ("ring", "index")
            )
        term = f"{shape}_{digit}_proximal_phalanx"
        axioms.append(format_subclass(term, f"{shape}_middle_phalanx"))
    findings = find_deviations(build_ontology(tmp_path, *axioms))
    assert sum(finding.rule == "wrong-parent" for finding in findings) == finding_count
