"""Links between terms by identifiers and definitions, independent of their names."""

from collections.abc import Iterator
from itertools import chain, product
from typing import NamedTuple

from ontoatlas.mining.alignment.pool import TermPool
from ontoatlas.mining.alignment.profile import OntologyProfile

_MAX_TERMS_PER_REFERENCE = 20
_DIRECT_PROBABILITY, _COMMON_REFERENCE_PROBABILITY, _SAME_DEFINITION_PROBABILITY = 0.85, 0.25, 0.5


class IdentifierLink(NamedTuple):
    probability: float
    """The probability that the two terms are equivalent, given only this link."""
    phrase: str


def find_identifier_links(pool: TermPool) -> dict[tuple[int, int], IdentifierLink]:
    """Return the strongest link of each (lower, higher) pair of term indices in `pool`.

    A reference that several terms of one ontology have gets a lower probability.
    """
    links: dict[tuple[int, int], IdentifierLink] = {}
    for task_index, (source, target) in enumerate(pool.tasks):
        source_start, target_start = pool.starts[2 * task_index : 2 * task_index + 2]
        for left, right, link in chain(
            _iter_common_key_links(source, target),
            _iter_direct_links(source, target),
            ((left, right, link) for right, left, link in _iter_direct_links(target, source)),
        ):
            pair = left + source_start, right + target_start
            links[pair] = max(links.get(pair, link), link)
    same_iri_pairs = zip(*(side.tolist() for side in pool.same_iri_pairs), strict=True)
    return links | dict.fromkeys(same_iri_pairs, IdentifierLink(1.0, "same IRI"))


def _iter_common_key_links(
    source: OntologyProfile, target: OntologyProfile
) -> Iterator[tuple[int, int, IdentifierLink]]:
    """Yield the terms of `source` and `target` that have a reference or definition in common."""
    left, right = source.identifier_index, target.identifier_index
    for left_terms, right_terms, probability, template in (
        (
            left.terms_by_reference,
            right.terms_by_reference,
            _COMMON_REFERENCE_PROBABILITY,
            "both refer to {}",
        ),
        (
            left.terms_by_definition,
            right.terms_by_definition,
            _SAME_DEFINITION_PROBABILITY,
            "same definition",
        ),
    ):
        for key in left_terms.keys() & right_terms.keys():
            counts = len(left_terms[key]), len(right_terms[key])
            if sum(counts) <= _MAX_TERMS_PER_REFERENCE:
                link = IdentifierLink(probability / max(counts) ** 2, template.format(key))
                yield from product(left_terms[key], right_terms[key], [link])


def _iter_direct_links(
    source: OntologyProfile, target: OntologyProfile
) -> Iterator[tuple[int, int, IdentifierLink]]:
    """Yield each term of `source` with a term of `target` that it refers to."""
    left, right = source.identifier_index, target.identifier_index
    identifiers = left.terms_by_reference.keys() & right.terms_by_identifier.keys()
    for term in {term for key in identifiers for term in right.terms_by_identifier[key]}:
        keys = target.iris[term], right.curies[term]
        referrers = [
            [referrer for key in keys for referrer in side.terms_by_reference.get(key, ())]
            for side in (left, right)
        ]
        counts = list(map(len, referrers))
        for referrer in referrers[0] if sum(counts) <= _MAX_TERMS_PER_REFERENCE else ():
            phrase = f"{left.curies[referrer]} refers to {right.curies[term]}"
            yield referrer, term, IdentifierLink(_DIRECT_PROBABILITY / max(counts) ** 2, phrase)
