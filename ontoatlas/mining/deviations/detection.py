"""Runs the detectors and ranks their findings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace

from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.definitions import check_definitions
from ontoatlas.mining.deviations.design_patterns import check_design_patterns
from ontoatlas.mining.deviations.finding import (
    DEFAULT_CONFIDENCE,
    OPT_IN_RULES,
    Finding,
    Rule,
    Severity,
)
from ontoatlas.mining.deviations.groups import (
    MAX_TERMS_TO_CLUSTER,
    find_cluster_expectations,
    find_keyword_expectations,
    find_sibling_expectations,
)
from ontoatlas.mining.deviations.lexical_rules import find_lexical_expectations
from ontoatlas.mining.deviations.logical_errors import find_logical_errors
from ontoatlas.mining.deviations.missing_parents import find_missing_parents
from ontoatlas.mining.deviations.parthood import find_parents_that_are_wholes
from ontoatlas.mining.deviations.redundancy import find_redundant_axioms
from ontoatlas.mining.deviations.reference_errors import (
    find_dangling_references,
    find_duplicate_labels,
    find_obsolete_references,
)
from ontoatlas.mining.deviations.repair_safety import find_unsafe_repairs
from ontoatlas.mining.deviations.restatements import check_restatements
from ontoatlas.mining.deviations.wrong_parents import find_wrong_parents
from ontoatlas.model.design_patterns import DesignPattern
from ontoatlas.model.expression import Expression, Op
from ontoatlas.model.ontology import Ontology


@dataclass(frozen=True)
class Detection:
    """The findings of one ontology, with the counts of those that are not reported."""

    findings: list[Finding]
    checked_terms: list[str]
    """The IRIs of the classes that the rules were applied to."""
    low_confidence_count: int = 0
    redundant_count: int = 0
    """The number of findings that the repair of a reported finding resolves."""
    notes: list[str] = field(default_factory=list)
    """What else is not reported, with counts."""
    confidence_by_id: dict[str, float] = field(default_factory=dict)
    """The highest confidence of each candidate, whether it is reported or not."""


def detect_deviations(
    ontology: Ontology,
    min_confidence: float = DEFAULT_CONFIDENCE,
    context: OntologyContext | None = None,
    *,
    patterns: Sequence[DesignPattern] = (),
    enabled_rules: Set[Rule] = frozenset(),
) -> Detection:
    """Return the findings that reach `min_confidence`, and count the others.

    `patterns` are the project's own, and `enabled_rules` those of `OPT_IN_RULES` to report.
    """
    context = context or OntologyContext(ontology)
    has_axioms = any(context.stated.get(term) for term in context.terms)
    candidates, notes = _find_errors(context)
    if not (has_axioms or candidates):
        return Detection([], [])
    pattern_findings, pattern_notes = check_design_patterns(context, patterns)
    candidates += [*pattern_findings, *_run_detectors(context)]
    if Rule.REDUNDANT_AXIOM in enabled_rules:
        candidates += find_redundant_axioms(context)
    distinct = _rank_findings(candidates, min_confidence)
    confident = [finding for finding in distinct if finding.confidence >= min_confidence]
    disabled_rules = OPT_IN_RULES - enabled_rules
    enabled = [finding for finding in confident if finding.rule not in disabled_rules]
    independent = _remove_redundant_findings(context, enabled)
    findings, unsafe_count = _remove_unsafe_repairs(context, independent)
    notes += pattern_notes
    disabled_counts = Counter(f.rule for f in confident if f.rule in disabled_rules)
    notes += [
        f"Findings of the opt-in rule {rule}: {count:,}; `check --enable {rule}` reports them."
        for rule, count in disabled_counts.items()
    ]
    if unsafe_count:
        notes.append(
            "Repairs rejected because they would make a class unsatisfiable or equivalent to "
            f"another: {unsafe_count:,}."
        )
    if len(context.terms) > MAX_TERMS_TO_CLUSTER:
        notes.append(
            f"The comparison within clusters was skipped: {len(context.terms):,} classes exceed "
            f"its limit of {MAX_TERMS_TO_CLUSTER:,}."
        )
    checked_terms = (context.concepts.value[term] for term in context.terms)
    merged = _merge_equivalences(context, findings)
    return Detection(
        _group_findings(merged),
        checked_terms=list(dict.fromkeys([*checked_terms, *(f.term for f in findings)])),
        low_confidence_count=len(distinct) - len(confident),
        redundant_count=len(enabled) - len(independent) + len(findings) - len(merged),
        notes=notes,
        confidence_by_id={f.id: f.confidence for f in sorted(candidates, key=_get_confidence)},
    )


def find_deviations(
    ontology: Ontology,
    min_confidence: float = DEFAULT_CONFIDENCE,
    context: OntologyContext | None = None,
    *,
    patterns: Sequence[DesignPattern] = (),
    enabled_rules: Set[Rule] = frozenset(),
) -> list[Finding]:
    """Return the findings of `detect_deviations`: by severity, and then by confidence."""
    return detect_deviations(
        ontology, min_confidence, context, patterns=patterns, enabled_rules=enabled_rules
    ).findings


def _find_errors(context: OntologyContext) -> tuple[list[Finding], list[str]]:
    """Return the errors, and notes that count those which are not reported."""
    dangling_references, notes = find_dangling_references(context)
    errors = [
        *find_logical_errors(context),
        *find_obsolete_references(context),
        *dangling_references,
        *find_duplicate_labels(context),
    ]
    reported_terms = {error.term for error in errors if error.rule is Rule.UNSATISFIABLE}
    if count := sum(
        context.reasoner.is_unsatisfiable(each)
        and context.concepts.value[each] not in reported_terms
        for each in context.classes
    ):
        notes.append(
            "Unsatisfiable classes that depend on a reported one, or are imported or obsolete: "
            f"{count:,}; `ontoatlas reason` lists them."
        )
    return errors, notes


def _get_confidence(finding: Finding) -> float:
    return finding.confidence


def _rank_findings(candidates: Iterable[Finding], min_confidence: float) -> list[Finding]:
    """Return the distinct `candidates`: by severity, and then the most confident first."""
    ranked = sorted(
        candidates, key=lambda f: (f.severity.rank, -f.confidence, f.term, f.id, f.message)
    )
    # Several groups can yield findings with one id. Keep the most confident that has a repair.
    best: dict[str, Finding] = {}
    for finding in sorted(ranked, key=lambda f: (f.confidence < min_confidence, not f.add)):
        best.setdefault(finding.id, finding)
    return [f for f in ranked if best[f.id] is f]


def _merge_equivalences(context: OntologyContext, ranked: list[Finding]) -> list[Finding]:
    """Return `ranked` with each equivalence merged into the finding whose repair resolves it.

    A filler copied from another term is one mistake, although two rules detect it.
    """
    errors = [f for f in ranked if f.rule is Rule.UNINTENDED_EQUIVALENCE]
    merged = {finding.id: finding for finding in ranked}
    for finding in (f for f in ranked if errors and f.remove and f.severity is Severity.WARNING):
        removed = set(map(context.manchester, finding.remove))
        for error in errors:
            if error.id in merged and removed & set(error.evidence):
                del merged[error.id]
                message = f"{finding.message} That makes it equivalent to another class."
                merged[finding.id] = replace(finding, message=message, resolves_error=True)
                break
    return sorted(merged.values(), key=lambda finding: finding.severity.rank)


def _group_findings(ranked: list[Finding]) -> list[Finding]:
    """Return `ranked` with the suggestions of each group moved up to the first of them."""
    index_of_group: dict[str, int] = {}
    positions = [
        index_of_group.setdefault(finding.group, index) if finding.group else index
        for index, finding in enumerate(ranked)
    ]
    return [ranked[index] for index in sorted(range(len(ranked)), key=positions.__getitem__)]


def _remove_unsafe_repairs(
    context: OntologyContext, ranked: list[Finding]
) -> tuple[list[Finding], int]:
    """Return `ranked` without the unsafe repairs, and their count. Errors are retained."""
    unsafe = find_unsafe_repairs(context, ranked)
    findings = [
        replace(finding, add=(), remove=()) if index in unsafe else finding
        for index, finding in enumerate(ranked)
        if index not in unsafe or finding.severity is Severity.ERROR
    ]
    return findings, len(unsafe)


def _run_detectors(context: OntologyContext) -> Iterator[Finding]:
    yield from check_definitions(context)
    yield from find_parents_that_are_wholes(context)
    yield from find_missing_parents(context)
    yield from find_wrong_parents(context)
    yield from check_restatements(context)
    for find_expectations in (
        find_lexical_expectations,
        find_keyword_expectations,
        find_sibling_expectations,
        find_cluster_expectations,
    ):
        for expectation in find_expectations(context):
            yield from expectation.iter_findings()


def _remove_redundant_findings(context: OntologyContext, ranked: list[Finding]) -> list[Finding]:
    """Return `ranked` without the findings resolved by a repair of their term or an ancestor."""
    concepts, reasoner = context.concepts, context.reasoner
    added_subsumers: dict[int, set[int]] = defaultdict(set)
    removed: set[Expression] = set()
    explained: set[int] = set()
    selected = set()

    def get_precedence(index: int) -> tuple[bool, bool, bool, bool, int]:
        finding = ranked[index]
        depth = len(reasoner.get_subsumers(concepts.intern_leaf(Op.CLASS, finding.term)))
        return (
            finding.severity is not Severity.ERROR,
            _is_additive(finding),
            finding.rule is Rule.UNLIKE_SIBLINGS,
            not finding.add,
            depth,
        )

    for index in sorted(range(len(ranked)), key=get_precedence):
        finding = ranked[index]
        if finding.severity is Severity.ERROR:
            selected.add(index)
            removed.update(finding.remove)
            continue
        term = concepts.intern_leaf(Op.CLASS, finding.term)
        subsumers = reasoner.get_subsumers(term)
        conjuncts = [
            p
            for axiom in finding.add
            for p in concepts.get_conjuncts(concepts.intern_tree(axiom.operands[-1]))
        ]
        repaired = set(subsumers).union(
            *[added_subsumers[subsumer] for subsumer in subsumers if subsumer in added_subsumers]
        )
        if finding.rule is Rule.UNLIKE_SIBLINGS and term in (
            explained if conjuncts else added_subsumers
        ):
            continue
        if (
            conjuncts
            and _is_additive(finding)
            and all(reasoner.is_entailed(repaired, p) for p in conjuncts)
        ):
            continue
        if removed.isdisjoint(finding.remove):
            removed.update(finding.remove)
            reasoner.classify_concepts(conjuncts)
            added_subsumers[term].update(*map(reasoner.get_subsumers, conjuncts))
            selected.add(index)
            if finding.rule is not Rule.UNLIKE_SIBLINGS:
                explained.add(term)
    return [ranked[index] for index in sorted(selected)]


def _is_additive(finding: Finding) -> bool:
    return not finding.remove and finding.rule is not Rule.MISSING_DEFINITION
