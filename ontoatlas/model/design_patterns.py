"""A DOSDP design pattern that an ontology's editors wrote, with the rows of its tables."""

from collections.abc import Mapping
from dataclasses import dataclass

from ontoatlas.model.expression import Expression


@dataclass(frozen=True)
class PatternRow:
    term: str
    """The IRI of the defined class."""
    fillers: Mapping[str, str]
    """The IRI for each variable that has a value."""
    location: str
    """The table's file name and line."""


@dataclass(frozen=True)
class DesignPattern:
    name: str
    ranges: Mapping[str, Expression | None]
    """The class expression that the filler of each variable must be a subclass of, if known."""
    definitions: tuple[Expression, ...]
    """What the defined class is equivalent to, with a `VARIABLE` leaf for each variable."""
    superclasses: tuple[Expression, ...]
    """What it is a subclass of, in the same form."""
    label_text: str
    """With `%s` for each of `label_variables`; empty if the pattern generates no label."""
    label_variables: tuple[str, ...]
    rows: tuple[PatternRow, ...]
