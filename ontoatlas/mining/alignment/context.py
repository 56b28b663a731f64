"""Structural evidence: how well the neighbours of two terms match."""

from typing import Any

import numpy as np
from scipy.sparse import eye_array

from ontoatlas.arrays.indexing import Floats, Ints
from ontoatlas.arrays.ragged import find_group_argmax
from ontoatlas.arrays.sparse import (
    Sparse,
    build_weighted_matrix,
    compute_row_dot_products,
    count_row_entries,
    gather_row_entries,
    get_cell_values,
    to_coordinates,
)
from ontoatlas.mining.alignment.names import NameIndex
from ontoatlas.mining.alignment.pairs import Pairs
from ontoatlas.mining.alignment.pool import TermPool

_MAX_PAIRED_NEIGHBOURS = 12
_MAX_NEIGHBOURS = 200
_ANCESTOR_DECAY = 0.6
_MIN_NEIGHBOUR_STRENGTH = 0.4


class StructuralContext:
    def __init__(self, pool: TermPool, index: NameIndex) -> None:
        self._pool, self._index = pool, index
        parents, related, inverses = map(pool.build_adjacency, ("parents", "related", "inverses"))
        stated_domains, stated_ranges = (
            pool.build_adjacency("domains"),
            pool.build_adjacency("ranges"),
        )
        domains = _cap_links(stated_domains + inverses @ stated_ranges)
        ranges = _cap_links(stated_ranges + inverses @ stated_domains)
        identity = eye_array(len(pool), format="csr")
        ancestor_weights = _cap_links(
            identity + _ANCESTOR_DECAY * parents @ (identity + _ANCESTOR_DECAY * parents)
        )
        self.neighbours: dict[str, Sparse] = {
            "parents": parents,
            "children": _cap_links(parents.T),
            "related": _cap_links(related + related.T),
            "properties": _cap_links(domains.T + ranges.T),
            "domains": domains,
            "ranges": ranges,
            "inverses": inverses,
        }
        """For each kind of neighbour, the adjacency matrix of the terms."""
        self.extended_neighbours = {
            **self.neighbours,
            **{
                kind: self.neighbours[kind] @ ancestor_weights
                for kind in ("parents", "domains", "ranges")
            },
        }
        """`neighbours`, plus two levels of ancestors for parents, domains and ranges."""
        self._parents = parents
        self._context_words = self._build_context_words(
            identity + self.extended_neighbours["parents"] + related + domains + ranges
        )

    def build_anchor_matrix(self, pairs: Pairs, strength: Floats) -> Sparse:
        """Return a symmetric matrix of the `pairs` with positive `strength` and of equal IRIs."""
        pool, is_selected = self._pool, strength > 0
        source, target = pool.same_iri_pairs
        left, right = (
            np.append(pairs.left[is_selected], source),
            np.append(pairs.right[is_selected], target),
        )
        values = np.tile(np.append(strength[is_selected], np.ones(len(source))), 2)
        return build_weighted_matrix(
            np.append(left, right), np.append(right, left), values, (len(pool),) * 2
        )

    def suggest_pairs(self, anchors: Sparse) -> tuple[Ints, Ints]:
        """Return the pairs of neighbours of strong `anchors`, regardless of their names."""
        source, target, strength = to_coordinates(anchors)
        is_selected = (source < target) & (strength >= 0.5)
        lefts, rights = [], []
        for kind in ("parents", "children", "properties", "domains", "ranges", "inverses"):
            neighbours = self.neighbours[kind]
            count = count_row_entries(neighbours)
            is_small = is_selected & (count[source] * count[target] <= _MAX_PAIRED_NEIGHBOURS**2)
            anchor, left, _ = gather_row_entries(neighbours, source[is_small])
            row_index, right, _ = gather_row_entries(neighbours, target[is_small][anchor])
            lefts.append(left[row_index])
            rights.append(right)
        return np.concatenate(lefts), np.concatenate(rights)

    def compute_support(self, pairs: Pairs, anchors: Sparse) -> dict[str, Floats]:
        """Return, for each kind of neighbour, the weight of matching neighbours of each pair."""
        left, right = pairs.left, pairs.right
        support = {}
        for kind, direct in self.neighbours.items():
            extended, anchored = self.extended_neighbours[kind], direct @ anchors
            support[kind] = compute_row_dot_products(extended, left, anchored, right)
            if extended is not direct:
                support[kind] = np.maximum(
                    support[kind], compute_row_dot_products(extended, right, anchored, left)
                )
        return support

    def compute_sibling_support(self, pairs: Pairs, anchors: Sparse) -> Floats:
        """Return the weight of the `anchors` between the siblings of the terms of each pair."""
        parents, left, right = self._parents, pairs.left, pairs.right
        between_parents = (parents.T @ anchors @ parents).tocsr()
        pair, parent, _ = gather_row_entries(parents, left)
        support = np.zeros(len(pairs))
        row_index, right_parent, _ = gather_row_entries(parents, right[pair])
        weights = get_cell_values(between_parents, parent[row_index], right_parent)
        np.maximum.at(support, pair[row_index], weights)
        own_weight = anchors.sum(axis=1)
        support -= np.maximum(own_weight[left], own_weight[right])
        return support.clip(0)

    def find_matching_neighbours(
        self, kind: str, pairs: Pairs, anchors: Sparse
    ) -> tuple[Ints, Ints]:
        """Return, for each of `pairs`, the two neighbours of `kind` that match best, or -1."""
        extended = self.extended_neighbours[kind]
        pair, source, proximity = gather_row_entries(extended, pairs.left)
        row_index, target, strength = gather_row_entries(anchors, source)
        pair, source = pair[row_index], source[row_index]
        strength = (
            strength * proximity[row_index] * get_cell_values(extended, pairs.right[pair], target)
        )
        strong = np.flatnonzero(strength >= _MIN_NEIGHBOUR_STRENGTH)
        best = strong[find_group_argmax(pair[strong], strength[strong])]
        neighbour_pairs = np.full((2, len(pairs)), -1)
        neighbour_pairs[:, pair[best]] = source[best], target[best]
        return neighbour_pairs[0], neighbour_pairs[1]

    def count_min_neighbours(self, kind: str, pairs: Pairs) -> Floats:
        count = count_row_entries(self.neighbours[kind])
        return np.minimum(count[pairs.left], count[pairs.right]).astype(float)

    def compute_context_coverage(self, names: Ints, target_names: Ints) -> Floats:
        """Return the fraction of each of `names` that is absent from `target_names` but occurs in
        the context of their terms.
        """
        index = self._index
        pair, word, weight = gather_row_entries(index.weights, names)
        in_name = get_cell_values(index.expanded_words, target_names[pair], word)
        in_context = get_cell_values(self._context_words, index.term[target_names][pair], word)
        gain = weight * np.maximum(np.minimum(in_context, 1) - in_name, 0)
        fraction: Floats = np.bincount(pair, gain, len(names)) / index.total_weight[names]
        return fraction

    def _build_context_words(self, neighbours: Sparse) -> Sparse:
        index = self._index
        named = np.flatnonzero(index.label_of_term >= 0)
        shape = (len(self._pool), len(index.names))
        labels = build_weighted_matrix(named, index.label_of_term[named], 1.0, shape)
        all_names = build_weighted_matrix(index.term, np.arange(len(index.names)), 1.0, shape)
        words: Sparse = (neighbours @ labels + all_names) @ index.expanded_words
        return words


def _cap_links(links: Any) -> Sparse:
    """Return `links` with weights clipped to 1 and without the rows of hubs."""
    rows, columns, weights = to_coordinates(links.tocsr())
    is_selected = np.bincount(rows, minlength=1)[rows] <= _MAX_NEIGHBOURS
    return build_weighted_matrix(
        rows[is_selected], columns[is_selected], np.minimum(weights[is_selected], 1), links.shape
    )
