"""The command that lists templates."""

from typing import Any

import typer

from ontoatlas.api.row_types import TemplateRow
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
from ontoatlas.cli.output import print_rows, update_cells

commands = typer.Typer()


@commands.command("templates")
def list_templates(
    ontology: OntologyOption = None,
    limit: LimitOption = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """List the templates that terms follow, with their ranges and names."""
    with open_atlas(atlas, neo4j) as opened:
        rows = opened.templates(ontology, resolve_row_limit(limit, output))
    if output == Format.TABLE:
        columns = ["ontology", "support", "template", "name"]
        print_rows(update_cells(rows, _format_template_cells), output, columns)
    else:
        print_rows(rows, output)


def _format_template_cells(row: TemplateRow) -> dict[str, Any]:
    lines = [row["text"], *(f"  {variable}" for variable in row["variables"])]
    return {"template": "\n".join(lines), "name": row["name_template"]}
