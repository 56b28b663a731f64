"""The `KIND_OF` hierarchy of components, from the ontologies' subclass axioms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from ontoatlas.mining.components.centres import Centre
from ontoatlas.mining.components.concepts import is_top_level_noun
from ontoatlas.mining.components.synonyms import SynonymIndex
from ontoatlas.model.hierarchy import find_reachable

MIN_FRACTION = 0.15
MIN_NAMED_FRACTION = 0.3
"""Of the centres with a superclass; enough if two of them have the component's own name."""
MIN_UNANIMOUS_FRACTION = 0.75
"""Enough whatever the centres' names."""

type KindEdge = tuple[str, str, float]


def find_kind_edges(
    centres_of: Mapping[str, list[Centre]], concept_of: Mapping[str, str], synonyms: SynonymIndex
) -> list[KindEdge]:
    """Return each component, a direct parent, and the fraction of its centres under that parent.

    A parent is named by a superclass that is not top-level. No centre of the parent is a subclass
    of a centre of the child, and the edges form no cycle. `concept_of` has the key of each name.
    """
    components_of_class = defaultdict(set)
    for component, centres in centres_of.items():
        for centre in centres:
            components_of_class[centre.iri].add(component)
    subsumptions = {
        (component, parent)
        for component, centres in centres_of.items()
        for centre in centres
        for ancestor in centre.ancestors
        for parent in components_of_class.get(ancestor.iri, ())
    }
    edges = [
        (child, parent, weight)
        for child, parent, weight in _iter_supported_edges(centres_of, concept_of, synonyms)
        if (parent, child) not in subsumptions
    ]
    return _reduce_transitively(edges)


def _iter_supported_edges(
    centres_of: Mapping[str, list[Centre]], concept_of: Mapping[str, str], synonyms: SynonymIndex
) -> Iterator[KindEdge]:
    component_of_concept = {concept: component for component, concept in concept_of.items()}

    for child, centres in centres_of.items():
        counts: Counter[str] = Counter()
        named_counts: Counter[str] = Counter()
        subclass_count = named_count = 0
        for centre in centres:
            keys = _list_superclass_keys(centre, synonyms) - {concept_of[child]}
            counts.update(keys)
            subclass_count += bool(keys)
            if keys and synonyms.get_key(centre.name) == concept_of[child]:
                named_counts.update(keys)
                named_count += 1
        for key, count in counts.items():
            is_stated = named_counts[key] >= max(MIN_NAMED_FRACTION * named_count, 2)
            is_supported = count >= MIN_UNANIMOUS_FRACTION * len(centres) or (
                is_stated
                and count >= max(MIN_NAMED_FRACTION * subclass_count, MIN_FRACTION * len(centres))
            )
            if is_supported and key in component_of_concept:
                yield child, component_of_concept[key], round(count / len(centres), 3)


def _list_superclass_keys(centre: Centre, synonyms: SynonymIndex) -> set[str]:
    return {
        synonyms.get_key(ancestor.name)
        for ancestor in centre.ancestors
        if centre.is_class and not ancestor.is_top_level and not is_top_level_noun(ancestor.name)
    }


def _reduce_transitively(edges: list[KindEdge]) -> list[KindEdge]:
    """Return `edges` without the lightest edge of each cycle, and without the implied edges."""
    parents_of: dict[str, list[str]] = defaultdict(list)
    acyclic = []
    for child, parent, weight in sorted(edges, key=lambda edge: (-edge[2], edge)):
        if child not in find_reachable([parent], parents_of.__getitem__):
            parents_of[child].append(parent)
            acyclic.append((child, parent, weight))
    return [
        (child, parent, weight)
        for child, parent, weight in acyclic
        if parent not in find_reachable(set(parents_of[child]) - {parent}, parents_of.__getitem__)
    ]
