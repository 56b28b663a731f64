"""Questions that a topic's predicates can answer, alone or with those of another topic."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ontoatlas.arrays.indexing import Ints
from ontoatlas.arrays.sparse import Sparse, compute_entry_rows
from ontoatlas.mining.topics.graph import PredicateGraph
from ontoatlas.mining.topics.query_graph import QueryGraph
from ontoatlas.mining.topics.question_costs import (
    MAX_COST,
    compute_join_cost,
    compute_link_cost,
    compute_single_link_cost,
)
from ontoatlas.mining.topics.schema import JOIN_ENDS, OBJECT, SUBJECT, Join, PredicateLink, Schema
from ontoatlas.model.results import Tables, build_note_tables, make_node_id

_QUESTIONS_PER_TOPIC = 3
_MAX_CANDIDATE_PAIRS = 16
_MAX_SCORED_LINKS, _MAX_CANDIDATE_LINKS = 200, 3


class _Candidate(NamedTuple):
    cost: float
    links: tuple[PredicateLink, ...]
    join: Join | None = None

    @property
    def is_cross_dataset(self) -> bool:
        return self.links[0].dataset != self.links[-1].dataset


def build_question_tables(
    topics: dict[str, Ints], adjacency: Sparse, graph: PredicateGraph, schema: Schema
) -> Tables:
    """Return the `Question` nodes and their edges.

    `topics` maps each topic's id to its core members; `adjacency` is the association of predicates
    that share a concept.
    """
    topic_of = {graph.predicates[p]: topic for topic, members in topics.items() for p in members}
    questions: dict[str, dict[str, object]] = {}
    edges, predicate_edges = [], []
    finder = _CandidateFinder(adjacency, graph, schema)
    selected = [
        *(
            (topic, candidate)
            for topic, members in topics.items()
            for candidate in _select_diverse(finder.rank_candidates(members, inside=True))
        ),
        *(
            (topic, candidate)
            for topic, members in topics.items()
            for candidate in finder.rank_candidates(members, inside=False)[:1]
        ),
    ]
    for topic, (_, links, join) in selected:
        predicates = sorted(link.predicate for link in links)
        question = make_node_id("", "question", *predicates)
        if question not in questions:
            topic_ids = dict.fromkeys([topic, *(topic_of[iri] for iri in predicates)])
            fields = (
                QueryGraph.from_joins(schema, [join])
                if join
                else QueryGraph.from_link(schema, links[0])
            ).to_row()
            questions[question] = fields | {
                "id": question,
                "graph": json.dumps(fields["graph"], ensure_ascii=False),
                "position": len(questions) + 1,
                "spans_topics": len(topic_ids) > 1,
            }
            edges += [{"source": topic_id, "target": question} for topic_id in topic_ids]
            predicate_edges += [{"source": question, "target": iri} for iri in predicates]
    unasked_count = len(topics) - len({edge["source"] for edge in edges})
    note = (
        f"Topics without a question: {unasked_count:,}. Their predicates only give names, codes or "
        "notes, lack labels, or have no specific types."
    )
    notes = build_note_tables(note) if unasked_count else {}
    if not questions:
        return notes
    return notes | {
        "Question": pa.Table.from_pylist(list(questions.values())),
        "Topic-HAS_QUESTION-Question": pa.Table.from_pylist(edges),
        "Question-ASKS_BY-Term": pa.Table.from_pylist(predicate_edges),
    }


class _CandidateFinder:
    def __init__(self, adjacency: Sparse, graph: PredicateGraph, schema: Schema) -> None:
        self._adjacency, self._graph, self._schema = adjacency, graph, schema
        self._get_link_cost = cache(lambda link: compute_link_cost(link, schema))
        self._best_links = [
            sorted(schema.links_of[iri][:_MAX_SCORED_LINKS], key=self._get_link_cost)[
                :_MAX_CANDIDATE_LINKS
            ]
            for iri in graph.predicates
        ]
        self._min_cost = np.array([self._get_link_cost(links[0]) for links in self._best_links])

    def rank_candidates(self, members: Ints, inside: bool) -> list[_Candidate]:
        """Return questions by ascending cost: about `members` alone if `inside`, else those that
        join one of them to another predicate.
        """
        candidates = [
            min(joins, key=lambda candidate: candidate.cost)
            for pair in self._select_pairs(members, inside)
            if (joins := list(map(self._score_join, self._iter_joins(*pair))))
        ]
        if inside:
            candidates += [
                _Candidate(compute_single_link_cost(self._min_cost[p]), (self._best_links[p][0],))
                for p in members.tolist()
            ]
        return sorted((c for c in candidates if c.cost <= MAX_COST), key=lambda c: c.cost)

    def _select_pairs(self, members: Ints, inside: bool) -> Iterator[tuple[int, int]]:
        """Return the adjacent pairs with the cheapest links, across datasets and within one."""
        rows = self._adjacency[members]
        left, right = members[compute_entry_rows(rows)], rows.indices
        is_member = np.isin(right, members)
        selected = np.flatnonzero(is_member & (left < right) if inside else ~is_member)
        left, right, strength = left[selected], right[selected], rows.data[selected]
        domain = self._graph.domain_of_predicate
        order = np.lexsort((right, left, -strength, self._min_cost[left] + self._min_cost[right]))
        is_cross = domain[left[order]] != domain[right[order]]
        best = np.append(
            order[is_cross][:_MAX_CANDIDATE_PAIRS], order[~is_cross][: _MAX_CANDIDATE_PAIRS // 2]
        )
        return zip(left[best].tolist(), right[best].tolist(), strict=True)

    def _iter_joins(self, left: int, right: int) -> Iterator[Join]:
        """Yield the joins of the best links of two predicates, and their most specific join."""
        schema, ends = self._schema, JOIN_ENDS["non_directional"]
        for left_link, right_link in product(self._best_links[left], self._best_links[right]):
            for left_end, right_end in ends:
                shared = left_link.types[left_end]
                if shared == right_link.types[right_end] and shared in schema.types:
                    yield Join(left_link, left_end, right_link, right_end)
        predicates = self._graph.predicates
        if join := schema.find_best_join(predicates[left], predicates[right], ends):
            yield join

    def _score_join(self, join: Join) -> _Candidate:
        if (join.left_end, join.right_end) == (SUBJECT, OBJECT):
            join = Join(join.right, OBJECT, join.left, SUBJECT)
        links = join.left, join.right
        link_costs = list(map(self._get_link_cost, links))
        cost = sum(link_costs) + compute_join_cost(join, self._schema)
        return _Candidate(
            max(cost, *link_costs) if max(link_costs) > MAX_COST else cost, links, join
        )


def _select_diverse(candidates: list[_Candidate]) -> list[_Candidate]:
    """Return the first `candidates` that each add a predicate, and at least one across datasets."""
    seen: set[str] = set()
    chosen: list[_Candidate] = []
    for candidate in candidates:
        predicates = {link.predicate for link in candidate.links}
        if len(chosen) < _QUESTIONS_PER_TOPIC and not predicates <= seen:
            seen |= predicates
            chosen.append(candidate)
    if any(candidate.is_cross_dataset for candidate in chosen):
        return chosen
    return chosen + [candidate for candidate in candidates if candidate.is_cross_dataset][:1]
