"""Similar names that are no exact match, and the relations that are proposed instead."""

import pytest

from ontoatlas import AtlasError, align

COMMON_LABELS = ["engine fault", "oil leak", "coolant loss", "worn gasket"]
EXACT_PAIRS = {(label, "exact", label) for label in COMMON_LABELS}


@pytest.fixture
def align_terms(tmp_path):
    """Align two OBO files. Each term is a label, then further lines, below `common[0]`."""

    def run_alignment(source_terms, target_terms, common=COMMON_LABELS, **options):
        for prefix, terms in (("A", source_terms), ("B", target_terms)):
            stanzas = (
                f"[Term]\nid: {prefix}:{index}\nname: {term}\n"
                + f"is_a: {prefix}:0\n" * (index > 0)
                for index, term in enumerate([*common, *terms])
            )
            header = f"format-version: 1.4\nontology: {prefix.lower()}\n\n"
            (tmp_path / f"{prefix}.obo").write_text(header + "\n".join(stanzas))
        return align(tmp_path / "A.obo", tmp_path / "B.obo", **options)

    return run_alignment


def get_triples(rows):
    return {
        (row["subject_label"], row["predicate_id"].split("#")[1][:-5], row["object_label"])
        for row in rows
    }


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("cylinder misfire stage 1", "cylinder misfire stage 2"),
        ("cylinder misfire stage II", "cylinder misfire stage III"),
        ("cylinder misfire 2", "cylinder misfire"),
        ("cylinder misfire class B", "cylinder misfire class C"),
        ("copper(1+) deposit", "copper(2+) deposit"),
        ("terminal K(+) corrosion", "terminal K(-) corrosion"),
        ("left engine mount crack", "right engine mount crack"),
        ("non-metallic valve deposit", "metallic valve deposit"),
        ("unstable idle speed fault", "stable idle speed fault"),
        ("misfire with smoke", "misfire without smoke"),
        ("rail hyperpressure fault", "rail hypopressure fault"),
        ('timing belt slip\nsynonym: "TBS" EXACT []', 'turbo boost surge\nsynonym: "TBS" EXACT []'),
        ('spark knock\nsynonym: "pinging" BROAD []', "pinging"),
        ('spark knock\nsynonym: "pinging" NARROW []', "pinging"),
        ('spark knock\nsynonym: "pinging" RELATED []', "pinging"),
    ],
)
def test_a_near_miss_is_no_exact_match(align_terms, source, target):
    assert get_triples(align_terms([source], [target])) == EXACT_PAIRS


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("second gear slip", "gear 2 slip"),
        ("non-metallic deposit", "nonmetallic deposit"),
        ('spark knock\nsynonym: "pinging" EXACT []', "pinging"),
        ("timing belt slip", "TBS"),
    ],
)
def test_another_spelling_is_no_near_miss(align_terms, source, target):
    assert len(get_triples(align_terms([source], [target])) - EXACT_PAIRS) == 1


def test_a_near_miss_is_a_candidate_whose_evidence_gives_the_reason(align_terms):
    rows = align_terms(["left engine mount crack"], ["right engine mount crack"], top=1)
    [row] = [row for row in rows if row["subject_label"].startswith("left")]
    assert "not exact: they have opposite words ('left' and 'right')" in row["evidence"]


@pytest.mark.parametrize("template", ["corroded {}", "{} inspection", "replacement of {}"])
@pytest.mark.parametrize("common", [[], COMMON_LABELS])
def test_a_parallel_hierarchy_with_a_modifier_is_not_aligned(align_terms, template, common):
    parts = ["drive shaft", "front drive shaft", "brake disc", "piston ring", "exhaust valve seat"]
    rows = align_terms(list(map(template.format, parts)), parts, common)
    assert get_triples(rows) == (EXACT_PAIRS if common else set())


def test_synonyms_without_the_modifier_do_not_hide_it(align_terms):
    parts = ["drive shaft", "brake disc", "piston ring", "exhaust valve seat", "fuel pump"]
    faults = [f'cracked {part}\nsynonym: "{part.split()[-1]} {part}" EXACT []' for part in parts]
    assert get_triples(align_terms(faults, parts)) == EXACT_PAIRS


@pytest.mark.parametrize("source_count", [1, 300])
def test_indistinguishable_terms_get_no_match(align_terms, source_count):
    rows = align_terms(["spare part"] * source_count, ["spare part"] * 300)
    assert get_triples(rows) == EXACT_PAIRS


def test_broad_and_narrow_matches_come_from_scopes_names_and_parents(align_terms):
    source = ['spark knock\nsynonym: "noise" BROAD []', 'wear\nsynonym: "scuffing" NARROW []']
    terms = [*source, "slow oil leak"], ["noise", "scuffing"]
    assert get_triples(align_terms(*terms, predicates=["broad", "skos:narrowMatch"])) == {
        ("spark knock", "broad", "noise"),
        ("wear", "narrow", "scuffing"),
        ("slow oil leak", "broad", "oil leak"),
        ("wear", "broad", "engine fault"),
        ("engine fault", "narrow", "noise"),
    }


@pytest.mark.parametrize(
    "options", [{"predicates": "exact,wide"}, {"predicates": []}, {"predicates": "broad", "top": 2}]
)
def test_invalid_predicates_are_rejected(align_terms, options):
    with pytest.raises(AtlasError, match="predicates"):
        align_terms([], [], **options)
