"""The `Atlas` methods that find and describe terms."""

from collections.abc import Iterable

from ontoatlas.api import row_types
from ontoatlas.api.methods.base import AtlasState
from ontoatlas.api.queries import (
    search,
    show,
    term_tree,
)
from ontoatlas.api.reading.reader import Reader
from ontoatlas.api.reading.rows import Rows


class TermMethods(AtlasState):
    def term_id(self, term: str) -> str:
        """Return the IRI of `term`, ignoring letter case.

        It is an IRI, a CURIE, a label, a merged id, or an unambiguous synonym or cross-reference.
        """
        return self._reader.call_with_retry(Reader.resolve_term, term)

    def labels(self, iris: Iterable[str]) -> dict[str, str]:
        """Return the label, or else the CURIE, of each of `iris` that is a term."""
        return self._reader.call_with_retry(search.fetch_labels, set(iris))

    def terms_named(self, name: str, ontology: str | None = None) -> Rows[row_types.TermRow]:
        """Return the terms that `name` may denote in an axiom of `ontology`."""
        return self._reader.call_with_retry(search.list_terms_named, name, ontology)

    def search(
        self,
        text: str,
        ontology: str | None = None,
        kind: str | None = None,
        limit: int | None = 20,
        *,
        partial: bool = False,
    ) -> Rows[row_types.SearchRow]:
        """Return the terms that match `text`; best first, obsolete last.

        Matching tolerates typos, incomplete words and word order. Terms with only some of the
        words are returned if none has them all, or if `partial` is set. `kind` selects one kind
        of term, such as "object_property". A row's `matched` is the name that matched, and
        `field` says which: label, curie, synonym, translation, alt_id or xref.
        """
        return self._reader.call_with_retry(
            search.search_terms, text, ontology, kind, limit, partial
        )

    def count_matches(self, text: str, ontology: str | None = None, kind: str | None = None) -> int:
        """Return the number of terms that `search` finds for `text`, `ontology` and `kind`."""
        return self._reader.call_with_retry(search.count_matches, text, ontology, kind)

    def show(self, term: str, limit: int | None = None) -> Rows[row_types.TermDescriptionRow]:
        """Return one row with the names and definition of `term`, and lists of related objects.

        `limit` truncates each list of objects, and `totals` has their full lengths.
        """
        return self._reader.call_with_retry(show.describe_term, term, limit)

    def list_children(
        self,
        parent: str | None = None,
        ontology: str | None = None,
        limit: int | None = None,
        *,
        inferred: bool = False,
        part_of: bool = False,
        properties: bool = False,
        text: str = "",
    ) -> Rows[row_types.TreeRow]:
        """Return the children of `parent` by label; without one, the roots.

        The roots are classes and concepts, or with `properties` those; a cycle with no parent has
        one root. `ontology` selects one ontology's links. With `inferred`, the links are the direct
        entailed ones, not the asserted ones. `part_of` adds parts as children. `text` selects rows
        by words of the label or CURIE. `link` is `asserted`, `inferred`, `part_of` or None.
        """
        options = term_tree.TreeOptions(ontology, inferred, part_of, properties)
        return self._reader.call_with_retry(term_tree.list_children, parent, options, text, limit)

    def count_children(
        self,
        parent: str | None = None,
        ontology: str | None = None,
        *,
        inferred: bool = False,
        part_of: bool = False,
        properties: bool = False,
        text: str = "",
    ) -> int:
        """Return the number of rows that `list_children` has for `parent`.

        `ontology`, `inferred`, `part_of`, `properties` and `text` are as for that method.
        """
        options = term_tree.TreeOptions(ontology, inferred, part_of, properties)
        return self._reader.call_with_retry(term_tree.count_children, parent, options, text)

    def list_root_paths(
        self,
        term: str,
        ontology: str | None = None,
        *,
        inferred: bool = False,
        part_of: bool = False,
    ) -> Rows[row_types.RootPathRow]:
        """Return the paths from the roots to `term`, as a tree in depth-first order.

        Each link has one row. A term is `repeated` after its first row, and then has no rows below
        it. `ontology`, `inferred` and `part_of` are those of `list_children`.
        """
        options = term_tree.TreeOptions(ontology, inferred, part_of)
        return self._reader.call_with_retry(term_tree.list_root_paths, term, options)
