"""The relations that a path step can have, with their costs and text templates."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from ontoatlas.model.mappings import is_weak
from ontoatlas.navigation.paths.shapes import Direction


class Relation(NamedTuple):
    cost: float
    forwards: str
    """The phrase for a step from the edge's subject to its object."""
    backwards: str
    direction: Direction = Direction.EQUIVALENT
    """The direction of that step. A property leads from its domain to its range."""


RELATIONS = {
    "equivalent_to": Relation(0.5, "is equivalent to", "is equivalent to"),
    "exact_match": Relation(0.5, "is an exact match of", "is an exact match of"),
    "close_match": Relation(0.8, "is a close match of", "is a close match of"),
    "broad_match": Relation(1, "has the broader match", "has the narrower match", Direction.UP),
    "narrow_match": Relation(1, "has the narrower match", "has the broader match", Direction.DOWN),
    "related_match": Relation(
        1.5, "has the related match", "has the related match", Direction.FORWARD
    ),
    "xref": Relation(1, "has a cross-reference to", "is cross-referenced by"),
    "candidate": Relation(1.5, "probably means the same as", "probably means the same as"),
    "subclass_of": Relation(1, "is a kind of", "has the subclass", Direction.UP),
    "broader": Relation(1, "has the broader concept", "has the narrower concept", Direction.UP),
    "subproperty_of": Relation(1, "is a subproperty of", "has the subproperty", Direction.UP),
    "instance_of": Relation(1, "is an instance of", "has the instance", Direction.UP),
    "domain": Relation(0.6, "has the domain", "is in the domain of", Direction.BACKWARD),
    "range": Relation(0.6, "has the range", "is in the range of", Direction.FORWARD),
    "restriction": Relation(1, "", "", Direction.FORWARD),
}

RELATION_BY_PREDICATE = {
    "skos:exactMatch": "exact_match",
    "skos:closeMatch": "close_match",
    "skos:broadMatch": "broad_match",
    "skos:narrowMatch": "narrow_match",
    "skos:relatedMatch": "related_match",
    "owl:equivalentClass": "equivalent_to",
    "owl:equivalentProperty": "equivalent_to",
    "owl:sameAs": "equivalent_to",
}
MAPPINGS = sorted({*RELATION_BY_PREDICATE.values(), "xref", "candidate"})

_HEDGED_VERBS = {"is": "may be", "has": "may have", "probably means": "may mean"}
_QUANTIFIER_TEMPLATES = {
    "some": "some",
    "only": "only",
    "min": "at least {}",
    "max": "at most {}",
    "exactly": "exactly {}",
}


def format_restriction(edge: Mapping[str, Any], property_name: str) -> str:
    """Return the Manchester syntax between the terms of a `RELATED` edge: `'part of' some`."""
    quantifier = None if edge["quantifier"] in ("fact", "link") else edge["quantifier"]
    words = [quote_name(property_name), quantifier, edge["cardinality"]]
    return " ".join(str(word) for word in words if word is not None)


def describe_step(
    edge: Mapping[str, Any],
    is_forwards: bool,
    name_by_iri: Mapping[str, str],
    curie_by_iri: Mapping[str, str] = MappingProxyType({}),
) -> str:
    """Return a sentence for the step along or against `edge`, starting with the step's origin.

    A term in `curie_by_iri` has its CURIE after its name.
    """
    subject, object = (
        quote_name(name_by_iri[iri]) + (f" ({curie_by_iri[iri]})" if iri in curie_by_iri else "")
        for iri in (edge["source"], edge["target"])
    )
    if edge["relation"] == "restriction":
        property = quote_name(name_by_iri.get(edge["property"], edge["property"]))
        quantity = _QUANTIFIER_TEMPLATES.get(edge["quantifier"], "").format(edge["cardinality"])
        if is_forwards:
            return f"{subject} is related by {property} to {f'{quantity} {object}'.lstrip()}"
        return f"{object} is reached from {subject} by {property}" + f" ({quantity})" * bool(
            quantity
        )
    relation, confidence = RELATIONS[edge["relation"]], edge["score"]
    phrase = relation.forwards if is_forwards else relation.backwards
    if is_weak(confidence):
        verb = next(verb for verb in _HEDGED_VERBS if phrase.startswith(verb))
        phrase = _HEDGED_VERBS[verb] + phrase.removeprefix(verb)
    start, end = (subject, object) if is_forwards else (object, subject)
    if edge["relation"] == "candidate":
        evidence = "; ".join(edge.get("evidence") or ())
        return f"{start} {phrase} {end} (score {confidence:.2f}{evidence and ': '}{evidence})"
    if confidence is not None and confidence < 1:
        return f"{start} {phrase} {end} (confidence {confidence:.3g})"
    return f"{start} {phrase} {end}" + " (inferred)" * bool(edge.get("inferred"))


def quote_name(name: str) -> str:
    return f"'{name}'" if " " in name else name
