"""The graph schema, with the number of nodes and edges of each kind."""

from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types.schema import PropertyRow, SchemaRow
from ontoatlas.store.schema import EDGES, NODES
from ontoatlas.store.schema.declarations import Edge, Node, Type

_DECLARATIONS: tuple[Node | Edge, ...] = (*NODES, *EDGES)
_ID = PropertyRow(
    name="id", type=Type.STRING.value, doc="the same in every build of the same input"
)


def describe_schema(reader: Reader) -> Rows[SchemaRow]:
    counts = reader.get_cached(_count_rows_by_table)
    return Rows(_create_row(item, counts[item.table]) for item in _DECLARATIONS)


def _count_rows_by_table(reader: Reader) -> dict[str, int]:
    snapshot = reader.get_snapshot()
    return {item.table: snapshot.count_rows(item.table) for item in _DECLARATIONS}


def _create_row(declaration: Node | Edge, count: int) -> SchemaRow:
    properties = [
        PropertyRow(name=each.name, type=each.type.value, doc=each.doc)
        for each in declaration.properties
    ]
    edge = declaration if isinstance(declaration, Edge) else None
    return SchemaRow(
        kind="edge" if edge else "node",
        name=edge.type if edge else declaration.table,
        source=edge.source if edge else None,
        target=edge.target if edge else None,
        count=count,
        doc=declaration.doc,
        properties=properties if edge else [_ID, *properties],
    )
