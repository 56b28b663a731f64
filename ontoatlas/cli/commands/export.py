"""The `export` command."""

from pathlib import Path
from typing import Annotated

import typer

from ontoatlas.cli.options import (
    DEFAULT_ATLAS,
    AtlasOption,
    Neo4jOption,
    OntologyOption,
    open_atlas,
)
from ontoatlas.cli.output import print_message
from ontoatlas.export import KINDS

commands = typer.Typer()

_KINDS_HELP = "\b\nKinds:\n" + "\n".join(
    f"  {name:<13} {kind.summary}" for name, kind in KINDS.items()
)


@commands.command("export", epilog=_KINDS_HELP)
def export_atlas(
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND", help="What to write; see below.", autocompletion=lambda: list(KINDS)
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="PATH", help="The file or directory to write.")],
    seeds: Annotated[
        list[str] | None,
        typer.Option(
            "--seed", metavar="TERM...", help="For a module: the terms that it preserves."
        ),
    ] = None,
    further_seeds: Annotated[
        list[str] | None, typer.Argument(metavar="TERM", help="Further terms of --seed.")
    ] = None,
    community: Annotated[
        str | None,
        typer.Option(metavar="ID", help="For fragments: write only this community, as one file."),
    ] = None,
    ontology: OntologyOption = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
) -> None:
    """Write results in the formats of other tools."""
    with open_atlas(atlas, neo4j) as opened:
        all_seeds = [*(seeds or ()), *(further_seeds or ())]
        written = opened.export(kind, out, ontology, seeds=all_seeds, community=community)
    for note in written.notes:
        print_message(note)
    if len(written) == 1:
        print_message(f"Wrote {written[0]}.")
    else:
        hint = next((f"; open {path}" for path in written if path == out / "index.html"), "")
        print_message(f"Wrote {len(written)} files in {out}{hint}.")
