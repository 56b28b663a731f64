"""Derives the next manifest from the current one, computing only the missing artifacts."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from ontoatlas.loaders import LoadOptions
from ontoatlas.mining.options import Options
from ontoatlas.model.decisions import to_decision_table
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.external_terms import resolve_external_terms
from ontoatlas.pipeline import load_notes, notes
from ontoatlas.pipeline.background_writer import MAX_MODEL_ROWS, BackgroundWriter
from ontoatlas.pipeline.cache_keys import compute_cache_key
from ontoatlas.pipeline.credentials import redact_manifest
from ontoatlas.pipeline.decision_file import DecisionFile
from ontoatlas.pipeline.executor import Task, TaskExecutor
from ontoatlas.pipeline.findings import format_count, format_names
from ontoatlas.pipeline.ontology_ids import assign_ontology_ids
from ontoatlas.pipeline.report import Progress
from ontoatlas.pipeline.scheduler import Schedule
from ontoatlas.pipeline.source_loader import SourceLoader
from ontoatlas.pipeline.stages import STAGE_BY_NAME, STAGES, Step
from ontoatlas.pipeline.tasks import StepRequest, clear_ontology_cache
from ontoatlas.store.artifacts import compute_artifact_name
from ontoatlas.store.catalog import build_catalog
from ontoatlas.store.checksums import is_intact
from ontoatlas.store.directory import DECISIONS_FILE, AtlasDirectory, Recovery
from ontoatlas.store.embedded_writer import get_database_path
from ontoatlas.store.manifest import Manifest, ManifestEntry, StageResults
from ontoatlas.store.models import (
    can_fit_in_memory,
    read_load_report,
    read_ontology_summary,
    write_external_context,
)


class BuildPlan:
    """One change to an atlas: call `sources.add_sources` and `remove_entry`, then `run_stages`."""

    def __init__(
        self,
        directory: AtlasDirectory,
        old_manifest: Manifest,
        recovery: Recovery | None,
        executor: TaskExecutor,
        progress: Progress,
        uses_embedded_database: bool = False,
    ) -> None:
        self._directory, self._artifacts = directory, directory.artifacts
        self.old_manifest, self._redaction_notes = redact_manifest(
            old_manifest, directory.artifacts
        )
        self._executor, self._progress = executor, progress
        self._recovery, self._uses_embedded_database = recovery, uses_embedded_database
        self.sources = SourceLoader(
            directory, self.old_manifest.entries, partial(self._run_tasks, "Loading")
        )

    def remove_entry(self, entry: ManifestEntry) -> None:
        del self.sources.entry_by_location[entry.location]

    def run_stages(self, stages: list[str], options: Options) -> Manifest:
        """Run `stages` on every ontology, and return the new manifest.

        Per-ontology `options` apply only to the sources passed to `add_sources`.
        """
        entries = self._assign_ids()
        self._validate_models(entries)
        entries = self._resolve_external_terms(entries)
        entries = [self._apply_stages(entry, stages, options) for entry in entries]
        old_results = self.old_manifest.results
        if _list_source_digests(entries) != _list_source_digests(self.old_manifest.entries):
            old_results = replace(old_results, stages=[])
        results = _merge_stages(old_results, stages, options, _list_corpus_steps(stages))
        try:
            manifest = self._run_steps(entries, results)
        finally:
            clear_ontology_cache()
        self._executor.shutdown_pool()
        return manifest

    def rerun_stages(self) -> Manifest:
        """Run the stages of the old manifest with its options, and return the new manifest."""
        return self.run_stages(
            self.old_manifest.results.stages, Options(**self.old_manifest.results.options)
        )

    def describe_changes(self, new_manifest: Manifest) -> Iterator[str]:
        """Yield the notes on the change to `new_manifest`, while the old artifacts still exist."""
        artifacts = self._artifacts
        old_entries = {entry.id: entry for entry in self.old_manifest.entries}
        pairs = [
            (old_entries[new.id], new) for new in new_manifest.entries if new.id in old_entries
        ]
        if self._recovery:
            yield from notes.describe_recovery(artifacts, self._recovery, new_manifest)
        yield from self._redaction_notes
        yield from notes.describe_removed_decisions(
            artifacts, self.old_manifest.results, new_manifest.results
        )
        for entry in new_manifest.entries:
            if entry.location in self.sources.given_locations:
                lines = self._describe_loading(entry, old_entries.get(entry.id))
                yield from (f"{entry.id}: {line}" for line in lines)
        yield from load_notes.describe_shared_modules(new_manifest.entries)
        for old, new in pairs:
            if old.model != new.model:
                is_stream = (
                    new.location in self.sources.stream_locations and old.digest != new.digest
                )
                yield from notes.describe_replacement(
                    artifacts, notes.Replacement(old, new, is_stream)
                )
        yield from notes.describe_new_ids(
            [e for e in new_manifest.entries if e.id not in old_entries and e.merge_paths is None]
        )
        results_pairs = [(old.results, new.results) for old, new in pairs]
        yield from notes.describe_dropped_results(
            artifacts, [*results_pairs, (self.old_manifest.results, new_manifest.results)]
        )
        for entry in self._find_vanished_entries(new_manifest.entries):
            yield f"{entry.id}: its file is gone, and it stays until `ontoatlas remove {entry.id}`."
        affected_entries = [
            entry
            for entry in new_manifest.entries
            if entry.location in self.sources.given_locations or entry != old_entries.get(entry.id)
        ]
        yield from notes.describe_stages(artifacts, new_manifest, affected_entries)

    def _describe_loading(self, entry: ManifestEntry, old: ManifestEntry | None) -> Iterator[str]:
        yield from load_notes.describe_modules(entry.module_paths, entry.merge_paths is not None)
        if ids := self.sources.dropped_modules.get(entry.location):
            count = format_count(len(ids), "separate ontology", "separate ontologies")
            yield f"replaces {count} of an earlier build: {format_names(ids)}."
        yield from load_notes.describe_load_report(read_load_report(self._artifacts, entry))
        if old:
            options = (LoadOptions.from_fields(each.load_options) for each in (old, entry))
            yield from load_notes.describe_option_change(*options)

    def _find_vanished_entries(self, entries: list[ManifestEntry]) -> list[ManifestEntry]:
        """Return the `entries` whose files no longer exist in the given sources' directories."""
        directories = {Path(location).parent for location in self.sources.given_locations}
        return [
            entry
            for entry in entries
            if (path := Path(entry.location)).is_absolute()
            and entry.merge_paths is None
            and path.parent in directories
            and entry.location not in self.sources.given_locations
            and not path.exists()
        ]

    def _assign_ids(self) -> list[ManifestEntry]:
        id_by_location = assign_ontology_ids(
            {location: entry.id for location, entry in self.sources.entry_by_location.items()}
        )
        entries = [
            replace(entry, id=id_by_location[entry.location])
            for entry in self.sources.entry_by_location.values()
        ]
        return sorted(entries, key=lambda entry: entry.id)

    def _validate_models(self, entries: list[ManifestEntry]) -> None:
        """Raise `AtlasError` if a stored model is missing; all other artifacts derive from them."""
        for entry in entries:
            if (
                entry.location not in self.sources.given_locations
                and entry.model not in self._artifacts
            ):
                method = f"from {entry.location}" if entry.merge_paths is None else "with --merge"
                raise AtlasError(
                    f"the atlas's copy of {entry.id} is missing or corrupt; build it again "
                    f"{method}, or remove it with `ontoatlas remove {entry.id}`"
                )

    def _resolve_external_terms(self, entries: list[ManifestEntry]) -> list[ManifestEntry]:
        if len(entries) < 2:
            return [replace(entry, external_context="") for entry in entries]
        old_inputs = [entry.inputs for entry in self.old_manifest.entries]
        if [entry.inputs for entry in entries] == old_inputs and all(
            entry.external_context in self._artifacts for entry in entries if entry.external_context
        ):
            return entries
        self._progress("Resolving external terms", 0, 1)
        contexts = resolve_external_terms(
            [read_ontology_summary(self._artifacts, entry.model) for entry in entries]
        )
        self._progress("Resolving external terms", 1, 1)
        return [
            replace(entry, external_context=write_external_context(self._artifacts, context))
            for entry, context in zip(entries, contexts, strict=True)
        ]

    def _apply_stages(
        self, entry: ManifestEntry, stages: list[str], options: Options
    ) -> ManifestEntry:
        if entry.location not in self.sources.given_locations:
            options = Options(**entry.results.options)
        results = _merge_stages(entry.results, stages, options, _list_ontology_steps(stages))
        return replace(entry, results=results)

    def _run_steps(self, entries: list[ManifestEntry], results: StageResults) -> Manifest:
        """Compute the missing artifacts, and return the manifest of `entries` and `results`.

        An artifact's name is a hash of its inputs, so all names are known before any step runs.
        """
        requests_by_id = {entry.id: _create_ontology_requests(entry) for entry in entries}
        entries = [
            replace(entry, results=_attach_artifacts(entry.results, requests_by_id[entry.id]))
            for entry in entries
        ]
        schedule = Schedule(self._artifacts, entries)
        schedule.add_ontology_steps(
            {
                name: [request for request in requests if request.artifact not in self._artifacts]
                for name, requests in requests_by_id.items()
            }
        )
        # A corpus step on a large corpus may need all memory, and a Dask worker has less.
        is_sequential = bool(self._executor.cluster) or not can_fit_in_memory(
            self._artifacts, entries
        )
        activity = "Mining"
        if is_sequential:
            self._run_tasks(activity, schedule.tasks)
            self._executor.shutdown_pool()
            schedule, activity = Schedule(self._artifacts, entries), "Mining across ontologies"

        inputs, artifact_by_step = [entry.inputs for entry in entries], self._store_decisions()
        step_artifacts = [*(entry.results.artifact_by_step for entry in entries), artifact_by_step]
        for stage, step in _list_corpus_steps(results.stages if entries else []):
            input_artifacts = [
                artifact_by_name[name]
                for artifact_by_name in step_artifacts
                for name in step.input_steps
                if name in artifact_by_name
            ]
            request = _create_request(stage, step, results, inputs, input_artifacts)
            artifact_by_step[step.name] = request.artifact
            if request.artifact not in self._artifacts:
                previous_artifact = self.old_manifest.results.artifact_by_step.get(step.name)
                request = request._replace(previous_artifact=previous_artifact)
                schedule.add_corpus_step(request, input_artifacts, is_local=is_sequential)
        results = _attach_catalog(entries, replace(results, artifact_by_step=artifact_by_step))
        manifest = Manifest(self.old_manifest.atlas_id, entries, results)
        if self._should_write_in_background(manifest, schedule):
            writer = BackgroundWriter(self._directory, manifest, schedule.requests_by_task)
            with closing(writer):
                self._run_tasks(activity, schedule.tasks, writer.mark_done)
                self._write_catalog(manifest)
                self._progress("Writing the database", 0, 1)
                writer.finish_database()
                self._progress("Writing the database", 1, 1)
        else:
            self._run_tasks(activity, schedule.tasks)
            self._write_catalog(manifest)
        return manifest

    def _should_write_in_background(self, manifest: Manifest, schedule: Schedule) -> bool:
        stages = {request.stage for requests in schedule.requests_by_task for request in requests}
        model_rows = self._artifacts.count_rows(entry.model for entry in manifest.entries)
        return (
            self._uses_embedded_database
            and len(stages) > 1
            and model_rows.total() <= MAX_MODEL_ROWS
            and not is_intact(get_database_path(self._directory, manifest))
        )

    def _write_catalog(self, manifest: Manifest) -> None:
        artifact_by_step = dict(manifest.results.artifact_by_step)
        artifact = artifact_by_step.pop("catalogue")
        if artifact not in self._artifacts:
            results = replace(manifest.results, artifact_by_step=artifact_by_step)
            tables = build_catalog(self._artifacts, manifest.entries, results)
            self._artifacts.write_artifact(artifact, tables)

    def _store_decisions(self) -> dict[str, str]:
        """Store the decisions as a content-addressed artifact, for use in cache keys."""
        decisions = DecisionFile(self._directory.path / DECISIONS_FILE).decisions
        if not decisions:
            return {}
        artifact = compute_artifact_name("decisions", decisions)
        if artifact not in self._artifacts:
            self._artifacts.write_artifact(artifact, {"decisions": to_decision_table(decisions)})
        return {"decisions": artifact}

    def _run_tasks(
        self, activity: str, tasks: list[Task], on_done: Callable[[int], None] | None = None
    ) -> list[tuple[int, Any]]:
        results: list[tuple[int, Any]] = []
        if tasks:
            self._progress(activity, 0, len(tasks))
        for result in self._executor.run_tasks(tasks):
            results.append(result)
            if on_done:
                on_done(result[0])
            self._progress(activity, len(results), len(tasks))
        return results


def _list_source_digests(entries: list[ManifestEntry]) -> list[tuple[str, str]]:
    """Return each entry's id and source digest, which do not depend on the release."""
    return [(entry.id, entry.digest) for entry in entries]


def _list_ontology_steps(stages: list[str]) -> list[tuple[str, Step]]:
    """Return the per-ontology steps of `stages`, each with its stage's name."""
    selected = [stage for stage in STAGE_BY_NAME.values() if stage.name in stages]
    return [(stage.name, step) for stage in selected for step in stage.ontology_steps]


def _list_corpus_steps(stages: list[str]) -> list[tuple[str, Step]]:
    """Return the corpus steps of `stages`, each with its stage's name."""
    selected = [stage for stage in STAGE_BY_NAME.values() if stage.name in stages]
    return [(stage.name, step) for stage in selected for step in stage.corpus_steps]


def _merge_stages(
    old_results: StageResults, stages: list[str], options: Options, steps: list[tuple[str, Step]]
) -> StageResults:
    """Return `old_results` with `stages` added, and with the `options` that `steps` read."""
    option_names = {name for _, step in steps for name in step.option_names}
    option_values = {name: value for name, value in asdict(options).items() if name in option_names}
    return StageResults(
        stages=[stage for stage in STAGES if stage in stages or stage in old_results.stages],
        options={**old_results.options, **option_values},
    )


def _create_ontology_requests(entry: ManifestEntry) -> list[StepRequest]:
    return [
        _create_request(stage, step, entry.results, entry.inputs)
        for stage, step in _list_ontology_steps(entry.results.stages)
    ]


def _create_request(stage: str, step: Step, results: StageResults, *inputs: object) -> StepRequest:
    options = {name: results.options[name] for name in step.option_names if name in results.options}
    artifact = compute_cache_key(step.name, *inputs, options)
    return StepRequest(artifact, stage, step, Options(**options))


def _attach_artifacts(results: StageResults, requests: list[StepRequest]) -> StageResults:
    return replace(
        results, artifact_by_step={request.step.name: request.artifact for request in requests}
    )


def _attach_catalog(entries: list[ManifestEntry], results: StageResults) -> StageResults:
    """Return the corpus `results` with the name of the catalog, which depends on all steps."""
    all_results = [*(entry.results for entry in entries), results]
    inputs = [(item.stages, item.artifact_by_step) for item in all_results]
    artifact = compute_cache_key("catalogue", inputs)
    return replace(results, artifact_by_step={**results.artifact_by_step, "catalogue": artifact})
