"""Translates a validated query, or its clauses up to an aggregation, to one LadybugDB statement."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ontoatlas.cypher.analysis import (
    collect_variables,
    expand_items,
    has_aggregate,
    ignores_duplicates,
    is_aggregate,
    iter_aggregates,
)
from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.translation.expressions import (
    ITEM_TYPES,
    SCALAR_TYPES,
    Element,
    ExpressionTranslator,
    Scope,
    UntranslatableError,
    Value,
    require,
)
from ontoatlas.cypher.translation.grouping import Remainder, translate_grouping
from ontoatlas.cypher.translation.patterns import translate_match
from ontoatlas.cypher.translation.shortest_paths import rewrite_minimum_length
from ontoatlas.store.database import Statement
from ontoatlas.store.schema.declarations import Edge, Type

_MAX_SPLIT_ATTEMPTS = 3


class Translation(NamedTuple):
    text: str
    columns: list[str]
    """The names that Neo4j gives the columns."""
    constants: dict[str, Any]
    keys_by_parameter: dict[str, str]
    undirected_edges: set[Edge]
    """The translation is exact only if none of these has a self-loop."""
    repeated_edges: set[Edge]
    """The translation is exact only if no walk on these exceeds `MAX_ACYCLIC_LENGTH`."""
    remainder: Remainder | None
    """If not None, `text` returns the input of this part of the query, and `columns` is empty."""

    def bind_statement(self, parameters: Mapping[str, Any]) -> Statement:
        values = {key: parameters[name] for name, key in self.keys_by_parameter.items()}
        return self.text, self.constants | values


def translate_query(
    query: tree.Query, parameter_types: Mapping[str, Type | None]
) -> Translation | None:
    """Return the translation of `query` for parameters of `parameter_types`, or None."""
    first, *_ = clauses = query.branches[0].clauses
    if len(query.branches) > 1 or not isinstance(first, tree.Match) or first.is_optional:
        return None
    clauses = rewrite_minimum_length(clauses)
    grouping_indices = [
        index
        for index, clause in enumerate(clauses)
        if isinstance(clause, tree.Projection) and has_aggregate(clause)
    ]
    for split_index in (None, *reversed(grouping_indices[:_MAX_SPLIT_ATTEMPTS])):
        with suppress(UntranslatableError):
            return _translate_clauses(clauses, split_index, ExpressionTranslator(parameter_types))
    return None


def _translate_clauses(
    clauses: tuple[tree.Clause, ...], split_index: int | None, translator: ExpressionTranslator
) -> Translation:
    """Translate all `clauses`, or those up to the grouping of the one at `split_index`."""
    remainder = None
    lines: list[str] = []
    scope: dict[str, Value] = {}
    for index, clause in enumerate(clauses):
        match clause:
            case tree.Match():
                is_set = ignores_duplicates(clauses[index + 1 :])
                text, scope = translate_match(clause, scope, translator, is_set)
            case tree.Unwind(source, variable):
                items = translator.translate_typed(source, scope, *ITEM_TYPES)
                assert isinstance(items.type, Type)
                scope[variable] = Value(translator.create_name(), ITEM_TYPES[items.type], False)
                text = f"UNWIND {items.text} AS {scope[variable].text}"
            case tree.Projection() if index == split_index:
                text, remainder = translate_grouping(
                    clause, clauses[index + 1 :], scope, translator
                )
            case tree.Projection():
                text, scope = _translate_projection(clause, scope, translator)
            case _:
                raise UntranslatableError
        lines.append(text)
        if remainder:
            break
    return Translation(
        "\n".join(lines),
        [] if remainder else list(scope),
        translator.constants,
        translator.keys_by_parameter,
        translator.undirected_edges,
        translator.repeated_edges,
        remainder,
    )


def _translate_projection(
    projection: tree.Projection, scope: Scope, translator: ExpressionTranslator
) -> tuple[str, dict[str, Value]]:
    items = expand_items(projection, scope)
    require(not projection.has_star or projection.keyword == "WITH" or len(scope) == 1)
    require(items and len({item.expression for item in items}) == len(items))
    calls = [call for item in items for call in iter_aggregates(item)]
    # LadybugDB miscomputes an aggregate that follows a DISTINCT one.
    require(not any(call.is_distinct for call in calls[:-1]))
    columns, texts = {}, []
    for item in items:
        require(is_aggregate(item.expression) or collect_variables(item.expression))
        require(is_aggregate(item.expression) or not has_aggregate(item.expression))
        value = translator.translate_expression(item.expression, scope)
        if isinstance(value.type, Element):
            require(value.type.kind != "path" and not value.is_nullable)
            require(len(value.type.tables) == 1)
            # LadybugDB corrupts the properties of a relationship that is a grouping key.
            is_final = projection.keyword == "RETURN" and not (calls or projection.is_distinct)
            require(value.type.kind == "node" or is_final)
            if projection.keyword == "WITH":
                columns[item.name] = value
                texts.append(value.text)
                continue
        columns[item.name] = value._replace(text=translator.create_name())
        texts.append(f"{value.text} AS {columns[item.name].text}")
    text = f"{projection.keyword} {'DISTINCT ' * projection.is_distinct}{', '.join(texts)}"
    if projection.keyword == "WITH":
        # LadybugDB does not keep an order from one clause to the next.
        require(not (projection.order or projection.skip or projection.limit))
        if projection.where:
            condition = translator.translate_typed(projection.where, columns, Type.BOOLEAN)
            require(not has_aggregate(projection.where))
            text += f" WHERE {condition.text}"
        return text, columns
    sort_scope = columns if calls or projection.is_distinct else {**scope, **columns}
    if projection.order:
        keys = (_translate_sort_key(key, items, sort_scope, translator) for key in projection.order)
        text += f" ORDER BY {', '.join(keys)}"
    for keyword, row_count in (("SKIP", projection.skip), ("LIMIT", projection.limit)):
        if row_count:
            require(isinstance(row_count, tree.Literal | tree.Parameter))
            text += f" {keyword} {translator.translate_typed(row_count, {}, Type.INTEGER).text}"
    return text, columns


def _translate_sort_key(
    key: tree.SortKey, items: list[tree.Item], scope: Scope, translator: ExpressionTranslator
) -> str:
    expression = key.expression
    aliases = {item.name for item in items if item.expression != tree.Variable(item.name)}
    if not collect_variables(expression) & aliases:
        columns = (tree.Variable(item.name) for item in items if item.expression == expression)
        expression = next(columns, expression)
    require(collect_variables(expression) and not has_aggregate(expression))
    text = translator.translate_typed(expression, scope, *SCALAR_TYPES).text
    return text + " DESC" * key.is_descending
