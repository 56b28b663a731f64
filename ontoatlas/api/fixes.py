"""Applies the repairs of findings to an ontology's files, or returns them as a patch."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ontoatlas.api.errors import create_write_error
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import get_columns
from ontoatlas.api.row_types.review import FixRow
from ontoatlas.export.editing.file_changes import FileChange, write_changes
from ontoatlas.export.editing.planning import Repair, plan_repairs
from ontoatlas.loaders.options import LoadOptions
from ontoatlas.loaders.owl.functional import parse_axioms
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.ontology import Ontology
from ontoatlas.pipeline.findings import format_names
from ontoatlas.pipeline.interpreter import disable_gc


class Fixes(Rows[FixRow]):
    """A row for each repair: whether it is `applied` to `files`, or else the `reason`."""

    def __init__(self, rows: Iterable[FixRow], changes: Sequence[FileChange]) -> None:
        super().__init__(rows, get_columns(FixRow))
        self._changes = changes
        self.paths = [change.path for change in changes]
        """The files that the repairs change."""
        self.patch_directory = _select_patch_directory(self.paths)
        """The directory in which `git apply` or `patch -p1` applies `patch`."""

    @cached_property
    def patch(self) -> str:
        """The changes as a unified diff."""
        return "".join(change.format_patch(self.patch_directory) for change in self._changes)


def fix_findings(
    ontology: Ontology,
    options: LoadOptions,
    findings: Sequence[Mapping[str, Any]],
    *,
    requires_all: bool,
    dry_run: bool,
) -> Fixes:
    """Apply the repairs of the rows `findings` to the files that `ontology` was just loaded from.

    Raises `AtlasError`, and writes nothing, if no repair can be applied or, with `requires_all`, if
    any cannot.
    """
    repairs = list(map(_parse_repair, findings))
    with disable_gc():
        plan = plan_repairs(ontology, options, repairs)
    if plan.skip_reason_by_id and (requires_all or not plan.changes):
        lines = _describe_skipped_repairs(
            (repair.id, repair.label, plan.skip_reason_by_id.get(repair.id)) for repair in repairs
        )
        raise AtlasError("\n".join(["nothing was written", *lines]))
    if not dry_run:
        try:
            write_changes(plan.changes)
        except OSError as error:
            raise create_write_error(", ".join(str(c.path) for c in plan.changes), error) from error
    rows = (
        FixRow(
            id=repair.id,
            term=repair.term,
            label=repair.label,
            applied=repair.id in plan.paths_by_id,
            files=list(map(str, plan.paths_by_id.get(repair.id, ()))),
            reason=plan.skip_reason_by_id.get(repair.id),
            curie=repair.curie,
        )
        for repair in repairs
    )
    fixes = Fixes(rows, plan.changes)
    fixes.notes += _describe_skipped_repairs((r["id"], r["label"], r["reason"]) for r in fixes)
    return fixes


def _describe_skipped_repairs(repairs: Iterable[tuple[str, str, str | None]]) -> list[str]:
    """Return a line for each distinct reason among the (id, label, reason) of `repairs`."""
    names_by_reason: dict[str, list[str]] = {}
    for repair_id, label, reason in repairs:
        if reason:
            names_by_reason.setdefault(reason, []).append(f"{repair_id} ({label})")
    return [
        f"Not applied, {len(names):,}: {reason}. Findings: {format_names(names, 3)}."
        for reason, names in names_by_reason.items()
    ]


def _parse_repair(row: Mapping[str, Any]) -> Repair:
    added, removed = (
        tuple(parse_axioms(" ".join(row[key]))) if row[key] else ()
        for key in ("suggestion", "removal")
    )
    return Repair(
        row["id"], row["term"], row["curie"], row["label"] or row["curie"], added, removed
    )


def _select_patch_directory(paths: Sequence[Path]) -> Path:
    """Return the working directory if it contains `paths`, else their repository or directory."""
    if all(path.is_relative_to(Path.cwd()) for path in paths):
        return Path.cwd()
    common = Path(os.path.commonpath([path.parent for path in paths]))
    return next((each for each in (common, *common.parents) if (each / ".git").exists()), common)
