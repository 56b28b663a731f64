"""Downloads an OBO ontology by its id, and imports into the user's cache."""

import hashlib
import os
import re
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from ontoatlas.loaders.options import LoadOptions
from ontoatlas.loaders.source import Source
from ontoatlas.loaders.urls import redact_url
from ontoatlas.model.errors import InputError

FETCHED_IMPORTS = "imports, fetched"
"""The description of the load report entry whose examples are all fetched import IRIs."""
_DEFAULT_OBO_URL = "https://purl.obolibrary.org/obo/"
_OBO_PURL = re.compile(r"^https?://purl\.obolibrary\.org/obo/")
_OBO_ID = re.compile(r"[A-Za-z][\w-]*", re.ASCII)


def resolve_obo_id(name: str) -> str:
    """Return the URL of the current release of `name`, such as `obo:hp`."""
    ontology_id = name.removeprefix("obo:")
    if not _OBO_ID.fullmatch(ontology_id):
        raise InputError(name, "no such file, and not an OBO ontology id such as obo:hp")
    return f"{_get_obo_url()}{ontology_id.lower()}.owl"


def fetch_import(iri: str, options: LoadOptions) -> Source:
    """Return the cached document at `iri`, after downloading it if it is missing or outdated.

    The source is not a local file, so it has no catalog. Raises `InputError`.
    """
    location, path = redact_url(iri), _get_cache_path(iri)
    if not re.match("https?://", iri, re.IGNORECASE):
        raise InputError(location, "only http:// and https:// imports are fetched")
    source = Source(location, location, is_file=False, content_path=str(path))
    if options.is_offline and not path.exists():
        raise InputError(location, "not in the cache; build with --fetch-imports")
    try:
        if not path.exists() or path.stat().st_mtime < options.refresh_time:
            _download_import(iri, source)
    except OSError as error:
        cause = f"cannot write the cache {path.parent}: {error.strerror}; set ONTOATLAS_CACHE"
        raise InputError(location, cause) from error
    return source


def hash_cached_import(iri: str) -> str:
    """Return a hash of the cached document at `iri`, or "" if there is none."""
    try:
        with _get_cache_path(iri).open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""


def _download_import(iri: str, source: Source) -> None:
    """Replace the content of `source` atomically, unless the response is not an ontology."""
    from ontoatlas.loaders.formats import is_readable
    from ontoatlas.loaders.network import download_url
    from ontoatlas.loaders.remote import ONTOLOGY_TYPES

    path = Path(source.path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as temp_directory:
        temp_path = Path(temp_directory, path.name)
        with temp_path.open("w+b") as output:
            download_url(_to_download_url(iri), ONTOLOGY_TYPES, output)
        if not is_readable(replace(source, content_path=str(temp_path)), if_corrupt=False):
            raise InputError(source.location, "the response is not in a supported ontology format")
        # The file system's clock may lag behind the one that `refresh_time` comes from.
        os.utime(temp_path, (now := time.time(), now))
        temp_path.replace(path)


def _to_download_url(iri: str) -> str:
    return _OBO_PURL.sub(lambda _: _get_obo_url(), iri)


def _get_obo_url() -> str:
    url = os.environ.get("ONTOATLAS_OBO_URL") or _DEFAULT_OBO_URL
    return url.rstrip("/") + "/"


def _get_cache_path(iri: str) -> Path:
    key = redact_url(_to_download_url(iri)).encode(errors="replace")
    return get_cache_directory() / "imports" / hashlib.sha256(key).hexdigest()


def get_cache_directory() -> Path:
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "ontoatlas")
    directory = os.path.expanduser(os.environ.get("ONTOATLAS_CACHE") or user_cache)  # noqa: PTH111
    return Path(directory).absolute()
