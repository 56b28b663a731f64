"""Candidate mappings, for a curator to accept or reject."""

from collections.abc import Mapping
from hashlib import blake2b
from typing import Annotated, Any, Literal

from fastapi import Query

from ontoatlas.api.atlas import Atlas
from ontoatlas.api.reading.rows import Rows
from ontoatlas.model.decisions import PREDICATES
from ontoatlas.web.view import Id, LazyRows, ListSource, OntologyFilter, View, define_page

_SEARCHED_COLUMNS = (
    *("subject_id", "subject_label", "object_id", "object_label", "comment", "author_label"),
)


@define_page("candidates", section="candidates", live=True)
def build_candidates_view(
    atlas: Atlas,
    ontology: OntologyFilter = "",
    target: OntologyFilter = "",
    show: Literal["aligned", "others", "decided"] = "aligned",
    q: Annotated[str, Query(description="Words of a label, id, reason or author.")] = "",
    status: Literal["", "proposed", "accepted", "rejected"] = "",
) -> View:
    """The aligned, the unselected or the decided pairs of terms."""
    counts = atlas.query("candidate-counts", ontology=ontology, target=target)
    decisions = atlas.decisions() if atlas.generation else Rows()
    totals = {"aligned": 0, "others": 0, "decided": len(decisions)}
    totals |= {"aligned" if row["aligned"] else "others": row["pairs"] for row in counts}

    def fetch_pairs(limit: int | None) -> Rows[Any]:
        if show == "decided":
            # The file's order changes with each decision, which would shift pairs between pages.
            return Rows(sorted(decisions, key=_get_sort_key), decisions.columns, decisions.notes)
        return atlas.pairs_to_review(ontology, target, limit, aligned=show == "aligned")

    pairs: ListSource = LazyRows(fetch_pairs, totals[show])
    if q or status:
        rows = fetch_pairs(None)
        matching_rows = [row for row in rows if _is_matching_row(row, q, status)]
        note = f"Pairs that the filter excludes: {len(rows) - len(matching_rows):,}."
        pairs = Rows(matching_rows, rows.columns, [note, *rows.notes])
    subject = {**totals, "atlas": get_atlas_key(atlas), "predicates": list(PREDICATES)}
    return View("Candidates", subject, {"pairs": pairs})


@define_page("pair", section="candidates", live=True)
def build_pair_view(atlas: Atlas, subject: Id, object: Id) -> View:
    """Two terms side by side, each with the other terms that it may match."""
    terms = {"subject": atlas.show(subject)[0], "object": atlas.show(object)[0]}
    pair_ids = {term["id"] for term in terms.values()}
    competitors = {
        f"{side}_candidates": Rows((row for row in rows if row["id"] not in pair_ids), rows.columns)
        for side, term in terms.items()
        for rows in [atlas.candidates(term["id"])]
    }
    keys = ("id", "curie", "label", "definition", "synonyms", "parents")
    descriptions = {side: {key: dict(term)[key] for key in keys} for side, term in terms.items()}
    title = " and ".join(term["label"] or term["curie"] for term in terms.values())
    return View(title, descriptions, unpaginated=competitors)


def get_atlas_key(atlas: Atlas) -> str:
    """Return a key with which a browser tells apart the atlases that one port has served."""
    return compute_digest(str(atlas.directory.resolve()))


def compute_digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def _get_sort_key(row: Mapping[str, Any]) -> tuple[str, str, str]:
    return (row["subject_label"] or "").casefold(), row["subject_id"], row["object_id"]


def _is_matching_row(row: Mapping[str, Any], text: str, status: str) -> bool:
    """Return whether `row` has `status` and every word of `text`. A CURIE matches an OBO IRI."""
    content = " ".join(row[column] or "" for column in _SEARCHED_COLUMNS).casefold()
    words = text.casefold().split()
    return status in ("", row["status"]) and all(
        word in content or word.replace(":", "_") in content or word.replace(":", "/") in content
        for word in words
    )
