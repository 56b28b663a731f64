"""The `Atlas` methods that connect terms and concepts."""

from ontoatlas.api import row_types
from ontoatlas.api.methods.base import AtlasState
from ontoatlas.api.queries import (
    path,
    topics,
)
from ontoatlas.api.reading.rows import Rows


class PathMethods(AtlasState):
    def path(
        self, start: str, end: str, *, through_hubs: bool = False
    ) -> Rows[row_types.PathStepRow]:
        """Return the most informative path from the term `start` to `end`, one row per step.

        It follows hierarchy, restrictions, domains and ranges, mappings, cross-references and
        aligned candidates, in either direction; `forwards` is false where a step is against its
        edge. It never passes owl:Thing. Only `through_hubs` allows very general terms, a value
        that two terms have in common, and any cost. If there is no meaningful path, there are no
        rows and a note gives the reason.
        """
        return self._reader.call_with_retry(path.find_path, start, end, through_hubs)

    def find_terms(self, name: str) -> Rows[row_types.TermRow]:
        """Return the terms that `name` denotes as an argument of `path` or `show`.

        More than one row means that `name` is ambiguous, and none that it is unknown.
        """
        return self._reader.call_with_retry(path.list_matching_terms, name)

    def joins(
        self,
        source: str,
        target: str,
        limit: int = 5,
        *,
        hops: int = 4,
        across_datasets: bool = False,
    ) -> Rows[row_types.JoinRow]:
        """Return the best chains of up to `hops` predicates from concept `source` to `target`.

        Direct links come first, then chains by cost; `across_datasets` omits those within one
        dataset. A concept is a type's IRI or CURIE, a term that types are mapped to, or a name,
        which denotes all the types that have it.
        """
        return self._reader.call_with_retry(
            topics.find_joins, source, target, limit, hops, across_datasets
        )

    def get_join(self, chain_id: str) -> Rows[row_types.JoinRow]:
        """Return one row: the chain of `joins` whose id is `chain_id`."""
        return self._reader.call_with_retry(topics.get_join, chain_id)
