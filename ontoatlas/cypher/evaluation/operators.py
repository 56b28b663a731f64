"""Cypher's operators on evaluated operands."""

import math
import operator
from collections.abc import Callable
from typing import Any

from ontoatlas.cypher.evaluation.regex import compile_java_regex
from ontoatlas.cypher.evaluation.values import (
    NUMBER_TYPES,
    check_overflow,
    combine_truths,
    compare_values,
    format_scalar,
    is_equal,
    require_type,
)

type Operator = Callable[..., Any]


def _negate_truth(value: Any) -> bool | None:
    return None if require_type(value, bool) is None else not value


def _propagate_nulls(function: Operator, *types: type) -> Operator:
    def apply(left: Any, right: Any) -> Any:
        if left is None or right is None:
            return None
        return check_overflow(function(require_type(left, *types), require_type(right, *types)))

    return apply


def _create_comparison(function: Operator) -> Operator:
    def apply(left: Any, right: Any) -> Any:
        sign = compare_values(left, right)
        return None if sign is None else function(sign, 0)

    return apply


def _create_string_predicate(function: Callable[[str, str], bool]) -> Operator:
    return lambda left, right: function(left, right) if type(left) is type(right) is str else None


def _add_values(left: Any, right: Any) -> Any:
    if left is None or right is None:
        return None
    types = type(left), type(right)
    if list in types:
        return (left if types[0] is list else [left]) + (right if types[1] is list else [right])
    if str in types:
        return format_scalar(left) + format_scalar(right)
    return check_overflow(require_type(left, *NUMBER_TYPES) + require_type(right, *NUMBER_TYPES))


def _divide_numbers(left: float, right: float) -> float:
    if type(left) is type(right) is int:
        return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    return left / right if right else left * math.copysign(math.inf, right)


def _compute_remainder(left: float, right: float) -> float:
    if type(left) is type(right) is int:
        return left - right * _divide_numbers(left, right)
    return math.fmod(left, right) if right and not math.isinf(left) else math.nan


def _compute_power(base: float, exponent: float) -> float:
    sign = math.copysign(1, base) if exponent % 2 == 1 else 1
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return sign * math.inf
    except ValueError:
        return sign * math.inf if base == 0 else math.nan


def _test_membership(value: Any, items: Any) -> bool | None:
    if items is None:
        return None
    if type(value) is str and type(items) is list:
        return value in items or (None if None in items else False)
    return combine_truths((is_equal(value, item) for item in require_type(items, list)), True)


def _slice_list(items: Any, start: Any, end: Any) -> Any:
    if items is None or start is None or end is None:
        return None
    return require_type(items, list)[require_type(start, int) : require_type(end, int)]


OPERATORS: dict[str, Operator] = {
    "LIST": lambda *items: list(items),
    "SLICE": _slice_list,
    "IS NULL": lambda value: value is None,
    "NOT": _negate_truth,
    "XOR": _propagate_nulls(operator.ne, bool),
    "=": is_equal,
    "<>": lambda left, right: _negate_truth(is_equal(left, right)),
    "<": _create_comparison(operator.lt),
    "<=": _create_comparison(operator.le),
    ">": _create_comparison(operator.gt),
    ">=": _create_comparison(operator.ge),
    "IN": _test_membership,
    "STARTS WITH": _create_string_predicate(str.startswith),
    "ENDS WITH": _create_string_predicate(str.endswith),
    "CONTAINS": _create_string_predicate(operator.contains),
    "=~": _create_string_predicate(
        lambda text, pattern: compile_java_regex(pattern).fullmatch(text) is not None
    ),
    "+": _add_values,
    "||": _propagate_nulls(operator.add, str, list),
    "-": _propagate_nulls(operator.sub, *NUMBER_TYPES),
    "*": _propagate_nulls(operator.mul, *NUMBER_TYPES),
    "/": _propagate_nulls(_divide_numbers, *NUMBER_TYPES),
    "%": _propagate_nulls(_compute_remainder, *NUMBER_TYPES),
    "^": _propagate_nulls(_compute_power, *NUMBER_TYPES),
    "NEGATE": lambda value: require_type(value, *NUMBER_TYPES) and check_overflow(-value),
}
