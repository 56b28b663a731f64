"""The old and new content of a file, as a patch or as an atomic write."""

import difflib
import io
import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ontoatlas.model.errors import AtlasError


@dataclass(frozen=True)
class FileChange:
    path: Path
    old_content: bytes
    new_content: bytes

    def format_patch(self, base_directory: Path) -> str:
        """Return the unified diff that `git apply` or `patch -p1` applies in `base_directory`."""
        name = self.path.relative_to(base_directory).as_posix()
        suffix = "\t" if " " in name else ""
        old_lines, new_lines = (
            io.StringIO(content.decode(), newline="\n").readlines()
            for content in (self.old_content, self.new_content)
        )
        lines = difflib.unified_diff(old_lines, new_lines, f"a/{name}{suffix}", f"b/{name}{suffix}")
        marker = "\n\\ No newline at end of file\n"
        return "".join(line if line.endswith("\n") else line + marker for line in lines)


def write_changes(changes: Sequence[FileChange]) -> None:
    """Replace each file atomically, keeping its owner and mode. Raises `OSError`.

    No file is replaced until all are written, nor if one was modified since it was read.
    """
    temp_paths: list[Path] = []
    try:
        for change in changes:
            if not os.access(change.path, os.W_OK):
                raise AtlasError(f"nothing was written: {change.path} is read-only")
            descriptor, name = tempfile.mkstemp(".tmp", ".ontoatlas-", change.path.parent)
            temp_paths.append(Path(name))
            with os.fdopen(descriptor, "wb") as stream:
                stream.write(change.new_content)
                stream.flush()
                _copy_permissions(change.path, Path(name))
                os.fsync(descriptor)
        for change in changes:
            if change.path.read_bytes() != change.old_content:
                raise AtlasError(f"nothing was written: another program modified {change.path}")
        for change, temp_path in zip(changes, temp_paths, strict=True):
            temp_path.replace(change.path)
            _sync_directory(change.path.parent)
    finally:
        for temp_path in temp_paths:
            temp_path.unlink(missing_ok=True)


def _copy_permissions(source: Path, target: Path) -> None:
    status = source.stat()
    if os.name == "posix":
        for owner in ((-1, status.st_gid), (status.st_uid, -1)):
            # Only a privileged process can change the user.
            with suppress(PermissionError):
                os.chown(target, *owner)
    target.chmod(status.st_mode)


def _sync_directory(directory: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
