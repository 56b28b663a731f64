"""Results in the formats of other tools, one module per format.

A writer is a function `(Corpus, Destination) -> None`, which `writers.load_writer` imports on use.
`Corpus.ids` are the ontologies to export; `Corpus.table` has the rows of all ontologies. A writer
counts what it omits in `Destination.notes`, and raises `NothingToExportError` if it has no content.
"""

from typing import NamedTuple

from ontoatlas.export.destination import Destination as Destination


class ExportKind(NamedTuple):
    summary: str
    required_stage: str | None = None
    """The stage whose results it writes. The export fails if that stage was not run."""
    includes_all_stages: bool = False
    """Whether it writes the results of every stage that was run."""


KINDS: dict[str, ExportKind] = {
    "dosdp": ExportKind("templates as DOSDP patterns with their terms; a directory"),
    "robot": ExportKind("templates as ROBOT tables; a directory"),
    "fragments": ExportKind(
        "observed design patterns as Turtle; a directory",
        required_stage="components",
    ),
    "sssom": ExportKind(
        "final alignments and accepted mappings as SSSOM; one file",
        required_stage="alignments",
    ),
    "oaei": ExportKind(
        "the same in the OAEI's Alignment format; a directory",
        required_stage="alignments",
    ),
    "intensional": ExportKind(
        "intensional graphs as GraphML; one file",
        required_stage="components",
    ),
    "graphml": ExportKind(
        "all nodes and edges as GraphML; one file",
        includes_all_stages=True,
    ),
    "rdf": ExportKind(
        "all nodes and edges as RDF; one file",
        includes_all_stages=True,
    ),
    "kgx": ExportKind("terms and their relations as KGX TSV; a directory"),
    "neo4j-import": ExportKind(
        "files and a script for neo4j-admin's import; a directory",
        includes_all_stages=True,
    ),
    "oppl": ExportKind(
        "regularities as OPPL scripts; a directory",
        required_stage="regularities",
    ),
    "module": ExportKind("the locality-based module of the --seed terms, in OWL; one file"),
    "site": ExportKind(
        "the catalogue as static web pages; a directory",
        includes_all_stages=True,
    ),
}
