"""Waivers, which accept findings with a reason, and the text file that stores them."""

import os
import re
import sys
import threading
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ontoatlas.api.errors import create_write_error, format_suggestion, translate_read_errors
from ontoatlas.export.editing.file_changes import FileChange, write_changes
from ontoatlas.export.editing.text_edits import LINE_END, get_line_ending
from ontoatlas.loaders.source import derive_ontology_name
from ontoatlas.model.errors import AtlasError, InputError

ANY = "*"
_FINDING_ID = re.compile("[0-9a-f]{16}")
_COMMENT_MARKS = re.compile("^(?:#+(?: |$))+")
_WRITE_LOCK = threading.Lock()


@dataclass(frozen=True)
class Waiver:
    subject: str
    """A finding's id, a term's IRI or CURIE, or `ANY`."""
    rule: str
    reason: str
    line: int


class FindingKey(NamedTuple):
    """The values by which a waiver selects a finding."""

    id: str
    rule: str
    term: str
    curie: str


def get_default_waivers_path(root_file: Path) -> Path:
    """Return `NAME.waivers.txt` beside `root_file`, the ontology's first file."""
    return root_file.with_name(f"{derive_ontology_name(root_file.name)}.waivers.txt")


class WaiverFile:
    """The waivers in `path`. Unless `is_required`, a missing file has none."""

    def __init__(self, path: Path, *, is_required: bool = False) -> None:
        self.path = path
        self._read_file(is_required)

    def find_waivers(self, finding: FindingKey) -> list[Waiver]:
        """Return the waivers that cover `finding`, the most specific first."""
        return [
            waiver
            for subject in dict.fromkeys([finding.id, finding.term, finding.curie, ANY])
            for waiver in self._waivers_by_subject.get(subject, ())
            if waiver.rule in (ANY, finding.rule)
        ]

    def add_waiver(self, finding: FindingKey, reason: str) -> None:
        """Append a waiver of `finding`, which replaces an earlier one with its id."""
        reason = _join_reason(reason.split())
        # `isprintable` would reject the zero-width joiners of Persian, Indic scripts and emoji.
        if not reason or any(unicodedata.category(c) in ("Cc", "Cs") for c in reason):
            raise AtlasError(f"a waiver needs a reason in printable text, got {reason!r}")
        with self._edit_lines() as lines:
            self._delete_waivers(lines, finding, self._waivers_by_subject.get(finding.id, []))
            ending = get_line_ending(self._text)
            if lines and not LINE_END.search(lines[-1]):
                lines[-1] += ending
            lines += _format_comment(finding) + ending, f"{finding.id}  {reason}{ending}"

    def remove_waivers(self, finding: FindingKey, all_findings: Iterable[FindingKey]) -> None:
        """Remove the waivers of `finding`; raise if one covers another of `all_findings`."""
        if not self.path.exists():
            raise AtlasError(f"the finding {finding.id} is not waived")
        with self._edit_lines() as lines:
            if not (waivers := self.find_waivers(finding)):
                raise AtlasError(f"the finding {finding.id} is not waived in {self.path}")
            for other in all_findings:
                if other != finding and (shared := set(waivers) & set(self.find_waivers(other))):
                    cause = "this waiver covers other findings too; edit the file to restore them"
                    raise InputError(str(self.path), cause, min(each.line for each in shared))
            self._delete_waivers(lines, finding, waivers)

    def _read_file(self, is_required: bool = False) -> None:
        with translate_read_errors(self.path):
            self._content = self.path.read_bytes() if is_required or self.path.exists() else b""
            self._text = self._content.decode("utf-8-sig")
        self.waivers = _parse_waivers(self._text, self.path)
        self._waivers_by_subject: dict[str, list[Waiver]] = {}
        for waiver in self.waivers:
            self._waivers_by_subject.setdefault(waiver.subject, []).append(waiver)

    @contextmanager
    def _edit_lines(self) -> Iterator[list[str]]:
        """Yield the file's current lines with their terminators, and then write the list."""
        with _WRITE_LOCK, _lock_directory(self.path.resolve().parent):
            self._read_file()
            lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", self._text)
            yield lines
            byte_order_mark = self._content.removesuffix(self._text.encode())
            content = byte_order_mark + "".join(lines).encode()
            try:
                self.path.touch()
                write_changes([FileChange(self.path.resolve(), self._content, content)])
            except OSError as error:
                raise create_write_error(self.path, error) from error
            self._read_file()

    @staticmethod
    def _delete_waivers(lines: list[str], finding: FindingKey, waivers: list[Waiver]) -> None:
        for index in sorted((waiver.line - 1 for waiver in waivers), reverse=True):
            has_comment = index > 0 and lines[index - 1].strip() == _format_comment(finding)
            del lines[index - has_comment : index + 1]


@contextmanager
def _lock_directory(directory: Path) -> Iterator[None]:
    """Hold an inter-process lock on `directory`, which leaves no lock file among the sources.

    Where there is no such lock (Windows, NFS), `write_changes` detects a concurrent edit.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                descriptor = os.open(directory, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def _join_reason(words: list[str]) -> str:
    """Return `words` without a leading comment mark; a reference such as "#123" is kept."""
    return _COMMENT_MARKS.sub("", " ".join(words))


def _format_comment(finding: FindingKey) -> str:
    return " ".join(f"# {finding.curie} {finding.rule}".split())


def _parse_waivers(text: str, path: Path) -> list[Waiver]:
    """Return the waivers in `text`. A line is `ID REASON`, `TERM RULE REASON` or a # comment."""
    from ontoatlas.mining.deviations import Rule

    waivers = []
    for line_number, line in enumerate(LINE_END.split(text), start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        subject, *words = line.split()
        rule = ANY if _FINDING_ID.fullmatch(subject) or not words else words.pop(0)
        if rule not in (ANY, *Rule):
            cause = (
                f"{rule!r} is no rule{format_suggestion(rule, list(Rule))}; write a finding's "
                "id and a reason, or a term's CURIE or IRI, a rule or *, and a reason"
            )
            raise InputError(str(path), cause, line_number)
        reason = _join_reason(words)
        if not reason:
            raise InputError(str(path), "a waiver must end with its reason", line_number)
        waivers.append(
            Waiver(subject.removeprefix("<").removesuffix(">"), rule, reason, line_number)
        )
    return waivers
