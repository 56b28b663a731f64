"""Converts named graphs and query results to networkx and rdflib graphs."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from ontoatlas.api.errors import NotFoundError, format_suggestion
from ontoatlas.api.export import describe_missing_stages, select_corpus
from ontoatlas.api.reading.diagrams import (
    find_edge_label_column,
    find_endpoint_columns,
    orient_endpoints,
)
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.subgraph import has_elements, read_subgraph
from ontoatlas.cypher import list_query_names
from ontoatlas.export import Destination
from ontoatlas.export.property_graph import PropertyGraph, read_property_graph
from ontoatlas.model.errors import AtlasError
from ontoatlas.store.database import select_public_properties
from ontoatlas.store.schema import EDGES

if TYPE_CHECKING:
    import networkx
    import rdflib

_TERM_EDGE_TYPES = {edge.type for edge in EDGES if edge.source == edge.target == "Term"}
# The types of the edges between terms in each named graph; None selects the complete graph.
_EDGE_TYPES_BY_GRAPH = {
    "atlas": None,
    "terms": _TERM_EDGE_TYPES - {"CANDIDATE", "ASSOCIATED_WITH"},
    "hierarchy": {"SUBCLASS_OF", "SUBPROPERTY_OF", "INSTANCE_OF"},
    "mappings": {"MAPS_TO", "CANDIDATE"},
}
_RESULT_IRI = "urn:ontoatlas:result"
_IRI = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|^`\\]*')


class _EdgeList(NamedTuple):
    """A result in which each row is an edge."""

    rows: Rows[Any]
    endpoint_columns: tuple[str, str]

    def collect_nodes(self) -> dict[str, dict[str, str]]:
        """Return each endpoint, with its attributes from columns such as `source_label`."""
        nodes: dict[str, dict[str, str]] = {}
        for row, endpoint in product(self.rows, self.endpoint_columns):
            if row[endpoint] is not None:
                columns = _map_attribute_columns(endpoint)
                values = {name: row[column] for column, name in columns.items() if row.get(column)}
                nodes.setdefault(row[endpoint], {}).update(values)
        return nodes

    def iter_edges(self) -> Iterator[tuple[str, str, dict[str, Any]]]:
        """Yield the source, target and remaining columns of each row that has both endpoints."""
        node_columns = {
            column
            for endpoint in self.endpoint_columns
            for column in (endpoint, *_map_attribute_columns(endpoint))
        }
        for row in self.rows:
            source, target = (row[name] for name in orient_endpoints(row, self.endpoint_columns))
            if source is not None and target is not None:
                yield source, target, {key: row[key] for key in row if key not in node_columns}


def _map_attribute_columns(endpoint_column: str) -> dict[str, str]:
    """Return the node attribute of each column that describes the node in `endpoint_column`."""
    return {f"{endpoint_column.removesuffix('_id')}_{name}": name for name in ("label", "curie")}


def build_networkx_graph(
    reader: Reader, source: str | Rows[Any], parameters: Mapping[str, Any]
) -> networkx.MultiDiGraph:
    import networkx

    graph, notes = _read_graph(reader, source, parameters)
    result: networkx.MultiDiGraph = networkx.MultiDiGraph(notes=notes)
    if isinstance(graph, _EdgeList):
        result.add_nodes_from(graph.collect_nodes().items())
        result.add_edges_from(graph.iter_edges())
        return result
    for label, nodes in graph.nodes.items():
        result.add_nodes_from(
            (
                _format_node_key(label, node["id"]),
                {"_label": label, **select_public_properties(node)},
            )
            for node in nodes.to_pylist()
        )
    for table in graph.edges:
        result.add_edges_from(
            (
                _format_node_key(table.source, edge.pop("source")),
                _format_node_key(table.target, edge.pop("target")),
                {"_type": table.type, **select_public_properties(edge)},
            )
            for edge in table.rows.to_pylist()
        )
    return result


def build_rdflib_graph(
    reader: Reader, source: str | Rows[Any], parameters: Mapping[str, Any]
) -> rdflib.Graph:
    from rdflib import RDFS, Graph, Literal, URIRef

    from ontoatlas.export.rdf import format_turtle

    graph, notes = _read_graph(reader, source, parameters)
    result = Graph()
    if isinstance(graph, _EdgeList):
        _add_edge_triples(result, graph)
    else:
        result.parse(data=format_turtle(graph), format="turtle")
    for note in notes:
        result.add((URIRef(_RESULT_IRI), RDFS.comment, Literal(note)))
    return result


def _read_graph(
    reader: Reader, source: str | Rows[Any], parameters: Mapping[str, Any]
) -> tuple[PropertyGraph | _EdgeList, list[str]]:
    """Return the graph of `source`, and notes on what it omits."""
    if not isinstance(source, str):
        if parameters:
            raise AtlasError(f"rows take no parameters, got {', '.join(parameters)}")
        return _convert_rows(reader, source if isinstance(source, Rows) else Rows(source))
    name = source.strip()
    if name in _EDGE_TYPES_BY_GRAPH:
        return _read_named_graph(reader, name, parameters)
    if re.fullmatch(r"[\w-]*", name) and name not in list_query_names():
        suggestion = format_suggestion(name, [*_EDGE_TYPES_BY_GRAPH, *list_query_names()])
        raise NotFoundError(
            f"there is no graph or query named {name!r}{suggestion}; "
            f"the graphs are {', '.join(_EDGE_TYPES_BY_GRAPH)}"
        )
    return _convert_rows(reader, reader.run_query(source, **parameters))


def _read_named_graph(
    reader: Reader, name: str, parameters: Mapping[str, Any]
) -> tuple[PropertyGraph, list[str]]:
    if unknown := sorted(set(parameters) - {"ontology"}):
        raise AtlasError(f"the graph {name} has no parameter {unknown[0]!r}; it takes ontology")
    corpus = select_corpus(reader, parameters.get("ontology"))
    # Its notes count what `ontology` deselects from the complete graph, so they are not used.
    graph = read_property_graph(corpus, Destination(Path()))
    notes = []
    if name in ("atlas", "mappings"):
        notes = describe_missing_stages(reader.read_manifest(), corpus.ids)
    edge_types = _EDGE_TYPES_BY_GRAPH[name]
    if edge_types is None:
        return graph, notes
    edges = [
        table
        for table in graph.edges
        if table.type in edge_types and table.source == table.target == "Term"
    ]
    return PropertyGraph({"Term": graph.nodes["Term"]}, edges), notes


def _convert_rows(reader: Reader, rows: Rows[Any]) -> tuple[PropertyGraph | _EdgeList, list[str]]:
    element_columns = {
        column for row in rows for column, value in row.items() if has_elements(value)
    }
    if element_columns:
        graph, ambiguity_notes = read_subgraph(reader, rows)
        notes = [*rows.notes, *ambiguity_notes]
        if omitted := [column for column in rows.columns if column not in element_columns]:
            notes.append(f"Columns left out, as they have no node or edge: {', '.join(omitted)}.")
        return graph, notes
    if endpoint_columns := find_endpoint_columns(rows.columns):
        values = (row[column] for row in rows for column in endpoint_columns)
        if all(isinstance(value, str | None) for value in values):
            edge_list, notes = _EdgeList(rows, endpoint_columns), list(rows.notes)
            if count := len(rows) - sum(1 for _ in edge_list.iter_edges()):
                notes.append(f"Rows that give no edge, as an endpoint is null: {count:,}.")
            return edge_list, notes
    if not rows:
        return PropertyGraph({}, []), list(rows.notes)
    raise AtlasError(
        f"the columns {', '.join(rows.columns)} are not a graph; return nodes and edges, as in "
        "RETURN a, edge, b, or strings in the columns source and target"
    )


def _format_node_key(label: str, node_id: str) -> str:
    """Return a key that is unique across labels, which `node_id` alone is not."""
    return node_id if label == "Term" else f"{label}:{node_id}"


def _add_edge_triples(graph: rdflib.Graph, edge_list: _EdgeList) -> None:
    """Add to `graph` a triple for each edge, and an `rdf:Statement` with its other columns."""
    from rdflib import RDF, BNode, Literal, URIRef

    from ontoatlas.export.rdf import format_predicate_iri

    def to_resource(name: str) -> URIRef:
        return URIRef(name if _IRI.fullmatch(name) else f"urn:ontoatlas:node:{quote(name)}")

    def to_predicate(name: str) -> URIRef:
        return URIRef(name if _IRI.fullmatch(name) else format_predicate_iri(quote(name)))

    for node, attributes in edge_list.collect_nodes().items():
        for name, value in attributes.items():
            graph.add((to_resource(node), to_predicate(name), Literal(value)))
    label_column = find_edge_label_column(edge_list.rows.columns)
    for source, target, attributes in edge_list.iter_edges():
        predicate = to_predicate(str(attributes.pop(label_column, None) or "edge"))
        graph.add((to_resource(source), predicate, to_resource(target)))
        if not attributes:
            continue
        statement = BNode()
        graph.add((statement, RDF.type, RDF.Statement))
        graph.add((statement, RDF.subject, to_resource(source)))
        graph.add((statement, RDF.predicate, predicate))
        graph.add((statement, RDF.object, to_resource(target)))
        for column, value in attributes.items():
            for item in value if isinstance(value, list) else [value]:
                if item is not None:
                    literal = Literal(json.dumps(item) if isinstance(item, dict | list) else item)
                    graph.add((statement, URIRef(format_predicate_iri(quote(column))), literal))
