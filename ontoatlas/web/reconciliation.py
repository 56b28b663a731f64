"""The W3C Reconciliation Service API 0.2. An entity is a term, and its type is its ontology.

https://www.w3.org/community/reports/reconciliation/CG-FINAL-specs-0.2-20230410/
"""

from collections import defaultdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.row_types.text_mapping import TextMatchRow
from ontoatlas.model.decisions import EXACT_MATCH
from ontoatlas.model.vocabulary import OWL
from ontoatlas.version import __version__
from ontoatlas.web.forms import read_form

type Json = dict[str, Any]

router = APIRouter(include_in_schema=False)

_ANY_TYPE = {"id": OWL + "Thing", "name": "Any term"}
_BATCH_SIZE = 50
_MAX_QUERY_COUNT = 1000
_MAX_BODY_BYTES = 1 << 20
_MAX_CANDIDATE_COUNT = 100
_SUGGESTION_COUNT = 10


class ReconciliationQuery(BaseModel):
    query: Annotated[str, Field(max_length=10_000)] = ""
    type: str | list[str] = []
    limit: Annotated[int, Field(ge=1)] = 5
    properties: list[Json] = []
    type_strict: Literal["any", "should", "all"] = "any"


_QUERY_BATCH = TypeAdapter(dict[str, ReconciliationQuery])


async def _read_form_queries(request: Request) -> str:
    fields = await read_form(request, _MAX_BODY_BYTES)
    if "queries" not in fields:
        raise HTTPException(400, "the body must be a URL-encoded form with the field `queries`")
    return fields["queries"]


@router.get("")
def get_manifest_or_results(request: Request, queries: str = "") -> Json:
    return reconcile_batch(request, queries) if queries else _build_manifest(request)


@router.post("")
def reconcile_batch(request: Request, queries: Annotated[str, Depends(_read_form_queries)]) -> Json:
    try:
        query_by_id = _QUERY_BATCH.validate_json(queries)
    except ValidationError as error:
        details = [each | {"loc": ("queries", *each["loc"])} for each in error.errors()]
        raise RequestValidationError(details) from None
    if len(query_by_id) > _MAX_QUERY_COUNT:
        raise HTTPException(413, f"a batch must have at most {_MAX_QUERY_COUNT:,} queries")
    atlas: Atlas = request.app.state.atlas
    ontology_ids = {row["id"] for row in atlas.ontologies()}
    ids_by_target: dict[tuple[str | None, int], list[str]] = defaultdict(list)
    for query_id, query in query_by_id.items():
        types = [query.type] if isinstance(query.type, str) else query.type
        is_unrestricted = not any(types) or _ANY_TYPE["id"] in types
        for ontology in [None] if is_unrestricted else sorted(ontology_ids.intersection(types)):
            ids_by_target[ontology, min(query.limit, _MAX_CANDIDATE_COUNT)].append(query_id)
    rows_by_id: dict[str, list[TextMatchRow]] = {query_id: [] for query_id in query_by_id}
    for (ontology, limit), query_ids in ids_by_target.items():
        texts = [query_by_id[query_id].query for query_id in query_ids]
        for row in atlas.map_texts(texts, limit, ontology=ontology):
            if row["object_id"]:
                rows_by_id[query_ids[row["row"] - 1]].append(row)
    return {
        query_id: {"result": _build_candidates(rows)[: query_by_id[query_id].limit]}
        for query_id, rows in rows_by_id.items()
    }


@router.get("/suggest")
def suggest_entities(
    request: Request, prefix: str = "", cursor: Annotated[int, Query(ge=0, le=10_000)] = 0
) -> Json:
    atlas: Atlas = request.app.state.atlas
    rows = atlas.search(prefix, limit=cursor + _SUGGESTION_COUNT)[cursor:] if prefix.strip() else []
    suggestions = [
        {"id": row["id"], "name": row["label"] or row["curie"], "description": row["curie"]}
        for row in rows
    ]
    return {"result": suggestions}


def _build_manifest(request: Request) -> Json:
    atlas: Atlas = request.app.state.atlas
    ontology_types = [{"id": row["id"], "name": row["id"]} for row in atlas.ontologies()]
    service_url = str(request.url.replace(query=""))
    return {
        "versions": ["0.2"],
        "name": f"ontoatlas: {atlas.directory.resolve().name}",
        "serviceVersion": __version__,
        "identifierSpace": "http://www.ietf.org/rfc/rfc3987",
        "schemaSpace": OWL,
        "defaultTypes": [_ANY_TYPE, *ontology_types],
        "view": {"url": f"{request.base_url}term?id={{{{id}}}}"},
        "suggest": {"entity": {"service_url": service_url, "service_path": "/suggest"}},
        "batchSize": _BATCH_SIZE,
    }


def _build_candidates(rows: list[TextMatchRow]) -> list[Json]:
    """Return `rows` as candidates, best first. Only a sole exact match is an automatic match."""
    exact_count = sum(row["predicate_id"] == EXACT_MATCH for row in rows)
    return [
        {
            "id": row["object_id"],
            "name": row["object_label"] or row["object_curie"],
            "description": f"{row['object_curie']}: {row['comment']} {row['match_string']!r}",
            "type": [{"id": source, "name": source} for source in [row["object_source"]] if source],
            "score": round(100 * (row["confidence"] or 0), 1),
            "match": row["predicate_id"] == EXACT_MATCH and exact_count == 1,
        }
        for row in sorted(rows, key=lambda row: -(row["confidence"] or 0))
    ]
