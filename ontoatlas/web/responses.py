"""The server's URLs, and a page's content as an HTML or a JSON response."""

from typing import Any
from urllib.parse import urlencode

from fastapi.responses import HTMLResponse, RedirectResponse, Response
from pydantic_core import to_json

from ontoatlas.api.atlas import Atlas
from ontoatlas.web.html import render_html, to_query_parameters
from ontoatlas.web.view import Page, Pagination

_MAX_URL_LENGTH = 8000


def build_url(name: str, /, **arguments: Any) -> str:
    """Return the URL of the page `name`. It is relative, so it works under a proxy's prefix."""
    query = urlencode(to_query_parameters(arguments), doseq=True, safe=":/")
    return (get_page_path(name) or "./") + (f"?{query}" if query else "")


def get_page_path(name: str) -> str:
    return "" if name == "overview" else name


def respond_json(
    atlas: Atlas, page: Page, arguments: dict[str, Any], pagination: Pagination
) -> Response:
    content = page.build_content(page.build_view(atlas, **arguments), pagination)
    # The console's rows may contain any database value.
    text = to_json(content, inf_nan_mode="null", bytes_mode="base64", fallback=str)
    return Response(text, media_type="application/json")


def respond_html(
    atlas: Atlas, page: Page, arguments: dict[str, Any], pagination: Pagination
) -> Response:
    view = page.build_view(atlas, **arguments)
    if view.redirect:
        return RedirectResponse(build_url(view.redirect[0], **view.redirect[1]), 303)
    content = page.build_content(view, pagination, inline_errors=True)
    link_arguments = arguments | {"size": pagination.size}
    json_url = build_url(
        f"api/{page.name}", **link_arguments, of=pagination.of, page=pagination.page
    )
    html = render_html(
        page.name,
        build_url,
        **vars(content),
        page=page,
        arguments=link_arguments,
        json_url=json_url if len(json_url) <= _MAX_URL_LENGTH else None,
        ontologies=[row["id"] for row in atlas.ontologies()],
        live=True,
    )
    return HTMLResponse(html, 400 if content.subject.get("error") else 200)
