"""The notes of a build: what it skipped, capped, replaced, renamed or dropped."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.loaders import derive_ontology_name
from ontoatlas.model.decisions import from_decision_table
from ontoatlas.pipeline.findings import (
    ALL_FINDING_KINDS,
    count_findings,
    format_count,
    format_names,
)
from ontoatlas.store.artifacts import ArtifactStore
from ontoatlas.store.catalog import format_note
from ontoatlas.store.directory import DECISIONS_FILE, Recovery
from ontoatlas.store.manifest import Manifest, ManifestEntry, StageResults


class Replacement(NamedTuple):
    """An ontology before and after its source changed."""

    old: ManifestEntry
    new: ManifestEntry
    is_stream: bool
    """Whether the source is standard input, a pipe or an in-memory graph."""


def describe_skipped_paths(
    reason_by_path: Mapping[str, str], used_paths: Iterable[str | Path]
) -> Iterator[str]:
    """Yield a note for each reason, without the `used_paths`, such as modules."""
    used_locations = set(map(os.path.realpath, used_paths))
    paths_by_reason = defaultdict(list)
    for path, reason in sorted(reason_by_path.items()):
        if os.path.realpath(path) not in used_locations:
            paths_by_reason[reason].append(path)
    for reason, paths in paths_by_reason.items():
        yield f"Skipped {format_count(len(paths), 'path')} ({reason}): {format_names(paths)}."


def describe_recovery(
    artifacts: ArtifactStore, recovery: Recovery, manifest: Manifest
) -> Iterator[str]:
    action = "restored from its backup" if recovery.has_backup else "created again"
    decision_count = artifacts.count_rows(manifest.result_artifacts)["decisions"]
    yield (
        f"manifest.json was missing or corrupt, and was {action}; "
        f"{format_count(decision_count, 'decision')} kept."
    )
    if dropped_ids := sorted(recovery.ontology_ids - {entry.id for entry in manifest.entries}):
        yield (
            f"Dropped {format_count(len(dropped_ids), 'ontology', 'ontologies')} of the lost "
            f"manifest: {format_names(dropped_ids, len(dropped_ids))}. Build their files to add "
            "them again."
        )


def describe_removed_decisions(
    artifacts: ArtifactStore, old: StageResults, new: StageResults
) -> Iterator[str]:
    """Count the decided pairs of `old` that `new` lacks: a truncated file may still be valid."""
    old_pairs, new_pairs = _read_decided_pairs(artifacts, old), _read_decided_pairs(artifacts, new)
    if removed_count := len(old_pairs - new_pairs):
        loss = _format_loss(removed_count, "decision", len(old_pairs), len(new_pairs))
        yield f"Removed from {DECISIONS_FILE} since the last build: {loss}."


def _read_decided_pairs(artifacts: ArtifactStore, results: StageResults) -> set[frozenset[str]]:
    artifact = results.artifact_by_step.get("decisions")
    if not artifact or artifact not in artifacts:
        return set()
    decisions = from_decision_table(artifacts.read_table(artifact, "decisions"))
    return {decision.pair for decision in decisions}


def describe_new_ids(new_entries: Sequence[ManifestEntry]) -> Iterator[str]:
    for entry in new_entries:
        if entry.id != (name := derive_ontology_name(entry.location)):
            yield f"{entry.location} has the id {entry.id}, as another source is also named {name}."


def describe_replacement(artifacts: ArtifactStore, replacement: Replacement) -> Iterator[str]:
    old, new = replacement.old, replacement.new
    if replacement.is_stream:
        yield (
            f"{new.id}: replaced the ontology that an earlier build read from the same input. "
            "To keep both, save them as files and build those."
        )
    if old.model not in artifacts:
        yield f"{new.id}: its stored copy was corrupt, so lost terms and axioms were not counted."
    elif losses := list(_describe_losses(artifacts, old.model, new.model)):
        yield f"{new.id}: lost {', '.join(losses)}."


def _describe_losses(artifacts: ArtifactStore, old_model: str, new_model: str) -> Iterator[str]:
    """Terms and axioms are compared as sets, so that additions do not hide removals."""
    for noun, read_keys in ("term", _read_term_iris), ("axiom", _read_axiom_digests):
        old_keys, new_keys = read_keys(artifacts, old_model), read_keys(artifacts, new_model)
        if lost_count := len(old_keys) - int(np.count_nonzero(pc.is_in(old_keys, new_keys))):
            yield _format_loss(lost_count, noun, len(old_keys), len(new_keys))
    old_counts, new_counts = artifacts.count_rows([old_model]), artifacts.count_rows([new_model])
    for noun, table in ("annotation", "annotations"), ("schema link", "schema_links"):
        old_count, new_count = old_counts[table], new_counts[table]
        if new_count < old_count:
            yield _format_loss(old_count - new_count, noun, old_count, new_count)


def _read_term_iris(artifacts: ArtifactStore, model: str) -> pa.ChunkedArray:
    return artifacts.read_table(model, "terms", ["iri"])["iri"]


def _read_axiom_digests(artifacts: ArtifactStore, model: str) -> pa.ChunkedArray:
    expressions = artifacts.read_table(model, "expressions", ["digest", "is_axiom"])
    return expressions["digest"].filter(expressions["is_axiom"])


def _format_loss(lost_count: int, noun: str, old_count: int, new_count: int) -> str:
    return f"{format_count(lost_count, noun)} ({old_count:,} before, {new_count:,} now)"


def describe_dropped_results(
    artifacts: ArtifactStore, results_pairs: Sequence[tuple[StageResults, StageResults]]
) -> Iterator[str]:
    """Describe the stages that the first item of a pair has and the second lacks."""
    stages = [s for old, new in results_pairs for s in old.stages if s not in new.stages]
    dropped_artifacts = [
        artifact
        for old, new in results_pairs
        if (dropped_stages := set(old.stages) - set(new.stages))
        for artifact in old.artifact_by_step.values()
        if artifact in artifacts and artifacts.read_header(artifact).get("stage") in dropped_stages
    ]
    counts = count_findings(artifacts, dropped_artifacts)
    amounts = [
        format_count(count, kind.singular, kind.plural)
        for kind in ALL_FINDING_KINDS
        if (count := counts.get(kind.table))
    ]
    candidates = artifacts.concat_tables(dropped_artifacts, "Term-CANDIDATE-Term", ["aligned"])
    # Each pair has an edge in both directions.
    if mapping_count := len(candidates.filter(pc.field("aligned"))) // 2:
        amounts.append(format_count(mapping_count, "proposed mapping"))
    if dropped_artifacts:
        yield (
            f"Dropped the outdated results of stages that --only leaves out "
            f"({', '.join(dict.fromkeys(stages))}): {', '.join(amounts) or '0 findings'}. "
            "A build without --only computes them again."
        )


def describe_removal(artifacts: ArtifactStore, entry: ManifestEntry) -> Iterator[str]:
    axioms_artifact = entry.results.artifact_by_step.get("axioms")
    if axioms_artifact and axioms_artifact in artifacts:
        counts = artifacts.count_rows([axioms_artifact])
        term_count = counts["Ontology-DEFINES-Term"] + counts["Ontology-MENTIONS-Term"]
        yield (
            f"{entry.id}: removed with {format_count(term_count, 'term')} "
            f"and {format_count(counts['Axiom'], 'axiom')}."
        )


def describe_stages(
    artifacts: ArtifactStore, manifest: Manifest, entries: Sequence[ManifestEntry]
) -> Iterator[str]:
    """Yield the stages' notes on the corpus and on `entries`."""
    # A schema or a mapping file has no axioms, so its empty results need no explanation.
    scopes = {""} | {
        entry.id
        for entry in entries
        if artifacts.count_rows(entry.results.artifact_by_step.values())["Axiom"]
    }
    for note in artifacts.concat_tables(manifest.result_artifacts, "Note").to_pylist():
        if note["ontology"] in scopes:
            yield format_note(note)
