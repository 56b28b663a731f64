"""The pairs that a curator reviews, and the SSSOM text of the results."""

from ontoatlas.api.queries.decisions import read_current_corpus, read_decision_file, read_decisions
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import ReviewPairRow, get_columns
from ontoatlas.export.destination import Destination
from ontoatlas.model.decisions import index_by_pair
from ontoatlas.model.errors import AtlasError


def list_review_pairs(
    reader: Reader, ontology: str | None, target: str | None, limit: int | None, aligned: bool
) -> Rows[ReviewPairRow]:
    rows: Rows[ReviewPairRow] = reader.run_query(
        "candidate-pairs", ontology=ontology, target=target, aligned=aligned, limit=limit
    )
    decision_by_pair = index_by_pair(read_decisions(reader))
    for row in rows:
        decision = decision_by_pair.get(frozenset((row["subject_id"], row["object_id"])))
        decision = decision and decision.orient_from(row["subject_id"])
        row["status"] = decision.status if decision else "proposed"
        row["predicate_curie"] = decision.predicate_curie if decision else None
        row["comment"] = decision.comment if decision else None
        row["author_label"] = decision.author_label if decision else None
    rows.columns = get_columns(ReviewPairRow)
    return reader.add_stage_notes(rows, "alignments")


def render_sssom(reader: Reader, kind: str) -> str:
    from ontoatlas.export.sssom import collect_mappings, format_mappings

    if kind == "decisions":
        return read_decision_file(reader).format_text()
    if kind != "mappings":
        raise AtlasError(f"kind must be mappings or decisions, got {kind!r}")
    destination = Destination(reader.directory.path)
    mappings = collect_mappings(read_current_corpus(reader), destination)
    return format_mappings(mappings, destination.notes)
