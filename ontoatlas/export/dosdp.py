"""Templates as Dead Simple OWL Design Patterns: a YAML pattern and a table of its terms."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import yaml

from ontoatlas.arrays.indexing import Ints
from ontoatlas.export.delimited import format_cell_text, format_tsv
from ontoatlas.export.destination import Destination
from ontoatlas.export.template_files import TemplateFormatter, write_templates
from ontoatlas.mining.templates.tables import select_example_terms
from ontoatlas.mining.templates.template import Template, Variable
from ontoatlas.mining.templates.term_lookup import TermLookup
from ontoatlas.mining.templates.text_templates import Segments
from ontoatlas.model.expression import Expression, Op, make_leaf
from ontoatlas.model.manchester import ManchesterRenderer
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import Corpus
from ontoatlas.model.vocabulary import OBO, THING, get_built_in_curie

# DOSDP has no dictionary of individuals; dosdp-tools looks them up among the classes.
_DICTIONARY_OF = {
    Op.CLASS: "classes",
    Op.INDIVIDUAL: "classes",
    Op.OBJECT_PROPERTY: "relations",
    Op.DATA_PROPERTY: "dataProperties",
}
_OBO_TERM = re.compile(re.escape(OBO) + r"(?!http|urn_)([A-Z][A-Za-z]*)_(\w+)")


def write_dosdp(corpus: Corpus, destination: Destination) -> None:
    write_templates(corpus, destination, "dosdp", create_dosdp_formatter, ("label", "definition"))


def create_dosdp_formatter(ontology: Ontology) -> TemplateFormatter:
    term_lookup = TermLookup(ontology)

    def format_template(template: Template, stem: str) -> dict[str, str]:
        pattern = _build_pattern(template, stem, ontology)
        return {
            f"{stem}.yaml": yaml.dump(
                pattern, None, _Dumper, sort_keys=False, allow_unicode=True, width=1000
            ),
            f"{stem}.tsv": _format_table(template, term_lookup),
        }

    return format_template


def to_dosdp_id(iri: str) -> str:
    """Return a CURIE if `--obo-prefixes` expands it to exactly `iri`; otherwise `iri`."""
    if term := _OBO_TERM.fullmatch(iri):
        return f"{term[1]}:{term[2]}"
    return get_built_in_curie(iri) or iri


class _Dumper(yaml.SafeDumper):
    """Double-quotes text, so that DOSDP's single quotes need no escape and every YAML version reads
    it as a string.
    """

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, str) and not re.fullmatch(r"[A-Za-z][\w :/#.-]+", data):
            return self.represent_scalar("tag:yaml.org,2002:str", data, style='"')
        return super().represent_data(data)


class _PrintfFormatter(ManchesterRenderer):
    """Formats expressions as printf text, and records their entities and variables."""

    def __init__(self, ontology: Ontology) -> None:
        super().__init__({})
        self._label_of = ontology.name_of
        self._iri_of: dict[str, str] = {}
        self._variables: list[str] = []
        self.dictionaries: dict[str, dict[str, str]] = {"classes": {}, "relations": {}}

    def to_printf(self, expression: Expression) -> dict[str, Any]:
        self._variables = []
        return {"text": self(expression), "vars": self._variables}

    def __call__(self, expression: Expression) -> str:
        op, operands, value = expression
        if op == Op.VARIABLE:
            self._variables.append(value)
            return "%s"
        if op in _DICTIONARY_OF:
            key = self._allocate_key(value, is_unquoted=op == Op.DATA_PROPERTY)
            self.dictionaries.setdefault(_DICTIONARY_OF[op], {})[key] = to_dosdp_id(value)
            # `dosdp validate` takes any quoted name for a class or an object property.
            return key if op == Op.DATA_PROPERTY else f"'{key}'"
        text = super().__call__(expression)
        return text if operands else text.replace("%", "%%")

    def _allocate_key(self, iri: str, is_unquoted: bool) -> str:
        """Return a unique dictionary key for `iri`: its label, without the characters that DOSDP
        reads as a quote, a format, a variable or a CURIE.
        """
        label = "thing" if iri == THING else self._label_of.get(iri, "")
        name = " ".join(re.sub(r"[^\w ,()/+-]", "", label.replace(":", "_")).split())
        name = name if name and not name.startswith("http") else f"the {name}".strip()
        if is_unquoted:
            name = re.sub(r"\W+", "_", name) + ("" if re.search(r"\W|_|[A-Z]", name) else "_value")
        key, number = name, 1
        while self._iri_of.setdefault(key, iri) != iri:
            key = f"{name}_{(number := number + 1)}"
        return key


def _build_pattern(template: Template, stem: str, ontology: Ontology) -> dict[str, Any]:
    formatter, names = _PrintfFormatter(ontology), template.variable_names
    axioms = [formatter.to_printf(axiom.operands[1]) for axiom in template.axioms]
    ranges = {variable.name: _format_range(variable, formatter) for variable in template.variables}
    pattern: dict[str, Any] = {
        "pattern_name": stem,
        # dosdp-tools' `docs` and `prototype` require it. `rdf` exports the template with this IRI.
        "pattern_iri": f"urn:ontoatlas:Template:{quote(template.id)}",
        "description": _describe_template(template, ontology),
        "examples": select_example_terms(template, ontology),
        **formatter.dictionaries,
        "vars": ranges,
        "name": _to_printf(
            template.name.segments if template.name else _build_default_name(template, ontology),
            names,
        ),
    }
    if template.definition:
        pattern["def"] = _to_printf(template.definition.segments, names)
    if template.kind == "definition":
        pattern["equivalentTo"] = axioms.pop(0)
    if axioms:
        pattern["logical_axioms"] = [{"axiom_type": "subClassOf", **axiom} for axiom in axioms]
    return pattern


def _format_range(variable: Variable, formatter: _PrintfFormatter) -> str:
    return " and ".join(
        formatter(make_leaf(Op.CLASS, iri)) for iri in variable.range.classes or [THING]
    )


def _describe_template(template: Template, ontology: Ontology) -> str:
    sentences = [f"Followed by {template.support} terms of {ontology.id}."]
    sentences += [
        f"The fillers of {variable.name} are {variable.range.text}."
        for variable in template.variables
        if variable.range.text and not variable.range.classes
    ]
    if template.name:
        sentences.append(
            f"The name template fits {template.name.match_fraction:.0%} of their labels."
        )
    else:
        sentences.append("Their labels share no wording, so the name template is a suggestion.")
    if template.parent_id:
        sentences.append("A more general pattern has these terms too: keep one of the two.")
    return " ".join(sentences)


def _build_default_name(template: Template, ontology: Ontology) -> Segments:
    """Return a name template of the fillers followed by the genus."""
    first = template.axioms[0].operands[1]
    conjuncts = first.operands if first.op == Op.AND else [first]
    genera = [ontology.name_of[conjunct.value] for conjunct in conjuncts if conjunct.op == Op.CLASS]
    words = [*range(len(template.variables)), *genera[:1]] or [template.label]
    return tuple(piece for word in words for piece in (" ", word))[1:]


def _to_printf(pieces: Segments, names: Sequence[str]) -> dict[str, Any]:
    return {
        "text": "".join(
            "%s" if isinstance(piece, int) else piece.replace("%", "%%") for piece in pieces
        ),
        "vars": [names[piece] for piece in pieces if isinstance(piece, int)],
    }


def _format_table(template: Template, term_lookup: TermLookup) -> str:
    """Return the TSV of `template`'s terms.

    It includes their labels and definitions, which override the text templates, so that adopting
    the pattern renames no term.
    """
    ontology, terms = term_lookup.ontology, template.terms
    values = ontology.expressions.get_leaf_values
    columns = {
        "defined_class": list(map(to_dosdp_id, values(terms).to_pylist())),
        "defined_class_name": _format_labels(terms, term_lookup),
    }
    for name, fillers in zip(template.variable_names, template.fillers.T, strict=True):
        columns[name] = list(map(to_dosdp_id, values(fillers).to_pylist()))
        columns[f"{name}_label"] = _format_labels(fillers, term_lookup)
    if template.definition:
        texts = term_lookup.get_column("definition", terms).to_pylist()
        columns["defined_class_definition"] = list(map(format_dosdp_cell, texts))
    rows = (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))
    return format_tsv(rows, list(columns))


def _format_labels(leaves: Ints, term_lookup: TermLookup) -> list[str]:
    return list(map(format_dosdp_cell, term_lookup.get_column("label", leaves).to_pylist()))


def format_dosdp_cell(text: str | None) -> str:
    """Return `text` as a cell. dosdp-tools' TSV parser reads a backslash as an escape character."""
    return format_cell_text(text).replace("\\", "\\\\")
