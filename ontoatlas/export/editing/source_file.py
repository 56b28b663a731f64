"""One file of an ontology: the axioms that it states, and its content after edits."""

import codecs
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ontoatlas.arrays.arrow import iter_tuples
from ontoatlas.export.editing.file_changes import FileChange
from ontoatlas.export.editing.functional import FunctionalEditor
from ontoatlas.export.editing.obo import OboEditor
from ontoatlas.export.editing.text_edits import (
    TextEdit,
    UnsupportedEditError,
    apply_text_edits,
    get_line_ending,
)
from ontoatlas.loaders.document import Document
from ontoatlas.loaders.imports import OntologyFile, ParsedFile
from ontoatlas.loaders.options import LoadOptions
from ontoatlas.loaders.owl import functional
from ontoatlas.loaders.source import Source
from ontoatlas.model.errors import AtlasError, InputError
from ontoatlas.model.expression import Expression

_ROBOT_ADVICE = (
    "write the repairs with `check --fixes FILE --removals FILE` and apply them with ROBOT"
)


class SourceFile:
    def __init__(self, path: Path, options: LoadOptions, label_of: Mapping[str, str]) -> None:
        self.path, self._options, self._label_of = path, options, label_of
        self._source = Source(str(path), path.name)
        with self._source.open_stream() as stream:
            self._content = stream.read()

    @cached_property
    def _parsed(self) -> ParsedFile:
        return OntologyFile(self._source, self._options).content

    @cached_property
    def axioms(self) -> set[Expression]:
        """The canonical logical axioms that the file states."""
        return _collect_axioms(self._parsed)

    @cached_property
    def axiom_subjects(self) -> set[str]:
        return {axiom.operands[0].value for axiom in self.axioms}

    @cached_property
    def described_terms(self) -> set[str]:
        return set(self._parsed.described_terms.to_pylist())

    @property
    def is_generated(self) -> bool:
        """Whether the Ontology Development Kit generates the file from tables."""
        return self._is_dosdp_output or self._find_robot_template() is not None

    @property
    def _is_dosdp_output(self) -> bool:
        names = self.path.as_posix(), self._parsed.result.iri or ""
        return any(name.endswith("/patterns/definitions.owl") for name in names)

    def _find_robot_template(self) -> Path | None:
        if self.path.parts[-3:-1] != ("ontology", "components"):
            return None
        template = self.path.parents[2] / "templates" / f"{self.path.stem}.tsv"
        return template if template.is_file() else None

    def plan_edits(
        self, term: str, curie: str, removed: Expression | None, added: Expression | None
    ) -> list[TextEdit]:
        """Return the edits that replace `removed` by `added`. Raises `UnsupportedEditError`."""
        if template := self._find_robot_template():
            raise UnsupportedEditError(
                f"{self.path.name} is generated from a ROBOT template; edit {template}"
            )
        if self._is_dosdp_output:
            names = [name.encode() for name in (term, curie)]
            tables = [
                path.relative_to(self.path.parent.parent).as_posix()
                for path in sorted(self.path.parent.glob("data/**/*.tsv"))
                if not set(names).isdisjoint(map(_get_first_cell, path.read_bytes().splitlines()))
            ]
            raise UnsupportedEditError(
                f"{self.path.name} is generated from DOSDP tables; edit the term's row in "
                f"{' or '.join(tables) or 'its table'}, and regenerate the file"
            )
        return self._editor.plan_edits(term, removed, added)

    @cached_property
    def _text(self) -> str:
        """The content without a byte order mark, and with a terminator on its last line."""
        text = self._content.decode("utf-8-sig")
        return text if text.endswith(("\n", "\r")) else text + get_line_ending(text)

    @cached_property
    def _editor(self) -> FunctionalEditor | OboEditor:
        document, result = Document(self._source), self._parsed.result
        if result.syntax not in ("OBO", functional.SYNTAX):
            raise UnsupportedEditError(
                f"{self.path.name} is in {result.syntax}, and only OBO and functional syntax are "
                f"edited in place; {_ROBOT_ADVICE}"
            )
        if not self._content.startswith(document.head_bytes):
            raise UnsupportedEditError(f"{self.path.name} is compressed; decompress it first")
        if not document.encoding.startswith("utf-8"):
            raise UnsupportedEditError(f"{self.path.name} is not UTF-8; save it as UTF-8")
        if result.syntax == "OBO":
            return OboEditor(self._text, document, self._label_of)
        return FunctionalEditor(self._text, result)

    def create_change(
        self, edits: Iterable[TextEdit], removed: set[Expression], added: set[Expression]
    ) -> FileChange:
        """Return the content after `edits`.

        Raises `AtlasError` unless it loads to the same statements, less `removed` and plus `added`.
        """
        text = apply_text_edits(self._text, edits)
        if not self._content.endswith((b"\n", b"\r")):
            text = text.removesuffix("\n").removesuffix("\r")
        content = codecs.BOM_UTF8 * self._content.startswith(codecs.BOM_UTF8) + text.encode()
        if cause := self._find_mismatch(content, self.axioms - removed | added):
            raise AtlasError(f"nothing was written: after the edit, {cause}; {_ROBOT_ADVICE}")
        return FileChange(self.path, self._content, content)

    def _find_mismatch(self, content: bytes, expected_axioms: set[Expression]) -> str | None:
        with tempfile.TemporaryDirectory(prefix="ontoatlas-") as directory:
            temp_path = Path(directory, self.path.name)
            temp_path.write_bytes(content)
            source = replace(self._source, content_path=str(temp_path))
            try:
                edited = OntologyFile(source, self._options).content
            except InputError as error:
                return f"the file would not load ({error})"
        if count := len(_collect_axioms(edited) ^ expected_axioms):
            return (
                f"{count:,} of the axioms of {self.path.name} would differ from the expected ones"
            )
        if _collect_other_statements(edited) != _collect_other_statements(self._parsed):
            return f"the annotations or imports of {self.path.name} would change"
        return None


def _get_first_cell(line: bytes) -> bytes:
    return line.partition(b"\t")[0].strip()


def _collect_axioms(parsed: ParsedFile) -> set[Expression]:
    trees = parsed.expressions.trees
    return {trees[row].to_canonical() for row in parsed.axioms.tolist()}


def _collect_other_statements(parsed: ParsedFile) -> tuple[object, ...]:
    return set(iter_tuples(parsed.annotations)), parsed.result.iri, parsed.result.imports
