"""The command that lists regularities."""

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

_CLUSTER_COLUMNS = ["ontology", "size", "homogeneity", "coverage", "generalisations", "text"]
_SHORT_HEADINGS = {"generalisations_per_cluster": "MG", "instantiations_per_generalisation": "MI"}
_MEASURE_COLUMNS = [
    "ontology",
    "verdict",
    "clusters",
    "MG",
    "MI",
    "coverage",
    "homogeneity",
    "reason",
]


@commands.command("regularities")
def list_regularities(
    ontology: OntologyOption = None,
    limit: LimitOption = None,
    clusters: Annotated[
        bool, typer.Option("--clusters", help="List the clusters of terms with similar usage.")
    ] = False,
    measures: Annotated[
        bool, typer.Option("--measures", help="Show the measures, and each ontology's verdict.")
    ] = False,
    term: Annotated[
        str | None, typer.Option("--term", metavar="TERM", help="Only those that this term fills.")
    ] = None,
    keyword: Annotated[
        str | None,
        typer.Option(metavar="WORD", help="Inspect the terms that have this in their labels."),
    ] = None,
    qualifier: Annotated[
        str | None,
        typer.Option(metavar="TERM", help="What the keyword's terms should refer to."),
    ] = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """List the generalised axioms of terms with similar usage."""
    if clusters + (term is not None) + (measures or keyword is not None) > 1:
        raise AtlasError("give one of --clusters, --term and --keyword or --measures")
    if qualifier and keyword is None:
        raise AtlasError("--qualifier needs --keyword")
    limit = resolve_row_limit(limit, output)
    rows: Rows[Any]
    with open_atlas(atlas, neo4j) as opened:
        if keyword is not None and measures:
            rows = opened.keyword_measures(keyword, ontology, qualifier)
            print_rows(_transpose_measures(rows) if output == Format.TABLE else rows, output)
        elif keyword is not None:
            rows = opened.keyword_terms(keyword, ontology, limit, qualifier)
            print_rows(
                rows, output, ["ontology", "label", "reference", "cluster_label", "role_groups"]
            )
        elif measures:
            rows = opened.uniformity(ontology, limit)
            print_rows(
                _abbreviate_headings(rows) if output == Format.TABLE else rows,
                output,
                _MEASURE_COLUMNS,
            )
        elif clusters:
            print_rows(opened.term_clusters(ontology, limit), output, _CLUSTER_COLUMNS)
        elif term is not None:
            rows = opened.term_regularities(term, ontology, limit)
            print_rows(rows, output, ["ontology", "instantiations", "variable", "text"])
        else:
            rows = opened.regularities(ontology, limit)
            print_rows(rows, output, ["ontology", "instantiations", "text"])


def _abbreviate_headings(rows: Rows[Any]) -> Rows:
    renamed = ({_SHORT_HEADINGS.get(name, name): row[name] for name in row} for row in rows)
    return Rows(renamed, notes=rows.notes)


def _transpose_measures(rows: Rows[Any]) -> Rows:
    """Return `rows` transposed, with one row per measure and one column per ontology."""
    lines = (
        {"measure": name.replace("_", " ")} | {row["ontology"]: row[name] for row in rows}
        for name in rows.columns
        if rows and name not in ("ontology", "qualifier")
    )
    return Rows(lines, notes=rows.notes)
