"""Groups communities under the most specific concept that subsumes all their centres.

This is agglomerative clustering. A group's cost is the total distance from its communities to its
concept, and each step merges the two groups whose union increases the cost least.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ontoatlas.mining.components.centres import Centre
from ontoatlas.mining.components.concepts import (
    Concept,
    find_genus,
    find_head_concepts,
    find_hypernym_concepts,
    is_generic_label,
    is_noun,
    parse_concept,
)
from ontoatlas.mining.components.features import WeightedWord
from ontoatlas.mining.components.labels import capitalise_text
from ontoatlas.mining.components.synonyms import SynonymIndex

HEAD_DISTANCE = 0.5
"""From "registration fee" to "fee"."""
UNCONFIRMED_HEAD_DISTANCE = 3.0
"""To a head that no superclass has, and so may have another sense: "patent application"."""
PARENT_DISTANCE = 0.7
ANCESTOR_HEAD_DISTANCE = 1.5
GENUS_DISTANCE = 2.0
"""To the noun phrase that starts the definition."""
TOPIC_DISTANCE = 1.8
"""To a noun with `MIN_TOPIC_WEIGHT` of the community's highest weight: "font size" to "font"."""
MIN_TOPIC_WEIGHT = 0.55
HYPERNYM_DISTANCE = 2.0
"""From a noun to its WordNet hypernyms, which are less reliable than the ontologies' axioms."""
HYPERNYM_STEP_DISTANCE = 0.5
MAX_HYPERNYM_STEPS = 3.2
"""A mean over senses. More distant hypernyms mislead: "emulsion" is a "part"."""
_ROOT_CONCEPT = parse_concept("entity")
MAX_DEFAULT_COST = 12.0
"""Without a requested count, no merge increases the cost by more than this."""


@dataclass(eq=False)
class Group:
    communities: list[str]
    cost_of: dict[str, float]
    """For each concept that subsumes all `communities`, the sum of their distances to it."""

    @property
    def concept(self) -> str:
        return min(self.cost_of, key=lambda key: (self.cost_of[key], key))


class ConceptDistances:
    """The concepts that subsume a centre: by its label, its ancestors, and WordNet."""

    def __init__(self, synonyms: SynonymIndex) -> None:
        self._synonyms = synonyms
        self._spellings_of: dict[str, Counter[str]] = defaultdict(Counter)

    def get_name(self, key: str) -> str:
        """Return the most frequent spelling of the concept `key`."""
        spellings = self._spellings_of[key]
        return capitalise_text(
            min(
                spellings,
                key=lambda s: (
                    parse_concept(s).key != key,
                    s.endswith("s"),
                    -spellings[s],
                    len(s),
                    s,
                ),
            )
        )

    def compute_distances(self, centre: Centre, words: list[WeightedWord]) -> dict[str, float]:
        """Return the distance from `centre` to each concept. `words` are those of its community."""
        distances: dict[str, float] = {}
        for key, name, distance in self._iter_subsumers(centre, words):
            self._spellings_of[key][name] += 1
            distances[key] = min(distance, distances.get(key, distance))
        return distances

    def _iter_subsumers(
        self, centre: Centre, words: list[WeightedWord]
    ) -> Iterator[tuple[str, str, float]]:
        ancestors = [ancestor for ancestor in centre.ancestors if not ancestor.is_top_level]
        head = _find_head(centre.name)
        is_confirmed = not ancestors or any(_find_head(a.name).key == head.key for a in ancestors)
        yield from self._iter_phrases(
            centre.name, 0, HEAD_DISTANCE if is_confirmed else UNCONFIRMED_HEAD_DISTANCE
        )
        for ancestor in ancestors:
            distance = PARENT_DISTANCE * ancestor.distance
            yield from self._iter_phrases(ancestor.name, distance, ANCESTOR_HEAD_DISTANCE)
        if is_generic_label(centre.name):
            yield *_ROOT_CONCEPT, HEAD_DISTANCE
        if ancestors:
            return
        synset_of = {word.lemma: word.synset for word in words}
        hypernyms = find_hypernym_concepts(head.name, synset_of.get(head.key))
        implied = [
            (concept, HYPERNYM_DISTANCE + HYPERNYM_STEP_DISTANCE * steps)
            for concept, steps in hypernyms.items()
            if centre.is_class and steps <= MAX_HYPERNYM_STEPS
        ]
        # The definition of a property starts with its value or its unit.
        if centre.is_class and (genus := find_genus(centre.definition or "")):
            implied += [
                (c, GENUS_DISTANCE) for c in (parse_concept(genus), *find_head_concepts(genus))
            ]
        min_weight = MIN_TOPIC_WEIGHT * max(word.weight for word in words)
        implied += [
            (parse_concept(word.lemma), TOPIC_DISTANCE)
            for word in words
            if word.weight >= min_weight
            and is_noun(word.lemma)
            and not is_generic_label(word.lemma)
        ]
        for (_, name), distance in implied:
            yield self._synonyms.get_head_key(name), name, distance

    def _iter_phrases(
        self, label: str, distance: float, head_distance: float
    ) -> Iterator[tuple[str, str, float]]:
        """Yield the concept of `label` at `distance`, and its heads up to `head_distance` on."""
        yield self._synonyms.get_key(label), parse_concept(label).name, distance
        heads = find_head_concepts(label)
        for index, (_, name) in enumerate(heads, 1):
            yield (
                self._synonyms.get_head_key(name),
                name,
                distance + head_distance * index / len(heads),
            )


def _find_head(label: str) -> Concept:
    return (parse_concept(label), *find_head_concepts(label))[-1]


def choose_group_count(community_count: int) -> int:
    """Return the default number of groups. Fewer would need subsumers that say little."""
    return round(5 * math.sqrt(community_count))


def group_by_subsumer(
    distances_of: Mapping[str, Mapping[str, float]], requested_count: int | None
) -> list[Group]:
    """Return groups of the communities in `distances_of`, which has their distances to concepts.

    There are more than `requested_count` groups if no two of them have a common subsumer, and
    fewer if the centres name fewer concepts.
    """
    groups = _group_by_own_concept(distances_of)
    max_count = requested_count or choose_group_count(len(distances_of))
    max_cost = math.inf if requested_count else MAX_DEFAULT_COST
    queue = _MergeQueue(groups)
    while merge := queue.pop_cheapest():
        cost, left, right = merge
        is_direct = cost <= (0 if requested_count else HEAD_DISTANCE)
        if cost > max_cost or (len(queue.groups) <= max_count and not is_direct):
            break
        queue.merge_groups(left, right)
    return _move_to_specific_groups(list(queue.groups.values()), distances_of)


def _move_to_specific_groups(
    groups: list[Group], distances_of: Mapping[str, Mapping[str, float]]
) -> list[Group]:
    """Move each community to a group whose concept lies between its centre and its own group's.

    "Recording event" joins Event by its label, but as a subclass of Activity it belongs there.
    """
    group_of_concept = {group.concept: group for group in groups}
    subsumers_of = {concept: set(group.cost_of) for concept, group in group_of_concept.items()}
    for distances in distances_of.values():
        subsumers_of.get(min(distances, key=distances.__getitem__), set()).update(distances)
    moved: dict[Group, list[str]] = defaultdict(list)
    for concept, group in group_of_concept.items():
        for community in group.communities:
            distances = distances_of[community]
            candidates = [
                (distance, key)
                for key, distance in distances.items()
                if concept in subsumers_of.get(key, ()) and key not in subsumers_of[concept]
            ]
            is_moved = candidates and distances.get(concept) != 0
            moved[group_of_concept[min(candidates)[1]] if is_moved else group].append(community)
    return [Group(communities, group.cost_of) for group, communities in moved.items()]


def _group_by_own_concept(distances_of: Mapping[str, Mapping[str, float]]) -> list[Group]:
    """Group the communities whose centres are synonyms, with the subsumers of their majority."""
    communities_of = defaultdict(list)
    for community in sorted(distances_of):
        distances = distances_of[community]
        communities_of[min(distances, key=distances.__getitem__)].append(community)
    groups = []
    for communities in communities_of.values():
        values_of = defaultdict(list)
        for community in communities:
            for key, distance in distances_of[community].items():
                values_of[key].append(distance)
        cost_of = {
            key: len(communities) * sum(values) / len(values)
            for key, values in values_of.items()
            if 2 * len(values) > len(communities)
        }
        groups.append(Group(communities, cost_of))
    return groups


class _MergeQueue:
    """For each concept, a heap of the groups that it subsumes, by the cost of moving them to it."""

    def __init__(self, groups: list[Group]) -> None:
        self.groups: dict[int, Group] = {}
        self._next_index = 0
        self._moves_of: dict[str, list[tuple[float, int]]] = defaultdict(list)
        self._merges: list[tuple[float, str]] = []
        for group in groups:
            self._add_group(group)
        for concept in self._moves_of:
            self._push_merge(concept)

    def pop_cheapest(self) -> tuple[float, int, int] | None:
        """Return the cost and the indices of the cheapest two groups to merge, if there are any."""
        while self._merges:
            cost, concept = heapq.heappop(self._merges)
            if (merge := self._find_merge(concept)) and merge[0] == cost:
                return merge
        return None

    def merge_groups(self, left_index: int, right_index: int) -> None:
        left, right = self.groups.pop(left_index), self.groups.pop(right_index)
        common = {
            k: cost + right.cost_of[k] for k, cost in left.cost_of.items() if k in right.cost_of
        }
        self._add_group(Group(left.communities + right.communities, common))
        for concept in left.cost_of | right.cost_of:
            self._push_merge(concept)

    def _add_group(self, group: Group) -> None:
        self.groups[self._next_index] = group
        min_cost = min(group.cost_of.values())
        for concept, cost in group.cost_of.items():
            heapq.heappush(self._moves_of[concept], (round(cost - min_cost, 6), self._next_index))
        self._next_index += 1

    def _push_merge(self, concept: str) -> None:
        if merge := self._find_merge(concept):
            heapq.heappush(self._merges, (merge[0], concept))

    def _find_merge(self, concept: str) -> tuple[float, int, int] | None:
        moves = self._moves_of[concept]
        cheapest: list[tuple[float, int]] = []
        while moves and len(cheapest) < 2:
            if (move := heapq.heappop(moves))[1] in self.groups:
                cheapest.append(move)
        for move in cheapest:
            heapq.heappush(moves, move)
        if len(cheapest) < 2:
            return None
        (left_cost, left), (right_cost, right) = cheapest
        return left_cost + right_cost, left, right
