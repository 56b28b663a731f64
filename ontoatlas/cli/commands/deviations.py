"""The command that lists an atlas's deviations."""

import sys
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Annotated

import typer

from ontoatlas.api.row_types import DeviationRow, FindingRow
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
from ontoatlas.cli.output import print_message, print_rows, sanitize_text

commands = typer.Typer()


@commands.command("deviations")
def list_deviations(
    ontology: OntologyOption = None,
    term: Annotated[
        str | None, typer.Option(metavar="TERM", help="Only those of this IRI, CURIE or label.")
    ] = None,
    rule: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only those of a rule, like wrong-filler.")
    ] = None,
    limit: LimitOption = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """List the terms that deviate from their ontology's patterns, with the repairs."""
    with open_atlas(atlas, neo4j) as opened:
        rows = opened.deviations(ontology, term, rule, resolve_row_limit(limit, output))
    if output != Format.TABLE or not rows:
        print_rows(rows, output)
        return
    sys.stdout.write(format_findings(rows, lambda row: f"{row['finding']}  [{row['ontology']}]"))
    sys.stdout.flush()
    examples = (row["evidence"] for row in rows if row["confidence"] < 1)
    if omitted_count := sum(len(evidence[1:]) for evidence in examples):
        print_message(
            f"One example is shown for each finding; --format json has {omitted_count:,} more."
        )
    for note in rows.notes:
        print_message(note)


def format_findings[Row: DeviationRow | FindingRow](
    rows: Iterable[Row], get_reference: Callable[[Row], str]
) -> str:
    """Return `rows` as paragraphs, with a heading above the suggestions of each template."""
    paragraphs = []
    for group, members in groupby(rows, key=lambda row: row["group"]):
        texts = [format_finding(row, get_reference(row)) for row in members]
        if group and len(texts) > 1:
            paragraphs.append(sanitize_text(f"== {len(texts):,} suggestions: {group} ==") + "\n\n")
        paragraphs += texts
    return "".join(paragraphs)


def format_finding(row: DeviationRow | FindingRow, reference: str) -> str:
    """Return the finding `row` as a paragraph, since its message and axioms are too wide for a
    table.
    """
    from ontoatlas.export.reports import format_repair_steps
    from ontoatlas.mining.deviations import Rule

    heading = (
        f"{row['label']} ({row['curie']})  {row['rule']}  {row['confidence']:.2f}  {reference}  "
        f"{row['severity']}"
    )
    if Rule(row["rule"]).severity == "error":
        evidence = [f"Because: {text}" for text in row["evidence"]]
    else:
        evidence = [f"Like: {text}" for text in row["evidence"][:1]]
    lines = [heading, row["message"], *evidence, *format_repair_steps(row)]
    return "\n  ".join(sanitize_text(line.replace("\n", " ")) for line in lines) + "\n\n"
