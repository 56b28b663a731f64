"""The author of a decision."""

import re
import subprocess
from pathlib import Path

from ontoatlas.model.decisions import ORCID
from ontoatlas.model.errors import AtlasError

_GIT_TIMEOUT_SECONDS = 5


def read_git_user_name(directory: Path) -> str:
    """Return git's `user.name` as it applies in `directory`; "" if it is unset or git is absent."""
    try:
        process = subprocess.run(
            ["git", "config", "--get", "user.name"],
            cwd=directory,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_GIT_TIMEOUT_SECONDS,
        )
    except OSError, subprocess.TimeoutExpired:
        return ""
    return process.stdout.decode(errors="replace").strip()


def normalize_author_id(author_id: str) -> str:
    """Return `author_id`, which is an IRI, a CURIE or a bare ORCID iD, with an ORCID as an IRI."""
    author_id = author_id.strip()
    if orcid := re.fullmatch(r"(?i)(?:orcid:)?((?:\d{4}-){3}\d{3}[\dX])", author_id):
        return ORCID + orcid[1]
    if not re.fullmatch(r"(?:[A-Za-z][\w.+-]*:[^\s|]+(?:\||$))*", author_id):
        raise AtlasError(f"author_id must be an ORCID iD, an IRI or a CURIE, got {author_id!r}")
    return author_id
