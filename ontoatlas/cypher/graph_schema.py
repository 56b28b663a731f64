"""The graph schema as a query sees it: which tables a label expression selects."""

from collections.abc import Collection
from functools import lru_cache

from ontoatlas.cypher.syntax import tree
from ontoatlas.store.database import MARKER_LABEL
from ontoatlas.store.schema import EDGES, LABELS, NODES
from ontoatlas.store.schema.declarations import Edge, Type

EDGE_TYPES = tuple(dict.fromkeys(edge.type for edge in EDGES))
PROPERTY_TYPES_BY_TABLE: dict[str, dict[str, Type]] = {
    item.table: {prop.name: prop.type for prop in item.properties} for item in EDGES
} | {
    node.table: {"id": Type.STRING} | {prop.name: prop.type for prop in node.properties}
    for node in NODES
}


def matches_labels(expression: tree.LabelExpression | None, names: Collection[str]) -> bool:
    """Return whether an element with the labels or type in `names` satisfies `expression`."""
    if expression is None:
        return True
    if isinstance(expression, tree.Label):
        return expression.name in names
    results = (matches_labels(operand, names) for operand in expression.operands)
    if expression.operator == "|":
        return any(results)
    return all(results) != (expression.operator == "!")


@lru_cache(maxsize=256)
def select_labels(expression: tree.LabelExpression | None) -> frozenset[str]:
    """Return the node labels that satisfy `expression`. Every node also has the marker label."""
    return frozenset(label for label in LABELS if matches_labels(expression, (label, MARKER_LABEL)))


@lru_cache(maxsize=256)
def select_edges(expression: tree.LabelExpression | None) -> tuple[Edge, ...]:
    return tuple(edge for edge in EDGES if matches_labels(expression, (edge.type,)))


def list_orientations(edge: Edge, direction: int) -> list[tuple[str, str, bool]]:
    """Return each (near label, far label, is outgoing) by which `direction` traverses `edge`."""
    outgoing, incoming = (edge.source, edge.target, True), (edge.target, edge.source, False)
    return {1: [outgoing], -1: [incoming], 0: [outgoing, incoming]}[direction]
