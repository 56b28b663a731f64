"""The classes that can be parents, with their names, text vectors and hierarchy."""

from collections import defaultdict
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import find_value_indices, iter_tuples
from ontoatlas.arrays.indexing import Ints
from ontoatlas.arrays.sparse import Sparse, binarize_matrix, build_incidence_matrix
from ontoatlas.mining.parents.text_vectors import TextEncoder, Tokens, tokenize_name
from ontoatlas.model.hierarchy import Hierarchy
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.vocabulary import NOTHING, THING


class ClassIndex:
    """The labelled, non-obsolete classes and SKOS concepts of an ontology and its import context.

    A class is identified by its index in `iris`, which is sorted.
    """

    def __init__(self, ontology: Ontology) -> None:
        terms = select_live_classes(ontology.known_terms).sort_by("iri")
        iris = terms["iri"].combine_chunks()
        self.iris: list[str] = iris.to_pylist()
        self.labels: list[str] = terms["label"].to_pylist()
        self.definitions: list[str] = terms["definition"].fill_null("").to_pylist()
        self.synonyms: list[list[str]] = terms["synonyms"].to_pylist()
        self.is_own = np.asarray(terms["own"].to_pylist(), bool)
        links = _remove_redundant_links(ontology.known_parents)
        children, parents = (
            find_value_indices(links[name].combine_chunks(), iris) for name in ("child", "parent")
        )
        is_known = (children >= 0) & (parents >= 0)
        self.parents = build_incidence_matrix(
            children[is_known], parents[is_known], (len(iris), len(iris))
        ).astype(np.float32)
        """A matrix of children by their most specific asserted parents."""
        self.children: Sparse = self.parents.T.tocsr()
        self.encoder = TextEncoder(self.labels, self.definitions, self.synonyms)
        self.texts = self.encoder.corpus

    def __len__(self) -> int:
        return len(self.iris)

    @cached_property
    def index_of(self) -> dict[str, int]:
        return {iri: index for index, iri in enumerate(self.iris)}

    @cached_property
    def classes_by_name(self) -> dict[Tokens, list[tuple[int, bool]]]:
        """For each tokenized name, the classes that have it, and whether it is their label."""
        classes = defaultdict(list)
        for index, (label, synonyms) in enumerate(
            zip(self.texts.label_tokens, self.synonyms, strict=True)
        ):
            for name in dict.fromkeys([label, *map(tokenize_name, synonyms)]):
                classes[name].append((index, name == label))
        return dict(classes)

    def find_descendants(self, classes: Ints) -> Sparse:
        """Return a binary matrix with a row for each of `classes`: itself and its descendants."""
        reached = frontier = build_incidence_matrix(
            np.arange(len(classes)), classes, (len(classes), len(self))
        ).astype(np.float32)
        while frontier.nnz:
            successors = binarize_matrix(frontier @ self.children)
            frontier = successors - successors.multiply(reached)
            frontier.eliminate_zeros()
            reached = reached + frontier
        return reached


def _remove_redundant_links(links: pa.Table) -> pa.Table:
    """Return `links` without those to an ancestor of another parent, such as a general genus."""
    hierarchy = Hierarchy(links)
    get_ancestors = hierarchy.get_ancestors
    is_specific = [
        not any(
            parent in get_ancestors(other) and child not in get_ancestors(other)
            for other in hierarchy.parents_of[child]
            if other != parent and other not in get_ancestors(parent)
        )
        for child, parent in iter_tuples(links)
    ]
    return links.filter(pa.array(is_specific, pa.bool_()))


def select_live_classes(terms: pa.Table) -> pa.Table:
    """Return the rows of `terms` that are labelled, non-obsolete classes or SKOS concepts."""
    return terms.filter(
        pc.field("kind").isin(["class", "concept"])
        & ~pc.field("obsolete")
        & pc.field("label").is_valid()
        & ~pc.field("iri").isin([THING, NOTHING])
    )
