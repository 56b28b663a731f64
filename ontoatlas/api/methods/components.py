"""The `Atlas` methods that list conceptual components."""

from collections.abc import Iterable
from typing import overload

from ontoatlas.api import row_types
from ontoatlas.api.methods.base import AtlasState
from ontoatlas.api.queries import (
    components,
)
from ontoatlas.api.reading.rows import Rows
from ontoatlas.api.row_types.components import CoverageRow


class ComponentMethods(AtlasState):
    @overload
    def components(
        self, ontology: str | None = None, limit: int | None = None, like: None = None
    ) -> Rows[row_types.ComponentRow]: ...

    @overload
    def components(
        self, ontology: str | None, limit: int | None, like: str
    ) -> Rows[row_types.CommunityMatchRow]: ...

    @overload
    def components(
        self, ontology: str | None = None, limit: int | None = None, *, like: str
    ) -> Rows[row_types.CommunityMatchRow]: ...

    def components(
        self, ontology: str | None = None, limit: int | None = None, like: str | None = None
    ) -> Rows[row_types.ComponentRow] | Rows[row_types.CommunityMatchRow]:
        """Return the conceptual components, those in the most ontologies first.

        With `like`, return the communities that match that description instead, best first.
        """
        if like is None:
            return self._reader.call_with_retry(components.list_components, ontology, limit)
        return self._reader.call_with_retry(components.search_communities, like, ontology, limit)

    def cover_needs(
        self, needs: str | Iterable[str], ontology: str | None = None, limit: int | None = None
    ) -> Rows[CoverageRow]:
        """Return ontologies, and pairs of them, by how many of `needs` they model.

        A need is a short description, such as "event". A pair is listed only if it models more
        needs than either of its ontologies. With `ontology`, only rows that include it are listed.
        """
        need_list = [needs] if isinstance(needs, str) else list(needs)
        return self._reader.call_with_retry(
            components.rank_ontologies_by_coverage, need_list, ontology, limit
        )

    def component_tree(self) -> Rows[row_types.ComponentTreeRow]:
        """Return the components, each with the `parent` that it is most strongly a kind of."""
        return self._reader.call_with_retry(components.build_component_tree)

    def communities(
        self, ontology: str | None = None, limit: int | None = None
    ) -> Rows[row_types.CommunityRow]:
        """Return the observed design patterns, largest first."""
        return self._reader.call_with_retry(components.list_communities, ontology, limit)

    def implementations(
        self, component: str, ontology: str | None = None, limit: int | None = None
    ) -> Rows[row_types.ImplementationRow]:
        """Return the communities of `component`, a name or an id; most typical first."""
        return self._reader.call_with_retry(
            components.list_implementations, component, ontology, limit
        )

    def links(self, community: str, limit: int | None = None) -> Rows[row_types.LinkRow]:
        """Return the links of the community with the id `community`, by their subject's degree."""
        return self._reader.call_with_retry(components.list_links, community, limit)
