"""Neo4j's scalar functions. Each depends only on its arguments and the graph, except rand()."""

import decimal
import math
import random
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ontoatlas.cypher.evaluation.elements import get_properties
from ontoatlas.cypher.evaluation.values import (
    NUMBER_TYPES,
    Path,
    UnsupportedValueError,
    check_overflow,
    format_scalar,
    is_equal,
    require_type,
)
from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.syntax.errors import CypherError, create_error, create_unsupported_error
from ontoatlas.cypher.validation import suggest_name
from ontoatlas.store.database import MARKER_LABEL
from ontoatlas.store.embedded_tables import Node, Relationship, get_edge_declaration

_STRING, _INTEGER, _LIST, _NUMBER = (str,), (int,), (list,), NUMBER_TYPES
_SCALAR, _MAP = (str, int, float, bool), (dict, Node, Relationship)
_ANY = (*_SCALAR, *_MAP, list, Path)
# Java's Character.isWhitespace, which excludes the no-break spaces.
_WHITESPACE = (
    "\t\n\v\f\r\x1c\x1d\x1e\x1f \u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006"
    "\u2008\u2009\u200a\u2028\u2029\u205f\u3000"
)
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_UNUSUAL_NUMBER = re.compile(r"[-+]?(?:0[xXoO][\w.+-]+|[\d._]*\d[\d._eE+-]*[dDfF]?|NaN|Infinity)")
_ROUNDING_MODES = ("UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN")
ID_FUNCTION_NAMES = ("id", "elementid")
"""Their values differ between databases, so a query can only test two of them for equality."""
_ADVICE_BY_PREFIX = {
    ID_FUNCTION_NAMES: "use the property id, as in `RETURN n.id` or `WHERE a.id < b.id`",
    ("date", "local", "time", "duration", "point"): "compute the value in your program",
}
_REPLACEMENT_BY_LADYBUG_PREFIX = {
    "label": "type(r) or labels(n)[0]",
    "to_": "toInteger(), toFloat(), toString() or toBoolean()",
    "list_": "a list comprehension, a slice or reduce()",
    "regexp_": "=~",
}


class Function(NamedTuple):
    """A function, which returns null if an argument is null."""

    apply: Callable[..., Any]
    parameter_types: tuple[tuple[type, ...], ...]
    optional_count: int = 0
    reads_graph: bool = False
    """Whether `apply` takes the `GraphTables` before the arguments."""


def _require_non_negative(number: int) -> int:
    if number < 0:
        raise ValueError(f"an index or length must be 0 or more, got {number}")
    return number


def _get_substring(text: str, start: int, length: int | None = None) -> str:
    return text[_require_non_negative(start) :][: length and _require_non_negative(length)]


def _split_string(text: str, delimiters: str | list[str]) -> list[str]:
    if delimiters == "":
        return list(text) or [""]
    if isinstance(delimiters, str):
        return text.split(delimiters)
    if not all(delimiters) or not delimiters:
        raise UnsupportedValueError("split() on an empty delimiter in a list", "remove it")
    return re.split("|".join(re.escape(require_type(each, str)) for each in delimiters), text)


def _create_range(start: int, end: int, step: int = 1) -> list[int]:
    return list(range(start, end + (1 if step > 0 else -1), step))


def _round_number(number: float, precision: float = 0, mode: str | None = None) -> float:
    if not math.isfinite(number):
        return number
    if mode is None and precision == 0:
        # Java's Math.round takes a tie toward positive infinity.
        return float(math.floor(number) + (number - math.floor(number) >= 0.5))
    if mode not in (None, *_ROUNDING_MODES):
        raise ValueError(f"the rounding mode must be one of {', '.join(_ROUNDING_MODES)}")
    unit = decimal.Decimal(1).scaleb(-min(_require_non_negative(int(precision)), 400))
    context = decimal.Context(prec=800, rounding=f"ROUND_{mode or 'HALF_UP'}")
    return float(context.quantize(decimal.Decimal(repr(number)), unit)) + 0.0


def _parse_number(text: str) -> decimal.Decimal | None:
    text = text.strip(_WHITESPACE)
    if _DECIMAL.fullmatch(text):
        return decimal.Decimal(text)
    if _UNUSUAL_NUMBER.fullmatch(text) and not re.fullmatch(r"[0-9]+(?:[-.][0-9]+)+", text):
        raise UnsupportedValueError(f"the conversion of {text!r}", "give a plain decimal number")
    return None


def _convert_to_integer(value: Any) -> int | None:
    number = _parse_number(value) if type(value) is str else value
    return None if number is None else check_overflow(int(number))


def _convert_to_float(value: Any) -> float | None:
    number = _parse_number(value) if type(value) is str else value
    return None if number is None else float(number)


def _convert_to_boolean(value: Any) -> bool | None:
    if type(value) is str:
        return {"true": True, "false": False}.get(value.strip(_WHITESPACE).lower())
    return bool(value)


def _convert_to_string(value: Any) -> str:
    if type(value) not in _SCALAR:
        advice = "convert its items or properties"
        raise UnsupportedValueError("the conversion of a list, map or element to a string", advice)
    return format_scalar(value)


def _create_math_function(
    function: Callable[[float], float], at_zero: float = math.nan
) -> Function:
    def apply(number: float) -> float:
        try:
            return float(function(number))
        except OverflowError:
            return math.copysign(math.inf, number)
        except ValueError:
            return at_zero if number == 0 else math.nan

    return Function(apply, (_NUMBER,))


def _create_conversions(
    name: str, convert: Callable[[Any], Any], types: tuple[type, ...]
) -> dict[str, Function]:
    def convert_or_null(value: Any) -> Any:
        return convert(value) if type(value) in types else None

    return {
        name: Function(convert, (types,)),
        f"{name}OrNull": Function(convert_or_null, (_ANY,)),
        f"{name}List": Function(lambda items: list(map(convert_or_null, items)), (_LIST,)),
    }


FUNCTION_BY_SPELLING: dict[str, Function] = {
    "labels": Function(lambda node: [node.table, MARKER_LABEL], ((Node,),)),
    "type": Function(lambda edge: get_edge_declaration(edge.table).type, ((Relationship,),)),
    "properties": Function(get_properties, (_MAP,), reads_graph=True),
    "keys": Function(lambda *arguments: list(get_properties(*arguments)), (_MAP,), 0, True),
    "startNode": Function(lambda t, edge: t.get_endpoints(edge)[0], ((Relationship,),), 0, True),
    "endNode": Function(lambda t, edge: t.get_endpoints(edge)[1], ((Relationship,),), 0, True),
    "nodes": Function(lambda path: list(path.nodes), ((Path,),)),
    "relationships": Function(lambda path: list(path.relationships), ((Path,),)),
    "length": Function(lambda path: len(path.relationships), ((Path,),)),
    "size": Function(len, ((list, str),)),
    "isEmpty": Function(lambda value: not value, ((list, str, dict),)),
    "head": Function(lambda items: items[0] if items else None, (_LIST,)),
    "last": Function(lambda items: items[-1] if items else None, (_LIST,)),
    "tail": Function(lambda items: items[1:], (_LIST,)),
    "reverse": Function(lambda value: value[::-1], ((list, str),)),
    "range": Function(_create_range, (_INTEGER,) * 3, 1),
    **dict.fromkeys(("toLower", "lower"), Function(str.lower, (_STRING,))),
    **dict.fromkeys(("toUpper", "upper"), Function(str.upper, (_STRING,))),
    **dict.fromkeys(("char_length", "character_length"), Function(len, (_STRING,))),
    "trim": Function(lambda text: text.strip(_WHITESPACE), (_STRING,)),
    "btrim": Function(lambda text, chars=_WHITESPACE: text.strip(chars), (_STRING,) * 2, 1),
    "ltrim": Function(lambda text, chars=_WHITESPACE: text.lstrip(chars), (_STRING,) * 2, 1),
    "rtrim": Function(lambda text, chars=_WHITESPACE: text.rstrip(chars), (_STRING,) * 2, 1),
    "left": Function(lambda text, length: _get_substring(text, 0, length), (_STRING, _INTEGER)),
    "right": Function(
        lambda text, length: _get_substring(text[::-1], 0, length)[::-1], (_STRING, _INTEGER)
    ),
    "substring": Function(_get_substring, (_STRING, _INTEGER, _INTEGER), 1),
    "replace": Function(str.replace, (_STRING,) * 3),
    "split": Function(_split_string, (_STRING, (str, list))),
    "abs": Function(lambda number: check_overflow(abs(number)), (_NUMBER,)),
    "sign": Function(lambda number: (number > 0) - (number < 0), (_NUMBER,)),
    "round": Function(_round_number, (_NUMBER, _NUMBER, _STRING), 2),
    "isNaN": Function(math.isnan, (_NUMBER,)),
    "log": _create_math_function(math.log, -math.inf),
    "log10": _create_math_function(math.log10, -math.inf),
    **{
        name: _create_math_function(getattr(math, name))
        for name in "ceil floor sqrt exp sin cos tan asin acos atan degrees radians".split()  # noqa: SIM905
    },
    "atan2": Function(math.atan2, (_NUMBER,) * 2),
    "e": Function(lambda: math.e, ()),
    "pi": Function(lambda: math.pi, ()),
    "rand": Function(random.random, ()),
    **_create_conversions("toInteger", _convert_to_integer, _SCALAR),
    **_create_conversions("toFloat", _convert_to_float, (str, int, float)),
    **_create_conversions("toBoolean", _convert_to_boolean, (str, int, bool)),
    **_create_conversions("toString", _convert_to_string, _ANY),
}
FUNCTIONS = {name.lower(): function for name, function in FUNCTION_BY_SPELLING.items()}
NULL_AWARE_NAMES = ("coalesce", "nullif")
"""The functions that the expression compiler handles, because a null argument has a meaning."""


def apply_null_if(value: Any, other: Any) -> Any:
    return None if is_equal(value, other) else value


def create_unknown_function_error(call: tree.FunctionCall) -> CypherError:
    for prefix, replacement in _REPLACEMENT_BY_LADYBUG_PREFIX.items():
        if call.name.startswith(prefix):
            message = f"Neo4j's Cypher has no {call.name}(); use {replacement}"
            return create_error(call.position, message)
    advice = next(
        (text for prefixes, text in _ADVICE_BY_PREFIX.items() if call.name.startswith(prefixes)), ""
    )
    names = [*FUNCTION_BY_SPELLING, *NULL_AWARE_NAMES, *tree.AGGREGATE_NAMES]
    if not (advice or "." in call.name) and (suggestion := suggest_name(call.name, names)):
        message = f"unknown function {call.name}(){suggestion}; if Neo4j has it, use --neo4j"
        return create_error(call.position, message)
    advice = advice or "use one of Neo4j's built-in functions"
    return create_unsupported_error(call.position, f"{call.name}()", advice)
