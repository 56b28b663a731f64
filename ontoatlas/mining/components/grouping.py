"""Partitions the communities of a corpus into named groups, which become its components."""

from collections import defaultdict
from dataclasses import dataclass

import pyarrow as pa

from ontoatlas.arrays.arrow import iter_tuples
from ontoatlas.mining.components.centres import Centre
from ontoatlas.mining.components.features import WeightedWord
from ontoatlas.mining.components.naming import (
    MemberName,
    name_components,
)
from ontoatlas.mining.components.subsumers import ConceptDistances, group_by_subsumer
from ontoatlas.mining.components.synonyms import SynonymIndex

MAX_NAMING_COMMUNITIES = 40
"""A component is named and described from this many of its communities."""


@dataclass(eq=False)
class NamedGroup:
    communities: list[str]
    name: str | None = None
    """None if no concept subsumes all `communities`."""


def group_by_documents(
    words_of: dict[str, list[WeightedWord]], requested_count: int | None
) -> list[NamedGroup]:
    """Return the paper's groups: k-means clusters of the communities' documents."""
    from ontoatlas.mining.components.clustering import cluster_documents

    keys = sorted(words_of)
    clusters = cluster_documents([words_of[key] for key in keys], requested_count)
    groups: dict[int, NamedGroup] = defaultdict(lambda: NamedGroup([]))
    for key, cluster in zip(keys, clusters.tolist(), strict=True):
        groups[cluster].communities.append(key)
    return list(groups.values())


def group_by_concept(
    words_of: dict[str, list[WeightedWord]],
    centre_of: dict[str, Centre],
    synonyms: SynonymIndex,
    requested_count: int | None,
) -> list[NamedGroup]:
    """Return the groups with a common subsumer. Similar ones merge to reach `requested_count`."""
    distances = ConceptDistances(synonyms)
    distances_of = {
        key: distances.compute_distances(centre, words_of[key]) for key, centre in centre_of.items()
    }
    groups = [
        NamedGroup(group.communities, distances.get_name(group.concept))
        for group in group_by_subsumer(distances_of, requested_count)
    ]
    if not requested_count or len(groups) <= requested_count:
        return groups
    from ontoatlas.mining.components.clustering import merge_clusters

    documents = [[word for key in group.communities for word in words_of[key]] for group in groups]
    parts_of = defaultdict(list)
    for group, cluster in zip(
        groups, merge_clusters(documents, requested_count).tolist(), strict=True
    ):
        parts_of[cluster].append(group)
    return [
        NamedGroup([key for part in parts for key in part.communities]) if parts[1:] else parts[0]
        for parts in parts_of.values()
    ]


def select_named_classes(
    groups: list[NamedGroup],
    centre_of: dict[str, Centre],
    ontology_of: dict[str, str],
    class_names: pa.Table,
    synonyms: SynonymIndex,
) -> dict[str, dict[str, NamedGroup]]:
    """Return, by ontology, each class that has the name of a group but is not a centre in it.

    Only groups with a community of another ontology count, and an own class is preferred.
    """
    group_of_concept = {synonyms.get_key(group.name): group for group in groups if group.name}
    ontologies_of = {group: {ontology_of[key] for key in group.communities} for group in groups}
    represented = {(ontology_of[key], synonyms.get_key(c.name)) for key, c in centre_of.items()}
    selected: dict[str, dict[str, NamedGroup]] = defaultdict(dict)
    if len(set(ontology_of.values()) | set(class_names["ontology"].to_pylist())) < 2:
        return selected
    rows = class_names.sort_by([("own", "descending")])
    for ontology, iri, name in iter_tuples(rows, "ontology", "iri", "name"):
        group = group_of_concept.get(key := synonyms.get_key(name))
        if group and (ontology, key) not in represented and ontologies_of[group] != {ontology}:
            represented.add((ontology, key))
            selected[ontology][iri] = group
    return selected


def name_groups(groups: list[NamedGroup], contents: list[list[list[MemberName]]]) -> list[str]:
    """Return a distinct name for each of `groups`, whose communities have the terms `contents`."""
    used_names: dict[str, NamedGroup] = {}
    for group in groups:
        if group.name:
            used_names.setdefault(group.name.casefold(), group)
    name_of = {group: group.name for group in used_names.values()}
    unnamed = [index for index, group in enumerate(groups) if group not in name_of]
    names = name_components([contents[index] for index in unnamed], reserved_names=used_names)
    name_of |= {groups[index]: name for index, name in zip(unnamed, names, strict=True)}
    return [name_of[group] or "" for group in groups]
