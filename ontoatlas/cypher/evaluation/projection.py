"""Compiles WITH and RETURN: grouping, DISTINCT, ORDER BY, SKIP, LIMIT and WHERE."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from typing import Any

from ontoatlas.cypher.analysis import expand_items, has_aggregate, iter_aggregates
from ontoatlas.cypher.evaluation.aggregates import AGGREGATES
from ontoatlas.cypher.evaluation.expressions import (
    VALUE_ERRORS,
    Context,
    Scope,
    compile_condition,
    compile_expression,
    locate_error,
    validate_argument_count,
)
from ontoatlas.cypher.evaluation.values import Row, get_grouping_key, get_sort_key
from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.syntax.errors import create_error

type Stage = Callable[[Iterable[Row], Row], Iterable[Row]]
"""A clause: takes its input rows and the row that its query started with."""


def compile_projection(
    projection: tree.Projection, scope: Scope, context: Context
) -> tuple[Stage, list[str]]:
    """Return the stage of `projection` and its columns. Its rows keep their other variables."""
    items = expand_items(projection, scope)
    columns = [item.name for item in items]
    evaluators = [
        (item.name, compile_expression(item.expression, scope, context)) for item in items
    ]
    group_rows = _compile_grouping(items, scope, context) if has_aggregate(projection) else None
    output_scope = scope.union(columns)
    sort_rows = _compile_sort(projection.order, output_scope, context)
    condition = projection.where and compile_condition(projection.where, output_scope, context)
    skip = _evaluate_row_count(projection.skip, context) or 0
    limit = _evaluate_row_count(projection.limit, context)

    def project_rows(rows: Iterable[Row], initial_row: Row) -> Iterable[Row]:
        if group_rows:
            rows = group_rows(rows, initial_row)
        rows = (row | {name: evaluate(row) for name, evaluate in evaluators} for row in rows)
        if projection.is_distinct:
            rows = iter_distinct(rows, lambda row: [row[name] for name in columns])
        if projection.order:
            rows = sort_rows(rows)
        rows = islice(islice(rows, skip, None), limit)
        return filter(condition, rows) if condition else rows

    return project_rows, columns


def iter_distinct[Item](items: Iterable[Item], get_value: Callable[[Item], Any]) -> Iterator[Item]:
    keys = set()
    for item in items:
        if (key := get_grouping_key(get_value(item))) not in keys:
            keys.add(key)
            yield item


def _evaluate_row_count(expression: tree.Expression | None, context: Context) -> int | None:
    if expression is None:
        return None
    value = compile_expression(expression, frozenset(), context)({})
    if type(value) is not int or value < 0:
        message = f"SKIP and LIMIT take an integer of 0 or more, got {value!r}"
        raise create_error(expression.position, message)
    return value


def _compile_sort(
    order: tuple[tree.SortKey, ...], scope: Scope, context: Context
) -> Callable[[Iterable[Row]], Iterator[Row]]:
    evaluators = [(key, compile_expression(key.expression, scope, context)) for key in order]

    def sort_rows(rows: Iterable[Row]) -> Iterator[Row]:
        result = list(rows)
        for key, evaluate in reversed(evaluators):
            try:
                result.sort(key=lambda row: get_sort_key(evaluate(row)), reverse=key.is_descending)
            except VALUE_ERRORS as error:
                raise locate_error(error, key.expression) from None
        yield from result

    return sort_rows


def _compile_grouping(items: list[tree.Item], scope: Scope, context: Context) -> Stage:
    """Return a stage that yields each group's first row, with the result of each aggregate call."""
    keys = [
        compile_expression(item.expression, scope, context)
        for item in items
        if not has_aggregate(item)
    ]
    calls = list(dict.fromkeys(call for item in items for call in iter_aggregates(item)))
    for call in calls:
        argument_count = 2 if call.name.startswith("percentile") else 1
        validate_argument_count(call, argument_count - (call.name == "count"), argument_count)
    arguments = [
        [compile_expression(each, scope, context) for each in call.arguments] for call in calls
    ]
    value_evaluators = [(index, each[0]) for index, each in enumerate(arguments) if each]

    def compute_result(index: int, group: _Group) -> Any:
        call, values = calls[index], group.values_by_call[index]
        if not call.arguments:
            return group.row_count
        if call.is_distinct:
            values = list(iter_distinct(values, lambda value: value))
        options = [each(group.first_row) if values else None for each in arguments[index][1:]]
        try:
            return AGGREGATES[call.name](values, *options)
        except VALUE_ERRORS as error:
            raise locate_error(error, call) from None

    def group_rows(rows: Iterable[Row], initial_row: Row) -> Iterator[Row]:
        groups: dict[Hashable, _Group] = {}
        for row in rows:
            key = tuple([get_grouping_key(evaluate(row)) for evaluate in keys])
            if (group := groups.get(key)) is None:
                group = groups[key] = _Group(row, len(calls))
            group.row_count += 1
            for index, evaluate in value_evaluators:
                if (value := evaluate(row)) is not None:
                    group.values_by_call[index].append(value)
        if not (groups or keys):
            groups[()] = _Group(initial_row, len(calls))
        for group in groups.values():
            results = {call: compute_result(index, group) for index, call in enumerate(calls)}
            yield group.first_row | results

    return group_rows


class _Group:
    def __init__(self, first_row: Row, call_count: int) -> None:
        self.first_row = first_row
        self.row_count = 0
        self.values_by_call: list[list[Any]] = [[] for _ in range(call_count)]
