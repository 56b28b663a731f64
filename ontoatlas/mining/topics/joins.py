"""The best chains of predicates from one concept to another, across datasets."""

import heapq
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from itertools import chain, count, islice, pairwise
from typing import NamedTuple

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.ragged import encode_pairs, factorize_keys
from ontoatlas.lexicon.tokenizer import split_words
from ontoatlas.mining.topics.hop_graph import HopGraph
from ontoatlas.mining.topics.query_graph import QueryGraph
from ontoatlas.mining.topics.schema import IDENTIFIER_SUFFIX, OBJECT, SUBJECT, PredicateLink, Schema

ID_PREFIX = "chain/"

# The work budget: the search stops extending paths after this many extensions, or after evaluating
# this many hops.
_MAX_EXTENDED, _MAX_EVALUATED = 2000, 5_000_000


type Steps = tuple[tuple[int, int], ...]
"""The predicate and the entry end of each hop of a path."""


class IndexPath(NamedTuple):
    """A chain as indices of classes and hops. `target` is None while it is partial."""

    source: int
    hops: tuple[int, ...]
    target: int | None = None
    cost: float = 0


@dataclass
class SearchStatistics:
    """Counters that a search updates."""

    unextended_count: int = 0
    """The partial paths that were dropped after the work budget was exhausted."""


class Hop(NamedTuple):
    link: PredicateLink
    end: int
    """The end of the link at which it is entered."""
    is_inferred: bool = False
    """Whether the link's object type is inferred from its predicate."""

    @property
    def origin(self) -> str:
        return self.link.types[self.end]

    @property
    def destination(self) -> str:
        return self.link.types[1 - self.end]


@dataclass(frozen=True)
class Chain:
    """A path of hops. It may start or end at an ancestor or descendant of `source` or `target`."""

    path: IndexPath
    schema: Schema
    source: str
    hops: tuple[Hop, ...]
    target: str

    @classmethod
    def from_path(cls, hop_graph: HopGraph, path: IndexPath) -> Chain:
        assert path.target is not None
        graph, hop_indices = hop_graph.graph, list(path.hops)
        classes = [
            path.source,
            path.target,
            *hop_graph.origin[hop_indices],
            *hop_graph.destination[hop_indices],
        ]
        schema = graph.extract_schema(hop_graph.link[hop_indices], classes)
        source, target, *iris = graph.iris.take(classes).to_pylist()
        hops = []
        for index, (link, end) in enumerate(
            zip(schema.links, hop_graph.end[hop_indices], strict=True)
        ):
            # The object type may be inferred from the predicate's name.
            left, right = iris[index :: len(hop_indices)]
            types = (left, right) if end == SUBJECT else (right, left)
            hops.append(Hop(link._replace(types=types), int(end), types != link.types))
        return cls(path, schema, source, tuple(hops), target)

    @classmethod
    def from_id(cls, hop_graph: HopGraph, chain_id: str) -> Chain | None:
        """Return the chain that `chain_id` encodes, or None if it is malformed or from a different
        build.
        """
        if not re.fullmatch(rf"{ID_PREFIX}([0-9a-f]{{1,8}}-){{3,20}}[0-9a-f]+", chain_id):
            return None
        source, *hops, target, _ = (int(field, 16) for field in re.split("[/-]", chain_id)[1:])
        if max(source, target) >= len(hop_graph.graph.iris) or max(hops) >= len(hop_graph.link):
            return None
        chain = cls.from_path(hop_graph, IndexPath(source, tuple(hops), target))
        return chain if chain.id == chain_id else None

    @property
    def id(self) -> str:
        """The encoded path and a checksum of its content, since chains are not stored."""
        numbers = [self.path.source, *self.path.hops, self.path.target]
        content = [
            self.source,
            self.target,
            *((h.link.predicate, h.origin, h.destination, h.end) for h in self.hops),
        ]
        digest = blake2b(repr(content).encode(), digest_size=3).hexdigest()
        return ID_PREFIX + "-".join([*(f"{number:x}" for number in numbers), digest])

    def to_query(self) -> QueryGraph:
        schema = self.schema
        graph = QueryGraph(schema)
        variable, current = (
            graph.add_variable(self.hops[0].link, self.hops[0].end),
            self.hops[0].origin,
        )
        graph.narrow_type(variable, self.source)
        for hop in self.hops:
            if _get_relation_symbol(schema, current, hop.origin) == "=":
                variable = graph.add_same_as(variable, hop.link, hop.end)
            graph.narrow_type(variable, hop.origin)
            variable, current = graph.add_link(variable, hop.link, hop.end), hop.destination
        graph.narrow_type(variable, self.target)
        return graph

    def list_caveats(self) -> list[str]:
        """Return what the data must satisfy for the chain to give rows, and where it fans out."""
        get_name = self.schema.get_name
        caveats = [
            f"The objects of “{hop.link.name}” have no stated type; "
            f"{get_name(hop.link.types[OBJECT])} is inferred."
            for hop in self.hops
            if hop.is_inferred
        ]
        for left, right in pairwise(self.hops):
            name, datasets = get_name(left.destination), (left.link.dataset, right.link.dataset)
            if _get_relation_symbol(self.schema, left.destination, right.origin) == "=":
                caveats.append(
                    f"Needs shared IRIs or owl:sameAs links between {name} in {datasets[0]} and "
                    f"{get_name(right.origin)} in {datasets[1]}."
                )
            elif datasets[0] != datasets[1]:
                caveats.append(f"Needs shared IRIs for {name} in {' and '.join(datasets)}.")
            is_shared_object = (left.end, right.end) == (SUBJECT, OBJECT)
            if is_shared_object and not left.destination.endswith(IDENTIFIER_SUFFIX):
                caveats.append(
                    f"Pairs every {get_name(left.origin)} with every "
                    f"{get_name(right.destination)} that has the same {name}."
                )
        return caveats

    def to_text(self) -> str:
        """Return text like `Author ⊂ Person –cmt:writes→ Paper`, with `=` for a mapping."""
        schema = self.schema

        def format_transition(left: str, right: str) -> list[str]:
            return (
                [symbol, schema.get_name(right)]
                if (symbol := _get_relation_symbol(schema, left, right))
                else []
            )

        current = self.source
        words = [schema.get_name(current)]
        for hop in self.hops:
            words += format_transition(current, hop.origin)
            name, current = f"{hop.link.dataset}:{hop.link.name}", hop.destination
            words += [f"–{name}→" if hop.end == SUBJECT else f"←{name}–", schema.get_name(current)]
        return " ".join(words + format_transition(current, self.target))


def _get_relation_symbol(schema: Schema, left: str, right: str) -> str:
    """Return the symbol for a transition from type `left` to type `right` without a link."""
    if left == right:
        return ""
    return (
        "⊂" if schema.is_subclass(left, right) else "⊃" if schema.is_subclass(right, left) else "="
    )


def find_best_chains(
    hop_graph: HopGraph,
    sources: Collection[int],
    targets: Collection[int],
    max_hops: int,
    limit: int,
    statistics: SearchStatistics | None = None,
    across_datasets: bool = False,
) -> list[Chain]:
    """Return up to `limit` chains: the direct links, then the others by ascending cost.

    `across_datasets` omits the chains within one dataset.
    """
    direct = _find_direct_paths(hop_graph, sources, targets)
    others = (
        path
        for path in iter_shortest_paths(hop_graph, sources, targets, max_hops, statistics)
        if _get_steps(hop_graph, path) not in direct
    )
    paths: Iterator[IndexPath] = chain(direct.values(), others)
    if across_datasets:
        datasets = hop_graph.graph.dataset_of_link[hop_graph.link]
        paths = (path for path in paths if len(set(datasets[list(path.hops)])) > 1)
    return [Chain.from_path(hop_graph, path) for path in islice(paths, limit)]


def _find_direct_paths(
    hop_graph: HopGraph, sources: Collection[int], targets: Collection[int]
) -> dict[Steps, IndexPath]:
    """Return the cheapest hop of each predicate from `sources` to `targets`, by ascending cost.

    A tie goes to the predicate that is named after its object.
    """
    hops = np.flatnonzero(
        _is_in(hop_graph.origin, sources) & _is_in(hop_graph.destination, targets)
    )
    graph = hop_graph.graph

    def get_sort_key(hop: int) -> tuple[float, bool]:
        name = graph.links["name"][hop_graph.link[hop]].as_py()
        object_index = hop_graph.origin[hop] if hop_graph.end[hop] else hop_graph.destination[hop]
        is_named = split_words(name)[-1:] == split_words(graph.names[object_index].as_py())[-1:]
        return hop_graph.cost[hop], not is_named

    paths: dict[Steps, IndexPath] = {}
    for hop in sorted(hops.tolist(), key=get_sort_key):
        source, target = int(hop_graph.origin[hop]), int(hop_graph.destination[hop])
        path = IndexPath(source, (hop,), target, float(hop_graph.cost[hop]))
        paths.setdefault(_get_steps(hop_graph, path), path)
    return paths


def _get_steps(hop_graph: HopGraph, path: IndexPath) -> Steps:
    return tuple((hop_graph.predicate[hop], hop_graph.end[hop]) for hop in path.hops)


def iter_shortest_paths(
    hop_graph: HopGraph,
    sources: Collection[int],
    targets: Collection[int],
    max_hops: int,
    statistics: SearchStatistics | None = None,
) -> Iterator[IndexPath]:
    """Yield paths by ascending cost, one for each predicate sequence, by A* search over the types.

    The extensions of a path form a sorted iterator, and only its head is in the priority queue.
    """
    search, order = _PathSearch(hop_graph, sources, targets, max_hops), count()
    queue: list[tuple[float, int, IndexPath, Iterator[tuple[float, IndexPath]]]] = []

    def push_next(sequence_number: int, extensions: Iterator[tuple[float, IndexPath]]) -> None:
        if candidate := next(extensions, None):
            heapq.heappush(queue, (candidate[0], sequence_number, candidate[1], extensions))

    push_next(next(order), search.iter_initial_paths())
    seen: set[object] = set()
    while queue:
        _, sequence_number, path, siblings = heapq.heappop(queue)
        steps = _get_steps(hop_graph, path)
        is_complete = path.target is not None
        key = steps if is_complete else (steps, hop_graph.destination[path.hops[-1]])
        push_next(sequence_number, siblings)
        if key not in seen:
            seen.add(key)
            if is_complete:
                yield path
            elif not search.is_exhausted:
                push_next(next(order), search.iter_extensions(path))
            elif statistics:
                statistics.unextended_count += 1


class _PathSearch:
    """Generates paths by ascending lower bound on their final cost, each paired with that bound."""

    def __init__(
        self, hop_graph: HopGraph, sources: Collection[int], targets: Collection[int], max_hops: int
    ) -> None:
        self._hop_graph, self._targets, self._max_hops = hop_graph, list(targets), max_hops
        self._starts, self._goals = (
            hop_graph.find_terminals(sources),
            hop_graph.find_terminals(targets, is_target=True),
        )
        self._lower_bounds = hop_graph.compute_lower_bounds(self._goals, max_hops)
        self._extended_count = self._evaluated_count = 0

    @property
    def is_exhausted(self) -> bool:
        return self._extended_count >= _MAX_EXTENDED or self._evaluated_count >= _MAX_EVALUATED

    def iter_initial_paths(self) -> Iterator[tuple[float, IndexPath]]:
        types = np.flatnonzero(self._starts.cost < np.inf)
        return self._rank_extensions(
            None, *self._hop_graph.get_outgoing_hops(types, self._starts.cost[types]), []
        )

    def iter_extensions(self, path: IndexPath) -> Iterator[tuple[float, IndexPath]]:
        hop_graph, path_hops = self._hop_graph, list(path.hops)
        current, visited = (
            hop_graph.destination[path_hops[-1]],
            [*hop_graph.origin[path_hops], *hop_graph.destination[path_hops]],
        )
        hops, costs = hop_graph.get_successors(int(current))
        self._extended_count += 1
        self._evaluated_count += len(hops)
        is_revisit = _is_in(hop_graph.origin[hops], set(visited) - {current})
        is_allowed = ~is_revisit & ~_is_in(
            hop_graph.predicate[hops], hop_graph.predicate[path_hops].tolist()
        )
        hops, costs = hops[is_allowed], costs[is_allowed]
        return self._rank_extensions(
            path,
            hops,
            path.cost + costs + hop_graph.compute_transition_costs(path_hops[-1], hops),
            visited,
        )

    def _rank_extensions(
        self, path: IndexPath | None, hops: Ints, costs: Floats, visited: list[int]
    ) -> Iterator[tuple[float, IndexPath]]:
        """Rank the extensions of `path` by `hops`. A path may end at a visited type, but not
        continue from it.
        """
        hop_graph, path_hops = self._hop_graph, path.hops if path else ()
        current, remaining_hops = hop_graph.destination[hops], self._max_hops - len(path_hops) - 1
        is_last = (
            (current == hop_graph.origin[hops])
            | _is_in(current, visited + self._targets)
            | (not remaining_hops)
        )
        remaining_costs = np.stack(
            [
                self._goals.cost[current],
                np.where(is_last, np.inf, self._lower_bounds[remaining_hops][current]),
            ]
        )
        is_partial, indices = np.nonzero(remaining_costs < np.inf)
        # Rounded, so that summation order does not break ties.
        bounds = (costs[indices] + remaining_costs[is_partial, indices]).round(9)
        order = np.argsort(bounds, kind="stable")
        steps = 2 * hop_graph.predicate[hops[indices]] + hop_graph.end[hops[indices]]
        order = order[
            factorize_keys(encode_pairs(steps, is_partial * (current[indices] + 1))[order])[1]
        ]
        chosen = indices[order]
        return self._build_paths(
            path, hops[chosen], costs[chosen], bounds[order], is_partial[order]
        )

    def _build_paths(
        self, path: IndexPath | None, hops: Ints, costs: Floats, bounds: Floats, is_partial: Ints
    ) -> Iterator[tuple[float, IndexPath]]:
        hop_graph = self._hop_graph
        for hop, cost, bound, is_extensible in zip(hops, costs, bounds, is_partial, strict=True):
            source = path.source if path else int(self._starts.class_index[hop_graph.origin[hop]])
            path_hops = (*(path.hops if path else ()), int(hop))
            target = (
                None if is_extensible else int(self._goals.class_index[hop_graph.destination[hop]])
            )
            yield (
                float(bound),
                IndexPath(source, path_hops, target, float(cost if is_extensible else bound)),
            )


def _is_in(values: Ints, candidates: Collection[int]) -> Mask:
    """Return `numpy.isin(values, candidates)`, with less overhead for few candidates."""
    mask: Mask = (values == np.array(list(candidates), np.int64)[:, None]).any(axis=0)
    return mask
