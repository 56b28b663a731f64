"""The `Atlas` methods that record a curator's decisions."""

from ontoatlas.api import row_types
from ontoatlas.api.methods.base import AtlasState
from ontoatlas.api.queries import decision_editing, decisions, review
from ontoatlas.api.queries.decision_editing import DecisionChange, Status
from ontoatlas.api.reading.alias_notes import collect_alias_notes
from ontoatlas.api.reading.rows import Rows


class DecisionMethods(AtlasState):
    @property
    def decisions_version(self) -> tuple[int, int, int] | None:
        """A cache key that changes with each decision; None if there is no decision file."""
        return decisions.get_decisions_version(self._reader)

    def pairs_to_review(
        self,
        ontology: str | None = None,
        target: str | None = None,
        limit: int | None = None,
        *,
        aligned: bool = True,
    ) -> Rows[row_types.ReviewPairRow]:
        """Return the last build's pairs from `ontology` to `target`, with their current `status`.

        If `aligned` is false, return the candidates that are not in the final alignment instead.
        """
        return self._reader.call_with_retry(
            review.list_review_pairs, ontology, target, limit, aligned
        )

    def accept(
        self,
        subject: str,
        object: str,
        predicate: str = decision_editing.DEFAULT_PREDICATE,
        comment: str = "",
        *,
        author: str | None = None,
        author_id: str = "",
        confirm: bool = False,
    ) -> Rows[row_types.DecisionRow]:
        """Record a mapping from `subject` to `object`, with `comment`, in `decisions.sssom.tsv`.

        It replaces any decision on that pair. `predicate` is one of SKOS's five mapping
        properties, or an OWL equivalence. `author` is a name, by default git's `user.name`, and
        `author_id` an ORCID iD or an IRI. A term's second exact match in one ontology raises
        `ConflictError`, unless `confirm` is true.
        """
        return self.decide(
            subject,
            object,
            "accepted",
            predicate,
            comment,
            author=author,
            author_id=author_id,
            confirm=confirm,
        )

    def reject(
        self,
        subject: str,
        object: str,
        comment: str = "",
        *,
        author: str | None = None,
        author_id: str = "",
    ) -> Rows[row_types.DecisionRow]:
        """Record, with `comment`, that `subject` and `object` differ; it is not proposed again.

        `author` and `author_id` are as for `accept`.
        """
        return self.decide(
            subject, object, "rejected", None, comment, author=author, author_id=author_id
        )

    def undecide(self, subject: str, object: str) -> None:
        """Delete the decision on the terms `subject` and `object`."""
        self.decide(subject, object, "proposed")

    def decide(
        self,
        subject: str,
        object: str,
        status: Status,
        predicate: str | None = None,
        comment: str | None = None,
        *,
        author: str | None = None,
        author_id: str = "",
        confirm: bool = False,
        previous_status: Status | None = None,
        previous_predicate: str | None = None,
        previous_comment: str | None = None,
    ) -> Rows[row_types.DecisionRow]:
        """Set the `status` of `subject` and `object` to "accepted", "rejected" or "proposed".

        While the status is unchanged, a `predicate` or `comment` of None keeps the stored one.
        If `previous_status`, `previous_predicate` or `previous_comment` is given and is not the
        stored value, store nothing and raise `ConflictError`. `author`, `author_id` and `confirm`
        are as for `accept`.
        """
        change = DecisionChange(
            *(subject, object, status, predicate, comment, author, author_id, confirm),
            *(previous_status, previous_predicate, previous_comment),
        )
        # No retry: a write that a concurrent build repeated would conflict with itself.
        with collect_alias_notes() as alias_notes:
            rows = decision_editing.apply_change(self._reader, change)
        rows.notes[:0] = dict.fromkeys(alias_notes)
        return rows

    def decisions(self) -> Rows[row_types.DecisionRow]:
        """Return the accepted and rejected pairs, in the order of their file."""
        return self._reader.call_with_retry(decisions.list_decisions)

    def render_sssom(self, kind: str = "mappings") -> str:
        """Return SSSOM/TSV of the `kind` "mappings", as `export` writes them, or "decisions"."""
        return self._reader.call_with_retry(review.render_sssom, kind)
