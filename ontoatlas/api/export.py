"""Runs an export, and notes the stages whose results are missing from it."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ontoatlas.api.errors import (
    create_unknown_ontology_error,
    create_write_error,
    format_suggestion,
)
from ontoatlas.api.queries.decisions import read_current_corpus
from ontoatlas.api.reading.reader import Reader
from ontoatlas.export import KINDS, Destination
from ontoatlas.export.destination import NothingToExportError
from ontoatlas.export.writers import load_writer
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.results import Corpus
from ontoatlas.pipeline.stages import STAGE_BY_NAME, STAGES
from ontoatlas.store.catalog import format_note
from ontoatlas.store.manifest import Manifest


class ExportedFiles(list[Path]):
    """The paths that an export wrote."""

    def __init__(self, paths: Iterable[Path] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(paths)
        self.notes = list(notes)
        """Sentences that count what the export capped, skipped, changed or removed."""


def export_atlas(
    reader: Reader,
    kind: str,
    out: str | os.PathLike[str],
    ontology: str | None,
    seeds: Sequence[str],
    write_site: Callable[[Destination], None],
    community: str | None = None,
) -> ExportedFiles:
    """Implement `Atlas.export`. `write_site` writes the one kind that the web layer renders."""
    if kind not in KINDS:
        raise AtlasError(
            f"there is no export {kind!r}{format_suggestion(kind, list(KINDS))}; "
            f"the kinds are {', '.join(KINDS)}"
        )
    if bool(seeds) != (kind == "module"):
        raise AtlasError("the module export, and no other, takes one or more terms as --seed")
    if community is not None and kind != "fragments":
        raise AtlasError("the fragments export, and no other, takes --community")
    if ontology and kind == "neo4j-import":
        raise AtlasError("neo4j-import writes the whole atlas, and takes no --ontology")
    specification, corpus = KINDS[kind], select_corpus(reader, ontology)
    destination = Destination(Path(out).expanduser())
    if reader.directory.is_protected_path(destination.path):
        raise AtlasError(f"{out} is a file or a source of the atlas; export to another path")
    if not corpus.ids:
        raise NothingToExportError("there is nothing to export: the atlas has no ontologies")

    stage_notes: list[str] = []
    if stage := specification.required_stage:
        _require_stage(reader.read_manifest(), stage, corpus.ids, destination)
        stage_notes = _read_stage_notes(corpus, stage)
    elif specification.includes_all_stages:
        destination.notes += describe_missing_stages(reader.read_manifest(), corpus.ids)
    try:
        if kind == "site":
            write_site(destination)
        elif community is not None:
            from ontoatlas.export.fragments import write_fragment

            write_fragment(corpus, destination, reader.resolve_node_id("Community", community))
        elif kind == "neo4j-import":
            from ontoatlas.store.neo4j_import import build_import_files, describe_import

            destination.write_directory(build_import_files(reader.directory), kind)
            destination.notes.append(describe_import(destination.path))
        else:
            load_writer(kind, list(map(reader.resolve_term, seeds)))(corpus, destination)
    except NothingToExportError as error:
        message = "\n".join([str(error), *destination.notes, *stage_notes])
        raise NothingToExportError(message) from None
    except OSError as error:
        raise create_write_error(out, error) from error
    return ExportedFiles(destination.written_paths, [*destination.notes, *stage_notes])


def select_corpus(reader: Reader, ontology: str | None) -> Corpus:
    """Return the current corpus, with its `ids` restricted to `ontology` if that is given."""
    corpus = read_current_corpus(reader)
    if ontology is None:
        return corpus
    if ontology not in corpus.ids:
        raise create_unknown_ontology_error(ontology, corpus.ids)
    return replace(corpus, ids=(ontology,))


def _find_ontologies_without_stage(
    manifest: Manifest, stage: str, ontology_ids: Sequence[str]
) -> list[str]:
    """Return those of `ontology_ids` for which the atlas lacks results of `stage`."""
    if STAGE_BY_NAME[stage].has_corpus_steps and stage not in manifest.results.stages:
        return list(ontology_ids)
    if not STAGE_BY_NAME[stage].has_ontology_steps:
        return []
    stages_by_id = {entry.id: entry.results.stages for entry in manifest.entries}
    return [ontology_id for ontology_id in ontology_ids if stage not in stages_by_id[ontology_id]]


def _require_stage(
    manifest: Manifest, stage: str, ontology_ids: Sequence[str], destination: Destination
) -> None:
    """Raise if `stage` was run on none of `ontology_ids`; otherwise note those that lack it."""
    missing_ids = _find_ontologies_without_stage(manifest, stage, ontology_ids)
    if len(missing_ids) == len(ontology_ids):
        raise NothingToExportError(
            f"there is nothing to export: the {stage} stage has not been run on "
            f"{ontology_ids[0] if len(ontology_ids) == 1 else 'this atlas'}; "
            "run `ontoatlas build FILE...` without --only"
        )
    if missing_ids:
        destination.notes.append(f"The {stage} stage has not been run on {', '.join(missing_ids)}.")


def describe_missing_stages(manifest: Manifest, ontology_ids: Sequence[str]) -> list[str]:
    """Return a note that names the stages not run on all of `ontology_ids`, if there are any."""
    descriptions = [
        f"{stage} ({len(missing_ids):,} of {len(ontology_ids):,})"
        for stage in STAGES
        if (missing_ids := _find_ontologies_without_stage(manifest, stage, ontology_ids))
    ]
    note = f"Stages not run, with the number of ontologies affected: {', '.join(descriptions)}."
    return [note] if descriptions else []


def _read_stage_notes(corpus: Corpus, stage: str) -> list[str]:
    """Return the notes that `stage` left on `corpus.ids`, such as the limits that it reached."""
    return [
        format_note(note)
        for note in corpus.table("Note").to_pylist()
        if note["stage"] == stage and (not note["ontology"] or note["ontology"] in corpus.ids)
    ]
