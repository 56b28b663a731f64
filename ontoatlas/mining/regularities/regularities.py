"""The repeated generalisations and super-generalisations, as axioms with named variables."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from ontoatlas.arrays.indexing import Ints
from ontoatlas.mining.naming import make_unique_name
from ontoatlas.mining.regularities.generalisations import Generalisations, Grouping, compute_slots
from ontoatlas.mining.regularities.names import VariableNames
from ontoatlas.mining.regularities.statements import Statements
from ontoatlas.model.expression import LAST_LEAF, OP_OF_NUMBER, Expression, Op
from ontoatlas.model.results import format_digest_ids


@dataclass(frozen=True)
class Regularity:
    group: int
    axiom: Expression
    example: Expression
    values_of: dict[str, list[int]]
    """The leaves that are the values of each variable."""


def select_repeated_generalisations(generalisations: Generalisations) -> Ints:
    """Return the generalisations of more than one axiom. The others count only in the measures."""
    return np.flatnonzero(generalisations.is_generalisation & (generalisations.fine.size > 1))


def select_super_generalisations(generalisations: Generalisations) -> Ints:
    return np.flatnonzero(np.bincount(generalisations.coarse_of_fine) > 1)


def compute_regularity_ids(
    ontology_id: str, kind: str, grouping: Grouping, groups: Ints
) -> pa.Array:
    digests = grouping.digest_of_node[grouping.first_statement[groups]]
    return format_digest_ids(f"{ontology_id}/{kind.replace('_', '-')}/", digests)


def build_regularities(
    statements: Statements,
    names: VariableNames,
    grouping: Grouping,
    selected_groups: Ints,
    fine: Grouping,
) -> list[Regularity]:
    """Return a regularity for each of `selected_groups`. A slot with one value is that constant."""
    trees, slots = statements.trees, compute_slots(statements, grouping, selected_groups, fine)
    slot_of_node = np.full(len(trees.row), -1)
    slot_of_node[trees.leaves.node] = slots.slot_of_leaf

    def build_expressions(
        node: int, name_of_digest: dict[int, str], values_of: dict[str, list[int]]
    ) -> tuple[Expression, Expression]:
        op = OP_OF_NUMBER[trees.op.item(node)]
        if op > LAST_LEAF:
            children = range(trees.first_child.item(node), trees.first_child.item(node + 1))
            operands = [build_expressions(child, name_of_digest, values_of) for child in children]
            general, example = zip(*operands, strict=True) if operands else ((), ())
            return Expression(op, general), Expression(op, example)
        stated = Expression(op, (), statements.value_of_leaf[trees.row.item(node)])
        slot = slot_of_node.item(node)
        if slots.values.lengths.item(slot) == 1:
            return stated, stated
        content_digest = slots.content_digest.item(slot)
        if content_digest not in name_of_digest:
            values = slots.values[slot].tolist()
            name = name_of_digest[content_digest] = make_unique_name(
                names.get_variable_name(values), values_of
            )
            values_of[name] = values
        return Expression(Op.VARIABLE, (), name_of_digest[content_digest]), stated

    regularities = []
    for group, root in zip(
        selected_groups.tolist(), grouping.first_statement[selected_groups].tolist(), strict=True
    ):
        values_of: dict[str, list[int]] = {}
        regularities.append(Regularity(group, *build_expressions(root, {}, values_of), values_of))
    return regularities


def qualify_repeated(
    regularities: list[Regularity], names: VariableNames, used_axioms: Container[Expression]
) -> list[Regularity]:
    """Return `regularities`, with distinguishing variable names in those whose axioms are equal.

    An axiom in `used_axioms`, which are those of the super-generalisations, counts as repeated.
    """
    group_of: dict[Expression, list[Regularity]] = defaultdict(list)
    for regularity in regularities:
        group_of[regularity.axiom].append(regularity)
    qualified, qualified_axioms = {}, set()
    for axiom, group in group_of.items():
        if len(group) == 1 and axiom not in used_axioms:
            continue
        variables = _select_distinguishing_variables(group)
        for each in group:
            value_count = max(map(len, each.values_of.values()), default=1)
            candidates = (_qualify_variables(each, variables, names, n) for n in range(value_count))
            unused = (
                candidate
                for candidate in candidates
                if candidate.axiom not in used_axioms and candidate.axiom not in qualified_axioms
            )
            qualified[each.group] = next(unused, each)
            qualified_axioms.add(qualified[each.group].axiom)
    return [qualified.get(each.group, each) for each in regularities]


def _select_distinguishing_variables(group: list[Regularity]) -> list[str]:
    """Return the variables, most varied first, whose first values tell `group` apart."""

    def count_distinct(variables: list[str]) -> int:
        return len({tuple(each.values_of[name][0] for name in variables) for each in group})

    selected: list[str] = []
    for name in sorted(group[0].values_of, key=lambda name: -count_distinct([name])):
        if not selected or count_distinct([*selected, name]) > count_distinct(selected):
            selected.append(name)
    return selected


def _qualify_variables(
    regularity: Regularity, variables: list[str], names: VariableNames, value_index: int
) -> Regularity:
    """Return `regularity` with each of `variables` named after its value at `value_index`."""
    values_of = regularity.values_of
    new_name_of = {
        name: names.qualify_name(name, values_of[name][value_index % len(values_of[name])])
        for name in variables
    }

    def rename_variable(leaf: Expression) -> Expression:
        is_renamed = leaf.op == Op.VARIABLE and leaf.value in new_name_of
        return Expression(Op.VARIABLE, (), new_name_of[leaf.value]) if is_renamed else leaf

    return replace(
        regularity,
        axiom=regularity.axiom.replace_leaves(rename_variable),
        values_of={new_name_of.get(k, k): values for k, values in values_of.items()},
    )
