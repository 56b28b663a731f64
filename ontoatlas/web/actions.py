"""The endpoints that download templates and query results."""

from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import Response

from ontoatlas.api.atlas import Atlas
from ontoatlas.export.delimited import format_delimited
from ontoatlas.export.destination import to_file_name
from ontoatlas.model.errors import AtlasError
from ontoatlas.web.archives import create_zip
from ontoatlas.web.pages.console import Cypher, Parameters, parse_parameters
from ontoatlas.web.pages.templates import DraftForm, Fillers
from ontoatlas.web.view import Id

router = APIRouter(prefix="/api")


_MAX_DOWNLOAD_ROWS = 100_000


class CsvResponse(Response):
    media_type = "text/csv"


class ZipResponse(Response):
    media_type = "application/zip"


@router.get(
    "/template.zip",
    operation_id="template_files_api_template_zip_get",
    summary="Template Files",
    tags=["templates"],
    response_class=ZipResponse,
)
def download_template(
    request: Request,
    id: Id,
    kind: Literal["dosdp", "robot"] = "dosdp",
    label: str = "",
    definition: str = "",
    parent: str = "",
    filler: Fillers = (),
    term_id: str = "",
) -> Response:
    """Download a template and its table of terms, as files for DOSDP or ROBOT.

    The other parameters draft a new term, as on the template's page, and add it to the table.
    """
    atlas: Atlas = request.app.state.atlas
    form = DraftForm(label, definition, parent, filler, term_id)
    files = atlas.template_files(id, kind, form.fill_template(atlas, id) if form else None)
    name = f"{atlas.node('Template', id)['label']}-{kind}"
    return ZipResponse(create_zip(files), headers=build_attachment_headers(name, "zip"))


@router.get(
    "/console.csv",
    operation_id="console_csv_api_console_csv_get",
    summary="Console Csv",
    tags=["console"],
    response_class=CsvResponse,
)
def download_csv(request: Request, q: Cypher, parameters: Parameters = "") -> Response:
    """Download a query's complete result as CSV, with spreadsheet formulas escaped."""
    atlas: Atlas = request.app.state.atlas
    rows = atlas.read(q, parse_parameters(parameters), _MAX_DOWNLOAD_ROWS)
    if rows.is_cut:
        raise AtlasError(
            "the result is too large to download; add a LIMIT, or use "
            "`ontoatlas query --format csv`"
        )
    return respond_csv(format_delimited(rows, rows.columns, ","), "answer")


def respond_csv(text: str, name: str) -> CsvResponse:
    """Return `text` as the download `name`.csv. Its byte order mark declares UTF-8 to Excel."""
    content = text.encode("utf-8-sig", "replace")
    return CsvResponse(content, headers=build_attachment_headers(name, "csv"))


def build_attachment_headers(name: str, extension: str) -> dict[str, str]:
    ascii_name = to_file_name(name.encode("ascii", "ignore").decode())
    return {"Content-Disposition": f'attachment; filename="{ascii_name}.{extension}"'}
