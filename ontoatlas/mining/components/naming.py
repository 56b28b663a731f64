"""Names a component that has no common subsumer with a discriminative phrase from its own terms.

The paper takes the most frequent synset or frame and has people review it. Without review, that
gives "Entity" and "Intentionally act", and many duplicates.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple

from ontoatlas.mining.components.concepts import GENERIC_WORDS, is_noun
from ontoatlas.mining.components.documents import lemmatize_token
from ontoatlas.mining.components.labels import capitalise_text, format_heading

type Key = tuple[str, ...]
"""The lemmas of a phrase."""

MAX_PHRASE_LENGTH = 4
MAX_PAIR_LENGTH = 6
MAX_NAMING_TERMS = 6
MIN_COVERAGE = 0.66
"""A name that covers a smaller fraction of the communities gets a second phrase."""
_MIN_COVERING_STRENGTH = 0.45


class MemberName(NamedTuple):
    text: str
    role: str
    weight: float


def name_components(
    components: list[list[list[MemberName]]], reserved_names: Iterable[str] = ()
) -> list[str]:
    """Return a distinct name for each of `components`, given the term names of each of its
    communities. None is among `reserved_names`.
    """
    strengths = [[_compute_strengths(names) for names in communities] for communities in components]
    corpus_strengths = _sum_strengths(list(chain.from_iterable(strengths)))
    scores = [_score_phrases(communities, corpus_strengths) for communities in strengths]
    priority = [max(score.values(), default=0) for score in scores]
    chosen: dict[int, str] = {}
    used_keys = set(map(_make_duplicate_key, reserved_names))
    for index in sorted(range(len(components)), key=lambda index: -priority[index]):
        names = [name for community in components[index] for name in community[:MAX_NAMING_TERMS]]
        candidates = _iter_candidate_names(names, strengths[index], scores[index], corpus_strengths)
        chosen[index] = next(
            name for name in candidates if _make_duplicate_key(name) not in used_keys
        )
        used_keys.add(_make_duplicate_key(chosen[index]))
    return [chosen[index] for index in range(len(components))]


def describe_component(communities: list[list[MemberName]], max_names: int = 6) -> str:
    """Return a sentence of up to `max_names` classes and properties, by descending weight."""
    weights: dict[bool, dict[str, float]] = {False: defaultdict(float), True: defaultdict(float)}
    for text, role, weight in chain.from_iterable(communities):
        words = format_heading(text, keep_verb=True)
        is_title = words[1:2].islower()
        weights[role == "property"][words[0].lower() + words[1:] if is_title else words] += weight
    classes, properties = (
        ", ".join(sorted(weight, key=lambda name: -weight[name])[:max_names])
        for weight in weights.values()
    )
    sentences = [classes and f"Classes: {classes}.", properties and f"Properties: {properties}."]
    return " ".join(filter(None, sentences))


def _iter_candidate_names(
    names: list[MemberName],
    communities: list[dict[Key, float]],
    score_of: dict[Key, float],
    corpus_strengths: dict[Key, float],
) -> Iterator[str]:
    """Yield the best name, then an infinite sequence of increasingly qualified ones."""
    ranked = sorted(score_of, key=lambda key: -score_of[key])
    if not ranked:
        name = next((n.text for n in names if n.text.lower() not in GENERIC_WORDS), "Unnamed")
    else:
        name, covered = _select_spelling(ranked[0], names), set(ranked[0])
        uncovered = [c for c in communities if c.get(ranked[0], 0) < _MIN_COVERING_STRENGTH]
        if len(uncovered) > (1 - MIN_COVERAGE) * len(communities):
            uncovered_scores = _score_phrases(uncovered, corpus_strengths)
            alternatives = [
                key
                for key in uncovered_scores
                if covered.isdisjoint(key)
                and len(covered) + len(key) <= MAX_PAIR_LENGTH
                and "".join(key) != "".join(ranked[0])
                and any(community.get(key, 0) >= _MIN_COVERING_STRENGTH for community in uncovered)
            ]
            if second := max(alternatives, key=uncovered_scores.__getitem__, default=None):
                separator = ", " if " and " in name else " and "
                name, covered = (
                    name + separator + _select_spelling(second, names),
                    covered.union(second),
                )
        name = capitalise_text(name)
        yield name
        for key in ranked[1:]:
            if covered < set(key) and score_of[key] > score_of[ranked[0]] / 2:
                yield capitalise_text(_select_spelling(key, names))
            elif covered.isdisjoint(key):
                yield f"{name}: {_select_spelling(key, names)}"
    yield name
    yield from (f"{name} ({number})" for number in count(2))


def _score_phrases(
    communities: list[dict[Key, float]], corpus_strengths: dict[Key, float]
) -> dict[Key, float]:
    """Score each phrase by its strength in `communities`, its corpus rarity and its length."""
    return {
        key: strength
        * (strength / corpus_strengths[key]) ** 0.15
        * (1 + 0.1 * min(len(key), MAX_PHRASE_LENGTH))
        for key, strength in _sum_strengths(communities).items()
    }


def _sum_strengths(communities: list[dict[Key, float]]) -> dict[Key, float]:
    total: dict[Key, float] = defaultdict(float)
    for community in communities:
        for key, strength in community.items():
            total[key] += strength
    return total


def _compute_strengths(names: list[MemberName]) -> dict[Key, float]:
    """Return how well each phrase in `names` names their community, from 0 to 1."""
    max_weight = max(name.weight for name in names[:MAX_NAMING_TERMS])
    evidence = defaultdict(list)
    for text, _, weight in names[:MAX_NAMING_TERMS]:
        for key, (_, fitness) in _extract_phrases(text).items():
            evidence[key].append(fitness * weight / max_weight)
    return {key: min(1, 0.75 * max(values) + sum(values) / 4) for key, values in evidence.items()}


def _select_spelling(key: Key, names: list[MemberName]) -> str:
    """Return the most frequent spelling of the phrase `key` in `names`; on a tie, the shorter."""
    spellings = Counter(
        _extract_phrases(name.text)[key][0] for name in names if key in _extract_phrases(name.text)
    )
    spelling = min(spellings, key=lambda text: (-spellings[text], len(text), text))
    return " ".join(word.lower() if word.istitle() else word for word in spelling.split())


@lru_cache(maxsize=100_000)
def _extract_phrases(text: str) -> dict[Key, tuple[str, float]]:
    """Return each n-gram of `text` that can serve as a name, with its spelling and fitness."""
    words = (
        [] if re.fullmatch(r"\S*:\S*", text) else re.findall(r"[^\s,;()/]+", format_heading(text))
    )
    keys = [_make_key(word) for word in words]
    content = [index for index, key in enumerate(keys) if key]
    phrases = {}
    for first in content:
        for last in (index for index in content if index >= first):
            is_full_name = (first, last) == (content[0], content[-1])
            key = tuple(chain.from_iterable(keys[first : last + 1]))
            if (is_full_name or last - first < MAX_PHRASE_LENGTH) and set(key) - GENERIC_WORDS:
                ends_phrase = last + 1 not in content
                fitness = 1 if is_full_name else 0.8 if ends_phrase else 0.45
                if is_noun(words[last]):
                    phrases[key] = " ".join(words[first : last + 1]), fitness
                elif ends_phrase:
                    # "Cited by" needs its preposition.
                    phrases[key] = " ".join(words[first : last + 2]), 0.4 * fitness
    return phrases


@lru_cache(maxsize=100_000)
def _make_key(word: str) -> Key:
    return tuple(lemma for _, lemma in lemmatize_token(word))


def _make_duplicate_key(name: str) -> Key:
    """Return a key that is equal for names that differ only in order, number, case or function
    words.
    """
    return tuple(sorted([*_make_key(name), *re.findall(r"\d+", name)])) or (name.casefold(),)
