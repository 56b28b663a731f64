"""In-place edits change the lines of the given axioms, and no other byte."""

import codecs
import gzip
import subprocess
from dataclasses import replace

import pytest

from ontoatlas import AtlasError
from ontoatlas.export.editing import file_changes
from ontoatlas.export.editing.file_changes import write_changes
from ontoatlas.export.editing.planning import Repair, plan_repairs
from ontoatlas.export.editing.source_file import SourceFile
from ontoatlas.export.editing.text_edits import TextEdit
from ontoatlas.loaders import LoadOptions, load
from ontoatlas.loaders.owl.functional import parse_axioms
from tests.template_tools import run_tool

OBO = "http://purl.obolibrary.org/obo/"
PREFIXES = {"": OBO + "X_", "obo": OBO}
PART_OF = "ObjectSomeValuesFrom(obo:BFO_0000050 :{})".format
OBO_TEXT = """format-version: 1.2
ontology: x

[Term]
id: X:1
name: organ

[Term]
id: X:2
name: leaf
is_a: X:1 ! organ
disjoint_from: X:3 ! root

[Term]
id: X:3
name: root
is_a: X:1 ! organ

[Term]
id: X:4
name: tip
created_by: ada

[Term]
id: X:5
name: leaf tip
is_a: X:2 {source="PMID:1, {2}!"} ! leaf
is_a: X:4 ! tip
created_by: ada

[Term]
id: X:6
name: root tip
intersection_of: X:4 ! tip
intersection_of: part_of X:2 ! leaf

[Typedef]
id: part_of
name: part of
xref: BFO:0000050
"""
FUNCTIONAL_TEXT = f"""Prefix(:=<{OBO}X_>)
Prefix(rdfs:=<http://www.w3.org/2000/01/rdf-schema#>)
Ontology(<{OBO}x.owl>
  AnnotationAssertion(rdfs:comment :1 "SubClassOf(:5 :2) # \\")")
  # SubClassOf(:5 :2)
  SubClassOf(Annotation(rdfs:comment "why (so)") :5 :2)
  SubClassOf(:5 :4) # a remark
  SubClassOf(:6 # inside
     :4) SubClassOf(:3 :1))"""


def create_repair(term, added="", removed=""):
    axioms = (tuple(parse_axioms(text, PREFIXES)) for text in (added, removed))
    return Repair(added + removed, f"{OBO}X_{term}", f"X:{term}", str(term), *axioms)


def apply_repairs(path, *repairs):
    plan = plan_repairs(load(path), LoadOptions(), repairs)
    write_changes(plan.changes)
    return list(plan.skip_reason_by_id.values())


def write_text(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


OBO_REPAIRS = [
    create_repair(5, f"SubClassOf(:5 {PART_OF(2)})", "SubClassOf(:5 :2)"),
    create_repair(5, f"EquivalentClasses(:5 ObjectIntersectionOf(:4 {PART_OF(2)}))"),
    create_repair(4, "SubClassOf(:4 :1)"),
    create_repair(
        6,
        f"EquivalentClasses(:6 ObjectIntersectionOf(:4 {PART_OF(3)}))",
        f"EquivalentClasses(:6 ObjectIntersectionOf(:4 {PART_OF(2)}))",
    ),
]
REPAIRED_OBO_TEXT = (
    OBO_TEXT.replace("part_of X:2 ! leaf", "part_of X:3 ! root")
    .replace("name: tip\n", "name: tip\nis_a: X:1 ! organ\n")
    .replace(
        'is_a: X:2 {source="PMID:1, {2}!"} ! leaf\nis_a: X:4 ! tip\n',
        "is_a: X:4 ! tip\nintersection_of: X:4 ! tip\nintersection_of: part_of X:2 ! leaf\n"
        'relationship: part_of X:2 {source="PMID:1, {2}!"} ! leaf\n',
    )
)


@pytest.mark.parametrize(("ending", "mark"), [("\n", b""), ("\r\n", codecs.BOM_UTF8), ("\r", b"")])
def test_an_obo_edit_keeps_qualifiers_line_endings_and_the_byte_order_mark(tmp_path, ending, mark):
    def encode_text(text):
        return mark + text.rstrip().replace("\n", ending).encode()

    (path := tmp_path / "x.obo").write_bytes(encode_text(OBO_TEXT))
    assert apply_repairs(path, *OBO_REPAIRS) == []
    assert path.read_bytes() == encode_text(REPAIRED_OBO_TEXT)


@pytest.mark.parametrize("suffix", [".obo", ".ofn"])
def test_an_edited_file_is_what_robot_writes(tmp_path, suffix):
    source = write_text(tmp_path / "source.obo", REPAIRED_OBO_TEXT.replace(", {2}!", ""))
    run_tool("robot", "convert", "--input", source, "--output", path := tmp_path / f"x{suffix}")
    expected = path.read_text()
    inverses = [replace(each, added=each.removed, removed=each.added) for each in OBO_REPAIRS]
    assert apply_repairs(path, *inverses) == []
    assert path.read_text() != expected
    assert apply_repairs(path, *OBO_REPAIRS) == []
    assert path.read_text() == expected


def test_a_remark_after_the_label_stays_on_a_replaced_clause(tmp_path):
    text = OBO_TEXT.replace("part_of X:2 ! leaf", "part_of X:2 ! leaf ! ask Ada")
    apply_repairs(path := write_text(tmp_path / "x.obo", text), OBO_REPAIRS[-1])
    assert "intersection_of: part_of X:3 ! root ! ask Ada\n" in path.read_text()


def test_each_line_of_a_repeated_clause_keeps_its_qualifiers(tmp_path):
    text = OBO_TEXT.replace("is_a: X:4 ! tip\n", 'is_a: X:2 {source="B"}\nis_a: X:4 ! tip\n')
    apply_repairs(path := write_text(tmp_path / "x.obo", text), OBO_REPAIRS[0])
    assert (
        "name: leaf tip\nis_a: X:4 ! tip\n"
        'relationship: part_of X:2 {source="PMID:1, {2}!"} ! leaf\n'
        'relationship: part_of X:2 {source="B"} ! leaf\ncreated_by'
    ) in path.read_text()


def test_a_clause_with_a_continuation_line_is_one_clause(tmp_path):
    def split_line(text):
        return text.replace("is_a: X:4 ! tip", 'is_a: X:4 \\\n {source="A"} ! tip')

    text = split_line(OBO_TEXT).replace("is_a: X:2 {", "is_a: X:2 \\\n {")
    assert apply_repairs(path := write_text(tmp_path / "x.obo", text), *OBO_REPAIRS) == []
    assert path.read_text() == split_line(REPAIRED_OBO_TEXT)


def test_a_functional_edit_keeps_comments_annotations_and_other_statements_of_a_line(tmp_path):
    path = write_text(tmp_path / "x.ofn", FUNCTIONAL_TEXT)
    repairs = [
        OBO_REPAIRS[0],
        create_repair(6, "SubClassOf(:6 :3)", "SubClassOf(:6 :4)"),
        create_repair(3, "SubClassOf(:3 :4)"),
    ]
    assert apply_repairs(path, *repairs) == []
    assert path.read_text().splitlines()[4:] == [
        "  # SubClassOf(:5 :2)",
        "  SubClassOf(:5 :4) # a remark",
        '  SubClassOf(Annotation(rdfs:comment "why (so)") :5 '
        f"ObjectSomeValuesFrom(<{OBO}BFO_0000050> :2))",
        "  # inside",
        "  SubClassOf(:6 :3) SubClassOf(:3 :1) SubClassOf(:3 :4))",
    ]


def test_the_first_axiom_of_a_class_follows_its_first_run_of_annotations(tmp_path):
    labels = [f'AnnotationAssertion(rdfs:label :{term} "{n}")\n' for n, term in enumerate("4414")]
    lines = [f"Prefix(:=<{OBO}X_>) Ontology(\n", "Declaration(Class(:4))\n", *labels, ")\n"]
    path = write_text(tmp_path / "x.ofn", "".join(lines))
    assert apply_repairs(path, OBO_REPAIRS[2]) == []
    assert path.read_text() == "".join([*lines[:4], f"SubClassOf(:4 <{OBO}X_1>)\n", *lines[4:]])


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ((4, "SubClassOf(:4 :2)"), (4, "SubClassOf(:4 :3)"), "'tip' would be unsatisfiable"),
        ((4, "SubClassOf(:4 :3)"), (3, "SubClassOf(:3 :4)"), "would be equivalent"),
        ((3, "", "SubClassOf(:3 :1)"), (3, "SubClassOf(:3 :4)", "SubClassOf(:3 :1)"), "same axiom"),
    ],
)
def test_a_repair_that_conflicts_with_an_earlier_one_is_skipped(tmp_path, first, second, reason):
    text = OBO_TEXT.replace('is_a: X:2 {source="PMID:1, {2}!"} ! leaf\n', "")
    both, alone, other = (write_text(tmp_path / f"{name}.obo", text) for name in "abc")
    [actual_reason] = apply_repairs(both, create_repair(*first), create_repair(*second))
    assert reason in actual_reason
    assert apply_repairs(alone, create_repair(*first)) == []
    assert apply_repairs(other, create_repair(*second)) == []
    assert both.read_text() == alone.read_text() != text


@pytest.mark.parametrize(
    ("added", "reason"),
    [
        ("SubClassOf(:6 ObjectUnionOf(:2 :3))", "OBO has no clause"),
        ("EquivalentClasses(:6 ObjectIntersectionOf(:1 :4))", "OBO allows one"),
        ("SubClassOf(:2 :1)", "already applied"),
    ],
)
def test_a_repair_that_the_file_cannot_take_is_skipped(tmp_path, added, reason):
    path = write_text(tmp_path / "x.obo", OBO_TEXT)
    assert reason in apply_repairs(path, create_repair(6, added))[0]
    assert path.read_text() == OBO_TEXT


def create_modular_ontology(directory, module_path, root_axioms=""):
    iri = f"{OBO}x/{module_path.removeprefix('../')}"
    write_text(
        directory / "catalog-v001.xml",
        '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">'
        f'<uri name="{iri}" uri="{module_path}"/></catalog>',
    )
    header = f"Prefix(:=<{OBO}X_>)\nOntology"
    module = write_text(directory / module_path, f"{header}(<{iri}>\nSubClassOf(:5 :2)\n)\n")
    text = f"{header}(<{OBO}x.owl>\nImport(<{iri}>)\nSubClassOf(:2 :1)\n{root_axioms})\n"
    return write_text(directory / "x-edit.owl", text), module


def test_a_repair_goes_to_the_module_of_its_term(tmp_path):
    root, module = create_modular_ontology(tmp_path, "components/tips.owl")
    old_text = root.read_text()
    assert apply_repairs(root, create_repair(5, "SubClassOf(:5 :4)")) == []
    assert (root.read_text(), module.read_text().count("SubClassOf(:5 ")) == (old_text, 2)


def test_an_axiom_is_removed_from_every_file_that_states_it(tmp_path):
    root, module = create_modular_ontology(tmp_path, "components/tips.owl", "SubClassOf(:5 :2)\n")
    assert apply_repairs(root, OBO_REPAIRS[0]) == []
    assert (root.read_text().count("(:5 ObjectSome"), ":5" in module.read_text()) == (1, False)


def test_a_generated_file_is_not_edited_and_its_table_is_named(tmp_path):
    root, module = create_modular_ontology(tmp_path / "ontology", "../patterns/definitions.owl")
    write_text(tmp_path / "patterns/data/default/tips.tsv", "defined_class\tpart\nX:5\tX:2\n")
    write_text(tmp_path / "patterns/data/default/other.tsv", "defined_class\tpart\nX:7\tX:5\n")
    [reason] = apply_repairs(root, OBO_REPAIRS[0])
    assert "row in patterns/data/default/tips.tsv, and" in reason
    assert "SubClassOf(:5 :2)" in module.read_text()


@pytest.mark.parametrize(
    ("content", "reason"),
    [(gzip.compress(OBO_TEXT.encode()), "compressed"), (OBO_TEXT.encode("utf-16"), "not UTF-8")],
    ids=["gzip", "utf-16"],
)
def test_a_file_that_is_not_plain_utf8_is_not_edited(tmp_path, content, reason):
    (path := tmp_path / "x.obo").write_bytes(content)
    assert reason in apply_repairs(path, OBO_REPAIRS[0])[0]
    assert path.read_bytes() == content


@pytest.mark.parametrize("line", ["is_a: X:3\n", "comment: new\n", "id: X:9\n"])
def test_an_edit_with_an_unexpected_result_is_abandoned(tmp_path, line):
    file = SourceFile(write_text(tmp_path / "x.obo", OBO_TEXT), LoadOptions(), {})
    offset = OBO_TEXT.index("name: tip")
    with pytest.raises(AtlasError, match="nothing was written"):
        file.create_change([TextEdit(offset, offset, line)], set(), set())


def test_a_symbolic_link_and_the_mode_are_preserved(tmp_path):
    (target := write_text(tmp_path / "real" / "x.obo", OBO_TEXT)).chmod(0o640)
    (link := tmp_path / "link.obo").symlink_to(target)
    apply_repairs(link, *OBO_REPAIRS)
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o640)
    assert (target.read_text(), list(target.parent.iterdir())) == (REPAIRED_OBO_TEXT, [target])


def test_a_failed_write_or_a_concurrent_edit_leaves_the_file_intact(tmp_path, monkeypatch):
    path = write_text(tmp_path / "x.obo", OBO_TEXT)
    changes = plan_repairs(load(path), LoadOptions(), OBO_REPAIRS).changes
    write_text(path, OBO_TEXT + "\n")
    with pytest.raises(AtlasError, match="another program modified"):
        write_changes(changes)

    def fail_fsync(_descriptor):
        raise OSError("no space")

    write_text(path, OBO_TEXT)
    monkeypatch.setattr(file_changes.os, "fsync", fail_fsync)
    with pytest.raises(OSError, match="no space"):
        write_changes(changes)
    assert (path.read_text(), list(tmp_path.iterdir())) == (OBO_TEXT, [path])


@pytest.mark.parametrize(
    "text", [OBO_TEXT.replace("\n", "\r\n"), FUNCTIONAL_TEXT], ids=["crlf", "lf"]
)
def test_git_applies_the_patch(tmp_path, text):
    path = write_text(tmp_path / "my ontology.owl", text)
    [change] = plan_repairs(load(path), LoadOptions(), OBO_REPAIRS[:1]).changes
    patch = change.format_patch(tmp_path).encode()
    subprocess.run(["git", "apply"], input=patch, cwd=tmp_path, check=True, capture_output=True)
    assert path.read_bytes() == change.new_content != text.encode()
