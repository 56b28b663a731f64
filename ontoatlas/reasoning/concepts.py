"""Class expressions interned as integers, so that equality is an integer comparison."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from ontoatlas.model.expression import (
    LAST_ENTITY,
    LAST_LEAF,
    OP_OF_NUMBER,
    UNORDERED,
    Expression,
    Op,
)
from ontoatlas.model.expression_table import ExpressionTable


class Concepts:
    """A growable copy of an ontology's expression table. Each row keeps its index."""

    def __init__(self, table: ExpressionTable) -> None:
        # With one object for each row, set lookups succeed by identity and miss the cache less.
        rows = list(range(len(table.op)))
        flat_operands = list(map(rows.__getitem__, table.operands.tolist()))
        self.op = [OP_OF_NUMBER[number] for number in table.op.tolist()]
        self.operands = [
            tuple(flat_operands[a:b]) for a, b in pairwise(table.operand_start.tolist())
        ]
        self.value: dict[int, str] = dict(zip(rows, table.value_of_leaf.to_pylist(), strict=False))
        self._leaves: dict[Op, dict[str, int]] = defaultdict(dict)
        for row, value in self.value.items():
            self._leaves[self.op[row]][value] = row
        self._signatures: dict[int, tuple[int, ...]] = {}
        self._nodes = {
            key: row
            for row, key in zip(rows, zip(self.op, self.operands, strict=True), strict=True)
            if LAST_LEAF < key[0] < Op.SUB_CLASS_OF
        }

    def intern_leaf(self, op: Op, value: str) -> int:
        row_of = self._leaves[op]
        if value not in row_of:
            self.value[len(self.op)] = value
            row_of[value] = self._append_row(op, ())
        return row_of[value]

    def intern_node(self, op: Op, *operands: int) -> int:
        if op in UNORDERED:
            operands = tuple(sorted(set(operands)))
            if len(operands) == 1 and op in (Op.AND, Op.OR):
                return operands[0]
        row = self._nodes.get((op, operands))
        if row is None:
            row = self._nodes[op, operands] = self._append_row(op, operands)
        return row

    def intern_tree(self, tree: Expression) -> int:
        if tree.op <= LAST_LEAF:
            return self.intern_leaf(tree.op, tree.value)
        return self.intern_node(tree.op, *map(self.intern_tree, tree.operands))

    def intern_rows(self, table: ExpressionTable, rows: Iterable[int]) -> list[int]:
        """Intern every row of another `table`; return the concepts of its `rows`."""
        source = Concepts(table)
        concept_of = [
            self.intern_leaf(source.op[row], value) for row, value in source.value.items()
        ]
        for row in range(len(concept_of), len(source.op)):
            operands = map(concept_of.__getitem__, source.operands[row])
            concept_of.append(self.intern_node(source.op[row], *operands))
        return [concept_of[row] for row in rows]

    def get_leaves(self, op: Op) -> Iterable[int]:
        return self._leaves[op].values()

    def get_conjuncts(self, concept: int) -> tuple[int, ...]:
        """Return the flattened operands of the intersection `concept`, or else `(concept,)`."""
        if self.op[concept] is not Op.AND:
            return (concept,)
        return tuple(
            [
                conjunct
                for operand in self.operands[concept]
                for conjunct in self.get_conjuncts(operand)
            ]
        )

    def replace_concepts(self, concept: int, replacements: Mapping[int, int]) -> int:
        if concept in replacements:
            return replacements[concept]
        if not self.operands[concept]:
            return concept
        operands = [
            self.replace_concepts(operand, replacements) for operand in self.operands[concept]
        ]
        return self.intern_node(self.op[concept], *operands)

    def iter_subexpressions(self, concept: int) -> Iterator[int]:
        yield concept
        for operand in self.operands[concept]:
            yield from self.iter_subexpressions(operand)

    def get_signature(self, concept: int) -> tuple[int, ...]:
        """Return the distinct entities that occur in `concept`, in order of occurrence."""
        if concept not in self._signatures:
            rows = self.iter_subexpressions(concept)
            entities = (row for row in rows if self.op[row] <= LAST_ENTITY)
            self._signatures[concept] = tuple(dict.fromkeys(entities))
        return self._signatures[concept]

    def get_named_entities(self, concept: int) -> list[int]:
        """Return the distinct classes and individuals that occur in `concept`."""
        kinds = (Op.CLASS, Op.INDIVIDUAL)
        return [entity for entity in self.get_signature(concept) if self.op[entity] in kinds]

    def to_tree(self, concept: int) -> Expression:
        operands = tuple(self.to_tree(operand) for operand in self.operands[concept])
        if self.op[concept] in UNORDERED:
            operands = tuple(sorted(operands))
        return Expression(self.op[concept], operands, self.value.get(concept, ""))

    def _append_row(self, op: Op, operands: tuple[int, ...]) -> int:
        self.op.append(op)
        self.operands.append(operands)
        return len(self.op) - 1
