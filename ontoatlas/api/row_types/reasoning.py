"""The row types of reasoning."""

from typing import TypedDict


class SubsumptionRow(TypedDict):
    subclass: str
    superclass: str
    inferred: bool
    subclass_label: str
    superclass_label: str


class JustificationRow(TypedDict):
    axiom: str
    functional: str
