"""The `diff` command."""

import gc
import sys
from enum import StrEnum
from typing import Annotated

import typer

from ontoatlas.cli.options import (
    BaseIriOption,
    FetchImportsOption,
    Format,
    LanguageOption,
    LimitOption,
)
from ontoatlas.cli.output import print_message, print_rows, sanitize_text

commands = typer.Typer()


class DiffFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"
    MARKDOWN = "markdown"


@commands.command("diff")
def compare_files(
    old: Annotated[
        str, typer.Argument(metavar="OLD", help="A file or directory, or a git revision of NEW.")
    ],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The new version's file or directory.")],
    language: LanguageOption = "en",
    base_iris: BaseIriOption = None,
    fetch_imports: FetchImportsOption = False,
    limit: LimitOption = None,
    output: Annotated[
        DiffFormat, typer.Option("--format", help="The output format.")
    ] = DiffFormat.TABLE,
) -> None:
    """Show the changed axioms and inferences of two versions, and the patterns of new terms.

    It needs no atlas. The exit status is 0 even if the versions differ.
    """
    # The process exits after this command, so garbage collection would only cost time.
    gc.disable()
    from ontoatlas.api.diff import diff

    changes = diff(
        old, new, language=language, base_iris=base_iris or (), fetch_imports=fetch_imports
    )
    changes.truncate(limit, "changes")
    if output == DiffFormat.MARKDOWN:
        sys.stdout.buffer.write(changes.to_markdown().encode())
    elif output == DiffFormat.TABLE:
        for index, row in enumerate(changes):
            if not index or changes[index - 1]["term"] != row["term"]:
                curie = "" if row["label"] == row["curie"] else f" ({row['curie']})"
                _print_line(row["label"] + curie)
            _print_line(f"  {row['change']:<18}  {row['text']}")
    else:
        print_rows(changes, Format(output))
        changes.notes.clear()
    sys.stdout.flush()
    print_message("\n".join([*changes.notes, changes.summary]))


def _print_line(text: str) -> None:
    print(sanitize_text(text.replace("\n", " ")))
