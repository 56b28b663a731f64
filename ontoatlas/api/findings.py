"""The result of `check`, which writes reports, applies repairs and edits waivers."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ontoatlas.api.baselines import format_baseline, read_baseline
from ontoatlas.api.errors import NotFoundError, create_write_error
from ontoatlas.api.fixes import Fixes, fix_findings
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import FindingRow, WaivedFindingRow, get_columns
from ontoatlas.api.standalone import (
    LoadedInput,
    validate_output_paths,
)
from ontoatlas.api.waivers import FindingKey, WaiverFile
from ontoatlas.export import Destination, reports
from ontoatlas.loaders.lines import locate_findings
from ontoatlas.mining.deviations import Finding, Severity
from ontoatlas.mining.deviations.detection import Detection
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.ontology import Ontology
from ontoatlas.pipeline.interpreter import disable_gc
from ontoatlas.version import __version__

type PathLike = str | os.PathLike[str]

# Confidences change as other terms are edited. Findings within this margin below the threshold
# are known to a baseline and to `since`, so that an old finding does not fail an unrelated change.
BASELINE_MARGIN = 0.1


@dataclass(frozen=True)
class CheckRun:
    """The inputs and findings of one `check`, from which its output files are written."""

    loaded: LoadedInput
    reload: Callable[[], LoadedInput]
    detect: Callable[[Ontology, float], Detection]
    input_paths: list[Path]
    waiver_file: WaiverFile | None
    baseline: PathLike | None
    since: str | None
    min_confidence: float
    row_by_id: dict[str, FindingRow]
    """Every finding, waived and known ones included."""
    unwaived_findings: list[Finding]
    new_findings: list[Finding]
    """Those of `unwaived_findings` that are neither in the baseline nor at `since`."""


class Findings(Rows[FindingRow]):
    """The new findings of `check`; empty if it passes. It can write reports and apply repairs."""

    def __init__(
        self,
        rows: Iterable[FindingRow],
        waived_rows: Iterable[WaivedFindingRow],
        notes: Iterable[str],
        run: CheckRun,
    ) -> None:
        super().__init__(rows, get_columns(FindingRow), notes)
        self._run = run
        self.waived = Rows(waived_rows, get_columns(WaivedFindingRow))
        """The findings that a waiver covers, each with its `reason`."""
        self.known = len(run.unwaived_findings) - len(run.new_findings)
        """The number of findings that the baseline or the revision `since` suppresses."""

    @property
    def summary(self) -> str:
        """One sentence with the counts."""
        run = self._run
        origins = [] if run.baseline is None else ["in the baseline"]
        origins += [] if run.since is None else [f"already at {run.since}"]
        count = f"{len(run.new_findings):,}" if run.new_findings else "No"
        suppressed = [(self.known, " or ".join(origins)), (len(self.waived), "waived")]
        details = ", ".join(f"{total:,} {reason}" for total, reason in suppressed if total)
        noun = "finding" if len(run.new_findings) == 1 else "findings"
        return f"{count} {'new ' if origins else ''}{noun} in {run.loaded.source.display_name}" + (
            f" ({details})." if details else "."
        )

    def count_failures(self, fail_on: str = "suggestion") -> int:
        """Return the number of findings with the severity `fail_on` or a higher one."""
        if fail_on not in Severity:
            raise AtlasError(f"fail_on must be one of {', '.join(Severity)}, got {fail_on!r}")
        max_rank = Severity(fail_on).rank
        return sum(finding.severity.rank <= max_rank for finding in self._run.new_findings)

    def apply(self, ids: str | Iterable[str] | None = None, *, dry_run: bool = False) -> Fixes:
        """Edit the ontology's files to repair the findings `ids`; by default, all that can be.

        The result has a row for each repair, and the diff as `patch`. `dry_run` writes nothing.
        It raises `AtlasError`, and writes nothing, if one of `ids` or every repair is inapplicable.
        """
        if ids is None:
            rows = [row for row in self if row["suggestion"] or row["removal"]]
        else:
            rows = list(map(self._get_row, dict.fromkeys([ids] if isinstance(ids, str) else ids)))
            if waived_ids := {row["id"] for row in rows} & {row["id"] for row in self.waived}:
                raise AtlasError(
                    f"the finding {min(waived_ids)} is waived; remove its waiver first"
                )
        # The files may have changed since the check, for example by an earlier call.
        loaded = self._run.reload() if rows and self._run.loaded.root_file else self._run.loaded
        fixes = fix_findings(
            loaded.ontology, loaded.options, rows, requires_all=ids is not None, dry_run=dry_run
        )
        if ids is None and (count := len(self) - len(rows)):
            fixes.notes.append(f"Findings that have no repair: {count:,}; `check` lists them.")
        return fixes

    def waive(self, finding: str, reason: str) -> Path:
        """Append the id `finding` and `reason` to the waivers file, and return the file's path."""
        waiver_file = self._get_waiver_file()
        waiver_file.add_waiver(get_finding_key(self._get_row(finding)), reason)
        return waiver_file.path

    def restore(self, finding: str) -> Path:
        """Remove the waiver of the id `finding` from the waivers file, and return its path."""
        waiver_file, keys = (
            self._get_waiver_file(),
            map(get_finding_key, self._run.row_by_id.values()),
        )
        waiver_file.remove_waivers(get_finding_key(self._get_row(finding)), keys)
        return waiver_file.path

    def _get_row(self, finding_id: str) -> FindingRow:
        if finding_id not in self._run.row_by_id:
            raise NotFoundError(
                f"{self._run.loaded.source.display_name} has no finding {finding_id!r}; "
                "`check` with the same options lists the current ids"
            )
        return self._run.row_by_id[finding_id]

    def _get_waiver_file(self) -> WaiverFile:
        if not self._run.waiver_file:
            raise AtlasError("the ontology is not a local file; pass `waivers` to `check`")
        return self._run.waiver_file

    def report(self, kind: str) -> str:
        """Return the rows as a report of `kind`: `robot` (ROBOT's table), `markdown` or `sarif`."""
        if kind not in reports.WRITER_OF:
            raise AtlasError(f"there is no report {kind!r}; use {', '.join(reports.WRITER_OF)}")
        run = self._run
        return reports.WRITER_OF[kind](
            reports.Report(
                Path(run.loaded.source.display_name),
                self,
                self.waived,
                self.summary,
                self.notes,
                __version__,
                lambda: locate_findings(run.loaded.ontology, self),
            )
        )

    def write(
        self,
        *,
        reports: PathLike | Iterable[PathLike] = (),
        fixes: PathLike | Iterable[PathLike] = (),
        removals: PathLike | None = None,
        baseline: PathLike | None = None,
    ) -> list[Path]:
        """Write the given files, or none if one of them is an input; return their paths.

        `reports` end in .tsv, .md or .sarif. `fixes` end in .tsv (a ROBOT template), .owl, .ttl or
        .ofn. A repair that replaces an axiom is in them only if `removals` names a file for the
        old axioms. The new `baseline` holds every finding that is not waived.
        """
        contents = [(Path(path), self._render_report(Path(path))) for path in to_paths(reports)]
        repairs = [finding for finding in self._run.new_findings if removals or not finding.remove]
        contents += [
            (Path(path), self._render_fixes(Path(path), repairs)) for path in to_paths(fixes)
        ]
        if removals:
            from ontoatlas.export import fixes as writers

            contents.append((Path(removals), writers.format_removals(repairs)))
        if self._run.baseline is not None:
            validate_output_paths([path for path, _ in contents], [Path(self._run.baseline)])
        if baseline:
            contents.append((Path(baseline), self._render_baseline()))
        if contents:
            validate_output_paths([path for path, _ in contents], self._run.input_paths)
        if baseline and Path(baseline).is_file() and Path(baseline).stat().st_size:
            # Raises unless the file to be overwritten is a baseline.
            read_baseline(Path(baseline))
        for path, content in contents:
            try:
                Destination(path).write_file(content)
            except OSError as error:
                raise create_write_error(path, error) from error
        if fixes and (omitted_count := len(self._run.new_findings) - len(repairs)):
            self.notes.append(
                f"Repairs left out of the fixes because they replace an axiom: {omitted_count:,}; "
                "--removals includes them."
            )
        if fixes and (count := sum(not (f.add or f.remove) for f in self._run.new_findings)):
            self.notes.append(
                f"Findings left out of the fixes because they have no repair: {count:,}."
            )
        return [path for path, _ in contents]

    def _render_report(self, path: Path) -> str:
        return self.report(reports.FORMAT_OF_SUFFIX[_get_suffix(path, reports.FORMAT_OF_SUFFIX)])

    def _render_fixes(self, path: Path, repairs: list[Finding]) -> str:
        from ontoatlas.export.fixes import SUFFIXES, format_additions

        return format_additions(self._run.loaded.ontology, repairs, _get_suffix(path, SUFFIXES))

    def _render_baseline(self) -> str:
        threshold = self._run.min_confidence
        with disable_gc():
            min_confidence = max(threshold - BASELINE_MARGIN, 0)
            findings = self._run.detect(self._run.loaded.ontology, min_confidence).findings
        return format_baseline(
            self._run.unwaived_findings, (f for f in findings if f.confidence < threshold)
        )


def get_finding_key(row: FindingRow) -> FindingKey:
    return FindingKey(row["id"], row["rule"], row["term"], row["curie"])


def to_paths(paths: PathLike | Iterable[PathLike]) -> Iterable[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else paths


def _get_suffix(path: Path, suffixes: Iterable[str]) -> str:
    if path.suffix.lower() not in suffixes:
        raise AtlasError(
            f"{path} must end in one of {', '.join(suffixes)}, which selects its format"
        )
    return path.suffix.lower()
