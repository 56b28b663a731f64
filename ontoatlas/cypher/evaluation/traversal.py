"""Searches for trails and shortest paths. A trail repeats no relationship."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ontoatlas.cypher.syntax.tree import Bounds
from ontoatlas.store.embedded_tables import Node, Relationship


class Segment(NamedTuple):
    """One repetition of a pattern, in the order of traversal."""

    nodes: tuple[Node, ...]
    relationships: tuple[Relationship, ...]


type ListSegments = Callable[[Node], Sequence[Segment]]
"""Returns the segments that start at a node."""


def iter_trails(
    start: Node, list_segments: ListSegments, bounds: Bounds, used: set[Relationship]
) -> Iterator[list[Segment]]:
    """Yield each trail from `start` that avoids `used`, which meanwhile holds its relationships."""
    minimum, maximum = bounds
    trail: list[Segment] = []
    if minimum == 0:
        yield trail
    stack = [iter(list_segments(start))] if maximum != 0 else []
    while stack:
        for segment in stack[-1]:
            if used.isdisjoint(segment.relationships):
                used.update(segment.relationships)
                trail.append(segment)
                if len(trail) >= minimum:
                    yield trail
                stack.append(
                    iter(list_segments(segment.nodes[-1]) if len(trail) != maximum else ())
                )
                break
        else:
            stack.pop()
            if trail:
                used.difference_update(trail.pop().relationships)


class BreadthFirstSearch:
    """The shortest trails from `start`, found level by level on demand.

    Each segment must have one relationship, and the minimum of `bounds` must be 0 or 1.
    """

    def __init__(self, start: Node, list_segments: ListSegments, bounds: Bounds) -> None:
        self.start = start
        self._list_segments = list_segments
        self._minimum, self._maximum = bounds
        self._last_segments: dict[Node, list[Segment]] = {start: []}
        self._levels = [[start]]
        self._returns_to_start = False

    def iter_candidate_ends(self) -> Iterator[Node]:
        """Yield `start`, which may have no trail, and every other node that a trail reaches."""
        depth = 0
        while depth < len(self._levels) or self._expand_level():
            yield from self._levels[depth]
            depth += 1

    def iter_shortest_trails(self, end: Node) -> Iterator[list[Segment]]:
        if end == self.start and self._minimum:
            yield from self._iter_shortest_cycles()
            return
        while end not in self._last_segments:
            if not self._expand_level():
                return
        stack: list[tuple[Node, list[Segment]]] = [(end, [])]
        while stack:
            node, suffix = stack.pop()
            if node == self.start:
                yield suffix
            stack += [(last.nodes[0], [last, *suffix]) for last in self._last_segments[node]]

    def _expand_level(self) -> bool:
        if not self._levels[-1] or len(self._levels) - 1 == self._maximum:
            return False
        reached: dict[Node, list[Segment]] = {}
        for node in self._levels[-1]:
            for segment in self._list_segments(node):
                if (end := segment.nodes[-1]) not in self._last_segments:
                    reached.setdefault(end, []).append(segment)
                elif end == self.start:
                    self._returns_to_start = True
        self._last_segments |= reached
        self._levels.append(list(reached))
        return True

    def _iter_shortest_cycles(self) -> Iterator[list[Segment]]:
        """Search back to `start` from each first segment, without that segment's relationship."""
        while not self._returns_to_start:
            if not self._expand_level():
                return
        maximum = self._maximum
        shortest: list[tuple[Segment, BreadthFirstSearch]] = []
        for first in self._list_segments(self.start):

            def list_other_segments(node: Node, first: Segment = first) -> list[Segment]:
                segments = self._list_segments(node)
                return [each for each in segments if each.relationships != first.relationships]

            bounds = (0, None if maximum is None else maximum - 1)
            search = BreadthFirstSearch(first.nodes[-1], list_other_segments, bounds)
            if (rest := next(search.iter_shortest_trails(self.start), None)) is not None:
                if len(rest) + 1 != maximum:
                    maximum, shortest = len(rest) + 1, []
                shortest.append((first, search))
        for first, search in shortest:
            yield from ([first, *rest] for rest in search.iter_shortest_trails(self.start))
