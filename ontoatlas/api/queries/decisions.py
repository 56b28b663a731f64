"""A curator's decisions on pairs of terms. They apply without a build, and builds preserve them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import DecisionRow, get_columns
from ontoatlas.model.decisions import (
    Decision,
    from_decision_table,
    merge_rejections,
    to_decision_table,
)
from ontoatlas.model.results import Corpus
from ontoatlas.pipeline.decision_file import DecisionFile, parse_decision
from ontoatlas.store.directory import DECISIONS_FILE


def list_decisions(reader: Reader) -> Rows[DecisionRow]:
    reader.read_manifest()
    file = read_decision_file(reader)
    rows = (create_decision_row(record, file.curie_by_iri) for record in file.rows)
    return Rows(rows, get_columns(DecisionRow))


def read_current_corpus(reader: Reader) -> Corpus:
    """Return the stored corpus, with the current decisions instead of those of the last build."""
    corpus = reader.read_corpus()

    def read_table(name: str) -> pa.Table:
        if name == "decisions":
            return to_decision_table(read_decisions(reader))
        return corpus.table(name)

    return replace(corpus, table=read_table)


def read_decisions(reader: Reader) -> list[Decision]:
    return list(read_decision_file(reader).decisions)


def read_decision_file(reader: Reader) -> DecisionFile:
    """Return the current decision file. It is cached and shared, so it must not be modified."""
    path = reader.directory.path / DECISIONS_FILE
    return _parse_decision_file(path, get_decisions_version(reader))


def get_decisions_version(reader: Reader) -> tuple[int, int, int] | None:
    """Return a value that changes with the decision file, or None if there is no such file."""
    with suppress(FileNotFoundError, NotADirectoryError):
        status = (reader.directory.path / DECISIONS_FILE).stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None


def get_file_rejections(reader: Reader) -> list[Decision]:
    """Return the mappings that loaded files negate and that no curator has overruled."""
    decisions, rejections = read_decisions(reader), reader.get_cached(_read_file_rejections)
    return merge_rejections(decisions, rejections)[len(decisions) :]


def describe_rejections(reader: Reader, iri: str) -> list[str]:
    """Return a note that counts the rejected pairs of the term `iri`, if it has any."""
    pairs = {
        decision.pair
        for decision in [*read_decisions(reader), *get_file_rejections(reader)]
        if iri in decision.pair and decision.is_conclusive and not decision.accepted
    }
    note = f"Pairs left out because a curator or a loaded file rejects them: {len(pairs):,}."
    return [note] if pairs else []


def has_new_decisions(reader: Reader) -> bool:
    """Return whether the decisions changed since the last build; False without a directory."""
    if not reader.generation:
        return False
    return set(read_decisions(reader)) != reader.get_cached(_read_build_decisions)


def get_updated_candidate_edges(reader: Reader) -> pa.Table | None:
    """Return the `CANDIDATE` edges under the current decisions; None if the stored ones are."""
    if not has_new_decisions(reader):
        return None
    return reader.get_cached(_create_candidate_factory)(tuple(read_decisions(reader)))


def update_candidates(
    reader: Reader, iri: str, stored_rows: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    """Return `stored_rows`, the `candidates` of the term `iri`, under the current decisions."""
    all_edges = get_updated_candidate_edges(reader)
    if all_edges is None:
        return stored_rows
    edges = all_edges.filter(pc.equal(all_edges["source"], iri)).to_pylist()
    edges.sort(
        key=lambda edge: (
            -edge["score"],
            edge["target"],
            edge["target_ontology"],
            edge["source_ontology"],
        )
    )
    terms = reader.fetch_terms({edge["target"] for edge in edges})
    return [
        {name: terms[edge["target"]][name] for name in ("id", "curie", "label", "kind")}
        | {"ontology": edge["target_ontology"]}
        | {name: edge[name] for name in ("score", "evidence", "aligned")}
        for edge in edges
        if edge["target"] in terms
    ]


def _read_file_rejections(reader: Reader) -> list[Decision]:
    snapshot = reader.get_snapshot()
    if not snapshot.has_local_table("rejections"):
        return []
    return from_decision_table(snapshot.read_local_table("rejections"))


def _read_build_decisions(reader: Reader) -> set[Decision]:
    artifact = reader.directory.read_manifest().results.artifact_by_step.get("decisions")
    if not artifact:
        return set()
    return set(from_decision_table(reader.directory.artifacts.read_table(artifact, "decisions")))


def _create_candidate_factory(reader: Reader) -> Callable[[tuple[Decision, ...]], pa.Table | None]:
    """Return a function from decisions to `CANDIDATE` edges, which caches its last result."""
    from ontoatlas.mining.alignment.alignments import Alignments

    alignments = Alignments(reader.read_corpus())
    return (
        lru_cache(1)(alignments.build_candidate_edges) if len(alignments.pairs) else lambda _: None
    )


@lru_cache(4)
def _parse_decision_file(path: Path, _version: object) -> DecisionFile:
    return DecisionFile(path)


def create_decision_row(record: dict[str, Any], curies: Mapping[str, str]) -> DecisionRow:
    decision = parse_decision(record)
    return DecisionRow(
        subject_id=record["subject_id"],
        subject_label=record["subject_label"],
        predicate_id=record["predicate_id"],
        object_id=record["object_id"],
        object_label=record["object_label"],
        status=decision.status,
        mapping_date=record["mapping_date"],
        comment=record["comment"],
        subject_curie=curies[decision.subject],
        predicate_curie=decision.predicate_curie,
        object_curie=curies[decision.object],
        author_id=decision.author_id,
        author_label=decision.author_label,
    )
