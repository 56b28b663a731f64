"""The steps of a MATCH. Each binds variables in the row once for every alternative it yields."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice

from ontoatlas.cypher.analysis import collect_variables
from ontoatlas.cypher.evaluation.expressions import Context, Scope, compile_condition
from ontoatlas.cypher.evaluation.traversal import (
    BreadthFirstSearch,
    ListSegments,
    Segment,
    iter_trails,
)
from ontoatlas.cypher.evaluation.values import Path, Row
from ontoatlas.cypher.graph_schema import list_orientations
from ontoatlas.cypher.match_graph import Chain, Link, MatchGraph
from ontoatlas.cypher.syntax.errors import create_error
from ontoatlas.cypher.syntax.tree import SHORTEST_PATH_FUNCTIONS
from ontoatlas.store.embedded_tables import GraphTables, Neighbors, Node, Relationship

type Step = Callable[[Row, set[Relationship]], Iterable[object]]
"""Takes the row and the relationships that the MATCH has used so far."""


def create_expand_step(
    graph: MatchGraph, link: Link, is_forward: bool, bound: Scope, tables: GraphTables
) -> Step:
    """Return the step that follows the one relationship of `link`."""
    near, far = (link.left, link.right) if is_forward else (link.right, link.left)
    list_neighbors = _compile_neighbors(graph, link, is_forward, tables)
    name, is_far_bound, is_link_bound = link.name, far in bound, link.name in bound

    def expand(row: Row, used: set[Relationship]) -> Iterator[None]:
        for relationship, node in list_neighbors(row[near]):
            if (
                relationship in used
                or (is_far_bound and row[far] != node)
                or (is_link_bound and row[name] != relationship)
            ):
                continue
            row[name], row[far] = relationship, node
            used.add(relationship)
            yield
            used.remove(relationship)

    return expand


def create_path_step(chain: Chain) -> Step:
    """Return the step that binds the variable of `chain`, whose links are all bound."""

    def bind_path(row: Row, _: set[Relationship]) -> Iterator[None]:
        nodes, relationships = [row[chain.nodes[0]]], []
        for link in chain.links:
            if link.body:
                nodes += row[link.name][0][1:]
                relationships += row[link.name][1]
            else:
                nodes.append(row[link.right])
                relationships.append(row[link.name])
        row[chain.variable] = Path(tuple(nodes), tuple(relationships))
        yield

    return bind_path


class Repetition:
    """Creates the steps that traverse the repeated `link` of `chain` in one direction."""

    def __init__(
        self,
        graph: MatchGraph,
        chain: Chain,
        link: Link,
        is_forward: bool,
        bound: Scope,
        context: Context,
    ) -> None:
        assert link.body is not None
        self._chain, self._link, self._is_forward = chain, link, is_forward
        self._near, self.far = (link.left, link.right) if is_forward else (link.right, link.left)
        self._far_labels, self._is_far_bound = graph.labels_by_node[self.far], self.far in bound
        self._get_segment_lister = _compile_segments(link.body, is_forward, bound, context)
        self._search: BreadthFirstSearch | None = None
        self._search_segments: ListSegments | None = None
        names, links = link.body.variables, link.body.links
        self._segment_length = len(links)
        self._node_indices = {n: i for i, n in enumerate(link.body.chains[0].nodes) if n in names}
        self._link_indices = {each.name: i for i, each in enumerate(links) if each.name in names}

    def bind_trails(self, row: Row, used: set[Relationship]) -> Iterator[None]:
        start = row[self._near]
        for trail in iter_trails(start, self._get_segment_lister(row), self._link.bounds, used):
            end = trail[-1].nodes[-1] if trail else start
            if end == row[self.far] if self._is_far_bound else end.table in self._far_labels:
                row[self.far] = end
                self._bind_trail(row, trail)
                yield

    def bind_candidate_ends(self, row: Row, _: set[Relationship]) -> Iterator[None]:
        for end in self._get_search(row).iter_candidate_ends():
            if end.table in self._far_labels:
                row[self.far] = end
                yield

    def bind_shortest_trails(self, row: Row, _: set[Relationship]) -> Iterator[None]:
        """Bind the shortest trails between both ends; only one, unless the selector takes all."""
        is_cycle = row[self._near] == row[self.far] and self._link.bounds[0] > 0
        if is_cycle and self._chain.selector in SHORTEST_PATH_FUNCTIONS:
            message = f"{self._chain.selector}() needs two different nodes; add WHERE a <> b"
            raise create_error(self._chain.position, message)
        trails = self._get_search(row).iter_shortest_trails(row[self.far])
        for trail in trails if self._chain.selects_all_paths else islice(trails, 1):
            self._bind_trail(row, trail)
            yield

    def _get_search(self, row: Row) -> BreadthFirstSearch:
        start, list_segments = row[self._near], self._get_segment_lister(row)
        search = self._search
        if search is None or search.start != start or self._search_segments is not list_segments:
            search = self._search = BreadthFirstSearch(start, list_segments, self._link.bounds)
            self._search_segments = list_segments
        return search

    def _bind_trail(self, row: Row, trail: list[Segment]) -> None:
        if not (self._chain.variable or self._node_indices or self._link_indices):
            return
        nodes = [row[self._near]]
        relationships: list[Relationship] = []
        for segment_nodes, segment_relationships in trail:
            nodes += segment_nodes[1:]
            relationships += segment_relationships
        if not self._is_forward:
            nodes.reverse()
            relationships.reverse()
        row[self._link.name] = nodes, relationships
        stride = self._segment_length
        for name, index in self._node_indices.items():
            row[name] = nodes[index::stride][: len(trail)]
        for name, index in self._link_indices.items():
            row[name] = relationships[index::stride]


def _compile_neighbors(
    graph: MatchGraph, link: Link, is_forward: bool, tables: GraphTables
) -> Callable[[Node], Neighbors]:
    near, far = (link.left, link.right) if is_forward else (link.right, link.left)
    keys_by_label = defaultdict(list)
    for edge in link.edges:
        direction = link.direction if is_forward else -link.direction
        for near_label, far_label, is_outgoing in list_orientations(edge, direction):
            if near_label in graph.labels_by_node[near] and far_label in graph.labels_by_node[far]:
                keys_by_label[near_label].append((edge.table, is_outgoing))

    def list_neighbors(node: Node) -> Neighbors:
        neighbors = []
        for table, is_outgoing in keys_by_label[node.table]:
            adjacent = tables.get_adjacency(table, is_outgoing)[node.row]
            # Without a direction, a self-loop matches once.
            if not (link.direction or is_outgoing):
                adjacent = [pair for pair in adjacent if pair[1] != node]
            neighbors += adjacent
        return neighbors

    return list_neighbors


def _compile_segments(
    body: MatchGraph, is_forward: bool, bound: Scope, context: Context
) -> Callable[[Row], ListSegments]:
    """Return a function from a row to the lister of `body`'s matches; the same lister while the
    variables that `body` reads are unchanged.
    """
    order = 1 if is_forward else -1
    node_names, links = body.chains[0].nodes[::order], body.links[::order]
    link_names = [link.name for link in links]
    listers = [_compile_neighbors(body, link, is_forward, context.tables) for link in links]
    scope = bound.union(node_names, link_names)
    conditions = [compile_condition(each, scope, context) for each in body.conjuncts]
    outer_names = sorted(bound & set().union(*map(collect_variables, body.conjuncts)))
    needs_row = conditions or len(set(node_names)) < len(node_names)

    def is_match(outer_row: Row, segment: Segment) -> bool:
        row = outer_row | dict(zip(link_names, segment.relationships, strict=True))
        row.update(zip(node_names, segment.nodes, strict=True))
        has_same_nodes = tuple(row[name] for name in node_names) == segment.nodes
        return has_same_nodes and all(condition(row) for condition in conditions)

    def list_segments(outer_row: Row, start: Node) -> list[Segment]:
        segments = [Segment((start,), ())]
        for list_neighbors in listers:
            segments = [
                Segment((*nodes, node), (*relationships, relationship))
                for nodes, relationships in segments
                for relationship, node in list_neighbors(nodes[-1])
                if relationship not in relationships
            ]
        return [each for each in segments if is_match(outer_row, each)] if needs_row else segments

    last_row: Row = {}
    lister: ListSegments | None = None

    def get_lister(row: Row) -> ListSegments:
        nonlocal last_row, lister
        if lister is None or any(row[name] is not last_row[name] for name in outer_names):
            last_row = {name: row[name] for name in outer_names}
            lister = cache(partial(list_segments, last_row))
        return lister

    return get_lister
