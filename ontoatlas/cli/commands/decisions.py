"""The commands that record and list decisions on mappings."""

from typing import Annotated

import typer

from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import DecisionRow
from ontoatlas.cli.options import (
    DEFAULT_ATLAS,
    AtlasOption,
    Format,
    FormatOption,
    Neo4jOption,
    open_atlas,
)
from ontoatlas.cli.output import print_message, print_rows

commands = typer.Typer()

SubjectArgument = Annotated[str, typer.Argument(metavar="TERM", help="An IRI, a CURIE or a label.")]
ObjectArgument = Annotated[
    str, typer.Argument(metavar="OTHER", help="The term that it is paired with.")
]
CommentOption = Annotated[str, typer.Option(metavar="TEXT", help="The reason to store with it.")]
AuthorOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The curator's name. [default: git's user.name]")
]
AuthorIdOption = Annotated[str, typer.Option(metavar="ID", help="The curator's ORCID iD or IRI.")]


@commands.command("accept")
def accept_pair(
    term: SubjectArgument,
    object_term: ObjectArgument,
    predicate: Annotated[
        str, typer.Option(metavar="NAME", help="exact, close, broad, narrow, related, or OWL's.")
    ] = "skos:exactMatch",
    comment: CommentOption = "",
    author: AuthorOption = None,
    author_id: AuthorIdOption = "",
    confirm: Annotated[
        bool, typer.Option("--confirm", help="Accept a second exact match of a term.")
    ] = False,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
) -> None:
    """Record a mapping between two terms. Builds preserve it."""
    with open_atlas(atlas, neo4j) as opened:
        rows = opened.accept(
            term,
            object_term,
            predicate,
            comment,
            author=author,
            author_id=author_id,
            confirm=confirm,
        )
    _print_decision(rows)


@commands.command("reject")
def reject_pair(
    term: SubjectArgument,
    object_term: ObjectArgument,
    comment: CommentOption = "",
    author: AuthorOption = None,
    author_id: AuthorIdOption = "",
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
) -> None:
    """Record that two terms differ, so that the pair is not proposed again."""
    with open_atlas(atlas, neo4j) as opened:
        rows = opened.reject(term, object_term, comment, author=author, author_id=author_id)
    _print_decision(rows)


@commands.command("undecide")
def delete_decision(
    term: SubjectArgument,
    object_term: ObjectArgument,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
) -> None:
    """Undo the acceptance or rejection of a pair."""
    with open_atlas(atlas, neo4j) as opened:
        opened.undecide(term, object_term)
    print_message("The pair is open again.")


@commands.command("decisions")
def list_decisions(
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """List the accepted and rejected pairs."""
    with open_atlas(atlas, neo4j) as opened:
        rows = opened.decisions()
    pair = ["subject_curie", "subject_label", "predicate_curie", "object_curie", "object_label"]
    print_rows(rows, output, ["status", *pair, "author_label", "comment"])


def _print_decision(rows: Rows[DecisionRow]) -> None:
    (row,) = rows
    mapping = f"{row['subject_curie']} {row['predicate_curie']} {row['object_curie']}"
    print_message("\n".join([f"{row['status'].capitalize()}: {mapping}", *rows.notes]))
