"""The commands that find and list mappings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from ontoatlas.api.reading.rows import Rows
from ontoatlas.cli.options import (
    DEFAULT_ATLAS,
    AtlasOption,
    BaseIriOption,
    Format,
    FormatOption,
    LanguageOption,
    LimitOption,
    Neo4jOption,
    OntologyOption,
    open_atlas,
    resolve_row_limit,
)
from ontoatlas.cli.output import print_message, print_rows, update_cells

commands = typer.Typer()

_MAPPING_COLUMNS = ["subject_label", "object_label", "confidence", "evidence"]


@commands.command("candidates")
def list_candidates(
    term: Annotated[str, typer.Argument(metavar="TERM", help="An IRI, CURIE, label or any text.")],
    ontology: OntologyOption = None,
    limit: LimitOption = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """List the terms of other ontologies that may mean the same, with the evidence."""
    with open_atlas(atlas, neo4j) as opened:
        rows = opened.candidates(term, ontology, resolve_row_limit(limit, output))
    _print_with_evidence(rows, output, ["curie", "label", "ontology", "score", "evidence"])


@commands.command("align")
def align_files(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="An ontology's file or URL.")],
    target: Annotated[str, typer.Argument(metavar="TARGET", help="The one to align it with.")],
    top: Annotated[
        int | None, typer.Option(metavar="K", help="List each source term's K best candidates.")
    ] = None,
    min_confidence: Annotated[
        float | None, typer.Option(metavar="P", help="From 0 to 1. [default: 0.35; 0 with --top]")
    ] = None,
    many: Annotated[bool, typer.Option("--many", help="Allow several mappings per term.")] = False,
    predicates: Annotated[
        str, typer.Option(metavar="NAMES", help="Any of exact, broad and narrow, with commas.")
    ] = "exact",
    individuals: Annotated[
        bool | None,
        typer.Option(
            "--individuals/--no-individuals",
            help="Match individuals. [default: if most of the names in common are theirs]",
        ),
    ] = None,
    decisions: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Apply this SSSOM file's, or this atlas's, decisions."),
    ] = None,
    embeddings: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL", help="Add a sentence model: default, a hub name or a directory."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write SSSOM (.tsv) or the OAEI's format (.rdf)."),
    ] = None,
    language: LanguageOption = "en",
    base_iris: BaseIriOption = None,
    limit: LimitOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Align two ontologies. It needs no atlas."""
    from ontoatlas.api import align

    if out:
        align.validate_output_path(out)
    result = align.align(
        source,
        target,
        top,
        min_confidence=min_confidence,
        one_to_one=not many,
        predicates=predicates,
        individuals=individuals,
        decisions=decisions,
        embeddings=embeddings,
        language=language,
        base_iris=base_iris or (),
    )
    if out:
        result.write(out)
        print_message("\n".join([*result.notes, f"Wrote {out}; mappings: {len(result):,}."]))
        result.notes.clear()
    if not out or output != Format.TABLE:
        rows: Rows[Any] = result.truncate(resolve_row_limit(limit, output), "mappings")
        columns = _MAPPING_COLUMNS
        if predicates != "exact" and output == Format.TABLE:
            columns = [columns[0], "predicate_id", *columns[1:]]
            rows = update_cells(rows, _abbreviate_predicate)
        _print_with_evidence(rows, output, columns)


@commands.command("mappings")
def list_mappings(
    ontology: OntologyOption = None,
    target: Annotated[str | None, typer.Option(metavar="ID", help="Only against this one.")] = None,
    limit: LimitOption = None,
    atlas: AtlasOption = DEFAULT_ATLAS,
    neo4j: Neo4jOption = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """List the final alignments between the atlas's ontologies."""
    with open_atlas(atlas, neo4j) as opened:
        rows = opened.mappings(ontology, target, resolve_row_limit(limit, output))
    sources = ["subject_source"] * (not ontology) + ["object_source"] * (not target)
    _print_with_evidence(rows, output, [*sources, *_MAPPING_COLUMNS])


def _abbreviate_predicate(row: Mapping[str, Any]) -> dict[str, str]:
    return {"predicate_id": row["predicate_id"].rpartition("#")[2]}


def _print_with_evidence(rows: Rows[Any], output: Format, columns: list[str]) -> None:
    """Print `rows`; in a table, each item of `evidence` is on its own line."""
    if output == Format.TABLE:
        rows = update_cells(rows, lambda row: {"evidence": "\n".join(row["evidence"])})
    print_rows(rows, output, columns)
