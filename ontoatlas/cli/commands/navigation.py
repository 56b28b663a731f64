"""The commands that search for a term, describe it, and find a path to another."""

from typing import Annotated, Any

import typer

from ontoatlas.api.row_types import PathStepRow, SearchRow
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
from ontoatlas.cli.output import print_message, print_rows, update_cells

commands = typer.Typer()

_TERM_HELP = "An IRI, a CURIE, a label, a merged id, a synonym or a cross-reference."
_DEFAULT_LIST_ITEMS = 10
_ALIAS_FIELDS = ("synonym", "translation", "alt_id", "xref")


@commands.command("search")
def search_terms(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="Words, a CURIE or an IRI.")],
    ontology: OntologyOption = None,
    kind: Annotated[
        str | None,
        typer.Option("--kind", metavar="KIND", help="Only this kind, such as object_property."),
    ] = None,
    limit: LimitOption = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Find terms by name in any language, CURIE or cross-reference, with fuzzy matching."""
    with open_atlas(atlas, neo4j) as opened:
        rows = opened.search(" ".join(text), ontology, kind, resolve_row_limit(limit, output))
    if output == Format.TABLE:
        alias_fields = sorted({row["field"] for row in rows}.intersection(_ALIAS_FIELDS))
        columns = ["curie", "label", *alias_fields, "kind", "ontologies", "score"]
        print_rows(update_cells(rows, _format_search_cells), output, columns)
    else:
        print_rows(rows, output)


@commands.command("show")
def show_term(
    term: Annotated[str, typer.Argument(metavar="TERM", help=_TERM_HELP)],
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit",
            metavar="N",
            min=0,
            help=f"At most this many of each list. [default: {_DEFAULT_LIST_ITEMS} as text, "
            "else all]",
        ),
    ] = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Show everything that the atlas stores about a term."""
    from ontoatlas.cli.term_text import format_term

    if output == Format.TABLE and limit is None:
        limit = _DEFAULT_LIST_ITEMS
    with open_atlas(atlas, neo4j) as opened:
        rows = opened.show(term, limit)
    if output == Format.TABLE:
        print(format_term(rows[0], limit), end="", flush=True)
        for note in rows.notes:
            print_message(note)
    else:
        print_rows(rows, output)


@commands.command("path")
def find_path(
    start: Annotated[str, typer.Argument(metavar="TERM", help=_TERM_HELP)],
    end: Annotated[str, typer.Argument(metavar="TERM", help="The term to reach.")],
    through_hubs: Annotated[
        bool,
        typer.Option(
            "--through-hubs", help="Allow very general terms, common values and any length."
        ),
    ] = False,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Find a path from one term to another, across ontologies."""
    with open_atlas(atlas, neo4j) as opened:
        rows = opened.path(start, end, through_hubs=through_hubs)
    if output == Format.TABLE:
        columns = ["step", "text", "reaches", "from"]
        print_rows(update_cells(rows, _format_step_cells), output, columns)
    else:
        print_rows(rows, output)


def _format_search_cells(row: SearchRow) -> dict[str, Any]:
    ids = row["ontologies"]
    return {
        **{field: row["matched"] if row["field"] == field else None for field in _ALIAS_FIELDS},
        "kind": f"obsolete {row['kind']}" if row["obsolete"] else row["kind"],
        "ontologies": [*ids[:3], f"and {len(ids) - 3} more"] if len(ids) > 4 else ids,
    }


def _format_step_cells(row: PathStepRow) -> dict[str, Any]:
    source = f"candidate, {row['score']:.2f}" if row["relation"] == "candidate" else "accepted"
    return {"reaches": row["target_curie"], "from": row["ontology"] or source}
