"""A curator's accepted and rejected mappings, stored as a user-editable SSSOM file."""

import csv
import io
from functools import cached_property
from pathlib import Path
from typing import Any

from ontoatlas.loaders.mappings import SLOTS, is_negated, parse_slot_number
from ontoatlas.mining.alignment.mappings import CURATED, Row
from ontoatlas.model.decisions import ORCID, PROVENANCE_COLUMNS, Decision
from ontoatlas.model.errors import InputError

_ID_COLUMNS = ("subject_id", "predicate_id", "object_id")
_COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "predicate_modifier", "object_id"),
    *("object_label", "mapping_justification", "mapping_date", "comment"),
)
_AUTHOR_COLUMNS = ("author_id", "author_label")


class DecisionFile:
    """A missing or blank file has no decisions. Writing preserves all columns and metadata."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.rows: list[Row] = []
        """Rows with full IRIs for the subject, predicate, object and justification."""
        self.curie_by_iri: dict[str, str] = {}
        """The file's spelling of each IRI in the parsed rows."""
        self._columns: list[str] = []
        self._comments: list[str] = []
        if path.exists():
            self._read_file()

    @cached_property
    def decisions(self) -> list[Decision]:
        """The decisions of `rows` at the time of the first access."""
        return list(map(parse_decision, self.rows))

    def remove_pair(self, left_iri: str, right_iri: str) -> bool:
        """Remove the pair's decisions, in either direction; return whether there were any."""
        old_row_count = len(self.rows)
        self.rows = [row for row in self.rows if parse_decision(row).pair != {left_iri, right_iri}]
        return len(self.rows) < old_row_count

    def write_file(self) -> None:
        from ontoatlas.export import Destination

        Destination(self.path).write_file(self.format_text())

    def format_text(self) -> str:
        from ontoatlas.export.sssom import format_sssom

        rows = [
            # Keep each row on one line, so that no line of a label is parsed as a comment.
            {name: cell and " ".join(cell.splitlines()) for name, cell in row.items()}
            | {"mapping_justification": row.get("mapping_justification") or CURATED}
            for row in self.rows
        ]
        author_columns = [name for name in _AUTHOR_COLUMNS if any(row.get(name) for row in rows)]
        columns = list(dict.fromkeys([*self._columns, *_COLUMNS, *author_columns]))
        return format_sssom(rows, columns, self._parse_metadata())

    def _read_file(self) -> None:
        from ontoatlas.export.sssom import IRI_COLUMNS
        from ontoatlas.loaders import Source, sssom
        from ontoatlas.loaders.curies import expand_curie
        from ontoatlas.loaders.delimited import TableLayout, is_comment
        from ontoatlas.loaders.document import Document
        from ontoatlas.loaders.sssom_records import RESERVED_PREFIXES

        document = Document(Source(str(self.path), str(self.path)))
        lines = document.read_text().splitlines()
        if not any(map(str.strip, lines)):
            return
        id_layout = TableLayout(dict.fromkeys(_ID_COLUMNS, ()), {})
        if not (separator := id_layout.detect_separator(document.head)):
            raise document.create_error(
                f"decisions need a header row with {', '.join(_ID_COLUMNS)}"
            )
        header = next(
            line for line in lines if not is_comment(line) and id_layout.detect_separator(line)
        )
        names = (name.strip() for name in next(csv.reader([header], delimiter=separator)))
        header_names = [name.lower().replace(" ", "_") for name in names]
        self._columns = list(filter(None, header_names))
        self._check_complete(document.read_text(), header_names, separator)
        # A spreadsheet pads a comment with separators, and may put it in quotes.
        self._comments = [
            next(csv.reader([line], delimiter=separator))[0]
            if line[0] == '"'
            else line.rstrip(separator)
            for line in filter(is_comment, lines)
        ]
        parse_result = sssom.read_document(document)
        optional_columns = [
            name
            for name in [*self._columns, *_COLUMNS, *_AUTHOR_COLUMNS, *SLOTS]
            if name not in _ID_COLUMNS
        ]
        for line, cells in TableLayout(
            id_layout.required, dict.fromkeys(optional_columns, ())
        ).read_rows(document, parse_result):
            iris = {
                name: expand_curie(cells[name], RESERVED_PREFIXES | parse_result.prefixes)
                for name in IRI_COLUMNS
            }
            for name in _ID_COLUMNS:
                if "/" not in iris[name] and not iris[name].startswith("urn:"):
                    cause = f"the {name} {cells[name]!r} is not an IRI or a curie_map CURIE"
                    raise document.create_error(cause, line)
            if cells["predicate_modifier"].lower() not in ("", "not"):
                raise document.create_error("a predicate_modifier must be Not, or empty", line)
            try:
                parse_decision(cells)
            except ValueError as error:
                raise document.create_error(str(error), line) from error
            author_prefixes = {"orcid": ORCID} | parse_result.prefixes
            iris["author_id"] = "|".join(
                expand_curie(author, author_prefixes) for author in cells["author_id"].split("|")
            )
            self.rows.append(cells | iris)
            self.curie_by_iri |= {iris[name]: cells[name] for name in _ID_COLUMNS}

    def _check_complete(self, text: str, header: list[str], separator: str) -> None:
        """Raise `InputError` if a row of `text` may be truncated.

        A truncated row can name another term, or lack the `Not` that makes it a rejection.
        """
        from ontoatlas.loaders.delimited import is_comment

        lines = ["\n" if is_comment(line) else line for line in io.StringIO(text, newline=None)]
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        try:
            rows = [(reader.line_num, cells) for cells in reader if any(map(str.strip, cells))]
        except csv.Error as error:
            raise InputError(str(self.path), f"a double quote may be unclosed ({error})") from error
        # An editor may trim empty cells from the end of a row, but not one that SSSOM requires.
        required = [*_ID_COLUMNS, "mapping_justification"]
        min_width = max((i + 1 for i, name in enumerate(header) if name in required), default=0)
        for line_number, cells in rows:
            is_unterminated = line_number == len(lines) and not lines[-1].endswith("\n")
            if is_unterminated and len(cells) >= len(header):
                # `write_file` always ends a row with a line break; a spreadsheet may not.
                if header[-1] in (*_ID_COLUMNS, *SLOTS) or _is_default_header(header):
                    cause = "the last row has no line break, so it may be truncated"
                    repair = "restore the file, or add the line break if the row is complete"
                    raise InputError(str(self.path), f"{cause}; {repair}", line_number)
            elif is_unterminated or 1 < len(cells) < min_width:
                cause = f"the row is truncated: it has {len(cells)} of {len(header)} cells"
                repair = "restore the file, or complete or delete the row"
                raise InputError(str(self.path), f"{cause}; {repair}", line_number)

    def _parse_metadata(self) -> dict[str, Any]:
        import yaml

        try:
            metadata = yaml.safe_load("\n".join(line[1:] for line in self._comments)) or {}
        except yaml.YAMLError:
            metadata = None
        if not isinstance(metadata, dict) or not isinstance(metadata.get("curie_map") or {}, dict):
            cause = "its lines that begin with # are not SSSOM's YAML; begin a comment with ##"
            raise InputError(str(self.path), cause)
        if free_comments := [line.lstrip("# ") for line in self._comments if line.startswith("##")]:
            metadata["comment"] = " ".join(
                [str(metadata.get("comment", "")), *free_comments]
            ).strip()
        return metadata


def _is_default_header(header: list[str]) -> bool:
    return tuple(name for name in header if name not in _AUTHOR_COLUMNS) == _COLUMNS


def parse_decision(row: Row) -> Decision:
    agreement, confidence = (
        parse_slot_number(slot, row.get(slot, "")) for slot in ("reviewer_agreement", "confidence")
    )
    is_accepted = not is_negated(row["predicate_modifier"], agreement)
    provenance = {name: row.get(name) or "" for name in PROVENANCE_COLUMNS}
    return Decision(
        row["subject_id"],
        row["predicate_id"],
        row["object_id"],
        is_accepted,
        confidence,
        **provenance,
    )
