"""Formats the evidence for a candidate pair as phrases that a curator can verify."""

from collections import ChainMap

import numpy as np

from ontoatlas.arrays.indexing import Ints
from ontoatlas.mining.alignment.matcher import Matching
from ontoatlas.mining.alignment.name_extraction import (
    ABBREVIATED,
    IN_WORDNET,
    SUBSTITUTED,
    Name,
    NameKind,
)
from ontoatlas.mining.alignment.word_comparison import describe_name_pair, describe_word_pairs

_NEIGHBOUR_LABELS = {
    "parents": "ancestors",
    "children": "children",
    "related": "related terms",
    "properties": "properties",
    "domains": "domains",
    "ranges": "ranges",
    "inverses": "inverses",
}
_MIN_REPORTED_SIMILARITY = 0.2
_MIN_REPORTED_EMBEDDING_SIMILARITY = _MIN_REPORTED_DEFINITION_SIMILARITY = 0.5


def format_evidence(matching: Matching, pair_indices: Ints) -> list[list[str]]:
    """Return the evidence for each pair in `pair_indices`. The phrases are symmetric."""
    pool, pairs = matching.pool, matching.pairs.select_rows(pair_indices)
    names, labels = matching.index.names, pool.labels
    substitutions = [
        ChainMap(*(profile.name_table.substitutions for profile in task)) for task in pool.tasks
    ]
    evidence: list[list[str]] = [[] for _ in pair_indices]
    for position, pair in enumerate(zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)):
        if pair in matching.identifier_links:
            evidence[position].append(matching.identifier_links[pair].phrase)
    for position in np.flatnonzero(pairs.similarity >= _MIN_REPORTED_SIMILARITY).tolist():
        left, right = names[pairs.left_name[position]], names[pairs.right_name[position]]
        term_labels = labels[pairs.left[position]], labels[pairs.right[position]]
        evidence[position].append(_describe_name_match(left, right, term_labels))
        task = pool.task_of_term[pairs.left[position]]
        evidence[position] += describe_word_pairs(left.words, right.words, substitutions[task])
        if contrast := matching.get_contrast(pair_indices[position]):
            evidence[position].append(contrast.phrase)
    for position in np.flatnonzero(
        matching.features["definition"][pair_indices] >= _MIN_REPORTED_DEFINITION_SIMILARITY
    ).tolist():
        evidence[position].append("similar definitions")
    if "meaning" in matching.features:
        for position, similarity in enumerate(matching.features["meaning"][pair_indices].tolist()):
            if similarity >= _MIN_REPORTED_EMBEDDING_SIMILARITY:
                evidence[position].append(f"close in meaning by embeddings ({similarity:.2f})")
    for kind, plural in _NEIGHBOUR_LABELS.items():
        left_neighbours, right_neighbours = matching.context.find_matching_neighbours(
            kind, pairs, matching.anchors
        )
        for position in np.flatnonzero(left_neighbours >= 0).tolist():
            quoted_labels = dict.fromkeys(
                f"'{labels[term[position]]}'" for term in (left_neighbours, right_neighbours)
            )
            evidence[position].append(f"{plural} match: {' and '.join(quoted_labels)}")
    return [phrases or ["only a weak similarity of names or neighbours"] for phrases in evidence]


def _describe_name_match(left: Name, right: Name, labels: tuple[str, str]) -> str:
    if left.text.casefold() == right.text.casefold():
        for name, counterpart, label in ((left, right, labels[1]), (right, left, labels[0])):
            if (name.kind, counterpart.kind) == (NameKind.LABEL, NameKind.SYNONYM):
                return f"same name: '{name.text}' is a synonym of '{label}'"
    phrase = describe_name_pair(
        _format_name(left), _format_name(right), set(left.words) == set(right.words)
    )
    derivations = {left.derivation, right.derivation}
    if IN_WORDNET in derivations:
        return f"synonyms in WordNet: {_format_name(left)} and {_format_name(right)}"
    if SUBSTITUTED in derivations:
        return f"same words but for a synonym: {_format_name(left)} and {_format_name(right)}"
    return phrase + (", one abbreviated" if ABBREVIATED in derivations else "")


def _format_name(name: Name) -> str:
    if name.kind is NameKind.LABEL or name.derivation:
        return f"'{name.text}'"
    return f"'{name.text}' ({name.kind})"
