"""Proposes templates for a new term, and binds their variables."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from ontoatlas.api.errors import NotFoundError
from ontoatlas.api.queries.parents import DUPLICATE_NOTE_PREFIX, describe_duplicates, rank_parents
from ontoatlas.api.queries.templates import explain_missing_templates
from ontoatlas.api.queries.term_context import (
    TermContext,
    get_term_context,
    normalize_new_label,
    select_term_context,
)
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows, validate_limit
from ontoatlas.api.row_types import Filler, NewTermRow, get_columns
from ontoatlas.cypher import ALL_ROWS
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.expression import Expression, Op, make_leaf
from ontoatlas.model.manchester import ManchesterRenderer
from ontoatlas.model.vocabulary import NOTHING, OBO

if TYPE_CHECKING:
    from ontoatlas.mining.templates.proposals import TermProposal
    from ontoatlas.mining.templates.template import Template

_GENUS_CANDIDATE_COUNT = 5
_NO_TEMPLATE_NOTE = (
    "No template is followed by terms like that; `ontoatlas templates` lists them all."
)
_OBO_CURIE = re.compile(r"([A-Za-z][A-Za-z0-9]*):([A-Za-z]?\d+)")
_ABSOLUTE_IRI = re.compile(r"<?((?:https?://|urn:)[^\s<>\"]+)>?")


@dataclass(frozen=True)
class TermRequest:
    label: str | None
    parent: str | None
    ontology: str | None
    definition: str | None
    fillers: Mapping[str, str]
    """The name, CURIE or IRI of the filler of each variable that the user sets."""


@dataclass(frozen=True)
class ProposalResult:
    label: str
    parent: str | None
    """The IRI of the requested parent."""
    context: TermContext
    proposals: list[TermProposal]
    """Best first."""
    notes: list[str]


def propose_templates(reader: Reader, request: TermRequest, limit: int | None) -> Rows[NewTermRow]:
    validate_limit(limit)
    result = find_proposals(reader, request)
    rows: Rows[Any] = Rows(
        (proposal.to_row(result.label, result.context.names) for proposal in result.proposals),
        get_columns(NewTermRow),
        result.notes,
    )
    if not rows:
        explanation = [_NO_TEMPLATE_NOTE]
        if not reader.run_query("templates", ontology=request.ontology, limit=1):
            explanation = explain_missing_templates(reader, Rows(), request.ontology).notes
        rows.notes = merge_notes(explanation, rows.notes)
    rows.truncate(limit, "templates")
    for row, proposal in zip(rows, result.proposals, strict=False):
        row["inferred_parents"], notes = classify_proposal(reader, result, proposal)
        if proposal is result.proposals[0]:
            rows.notes = merge_notes(rows.notes, notes)
    return cast(Rows[NewTermRow], rows.add_sample_note("examples", "support"))


def find_proposals(reader: Reader, request: TermRequest) -> ProposalResult:
    from ontoatlas.mining.templates.proposals import TermProposal

    label = normalize_new_label(request.label)
    if not label and not request.parent:
        raise AtlasError("give the new term's label, its parent, or both")
    parent = _resolve_term(reader, request.parent, request.ontology) if request.parent else None
    context, selection_notes = select_term_context(reader, label, request.ontology, parent)
    templates = reader.run_query("templates", ontology=request.ontology)
    proposal_by_template = {row["id"]: TermProposal(row) for row in templates}
    selected = _select_by_parent(reader, parent, request, proposal_by_template) if parent else []
    candidates = list(dict.fromkeys([*selected, *proposal_by_template.values()]))
    notes = describe_duplicates(context, label)
    if request.fillers:
        candidates = _set_fillers(reader, context, candidates, request, notes)
        selected = [proposal for proposal in selected if proposal in candidates]
    if label and candidates:
        selected += _select_by_label(context, candidates, label, request.definition, parent)
        # Shared words are weak evidence, so they count only if there is no other.
        selected = selected or [each for each in candidates if each.count_shared_words(label)]
    proposal_by_axioms: dict[tuple[str, ...], TermProposal] = {}
    for proposal in sorted(selected or candidates * bool(request.fillers), key=lambda p: p.rank):
        row = proposal.to_row(label, context.names)
        proposal_by_axioms.setdefault((row["ontology"], *row["axioms"]), proposal)
    if not context.has_model:
        notes.append("Imports and the reasoner were not used: they need the atlas directory.")
    notes += selection_notes if label else []
    proposals = list(proposal_by_axioms.values())
    return ProposalResult(label, parent, context, proposals, notes + templates.notes)


def bind_template(
    reader: Reader, context: TermContext, template_id: str, request: TermRequest
) -> ProposalResult:
    """Return the one proposal of `template_id` for `request`, whether or not the label matches."""
    from ontoatlas.mining.templates.proposals import TermProposal

    rows = reader.run_query("templates", ontology=context.ontology_id)
    if not (row := next((row for row in rows if row["id"] == template_id), None)):
        raise NotFoundError(f"the atlas has no Template with the id {template_id!r}")
    proposal, label, parent = TermProposal(row), normalize_new_label(request.label), None
    notes: list[str] = []
    if request.parent:
        parent = _resolve_term(reader, request.parent, context.ontology_id)
        validate_parent_kind(context, parent)
        _select_by_parent(reader, parent, request, {template_id: proposal})
    if request.fillers:
        reason_count = len(proposal.reasons)
        _set_fillers(reader, context, [proposal], request, notes)
        notes += [f"{reason}." for reason in proposal.reasons[reason_count:]]
    if label and proposal.open_variables:
        _select_by_label(context, [proposal], label, request.definition, parent)
        if proposal.unexplained_words:
            notes.append(f"The axioms do not express: {', '.join(proposal.unexplained_words)}.")
    return ProposalResult(label, parent, context, [proposal], notes)


def validate_parent_kind(context: TermContext, parent: str) -> None:
    term = context.names.term_of.get(parent)
    if term and term.kind != "class":
        name, kind = context.names.get_name(parent), term.kind.replace("_", " ")
        raise AtlasError(f"only a class can be drafted, but the parent {name!r} is of kind {kind}")


def classify_proposal(
    reader: Reader, result: ProposalResult, proposal: TermProposal
) -> tuple[list[Filler] | None, list[str]]:
    """Return the inferred parents, or None if a slot is open, and notes on logical problems."""
    names = result.context.names
    if proposal.open_variables:
        return None, []
    parents, equivalents = None, []
    if proposal.template["kind"] == "definition":
        fillers = [proposal.filler_of[variable] for variable in proposal.range_of]
        instances = result.context.instances_of.get(proposal.template["id"], [])
        equivalents = [instance.iri for instance in instances if instance.fillers == fillers]
    notes = []
    if template := find_mined_template(reader, proposal):
        axioms = instantiate_template(template, proposal.filler_of, "", result.parent)
        classifier = get_term_context(reader, proposal.template["ontology"]).classifier
        placement = classifier.classify_term(axioms)
        equivalents += placement.equivalents
        parents = [Filler(id=iri, label=names.get_name(iri)) for iri in placement.parents]
        if placement.parents == [NOTHING]:
            parents = [Filler(id=NOTHING, label="owl:Nothing")]
            notes.append("The proposed axioms make the term unsatisfiable.")
    return parents, notes + [
        f"{DUPLICATE_NOTE_PREFIX} with this definition: {names.get_name(iri)} <{iri}>."
        for iri in dict.fromkeys(equivalents)
        if not proposal.unexplained_words
    ]


def merge_notes(notes: list[str], further_notes: list[str]) -> list[str]:
    """Return both lists of notes, with those on existing terms first."""
    return sorted(
        dict.fromkeys([*notes, *further_notes]),
        key=lambda note: not note.startswith(DUPLICATE_NOTE_PREFIX),
    )


def find_mined_template(reader: Reader, proposal: TermProposal) -> Template | None:
    """Return the template of `proposal` with its axioms as trees, if the directory has it."""
    stored = proposal.template
    context = get_term_context(reader, stored["ontology"])
    if not context.has_model or stored["kind"] not in ("definition", "frame"):
        return None
    renderer = ManchesterRenderer(context.ontology.name_of)
    by_id = (each for each in context.templates if each.id == stored["id"])
    by_text = (t for t in context.templates if "\n".join(map(renderer, t.axioms)) == stored["text"])
    return next(by_id, None) or next(by_text, None)


def instantiate_template(
    template: Template, filler_of: Mapping[str, str], iri: str, parent: str | None
) -> list[Expression]:
    """Return the axioms of `template` for the class `iri`, with one for a requested `parent`."""
    from ontoatlas.mining.templates.template import DEFINED

    term = make_leaf(Op.CLASS, iri)
    leaf_of = {DEFINED: term} | {
        make_leaf(Op.VARIABLE, variable.name): make_leaf(variable.op, filler_of[variable.name])
        for variable in template.variables
    }
    axioms = [axiom.replace_leaves(lambda n: leaf_of.get(n, n)) for axiom in template.axioms]
    if parent:
        superclass = make_leaf(Op.CLASS, parent)
        sides = (axiom.operands[1] for axiom in axioms)
        if not any(superclass in (e.operands if e.op is Op.AND else [e]) for e in sides):
            axioms.append(Expression(Op.SUB_CLASS_OF, (term, superclass)))
    return axioms


def expand_identifier(identifier: str, prefixes: Mapping[str, str]) -> str | None:
    """Return the IRI of `identifier`: an IRI, or a CURIE with one of `prefixes` or OBO's form."""
    if iri := _ABSOLUTE_IRI.fullmatch(identifier):
        return iri[1]
    prefix, colon, local_name = identifier.partition(":")
    if colon and prefix in prefixes and re.fullmatch(r"[\w.-]+", local_name):
        return prefixes[prefix] + local_name
    curie = _OBO_CURIE.fullmatch(identifier)
    return f"{OBO}{curie[1]}_{curie[2]}" if curie else None


def _select_by_label(
    context: TermContext,
    candidates: list[TermProposal],
    label: str,
    definition: str | None,
    parent: str | None,
) -> list[TermProposal]:
    """Parse `label` with each of `candidates`, and return those for which it is evidence."""
    genera = {parent: 1.0} if parent else {}
    if context.has_model and not parent:
        scores = rank_parents(context, label, definition)[:_GENUS_CANDIDATE_COUNT]
        genera = {score.iri: score.confidence for score in scores}
    tokenized = context.parser.tokenize_label(label, genera)
    for proposal in candidates:
        proposal.parse_label(label, tokenized, context.parser)
    return [proposal for proposal in candidates if proposal.parse_score is not None]


def _set_fillers(
    reader: Reader,
    context: TermContext,
    candidates: list[TermProposal],
    request: TermRequest,
    notes: list[str],
) -> list[TermProposal]:
    """Return the `candidates` that have all the variables of `request.fillers`, with these set."""
    name_of = {variable.removeprefix("?"): name for variable, name in request.fillers.items()}
    matching = [each for each in candidates if name_of.keys() <= each.range_of.keys()]
    if not matching:
        raise AtlasError(
            f"no template has the variables {', '.join(f'?{name}' for name in name_of)}; "
            "`new-term` without --set shows each proposal's variables"
        )
    for variable, name in name_of.items():
        iri = _resolve_filler(reader, context, name.strip())
        if iri not in context.names.term_of:
            notes.append(f"Neither the atlas nor the imports have <{iri}>; import it.")
        for proposal in matching:
            proposal.set_filler(variable, iri, context.parser)
    return matching


def _resolve_filler(reader: Reader, context: TermContext, name: str) -> str:
    """Return the IRI of `name`: a term of the atlas or the imports, or any CURIE or IRI."""
    try:
        return _resolve_term(reader, name, context.ontology_id)
    except NotFoundError:
        matches = [
            term
            for term in context.names.term_of.values()
            if name.casefold() in (term.curie.casefold(), (term.label or "").casefold())
        ]
        if len(matches) > 1:
            curies = ", ".join(term.curie for term in matches)
            raise AtlasError(f"{name!r} names {len(matches)} imported terms: {curies}") from None
        prefixes = context.ontology.prefixes if context.has_model else {}
        if iri := matches[0].iri if matches else expand_identifier(name, prefixes):
            return iri
        raise


def _resolve_term(reader: Reader, name: str, ontology: str | None) -> str:
    """Return the IRI of `name`, preferring the term of `ontology` if a label is ambiguous."""
    if ontology:
        terms = reader.run_query("ontology-terms-named", ontology=ontology, name=name)
        if len(terms) == 1:
            return str(terms[0]["id"])
    return reader.resolve_term(name)


def _select_by_parent(
    reader: Reader, parent: str, request: TermRequest, proposal_by_template: dict[str, TermProposal]
) -> list[TermProposal]:
    """Return the proposals that `parent` or its subclasses follow, or else its descendants."""
    from ontoatlas.mining.templates.proposals import TermProposal

    subclasses: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for row in reader.run_query("subclass-templates", term=parent):
        subclasses[row["id"]].append(row)
    for template in subclasses.keys() & proposal_by_template.keys():
        proposal, rows = proposal_by_template[template], subclasses[template]
        proposal.sibling_count = len({row["subclass"] for row in rows})
        proposal.reasons.append(f"followed by {proposal.sibling_count} of the parent's subclasses")
        proposal.examples = [row["label"] or row["subclass"] for row in rows[:3]]
        for index, variable in enumerate(proposal.range_of):
            if 2 * sum(row["fillers"][index] == parent for row in rows) > len(rows):
                proposal.filler_of[variable] = parent
    for row in reader.run_query("term-templates", term=parent):
        if match := proposal_by_template.get(row["id"]):
            match.reasons.append("followed by the parent")
            for variable, filler in zip(match.range_of, row["fillers"], strict=True):
                match.hint_of[variable] = f" (the parent has {_fetch_name(reader, filler)})"
    if not any(proposal.reasons for proposal in proposal_by_template.values()):
        for row in reader.run_query("descendant-templates", term=parent):
            if match := proposal_by_template.get(row["id"]):
                match.sibling_count = row["terms"]
                match.reasons.append(f"followed by {row['terms']} of the parent's descendants")
    proposals = [proposal for proposal in proposal_by_template.values() if proposal.reasons]
    frames = reader.run_query("subclass-frames", term=parent, limit=ALL_ROWS)
    frame = next((row for row in frames if request.ontology in (None, row["ontology"])), None)
    sibling_count = max((proposal.sibling_count for proposal in proposals), default=0.5)
    # Frames of varying length, such as pizzas and their toppings, have no single template.
    if frame and frame["subclasses"] > 2 * sibling_count:
        proposals.append(TermProposal.from_frame(frame))
    return proposals


def _fetch_name(reader: Reader, iri: str) -> str:
    return str(reader.run_query("term-name", term=iri)[0]["name"])
