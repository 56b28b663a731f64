"""The page that maps a pasted spreadsheet column to terms."""

import csv
import io
from typing import Annotated

from fastapi import Query

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import TextMatchRow
from ontoatlas.loaders.spreadsheet import Spreadsheet
from ontoatlas.model.errors import AtlasError
from ontoatlas.web.view import FormQuery, OntologyFilter, View, define_page

MAX_TEXTS = 1000


@define_page("map", section="map", live=True, size=MAX_TEXTS)
def build_map_view(
    atlas: Atlas,
    texts: Annotated[str, Query(description="One text on each line.")] = "",
    ontology: OntologyFilter = "",
    header: Annotated[bool, Query(description="The first line is the column's name.")] = False,
) -> View:
    """The best term for each of `texts`."""
    matches = FormQuery(lambda: map_column(atlas, parse_column(texts, header), ontology))
    return View("Map a column", {"max_texts": MAX_TEXTS}, {"matches": matches} if texts else {})


def map_column(atlas: Atlas, column: Spreadsheet, ontology: str) -> Rows[TextMatchRow]:
    return atlas.map_texts([cells[0] for cells in column.rows], ontology=ontology or None)


def parse_column(text: str, has_header: bool) -> Spreadsheet:
    """Return the cells of `text`, as a spreadsheet copies them: one with a line break is quoted.

    Empty cells are kept, so that the result aligns with the source when it is pasted back.
    """
    lines = io.StringIO(text.rstrip("\r\n"), newline=None).readlines()
    try:
        records = list(csv.reader(lines, delimiter="\t", strict=True))
    except csv.Error:
        records = [line.removesuffix("\n").split("\t") for line in lines]
    for row_number, cells in enumerate(records, 1):
        if any(map(str.strip, cells[1:])):
            raise AtlasError(f"paste one column; row {row_number} has {len(cells)} cells")
    rows = [cells[:1] or [""] for cells in records]
    header = rows.pop(0) if has_header and rows else ["text"]
    if len(rows) > MAX_TEXTS:
        raise AtlasError(
            f"paste at most {MAX_TEXTS:,} rows, got {len(rows):,}; "
            "`ontoatlas map FILE --column NAME` has no limit"
        )
    return Spreadsheet(header, rows, 0, "\t", 0)
