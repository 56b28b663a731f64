"""Applies each ontology's waivers file to an atlas's findings, and turns findings into a patch.

The files are read at query time, so a waiver takes effect, and can be removed, without a build.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontoatlas.api.errors import NotFoundError
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows, validate_limit
from ontoatlas.api.row_types import get_columns
from ontoatlas.api.row_types.review import FindingCountRow, WaivedDeviationRow
from ontoatlas.api.waivers import FindingKey, WaiverFile, get_default_waivers_path
from ontoatlas.model.errors import AtlasError, InputError
from ontoatlas.store.directory import AtlasDirectory
from ontoatlas.store.manifest import ManifestEntry

if TYPE_CHECKING:
    from ontoatlas.api.fixes import Fixes

type Row = Mapping[str, Any]


def list_waived_findings(reader: Reader, ontology: str | None = None) -> Rows[Any]:
    """Return the rows of the query `deviations` that a waiver covers, each with its `reason`."""
    ontology_id = ontology and reader.resolve_node_id("Ontology", ontology)
    rows = Rows[Any](columns=get_columns(WaivedDeviationRow))
    for name, path in _get_waivers_paths(reader).items():
        if ontology_id in (None, "", name) and (waiver_file := WaiverFile(path)).waivers:
            rows += (
                row | {"reason": waivers[0].reason}
                for row in reader.run_query("deviations", ontology=name)
                if (waivers := waiver_file.find_waivers(_get_key(row)))
            )
    return rows


def list_unwaived_findings(
    reader: Reader, list_rows: Callable[[int | None], Rows[Any]], limit: int | None
) -> Rows[Any]:
    """Return the first `limit` unwaived rows of `list_rows`, which takes a limit too."""
    validate_limit(limit)
    if not (waived_ids := {row["id"] for row in list_waived_findings(reader)}):
        return list_rows(limit)
    rows = list_rows(None)
    row_count = len(rows)
    rows[:] = [row for row in rows if row["id"] not in waived_ids]
    rows.notes += describe_waived_count(row_count - len(rows))
    return rows.truncate(limit)


def count_unwaived_findings(reader: Reader) -> Rows[FindingCountRow]:
    waived_counts = Counter((row["ontology"], row["rule"]) for row in list_waived_findings(reader))
    rows = reader.run_query("deviations-by-rule")
    for row in rows:
        row["findings"] -= waived_counts[row["ontology"], row["rule"]]
    rows[:] = sorted((row for row in rows if row["findings"]), key=lambda row: -row["findings"])
    rows.notes += describe_waived_count(waived_counts.total())
    return rows


def subtract_waived_findings(reader: Reader, counts: dict[str, int]) -> list[str]:
    """Reduce the count of findings in `counts`, a build's row counts by table; return notes."""
    try:
        waived_count = len(list_waived_findings(reader)) if counts.get("Deviation") else 0
    except InputError as error:
        return [f"warning: the waivers were not applied: {error}"]
    if waived_count:
        counts["Deviation"] -= waived_count
    return describe_waived_count(waived_count)


def describe_waived_count(count: int) -> list[str]:
    return [f"Findings omitted because NAME.waivers.txt waives them: {count:,}."] if count else []


def get_waivers_version(reader: Reader) -> tuple[tuple[int, int, int], ...]:
    """Return a value that changes with each ontology's waivers file."""
    versions = []
    for path in _get_waivers_paths(reader).values():
        with suppress(OSError):
            status = path.stat()
            versions.append((status.st_ino, status.st_mtime_ns, status.st_size))
    return tuple(versions)


def waive_finding(reader: Reader, finding: str, reason: str) -> Path:
    row = _resolve_findings(reader, [finding])[0]
    waiver_file = WaiverFile(
        get_waivers_path(reader.directory, _get_entry(reader, row["ontology"]))
    )
    waiver_file.add_waiver(_get_key(row), reason)
    return waiver_file.path


def restore_finding(reader: Reader, finding: str) -> Path:
    row = _resolve_findings(reader, [finding])[0]
    waiver_file = WaiverFile(
        get_waivers_path(reader.directory, _get_entry(reader, row["ontology"]))
    )
    keys = map(_get_key, reader.run_query("deviations", ontology=row["ontology"]))
    waiver_file.remove_waivers(_get_key(row), keys)
    return waiver_file.path


def preview_fixes(reader: Reader, findings: Iterable[str]) -> Fixes:
    from ontoatlas.api.fixes import fix_findings
    from ontoatlas.loaders import LoadOptions, find_sources, load_ontology
    from ontoatlas.loaders.modules import merge_sources

    rows = _resolve_findings_of_one_ontology(reader, findings)
    entry = _get_entry(reader, rows[0]["ontology"])
    if not (paths := _find_source_files(reader.directory, entry)):
        raise AtlasError(f"a patch needs the local files of {entry.id}, at {entry.location}")
    sources, errors = find_sources(paths)
    if errors:
        raise errors[0]
    options = replace(LoadOptions.from_fields(entry.load_options), is_offline=True)
    ontology = (
        load_ontology(sources[0], options)
        if entry.merge_paths is None
        else merge_sources(sources, entry.id, options)
    )
    findings_rows = [row | {"id": row["finding"]} for row in rows]
    return fix_findings(ontology, options, findings_rows, requires_all=False, dry_run=True)


def render_fix_files(reader: Reader, findings: Iterable[str]) -> dict[str, str]:
    from ontoatlas.export.axioms import format_functional_document, format_functional_syntax
    from ontoatlas.loaders.owl.functional import parse_axioms

    rows = _resolve_findings_of_one_ontology(reader, findings)
    added, removed = (
        dict.fromkeys(axiom for row in rows for axiom in row[column])
        for column in ("suggestion", "removal")
    )
    return {
        "add.ofn": format_functional_syntax(parse_axioms(" ".join(added)) if added else [], {}),
        # `robot unmerge` would remove declarations from the ontology too.
        "remove.ofn": format_functional_document(removed),
    }


def _resolve_findings_of_one_ontology(reader: Reader, names: Iterable[str]) -> list[dict[str, Any]]:
    rows = _resolve_findings(reader, names)
    if len(ontologies := {row["ontology"] for row in rows}) != 1:
        raise AtlasError(f"a patch needs findings of 1 ontology, got those of {len(ontologies)}")
    return rows


def _resolve_findings(reader: Reader, names: Iterable[str]) -> list[dict[str, Any]]:
    """Return the row of each of `names`, which is the `id` or the `finding` of one row."""
    rows_by_name: dict[str, list[dict[str, Any]]] = {}
    for row in reader.run_query("deviations"):
        for name in (row["id"], row["finding"]):
            rows_by_name.setdefault(name, []).append(row)
    row_by_id = {}
    for name in names:
        if not (rows := rows_by_name.get(name)):
            raise NotFoundError(f"the atlas has no finding {name!r}")
        if len(rows) > 1:
            ids = ", ".join(row["id"] for row in rows)
            raise AtlasError(f"{len(rows)} ontologies have the finding {name}; give one of {ids}")
        row_by_id[rows[0]["id"]] = rows[0]
    return list(row_by_id.values())


def _get_key(row: Row) -> FindingKey:
    return FindingKey(row["finding"], row["rule"], row["term"], row["curie"])


def _get_entry(reader: Reader, ontology: str) -> ManifestEntry:
    if entries := [entry for entry in reader.read_manifest().entries if entry.id == ontology]:
        return entries[0]
    raise NotFoundError(f"the atlas directory has no ontology {ontology!r}")


def _get_waivers_paths(reader: Reader) -> dict[str, Path]:
    """Return each ontology's waivers path; none for Neo4j without an atlas directory."""
    if reader.generation is None:
        return {}
    return {
        entry.id: get_waivers_path(reader.directory, entry)
        for entry in reader.read_manifest().entries
    }


def get_waivers_path(directory: AtlasDirectory, entry: ManifestEntry) -> Path:
    """Return the default path for the source of `entry`; without one, a path in the atlas."""
    if paths := _find_source_files(directory, entry):
        return get_default_waivers_path(paths[0])
    return directory.path / f"{entry.id}.waivers.txt"


def _find_source_files(directory: AtlasDirectory, entry: ManifestEntry) -> list[Path]:
    """Return the root file of `entry`, or all files of a merge; none if the first is missing."""
    for location in entry.list_locations(directory.path):
        names = [location] if entry.merge_paths is None else entry.locate_modules(location)
        if names and os.path.isabs(names[0]) and os.path.isfile(names[0]):  # noqa: PTH113, PTH117
            return list(map(Path, names))
    return []
