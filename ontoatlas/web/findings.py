"""The endpoints that waive and restore findings, and download their repairs."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response
from pydantic import BaseModel, Field

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.errors import NotFoundError
from ontoatlas.model.errors import AtlasError
from ontoatlas.web.actions import ZipResponse, build_attachment_headers
from ontoatlas.web.archives import create_zip
from ontoatlas.web.decisions import NonEmptyText, Text

router = APIRouter(prefix="/api", tags=["findings"])


class Waiver(BaseModel):
    finding: NonEmptyText
    reason: Annotated[str, Field(min_length=1, max_length=1000)]


class WaiverFile(BaseModel):
    path: str


class FixSelection(BaseModel):
    """One `finding`, or else the open findings of `ontology` and, if given, of `rule`."""

    finding: Text = ""
    ontology: Text = ""
    rule: Text = ""


class Patch(BaseModel):
    """`patch` is null if the source files cannot be edited; `notes` then has the reason."""

    patch: str | None = None
    directory: str = Field(
        default="", description="Where `git apply` or `patch -p1` applies `patch`."
    )
    applied: int = Field(default=0, description="The number of findings that `patch` repairs.")
    selected: int
    notes: list[str]


@router.post("/waivers", operation_id="waive_finding", summary="Waive")
def waive_finding(request: Request, waiver: Waiver) -> WaiverFile:
    """Add a waiver to the ontology's waivers file, which `check` reads too."""
    atlas: Atlas = request.app.state.atlas
    return WaiverFile(path=str(atlas.waive(waiver.finding, waiver.reason)))


@router.delete("/waivers", operation_id="restore_finding", summary="Restore")
def restore_finding(request: Request, finding: str) -> WaiverFile:
    """Remove the waiver of `finding`."""
    atlas: Atlas = request.app.state.atlas
    return WaiverFile(path=str(atlas.restore(finding)))


# It is a POST so that it needs the token: a patch quotes source files, which may be private.
@router.post("/patch", operation_id="create_patch", summary="Patch")
def create_patch(request: Request, selection: FixSelection) -> Patch:
    """Return the repairs of findings as a unified diff. No file is changed."""
    atlas: Atlas = request.app.state.atlas
    ids, selected_count = _select_repairs(atlas, selection)
    notes = [f"Findings with no repair: {selected_count - len(ids):,}."] * (
        len(ids) < selected_count
    )
    try:
        fixes = atlas.preview_fixes(ids)
    except NotFoundError:
        raise
    except AtlasError as error:
        return Patch(selected=selected_count, notes=[*notes, str(error).rpartition("written\n")[2]])
    return Patch(
        patch=fixes.patch,
        directory=str(fixes.patch_directory),
        applied=sum(row["applied"] for row in fixes),
        selected=selected_count,
        notes=notes + fixes.notes,
    )


@router.get("/fixes.zip", operation_id="fix_files", summary="Fixes", response_class=ZipResponse)
def download_fixes(request: Request, selection: Annotated[FixSelection, Query()]) -> Response:
    """Download the repairs of findings as `add.ofn` and `remove.ofn`, for ROBOT."""
    atlas: Atlas = request.app.state.atlas
    files = atlas.render_fix_files(_select_repairs(atlas, selection)[0])
    return ZipResponse(create_zip(files), headers=build_attachment_headers("fixes", "zip"))


def _select_repairs(atlas: Atlas, selection: FixSelection) -> tuple[list[str], int]:
    """Return the ids of the findings of `selection` that have a repair, and the number of all."""
    if selection.finding:
        return [selection.finding], 1
    rows = atlas.deviations(selection.ontology or None, rule=selection.rule or None)
    if len(ontologies := {row["ontology"] for row in rows}) > 1:
        raise AtlasError(f"give `ontology`: {len(ontologies):,} ontologies have findings")
    if not (ids := [row["id"] for row in rows if row["repair"]]):
        raise AtlasError(f"none of the {len(rows):,} selected findings has a repair")
    return ids, len(rows)
