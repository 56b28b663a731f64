"""Edits the class axioms of a file in OWL 2 functional syntax.

The OWL API, which ROBOT and Protégé use, writes a class's annotations and then its axioms, sorted
by axiom type and by operands. A new axiom gets that position among the statements of its class.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from ontoatlas.export.editing.text_edits import (
    LINE_END,
    TextEdit,
    UnsupportedEditError,
    find_line_start,
    get_line_ending,
)
from ontoatlas.loaders.owl.functional import parse_axioms
from ontoatlas.loaders.owl.tokens import FULL_IRI, QUOTED_TEXT, NameCache, TextError
from ontoatlas.loaders.parse_result import ParseResult
from ontoatlas.model.errors import InputError
from ontoatlas.model.expression import Expression
from ontoatlas.model.functional import to_functional_syntax

_COMMENT = r'(?<![^\s()">])#[^\r\n]*+'
_STRUCTURE = re.compile(
    rf'"{QUOTED_TEXT}"|{FULL_IRI}|\\.|(?P<comment>{_COMMENT})'
    r"|(?<![A-Za-z])(?P<keyword>[A-Za-z]*+)\s*+\(|(?P<close>\))",
    re.DOTALL,
)
_NAME = re.compile(
    rf'"{QUOTED_TEXT}"[^\s()]*+|{_COMMENT}|[A-Za-z]++\s*+\(|({FULL_IRI}|(?:[^\s()<>"\\]|\\.)++)',
    re.DOTALL,
)
_LITERAL_OR_IRI = re.compile(rf'"{QUOTED_TEXT}"|<([^<>]*)>', re.DOTALL)
_LOCAL_NAME = re.compile(r"[^\W\d](?:[\w.-]*[\w-])?")
_REST_OF_LINE = re.compile(rf"[ \t]*(?P<comment>#[^\r\n]*)?(?:{LINE_END.pattern})")
_KEYWORD_ORDER = ("EquivalentClasses", "SubClassOf", "DisjointClasses", "DisjointUnion")
_ANNOTATION_ASSERTION = "AnnotationAssertion"


@dataclass
class _Statement:
    keyword: str
    start: int
    content_start: int
    """The offset after the opening bracket."""
    operand_start: int
    """The offset after the axiom's annotations."""
    end: int = 0
    comments: list[re.Match[str]] = field(default_factory=list)


class FunctionalEditor:
    def __init__(self, text: str, parse_result: ParseResult) -> None:
        """Index `text`, of which `parse_result` has the prefixes."""
        self._text, self._prefixes = text, dict(parse_result.prefixes)
        scratch_result = ParseResult(parse_result.syntax)
        scratch_result.prefixes = self._prefixes
        self._iri_of = NameCache(scratch_result)
        self._spelling_of: dict[str, str] = {}
        self._axioms_by_entity: dict[str, list[_Statement]] = defaultdict(list)
        self._axioms_by_subject: dict[str, list[_Statement]] = defaultdict(list)
        self._last_annotation_of: dict[str, _Statement] = {}
        self._last_statement: _Statement | None = None
        for statement in _scan_statements(text):
            with suppress(TextError):
                self._index_statement(statement)
            self._last_statement = statement

    def plan_edits(
        self, term: str, removed: Expression | None, added: Expression | None
    ) -> list[TextEdit]:
        """Return the edits that replace `removed` by `added`, an axiom on `term`.

        Both are canonical, and either may be None. `added` inherits the annotations of `removed`.
        """
        statements = self._find_statements(removed) if removed else []
        if added is None:
            return list(map(self._delete_statement, statements))
        if not statements:
            return [self._insert_statement(term, added, "")]
        edits: list[TextEdit] = []
        for statement in statements:
            annotations = self._text[statement.content_start : statement.operand_start]
            annotations += " " * bool(annotations)
            if self._find_complete_lines(statement) and not statement.comments:
                edits += (
                    self._delete_statement(statement),
                    self._insert_statement(term, added, annotations, statement),
                )
            else:
                text = self._format_comments(statement, statement.operand_start)
                text += self._format_axiom(added, annotations)
                edits.append(TextEdit(statement.start, statement.end, text))
        return edits

    def _index_statement(self, statement: _Statement) -> None:
        if statement.keyword == _ANNOTATION_ASSERTION:
            names = self._iter_names(statement)
            next(names, None)
            subject = self._iri_of[next(names, "_:")]
            # Only the first run counts: a later one is outside the class's section.
            if self._last_annotation_of.get(subject, self._last_statement) is self._last_statement:
                self._last_annotation_of[subject] = statement
        elif statement.keyword in (*_KEYWORD_ORDER, "Declaration"):
            names_by_iri = {self._iri_of[name]: name for name in self._iter_names(statement)}
            self._spelling_of |= names_by_iri
            if statement.keyword == "Declaration":
                return
            for iri in names_by_iri:
                self._axioms_by_entity[iri].append(statement)
            first = _NAME.search(self._text, statement.operand_start, statement.end)
            if first and first[1]:
                self._axioms_by_subject[self._iri_of[first[1]]].append(statement)

    def _iter_names(self, statement: _Statement) -> Iterator[str]:
        matches = _NAME.finditer(self._text, statement.operand_start, statement.end)
        return (match[1] for match in matches if match[1])

    def _parse_statement(self, statement: _Statement) -> Expression | None:
        operands = self._text[statement.operand_start : statement.end]
        with suppress(InputError):
            return next(iter(parse_axioms(f"{statement.keyword}({operands}", self._prefixes)), None)
        return None

    def _find_statements(self, axiom: Expression) -> list[_Statement]:
        candidates = min((self._axioms_by_entity[iri] for iri in axiom.iter_entities()), key=len)
        if matches := [each for each in candidates if self._parse_statement(each) == axiom]:
            return matches
        raise UnsupportedEditError("the axiom to remove is not a class axiom; remove it in Protégé")

    def _find_complete_lines(self, statement: _Statement) -> tuple[int, int] | None:
        """Return the range of the lines of `statement`, if they have no other content."""
        start = find_line_start(self._text, statement.start)
        rest = _REST_OF_LINE.match(self._text, statement.end)
        if not rest or rest["comment"] or self._text[start : statement.start].strip():
            return None
        return start, rest.end()

    def _get_indentation(self, statement: _Statement) -> str:
        prefix = self._text[find_line_start(self._text, statement.start) : statement.start]
        return prefix[: len(prefix) - len(prefix.lstrip())]

    def _format_comments(self, statement: _Statement, start: int) -> str:
        """Return the comments inside `statement` from the offset `start`, one per line."""
        ending = get_line_ending(self._text, statement.start) + self._get_indentation(statement)
        return "".join(each[0] + ending for each in statement.comments if each.start() >= start)

    def _delete_statement(self, statement: _Statement) -> TextEdit:
        if not statement.comments and (lines := self._find_complete_lines(statement)):
            return TextEdit(*lines)
        return TextEdit(statement.start, statement.end, self._format_comments(statement, 0))

    def _insert_statement(
        self, term: str, axiom: Expression, annotations: str, replaced: _Statement | None = None
    ) -> TextEdit:
        text, source = self._format_axiom(axiom, annotations), self._text
        key = _KEYWORD_ORDER.index(text.partition("(")[0]), axiom
        siblings = self._axioms_by_subject[term] or ([replaced] if replaced else [])
        preceding = [
            each
            for each in siblings
            if (_KEYWORD_ORDER.index(each.keyword), self._parse_statement(each) or axiom) < key
        ]
        if siblings and not preceding:
            anchor = siblings[0]
            offset = find_line_start(source, anchor.start)
            if source[offset : anchor.start].strip():
                return TextEdit(anchor.start, anchor.start, text + " ", key)
        else:
            last_annotation = self._last_annotation_of.get(term, self._last_statement)
            if not (previous := preceding[-1] if preceding else last_annotation):
                raise UnsupportedEditError("the file has no statement to insert the axiom after")
            anchor = previous
            if not (rest := _REST_OF_LINE.match(source, anchor.end)):
                return TextEdit(anchor.end, anchor.end, " " + text, key)
            offset = rest.end()
        line = self._get_indentation(anchor) + text + get_line_ending(source, anchor.end)
        return TextEdit(offset, offset, line, key)

    def _format_axiom(self, axiom: Expression, annotations: str) -> str:
        keyword, _, operands = to_functional_syntax(axiom).partition("(")
        if keyword not in _KEYWORD_ORDER:
            raise UnsupportedEditError("the new axiom is not a class axiom; add it in Protégé")
        operands = _LITERAL_OR_IRI.sub(
            lambda match: match[0] if match[1] is None else self._format_iri(match[1]), operands
        )
        return f"{keyword}({annotations}{operands}"

    def _format_iri(self, iri: str) -> str:
        return self._spelling_of.get(iri) or _abbreviate_iri(iri, self._prefixes)


def _abbreviate_iri(iri: str, prefixes: Mapping[str, str]) -> str:
    names = [
        f"{prefix}:{iri.removeprefix(namespace)}"
        for prefix, namespace in sorted(prefixes.items(), key=lambda item: -len(item[1]))
        if iri.startswith(namespace) and _LOCAL_NAME.fullmatch(iri.removeprefix(namespace))
    ]
    return names[0] if names else f"<{iri}>"


def _scan_statements(text: str) -> Iterator[_Statement]:
    """Yield the statements inside `Ontology(...)` of the well-formed document `text`."""
    keywords: list[str] = []
    statement = _Statement("", 0, 0, 0)
    for token in _STRUCTURE.finditer(text):
        if token.lastgroup == "keyword":
            keywords.append(token["keyword"])
            if len(keywords) == 2:
                statement = _Statement(token["keyword"], token.start(), token.end(), token.end())
        elif token.lastgroup == "close" and keywords:
            if keywords.pop() == "Annotation" and len(keywords) == 2:
                statement.operand_start = token.end()
            elif len(keywords) == 1:
                statement.end = token.end()
                yield statement
        elif token.lastgroup == "comment" and len(keywords) >= 2:
            statement.comments.append(token)
