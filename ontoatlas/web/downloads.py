"""The endpoints that download a community as OWL, and the result of a SPARQL query."""

import tempfile
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response

from ontoatlas.api.atlas import Atlas
from ontoatlas.export.delimited import format_delimited
from ontoatlas.model.errors import AtlasError
from ontoatlas.web.actions import CsvResponse, build_attachment_headers, respond_csv
from ontoatlas.web.view import Id, InjectedSources

router = APIRouter(prefix="/api")

_MAX_ROWS = 100_000
_TIMEOUT_SECONDS = 30


class TurtleResponse(Response):
    media_type = "text/turtle"


@router.get(
    "/community.ttl",
    operation_id="community_owl",
    tags=["components"],
    response_class=TurtleResponse,
)
def download_community(request: Request, id: Id) -> Response:
    """Download a community's terms and axioms as an OWL ontology in Turtle."""
    atlas: Atlas = request.app.state.atlas
    community = atlas.node("Community", id)
    with tempfile.TemporaryDirectory(prefix="ontoatlas-") as directory:
        (path,) = atlas.export("fragments", Path(directory, "community.ttl"), community=id)
        content = path.read_bytes()
    name = f"{community['ontology']}-{community['terms'][0]}"
    return TurtleResponse(content, headers=build_attachment_headers(name, "ttl"))


@router.get("/answer.csv", operation_id="answer_csv", tags=["topics"], response_class=CsvResponse)
def download_answer(
    request: Request,
    sparql: Annotated[str, Query(description="A SELECT query.")],
    sources: InjectedSources,
) -> Response:
    """Download a SPARQL query's complete result as CSV, with spreadsheet formulas escaped."""
    if not sources:
        raise AtlasError("the server has no data; start it with --data FILE or --endpoint URL")
    atlas: Atlas = request.app.state.atlas
    rows = atlas.read_sparql(sparql, sources.files, sources.endpoint, _MAX_ROWS, _TIMEOUT_SECONDS)
    if rows.is_cut:
        raise AtlasError(
            "the result is too large to download; add a LIMIT, or use `ontoatlas ask --format csv`"
        )
    return respond_csv(format_delimited(rows, rows.columns, ","), "answer")
