"""Properties of a syntax tree that validation, translation and evaluation all need."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ontoatlas.cypher.syntax import tree

_PATTERNS = (tree.NodePattern, tree.RelationshipPattern, tree.PathPattern)


def collect_variables(root: tree.Syntax) -> set[str]:
    """Return every variable that `root` uses or that its patterns name, whatever its scope."""
    names = set()
    for node in tree.walk_tree(root):
        if isinstance(node, tree.Variable):
            names.add(node.name)
        elif isinstance(node, _PATTERNS) and node.variable:
            names.add(node.variable)
    return names


def is_aggregate(node: tree.Syntax) -> bool:
    return isinstance(node, tree.FunctionCall) and node.name in tree.AGGREGATE_NAMES


def iter_aggregates(root: tree.Syntax) -> Iterator[tree.FunctionCall]:
    """Yield the outermost aggregate calls in `root`, except those of its subqueries."""
    if isinstance(root, tree.FunctionCall) and is_aggregate(root):
        yield root
    elif not isinstance(root, tree.Subquery):
        for child in tree.list_children(root):
            yield from iter_aggregates(child)


def has_aggregate(root: tree.Syntax) -> bool:
    return any(iter_aggregates(root))


def split_conjuncts(condition: tree.Expression | None) -> list[tree.Expression]:
    if isinstance(condition, tree.Operation) and condition.operator == "AND":
        return [each for operand in condition.operands for each in split_conjuncts(operand)]
    return [] if condition is None else [condition]


def expand_items(projection: tree.Projection, variables: Collection[str]) -> list[tree.Item]:
    """Return the items of `projection`, with `*` replaced by the sorted `variables`."""
    names = set(variables) - {item.name for item in projection.items} if projection.has_star else ()
    return [*(tree.Item(tree.Variable(name), name) for name in sorted(names)), *projection.items]


def ignores_duplicates(clauses: Sequence[tree.Clause], by_default: bool = False) -> bool:
    """Return whether the result of `clauses` is the same if their input rows are repeated.

    `by_default` tells whether the consumer of the result ignores duplicates, as `EXISTS` does.
    """
    for clause in clauses:
        if tree.FunctionCall("rand", ()) in tree.walk_tree(clause):
            return False
        if not isinstance(clause, tree.Projection):
            continue
        if calls := list(iter_aggregates(clause)):
            return all(call.is_distinct or call.name in ("min", "max") for call in calls)
        if clause.is_distinct or clause.skip or clause.limit:
            return clause.is_distinct
    return by_default


def limit_rows(query: tree.Query, parameters: Mapping[str, Any], max_rows: int) -> tree.Query:
    """Return `query` with a final LIMIT of at most `max_rows`, if that omits no earlier row."""
    *clauses, last = query.branches[0].clauses
    if len(query.branches) > 1 or not isinstance(last, tree.Projection):
        return query
    match last.limit:
        case None:
            limit: Any = max_rows + 1
        case tree.Literal(value):
            limit = value
        case tree.Parameter(name):
            limit = parameters.get(name)
        case _:
            return query
    if type(limit) is not int or limit <= max_rows:
        return query
    limited = replace(last, limit=tree.create_literal(max_rows))
    return replace(query, branches=(tree.Branch((*clauses, limited)),))
