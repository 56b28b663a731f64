"""Templates as tables for `robot template`."""

from collections.abc import Iterator, Mapping

from ontoatlas.export.destination import Destination
from ontoatlas.export.robot_table import RobotFormatter, RobotTable
from ontoatlas.export.template_files import TemplateFormatter, write_templates
from ontoatlas.export.term_drafts import NewTerm, find_definition_property
from ontoatlas.mining.templates.template import Template
from ontoatlas.model.expression import Expression, make_leaf
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import Corpus


def write_robot(corpus: Corpus, destination: Destination) -> None:
    write_templates(corpus, destination, "robot", create_robot_formatter)


def create_robot_formatter(ontology: Ontology) -> TemplateFormatter:
    names = RobotFormatter(ontology)

    def format_template(template: Template, stem: str) -> dict[str, str]:
        return {f"{stem}.tsv": _build_table(template, ontology, names).to_tsv()}

    return format_template


def format_table_with_term(
    ontology: Ontology, template: Template, term: NewTerm, filler_of: Mapping[str, str]
) -> str:
    """Return the table of `template`, with the new `term` as its last row."""
    names = RobotFormatter(ontology)
    table = _build_table(template, ontology, names)
    names.label_of[term.iri] = term.label
    fillers = {
        variable.name: make_leaf(variable.op, filler_of[variable.name])
        for variable in template.variables
    }
    table.add_axioms(term.iri, [*template.axioms, *term.axioms[len(template.axioms) :]], fillers)
    if term.definition:
        table.annotate_last_row("Definition", find_definition_property(ontology), term.definition)
    return table.to_tsv()


def _build_table(template: Template, ontology: Ontology, names: RobotFormatter) -> RobotTable:
    table = RobotTable(names)
    for term, fillers in _iterate_bindings(template, ontology):
        table.add_axioms(term, template.axioms, fillers)
    return table


def _iterate_bindings(
    template: Template, ontology: Ontology
) -> Iterator[tuple[str, dict[str, Expression]]]:
    """Yield the IRI of each term of `template`, with the filler of each variable."""
    values = ontology.expressions.get_leaf_values
    columns = [values(column).to_pylist() for column in (template.terms, *template.fillers.T)]
    for term, *fillers in zip(*columns, strict=True):
        pairs = zip(template.variables, fillers, strict=True)
        yield term, {variable.name: make_leaf(variable.op, iri) for variable, iri in pairs}
