"""Class axioms as a table that `robot template` expands, with no input ontology or prefixes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

import pyarrow.compute as pc

from ontoatlas.arrays.arrow import iter_tuples, to_lookup_dict
from ontoatlas.export.delimited import format_cell_text, format_tsv
from ontoatlas.model.expression import LOGICAL_PROPERTIES, Expression, Op, make_leaf
from ontoatlas.model.manchester import ManchesterRenderer
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.tables import LabelRank
from ontoatlas.model.vocabulary import BUILT_IN, OBO

_TYPE_OF = {
    Op.OBJECT_PROPERTY: "object property",
    Op.DATA_PROPERTY: "data property",
    Op.CLASS: "class",
    Op.INDIVIDUAL: "individual",
    Op.DATATYPE: "datatype",
}
_COLUMN_OF = {
    Op.EQUIVALENT_CLASSES: ("EC", "equivalent to"),
    Op.SUB_CLASS_OF: ("SC", "subclass of"),
    Op.DISJOINT_CLASSES: ("DC", "disjoint with"),
}
_UNQUOTED_ID = re.compile(r"[\w:/.-]+")
_FIXED_COLUMNS = {"ID": "ID", "Label": "LABEL", "Type": "TYPE"}


class RobotFormatter(ManchesterRenderer):
    """Formats Manchester syntax for ROBOT: a property by label if unambiguous, else by id."""

    def __init__(self, ontology: Ontology, *, labels: bool = True) -> None:
        """If `labels` is false, tables display labels but neither assert nor refer to them."""
        super().__init__({})
        self.asserts_labels = labels
        is_stated = ~pc.field("label_rank").isin([LabelRank.LOCAL_NAME, LabelRank.MISSING])
        terms = ontology.known_terms.filter(is_stated)
        self.label_of: dict[str, str] = to_lookup_dict(terms, "iri", "label")
        label_counts = Counter(self.label_of.values())
        self._by_label = {
            iri
            for iri, label, kind in iter_tuples(terms, "iri", "label", "kind")
            if kind.endswith("property")
            and label_counts[label] == 1
            and re.fullmatch(r"\w+([ -]\w+)+", label)
        }

    def render_name(self, iri: str) -> str:
        if self.asserts_labels and iri in self._by_label:
            return f"'{self.label_of[iri]}'"
        short = to_robot_id(iri)
        # Outside quotes, "#" starts a comment.
        return short if _UNQUOTED_ID.fullmatch(short) else "'" + short.replace("'", "\\'") + "'"

    def __call__(self, expression: Expression) -> str:
        return "%" if expression.op == Op.VARIABLE else super().__call__(expression)


class RobotTable:
    """Accumulates axioms as rows. Tables of one ontology can share a `RobotFormatter`."""

    def __init__(self, formatter: RobotFormatter) -> None:
        self._formatter = formatter
        self._rows: list[dict[str, str]] = []
        self._heading_of: dict[tuple[str, str, int], str] = {}
        self._type_of: dict[str, str] = {}

    def add_axioms(
        self,
        iri: str,
        axioms: Iterable[Expression],
        fillers: Mapping[str, Expression] | None = None,
    ) -> None:
        """Add binary subclass, equivalence or disjointness `axioms` about the class `iri`.

        `fillers` binds their variables; each variable gets its own column where possible.
        """
        rows: list[list[tuple[Op, Expression]]] = [[]]
        for op, operands, _ in axioms:
            expression = operands[0] if operands[1] == make_leaf(Op.CLASS, iri) else operands[1]
            is_definition = op == Op.EQUIVALENT_CLASSES
            # ROBOT makes one intersection of all the EC cells in a row.
            if is_definition and any(kind == op for kind, _ in rows[-1]):
                rows.append([])
            conjuncts = (
                expression.operands if is_definition and expression.op == Op.AND else (expression,)
            )
            rows[-1] += [(op, operand) for operand in conjuncts]
        for cells in rows:
            row, occurrence_counts = self._create_row(iri, "class"), Counter[tuple[str, str]]()
            for op, operand in cells:
                title, template, cell = self._format_cell(op, operand, fillers or {})
                occurrence_counts[title, template] += 1
                row[self._allocate_heading(title, template, occurrence_counts[title, template])] = (
                    cell
                )
            self._rows.append(row)

    def annotate_last_row(self, title: str, property_iri: str, text: str) -> None:
        """Add `text` as a value of the property `property_iri`, in the column `title`."""
        heading = self._allocate_heading(title, f"A {to_robot_id(property_iri)}", 1)
        self._rows[-1][heading] = format_cell_text(text)

    def to_tsv(self) -> str:
        """Return the table as TSV. The first rows declare the entities that ROBOT needs to parse
        the rest.
        """
        templates = _FIXED_COLUMNS | {head: key[1] for key, head in self._heading_of.items()}
        if not self._formatter.asserts_labels:
            templates["Label"] = ""
        declared = [self._create_row(iri, kind) for iri, kind in sorted(self._type_of.items())]
        rows = (
            {heading: cell.replace("\\", "\\\\") for heading, cell in row.items()}
            for row in (templates, *declared, *self._rows)
        )
        return format_tsv(rows, list(templates))

    def _create_row(self, iri: str, kind: str) -> dict[str, str]:
        label = format_cell_text(self._formatter.label_of.get(iri))
        return {"ID": to_robot_id(iri), "Label": label, "Type": kind}

    def _format_cell(
        self, op: Op, operand: Expression, fillers: Mapping[str, Expression]
    ) -> tuple[str, str, str]:
        """Return the column title, the template string and the cell value for `operand`."""
        keyword, title = _COLUMN_OF[op]
        variables = [node.value for node in operand.iter_nodes() if node.op == Op.VARIABLE]
        instance = operand.replace_leaves(
            lambda node: fillers[node.value] if node.op == Op.VARIABLE else node
        )
        if not instance.operands:
            # A cell that is one class is not parsed, so it needs no quotes and no declaration.
            return variables[0] if variables else title, f"{keyword} %", to_robot_id(instance.value)
        for kind, _, iri in instance.iter_nodes():
            is_property = kind in LOGICAL_PROPERTIES
            if is_property or (kind in _TYPE_OF and not _UNQUOTED_ID.fullmatch(to_robot_id(iri))):
                self._type_of[iri] = _TYPE_OF[kind]
        if len(set(variables)) == 1:
            template = self._formatter(operand)
            if template.count("%") == len(variables) and "SPLIT=" not in template:
                return (
                    variables[0],
                    f"{keyword} {template}",
                    _escape_replacement(self._formatter(fillers[variables[0]])),
                )
        return title, f"{keyword} %", _escape_replacement(f"({self._formatter(instance)})")

    def _allocate_heading(self, title: str, template: str, occurrence: int) -> str:
        key = title, template, occurrence
        if key not in self._heading_of:
            duplicate_count = sum(existing_key[0] == title for existing_key in self._heading_of)
            self._heading_of[key] = f"{title} {duplicate_count + 1}" if duplicate_count else title
        return self._heading_of[key]


def _escape_replacement(cell: str) -> str:
    """Escape `cell` for Java's `replaceAll`, with which ROBOT substitutes it in the template."""
    return re.sub(r"([\\$])", r"\\\1", cell)


def to_robot_id(iri: str) -> str:
    """Return `iri` as a CURIE with `obo:` or a built-in prefix; ROBOT rejects unknown ones."""
    for prefix, namespace in {"obo": OBO, **BUILT_IN}.items():
        if iri.startswith(namespace) and re.fullmatch(r"\w+", iri[len(namespace) :]):
            return f"{prefix}:{iri[len(namespace) :]}"
    return iri
