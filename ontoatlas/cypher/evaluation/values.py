"""Cypher's values in Python, with their equality, order and text.

A value is None, a bool, int, float, str, list or dict, or a `Node`, `Relationship` or `Path`.
A function raises `TypeError`, `ValueError` or `ArithmeticError` where Neo4j reports an error.
"""

import math
from collections.abc import Hashable, Iterable
from decimal import Decimal
from typing import Any, NamedTuple

from ontoatlas.store.embedded_tables import Node, Relationship

type Row = dict[Any, Any]


class Path(NamedTuple):
    nodes: tuple[Node, ...]
    relationships: tuple[Relationship, ...]


class UnsupportedValueError(Exception):
    """Neo4j has a result that cannot be reproduced. The arguments are a construct and advice."""


NUMBER_TYPES = (int, float)
TYPE_NAMES: dict[type, str] = {
    **{str: "STRING", int: "INTEGER", float: "FLOAT", bool: "BOOLEAN", list: "LIST", dict: "MAP"},
    **{Node: "NODE", Relationship: "RELATIONSHIP", Path: "PATH", type(None): "NULL"},
}
_SORT_RANKS: dict[type, int] = {dict: 0, list: 1, str: 2, bool: 3, int: 4, float: 4, type(None): 6}
_NAN_SORT_KEY = (5, 0)


def require_type(value: Any, *types: type) -> Any:
    """Return `value`, or raise `TypeError` unless it is null or has one of `types`."""
    if value is not None and type(value) not in types:
        expected = " or ".join(TYPE_NAMES[each] for each in types)
        raise TypeError(f"expected {expected}, got {TYPE_NAMES[type(value)]}")
    return value


def check_overflow[Number: (int, float)](number: Number) -> Number:
    if type(number) is int and not -(2**63) <= number < 2**63:
        raise OverflowError("the result does not fit in a 64-bit integer")
    return number


def combine_truths(values: Iterable[Any], decisive: bool) -> bool | None:
    """Return the three-valued OR of `values` if `decisive` is true, and otherwise their AND."""
    result: bool | None = not decisive
    for value in values:
        if value is decisive:
            return bool(decisive)
        if require_type(value, bool) is None:
            result = None
    return result


def is_equal(left: Any, right: Any) -> bool | None:
    if left is None or right is None:
        return None
    left_type, right_type = type(left), type(right)
    if left_type is not right_type:
        return left_type in NUMBER_TYPES and right_type in NUMBER_TYPES and left == right
    if left_type is list:
        return len(left) == len(right) and combine_truths(
            map(is_equal, left, right, strict=True), False
        )
    if left_type is dict:
        results = (is_equal(left[key], right[key]) for key in left)
        return left.keys() == right.keys() and combine_truths(results, False)
    return bool(left == right)


def compare_values(left: Any, right: Any) -> float | None:
    """Return the sign of `left` minus `right`; NaN if either is; None if they are incomparable."""
    left_type, right_type = type(left), type(right)
    if left_type in NUMBER_TYPES and right_type in NUMBER_TYPES:
        if math.isnan(left) or math.isnan(right):
            return math.nan
    elif left_type is not right_type or left is None:
        return None
    elif left_type is list:
        for left_item, right_item in zip(left, right, strict=False):
            if (sign := compare_values(left_item, right_item)) != 0:
                return sign
        left, right = len(left), len(right)
    elif left_type not in (str, bool):
        raise _create_order_error(left)
    return int(left > right) - int(left < right)


def get_sort_key(value: Any) -> tuple[Any, ...]:
    """Return the key of `value` in the total order of ORDER BY, min() and max()."""
    if (rank := _SORT_RANKS.get(type(value))) is None:
        raise _create_order_error(value)
    if type(value) is list:
        return rank, [get_sort_key(item) for item in value]
    if type(value) is dict:
        keys = sorted(value)
        return rank, len(keys), keys, [get_sort_key(value[key]) for key in keys]
    return _NAN_SORT_KEY if value != value else (rank, value)


def _create_order_error(value: Any) -> UnsupportedValueError:
    construct = f"an ordering of {TYPE_NAMES[type(value)]} values"
    return UnsupportedValueError(construct, "order by a property such as id")


def get_grouping_key(value: Any) -> Hashable:
    """Return a key that is equal for the values that DISTINCT and grouping treat as one."""
    value_type = type(value)
    if value_type is list:
        return list, *map(get_grouping_key, value)
    if value_type is dict:
        return dict, frozenset((key, get_grouping_key(item)) for key, item in value.items())
    if value_type is bool or value != value:
        return bool, str(value)
    return value  # type: ignore[no-any-return]


def format_scalar(value: Any) -> str:
    """Return `value` as toString() does; a float is in the notation of Java's Double.toString."""
    if type(require_type(value, str, int, float, bool)) is not float:
        return str(value).lower() if type(value) is bool else str(value)
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(value)
    mantissa, exponent = f"{Decimal(repr(value)).normalize():E}".split("E")
    return f"{mantissa if '.' in mantissa else mantissa + '.0'}E{int(exponent)}"
