"""Reads the files of a commit through the `git` program."""

import io
import os
import subprocess
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ontoatlas.model.errors import AtlasError

SYMLINK_MODE, SUBMODULE_MODE = b"120000", b"160000"
# A hook inherits these, relative to its own working directory.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class TreeEntry(NamedTuple):
    mode: bytes
    object_id: bytes


@dataclass(frozen=True)
class Repository:
    root: Path

    @classmethod
    def from_path(cls, path: Path) -> Repository:
        """Return the repository whose working tree contains the file or directory `path`."""
        result = _run_git(path if path.is_dir() else path.parent, ["rev-parse", "--show-toplevel"])
        if result.returncode:
            raise AtlasError(f"{path} is not in a usable git repository: {_format_error(result)}")
        return cls(Path(os.fsdecode(result.stdout.removesuffix(b"\n"))).resolve())

    def resolve_commit(self, revision: str) -> str | None:
        """Return the commit id of `revision`; None for HEAD before the first commit."""
        arguments = ["rev-parse", "--verify", "--quiet", "--end-of-options"]
        result = _run_git(self.root, [*arguments, f"{revision}^{{commit}}"])
        if not result.returncode and result.stdout.strip().isalnum():
            return result.stdout.decode().strip()
        if revision == "HEAD":
            return None
        message = f"the repository at {self.root} has no commit {revision!r}"
        if self._read_output(["rev-parse", "--is-shallow-repository"]).strip() == b"true":
            message += (
                "; it is a shallow clone, so fetch that commit with `git fetch --unshallow` or "
                "`git fetch origin BRANCH:refs/remotes/origin/BRANCH`, or give actions/checkout "
                "`fetch-depth: 0`"
            )
        raise AtlasError(message)

    def list_tree(self, commit: str) -> dict[Path, TreeEntry]:
        """Return the files and submodules of `commit`, by their path in the working tree."""
        entries = {}
        for record in self._read_output(["ls-tree", "-r", "-z", commit]).split(b"\0")[:-1]:
            fields, _, name = record.partition(b"\t")
            mode, _, object_id = fields.split()
            path = self.root / os.fsdecode(name)
            if ".." not in path.parts and path.is_relative_to(self.root):
                entries[path] = TreeEntry(mode, object_id)
        return entries

    def iter_blobs(self, entries: Sequence[TreeEntry]) -> Iterator[bytes]:
        """Yield the content of each of `entries`."""
        request = b"".join(entry.object_id + b"\n" for entry in entries)
        output = io.BytesIO(self._read_output(["cat-file", "--batch"], request) if entries else b"")
        for entry in entries:
            size = output.readline().split()[-1]
            if not size.isdigit():
                raise AtlasError(
                    f"git lacks the object {entry.object_id.decode()}; run `git fetch`"
                )
            yield output.read(int(size) + 1)[:-1]

    def find_old_path(self, commit: str, path: Path) -> Path | None:
        """Return the path in `commit` from which git detects that `path` was renamed."""
        options = ["--find-renames", "--diff-filter=R", "--name-status", "-z"]
        fields = self._read_output(["diff-index", *options, commit, "--"]).split(b"\0")
        paths = [self.root / os.fsdecode(name) for name in fields]
        return dict(zip(paths[2::3], paths[1::3], strict=False)).get(path)

    def select_ignored(self, paths: Collection[Path]) -> set[Path]:
        """Return those of `paths`, which are in no submodule, that are untracked and ignored."""
        if not paths:
            return set()
        request = b"".join(os.fsencode(path) + b"\0" for path in paths)
        output = _run_git(self.root, ["check-ignore", "--stdin", "-z"], request).stdout
        return {Path(os.fsdecode(name)) for name in output.split(b"\0")[:-1]}

    def _read_output(self, arguments: list[str], request: bytes = b"") -> bytes:
        result = _run_git(self.root, arguments, request)
        if result.returncode:
            raise AtlasError(f"`git {arguments[0]}` failed in {self.root}: {_format_error(result)}")
        return result.stdout


def _run_git(
    directory: Path, arguments: list[str], request: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    environment = {k: v for k, v in os.environ.items() if k not in _LOCATION_VARIABLES}
    command = ["git", "-C", str(directory), *arguments]
    try:
        return subprocess.run(
            command, input=request, capture_output=True, env=environment, check=False
        )
    except (OSError, ValueError) as error:
        raise AtlasError(f"reading a revision requires git, which did not run: {error}") from error


def _format_error(result: subprocess.CompletedProcess[bytes]) -> str:
    return result.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
