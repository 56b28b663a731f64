"""Orders a topic's predicates and concepts for display, the links between datasets first."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ontoatlas.mining.topics.schema import OBJECT, SUBJECT
from ontoatlas.mining.topics.type_graph import TypeGraph


class TopicMember(NamedTuple):
    predicate: str
    name: str
    dataset: str
    is_core: bool
    ends: list[list[tuple[int, int]]]
    """The subjects and the objects, each a concept index and a type index."""


def rank_topic_members(graph: TypeGraph, is_core: Mapping[str, bool]) -> list[TopicMember]:
    """Return the predicates in `is_core`, core ones first, alternating between their datasets.

    Within a dataset, and at each end of a predicate, the concepts that more of the topic's datasets
    use come first. Catch-all types follow the others that are equally widespread.
    """
    members = []
    datasets_of_concept = defaultdict(set)
    for predicate in is_core:
        if len(links := graph.find_links(predicate)):
            (link,) = graph.links.slice(links[0], 1).to_pylist()
            ends = [
                list(zip(concepts.tolist(), types.tolist(), strict=True))
                for concepts, types in (graph.rank_end_types(links, e) for e in (SUBJECT, OBJECT))
            ]
            members.append(
                TopicMember(predicate, link["name"], link["dataset"], is_core[predicate], ends)
            )
            for concept, _ in (*ends[SUBJECT], *ends[OBJECT]):
                datasets_of_concept[concept].add(link["dataset"])

    def get_sort_key(pair: tuple[int, int]) -> int:
        return -len(datasets_of_concept[pair[0]])

    for member in members:
        for end in member.ends:
            end.sort(key=get_sort_key)
    members.sort(key=lambda m: min((get_sort_key(end[0]) for end in m.ends if end), default=0))
    counts, position = Counter[tuple[bool, str]](), {}
    for member in members:
        counts[member.is_core, member.dataset] += 1
        position[member.predicate] = counts[member.is_core, member.dataset]
    return sorted(members, key=lambda member: (not member.is_core, position[member.predicate]))
