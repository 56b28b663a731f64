"""Extracts an ontology's files at a git revision to a temporary directory, for the loaders."""

import hashlib
import os
import re
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from ontoatlas.loaders.catalog import Catalog
from ontoatlas.loaders.git import SUBMODULE_MODE, SYMLINK_MODE, Repository
from ontoatlas.loaders.headers import read_header
from ontoatlas.loaders.repositories import find_merge_sources
from ontoatlas.loaders.siblings import SiblingIndex
from ontoatlas.loaders.source import derive_ontology_name
from ontoatlas.model.errors import AtlasError

_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\s+oid sha256:(\w+)")


@contextmanager
def open_revision(path: Path, revision: str) -> Iterator[Revision]:
    """Yield `revision` of the repository that contains `path`; its files are deleted on exit."""
    repository = Repository.from_path(path)
    commit = repository.resolve_commit(revision)
    with tempfile.TemporaryDirectory(prefix="ontoatlas-") as directory:
        try:
            yield Revision(revision, repository, commit, Path(directory).resolve())
        except OSError as error:
            raise AtlasError(f"could not extract {revision} to {directory}: {error}") from error


class Revision:
    """A copy of a commit in which each file is empty until it is requested.

    The copy reproduces absolute paths, so that a catalog's `../` stays inside `directory`.
    """

    def __init__(
        self, name: str, repository: Repository, commit: str | None, directory: Path
    ) -> None:
        self.name = name
        self.notes: list[str] = []
        self._repository, self._commit, self._directory = repository, commit, directory
        self._entries = repository.list_tree(commit) if commit else {}
        self._pending = {
            self._to_copy_path(path): path
            for path, entry in self._entries.items()
            if entry.mode not in (SYMLINK_MODE, SUBMODULE_MODE)
        }
        for parent in {path.parent for path in self._pending}:
            parent.mkdir(parents=True, exist_ok=True)
        for path in self._pending:
            path.touch()

    def extract_ontology(
        self, path: Path, used_paths: Collection[Path], skipped_paths: Collection[Path]
    ) -> Path | None:
        """Return the old version of the file or directory `path`, or None if there is none.

        Its catalog and imports are extracted too. `used_paths` are the files that the current
        version loads, and `skipped_paths` those that it skips in a directory.
        """
        catalogs = {name for each in used_paths for name in Catalog.load_for_ontology(each).files}
        self._link_unversioned_files({*used_paths, *catalogs} - {path})
        self._create_symlinks()
        old_path: Path | None = self._to_copy_path(path)
        if path.is_dir():
            self._extract_tree(path, skipped_paths)
            sources, _ = find_merge_sources([self._to_copy_path(path)], lambda *_: None)
            roots = [Path(source.path) for source in sources]
        else:
            if path not in self._entries and (old_path := self._find_renamed_file(path)):
                self.notes.append(f"{path.name} was {old_path.name} at {self.name}.")
            roots = [old_path] if old_path else []
        for root in roots:
            self._extract_import_closure(root.resolve())
        if not roots:
            self.notes.append(f"{path.name} does not exist at {self.name}.")
        return old_path if roots else None

    def extract_directory(self, directory: Path, used_paths: Collection[Path]) -> Path:
        """Return the old version of `directory`, of which the current one uses `used_paths`."""
        resolved_paths = [path.resolve() for path in used_paths]
        self._link_unversioned_files(resolved_paths)
        self._extract_tree(Path(os.path.commonpath([directory.resolve(), *resolved_paths])), ())
        return self._to_copy_path(directory.resolve())

    def _to_copy_path(self, path: Path) -> Path:
        return self._directory / path.relative_to(path.anchor)

    def _link_unversioned_files(self, paths: Iterable[Path]) -> None:
        """Link those of `paths` that are ignored, in a submodule or outside the repository."""
        absent = {path for path in paths if path not in self._entries}
        root = self._repository.root
        foreign = {
            path
            for path in absent
            if not path.is_relative_to(root)
            or any((each / ".git").exists() for each in path.parents if root in each.parents)
        }
        unversioned = sorted(foreign | self._repository.select_ignored(absent - foreign))
        for path in unversioned:
            self._create_symlink(self._to_copy_path(path), path)
        if names := ", ".join(path.name for path in unversioned):
            self.notes.append(f"Files outside git's control, assumed to be unchanged: {names}.")

    def _create_symlinks(self) -> None:
        links = {path: entry for path, entry in self._entries.items() if entry.mode == SYMLINK_MODE}
        targets = self._repository.iter_blobs(list(links.values()))
        for path, content in zip(links, targets, strict=True):
            target = Path(os.path.normpath(path.parent / os.fsdecode(content)))
            self._create_symlink(self._to_copy_path(path), self._to_copy_path(target))

    def _create_symlink(self, path: Path, target: Path) -> None:
        if path.parent.resolve().is_relative_to(self._directory) and not os.path.lexists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(target)

    def _extract_files(self, copy_paths: Iterable[Path]) -> bool:
        """Write the content of `copy_paths`; return whether any was still empty."""
        resolved_paths = {path.resolve() for path in copy_paths} & self._pending.keys()
        paths = [self._pending.pop(path) for path in resolved_paths]
        contents = self._repository.iter_blobs([self._entries[path] for path in paths])
        for path, content in zip(paths, contents, strict=True):
            self._to_copy_path(path).write_bytes(self._convert_blob(path, content))
        return bool(paths)

    def _convert_blob(self, path: Path, content: bytes) -> bytes:
        """Resolve the Git LFS pointer of an unchanged file, and a catalog's absolute paths."""
        if (pointer := _LFS_POINTER.match(content)) and path.is_file():
            current = path.read_bytes()
            return (
                current if hashlib.sha256(current).hexdigest().encode() == pointer[1] else content
            )
        if b"urn:oasis:names:tc:entity:xmlns:xml:catalog" in content[:4096]:
            root = self._repository.root
            spellings = b"|".join(re.escape(os.fsencode(s)) for s in (root, quote(root.as_posix())))
            pattern = rb"""(?<!name=)(["'])(?:file:(?://(?:localhost)?)?)?(?:%b)/""" % spellings
            return re.sub(pattern, rb"\1%b/" % self._to_copy_path(root).as_uri().encode(), content)
        return content

    def _extract_tree(self, directory: Path, skipped_paths: Collection[Path]) -> None:
        self._extract_files(
            [
                copy_path
                for copy_path, path in self._pending.items()
                if path.is_relative_to(directory) and path not in skipped_paths
            ]
        )

    def _find_renamed_file(self, path: Path) -> Path | None:
        """Return the old file that git pairs with `path`, else a deleted one of its IRI or name."""
        if self._commit and (old_path := self._repository.find_old_path(self._commit, path)):
            return self._to_copy_path(old_path)
        deleted = [
            copy_path
            for copy_path, old_path in self._pending.items()
            if _has_ontology_extension(old_path) and not old_path.exists()
        ]
        self._extract_files(deleted)
        iri, name, content = (
            read_header(path).iri,
            derive_ontology_name(path.name),
            path.read_bytes(),
        )
        scores = {
            each: (
                each.read_bytes() == content,
                bool(iri) and read_header(each).iri == iri,
                derive_ontology_name(each.name) == name,
            )
            for each in deleted
        }
        return max(
            (each for each in deleted if any(scores[each])), key=scores.__getitem__, default=None
        )

    def _extract_import_closure(self, root: Path) -> None:
        while self._extract_files((catalog := Catalog.load_for_ontology(root)).files):
            pass
        queue, siblings = [root], None
        for path in queue:
            self._extract_files([path])
            for iri in read_header(path).imports:
                if not (imported := catalog.resolve_import(iri)):
                    candidates = filter(_has_ontology_extension, root.parent.iterdir())
                    self._extract_files(candidates if siblings is None else ())
                    # Rebuilt, because it follows the imports of the files extracted so far.
                    siblings = SiblingIndex(root, catalog)
                    imported = siblings.resolve_import(iri)
                if imported and imported not in queue:
                    queue.append(imported)


def _has_ontology_extension(path: Path) -> bool:
    return derive_ontology_name(path.name) != path.name
