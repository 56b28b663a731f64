"""Extracts the names, references and structure of one ontology for the matcher."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoatlas.arrays.arrow import group_values_by_key
from ontoatlas.arrays.indexing import Mask
from ontoatlas.mining.alignment.definitions import DefinitionVectors
from ontoatlas.mining.alignment.identifiers import IdentifierIndex
from ontoatlas.mining.alignment.name_extraction import Name, detect_languages, extract_names
from ontoatlas.mining.alignment.name_table import NameTable
from ontoatlas.mining.alignment.structure import Structure, extract_structure
from ontoatlas.model.decisions import EQUIVALENCES
from ontoatlas.model.expression import LAST_ENTITY, Op
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.vocabulary import is_built_in

PROPERTY_KINDS = ("object_property", "data_property")
_KINDS = ("class", "concept", *PROPERTY_KINDS)


@dataclass(frozen=True, eq=False)
class OntologyProfile:
    """The matcher's input. A term's index is its row; only described terms have names.

    It caches all that depends on one ontology, for reuse in each pair of ontologies.
    """

    id: str
    terms: pa.Table
    names: list[Name]
    """Sorted by term, with each term's label first."""
    references: list[tuple[int, str]]
    """Pairs of a term and an identifier that it cross-references or is equivalent to."""
    structure: Structure
    languages: frozenset[str]

    @cached_property
    def iris(self) -> list[str]:
        iris: list[str] = self.terms["iri"].to_pylist()
        return iris

    @cached_property
    def identifier_index(self) -> IdentifierIndex:
        return IdentifierIndex(self.terms, self.references)

    @cached_property
    def name_table(self) -> NameTable:
        return NameTable(self.names)

    @cached_property
    def definition_vectors(self) -> DefinitionVectors:
        return DefinitionVectors(self.terms)


def select_matchable_terms(ontology: Ontology, individuals: bool = True) -> pa.Table:
    """Return the current terms of `ontology`, with a further column `described`."""
    kinds = (*_KINDS, "individual") if individuals else _KINDS
    terms = ontology.known_terms.filter(pc.field("kind").isin(kinds) & ~pc.field("obsolete"))
    terms = terms.filter(np.array([not is_built_in(iri) for iri in terms["iri"].to_pylist()], bool))
    return terms.append_column("described", pa.array(_build_described_mask(ontology, terms)))


def _build_described_mask(ontology: Ontology, terms: pa.Table) -> Mask:
    """Return whether each of `terms` is own, or has an annotation or a parent in `ontology` and
    no description in an import or another ontology of the atlas.
    """
    annotated, classified, imported = (
        np.asarray(pc.is_in(terms["iri"], iris.combine_chunks()), bool)
        for iris in (
            ontology.annotations["subject"],
            ontology.parents["child"],
            ontology.import_context.terms["iri"],
        )
    )
    is_described: Mask = np.asarray(terms["own"], bool) | ((annotated | classified) & ~imported)
    return is_described


def build_profile(ontology: Ontology, individuals: bool = True) -> OntologyProfile:
    terms = select_matchable_terms(ontology, individuals)
    iris = terms["iri"].to_pylist()
    described = np.flatnonzero(terms["described"]).tolist()
    xrefs, equivalents = terms["xrefs"].to_pylist(), _find_stated_equivalents(ontology)
    references = [
        (term, reference)
        for term in described
        for reference in (*xrefs[term], *equivalents.get(iris[term], ()))
    ]
    names, structure = extract_names(terms, described), extract_structure(ontology, terms["iri"])
    return OntologyProfile(
        ontology.id, terms, names, references, structure, detect_languages(ontology, terms, names)
    )


def _find_stated_equivalents(ontology: Ontology) -> defaultdict[str, list[str]]:
    equivalents, table = (
        _group_annotation_values(ontology, list(EQUIVALENCES)),
        ontology.expressions,
    )
    axioms = ontology.select_axioms(Op.EQUIVALENT_CLASSES, Op.EQUIVALENT_PROPERTIES)
    axioms = axioms[table.arity[axioms] > 1]
    axioms = axioms[table.op[table.get_operand(axioms, 1)] <= LAST_ENTITY]
    first, second = (
        table.get_leaf_values(table.get_operand(axioms, position)).to_pylist()
        for position in (0, 1)
    )
    for left, right in zip(first + second, second + first, strict=True):
        equivalents[left].append(right)
    return equivalents


def _group_annotation_values(
    ontology: Ontology, properties: list[str]
) -> defaultdict[str, list[str]]:
    annotations = ontology.annotations
    stated = annotations.filter(pc.is_in(annotations["property"], pa.array(properties)))
    return group_values_by_key(stated, "subject", "value")
