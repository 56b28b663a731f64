"""Neo4j's aggregate functions, each on the non-null values of one group."""

import math
from collections.abc import Callable
from typing import Any

from ontoatlas.cypher.evaluation.values import (
    NUMBER_TYPES,
    check_overflow,
    get_sort_key,
    require_type,
)


def _compute_sum(values: list[Any]) -> Any:
    return check_overflow(sum(require_type(value, *NUMBER_TYPES) for value in values))


def _compute_mean(values: list[Any]) -> float | None:
    numbers = [float(require_type(value, *NUMBER_TYPES)) for value in values]
    return sum(numbers) / len(numbers) if numbers else None


def _compute_deviation(values: list[Any], correction: int) -> float | None:
    if (mean := _compute_mean(values)) is None:
        return None
    squares = sum((value - mean) ** 2 for value in values)
    return math.sqrt(squares / (len(values) - correction)) if len(values) > 1 else 0.0


def _sort_numbers(values: list[Any], percentile: Any) -> list[Any]:
    if require_type(percentile, *NUMBER_TYPES) is None or not 0 <= percentile <= 1:
        raise ValueError(f"the percentile must be between 0 and 1, got {percentile}")
    return sorted((require_type(value, *NUMBER_TYPES) for value in values), key=get_sort_key)


def _interpolate_percentile(values: list[Any], percentile: Any) -> Any:
    if not values:
        return None
    numbers = _sort_numbers(values, percentile)
    rank = percentile * (len(numbers) - 1)
    lower, upper = math.floor(rank), math.ceil(rank)
    if lower == upper:
        return numbers[lower]
    return numbers[lower] * (upper - rank) + numbers[upper] * (rank - lower)


def _select_percentile(values: list[Any], percentile: Any) -> Any:
    if not values:
        return None
    return _sort_numbers(values, percentile)[max(math.ceil(percentile * len(values)) - 1, 0)]


AGGREGATES: dict[str, Callable[..., Any]] = {
    "count": len,
    "collect": list,
    "sum": _compute_sum,
    "avg": _compute_mean,
    "min": lambda values: min(values, key=get_sort_key, default=None),
    "max": lambda values: max(values, key=get_sort_key, default=None),
    "stdev": lambda values: _compute_deviation(values, 1),
    "stdevp": lambda values: _compute_deviation(values, 0),
    "percentilecont": _interpolate_percentile,
    "percentiledisc": _select_percentile,
}
