"""Writes the explorer as a static site, by a breadth-first crawl of the pages' links."""

import json
import tempfile
from concurrent.futures import BrokenExecutor
from functools import cache, cached_property, partial
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from ontoatlas.api.atlas import Atlas
from ontoatlas.export import Destination
from ontoatlas.export.destination import NamedFiles
from ontoatlas.export.fragments import get_fragment_path
from ontoatlas.model.errors import AtlasError
from ontoatlas.pipeline.process_pool import ProcessPool, get_pool_size
from ontoatlas.web.archives import create_zip
from ontoatlas.web.html import render_html, to_http_url, to_query_parameters
from ontoatlas.web.pages import PAGES
from ontoatlas.web.view import Pagination

_MAX_ROWS = 200
_ENTRY_PAGES = ("overview", "contents")
_CORPUS_PAGES = ("component-hierarchy", "component-matrix", "topic-hierarchy", "questions")
_ARCHIVE_KINDS = ("dosdp", "robot")
_FRAGMENTS = "fragments"
_MIN_PAGES_FOR_POOL = 500
_PAGE_BATCH_SIZE = 16
_MAX_WORKERS = 8


class _PageRequest(NamedTuple):
    path: str
    name: str
    arguments: dict[str, Any]


class _RenderedPage(NamedTuple):
    html: bytes
    index_entry: dict[str, str] | None
    """The page's row in the site index, if it has one."""
    links: list[_PageRequest]
    omitted_row_counts: list[int]
    """For each truncated list of the page, the number of rows beyond `_MAX_ROWS`."""


def write_site(atlas: Atlas, destination: Destination, ontology: str | None = None) -> None:
    """Write the site to `destination`; if `ontology` is given, only the pages about it."""
    try:
        destination.write_directory(_generate_files(atlas, ontology, destination), "site")
    except BrokenExecutor:
        raise AtlasError(
            "a worker process was killed, probably because memory ran out; "
            "export one ontology at a time with --ontology"
        ) from None


def _generate_files(atlas: Atlas, ontology_id: str | None, destination: Destination) -> NamedFiles:
    """Yield the relative path and the content of each file of the site."""
    renderer, index_entries = _PageRenderer(atlas, ontology_id), []
    queue = [
        _PageRequest(
            "index.html", *(("ontology", {"id": ontology_id}) if ontology_id else ("overview", {}))
        )
    ]
    linked_paths: set[str] = set()
    omitted_row_counts: list[int] = []
    worker_count = min(get_pool_size(), _MAX_WORKERS)
    with ProcessPool(worker_count, partial(_initialize_worker, atlas, ontology_id)) as pool:
        while queue:
            level, queue = queue, []
            if worker_count > 1 and len(linked_paths) >= _MIN_PAGES_FOR_POOL:
                pages = pool.map_chunked(_render_in_worker, level, _PAGE_BATCH_SIZE)
            else:
                pages = map(renderer.render_page, level)
            for request, rendered in zip(level, pages, strict=True):
                yield request.path, rendered.html
                omitted_row_counts += rendered.omitted_row_counts
                index_entries += [rendered.index_entry] if rendered.index_entry else []
                new_links = [link for link in rendered.links if link.path not in linked_paths]
                linked_paths.update(link.path for link in new_links)
                queue += [link for link in new_links if link.name in PAGES]
    if omitted_row_counts:
        destination.notes.append(
            f"Lists truncated to {_MAX_ROWS} rows: {len(omitted_row_counts):,}, with "
            f"{sum(omitted_row_counts):,} rows left out; `ontoatlas serve` shows all rows."
        )
    yield (
        "contents.html",
        renderer.render_template("contents", title="Index", page=None, entries=index_entries),
    )
    for kind in _ARCHIVE_KINDS:
        if f"{kind}.zip" in linked_paths:
            archive, notes = _export_archive(atlas, kind, ontology_id)
            destination.notes += [f"{kind}.zip: {note}" for note in notes]
            yield f"{kind}.zip", archive
    if _FRAGMENTS in linked_paths:
        yield from _generate_fragments(atlas, ontology_id, destination)
    for asset in files("ontoatlas.web").joinpath("static").iterdir():
        yield f"static/{asset.name}", asset.read_bytes()


class _PageRenderer:
    def __init__(self, atlas: Atlas, ontology_id: str | None) -> None:
        self._atlas, self._ontology_id = atlas, ontology_id
        self._ontologies = (
            [ontology_id] if ontology_id else [row["id"] for row in atlas.ontologies()]
        )
        self._links: list[_PageRequest] = []
        self._build_url = cache(self._register_link)

    def render_page(self, request: _PageRequest) -> _RenderedPage:
        """Render `request`. The result's `links` omit those that this renderer already returned for
        the same arguments.
        """
        page, arguments, self._links = PAGES[request.name], request.arguments, []
        content = page.build_content(
            page.build_view(self._atlas, **arguments),
            Pagination(size=max(_MAX_ROWS, page.default_size)),
        )
        html = self.render_template(page.name, **vars(content), page=page, arguments=arguments)
        index_entry = None
        if subject := "id" in arguments and content.subject:
            index_entry = {
                "href": request.path,
                "text": subject.get("label") or subject.get("text") or content.title,
                "ontology": subject.get("ontology") or arguments.get("ontology", ""),
                "section": page.section,
            }
        links = list({link.path: link for link in self._links}.values())
        omitted_row_counts = [
            listing.total - len(listing.rows)
            for listing in content.lists.values()
            if listing.total > len(listing.rows)
        ]
        return _RenderedPage(html.encode(), index_entry, links, omitted_row_counts)

    def render_template(self, name: str, **context: Any) -> str:
        return render_html(
            name, self._build_url, ontologies=self._ontologies, json_url=None, live=False, **context
        )

    @cached_property
    def _component_ids(self) -> set[str]:
        return {row["id"] for row in self._atlas.components(self._ontology_id)}

    @cached_property
    def _fragment_path_of(self) -> dict[str, str]:
        communities = self._atlas.communities(self._ontology_id)
        return {row["id"]: get_fragment_path(row, row["component"]) for row in communities}

    def _register_link(self, name: str, /, **arguments: Any) -> str | None:
        """Return the URL of the page `name` and queue the page; None if the site omits it."""
        if name == "term":
            return to_http_url(arguments["id"])
        if name == "api/template.zip":
            self._links.append(_PageRequest(path := f"{arguments['kind']}.zip", name, {}))
            return path
        if name == "api/community.ttl":
            self._links.append(_PageRequest(_FRAGMENTS, name, {}))
            return quote(f"{_FRAGMENTS}/{self._fragment_path_of[arguments['id']]}")
        if name == "component" and arguments["id"] not in self._component_ids:
            return None
        if name in _ENTRY_PAGES or (name == "ontology" and arguments["id"] == self._ontology_id):
            return "contents.html" if name == "contents" else "index.html"
        if name not in PAGES or PAGES[name].live or "page" in arguments:
            return None
        if self._ontology_id and name in ("ontology", *_CORPUS_PAGES):
            return None
        defaults = {key: parameter.default for key, parameter in PAGES[name].parameters.items()}
        arguments = defaults | {key: value for key, value in arguments.items() if value}
        if "ontology" in arguments and (
            self._ontology_id or self._ontologies == [arguments["ontology"]]
        ):
            arguments["ontology"] = self._ontology_id or ""
        query = to_query_parameters(
            {key: value for key, value in arguments.items() if value != defaults[key]}
        )
        digest = blake2b(json.dumps(query, sort_keys=True).encode(), digest_size=8).hexdigest()
        path = f"{name}-{digest}.html" if query else f"{name}.html"
        self._links.append(_PageRequest(path, name, arguments))
        return path


_worker_renderer: _PageRenderer


def _initialize_worker(atlas: Atlas, ontology_id: str | None) -> None:
    global _worker_renderer
    _worker_renderer = _PageRenderer(atlas, ontology_id)


def _render_in_worker(request: _PageRequest) -> _RenderedPage:
    return _worker_renderer.render_page(request)


def _generate_fragments(
    atlas: Atlas, ontology_id: str | None, destination: Destination
) -> NamedFiles:
    """Yield the OWL file of each community."""
    with tempfile.TemporaryDirectory(prefix="ontoatlas-") as directory:
        paths = atlas.export(_FRAGMENTS, directory, ontology_id)
        destination.notes += [f"{_FRAGMENTS}: {note}" for note in paths.notes]
        for path in paths:
            yield f"{_FRAGMENTS}/{path.relative_to(directory).as_posix()}", path.read_bytes()


def _export_archive(atlas: Atlas, kind: str, ontology_id: str | None) -> tuple[bytes, list[str]]:
    """Return the export of `kind` as a ZIP archive, and its notes."""
    with tempfile.TemporaryDirectory(prefix="ontoatlas-") as directory:
        paths, root = atlas.export(kind, directory, ontology_id), Path(directory)
        content_of = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
        return create_zip(content_of), paths.notes
