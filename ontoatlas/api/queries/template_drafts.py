"""Drafts a new term from one template, and adds it to the template's files."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ontoatlas.api.queries import new_term
from ontoatlas.api.queries.parents import DUPLICATE_NOTE_PREFIX, describe_duplicates
from ontoatlas.api.queries.templates import get_mined_template
from ontoatlas.api.queries.term_context import normalize_new_label
from ontoatlas.api.queries.term_drafts import choose_iri
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.row_types import Filler
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.manchester import ManchesterRenderer

if TYPE_CHECKING:
    from ontoatlas.export.term_drafts import NewTerm


@dataclass(frozen=True)
class Slot:
    variable: str
    range: str
    filler: Filler | None
    hint: str
    """Why the slot is open, or what may fill it; may be empty."""


@dataclass(frozen=True)
class TemplateDraft:
    """A new term. Until it has a label and all its fillers, `id` is None and there is no text."""

    template: str
    label: str
    definition: str
    parent: Filler | None
    slots: list[Slot]
    axioms: list[str]
    """In Manchester syntax, with a variable for each open slot."""
    duplicates: list[str]
    """A warning for each existing term with the same name or the same logical definition."""
    notes: list[str]
    id: str | None = None
    inferred_parents: list[Filler] | None = None
    obo: str | None = None
    """The stanza; None if OBO cannot express the axioms."""
    ofn: str | None = None


def draft_from_template(
    reader: Reader, template_id: str, request: new_term.TermRequest, term_id: str | None
) -> TemplateDraft:
    from ontoatlas.export import term_drafts

    context, template = get_mined_template(reader, template_id)
    request = replace(request, ontology=context.ontology_id)
    result = new_term.bind_template(reader, context, template_id, request)
    proposal, names, parent = result.proposals[0], context.names, result.parent
    row = proposal.to_row(result.label, names)

    def create_filler(iri: str | None) -> Filler | None:
        return Filler(id=iri, label=names.get_name(iri)) if iri else None

    def select_text(text: str | None, generated_text: str) -> str:
        # An open slot, or a filler with no label, leaves a placeholder in a text template.
        is_complete = not proposal.open_variables and "{" not in generated_text
        return " ".join((text or generated_text * is_complete).split())

    label = normalize_new_label(select_text(result.label, row["name"]))
    draft = TemplateDraft(
        template_id,
        label,
        select_text((request.definition or "").strip(), row["definition"]),
        create_filler(parent),
        [
            Slot(
                variable,
                range_text,
                create_filler(proposal.filler_of.get(variable)),
                proposal.hint_of.get(variable, "").strip() * (variable not in proposal.filler_of),
            )
            for variable, range_text in proposal.range_of.items()
        ],
        row["axioms"],
        describe_duplicates(context, label),
        result.notes,
    )
    if proposal.open_variables or not label:
        return draft
    iri, id_notes = choose_iri(reader, context, label, term_id, None)
    draft = replace(draft, id=iri)
    term = _create_term(reader, draft)
    inferred_parents, notes = new_term.classify_proposal(reader, result, proposal)
    duplicates = [note for note in notes if note.startswith(DUPLICATE_NOTE_PREFIX)]
    if len(term.axioms) > len(template.axioms):
        notes.append("The DOSDP files omit the parent, which is not in the pattern.")
    if term.definition and not template.definition:
        notes.append("The DOSDP files omit the definition: the pattern has no text definition.")
    try:
        stanza = term_drafts.format_obo_stanza(term, context.ontology, names.get_name)
    except AtlasError:
        stanza = None
    name_of = {
        each: names.get_name(each) for axiom in term.axioms for each in axiom.iter_entities()
    }
    return replace(
        draft,
        axioms=list(map(ManchesterRenderer(name_of | {iri: label}), term.axioms)),
        duplicates=draft.duplicates + duplicates,
        notes=[note for note in (*draft.notes, *notes, *id_notes) if note not in duplicates],
        inferred_parents=inferred_parents,
        obo=stanza,
        ofn=term_drafts.format_functional_axioms(term, context.ontology),
    )


def render_template_files(
    reader: Reader, template_id: str, kind: str, draft: TemplateDraft | None
) -> dict[str, str]:
    from ontoatlas.export import robot, term_drafts
    from ontoatlas.export.writers import create_template_formatter

    if kind not in ("dosdp", "robot"):
        raise AtlasError(f"a template's files are `dosdp` or `robot`, not {kind!r}")
    context, template = get_mined_template(reader, template_id)
    table_name = f"{template.label}.tsv"
    if draft and draft.template != template_id:
        raise AtlasError(f"draft must be of the template {template_id}, got {draft.template}")
    if draft and kind == "robot":
        term = _create_term(reader, draft)
        table = robot.format_table_with_term(context.ontology, template, term, _get_fillers(draft))
        return {table_name: table}
    files = dict(create_template_formatter(kind, context.ontology)(template, template.label))
    if draft:
        table = term_drafts.format_dosdp_row(
            _create_term(reader, draft), template, _get_fillers(draft), context.names.get_name
        )
        files[table_name] += table.partition("\n")[2]
    return files


def _get_fillers(draft: TemplateDraft) -> dict[str, str]:
    return {slot.variable: slot.filler["id"] for slot in draft.slots if slot.filler}


def _create_term(reader: Reader, draft: TemplateDraft) -> NewTerm:
    from ontoatlas.export.term_drafts import NewTerm

    if draft.id is None:
        missing = [f"a filler for ?{slot.variable}" for slot in draft.slots if not slot.filler]
        raise AtlasError(f"the draft needs {', '.join(missing) or 'a label'}")
    _, template = get_mined_template(reader, draft.template)
    parent = draft.parent["id"] if draft.parent else None
    axioms = new_term.instantiate_template(template, _get_fillers(draft), draft.id, parent)
    return NewTerm(draft.id, draft.label, draft.definition, axioms)
