"""Rows as CSV or TSV: exact for tools that read them back, escaped for spreadsheets."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from types import SimpleNamespace

type Row = Mapping[str, object]

_SIGNED_NUMBER = re.compile(r"-[0-9]*[.,]?[0-9]+(?:[eE][+-]?[0-9]+)?")


def format_tsv(rows: Iterable[Row], columns: Sequence[str]) -> str:
    """Return `rows` as TSV with the exact text of each cell, for a tool to read back."""
    return _format_table(rows, columns, "\t", _format_cell)


def format_cell_text(text: str | None) -> str:
    """Return `text` on one line and trimmed, for a cell of a DOSDP or ROBOT table."""
    return " ".join((text or "").splitlines()).strip(" \t")


def format_delimited(rows: Iterable[Row], columns: Sequence[str], delimiter: str) -> str:
    """Return `rows` as CSV or TSV for a spreadsheet: text that is a formula gets a leading "'"."""
    return _format_table(rows, columns, delimiter, _format_spreadsheet_cell)


def format_cell_rows(rows: Iterable[Sequence[object]], delimiter: str) -> str:
    """Like `format_delimited`, for `rows` of cells whose header, the first, may repeat a name."""
    return _format_lines((map(_format_spreadsheet_cell, cells) for cells in rows), delimiter)


def _format_spreadsheet_cell(value: object) -> str:
    text = _format_cell(value)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@"))
    is_number = isinstance(value, int | float) or _SIGNED_NUMBER.fullmatch(text)
    return "'" + text if is_formula and not is_number else text


def _format_table(
    rows: Iterable[Row],
    columns: Sequence[str],
    delimiter: str,
    format_cell: Callable[[object], str],
) -> str:
    cells = (map(format_cell, map(row.get, columns)) for row in rows)
    return _format_lines(chain([map(format_cell, columns)], cells), delimiter)


def _format_lines(rows: Iterable[Iterable[str]], delimiter: str) -> str:
    # The writer quotes a carriage return only if its line terminator has one, and a bare one would
    # start a new row. So it keeps the default terminator, which is replaced row by row.
    lines: list[str] = []
    writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter)
    writer.writerows(rows)
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines)


def _format_cell(value: object) -> str:
    """Return `value` as text. A list of strings is joined by "|", as in SSSOM and ROBOT."""
    match value:
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case list() if all(isinstance(item, str) for item in value):
            return "|".join(value)
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
