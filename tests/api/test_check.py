import csv
import gzip
import io
import json
import os
import shutil

import pytest

from ontoatlas import AtlasError, InputError, check
from ontoatlas.loaders import load
from ontoatlas.loaders.owl.functional import parse_axioms
from tests.atlases import ROOT, run_cli
from tests.template_tools import expand_with_robot, run_tool

ADDITIONS = {"chronic otitis", "acute laryngitis", "swelling present"}
REPLACEMENTS = {"acute dermatitis", "wheezing absent"}
ERRORS = {"chronic dermatitis"}


@pytest.fixture
def clinic(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copy(ROOT / "tests" / "clinic.ofn", tmp_path / "clinic.ofn")


def get_labels(rows):
    return {row["label"] for row in rows}


def replace_text(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def add_deviation(path):
    deviation = "SubClassOf(:Deviant :Tonsillitis) "
    deviation += 'AnnotationAssertion(rdfs:label :Deviant "acute tonsillitis")'
    lines = [line for line in path.read_text().splitlines() if ":AcuteTonsillitis" not in line]
    path.write_text("\n".join([*lines[:-1], deviation, ")"]))


def parse_suggestions(rows):
    return set(parse_axioms(" ".join(text for row in rows for text in row["suggestion"])))


def get_axioms(ontology):
    return {axiom.to_canonical() for axiom in ontology.get_axiom_trees()}


def test_the_rows_have_the_documented_keys_and_descending_severity(clinic):
    rows = check(clinic)
    assert get_labels(rows) == ADDITIONS | REPLACEMENTS
    contract = ["id", "rule", "term", "label", "message", "confidence", "evidence", "suggestion"]
    assert list(rows[0])[:8] == contract
    ranks = [["error", "warning", "suggestion"].index(row["severity"]) for row in rows]
    assert (ranks, set(ranks)) == (sorted(ranks), {0, 1, 2})


def test_printed_json_is_a_baseline_that_only_a_new_finding_fails(clinic, tmp_path):
    first = run_cli("check", clinic, "--format", "json")
    assert first.returncode == 1
    (tmp_path / "known.json").write_text(first.stdout)
    again = run_cli("check", clinic, "--baseline", "known.json", "--format", "json")
    assert (again.returncode, json.loads(again.stdout)) == (0, [])

    add_deviation(clinic)
    later = run_cli("check", clinic, "--baseline", "known.json")
    assert later.returncode == 1
    assert "Add: 'acute tonsillitis' EquivalentTo tonsillitis and" in later.stdout
    assert "1 new finding" in later.stderr


def test_a_baseline_is_written_and_updated(clinic, tmp_path):
    assert run_cli("check", clinic, "--write-baseline", "known.json").returncode == 0
    check(clinic).apply(row["id"] for row in check(clinic) if row["label"] == "chronic otitis")
    findings = check(clinic, "known.json")
    assert (findings, findings.known) == ([], 4)
    assert any("Gone since the baseline: 1" in note for note in findings.notes)
    findings.write(baseline="known.json")
    assert check(clinic, "known.json").notes == check(clinic).notes


def test_a_finding_that_drifts_over_the_threshold_is_not_new(clinic):
    lowest_confidence = check(clinic)[-1]["confidence"]
    check(clinic, min_confidence=lowest_confidence + 0.01).write(baseline="known.json")
    assert check(clinic, "known.json", min_confidence=lowest_confidence - 0.01) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_may_be_saved_as_a_windows_shell_saves_it(clinic, tmp_path, encoding):
    (tmp_path / "known.json").write_text(json.dumps(check(clinic), indent=1), encoding)
    assert check(clinic, "known.json") == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [("[\n{", "line 2: a baseline must be JSON"), ('{"id": 1}', "a list"), ("[1]", "a list")],
)
def test_a_malformed_baseline_is_rejected(clinic, tmp_path, content, cause):
    (tmp_path / "known.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        check(clinic, "known.json")


@pytest.mark.parametrize("arguments", [["absent.owl"], ["clinic.ofn", "--baseline", "absent.json"]])
def test_bad_input_has_status_two(clinic, arguments):
    result = run_cli("check", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("error: absent.")


def test_waivers_cover_a_finding_a_term_or_a_rule(clinic, tmp_path):
    otitis = next(row for row in check(clinic) if row["label"] == "chronic otitis")
    (tmp_path / "waivers.txt").write_text(
        "\ufeff# Agreed by the editors\r\n\r\n"
        f"{otitis['id']}  Defined in the next release.\r\n"
        "<http://example.org/clinic#SwellingPresent> * A legacy term.\r\n"
        "clinic:AcuteLaryngitis wrong-filler Not this rule.\r\n"
        "* wrong-filler # Under review.\r\n",
        encoding="utf-8",
        newline="",
    )
    findings = check(clinic, waivers="waivers.txt")
    assert get_labels(findings) == {"acute laryngitis"}
    assert {row["label"]: row["reason"] for row in findings.waived} == {
        "chronic otitis": "Defined in the next release.",
        "swelling present": "A legacy term.",
        "acute dermatitis": "Under review.",
        "wheezing absent": "Under review.",
    }
    assert findings.notes[-1] == "Waivers that cover no finding, by line: 5."


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0123456789abcdef", "must end with its reason"),
        ("clinic:ChronicOtitis missing-definition", "must end with its reason"),
        ("clinic:ChronicOtitis wrong-filer because", "did you mean wrong-filler"),
    ],
)
def test_a_waiver_needs_a_rule_and_a_reason(clinic, tmp_path, line, cause):
    (tmp_path / "waivers.txt").write_text(f"# first\n{line}\n")
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        check(clinic, waivers="waivers.txt")


def test_no_output_replaces_an_input(clinic, tmp_path):
    (tmp_path / "soft.ofn").symlink_to(clinic)
    os.link(clinic, tmp_path / "hard.ofn")
    (tmp_path / "waivers.tsv").write_text("# none\n")
    (tmp_path / "known.md").write_text("[]")
    (tmp_path / "other.json").write_text('{"precious": true}')
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    findings = check(clinic, "known.md", waivers="waivers.tsv")
    for outputs in (
        {"fixes": ["new.ofn", clinic]},
        {"fixes": ["soft.ofn"]},
        {"fixes": ["hard.ofn"]},
        {"removals": "sub/../clinic.ofn"},
        {"baseline": clinic},
        {"baseline": "other.json"},
        {"reports": ["waivers.tsv"]},
        {"reports": ["known.md"]},
        {"reports": ["same.tsv"], "fixes": ["same.tsv"]},
        {"reports": ["report.pdf"]},
    ):
        with pytest.raises(AtlasError):
            findings.write(**outputs)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("name", ["fixes.owl", "fixes.ttl", "fixes.ofn"])
def test_an_owl_file_of_fixes_contains_the_suggested_axioms(clinic, name):
    findings = check(clinic)
    findings.write(fixes=[name], removals="old.ofn")
    assert get_axioms(load(name)) == parse_suggestions(findings)
    assert len(get_axioms(load("old.ofn")) & get_axioms(load(clinic))) == len(REPLACEMENTS)


def test_a_replacement_is_not_written_without_its_removal(clinic):
    findings = check(clinic)
    findings.write(fixes=["fixes.ofn"])
    assert get_axioms(load("fixes.ofn")) == parse_suggestions(
        r for r in findings if r["label"] in ADDITIONS
    )
    assert any("--removals" in note for note in findings.notes)


def test_robot_applies_the_fixes_and_the_findings_are_gone(clinic, tmp_path):
    findings = check(clinic)
    findings.write(fixes=["fixes.tsv", "fixes.owl"], removals="old.ofn")
    assert get_axioms(expand_with_robot(["fixes.tsv"], tmp_path)) == parse_suggestions(findings)
    run_tool(
        *("robot", "unmerge", "-i", clinic, "-i", "old.ofn"),
        *("merge", "-i", "fixes.owl", "-o", "fixed.ofn"),
    )
    assert {row["id"] for row in check("fixed.ofn")}.isdisjoint(row["id"] for row in findings)
    assert len(load("fixed.ofn").axioms) == len(load(clinic).axioms) + len(ADDITIONS)


def test_the_robot_report_has_robots_columns(clinic):
    header, *rows = csv.reader(io.StringIO(check(clinic).report("robot")), delimiter="\t")
    assert header == ["Level", "Rule Name", "Subject", "Property", "Value"]
    assert ["missing_definition", "clinic:ChronicOtitis", "owl:equivalentClass"] in [
        row[1:4] for row in rows
    ]


def test_a_label_is_escaped_in_markdown(clinic):
    replace_text(clinic, 'otitis"', 'otitis | <b>`x`</b> @all"')
    rows = [
        line for line in check(clinic).report("markdown").split("\n") if "ChronicOtitis" in line
    ]
    assert [row.replace("\\|", "").count("|") for row in rows] == [6]
    assert rows[0].startswith("| chronic otitis \\| \\<b\\>\\`x\\`\\</b\\> @&#8203;all `clinic:")


def test_sarif_points_to_the_terms_line(clinic):
    (run,) = json.loads(check(clinic).report("sarif"))["runs"]
    lines = clinic.read_text().split("\n")
    assert len(run["results"]) == 5
    for result in run["results"]:
        (location,) = result["locations"]
        physical_location, name = location["physicalLocation"], location["logicalLocations"][0]
        assert physical_location["artifactLocation"] == {"uri": "clinic.ofn"}
        local_name = name["fullyQualifiedName"].partition("#")[2]
        assert f"(:{local_name} " in lines[physical_location["region"]["startLine"] - 1]
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]


def test_sarif_gives_no_line_in_a_compressed_file(clinic, tmp_path):
    (tmp_path / "clinic.ofn.gz").write_bytes(gzip.compress(clinic.read_bytes()))
    assert "startLine" not in check("clinic.ofn.gz").report("sarif")


def test_a_background_file_supplies_the_labels_of_external_terms(clinic, tmp_path):
    replace_text(clinic, ":clinicalCourse", "<http://example.org/R_1>")
    label = 'AnnotationAssertion(rdfs:label <http://example.org/R_1> "clinical course")'
    replace_text(clinic, label, "")
    declaration = "Declaration(ObjectProperty(<http://example.org/R_1>))"
    (tmp_path / "relations.ofn").write_text(f"Ontology({declaration} {label})")
    assert "clinical course" not in str(check(clinic))
    assert "'clinical course' some chronic" in str(check(clinic, background="relations.ofn"))


def write_ontology(path, axioms):
    namespace = "http://example.org/shop"
    path.write_text(f"Prefix(:=<{namespace}#>) Ontology(<{namespace}> {axioms})")
    return path


@pytest.mark.parametrize(
    ("axioms", "term_count"),
    [
        ("", 0),
        ("Declaration(Class(:Tart)) Declaration(Class(:Pie))", 2),
        ("SubObjectPropertyOf(:hasFilling :hasPart)", 2),
        (
            "SubClassOf(:Tart :Pie) Declaration(Class(:Tart)) Declaration(Class(:Pie)) "
            'AnnotationAssertion(owl:deprecated :Tart "true"^^xsd:boolean)',
            2,
        ),
    ],
)
def test_a_file_with_nothing_to_check_is_an_error(tmp_path, axioms, term_count):
    with pytest.raises(InputError, match=f"checked 0 of {term_count} terms"):
        check(write_ontology(tmp_path / "shop.ofn", axioms))


def test_nothing_to_check_has_status_two_and_writes_no_baseline(tmp_path):
    path = write_ontology(tmp_path / "shop.ofn", "Declaration(Class(:Tart))")
    result = run_cli("check", path, "--write-baseline", tmp_path / "baseline.json")
    assert (result.returncode, result.stdout) == (2, "")
    assert "checked 0 of 1 terms" in result.stderr
    assert list(tmp_path.iterdir()) == [path]


def test_checked_and_skipped_terms_are_counted_in_notes_reports_and_stderr(tmp_path):
    path = write_ontology(
        tmp_path / "shop.ofn",
        "Declaration(Class(:Tart)) Declaration(Class(:Pie)) Declaration(Class(:Flan)) "
        "Declaration(ObjectProperty(:hasPart)) SubClassOf(:Tart :Pie) "
        "SubClassOf(:Pie <http://purl.obolibrary.org/obo/FOODON_1>) "
        'AnnotationAssertion(owl:deprecated :Flan "true"^^xsd:boolean)',
    )
    findings, result = check(path), run_cli("check", path, "--format", "json")
    assert (result.returncode, json.loads(result.stdout)) == (0, [])
    for text in (findings.notes[0], result.stderr, *map(findings.report, ("markdown", "sarif"))):
        for expected in ("checked 2 of 5 terms", "1 obsolete", "1 not classes", "1 of other"):
            assert expected in text


def test_findings_below_the_threshold_are_counted(clinic):
    def count_hidden(findings):
        notes = (note for note in findings.notes if note.startswith("Findings hidden"))
        return sum(int(note.rpartition(" ")[2].rstrip(".")) for note in notes)

    unfiltered, filtered = (
        check(clinic, min_confidence=threshold, enable="unlike-siblings") for threshold in (0, 1)
    )
    assert get_labels(filtered) == ERRORS
    assert len(filtered) + count_hidden(filtered) == len(unfiltered) + count_hidden(unfiltered) >= 5


@pytest.mark.parametrize("limit", [0, 2])
def test_findings_beyond_the_limit_are_counted(clinic, limit):
    result = run_cli("check", clinic, "--limit", str(limit), "--format", "json")
    assert (result.returncode, len(json.loads(result.stdout))) == (1, limit)
    assert f"Showing {limit} of 5 findings" in result.stderr


def test_machine_readable_files_contain_the_exact_label(clinic, tmp_path):
    replace_text(clinic, '"chronic otitis"', '"-chronic otitis"')
    findings = check(clinic)
    findings.write(fixes="fixes.tsv", baseline="baseline.json")
    assert "\t-chronic otitis\t" in (tmp_path / "fixes.tsv").read_text()
    assert "-chronic otitis" in get_labels(json.loads((tmp_path / "baseline.json").read_text()))
    findings[0]["message"] = "-1 apple tart"
    assert "\t-1 apple tart" in findings.report("robot")


def test_each_sarif_rule_has_the_texts_that_github_requires(clinic):
    (run,) = json.loads(check(clinic).report("sarif"))["runs"]
    rules = run["tool"]["driver"]["rules"]
    for field in ("shortDescription", "fullDescription", "help"):
        texts = {rule[field]["text"] for rule in rules}
        assert len(texts) == len(rules) > 0
        assert all(0 < len(text) <= 1024 for text in texts)


def test_one_report_needs_no_list(clinic, tmp_path):
    written = check(clinic).write(reports="check.md", fixes=tmp_path / "fixes.ofn")
    assert [path.name for path in written if path.stat().st_size] == ["check.md", "fixes.ofn"]
