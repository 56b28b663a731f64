"""The matcher: blocks by name, adds pairs from neighbours and identifiers, and scores them."""

from dataclasses import dataclass

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.ragged import encode_pairs
from ontoatlas.arrays.sparse import Sparse
from ontoatlas.mining.alignment.blocking import find_name_pairs
from ontoatlas.mining.alignment.context import StructuralContext
from ontoatlas.mining.alignment.contrasts import (
    Contrast,
    ContrastKind,
    find_contrast,
    has_lexical_counterpart,
)
from ontoatlas.mining.alignment.embeddings import LabelVectors
from ontoatlas.mining.alignment.features import (
    Features,
    compute_context_features,
    compute_definition_features,
    compute_difference_features,
    compute_embedding_features,
    compute_name_features,
    compute_overlap_features,
    compute_preference,
)
from ontoatlas.mining.alignment.groups import count_at_least
from ontoatlas.mining.alignment.modifiers import find_systematic_modifiers
from ontoatlas.mining.alignment.names import NameIndex
from ontoatlas.mining.alignment.pairs import Pairs
from ontoatlas.mining.alignment.pool import TermPool
from ontoatlas.mining.alignment.profile import OntologyProfile
from ontoatlas.mining.alignment.references import IdentifierLink, find_identifier_links
from ontoatlas.mining.alignment.scoring import (
    Weights,
    compute_log_odds,
    load_weights,
    to_probability,
)

_TOP_K = 10
_MIN_ANCHOR_PREFERENCE = 0.2
_MIN_COMMON_INDIVIDUALS = 20
_MIN_CHECKED_PROBABILITY = 0.1
_CONTRAST_SCALE = 0.3
"""Scales the score of a near miss to below the default threshold, and preserves its rank."""
_TIE_LOG_ODDS = 0.05
_MIN_TIE_SCALE = 0.9
"""The cap on tied scores is a little below 1/n, and varies enough to preserve their ranks."""


@dataclass(frozen=True, eq=False)
class Matching:
    """The compared pairs, with the data needed to score and explain them."""

    pool: TermPool
    index: NameIndex
    context: StructuralContext
    pairs: Pairs
    anchors: Sparse
    features: Features
    identifier_links: dict[tuple[int, int], IdentifierLink]
    link_probability: Floats
    modifiers: Ints
    """For each pair, the word that makes it part of a parallel hierarchy, or -1."""

    @property
    def model_name(self) -> str:
        """The key of the weights for these features in `weights.json`."""
        if "meaning" not in self.features:
            return "names"
        return "multilingual" if self.pool.has_different_languages else "embeddings"

    def compute_scores(self, weights: Weights | None = None) -> Floats:
        """Return the probability that each pair is equivalent."""
        pairs, weights = self.pairs, weights or load_weights(self.model_name)
        log_odds = compute_log_odds(self.features, self.pool.is_property[pairs.left], weights)
        log_odds += 2 * np.minimum(4 * self.link_probability, 1)
        scores = np.minimum(to_probability(log_odds), 0.999)
        checked = np.flatnonzero(scores >= _MIN_CHECKED_PROBABILITY)
        has_contrast = np.array([bool(self.get_contrast(pair)) for pair in checked.tolist()], bool)
        near_misses, plausible = checked[has_contrast], checked[~has_contrast]
        scores[near_misses] *= _CONTRAST_SCALE
        # The n candidates that the evidence does not distinguish are mutually exclusive.
        tie_counts = np.maximum(
            *(
                count_at_least(end[plausible], log_odds[plausible], _TIE_LOG_ODDS)
                for end in (pairs.left, pairs.right)
            )
        )
        caps = (_MIN_TIE_SCALE + (1 - _MIN_TIE_SCALE) * scores[plausible]) / tie_counts
        scores[plausible] = np.minimum(scores[plausible], caps)
        # Only pairs with the same IRI get a score of 1.
        return np.round(1 - (1 - scores) * (1 - self.link_probability), 6)

    def get_contrast(self, pair: int) -> Contrast | None:
        """Return what rules out an exact match for the index `pair`, if anything."""
        index, pairs = self.index, self.pairs
        names = [index.names[end[pair]] for end in (pairs.left_name, pairs.right_name)]
        labels = [index.names[index.label_of_term[end[pair]]] for end in (pairs.left, pairs.right)]
        if self.modifiers[pair] >= 0:
            modifier = index.vocabulary.words[self.modifiers[pair]]
            if not has_lexical_counterpart(modifier, labels):
                return Contrast(ContrastKind.MODIFIER, (modifier,))
        if self.pool.has_different_languages and not pairs.similarity[pair]:
            return None
        return find_contrast(names, labels)


def match_ontologies(
    source: OntologyProfile,
    target: OntologyProfile,
    top: int = 0,
    embeddings: str | None = None,
    individuals: bool | None = None,
) -> Matching:
    """Return the features of each term paired with at least its `top` nearest.

    The result depends on `source` and `target` alone. Both must have names. If `individuals` is
    None, individuals are matched only if they have most of the names in common, as code lists do.
    """
    return match_pool(TermPool([(source, target)]), top, embeddings, individuals)


def match_pool(
    pool: TermPool, top: int = 0, embeddings: str | None = None, individuals: bool | None = True
) -> Matching:
    """Return the results of `match_ontologies` for all tasks of `pool` at once.

    If `individuals` is None, `pool` must have one task.
    """
    top_k = max(top, _TOP_K)
    index = NameIndex(pool)
    pairs = Pairs.from_names(pool, index, *find_name_pairs(pool, index, top_k))
    if individuals is None:
        individuals = _are_individuals_dominant(pool, pairs)
    if not individuals:
        pool.is_described = pool.is_described & ~pool.is_individual
        pairs = pairs.select_rows(~pool.is_individual[pairs.left])
    context, links = StructuralContext(pool, index), find_identifier_links(pool)
    vectors = LabelVectors(pool, embeddings) if embeddings else None
    if vectors:
        pairs = pairs.add_term_pairs(pool, index, *vectors.find_nearest_terms(top_k))
    strength = _compute_anchor_strength(pairs)
    strength[find_systematic_modifiers(index, pairs) >= 0] = 0
    if vectors and pool.has_different_languages:
        by_meaning = compute_preference(pairs, vectors.compute_similarity(pairs))
        strength = np.maximum(strength, by_meaning * (by_meaning >= _MIN_ANCHOR_PREFERENCE))
    anchors = context.build_anchor_matrix(pairs, strength)
    linked_pairs = np.array(list(links), np.int64).reshape(-1, 2).T
    pairs = pairs.add_term_pairs(
        pool, index, *np.concatenate([context.suggest_pairs(anchors), linked_pairs], axis=1)
    )
    pairs = pairs.select_rows(_build_eligibility_mask(pool, pairs))

    modifiers = find_systematic_modifiers(index, pairs)
    features = compute_name_features(pool, index, context, pairs)
    features |= compute_context_features(pool, context, pairs, anchors)
    # Of several homonyms, the one whose neighbours match is the first choice.
    for name in ("first_choice", "first_explained"):
        features[name] = np.maximum(features[name], features["first_in_context"])
    features |= compute_overlap_features(
        pool, index, pairs, modifiers >= 0
    ) | compute_definition_features(pool, pairs)
    features |= compute_difference_features(index, pairs)
    if vectors:
        features |= compute_embedding_features(
            pool, pairs, vectors.compute_similarity(pairs), features
        )
    link_probability = _scatter_values(
        pairs, linked_pairs, np.array([link.probability for link in links.values()])
    )
    return Matching(
        pool, index, context, pairs, anchors, features, links, link_probability, modifiers
    )


def _are_individuals_dominant(pool: TermPool, pairs: Pairs) -> bool:
    counts = [
        np.bincount(pool.is_individual[np.unique(end[pairs.has_same_name])], minlength=2)
        for end in (pairs.left, pairs.right)
    ]
    other_count, individual_count = np.minimum(*counts).tolist()
    is_without_schema = (
        len(np.unique(pool.side_of_term[pool.is_described & ~pool.is_individual])) < 2
    )
    return is_without_schema or bool(individual_count > max(other_count, _MIN_COMMON_INDIVIDUALS))


def _compute_anchor_strength(pairs: Pairs) -> Floats:
    """Return each pair's weight as an anchor, from its name similarity and its rank."""
    similarity = pairs.similarity
    weaker, stronger = pairs.get_competing_values(similarity)
    rank_weight = np.where(similarity >= stronger, 1, np.where(similarity >= weaker, 0.4, 0))
    strength: Floats = similarity**2 * (similarity >= 0.5) * rank_weight
    return strength


def _build_eligibility_mask(pool: TermPool, pairs: Pairs) -> Mask:
    """Return a mask of `pairs` in which a term that both ontologies use matches only itself.

    A term that both merely reuse, like one of an upper ontology, is not matched.
    """
    is_common = np.zeros(len(pool), bool)
    left, right = pool.same_iri_pairs
    is_common[left] = is_common[right] = pool.is_described[left] & pool.is_described[right]
    is_same_iri = pool.iri_of_term[pairs.left] == pool.iri_of_term[pairs.right]
    are_own = pool.is_own[pairs.left] & pool.is_own[pairs.right]
    return np.where(is_same_iri, are_own, ~is_common[pairs.left] & ~is_common[pairs.right])


def _scatter_values(pairs: Pairs, subset: Ints, values: Floats) -> Floats:
    """Return `values` at the indices of `subset` in `pairs`, and 0 elsewhere."""
    keys = encode_pairs(pairs.left, pairs.right), encode_pairs(*subset)
    _, pair_indices, subset_indices = np.intersect1d(*keys, assume_unique=True, return_indices=True)
    scattered = np.zeros(len(pairs))
    scattered[pair_indices] = values[subset_indices]
    return scattered
