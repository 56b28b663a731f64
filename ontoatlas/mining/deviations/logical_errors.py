"""Finds unsatisfiable classes, cycles and unintended equivalences, each with a justification."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse, pairwise

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.differences import get_innermost_filler
from ontoatlas.mining.deviations.finding import Finding, Rule
from ontoatlas.mining.deviations.justifications import Justifier, find_equivalent_classes
from ontoatlas.mining.deviations.reporting import build_error
from ontoatlas.model.expression import Op
from ontoatlas.reasoning.taxonomy import find_individuals

MAX_JUSTIFICATIONS = 200
"""For each rule. A further error gives the command that computes its justification."""

type _Graph = Mapping[int, Mapping[int, int]]
"""For each class, its successors, each with the axiom that links them."""


def find_logical_errors(context: OntologyContext) -> Iterator[Finding]:
    justifier = Justifier(context.reasoner, context.axioms)
    yield from _find_unsatisfiable_classes(context, justifier)
    parents, wholes = _build_asserted_graphs(context)
    parent_cycles = _find_cyclic_components(parents)
    yield from _report_cycles(context, parents, parent_cycles, "a subclass")
    yield from _report_cycles(context, wholes, _find_cyclic_components(wholes), "a part")
    yield from _find_unintended_equivalences(context, justifier, parent_cycles)


def _find_unsatisfiable_classes(
    context: OntologyContext, justifier: Justifier
) -> Iterator[Finding]:
    """Yield the root unsatisfiable classes: those that depend on no other, except mutually."""
    concepts, reasoner = context.concepts, context.reasoner
    unsatisfiable = {
        entity
        for entity in (*context.classes, *find_individuals(concepts))
        if reasoner.is_unsatisfiable(entity) and context.is_reportable(entity)
    }
    causes = {
        entity: unsatisfiable.intersection(
            get_innermost_filler(concepts, atom)
            for atom in context.get_atoms(entity)
            if concepts.op[atom] in (Op.CLASS, Op.SOME, Op.VALUE)
        )
        if concepts.op[entity] is Op.CLASS
        else unsatisfiable & (reasoner.get_subsumers(entity) - {entity})
        for entity in unsatisfiable
    }
    roots = [
        min(component, key=lambda each: (each not in context.own_concepts, each))
        for component in _find_cyclic_components({e: {e, *others} for e, others in causes.items()})
        if set(component).issuperset(cause for each in component for cause in causes[each])
    ]
    for index, root in enumerate(sorted(roots)):
        message = (
            "This class is unsatisfiable: the axioms allow it no instance."
            if concepts.op[root] is Op.CLASS
            else "The ontology is inconsistent: the axioms on this individual are contradictory."
        )
        justification = None
        if index < MAX_JUSTIFICATIONS:
            justification = justifier.justify_subsumption(root, reasoner.nothing)
        if justification is None:
            message += " `ontoatlas reason --explain` gives the justification."
        yield build_error(context, Rule.UNSATISFIABLE, root, message, justification or ())


def _build_asserted_graphs(context: OntologyContext) -> tuple[_Graph, _Graph]:
    """Return the asserted superclasses, and the asserted wholes of each class that is a part."""
    op, operands = context.concepts.op, context.concepts.operands
    parents: dict[int, dict[int, int]] = defaultdict(dict)
    wholes: dict[int, dict[int, int]] = defaultdict(dict)
    for term, axioms_by_conjunct in context.stated.items():
        for conjunct, axioms in axioms_by_conjunct.items():
            if op[conjunct] is Op.CLASS:
                for axiom in axioms:
                    # An equivalence between named classes is deliberate, and is not a cycle.
                    if op[axiom] is Op.SUB_CLASS_OF or conjunct not in operands[axiom]:
                        parents[term][conjunct] = axiom
            elif op[conjunct] is Op.SOME:
                prop, filler = operands[conjunct]
                if prop in context.part_of_properties and filler != term:
                    wholes[term][filler] = axioms[0]
    return parents, wholes


def _find_cyclic_components(graph: Mapping[int, Iterable[int]]) -> list[list[int]]:
    """Return the strongly connected components of the nodes of `graph` that are on a cycle."""
    edges = np.array([(node, each) for node in graph for each in graph[node]], np.int64)
    if not len(edges):
        return []
    sources, targets = edges.T
    size = int(edges.max()) + 1
    matrix = coo_array((np.ones(len(edges), bool), (sources, targets)), shape=(size, size))
    component_of = connected_components(matrix, connection="strong")[1]
    components = defaultdict(list)
    for node in np.unique(sources[component_of[sources] == component_of[targets]]).tolist():
        components[component_of[node]].append(node)
    return list(components.values())


def _report_cycles(
    context: OntologyContext, graph: _Graph, components: list[list[int]], relation: str
) -> Iterator[Finding]:
    for component in components:
        if terms := context.own_concepts.intersection(component):
            path = _find_shortest_cycle(graph, min(terms))
            names = " → ".join(map(context.format_concept, path))
            yield build_error(
                context,
                Rule.CYCLE,
                path[0],
                f"This class is {relation} of itself: {names}.",
                [graph[source][target] for source, target in pairwise(path)],
                discriminator=" ".join([relation, *map(context.concepts.value.__getitem__, path)]),
            )


def _find_shortest_cycle(graph: _Graph, start: int) -> list[int]:
    """Return the nodes of a shortest cycle through `start`, which is at both ends."""
    predecessor_of: dict[int, int] = {}
    queue = [start]
    for node in queue:
        for successor in sorted(graph.get(node, {}).keys() - predecessor_of.keys()):
            predecessor_of[successor] = node
            queue.append(successor)
        if start in predecessor_of:
            break
    path = [start, predecessor_of[start]]
    while path[-1] != start:
        path.append(predecessor_of[path[-1]])
    return path[::-1]


def _find_unintended_equivalences(
    context: OntologyContext, justifier: Justifier, cycles: Sequence[Sequence[int]]
) -> Iterator[Finding]:
    """Yield the equivalences that are neither asserted between named classes nor in `cycles`."""
    concepts = context.concepts
    satisfiable = filterfalse(context.reasoner.is_unsatisfiable, context.classes)
    if not (groups := find_equivalent_classes(context.reasoner, satisfiable)):
        return
    explained = [
        [operand for operand in concepts.operands[axiom] if concepts.op[operand] is Op.CLASS]
        for axiom in context.axioms
        if concepts.op[axiom] is Op.EQUIVALENT_CLASSES
    ]
    neighbours = defaultdict(set)
    for members in (*explained, *cycles):
        for left, right in pairwise(members):
            neighbours[left].add(right)
            neighbours[right].add(left)
    representative_of = {
        each: group[0] for group in _find_cyclic_components(neighbours) for each in group
    }
    pairs = []
    for group in groups:
        ordered = sorted(group, key=lambda each: (each in context.own_concepts, each))
        first, *others = {representative_of.get(each, each): each for each in ordered}.values()
        pairs += [(term, first) for term in others if term in context.own_concepts]
    for index, (term, other) in enumerate(sorted(pairs)):
        message = (
            f"This class is equivalent to {context.format_reference(other)} by inference, "
            "although no axiom equates them."
        )
        justification: list[int] = []
        if index < MAX_JUSTIFICATIONS:
            justification += justifier.justify_subsumption(term, other) or ()
            justification += justifier.justify_subsumption(other, term) or ()
        else:
            message += " `ontoatlas reason --explain` gives the justification."
        yield build_error(
            context,
            Rule.UNINTENDED_EQUIVALENCE,
            term,
            message,
            dict.fromkeys(justification),
            discriminator=concepts.value[other],
        )
