"""The findings that the detectors report, and their rules."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from ontoatlas.model.expression import Expression
from ontoatlas.model.functional import to_functional_syntax

DEFAULT_CONFIDENCE = 0.7


class Severity(StrEnum):
    """In descending order. An error is proved; a warning is probable; a suggestion is optional."""

    ERROR = "error"
    WARNING = "warning"
    SUGGESTION = "suggestion"

    @property
    def rank(self) -> int:
        """0 for the most severe."""
        return list(Severity).index(self)


class Rule(StrEnum):
    MISSING_DEFINITION = "missing-definition"
    MISSING_RESTRICTION = "missing-restriction"
    MISSING_PARENT = "missing-parent"
    WRONG_FILLER = "wrong-filler"
    WRONG_PROPERTY = "wrong-property"
    WRONG_QUANTIFIER = "wrong-quantifier"
    UNLIKE_SIBLINGS = "unlike-siblings"
    WRONG_PARENT = "wrong-parent"
    IS_A_FOR_PART_OF = "is-a-for-part-of"
    UNSATISFIABLE = "unsatisfiable"
    UNINTENDED_EQUIVALENCE = "unintended-equivalence"
    CYCLE = "cycle"
    OBSOLETE_REFERENCE = "obsolete-reference"
    DANGLING_REFERENCE = "dangling-reference"
    DUPLICATE_LABEL = "duplicate-label"
    PATTERN_NEAR_MISS = "pattern-near-miss"
    FILLER_OUT_OF_RANGE = "filler-out-of-range"
    OBSOLETE_FILLER = "obsolete-filler"
    REDUNDANT_AXIOM = "redundant-axiom"

    @property
    def severity(self) -> Severity:
        return _SPECIFICATIONS[self].severity

    @property
    def description(self) -> str:
        return _SPECIFICATIONS[self].description

    @property
    def repair_help(self) -> str:
        return _SPECIFICATIONS[self].repair_help


OPT_IN_RULES = frozenset({Rule.REDUNDANT_AXIOM, Rule.UNLIKE_SIBLINGS})
"""The rules that are reported only on request: a matter of style, or too often wrong."""


class _RuleSpecification(NamedTuple):
    severity: Severity
    description: str
    repair_help: str


_SPECIFICATIONS = {
    Rule.MISSING_DEFINITION: _RuleSpecification(
        Severity.SUGGESTION,
        "The term lacks the logical definition that terms like it have.",
        "Add the equivalence axiom that the message proposes.",
    ),
    Rule.MISSING_RESTRICTION: _RuleSpecification(
        Severity.WARNING,
        "The label implies a restriction that the term lacks.",
        "Add the proposed restriction, or correct the label.",
    ),
    Rule.MISSING_PARENT: _RuleSpecification(
        Severity.WARNING,
        "The label implies a superclass that the term lacks.",
        "Add the superclass that the message proposes, or correct the label.",
    ),
    Rule.WRONG_FILLER: _RuleSpecification(
        Severity.WARNING,
        "An axiom names another class than the label does.",
        "Use the class that the label names as the filler, or correct the label.",
    ),
    Rule.WRONG_PROPERTY: _RuleSpecification(
        Severity.WARNING,
        "An axiom uses another property than terms like this one use.",
        "Replace the property with the one that the message proposes.",
    ),
    Rule.WRONG_QUANTIFIER: _RuleSpecification(
        Severity.WARNING,
        "An axiom uses another quantifier than terms like this one use.",
        "Replace the quantifier with the one that the message proposes.",
    ),
    Rule.UNLIKE_SIBLINGS: _RuleSpecification(
        Severity.WARNING,
        "The term lacks a restriction that nearly all its siblings have.",
        "Add the restriction that the siblings have, or correct the superclass.",
    ),
    Rule.WRONG_PARENT: _RuleSpecification(
        Severity.WARNING,
        "A superclass contradicts the label, which implies another.",
        "Replace the superclass, or correct the label.",
    ),
    Rule.IS_A_FOR_PART_OF: _RuleSpecification(
        Severity.WARNING,
        "The term is a subclass of a class that terms like it are part of.",
        "Replace the superclass with the part-of restriction.",
    ),
    Rule.UNSATISFIABLE: _RuleSpecification(
        Severity.ERROR,
        "The axioms entail that the class has no instance.",
        "Remove or correct one axiom of the justification.",
    ),
    Rule.UNINTENDED_EQUIVALENCE: _RuleSpecification(
        Severity.ERROR,
        "Two classes are entailed, but not asserted, to be equivalent.",
        "Merge the classes, or correct one axiom of the justification.",
    ),
    Rule.CYCLE: _RuleSpecification(
        Severity.ERROR,
        "The class is its own ancestor by subclass axioms.",
        "Remove one axiom of the cycle.",
    ),
    Rule.OBSOLETE_REFERENCE: _RuleSpecification(
        Severity.ERROR,
        "An axiom of the term refers to an obsolete term.",
        "Refer to the replacement of the obsolete term, or remove the axiom.",
    ),
    Rule.DANGLING_REFERENCE: _RuleSpecification(
        Severity.ERROR,
        "An axiom of the term refers to an id that the ontology does not define.",
        "Correct the id, or define the term.",
    ),
    Rule.DUPLICATE_LABEL: _RuleSpecification(
        Severity.ERROR,
        "Two classes have the same label.",
        "Merge the classes, or change one label.",
    ),
    Rule.PATTERN_NEAR_MISS: _RuleSpecification(
        Severity.WARNING,
        "The label follows a DOSDP pattern, and the definition nearly does.",
        "Use the definition that the pattern generates, or correct the label.",
    ),
    Rule.FILLER_OUT_OF_RANGE: _RuleSpecification(
        Severity.WARNING,
        "A filler is outside the range of its DOSDP variable.",
        "Use a filler within the range, or correct the pattern.",
    ),
    Rule.OBSOLETE_FILLER: _RuleSpecification(
        Severity.ERROR,
        "A row of a DOSDP table has an obsolete filler.",
        "Put the replacement of the obsolete term in the table.",
    ),
    Rule.REDUNDANT_AXIOM: _RuleSpecification(
        Severity.SUGGESTION, "The other axioms entail this subclass axiom.", "Remove the axiom."
    ),
}


@dataclass(frozen=True)
class Finding:
    rule: Rule
    term: str
    """The IRI of an own term that is not obsolete."""
    label: str
    message: str
    """One or two sentences that give the reason."""
    confidence: float
    """The probability that the finding is correct, estimated from the ontology's other terms."""
    evidence: tuple[str, ...] = ()
    """In Manchester syntax: the justification of an error, else axioms of conforming terms."""
    add: tuple[Expression, ...] = ()
    """The axioms that the repair adds."""
    remove: tuple[Expression, ...] = ()
    """The axioms that the repair removes, as the file states them."""
    examples: tuple[str, ...] = ()
    """The IRIs of the terms in `evidence`."""
    discriminator: str = ""
    """Replaces the repair in `id`, where the repair is empty or depends on other terms."""
    group: str = ""
    """The template that a suggestion has in common with others, as text; else empty."""
    resolves_error: bool = False
    """Whether the repair resolves an error, which this finding reports in its stead."""

    @property
    def severity(self) -> Severity:
        return Severity.ERROR if self.resolves_error else self.rule.severity

    def format_repair(self, format_axiom: Callable[[Expression], str]) -> list[str]:
        """Return each change as "remove" or "add" and its axiom, formatted by `format_axiom`."""
        changes = (("remove", self.remove), ("add", self.add))
        return [f"{verb} {format_axiom(axiom)}" for verb, axioms in changes for axiom in axioms]

    @cached_property
    def id(self) -> str:
        """A digest independent of the run, the file name, the labels and the other terms."""
        changes = () if self.discriminator else (*self.add, *self.remove)
        repair = sorted(to_functional_syntax(axiom.to_canonical()) for axiom in changes)
        content = "\0".join([self.rule, self.term, self.discriminator, *repair])
        return blake2b(content.encode(), digest_size=8).hexdigest()
