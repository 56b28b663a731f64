"""Makes a community of a class that has the name of a component, but is central to none in it.

Community detection sees one ontology, so it can leave Event as a minor member of another community,
although other ontologies show that events are a component.
"""

from collections import defaultdict

import numpy as np
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import to_mask, to_string_array
from ontoatlas.mining.components.central_classes import build_centre_table
from ontoatlas.mining.components.community import Community
from ontoatlas.mining.components.community_tables import (
    build_membership_tables,
    describe_communities,
)
from ontoatlas.mining.components.graph import Link
from ontoatlas.mining.components.signature import Signature
from ontoatlas.model.expression import Op
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import Tables, make_node_id


def build_named_class_tables(ontology: Ontology, iris: list[str]) -> Tables:
    """Return a community for each class in `iris`, in order.

    It has the class's direct subclasses, the properties whose domain or range it is, and the axioms
    that state those or the class's superclasses.
    """
    members_of, fragment = {}, []
    signature = Signature(ontology)
    rows_of = _find_axiom_rows(ontology, iris)
    for iri in iris:
        key = make_node_id(ontology.id, "community", "named", iri)
        community = Community([iri])
        for row in rows_of[iri]:
            op, (subject, *_), _ = ontology.expressions.trees[row]
            if op in (Op.DOMAIN, Op.RANGE):
                community.links.append(Link(iri, subject.value, iri))
            elif op == Op.SUB_CLASS_OF and subject.value not in signature.obsolete:
                community.subclasses.append(subject.value)
            fragment.append((row, key))
        members_of[key] = community.rank_members(signature.members, with_ends=False)
    return {
        **describe_communities(ontology, signature.label_of, members_of, {}, with_senses=False),
        **build_membership_tables(ontology, members_of, fragment),
        "community_centres": build_centre_table(ontology, signature, members_of),
    }


def _find_axiom_rows(ontology: Ontology, iris: list[str]) -> dict[str, list[int]]:
    """Return, for each of `iris`, the class, domain and range axioms that have it as an operand."""
    table = ontology.expressions
    rows = ontology.select_axioms(Op.SUB_CLASS_OF, Op.EQUIVALENT_CLASSES, Op.DOMAIN, Op.RANGE)
    operands, index = table.gather_operands(rows)
    leaves = np.flatnonzero(to_mask(pc.is_in(table.value_of_leaf, to_string_array(iris))))
    is_match = np.isin(operands, leaves) & (table.op[operands] == Op.CLASS)
    matches = table.get_leaf_values(operands[is_match]).to_pylist()
    rows_of = defaultdict(list)
    for iri, row in dict.fromkeys(zip(matches, rows[index[is_match]].tolist(), strict=True)):
        rows_of[iri].append(row)
    return rows_of
