"""The findings of `check` as reports: in ROBOT report's columns, in Markdown and in SARIF."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ontoatlas.export.delimited import format_cell_text, format_tsv
from ontoatlas.export.markdown import escape_markdown, format_code_span, format_term
from ontoatlas.mining.deviations import Rule

type Row = Mapping[str, Any]

_LEVEL_OF = {"error": "error", "warning": "warning", "suggestion": "note"}
_ROBOT_COLUMNS = ("Level", "Rule Name", "Subject", "Property", "Value")
_ROBOT_LEVEL_OF = {"error": "ERROR", "warning": "WARN", "note": "INFO"}
_PROPERTY_OF = {"EquivalentClasses": "owl:equivalentClass", "SubClassOf": "rdfs:subClassOf"}
_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


@dataclass(frozen=True)
class Report:
    path: Path
    rows: Sequence[Row]
    waived: Sequence[Row]
    summary: str
    notes: Sequence[str]
    """What was checked, skipped and hidden."""
    version: str
    """The version of ontoatlas."""
    get_locations: Callable[[], Mapping[str, tuple[Path, int | None]]]
    """Returns the resolved path and the line of each finding by its id, where they are known."""


def format_robot_report(report: Report) -> str:
    cells = (
        (
            _ROBOT_LEVEL_OF[_LEVEL_OF[row["severity"]]],
            row["rule"].replace("-", "_"),
            row["curie"],
            _PROPERTY_OF.get("".join(row["suggestion"]).partition("(")[0], ""),
            format_cell_text(_format_explanation(row)),
        )
        for row in report.rows
    )
    rows = (dict(zip(_ROBOT_COLUMNS, row, strict=True)) for row in cells)
    return format_tsv(rows, _ROBOT_COLUMNS)


def format_markdown_report(report: Report) -> str:
    lines = [
        f"# Check of {escape_markdown(report.path.name)}",
        "",
        escape_markdown(report.summary),
        "",
    ]
    lines += [f"- {escape_markdown(note)}" for note in report.notes]
    for rule, count in Counter(row["rule"] for row in report.rows).items():
        summary = f"{Rule(rule).severity.capitalize()}. {Rule(rule).description}"
        lines += ["", f"## {rule} ({count:,})", "", summary]
        rows = [row for row in report.rows if row["rule"] == rule]
        for group in sorted(dict.fromkeys(row["group"] for row in rows), key=bool):
            lines += ["", f"### {escape_markdown(group)}"] if group else []
            lines += ["", "| Term | Confidence | Why | Fix | Id |", "|---|--:|---|---|---|"]
            lines += [_format_markdown_row(row) for row in rows if row["group"] == group]
    if report.waived:
        lines += ["", f"## Waived ({len(report.waived):,})", ""]
        lines += ["| Term | Rule | Reason |", "|---|---|---|"]
        lines += [
            f"| {format_term(row)} | {row['rule']} | {escape_markdown(row['reason'])} |"
            for row in report.waived
        ]
    return "\n".join(lines) + "\n"


def _format_markdown_row(row: Row) -> str:
    reasons = [escape_markdown(row["message"]), *map(format_code_span, _get_justification(row))]
    steps = map(format_code_span, format_repair_steps(row))
    return (
        f"| {format_term(row)} | {row['confidence']:.2f} | {'<br>'.join(reasons)} "
        f"| {'<br>'.join(steps)} | `{row['id']}` |"
    )


def _get_justification(row: Row) -> Sequence[str]:
    return row["evidence"] if row["severity"] == "error" else ()


def format_sarif_report(report: Report) -> str:
    """Return `report` as SARIF 2.1.0.

    A file's URI is relative to the working directory, which in CI is the repository root.
    """
    locations, resolved_path, results = report.get_locations(), report.path.resolve(), []
    for row in report.rows:
        path, line = locations.get(row["id"], (resolved_path, None))
        uri = _format_file_uri(report.path if path == resolved_path else path)
        results.append(_build_sarif_result(row, uri, line))
    rules = list(map(_describe_rule, Rule))
    notifications = [
        {"level": "note", "message": {"text": _escape_sarif_text(note)}} for note in report.notes
    ]
    run = {
        "tool": {"driver": {"name": "ontoatlas", "version": report.version, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": results,
    }
    log = {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}
    return json.dumps(log, ensure_ascii=False, indent=1) + "\n"


WRITER_OF = {
    "robot": format_robot_report,
    "markdown": format_markdown_report,
    "sarif": format_sarif_report,
}
FORMAT_OF_SUFFIX = {".tsv": "robot", ".md": "markdown", ".sarif": "sarif"}


def format_repair_steps(row: Row) -> list[str]:
    """Return the steps of the repair in `row`, each as "Add: …" or "Remove: …"."""
    steps = (step.partition(" ") for step in row["repair"])
    return [f"{verb.capitalize()}: {axiom}" for verb, _, axiom in steps]


def _describe_rule(rule: Rule) -> dict[str, Any]:
    """Return the SARIF `reportingDescriptor` of `rule`, with the fields that GitHub requires."""
    waiver_help = f'If the term is correct, add the line "TERM {rule} REASON" to the waivers file.'
    return {
        "id": rule,
        "shortDescription": {"text": rule.description},
        "fullDescription": {"text": rule.description},
        "defaultConfiguration": {"level": _LEVEL_OF[rule.severity]},
        "help": {"text": f"{rule.repair_help} {waiver_help}"},
    }


def _escape_sarif_text(text: str) -> str:
    """Escape brackets, which make a link in SARIF's plain text, and braces, a placeholder."""
    return re.sub("[{}]", r"\g<0>\g<0>", re.sub(r"[\[\]]", r"\\\g<0>", text))


def _format_file_uri(path: Path) -> str:
    path, working_directory = path.absolute(), Path.cwd()
    if path.is_relative_to(working_directory) and ".." not in path.parts:
        return quote(path.relative_to(working_directory).as_posix())
    return path.resolve().as_uri()


def _build_sarif_result(row: Row, uri: str, line: int | None) -> dict[str, Any]:
    location: dict[str, Any] = {"artifactLocation": {"uri": uri}}
    if line:
        location["region"] = {"startLine": line}
    term = {"name": row["label"], "fullyQualifiedName": row["term"], "kind": "type"}
    return {
        "ruleId": row["rule"],
        "ruleIndex": list(Rule).index(Rule(row["rule"])),
        "level": _LEVEL_OF[row["severity"]],
        "rank": round(100 * row["confidence"], 1),
        "message": {"text": _escape_sarif_text(f"{row['label']}: {_format_explanation(row)}")},
        "locations": [{"physicalLocation": location, "logicalLocations": [term]}],
        "partialFingerprints": {"findingId/v1": row["id"]},
        "properties": {name: row[name] for name in ("evidence", "suggestion", "removal")},
    }


def _format_explanation(row: Row) -> str:
    return "\n".join([row["message"], *_get_justification(row), *format_repair_steps(row)])
