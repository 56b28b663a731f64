"""The row types of the graph schema."""

from typing import TypedDict


class PropertyRow(TypedDict):
    name: str
    type: str
    doc: str


class SchemaRow(TypedDict):
    kind: str
    name: str
    source: str | None
    target: str | None
    count: int
    doc: str
    properties: list[PropertyRow]
