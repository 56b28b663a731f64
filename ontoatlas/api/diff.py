"""Compares two versions of an ontology. It needs no atlas."""

import os
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types import get_columns
from ontoatlas.api.row_types.review import ChangeRow
from ontoatlas.api.standalone import load_input, load_revision, open_input_revision
from ontoatlas.arrays.arrow import to_lookup_dict
from ontoatlas.export.markdown import format_changes
from ontoatlas.loaders import Input
from ontoatlas.loaders.urls import is_url
from ontoatlas.mining.changes import Change, ChangeKind, find_changes
from ontoatlas.model.errors import AtlasError, InputError
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.tables import LabelRank, build_name_lookup
from ontoatlas.pipeline.interpreter import disable_gc


class Changes(Rows[ChangeRow]):
    """The result of `diff`; empty if the versions have the same statements."""

    def __init__(self, rows: Iterable[ChangeRow], notes: Iterable[str], name: str) -> None:
        super().__init__(rows, get_columns(ChangeRow), notes)
        self._name = name
        counts = Counter(row["change"] for row in self)
        details = ", ".join(f"{counts[kind]:,} {kind}" for kind in ChangeKind if counts[kind])
        self.summary = f"Changes: {details}." if details else "No changes."
        """One sentence with the count of each kind of change."""

    def to_markdown(self) -> str:
        """Return the summary, the notes and the rows as Markdown for a pull request."""
        return format_changes(f"Changes to {self._name}", self.summary, self.notes, self)


def diff(
    old: Input,
    new: Input,
    *,
    language: str = "en",
    base_iris: str | Iterable[str] = (),
    fetch_imports: bool = False,
) -> Changes:
    """Return the changed terms, axioms, annotations and inferences from `old` to `new`.

    Each new class also has the pattern that it follows or breaks. Both versions are loaded with
    their modules and imports. If no file is named `old`, it is a git revision of `new`.
    """
    load_path = partial(
        load_input,
        language=language,
        base_iris=base_iris if isinstance(base_iris, str) else list(base_iris),
        fetch_imports=fetch_imports,
    )
    loaded = load_path(new)
    ontology, notes = loaded.ontology, [*loaded.notes, *loaded.warnings]
    if isinstance(old, str) and _is_revision(old):
        try:
            with open_input_revision(loaded, old) as revision:
                previous, old_notes = load_revision(loaded, revision, load_path), revision.notes
        except InputError:
            raise
        except AtlasError as error:
            raise InputError(old, f"no such file, nor a git revision: {error}") from error
    else:
        old_input = load_path(old)
        previous, old_notes = old_input.ontology, [*old_input.notes, *old_input.warnings]
    previous = previous or _create_empty_version(ontology)
    terms = _merge_terms(previous, ontology)
    name_of, curie_of = build_name_lookup(terms), to_lookup_dict(terms, "iri", "curie")
    with disable_gc():
        changes, change_notes = find_changes(previous, ontology, name_of)
    position_of = {kind: position for position, kind in enumerate(ChangeKind)}
    changes.sort(key=lambda change: (position_of[change.kind], change))
    changes_by_term: dict[str, list[Change]] = {}
    for change in sorted(changes, key=lambda each: each.kind is not ChangeKind.UNSATISFIABLE):
        changes_by_term.setdefault(change.term, []).append(change)
    rows = (
        ChangeRow(
            term=term,
            change=change.kind.value,
            text=change.text,
            label=name_of.get(term, term),
            curie=curie_of.get(term, term),
        )
        for term, term_changes in changes_by_term.items()
        for change in term_changes
    )
    all_notes = dict.fromkeys([*notes, *old_notes, *change_notes])
    return Changes(rows, all_notes, Path(loaded.source.location).name)


def _is_revision(name: str) -> bool:
    is_remote = is_url(name) or name.startswith(("obo:", "sparql+"))
    return not (name == "-" or is_remote or os.path.lexists(os.path.expanduser(name)))  # noqa: PTH111


def _create_empty_version(ontology: Ontology) -> Ontology:
    return Ontology(ontology.id, ontology.expressions, ontology.axioms[:0], ontology.terms[:0])


def _merge_terms(old: Ontology, new: Ontology) -> pa.Table:
    """Return the terms of both versions. Of two rows for an IRI, the last has the current label."""
    versions = filter(None, [old.imported, old, new.imported, new])
    terms = pa.concat_tables([version.known_terms for version in versions])
    has_label = pc.field("label_rank") != LabelRank.MISSING
    return pa.concat_tables([terms.filter(~has_label), terms.filter(has_label)])
