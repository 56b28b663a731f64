"""Loads the input of a command that needs no atlas, and protects it from that command's outputs."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from ontoatlas.loaders import Input, LoadOptions, Source, find_sources, load, load_ontology
from ontoatlas.loaders.inputs import find_single_source
from ontoatlas.loaders.modules import merge_sources
from ontoatlas.loaders.options import create_load_options
from ontoatlas.loaders.repositories import find_directory, find_merge_sources
from ontoatlas.loaders.revisions import Revision, open_revision
from ontoatlas.model.errors import AtlasError, InputError
from ontoatlas.model.external_terms import ExternalTermResolver, to_import_context
from ontoatlas.model.ontology import Ontology
from ontoatlas.pipeline.interpreter import disable_gc
from ontoatlas.pipeline.load_notes import describe_load_report, describe_modules
from ontoatlas.pipeline.notes import describe_skipped_paths


@dataclass(frozen=True)
class LoadedInput:
    source: Source
    ontology: Ontology
    input_sources: Sequence[Source]
    """The given files, including those of the background."""
    skip_reasons: Mapping[str, str]
    """By path, why an entry of the directory is not an input."""
    options: LoadOptions

    @property
    def root_file(self) -> Path | None:
        """The ontology's first file, if it is a local one."""
        directory, files = self.ontology.directory, self.ontology.files
        return directory / files[0] if directory and (directory / files[0]).is_file() else None

    @property
    def warnings(self) -> list[str]:
        """A line for each kind of content that was not understood or not resolved."""
        return [
            f"warning: {self.source.display_name}: {diagnostic.outcome}: "
            f"{diagnostic.description} ({diagnostic.occurrence_count:,})"
            for diagnostic in self.ontology.load_report
            if diagnostic.outcome in ("not understood", "unresolved")
        ]

    @property
    def notes(self) -> list[str]:
        """Lines on the modules, the external terms and the skipped files."""
        ontology, is_merge = self.ontology, os.path.isdir(self.source.location)  # noqa: PTH112
        lines = [
            *describe_modules(ontology.files[0 if is_merge else 1 :], is_merge),
            *describe_load_report(ontology.load_report),
        ]
        return [
            *(f"{self.source.display_name}: {line}" for line in lines),
            *describe_skipped_paths(self.skip_reasons, ontology.list_paths()),
        ]

    def list_protected_paths(self) -> list[Path]:
        """Return the inputs and the ontology's local files, which no output may overwrite."""
        return [*(Path(source.path) for source in self.input_sources), *self.ontology.list_paths()]


def load_input(
    file: Input,
    background: Iterable[Input] = (),
    *,
    language: str,
    base_iris: str | Iterable[str] = (),
    fetch_imports: bool = False,
    refresh: bool = False,
) -> LoadedInput:
    """Load `file`, and resolve its external terms against the files in `background`.

    The files of a directory are merged into one ontology.
    """
    options = create_load_options(
        language, base_iris=base_iris, fetch_imports=fetch_imports, refresh=refresh
    )
    background_sources, errors = find_sources(background)
    if errors:
        raise errors[0]
    skip_reasons: dict[str, str] = {}
    with disable_gc():
        if isinstance(file, str | os.PathLike) and (directory := find_directory(file)):
            sources, errors = find_merge_sources([file], skip_reasons.__setitem__)
            if errors:
                raise errors[0]
            source = Source(os.path.realpath(directory), os.fspath(file), is_file=False)
            ontology = merge_sources(sources, source.name, options)
        else:
            sources = [source := find_single_source(file)]
            ontology = load_ontology(source, options)
    if background_sources:
        contexts = (to_import_context(load(each, language)) for each in background_sources)
        resolver = ExternalTermResolver([ontology.import_context, *contexts])
        ontology = replace(ontology, import_context=resolver.resolve_contexts([ontology.terms])[0])
    return LoadedInput(source, ontology, [*sources, *background_sources], skip_reasons, options)


def open_input_revision(current: LoadedInput, name: str) -> AbstractContextManager[Revision]:
    """Return the git revision `name` of the repository that contains `current`."""
    if not current.root_file:
        raise AtlasError(
            f"{current.source.display_name} is not a local file, so it has no revision"
        )
    return open_revision(Path(current.source.location), name)


def load_revision(
    current: LoadedInput, revision: Revision, load_path: Callable[[Path], LoadedInput]
) -> Ontology | None:
    """Return the version of `current` in `revision`, loaded by `load_path`; None if it has none.

    Warnings are added to the notes of `revision`. Raises `InputError` if it does not load.
    """
    path, name = Path(current.source.location), current.source.display_name
    skipped_paths = {Path(each).resolve() for each in current.skip_reasons}
    if not (
        old_path := revision.extract_ontology(path, current.ontology.list_paths(), skipped_paths)
    ):
        return None
    try:
        loaded = load_path(old_path)
    except InputError as error:
        location = f"{Path(error.source).name} at {revision.name}"
        raise InputError(location, error.cause, error.line) from error
    loaded = replace(loaded, source=replace(loaded.source, display_name=name))
    revision.notes += [
        line.replace(f"{name}:", f"{name} at {revision.name}:", 1)
        for line in loaded.warnings
        if line not in current.warnings
    ]
    return loaded.ontology


def validate_output_paths(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Raise if one of `outputs` is one of `inputs`, or is named twice."""
    for index, path in enumerate(outputs):
        if any(_is_same_file(path, input_path) for input_path in inputs):
            raise AtlasError(f"{path} is an input, which is never changed; name another file")
        if any(_is_same_file(path, earlier) for earlier in outputs[:index]):
            raise AtlasError(f"{path} is named for two outputs; give each its own file")


def _is_same_file(first: Path, second: Path) -> bool:
    if os.path.realpath(first) == os.path.realpath(second):
        return True
    return first.exists() and second.exists() and first.samefile(second)
