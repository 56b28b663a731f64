"""Normalises the words of a name and computes their similarity keys, for any domain."""

import re
import unicodedata
from functools import lru_cache
from operator import itemgetter

from ontoatlas.lexicon.stemmer import stem_word
from ontoatlas.lexicon.tokenizer import split_words
from ontoatlas.lexicon.wordnet import load_wordnet

type Words = tuple[str, ...]
type SimilarityKey = tuple[str, str | int]

_CACHE_SIZE = 200_000
_IGNORED_WORDS = frozenset({"a", "an", "the", "of", "has", "have", "is", "are", "was", "been", "s"})
_PREPOSITIONS = frozenset({"of", "by", "for", "in", "to", "on", "at", "with", "from"})
LOW_WEIGHT_WORDS = (_PREPOSITIONS - {"of"}) | {"and", "or", "as"}
_DIGITS_BY_NUMERAL = {
    word: str(number)
    for series in (
        "i ii iii iv v vi vii viii ix x xi xii",
        "one two three four five six seven eight nine ten eleven twelve",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    )
    for number, word in enumerate(series.split(), 1)
}
_BRITISH_SPELLING_RULES = [
    (re.compile(pattern), american)
    for pattern, american in [
        (r"[ao]e(?=\w{3})", "e"),
        (r"(?<=\w{3})our", "or"),
        (r"(?<=\w{2}[^\Wae][iy])s(?=e$|ed$|er$|ing$|ation)", "z"),
        (r"(?<=\w{2}[bt])re$", "er"),
        (r"(?<=\w{3}m)me$|(?<=\w{3}og)ue$", ""),
    ]
]
# The stemmer removes these suffixes, but they change the referent: "review" and "reviewer".
_NOMINAL_SUFFIX = re.compile(r"(?:[eo]r|ee|ion|ment|ing|ant|[ae]nce|is[mt]|ity)$")


def normalize_name(name: str) -> Words:
    """Return the normalised significant words of `name`, with the head of the phrase last.

    >>> normalize_name("Grey_Matter_of_the_Spinal_Cord")
    ('spinal', 'cord', 'grey', 'matter')
    """
    words = split_words(name)
    if "of" in words[1:-1]:
        position = words.index("of", 1)
        words = words[position + 1 :] + words[:position]
    # A final "a" is a letter, as in "vitamin A".
    significant = [word for word in words[:-1] if word not in _IGNORED_WORDS]
    significant += [word for word in words[-1:] if word not in _IGNORED_WORDS or len(word) == 1]
    return tuple(map(normalize_word, significant or words))


@lru_cache(_CACHE_SIZE)
def is_passive(name: str) -> bool:
    """Return whether the property `name` is in the passive voice: "written by", "is part of"."""
    return bool({"by", "of"} & set(split_words(name)[1:]))


@lru_cache(_CACHE_SIZE)
def normalize_word(word: str) -> str:
    if word in _DIGITS_BY_NUMERAL:
        return _DIGITS_BY_NUMERAL[word]
    if not word.isascii():
        ascii_word = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode()
        word = ascii_word if len(ascii_word) == len(word) else word
    if len(word) <= 3:
        return word
    lexicon = load_wordnet()
    word = lexicon.lemmatize_word(word)
    for pattern, replacement in _BRITISH_SPELLING_RULES:
        american = pattern.sub(replacement, word)
        if american != word and (word not in lexicon or american in lexicon.get_synonyms(word)):
            word = american
    return word


@lru_cache(_CACHE_SIZE)
def compute_similarity_keys(word: str) -> dict[SimilarityKey, float]:
    """Return the weighted keys of `word`.

    The similarity of two words is the maximum product of their weights for a common key.
    """
    keys: list[tuple[SimilarityKey, float]] = [(("word", word), 1.0)]
    if len(word) <= 2 or not word[0].isalpha():
        return dict(keys)
    lexicon = load_wordnet()
    keys.append((("stem", stem_word(word)), 0.7 if _NOMINAL_SUFFIX.search(word) else 0.94))
    keys += [(("word", normalize_word(noun)), 0.92) for noun in lexicon.get_pertainyms(word)]
    keys += [(("word", normalize_word(form)), 0.7) for form in lexicon.get_derivations(word)]
    senses = lexicon.get_senses(word, "nva")
    max_count = max((sense.tag_count for sense in senses), default=0) + 1
    for sense in senses:
        weight = 0.65 + 0.27 * ((sense.tag_count + 1) / max_count) ** 0.5
        keys.append((("sense", sense.synset), weight))
        keys += [(("sense", parent), weight / 2) for parent in lexicon.get_hypernyms(sense.synset)]
    if len(word) >= 6:
        # Edit distance 1 suggests a typo, unless WordNet has both words.
        deletions = [word, *(word[:i] + word[i + 1 :] for i in range(1, len(word)))]
        keys += [(("typo", deletion), 0.7 if senses else 0.93) for deletion in deletions]
    return dict(sorted(keys, key=itemgetter(1)))


@lru_cache(_CACHE_SIZE)
def find_compound_synonyms(words: Words) -> tuple[Words, ...]:
    """Return WordNet's synonyms of the phrase `words`: "surname" for "last name"."""
    phrase, lexicon = " ".join(words), load_wordnet()
    if phrase not in lexicon:
        return ()
    return tuple(normalize_name(related_word) for related_word in lexicon.get_synonyms(phrase, "n"))
