"""The endpoints for the form of the page `map`, whose column may be too long for a URL."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request
from fastapi.responses import Response

from ontoatlas.api.atlas import Atlas
from ontoatlas.export.text_matches import format_extended_table, format_literal_mappings
from ontoatlas.web.actions import build_attachment_headers, respond_csv
from ontoatlas.web.decisions import TsvResponse
from ontoatlas.web.forms import read_form
from ontoatlas.web.pages.text_mapping import build_map_view, map_column, parse_column
from ontoatlas.web.responses import respond_html
from ontoatlas.web.view import Pagination

router = APIRouter(include_in_schema=False)

_MAX_BODY_BYTES = 2 << 20


async def _read_map_form(request: Request) -> dict[str, Any]:
    fields = await read_form(request, _MAX_BODY_BYTES)
    texts, ontology = fields.get("texts", ""), fields.get("ontology", "")
    return {"texts": texts, "ontology": ontology, "header": fields.get("header") == "true"}


Form = Annotated[dict[str, Any], Depends(_read_map_form)]


@router.post("/map")
def show_matches(request: Request, form: Form) -> Response:
    atlas: Atlas = request.app.state.atlas
    return atlas.from_one_build(lambda: respond_html(atlas, build_map_view, form, Pagination()))


@router.post("/matches")
def download_matches(request: Request, form: Form, kind: Literal["csv", "sssom"]) -> Response:
    column = parse_column(form["texts"], form["header"])
    matches = map_column(request.app.state.atlas, column, form["ontology"])
    if kind == "sssom":
        headers = build_attachment_headers("matches", "sssom.tsv")
        return TsvResponse(format_literal_mappings(matches), headers=headers)
    return respond_csv(format_extended_table(column, matches, ","), "matches")
