"""The cost of a question: the lower, the more likely a researcher is to ask it.

A good question relates things of different, named types. A poor one asks for a record's version,
follows a link and then its inverse, or pairs all the records that have a common value.
"""

import re
from functools import lru_cache

from ontoatlas.lexicon.tokenizer import extract_content_words, split_words
from ontoatlas.mining.topics.schema import (
    IDENTIFIER_SUFFIX,
    OBJECT,
    Join,
    PredicateLink,
    Schema,
    is_raw_id,
)

MAX_COST = 12
"""A question that costs more is not asked."""

_UNINTELLIGIBLE = MAX_COST + 1
_RECORD_KEEPING = 4
_UNTYPED_SUBJECT, _CATCH_ALL_SUBJECT = 6, 3
_UPPER_LEVEL_TYPE = 3
_VALUE_OBJECT = 2
_IDENTIFIER_OBJECT = 1.5
_SAME_TYPES = 1
_UNRELATED_NAME = 0.5
_RESTRICTION_ONLY = 0.5
_SINGLE_LINK = 1.5
_MAPPED, _MAPPED_ONTOLOGIES = 2, 4
_CATCH_ALL_JOIN = 3
_REDUNDANT = 4
_COMMON_VALUE = 4
_ONE_DATASET = 1

_UPPER_LEVEL_IRI = re.compile(r"/BFO_\d+$|^http://www\.ifomis\.org/bfo/")
_UPPER_LEVEL_NAMES = frozenset({"entity", "thing", "object"})
_RECORD_KEEPING_WORDS = """
    alias checksum code comment depiction description html id identifier label login mnemonic
    modified name note notes obsolete password replaced replaces synonym template updated uri url
    version
"""
_RECORD_KEEPING_NAMES = frozenset(_RECORD_KEEPING_WORDS.split())

# Each name is in many candidate questions.
_get_words = lru_cache(4096)(extract_content_words)


def compute_link_cost(link: PredicateLink, schema: Schema) -> float:
    """Return the cost that `link` adds to a question."""
    subject, object_ = link.types
    if any(map(is_raw_id, (link.name, *map(schema.get_name, link.types)))):
        return _UNINTELLIGIBLE
    words = _get_words(link.name)
    cost = _RECORD_KEEPING * (not _RECORD_KEEPING_NAMES.isdisjoint(words[:1] + words[-1:]))
    if not schema.is_specific(subject):
        cost += _CATCH_ALL_SUBJECT if subject in schema.types else _UNTYPED_SUBJECT
    cost += _UPPER_LEVEL_TYPE * sum(_is_upper_level(iri, schema) for iri in link.types)
    if object_ not in schema.types:
        # Neither "the sound of a Sound" nor "its density of" names an attribute.
        is_vacuous = words == _get_words(schema.get_name(subject))
        is_inverse = split_words(link.name)[-1:] == ["of"]
        return cost + _VALUE_OBJECT + _REDUNDANT * (is_vacuous or is_inverse)
    is_named = not set(words).isdisjoint(_get_words(schema.get_name(object_)))
    is_identifier = object_.endswith(IDENTIFIER_SUFFIX) or not schema.is_specific(object_)
    # Whatever else its object is typed as, a Bio2RDF `x-` predicate gives an identifier.
    is_cross_reference = link.name.startswith("x-")
    return (
        cost
        + _IDENTIFIER_OBJECT * (is_identifier or is_cross_reference)
        + _SAME_TYPES * (subject == object_)
        + _UNRELATED_NAME * (not is_named) * (1 + 4 * is_cross_reference)
        + _RESTRICTION_ONLY * link.special
    )


def _is_upper_level(iri: str, schema: Schema) -> bool:
    return iri in schema.types and (
        schema.get_name(iri).lower() in _UPPER_LEVEL_NAMES or bool(_UPPER_LEVEL_IRI.search(iri))
    )


def compute_single_link_cost(link_cost: float) -> float:
    """Return the cost of a question of one link, on the scale of those of two."""
    return 2 * link_cost + _SINGLE_LINK


def compute_join_cost(join: Join, schema: Schema) -> float:
    """Return the cost that `join` adds to those of its two links."""
    left, right = join.left, join.right
    shared_type = left.types[join.left_end]
    outer_types = left.types[1 - join.left_end], right.types[1 - join.right_end]
    is_same_outer = outer_types[0] in schema.types and (
        schema.get_name(outer_types[0]).casefold() == schema.get_name(outer_types[1]).casefold()
    )
    is_linked_data = left.observed and right.observed
    is_across = is_linked_data and left.dataset != right.dataset
    cost = 0.0 if is_across else _ONE_DATASET
    if not join.is_exact:
        cost += _MAPPED if is_linked_data else _MAPPED_ONTOLOGIES
    if join.left_end == join.right_end == OBJECT:
        if is_across and is_same_outer and shared_type.endswith(IDENTIFIER_SUFFIX):
            # This reconciles two datasets' records, for which an identifier is the best key.
            return cost - _IDENTIFIER_OBJECT
        return cost + _COMMON_VALUE
    is_chain = OBJECT in (join.left_end, join.right_end)
    cost += _CATCH_ALL_JOIN * (is_chain and not schema.is_specific(shared_type))
    # Inverses like `has part` and `part of` have the same words.
    left_words, right_words = (set(_get_words(link.name)) for link in (left, right))
    is_inverse = (
        is_chain
        and not is_across
        and (
            left_words <= right_words
            or right_words <= left_words
            or len(left_words & right_words) > 1
        )
    )
    return cost + _REDUNDANT * (is_same_outer or is_inverse)
