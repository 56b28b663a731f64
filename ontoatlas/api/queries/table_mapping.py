"""Maps a column of a CSV or TSV file to terms, and writes the result."""

from collections.abc import Callable
from pathlib import Path

from ontoatlas.api.errors import create_write_error
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types.text_mapping import TextMatchRow
from ontoatlas.export.destination import Destination
from ontoatlas.model.errors import AtlasError

_SSSOM_SUFFIX = ".sssom.tsv"


def map_table(
    reader: Reader,
    path: Path,
    column: str,
    out: Path | None,
    map_texts: Callable[[list[str]], Rows[TextMatchRow]],
) -> Rows[TextMatchRow]:
    from ontoatlas.export.text_matches import format_extended_table, format_literal_mappings
    from ontoatlas.loaders.spreadsheet import read_spreadsheet

    table = read_spreadsheet(path, column)
    if out:
        _validate_output_path(reader, path, out)
    texts = [cells[table.column_index] for cells in table.rows]
    rows = map_texts(texts)
    if table.title_row_count:
        rows.notes.append(f"Lines above the header, skipped: {table.title_row_count:,}.")
    if not out:
        return rows
    if out.name.lower().endswith(_SSSOM_SUFFIX):
        content = format_literal_mappings(rows)
        if empty_count := sum(not text.strip() for text in texts):
            rows.notes.append(f"Empty texts, which SSSOM cannot represent: {empty_count:,}.")
    else:
        csv_separator = ";" if table.separator == ";" else ","
        separator = "\t" if out.suffix.lower() == ".tsv" else csv_separator
        content = format_extended_table(table, rows, separator)
    try:
        Destination(out).write_file(content)
    except OSError as error:
        raise create_write_error(out, error) from error
    return rows


def _validate_output_path(reader: Reader, input_path: Path, out: Path) -> None:
    if out.suffix.lower() not in (".csv", ".tsv"):
        raise AtlasError(f"out must end in .csv, .tsv or {_SSSOM_SUFFIX}, got {out}")
    if out.exists() and out.samefile(input_path):
        raise AtlasError(f"{out} is the input; write to another file")
    if reader.generation and reader.directory.is_protected_path(out):
        raise AtlasError(f"{out} is a file or a source of the atlas; write to another file")
