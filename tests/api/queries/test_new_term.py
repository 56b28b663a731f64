import json

import pytest
from typer.testing import CliRunner

import ontoatlas
from ontoatlas import Atlas
from ontoatlas.cli.commands.new_term import commands
from ontoatlas.loaders import load
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.vocabulary import OBO
from tests.planted_templates import HEADER, declare_class, format_id_policy, write_functional

CELLS = ["fibroblast", "macrophage", "neuron", "adipocyte", "pericyte", "myocyte"]
ORGANS = ["lung", "liver", "kidney", "spleen", "heart", "skin"]
UNUSED_ORGAN = "obo:ORG_0000020"
STANZA_HEADER = """format-version: 1.2
ontology: zoo
import: http://example.org/organs

[Typedef]
id: part_of
name: part of
xref: BFO:0000050
"""
CATALOG = """<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
<uri name="http://example.org/organs" uri="organs.ofn"/></catalog>"""


def format_stanza(number, label, *clauses):
    return "\n".join(["", "[Term]", f"id: ZOO:{number:07}", f"name: {label}", *clauses, ""])


def format_definition(genus_number, organ_number):
    return (
        f"intersection_of: ZOO:{genus_number:07}",
        f"intersection_of: part_of ORG:{organ_number:07}",
    )


def write_repository(directory):
    """Write cells of organs. The organs are imported, and the one numbered 99 has no label."""
    write_functional(
        directory / "organs.ofn",
        declare_class("obo:ORG_0000001", "organ"),
        *(
            declare_class(f"obo:ORG_{number:07}", label)
            + f"SubClassOf(obo:ORG_{number:07} obo:ORG_0000001)"
            for number, label in enumerate(ORGANS, 10)
        ),
        declare_class(UNUSED_ORGAN, "left lung") + f"SubClassOf({UNUSED_ORGAN} obo:ORG_0000010)",
    )
    stanzas = [format_stanza(1, "cell", 'synonym: "cellula" EXACT []')]
    for index, (cell, organ) in enumerate(zip(CELLS, ORGANS, strict=True)):
        label = f"{cell} of {organ}" if index % 2 else f"{organ} {cell}"
        stanzas += [
            format_stanza(10 + index, cell, "is_a: ZOO:0000001"),
            format_stanza(100 + index, label, *format_definition(10 + index, 10 + index)),
        ]
    stanzas.append(format_stanza(106, "neuron of retina", *format_definition(12, 99)))
    (directory / "catalog-v001.xml").write_text(CATALOG, encoding="utf-8")
    (directory / "zoo-idranges.owl").write_text(
        format_id_policy(
            ("Ann Lee", ">= 100, <= 199"), ("Bo Lee", "> 200, < 300"), ("Cy", ">= 10, <= 15")
        ),
        encoding="utf-8",
    )
    path = directory / "zoo-edit.obo"
    path.write_text(STANZA_HEADER + "".join(stanzas), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_repository(tmp_path_factory.mktemp("repository"))


@pytest.fixture(scope="module")
def atlas(source):
    with Atlas(source.parent / "atlas") as opened:
        opened.build(source, only="patterns")
        yield opened


def run_command(atlas, *arguments):
    return CliRunner().invoke(commands, [*arguments, "--atlas", str(atlas.directory)])


@pytest.mark.parametrize("label", ["fibroblast of left lung", "left lung fibroblasts"])
def test_the_genus_and_an_imported_filler_are_read_from_the_label(atlas, label):
    row = atlas.new_term(label)[0]
    assert row["axioms"] == [f"'{label}' EquivalentTo fibroblast and ('part of' some 'left lung')"]
    assert row["inferred_parents"] == [{"id": OBO + "ZOO_0000100", "label": "lung fibroblast"}]


def test_a_filler_with_no_label_is_named_by_the_terms_that_use_it(atlas):
    row = atlas.new_term("retinal pericyte")[0]
    assert list(row["fillers"].values()) == [OBO + "ZOO_0000014", OBO + "ORG_0000099"]
    assert "'retinal' is read as ORG:0000099, as in 'neuron of retina'" in row["reasons"]


def test_a_slot_stays_open_until_it_is_set(atlas):
    row = atlas.new_term("pulmonary neuron")[0]
    assert row["slots"] == ["?organ: organ (the atlas has no term named 'pulmonary')"]
    assert row["inferred_parents"] is None
    row = atlas.new_term("pulmonary neuron", fillers={"?organ": "left lung"})[0]
    assert row["axioms"][0].endswith("neuron and ('part of' some 'left lung')")


def test_a_filler_that_is_not_imported_can_be_set_with_a_note(atlas):
    rows = atlas.new_term("thymic neuron", fillers={"organ": "ORG:0000077"})
    assert rows[0]["fillers"]["organ"] == OBO + "ORG_0000077"
    assert "import it" in rows.notes[0]
    assert "is not known to be in the range of ?organ" in rows[0]["reasons"][0]


@pytest.mark.parametrize(
    ("label", "curie", "match"),
    [
        ("Lung Fibroblast", "ZOO:0000100", "label"),
        ("fibroblasts of the lung", "ZOO:0000100", "words"),
        ("cellula", "ZOO:0000001", "synonym"),
        ("left lung", "ORG:0000020", "label"),
    ],
)
def test_an_existing_term_is_the_first_note(atlas, label, curie, match):
    assert [(row["curie"], row["match"]) for row in atlas.find_duplicates(label)] == [
        (curie, match)
    ]
    for result in (atlas.new_term(label), atlas.suggest_parents(label)):
        assert curie in result.notes[0]


def test_a_term_with_the_same_logical_definition_is_the_first_note(atlas):
    rows = atlas.new_term("pulmonary fibroblast", fillers={"organ": "lung"})
    assert "already a term with this definition: lung fibroblast" in rows.notes[0]


def test_a_drafted_stanza_loads_with_the_parents_that_were_announced(atlas, tmp_path):
    label, definition = "left lung fibroblast {x}!", 'A "cell" \\ of the\nlung.'
    options = {"definition": definition, "fillers": {"organ": "left lung"}}
    draft = atlas.draft_term(label, "pericyte", choice=1, id_range="ann", **options)
    expected = atlas.new_term(label, "pericyte", **options)[0]["inferred_parents"]
    path = write_repository(tmp_path)
    path.write_text(f"{path.read_text('utf-8')}\n{draft.text}", encoding="utf-8")
    (term,) = [row for row in load(path).terms.to_pylist() if row["iri"] == OBO + "ZOO_0000107"]
    assert (term["label"], term["definition"]) == (label, 'A "cell" \\ of the lung.')
    assert "intersection_of: part_of ORG:0000020 ! left lung\n" in draft.text
    actual = {row["superclass"] for row in ontoatlas.reason(path) if row["subclass"] == draft.id}
    assert actual == {row["id"] for row in expected}


def test_functional_syntax_states_the_same_axioms_as_the_stanza(atlas, tmp_path):
    obo, ofn = (
        atlas.draft_term("myocyte of liver", syntax=syntax, term_id="ZOO:0000900").text
        for syntax in ("obo", "ofn")
    )
    (tmp_path / "a.obo").write_text(f"{STANZA_HEADER}\n{obo}", encoding="utf-8")
    (tmp_path / "b.ofn").write_text(f"{HEADER % 'b'}{ofn})", encoding="utf-8")
    left, right = (load(tmp_path / name) for name in ("a.obo", "b.ofn"))
    assert len(left.axioms) == 1
    assert left.get_axiom_trees() == right.get_axiom_trees()
    assert right.name_of[OBO + "ZOO_0000900"] == "myocyte of liver"


def test_a_dosdp_row_has_the_columns_of_the_exported_table(atlas):
    files = atlas.template_files(atlas.new_term("myocyte of liver")[0]["template"])
    (table,) = (text for name, text in files.items() if name.endswith(".tsv"))
    draft = atlas.draft_term("myocyte of liver", syntax="dosdp", id_range="Bo")
    assert draft.text.splitlines() == [
        table.splitlines()[0],
        "ZOO:0000201\tmyocyte of liver\tZOO:0000015\tmyocyte\tORG:0000011\tliver",
    ]


def test_a_label_that_no_template_expresses_is_drafted_with_only_a_parent(atlas):
    draft = atlas.draft_term("quiescent fibroblast", id_range="Bo")
    assert draft.text.splitlines()[2:] == [
        "name: quiescent fibroblast",
        "is_a: ZOO:0000010 ! fibroblast",
    ]


def test_an_id_that_was_used_since_the_build_is_not_allocated_again(atlas, source):
    original = source.read_text("utf-8")
    try:
        source.write_text(original + format_stanza(150, "mast cell"), encoding="utf-8")
        assert atlas.draft_term("stem cell", id_range="Ann Lee").id == OBO + "ZOO_0000151"
    finally:
        source.write_text(original, encoding="utf-8")


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        ({"obo:ZOO_0000007": "cell", "obo:ZOO_0000041": "neuron"}, OBO + "ZOO_0000042"),
        ({":Cell": "cell", ":NerveCell": "neuron"}, "http://example.org/planted#StemCell"),
    ],
)
def test_without_a_policy_the_id_follows_the_existing_ones(tmp_path, classes, expected):
    path = write_functional(
        tmp_path / "zoo.ofn", *map(declare_class, classes, classes.values(), strict=True)
    )
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(path, only="load")
        assert atlas.draft_term("stem cell", syntax="ofn").id == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Ann Lee; Bo Lee; Cy"),
        ({"id_range": "Lee"}, "matches 2 owners"),
        ({"id_range": "Cy"}, "every id of the range of Cy is used"),
        ({"term_id": "ZOO:0000001"}, "already the id of 'cell'"),
        ({"term_id": "two words"}, "must be a CURIE or an IRI"),
        ({"choice": 1}, "--set organ=TERM"),
        ({"choice": 9}, "choice must be between 0 and 1"),
        ({"parent": "part of", "choice": 0, "id_range": "Bo"}, "only a class can be drafted"),
        ({"syntax": "turtle"}, "syntax must be"),
        ({"fillers": {"colour": "lung"}}, r"no template has the variables \?colour"),
        ({"fillers": {"organ": "gizzard"}}, "no term has"),
    ],
)
def test_an_impossible_draft_is_rejected_with_the_reason(atlas, options, message):
    with pytest.raises(AtlasError, match=message):
        atlas.draft_term("pulmonary neuron", **options)


@pytest.mark.parametrize("label", [" ", "cell " * 100])
def test_an_empty_or_overlong_label_is_rejected(atlas, label):
    with pytest.raises(AtlasError, match="label must"):
        atlas.suggest_parents(label)


def test_the_command_prints_the_warning_before_the_proposals(atlas):
    output = run_command(atlas, "fibroblast of lung").output
    assert output.startswith("There is already a term")
    assert output.index("Inferred under") < output.index("Likely parents")


def test_the_command_prints_what_the_library_gives(atlas):
    arguments = ["glia", "--definition", "A neuron that insulates."]
    result = run_command(atlas, *arguments, "--suggest-parents", "--limit=5", "--format=json")
    rows = atlas.suggest_parents("glia", arguments[-1])
    assert (json.loads(result.stdout), rows[0]["label"]) == (rows, "neuron")
    result = run_command(atlas, "x neuron", "--set", "organ=lung", "--draft=obo", "--id-range=Bo")
    expected = atlas.draft_term("x neuron", fillers={"organ": "lung"}, id_range="Bo")
    assert result.stdout == expected.text
