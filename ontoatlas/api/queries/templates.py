"""The templates that terms follow, and their terms."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ontoatlas.api.errors import NotFoundError
from ontoatlas.api.queries.search import fetch_labels
from ontoatlas.api.queries.term_context import TermContext, get_term_context
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import Filler, TemplateRow, TemplateTermRow

if TYPE_CHECKING:
    from ontoatlas.mining.templates.template import Template


def list_templates(reader: Reader, ontology: str | None, limit: int | None) -> Rows[TemplateRow]:
    rows = reader.run_query("templates", ontology=ontology, limit=limit)
    rows.add_sample_note("examples", "support")
    return rows if rows else explain_missing_templates(reader, rows, ontology)


def list_template_terms(reader: Reader, template: str, limit: int | None) -> Rows[TemplateTermRow]:
    rows = reader.run_query("template-terms", template=template, limit=limit)
    labels = fetch_labels(reader, (iri for row in rows for iri in row["fillers"]))
    for row in rows:
        row["fillers"] = [Filler(id=iri, label=labels.get(iri)) for iri in row["fillers"]]
    return rows


def get_mined_template(reader: Reader, template_id: str) -> tuple[TermContext, Template]:
    """Return the context of the ontology of `template_id`, and the template with its axioms."""
    ontology_id = template_id.rpartition("/template/")[0]
    if any(entry.id == ontology_id for entry in reader.read_manifest().entries):
        context = get_term_context(reader, ontology_id)
        for template in context.templates:
            if template.id == template_id:
                return context, template
    raise NotFoundError(
        f"the atlas has no template of definitions or frames with the id {template_id!r}; "
        "`ontoatlas templates --format tsv` lists them"
    )


def explain_missing_templates[Row: Mapping[str, Any]](
    reader: Reader, rows: Rows[Row], ontology: str | None
) -> Rows[Row]:
    """Add to the empty `rows` the reason why `ontology` has no templates, if it has none."""
    if not reader.has_stage("patterns"):
        return reader.add_stage_notes(rows, "patterns", ontology)
    if not reader.run_query("templates", ontology=ontology, limit=1):
        rows.notes.insert(
            0,
            "No five terms have logical definitions, or frames of restrictions, that "
            "differ only in their fillers.",
        )
    return rows
