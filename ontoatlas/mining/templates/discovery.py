"""Finds the templates of one ontology."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ontoatlas.arrays.indexing import Ints
from ontoatlas.lexicon.stemmer import stem_word
from ontoatlas.lexicon.tokenizer import extract_content_words
from ontoatlas.mining.naming import make_unique_name
from ontoatlas.mining.sampling import sample_evenly
from ontoatlas.mining.templates.naming import (
    build_template_label,
    choose_variable_name,
    disambiguate_names,
    find_enclosing_property,
)
from ontoatlas.mining.templates.partitioning import DOMINANT_FRACTION
from ontoatlas.mining.templates.ranges import to_identifier
from ontoatlas.mining.templates.shapes import MIN_TERMS, Shape, ShapeFinder
from ontoatlas.mining.templates.splitting import RowSubset, ShapeSplitter, find_variable_slots
from ontoatlas.mining.templates.template import DEFINED, Template, Variable
from ontoatlas.mining.templates.term_lookup import TermLookup
from ontoatlas.mining.templates.text_templates import (
    TextSample,
    TextTemplate,
    compute_match_fraction,
    learn_text_template,
    match_text_template,
)
from ontoatlas.model.expression import Expression, Op, make_leaf
from ontoatlas.model.functional import to_functional_syntax
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.results import make_node_id

_TEXT_SAMPLE_SIZE = 100
_MIN_NAME_MATCH_FRACTION = 0.5
_MIN_USUAL_AXIOM_FRACTION = 0.6
_MIN_SPECIALISATION_FRACTION = 0.2


def find_templates(ontology: Ontology, shapes: ShapeFinder | None = None) -> list[Template]:
    """Return the templates with at least `MIN_TERMS` own terms: definitions, then frames, by
    support.
    """
    shapes, term_lookup = shapes or ShapeFinder(ontology), TermLookup(ontology)
    templates: list[Template] = []
    for shape in (*shapes.iter_definition_shapes(), *shapes.iter_frame_shapes()):
        template_of: dict[RowSubset | None, Template] = {}
        for subset in ShapeSplitter(shape, term_lookup).iter_subsets():
            general = template_of.get(subset.parent)
            template = _build_template(
                shape, subset.rows, general.id if general else None, term_lookup
            )
            template_of[subset] = (
                template if not general or _is_more_informative(template, general) else general
            )
        templates += dict.fromkeys(template_of.values())
    templates.sort(key=lambda template: (template.kind, -template.support, template.id))
    return list(_make_labels_unique(templates, ontology))


def _is_more_informative(specific: Template, general: Template) -> bool:
    """Return whether `specific` adds a constant, range, axiom or name template to `general`.

    It also does if `general` has a variable with no range. If `general` is itself a specialisation,
    a small `specific` with as many variables is noise.
    """
    is_small = specific.support < _MIN_SPECIALISATION_FRACTION * general.support
    if general.parent_id and is_small and len(specific.variables) == len(general.variables):
        return False

    def get_signature(template: Template) -> tuple[object, ...]:
        ranges = [v.range.classes for v in template.variables]
        name = (
            template.name
            if template.name and template.name.match_fraction >= DOMINANT_FRACTION
            else None
        )
        return len(template.axioms), ranges, name and name.segments

    has_ranges = all(variable.range.classes for variable in general.variables)
    return not has_ranges or get_signature(specific) != get_signature(general)


def _build_template(
    shape: Shape, rows: Ints, parent_id: str | None, term_lookup: TermLookup
) -> Template:
    terms, table = shape.terms[rows], shape.fillers[rows]
    first_slot = find_variable_slots(table)
    slots = sorted(set(first_slot.values()))
    fillers = table[:, slots]
    name, definition, mentions = _learn_text_templates(terms, fillers, term_lookup)

    variables = _build_variables(shape, slots, fillers, mentions, term_lookup)
    names = [variable.name for variable in variables]

    def fill_slot(node: Expression) -> Expression:
        if node.op != Op.VARIABLE:
            return node
        if (slot := int(node.value)) in first_slot:
            return make_leaf(Op.VARIABLE, names[slots.index(first_slot[slot])])
        return term_lookup.get_leaf(table[0, slot])

    expressions = sorted(
        expression.replace_leaves(fill_slot).to_canonical() for expression in shape.expressions
    )
    axioms = [Expression(shape.op, (DEFINED, expression)) for expression in expressions]
    common_axioms = (
        _find_common_superclass_axioms(terms, fillers, names, term_lookup)
        if shape.op == Op.EQUIVALENT_CLASSES
        else []
    )
    # The first row distinguishes the ids of templates that have the same text.
    first_row = term_lookup.get_iris(np.append(terms[0], table[0]))
    # A common superclass with no variable may be a coincidence, so it is never required.
    required_axioms = [
        a for a, count in common_axioms if count == len(terms) and _has_variable(a.operands[1])
    ]
    content = [
        *map(to_functional_syntax, axioms),
        *(v.range.text for v in variables),
        parent_id or "",
    ]
    return Template(
        id=make_node_id(term_lookup.ontology.id, "template", *content, *first_row),
        label=build_template_label(expressions, names, name, term_lookup.ontology.name_of),
        axioms=(*axioms, *required_axioms),
        usual_axioms=tuple(axiom for axiom, _ in common_axioms if axiom not in required_axioms),
        variables=tuple(variables),
        terms=terms,
        fillers=fillers,
        support=len(np.unique(terms)),
        name=name,
        definition=definition,
        parent_id=parent_id,
    )


def _build_variables(
    shape: Shape,
    slots: list[int],
    fillers: Ints,
    mentions: list[list[str]],
    term_lookup: TermLookup,
) -> list[Variable]:
    ranges = [
        term_lookup.ranges.infer_range(term_lookup.get_iris(np.unique(column)))
        for column in fillers.T
    ]
    properties = [
        find_enclosing_property(shape.expressions, make_leaf(Op.VARIABLE, str(slot)))
        for slot in slots
    ]
    roles = list(map(term_lookup.ranges.get_label, properties))
    names = disambiguate_names(
        list(map(choose_variable_name, ranges, mentions, roles, strict=True)), roles
    )
    return list(
        map(
            Variable,
            names,
            [term_lookup.get_leaf(row).op for row in fillers[0]],
            ranges,
            strict=True,
        )
    )


def _learn_text_templates(
    terms: Ints, fillers: Ints, term_lookup: TermLookup
) -> tuple[TextTemplate | None, TextTemplate | None, list[list[str]]]:
    """Return the name and definition templates of `terms`, and the label text of each variable."""
    rows, variables = (
        np.asarray(sample_evenly(range(len(terms)), _TEXT_SAMPLE_SIZE)),
        fillers.shape[1],
    )
    labels = term_lookup.build_samples(term_lookup.get_labels(terms[rows]), fillers[rows])
    name = learn_text_template([sample for sample in labels if sample.text], variables)
    mentions = [
        (name and match_text_template(name.segments, sample.text)) or {} for sample in labels
    ]
    texts = term_lookup.get_column("definition", terms[rows]).to_pylist()
    definitions = [
        TextSample(
            " ".join(text.replace("\0", " ").split()),
            {
                number: [*filler_names, mention.get(number, "")]
                for number, filler_names in sample.names.items()
            },
        )
        for text, sample, mention in zip(texts, labels, mentions, strict=True)
        if text
    ]
    by_variable = [[mention[n] for mention in mentions if n in mention] for n in range(variables)]
    definition = learn_text_template(definitions, variables)
    if definition and not compute_match_fraction(definition.segments, definitions):
        definition = None
    return _validate_name(name, labels), definition, by_variable


def _validate_name(name: TextTemplate | None, labels: Sequence[TextSample]) -> TextTemplate | None:
    """Return `name` with the fraction of `labels` that it generates, or None if that is too low."""
    if name is None:
        return None
    fraction = compute_match_fraction(name.segments, [sample for sample in labels if sample.text])
    return TextTemplate(name.segments, fraction) if fraction >= _MIN_NAME_MATCH_FRACTION else None


def _find_common_superclass_axioms(
    terms: Ints, fillers: Ints, names: Sequence[str], term_lookup: TermLookup
) -> list[tuple[Expression, int]]:
    """Return the subclass axioms that most `terms` have over their `fillers`, with term counts."""
    variables = [make_leaf(Op.VARIABLE, name) for name in names]

    def count_superclasses(rows: Sequence[int]) -> Counter[Expression]:
        counts: Counter[Expression] = Counter()
        for row in rows:
            variable_of = dict(zip(fillers[row].tolist(), variables, strict=True))
            stated = term_lookup.non_restated_superclasses[terms[row]].tolist()
            counts.update(
                {
                    term_lookup.build_tree(superclass, variable_of).to_canonical()
                    for superclass in stated
                }
            )
        return counts

    # Most templates have no such axiom, which a small sample is enough to detect.
    rows = range(len(terms))
    if max(count_superclasses(sample_evenly(rows, 8)).values(), default=0) < 3:
        return []
    return [
        (Expression(Op.SUB_CLASS_OF, (DEFINED, expression)), count)
        for expression, count in sorted(
            count_superclasses(rows).items(), key=lambda p: (-p[1], p[0])
        )
        if count
        >= max(
            MIN_TERMS,
            len(terms)
            * (_MIN_USUAL_AXIOM_FRACTION if _has_variable(expression) else DOMINANT_FRACTION),
        )
    ]


def _has_variable(expression: Expression) -> bool:
    return any(node.op == Op.VARIABLE for node in expression.iter_nodes())


def _make_labels_unique(templates: Sequence[Template], ontology: Ontology) -> Iterator[Template]:
    """Yield `templates` with unique labels, by appending distinguishing words to duplicates."""
    stems_of_label: dict[str, set[str]] = {}
    taken: set[str] = set()
    for template in templates:
        names = [
            ontology.name_of.get(iri, "") for a in template.axioms for iri in a.iter_entities()
        ]
        text = " ".join([template.name.fixed_text if template.name else "", *names])
        word_of: dict[str, str] = {}
        for word in extract_content_words(text):
            word_of.setdefault(stem_word(word), word)
        first_stems = stems_of_label.setdefault(template.label, set(word_of))
        new_words = [word for word_stem, word in word_of.items() if word_stem not in first_stems]
        label = "_".join(filter(None, [template.label, to_identifier(" ".join(new_words), 2)]))
        taken.add(label := make_unique_name(label[:90], taken))
        yield replace(template, label=label)
