"""Splits an aggregating clause, so that LadybugDB groups the rows and Python finishes the query."""

from typing import Any, NamedTuple

from ontoatlas.cypher.analysis import collect_variables, has_aggregate, iter_aggregates
from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.translation.expressions import (
    Element,
    ExpressionTranslator,
    Scope,
    require,
)

GROUPS_PARAMETER = "\0groups"


class Remainder(NamedTuple):
    """The part of a query that is evaluated on the groups that its translation returns."""

    query: tree.Query
    """Reads the groups from the parameter `GROUPS_PARAMETER`."""
    node_labels: dict[int, str]
    """The label of each column that holds the row index of a node."""

    def convert_groups(self, rows: list[list[Any]]) -> list[list[Any]]:
        """Return `rows` with a `Node` in place of each row index."""
        from ontoatlas.store.embedded_tables import Node

        for index, label in self.node_labels.items():
            for row in rows:
                row[index] = Node(label, row[index])
        return rows


def translate_grouping(
    projection: tree.Projection,
    later_clauses: tuple[tree.Clause, ...],
    scope: Scope,
    translator: ExpressionTranslator,
) -> tuple[str, Remainder]:
    """Return a RETURN of the grouping keys and aggregates of `projection`, and the remainder."""
    keys = [item.expression for item in projection.items if not has_aggregate(item)]
    calls = {call: None for item in projection.items for call in iter_aggregates(item)}
    # LadybugDB miscomputes an aggregate that follows a DISTINCT one.
    require(sum(call.is_distinct for call in calls) <= 1)
    require(not projection.has_star and all(map(collect_variables, keys)))
    expressions = [*dict.fromkeys(keys), *sorted(calls, key=lambda call: call.is_distinct)]
    texts, node_labels = [], {}
    for index, expression in enumerate(expressions):
        text, value_type, is_nullable = translator.translate_expression(expression, scope)
        if isinstance(value_type, Element):
            require(value_type.kind == "node" and len(value_type.tables) == 1 and not is_nullable)
            text, (node_labels[index],) = f"offset(id({text}))", value_type.tables
        texts.append(f"{text} AS {translator.create_name()}")
    query = _create_remainder_query(projection, later_clauses, expressions)
    return f"RETURN {', '.join(texts)}", Remainder(query, node_labels)


def _create_remainder_query(
    projection: tree.Projection,
    later_clauses: tuple[tree.Clause, ...],
    expressions: list[tree.Expression],
) -> tree.Query:
    """Return a query in which `projection` reads each of `expressions` from a group's columns."""
    variables = {
        each: each if isinstance(each, tree.Variable) else tree.Variable(f"\0column{index}")
        for index, each in enumerate(expressions)
    }

    def substitute_columns(node: Any) -> Any:
        if node in variables:
            return variables[node]
        # A local variable could shadow one that a grouping key uses.
        require(not isinstance(node, tree.Comprehension | tree.Reduce | tree.Subquery))
        return tree.map_children(node, substitute_columns)

    group = tree.Variable("\0group")
    items = tuple(
        tree.Item(tree.Operation("INDEX", (group, tree.create_literal(index))), variable.name)
        for index, variable in enumerate(variables.values())
    )
    clauses = (
        tree.Unwind(tree.Parameter(GROUPS_PARAMETER), group.name),
        tree.Projection("WITH", items),
        substitute_columns(projection),
        *later_clauses,
    )
    return tree.Query((tree.Branch(clauses),))
