"""Translates expressions for LadybugDB, inferring their types from the graph schema."""

import re
from collections.abc import Mapping
from itertools import count
from typing import Any, NamedTuple

from ontoatlas.cypher.analysis import collect_variables, is_aggregate
from ontoatlas.cypher.graph_schema import PROPERTY_TYPES_BY_TABLE
from ontoatlas.cypher.syntax import tree
from ontoatlas.store.database import MARKER_LABEL
from ontoatlas.store.schema.declarations import Edge, Type

NUMBER_TYPES = (Type.INTEGER, Type.FLOAT)
SCALAR_TYPES = (*NUMBER_TYPES, Type.STRING, Type.BOOLEAN)
ITEM_TYPES = {Type.STRINGS: Type.STRING, Type.INTEGERS: Type.INTEGER}

_TYPE_BY_CLASS = {str: Type.STRING, int: Type.INTEGER, float: Type.FLOAT, bool: Type.BOOLEAN}
# Some translations repeat an operand, so nesting them multiplies the text.
_MAX_TEXT_LENGTH = 100_000
_COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")
_PLAIN_STRING = re.compile(r"[\w :/#.,?-]*")
# Java and RE2 agree on literal words, alternatives and, with (?s), on `.*`.
_PORTABLE_REGEX = re.compile(r"\(\?s\)(?:[A-Za-z0-9 ]|\.\*|\([a-z|]+\))*")
# LadybugDB's lower() maps one character at a time. Java also expands İ and uses a final sigma.
# The Latin and Greek ranges stand for \pL, which takes milliseconds to compile.
_LETTERS = "A-Za-z\u00c0-\u024f\u0386-\u03ce\u1f00-\u1ffc"
# Once replace() has had a null argument, it can return null for a later row: hence coalesce().
_LOWER_CASE = (
    "(CASE WHEN {0} CONTAINS '\u03a3' OR {0} CONTAINS '\u0130' "
    "THEN lower(regexp_replace(replace(coalesce({0}, ''), '\u0130', 'i\u0307'), "
    f"'([{_LETTERS}])\u03a3([^{_LETTERS}]|$)', '\\\\1\u03c2\\\\2', 'g')) "
    "ELSE lower({0}) END)"
)


class UntranslatableError(Exception):
    """The query has a construct for which LadybugDB is not known to agree with Neo4j."""


class Element(NamedTuple):
    """The type of a node, relationship or path."""

    kind: str
    tables: frozenset[str] = frozenset()


class Value(NamedTuple):
    """A translated expression. A list never contains null."""

    text: str
    type: Type | Element
    is_nullable: bool = True


type Scope = Mapping[str, Value]


def require(condition: object) -> None:
    if not condition:
        raise UntranslatableError


def infer_value_type(value: Any) -> Type | None:
    """Return the type of a literal or parameter; None if LadybugDB may treat it differently."""
    if type(value) is list:
        return Type.STRINGS if value and all(type(item) is str for item in value) else None
    if type(value) in (int, float) and not 0 <= value < 2**53:
        return None
    return _TYPE_BY_CLASS.get(type(value))


class ExpressionTranslator:
    def __init__(self, parameter_types: Mapping[str, Type | None]) -> None:
        self._parameter_types = parameter_types
        self._numbers = count()
        self.constants: dict[str, Any] = {}
        self.keys_by_parameter: dict[str, str] = {}
        self.undirected_edges: set[Edge] = set()
        self.repeated_edges: set[Edge] = set()

    def create_name(self) -> str:
        """Return a new name; the query's own may be reserved, or differ only in letter case."""
        return f"v{next(self._numbers)}"

    def translate_typed(self, node: tree.Expression, scope: Scope, *types: Type) -> Value:
        value = self.translate_expression(node, scope)
        require(value.type in types)
        return value

    def translate_expression(self, node: tree.Expression, scope: Scope) -> Value:
        match node:
            case tree.Literal(value):
                return self._translate_constant(value)
            case tree.Parameter(name) if parameter_type := self._parameter_types[name]:
                key = self.keys_by_parameter.setdefault(name, self.create_name())
                return Value(f"${key}", parameter_type, False)
            case tree.Variable(name) if name in scope:
                return scope[name]
            case tree.Property(tree.Variable(name), key) if name in scope:
                return _translate_property(scope[name], key)
            case tree.Operation(
                "INDEX", (tree.FunctionCall("labels", (subject,)), tree.Literal(0, "int"))
            ):
                return _translate_label(self.translate_expression(subject, scope))
            case tree.Operation():
                return self._translate_operation(node, scope)
            case tree.FunctionCall() if is_aggregate(node):
                return self._translate_aggregate(node, scope)
            case tree.FunctionCall(name, arguments) if collect_variables(node) or name == "tolower":
                return _translate_call(
                    name, [self.translate_expression(a, scope) for a in arguments]
                )
            case tree.Case():
                return self._translate_case(node, scope)
        raise UntranslatableError

    def _translate_constant(self, value: Any) -> Value:
        if (value_type := infer_value_type(value)) is None:
            raise UntranslatableError
        if type(value) in (int, bool):
            return Value(str(value), value_type, False)
        if type(value) is str and _PLAIN_STRING.fullmatch(value):
            return Value(f"'{value}'", value_type, False)
        self.constants[key := self.create_name()] = value
        return Value(f"${key}", value_type, False)

    def _translate_operation(self, node: tree.Operation, scope: Scope) -> Value:
        operator = node.operator
        if operator == "LIST":
            items = [
                each.value if isinstance(each, tree.Literal) else None for each in node.operands
            ]
            return self._translate_constant(items)
        operands = [self.translate_expression(each, scope) for each in node.operands]
        left, right, types = operands[0], operands[-1], {each.type for each in operands}
        text = f"({f' {operator} '.join(each.text for each in operands)})"
        result_type, pattern = Type.BOOLEAN, node.operands[-1]
        match operator:
            case "NOT" if types == {Type.BOOLEAN}:
                text = f"(NOT {left.text})"
            case "IS NULL" if isinstance(left.type, Type):
                return Value(f"({left.text} IS NULL)", Type.BOOLEAN, False)
            case "AND" | "OR":
                require(types == {Type.BOOLEAN})
            case "=" | "<>" if all(isinstance(t, Element) and t.kind == "node" for t in types):
                require(not (left.is_nullable or right.is_nullable))
                text = f"(id({left.text}) {operator} id({right.text}))"
            case _ if operator in _COMPARISONS:
                require(types <= set(NUMBER_TYPES) or types in ({Type.STRING}, {Type.BOOLEAN}))
            case "STARTS WITH" | "ENDS WITH" | "CONTAINS" if types == {Type.STRING}:
                # In LadybugDB, no string contains the empty string.
                if not (isinstance(pattern, tree.Literal) and pattern.value):
                    require(not right.is_nullable)
                    text = f"({text} OR ({right.text} = '' AND {left.text} >= ''))"
            case "=~" if types == {Type.STRING} and isinstance(pattern, tree.Literal):
                require(_PORTABLE_REGEX.fullmatch(str(pattern.value)))
            case "IN" if (left.type, right.type) == (Type.STRING, Type.STRINGS):
                # In Neo4j, null IN [] is false. Only a constant list is known not to be empty.
                require(not left.is_nullable or not collect_variables(pattern))
            case "+" | "-" | "*" if types <= set(NUMBER_TYPES):
                # LadybugDB gives an integer parameter the narrowest type that holds it.
                require(collect_variables(node))
                result_type = Type.FLOAT if Type.FLOAT in types else Type.INTEGER
            case _:
                raise UntranslatableError
        require(len(text) <= _MAX_TEXT_LENGTH)
        return Value(text, result_type, any(each.is_nullable for each in operands))

    def _translate_case(self, node: tree.Case, scope: Scope) -> Value:
        conditions = [self.translate_typed(each, scope, Type.BOOLEAN) for each in node.conditions]
        results = [self.translate_typed(each, scope, *SCALAR_TYPES) for each in node.results]
        branches = [
            f"WHEN {c.text} THEN {r.text}" for c, r in zip(conditions, results, strict=True)
        ]
        if node.default != tree.create_literal(None):
            results.append(self.translate_expression(node.default, scope))
            branches.append(f"ELSE {results[-1].text}")
        require(len({result.type for result in results}) == 1)
        return Value(f"(CASE {' '.join(branches)} END)", results[0].type)

    def _translate_aggregate(self, call: tree.FunctionCall, scope: Scope) -> Value:
        if call == tree.FunctionCall("count", ()):
            return Value("count(*)", Type.INTEGER, False)
        require(len(call.arguments) == 1 and collect_variables(call))
        argument = self.translate_expression(call.arguments[0], scope)
        is_element = isinstance(argument.type, Element) and argument.type.kind != "path"
        operand = f"id({argument.text})" if is_element else argument.text
        text = f"{call.name}({'DISTINCT ' * call.is_distinct}{operand})"
        match call.name:
            case "count" if is_element or argument.type in SCALAR_TYPES:
                return Value(text, Type.INTEGER, False)
            case "min" | "max" if argument.type in (*NUMBER_TYPES, Type.STRING):
                return Value(text, argument.type)
            case "sum" if argument.type is Type.INTEGER:
                return Value(f"coalesce(CAST({text} AS INT64), 0)", Type.INTEGER, False)
            case "avg" if argument.type in NUMBER_TYPES:
                return Value(text, Type.FLOAT)
            case "collect" if argument.type is Type.STRING:
                return Value(f"coalesce({text}, CAST([] AS STRING[]))", Type.STRINGS, False)
        raise UntranslatableError


def _translate_property(subject: Value, key: str) -> Value:
    if not isinstance(subject.type, Element):
        raise UntranslatableError
    types = {PROPERTY_TYPES_BY_TABLE[table].get(key) for table in subject.type.tables}
    if len(known_types := list(filter(None, types))) != 1:
        raise UntranslatableError
    is_nullable = subject.is_nullable or key != "id" or None in types
    return Value(f"{subject.text}.`{key}`", known_types[0], is_nullable)


def _translate_label(node: Value) -> Value:
    match node:
        case Value(text, Element("node"), False):
            return Value(f"label({text})", Type.STRING, False)
    raise UntranslatableError


def _translate_call(name: str, arguments: list[Value]) -> Value:
    match name, arguments:
        case "tolower", [Value(text, Type.STRING, is_nullable)]:
            require(len(text) <= _MAX_TEXT_LENGTH)
            return Value(_LOWER_CASE.format(text), Type.STRING, is_nullable)
        case "size", [Value(text, Type.STRINGS | Type.INTEGERS, is_nullable)]:
            return Value(f"size({text})", Type.INTEGER, is_nullable)
        case "type", [Value(text, Element("relationship"), False)]:
            return Value(f"label({text})", Type.STRING, False)
        case "labels", [node]:
            return Value(f"[{_translate_label(node).text}, '{MARKER_LABEL}']", Type.STRINGS, False)
        case "length", [Value(text, Element("path"))]:
            return Value(f"length({text})", Type.INTEGER, False)
        case "coalesce", [first, *others] if first.type in SCALAR_TYPES and others:
            require(all(other.type == first.type for other in others))
            return Value(f"coalesce({', '.join(each.text for each in arguments)})", first.type)
    raise UntranslatableError
