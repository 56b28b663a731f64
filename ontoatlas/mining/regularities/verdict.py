"""The uniformity verdict. As in the paper, it counts the annotations of every own term.

Annotated terms share an axiom such as `?* label ?literal`, so the paper's stopping rule joins those
of one kind, after a quadratic number of comparisons. Here they are joined first, and only the other
terms are compared. The clusters are the paper's unless an annotated term shares a placeholder axiom
with an unannotated one, or two annotated terms share none.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import find_value_indices, to_mask
from ontoatlas.arrays.indexing import Ints, Mask
from ontoatlas.arrays.ragged import (
    RaggedArray,
    build_index_mask,
    deduplicate_pairs,
    encode_pairs,
    factorize_keys,
)
from ontoatlas.mining.regularities.clustering import cluster_terms
from ontoatlas.mining.regularities.generalisations import generalise_statements
from ontoatlas.mining.regularities.measures import Verdict, classify_uniformity, count_covered_terms
from ontoatlas.mining.regularities.statements import Statements
from ontoatlas.model.expression import OP_OF_KIND, PROPERTIES
from ontoatlas.model.ontology import Ontology


@dataclass(frozen=True, eq=False)
class _Assertions:
    """Annotation assertions. A term is its row in `Ontology.terms`."""

    subject: Ints
    property: Ints
    value: Ints
    """A term, a higher number for each other IRI, or -1 for a literal."""


def compute_verdict(statements: Statements, usage: RaggedArray) -> tuple[Verdict, str]:
    """Return the verdict and its reason for the logical `statements`, whose terms have the
    placeholder axioms `usage`, together with the annotations of the ontology's own terms.
    """
    terms = statements.ontology.terms
    assertions = _index_assertions(statements.ontology)
    kinds = terms["kind"].combine_chunks().dictionary_encode()
    ops = np.array([OP_OF_KIND[kind] for kind in kinds.dictionary.to_pylist()], int)
    op_of_term = ops[np.asarray(kinds.indices)]
    term_of_leaf = find_value_indices(statements.table.value_of_leaf, terms["iri"].combine_chunks())
    # A punned IRI has several leaves, and its annotations describe the one of the term's kind.
    leaves = np.flatnonzero(
        statements.is_term & (op_of_term[term_of_leaf] == statements.op_of_leaf)
    )
    is_annotated = build_index_mask(assertions.subject, len(terms))
    annotated_leaves = leaves[is_annotated[term_of_leaf[leaves]]]

    is_compared = ~build_index_mask(annotated_leaves, len(usage))[usage.row_indices]
    compared = cluster_terms(usage.filter_entries(is_compared))
    cluster_of_leaf = np.full(len(usage), -1)
    cluster_of_leaf[compared.members.values] = compared.members.row_indices
    cluster_of_term = np.full(len(terms), -1)
    cluster_of_term[term_of_leaf[leaves]] = cluster_of_leaf[leaves]
    kind_sizes = np.bincount(op_of_term[is_annotated], minlength=ops.max() + 1)
    is_joined = is_annotated & (kind_sizes[op_of_term] > 1)
    cluster_of_term[is_joined] = len(compared.members) + op_of_term[is_joined]
    cluster_of_leaf[leaves] = cluster_of_term[term_of_leaf[leaves]]
    cluster_sizes = np.append(compared.members.lengths, kind_sizes)

    # As in `generalise_statements`, a property is a variable only in an axiom about properties.
    cluster_of_term[np.isin(op_of_term, PROPERTIES)] = -1
    cluster, instantiations, covered = np.hstack(
        [
            _measure_axioms(statements, cluster_of_leaf, len(cluster_sizes)),
            _measure_assertions(assertions, cluster_of_term),
        ]
    )
    verdict, reason = classify_uniformity(cluster, instantiations, covered / cluster_sizes[cluster])
    if compared.ignored_axiom_count:
        reason += f"; the {compared.ignored_axiom_count:,} most frequent axioms were not compared"
    return verdict, reason


def _index_assertions(ontology: Ontology) -> _Assertions:
    """Return the annotations of own terms, except those that name an obsolete term."""
    annotations, terms = ontology.annotations, ontology.terms
    iris, is_obsolete = terms["iri"].combine_chunks(), np.append(to_mask(terms["obsolete"]), False)
    subject = find_value_indices(annotations["subject"], iris)
    properties = annotations["property"].combine_chunks().dictionary_encode()
    prop = np.asarray(properties.indices)
    has_iri = to_mask(annotations["is_iri"])
    values = annotations["value"].filter(pa.array(has_iri))
    value = np.full(len(annotations), -1)
    value[has_iri] = find_value_indices(values, pa.concat_arrays([iris, pc.unique(values)]))

    is_selected: Mask = np.append(to_mask(terms["own"]), False)[subject] & ~is_obsolete[subject]
    is_selected &= ~is_obsolete[find_value_indices(properties.dictionary, iris)][prop]
    is_selected &= ~is_obsolete[value.clip(max=len(iris))]
    return _Assertions(subject[is_selected], prop[is_selected], value[is_selected])


def _measure_axioms(statements: Statements, cluster_of_leaf: Ints, cluster_count: int) -> Ints:
    """Return, for each pair of a cluster and a generalisation that has its variable, a column of
    the cluster, the generalisation's size, and the number of members that it covers.
    """
    leaves = np.flatnonzero(cluster_of_leaf >= 0)
    members = RaggedArray.from_pairs(cluster_of_leaf[leaves], leaves, cluster_count)
    result = generalise_statements(statements, members)
    cluster, group, covered = count_covered_terms(
        result.covered.row_indices, cluster_of_leaf[result.covered.values]
    )
    return np.array([cluster, result.fine.size[group], covered])


def _measure_assertions(assertions: _Assertions, cluster_of_term: Ints) -> Ints:
    """Return the columns of `_measure_axioms` for `assertions`."""
    ends = np.array([assertions.subject, assertions.value])
    clusters = np.append(cluster_of_term, -1)[ends.clip(max=len(cluster_of_term))]
    # Variables are odd and constants are even. Every literal is 0.
    subject, value = np.where(clusters >= 0, 2 * clusters + 1, 2 * ends + 2)
    pair, _ = factorize_keys(encode_pairs(subject, value))
    group, _ = factorize_keys(encode_pairs(pair, assertions.property))
    is_variable = clusters >= 0
    covering, term = deduplicate_pairs(np.tile(group, (2, 1))[is_variable], ends[is_variable])
    cluster, covering, covered = count_covered_terms(covering, cluster_of_term[term])
    return np.array([cluster, np.bincount(group)[covering], covered])
