"""Plans a MATCH as a sequence of steps, and runs them by backtracking.

The plan starts at a bound node or an indexed lookup, and tests each conjunct as soon as its
variables are bound.
"""

from collections.abc import Callable, Iterator
from typing import Any

from ontoatlas.cypher.analysis import collect_variables
from ontoatlas.cypher.evaluation.expressions import (
    Context,
    Evaluator,
    Scope,
    compile_condition,
    compile_expression,
)
from ontoatlas.cypher.evaluation.steps import Repetition, Step, create_expand_step, create_path_step
from ontoatlas.cypher.evaluation.values import TYPE_NAMES, Row
from ontoatlas.cypher.graph_schema import PROPERTY_TYPES_BY_TABLE
from ontoatlas.cypher.match_graph import Chain, Link, MatchGraph, build_match_graph
from ontoatlas.cypher.syntax import tree
from ontoatlas.cypher.syntax.errors import create_error, create_unsupported_error
from ontoatlas.store.embedded_tables import Node, Relationship
from ontoatlas.store.schema.declarations import Type

_LOOKUP_COST_BY_KEY = {"id": 1, "curie": 1, "label": 2}
_OTHER_LOOKUP_COST = 100
_FILTER_SELECTIVITY = 0.1


def compile_match(
    match: tree.Match, scope: Scope, context: Context, ignores_duplicates: bool
) -> tuple[Callable[[Row], Iterator[Row]], Scope]:
    """Return a function that yields each extension of a row by `match`, and the new scope."""
    graph = build_match_graph(match)
    planner = _Planner(graph, match, scope, context, ignores_duplicates)
    planner.plan_steps()
    steps, nulls = planner.steps, dict.fromkeys(graph.variables - scope)

    def iter_matches(input_row: Row) -> Iterator[Row]:
        row, has_match = dict(input_row), False
        used: set[Relationship] = set()
        stack = [iter(steps[0][0](row, used))]
        while stack:
            conditions = steps[len(stack) - 1][1]
            for _ in stack[-1]:
                for condition in conditions:
                    if not condition(row):
                        break
                else:
                    if len(stack) < len(steps):
                        stack.append(iter(steps[len(stack)][0](row, used)))
                        break
                    has_match = True
                    yield dict(row)
            else:
                stack.pop()
        if match.is_optional and not has_match:
            yield input_row | nulls

    return iter_matches, scope | graph.variables


class _Planner:
    def __init__(
        self,
        graph: MatchGraph,
        match: tree.Match,
        scope: Scope,
        context: Context,
        ignores_duplicates: bool,
    ) -> None:
        self._graph, self._position, self._context = graph, match.position, context
        self._ignores_duplicates = ignores_duplicates
        self._bound = scope
        self._names = {*graph.variables, *graph.labels_by_node, *(e.name for e in graph.links)}
        self._pending_links = [(chain, link) for chain in graph.chains for link in chain.links]
        self._pending_conjuncts = [
            (conjunct, collect_variables(conjunct) & self._names) for conjunct in graph.conjuncts
        ]
        self.steps: list[tuple[Step, list[Evaluator]]] = []

    def plan_steps(self) -> None:
        self._add_step(self._create_input_check())
        while True:
            for chain in self._graph.chains:
                names = {*chain.nodes, *(link.name for link in chain.links)}
                if chain.variable and chain.variable not in self._bound and names <= self._bound:
                    self._add_step(create_path_step(chain), chain.variable)
            if ready := [pair for pair in self._pending_links if self._is_ready(pair[1])]:
                self._plan_link(*min(ready, key=lambda pair: self._rank_link(pair[1])))
            elif nodes := [name for name in self._graph.labels_by_node if name not in self._bound]:
                self._plan_node(min(nodes, key=self._rank_node))
            else:
                break
        if self._pending_links:
            construct = "a repeated pattern whose condition reads a later part of its MATCH"
            raise create_unsupported_error(self._position, construct, "bind that in a prior MATCH")

    def _add_step(self, step: Step, *names: str) -> None:
        self._bound = bound = self._bound.union(names)
        ready = [conjunct for conjunct, needed in self._pending_conjuncts if needed <= bound]
        self._pending_conjuncts = [pair for pair in self._pending_conjuncts if not pair[1] <= bound]
        ready.sort(key=lambda each: any(isinstance(n, tree.Subquery) for n in tree.walk_tree(each)))
        self.steps.append((step, [compile_condition(each, bound, self._context) for each in ready]))

    def _create_input_check(self) -> Step:
        """Return the step that tests the variables that an earlier clause bound."""
        graph, position = self._graph, self._position
        expected: list[tuple[str, type[Node | Relationship], Any]] = [
            *((name, Node, labels) for name, labels in graph.labels_by_node.items()),
            *((link.name, Relationship, {e.table for e in link.edges}) for link in graph.links),
        ]
        expected = [each for each in expected if each[0] in self._bound]
        if rebound := self._bound & graph.variables - {name for name, _, _ in expected}:
            construct = f"a path or repeated pattern that reuses {min(rebound)}"
            raise create_unsupported_error(position, construct, "name a new variable")

        def check_input(row: Row, _: set[Relationship]) -> tuple[None, ...]:
            for name, expected_type, tables in expected:
                if (value := row[name]) is not None and type(value) is not expected_type:
                    types = TYPE_NAMES[expected_type], TYPE_NAMES[type(value)]
                    raise create_error(position, f"{name} must be a {types[0]}, got {types[1]}")
                if value is None or value.table not in tables:
                    return ()
            return (None,)

        return check_input

    def _is_ready(self, link: Link) -> bool:
        if link.body:
            own_names = {*link.body.labels_by_node, *(each.name for each in link.body.links)}
            if any(self._get_unbound(each) - own_names for each in link.body.conjuncts):
                return False
        return link.left in self._bound or link.right in self._bound

    def _get_unbound(self, expression: tree.Expression) -> set[str]:
        names = collect_variables(expression)
        if isinstance(expression, tree.Comprehension):
            names = (names - {expression.variable}) | collect_variables(expression.source)
        return (names & self._names) - self._bound

    def _rank_link(self, link: Link) -> tuple[bool, bool]:
        return link.body is not None, not {link.left, link.right} <= self._bound

    def _rank_node(self, name: str) -> tuple[float, bool]:
        """Return the estimated number of candidates for `name`; a tie goes to an arrow's tail."""
        links = self._graph.links
        is_tail = any(name == (each.left if each.direction > 0 else each.right) for each in links)
        if self._find_bound_link(name):
            return 0, False
        if lookup := self._find_lookup(name):
            return _LOOKUP_COST_BY_KEY.get(lookup[0], _OTHER_LOOKUP_COST), not is_tail
        node_count = sum(map(self._context.tables.count_nodes, self._graph.labels_by_node[name]))
        has_filter = any(needed - self._bound == {name} for _, needed in self._pending_conjuncts)
        return node_count * (_FILTER_SELECTIVITY if has_filter else 1), not is_tail

    def _find_bound_link(self, name: str) -> Link | None:
        links = (link for _, link in self._pending_links if name in (link.left, link.right))
        return next((link for link in links if link.name in self._bound), None)

    def _find_lookup(self, name: str) -> tuple[str, tree.Expression] | None:
        """Return a string property of the node `name`, and the list of its possible values."""
        lookups = []
        for conjunct, _ in self._pending_conjuncts:
            match conjunct:
                case tree.Operation("=", (left, right)):
                    pairs = [(left, tree.Operation("LIST", (right,)))]
                    pairs.append((right, tree.Operation("LIST", (left,))))
                case tree.Operation("IN", (left, right)):
                    pairs = [(left, right)]  # type: ignore[list-item]
                case _:
                    continue
            lookups += [
                (subject.key, values)
                for subject, values in pairs
                if isinstance(subject, tree.Property)
                and subject.subject == tree.Variable(name)
                and not self._get_unbound(values)
                and all(
                    PROPERTY_TYPES_BY_TABLE[label].get(subject.key) in (Type.STRING, None)
                    for label in self._graph.labels_by_node[name]
                )
            ]
        costs = _LOOKUP_COST_BY_KEY
        return min(lookups, key=lambda each: costs.get(each[0], _OTHER_LOOKUP_COST), default=None)

    def _plan_node(self, name: str) -> None:
        labels, tables = sorted(self._graph.labels_by_node[name]), self._context.tables
        link, lookup = self._find_bound_link(name), self._find_lookup(name)
        get_values = lookup and compile_expression(lookup[1], self._bound, self._context)

        def iter_candidates(row: Row) -> Iterator[Node]:
            if link:
                ends = dict.fromkeys(tables.get_endpoints(row[link.name]))
                return (node for node in ends if node.table in labels)
            if lookup and get_values and type(values := get_values(row)) is list:
                return (
                    Node(label, index)
                    for value in dict.fromkeys(each for each in values if type(each) is str)
                    for label in labels
                    if lookup[0] in PROPERTY_TYPES_BY_TABLE[label]
                    for index in tables.get_rows_by_value(label, lookup[0]).get(value, ())
                )
            return (Node(label, i) for label in labels for i in range(tables.count_nodes(label)))

        def bind_nodes(row: Row, _: set[Relationship]) -> Iterator[None]:
            for node in iter_candidates(row):
                row[name] = node
                yield

        self._add_step(bind_nodes, name)

    def _plan_link(self, chain: Chain, link: Link) -> None:
        graph = self._graph
        self._pending_links = [pair for pair in self._pending_links if pair[1] is not link]
        is_forward = link.left in self._bound
        if is_forward and link.right in self._bound:
            is_forward = link.direction >= 0
        if link.body is None:
            step = create_expand_step(graph, link, is_forward, self._bound, self._context.tables)
            self._add_step(step, link.name, link.left, link.right)
            return
        repetition = Repetition(graph, chain, link, is_forward, self._bound, self._context)
        names = link.name, repetition.far, *link.body.variables
        needs_only_ends = (
            self._ignores_duplicates
            and link.is_searchable
            and not (chain.variable or link.body.variables or graph.list_overlapping_links(link))
        )
        if not (chain.selector or needs_only_ends):
            self._add_step(repetition.bind_trails, *names)
            return
        if repetition.far not in self._bound:
            lookup = self._find_lookup(repetition.far)
            if lookup and lookup[0] in _LOOKUP_COST_BY_KEY:
                self._plan_node(repetition.far)
            else:
                self._add_step(repetition.bind_candidate_ends, repetition.far)
        self._add_step(repetition.bind_shortest_trails, *names)
