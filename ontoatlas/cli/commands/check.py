"""The `check` and `fix` commands, for ontology editors and CI."""

import gc
import sys
from enum import StrEnum
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any

import typer

from ontoatlas.api.reading.rows import Rows
from ontoatlas.cli.commands.deviations import format_findings
from ontoatlas.cli.options import (
    DEFAULT_TABLE_ROWS,
    BaseIriOption,
    FetchImportsOption,
    Format,
    FormatOption,
    LanguageOption,
    LimitOption,
    RefreshOption,
)
from ontoatlas.cli.output import print_message, print_rows, sanitize_text

commands = typer.Typer()


class CheckFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"
    ROBOT = "robot"
    MARKDOWN = "markdown"
    SARIF = "sarif"


class FailOn(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    SUGGESTION = "suggestion"


def _create_file_option(name: str, doc: str) -> Any:
    return typer.Option(name, metavar="FILE", help=doc)


SinceOption = Annotated[
    str | None,
    typer.Option(metavar="REV", help="Only the findings that this git revision does not have."),
]
WaiversOption = Annotated[
    Path | None,
    _create_file_option(
        "--waivers", "Lines of `ID REASON` or `TERM RULE REASON`. [default: NAME.waivers.txt]"
    ),
]
PatternsOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Also check against the DOSDP files in this directory."),
]
EnableOption = Annotated[
    list[str] | None,
    typer.Option(metavar="RULE", help="Also report an opt-in rule, such as redundant-axiom."),
]
BackgroundOption = Annotated[
    list[Path] | None,
    typer.Option("--with", metavar="PATH", help="Resolve external terms' labels from this too."),
]
MinConfidenceOption = Annotated[
    float | None, typer.Option(metavar="P", help="The minimum confidence to report. [default: 0.7]")
]


@commands.command("check")
def check_file(
    file: Annotated[
        str, typer.Argument(metavar="PATH", help="The ontology's file or directory; never changed.")
    ],
    baseline: Annotated[
        Path | None,
        _create_file_option("--baseline", "Report only the findings that are not in this."),
    ] = None,
    write_baseline: Annotated[
        Path | None,
        _create_file_option("--write-baseline", "Write the current findings to this, and exit 0."),
    ] = None,
    since: SinceOption = None,
    fail_on: Annotated[
        FailOn, typer.Option(help="The minimum severity that makes the exit status 1.")
    ] = FailOn.SUGGESTION,
    waivers: WaiversOption = None,
    patterns: PatternsOption = None,
    enable: EnableOption = None,
    reports: Annotated[
        list[Path] | None,
        _create_file_option(
            "--report", "Write a report: .tsv (as ROBOT's), .md or .sarif. Can be repeated."
        ),
    ] = None,
    fixes: Annotated[
        list[Path] | None,
        _create_file_option(
            "--fixes", "Write the axioms to add: .tsv (a ROBOT template), .owl, .ttl or .ofn."
        ),
    ] = None,
    removals: Annotated[
        Path | None,
        _create_file_option("--removals", "Write the axioms to remove, for `robot unmerge`."),
    ] = None,
    background: BackgroundOption = None,
    min_confidence: MinConfidenceOption = None,
    language: LanguageOption = "en",
    base_iris: BaseIriOption = None,
    fetch_imports: FetchImportsOption = False,
    refresh: RefreshOption = False,
    limit: LimitOption = None,
    output: Annotated[
        CheckFormat, typer.Option("--format", help="The output format.")
    ] = CheckFormat.TABLE,
) -> None:
    """Find a file's errors and its deviations from its own patterns, and propose fixes.

    It needs no atlas. The exit status is 1 if there are findings, and 2 if no term
    could be checked.
    """
    # The process exits after this command, so garbage collection would only cost time.
    gc.disable()
    from ontoatlas.api import check
    from ontoatlas.mining.deviations import DEFAULT_CONFIDENCE

    findings = check.check(
        file,
        baseline,
        since=since,
        waivers=waivers,
        patterns=patterns,
        enable=enable or (),
        min_confidence=DEFAULT_CONFIDENCE if min_confidence is None else min_confidence,
        background=background or (),
        language=language,
        base_iris=base_iris or (),
        fetch_imports=fetch_imports,
        refresh=refresh,
    )
    written_paths = findings.write(
        reports=reports or (), fixes=fixes or (), removals=removals, baseline=write_baseline
    )
    if output == CheckFormat.TABLE and limit is None:
        limit = 0 if write_baseline else DEFAULT_TABLE_ROWS
    findings.truncate(limit, "findings")
    if output == CheckFormat.TABLE:
        sys.stdout.write(format_findings(findings, itemgetter("id")))
    elif output.name in Format.__members__:
        print_rows(Rows[Any](findings, findings.columns), Format(output))
    else:
        sys.stdout.buffer.write(findings.report(output).encode())
    sys.stdout.flush()
    print_message(
        "\n".join([*findings.notes, findings.summary, *(f"Wrote {p}." for p in written_paths)])
    )
    gc.freeze()
    if findings.count_failures(fail_on) and not write_baseline:
        raise typer.Exit(1)


@commands.command("fix")
def fix_file(
    file: Annotated[str, typer.Argument(metavar="FILE", help="The ontology's file or directory.")],
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Findings of `check`. [default: all with a repair]"),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the diff, and write nothing.")
    ] = False,
    since: SinceOption = None,
    waivers: WaiversOption = None,
    patterns: PatternsOption = None,
    enable: EnableOption = None,
    background: BackgroundOption = None,
    min_confidence: MinConfidenceOption = None,
    language: LanguageOption = "en",
    base_iris: BaseIriOption = None,
    fetch_imports: FetchImportsOption = False,
    output: FormatOption = Format.TABLE,
) -> None:
    """Apply the repairs of `check` in place, to OBO and functional-syntax files.

    Only the lines of the repaired axioms change, in the module that states them. The exit status
    is 2, and nothing is written, if a given ID or every repair cannot be applied.
    """
    gc.disable()
    from ontoatlas.api import check
    from ontoatlas.mining.deviations import DEFAULT_CONFIDENCE

    findings = check.check(
        file,
        since=since,
        waivers=waivers,
        patterns=patterns,
        enable=enable or (),
        min_confidence=DEFAULT_CONFIDENCE if min_confidence is None else min_confidence,
        background=background or (),
        language=language,
        base_iris=base_iris or (),
        fetch_imports=fetch_imports,
    )
    fixes = findings.apply(ids or None, dry_run=dry_run)
    applied = Rows[Any]((row for row in fixes if row["applied"]), fixes.columns)
    if output != Format.TABLE:
        print_rows(Rows[Any](fixes, fixes.columns), output)
    elif dry_run:
        patch = sanitize_text(fixes.patch) if sys.stdout.isatty() else fixes.patch
        sys.stdout.buffer.write(patch.encode(errors="surrogateescape"))
        sys.stdout.flush()
    elif applied:
        print_rows(applied, output, ["id", "curie", "label"])
    outcome = f"Repairs {'that apply' if dry_run else 'applied'}: {len(applied):,}"
    if fixes.paths:
        outcome += f", in {', '.join(path.name for path in fixes.paths)}"
    if dry_run and fixes.patch_directory != Path.cwd():
        outcome += f"; the diff's paths are relative to {fixes.patch_directory}"
    print_message("\n".join([*findings.notes, findings.summary, *fixes.notes, f"{outcome}."]))
