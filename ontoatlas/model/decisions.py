"""A curator's decisions on pairs of terms, and the mappings that files negate."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pyarrow as pa

from ontoatlas.model.mappings import is_weak
from ontoatlas.model.vocabulary import OWL, SKOS

ORCID = "https://orcid.org/"
PROVENANCE_COLUMNS = ("author_id", "author_label", "mapping_date", "comment")
"""The SSSOM columns that record who made a decision, when and why."""
EXACT_MATCH = SKOS + "exactMatch"
EQUIVALENCES = (EXACT_MATCH, OWL + "equivalentClass", OWL + "equivalentProperty", OWL + "sameAs")
PREDICATES = {
    **{
        f"skos:{kind}Match": f"{SKOS}{kind}Match"
        for kind in ("exact", "close", "broad", "narrow", "related")
    },
    **{f"owl:{iri.removeprefix(OWL)}": iri for iri in EQUIVALENCES[1:]},
}
"""The IRI of each mapping predicate, by its CURIE."""
CURIE_OF_PREDICATE = {iri: curie for curie, iri in PREDICATES.items()}
_BROAD, _NARROW = SKOS + "broadMatch", SKOS + "narrowMatch"
_INVERSE_OF = {_BROAD: _NARROW, _NARROW: _BROAD}


class Decision(NamedTuple):
    """An accepted or rejected mapping. `subject`, `predicate` and `object` are IRIs."""

    subject: str
    predicate: str
    object: str
    accepted: bool
    confidence: float | None = None
    author_id: str = ""
    author_label: str = ""
    mapping_date: str = ""
    comment: str = ""

    @property
    def pair(self) -> frozenset[str]:
        return frozenset((self.subject, self.object))

    @property
    def status(self) -> str:
        return "accepted" if self.accepted else "rejected"

    @property
    def predicate_curie(self) -> str:
        return CURIE_OF_PREDICATE.get(self.predicate, self.predicate)

    def to_inverse(self) -> Decision:
        predicate = _INVERSE_OF.get(self.predicate, self.predicate)
        return self._replace(subject=self.object, predicate=predicate, object=self.subject)

    def orient_from(self, subject: str) -> Decision:
        """Return this decision in the direction from the IRI `subject`, one of its terms."""
        return self if self.subject == subject else self.to_inverse()

    @property
    def is_conclusive(self) -> bool:
        """Whether the pair is no longer a candidate; false for a rejected non-equivalence."""
        return self.accepted or self.predicate in EQUIVALENCES

    @property
    def is_equivalence(self) -> bool:
        return self.accepted and self.predicate in EQUIVALENCES and not is_weak(self.confidence)

    @property
    def statement_key(self) -> tuple[str, str, str]:
        """A key that ignores the direction of the mapping and which equivalence it uses."""
        ordered = self if self.subject <= self.object else self.to_inverse()
        predicate = EXACT_MATCH if self.predicate in EQUIVALENCES else ordered.predicate
        return ordered.subject, predicate, ordered.object


def index_by_pair(decisions: Iterable[Decision]) -> dict[frozenset[str], Decision]:
    """Return the decision in effect for each pair: its last acceptance, else its last rejection."""
    return {each.pair: each for each in sorted(decisions, key=lambda each: each.accepted)}


def find_rejections(mapping_records: pa.Table) -> list[Decision]:
    """Return a rejection for each negated row of an ontology's `mapping_records`."""
    negated = mapping_records.filter(mapping_records["is_negated"])
    return [
        Decision(row["subject"], row["predicate"], row["object"], accepted=False)
        for row in negated.to_pylist()
        if row["predicate"] in CURIE_OF_PREDICATE
    ]


def merge_rejections(
    decisions: Sequence[Decision], rejections: Iterable[Decision]
) -> list[Decision]:
    """Return a curator's `decisions`, then the files' `rejections` of the other pairs."""
    decided_pairs = {decision.pair for decision in decisions if decision.is_conclusive}
    return [
        *decisions,
        *(rejection for rejection in rejections if rejection.pair not in decided_pairs),
    ]


def to_decision_table(decisions: Iterable[Decision]) -> pa.Table:
    return pa.Table.from_pylist([decision._asdict() for decision in decisions])


def from_decision_table(table: pa.Table) -> list[Decision]:
    return [Decision(**row) for row in table.to_pylist()]
