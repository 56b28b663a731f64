"""Reads the properties of nodes, relationships and maps, and converts values for a result."""

from typing import Any

from ontoatlas.cypher.evaluation.values import Path, require_type
from ontoatlas.cypher.graph_schema import PROPERTY_TYPES_BY_TABLE
from ontoatlas.store.database import interleave_path, select_public_properties
from ontoatlas.store.embedded_tables import GraphTables, Node, Relationship, get_edge_declaration


def get_property(tables: GraphTables, subject: Any, key: str) -> Any:
    if type(subject) is Node or type(subject) is Relationship:
        table, row = subject
        return tables.get_column(table, key)[row] if key in PROPERTY_TYPES_BY_TABLE[table] else None
    return None if require_type(subject, dict, Node, Relationship) is None else subject.get(key)


def get_properties(tables: GraphTables, subject: Any) -> dict[str, Any]:
    if type(require_type(subject, dict, Node, Relationship)) is dict:
        return dict(subject)
    keys = PROPERTY_TYPES_BY_TABLE[subject.table]
    return select_public_properties({key: get_property(tables, subject, key) for key in keys})


def get_subscript(tables: GraphTables, subject: Any, index: Any) -> Any:
    if subject is None or index is None:
        return None
    if type(subject) is list:
        return subject[index] if -len(subject) <= require_type(index, int) < len(subject) else None
    require_type(subject, list, dict, Node, Relationship)
    return get_property(tables, subject, require_type(index, str))


def export_value(tables: GraphTables, value: Any) -> Any:
    """Return a copy of `value` in the form that `QueryResult` documents."""
    match value:
        case Node():
            return export_value(tables, {"_label": value.table, **get_properties(tables, value)})
        case Relationship():
            edge_type = get_edge_declaration(value.table).type
            return export_value(tables, {"_type": edge_type, **get_properties(tables, value)})
        case Path():
            return export_value(tables, interleave_path(*value))
        case list():
            return [export_value(tables, item) for item in value]
        case dict():
            return {key: export_value(tables, item) for key, item in value.items()}
    return value
