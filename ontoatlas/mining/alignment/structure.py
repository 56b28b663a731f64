"""The links between the terms of one ontology, as pairs of term indices."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import find_value_indices
from ontoatlas.arrays.indexing import Ints
from ontoatlas.model.expression import Op
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.vocabulary import SKOS


class Structure(NamedTuple):
    """Each field is an array of shape (2, link_count): the sources and the targets."""

    parents: Ints
    related: Ints
    """From a class to the filler of one of its restrictions, or to a related concept."""
    domains: Ints
    ranges: Ints
    inverses: Ints
    disjointness: Ints
    """From a term to the id of a set of mutually disjoint terms that contains it."""


def extract_structure(ontology: Ontology, iris: pa.ChunkedArray) -> Structure:
    table, known = ontology.expressions, iris.combine_chunks()

    def get_term_indices(column: pa.Array | pa.ChunkedArray) -> Ints:
        return find_value_indices(column, known).astype(np.int64)

    term_of_row = np.full(len(table), -1)
    term_of_row[: len(table.value_of_leaf)] = get_term_indices(table.value_of_leaf)

    def build_links(sources: Ints, targets: Ints) -> Ints:
        members, parent_index = table.flatten_operands(targets, Op.AND, Op.OR)
        return np.stack([term_of_row[sources[parent_index]], term_of_row[members]])

    def read_axiom_links(op: Op) -> Ints:
        axioms = ontology.select_axioms(op)
        return build_links(table.get_operand(axioms, 0), table.get_last_operand(axioms))

    def read_table_links(rows: pa.Table, source_column: str, target_column: str) -> Ints:
        return np.stack(
            [get_term_indices(rows[source_column]), get_term_indices(rows[target_column])]
        )

    conjuncts, schema = ontology.split_conjuncts(), ontology.schema_links

    def read_enumeration_links() -> Ints:
        is_enumeration = table.has_op(conjuncts.expression, Op.ONE_OF)
        members, parent_index = table.gather_operands(conjuncts.expression[is_enumeration])
        subjects = conjuncts.subject[is_enumeration][parent_index]
        return np.stack([term_of_row[members], term_of_row[subjects]])

    is_restriction = table.has_op(conjuncts.expression, Op.SOME, Op.ONLY, Op.MIN, Op.EXACTLY)
    subjects, restrictions = conjuncts.subject[is_restriction], conjuncts.expression[is_restriction]
    properties, fillers = table.get_operand(restrictions, 0), table.get_last_operand(restrictions)
    see_also = ontology.annotations.filter(
        pc.equal(ontology.annotations["property"], SKOS + "related")
    )
    inverses = _concat_valid_links(read_axiom_links(Op.INVERSE_PROPERTIES))
    return Structure(
        parents=_concat_valid_links(
            read_table_links(ontology.known_parents, "child", "parent"),
            read_table_links(ontology.types, "child", "parent"),
            read_enumeration_links(),
        ),
        related=_concat_valid_links(
            build_links(subjects, fillers), read_table_links(see_also, "subject", "value")
        ),
        domains=_add_fallback_links(
            _concat_valid_links(read_axiom_links(Op.DOMAIN)),
            _concat_valid_links(
                build_links(properties, subjects),
                read_table_links(schema, "predicate", "subject_type"),
            ),
        ),
        ranges=_add_fallback_links(
            _concat_valid_links(read_axiom_links(Op.RANGE)),
            _concat_valid_links(
                build_links(properties, fillers),
                read_table_links(schema, "predicate", "object_type"),
            ),
        ),
        inverses=_concat_valid_links(inverses, inverses[::-1]),
        disjointness=_concat_valid_links(_extract_disjoint_sets(ontology, term_of_row)),
    )


def _extract_disjoint_sets(ontology: Ontology, term_of_row: Ints) -> Ints:
    table = ontology.expressions
    unions = table.get_last_operand(ontology.select_axioms(Op.DISJOINT_UNION))
    sets = np.concatenate(
        [ontology.select_axioms(Op.DISJOINT_CLASSES, Op.DISJOINT_PROPERTIES), unions]
    )
    members, parent_index = table.gather_operands(sets)
    return np.stack([term_of_row[members], parent_index])


def _concat_valid_links(*links: Ints) -> Ints:
    """Concatenate `links`, dropping those with an unknown (negative) endpoint."""
    combined = np.concatenate(links, axis=1)
    return combined[:, (combined >= 0).all(axis=0)]


def _add_fallback_links(stated: Ints, inferred: Ints) -> Ints:
    """Return `stated`, plus the links in `inferred` of properties that have no stated link."""
    return _concat_valid_links(stated, inferred[:, ~np.isin(inferred[0], stated[0])])
