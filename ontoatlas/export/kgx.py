"""Terms and the relations between them in KGX's TSV format, with Biolink's vocabulary."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b
from typing import Any, NamedTuple
from uuid import UUID

import pyarrow.compute as pc

from ontoatlas.export.destination import Destination
from ontoatlas.export.property_graph import read_property_graph
from ontoatlas.model.parthood import find_part_of_properties
from ontoatlas.model.results import Corpus

type Row = dict[str, Any]

_NODE_COLUMNS = (
    *("id", "category", "name", "description", "synonym", "xref", "iri", "deprecated"),
    "provided_by",
)
_EDGE_COLUMNS = (
    *("id", "subject", "predicate", "object", "relation", "primary_knowledge_source"),
    *("knowledge_level", "agent_type"),
)
_CATEGORY_BY_PREFIX = {
    "CHEBI": "ChemicalEntity",
    "CL": "Cell",
    "DOID": "Disease",
    "EMAPA": "AnatomicalEntity",
    "FMA": "AnatomicalEntity",
    "HP": "PhenotypicFeature",
    "MA": "AnatomicalEntity",
    "MONDO": "Disease",
    "MP": "PhenotypicFeature",
    "NCBITaxon": "OrganismTaxon",
    "PR": "Protein",
    "UBERON": "AnatomicalEntity",
    "WBPhenotype": "PhenotypicFeature",
    "ZFA": "AnatomicalEntity",
    "ZP": "PhenotypicFeature",
}
_PREDICATE_BY_RELATION = {
    "BFO:0000050": "part_of",
    "BFO:0000051": "has_part",
    "BFO:0000062": "preceded_by",
    "BFO:0000063": "precedes",
    "BFO:0000066": "occurs_in",
    "RO:0000056": "participates_in",
    "RO:0000057": "has_participant",
    "RO:0001025": "located_in",
    "RO:0002131": "overlaps",
    "RO:0002162": "in_taxon",
    "RO:0002200": "has_phenotype",
    "RO:0002202": "develops_from",
    "RO:0002211": "regulates",
    "RO:0002212": "regulates",
    "RO:0002213": "regulates",
    "RO:0002215": "capable_of",
    "RO:0002233": "has_input",
    "RO:0002234": "has_output",
    "owl:equivalentClass": "same_as",
    "owl:sameAs": "same_as",
    "rdfs:subClassOf": "subclass_of",
    "skos:broadMatch": "broad_match",
    "skos:closeMatch": "close_match",
    "skos:exactMatch": "exact_match",
    "skos:narrowMatch": "narrow_match",
}
_RELATION_BY_EDGE_TYPE = {
    "SUBCLASS_OF": "rdfs:subClassOf",
    "SUBPROPERTY_OF": "rdfs:subPropertyOf",
    "EQUIVALENT_TO": "owl:equivalentClass",
    "INSTANCE_OF": "rdf:type",
    "REPLACED_BY": "IAO:0100001",
}
# KGX's reader has no quoting, so these characters cannot be in a cell or a list item.
_CELL_TRANSLATION = str.maketrans("\t\n\r", "   ")
_LIST_SEPARATOR = "|"


class _Provenance(NamedTuple):
    knowledge_level: str
    agent_type: str


_ASSERTED = _Provenance("knowledge_assertion", "manual_agent")
_ENTAILED = _Provenance("logical_entailment", "automated_agent")
_PREDICTED = _Provenance("prediction", "automated_agent")


def write_kgx(corpus: Corpus, destination: Destination) -> None:
    graph = read_property_graph(corpus, destination)
    terms = graph.nodes["Term"].to_pylist()
    curie_counts = Counter(term["curie"] for term in terms)
    id_by_iri = {
        term["id"]: term["curie"] if curie_counts[term["curie"]] == 1 else term["id"]
        for term in terms
    }
    destination.note_count(
        "Terms whose id is their IRI, because their CURIE is ambiguous",
        sum(count for count in curie_counts.values() if count > 1),
    )
    edges_by_type = {
        table.type: table.rows
        for table in graph.edges
        if table.target == "Term" and table.source in ("Term", "Ontology")
    }
    edges_by_type["CANDIDATE"] = edges_by_type["CANDIDATE"].filter(
        pc.field("aligned") & (pc.field("source") < pc.field("target"))
    )
    providers: dict[str, list[str]] = {}
    for edge_type in ("DEFINES", "MENTIONS"):
        for edge in edges_by_type[edge_type].to_pylist():
            providers.setdefault(edge["target"], []).append(edge["source"])

    counts = Counter[str]()
    part_of_iris = {
        iri for ontology in corpus for iri in find_part_of_properties(ontology).to_pylist()
    }
    nodes = (_create_node(term, id_by_iri[term["id"]], providers) for term in terms)
    rows_by_type = {
        edge_type: edges_by_type[edge_type].to_pylist()
        for edge_type in (*_RELATION_BY_EDGE_TYPE, "RELATED", "MAPS_TO", "CANDIDATE")
    }
    edges = {
        edge["id"]: edge for edge in _iter_edges(rows_by_type, id_by_iri, part_of_iris, counts)
    }
    files: dict[str, str | bytes] = {
        "nodes.tsv": _format_rows(nodes, _NODE_COLUMNS, counts),
        "edges.tsv": _format_rows(edges.values(), _EDGE_COLUMNS, counts),
    }
    counts["Disjointness edges omitted"] = len(edges_by_type["DISJOINT_WITH"])
    counts["Nodes omitted that are not terms (graphml has them)"] = graph.node_count - len(terms)
    for description, count in counts.items():
        destination.note_count(description, count)
    destination.write_directory(files, "kgx")


def _create_node(term: Row, node_id: str, providers: Mapping[str, list[str]]) -> Row:
    is_class = term["kind"] == "class"
    category = _CATEGORY_BY_PREFIX.get(node_id.partition(":")[0]) if is_class else None
    return {
        "id": node_id,
        "category": f"biolink:{category or 'NamedThing'}",
        "name": term["label"],
        "description": term["definition"],
        "synonym": term["synonyms"],
        "xref": term["xrefs"],
        "iri": term["id"],
        "deprecated": "true" if term["obsolete"] else None,
        "provided_by": providers.get(term["id"], [])[:1],
    }


def _iter_edges(
    rows_by_type: Mapping[str, list[Row]],
    id_by_iri: Mapping[str, str],
    part_of_iris: set[str],
    counts: Counter[str],
) -> Iterator[Row]:
    """Yield the KGX edges, and add to `counts` the rows that cannot be one."""

    def create_edge(row: Row, relation: str, provenance: _Provenance, predicate: str = "") -> Row:
        edge = {
            "subject": id_by_iri[row["source"]],
            "predicate": "biolink:"
            + (predicate or _PREDICATE_BY_RELATION.get(relation, "related_to")),
            "object": id_by_iri[row["target"]],
            "relation": relation,
            "primary_knowledge_source": row.get("ontology") or "ontoatlas",
            **provenance._asdict(),
        }
        digest = blake2b("\0".join(edge.values()).encode(), digest_size=16).digest()
        return {"id": UUID(bytes=digest, version=8).urn, **edge}

    for edge_type, relation in _RELATION_BY_EDGE_TYPE.items():
        for row in rows_by_type[edge_type]:
            yield create_edge(row, relation, _ENTAILED if row.get("inferred") else _ASSERTED)
    for row in rows_by_type["RELATED"]:
        if row["quantifier"] in ("only", "max") or row["cardinality"] == 0:
            counts["Restrictions omitted that imply no relation (`only`, `max`, 0)"] += 1
        else:
            is_part_of = row["property"] in part_of_iris
            relation = id_by_iri.get(row["property"], row["property"])
            yield create_edge(row, relation, _ASSERTED, "part_of" if is_part_of else "")
    for row in rows_by_type["MAPS_TO"]:
        yield create_edge(row, row["predicate"], _ASSERTED)
    for row in rows_by_type["CANDIDATE"]:
        yield create_edge(row, row.get("predicate") or "skos:exactMatch", _PREDICTED)


def _format_rows(rows: Iterable[Row], columns: tuple[str, ...], counts: Counter[str]) -> str:
    """Return `rows` as TSV, and add to `counts` the cells whose text had to change."""

    def format_cell(value: str | list[str] | None) -> str:
        if not value:
            return ""
        if isinstance(value, list):
            original = _LIST_SEPARATOR.join(value)
            text = _LIST_SEPARATOR.join(item.replace(_LIST_SEPARATOR, " ") for item in value)
        else:
            original = text = value
        if not text.isprintable():
            text = text.translate(_CELL_TRANSLATION)
        if text != original:
            counts["Cells in which a tab, a line break or a list item's `|` became a space"] += 1
        return text

    lines = ["\t".join([format_cell(row[column]) for column in columns]) for row in rows]
    return "\n".join(["\t".join(columns), *lines, ""])
