"""Finds references to obsolete and undefined terms, and labels that several classes have."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from dataclasses import replace

import pyarrow.compute as pc

from ontoatlas.arrays.arrow import iter_tuples
from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.finding import Finding, Rule
from ontoatlas.mining.deviations.reporting import build_error
from ontoatlas.model.expression import LAST_ENTITY, Op
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.tables import LabelRank

# The ODK's name for an extract of another ontology, which defines no term of the importer.
_FOREIGN_IMPORT = re.compile(r".*_import\.\w+")
_CLASS_AXIOMS = (Op.SUB_CLASS_OF, Op.EQUIVALENT_CLASSES)
_MIN_NAMESPACE_FRACTION = 0.2
_MAX_UNLABELLED_FRACTION = 0.1
# A file with more undefined terms than both limits is a module, whose siblings define them.
_MAX_UNDEFINED_COUNT = 5
_MAX_UNDEFINED_FRACTION = 0.05
_HAS_STATED_LABEL = ~pc.field("label_rank").isin([LabelRank.LOCAL_NAME, LabelRank.MISSING])


def find_obsolete_references(context: OntologyContext) -> Iterator[Finding]:
    """Yield a finding for each axiom of an own term and each obsolete term in it."""
    concepts = context.concepts
    for term, axiom, obsolete in _iter_references(context, context.replacements_of.keys()):
        # Vocabularies equate a deprecated name with its replacement on purpose.
        if concepts.op[axiom] in (Op.EQUIVALENT_CLASSES, Op.EQUIVALENT_PROPERTIES) and (
            obsolete in concepts.operands[axiom]
        ):
            continue
        message = f"An axiom refers to {context.format_reference(obsolete)}, which is obsolete"
        replacement = context.find_replacement(obsolete)
        if replacement is not None:
            message += f" and replaced by {context.format_reference(replacement)}"
        repaired_axiom = None
        # The safety of a repair is verified for subclass and equivalence axioms only.
        if replacement not in (None, term) and concepts.op[axiom] in _CLASS_AXIOMS:
            # Every replaceable term of the axiom is replaced, so that its findings have one repair.
            replacements = {
                each: successor
                for each in concepts.iter_subexpressions(axiom)
                if (successor := context.find_replacement(each)) not in (None, term)
            }
            repaired_axiom = concepts.replace_concepts(axiom, replacements)
        yield build_error(
            context,
            Rule.OBSOLETE_REFERENCE,
            term,
            message + ".",
            [axiom],
            discriminator=f"{concepts.value[obsolete]} {context.format_canonical(axiom)}",
            repair=None if repaired_axiom is None else (axiom, repaired_axiom),
        )


def find_dangling_references(context: OntologyContext) -> tuple[list[Finding], list[str]]:
    """Return the references to undefined ids of the own namespaces, and a note if there are
    such ids but another file may define them.
    """
    references = list(_iter_references(context, _find_undefined_terms(context)))
    if not (count := len({entity for _, _, entity in references})):
        return [], []
    reason = ""
    if _has_missing_module(context.ontology):
        reason = "an import that is not loaded may define them"
    elif count > max(_MAX_UNDEFINED_COUNT, _MAX_UNDEFINED_FRACTION * len(context.terms)):
        reason = "so many suggest that the file is a module; check the file that imports it"
    if reason:
        return [], [f"Undefined ids that are not reported as dangling: {count:,}; {reason}."]
    findings = [
        build_error(
            context,
            Rule.DANGLING_REFERENCE,
            term,
            f"An axiom refers to {context.format_reference(entity)}, which is in a namespace of "
            "this ontology but is not defined in it.",
            [axiom],
            discriminator=context.concepts.value[entity],
        )
        for term, axiom, entity in references
    ]
    return findings, []


def find_duplicate_labels(context: OntologyContext) -> Iterator[Finding]:
    """Yield a finding for each own class that has the label of one with a lower IRI in the
    same namespace.
    """
    is_active = pc.field("own") & ~pc.field("obsolete") & (pc.field("kind") == "class")
    classes = context.ontology.terms.filter(is_active & _HAS_STATED_LABEL)
    classes_by_label = defaultdict(list)
    for iri, label in iter_tuples(classes, "iri", "label"):
        classes_by_label[" ".join(label.split())].append(iri)
    classes_by_key = defaultdict(list)
    for label, iris in classes_by_label.items():
        for iri in iris if len(iris) > 1 else ():
            classes_by_key[_get_namespace(iri), label].append(iri)
    for iris in classes_by_key.values():
        first, *others = (context.concepts.intern_leaf(Op.CLASS, iri) for iri in iris)
        for term in others:
            # Equivalent classes are deliberate aliases, or are reported as an equivalence.
            if not (context.is_subsumed(term, first) and context.is_subsumed(first, term)):
                message = f"This class has the same label as {context.format_reference(first)}."
                finding = build_error(
                    context, Rule.DUPLICATE_LABEL, term, message, (), discriminator=iris[0]
                )
                labels = (
                    f'{context.curie_of[iri]} label "{finding.label}"'
                    for iri in (iris[0], finding.term)
                )
                yield replace(finding, evidence=tuple(labels))


def _iter_references(
    context: OntologyContext, entities: Set[int]
) -> Iterator[tuple[int, int, int]]:
    """Yield each own term with an axiom about it and one of `entities` in that axiom."""
    concepts, table = context.concepts, context.ontology.expressions
    if not entities:
        return
    # Operands precede their parents in the table, so one pass finds all that contain an entity.
    containing = set(entities)
    for row in range(len(table.value_of_leaf), len(table.op)):
        if not containing.isdisjoint(concepts.operands[row]):
            containing.add(row)
    for axiom in sorted(containing.intersection(context.ontology.axioms.tolist())):
        own = [each for each in _list_subjects(context, axiom) if each in context.own_concepts]
        for entity in sorted(set(concepts.iter_subexpressions(axiom)) & entities):
            if (term := next((each for each in own if each not in entities), None)) is not None:
                yield term, axiom, entity


def _list_subjects(context: OntologyContext, axiom: int) -> list[int]:
    """Return the entities that `axiom` is about."""
    concepts = context.concepts
    op, operands = concepts.op[axiom], concepts.operands[axiom]
    is_chain = concepts.op[operands[0]] is Op.CHAIN
    if is_chain or op in (Op.CLASS_ASSERTION, Op.PROPERTY_ASSERTION):
        operands = operands[1:2]
    elif op in (Op.SUB_CLASS_OF, Op.SUB_PROPERTY_OF, Op.DOMAIN, Op.RANGE):
        operands = operands[:1]
    named = [operand for operand in operands if concepts.op[operand] <= LAST_ENTITY]
    return named or [each for operand in operands for each in concepts.iter_subexpressions(operand)]


def _find_undefined_terms(context: OntologyContext) -> set[int]:
    """Return the classes of the own namespaces that no file describes."""
    ontology = context.ontology
    classes = ontology.known_terms.filter((pc.field("kind") == "class") & ~pc.field("obsolete"))
    bare = classes.filter(~_HAS_STATED_LABEL)
    bare = bare.filter(pc.invert(pc.is_in(bare["iri"], ontology.annotations["subject"])))
    if ontology.imported:
        bare = bare.filter(pc.invert(pc.is_in(bare["iri"], ontology.imported.terms["iri"])))
    if not len(bare):
        return set()
    own = classes.filter(pc.field("own"))
    own_counts = Counter(map(_get_namespace, own["iri"].to_pylist()))
    unlabelled_counts = Counter(map(_get_namespace, bare.filter(bare["own"])["iri"].to_pylist()))
    undefined = set()
    for iri, is_own, label in iter_tuples(bare, "iri", "own", "label"):
        entity, namespace = context.concepts.intern_leaf(Op.CLASS, iri), _get_namespace(iri)
        if own_counts[namespace] < _MIN_NAMESPACE_FRACTION * len(own) or context.stated.get(entity):
            continue
        # Editors declare every term that a file mentions. Where ids are opaque and terms have
        # labels, a declaration alone therefore defines nothing.
        is_label_expected = label is None and (
            unlabelled_counts[namespace] <= _MAX_UNLABELLED_FRACTION * own_counts[namespace]
        )
        if is_label_expected or not is_own:
            undefined.add(entity)
    return undefined


def _get_namespace(iri: str) -> str:
    """Return `iri` without its numeric id, as in `…/GO_` and `…/topic_`, or its local name."""
    prefix = iri.rstrip("0123456789")
    return prefix if prefix.endswith("_") else iri[: max(map(iri.rfind, "#/:")) + 1]


def _has_missing_module(ontology: Ontology) -> bool:
    """Return whether an unresolved import may define terms of the own namespaces."""
    return any(
        entry.occurrence_count > sum(bool(_FOREIGN_IMPORT.fullmatch(iri)) for iri in entry.examples)
        for entry in ontology.load_report
        if entry.outcome == "unresolved"
    )
