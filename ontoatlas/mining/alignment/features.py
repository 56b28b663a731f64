"""The symmetric features of a candidate pair. Their names are the keys of `weights.json`."""

import numpy as np

from ontoatlas.arrays.indexing import Floats, Mask
from ontoatlas.arrays.ragged import build_index_mask, factorize_keys
from ontoatlas.arrays.sparse import Sparse, compute_row_dot_products
from ontoatlas.mining.alignment.context import StructuralContext
from ontoatlas.mining.alignment.definitions import compute_definition_cosines
from ontoatlas.mining.alignment.names import NameIndex
from ontoatlas.mining.alignment.normalization import is_passive
from ontoatlas.mining.alignment.pairs import STRONG_SIMILARITY, Pairs
from ontoatlas.mining.alignment.pool import TermPool
from ontoatlas.model.tables import LabelRank

type Features = dict[str, Floats]

_SOFTMAX_TEMPERATURE, _NAME_WEIGHT, _CONTEXT_WEIGHT = 0.08, 0.25, 0.15
_PHRASE_SPARSITY_SCALE = 0.15
_SYNONYM_SIMILARITY = 0.84
_MISSING_SUPPORT = 0.5
_TIE_SIMILARITY = 0.07
_SATURATED_SIBLING_SUPPORT = 8
_SATURATED_OVERLAP, _SATURATED_OVERLAP_COUNT = 0.1, 1000
_SMALL_ONTOLOGY_SIZE = 1000


def compute_name_features(
    pool: TermPool, index: NameIndex, context: StructuralContext, pairs: Pairs
) -> Features:
    similarity, left_names, right_names = pairs.similarity, pairs.left_name, pairs.right_name
    weaker, stronger = pairs.get_competing_values(similarity)
    sides = (
        (pairs.left_coverage, left_names, right_names),
        (pairs.right_coverage, right_names, left_names),
    )
    coverage = np.array([own + context.compute_context_coverage(*names) for own, *names in sides])
    explained = coverage.min(axis=0)
    is_contained = np.maximum(pairs.left_coverage, pairs.right_coverage) >= STRONG_SIMILARITY
    unmatched = index.total_weight[[left_names, right_names]] * np.maximum(1 - coverage, 0)
    passive = np.zeros(len(pool), bool)
    properties = np.unique(np.append(pairs.left, pairs.right))
    properties = properties[pool.is_property[properties]]
    passive[properties] = [is_passive(pool.labels[term]) for term in properties.tolist()]
    word_counts = np.minimum(index.length[left_names], index.length[right_names])
    labels = index.label_of_term[pairs.left], index.label_of_term[pairs.right]
    label_similarity = index.compare_names(*labels).similarity
    has_preferred_label = np.asarray(pool.terms["label_rank"]) <= LabelRank.NO_LANGUAGE
    is_by_translation = index.is_translation[left_names] | index.is_translation[right_names]
    is_by_translation &= has_preferred_label[pairs.left] & has_preferred_label[pairs.right]
    characters = index.compute_trigram_similarity(left_names, right_names)
    sense_counts = index.vocabulary.sense_count[index.head]
    ambiguity = np.log1p(np.maximum(sense_counts[left_names], sense_counts[right_names]))
    # A competitor does not count if its other term has a strong match elsewhere.
    is_taken = stronger > np.maximum(similarity, STRONG_SIMILARITY)
    free_competitor = pairs.get_competing_values(similarity * ~is_taken)[1]
    explained_similarity = (explained**2 + similarity) / 2 * ~is_taken
    features = {
        "constant": np.ones(len(pairs)),
        "high_similarity": similarity**4,
        "label_similarity": label_similarity,
        "other_label_in_language": is_by_translation * (1 - label_similarity),
        "characters": np.maximum(characters, (similarity >= _SYNONYM_SIMILARITY) * similarity),
        "contained": np.maximum(pairs.left_coverage, pairs.right_coverage) ** 4,
        "phrase": np.log(np.minimum(word_counts, 4)) * similarity,
        "other_senses": (word_counts == 1) * ambiguity / 3,
        "same_head": index.compute_head_similarity(left_names, right_names),
        "explained": explained**2,
        "fully_explained": explained**8,
        "explained_one": coverage.max(axis=0) ** 8,
        "common_word_added": is_contained * np.maximum(1 - unmatched.max(axis=0), 0),
        "other_rare_word": np.minimum(unmatched.max(axis=0), 1.5),
        "behind_one": np.maximum(stronger - similarity, 0),
        "behind_both": np.maximum(weaker - similarity, 0),
        "first_choice": similarity > stronger,
        "margin": np.clip(similarity - stronger, 0, 0.5) * 2,
        "partner_taken": is_taken,
        "behind_free_choice": np.maximum(free_competitor - similarity, 0),
        "first_explained": explained_similarity
        > pairs.get_competing_values(explained_similarity)[1],
        "same_name": pairs.has_same_name,
        "other_voice": passive[pairs.left] != passive[pairs.right],
        "other_kind": (pool.kind_of_term[pairs.left] != pool.kind_of_term[pairs.right])
        & pool.is_property[pairs.left],
        "cognate": pool.has_different_languages * np.maximum(characters, similarity),
    }
    return {name: values.astype(np.float64) for name, values in features.items()}


def compute_difference_features(index: NameIndex, pairs: Pairs) -> Features:
    """Return how often the words by which a pair's labels differ distinguish other pairs.

    A difference that recurs among the best pairs, like "contribution" for "paper", is a convention.
    One that recurs between terms with strong matches elsewhere, like "vein" for "artery", is real.
    """
    left, right = index.label_of_term[pairs.left], index.label_of_term[pairs.right]
    differences = index.word_set_hashes[left] - index.word_set_hashes[right]
    has_common_word = compute_row_dot_products(index.weights, left, index.weights, right) > 0
    is_counted = has_common_word & (differences != 0)
    weaker, stronger = pairs.get_competing_values(pairs.similarity)
    is_taken = stronger > np.maximum(pairs.similarity, STRONG_SIMILARITY)
    is_best = is_counted & ~is_taken & (pairs.similarity >= weaker)
    is_excluded = is_counted & is_taken & (weaker > STRONG_SIMILARITY)
    directed, undirected = factorize_keys(differences)[0], factorize_keys(np.abs(differences))[0]
    best_count = np.bincount(directed, is_best)[directed] - is_best
    excluded_count = np.bincount(undirected, is_excluded)[undirected] - is_excluded
    return {
        "conventional_difference": is_counted * best_count / (best_count + excluded_count + 2),
        "other_by_difference": is_counted * excluded_count / (best_count + excluded_count + 2),
    }


def compute_overlap_features(
    pool: TermPool, index: NameIndex, pairs: Pairs, has_modifier: Mask
) -> Features:
    """Return how few names the ontologies have in common, as a prior for their other pairs."""
    has_same_name = pairs.has_same_name & ~has_modifier
    task = pool.task_of_term[pairs.left]
    count = np.minimum(
        *(
            np.bincount(pool.task_of_term, build_index_mask(end[has_same_name], len(pool)))
            for end in (pairs.left, pairs.right)
        )
    )[task]
    smaller_size = pool.count_described_terms().min(axis=1).sum(axis=1)[task]
    fraction = (count + 0.5) / (smaller_size + 0.5)
    sparsity = np.clip(np.log(_SATURATED_OVERLAP / fraction), 0, 4)
    # Equal names are not expected between languages.
    sparsity *= not pool.has_different_languages
    # Unrelated ontologies have single words in common by chance, but rarely phrases.
    is_same_phrase = has_same_name & (
        np.minimum(index.length[pairs.left_name], index.length[pairs.right_name]) > 1
    )
    is_same_phrase &= (pairs.left_name == index.label_of_term[pairs.left]) & (
        pairs.right_name == index.label_of_term[pairs.right]
    )
    is_similar = ~has_same_name * np.maximum(pairs.left_coverage, pairs.right_coverage) ** 2
    return {
        "other_subject": sparsity * np.where(is_same_phrase, _PHRASE_SPARSITY_SCALE, 1),
        "same_subject": np.minimum(count / _SATURATED_OVERLAP_COUNT, 1),
        "small_ontologies": _compute_smallness(pool, pairs) * is_similar,
    }


def _compute_smallness(pool: TermPool, pairs: Pairs) -> Floats:
    """Return 1 for `pairs` of small ontologies, where chance matches are rare, down to 0."""
    sizes = pool.count_described_terms().sum(axis=2).max(axis=1)
    smallness: Floats = np.clip(np.log(_SMALL_ONTOLOGY_SIZE / sizes) / 2, 0, 1)
    return smallness[pool.task_of_term[pairs.left]]


def compute_definition_features(pool: TermPool, pairs: Pairs) -> Features:
    has_definition = np.asarray(pool.terms["definition"].is_valid(), bool)
    is_defined = has_definition[pairs.left] & has_definition[pairs.right]
    cosines = np.zeros(len(pairs))
    cosines[is_defined] = compute_definition_cosines(
        [profile.definition_vectors for profile in pool.profiles],
        pairs.left[is_defined],
        pairs.right[is_defined],
    )
    return {
        "definition": cosines,
        "first_in_definition": (cosines > pairs.get_competing_values(cosines)[1]) * cosines**0.5,
        "other_definition": is_defined * (1 - cosines) ** 4,
    }


def compute_preference(pairs: Pairs, meaning: Floats) -> Floats:
    """Return the geometric mean of each pair's softmax weights among the pairs of its two terms."""
    exponentials = np.exp((meaning + _NAME_WEIGHT * pairs.similarity) / _SOFTMAX_TEMPERATURE)
    left_sum, right_sum = (np.bincount(end, exponentials)[end] for end in (pairs.left, pairs.right))
    preference: Floats = exponentials / np.sqrt(left_sum * right_sum)
    return preference


def compute_embedding_features(
    pool: TermPool, pairs: Pairs, meaning: Floats, features: Features
) -> Features:
    """Return the features from the labels' similarity in `meaning`, given the other `features`."""
    weaker, stronger = pairs.get_competing_values(meaning)
    preference = compute_preference(pairs, meaning)
    support = sum(features[kind] for kind in ("parents", "children", "related", "properties"))
    in_context = compute_preference(pairs, meaning + _CONTEXT_WEIGHT * support)
    return {
        "meaning": meaning,
        "high_meaning": meaning**4,
        "first_in_meaning": (meaning > stronger) * 1.0,
        "behind_one_in_meaning": np.maximum(stronger - meaning, 0),
        "behind_both_in_meaning": np.maximum(weaker - meaning, 0),
        "preference": np.sqrt(preference),
        "preference_in_context": np.sqrt(in_context),
        "preference_if_small": _compute_smallness(pool, pairs) * np.sqrt(in_context),
        "first_in_preference": (in_context > pairs.get_competing_values(in_context)[1]) * 1.0,
    }


def compute_context_features(
    pool: TermPool, context: StructuralContext, pairs: Pairs, anchors: Sparse
) -> Features:
    """Return the support from each kind of neighbour, and its absence where both terms have
    neighbours.
    """
    support, is_property = context.compute_support(pairs, anchors), pool.is_property[pairs.left]
    features = {}
    for kind in ("parents", "domains", "ranges", "inverses"):
        features[kind] = np.sqrt(np.minimum(support[kind], 1))
    for kind in ("children", "related", "properties"):
        fraction = support[kind] / (context.count_min_neighbours(kind, pairs) + 1)
        features[kind] = np.sqrt(np.minimum(fraction, 1))
    for kind in ("parents", "domains", "ranges"):
        features[f"other_{kind}"] = (context.count_min_neighbours(kind, pairs) > 0) * (
            1 - features[kind]
        )
    # Many files state no domain or range, which must not penalise identical names.
    for kind in ("domains", "ranges"):
        is_unknown = (context.count_min_neighbours(kind, pairs) == 0) & is_property
        features[kind] = np.where(
            is_unknown, _MISSING_SUPPORT * pairs.has_same_name, features[kind]
        )
    siblings = np.minimum(
        context.compute_sibling_support(pairs, anchors), _SATURATED_SIBLING_SUPPORT
    )
    features["siblings"] = np.log1p(siblings) / np.log1p(_SATURATED_SIBLING_SUPPORT)
    for kind in ("parents", "children", "siblings"):
        features[f"{kind}_without_name"] = features[kind] * ~pairs.has_same_name * pairs.similarity
    # The neighbours decide between homonyms.
    total = sum(features[kind] for kind in context.neighbours)
    is_best = pairs.similarity >= pairs.get_competing_values(pairs.similarity)[1] - _TIE_SIMILARITY
    is_best &= pairs.similarity >= STRONG_SIMILARITY
    competitor = pairs.get_competing_values(is_best * (1 + total))[1]
    lead = is_best * (competitor > 0) * np.clip(1 + total - competitor, -1, 1)
    features["first_in_context"], features["behind_in_context"] = (
        np.maximum(lead, 0),
        np.maximum(-lead, 0),
    )
    features["siblings_and_name"] = features["siblings"] * pairs.has_same_name
    return features
