"""The syntax tree of a read-only query. Two trees are equal whatever their positions.

The parser reduces equivalent forms to one: a pattern predicate is an `EXISTS` subquery, a pattern
comprehension is a `COLLECT` subquery, a quantified relationship is a `Group`, and every `CASE`
has conditions.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, dataclass_transform

from ontoatlas.cypher.syntax.errors import Position

AGGREGATE_NAMES = frozenset(
    {"avg", "collect", "count", "max", "min", "sum"}
    | {"percentilecont", "percentiledisc", "stdev", "stdevp"}
)
SHORTEST_PATH_FUNCTIONS = ("shortestPath", "allShortestPaths")

type Bounds = tuple[int, int | None]
"""The minimum and maximum number of repetitions; None is unbounded."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
@dataclass(frozen=True)
class Syntax:
    position: Position = field(default=Position(1, 1), compare=False, kw_only=True)

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, repr=False)(cls)


class Literal(Syntax):
    value: str | int | float | bool | None
    type_name: str
    """Distinguishes 1, 1.0 and true, which are equal in Python."""


class Parameter(Syntax):
    name: str


class Variable(Syntax):
    name: str


class Property(Syntax):
    subject: Expression
    key: str


class Operation(Syntax):
    """An operator in upper case, or `LIST`, `INDEX`, `SLICE` or `NEGATE`, with its operands."""

    operator: str
    operands: tuple[Expression, ...]


class TypeTest(Syntax):
    subject: Expression
    type_name: str
    is_nullable: bool


class MapLiteral(Syntax):
    keys: tuple[str, ...]
    values: tuple[Expression, ...]


class MapProjection(Syntax):
    subject: Variable
    entries: MapLiteral
    has_all_properties: bool


class FunctionCall(Syntax):
    """`count(*)` has no arguments."""

    name: str
    """In lower case."""
    arguments: tuple[Expression, ...]
    is_distinct: bool = False


class Case(Syntax):
    conditions: tuple[Expression, ...]
    results: tuple[Expression, ...]
    default: Expression


class Label(Syntax):
    """A node label or a relationship type."""

    name: str


class LabelOperation(Syntax):
    operator: str
    """`&`, `|`, `!`, or the wildcard `%`."""
    operands: tuple[LabelExpression, ...]


class LabelTest(Syntax):
    subject: Expression
    labels: LabelExpression


class Comprehension(Syntax):
    kind: str
    """`LIST`, `ALL`, `ANY`, `NONE` or `SINGLE`."""
    variable: str
    source: Expression
    where: Expression | None
    projection: Expression | None


class Reduce(Syntax):
    accumulator: str
    initial: Expression
    variable: str
    source: Expression
    step: Expression


class Subquery(Syntax):
    kind: str
    """`EXISTS`, `COUNT` or `COLLECT`."""
    query: Query


class NodePattern(Syntax):
    variable: str | None = None
    labels: LabelExpression | None = None
    properties: MapLiteral | None = None
    where: Expression | None = None


class RelationshipPattern(Syntax):
    variable: str | None
    labels: LabelExpression | None
    properties: MapLiteral | None
    where: Expression | None
    direction: int
    """1 for `->`, -1 for `<-`, 0 for either."""
    bounds: Bounds | None


class Group(Syntax):
    """A parenthesized path, which is quantified if it has `bounds`."""

    path: PathPattern
    where: Expression | None
    bounds: Bounds | None


class PathPattern(Syntax):
    variable: str | None
    selector: str | None
    """One of `SHORTEST_PATH_FUNCTIONS`, or keywords such as `ALL SHORTEST`."""
    elements: tuple[PatternElement, ...]


class Match(Syntax):
    paths: tuple[PathPattern, ...]
    where: Expression | None
    is_optional: bool = False


class Unwind(Syntax):
    source: Expression
    variable: str


class Item(Syntax):
    expression: Expression
    name: str
    """The alias, or else the expression's text."""


class SortKey(Syntax):
    expression: Expression
    is_descending: bool


class Projection(Syntax):
    keyword: str
    """`WITH` or `RETURN`."""
    items: tuple[Item, ...] = ()
    has_star: bool = False
    is_distinct: bool = False
    order: tuple[SortKey, ...] = ()
    skip: Expression | None = None
    limit: Expression | None = None
    where: Expression | None = None


class Call(Syntax):
    """A `CALL` subquery."""

    query: Query
    imports: tuple[str, ...] | None
    """The variables in parentheses, or `*`; None if a leading `WITH` imports them."""
    is_optional: bool


class Branch(Syntax):
    clauses: tuple[Clause, ...]


class Query(Syntax):
    branches: tuple[Branch, ...]
    """Several for a `UNION`."""
    is_distinct: bool = False


type Expression = (
    Literal
    | Parameter
    | Variable
    | Property
    | Operation
    | TypeTest
    | MapLiteral
    | MapProjection
    | FunctionCall
    | Case
    | LabelTest
    | Comprehension
    | Reduce
    | Subquery
)
type LabelExpression = Label | LabelOperation
type PatternElement = NodePattern | RelationshipPattern | Group
type Clause = Match | Unwind | Projection | Call


def create_literal(value: str | int | float | bool | None) -> Literal:
    return Literal(value, type(value).__name__)


def list_children(node: Syntax) -> list[Syntax]:
    children = []
    for value in vars(node).values():
        if isinstance(value, Syntax):
            children.append(value)
        elif type(value) is tuple and value and isinstance(value[0], Syntax):
            children += value
    return children


def walk_tree(root: Syntax) -> Iterator[Syntax]:
    """Yield `root` and its descendants, in preorder."""
    stack = [root]
    while stack:
        yield (node := stack.pop())
        stack += reversed(list_children(node))


def map_children[Node: Syntax](node: Node, function: Callable[[Any], Any]) -> Node:
    """Return `node` with `function` applied to each of its children."""
    changes: dict[str, Any] = {}
    for name, value in vars(node).items():
        if isinstance(value, Syntax):
            changes[name] = function(value)
        elif type(value) is tuple and value and isinstance(value[0], Syntax):
            changes[name] = tuple(map(function, value))
    return replace(node, **changes) if changes else node


def transform_tree[Node: Syntax](root: Node, transform: Callable[[Any], Any]) -> Node:
    """Return `root` with `transform` applied to each node, children first."""
    result: Node = transform(map_children(root, partial(transform_tree, transform=transform)))
    return result
