"""Selects the candidate parents of a batch of terms, and computes their features."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.ragged import search_sorted
from ontoatlas.arrays.sparse import (
    Sparse,
    compute_entry_rows,
    compute_row_dot_products,
    count_row_entries,
    gather_row_entries,
    get_cell_values,
)
from ontoatlas.mining.parents.class_index import ClassIndex
from ontoatlas.mining.parents.mentions import find_mentions
from ontoatlas.mining.parents.text_vectors import CHANNELS, EncodedTexts

_NEIGHBOUR_COUNT = 24
_CANDIDATE_NEIGHBOUR_COUNT = 8
_CONTAINED_LABEL_COUNT = 10
_GRANDPARENT_COUNT = 8
_FREQUENT_PARENT_COUNT = 5
_VOTE_EXPONENT = 4
_SMOOTHING = 0.01
_MAX_BATCH_CELLS = 400_000


@dataclass(frozen=True)
class Candidates:
    """Pairs of a query and a class, sorted by query, with their features by name."""

    queries: Ints
    classes: Ints
    features: dict[str, Floats]
    nearest_children: Ints
    """The child of the class that is most similar to the query; -1 if none is near."""


@dataclass(frozen=True)
class _Neighbours:
    """The nearest classes of each query in one channel. Each array has a row for each query."""

    similarity: Floats
    """The similarity to every class; 0 for hidden classes."""
    classes: Ints
    """The nearest classes, nearest first."""
    scores: Floats
    votes: Sparse
    """The weights of the nearest classes, which sum to 1."""


class FeatureExtractor:
    def __init__(self, index: ClassIndex) -> None:
        self._index, texts = index, index.texts
        self._postings = {name: matrix.T.tocsr() for name, matrix in texts.vectors.items()}
        self._weighted_words = csr_array(texts.label_words.multiply(index.encoder.word_idf))
        self._word_postings = self._weighted_words.T.tocsr()
        self._label_weights = np.maximum(texts.label_weights, 1)
        self._hash_order = np.argsort(texts.label_hashes)
        self._sorted_hashes = texts.label_hashes[self._hash_order]
        children, parents = compute_entry_rows(index.parents), index.parents.indices
        edits = texts.label_hashes[children] - texts.label_hashes[parents]
        self._edits, self._edit_counts = np.unique(edits, return_counts=True)
        own_child_counts = index.children @ index.is_own.astype(np.float32)
        self._frequent_parents = np.argsort(-own_child_counts, kind="stable")[
            :_FREQUENT_PARENT_COUNT
        ]
        self._label_coverage = index.parents.copy()
        """For each parent link, the fraction of the parent's label that is in the child's."""
        self._label_coverage.data = (
            compute_row_dot_products(texts.label_words, children, self._weighted_words, parents)
            / self._label_weights[parents]
        ).astype(np.float32)

    def split_batches(self, query_count: int) -> list[Ints]:
        """Return the query numbers in batches whose dense matrices have a bounded size."""
        size = max(1, _MAX_BATCH_CELLS // (len(self._index) + 1))
        return [
            np.arange(query_count)[start : start + size] for start in range(0, query_count, size)
        ]

    def extract_candidates(
        self,
        texts: EncodedTexts,
        classes: Ints | None = None,
        required_pairs: tuple[Ints, Ints] | None = None,
        is_hidden: Mask | None = None,
    ) -> Candidates:
        """Return the candidate parents of each of `texts`.

        If the texts are those of existing `classes`, these and their descendants are left out.
        `required_pairs` are further (query, class) candidates. The parent links of the classes
        in `is_hidden`, a mask of queries by classes, are not evidence.
        """
        index, shape = self._index, (len(texts.label_tokens), len(self._index))
        is_excluded = np.zeros(shape, bool)
        if classes is not None:
            is_excluded[index.find_descendants(classes).nonzero()] = True
        is_visible = ~(is_excluded if is_hidden is None else is_excluded | is_hidden)
        similarities = {
            name: (texts.vectors[name] @ self._postings[name]).toarray() * ~is_excluded
            for name in CHANNELS
        }
        neighbours = {
            name: _find_neighbours(similarity * is_visible)
            for name, similarity in similarities.items()
        }
        overlap = (texts.label_words @ self._word_postings).toarray() * ~is_excluded
        genus_overlap = (texts.vectors["genus"] @ self._postings["words"]).toarray() * ~is_excluded
        mentions = find_mentions(index, texts, is_excluded)

        is_candidate = np.zeros(shape, bool)
        is_candidate[mentions.queries, mentions.classes] = True
        for scores in (overlap**2 / self._label_weights**1.5, genus_overlap):
            is_candidate[_find_neighbours(scores, _CONTAINED_LABEL_COUNT).votes.nonzero()] = True
        for nearest in neighbours.values():
            rows, ranks = np.nonzero(nearest.scores[:, :_CANDIDATE_NEIGHBOUR_COUNT])
            is_candidate[rows, nearest.classes[rows, ranks]] = True
            is_candidate[(nearest.votes @ index.parents).nonzero()] = True
        is_candidate[self._apply_edits(texts, *neighbours["words"].votes.nonzero())] = True
        substitutions = self._apply_edits(texts, *mentions.select_label_pairs())
        is_candidate[substitutions] = True
        is_candidate[(csr_array(is_candidate & (overlap > 0)) @ index.parents).nonzero()] = True
        for name in ("characters", "definition"):
            grandparent_votes = (neighbours[name].votes @ index.parents @ index.parents).toarray()
            is_candidate[
                _find_neighbours(grandparent_votes, _GRANDPARENT_COUNT).votes.nonzero()
            ] = True
        is_candidate[:, self._frequent_parents] = True
        is_candidate &= ~is_excluded
        if required_pairs:
            is_candidate[required_pairs] = True
        pairs = queries, candidates = np.nonzero(is_candidate)

        is_own_link: Floats = np.zeros(len(queries))
        if classes is not None:
            is_own_link = get_cell_values(index.parents, classes[queries], candidates)
        hidden = csr_array(~is_visible, dtype=np.float32)
        child_counts = (
            count_row_entries(index.children)[candidates]
            - ((hidden @ index.parents).toarray()[pairs])
        )
        coverage = overlap[pairs] / self._label_weights[candidates]
        child_coverage = (
            self._label_coverage.sum(axis=0)[candidates]
            - (hidden @ self._label_coverage).toarray()[pairs]
        ) / (child_counts + 0.5)
        edit_positions, is_known_edit = search_sorted(
            self._edits, texts.label_hashes[queries] - index.texts.label_hashes[candidates]
        )
        edit_counts = np.zeros(len(queries))
        edit_counts[is_known_edit] = self._edit_counts[edit_positions[is_known_edit]]
        is_substitution = np.zeros(shape, bool)
        is_substitution[substitutions] = True
        is_contained = (overlap / self._label_weights > 0.999) & ~is_excluded
        contained_children = (csr_array(is_contained, dtype=np.float32) @ index.parents).toarray()
        has_definition = np.array(list(map(bool, texts.genus_tokens)))
        features = {
            "is_own": index.is_own[candidates],
            "has_definition": has_definition[queries],
            "has_children": child_counts > 0,
            "log_children": np.log1p(child_counts) / 3,
            "has_parents": count_row_entries(index.parents)[candidates] > 0,
            "label_length": np.log1p(count_row_entries(index.texts.label_words))[candidates],
            "query_length": np.log1p(count_row_entries(texts.label_words))[queries],
            "coverage": coverage,
            "is_contained": is_contained[pairs],
            "has_contained_child": contained_children[pairs] > 0,
            "query_coverage": overlap[pairs] / np.maximum(texts.label_weights, 1)[queries],
            "missing_weight": np.log1p((self._label_weights[candidates] - overlap[pairs]).clip(0)),
            "child_coverage": child_coverage,
            "coverage_deficit": (child_coverage - coverage).clip(0),
            "child_word_coverage": self._compute_child_word_coverage(texts, pairs, hidden),
            "genus_overlap": genus_overlap[pairs],
            "relative_genus_overlap": _divide_by_row_maximum(genus_overlap, pairs),
            "log_edit_count": np.log1p((edit_counts - is_own_link).clip(0)),
            "is_substitution": is_substitution[pairs],
            **mentions.to_features(queries, candidates, len(index)),
        }
        for name, nearest in neighbours.items():
            features[f"{name}_similarity"] = similarities[name][pairs]
            features[f"{name}_relative_similarity"] = _divide_by_row_maximum(
                similarities[name], pairs
            )
            channel_features = self._compute_neighbour_features(nearest, pairs, child_counts)
            features |= {f"{name}_{key}": values for key, values in channel_features.items()}
        by_label, by_definition = (
            self._find_nearest_children(neighbours[name])[0][pairs]
            for name in ("characters", "definition")
        )
        nearest_children = np.where(by_label >= 0, by_label, by_definition)
        return Candidates(queries, candidates, features, nearest_children)

    def _apply_edits(self, texts: EncodedTexts, queries: Ints, sources: Ints) -> tuple[Ints, Ints]:
        """Return the (query, class) pairs whose labels differ as a source and its parent do."""
        hashes = self._index.texts.label_hashes
        origin, parents, _ = gather_row_entries(self._index.parents, sources)
        edited = texts.label_hashes[queries[origin]] - hashes[sources[origin]] + hashes[parents]
        positions, is_label = search_sorted(self._sorted_hashes, edited)
        return queries[origin][is_label], self._hash_order[positions[is_label]]

    def _compute_child_word_coverage(
        self, texts: EncodedTexts, pairs: tuple[Ints, Ints], hidden: Sparse
    ) -> Floats:
        """Return the fraction of each query's label that occurs in the candidate's children."""
        index, (queries, candidates) = self._index, pairs
        entry_queries, words = compute_entry_rows(texts.label_words), texts.label_words.indices
        classes_with_word = (self._word_postings[words] > 0).astype(np.float32)
        visible = classes_with_word - classes_with_word.multiply(hidden[entry_queries])
        has_word = ((visible @ index.parents) > 0).astype(np.float32)
        weights = csr_array(
            (index.encoder.word_idf[words], (entry_queries, np.arange(len(words)))),
            shape=(hidden.shape[0], len(words)),
        )
        covered: Floats = (weights @ has_word).toarray()[queries, candidates]
        return covered / np.maximum(texts.label_weights, 1)[queries]

    def _compute_neighbour_features(
        self, nearest: _Neighbours, pairs: tuple[Ints, Ints], child_counts: Floats
    ) -> dict[str, Floats]:
        parents = self._index.parents
        child_votes = nearest.votes @ parents
        grandchild_votes = child_votes @ parents
        deeper_votes = grandchild_votes + grandchild_votes @ parents
        votes = child_votes.toarray()[pairs]
        best_score = nearest.scores[pairs[0], 0]
        best_child_score = self._find_nearest_children(nearest)[1][pairs]
        return {
            "best_score": best_score,
            "votes": votes,
            "log_votes": np.log1p(votes / _SMOOTHING) / 4,
            "deeper_votes": np.sqrt(deeper_votes.toarray()[pairs].clip(0, 1)),
            "sibling_votes": np.sqrt(
                (child_votes @ self._index.children).toarray()[pairs].clip(0, 1)
            ),
            "best_child": best_child_score,
            "mean_child": (nearest.similarity @ parents)[pairs] / (child_counts + 1),
        }

    def _find_nearest_children(self, nearest: _Neighbours) -> tuple[Ints, Floats]:
        """Return, by query and class, the class's child among `nearest`, and its similarity."""
        rows, ranks = np.nonzero(nearest.scores)
        origin, parents, _ = gather_row_entries(self._index.parents, nearest.classes[rows, ranks])
        shape = nearest.similarity.shape
        _, first = np.unique(rows[origin] * shape[1] + parents, return_index=True)
        rows, ranks, parents = rows[origin[first]], ranks[origin[first]], parents[first]
        children, scores = np.full(shape, -1, np.int32), np.zeros(shape, np.float32)
        children[rows, parents] = nearest.classes[rows, ranks]
        scores[rows, parents] = nearest.scores[rows, ranks]
        return children, scores


def _find_neighbours(similarity: Floats, count: int = _NEIGHBOUR_COUNT) -> _Neighbours:
    count = min(count, similarity.shape[1])
    classes = np.argpartition(-similarity, count - 1, axis=1)[:, :count]
    order = np.argsort(-np.take_along_axis(similarity, classes, 1), axis=1, kind="stable")
    classes = np.take_along_axis(classes, order, 1)
    scores = np.take_along_axis(similarity, classes, 1)
    weights = (scores / (scores[:, :1] + 1e-9)) ** _VOTE_EXPONENT
    weights /= weights.sum(axis=1, keepdims=True) + 1e-9
    offsets = np.arange(len(similarity) + 1) * count
    votes = csr_array((weights.ravel(), classes.ravel(), offsets), similarity.shape, copy=True)
    return _Neighbours(similarity, classes, scores, votes)


def _divide_by_row_maximum(scores: Floats, pairs: tuple[Ints, Ints]) -> Floats:
    ratios: Floats = scores[pairs] / (scores.max(axis=1)[pairs[0]] + _SMOOTHING)
    return ratios
