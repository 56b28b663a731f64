import random

import pytest

from ontoatlas.loaders import load
from ontoatlas.mining.deviations import Finding, Rule, Severity, find_deviations
from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.detection import detect_deviations
from ontoatlas.mining.deviations.repair_safety import find_unsafe_repairs
from ontoatlas.model.expression import Op
from ontoatlas.reasoning.reasoner import Reasoner
from tests.mining.deviations.builders import (
    build_ontology,
    format_definition,
    format_some,
    format_subclass,
)

CLASSES = [f"c{index}" for index in range(9)]


def detect_in_obo(directory, *stanzas, header=""):
    path = directory / "zz.obo"
    terms = "".join(f"\n[Term]\nid: {stanza}\n" for stanza in stanzas)
    path.write_text(f"format-version: 1.2\nontology: zz\n{header}\n{terms}")
    return detect_deviations(load(path))


def generate_axioms(rng, count):
    for _ in range(count):
        term, parent, filler = rng.sample(CLASSES, 3)
        restriction = format_some(rng.choice("rs"), filler)
        yield rng.choice(
            [
                format_subclass(*sorted([term, parent])),
                format_subclass(term, restriction),
                format_definition(term, parent, restriction),
            ]
        )


def classify_axioms(context, axioms):
    reasoner = Reasoner(context.concepts, axioms)
    reasoner.classify_concepts(context.classes)
    return list_subsumptions(context, reasoner)


def list_subsumptions(context, reasoner):
    named = {*context.classes, reasoner.nothing}
    return {(c, s) for c in context.classes for s in named & reasoner.get_subsumers(c)}


def build_random_context(directory, seed):
    rng = random.Random(seed)
    constraints = ["TransitiveObjectProperty(:r)", "DisjointClasses(:c7 :c8)"]
    return OntologyContext(build_ontology(directory, *constraints, *generate_axioms(rng, 14)))


def test_only_the_root_unsatisfiable_class_is_reported_with_a_minimal_justification(tmp_path):
    ontology = build_ontology(
        tmp_path,
        "DisjointClasses(:plant :animal)",
        format_subclass("coral", "plant", "animal", "marine"),
        format_subclass("reef", format_some("has", "coral")),
    )
    detection = detect_deviations(ontology)
    [finding] = detection.findings
    assert (finding.rule, finding.label, finding.severity) == ("unsatisfiable", "coral", "error")
    assert set(finding.evidence) == {
        "coral SubClassOf plant",
        "coral SubClassOf animal",
        "animal DisjointWith plant",
    }
    assert any("depend on a reported one" in note and ": 1;" in note for note in detection.notes)


def test_a_range_axiom_is_part_of_a_justification(tmp_path):
    ontology = build_ontology(
        tmp_path,
        "DisjointClasses(:plant :stone) ObjectPropertyRange(:eats :plant)",
        format_subclass("goat", format_some("eats", "stone")),
    )
    [finding] = find_deviations(ontology)
    assert "eats Range plant" in finding.evidence


def test_an_inconsistent_individual_is_reported(tmp_path):
    axioms = "DisjointClasses(:a :b) ClassAssertion(:a :x) ClassAssertion(:b :x)"
    [finding] = find_deviations(build_ontology(tmp_path, axioms))
    assert (finding.label, len(finding.evidence)) == ("x", 3)


def test_an_inferred_equivalence_is_an_error_and_an_asserted_one_is_not(tmp_path):
    definitions = [format_definition(term, "cell", format_some("in", "eye")) for term in "ab"]
    [finding] = find_deviations(build_ontology(tmp_path, *definitions))
    assert (finding.rule, len(finding.evidence)) == (Rule.UNINTENDED_EQUIVALENCE, 2)
    assert not find_deviations(build_ontology(tmp_path, *definitions, "EquivalentClasses(:a :b)"))


@pytest.mark.parametrize("format_link", [str, lambda whole: format_some("part_of", whole)])
def test_a_cycle_is_one_error_with_its_axioms(tmp_path, format_link):
    links = [format_subclass(child, format_link(parent)) for child, parent in ("ab", "bc", "ca")]
    [finding] = find_deviations(build_ontology(tmp_path, *links, format_subclass("d", "a")))
    assert (finding.rule, len(finding.evidence)) == (Rule.CYCLE, 3)
    assert "a → b → c → a" in finding.message


def test_an_obsolete_parent_is_replaced_by_the_end_of_its_chain_of_replacements(tmp_path):
    [finding] = detect_in_obo(
        tmp_path,
        "ZZ:1\nname: duct",
        "ZZ:2\nname: pipe\nis_obsolete: true\nreplaced_by: ZZ:1",
        "ZZ:3\nname: tube\nis_obsolete: true\nreplaced_by: ZZ:2",
        "ZZ:4\nname: bile duct\nis_a: ZZ:3",
    ).findings[:1]
    assert finding.rule is Rule.OBSOLETE_REFERENCE
    assert [axiom.operands[1].value[-4:] for axiom in finding.remove + finding.add] == [
        "ZZ_3",
        "ZZ_1",
    ]


@pytest.mark.parametrize(
    ("header", "is_reported"),
    [
        ("", True),
        ("import: http://purl.obolibrary.org/obo/zz/imports/go_import.owl", True),
        ("import: http://purl.obolibrary.org/obo/zz/components/new.owl", False),
    ],
)
def test_an_undefined_own_id_dangles_unless_a_missing_import_may_define_it(
    tmp_path, header, is_reported
):
    stanzas = ["ZZ:1\nname: duct\nis_a: GO:0000001", "ZZ:2\nname: vein\nis_a: ZZ:9"]
    detection = detect_in_obo(tmp_path, *stanzas, header=header)
    expected = [("dangling-reference", "vein")] * is_reported
    assert [(finding.rule, finding.label) for finding in detection.findings] == expected
    assert any("not reported as dangling: 1" in note for note in detection.notes) != is_reported


def test_a_label_is_a_duplicate_only_among_terms_in_use(tmp_path):
    stanzas = [
        "ZZ:1\nname: rib",
        "ZZ:2\nname: rib\nis_a: ZZ:1",
        "ZZ:3\nname: rib\nis_obsolete: true",
    ]
    [finding] = detect_in_obo(tmp_path, *stanzas).findings
    assert (finding.rule, finding.term[-4:]) == (Rule.DUPLICATE_LABEL, "ZZ_2")
    assert finding.severity is Severity.ERROR


def test_adding_axioms_to_a_classification_equals_classifying_again(tmp_path):
    for seed in range(25):
        context = build_random_context(tmp_path, seed)
        added = sorted(set(context.ontology.class_axioms.axiom.tolist()))[seed % 2 :: 2]
        reasoner = Reasoner(context.concepts, set(context.axioms) - set(added))
        reasoner.classify_all()
        before = list_subsumptions(context, reasoner)
        extended = reasoner.classify_with_axioms(added)
        assert list_subsumptions(context, extended) == classify_axioms(context, context.axioms)
        assert list_subsumptions(context, reasoner) == before


def test_the_accepted_repairs_add_no_unsatisfiable_class_and_no_equivalence(tmp_path):
    rejected_count = accepted_count = 0
    for seed in range(25):
        context, rng = build_random_context(tmp_path, seed), random.Random(seed)
        concepts, nothing = context.concepts, context.reasoner.nothing
        axioms = [
            concepts.intern_node(Op.SUB_CLASS_OF, *rng.sample(context.classes, 2)) for _ in range(5)
        ]
        findings = [
            Finding(Rule.MISSING_PARENT, "", "", "", 1, add=(concepts.to_tree(axiom),))
            for axiom in axioms
        ]
        rejected = find_unsafe_repairs(context, findings)
        accepted = [axiom for index, axiom in enumerate(axioms) if index not in rejected]
        after = classify_axioms(context, context.axioms + accepted)
        gained = after - classify_axioms(context, context.axioms)
        violating = {a for a, b in gained if b == nothing or (b, a) in after}
        assert all(map(context.reasoner.is_unsatisfiable, violating))
        rejected_count += len(rejected)
        accepted_count += len(accepted)
    assert min(rejected_count, accepted_count) > 20


def test_redundant_axioms_are_opt_in_and_their_removal_loses_no_subsumption(tmp_path):
    removed_count = 0
    for seed in range(25):
        context = build_random_context(tmp_path, seed)
        findings = find_deviations(
            context.ontology, context=context, enabled_rules={Rule.REDUNDANT_AXIOM}
        )
        removed = {f.remove[0] for f in findings if f.rule is Rule.REDUNDANT_AXIOM}
        remaining = [a for a in context.axioms if context.concepts.to_tree(a) not in removed]
        assert classify_axioms(context, remaining) == classify_axioms(context, context.axioms)
        removed_count += len(removed)
    assert removed_count
    triangle = build_ontology(tmp_path, format_subclass("a", "b", "c"), format_subclass("b", "c"))
    assert not find_deviations(triangle)
    assert len(find_deviations(triangle, enabled_rules={Rule.REDUNDANT_AXIOM})) == 1
