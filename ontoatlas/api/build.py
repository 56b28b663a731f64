"""The operations that modify an atlas: `build` and `remove`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from ontoatlas.api.errors import create_unknown_ontology_error
from ontoatlas.api.queries.waivers import subtract_waived_findings
from ontoatlas.api.reading.reader import Reader
from ontoatlas.loaders import Input, LoadOptions
from ontoatlas.mining.options import Options
from ontoatlas.model.errors import AtlasError, InputError
from ontoatlas.pipeline.dask_executor import connect_dask_executor
from ontoatlas.pipeline.executor import TaskExecutor
from ontoatlas.pipeline.findings import count_findings
from ontoatlas.pipeline.load_requests import create_load_requests
from ontoatlas.pipeline.notes import describe_removal, describe_skipped_paths
from ontoatlas.pipeline.planner import BuildPlan
from ontoatlas.pipeline.report import BuildError, BuildReport, Progress
from ontoatlas.pipeline.stages import select_stages
from ontoatlas.pipeline.user_edges import describe_user_edges
from ontoatlas.store import embedded_writer
from ontoatlas.store.checksums import is_intact
from ontoatlas.store.manifest import Manifest
from ontoatlas.store.models import read_load_report
from ontoatlas.store.schema import EDGES, NODES


@dataclass(frozen=True)
class BuildSettings:
    """The parameters of `Atlas.build` that do not affect its results."""

    progress: Progress
    jobs: int | None
    scheduler: str | None = None
    take_over: bool = False


def build_atlas(
    reader: Reader,
    inputs: Sequence[Input | list[Input] | tuple[Input, ...]],
    *,
    merge_id: str | None,
    only: str | Iterable[str] | None,
    load_options: LoadOptions,
    option_values: Mapping[str, Any],
    settings: BuildSettings,
) -> BuildReport:
    stages, options = select_stages(only), Options.from_mapping(option_values)
    if not inputs:
        if merge_id is not None:
            raise AtlasError(f"--merge takes an id and then the files, got only {merge_id!r}")
        if (only, load_options, options) != (None, LoadOptions(), Options()):
            raise AtlasError("stages and options apply to files; name the files to build")
        return _repair_atlas(reader, settings)
    groups = [item if isinstance(item, list | tuple) else [item] for item in inputs]
    skipped: dict[str, str] = {}
    requests, errors = create_load_requests(
        [item for group in groups for item in group], load_options, merge_id, skipped.__setitem__
    )
    if not requests:
        raise AtlasError("\n".join(map(str, errors)) or "there is no file to build from")
    with _open_plan(reader, settings) as plan:
        manifest, notes = plan.old_manifest, []
        errors += plan.sources.add_sources(requests, skipped.__setitem__)
        if plan.sources.given_locations:
            manifest = plan.run_stages(stages, options)
            notes = list(plan.describe_changes(manifest))
            notes += _publish_manifest(reader, manifest, settings)
        # `build .` also finds the atlas that it writes, which is not an input.
        used_paths = [
            str(reader.directory.path),
            *(path for entry in manifest.entries for path in entry.locate_modules(entry.location)),
        ]
        notes += describe_skipped_paths(skipped, used_paths)
        report = _create_report(reader, manifest, plan, notes, errors)
    if errors:
        raise BuildError(report)
    return report


def remove_ontology(reader: Reader, ontology: str, settings: BuildSettings) -> BuildReport:
    reader.directory.require_manifest_or_backup()
    with _open_plan(reader, settings) as plan:
        entry_by_id = {entry.id: entry for entry in plan.old_manifest.entries}
        if ontology not in entry_by_id:
            raise create_unknown_ontology_error(ontology, list(entry_by_id))
        plan.remove_entry(entry_by_id[ontology])
        manifest = plan.rerun_stages()
        notes = [
            *describe_removal(reader.directory.artifacts, entry_by_id[ontology]),
            *plan.describe_changes(manifest),
        ]
        notes += _publish_manifest(reader, manifest, settings)
        return _create_report(reader, manifest, plan, notes, [])


def _repair_atlas(reader: Reader, settings: BuildSettings) -> BuildReport:
    """Rebuild missing or corrupt artifacts and the database, with the stored stages and options."""
    reader.directory.require_manifest_or_backup()
    with _open_plan(reader, settings) as plan:
        manifest = plan.rerun_stages()
        notes = list(plan.describe_changes(manifest))
        notes += _publish_manifest(reader, manifest, settings, recount=True)
        return _create_report(reader, manifest, plan, notes, [])


@contextmanager
def _open_plan(reader: Reader, settings: BuildSettings) -> Iterator[BuildPlan]:
    """Yield a build plan, holding the atlas's write lock and the workers."""
    directory = reader.directory
    on_wait = partial(settings.progress, "Waiting for another build of this atlas", 0, 0)
    try:
        with ExitStack() as stack:
            workers = TaskExecutor(settings.jobs)
            manifest, recovery = stack.enter_context(directory.lock_for_writing(on_wait))
            # Entered after the lock, so that no worker is still writing when it is released.
            stack.enter_context(workers)
            if reader.neo4j:
                from ontoatlas.store.neo4j_writer import validate_server

                validate_server(reader.neo4j, directory, manifest, settings.take_over)
            if settings.scheduler:
                workers.cluster = stack.enter_context(
                    connect_dask_executor(settings.scheduler, directory.path)
                )
            yield BuildPlan(
                directory,
                manifest,
                recovery,
                workers,
                settings.progress,
                uses_embedded_database=reader.neo4j is None,
            )
    except OSError as error:
        raise AtlasError(
            f"could not write the atlas at {directory.path}: {error.strerror or error}"
        ) from error


def _publish_manifest(
    reader: Reader, manifest: Manifest, settings: BuildSettings, recount: bool = False
) -> list[str]:
    """Commit `manifest`, project its artifacts into the database, and return notes on that."""
    directory = reader.directory
    database_file = embedded_writer.get_database_path(directory, manifest)
    if reader.neo4j is None and not is_intact(database_file):
        settings.progress("Writing the database", 0, 1)
        embedded_writer.write_database(directory.artifacts, manifest, database_file)
        settings.progress("Writing the database", 1, 1)
    directory.commit_manifest(manifest)
    embedded_writer.delete_stale_databases(database_file)
    if reader.neo4j:
        from ontoatlas.store.neo4j_writer import find_unindexable_properties, synchronize_graph

        progress = partial(settings.progress, "Writing to Neo4j")
        retired_terms = synchronize_graph(
            reader.neo4j, directory, manifest, settings.take_over, progress, recount
        )
        unindexed = find_unindexable_properties(directory.artifacts, manifest.result_artifacts)
        return [
            *describe_user_edges(retired_terms),
            *(f"Neo4j has no index on `Term.{name}`: a value is too long." for name in unindexed),
        ]
    return []


def _create_report(
    reader: Reader, manifest: Manifest, plan: BuildPlan, notes: list[str], errors: list[InputError]
) -> BuildReport:
    artifacts = reader.directory.artifacts
    counts = artifacts.count_rows(manifest.result_artifacts)
    input_entries = [
        entry for entry in manifest.entries if entry.location in plan.sources.given_locations
    ]
    findings = count_findings(artifacts, manifest.result_artifacts)
    notes = [*notes, *subtract_waived_findings(reader, findings)]
    return BuildReport(
        ontologies=[entry.id for entry in manifest.entries],
        loaded=[
            entry.id for entry in input_entries if entry.location in plan.sources.changed_locations
        ],
        stages=manifest.results.stages,
        nodes={node.label: counts[node.table] for node in NODES},
        edges=sum(counts[edge.table] for edge in EDGES),
        findings=findings,
        diagnostics={
            entry.id: [
                each for each in read_load_report(artifacts, entry) if each.outcome != "read"
            ]
            for entry in input_entries
        },
        notes=notes,
        errors=errors,
    )
