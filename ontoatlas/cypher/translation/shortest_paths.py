"""Recognizes `min(length(p))` over all trails, which Neo4j also plans as a breadth-first search."""

from dataclasses import replace

from ontoatlas.cypher.analysis import collect_variables, iter_aggregates, split_conjuncts
from ontoatlas.cypher.syntax import tree


def rewrite_minimum_length(clauses: tuple[tree.Clause, ...]) -> tuple[tree.Clause, ...]:
    """Return `clauses` with ANY SHORTEST in the first MATCH, if only its shortest trails matter."""
    match clauses:
        case (
            tree.Match((tree.PathPattern(str() as name, None, (start, link, end)),)) as first,
            tree.Projection(has_star=False) as projection,
            *_,
        ) if isinstance(link, tree.RelationshipPattern) and link.bounds == (1, None):
            path = tree.Variable(name)
        case _:
            return clauses
    minimum = tree.FunctionCall("min", (tree.FunctionCall("length", (path,)),))
    path_uses = [each.expression for each in projection.items if name in collect_variables(each)]
    if link.variable or link.where or {*iter_aggregates(projection), *path_uses} != {minimum}:
        return clauses
    conditions = []
    step = replace(link, bounds=None)
    for conjunct in split_conjuncts(first.where):
        match conjunct:
            case tree.Comprehension(
                "ALL", variable, tree.FunctionCall("relationships", (source,)), where
            ) if (
                source == path
                and not step.where
                and variable not in collect_variables(first.paths[0])
            ):
                step = replace(step, variable=variable, where=where)
            case _ if name in collect_variables(conjunct):
                return clauses
            case _:
                conditions.append(conjunct)
    body = tree.PathPattern(None, None, (tree.NodePattern(), step, tree.NodePattern()))
    shortest = tree.PathPattern(
        name, "ANY SHORTEST", (start, tree.Group(body, None, (1, None)), end)
    )
    return tree.Match((shortest,), tree.Operation("AND", tuple(conditions))), *clauses[1:]
