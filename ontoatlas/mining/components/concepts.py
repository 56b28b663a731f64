"""The concept that a label names, and the more general concepts that its words imply."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from ontoatlas.lexicon.tokenizer import STOP_WORDS, extract_content_words, split_words
from ontoatlas.lexicon.wordnet import load_wordnet
from ontoatlas.mining.components.features import normalise_spelling
from ontoatlas.mining.components.labels import format_heading
from ontoatlas.model.hierarchy import find_reachable

GENERIC_WORDS = frozenset({"entity", "thing", "class", "property", "individual", "owl", "top"})
MAX_GENUS_WORDS = 3
CHOSEN_SENSE_WEIGHT = 0.4
MIN_SENSE_FRACTION = 0.7
"""A hypernym subsumes a noun if it subsumes this fraction of the noun's tagged uses."""
MIN_HYPERNYM_DEPTH = 3
"""Synsets nearer to WordNet's root, such as "abstraction" and "object", are too general."""
_ROOT_NOUNS = ("entity", "thing", "continuant", "occurrent", "endurant", "perdurant")
"""The head nouns of the top-level classes of OWL, BFO and DOLCE."""
_MAX_GENERIC_WORDS = 3


class Concept(NamedTuple):
    key: str
    """Equal for names that differ in case, number, spelling or spacing."""
    name: str


@lru_cache(maxsize=100_000)
def parse_concept(label: str) -> Concept:
    """Return the concept of `label`.

    >>> [parse_concept(label).key for label in ("E52_Time-Span", "timespans", "Event entity")]
    ['timespan', 'timespan', 'event']
    """
    local_name = re.sub(r"^[\w-]+:(?=[A-Za-z_]{3,}$)", "", label)
    name = " ".join(format_heading(local_name).split())
    *modifiers, head = name.split() or [label]
    if head.lower() == "entity" and len(modifiers) == 1 and _is_only_noun(modifiers[0].lower()):
        name = modifiers[0]
    key = "".join(map(_normalise_word, split_words(name))) or label
    return Concept(key, " ".join(w.lower() if w.istitle() else w for w in name.split()) or label)


@lru_cache(maxsize=100_000)
def is_generic_label(label: str) -> bool:
    """Return whether `label` names a top-level category, like "Entity" or "Physical thing"."""
    words = [_normalise_word(word) for word in split_words(parse_concept(label).name)]
    is_short = len(words) <= _MAX_GENERIC_WORDS and STOP_WORDS.isdisjoint(words)
    return GENERIC_WORDS.issuperset(words) or (is_short and words[-1] in _ROOT_NOUNS)


@lru_cache(maxsize=100_000)
def is_top_level_noun(label: str) -> bool:
    """Return whether the usual sense of `label` is near WordNet's root, like that of "object"."""
    synset = next(iter(compute_noun_priors(parse_concept(label).name)), None)
    return synset is not None and _compute_depth(synset) < MIN_HYPERNYM_DEPTH


@lru_cache(maxsize=100_000)
def find_head_concepts(label: str) -> tuple[Concept, ...]:
    """Return the phrases that end with the head noun of `label`, longest first.

    >>> [concept.name for concept in find_head_concepts("Late registration fee for students")]
    ['late registration fee', 'registration fee', 'fee']
    """
    concept = parse_concept(label)
    words = re.split(r" [(\[]|[,;:]", concept.name)[0].split()
    end = next((i for i, word in enumerate(words) if i and _is_function_word(word)), len(words))
    if ":" in concept.name.partition(" ")[0] or words[end : end + 1] in (["or"], ["and"]):
        return ()
    words = words[:end]
    while words and not extract_content_words(words[-1]):
        words.pop()
    if not words or not is_noun(words[-1]):
        return ()
    heads = []
    for start in range(len(words)):
        phrase = " ".join(words[start:])
        if not is_generic_label(phrase) and parse_concept(phrase).key != concept.key:
            heads.append(parse_concept(phrase))
        if start == len(words) - 2 and _is_idiom(words[-2].lower(), words[-1].lower()):
            break
    return tuple(heads)


def find_genus(definition: str) -> str | None:
    """Return the noun phrase that starts `definition`, if an article or function word bounds it.

    >>> find_genus("A legal document that grants a right."), find_genus("Identifies a coin.")
    ('legal document', None)
    """
    clause = re.split(r"[.,;:(]", definition.lower(), maxsplit=1)[0]
    words = re.sub(r"^(.{0,40} (is|are) )?(an?|the|any) ", "", clause).split()
    phrase = list(takewhile(lambda w: w not in STOP_WORDS and not w.endswith("ed"), words))
    if not 0 < len(phrase) <= MAX_GENUS_WORDS or phrase[-1].endswith(("s", "ing")):
        return None
    is_conjunct = words[len(phrase) : len(phrase) + 1] in (["or"], ["and"])
    is_valid = compute_noun_priors(phrase[-1]) and is_noun(phrase[-1]) and not is_conjunct
    return " ".join(phrase) if is_valid and not is_generic_label(phrase[-1]) else None


@lru_cache(maxsize=100_000)
def find_hypernym_concepts(noun: str, chosen_synset: int | None) -> dict[Concept, float]:
    """Return the hypernyms of most uses of `noun`, each with its mean number of steps.

    `chosen_synset` is the sense that disambiguation chose; it has `CHOSEN_SENSE_WEIGHT`.
    """
    wordnet = load_wordnet()
    prior_of = compute_noun_priors(noun.lower())
    if chosen_synset in prior_of:
        prior_of = {
            synset: (1 - CHOSEN_SENSE_WEIGHT) * prior
            + CHOSEN_SENSE_WEIGHT * (synset == chosen_synset)
            for synset, prior in prior_of.items()
        }
    fraction_of: dict[int, float] = defaultdict(float)
    steps_of: dict[int, float] = defaultdict(float)
    for synset, prior in prior_of.items():
        for hypernym, steps in get_hypernym_distances(synset).items():
            fraction_of[hypernym] += prior
            steps_of[hypernym] += prior * steps
    concepts = {}
    for synset, fraction in fraction_of.items():
        if fraction >= MIN_SENSE_FRACTION and _compute_depth(synset) >= MIN_HYPERNYM_DEPTH:
            word = wordnet.get_synset_words(synset)[0]
            # The word is the concept's name, so the synset must be its usual sense.
            if next(iter(compute_noun_priors(word)), None) == synset:
                concepts[parse_concept(word)] = steps_of[synset] / fraction
    return concepts


@lru_cache(maxsize=100_000)
def compute_noun_priors(noun: str) -> dict[int, float]:
    """Return the probability of each synset of `noun`, the usual sense first."""
    senses = load_wordnet().get_senses(noun, "n")
    total = sum(sense.tag_count + 1 for sense in senses)
    return {sense.synset: (sense.tag_count + 1) / total for sense in senses}


@lru_cache(maxsize=100_000)
def get_hypernym_distances(synset: int) -> dict[int, int]:
    return find_reachable([synset], load_wordnet().get_hypernyms)


@lru_cache(maxsize=100_000)
def is_noun(word: str) -> bool:
    """Return whether `word` is likely a noun. Most words that WordNet lacks are nouns."""
    last = "".join(extract_content_words(word)[-1:])
    senses = load_wordnet().get_senses(last)
    if not senses:
        return not last.endswith(("ic", "ical", "ed"))
    as_noun = [sense.tag_count + 1 for sense in senses if sense.pos == "n"]
    return 10 * sum(as_noun) >= sum(sense.tag_count + 1 for sense in senses)


def _is_only_noun(word: str) -> bool:
    parts_of_speech = {sense.pos for sense in load_wordnet().get_senses(word)}
    return "n" in parts_of_speech and "a" not in parts_of_speech


@lru_cache(maxsize=100_000)
def _normalise_word(word: str) -> str:
    """Return the singular of `word` in one spelling. A participle is not reduced to its verb."""
    return normalise_spelling(load_wordnet().lemmatize_word(word) if word.endswith("s") else word)


def _is_function_word(word: str) -> bool:
    """Return whether `word` is an English function word, or resembles one of another language."""
    is_short = word.islower() and word.isalpha() and len(word) == 2
    return word in STOP_WORDS or is_short


def _is_idiom(modifier: str, head: str) -> bool:
    """Return whether WordNet has the compound, but not as a kind of `head`: "hot dog"."""
    compounds = compute_noun_priors(f"{modifier} {head}")
    return bool(compounds) and all(
        compute_noun_priors(head).keys().isdisjoint(get_hypernym_distances(synset))
        for synset in compounds
    )


def _compute_depth(synset: int) -> int:
    return max(get_hypernym_distances(synset).values())
