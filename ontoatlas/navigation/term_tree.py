"""A hierarchy as a tree to browse. It may have multiple parents and cycles."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ontoatlas.arrays.indexing import Ints, Mask
from ontoatlas.arrays.ragged import (
    RaggedArray,
    build_index_mask,
    decode_pairs,
    encode_pairs,
    mark_run_starts,
)
from ontoatlas.model.hierarchy import Hierarchy

NO_PARENT = -1


class Link(IntEnum):
    """The kind of an edge. If a child and a parent have several, the lowest applies."""

    ASSERTED = 0
    INFERRED = 1
    PART_OF = 2


class PathEntry(NamedTuple):
    term: int
    parent: int
    """`NO_PARENT` for a root."""
    depth: int
    is_repeated: bool
    """Whether an earlier entry has the term, and is followed by its children."""


class TermTree:
    """The edges (`children`, `parents`, `links`) between term indices. Siblings are in index order.

    Its terms are the endpoints of the edges, and those for which `is_selected` is true.
    """

    def __init__(self, children: Ints, parents: Ints, links: Ints, is_selected: Mask) -> None:
        keys = encode_pairs(parents, children)
        order = np.lexsort((links, keys))
        order = order[mark_run_starts(keys[order]) & (children != parents)[order]]
        parents, children = decode_pairs(keys[order])
        self._links = links[order]
        self.children_of = RaggedArray.from_pairs(parents, children, len(is_selected))
        self._parents_of = self.children_of.transpose(len(is_selected))
        self.has_term = is_selected | (self.children_of.lengths + self._parents_of.lengths > 0)
        self.roots = self._find_roots()
        """The terms with no parent, and one term of each cycle that has no parent outside it."""

    def get_links(self, parents: Ints, children: Ints) -> Ints:
        """Return the `Link` of each edge (`parents`, `children`)."""
        return self._links[self.children_of.keys.searchsorted(encode_pairs(parents, children))]

    def iter_paths(self, term: int) -> Iterator[PathEntry]:
        """Yield `term` and its ancestors in depth-first order from the roots, each edge once.

        The number of paths can be exponential, so only a term's first entry has its children.
        """
        ancestors = self._parents_of.find_reachable(np.array([term]))
        is_ancestor = build_index_mask(ancestors, len(self.has_term))
        roots = self.roots[is_ancestor[self.roots]].tolist() or [term]
        stack = [(root, NO_PARENT, 0) for root in reversed(roots)]
        visited = set()
        while stack:
            index, parent, depth = stack.pop()
            yield PathEntry(index, parent, depth, index in visited)
            if index not in visited:
                visited.add(index)
                children = self.children_of[index]
                children = children[is_ancestor[children]].tolist()
                stack += [(child, index, depth + 1) for child in reversed(children)]

    def _find_roots(self) -> Ints:
        roots = np.flatnonzero(self.has_term & (self._parents_of.lengths == 0))
        is_reached = build_index_mask(self.children_of.find_reachable(roots), len(self.has_term))
        if is_reached[self.has_term].all():
            return roots
        import igraph

        parents, children = self.children_of.row_indices, self.children_of.values
        graph = igraph.Graph(
            len(self.has_term), np.column_stack([parents, children]).tolist(), True
        )
        component_of = np.array(graph.connected_components().membership)
        has_parent = build_index_mask(
            component_of[children[component_of[children] != component_of[parents]]],
            len(component_of),
        )
        first_terms = np.unique(component_of, return_index=True)[1]
        is_root = self.has_term[first_terms] & ~has_parent[component_of[first_terms]]
        return np.flatnonzero(build_index_mask(first_terms[is_root], len(component_of)))


def mark_indirect_edges(children: pa.Array, parents: pa.Array) -> Mask:
    """Return whether a longer path implies each edge between the IRIs `children` and `parents`.

    A path does not count if its first step stays in the cycle of the child or enters that of the
    parent, so removing all marked edges preserves every term's ancestors.
    """
    hierarchy = Hierarchy(pa.table({"child": children, "parent": parents}))
    get_ancestors = hierarchy.get_ancestors
    indirect_edges = set()
    for child, parent_list in hierarchy.parents_of.items():
        if len(parent_list) > 1:
            parent_set = set(parent_list)
            indirect_edges |= {
                (child, parent)
                for step in parent_list
                if child not in get_ancestors(step)
                for parent in parent_set & get_ancestors(step)
                if step not in get_ancestors(parent)
            }
    edges = zip(children.to_pylist(), parents.to_pylist(), strict=True)
    return np.array([edge in indirect_edges for edge in edges], bool)
