"""Finds the sources in files, directories, archives, standard input, URLs and graphs."""

import os
import re
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from ontoatlas.loaders.compression import COMPRESSION_EXTENSIONS
from ontoatlas.loaders.source import Source, create_read_error, spool_stream
from ontoatlas.loaders.urls import is_url, redact_location, redact_url
from ontoatlas.model.errors import InputError

if TYPE_CHECKING:
    import rdflib

type Input = str | os.PathLike[str] | rdflib.Graph
type SkipCallback = Callable[[str, str], None]
"""Receives the path of an entry of a directory or archive that is not loaded, and the reason."""

_COMPRESSED = rf"(\.({'|'.join(COMPRESSION_EXTENSIONS)}))?$"
# In a directory, a file with such a name is always loaded, so a corrupt one is an error.
_ONTOLOGY_NAME = re.compile(
    r"\.(owl|rdfs?|ttl|nt|nq|trig|owx|ofn|omn|obo)" + _COMPRESSED, re.IGNORECASE
)
# These may be ontologies, so one that is too corrupt for format detection is an error.
_AMBIGUOUS_NAME = re.compile(r"\.(json|jsonld|xml|n3|tsv|csv|zip)" + _COMPRESSED, re.IGNORECASE)
# These are skipped whatever their content. Any other file is detected by its content.
_EXCLUDED_NAME = re.compile(
    r"^readme\b|^(licen[cs]e|notice|changelog|makefile)(\.txt)?$|^catalog.*\.xml$|~$"
    r"|^(codemeta|ro-crate-metadata)\.json$|\.waivers\.txt$"
    r"|\.(md|rst|html?|pdf|png|jpe?g|svg|ya?ml|py|sh|js|java|jar|rq|ru|sparql|shex|cypher|ipynb"
    r"|adoc|cfg|ini|toml|parquet|lbug|docx|bak|orig|tmp|log)" + _COMPRESSED,
    re.IGNORECASE,
)


def find_sources(
    inputs: Iterable[Input], on_skip: SkipCallback = lambda _path, _reason: None
) -> tuple[list[Source], list[InputError]]:
    """Return the sorted, distinct sources in `inputs`, and an error for each input without any.

    URLs are fetched and standard input is read here. `on_skip` is called for each skipped entry.
    """
    source_of_location: dict[str, Source] = {}
    errors = []
    for input_value in inputs:
        try:
            if isinstance(input_value, str | os.PathLike):
                sources = _find_sources_at(input_value, on_skip)
            else:
                from ontoatlas.loaders.rdflib_graph import create_graph_source

                sources = [create_graph_source(input_value, used_locations=source_of_location)]
        except InputError as error:
            errors.append(error)
            continue
        for source in sources:
            first = source_of_location.setdefault(source.location, source)
            if (
                first is not source
                and is_url(source.location)
                and first.compute_digest() != source.compute_digest()
            ):
                cause = (
                    "skipped a URL with different content, which differs from an earlier one only "
                    "in its credential parameters; download them and build the files"
                )
                errors.append(InputError(source.display_name, cause))
    return [source_of_location[location] for location in sorted(source_of_location)], errors


def find_single_source(input_value: Input) -> Source:
    """Return the only source in `input_value`. Raises `InputError` unless there is exactly one."""
    sources, errors = find_sources([input_value])
    if errors:
        raise errors[0]
    if len(sources) > 1:
        raise InputError(
            redact_location(str(input_value)),
            f"expected 1 file, found {len(sources)}",
        )
    return sources[0]


def _find_sources_at(input_value: str | os.PathLike[str], on_skip: SkipCallback) -> list[Source]:
    display_name = os.fspath(input_value)
    if input_value == "-":
        return _expand_archive(spool_stream("stdin", "standard input", sys.stdin.buffer), on_skip)
    if display_name.startswith("obo:") and not os.path.lexists(display_name):
        from ontoatlas.loaders.fetching import resolve_obo_id

        display_name = resolve_obo_id(display_name)
    if re.match(r"(sparql\+)?https?://", display_name, re.IGNORECASE):
        from ontoatlas.loaders.masking import mask_private_values
        from ontoatlas.loaders.remote import fetch_remote_source

        members = _expand_archive(fetch_remote_source(display_name), on_skip)
        return [mask_private_values(member, display_name) for member in members]
    path = Path(os.path.expanduser(display_name))  # noqa: PTH111 (pathlib's fails on an unknown user)
    try:
        if not display_name or not path.exists():
            # `Path` reduces the two slashes of a URL to one.
            if is_url(url := re.sub(r"^([\w+.-]{2,}:)/(?!/)", r"\1//", display_name)):
                raise InputError(redact_url(url), "no such file; a URL must be http:// or https://")
            if re.match(r"[^/\\]*:[^/\\]*@|.*\?.*=", display_name):  # a URL without its scheme
                display_name = redact_url(display_name)
            raise InputError(display_name, "no such file or directory")
        if path.is_file():
            return _expand_archive(Source(str(path.resolve()), display_name), on_skip)
        if not path.is_dir():
            with path.open("rb") as pipe:
                return _expand_archive(
                    spool_stream(str(path.absolute()), display_name, pipe), on_skip
                )
        sources = list(_walk_directory(path, on_skip))
    except OSError as error:
        raise create_read_error(display_name, error) from error
    if not sources:
        raise InputError(display_name, "the directory contains no ontology")
    return sources


def _walk_directory(directory: Path, on_skip: SkipCallback) -> Iterator[Source]:
    def raise_error(error: OSError) -> None:
        raise create_read_error(str(error.filename), error)

    for parent, directories, names in os.walk(directory, onerror=raise_error):
        if "tables" in directories and (
            "manifest.json" in names or any(Path(parent).glob("tables/model-*/part.json"))
        ):
            on_skip(parent, "an atlas")
            directories.clear()
            continue
        for name in sorted(directories):
            if _is_hidden(name) or Path(parent, name).is_symlink():
                directory_reason = "hidden" if _is_hidden(name) else "a link to a directory"
                on_skip(str(Path(parent, name)), directory_reason)
        directories[:] = sorted(name for name in directories if not _is_hidden(name))
        for path in (Path(parent, name) for name in sorted(names)):
            source = Source(os.path.realpath(path), str(path))
            # A dangling symbolic link is yielded, so that it is reported.
            if path.exists() and not path.is_file():
                on_skip(source.display_name, "not a regular file")
            elif (
                path.suffix.lower() == ".zip"
                and (members := _list_archive_members(source, on_skip)) is not None
            ):
                yield from members
            elif reason := _get_skip_reason(path.name, source):
                on_skip(source.display_name, reason)
            else:
                yield source


def _expand_archive(source: Source, on_skip: SkipCallback) -> list[Source]:
    members = _list_archive_members(source, on_skip)
    if members == []:
        is_workbook = source.location.lower().endswith((".xlsx", ".ods"))
        advice = "this is a workbook; save the sheet as CSV" if is_workbook else None
        raise InputError(source.display_name, advice or "the archive contains no ontology")
    return members or [source]


def _list_archive_members(archive: Source, on_skip: SkipCallback) -> list[Source] | None:
    """Return the ontologies in `archive`, or None if it is not a zip archive.

    A single member gets the name of the archive.
    """
    try:
        with archive.open_stream() as stream:
            if stream.read(2) != b"PK":
                return None
            names = zipfile.ZipFile(stream).namelist()
    except InputError, zipfile.BadZipFile, NotImplementedError, ValueError, OSError:
        return None
    members = []
    for name in sorted(names):
        segments = PurePosixPath(name).parts
        location, display_name = f"{archive.location}/{name}", f"{archive.display_name}/{name}"
        member = Source(location, display_name, False, archive.path, name)
        if not segments or name.endswith("/"):
            continue
        if any(map(_is_hidden, segments)):
            on_skip(display_name, "hidden")
        elif reason := _get_skip_reason(segments[-1], member):
            on_skip(display_name, reason)
        else:
            members.append(member)
    if len(members) == 1:
        single_member = members[0].member
        return [
            Source(
                archive.location,
                archive.display_name,
                archive.is_file,
                archive.content_path,
                single_member,
            )
        ]
    return members


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "__pycache__", "node_modules")


def _get_skip_reason(name: str, source: Source) -> str | None:
    """Return why the file `name` in a directory or archive is not loaded, or None if it is."""
    if _is_hidden(name):
        return "hidden"
    if _ONTOLOGY_NAME.search(name):
        return None
    if _EXCLUDED_NAME.search(name):
        return "not an ontology by its name"
    from ontoatlas.loaders.formats import is_readable

    if is_readable(source, if_corrupt=bool(_AMBIGUOUS_NAME.search(name))):
        return None
    return "in no supported format"
