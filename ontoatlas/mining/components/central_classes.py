"""What one ontology states about its classes that the corpus step needs to compare concepts."""

import math
from collections import Counter
from functools import cache
from itertools import chain, pairwise

import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import build_arrow_table, iter_tuples
from ontoatlas.mining.components.community import Member
from ontoatlas.mining.components.concepts import is_generic_label
from ontoatlas.mining.components.signature import Signature
from ontoatlas.mining.components.table_schemas import CENTRES, CLASS_NAMES, EQUIVALENT_NAMES
from ontoatlas.model.expression import Op
from ontoatlas.model.hierarchy import find_reachable
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import Tables
from ontoatlas.model.vocabulary import SKOS, is_built_in

MIN_TOP_LEVEL_DESCENDANTS = 20
MAX_CENTRE_USES = 5
"""A property central to more communities, like "part of", is replaced by one of their classes."""
MAX_SAMPLED_CLASSES = 1_000
MAX_CLASS_NAME_WORDS = 3


def build_centre_table(
    ontology: Ontology, signature: Signature, members_of: dict[str, list[Member]]
) -> pa.Table:
    """Return each community's central term at distance 0, and its ancestors.

    A class is top-level if its label is generic or missing, or if it subsumes too many classes.
    """
    hierarchy, label_of = signature.hierarchy, signature.label_of
    top_level = _find_dominant_classes(signature)
    get_parents = cache(hierarchy.parents_of.get_neighbours)
    centre_of = {key: _select_centre(members, label_of) for key, members in members_of.items()}
    use_counts = Counter(centre_of.values())
    for key, centre in centre_of.items():
        if use_counts[centre] > MAX_CENTRE_USES:
            classes = (m.iri for m in members_of[key] if m.iri in signature.classes)
            centre_of[key] = next(filter(label_of.__contains__, classes), centre)
    terms = ontology.known_terms.filter(pc.field("iri").isin(list(centre_of.values())))
    definition_of = {
        iri: definition or comment
        for iri, definition, comment in iter_tuples(terms, "iri", "definition", "comment")
    }
    rows = []
    for key, centre in centre_of.items():
        is_class = centre in signature.classes
        for iri, distance in find_reachable([centre], get_parents).items():
            if not (distance and is_built_in(iri)):
                name = ontology.name_of.get(iri, iri)
                is_top_level = iri in top_level or iri not in label_of or is_generic_label(name)
                definition = None if distance else definition_of.get(iri)
                rows.append((key, iri, name, distance, is_class, is_top_level, definition))
    return build_arrow_table(rows, CENTRES)


def _select_centre(members: list[Member], label_of: dict[str, str]) -> str:
    """Return the first of `members` with a label. A specific class displaces a generic."""
    labelled = [member for member in members if member.iri in label_of] or members
    min_weight = labelled[0].weight / 2
    classes = [m.iri for m in labelled if m.role == "class" and m.weight >= min_weight]
    specific = (iri for iri in classes if not is_generic_label(label_of.get(iri, iri)))
    return next(specific, labelled[0].iri)


def _find_dominant_classes(signature: Signature) -> set[str]:
    """Return the classes that subsume half of all classes, and roots that subsume a third."""
    hierarchy, classes = signature.hierarchy, signature.classes - signature.obsolete
    sample = sorted(classes)[:: math.ceil(len(classes) / MAX_SAMPLED_CLASSES) or 1]
    counts = Counter(chain.from_iterable(map(hierarchy.get_ancestors, sample)))
    return {
        iri
        for iri, count in counts.items()
        if count > MIN_TOP_LEVEL_DESCENDANTS
        and count > len(sample) / (2 if iri in hierarchy.parents_of else 3)
    }


def build_class_name_tables(ontology: Ontology, signature: Signature) -> Tables:
    """Return the classes with short labels, and the labels of equivalent classes.

    An external class is included if an own term is directly related to it.
    """
    label_of, own = signature.label_of, signature.own
    equivalences = [
        (first.value, second.value)
        for _, operands, _ in ontology.get_axiom_trees(Op.EQUIVALENT_CLASSES)
        for first, second in pairwise(operands)
        if first.op == second.op == Op.CLASS
    ]
    matches = ontology.annotations.filter(pc.field("property") == SKOS + "exactMatch")
    equivalences += iter_tuples(matches, "subject", "value")
    get_children = signature.hierarchy.children_of.get_neighbours
    is_short = pc.count_substring(pc.field("label"), " ") < MAX_CLASS_NAME_WORDS
    terms = ontology.terms.filter(is_short & ~pc.field("obsolete"))
    names = [
        (ontology.id, iri, label, iri in own, definition or comment or "")
        for iri, label, definition, comment in iter_tuples(
            terms, "iri", "label", "definition", "comment"
        )
        if iri in signature.classes and (iri in own or not own.isdisjoint(get_children(iri)))
    ]
    equivalent_names = [
        (ontology.id, label_of[first], label_of[second])
        for first, second in equivalences
        if all(iri in signature.classes and iri in label_of for iri in (first, second))
    ]
    return {
        "class_names": build_arrow_table(names, CLASS_NAMES),
        "equivalent_names": build_arrow_table(equivalent_names, EQUIVALENT_NAMES),
    }
