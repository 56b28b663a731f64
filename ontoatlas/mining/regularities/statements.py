"""RIO's input: logical axioms, and the annotation assertions that are included."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import iter_tuples, to_lookup_dict, to_mask
from ontoatlas.arrays.indexing import Ints, Mask
from ontoatlas.arrays.ragged import build_index_mask, sort_unique
from ontoatlas.mining.regularities.trees import AxiomForest
from ontoatlas.model.builder import ExpressionBuilder
from ontoatlas.model.expression import OP_OF_KIND, PROPERTIES, Op, encode_literal
from ontoatlas.model.expression_table import ExpressionTable
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.vocabulary import is_built_in

ENTITIES = (Op.CLASS, *PROPERTIES, Op.INDIVIDUAL)
VALUES = (Op.LITERAL, Op.ANONYMOUS_INDIVIDUAL)


@dataclass(frozen=True, eq=False)
class Statements:
    """An annotation assertion is a `PROPERTY_ASSERTION` on an annotation property."""

    ontology: Ontology
    table: ExpressionTable
    rows: Ints

    @staticmethod
    def from_ontology(ontology: Ontology, annotations: bool = False) -> Statements:
        """Return the statements of `ontology` that name no obsolete term.

        The annotations of SKOS concepts are included; with `annotations`, those of every own term.
        """
        return Statements.from_assertions(ontology, select_assertions(ontology, annotations))

    @staticmethod
    def from_assertions(ontology: Ontology, assertions: pa.Table) -> Statements:
        """Return the axioms of `ontology` and the annotations `assertions`, without those that
        name an obsolete term.
        """
        if len(assertions):
            unfiltered = Statements(ontology, *_add_assertions(ontology, assertions))
        else:
            unfiltered = Statements(ontology, ontology.expressions, ontology.axioms)
        leaves = unfiltered.trees.leaves
        obsolete_roots = leaves.root[unfiltered.build_leaf_mask(pc.field("obsolete"))[leaves.row]]
        if not len(obsolete_roots):
            return unfiltered
        return Statements(
            ontology,
            unfiltered.table,
            unfiltered.rows[~build_index_mask(obsolete_roots, len(unfiltered.rows))],
        )

    @cached_property
    def trees(self) -> AxiomForest:
        return AxiomForest(self.table, self.rows)

    @cached_property
    def value_of_leaf(self) -> list[str]:
        return list(self.table.value_of_leaf.to_pylist())

    @cached_property
    def op_of_leaf(self) -> Ints:
        return self.table.op[: len(self.table.value_of_leaf)]

    @cached_property
    def is_entity(self) -> Mask:
        """For each leaf, whether it can be replaced by a placeholder. `owl:Thing` cannot."""
        is_builtin_leaf = np.fromiter(map(is_built_in, self.value_of_leaf), bool)
        is_entity: Mask = np.isin(self.op_of_leaf, ENTITIES) & ~is_builtin_leaf
        return is_entity

    @cached_property
    def is_term(self) -> Mask:
        """For each leaf, whether it can be clustered. The URL in an annotation value cannot."""
        return self.is_entity & self.build_leaf_mask(pc.scalar(True))

    @cached_property
    def is_value(self) -> Mask:
        return np.isin(self.op_of_leaf, VALUES)

    @cached_property
    def is_logical(self) -> Mask:
        """For each statement, whether it is an axiom of the ontology and not an annotation."""
        is_annotation = self.table.has_op(self.rows, Op.PROPERTY_ASSERTION)
        properties = self.table.get_operand(self.rows[is_annotation], 0)
        is_annotation[is_annotation] = self.table.op[properties] == Op.ANNOTATION_PROPERTY
        return ~is_annotation

    def get_kind(self, leaf: int) -> str:
        return Op(self.op_of_leaf.item(leaf)).name.lower()

    def get_axiom_ids(self, statements: Ints) -> pa.Array:
        """Return the ids of `statements`: digests, and so equal to the ontology's axiom ids."""
        return replace(self.ontology, expressions=self.table).make_axiom_ids(self.rows[statements])

    def build_leaf_mask(self, condition: pc.Expression) -> Mask:
        """Return a mask of the leaves whose row in `Ontology.terms` satisfies `condition`."""
        return to_mask(pc.is_in(self.table.value_of_leaf, self.ontology.select_iris(condition)))


def select_assertions(ontology: Ontology, annotations: bool) -> pa.Table:
    """Return the annotations of own SKOS concepts; with `annotations`, of every own term."""
    described = pc.field("own") & (pc.scalar(annotations) | (pc.field("kind") == "concept"))
    subjects = ontology.select_iris(described)
    return ontology.annotations.filter(pc.is_in(pc.field("subject"), subjects))


def _add_assertions(ontology: Ontology, assertions: pa.Table) -> tuple[ExpressionTable, Ints]:
    builder = ExpressionBuilder()
    kind_of = to_lookup_dict(ontology.terms, "iri", "kind")

    def intern_entity(iri: str) -> int:
        return builder.add_leaf(OP_OF_KIND[kind_of.get(iri, "individual")], iri)

    builder_ids = [builder.add_expression(axiom) for axiom in ontology.get_axiom_trees()]
    for subject, prop, value, language, is_iri in iter_tuples(assertions):
        target = (
            intern_entity(value)
            if is_iri
            else builder.add_leaf(Op.LITERAL, encode_literal(value, language))
        )
        predicate = builder.add_leaf(Op.ANNOTATION_PROPERTY, prop)
        builder_ids.append(
            builder.add_node(Op.PROPERTY_ASSERTION, predicate, intern_entity(subject), target)
        )
    table, row_of_builder_id = builder.build_table(builder_ids)
    return table, sort_unique(row_of_builder_id[builder_ids].astype(np.int64))
