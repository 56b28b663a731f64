"""The web application: each page as HTML at /NAME and as JSON at /api/NAME."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.decision_errors import ConflictError
from ontoatlas.api.errors import NotFoundError
from ontoatlas.api.guard.errors import BusyError
from ontoatlas.model.errors import AtlasError
from ontoatlas.version import __version__
from ontoatlas.web import actions, decisions, downloads, findings, reconciliation, text_mapping
from ontoatlas.web.access import (
    RECONCILIATION_PATH,
    AccessMiddleware,
    AccessPolicy,
    build_keyed_reconciliation_path,
)
from ontoatlas.web.html import render_html
from ontoatlas.web.pages import PAGES
from ontoatlas.web.response_cache import ResponseCache
from ontoatlas.web.responses import build_url, get_page_path, respond_html, respond_json
from ontoatlas.web.view import Content, Page, Pagination, SparqlSources


@dataclass(frozen=True)
class Problem:
    """An error message, with the corrective action."""

    error: str


_ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    400: {"model": Problem, "description": "The request is invalid."},
    401: {"model": Problem, "description": "The request needs the server's token."},
    404: {"model": Problem, "description": "The atlas has no such node."},
    422: {"model": Problem, "description": "A parameter is missing or malformed."},
    429: {"model": Problem, "description": "Too many queries are running; try again."},
}


def create_app(
    atlas: Atlas, access: AccessPolicy | None = None, sources: SparqlSources | None = None
) -> FastAPI:
    """Return the application. Without `access`, it is loopback-only and needs no token."""
    app = FastAPI(
        title="ontoatlas",
        version=__version__,
        description="Each explorer page has a JSON endpoint here, with the same parameters.",
        # FastAPI's documentation pages load scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.atlas, app.state.sources = atlas, sources or SparqlSources()
    app.state.response_cache = ResponseCache()
    app.state.request_log = decisions.RequestLog()
    app.add_middleware(AccessMiddleware, access=access or AccessPolicy())
    app.mount("/static", StaticFiles(packages=[("ontoatlas.web", "static")]))
    for page in PAGES.values():
        app.get(f"/{get_page_path(page.name)}", include_in_schema=False)(
            _create_endpoint(page, respond_html)
        )
        app.get(
            f"/api/{page.name}",
            operation_id=page.name.replace("-", "_"),
            summary=inspect.getdoc(page.build_view),
            tags=[page.section],
            response_model=Content,
            responses=_ERROR_RESPONSES,
        )(_create_endpoint(page, respond_json))
    for module in (actions, decisions, downloads, findings, text_mapping):
        app.include_router(module.router, responses=_ERROR_RESPONSES)
    app.include_router(reconciliation.router, prefix=RECONCILIATION_PATH)
    if access and access.token:
        keyed_path = build_keyed_reconciliation_path(access.token)
        app.include_router(reconciliation.router, prefix=keyed_path)
    for error_type in (AtlasError, RequestValidationError, HTTPException):
        app.add_exception_handler(error_type, _handle_error)
    return app


def _create_endpoint(
    page: Page, build_response: Callable[[Atlas, Page, dict[str, Any], Pagination], Response]
) -> Callable[..., Response]:
    def handle_request(
        request: Request, pagination: Annotated[Pagination, Depends()], **arguments: Any
    ) -> Response:
        atlas: Atlas = request.app.state.atlas
        compute_response = partial(
            atlas.from_one_build, lambda: build_response(atlas, page, arguments, pagination)
        )
        if page.is_volatile or "no-cache" in request.headers.get("cache-control", ""):
            return compute_response()
        cache: ResponseCache = request.app.state.response_cache
        return cache.get_response(
            atlas.version,
            repr((page.name, build_response, arguments, pagination)),
            compute_response,
        )

    # FastAPI reads the parameters from the signature.
    fixed_parameters = [*inspect.signature(handle_request).parameters.values()][:-1]
    handle_request.__signature__ = inspect.Signature([*fixed_parameters, *page.parameters.values()])  # type: ignore[attr-defined]
    return handle_request


def _handle_error(request: Request, error: Exception) -> Response:
    headers = None
    match error:
        case RequestValidationError():
            messages = (f"{detail['loc'][-1]}: {detail['msg']}" for detail in error.errors())
            status, message = 422, "; ".join(messages)
        case HTTPException():
            status, message, headers = error.status_code, error.detail, error.headers
        case ConflictError():
            return JSONResponse({"error": error.message, "reason": error.reason}, 409)
        case BusyError():
            status, message = 429, str(error)
        case _:
            status, message = 404 if isinstance(error, NotFoundError) else 400, str(error)
    message = message.encode(errors="replace").decode()
    if request.scope["path"].count("/") > 1 or request.scope["path"] == RECONCILIATION_PATH:
        return JSONResponse({"error": message}, status, headers)
    title = "Not found" if status == 404 else "Invalid request"
    html = render_html(
        "error", build_url, title=title, message=message, page=None, json_url=None, live=True
    )
    return HTMLResponse(html, status, headers)
