"""Finds terms that violate their ontology's own patterns, each with a reason and a repair.

This extends "Analysing Syntactic Regularities and Irregularities in SNOMED-CT", where a person
selects a keyword and reads the clusters. docs/deviations.md describes the method.
"""

from ontoatlas.mining.deviations.detection import find_deviations
from ontoatlas.mining.deviations.finding import DEFAULT_CONFIDENCE, Finding, Rule, Severity
from ontoatlas.mining.deviations.tables import mine_deviations

__all__ = [
    "DEFAULT_CONFIDENCE",
    "Finding",
    "Rule",
    "Severity",
    "find_deviations",
    "mine_deviations",
]
