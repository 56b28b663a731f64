"""The types and constructors with which the graph schema is declared."""

from dataclasses import dataclass
from enum import Enum


class Type(Enum):
    """A property's type; the value is LadybugDB's name for it."""

    STRING = "STRING"
    INTEGER = "INT64"
    FLOAT = "DOUBLE"
    BOOLEAN = "BOOLEAN"
    STRINGS = "STRING[]"
    INTEGERS = "INT64[]"


@dataclass(frozen=True)
class Property:
    name: str
    type: Type
    doc: str
    default: bool | tuple[()] | None = None
    """The value in a table without this column, such as one stored by an earlier release."""


@dataclass(frozen=True)
class Node:
    """A node label. Every node also has a string `id`."""

    label: str
    doc: str
    properties: tuple[Property, ...] = ()

    @property
    def table(self) -> str:
        return self.label

    @property
    def pattern(self) -> str:
        """The Cypher pattern that binds each node to `item`."""
        return f"(item:{self.label})"


@dataclass(frozen=True)
class Edge:
    """An edge type between two labels. A type may join several pairs of labels."""

    source: str
    type: str
    target: str
    doc: str
    properties: tuple[Property, ...] = ()

    @property
    def table(self) -> str:
        return f"{self.source}-{self.type}-{self.target}"

    @property
    def pattern(self) -> str:
        """The Cypher pattern that binds each edge to `item`, between `source` and `target`."""
        return f"(source:{self.source})-[item:{self.type}]->(target:{self.target})"


def string(name: str, doc: str) -> Property:
    return Property(name, Type.STRING, doc)


def integer(name: str, doc: str) -> Property:
    return Property(name, Type.INTEGER, doc)


def number(name: str, doc: str) -> Property:
    return Property(name, Type.FLOAT, doc)


def boolean(name: str, doc: str, default: bool | None = None) -> Property:
    return Property(name, Type.BOOLEAN, doc, default)


def strings(name: str, doc: str, default: tuple[()] | None = None) -> Property:
    return Property(name, Type.STRINGS, doc, default)


def integers(name: str, doc: str) -> Property:
    return Property(name, Type.INTEGERS, doc)


ONTOLOGY = string("ontology", "the id of the ontology it is from")
