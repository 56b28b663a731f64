"""Rejects long loops within an expression, because Neo4j checks its timeout only between rows."""

from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.syntax.errors import create_error

_MAX_RANGE_ARGUMENT = 99_999


def reject_long_loops(node: tree.Syntax, in_loop: bool = False) -> None:
    """Raise `CypherError` if `node` contains an unbounded `range()` or nested list loops."""
    children = tree.list_children(node)
    match node:
        case tree.Unwind(tree.FunctionCall("range", arguments)):
            children = list(arguments)
        case tree.FunctionCall("range", arguments) if not all(map(_is_small_integer, arguments)):
            raise create_error(
                node.position,
                f"on Neo4j, range() takes numbers of up to {_MAX_RANGE_ARGUMENT:,}; "
                "for any other, write UNWIND range(...) AS name",
            )
        case tree.Comprehension(source=source) | tree.Reduce(source=source):
            if in_loop:
                message = "Neo4j cannot stop a loop over a list within another; use UNWIND"
                raise create_error(node.position, message)
            # The iterated list is evaluated once, so it may itself be a loop.
            reject_long_loops(source)
            children, in_loop = [child for child in children if child is not source], True
    for child in children:
        reject_long_loops(child, in_loop)


def _is_small_integer(node: tree.Expression) -> bool:
    value = node.value if isinstance(node, tree.Literal) else None
    return type(value) is int and abs(value) <= _MAX_RANGE_ARGUMENT
