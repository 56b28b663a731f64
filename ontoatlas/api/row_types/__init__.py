"""The type of each kind of row that the library returns. Keys are in column order."""

from ontoatlas.api.row_types.alignment import *  # noqa: F403
from ontoatlas.api.row_types.components import *  # noqa: F403
from ontoatlas.api.row_types.decisions import *  # noqa: F403
from ontoatlas.api.row_types.findings import *  # noqa: F403
from ontoatlas.api.row_types.item import *  # noqa: F403
from ontoatlas.api.row_types.loading import *  # noqa: F403
from ontoatlas.api.row_types.paths import *  # noqa: F403
from ontoatlas.api.row_types.patterns import *  # noqa: F403
from ontoatlas.api.row_types.reasoning import *  # noqa: F403
from ontoatlas.api.row_types.regularities import *  # noqa: F403
from ontoatlas.api.row_types.review import *  # noqa: F403
from ontoatlas.api.row_types.schema import *  # noqa: F403
from ontoatlas.api.row_types.templates import *  # noqa: F403
from ontoatlas.api.row_types.terms import *  # noqa: F403
from ontoatlas.api.row_types.text_mapping import *  # noqa: F403
from ontoatlas.api.row_types.topics import *  # noqa: F403


def get_columns(row_type: type) -> list[str]:
    """Return the keys of the TypedDict `row_type`, inherited ones first."""
    return list(row_type.__annotations__)
