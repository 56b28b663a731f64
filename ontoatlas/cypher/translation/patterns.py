"""Translates a MATCH for LadybugDB, whose patterns differ from Neo4j's in three ways.

One edge can match two relationships of a pattern; a variable-length relationship matches walks;
and an undirected relationship matches a self-loop twice.
"""

from itertools import combinations

from ontoatlas.cypher.analysis import collect_variables
from ontoatlas.cypher.match_graph import Chain, Link, MatchGraph, build_match_graph
from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.translation.expressions import (
    Element,
    ExpressionTranslator,
    Scope,
    Value,
    require,
)
from ontoatlas.store.schema.declarations import Type

_ARROWS = {1: "-[{}]->", -1: "<-[{}]-", 0: "-[{}]-"}
# Longer walks multiply on cycles, where the evaluator's breadth-first search does not.
_MAX_WALK_LENGTH = 4
_MAX_PATH_LENGTH = 65000
MAX_ACYCLIC_LENGTH = 30
"""LadybugDB's default maximum for a variable-length relationship."""


def translate_match(
    match: tree.Match, scope: Scope, translator: ExpressionTranslator, ignores_duplicates: bool
) -> tuple[str, dict[str, Value]]:
    """Return the text of `match` and the scope after it."""
    known_labels = {n: v.type.tables for n, v in scope.items() if isinstance(v.type, Element)}
    graph = build_match_graph(match, known_labels)
    _require_forest(graph, scope)
    if scope and any(link.body for link in graph.links):
        require(ignores_duplicates and not any(chain.variable for chain in graph.chains))
    inner_scope = _declare_variables(graph, scope, translator)
    conditions = []
    for left, right in combinations(graph.links, 2):
        if any(other is right for other in graph.list_overlapping_links(left)):
            require(not (left.body or right.body))
            names = inner_scope[left.name].text, inner_scope[right.name].text
            conditions.append(f"id({names[0]}) <> id({names[1]})")
    for conjunct in graph.conjuncts:
        if match.is_optional:
            require(collect_variables(conjunct) & scope.keys() <= graph.variables)
        conditions.append(_translate_condition(conjunct, inner_scope, translator))
    paths = [
        _format_chain(graph, chain, inner_scope, translator, ignores_duplicates)
        for chain in graph.chains
    ]
    text = f"{'OPTIONAL ' * match.is_optional}MATCH {', '.join(paths)}"
    text += f" WHERE {' AND '.join(conditions)}" if conditions else ""
    new_names = graph.variables & inner_scope.keys() - scope.keys()
    added = {name: inner_scope[name]._replace(is_nullable=match.is_optional) for name in new_names}
    return text, {**scope, **added}


def _require_forest(graph: MatchGraph, scope: Scope) -> None:
    """Require a pattern without cycles, taking the nodes of `scope` as one node."""
    component_by_node = {name: "" if name in scope else name for name in graph.labels_by_node}
    for link in graph.links:
        left, right = component_by_node[link.left], component_by_node[link.right]
        require(left != right)
        for name, component in component_by_node.items():
            if component == right:
                component_by_node[name] = left


def _declare_variables(
    graph: MatchGraph, scope: Scope, translator: ExpressionTranslator
) -> dict[str, Value]:
    inner_scope = dict(scope)
    for name, labels in graph.labels_by_node.items():
        node_type = Element("node", labels)
        value = inner_scope.setdefault(name, Value(translator.create_name(), node_type, False))
        require(labels and value.type == node_type and not value.is_nullable)
    for link in graph.links:
        require(link.edges and link.name not in inner_scope)
        link_type = Element("relationship", frozenset(edge.table for edge in link.edges))
        inner_scope[link.name] = Value(translator.create_name(), link_type, False)
    for chain in graph.chains:
        if chain.variable:
            require(any(link.body for link in chain.links) and chain.variable not in inner_scope)
            inner_scope[chain.variable] = Value(translator.create_name(), Element("path"), False)
    return inner_scope


def _translate_condition(
    condition: tree.Expression, scope: Scope, translator: ExpressionTranslator
) -> str:
    match condition:
        case tree.Operation("NOT", (tree.Subquery() as subquery,)):
            return f"NOT {_translate_condition(subquery, scope, translator)}"
        case tree.Subquery("EXISTS", tree.Query((tree.Branch((tree.Match() as match,)),))):
            # Only a subquery that joins on one node of its pattern, as LadybugDB decorrelates it.
            graph = build_match_graph(match)
            shared_names = collect_variables(match) & scope.keys()
            require(len(shared_names) == len(graph.chains) == 1 and not match.is_optional)
            require(graph.links and shared_names <= graph.labels_by_node.keys())
            require(not any(link.body for link in graph.links))
            require(not any(isinstance(node, tree.Subquery) for node in tree.walk_tree(match)))
            outer_scope = {name: scope[name] for name in shared_names}
            return f"EXISTS {{ {translate_match(match, outer_scope, translator, True)[0]} }}"
    return translator.translate_typed(condition, scope, Type.BOOLEAN).text


def _format_chain(
    graph: MatchGraph,
    chain: Chain,
    scope: Scope,
    translator: ExpressionTranslator,
    ignores_duplicates: bool,
) -> str:
    def format_node(name: str) -> str:
        labels = "".join(f":`{label}`" for label in sorted(graph.labels_by_node[name]))
        return f"({scope[name].text}{labels})"

    text = f"{scope[chain.variable].text} = " if chain.variable else ""
    text += format_node(chain.nodes[0])
    for link in chain.links:
        types = "|".join(dict.fromkeys(f"`{edge.type}`" for edge in link.edges))
        if link.body is None:
            if not (link.direction or ignores_duplicates):
                translator.undirected_edges.update(link.edges)
            detail = f"{scope[link.name].text}:{types}"
        elif chain.selector:
            detail = f":{types}* {_format_shortest(graph, chain, link.body, translator)}"
        else:
            require(not (link.body.variables or link.body.conjuncts))
            _require_simple_repetition(graph, link)
            max_length = min(link.bounds[1] or MAX_ACYCLIC_LENGTH, MAX_ACYCLIC_LENGTH)
            if ignores_duplicates and not chain.variable:
                # A directed walk reaches a node within a length only if a trail does.
                require(_has_lookup(graph, link.left, "id") and max_length <= _MAX_WALK_LENGTH)
            else:
                # Without a cycle, every walk is a trail.
                ends = link.left, link.right
                require(any(_has_lookup(graph, end, "id", "curie", "label") for end in ends))
                translator.repeated_edges.update(link.edges)
            detail = f":{types}*1..{max_length}"
        text += _ARROWS[link.direction].format(detail) + format_node(link.right)
    return text


def _require_simple_repetition(graph: MatchGraph, link: Link) -> None:
    """Require one directed relationship among terms, repeated at least once."""
    assert link.body is not None
    require(link.is_searchable and link.direction and link.bounds[0] == 1 and link.bounds[1] != 0)
    require(len(graph.links) == len(graph.chains) == 1)
    require(all(labels == {"Term"} for labels in link.body.labels_by_node.values()))


def _has_lookup(graph: MatchGraph, name: str, *keys: str) -> bool:
    """Return whether `graph` equates one of the `keys` of the node `name` with a constant."""
    properties = [tree.Property(tree.Variable(name), key) for key in keys]
    return any(
        isinstance(each, tree.Operation)
        and each.operator == "="
        and each.operands[0] in properties
        and not collect_variables(each.operands[1])
        for each in graph.conjuncts
    )


def _format_shortest(
    graph: MatchGraph, chain: Chain, body: MatchGraph, translator: ExpressionTranslator
) -> str:
    link = chain.links[0]
    _require_simple_repetition(graph, link)
    require(_has_lookup(graph, link.left, "id"))
    require(not chain.selects_all_paths and link.bounds[1] is None)
    # LadybugDB finds no shortest path from a node to itself, so the query must exclude that.
    ends = tree.Variable(link.left), tree.Variable(link.right)
    require({tree.Operation("<>", ends), tree.Operation("<>", ends[::-1])} & set(graph.conjuncts))
    require(body.variables <= {body.links[0].name})
    edge_type = Element("relationship", frozenset(edge.table for edge in link.edges))
    edge = Value(translator.create_name(), edge_type, False)
    conditions = [
        translator.translate_typed(each, {body.links[0].name: edge}, Type.BOOLEAN).text
        for each in body.conjuncts
    ]
    predicate = f" ({edge.text}, {translator.create_name()} | WHERE {' AND '.join(conditions)})"
    return f"SHORTEST 1..{_MAX_PATH_LENGTH}{predicate if conditions else ''}"
