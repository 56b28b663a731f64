"""Reads a user's CSV or TSV file, of which only the name of one column is known."""

import csv
import io
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ontoatlas.loaders.document import Document
from ontoatlas.loaders.source import Source
from ontoatlas.model.errors import InputError

_SEPARATORS = "\t,;|"
_MAX_TITLE_LINES = 50
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


@dataclass(frozen=True)
class Spreadsheet:
    header: list[str]
    rows: list[list[str]]
    """The unchanged cells below the header. Each row is as wide as the header."""
    column_index: int
    separator: str
    title_row_count: int
    """The number of non-empty lines above the header."""


def read_spreadsheet(path: Path, column: str) -> Spreadsheet:
    """Return the table at `path` whose header has `column`, ignoring case and outer spaces."""
    if not path.exists() or path.is_dir():
        raise InputError(str(path), "there is no such file")
    if path.suffix.lower() in _WORKBOOK_SUFFIXES:
        raise InputError(str(path), "a workbook cannot be read; save the sheet as CSV or TSV")
    document = Document(Source(str(path), str(path)))
    lines = io.StringIO(document.read_text(), newline="").readlines()
    header_index, separator = _find_header(document, lines, column)
    (_, header), *records = _parse_records(document, lines, header_index, separator)
    indices = [index for index, name in enumerate(header) if name == column] or [
        index for index, name in enumerate(header) if _to_key(name) == _to_key(column)
    ]
    if len(indices) != 1:
        cause = f"the header has {len(indices)} columns named {column!r}; it must have one"
        raise document.create_error(cause, header_index + 1)
    while records and not records[-1][1]:
        records.pop()
    for line, cells in records:
        if any(map(str.strip, cells[len(header) :])):
            raise document.create_error(
                f"the row has {len(cells)} cells and the header {len(header)}; "
                f"put a cell that contains {separator!r} in double quotes",
                line,
            )
    rows = [(cells + [""] * len(header))[: len(header)] for _, cells in records]
    title_row_count = sum(bool(line.strip(_SEPARATORS + " \r\n")) for line in lines[:header_index])
    return Spreadsheet(header, rows, indices[0], separator, title_row_count)


def _find_header(document: Document, lines: list[str], column: str) -> tuple[int, str]:
    """Return the index in `lines` and the separator of the header row.

    A title has fewer cells than the header, so a data cell that equals `column` is no header.
    """
    widest_names: list[str] = []
    for index, line in enumerate(lines[:_MAX_TITLE_LINES]):
        # In a file of one column, a comma is part of the text, so the first separator is a tab.
        splits = sorted(
            ((_split_line(line, separator), separator) for separator in _SEPARATORS),
            key=lambda split: -len(split[0]),
        )
        for cells, separator in splits:
            names = [cell.strip() for cell in cells if cell.strip()]
            is_wide_enough = len(names) > len(widest_names) or len(widest_names) <= 1
            if is_wide_enough and _to_key(column) in map(_to_key, names):
                return index, separator
        names = [cell.strip() for cell in splits[0][0] if cell.strip()]
        if len(names) > len(widest_names) and not line.startswith("#"):
            widest_names = names
    if not widest_names:
        raise document.create_error("the file is empty")
    listed_names = ", ".join(map(repr, widest_names))[:500]
    raise document.create_error(f"there is no column {column!r}; the columns are {listed_names}")


def _split_line(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return []


def _parse_records(
    document: Document, lines: list[str], start: int, separator: str
) -> list[tuple[int, list[str]]]:
    """Return the first line number and the cells of each record in `lines[start:]`."""
    # Most programs do not quote TSV, so there a quote that does not enclose a cell is text.
    is_tsv = separator == "\t"
    reader = csv.reader(
        lines[start:], delimiter=separator, skipinitialspace=not is_tsv, strict=True
    )
    records, line = [], start + 1
    try:
        for cells in reader:
            records.append((line, cells))
            line = start + reader.line_num + 1
    except csv.Error as error:
        if not is_tsv:
            raise document.create_error(f"a double quote may be unclosed ({error})", line) from None
        return [
            (number, text.rstrip("\r\n").split("\t") if text.rstrip("\r\n") else [])
            for number, text in enumerate(lines[start:], start + 1)
        ]
    return records


def _to_key(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())
