"""Baselines, which list known findings."""

import json
from collections.abc import Iterable
from pathlib import Path

from ontoatlas.api.errors import translate_read_errors
from ontoatlas.mining.deviations import Finding
from ontoatlas.model.errors import InputError


def read_baseline(path: Path) -> dict[str, bool]:
    """Return, for each finding id in the baseline `path`, whether it reached the reporting
    threshold.
    """
    if not path.exists():
        raise InputError(str(path), "there is no such baseline; make it with --write-baseline")
    try:
        with translate_read_errors(path):
            rows = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise InputError(str(path), f"a baseline must be JSON: {error.msg}", error.lineno) from None
    except RecursionError:
        rows = None
    if not isinstance(rows, list) or not all(
        isinstance(row, dict) and isinstance(row.get("id"), str) for row in rows
    ):
        cause = "a baseline is a list of findings with ids, as `check --format json` prints"
        raise InputError(str(path), cause)
    return {row["id"]: not row.get("weak") for row in rows}


def format_baseline(reported: Iterable[Finding], weak: Iterable[Finding]) -> str:
    """Return the JSON of a baseline: one finding per line, sorted by term.

    Confidences are omitted because they change between runs, which would enlarge diffs.
    """
    rows = [_create_entry(finding) for finding in reported]
    rows += [_create_entry(finding) | {"weak": True} for finding in weak]
    rows.sort(key=lambda row: (row["term"], row["id"]))
    return "[" + ",".join("\n" + json.dumps(row, ensure_ascii=False) for row in rows) + "\n]\n"


def _create_entry(finding: Finding) -> dict[str, object]:
    return {"id": finding.id, "rule": finding.rule, "term": finding.term, "label": finding.label}
