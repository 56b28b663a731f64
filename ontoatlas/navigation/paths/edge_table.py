"""Collects the traversable edges from the graph's tables into one table."""

from collections.abc import Callable, Iterable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.model.decisions import Decision
from ontoatlas.navigation.paths.relations import RELATION_BY_PREDICATE

EDGES = pa.schema(
    [
        *((name, pa.string()) for name in ("source", "target", "relation", "ontology")),
        *((name, pa.string()) for name in ("property", "quantifier")),
        ("cardinality", pa.int64()),
        ("score", pa.float64()),
        ("inferred", pa.bool_()),
        ("evidence", pa.list_(pa.string())),
    ]
)
_RELATION_BY_EDGE_TYPE = {
    "SUBPROPERTY_OF": "subproperty_of",
    "INSTANCE_OF": "instance_of",
    "EQUIVALENT_TO": "equivalent_to",
    "HAS_DOMAIN": "domain",
    "HAS_RANGE": "range",
    "REFERS_TO": "xref",
}

type TableReader = Callable[[str, Sequence[str]], pa.Table]


def read_stored_edges(read_table: TableReader) -> pa.Table:
    """Return every traversable edge, with the columns of `EDGES`."""

    def read_edges(edge_type: str, *columns: str) -> pa.Table:
        return read_table(f"Term-{edge_type}-Term", ("source", "target", *columns))

    related = read_edges("RELATED", "ontology", "property", "quantifier", "cardinality")
    is_prohibition = (pc.field("cardinality") == 0) & (pc.field("quantifier") != "min")
    mappings = read_edges("MAPS_TO", "ontology", "predicate", "confidence")
    mappings = mappings.rename_columns({"confidence": "score"})
    relations = [RELATION_BY_PREDICATE.get(p, "related_match") for p in mappings[3].to_pylist()]
    edge_tables = [
        _add_relation_column("subclass_of", read_edges("SUBCLASS_OF", "ontology", "inferred")),
        *(
            _add_relation_column(name, read_edges(kind, "ontology"))
            for kind, name in _RELATION_BY_EDGE_TYPE.items()
        ),
        _add_relation_column(
            "restriction", related.filter(is_prohibition.is_null() | ~is_prohibition)
        ),
        mappings.append_column("relation", pa.array(relations, pa.string())),
        _select_aligned_edges(read_edges("CANDIDATE", "score", "aligned", "evidence")),
    ]
    return _concat_edge_tables(edge_tables)


def apply_decisions(
    stored: pa.Table, decisions: Iterable[Decision], candidates: pa.Table | None
) -> pa.Table:
    """Return `stored` with its curated and candidate edges replaced by `decisions` and
    `candidates`.
    """
    accepted = [
        {
            "source": decision.subject,
            "target": decision.object,
            "relation": RELATION_BY_PREDICATE.get(decision.predicate_curie, "related_match"),
            "ontology": "",
            "score": decision.confidence,
        }
        for decision in decisions
        if decision.accepted
    ]
    stated_edges = stored.filter(
        (pc.field("ontology") != "") & (pc.field("relation") != "candidate")
    )
    edge_tables = [stated_edges, pa.Table.from_pylist(accepted, EDGES)]
    return _concat_edge_tables(
        edge_tables + ([] if candidates is None else [_select_aligned_edges(candidates)])
    )


def _select_aligned_edges(candidates: pa.Table) -> pa.Table:
    aligned = candidates.filter(candidates["aligned"]).select(
        ["source", "target", "score", "evidence"]
    )
    return _add_relation_column("candidate", aligned)


def _concat_edge_tables(edge_tables: Sequence[pa.Table]) -> pa.Table:
    """Concatenate `edge_tables`, filling the columns of `EDGES` that a table lacks with nulls."""
    tables = [EDGES.empty_table(), *edge_tables]
    return pa.concat_tables(tables, promote_options="default").select(EDGES.names)


def _add_relation_column(relation: str, edges: pa.Table) -> pa.Table:
    return edges.append_column("relation", pa.repeat(relation, len(edges)))
