"""The command that places and drafts a new term."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from enum import StrEnum
from typing import Annotated, Any

import typer

from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import NewTermRow, ParentRow
from ontoatlas.cli.options import (
    DEFAULT_ATLAS,
    AtlasOption,
    Format,
    FormatOption,
    Neo4jOption,
    OntologyOption,
    open_atlas,
)
from ontoatlas.cli.output import print_message, print_rows, sanitize_text
from ontoatlas.model.errors import AtlasError

commands = typer.Typer()

_DEFAULT_PROPOSAL_COUNT = 3
_DEFAULT_PARENT_COUNT = 5
_HEADING_BY_COLUMN = {
    "axioms": "Axioms",
    "inferred_parents": "Inferred under",
    "usual_axioms": "Most also have",
    "slots": "To fill",
    "name": "Name",
    "definition": "Definition",
    "examples": "Like",
}


class DraftSyntax(StrEnum):
    OBO = "obo"
    OFN = "ofn"
    DOSDP = "dosdp"


@commands.command("new-term")
def propose_new_term(
    label: Annotated[
        str | None, typer.Argument(metavar="[LABEL]", help="The proposed label of the new term.")
    ] = None,
    definition: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Its text definition.")
    ] = None,
    parent: Annotated[
        str | None, typer.Option(metavar="TERM", help="The superclass of the new term.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="VARIABLE=TERM", help="Fill a slot. May be repeated."),
    ] = None,
    parents_only: Annotated[
        bool, typer.Option("--suggest-parents", help="List only the likely parents.")
    ] = False,
    draft: Annotated[
        DraftSyntax | None,
        typer.Option(help="Print the term as an OBO stanza, functional syntax or a DOSDP row."),
    ] = None,
    choice: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Draft this proposal; 0 for only a parent."),
    ] = None,
    term_id: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="The draft's CURIE or IRI.")
    ] = None,
    id_range: Annotated[
        str | None,
        typer.Option(metavar="OWNER", help="Take the id from this range of *-idranges.owl."),
    ] = None,
    ontology: OntologyOption = None,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            help=f"At most this many templates and parents. [default: {_DEFAULT_PROPOSAL_COUNT} "
            f"and {_DEFAULT_PARENT_COUNT} in a table, else all]",
        ),
    ] = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Show the likely parents and axioms of a new term, or draft it."""
    fillers, is_table = _parse_settings(settings or []), output == Format.TABLE
    if not draft and (choice is not None or term_id or id_range):
        raise AtlasError("--choice, --id and --id-range need --draft")
    if parents_only and (draft or parent or fillers):
        raise AtlasError("--suggest-parents cannot be combined with --draft, --parent or --set")
    if draft and output not in (Format.TABLE, Format.JSON):
        raise AtlasError(f"--draft prints text, or JSON with --format json; got --format {output}")
    parent_limit = _DEFAULT_PARENT_COUNT if limit is None and is_table else limit
    proposal_limit = _DEFAULT_PROPOSAL_COUNT if limit is None and is_table else limit
    with open_atlas(atlas, neo4j) as opened:
        if draft:
            result = opened.draft_term(
                label or "",
                parent,
                ontology,
                definition=definition,
                fillers=fillers,
                syntax=draft.value,
                choice=choice,
                term_id=term_id,
                id_range=id_range,
            )
            text = result.text if is_table else json.dumps([asdict(result)], indent=2) + "\n"
            _print_with_notes(text, result.notes)
            return
        if parents_only:
            rows = opened.suggest_parents(label or "", definition, parent_limit, ontology=ontology)
            print_rows(rows, output)
            return
        proposals = opened.new_term(
            label, parent, ontology, proposal_limit, definition=definition, fillers=fillers
        )
        if not is_table:
            print_rows(proposals, output)
            return
        parents: Rows[ParentRow] = Rows()
        if label and not parent and opened.generation:
            parents = opened.suggest_parents(label, definition, parent_limit, ontology=ontology)
    blocks = [_format_proposal(number, row) for number, row in enumerate(proposals, 1)]
    if parents:
        blocks.append(_format_parents(parents))
    text = "\n".join(sanitize_text(block) + "\n" for block in blocks)
    _print_with_notes(text, list(dict.fromkeys([*proposals.notes, *parents.notes])))


def _parse_settings(settings: Iterable[str]) -> dict[str, str]:
    fillers: dict[str, str] = {}
    for setting in settings:
        variable, _, term = map(str.strip, setting.partition("="))
        if not variable or not term:
            raise AtlasError(f"--set must be VARIABLE=TERM, got {setting!r}")
        if fillers.setdefault(variable.removeprefix("?"), term) != term:
            raise AtlasError(f"--set gives the variable {variable} twice")
    return fillers


def _print_with_notes(text: str, notes: Sequence[str]) -> None:
    """Print the notes on existing terms, then `text`, then the other notes."""
    from ontoatlas.api.queries.parents import DUPLICATE_NOTE_PREFIX

    warnings = [note for note in notes if note.startswith(DUPLICATE_NOTE_PREFIX)]
    for note in warnings:
        print_message(note)
    sys.stderr.flush()
    print(text, end="", flush=True)
    for note in notes:
        if note not in warnings:
            print_message(note)


def _format_proposal(number: int, row: NewTermRow) -> str:
    parent_names = [each["label"] or each["id"] for each in row["inferred_parents"] or ()]
    cells: dict[str, Any] = {**row, "inferred_parents": parent_names}
    lines = [f"{number}. {row['support']} terms of {row['ontology']}; {'; '.join(row['reasons'])}"]
    for column, heading in _HEADING_BY_COLUMN.items():
        texts = [cells[column]] if isinstance(cells[column], str) else cells[column]
        lines += [f"   {heading * (not n):<16}{text}" for n, text in enumerate(texts) if text]
    return "\n".join(lines)


def _format_parents(rows: Iterable[ParentRow]) -> str:
    lines = (
        f"   {row['confidence']:.2f}  {row['label']}: {'; '.join(row['evidence'])}" for row in rows
    )
    return "\n".join(["Likely parents", *lines])
