"""The `Atlas` methods that list patterns and regularities."""

from collections.abc import Iterable

from ontoatlas.api import row_types
from ontoatlas.api.methods.base import AtlasState
from ontoatlas.api.queries import (
    pattern_examples,
    patterns,
    regularities,
)
from ontoatlas.api.reading.rows import Rows


class RegularityMethods(AtlasState):
    def patterns(
        self,
        ontology: str | None = None,
        limit: int | None = None,
        *,
        kind: str = "axiom",
        ranked: bool = True,
    ) -> Rows[row_types.PatternRow]:
        """Return the frequent patterns, best first.

        `kind` is `axiom`, `frame` (axiom patterns that describe classes together), `corpus` (with
        support counted in ontologies), `shared` (frequent in each of two ontologies), `general`
        (of general class axioms) or `property` (of property axioms). Only those that describe an
        ontology or the corpus best are returned, unless `ranked` is false; a note counts the rest.
        """
        return self._reader.call_with_retry(patterns.list_patterns, ontology, limit, kind, ranked)

    def find_pattern_examples(self, patterns: Iterable[str]) -> dict[str, list[row_types.Filler]]:
        """Return a few terms that follow each of `patterns`, by id. A corpus pattern has none."""
        return self._reader.call_with_retry(pattern_examples.find_pattern_examples, list(patterns))

    def regularities(
        self, ontology: str | None = None, limit: int | None = None
    ) -> Rows[row_types.RegularityRow]:
        """Return the generalised axioms, those with the most instantiations first."""
        return self._reader.call_with_retry(regularities.list_regularities, ontology, limit)

    def term_regularities(
        self, term: str, ontology: str | None = None, limit: int | None = None
    ) -> Rows[row_types.TermRegularityRow]:
        """Return the regularities in which `term` is the value of a variable."""
        return self._reader.call_with_retry(
            regularities.list_term_regularities, term, ontology, limit
        )

    def instantiations(self, regularity: str) -> Rows[row_types.AxiomRow]:
        """Return the axioms or annotations that instantiate the one with the id `regularity`."""
        return self._reader.call_with_retry(regularities.list_instantiations, regularity)

    def term_clusters(
        self, ontology: str | None = None, limit: int | None = None
    ) -> Rows[row_types.TermClusterRow]:
        """Return the clusters of terms with similar usage, largest first."""
        return self._reader.call_with_retry(regularities.list_term_clusters, ontology, limit)

    def uniformity(
        self, ontology: str | None = None, limit: int | None = None
    ) -> Rows[row_types.UniformityRow]:
        """Return each ontology's measures, and whether it is irregular, regular or uniform."""
        return self._reader.call_with_retry(regularities.list_uniformity, ontology, limit)

    def keyword_terms(
        self,
        keyword: str,
        ontology: str | None = None,
        limit: int | None = None,
        qualifier: str | None = None,
    ) -> Rows[row_types.KeywordTermRow]:
        """Return the terms with `keyword` in their labels.

        A row's `reference` says whether the term `qualifier` is stated, inherited or missing. By
        default the qualifier is inferred from the axioms.
        """
        return self._reader.call_with_retry(
            regularities.list_keyword_terms, keyword, ontology, limit, qualifier
        )

    def keyword_measures(
        self, keyword: str, ontology: str | None = None, qualifier: str | None = None
    ) -> Rows[row_types.KeywordMeasuresRow]:
        """Return, per ontology, how the terms with `keyword` are clustered and generalised.

        `qualifier` is that of `keyword_terms`.
        """
        return self._reader.call_with_retry(
            regularities.list_keyword_measures, keyword, ontology, qualifier
        )
