"""The central term of each community of a corpus, as a concept."""

from dataclasses import dataclass, field

import pyarrow as pa

from ontoatlas.arrays.arrow import iter_tuples
from ontoatlas.mining.components.table_schemas import CENTRES


@dataclass(frozen=True)
class Ancestor:
    iri: str
    name: str
    distance: int
    is_top_level: bool


@dataclass(frozen=True)
class Centre:
    iri: str
    name: str
    is_class: bool
    is_top_level: bool
    definition: str | None
    ancestors: list[Ancestor] = field(default_factory=list)


def read_centres(table: pa.Table) -> dict[str, Centre]:
    """Return the centre of each community in `table`, which has the schema `CENTRES`."""
    centre_of: dict[str, Centre] = {}
    for key, iri, name, distance, is_class, is_top_level, definition in iter_tuples(
        table, *CENTRES.names
    ):
        if distance:
            centre_of[key].ancestors.append(Ancestor(iri, name, distance, is_top_level))
        else:
            centre_of[key] = Centre(iri, name, is_class, is_top_level, definition)
    return centre_of
