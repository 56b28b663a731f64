"""Find out how ontologies and linked-data schemas are built, and query the answer as a graph."""

from importlib import import_module
from typing import TYPE_CHECKING

from ontoatlas.version import __version__ as __version__

if TYPE_CHECKING:
    from ontoatlas.api.align import align as align
    from ontoatlas.api.atlas import Atlas as Atlas
    from ontoatlas.api.check import check as check
    from ontoatlas.api.decision_errors import ConflictError as ConflictError
    from ontoatlas.api.diff import diff as diff
    from ontoatlas.api.reason import reason as reason
    from ontoatlas.model.errors import AtlasError as AtlasError
    from ontoatlas.model.errors import InputError as InputError
    from ontoatlas.pipeline.report import BuildError as BuildError

# Imported lazily, so that `ontoatlas --help` does not import NumPy and Arrow.
_MODULE_BY_EXPORT = {
    "Atlas": "ontoatlas.api.atlas",
    "AtlasError": "ontoatlas.model.errors",
    "BuildError": "ontoatlas.pipeline.report",
    "ConflictError": "ontoatlas.api.decision_errors",
    "InputError": "ontoatlas.model.errors",
    "align": "ontoatlas.api.align",
    "check": "ontoatlas.api.check",
    "diff": "ontoatlas.api.diff",
    "reason": "ontoatlas.api.reason",
}
__all__ = list(_MODULE_BY_EXPORT)


def __getattr__(name: str) -> object:
    if name not in _MODULE_BY_EXPORT:
        raise AttributeError(f"module 'ontoatlas' has no attribute {name!r}")
    return getattr(import_module(_MODULE_BY_EXPORT[name]), name)
