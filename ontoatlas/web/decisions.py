"""The endpoints that read, change and download a curator's decisions."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Request
from fastapi.responses import Response
from pydantic import BaseModel, Field

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.decision_errors import ConflictError
from ontoatlas.api.row_types import DecisionRow
from ontoatlas.web.access import is_local_request
from ontoatlas.web.actions import build_attachment_headers
from ontoatlas.web.pages.candidates import compute_digest, get_atlas_key

router = APIRouter(prefix="/api", tags=["candidates"])

_MAX_RECORDED_REQUESTS = 10_000

# A constraint also makes pydantic reject lone surrogates, which JSON can escape.
NonEmptyText = Annotated[str, Field(min_length=1)]
Text = Annotated[str, Field(max_length=10_000)]
Status = Literal["accepted", "rejected", "proposed"]


class Decision(BaseModel):
    subject: NonEmptyText
    object: NonEmptyText
    status: Status
    predicate: NonEmptyText | None = None
    comment: Text | None = None
    author_id: Text | None = None
    author_label: Text | None = None
    confirm: bool = False
    previous_status: Status | None = None
    previous_predicate: Text | None = None
    previous_comment: Text | None = None
    request_id: Annotated[str, Field(max_length=100)] | None = None


class Conflict(BaseModel):
    error: str
    reason: Literal["changed", "exact_match"]


class DecisionList(BaseModel):
    """`decisions` is null if the request has the current `version`."""

    atlas: str
    version: str
    decisions: list[DecisionRow] | None


class TsvResponse(Response):
    media_type = "text/tab-separated-values"


class RequestLog:
    """The outcomes of recent requests by id, so that a repeated request changes nothing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._outcomes: OrderedDict[str, Decision | ConflictError] = OrderedDict()

    def run_once(self, request_id: str, store_decision: Callable[[], Decision]) -> Decision:
        with self._lock:
            if request_id not in self._outcomes:
                try:
                    self._outcomes[request_id] = store_decision()
                except ConflictError as error:
                    self._outcomes[request_id] = ConflictError(error.message, error.reason)
                if len(self._outcomes) > _MAX_RECORDED_REQUESTS:
                    self._outcomes.popitem(last=False)
            outcome = self._outcomes[request_id]
        if isinstance(outcome, ConflictError):
            raise ConflictError(outcome.message, outcome.reason)
        return outcome


@router.post(
    "/decisions",
    operation_id="decide_api_decisions_post",
    summary="Decide",
    responses={409: {"model": Conflict, "description": "Nothing was stored."}},
)
def record_decision(request: Request, decision: Decision) -> Decision:
    """Accept or reject a pair of terms; the status `proposed` removes the decision.

    The response has the stored values. A request with the `request_id` of an earlier one gets the
    earlier response.
    """
    atlas: Atlas = request.app.state.atlas
    # The server's git identity must not be attributed to another curator.
    uses_git_identity = is_local_request(request) and not decision.author_id

    def store_decision() -> Decision:
        rows = atlas.decide(
            **decision.model_dump(exclude={"author_id", "author_label", "request_id"}),
            author=decision.author_label or (None if uses_git_identity else ""),
            author_id=decision.author_id or "",
        )
        stored = {"predicate": decision.predicate or "skos:exactMatch"}
        for row in rows:
            stored = {
                "predicate": row["predicate_curie"],
                "comment": row["comment"] or "",
                "author_id": row["author_id"] or "",
                "author_label": row["author_label"] or "",
            }
        return decision.model_copy(update=stored)

    log: RequestLog = request.app.state.request_log
    return (
        log.run_once(decision.request_id, store_decision)
        if decision.request_id
        else store_decision()
    )


@router.get("/decisions", operation_id="list_decisions", summary="Decisions")
def list_decisions(request: Request, version: str = "") -> DecisionList:
    """List all decisions, unless they are unchanged since the response that had `version`."""
    atlas: Atlas = request.app.state.atlas
    current_version = compute_digest(repr(atlas.decisions_version))
    return DecisionList(
        atlas=get_atlas_key(atlas),
        version=current_version,
        decisions=None if version == current_version else atlas.decisions(),
    )


@router.get("/sssom.tsv", operation_id="sssom_file", summary="SSSOM", response_class=TsvResponse)
def download_sssom(
    request: Request, kind: Literal["mappings", "decisions"] = "mappings"
) -> Response:
    """Download the final mappings, or the curators' decisions with the rejections, as SSSOM."""
    atlas: Atlas = request.app.state.atlas
    return TsvResponse(
        atlas.render_sssom(kind), headers=build_attachment_headers(kind, "sssom.tsv")
    )
