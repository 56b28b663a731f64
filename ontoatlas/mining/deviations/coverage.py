"""Counts the terms that the deviation rules were applied to, and those that they skipped."""

from collections import Counter

from ontoatlas.arrays.arrow import iter_tuples
from ontoatlas.mining.deviations.detection import Detection
from ontoatlas.mining.deviations.names import MAX_LABEL_WORDS, parse_name
from ontoatlas.model.ontology import Ontology


def describe_coverage(ontology: Ontology, detection: Detection) -> str:
    """Return "checked N of M terms", with the number of terms skipped for each reason."""
    checked_terms = set(detection.checked_terms)
    columns = ("iri", "own", "obsolete", "kind", "label")
    skipped_counts = Counter(
        _get_skip_reason(*values)
        for iri, *values in iter_tuples(ontology.terms, *columns)
        if iri not in checked_terms
    )
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped_counts.most_common())
    coverage = f"checked {len(checked_terms):,} of {len(ontology.terms):,} terms"
    return f"{coverage} (skipped: {reasons})" if reasons else coverage


def describe_omissions(detection: Detection, min_confidence: float) -> list[str]:
    """Return a note for each kind of finding that `detection` does not report."""
    notes = list(detection.notes)
    if count := detection.low_confidence_count:
        notes.append(f"Findings hidden by --min-confidence {min_confidence:g}: {count:,}.")
    if count := detection.redundant_count:
        notes.append(f"Findings hidden because the repair of another resolves them: {count:,}.")
    return notes


def _get_skip_reason(is_own: bool, is_obsolete: bool, kind: str, label: str | None) -> str:
    if not is_own:
        return "of other ontologies"
    if is_obsolete:
        return "obsolete"
    if kind != "class":
        return "not classes"
    word_count = len(parse_name(label).words) if label else 0
    if not word_count:
        return "without a label"
    if word_count > MAX_LABEL_WORDS:
        return f"with a label of over {MAX_LABEL_WORDS} words"
    return "without subclass or equivalence axioms"
