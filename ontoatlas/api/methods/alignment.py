"""The `Atlas` methods that list alignment candidates and mappings."""

from ontoatlas.api import row_types
from ontoatlas.api.methods.base import AtlasState
from ontoatlas.api.queries import (
    alignment,
)
from ontoatlas.api.reading.rows import Rows


class AlignmentMethods(AtlasState):
    def candidates(
        self, term: str, ontology: str | None = None, limit: int | None = None
    ) -> Rows[row_types.CandidateRow]:
        """Return the terms that may be equivalent to `term`, which can be any text; best first.

        A rejected pair is omitted, and an accepted one is first, with the `status` "accepted".
        For a term, `score` estimates the probability that the pair is correct; for other text,
        it is the similarity of the names.
        """
        return self._reader.call_with_retry(alignment.list_candidates, term, ontology, limit)

    def mappings(
        self, ontology: str | None = None, target: str | None = None, limit: int | None = None
    ) -> Rows[row_types.AtlasMappingRow]:
        """Return the final alignments between the atlas's ontologies, under the current decisions.

        `ontology` selects the subjects' ontology, and `target` the objects'. The rows have
        SSSOM's column names, and the most confident are first.
        """
        return self._reader.call_with_retry(alignment.list_mappings, ontology, target, limit)
