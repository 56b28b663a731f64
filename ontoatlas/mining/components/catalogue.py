"""The conceptual components of a corpus: clusters of communities with the same meaning (section
3.3).
"""

from collections import defaultdict
from statistics import mean

import numpy as np
import pyarrow as pa

from ontoatlas.arrays.arrow import STRINGS, iter_tuples, to_lookup_dict
from ontoatlas.lexicon.framenet import load_framenet
from ontoatlas.lexicon.wordnet import load_wordnet
from ontoatlas.mining.components.centres import read_centres
from ontoatlas.mining.components.features import (
    WeightedWord,
    get_frame_distances,
    group_words_by_community,
)
from ontoatlas.mining.components.frames import (
    collect_all_frames,
    compute_inheritance,
    select_discriminative_frames,
)
from ontoatlas.mining.components.grouping import (
    MAX_NAMING_COMMUNITIES,
    NamedGroup,
    group_by_concept,
    group_by_documents,
    name_groups,
    select_named_classes,
)
from ontoatlas.mining.components.kinds import find_kind_edges
from ontoatlas.mining.components.labels import MAX_KEYWORDS, rank_keywords
from ontoatlas.mining.components.named_classes import build_named_class_tables
from ontoatlas.mining.components.naming import MemberName, describe_component
from ontoatlas.mining.components.synonyms import SynonymIndex
from ontoatlas.mining.components.vectors import compute_fits
from ontoatlas.mining.options import Options
from ontoatlas.model.results import (
    Corpus,
    Tables,
    build_edge_table,
    build_edge_table_from_rows,
    build_note_tables,
    make_node_id,
    merge_results,
)

MIN_STRENGTH = 0.1


def find_components(corpus: Corpus, options: Options) -> Tables:
    ontology_of = to_lookup_dict(corpus.table("Community"), "id", "ontology")
    words_of = group_words_by_community(corpus.table("community_words"))
    centre_of = read_centres(corpus.table("community_centres"))
    class_names = corpus.table("class_names")
    synonyms = SynonymIndex(list(centre_of.values()), class_names, corpus.table("equivalent_names"))
    if options.paper_rules:
        groups = group_by_documents(words_of, options.component_count)
    else:
        groups = group_by_concept(words_of, centre_of, synonyms, options.component_count)
    named_classes = select_named_classes(groups, centre_of, ontology_of, class_names, synonyms)
    added = _add_named_class_communities(corpus, named_classes)
    name_tables = [corpus.table("community_names")]
    if added:
        ontology_of |= to_lookup_dict(added["Community"], "id", "ontology")
        words_of |= group_words_by_community(added["community_words"])
        centre_of |= read_centres(added["community_centres"])
        name_tables.append(added["community_names"])

    fit_of = _sort_by_fit(groups, words_of)
    members_of = {
        make_node_id("", "component", *sorted(g.communities)): g.communities for g in groups
    }
    contents = _collect_member_names(name_tables, groups)
    label_of = dict(zip(members_of, name_groups(groups, contents), strict=True))
    concept_of = {id_: synonyms.get_key(label) for id_, label in label_of.items()}
    centres_of = {id_: [centre_of[k] for k in keys] for id_, keys in members_of.items()}
    kinds = find_kind_edges(centres_of, concept_of, synonyms)
    concepts = [(id_, key) for id_ in members_of for key in synonyms.list_synonyms(concept_of[id_])]
    texts = {
        "label": list(label_of.values()),
        "description": list(map(describe_component, contents)),
    }
    return {
        **added,
        **_build_component_tables(members_of, texts, ontology_of, words_of, fit_of, options),
        "Component-KIND_OF-Component": build_edge_table_from_rows(kinds, "weight"),
        "component_concepts": build_edge_table_from_rows(concepts),
        **_build_lexicon_tables(words_of),
        **_note_component_count(len(groups), options.component_count),
    }


def _add_named_class_communities(
    corpus: Corpus, named_classes: dict[str, dict[str, NamedGroup]]
) -> Tables:
    """Add a new community for each of `named_classes` to its group, and return their tables."""
    results = []
    for ontology_id, group_of_class in sorted(named_classes.items()):
        results.append(build_named_class_tables(corpus.ontology(ontology_id), list(group_of_class)))
        keys = results[-1]["Community"]["id"].to_pylist()
        for key, group in zip(keys, group_of_class.values(), strict=True):
            group.communities.append(key)
    return merge_results(*results)


def _sort_by_fit(
    groups: list[NamedGroup], words_of: dict[str, list[WeightedWord]]
) -> dict[str, float]:
    """Sort the communities of each of `groups` by descending fit, and return the fits."""
    keys = [key for group in groups for key in group.communities]
    group_of_row = np.repeat(np.arange(len(groups)), [len(group.communities) for group in groups])
    fits = compute_fits([words_of[key] for key in keys], group_of_row)
    fit_of = dict(zip(keys, fits.round(3).tolist(), strict=True))
    for group in groups:
        group.communities.sort(key=lambda key: (-fit_of[key], key))
    return fit_of


def _collect_member_names(
    name_tables: list[pa.Table], groups: list[NamedGroup]
) -> list[list[list[MemberName]]]:
    names_of = defaultdict(list)
    for table in name_tables:
        for key, *name in iter_tuples(table):
            names_of[key].append(MemberName(*name))
    return [[names_of[key] for key in g.communities[:MAX_NAMING_COMMUNITIES]] for g in groups]


def _note_component_count(count: int, requested_count: int | None) -> Tables:
    if requested_count in (None, count):
        return {}
    return build_note_tables(
        f"The component count is {count:,}, not the requested {requested_count:,}: the "
        "communities have no more distinct concepts."
    )


def _build_component_tables(
    members_of: dict[str, list[str]],
    texts: dict[str, list[str]],
    ontology_of: dict[str, str],
    words_of: dict[str, list[WeightedWord]],
    fit_of: dict[str, float],
    options: Options,
) -> Tables:
    """Return the `Component` nodes, with the columns `texts`, and the edges of their documents."""
    ids = list(members_of)
    words = [[word for key in members for word in words_of[key]] for members in members_of.values()]
    frames = select_discriminative_frames(words)

    ontologies = [sorted({ontology_of[key] for key in keys}) for keys in members_of.values()]
    nodes = {
        "id": ids,
        **texts,
        "ontologies": ontologies,
        "spread": list(map(len, ontologies)),
        "size": list(map(len, members_of.values())),
        "cohesion": [round(mean(map(fit_of.__getitem__, keys)), 3) for keys in members_of.values()],
        "keywords": [
            ranked[:MAX_KEYWORDS] for ranked in rank_keywords(list(map(_sum_weights, words)))
        ],
        "frames": pa.array(map(list, frames), STRINGS),
    }
    implementations = [(key, id_, fit_of[key]) for id_ in ids for key in members_of[id_]]
    evocations = [
        (id_, _make_frame_id(frame), round(fraction, 3))
        for id_, fraction_of in zip(ids, frames, strict=True)
        for frame, fraction in fraction_of.items()
    ]
    return {
        "Component": pa.table(nodes),
        "Community-IMPLEMENTS-Component": build_edge_table_from_rows(implementations, "fit"),
        "Component-EVOKES-SemanticFrame": build_edge_table_from_rows(evocations, "weight"),
        "Component-INHERITS_FROM-Component": (
            _build_inheritance_edges(ids, list(map(collect_all_frames, words)), min_strength=0)
            if options.paper_rules
            else _build_inheritance_edges(ids, frames, MIN_STRENGTH)
        ),
    }


def _sum_weights(words: list[WeightedWord]) -> dict[str, float]:
    weight_of: dict[str, float] = defaultdict(float)
    for word in words:
        weight_of[word.lemma] += word.weight
    return weight_of


def _build_inheritance_edges(
    ids: list[str], frames: list[dict[str, float]], min_strength: float
) -> pa.Table:
    strength = compute_inheritance(frames)
    child, ancestor = np.nonzero(strength > min_strength)
    column = pa.array(ids)
    return build_edge_table(
        column.take(child), column.take(ancestor), weight=strength[child, ancestor].round(3)
    )


def _build_lexicon_tables(words_of: dict[str, list[WeightedWord]]) -> Tables:
    uses = [(key, word) for key in sorted(words_of) for word in words_of[key]]
    synsets = sorted({word.synset for _, word in uses if word.synset is not None})
    frames = sorted({frame for synset in synsets for frame in get_frame_distances(synset)})
    id_of = {synset: f"synset/{load_wordnet().get_offset(synset)}" for synset in synsets}
    tables = {
        "Synset": pa.table(
            {
                "id": list(id_of.values()),
                "label": list(map(load_wordnet().get_synset_name, synsets)),
                "words": list(map(load_wordnet().get_synset_words, synsets)),
            }
        ),
        "SemanticFrame": pa.table({"id": list(map(_make_frame_id, frames)), "label": frames}),
        "Community-HAS_SENSE-Synset": build_edge_table_from_rows(
            [(key, id_of[s], w, round(weight, 3)) for key, (w, weight, s) in uses if s is not None],
            "word",
            "weight",
        ),
        "Synset-EVOKES-SemanticFrame": build_edge_table_from_rows(
            (id_of[synset], _make_frame_id(frame))
            for synset in synsets
            for frame in load_framenet().get_evoked_frames(synset)
        ),
        "SemanticFrame-INHERITS_FROM-SemanticFrame": build_edge_table_from_rows(
            (_make_frame_id(frame), _make_frame_id(parent))
            for frame in frames
            for parent in load_framenet().parents_by_frame[frame]
        ),
    }
    return {name: table for name, table in tables.items() if len(table)}


def _make_frame_id(frame: str) -> str:
    return f"frame/{frame}"
