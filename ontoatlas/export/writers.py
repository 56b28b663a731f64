"""Selects the writer of an export kind, and imports only that format's dependencies."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ontoatlas.export.destination import Destination
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import Corpus

if TYPE_CHECKING:
    from ontoatlas.export.template_files import TemplateFormatter

type Writer = Callable[[Corpus, Destination], None]


def load_writer(kind: str, seed_iris: Sequence[str] = ()) -> Writer:
    """Import and return the writer of `kind`: any of `KINDS` but `site` and `neo4j-import`."""
    match kind:
        case "dosdp":
            from ontoatlas.export.dosdp import write_dosdp

            return write_dosdp
        case "robot":
            from ontoatlas.export.robot import write_robot

            return write_robot
        case "fragments":
            from ontoatlas.export.fragments import write_fragments

            return write_fragments
        case "sssom":
            from ontoatlas.export.sssom import write_sssom

            return write_sssom
        case "oaei":
            from ontoatlas.export.oaei import write_oaei

            return write_oaei
        case "intensional":
            from ontoatlas.export.intensional import write_intensional

            return write_intensional
        case "graphml":
            from ontoatlas.export.graphml import write_graphml

            return write_graphml
        case "rdf":
            from ontoatlas.export.rdf import write_rdf

            return write_rdf
        case "kgx":
            from ontoatlas.export.kgx import write_kgx

            return write_kgx
        case "oppl":
            from ontoatlas.export.oppl import write_oppl

            return write_oppl
        case "module":
            from ontoatlas.export.module import write_module

            return partial(write_module, seed_iris=seed_iris)
    raise ValueError(f"kind must be an export with a writer, got {kind!r}")


def create_template_formatter(kind: str, ontology: Ontology) -> TemplateFormatter:
    """Return the formatter of `ontology`'s templates for `kind`, which is `dosdp` or `robot`."""
    from ontoatlas.export.dosdp import create_dosdp_formatter
    from ontoatlas.export.robot import create_robot_formatter

    return {"dosdp": create_dosdp_formatter, "robot": create_robot_formatter}[kind](ontology)
