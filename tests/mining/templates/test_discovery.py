import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontoatlas.loaders import load
from ontoatlas.mining.options import Options
from ontoatlas.mining.templates.discovery import find_templates
from ontoatlas.mining.templates.tables import mine_templates
from ontoatlas.model.expression import Op, make_leaf
from ontoatlas.model.manchester import ManchesterRenderer
from tests.planted_templates import (
    ACTIVITIES,
    METALS,
    declare_class,
    declare_subclasses,
    define_class,
    define_exposures,
    format_some,
    load_synthetic,
)

CHEMICAL, PROCESS = {f"E_{word}" for word in METALS}, {f"E_{word}" for word in ACTIVITIES}
OPAQUE = ":F_{1}"


def find_term_sets(ontology):
    """Return the local names of the terms of each template of `ontology`."""
    values = ontology.expressions.get_leaf_values
    return [
        {iri.split("#")[1] for iri in values(template.terms).to_pylist()}
        for template in find_templates(ontology)
    ]


def render_templates(ontology):
    renderer = ManchesterRenderer(ontology.name_of)
    return ["; ".join(map(renderer, template.axioms)) for template in find_templates(ontology)]


@pytest.mark.parametrize(
    "top",
    [
        "",
        "SubClassOf(:Chemical :Entity) SubClassOf(:Process :Entity)",
        "SubClassOf(:Chemical obo:BFO_0000040) SubClassOf(obo:BFO_0000040 obo:BFO_0000001) "
        "SubClassOf(:Process obo:BFO_0000001)",
    ],
    ids=["separate roots", "an upper class", "BFO"],
)
def test_the_hierarchy_alone_splits_a_pattern_and_names_the_variables(tmp_path, top):
    fillers = declare_subclasses(":Chemical", METALS), declare_subclasses(":Process", ACTIVITIES)
    ontology = load_synthetic(tmp_path, define_exposures(METALS + ACTIVITIES), *fillers, top)
    assert find_term_sets(ontology) == [CHEMICAL, PROCESS]
    assert render_templates(ontology) == [
        "?term EquivalentTo Exposure and (hasStimulus some ?chemical)",
        "?term EquivalentTo Exposure and (hasStimulus some ?process)",
    ]


def test_branches_of_a_domain_class_specialise_the_parent_template(tmp_path):
    top = "SubClassOf(:Chemical :Stimulus) SubClassOf(:Process :Stimulus)"
    fillers = declare_subclasses(":Chemical", METALS), declare_subclasses(":Process", ACTIVITIES)
    ontology = load_synthetic(tmp_path, define_exposures(METALS + ACTIVITIES), *fillers, top)
    assert find_term_sets(ontology) == [CHEMICAL | PROCESS, CHEMICAL, PROCESS]
    general, *specialisations = find_templates(ontology)
    assert [template.parent_id for template in specialisations] == [general.id] * 2


def test_branches_deep_in_one_range_split_nothing(tmp_path):
    chain = "SubClassOf(:Heavy :Metal) SubClassOf(:Light :Metal) SubClassOf(:Metal :Element) "
    chain += "SubClassOf(:Element :Chemical)"
    fillers = declare_subclasses(":Heavy", METALS), declare_subclasses(":Light", ACTIVITIES)
    ontology = load_synthetic(tmp_path, define_exposures(METALS + ACTIVITIES), *fillers, chain)
    assert render_templates(ontology) == [
        "?term EquivalentTo Exposure and (hasStimulus some ?metal)"
    ]


def test_an_outlier_filler_does_not_mask_the_ranges(tmp_path):
    fillers = (
        declare_subclasses(":Chemical", METALS),
        declare_subclasses(":Process", ACTIVITIES),
        declare_subclasses(":Odd", ["x"]),
    )
    top = "SubClassOf(:Chemical :Stimulus) SubClassOf(:Process :Stimulus)"
    term_sets = find_term_sets(
        load_synthetic(tmp_path, define_exposures([*METALS, *ACTIVITIES, "x"]), *fillers, top)
    )
    assert term_sets[1:] == [CHEMICAL, PROCESS]


def test_id_spaces_alone_split_a_pattern(tmp_path):
    ontology = load_synthetic(
        tmp_path,
        define_exposures(METALS, filler="obo:CHEBI_{1}"),
        define_exposures(ACTIVITIES, filler="obo:NBO_{1}"),
    )
    assert find_term_sets(ontology) == [CHEMICAL, PROCESS]
    ranges = [template.variables[0].range for template in find_templates(ontology)]
    assert [(r.name, r.text) for r in ranges] == [
        ("chemical", "CHEBI terms"),
        ("behavior", "NBO terms"),
    ]


def test_the_hierarchy_joins_id_spaces_that_are_of_one_kind(tmp_path):
    groups = [
        ([*METALS[:4], "gold"], "obo:CHEBI_{1}", ":Chemical"),
        ([*METALS[4:], "silver"], ":{}", ":Chemical"),
        (ACTIVITIES, ":{}", ":Process"),
    ]
    axioms = [
        define_exposures(w, filler=f) + declare_subclasses(parent, w, f) for w, f, parent in groups
    ]
    term_sets = find_term_sets(load_synthetic(tmp_path, *axioms))
    assert CHEMICAL | {"E_gold", "E_silver"} in term_sets
    assert PROCESS in term_sets


def test_labels_alone_split_a_pattern(tmp_path):
    ontology = load_synthetic(
        tmp_path,
        define_exposures(METALS, "{} poisoning", OPAQUE),
        define_exposures(ACTIVITIES, "injury from {}", OPAQUE),
    )
    assert find_term_sets(ontology) == [CHEMICAL, PROCESS]
    names = [template.name.to_format_string(["x"]) for template in find_templates(ontology)]
    assert names == ["{x} poisoning", "injury from {x}"]


@pytest.mark.parametrize(
    "alternative", ["{} exposure", "exposure during {}", "exposure to {} process"]
)
def test_a_rephrased_label_specialises_the_parent_template(tmp_path, alternative):
    axioms = (
        define_exposures(METALS, "exposure to {}", OPAQUE),
        define_exposures(ACTIVITIES, alternative, OPAQUE),
    )
    assert find_term_sets(load_synthetic(tmp_path, *axioms)) == [
        CHEMICAL | PROCESS,
        CHEMICAL,
        PROCESS,
    ]


def test_the_labels_of_fillers_with_no_hierarchy_split_a_pattern(tmp_path):
    kinds = dict.fromkeys(METALS, "compound") | dict.fromkeys(ACTIVITIES, "process")
    axioms = [
        define_exposures([word], f"exposure to {{}} {kind}")
        + declare_class(f":{word}", f"{word} {kind}")
        for word, kind in kinds.items()
    ]
    ontology = load_synthetic(tmp_path, *axioms)
    assert find_term_sets(ontology) == [CHEMICAL, PROCESS]
    assert [t.variable_names for t in find_templates(ontology)] == [["compound"], ["process"]]


def test_a_word_that_some_fillers_share_splits_nothing(tmp_path):
    salts = [f"{metal}_x" for metal in METALS[:5]]
    axioms = (
        define_exposures(METALS + ACTIVITIES, filler=OPAQUE),
        define_exposures(salts, "exposure to {} salt", OPAQUE),
    )
    assert len(find_term_sets(load_synthetic(tmp_path, *axioms))) == 1


def test_a_filler_in_two_slots_is_one_variable(tmp_path):
    axioms = [
        define_class(
            f":T_{word}",
            ":Transport",
            format_some(":moves", f":{word}"),
            format_some(":binds", f":{word}"),
        )
        + f"SubClassOf(:T_{word} {format_some(':needs', f':{word}')})"
        + f"SubClassOf(:T_{word} {format_some(':moves', f':{word}')})"
        for word in METALS
    ]
    assert render_templates(
        load_synthetic(tmp_path, *axioms, declare_subclasses(":Metal", METALS))
    ) == [
        "?term EquivalentTo Transport and (binds some ?metal) and (moves some ?metal); "
        "?term SubClassOf needs some ?metal"
    ]


def test_a_frame_of_subclass_axioms_shares_its_variable(tmp_path):
    axioms = [
        f"SubClassOf(:{word}Mine :Mine)"
        f"SubClassOf(:{word}Mine {format_some(':yields', f':{word}')})"
        f"SubClassOf(:{word}Mine ObjectAllValuesFrom(:yields :{word}))"
        for word in METALS
    ]
    assert render_templates(
        load_synthetic(tmp_path, *axioms, declare_subclasses(":Metal", METALS))
    ) == [
        "?term SubClassOf Mine; ?term SubClassOf yields some ?metal; "
        "?term SubClassOf yields only ?metal"
    ]


def test_three_naming_conventions_are_distinguished(tmp_path):
    germs = ["polio", "mumps", "measles", "rabies", "typhus", "cholera"]
    groups = {"exposure to {}": METALS, "exposure during {}": ACTIVITIES, "{} exposure": germs}
    term_sets = find_term_sets(
        load_synthetic(tmp_path, *(define_exposures(w, name, OPAQUE) for name, w in groups.items()))
    )
    assert all({f"E_{word}" for word in words} in term_sets for words in groups.values())


@pytest.mark.parametrize(("cites_genus", "sizes"), [(False, [8, 8, 8]), (True, [24, 8, 8, 8])])
def test_the_genus_is_a_variable_only_if_the_labels_contain_it(tmp_path, cites_genus, sizes):
    axioms = [
        define_class(f":{genus}_{word}", f":{genus}", format_some(":of", f":{word}"))
        + declare_class(f":{genus}_{word}", f"{word} {genus if cites_genus else alternative}")
        for genus, alternative in [("assay", "level"), ("intake", "diet"), ("removal", "chelation")]
        for word in METALS
    ]
    assert list(map(len, find_term_sets(load_synthetic(tmp_path, *axioms)))) == sizes


def test_four_terms_and_an_obsolete_one_are_too_few(tmp_path):
    deprecation = 'AnnotationAssertion(owl:deprecated :E_lead "true"^^xsd:boolean)'
    assert len(find_term_sets(load_synthetic(tmp_path, define_exposures(METALS[:5])))) == 1
    assert find_term_sets(load_synthetic(tmp_path, define_exposures(METALS[:5]), deprecation)) == []


def test_an_ontology_with_no_axioms_has_no_templates(tmp_path):
    assert mine_templates(load_synthetic(tmp_path, declare_class(":A", "a")), Options()) == {}


def make_random_axioms(seed):
    rng = random.Random(seed)

    def make_expression(depth):
        kind = rng.choice(["name", "some", "some", "and", "or"] if depth else ["name"])
        if kind == "name":
            return rng.choice(["{0}", "{1}", "{2}", ":K0", ":K1"])
        if kind == "some":
            return format_some(f":p{rng.randrange(2)}", make_expression(depth - 1))
        name = "Intersection" if kind == "and" else "Union"
        return f"Object{name}Of({make_expression(depth - 1)} {make_expression(depth - 1)})"

    axioms = [f"SubClassOf(:C{rng.randrange(12)} :C{rng.randrange(12)})" for _ in range(8)]
    for _ in range(4):
        form = f"{rng.choice(['SubClassOf', 'EquivalentClasses'])}({{3}} {make_expression(3)})"
        for _ in range(rng.randrange(30)):
            fillers = [f":C{rng.randrange(12)}" for _ in range(3)]
            axioms.append(form.format(*fillers, f":T{rng.randrange(60)}"))
    return axioms


def assert_templates_expand_to_stated_axioms(ontology):
    stated = {axiom.to_canonical() for axiom in ontology.get_axiom_trees()}
    templates, trees = find_templates(ontology), ontology.expressions.trees
    for template in templates:
        assert template.support >= 5
        for term, fillers in zip(template.terms, template.fillers, strict=True):
            names = ["term", *template.variable_names]
            bound = {
                make_leaf(Op.VARIABLE, name): trees[row]
                for name, row in zip(names, [term, *fillers], strict=True)
            }
            for axiom in template.axioms:
                assert (
                    axiom.replace_leaves(lambda node, b=bound: b.get(node, node)).to_canonical()
                    in stated
                )
    assert len({t.id for t in templates}) == len({t.label for t in templates}) == len(templates)
    return templates


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_templates_expand_to_stated_axioms_in_any_axiom_order(tmp_path_factory, seed):
    directory, axioms = tmp_path_factory.mktemp("random"), make_random_axioms(seed)
    ontology = load_synthetic(directory, *axioms)
    assert_templates_expand_to_stated_axioms(ontology)
    reversed_ = load_synthetic(directory, *reversed(axioms))
    assert mine_templates(ontology, Options()) == mine_templates(reversed_, Options())


def test_the_templates_of_a_real_ontology_expand_to_its_axioms(public_data):
    ontology = load(public_data / "obo" / "cl-edit.owl")
    assert len(assert_templates_expand_to_stated_axioms(ontology)) > 30


def test_small_branches_of_a_specialisation_are_not_templates(public_data):
    templates = find_templates(load(public_data / "obo" / "eco-edit.owl"))
    assert [t.label for t in templates if t.parent_id] == [
        "evidence_used_in_automatic_assertion",
        "evidence_used_in_manual_assertion",
    ]


@pytest.mark.parametrize(
    ("relation", "name"),
    [("has input", "input"), ("input of", "input_of"), ("part of", "whole")],
)
def test_a_variable_name_is_derived_from_its_property(tmp_path, relation, name):
    axioms = [define_class(f":T{n}", ":Step", format_some(":p", f"obo:X_{n:07}")) for n in range(6)]
    ontology = load_synthetic(tmp_path, *axioms, f'AnnotationAssertion(rdfs:label :p "{relation}")')
    assert render_templates(ontology)[0].endswith(f" some ?{name})")


def test_a_common_suffix_after_words_that_are_not_the_filler_is_no_name_template(tmp_path):
    toppings = [
        declare_class(f":T{index}", f"{word} topping")
        + define_class(f":T{index}", ":Topping", format_some(":hasSpiciness", f":S{index}"))
        + declare_class(f":S{index}", f"grade {index}")
        for index, word in enumerate(METALS)
    ]
    (template,) = find_templates(load_synthetic(tmp_path, *toppings))
    assert template.name is None
