"""Whether the file system lets every user of the machine read an atlas."""

import os
import stat
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

from ontoatlas.api.queries.waivers import get_waivers_path
from ontoatlas.model.errors import AtlasError
from ontoatlas.store.directory import DECISIONS_FILE, AtlasDirectory

# Group bits too: for members of the file's group, they override the bits for others.
_READ = stat.S_IRGRP | stat.S_IROTH
_SEARCH = stat.S_IXGRP | stat.S_IXOTH


def create_readability_check(
    atlas: AtlasDirectory, data_paths: Iterable[str]
) -> Callable[[], bool]:
    """Returns a predicate: whether `atlas`, its waivers and `data_paths` are world-readable.

    The tables and `data_paths` may be many files, so they are checked once for each build.
    """
    trees = [atlas.artifacts.directory, *map(Path, data_paths)]
    decisions_path = atlas.path / DECISIONS_FILE

    @lru_cache(maxsize=1)
    def are_trees_readable(generation: object) -> bool:
        return are_world_readable(trees)

    def is_world_readable() -> bool:
        try:
            entries = atlas.read_manifest().entries
        except AtlasError:
            return False
        optional_paths = [decisions_path, *(get_waivers_path(atlas, entry) for entry in entries)]
        files = [atlas.path / "manifest.json", *filter(os.path.lexists, optional_paths)]
        return are_world_readable(files) and are_trees_readable(atlas.get_generation())

    return is_world_readable


def are_world_readable(paths: Iterable[Path]) -> bool:
    """Returns whether any user can reach and read each of `paths`, and all files below them.

    False where the mode bits do not decide it: on Windows, and with a POSIX access control list.
    """
    try:
        return os.name == "posix" and all(
            all(_has_permission(parent, _SEARCH) for parent in path.resolve().parents)
            and _is_tree_readable(path)
            for path in paths
        )
    except OSError:
        return False


def _is_tree_readable(path: Path) -> bool:
    if not path.is_dir():
        return _has_permission(path, _READ)
    return _has_permission(path, _READ | _SEARCH) and all(
        are_world_readable([child]) if child.is_symlink() else _is_tree_readable(child)
        for child in path.iterdir()
    )


def _has_permission(path: Path, mode_bits: int) -> bool:
    return path.stat().st_mode & mode_bits == mode_bits and not _has_acl(path)


def _has_acl(path: Path) -> bool:
    try:
        return hasattr(os, "listxattr") and "system.posix_acl_access" in os.listxattr(path)
    except OSError:  # The file system has no extended attributes.
        return False
