"""The `Atlas` methods that list, waive and repair findings."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ontoatlas.api import row_types
from ontoatlas.api.methods.base import AtlasState
from ontoatlas.api.queries import deviations, waivers
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types.review import FindingCountRow, WaivedDeviationRow

if TYPE_CHECKING:
    from ontoatlas.api import fixes

# The alias is evaluated lazily, so that opening an atlas does not import the parsers.
type Fixes = fixes.Fixes


class FindingMethods(AtlasState):
    def deviations(
        self,
        ontology: str | None = None,
        term: str | None = None,
        rule: str | None = None,
        limit: int | None = None,
    ) -> Rows[row_types.DeviationRow]:
        """Return the unwaived findings with their repairs, most severe first.

        `term` and `rule` select one term, and one rule such as "wrong-filler".
        """

        def list_rows(reader: Reader) -> Rows[row_types.DeviationRow]:
            list_all = partial(deviations.list_deviations, reader, ontology, term, rule)
            return waivers.list_unwaived_findings(reader, list_all, limit)

        return self._reader.call_with_retry(list_rows)

    def count_findings(self) -> Rows[FindingCountRow]:
        """Return the number of unwaived findings for each ontology and rule."""
        return self._reader.call_with_retry(waivers.count_unwaived_findings)

    def list_waived(self, ontology: str | None = None) -> Rows[WaivedDeviationRow]:
        """Return the findings that a waiver covers, each with its `reason`."""
        return self._reader.call_with_retry(waivers.list_waived_findings, ontology)

    def waive(self, finding: str, reason: str) -> Path:
        """Append a waiver with `reason` to `NAME.waivers.txt` beside the file; return its path.

        `finding` is the `id` or the `finding` of a row of `deviations`. `check` reads the file.
        """
        return waivers.waive_finding(self._reader, finding, reason)

    def restore(self, finding: str) -> Path:
        """Remove the waiver of `finding`, unless it covers others too; return the file's path."""
        return waivers.restore_finding(self._reader, finding)

    def preview_fixes(self, findings: str | Iterable[str]) -> Fixes:
        """Return the repairs of `findings`, of one ontology, with their diff as `patch`.

        It reads the ontology's source files and writes nothing. It raises `AtlasError` if no repair
        can be applied.
        """
        names = [findings] if isinstance(findings, str) else list(findings)
        return self._reader.call_with_retry(waivers.preview_fixes, names)

    def render_fix_files(self, findings: str | Iterable[str]) -> dict[str, str]:
        """Return the repairs of `findings`, of one ontology in any syntax, as two files by name.

        `add.ofn` is for `robot merge`, and `remove.ofn` for `robot unmerge`.
        """
        names = [findings] if isinstance(findings, str) else list(findings)
        return self._reader.call_with_retry(waivers.render_fix_files, names)
