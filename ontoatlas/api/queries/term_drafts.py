"""Writes a new term as text for the editor's file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ontoatlas.api.queries.new_term import (
    ProposalResult,
    TermRequest,
    classify_proposal,
    expand_identifier,
    find_mined_template,
    find_proposals,
    instantiate_template,
    merge_notes,
    validate_parent_kind,
)
from ontoatlas.api.queries.parents import rank_parents
from ontoatlas.api.queries.term_context import TermContext, get_term_context
from ontoatlas.api.reading.reader import Reader
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.expression import Expression, Op, make_leaf

if TYPE_CHECKING:
    from ontoatlas.mining.templates.proposals import TermProposal

DRAFT_SYNTAXES = ("obo", "ofn", "dosdp")


@dataclass(frozen=True)
class TermDraft:
    id: str
    """The IRI of the new term."""
    ontology: str
    text: str
    notes: list[str]
    """Warnings on existing terms first, then how the axioms and the id were chosen."""


@dataclass(frozen=True)
class DraftOptions:
    syntax: str
    choice: int | None
    term_id: str | None
    id_range: str | None


def draft_term(reader: Reader, request: TermRequest, options: DraftOptions) -> TermDraft:
    from ontoatlas.export import term_drafts

    if options.syntax not in DRAFT_SYNTAXES:
        raise AtlasError(f"syntax must be {', '.join(DRAFT_SYNTAXES)}; got {options.syntax!r}")
    if not (request.label or "").strip():
        raise AtlasError("a draft needs the new term's label")
    result = find_proposals(reader, request)
    proposal, context = _select_proposal(result, request, options), result.context
    if proposal:
        context = get_term_context(reader, proposal.template["ontology"])
    iri, notes = choose_iri(reader, context, result.label, options.term_id, options.id_range)
    term = term_drafts.NewTerm(iri, result.label, " ".join((request.definition or "").split()), [])
    names, template = result.context.names, proposal and find_mined_template(reader, proposal)
    if proposal and template:
        row = proposal.to_row(result.label, names)
        # A filler with no label leaves a placeholder in the definition template.
        definition = term.definition or row["definition"] * ("{" not in row["definition"])
        axioms = instantiate_template(template, proposal.filler_of, iri, result.parent)
        term = replace(term, definition=definition, axioms=axioms)
        notes += [f"The axioms are: {'; '.join(row['axioms'])}."]
        notes += classify_proposal(reader, result, proposal)[1]
        if options.syntax == "dosdp":
            notes.append(f"The row is for {template.label}.tsv of `ontoatlas export dosdp`.")
            if len(axioms) > len(template.axioms):
                notes.append("The row does not state the parent, which is not in the template.")
            if term.definition and not template.definition:
                notes.append("The row omits the definition: the pattern has no text definition.")
            text = term_drafts.format_dosdp_row(term, template, proposal.filler_of, names.get_name)
            return TermDraft(iri, context.ontology_id, text, merge_notes(result.notes, notes))
    elif proposal:
        raise AtlasError(
            "this proposal cannot be drafted: it is a frame pattern, or an earlier release mined "
            "it; choose another, or run `ontoatlas build`"
        )
    else:
        term = replace(term, axioms=[_create_parent_axiom(iri, result, request, notes)])
    text = (
        term_drafts.format_obo_stanza(term, context.ontology, names.get_name)
        if options.syntax == "obo"
        else term_drafts.format_functional_axioms(term, context.ontology)
    )
    return TermDraft(iri, context.ontology_id, text, merge_notes(result.notes, notes))


def _select_proposal(
    result: ProposalResult, request: TermRequest, options: DraftOptions
) -> TermProposal | None:
    """Return the chosen proposal. By default that is the best one, if it expresses the label."""
    proposals, choice = result.proposals, options.choice
    if choice is None:
        if not request.fillers and options.syntax != "dosdp":
            return next((each for each in proposals[:1] if each.is_complete), None)
        if not proposals:
            raise AtlasError("no template matches the label, and a DOSDP row needs one")
        if not (request.fillers or proposals[0].open_variables or proposals[0].is_complete):
            raise AtlasError("no template expresses all of the label; select one with --choice")
        choice = 1
    if not 0 <= choice <= len(proposals) or (choice == 0 and options.syntax == "dosdp"):
        lowest = int(options.syntax == "dosdp")
        raise AtlasError(f"choice must be between {lowest} and {len(proposals)}, got {choice}")
    if choice and (variables := proposals[choice - 1].open_variables):
        settings = " ".join(f"--set {variable}=TERM" for variable in variables)
        raise AtlasError(f"proposal {choice} has open slots; fill them with {settings}")
    return proposals[choice - 1] if choice else None


def _create_parent_axiom(
    iri: str, result: ProposalResult, request: TermRequest, notes: list[str]
) -> Expression:
    parent = result.parent
    if not parent:
        scores = rank_parents(result.context, result.label, request.definition)
        if not scores:
            raise AtlasError("no parent can be suggested; give one with --parent")
        parent = scores[0].iri
        notes.append(
            f"The draft states only the best suggested parent, {scores[0].label!r} (confidence "
            f"{scores[0].confidence:.2f}); --parent, --choice and --set change it."
        )
    validate_parent_kind(result.context, parent)
    return Expression(Op.SUB_CLASS_OF, (make_leaf(Op.CLASS, iri), make_leaf(Op.CLASS, parent)))


def choose_iri(
    reader: Reader, context: TermContext, label: str, term_id: str | None, id_range: str | None
) -> tuple[str, list[str]]:
    """Return the IRI of `term_id`, or else an unused one, with notes on the choice."""
    from ontoatlas.api.queries.term_ids import allocate_iri

    if term_id:
        iri = expand_identifier(term_id.strip(), context.ontology.prefixes)
        if not iri:
            raise AtlasError(f"term_id must be a CURIE or an IRI, got {term_id!r}")
        if iri in context.names.term_of:
            name = context.names.get_name(iri)
            raise AtlasError(f"term_id {term_id} is already the id of {name!r}")
        return iri, []
    entry = next(each for each in reader.read_manifest().entries if each.id == context.ontology_id)
    locations = entry.list_locations(reader.directory.path)
    root = next((each for each in locations if Path(each).is_file()), None)
    paths = [Path(each) for each in (root, *entry.locate_modules(root))] if root else []
    existing_paths = list(filter(Path.is_file, paths))
    iri, note = allocate_iri(context.ontology, existing_paths, label, id_range)
    return iri, [note]
