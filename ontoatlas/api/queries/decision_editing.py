"""Changes the decision file. Every check and write of a change happens under the file's lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import Literal

from filelock import FileLock

from ontoatlas.api.decision_errors import ConflictError
from ontoatlas.api.errors import NotFoundError, create_write_error
from ontoatlas.api.queries.authors import normalize_author_id, read_git_user_name
from ontoatlas.api.queries.decisions import create_decision_row
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import DecisionRow, get_columns
from ontoatlas.mining.alignment.mappings import CURATED, Row
from ontoatlas.model.decisions import EQUIVALENCES, EXACT_MATCH, PREDICATES, Decision, index_by_pair
from ontoatlas.model.errors import AtlasError
from ontoatlas.pipeline.decision_file import DecisionFile
from ontoatlas.store.directory import DECISIONS_FILE, DECISIONS_LOCK

type Status = Literal["accepted", "rejected", "proposed"]

DEFAULT_PREDICATE = "skos:exactMatch"


@dataclass(frozen=True)
class DecisionChange:
    """The arguments of `Atlas.decide`."""

    subject: str
    object: str
    status: Status
    predicate: str | None
    comment: str | None
    author: str | None
    author_id: str
    confirm: bool
    previous_status: Status | None
    previous_predicate: str | None
    previous_comment: str | None


def apply_change(reader: Reader, change: DecisionChange) -> Rows[DecisionRow]:
    """Replace the decision on a pair, and return the new one; no row for the status "proposed"."""
    if change.status not in ("accepted", "rejected", "proposed"):
        raise AtlasError(f"status must be accepted, rejected or proposed, got {change.status!r}")
    if change.status == "proposed":
        _delete_decision(reader, change)
        return Rows(columns=get_columns(DecisionRow))
    predicate = None if change.predicate is None else resolve_predicate(change.predicate)
    left, right = (
        reader.run_query("term-summary", term=term)[0] for term in (change.subject, change.object)
    )
    if left["id"] == right["id"]:
        raise AtlasError(f"both terms are {left['id']}; a mapping needs two")
    author = read_git_user_name(reader.directory.path) if change.author is None else change.author
    record: Row = {
        "subject_id": left["id"],
        "subject_label": left["label"],
        "predicate_id": EXACT_MATCH,
        "predicate_modifier": "" if change.status == "accepted" else "Not",
        "object_id": right["id"],
        "object_label": right["label"],
        "mapping_justification": CURATED,
        "mapping_date": date.today().isoformat(),
        "comment": _collapse_whitespace(change.comment or ""),
        "author_id": normalize_author_id(change.author_id),
        "author_label": _collapse_whitespace(author),
    }
    with _edit_decision_file(reader) as file:
        stored = _check_previous_state(file, left["id"], right["id"], change)
        retained = stored if stored and stored.status == change.status else None
        if retained and change.comment is None:
            record["comment"] = retained.comment
        if change.status == "accepted":
            record["predicate_id"] = predicate or (retained.predicate if retained else EXACT_MATCH)
            is_new_equivalence = not (stored and stored.is_equivalence)
            if record["predicate_id"] in EQUIVALENCES and is_new_equivalence and not change.confirm:
                _check_exact_matches(reader, file, left["id"], right["id"])
        old_row_count = len(file.rows)
        file.remove_pair(left["id"], right["id"])
        replaced_count = old_row_count - len(file.rows)
        file.rows.append(record)
    notes = [f"Earlier decisions on this pair replaced: {replaced_count}."]
    row = create_decision_row(record, {term["id"]: term["curie"] for term in (left, right)})
    return Rows([row], notes=notes if replaced_count else [])


def resolve_predicate(predicate: str) -> str:
    """Return the IRI of the mapping `predicate`: an IRI, a CURIE or a name such as "broad"."""
    for curie, iri in PREDICATES.items():
        name = curie.partition(":")[2].lower()
        if predicate.lower() in (curie.lower(), iri.lower(), name, name.removesuffix("match")):
            return iri
    raise AtlasError(f"there is no predicate {predicate!r}; use {', '.join(PREDICATES)}")


def _delete_decision(reader: Reader, change: DecisionChange) -> None:
    with _edit_decision_file(reader) as file:
        # The file's own names take precedence, as its terms may no longer be in the atlas.
        iris = {name: iri for iri, curie in file.curie_by_iri.items() for name in (iri, curie)}
        left, right = (
            iris.get(term) or reader.resolve_term(term) for term in (change.subject, change.object)
        )
        _check_previous_state(file, left, right, change)
        if not file.remove_pair(left, right) and not change.previous_status:
            raise NotFoundError(f"nothing has been decided about {left} and {right}")


def _check_previous_state(
    file: DecisionFile, subject: str, object: str, change: DecisionChange
) -> Decision | None:
    """Return the stored decision from `subject` to `object`; raise if `change` expects another."""
    stored = index_by_pair(file.decisions).get(frozenset((subject, object)))
    stored = stored and stored.orient_from(subject)
    is_expected = change.previous_status in (None, stored.status if stored else "proposed")
    if stored and change.previous_comment is not None:
        comments = map(_collapse_whitespace, (stored.comment, change.previous_comment))
        is_expected &= len(set(comments)) == 1
    if stored and stored.accepted and change.previous_predicate:
        is_expected &= change.previous_predicate in (stored.predicate, stored.predicate_curie)
    if not is_expected:
        raise ConflictError(_describe_stored_decision(stored), "changed")
    return stored


def _describe_stored_decision(stored: Decision | None) -> str:
    if not stored:
        return "the pair has changed: it has no decision now"
    predicate = f" as {stored.predicate_curie}" if stored.accepted else ""
    author = stored.author_label or stored.author_id or "a curator"
    comment = f" ({stored.comment})" if stored.comment else ""
    return f"the pair has changed: {author} has {stored.status} it{predicate}{comment}"


def _check_exact_matches(reader: Reader, file: DecisionFile, left: str, right: str) -> None:
    """Raise if `left` or `right` has an accepted equivalent in the ontology of the other."""
    for term, partner in ((left, right), (right, left)):
        for decision in file.decisions:
            if decision.is_equivalence and term in decision.pair and partner not in decision.pair:
                existing = decision.orient_from(term).object
                if _find_ontologies(reader, existing) & _find_ontologies(reader, partner):
                    raise ConflictError(
                        f"{file.curie_by_iri[term]} already has the exact match "
                        f"{file.curie_by_iri[existing]} in that ontology; undo it, use another "
                        "predicate, or confirm a second one (--confirm)",
                        "exact_match",
                    )


def _find_ontologies(reader: Reader, iri: str) -> set[str]:
    """Return the ontologies that define the term `iri`, or if none does, those that mention it."""
    rows = reader.run_lookup("term-owners", iri) or reader.run_lookup("term-summary", iri)
    return {row["ontology"] for row in rows}


def _collapse_whitespace(text: str) -> str:
    """Return `text` on one line. NUL counts as whitespace, because reading the file drops it."""
    return " ".join(text.replace("\0", " ").split())


@contextmanager
def _edit_decision_file(reader: Reader) -> Iterator[DecisionFile]:
    """Yield the decision file under its lock, and save it if the block succeeds."""
    reader.read_manifest()
    path = reader.directory.path / DECISIONS_FILE
    try:
        with FileLock(reader.directory.path / DECISIONS_LOCK):
            file = DecisionFile(path)
            yield file
            file.write_file()
    except OSError as error:
        raise create_write_error(path, error) from error
