"""Builds small ontologies. A class's label is its local name, with spaces for underscores."""

import re

from ontoatlas.loaders import load
from ontoatlas.mining.deviations import Rule, find_deviations
from ontoatlas.model.manchester import ManchesterRenderer

BASE = "http://example.org/sketch#"


def format_some(prop, filler):
    return f"ObjectSomeValuesFrom(:{prop} {_format_operand(filler)})"


def format_only(prop, filler):
    return f"ObjectAllValuesFrom(:{prop} {_format_operand(filler)})"


def format_subclass(term, *operands):
    return "\n".join(f"SubClassOf(:{term} {_format_operand(operand)})" for operand in operands)


def format_definition(term, *operands):
    conjuncts = " ".join(map(_format_operand, operands))
    return f"EquivalentClasses(:{term} ObjectIntersectionOf({conjuncts}))"


def format_synonym(term, text):
    return f'AnnotationAssertion(oio:hasExactSynonym :{term} "{text}")'


def _format_operand(operand):
    return operand if re.search("[(:]", operand) else f":{operand}"


def build_ontology(directory, *axioms):
    body = "\n".join(axioms)
    names = sorted(set(re.findall(r"(?<!\w):(\w+)", body)))
    labels = [f'AnnotationAssertion(rdfs:label :{n} "{n.replace("_", " ")}")' for n in names]
    path = directory / "sketch.ofn"
    path.write_text(
        f"Prefix(:=<{BASE}>)\nPrefix(oio:=<http://www.geneontology.org/formats/oboInOwl#>)\n"
        "Prefix(obo:=<http://purl.obolibrary.org/obo/>)\n"
        f"Ontology(<{BASE[:-1]}>\n{body}\n" + "\n".join(labels) + "\n)\n"
    )
    return load(path)


def find_repairs(ontology, **options):
    """Return each finding as its rule and the axioms that it adds, in Manchester syntax."""
    format_axiom = ManchesterRenderer(ontology.name_of)
    findings = find_deviations(ontology, enabled_rules={Rule.UNLIKE_SIBLINGS}, **options)
    return {(f.rule.value, "; ".join(map(format_axiom, f.add)) or f.label) for f in findings}
