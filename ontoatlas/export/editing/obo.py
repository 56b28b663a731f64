"""Edits the logical clauses of the terms of an OBO file.

A new clause gets the position and the `! label` comment that the OWL API's writer would give it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ontoatlas.export.editing.text_edits import (
    LINE_END,
    TextEdit,
    UnsupportedEditError,
    get_line_ending,
    pair_replacements,
)
from ontoatlas.loaders.document import Document
from ontoatlas.loaders.obo.clauses import split_stanzas
from ontoatlas.loaders.obo.frames import Frames
from ontoatlas.loaders.parse_result import ParseResult
from ontoatlas.model.expression import Expression, Op
from ontoatlas.model.vocabulary import OBO

_TAG_ORDER = (
    *("is_a", "intersection_of", "union_of", "equivalent_to", "disjoint_from", "relationship"),
)
_TRAILING_TAGS = (
    *("property_value", "created_by", "creation_date", "is_obsolete", "replaced_by", "consider"),
)
_DEFINITION_TAG_OF = {Op.AND: "intersection_of", Op.OR: "union_of"}
_SYMMETRIC_TAG_OF = {Op.EQUIVALENT_CLASSES: "equivalent_to", Op.DISJOINT_CLASSES: "disjoint_from"}
_QUALIFIER_OF = {Op.EXACTLY: "cardinality", Op.MIN: "minCardinality", Op.MAX: "maxCardinality"}
_LOGICAL_QUALIFIERS = {*_QUALIFIER_OF.values(), "all_only", "gci_relation", "gci_filler"}
_CLAUSE = re.compile(
    r"\s*(?P<tag>[\w.-]+)\s*:(?P<ids>(?:\\.|[^!{\r\n])*+)"
    r'(?:\{(?P<qualifiers>(?:\\.|"(?:\\.|[^"])*+"|[^}])*+)\})?\s*(?:!(?P<comment>[^\r\n]*))?'
)
_CONTINUED_LINE = re.compile(r"(?:\\[^\r\n]|[^\\!\r\n])*+\\[\r\n]+")
_QUALIFIER = re.compile(r'([^\s=,]+)\s*=\s*("(?:\\.|[^"])*+"|[^,]*)')
_OPAQUE_ID = re.compile(r"[^:]+:\d+")
_INEXPRESSIBLE = "OBO has no clause for this axiom; edit it in Protégé"


class _Clause(NamedTuple):
    """The logical content of a line."""

    tag: str
    iris: tuple[str, ...]
    qualifiers: tuple[tuple[str, str], ...] = ()


class _Line(NamedTuple):
    start: int
    end: int
    clause: _Clause
    identifiers: list[str]
    annotations: list[str]
    """The qualifiers with no logical meaning, as written."""
    comment: str


class OboEditor:
    def __init__(self, text: str, document: Document, label_of: Mapping[str, str]) -> None:
        """Index `text`, the content of `document`, which must end with a line terminator."""
        self._text, self._label_of = text, label_of
        result = ParseResult("OBO")
        stanzas = split_stanzas(document, result)
        frames = Frames(stanzas, document, result)
        self._iri_of, self._prefixes = frames.ids, result.prefixes
        self._view_relation = frames.get_header_value("logical-definition-view-relation")
        self._line_starts = [0, *(match.end() for match in LINE_END.finditer(text))]
        self._line_ranges_of: dict[str, list[range]] = defaultdict(list)
        self._identifier_of: dict[str, str] = {}
        first_lines = [*stanzas.line.tolist(), len(self._line_starts)]
        rows = zip(frames.iri.to_pylist(), frames.identifier.to_pylist(), strict=True)
        for index, (iri, identifier) in enumerate(rows):
            if identifier:
                self._identifier_of.setdefault(iri, identifier)
            if frames.op[index] == Op.CLASS:
                line_range = range(first_lines[index], first_lines[index + 1] - 1)
                self._line_ranges_of[iri].append(line_range)

    def plan_edits(
        self, term: str, removed: Expression | None, added: Expression | None
    ) -> list[TextEdit]:
        """Return the edits that replace `removed` by `added`, an axiom on `term`.

        Either may be None. A new line inherits the qualifiers of the line that it replaces.
        """
        old_lines = self._find_lines(removed) if removed else []
        if added is None:
            return [TextEdit(line.start, line.end) for line in old_lines]
        subjects = dict(self._iter_clauses(added))
        subject = term if term in subjects else next(iter(subjects), None)
        if subject is None:
            raise UnsupportedEditError(_INEXPRESSIBLE)
        clauses, lines = subjects[subject], self._parse_stanzas(subject)
        if not lines:
            raise UnsupportedEditError("the file has no stanza for the term; add one")
        if (tag := clauses[0].tag) in _DEFINITION_TAG_OF.values() and any(
            line.clause.tag == tag and line not in old_lines for line in lines
        ):
            raise UnsupportedEditError(f"OBO allows one {tag} definition, and the term has one")
        unchanged = [line for line in old_lines if line in lines and line.clause in clauses]
        deleted = [line for line in old_lines if line not in unchanged]
        pairs = pair_replacements(
            list(dict.fromkeys(line.clause for line in deleted)),
            [clause for clause in clauses if all(line.clause != clause for line in unchanged)],
            lambda old, new: old.iris[:-1] == new.iris[:-1] or old.iris[-1] == new.iris[-1],
        )
        edits = [TextEdit(line.start, line.end) for line in deleted]
        for old, new in pairs:
            if new:
                # A clause may be repeated with other qualifiers, and each line is replaced.
                replaced: list[_Line | None] = [line for line in deleted if line.clause == old]
                insertions = (self._insert_clause(new, lines, line) for line in replaced or [None])
                edits += dict.fromkeys(insertions)
        return edits

    def _iter_clauses(self, axiom: Expression) -> Iterator[tuple[str, list[_Clause]]]:
        """Yield each term whose stanza can state `axiom`, with the clauses that do so."""
        if len(axiom.operands) != 2:
            return
        orders = (
            [axiom.operands]
            if axiom.op is Op.SUB_CLASS_OF
            else [axiom.operands[::s] for s in (1, -1)]
        )
        for subject, value in orders:
            clauses = self._convert_axiom(axiom.op, value)
            if subject.op is Op.CLASS and clauses and all(clauses):
                yield subject.value, list(filter(None, clauses))

    def _convert_axiom(self, op: Op, value: Expression) -> list[_Clause | None]:
        if op is Op.SUB_CLASS_OF:
            return [_convert_expression("is_a" if value.op is Op.CLASS else "relationship", value)]
        if op in _SYMMETRIC_TAG_OF and value.op is Op.CLASS:
            return [_convert_expression(_SYMMETRIC_TAG_OF[op], value)]
        if self._view_relation:
            if (
                value.op is not Op.SOME
                or value.operands[0].value != self._iri_of[self._view_relation]
            ):
                return []
            value = value.operands[1]
        if op is Op.EQUIVALENT_CLASSES and (tag := _DEFINITION_TAG_OF.get(value.op)):
            return [_convert_expression(tag, operand) for operand in value.operands]
        return []

    def _find_lines(self, axiom: Expression) -> list[_Line]:
        matches = []
        for subject, clauses in self._iter_clauses(axiom):
            lines = [line for line in self._parse_stanzas(subject) if line.clause in clauses]
            if {line.clause for line in lines} == set(clauses):
                matches += lines
        if not matches:
            raise UnsupportedEditError("no clause states the axiom to remove; edit it in Protégé")
        return matches

    def _iter_joined_lines(self, term: str) -> Iterator[tuple[int, int, str]]:
        """Yield the offsets and the text of each line of `term`, with its continuation lines."""
        for line_range in self._line_ranges_of[term]:
            fragments: list[str] = []
            for index in line_range:
                end = self._line_starts[index + 1]
                text = self._text[self._line_starts[index] : end]
                fragments.append(text.rstrip("\r\n"))
                if _CONTINUED_LINE.fullmatch(text) and index != line_range[-1]:
                    fragments[-1] = fragments[-1].removesuffix("\\")
                else:
                    yield self._line_starts[index + 1 - len(fragments)], end, "".join(fragments)
                    fragments = []

    def _parse_stanzas(self, term: str) -> list[_Line]:
        lines = []
        for start, end, text in self._iter_joined_lines(term):
            if not (match := _CLAUSE.match(text)):
                continue
            identifiers = match["ids"].split() if match["tag"] in _TAG_ORDER else []
            qualifiers = list(_QUALIFIER.finditer(match["qualifiers"] or ""))
            logical = [each for each in qualifiers if each[1] in _LOGICAL_QUALIFIERS]
            clause = _Clause(
                match["tag"],
                tuple(self._iri_of[identifier] for identifier in identifiers),
                tuple((each[1], each[2].strip('" ')) for each in logical),
            )
            annotations = [each[0].strip() for each in qualifiers if each not in logical]
            comment = (match["comment"] or "").strip()
            lines.append(_Line(start, end, clause, identifiers, annotations, comment))
        return lines

    def _insert_clause(
        self, clause: _Clause, lines: list[_Line], replaced: _Line | None
    ) -> TextEdit:
        identifiers = list(map(self._format_identifier, clause.iris))
        key = _get_sort_key(clause.tag, identifiers)
        logical = [line for line in lines if line.clause.tag in _TAG_ORDER]
        preceding = [
            line for line in logical if _get_sort_key(line.clause.tag, line.identifiers) < key
        ]
        if preceding:
            offset = preceding[-1].end
        elif logical:
            offset = logical[0].start
        else:
            trailing = (line.start for line in lines if line.clause.tag in _TRAILING_TAGS)
            offset = next(trailing, lines[-1].end)
        text = f"{clause.tag}: {' '.join(identifiers)}"
        qualifiers = [f'{name}="{value}"' for name, value in clause.qualifiers]
        if qualifiers := qualifiers + (replaced.annotations if replaced else []):
            text += f" {{{', '.join(qualifiers)}}}"
        remark = self._extract_remark(replaced) if replaced else ""
        if comment := " ".join(filter(None, [self._format_labels(identifiers), remark])):
            text += f" ! {comment}"
        text += get_line_ending(self._text, (replaced or lines[0]).start)
        return TextEdit(offset, offset, text, key)

    def _format_labels(self, identifiers: list[str]) -> str:
        named = [*filter(_OPAQUE_ID.fullmatch, identifiers[:-1]), identifiers[-1]]
        labels = (self._label_of.get(self._iri_of[identifier], "") for identifier in named)
        return " ".join(" ".join(labels).split())

    def _extract_remark(self, line: _Line) -> str:
        """Return the comment of `line` without the labels that a writer generates."""
        labels = self._format_labels(line.identifiers), self._format_labels(line.identifiers[-1:])
        if not labels[1]:
            return "".join(line.comment.partition("!")[1:])
        for label in labels:
            if f"{line.comment} ".startswith(f"{label} "):
                return line.comment.removeprefix(label).strip()
        return line.comment and f"! {line.comment}"

    def _format_identifier(self, iri: str) -> str:
        candidates = [
            *(f"{name}:{iri.removeprefix(prefix)}" for name, prefix in self._prefixes.items()),
            iri.removeprefix(OBO).replace("_", ":", 1),
            iri.rpartition("#")[2],
        ]
        matches = (each for each in candidates if self._iri_of[each] == iri)
        return self._identifier_of.get(iri) or next(matches, iri)


def _convert_expression(tag: str, value: Expression) -> _Clause | None:
    """Return the `tag` clause for a named class or a restriction on one (section 5.3)."""
    if value.op is Op.CLASS:
        return _Clause(tag, (value.value,))
    match value.operands:
        case relation, *_, filler if relation.op is Op.OBJECT_PROPERTY and filler.op is Op.CLASS:
            iris = relation.value, filler.value
            if value.op in _QUALIFIER_OF:
                return _Clause(tag, iris, ((_QUALIFIER_OF[value.op], value.operands[1].value),))
            return _Clause(tag, iris, (("all_only", "true"),) if value.op is Op.ONLY else ())
    return None


def _get_sort_key(tag: str, identifiers: list[str]) -> tuple[int, int, tuple[str, ...]]:
    return _TAG_ORDER.index(tag), len(identifiers), tuple(map(str.lower, identifiers))
