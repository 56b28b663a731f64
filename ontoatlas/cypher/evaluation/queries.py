"""Compiles a validated query to a pipeline of clauses, and runs it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from ontoatlas.cypher.analysis import ignores_duplicates
from ontoatlas.cypher.evaluation.elements import export_value
from ontoatlas.cypher.evaluation.expressions import Context, Scope, compile_expression
from ontoatlas.cypher.evaluation.matching import compile_match
from ontoatlas.cypher.evaluation.projection import Stage, compile_projection, iter_distinct
from ontoatlas.cypher.evaluation.values import Row
from ontoatlas.cypher.match_graph import is_generated
from ontoatlas.cypher.syntax import tree
from ontoatlas.store.database import QueryResult
from ontoatlas.store.embedded_tables import GraphTables

type Runner = Callable[[Row], Iterator[list[Any]]]
"""Takes the row of outer variables, and yields the values of each result row."""


def evaluate_query(
    query: tree.Query, parameters: Mapping[str, Any], tables: GraphTables, max_rows: int | None
) -> QueryResult:
    context = Context(tables, parameters, _compile_subquery)
    run_query, columns = _compile_query(query, frozenset(), frozenset(), context)
    rows = islice(run_query({}), max_rows)
    return QueryResult(columns, [export_value(tables, values) for values in rows])


def _compile_query(
    query: tree.Query, scope: Scope, imports: Scope, context: Context, is_test: bool = False
) -> tuple[Runner, list[str]]:
    """Return the runner and the columns of `query`. A leading WITH can read `scope`; `imports`
    are visible throughout. If `is_test`, only the existence of a row matters.
    """
    branches = [
        _compile_branch(branch, scope, imports, context, is_test or query.is_distinct)
        for branch in query.branches
    ]
    columns = branches[0][1]

    def run_query(outer_row: Row) -> Iterator[list[Any]]:
        for stages, _ in branches:
            rows: Iterable[Row] = (outer_row,)
            for stage in stages:
                rows = stage(rows, outer_row)
            for row in rows:
                yield [row[name] for name in columns]

    if query.is_distinct:
        return lambda row: iter_distinct(run_query(row), lambda values: values), columns
    return run_query, columns


def _compile_branch(
    branch: tree.Branch, scope: Scope, imports: Scope, context: Context, is_distinct: bool
) -> tuple[list[Stage], list[str]]:
    first = branch.clauses[0]
    if not (isinstance(first, tree.Projection) and first.keyword == "WITH"):
        scope = imports
    stages = []
    for index, clause in enumerate(branch.clauses):
        match clause:
            case tree.Projection(keyword):
                stage, columns = compile_projection(clause, scope, context)
                stages.append(stage)
                if keyword == "RETURN":
                    return stages, columns
                scope = imports.union(columns)
                continue
            case tree.Match():
                is_set = ignores_duplicates(branch.clauses[index + 1 :], is_distinct)
                extend_row, scope = compile_match(clause, scope, context, is_set)
            case tree.Unwind():
                extend_row, scope = _compile_unwind(clause, scope, context)
            case tree.Call():
                extend_row, scope = _compile_call(clause, scope, context)
        stages.append(_create_stage(extend_row))
    return stages, []


def _create_stage(extend_row: Callable[[Row], Iterator[Row]]) -> Stage:
    return lambda rows, _: chain.from_iterable(map(extend_row, rows))


def _compile_unwind(
    unwind: tree.Unwind, scope: Scope, context: Context
) -> tuple[Callable[[Row], Iterator[Row]], Scope]:
    get_items = compile_expression(unwind.source, scope, context)

    def unwind_row(row: Row) -> Iterator[Row]:
        if (items := get_items(row)) is not None:
            for item in items if type(items) is list else [items]:
                yield {**row, unwind.variable: item}

    return unwind_row, scope | {unwind.variable}


def _compile_call(
    call: tree.Call, scope: Scope, context: Context
) -> tuple[Callable[[Row], Iterator[Row]], Scope]:
    imports = scope if call.imports == ("*",) else frozenset(call.imports or ())
    visible = scope if call.imports is None else imports
    run_query, columns = _compile_query(call.query, visible, imports, context)

    def join_row(row: Row) -> Iterator[Row]:
        has_result = False
        for values in run_query(row):
            has_result = True
            yield row | dict(zip(columns, values, strict=True))
        if call.is_optional and not has_result:
            yield row | dict.fromkeys(columns)

    return join_row, scope.union(columns)


def _compile_subquery(
    subquery: tree.Subquery, scope: Scope, context: Context
) -> Callable[[Row], Iterator[Any]]:
    scope = frozenset(name for name in scope if not is_generated(name))
    run_query, _ = _compile_query(subquery.query, scope, scope, context, subquery.kind == "EXISTS")
    if subquery.kind == "COLLECT":
        return lambda row: (values[0] for values in run_query(row))
    return run_query
