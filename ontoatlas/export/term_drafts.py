"""Formats a new term as an OBO stanza, as axioms in functional syntax, or as a DOSDP row."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pyarrow.compute as pc

from ontoatlas.arrays.arrow import to_lookup_dict
from ontoatlas.export.delimited import format_tsv
from ontoatlas.export.dosdp import format_dosdp_cell, to_dosdp_id
from ontoatlas.mining.templates.template import Template
from ontoatlas.model.errors import AtlasError
from ontoatlas.model.expression import Expression, Op, encode_literal, make_leaf
from ontoatlas.model.functional import to_functional_syntax
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.tables import LabelRank
from ontoatlas.model.vocabulary import OBO, RDFS, SKOS

_DEFINITION_PROPERTIES = (OBO + "IAO_0000115", SKOS + "definition", RDFS + "comment")
_OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
_OBO_TAG_ORDER = ("is_a", "intersection_of", "relationship")


@dataclass(frozen=True)
class NewTerm:
    iri: str
    label: str
    definition: str
    """The text definition; may be empty."""
    axioms: Sequence[Expression]
    """Subclass and equivalence axioms whose first operand is the term."""


def format_obo_stanza(term: NewTerm, ontology: Ontology, get_name: Callable[[str], str]) -> str:
    """Return the `[Term]` stanza, or raise `AtlasError` if OBO cannot express an axiom."""
    is_shorthand = pc.field("property") == _OBO_IN_OWL + "shorthand"
    id_of = to_lookup_dict(ontology.annotations.filter(is_shorthand), "subject", "value")
    if ontology.syntax == "OBO":
        id_of = to_lookup_dict(ontology.terms, "iri", "curie") | id_of

    def format_id(iri: str) -> str:
        local_id = iri.rpartition("#")[2] if iri.startswith(OBO) and "#" in iri else None
        is_local = local_id and ontology.syntax == "OBO"
        return str(local_id if is_local else id_of.get(iri) or to_dosdp_id(iri))

    clauses = []
    for op, (_, value), _ in term.axioms:
        is_definition = op is Op.EQUIVALENT_CLASSES
        operands = value.operands if value.op is Op.AND else [value]
        for operand in operands:
            iris = list(operand.iter_entities())
            is_restriction = operand.op is Op.SOME and operand.operands[1].op is Op.CLASS
            if not (is_restriction or operand.op is Op.CLASS) or (
                is_definition and len(operands) < 2
            ):
                raise AtlasError("an OBO stanza cannot express these axioms; use the syntax `ofn`")
            tag = "intersection_of" if is_definition else "relationship" if iris[1:] else "is_a"
            ids, name = " ".join(map(format_id, iris)), " ".join(get_name(iris[-1]).split())
            has_label = name not in (iris[-1], format_id(iris[-1]))
            line = f"{tag}: {ids} ! {name}" if has_label else f"{tag}: {ids}"
            clauses.append((_OBO_TAG_ORDER.index(tag), len(iris), line))
    lines = ["[Term]", f"id: {format_id(term.iri)}", f"name: {_escape_obo(term.label, '!{')}"]
    if namespace := _find_parent_namespace(term, ontology):
        lines.append(f"namespace: {namespace}")
    if term.definition:
        lines.append(f'def: "{_escape_obo(term.definition, '"')}" []')
    return "\n".join([*lines, *(line for _, _, line in sorted(clauses))]) + "\n"


def format_functional_axioms(term: NewTerm, ontology: Ontology) -> str:
    """Return the declaration, annotations and axioms. Full IRIs are valid with any prefixes."""
    annotations = {find_definition_property(ontology): term.definition, RDFS + "label": term.label}
    language = _find_label_language(ontology)
    lines = [f"Declaration(Class(<{term.iri}>))"]
    for iri, text in annotations.items():
        if text:
            literal = to_functional_syntax(make_leaf(Op.LITERAL, encode_literal(text, language)))
            lines.append(f"AnnotationAssertion(<{iri}> <{term.iri}> {literal})")
    return "\n".join([*lines, *map(to_functional_syntax, term.axioms)]) + "\n"


def find_definition_property(ontology: Ontology) -> str:
    """Return the IRI of the annotation property that `ontology` uses for text definitions."""
    used = set(ontology.annotations["property"].unique().to_pylist())
    return next(filter(used.__contains__, _DEFINITION_PROPERTIES), _DEFINITION_PROPERTIES[0])


def format_dosdp_row(
    term: NewTerm, template: Template, filler_of: Mapping[str, str], get_name: Callable[[str], str]
) -> str:
    """Return a header and one row, with the columns of the exported table of `template`."""
    row = {
        "defined_class": to_dosdp_id(term.iri),
        "defined_class_name": format_dosdp_cell(term.label),
    }
    for variable in template.variable_names:
        row[variable] = to_dosdp_id(filler_of[variable])
        row[f"{variable}_label"] = format_dosdp_cell(get_name(filler_of[variable]))
    if template.definition:
        row["defined_class_definition"] = format_dosdp_cell(term.definition)
    return format_tsv([row], list(row))


def _escape_obo(text: str, special_characters: str) -> str:
    return re.sub(rf"[\\{special_characters}]", r"\\\g<0>", text)


def _find_parent_namespace(term: NewTerm, ontology: Ontology) -> str | None:
    """Return the OBO namespace of the first named parent of `term` that has one."""
    sides = (axiom.operands[1] for axiom in term.axioms)
    conjuncts = (
        each for side in sides for each in (side.operands if side.op is Op.AND else [side])
    )
    parents = [each.value for each in conjuncts if each.op is Op.CLASS]
    rows = ontology.annotations.filter(pc.field("property") == _OBO_IN_OWL + "hasOBONamespace")
    namespace_of = to_lookup_dict(rows, "subject", "value")
    return next(filter(None, map(namespace_of.get, parents)), None)


def _find_label_language(ontology: Ontology) -> str:
    """Return the most frequent language tag of the labels in the loaded language, or in none."""
    preferred = ontology.terms.filter(pc.field("label_rank") <= LabelRank.NO_LANGUAGE.value)
    labels = ontology.annotations.filter(
        (pc.field("property") == RDFS + "label")
        & pc.field("value").isin(preferred["label"].drop_null().combine_chunks())
    )
    counts = labels["language"].value_counts().to_pylist()
    return str(max(counts, key=lambda row: row["counts"])["values"]) if counts else ""
