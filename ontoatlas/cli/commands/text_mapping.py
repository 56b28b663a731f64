"""The command that maps a spreadsheet column to terms."""

from pathlib import Path
from typing import Annotated

import typer

from ontoatlas.cli.options import (
    DEFAULT_ATLAS,
    AtlasOption,
    Format,
    FormatOption,
    Neo4jOption,
    OntologyOption,
    open_atlas,
)
from ontoatlas.cli.output import print_message, print_rows
from ontoatlas.pipeline.interpreter import disable_gc

commands = typer.Typer()

_TABLE_COLUMNS = ["row", "subject_label", "object_curie", "object_label", "confidence", "comment"]


@commands.command("map")
@disable_gc()
def map_column(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV or TSV file with a header.")],
    column: Annotated[str, typer.Option(metavar="NAME", help="The column with the texts.")],
    top: Annotated[
        int, typer.Option(metavar="K", min=1, max=1000, help="The number of terms for each text.")
    ] = 1,
    min_confidence: Annotated[
        float | None,
        typer.Option(
            metavar="P",
            min=0,
            max=1,
            help="A text has no match if its best term is below this. [default: 0.1]",
        ),
    ] = None,
    embeddings: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL", help="Add a sentence model: default, a Hugging Face name, a directory."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Write SSSOM (.sssom.tsv), or the input with columns added (.csv, .tsv).",
        ),
    ] = None,
    ontology: OntologyOption = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Map the texts of a spreadsheet column to terms."""
    from ontoatlas.api.queries.text_mapping import DEFAULT_MIN_CONFIDENCE

    with open_atlas(atlas, neo4j) as opened:
        rows = opened.map_table(
            file,
            column,
            top,
            out=out,
            ontology=ontology,
            min_confidence=DEFAULT_MIN_CONFIDENCE if min_confidence is None else min_confidence,
            embeddings=embeddings,
        )
    if out and output == Format.TABLE:
        print_message("\n".join(rows.notes))
    else:
        print_rows(rows, output, _TABLE_COLUMNS)
    if out:
        print_message(f"Wrote {out}.")
