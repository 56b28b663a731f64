"""Formats text from an ontology for GitHub Flavored Markdown, so that it renders as text."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MARKUP = re.compile(r"[\\`*_\[\]<>|&#!~$]|:(?=//)|(?<=www)\.|^[+-]", re.IGNORECASE)
# GitHub finds mentions, issue references and emoji codes after it has removed the backslashes.
_REFERENCE = re.compile(r"@|#(?=\d)|\bGH-(?=\d)|:(?=[a-z0-9\\_+-]+:)", re.IGNORECASE)


def escape_markdown(text: str) -> str:
    """Escape `text` so that Markdown renders no markup, HTML, link, mention or line break."""
    escaped = _MARKUP.sub(r"\\\g<0>", _to_single_line(text))
    escaped = re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped)
    return _REFERENCE.sub(r"\g<0>&#8203;", escaped)


def format_code_span(text: str) -> str:
    """Return `text` as a code span for a table cell."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    cell = _to_single_line(text).replace("|", "\\|")
    return f"{fence} {cell} {fence}" if len(fence) > 1 else f"`{cell}`"


def format_term(row: Mapping[str, Any]) -> str:
    """Return the `label` and the `curie` of `row`."""
    label = "" if row["label"] == row["curie"] else escape_markdown(row["label"])
    return f"{label} {format_code_span(row['curie'])}".lstrip()


def format_changes(
    title: str, summary: str, notes: Sequence[str], rows: Sequence[Mapping[str, Any]]
) -> str:
    """Return the `rows` of a diff as a table, in which each term is named once."""
    lines = [f"# {escape_markdown(title)}", "", escape_markdown(summary), ""]
    lines += [f"- {escape_markdown(note)}" for note in notes]
    lines += ["", "| Term | Change | Text |", "|---|---|---|"] if rows else []
    for index, row in enumerate(rows):
        term = "" if index and rows[index - 1]["term"] == row["term"] else format_term(row)
        lines.append(f"| {term} | {row['change']} | {escape_markdown(row['text'])} |")
    return "\n".join(lines) + "\n"


def _to_single_line(text: str) -> str:
    return " ".join(_CONTROL_CHARACTER.sub(" ", text).split())
