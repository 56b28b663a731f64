"""Regularities: clusters of terms with similar usage, and their generalised axioms."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, cast

from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import (
    AxiomRow,
    KeywordMeasuresRow,
    KeywordTermRow,
    RegularityRow,
    TermClusterRow,
    TermRegularityRow,
    UniformityRow,
    get_columns,
)

if TYPE_CHECKING:
    from ontoatlas.mining.regularities.keyword import KeywordMeasures, Target

_STAGE = "regularities"


def list_regularities(
    reader: Reader, ontology: str | None, limit: int | None
) -> Rows[RegularityRow]:
    rows = reader.run_query("regularities", ontology=ontology, limit=limit)
    return reader.add_stage_notes(rows, _STAGE, ontology)


def list_term_regularities(
    reader: Reader, term: str, ontology: str | None, limit: int | None
) -> Rows[TermRegularityRow]:
    rows = reader.run_query("term-regularities", term=term, ontology=ontology, limit=limit)
    return reader.add_stage_notes(rows, _STAGE, ontology)


def list_instantiations(reader: Reader, regularity: str) -> Rows[AxiomRow]:
    """Return the statements of `regularity`. Annotations are not nodes, so they are recomputed."""
    rows: Rows[AxiomRow] = reader.run_query("regularity-axioms", regularity=regularity)
    if rows:
        return rows
    from ontoatlas.mining.regularities.stored import load_stored_regularities, render_instantiations

    ontology = regularity.rsplit("/", 2)[0]
    stored = reader.get_snapshot().get_cached(
        (load_stored_regularities, ontology),
        partial(load_stored_regularities, reader.read_corpus(), ontology),
    )
    statements = render_instantiations(stored, regularity) if stored else []
    return Rows((AxiomRow(id=id_, text=text) for id_, text in statements), rows.columns)


def list_term_clusters(
    reader: Reader, ontology: str | None, limit: int | None
) -> Rows[TermClusterRow]:
    rows = reader.run_query("term-clusters", ontology=ontology, limit=limit)
    return reader.add_stage_notes(rows, _STAGE, ontology)


def list_uniformity(reader: Reader, ontology: str | None, limit: int | None) -> Rows[UniformityRow]:
    rows = reader.run_query("uniformity", ontology=ontology, limit=limit)
    return reader.add_stage_notes(rows, _STAGE, ontology)


def list_keyword_terms(
    reader: Reader, keyword: str, ontology: str | None, limit: int | None, qualifier: str | None
) -> Rows[KeywordTermRow]:
    rows: Rows[KeywordTermRow] = Rows(columns=get_columns(KeywordTermRow))
    for name, measures, targets in _iter_keyword_analyses(reader, keyword, ontology, qualifier):
        rows += [cast(KeywordTermRow, {"ontology": name} | asdict(target)) for target in targets]
        rows.notes.append(f"{name}: {_format_measures(measures, keyword)}")
    return _add_keyword_notes(reader, rows, keyword, ontology).truncate(limit, "terms")


def list_keyword_measures(
    reader: Reader, keyword: str, ontology: str | None, qualifier: str | None
) -> Rows[KeywordMeasuresRow]:
    rows: Rows[KeywordMeasuresRow] = Rows(columns=get_columns(KeywordMeasuresRow))
    for name, measures, _ in _iter_keyword_analyses(reader, keyword, ontology, qualifier):
        rows.append(cast(KeywordMeasuresRow, {"ontology": name} | asdict(measures)))
    return _add_keyword_notes(reader, rows, keyword, ontology)


def _iter_keyword_analyses(
    reader: Reader, keyword: str, ontology: str | None, qualifier: str | None
) -> Iterator[tuple[str, KeywordMeasures, list[Target]]]:
    """Yield the id, measures and target terms of each ontology with `keyword` in a label."""
    from ontoatlas.mining.regularities.keyword import analyse_keyword, find_target_terms
    from ontoatlas.mining.regularities.stored import load_stored_regularities

    qualifier_iri = reader.resolve_term(qualifier) if qualifier else None
    corpus = reader.read_corpus()
    # Without the cache, the cluster tables of all ontologies are read again for each one.
    corpus = replace(corpus, table=cache(corpus.table))
    for name in (row["ontology"] for row in reader.run_query("uniformity", ontology=ontology)):
        if find_target_terms(corpus.ontology(name), keyword):
            inspection = load_stored_regularities(corpus, name)
            assert inspection
            yield name, *analyse_keyword(inspection, keyword, qualifier_iri)


def _add_keyword_notes[Row: Mapping[str, Any]](
    reader: Reader, rows: Rows[Row], keyword: str, ontology: str | None
) -> Rows[Row]:
    """Add the stage's notes to `rows`, or the reason why `rows` is empty."""
    if rows:
        return reader.add_stage_notes(rows, _STAGE, ontology)
    if not rows.notes:
        uniformity = list_uniformity(reader, ontology, None)
        rows.notes += [f"No term has {keyword!r} in its label."] if uniformity else uniformity.notes
    return rows


def _format_measures(measures: KeywordMeasures, keyword: str) -> str:
    counts = (
        f"terms with {keyword!r} in their labels: {measures.terms:,}; clusters that hold them: "
        f"{measures.clusters:,}; in none: {measures.unclustered:,}."
    )
    if not measures.qualifier:
        return f"{counts} Their axioms have no qualifier in common."
    return (
        f"{counts} The qualifier {measures.qualifier_label!r} is stated by {measures.stated:,}, "
        f"inherited by {measures.inherited:,} and missing from {measures.missing:,}."
    )
