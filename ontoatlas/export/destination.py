"""The output path of an export, with atomic writes and protection of the user's files."""

import json
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import BinaryIO

from ontoatlas.model.errors import AtlasError

_MANIFEST_NAME = ".ontoatlas-export.json"

type NamedFiles = Iterator[tuple[str, str | bytes]]
"""The relative path and the content of each file."""


class NothingToExportError(AtlasError):
    """An export has no content. A writer raises it before it writes any file."""


class Destination:
    """The path given as `--out`, used as one file or as a directory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.written_paths: list[Path] = []
        self.notes: list[str] = []
        """Sentences that count what the export capped, skipped, changed or removed."""

    def note_count(self, description: str, count: int, total: int | None = None) -> None:
        """Add the note "`description`: `count` of `total`.", unless `count` is 0."""
        if count:
            suffix = "" if total is None else f" of {total:,}"
            self.notes.append(f"{description}: {count:,}{suffix}.")

    def note_skipped_ontologies(self, reason: str, ontology_ids: Collection[str]) -> None:
        """Add a note that counts and names `ontology_ids`, unless there are none."""
        if ontology_ids:
            names = ", ".join(sorted(ontology_ids))
            self.notes.append(f"Ontologies skipped, {reason}: {len(ontology_ids):,} ({names}).")

    def write_file(self, content: str | bytes) -> None:
        with self.open_file() as file:
            file.write(_to_bytes(content))

    def open_file(self) -> AbstractContextManager[BinaryIO]:
        """Open the path for streaming. An existing file is replaced only on success."""
        if self.path.is_dir():
            raise AtlasError(f"{self.path} is a directory; this export is one file, so name a file")
        return self._write_atomically(self.path)

    def write_directory(self, files: Mapping[str, str | bytes] | NamedFiles, kind: str) -> None:
        """Write `files`, by relative path, and leave other files in the directory intact.

        An iterator is streamed to a temporary directory, so a failure changes no existing file.
        A manifest records the digest of each exported file. Raise `AtlasError` rather than
        overwrite a file that is not in it or was edited. Unmodified files that the export `kind` no
        longer produces are removed.
        """
        if self.path.is_file():
            raise AtlasError(f"{self.path} is a file; this export is a directory, so name one")
        manifest = self._read_manifest()
        managed_names = {
            name
            for name, digest in manifest.get(kind, {}).items()
            if self._contains_file(name)
            and _compute_digest((self.path / name).read_bytes()) == digest
        }
        digest_of: dict[str, str] = {}
        with self._create_temp_directory() as temp_directory:
            for name, text in files.items() if isinstance(files, Mapping) else files:
                path, content = self.path / name, _to_bytes(text)
                if name not in managed_names and path.exists() and path.read_bytes() != content:
                    raise AtlasError(
                        f"{path} is not from an earlier export, or was edited since; "
                        "move it, or export to another directory"
                    )
                (temp_directory / name).parent.mkdir(parents=True, exist_ok=True)
                (temp_directory / name).write_bytes(content)
                digest_of[name] = _compute_digest(content)
            for name in digest_of:
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(temp_directory / name, (self.path / name).resolve())
                self.written_paths.append(self.path / name)
        stale_names = managed_names - digest_of.keys()
        for name in stale_names:
            (self.path / name).unlink()
        self.note_count("Outdated files of an earlier export removed", len(stale_names))
        manifest[kind] = digest_of
        (self.path / _MANIFEST_NAME).write_text(json.dumps(manifest, indent=1), "utf-8")

    @contextmanager
    def _create_temp_directory(self) -> Iterator[Path]:
        """Yield a directory inside `path`. On failure, `path` is removed if it is new and empty."""
        is_new = not self.path.exists()
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=self.path) as directory:
                yield Path(directory)
        except BaseException:
            if is_new and not any(self.path.iterdir()):
                self.path.rmdir()
            raise

    def _read_manifest(self) -> dict[str, dict[str, str]]:
        try:
            return dict(json.loads((self.path / _MANIFEST_NAME).read_bytes()))
        except FileNotFoundError, ValueError:
            return {}

    def _contains_file(self, name: str) -> bool:
        path = (self.path / name).resolve()
        return path.is_relative_to(self.path.resolve()) and path.is_file()

    @contextmanager
    def _write_atomically(self, path: Path) -> Iterator[BinaryIO]:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():
            # A pipe or a device, such as /dev/stdout.
            with path.open("wb") as file:
                yield file
        else:
            target = path.resolve()
            temp_path = target.with_name(f".{target.name}.unfinished")
            try:
                with temp_path.open("wb") as file:
                    yield file
                temp_path.replace(target)
            finally:
                temp_path.unlink(missing_ok=True)
        self.written_paths.append(path)


def to_file_name(text: str) -> str:
    """Return `text` as one safe path component."""
    return re.sub(r"[^\w-]+", "_", text).strip("_-")[:100] or "unnamed"


def _to_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _compute_digest(content: bytes) -> str:
    return blake2b(content, digest_size=12).hexdigest()
