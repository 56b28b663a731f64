"""The commands for topics, questions and joins across datasets."""

import sys
from pathlib import Path
from typing import Annotated

import typer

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
from ontoatlas.model.errors import AtlasError, InputError

commands = typer.Typer()


@commands.command("topics")
def list_topics(
    ontology: OntologyOption = None,
    limit: LimitOption = None,
    method: Annotated[
        str, typer.Option(metavar="phal|hpkm", help="Bottom-up or top-down clustering.")
    ] = "phal",
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """List the groups of predicates that belong together, within and across datasets."""
    with open_atlas(atlas, neo4j) as opened:
        rows = opened.topics(ontology, resolve_row_limit(limit, output), method=method)
    print_rows(rows, output, ["rank", "label", "predicates", "association", "dataset_names", "id"])


@commands.command("questions")
def list_questions(
    topic: Annotated[str | None, typer.Option(metavar="ID", help="Only this topic.")] = None,
    limit: LimitOption = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """List questions that the topics can answer."""
    with open_atlas(atlas, neo4j) as opened:
        rows = opened.questions(topic, resolve_row_limit(limit, output))
    if rows and output == Format.TABLE:
        rows.notes.append("`ontoatlas ask ID` prints a question's SPARQL, or runs it.")
    print_rows(rows, output, ["text", "id"])


@commands.command("joins")
def find_joins(
    source: Annotated[str, typer.Argument(metavar="CONCEPT", help="A name, CURIE or IRI.")],
    target: Annotated[str, typer.Argument(metavar="CONCEPT")],
    limit: Annotated[
        int, typer.Option(metavar="N", min=0, max=2**31 - 1, help="At most this many chains.")
    ] = 5,
    hops: Annotated[int, typer.Option(metavar="N", help="The maximum predicates per chain.")] = 4,
    across_datasets: Annotated[
        bool, typer.Option("--across-datasets", help="Only chains that use several datasets.")
    ] = False,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Find the best chains of predicates from one concept to another."""
    with open_atlas(atlas, neo4j) as opened:
        rows = opened.joins(source, target, limit, hops=hops, across_datasets=across_datasets)
    if output != Format.TABLE or not rows:
        print_rows(rows, output)
        return
    # Queries are printed unwrapped, outside a table, so that they can be copied.
    for number, row in enumerate(rows, 1):
        query = "".join(f"    {line}\n" for line in row["sparql"].split("\n"))
        caveats = "".join(f"   {caveat}\n" for caveat in row["caveats"])
        print(sanitize_text(f"{number}. {row['chain']}\n{caveats}   {row['id']}\n\n{query}"))
    sys.stdout.flush()
    for note in [*rows.notes, "`ontoatlas ask ID FILE...` runs a chain."]:
        print_message(note)


@commands.command("ask")
def run_question(
    question: Annotated[
        str,
        typer.Argument(
            metavar="ID|FILE|SPARQL",
            help="The id of a question, chain or predicate pattern, or a SELECT query or its file.",
        ),
    ],
    data: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="RDF files or directories to run it on."),
    ] = None,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="A SPARQL endpoint to run it on.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="The timeout of each endpoint request.")
    ] = 60,
    limit: LimitOption = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Answer a question from files or an endpoint; with neither, print its SPARQL to edit."""
    if "{" not in question and (Path(question).is_file() or "." in question):
        question = _read_query_file(Path(question))
    with open_atlas(atlas, neo4j) as opened:
        if data or endpoint or "{" in question:
            limit = resolve_row_limit(limit, output)
            rows = opened.ask(question, data or (), endpoint=endpoint, limit=limit, timeout=timeout)
            print_rows(rows, output)
        else:
            print(opened.sparql(question))


def _read_query_file(path: Path) -> str:
    try:
        query = path.read_text("utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(str(path), f"cannot read it as UTF-8 text: {error}") from error
    if "{" not in query:
        raise AtlasError(f"{path} holds no SPARQL query")
    return query
