"""The row types of patterns."""

from typing import NotRequired, TypedDict


class PatternRow(TypedDict):
    """The optional columns, and the column order, depend on `kind` and `ranked`."""

    id: str
    text: str
    support: int
    size: int
    ontology: NotRequired[str]
    rank: NotRequired[int | None]
    own_support: NotRequired[int]
    coverage: NotRequired[float]
    classes: NotRequired[int]
    axioms: NotRequired[int]
    depth: NotRequired[int]
    maximal: NotRequired[bool]
    trivial: NotRequired[bool]
    has_variables: NotRequired[bool]
    variables: NotRequired[list[str]]
    ranges: NotRequired[list[str]]
    examples: NotRequired[list[str]]
    bindings: NotRequired[list[str]]
    other: NotRequired[str]
    other_support: NotRequired[int]
