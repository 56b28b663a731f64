"""Restricts each pattern of a query to the atlas's marker label and property, as Neo4j may hold
other data.
"""

from dataclasses import replace

from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.syntax.errors import create_error
from ontoatlas.store.database import MARKER_LABEL, MARKER_PROPERTY

_TRUE = tree.create_literal(True)
_EDGE_VARIABLE = " edge"


def scope_to_atlas(query: tree.Query) -> tree.Query:
    """Return `query` with the atlas's markers on every node and relationship pattern."""
    return tree.transform_tree(query, _add_marker)


def _add_marker(node: tree.Syntax) -> tree.Syntax:
    match node:
        case tree.NodePattern(labels=labels):
            marker = tree.Label(MARKER_LABEL)
            return replace(node, labels=tree.LabelOperation("&", (labels or marker, marker)))
        case tree.RelationshipPattern(properties=properties):
            properties = properties or tree.MapLiteral((), ())
            value_by_key = dict(zip(properties.keys, properties.values, strict=True))
            value_by_key[MARKER_PROPERTY] = _TRUE
            marked = tree.MapLiteral(tuple(value_by_key), tuple(value_by_key.values()))
            return replace(node, properties=marked)
        case tree.Match():
            return _move_shortest_path_markers(node)
    return node


def _move_shortest_path_markers(match: tree.Match) -> tree.Match:
    """Move the properties of a shortest-path function's relationship, which Neo4j rejects, to the
    WHERE, which it applies during the search.
    """
    paths, conditions = list(match.paths), [match.where or _TRUE]
    for index, path in enumerate(paths):
        if path.selector not in tree.SHORTEST_PATH_FUNCTIONS:
            continue
        match path.elements:
            case (start, tree.RelationshipPattern(properties=tree.MapLiteral((_,))) as link, end):
                variable = path.variable or f" path{index}"
                elements = (start, replace(link, properties=None), end)
                paths[index] = replace(path, variable=variable, elements=elements)
            case _:
                message = f"{path.selector}() takes one relationship, without properties"
                raise create_error(path.position, message)
        edges = tree.FunctionCall("relationships", (tree.Variable(variable),))
        marker = tree.Property(tree.Variable(_EDGE_VARIABLE), MARKER_PROPERTY)
        is_marked = tree.Operation("=", (marker, _TRUE))
        conditions.append(tree.Comprehension("ALL", _EDGE_VARIABLE, edges, is_marked, None))
    if len(conditions) == 1:
        return match
    return replace(match, paths=tuple(paths), where=tree.Operation("AND", tuple(conditions)))
