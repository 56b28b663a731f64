"""Reads a directory of Dead Simple OWL Design Patterns (DOSDP), with their tables of terms."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ontoatlas.loaders.curies import expand_curie
from ontoatlas.loaders.owl.manchester_expressions import ExpressionParser
from ontoatlas.loaders.owl.manchester_tokens import END, TOKEN_PATTERN, TokenStream
from ontoatlas.loaders.owl.statements import FormTranslator
from ontoatlas.loaders.owl.tokens import TextError
from ontoatlas.loaders.parse_result import ParseResult
from ontoatlas.model.design_patterns import DesignPattern, PatternRow
from ontoatlas.model.errors import InputError
from ontoatlas.model.expression import Expression, Op, make_leaf
from ontoatlas.model.ontology import Ontology
from ontoatlas.model.vocabulary import OBO, THING

_VARIABLE = "urn:variable:"
_IDENTIFIER = re.compile(r"[^\s|]*:[^\s|]+")
_ENTITY_SECTIONS = ("classes", "relations", "objectProperties", "dataProperties")
# In an ODK repository these hold the results of queries and retired tables, which generate nothing.
_UNUSED_TABLE_DIRECTORIES = ("matches", "archive")
_MAX_LISTED_FILES = 5
_AXIOM_TYPES = ("equivalentTo", "subClassOf", "disjointWith", "GCI")


@dataclass
class DesignPatterns:
    patterns: list[DesignPattern] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was read, and what was skipped."""
    paths: list[Path] = field(default_factory=list)
    """The files that were read."""


def load_design_patterns(directory: Path, ontology: Ontology) -> DesignPatterns:
    """Return the patterns in the YAML files below `directory`, with the prefixes of `ontology`.

    The tables of `NAME.yaml` are the files `NAME.tsv` below `directory`, and below the `data`
    directory beside an ODK's `dosdp-patterns`.
    """
    if not directory.is_dir():
        raise InputError(str(directory), "not a directory; give the directory of the DOSDP files")
    paths = sorted(path for path in directory.rglob("*") if path.is_file())
    if directory.resolve().name == "dosdp-patterns":
        paths += sorted((directory.resolve().parent / "data").rglob("*.tsv"))
    result, skipped, tables_by_name = DesignPatterns(), defaultdict(list), defaultdict(list)
    for path in paths:
        if path.suffix.lower() == ".tsv" and path.parent.name not in _UNUSED_TABLE_DIRECTORIES:
            tables_by_name[path.stem].append(path)
    for path in (path for path in paths if path.suffix.lower() in (".yaml", ".yml")):
        content = _read_yaml(path)
        if not isinstance(content, dict) or not content.keys() & {"pattern_name", "vars"}:
            continue
        reader, tables = _PatternReader(path, content, ontology.prefixes), tables_by_name[path.stem]
        result.patterns.append(reader.read_pattern(tables))
        result.paths += [path, *tables]
        for reason in dict.fromkeys(reader.skip_reasons):
            skipped[reason].append(path.name)
    if not result.patterns:
        raise InputError(str(directory), "it has no DOSDP pattern: a .yaml file with `vars`")
    if unread := [path.name for path in paths if path not in result.paths]:
        skipped["files that are neither a pattern nor its table"] = unread
    row_count = sum(len(pattern.rows) for pattern in result.patterns)
    result.notes.append(f"DOSDP patterns: {len(result.patterns):,}; table rows: {row_count:,}.")
    for reason, names in skipped.items():
        listed = ", ".join(names[:_MAX_LISTED_FILES]) + ", …" * (len(names) > _MAX_LISTED_FILES)
        result.notes.append(f"Not checked: DOSDP {reason}: {len(names):,} ({listed}).")
    return result


def _read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(str(path), error.strerror or str(error)) from error
    except UnicodeDecodeError as error:
        raise InputError(str(path), "the text is not UTF-8; save it as UTF-8") from error


def _read_yaml(path: Path) -> Any:
    try:
        # Every scalar stays a string: a variable may be named `on` or `no`.
        return yaml.load(_read_text(path), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(str(path), f"invalid YAML: {error.problem}", line) from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(str(path), f"invalid YAML: {error}") from error


class _PatternReader:
    def __init__(self, path: Path, content: dict[str, Any], prefixes: Mapping[str, str]) -> None:
        self._path, self._content, self._prefixes = path, content, prefixes
        self._iri_by_name = {"thing": THING, "Thing": THING} | {
            name: self._expand_identifier(identifier)
            for section in _ENTITY_SECTIONS
            for name, identifier in self._get_mapping(section).items()
        }
        self._variables = self._get_mapping("vars")
        self.skip_reasons: list[str] = []

    def read_pattern(self, tables: Sequence[Path]) -> DesignPattern:
        label_text, label_variables = self._parse_template(self._content.get("name"), "labels")
        axioms = self._list_axioms()
        if any(axiom_type not in _AXIOM_TYPES[:2] for axiom_type, _ in axioms):
            self.skip_reasons.append("axioms other than `equivalentTo` and `subClassOf`")
        definitions, superclasses = (
            tuple(filter(None, (self._parse_axiom(a) for kind, a in axioms if kind == axiom_type)))
            for axiom_type in _AXIOM_TYPES[:2]
        )
        return DesignPattern(
            name=self._path.stem,
            ranges={name: self._parse_expression(text) for name, text in self._variables.items()},
            definitions=definitions,
            superclasses=superclasses,
            label_text=label_text,
            label_variables=label_variables,
            rows=tuple(row for table in tables for row in self._read_rows(table)),
        )

    def _get_mapping(self, section: str) -> dict[str, str]:
        mapping = self._content.get(section) or {}
        if not (isinstance(mapping, dict) and all(isinstance(v, str) for v in mapping.values())):
            raise InputError(str(self._path), f"`{section}` must map names to strings")
        return mapping

    def _list_axioms(self) -> list[tuple[Any, Any]]:
        """Return the type and the template of each logical axiom."""
        axioms = self._content.get("logical_axioms") or []
        if not (isinstance(axioms, list) and all(isinstance(axiom, dict) for axiom in axioms)):
            raise InputError(str(self._path), "`logical_axioms` must be a list of axioms")
        return [
            *((name, self._content[name]) for name in _AXIOM_TYPES if name in self._content),
            *((axiom.get("axiom_type"), axiom) for axiom in axioms),
        ]

    def _parse_axiom(self, template: Any) -> Expression | None:
        text, variables = self._parse_template(template, "axioms")
        names = iter(f"<{_VARIABLE}{list(self._variables).index(name)}>" for name in variables)
        return self._parse_expression(re.sub("%s", lambda _: next(names), text)) if text else None

    def _parse_template(self, template: Any, kind: str) -> tuple[str, tuple[str, ...]]:
        """Return the printf text of `template` and its variables; empty if it is not supported."""
        if not template:
            return "", ()
        if isinstance(template, dict) and "multi_clause" in template:
            self.skip_reasons.append(f"{kind} with `multi_clause`")
            return "", ()
        text = template.get("text") if isinstance(template, dict) else None
        variables = (template.get("vars") or []) if isinstance(text, str) else None
        if not (isinstance(text, str) and isinstance(variables, list)) or (
            text.count("%s") != len(variables)
        ):
            raise InputError(
                str(self._path), f"{kind} need a `text`, and one of `vars` for each %s"
            )
        if not all(isinstance(name, str) and name in self._variables for name in variables):
            self.skip_reasons.append(f"{kind} with a variable that is not a single class")
            return "", ()
        return text, tuple(variables)

    def _parse_expression(self, text: str) -> Expression | None:
        """Return the class expression `text`, whose names are keys of the pattern's sections."""
        # A range may be a name with spaces and no quotes.
        tokens = [text] if text in self._iri_by_name else TOKEN_PATTERN.findall(text)
        result = ParseResult("Manchester syntax")
        stream = TokenStream(" ".join(map(self._resolve_token, tokens)), result)
        try:
            form = ExpressionParser(stream).parse_expression()
            if stream.next == END:
                FormTranslator(result).add_statement(["SubClassOf", THING, form], lambda: text)
        except TextError:
            result.axioms.clear()
        if not result.axioms or result.prefixes:
            self.skip_reasons.append("expressions with an undefined name or invalid syntax")
            return None
        table, rows = result.builder.build_table(result.axioms)
        return (
            table.trees[int(rows[result.axioms[0]])]
            .operands[1]
            .replace_leaves(self._restore_variable)
        )

    def _resolve_token(self, token: str) -> str:
        name = token.removeprefix("'").removesuffix("'")
        iri = self._iri_by_name.get(name) or self._expand_identifier(name)
        return f"<{iri}>" if "://" in iri else token

    def _restore_variable(self, leaf: Expression) -> Expression:
        if not leaf.value.startswith(_VARIABLE):
            return leaf
        return make_leaf(
            Op.VARIABLE, list(self._variables)[int(leaf.value.removeprefix(_VARIABLE))]
        )

    def _expand_identifier(self, identifier: str) -> str:
        """Return the IRI of `identifier`. As in dosdp-tools, an unknown prefix is an OBO one."""
        iri = expand_curie(identifier.strip(), self._prefixes)
        return OBO + iri.replace(":", "_") if re.fullmatch(r"[A-Za-z]\w*:\w+", iri) else iri

    def _read_rows(self, table: Path) -> Iterator[PatternRow]:
        reader = csv.DictReader(io.StringIO(_read_text(table)), delimiter="\t", restval="")
        try:
            if reader.fieldnames and "defined_class" not in reader.fieldnames:
                raise InputError(str(table), "the table has no column `defined_class`", 1)
            if reader.fieldnames and self._variables.keys() - reader.fieldnames:
                self.skip_reasons.append("variables with no column in the pattern's table")
            for cells in reader:
                texts = {name: cells.get(name, "").strip() for name in self._variables}
                fillers = {
                    name: self._expand_identifier(text)
                    for name, text in texts.items()
                    if _IDENTIFIER.fullmatch(text)
                }
                if any(texts[name] for name in texts.keys() - fillers.keys()):
                    self.skip_reasons.append("fillers that are not one CURIE or IRI")
                if fillers or cells["defined_class"].strip():
                    term = self._expand_identifier(cells["defined_class"])
                    yield PatternRow(term, fillers, f"{table.name}, line {reader.line_num}")
        except csv.Error as error:
            raise InputError(str(table), f"invalid table: {error}", reader.line_num) from error
