"""Normalizes a MATCH to chains of named nodes and links, with inferred labels and conjuncts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from ontoatlas.cypher.analysis import collect_variables, split_conjuncts
from ontoatlas.cypher.graph_schema import list_orientations, select_edges, select_labels
from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.syntax.errors import Position, create_error, create_unsupported_error
from ontoatlas.store.schema.declarations import Edge

_ONE_PATH_SELECTORS = ("shortestPath", "ANY SHORTEST", "SHORTEST 1", "ANY", "ANY 1")
_ALL_PATHS_SELECTORS = (
    *("allShortestPaths", "ALL SHORTEST", "SHORTEST GROUP", "SHORTEST GROUPS"),
    *("SHORTEST 1 GROUP", "SHORTEST 1 GROUPS"),
)


@dataclass
class Link:
    """One relationship from the node `left` to the node `right`, or repetitions of `body`."""

    name: str
    left: str
    right: str
    edges: tuple[Edge, ...]
    direction: int
    body: MatchGraph | None = None
    bounds: tree.Bounds = (1, 1)

    @property
    def is_searchable(self) -> bool:
        """Whether a breadth-first search finds this link's end nodes and shortest paths."""
        return self.body is not None and len(self.body.links) == 1 and self.bounds[0] <= 1


@dataclass
class Chain:
    variable: str | None
    selector: str | None
    position: Position
    nodes: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    @property
    def selects_all_paths(self) -> bool:
        return self.selector in _ALL_PATHS_SELECTORS


@dataclass
class MatchGraph:
    chains: list[Chain] = field(default_factory=list)
    labels_by_node: dict[str, frozenset[str]] = field(default_factory=dict)
    conjuncts: list[tree.Expression] = field(default_factory=list)

    @property
    def links(self) -> list[Link]:
        return [link for chain in self.chains for link in chain.links]

    @property
    def variables(self) -> set[str]:
        """The variables that the query names, including paths and lists of repeated elements."""
        names = {*self.labels_by_node, *(chain.variable or " " for chain in self.chains)}
        for link in self.links:
            names |= link.body.variables if link.body else {link.name}
        return {name for name in names if not is_generated(name)}

    def list_overlapping_links(self, link: Link) -> list[Link]:
        """Return the other links that could match an edge that `link` matches."""
        tables = {edge.table for edge in link.edges}
        return [
            other
            for other in self.links
            if other is not link and any(edge.table in tables for edge in other.edges)
        ]


def is_generated(name: str) -> bool:
    return name.startswith("\0") or name == " "


def build_match_graph(
    match: tree.Match, known_labels: Mapping[str, frozenset[str]] | None = None
) -> MatchGraph:
    """Return the graph of `match`. `known_labels` are those of the nodes that are bound."""
    graph, names = MatchGraph(), (f"\0{number}" for number in count())
    filters_by_chain = [_add_path(graph, path, names) for path in match.paths]
    conjuncts = split_conjuncts(match.where)
    graph.conjuncts += conjuncts
    for chain, filters in zip(graph.chains, filters_by_chain, strict=True):
        # A selector applies before the MATCH's WHERE, and a shortest-path function after it.
        if chain.selector in (None, *tree.SHORTEST_PATH_FUNCTIONS):
            filters += conjuncts
        _push_down_filters(graph, chain, filters)
    for name in graph.labels_by_node.keys() & (known_labels or {}).keys():
        graph.labels_by_node[name] &= (known_labels or {})[name]
    _infer_labels(graph)
    for chain in graph.chains:
        if chain.selector:
            _validate_selector(graph, chain)
    return graph


def _add_path(
    graph: MatchGraph, path: tree.PathPattern, names: Iterator[str]
) -> list[tree.Expression]:
    """Add `path` to `graph`, and return the conjuncts of a WHERE in its parentheses."""
    chain, filters = Chain(path.variable, path.selector, path.position), []
    elements = path.elements
    match elements:
        case (tree.Group(inner, where, None),) if not (inner.variable and path.variable):
            chain.variable, chain.selector = path.variable or inner.variable, path.selector
            elements, filters = inner.elements, split_conjuncts(where)
    graph.chains.append(chain)
    graph.conjuncts += filters
    nodes, connectors = _separate_elements(elements)
    for node in nodes:
        chain.nodes.append(name := _add_filters(graph, node, names))
        labels = select_labels(node.labels)
        graph.labels_by_node[name] = graph.labels_by_node.get(name, labels) & labels
    for left, right, connector in zip(chain.nodes, chain.nodes[1:], connectors, strict=False):
        if isinstance(connector, tree.RelationshipPattern) and connector.bounds is None:
            name, edges = _add_filters(graph, connector, names), select_edges(connector.labels)
            chain.links.append(Link(name, left, right, edges, connector.direction))
        else:
            chain.links.append(_create_repetition(connector, left, right, names))
    return list(filters)


def _separate_elements(
    elements: Sequence[tree.PatternElement],
) -> tuple[list[tree.NodePattern], list[tree.RelationshipPattern | tree.Group]]:
    """Return the nodes and the connectors between them, adding the nodes that a group implies."""
    nodes: list[tree.NodePattern] = []
    connectors: list[tree.RelationshipPattern | tree.Group] = []
    for element in elements:
        if isinstance(element, tree.NodePattern):
            if len(nodes) > len(connectors):
                raise create_error(element.position, "expected a relationship or a comma")
            nodes.append(element)
            continue
        if len(nodes) == len(connectors):
            nodes.append(tree.NodePattern())
        connectors.append(element)
    return nodes + [tree.NodePattern()] * (len(nodes) == len(connectors)), connectors


def _add_filters(
    graph: MatchGraph, element: tree.NodePattern | tree.RelationshipPattern, names: Iterator[str]
) -> str:
    """Add the properties and the WHERE of `element` as conjuncts, and return its name."""
    name = element.variable or next(names)
    if properties := element.properties:
        for key, value in zip(properties.keys, properties.values, strict=True):
            operands = (tree.Property(tree.Variable(name), key), value)
            graph.conjuncts.append(tree.Operation("=", operands, position=properties.position))
    graph.conjuncts += split_conjuncts(element.where)
    return name


def _create_repetition(
    connector: tree.RelationshipPattern | tree.Group, left: str, right: str, names: Iterator[str]
) -> Link:
    body = MatchGraph()
    if isinstance(connector, tree.Group):
        path, body.conjuncts = connector.path, split_conjuncts(connector.where)
    elif connector.where:
        raise create_error(connector.position, "`*` takes no WHERE; write -[r WHERE ...]->+")
    else:
        elements = (tree.NodePattern(), replace(connector, bounds=None), tree.NodePattern())
        path = tree.PathPattern(None, None, elements)
    _add_path(body, path, names)
    links = body.links
    if not (connector.bounds and links) or path.variable or any(link.body for link in links):
        advice = "quantify a group of plain relationships"
        raise create_unsupported_error(connector.position, "this parenthesized path", advice)
    _infer_labels(body)
    edges = tuple(edge for link in links for edge in link.edges)
    return Link(next(names), left, right, edges, links[0].direction, body, connector.bounds)


def _push_down_filters(graph: MatchGraph, chain: Chain, filters: list[tree.Expression]) -> None:
    """Copy each of `filters` that tests every node or edge of `chain` into its repetition."""
    if len(chain.links) != 1 or (body := chain.links[0].body) is None:
        return
    path, variables = tree.Variable(chain.variable or " "), graph.variables
    relationships = [link.name for link in body.links]
    names_by_source: dict[tree.Expression, list[str]] = {
        tree.FunctionCall("nodes", (path,)): body.chains[0].nodes,
        tree.FunctionCall("relationships", (path,)): relationships,
        **{tree.Variable(name): [name] for name in relationships},
    }
    for condition in filters:
        match condition:
            case tree.Comprehension("ALL" | "NONE", variable, source, where) if (
                source in names_by_source
                and where
                and not (collect_variables(where) - {variable}) & variables
            ):
                items = tuple(map(tree.Variable, names_by_source[source]))
                body.conjuncts.append(replace(condition, source=tree.Operation("LIST", items)))
            case tree.Operation("<" | "<=", (tree.FunctionCall("length"), tree.Literal())):
                pass
            case _ if chain.selector and collect_variables(condition) & {
                path.name,
                *body.variables,
            }:
                raise create_unsupported_error(
                    condition.position,
                    "a shortest path with this condition",
                    "use all() or none() on its nodes or relationships, or filter after a WITH",
                )


def _infer_labels(graph: MatchGraph) -> None:
    """Narrow each node's labels and each link's edges to those that the schema can join."""
    labels, has_changed = graph.labels_by_node, True
    while has_changed:
        previous = dict(labels)
        for link in graph.links:
            if link.body and (link.bounds[0] == 0 or len(link.body.links) > 1):
                continue
            ends = [
                (edge, near, far)
                for edge in link.edges
                for near, far, _ in list_orientations(edge, link.direction)
                if link.body or (near in labels[link.left] and far in labels[link.right])
            ]
            link.edges = tuple({edge.table: edge for edge, _, _ in ends}.values())
            labels[link.left] &= {near for _, near, _ in ends}
            labels[link.right] &= {far for _, _, far in ends}
        has_changed = labels != previous


def _validate_selector(graph: MatchGraph, chain: Chain) -> None:
    if chain.selector not in _ONE_PATH_SELECTORS + _ALL_PATHS_SELECTORS:
        advice = "use ANY SHORTEST or ALL SHORTEST, or order the paths by length"
        raise create_unsupported_error(chain.position, f"the selector {chain.selector}", advice)
    if len(chain.links) != 1 or not chain.links[0].is_searchable:
        advice = "give one variable-length relationship with a minimum length of 0 or 1"
        raise create_unsupported_error(chain.position, "this shortest path", advice)
    if graph.list_overlapping_links(chain.links[0]):
        construct = "a shortest path beside relationships of the same type"
        raise create_unsupported_error(chain.position, construct, "give it its own MATCH")
