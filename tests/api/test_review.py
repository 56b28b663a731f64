"""The review of a change: `check --since`, `diff`, `fix` and waivers."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from ontoatlas import Atlas, AtlasError, check, diff
from ontoatlas.cli import app
from ontoatlas.export.markdown import format_changes
from tests.atlases import ROOT

CLINIC = (ROOT / "tests" / "clinic.ofn").read_text(encoding="utf-8")
ONTOLOGY_LINE = "Ontology(<http://example.org/clinic>\n"
MODULE_IRI = "http://example.org/clinic/components/otitis.owl"
DEFINITION = (
    "EquivalentClasses(:AcuteOtitis ObjectIntersectionOf(:Otitis "
    "ObjectSomeValuesFrom(:clinicalCourse :Acute)))\n"
)
EDIT_FILE, MODULE_FILE = Path("src/ontology/clinic-edit.owl"), Path("src/ontology/parts/otitis.owl")
CATALOG_FILE = EDIT_FILE.with_name("catalog-v001.xml")


def run_git(*arguments):
    identity = ["-c", "user.name=Ada", "-c", "user.email=ada@example.org"]
    command = ["git", *identity, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit_all():
    run_git("add", "--all")
    run_git("commit", "--message", "Edit")
    return run_git("rev-parse", "HEAD")


def replace_text(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def remove_definition():
    replace_text(MODULE_FILE, DEFINITION, "SubClassOf(:AcuteOtitis :Otitis)\n")


def get_labels(rows):
    return {row["label"] for row in rows}


def invoke_cli(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    """A committed ontology with findings, whose module defines 'acute otitis'."""
    (root := tmp_path / "repository").mkdir()
    monkeypatch.chdir(root)
    MODULE_FILE.parent.mkdir(parents=True)
    EDIT_FILE.write_text(
        CLINIC.replace(DEFINITION, "").replace(
            ONTOLOGY_LINE, f"{ONTOLOGY_LINE}Import(<{MODULE_IRI}>)\n"
        )
    )
    MODULE_FILE.write_text(
        f"Prefix(:=<http://example.org/clinic#>)\nOntology(<{MODULE_IRI}>\n{DEFINITION})\n"
    )
    CATALOG_FILE.write_text(
        '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">'
        f'<uri name="{MODULE_IRI}" uri="parts/otitis.owl"/></catalog>'
    )
    run_git("init")
    commit_all()
    return root


@pytest.mark.parametrize(
    ("directory", "path"),
    [(".", EDIT_FILE), (".", "."), ("src/ontology/parts", "../clinic-edit.owl")],
)
def test_since_reports_only_what_a_change_to_a_module_brought(directory, path, monkeypatch):
    old_findings = check(EDIT_FILE)
    remove_definition()
    monkeypatch.chdir(directory)
    findings = check(path, since="HEAD")
    assert (get_labels(findings), findings.known) == ({"acute otitis"}, len(old_findings))
    assert f"({findings.known} already at HEAD)" in findings.summary


@pytest.mark.parametrize("uri", ["parts/otitis.owl", "file://{}/src/ontology/parts/otitis.owl"])
def test_the_old_catalog_locates_the_old_module(repository, uri):
    replace_text(CATALOG_FILE, "parts/otitis.owl", uri := uri.format(repository))
    remove_definition()
    commit_all()
    MODULE_FILE.rename(EDIT_FILE.with_name("moved.owl"))
    replace_text(CATALOG_FILE, uri, "moved.owl")
    assert (check(EDIT_FILE, since="HEAD"), diff("HEAD", EDIT_FILE)) == ([], [])
    assert get_labels(check(EDIT_FILE, since="HEAD~1")) == {"acute otitis"}


def test_a_module_that_is_found_without_a_catalog_is_read_from_git():
    CATALOG_FILE.unlink()
    module = MODULE_FILE.rename(EDIT_FILE.with_name("otitis.owl"))
    commit_all()
    assert diff("HEAD", EDIT_FILE) == []
    replace_text(module, DEFINITION, "")
    assert "axiom-removed" in {row["change"] for row in diff("HEAD", EDIT_FILE)}


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_renamed_file_is_compared_with_its_old_version(is_staged):
    renamed = EDIT_FILE.rename(EDIT_FILE.with_name("ward.ofn"))
    if is_staged:
        run_git("add", "--all")
    remove_definition()
    findings = check(renamed, since="HEAD")
    assert get_labels(findings) == {"acute otitis"}
    assert "ward.ofn was clinic-edit.owl at HEAD." in findings.notes


def test_every_finding_is_new_without_a_loadable_old_version():
    Path("new.ofn").write_text(CLINIC)
    expected = check("new.ofn")
    assert check("new.ofn", since="HEAD") == expected != []
    Path("new.ofn").write_text(CLINIC[:500])
    commit_all()
    Path("new.ofn").write_text(CLINIC)
    findings = check("new.ofn", since="HEAD")
    assert findings == expected
    assert any(note.startswith("warning: new.ofn at HEAD") for note in findings.notes)
    shutil.rmtree(".git")
    run_git("init")
    assert check("new.ofn", since="HEAD") == expected


def test_an_ignored_module_is_assumed_unchanged_and_an_untracked_one_is_new():
    run_git("rm", "--cached", MODULE_FILE)
    run_git("commit", "--message", "Untrack")
    assert "axiom-added" in {row["change"] for row in diff("HEAD", EDIT_FILE)}
    Path(".gitignore").write_text("otitis.owl\n")
    changes = diff("HEAD", EDIT_FILE)
    assert changes == []
    assert "Files outside git's control, assumed to be unchanged: otitis.owl." in changes.notes


def test_since_reads_the_old_pattern_tables_too():
    Path("x.obo").write_text(
        "format-version: 1.2\nontology: x\n"
        + "".join(f"[Term]\nid: X:{n}\nname: n{n}\nis_a: X:0\n" for n in (1, 2))
        + "[Term]\nid: X:0\nname: top\n[Term]\nid: X:3\nname: gone\nis_obsolete: true\n"
    )
    Path("patterns").mkdir()
    Path("patterns/part.yaml").write_text(
        "pattern_name: part\nclasses: {top: 'X:0'}\nrelations: {of: 'BFO:0000050'}\n"
        "vars: {whole: \"'top'\"}\n"
        "equivalentTo: {text: \"'top' and 'of' some %s\", vars: [whole]}\n"
    )
    Path("patterns/part.tsv").write_text("defined_class\twhole\nX:1\tX:3\n")
    commit_all()
    replace_text(Path("patterns/part.tsv"), "X:3\n", "X:3\nX:2\tX:3\n")
    assert get_labels(check("x.obo", patterns="patterns")) == {"n1", "n2"}
    assert get_labels(check("x.obo", patterns="patterns", since="HEAD")) == {"n2"}


def test_an_unusable_revision_is_an_error_that_says_what_to_do(repository, tmp_path):
    for revision in ("nothing", "--output=x", "", "^HEAD"):
        with pytest.raises(AtlasError, match="has no commit"):
            check(EDIT_FILE, since=revision)
    with pytest.raises(AtlasError, match="no such file, nor a git revision"):
        diff("old.owl", EDIT_FILE)
    remove_definition()
    commit_all()
    run_git("clone", "--depth=1", repository.as_uri(), tmp_path / "shallow")
    with pytest.raises(AtlasError, match=r"shallow clone.*fetch-depth"):
        check(tmp_path / "shallow" / EDIT_FILE, since="HEAD~1")
    with pytest.raises(AtlasError, match="not in a usable git repository"):
        check(shutil.copy(ROOT / "tests" / "clinic.ofn", tmp_path), since="HEAD")


def test_fail_on_sets_the_exit_status_and_hides_no_finding():
    remove_definition()
    results = [
        invoke_cli("check", EDIT_FILE, "--since=HEAD", "--format=json", *options)
        for options in ([], ["--fail-on=warning"])
    ]
    assert [result.exit_code for result in results] == [1, 0]
    assert [row["severity"] for row in json.loads(results[1].stdout)] == ["suggestion"]
    replace_text(MODULE_FILE, ":Otitis)", ":Otitis) SubClassOf(:Otitis :AcuteOtitis)")
    assert invoke_cli("check", EDIT_FILE, "--since=HEAD", "--fail-on=error").exit_code == 1


def test_diff_has_axioms_inferences_and_the_patterns_of_new_terms():
    old = shutil.copytree("src", "old") + "/ontology/clinic-edit.owl"
    replace_text(
        MODULE_FILE,
        DEFINITION,
        """SubClassOf(:AcuteOtitis :Otitis)
        SubClassOf(:Earache :Disorder)
        SubClassOf(:Earache ObjectSomeValuesFrom(:findingSite :Ear))
        EquivalentClasses(:B ObjectIntersectionOf(:Earache
            ObjectSomeValuesFrom(:clinicalCourse :Acute)))
        SubClassOf(:C :Earache) AnnotationAssertion(rdfs:label :C "chronic earache")
        AnnotationAssertion(rdfs:label :B "acute earache")
        AnnotationAssertion(rdfs:label :Earache "earache")
        """,
    )
    changes = diff(old, EDIT_FILE)
    text_of = {(row["label"], row["change"]): row["text"] for row in changes}
    assert changes == diff("HEAD", EDIT_FILE)
    assert text_of["acute otitis", "axiom-added"] == "'acute otitis' SubClassOf otitis"
    assert text_of["acute otitis", "axiom-removed"].startswith("'acute otitis' EquivalentTo otitis")
    assert text_of["earache", "inference-gained"] == "earache SubClassOf otitis"
    assert "EquivalentTo" in text_of["acute earache", "follows-pattern"]
    assert text_of["chronic earache", "breaks-pattern"].startswith("missing-definition")
    reverse = {(row["label"], row["change"]) for row in diff(EDIT_FILE, old)}
    assert {("earache", "inference-lost"), ("earache", "term-removed")} <= reverse


def test_diff_lists_a_newly_unsatisfiable_class_first():
    replace_text(MODULE_FILE, DEFINITION, DEFINITION + "DisjointClasses(:AcuteOtitis :Disorder)")
    result = invoke_cli("diff", "HEAD", EDIT_FILE, "--format=json")
    first = json.loads(result.stdout)[0]
    assert (result.exit_code, first["label"], first["change"]) == (
        0,
        "acute otitis",
        "unsatisfiable",
    )


@pytest.mark.parametrize(
    "text",
    [
        "a | b\n# c",
        "<img src=x> [a](b) ![a](b)",
        "`a` *b* ~~c~~ \\| &amp;",
        "- a",
        "1. a",
        "@ada #12",
    ],
)
def test_text_in_markdown_stays_text(text):
    row = {"term": "t", "label": text, "curie": "X:1", "change": "axiom-added", "text": text}
    tokens = MarkdownIt("js-default", {"html": True}).parse(
        format_changes("t", text, [text], [row])
    )
    spans = [token.children for token in tokens if token.type == "inline"]
    assert {span.type for line in spans for span in line} == {"text", "code_inline"}
    rendered = [line[0].content.strip() for line in spans]
    assert [each.replace("\u200b", "") for each in rendered].count(" ".join(text.split())) == 4
    assert not any("@ada" in each or "#12" in each for each in rendered)


def test_fix_applies_the_printed_diff_and_resolves_the_findings():
    remove_definition()
    commit_all()
    repairable_ids = {row["id"] for row in check(EDIT_FILE) if row["repair"]}
    preview = invoke_cli("fix", EDIT_FILE, "--dry-run")
    assert (preview.exit_code, run_git("status", "--short")) == (0, "")
    assert invoke_cli("fix", EDIT_FILE).exit_code == 0
    assert DEFINITION in MODULE_FILE.read_text()
    assert repairable_ids.isdisjoint(row["id"] for row in check(EDIT_FILE))
    subprocess.run(["git", "apply", "--reverse"], input=preview.stdout, text=True, check=True)
    assert run_git("status", "--short") == ""


def test_apply_takes_ids_one_at_a_time_and_writes_nothing_for_a_bad_one():
    findings = check(EDIT_FILE)
    first, second, *others = (row["id"] for row in findings if row["repair"])
    with pytest.raises(AtlasError, match="has no finding 'abc'"):
        findings.apply([first, "abc"])
    assert run_git("status", "--short") == ""
    assert [findings.apply(each)[0]["applied"] for each in (first, second)] == [True, True]
    with pytest.raises(AtlasError, match="already applied"):
        findings.apply([first, *others])
    assert {row["id"] for row in check(EDIT_FILE)} & {first, second, *others} == set(others)


def test_another_syntax_is_not_edited_and_the_error_names_the_alternative():
    with pytest.raises(AtlasError, match=r"bakery.ttl is in Turtle.*check --fixes"):
        check(shutil.copy(ROOT / "examples" / "bakery.ttl", ".")).apply()


def test_a_waiver_is_appended_and_removed_without_changing_other_lines():
    path = EDIT_FILE.with_name("clinic-edit.waivers.txt").absolute()
    path.write_bytes(original := b"\xef\xbb\xbf# Ours\r\n* missing-definition Optional.\r\n")
    findings = check(EDIT_FILE)
    finding_id = findings[0]["id"]
    findings.waive(finding_id, "First")
    assert findings.waive(finding_id, "Two\n* * lines") == path
    reasons = {row["id"]: row["reason"] for row in check(".").waived}
    assert (reasons[finding_id], len(reasons)) == ("Two * * lines", len(findings.waived) + 1)
    with pytest.raises(AtlasError, match="is waived"):
        check(EDIT_FILE).apply(finding_id)
    findings.restore(finding_id)
    for call, message in (
        (lambda: findings.restore(finding_id), "not waived"),
        (lambda: findings.restore(findings.waived[0]["id"]), "line 2: this waiver covers other"),
        (lambda: findings.waive(finding_id, " # "), "needs a reason"),
    ):
        with pytest.raises(AtlasError, match=message):
            call()
    assert path.read_bytes() == original


@pytest.mark.parametrize("merge", [None, "ward"])
def test_an_atlas_and_check_share_waivers_and_patches(tmp_path, merge):
    with Atlas(tmp_path / "atlas") as atlas:
        atlas.build(EDIT_FILE, only="deviations", jobs=1, merge=merge)
        rows = atlas.deviations()
        first = next(row for row in rows if row["removal"])
        others = [row for row in rows if row != first]
        assert atlas.preview_fixes(first["id"]).patch == (
            check(EDIT_FILE).apply(first["finding"], dry_run=True).patch
        )
        version = atlas.version
        atlas.waive(first["id"], "Intended.")
        assert atlas.version != version
        assert (atlas.deviations(), atlas.deviations(limit=1)) == (others, others[:1])
        assert atlas.list_waived() == [first | {"reason": "Intended."}]
        assert {row["id"] for row in check(EDIT_FILE)} == {row["finding"] for row in others}
        assert sum(row["findings"] for row in atlas.count_findings()) == len(others)
        assert first["id"] not in {row["id"] for row in atlas.show(first["term"])[0]["findings"]}
        assert atlas.build(jobs=1).findings["Deviation"] == len(others)
        atlas.restore(first["finding"])
        assert atlas.deviations() == rows


def test_the_action_fetches_the_base_and_writes_the_summary(repository, tmp_path):
    steps = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    base = run_git("rev-parse", "HEAD")
    remove_definition()
    head = commit_all()
    run_git("clone", "--depth=1", repository.as_uri(), tmp_path / "shallow")
    (program := tmp_path / "ontoatlas/bin/ontoatlas").parent.mkdir(parents=True)
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m ontoatlas "$@"\n')
    program.chmod(0o755)
    environment = dict.fromkeys(steps[-1]["env"], "") | {
        **{"ONTOLOGY": ".", "FAIL_ON": "suggestion", "BASE_SHA": base, "PYTHONPATH": ROOT},
        **{"GITHUB_REF": "refs/pull/1/merge", "GITHUB_SHA": head, "RUNNER_TEMP": tmp_path},
        **{"GITHUB_STEP_SUMMARY": tmp_path / "summary.md", "GITHUB_OUTPUT": tmp_path / "output"},
    }
    command = ["bash", "-eo", "pipefail", "-c", steps[-1]["run"]]
    result = subprocess.run(command, cwd=tmp_path / "shallow", env=os.environ | environment)
    summary = (tmp_path / "summary.md").read_text()
    assert (result.returncode, "1 new finding" in summary) == (1, True)
    assert "| acute otitis `clinic:AcuteOtitis` | axiom-removed |" in summary
    outputs = dict(line.split("=") for line in (tmp_path / "output").read_text().splitlines())
    assert len(json.loads(Path(outputs["sarif"]).read_bytes())["runs"][0]["results"]) == 1
