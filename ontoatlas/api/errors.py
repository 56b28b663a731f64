"""Errors for unknown names, with spelling suggestions, and for failed reads and writes."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ontoatlas.model.errors import AtlasError, InputError

_MAX_LISTED_IDS = 20


class NotFoundError(AtlasError):
    """The atlas has no such ontology, term or other node."""


def create_unknown_ontology_error(ontology: str, known_ids: Sequence[str]) -> NotFoundError:
    """Return the error for an `ontology` id that is not among `known_ids`."""
    listed_ids = ", ".join(known_ids[:_MAX_LISTED_IDS])
    if len(known_ids) > _MAX_LISTED_IDS:
        listed_ids += f" and {len(known_ids) - _MAX_LISTED_IDS:,} more"
    return NotFoundError(
        f"the atlas has no ontology {ontology!r}{format_suggestion(ontology, known_ids)}; "
        f"it has {listed_ids or 'none'}"
    )


def format_suggestion(name: str, choices: Sequence[str]) -> str:
    """Return " (did you mean X?)" for the closest of `choices` to `name`; "" if none is close."""
    from rapidfuzz import fuzz, process

    match = process.extractOne(
        name, choices, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=60
    )
    return f" (did you mean {match[0]}?)" if match else ""


def create_write_error(path: str | os.PathLike[str], cause: OSError) -> AtlasError:
    """Return the error for a write to `path` that failed with `cause`."""
    return AtlasError(f"could not write {path}: {cause.strerror or cause}")


@contextmanager
def translate_read_errors(path: Path) -> Iterator[None]:
    """Re-raise a failure to read or decode `path` as an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(str(path), f"cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(str(path), "the text is not UTF-8; save it as UTF-8") from error
