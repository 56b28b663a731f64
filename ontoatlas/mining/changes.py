"""Compares two versions of an ontology: terms, axioms, annotations, inferences and patterns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from enum import StrEnum
from typing import NamedTuple

import pyarrow.compute as pc

from ontoatlas.arrays.arrow import iter_tuples, to_lookup_dict
from ontoatlas.mining.deviations import Severity, find_deviations
from ontoatlas.mining.templates.discovery import find_templates
from ontoatlas.mining.templates.template import Template
from ontoatlas.model.expression import LAST_ENTITY, Expression, Op, encode_literal
from ontoatlas.model.manchester import ManchesterRenderer
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.vocabulary import THING, get_built_in_curie, get_last_segment
from ontoatlas.reasoning.knowledge_base import KnowledgeBase
from ontoatlas.reasoning.taxonomy import compute_taxonomy


class ChangeKind(StrEnum):
    """In the order in which the changes of a term are listed."""

    TERM_ADDED = "term-added"
    TERM_REMOVED = "term-removed"
    TERM_OBSOLETED = "term-obsoleted"
    UNSATISFIABLE = "unsatisfiable"
    SATISFIABLE = "satisfiable"
    AXIOM_REMOVED = "axiom-removed"
    AXIOM_ADDED = "axiom-added"
    INFERENCE_LOST = "inference-lost"
    INFERENCE_GAINED = "inference-gained"
    BREAKS_PATTERN = "breaks-pattern"
    FOLLOWS_PATTERN = "follows-pattern"
    NO_PATTERN = "no-pattern"
    ANNOTATION_REMOVED = "annotation-removed"
    ANNOTATION_ADDED = "annotation-added"
    IMPORT_REMOVED = "import-removed"
    IMPORT_ADDED = "import-added"


class Change(NamedTuple):
    term: str
    kind: ChangeKind
    text: str


def find_changes(
    old: Ontology, new: Ontology, name_of: Mapping[str, str]
) -> tuple[list[Change], list[str]]:
    """Return the changes from `old` to `new`, and notes on what is not compared."""
    render = ManchesterRenderer(name_of)
    old_version, new_version = _Classification(old), _Classification(new)
    term_changes = list(_compare_terms(old, new, name_of))
    added_classes = {
        change.term for change in term_changes if change.kind is ChangeKind.TERM_ADDED
    } & set(new.select_iris((pc.field("kind") == "class") & ~pc.field("obsolete")).to_pylist())
    changes = [
        *term_changes,
        *_compare_statements(old, new, render),
        *_compare_inferences(old_version, new_version, render),
        *_match_patterns(new, added_classes, render),
    ]
    notes = list(new_version.notes)
    if count := len(_collect_axioms(old.imported) ^ _collect_axioms(new.imported)):
        notes.append(f"Changed axioms of other ontologies, used only for inferences: {count:,}.")
    return changes, [*notes, "Annotations of axioms, and declarations, are not compared."]


def _compare_terms(old: Ontology, new: Ontology, name_of: Mapping[str, str]) -> Iterator[Change]:
    was_obsolete, is_obsolete = (to_lookup_dict(o.terms, "iri", "obsolete") for o in (old, new))
    old_own, new_own = (set(o.select_iris(pc.field("own")).to_pylist()) for o in (old, new))
    for kind, iris in (
        (ChangeKind.TERM_ADDED, new_own - old_own),
        (ChangeKind.TERM_REMOVED, old_own - new_own),
        (
            ChangeKind.TERM_OBSOLETED,
            [iri for iri in old_own & new_own if is_obsolete[iri] and not was_obsolete[iri]],
        ),
    ):
        yield from (Change(iri, kind, name_of.get(iri, iri)) for iri in iris)


def _compare_statements(
    old: Ontology, new: Ontology, render: ManchesterRenderer
) -> Iterator[Change]:
    old_axioms, new_axioms = _collect_axioms(old), _collect_axioms(new)
    for kind, axioms in (
        (ChangeKind.AXIOM_REMOVED, old_axioms - new_axioms),
        (ChangeKind.AXIOM_ADDED, new_axioms - old_axioms),
    ):
        yield from (Change(_get_subject(axiom), kind, render(axiom)) for axiom in axioms)
    old_annotations, new_annotations = (set(iter_tuples(o.annotations)) for o in (old, new))
    for kind, annotations in (
        (ChangeKind.ANNOTATION_REMOVED, old_annotations - new_annotations),
        (ChangeKind.ANNOTATION_ADDED, new_annotations - old_annotations),
    ):
        for subject, prop, value, language, is_iri in annotations:
            name = get_built_in_curie(prop) or render.render_name(prop)
            name = get_last_segment(prop) if name.startswith("<") else name
            text = render.render_name(value) if is_iri else encode_literal(value, language)
            yield Change(subject, kind, f"{name} {text}")
    old_imports, new_imports = ({*o.imports, *o.module_iris} for o in (old, new))
    for kind, iris in (
        (ChangeKind.IMPORT_REMOVED, old_imports - new_imports),
        (ChangeKind.IMPORT_ADDED, new_imports - old_imports),
    ):
        yield from (Change(new.iri or new.id, kind, iri) for iri in iris)


def _collect_axioms(ontology: Ontology | None) -> set[Expression]:
    return {axiom.to_canonical() for axiom in ontology.get_axiom_trees()} if ontology else set()


def _get_subject(axiom: Expression) -> str:
    """Return the entity that `axiom` describes, else the first class or entity in it."""
    is_assertion = axiom.op in (
        Op.CLASS_ASSERTION,
        Op.PROPERTY_ASSERTION,
        Op.NEGATIVE_PROPERTY_ASSERTION,
    )
    is_chain = axiom.operands[0].op is Op.CHAIN
    subject = axiom.operands[1 if is_assertion or is_chain else 0]
    entities = [
        node for node in (*subject.iter_nodes(), *axiom.iter_nodes()) if node.op <= LAST_ENTITY
    ]
    if subject.op > LAST_ENTITY:
        entities.sort(key=lambda node: node.op is not Op.CLASS)
    return entities[0].value if entities else THING


class _Classification:
    """The taxonomy of one version, by IRI."""

    def __init__(self, ontology: Ontology) -> None:
        knowledge_base = KnowledgeBase(ontology)
        taxonomy = compute_taxonomy(knowledge_base.concepts, knowledge_base.partition.supported)
        iri_of, told_parents = knowledge_base.concepts.value, knowledge_base.collect_told_parents()
        self.notes = list(knowledge_base.describe_unused_axioms())
        self.unsatisfiable = {iri_of[row] for row in taxonomy.unsatisfiable}
        self.superclasses_of = {
            iri_of[child]: {iri_of[parent] for parent in parents}
            for child, parents in taxonomy.superclasses_of.items()
        }
        self.inferred_pairs = {
            (iri_of[child], iri_of[parent])
            for child in taxonomy.superclasses_of
            for parent in taxonomy.find_direct_superclasses(child)
        } - told_parents

    def is_entailed(self, child: str, parent: str) -> bool:
        return child in self.unsatisfiable or parent in self.superclasses_of.get(child, ())


def _compare_inferences(
    old: _Classification, new: _Classification, render: ManchesterRenderer
) -> Iterator[Change]:
    """Yield the unasserted direct subsumptions of each version that the other does not entail."""
    name = render.render_name
    for iri in new.unsatisfiable - old.unsatisfiable:
        yield Change(iri, ChangeKind.UNSATISFIABLE, f"{name(iri)} SubClassOf owl:Nothing")
    for iri in old.unsatisfiable & new.superclasses_of.keys():
        yield Change(iri, ChangeKind.SATISFIABLE, f"{name(iri)} is no longer unsatisfiable")
    for kind, version, other in (
        (ChangeKind.INFERENCE_GAINED, new, old),
        (ChangeKind.INFERENCE_LOST, old, new),
    ):
        for child, parent in version.inferred_pairs:
            was_repaired = version is new and child in old.unsatisfiable
            if was_repaired or not other.is_entailed(child, parent):
                yield Change(child, kind, f"{name(child)} SubClassOf {name(parent)}")


def _match_patterns(
    ontology: Ontology, classes: Set[str], render: ManchesterRenderer
) -> Iterator[Change]:
    """Yield, for each of `classes`, the patterns that it breaks, else the one that it follows."""
    if not classes:
        return
    violations = [
        Change(finding.term, ChangeKind.BREAKS_PATTERN, f"{finding.rule}: {finding.message}")
        for finding in find_deviations(ontology)
        if finding.term in classes and finding.severity is not Severity.ERROR
    ]
    yield from violations
    templates_of: dict[str, list[Template]] = defaultdict(list)
    for template in find_templates(ontology):
        for iri in classes & set(ontology.expressions.get_leaf_values(template.terms).to_pylist()):
            templates_of[iri].append(template)
    for iri in classes - {violation.term for violation in violations}:
        if templates_of[iri]:
            text = _format_most_specific(templates_of[iri], render)
            yield Change(iri, ChangeKind.FOLLOWS_PATTERN, text)
        else:
            yield Change(iri, ChangeKind.NO_PATTERN, "no template of the ontology covers it")


def _format_most_specific(templates: Iterable[Template], render: ManchesterRenderer) -> str:
    template = min(templates, key=lambda each: (each.kind != "definition", each.support, each.id))
    return f"{'; '.join(map(render, template.axioms))} ({template.support:,} terms)"
