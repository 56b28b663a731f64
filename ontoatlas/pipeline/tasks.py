"""The tasks of a build: functions that read and write artifacts, and run in any process."""

from collections.abc import Callable
from dataclasses import asdict
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from ontoatlas.loaders import load_ontology
from ontoatlas.loaders.fetching import FETCHED_IMPORTS, hash_cached_import
from ontoatlas.mining.options import Options
from ontoatlas.model.errors import AtlasError, InputError
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import Corpus, StepCache
from ontoatlas.pipeline.cache_keys import compute_cache_key, compute_model_name
from ontoatlas.pipeline.interpreter import disable_gc
from ontoatlas.pipeline.load_requests import LoadRequest
from ontoatlas.pipeline.stages import Step
from ontoatlas.store.artifacts import ArtifactStore
from ontoatlas.store.manifest import ManifestEntry
from ontoatlas.store.models import create_corpus, create_ontology_reader, read_ontology, write_model


class StepRequest(NamedTuple):
    """The name of an artifact to compute, with the stage, step and options that compute it."""

    artifact: str
    stage: str
    step: Step
    options: Options
    previous_artifact: str | None = None
    """The same step's artifact in the old manifest, which an incremental step reads."""


class LoadedModel(NamedTuple):
    digest: str
    artifact: str


def load_model(
    store_path: Path, request: LoadRequest, content_hash: str
) -> LoadedModel | InputError:
    """Store the model of `request`, and return its digest and name, or the error."""
    from ontoatlas.loaders.modules import merge_sources

    try:
        with disable_gc():
            if request.merge_id:
                ontology = merge_sources(request.sources, request.merge_id, request.options)
            else:
                ontology = load_ontology(request.sources[0], request.options)
        # The artifact's name derives from `content_hash`, so the content must still match it.
        if request.hash_content() != content_hash:
            raise InputError(request.display_name, "it changed while it was read; build again")
    except InputError as error:
        return error
    fetched_hashes = [
        hash_cached_import(iri)
        for diagnostic in ontology.load_report
        if diagnostic.description == FETCHED_IMPORTS
        for iri in diagnostic.examples
    ]
    digest = request.compute_digest(content_hash, fetched_hashes)
    artifacts, model = ArtifactStore(store_path), compute_model_name(digest)
    if model not in artifacts:
        write_model(artifacts, model, ontology)
    return LoadedModel(digest, model)


def mine_ontology(store_path: Path, entry: ManifestEntry, requests: list[StepRequest]) -> None:
    artifacts = ArtifactStore(store_path)
    ontology = read_ontology(artifacts, entry)
    try:
        for request in requests:
            _run_request(request, ontology, artifacts)
    except AtlasError as error:
        raise AtlasError(f"{entry.id}: {error}") from None


def mine_corpus(
    store_path: Path, entries: list[ManifestEntry], input_artifacts: list[str], request: StepRequest
) -> None:
    artifacts = ArtifactStore(store_path)
    reader = _get_cached_reader(store_path, tuple(entry.inputs for entry in entries))
    corpus = create_corpus(artifacts, entries, reader, input_artifacts)
    cache = _create_step_cache(artifacts, entries, request) if request.step.is_incremental else None
    _run_request(request, corpus, artifacts, cache)


def clear_ontology_cache() -> None:
    _get_cached_reader.cache_clear()


def _create_step_cache(
    artifacts: ArtifactStore, entries: list[ManifestEntry], request: StepRequest
) -> StepCache:
    options, previous = asdict(request.options), request.previous_artifact
    key_by_id = {
        entry.id: compute_cache_key(request.step.name, entry.inputs, options) for entry in entries
    }
    intact_artifacts = [previous] if previous and previous in artifacts else []
    return StepCache(key_by_id, partial(_read_cached_table, artifacts, intact_artifacts))


def _read_cached_table(artifacts: ArtifactStore, sources: list[str], name: str) -> pa.Table:
    try:
        return artifacts.concat_tables(sources, name)
    except AtlasError:  # An artifact of release 0.1.0 has no checksums to detect corruption by.
        return pa.table({})


def _run_request(
    request: StepRequest,
    subject: Ontology | Corpus,
    artifacts: ArtifactStore,
    cache: StepCache | None = None,
) -> None:
    with disable_gc():
        tables = request.step.compute_tables(subject, request.options, cache)
    artifacts.write_artifact(request.artifact, tables, {"stage": request.stage})


@lru_cache(maxsize=1)
def _get_cached_reader(
    store_path: Path, inputs: tuple[tuple[str, str, str], ...]
) -> Callable[[str], Ontology]:
    """Return an ontology reader whose cache is shared by the corpus steps of this process."""
    entries = [ManifestEntry(name, "", "", "", model, context) for name, model, context in inputs]
    return create_ontology_reader(ArtifactStore(store_path), entries)
