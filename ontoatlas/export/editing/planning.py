"""Assigns repairs to the files of an ontology, and selects those that can be applied together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pyarrow.compute as pc

from ontoatlas.arrays.arrow import to_lookup_dict
from ontoatlas.export.editing.file_changes import FileChange
from ontoatlas.export.editing.source_file import SourceFile
from ontoatlas.export.editing.text_edits import TextEdit, UnsupportedEditError, pair_replacements
from ontoatlas.loaders.options import LoadOptions
from ontoatlas.model.expression import Expression, Op
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.tables import LabelRank
from ontoatlas.reasoning.axiom_changes import AxiomChange, find_incoherent_changes


@dataclass(frozen=True)
class Repair:
    id: str
    term: str
    curie: str
    label: str
    added: tuple[Expression, ...]
    removed: tuple[Expression, ...]


@dataclass
class RepairPlan:
    changes: list[FileChange] = field(default_factory=list)
    paths_by_id: dict[str, list[Path]] = field(default_factory=dict)
    """The files that each applicable repair changes."""
    skip_reason_by_id: dict[str, str] = field(default_factory=dict)


class _Replacement(NamedTuple):
    file: SourceFile
    removed: Expression | None
    added: Expression | None
    edits: list[TextEdit]


def plan_repairs(ontology: Ontology, options: LoadOptions, repairs: Sequence[Repair]) -> RepairPlan:
    """Return the verified file changes for `repairs`. Of two that conflict, the first is used."""
    plan, planner = RepairPlan(), _Planner(ontology, options)
    replacements_by_id: dict[str, list[_Replacement]] = {}
    for repair in repairs:
        try:
            replacements_by_id[repair.id] = planner.plan_replacements(repair)
        except UnsupportedEditError as error:
            plan.skip_reason_by_id[repair.id] = str(error)
    axiom_changes = {
        repair.id: AxiomChange(repair.added, repair.removed)
        for repair in repairs
        if repair.id in replacements_by_id
    }
    for repair_id, problem in find_incoherent_changes(ontology, axiom_changes).items():
        del replacements_by_id[repair_id]
        plan.skip_reason_by_id[repair_id] = f"with the preceding repairs, {problem}"
    replacements_by_file: dict[SourceFile, list[_Replacement]] = defaultdict(list)
    for repair_id, replacements in replacements_by_id.items():
        plan.paths_by_id[repair_id] = list(dict.fromkeys(each.file.path for each in replacements))
        for replacement in replacements:
            replacements_by_file[replacement.file].append(replacement)
    plan.changes = [
        file.create_change(
            [edit for each in replacements for edit in each.edits],
            {each.removed for each in replacements if each.removed},
            {each.added for each in replacements if each.added},
        )
        for file, replacements in replacements_by_file.items()
    ]
    return plan


class _Planner:
    def __init__(self, ontology: Ontology, options: LoadOptions) -> None:
        labelled = ontology.known_terms.filter(
            ~pc.field("label_rank").isin([LabelRank.LOCAL_NAME, LabelRank.MISSING])
        )
        label_of = to_lookup_dict(labelled, "iri", "label")
        paths = [ontology.directory / name for name in ontology.files if ontology.directory]
        self._files = [
            SourceFile(path.resolve(), options, label_of) for path in paths if path.is_file()
        ]
        self._axioms = {axiom.to_canonical() for axiom in ontology.get_axiom_trees()}
        self._changed_axioms: set[Expression] = set()
        self._defined_terms: set[str] = set()

    def plan_replacements(self, repair: Repair) -> list[_Replacement]:
        """Return the edits of `repair`, and record its axioms to detect later conflicts."""
        removed = list(dict.fromkeys(axiom.to_canonical() for axiom in repair.removed))
        added = list(dict.fromkeys(axiom.to_canonical() for axiom in repair.added))
        if not removed and not added:
            raise UnsupportedEditError("the finding has no repair; edit the term, or waive it")
        if self._axioms.isdisjoint(removed) and self._axioms.issuperset(added):
            raise UnsupportedEditError("the repair is already applied")
        if not self._axioms.issuperset(removed):
            raise UnsupportedEditError("the axiom to remove is no longer stated; check again")
        is_definition = any(axiom.op is Op.EQUIVALENT_CLASSES for axiom in added)
        if not self._changed_axioms.isdisjoint([*removed, *added]) or (
            is_definition and repair.term in self._defined_terms
        ):
            raise UnsupportedEditError("a preceding repair changes the same axiom; check again")
        replacements = []
        new_axioms = [axiom for axiom in added if axiom not in self._axioms]
        for old, new in pair_replacements(removed, new_axioms, lambda old, new: old.op == new.op):
            files = self._find_stating_files(old) if old else [self._find_term_file(repair.term)]
            for file in files:
                # An axiom that several files state is replaced in the first, and removed from all.
                inserted = new if file is files[0] else None
                edits = file.plan_edits(repair.term, repair.curie, old, inserted)
                replacements.append(_Replacement(file, old, inserted, edits))
        self._changed_axioms.update(removed, added)
        if is_definition:
            self._defined_terms.add(repair.term)
        return replacements

    def _find_stating_files(self, axiom: Expression) -> list[SourceFile]:
        if files := [file for file in self._files if axiom in file.axioms]:
            return files
        raise UnsupportedEditError("no local file states the axiom to remove; edit its source")

    def _find_term_file(self, term: str) -> SourceFile:
        """Return the first file with a class axiom on `term`, else the first that describes it.

        A file that is maintained by hand precedes a generated one, if it has an axiom too.
        """
        files = [file for file in self._files if term in file.described_terms]
        if not files:
            raise UnsupportedEditError("no local file describes the term; edit its source")
        return min(files, key=lambda file: (term not in file.axiom_subjects, file.is_generated))
