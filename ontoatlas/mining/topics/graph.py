"""The predicate graph: the subject and object concepts of each predicate."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import find_value_indices, to_string_array
from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.sparse import (
    Sparse,
    binarize_matrix,
    build_incidence_matrix,
    count_row_entries,
    factorize_names,
)
from ontoatlas.mining.topics.concepts import Pair, normalise_types
from ontoatlas.mining.topics.generic import find_catch_all_types, find_universal_types
from ontoatlas.mining.topics.links import ENDS


@dataclass(frozen=True, eq=False)
class EndIncidence:
    """Binary incidence matrices, with a row for each predicate and a column for each type or
    concept.
    """

    subjects: Sparse
    objects: Sparse

    @cached_property
    def combined(self) -> Sparse:
        return binarize_matrix(self.subjects + self.objects)

    def map_columns(self, mapping: Sparse) -> EndIncidence:
        return EndIncidence(
            binarize_matrix(self.subjects @ mapping), binarize_matrix(self.objects @ mapping)
        )


@dataclass(frozen=True, eq=False)
class PredicateGraph:
    """Predicates, types and datasets are indexed in the order of their names.

    A type is a class as it occurs in the data. A concept is the result of normalising it.
    """

    predicates: list[str]
    types: list[str]
    concept_iris: list[str]
    datasets: list[str]
    catch_alls: frozenset[str]
    datasets_of_predicate: Sparse
    is_observed: Mask
    """For each predicate, whether linked data uses it, and not only axioms."""
    triples_of_type: Floats
    """The triples whose subject has each type; 0 if they are not counted."""
    concepts_of_type: Sparse
    all_types: EndIncidence
    specific_types: EndIncidence
    """The types without a dataset's catch-all type, wherever the predicate has a more specific one.
    """
    main_types: EndIncidence
    """`specific_types` without the types from restrictions, where the predicate has a domain or
    range.
    """

    def __len__(self) -> int:
        return len(self.predicates)

    @cached_property
    def all_concepts(self) -> EndIncidence:
        return self.all_types.map_columns(self.concepts_of_type)

    @cached_property
    def concepts(self) -> EndIncidence:
        """The concepts of `specific_types`, on which association is computed."""
        return self.specific_types.map_columns(self.concepts_of_type)

    @cached_property
    def domain_of_predicate(self) -> Ints:
        """Equal for two predicates exactly when one dataset alone uses both."""
        uses = self.datasets_of_predicate
        first_dataset = uses.indices[uses.indptr[:-1]]
        return np.where(count_row_entries(uses) == 1, first_dataset, -1 - np.arange(len(self)))


def build_predicate_graph(
    links: pa.Table, equivalences: Iterable[Pair] = (), broader: Iterable[Pair] = ()
) -> PredicateGraph:
    predicates, predicate = factorize_names(links["predicate"])
    datasets, dataset = factorize_names(links["dataset"])
    ends = pa.chunked_array([chunk for end in ENDS for chunk in links[end].chunks], pa.string())
    types = sorted(set(pc.unique(ends).to_pylist()) - find_universal_types(links))
    type_of_end = find_value_indices(ends, to_string_array(types))

    index_of_type = {iri: index for index, iri in enumerate(types)}
    catch_alls = find_catch_all_types(links)
    catch_all_keys = [
        datasets.index(name) * len(types) + index_of_type[iri]
        for name, iri in catch_alls
        if iri in index_of_type
    ]
    shape = len(predicates), len(types)
    unfiltered, specific, main = [], [], []
    is_special = np.asarray(links["special"], bool)
    is_main = ~is_special | ~np.isin(predicate, predicate[~is_special])
    for type_index in np.split(type_of_end, 2):
        is_typed = type_index >= 0
        is_specific = is_typed & ~np.isin(
            dataset.astype(np.int64) * len(types) + type_index, catch_all_keys
        )
        is_selected = is_specific | (is_typed & ~np.isin(predicate, predicate[is_specific]))
        unfiltered.append(build_incidence_matrix(predicate[is_typed], type_index[is_typed], shape))
        specific.append(
            build_incidence_matrix(predicate[is_selected], type_index[is_selected], shape)
        )
        main.append(
            build_incidence_matrix(
                predicate[is_selected & is_main], type_index[is_selected & is_main], shape
            )
        )

    concepts_of = normalise_types(types, equivalences, broader)
    concepts, concept = factorize_names(
        pa.chunked_array([[name for iri in types for name in concepts_of[iri]]], pa.string())
    )
    type_index = np.repeat(np.arange(len(types)), [len(concepts_of[iri]) for iri in types])
    return PredicateGraph(
        predicates=predicates,
        types=types,
        concept_iris=concepts,
        datasets=datasets,
        catch_alls=frozenset(iri for _, iri in catch_alls),
        datasets_of_predicate=build_incidence_matrix(
            predicate, dataset, (len(predicates), len(datasets))
        ),
        is_observed=np.bincount(predicate, np.asarray(links["observed"])) > 0,
        triples_of_type=np.bincount(
            type_of_end[: len(links)] + 1, np.asarray(links["count"].fill_null(0)), len(types) + 1
        )[1:],
        concepts_of_type=build_incidence_matrix(type_index, concept, (len(types), len(concepts))),
        all_types=EndIncidence(*unfiltered),
        specific_types=EndIncidence(*specific),
        main_types=EndIncidence(*main),
    )
