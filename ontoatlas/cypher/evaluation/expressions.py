"""Compiles an expression to a function of a row."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from ontoatlas.cypher.analysis import is_aggregate
from ontoatlas.cypher.evaluation.elements import get_properties, get_property, get_subscript
from ontoatlas.cypher.evaluation.functions import (
    FUNCTIONS,
    ID_FUNCTION_NAMES,
    apply_null_if,
    create_unknown_function_error,
)
from ontoatlas.cypher.evaluation.operators import OPERATORS
from ontoatlas.cypher.evaluation.values import (
    TYPE_NAMES,
    Row,
    UnsupportedValueError,
    combine_truths,
    require_type,
)
from ontoatlas.cypher.graph_schema import select_edges, select_labels
from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.syntax.errors import CypherError, create_error, create_unsupported_error
from ontoatlas.store.embedded_tables import GraphTables, Node, Relationship

type Evaluator = Callable[[Row], Any]
type Scope = frozenset[str]

VALUE_ERRORS = (TypeError, ValueError, ArithmeticError, UnsupportedValueError)


class Context(NamedTuple):
    tables: GraphTables
    parameters: Mapping[str, Any]
    compile_subquery: Callable[[tree.Subquery, Scope, Context], Callable[[Row], Iterator[Any]]]
    """Returns a function that yields one value for each row of the subquery."""


def locate_error(error: Exception, node: tree.Syntax) -> CypherError:
    """Return one of `VALUE_ERRORS` as an error with the position of `node`."""
    if isinstance(error, UnsupportedValueError):
        return create_unsupported_error(node.position, *error.args)
    return create_error(node.position, str(error))


def compile_condition(node: tree.Expression, scope: Scope, context: Context) -> Evaluator:
    """Return an evaluator of `node` that raises `CypherError` unless it gives a boolean or null."""
    evaluate = compile_expression(node, scope, context)
    if isinstance(node, tree.Operation) and node.operator in ("=", "<>", "NOT", "IN", "OR"):
        return evaluate
    return _apply_function(node, lambda value: require_type(value, bool), [evaluate])


def compile_expression(node: tree.Expression, scope: Scope, context: Context) -> Evaluator:
    def compile_all(*nodes: tree.Expression) -> list[Evaluator]:
        return [compile_expression(each, scope, context) for each in nodes]

    tables = context.tables
    match node:
        case tree.Literal(value):
            return lambda _: value
        case tree.Parameter(name):
            argument = context.parameters[name]
            return lambda _: argument
        case tree.Variable(name):
            return itemgetter(name)
        case tree.Property(subject, key):
            return _apply_function(
                node, lambda value: get_property(tables, value, key), compile_all(subject)
            )
        case tree.Operation("AND" | "OR" as operator, operands):
            conditions = [compile_condition(each, scope, context) for each in operands]
            return lambda row: combine_truths((test(row) for test in conditions), operator == "OR")
        case tree.Operation(
            "=" | "<>" as operator,
            (tree.FunctionCall(left_name, (left,)), tree.FunctionCall(right_name, (right,))),
        ) if left_name == right_name and left_name in ID_FUNCTION_NAMES:
            return _apply_function(node, OPERATORS[operator], compile_all(left, right))
        case tree.Operation(operator, operands):
            function = OPERATORS.get(operator) or partial(get_subscript, tables)
            return _apply_function(node, function, compile_all(*operands))
        case tree.TypeTest(subject, type_name, is_nullable):
            names = (type_name, "NULL") if is_nullable else (type_name,)
            return _apply_function(
                node, lambda value: TYPE_NAMES[type(value)] in names, compile_all(subject)
            )
        case tree.LabelTest(subject, labels):
            selected = select_labels(labels) | {edge.table for edge in select_edges(labels)}
            return _apply_function(
                node,
                lambda value: require_type(value, Node, Relationship) and value.table in selected,
                compile_all(subject),
            )
        case tree.MapLiteral(keys, values):
            entries = list(zip(keys, compile_all(*values), strict=True))
            return lambda row: {key: evaluate(row) for key, evaluate in entries}
        case tree.MapProjection(subject, projected, has_all_properties):

            def project_map(value: Any, added: dict[str, Any]) -> Any:
                if value is None:
                    return None
                return get_properties(tables, value) | added if has_all_properties else added

            return _apply_function(node, project_map, compile_all(subject, projected))
        case tree.FunctionCall():
            if is_aggregate(node):
                # The projection stores each aggregate's result in the row, under its call.
                return itemgetter(node)
            return _compile_call(node, compile_all(*node.arguments), tables)
        case tree.Case(whens, thens, default):
            tests = [compile_condition(each, scope, context) for each in whens]
            branches = list(zip(tests, compile_all(*thens), strict=True))
            (otherwise,) = compile_all(default)
            return lambda row: next((then for test, then in branches if test(row)), otherwise)(row)
        case tree.Comprehension():
            return _compile_comprehension(node, scope, context)
        case tree.Reduce():
            return _compile_reduce(node, scope, context)
        case tree.Subquery(kind):
            iter_values = context.compile_subquery(node, scope, context)
            if kind == "EXISTS":
                return lambda row: any(True for _ in iter_values(row))
            if kind == "COUNT":
                return lambda row: sum(1 for _ in iter_values(row))
            return lambda row: list(iter_values(row))


def _apply_function(
    node: tree.Syntax, function: Callable[..., Any], arguments: list[Evaluator]
) -> Evaluator:
    """Return an evaluator of `function` on `arguments`, whose errors have `node`'s position."""
    argument_count = len(arguments)

    def evaluate(row: Row) -> Any:
        try:
            if argument_count == 1:
                return function(arguments[0](row))
            if argument_count == 2:
                return function(arguments[0](row), arguments[1](row))
            return function(*[argument(row) for argument in arguments])
        except VALUE_ERRORS as error:
            raise locate_error(error, node) from None

    return evaluate


def _compile_call(
    call: tree.FunctionCall, arguments: list[Evaluator], tables: GraphTables
) -> Evaluator:
    if call.name == "coalesce":
        return lambda row: next(
            (value for argument in arguments if (value := argument(row)) is not None), None
        )
    if call.name == "nullif":
        validate_argument_count(call, 2, 2)
        return _apply_function(call, apply_null_if, arguments)
    if (function := FUNCTIONS.get(call.name)) is None:
        raise create_unknown_function_error(call)
    if call.name == "size" and any(
        isinstance(argument, tree.Subquery) and argument.kind == "EXISTS"
        for argument in call.arguments
    ):
        raise create_error(call.position, "size() takes no pattern; write COUNT { pattern }")
    types = function.parameter_types
    validate_argument_count(call, len(types) - function.optional_count, len(types))
    apply = partial(function.apply, tables) if function.reads_graph else function.apply

    def apply_checked(*values: Any) -> Any:
        for value, allowed_types in zip(values, types, strict=False):
            if type(value) not in allowed_types:
                return require_type(value, *allowed_types)
        return apply(*values)

    return _apply_function(call, apply_checked, arguments)


def validate_argument_count(call: tree.FunctionCall, minimum: int, maximum: int) -> None:
    if not minimum <= len(call.arguments) <= maximum:
        expected = f"{minimum} to {maximum}" if minimum < maximum else str(minimum)
        message = f"{call.name}() takes {expected} argument(s), got {len(call.arguments)}"
        raise create_error(call.position, message)


def _compile_list(node: tree.Expression, scope: Scope, context: Context) -> Evaluator:
    evaluate = compile_expression(node, scope, context)
    return _apply_function(node, lambda value: require_type(value, list), [evaluate])


def _compile_comprehension(node: tree.Comprehension, scope: Scope, context: Context) -> Evaluator:
    get_items, inner_scope = _compile_list(node.source, scope, context), scope | {node.variable}
    test = compile_condition(node.where or tree.create_literal(True), inner_scope, context)
    project = compile_expression(
        node.projection or tree.Variable(node.variable), inner_scope, context
    )

    def evaluate(row: Row) -> Any:
        if (items := get_items(row)) is None:
            return None
        rows = ({**row, node.variable: item} for item in items)
        match node.kind:
            case "LIST":
                return [project(inner_row) for inner_row in rows if test(inner_row)]
            case "ALL" | "ANY":
                return combine_truths(map(test, rows), node.kind == "ANY")
            case "NONE":
                return OPERATORS["NOT"](combine_truths(map(test, rows), True))
        results = list(map(test, rows))
        return None if results.count(True) <= 1 and None in results else results.count(True) == 1

    return evaluate


def _compile_reduce(node: tree.Reduce, scope: Scope, context: Context) -> Evaluator:
    get_items = _compile_list(node.source, scope, context)
    get_initial = compile_expression(node.initial, scope, context)
    step = compile_expression(node.step, scope | {node.accumulator, node.variable}, context)

    def evaluate(row: Row) -> Any:
        if (items := get_items(row)) is None:
            return None
        result = get_initial(row)
        for item in items:
            result = step({**row, node.accumulator: result, node.variable: item})
        return result

    return evaluate
