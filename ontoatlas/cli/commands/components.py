"""The commands that show what ontologies model."""

from typing import Annotated, Any

import typer

from ontoatlas.api.reading.rows import Rows
from ontoatlas.cli.options import (
    DEFAULT_ATLAS,
    AtlasOption,
    Format,
    FormatOption,
    LimitOption,
    Neo4jOption,
    OntologyOption,
    open_atlas,
    resolve_row_limit,
)
from ontoatlas.cli.output import print_rows
from ontoatlas.model.errors import AtlasError

commands = typer.Typer()


@commands.command("components")
def list_components(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]",
            help="Show how each ontology implements this component. With --cover, further needs.",
        ),
    ] = None,
    cover: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NEED...", help="Rank ontologies and pairs by how many of these they model."
        ),
    ] = None,
    like: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Find the fragments that match a description."),
    ] = None,
    ontology: OntologyOption = None,
    limit: LimitOption = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """List what the ontologies model, and how each one does it."""
    if cover and like is not None:
        raise AtlasError("give --cover or --like, not both")
    if names and len(names) > 1 and not cover:
        raise AtlasError(f"give one component's name, in quotes if it has spaces, got {names}")
    if names and like is not None:
        raise AtlasError("give a component's name or --like, not both")
    limit = resolve_row_limit(limit, output)
    rows: Rows[Any]
    with open_atlas(atlas, neo4j) as opened:
        if cover:
            rows = opened.cover_needs([*cover, *(names or ())], ontology, limit)
            columns = ["ontologies", "covered", "missing", "evidence"]
        elif names:
            rows = opened.implementations(names[0], ontology, limit)
            columns = ["ontology", "label", "fit", "size", "id"]
        elif like is not None:
            rows = opened.components(ontology, limit, like)
            columns = ["score", "ontology", "label", "component", "id"]
        else:
            rows = opened.components(ontology, limit)
            columns = ["label", "spread", "size", "keywords"]
    print_rows(rows, output, columns)
