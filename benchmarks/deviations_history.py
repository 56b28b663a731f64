"""Replays editors' repositories: which findings on an old version predict the later edits."""

from collections import Counter
from typing import NamedTuple

from ontoatlas.mining.deviations import Finding, Severity, find_deviations
from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.model.expression import Expression, Op
from ontoatlas.model.ontology import Ontology
from ontoatlas.pipeline.interpreter import disable_gc

HISTORY_FILES = {
    "cl": "history/cl/{}/src/ontology/cl-edit.owl",
    "eco": "history/eco/{}/src/ontology/eco-edit.owl",
    "po": "history/po/{}/plant-ontology.obo",
    "so": "history/so/{}/so-edit.obo",
    "wb": "history/wb/{}/src/ontology/wbphenotype-edit.owl",
}
"""Each with `old` or `new` for its placeholder."""


class ReplayCounts(NamedTuple):
    term_count: int
    edited_term_count: int
    """The classes that are in use in both versions, and whose logical axioms differ."""
    finding_count: int
    resolved_error_count: int
    """The errors that are gone, on a class that is still in use."""
    adopted_repair_count: int
    """The other findings whose added axioms hold in the new version, and removed ones are gone."""


def replay_history(old: Ontology, new: Ontology) -> ReplayCounts:
    with disable_gc():
        old_context, new_context = OntologyContext(old), OntologyContext(new)
        findings = find_deviations(old, context=old_context)
        later_findings = find_deviations(new, context=new_context)
    old_axioms, new_axioms = _collect_axioms(old_context), _collect_axioms(new_context)
    later_errors = {(f.rule, f.term) for f in later_findings if f.severity is Severity.ERROR}
    predicted = Counter(
        finding.severity is Severity.ERROR
        for finding in findings
        if finding.term in new_axioms
        and (
            (finding.rule, finding.term) not in later_errors
            if finding.severity is Severity.ERROR
            else _is_adopted(new_context, finding, new_axioms[finding.term])
        )
    )
    edited_count = sum(
        new_axioms.get(term, axioms) != axioms for term, axioms in old_axioms.items()
    )
    return ReplayCounts(
        len(old_context.terms), edited_count, len(findings), predicted[True], predicted[False]
    )


def _collect_axioms(context: OntologyContext) -> dict[str, set[Expression]]:
    """Return the subclass and equivalence axioms of each class in use, by its IRI."""
    concepts = context.concepts
    return {
        concepts.value[term]: {
            concepts.to_tree(axiom) for axioms in context.stated[term].values() for axiom in axioms
        }
        for term in context.terms
    }


def _is_adopted(context: OntologyContext, finding: Finding, axioms: set[Expression]) -> bool:
    """Return whether the ontology of `context`, where the term has `axioms`, has the repair."""
    intern_tree = context.concepts.intern_tree
    return (
        bool(finding.add or finding.remove)
        and axioms.isdisjoint(finding.remove)
        and all(
            context.is_subsumed(*map(intern_tree, axiom.operands))
            if axiom.op is Op.SUB_CLASS_OF
            else axiom in axioms
            for axiom in finding.add
        )
    )
