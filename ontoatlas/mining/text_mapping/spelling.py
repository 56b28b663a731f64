"""Corrects typing errors to the words of the target names."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ontoatlas.lexicon.plurals import generate_number_variants
from ontoatlas.lexicon.wordnet import load_wordnet

_SIMILARITY_BY_EDIT_DISTANCE = {1: 0.93, 2: 0.8}
_MIN_LENGTH, _MIN_DOUBLE_ERROR_LENGTH, _MAX_LENGTH = 4, 8, 40
_CACHE_SIZE = 100_000
# Words that differ only by these prefixes are opposites, however small their edit distance.
_OPPOSITE_PREFIXES = (
    *(("hyper", "hypo"), ("micro", "macro"), ("inter", "intra"), ("ab", "ad"), ("in", "ex")),
    *(("in", "de"), ("endo", "exo"), ("a", ""), ("un", ""), ("in", ""), ("non", "")),
)


class SpellingCorrector:
    """A word that `vocabulary` or WordNet has is never corrected."""

    def __init__(self, vocabulary: Collection[str]) -> None:
        self._vocabulary = vocabulary
        self._words_by_initial: dict[str, list[str]] = defaultdict(list)
        for word in filter(_is_correctable, vocabulary):
            self._words_by_initial[word[0]].append(word)
        self.get_corrections = lru_cache(_CACHE_SIZE)(self._find_corrections)

    def split_compound(self, word: str) -> list[str]:
        """Return the two words of the vocabulary that the unknown `word` joins, or else `word`."""
        if self._may_be_misspelled(word) and not self.get_corrections(word):
            for index in range(3, len(word) - 2):
                if word[:index] in self._vocabulary and word[index:] in self._vocabulary:
                    return [word[:index], word[index:]]
        return [word]

    def _find_corrections(self, word: str) -> list[tuple[str, float]]:
        """Return the nearest words to `word`, each with its similarity."""
        if not self._may_be_misspelled(word):
            return []
        opposites = {
            new_prefix + word.removeprefix(old_prefix)
            for prefixes in _OPPOSITE_PREFIXES
            for old_prefix, new_prefix in (prefixes, prefixes[::-1])
            if word.startswith(old_prefix)
        }
        distance, choices = 1, self._find_neighbours(word) - opposites
        if not choices:
            # The vocabulary is lemmatised, and a misspelled plural is not.
            for form in generate_number_variants(word):
                choices |= self._find_neighbours(form) - opposites
        if not choices and len(word) >= _MIN_DOUBLE_ERROR_LENGTH:
            # The first letter is rarely mistyped, and it prunes most of the vocabulary.
            matches = process.extract(
                word,
                self._words_by_initial.get(word[0], []),
                scorer=OSA.distance,
                score_cutoff=2,
                limit=None,
            )
            distance, choices = 2, {match[0] for match in matches} - opposites
        return [(choice, _SIMILARITY_BY_EDIT_DISTANCE[distance]) for choice in sorted(choices)]

    def _may_be_misspelled(self, word: str) -> bool:
        return word not in self._vocabulary and _is_correctable(word) and word not in load_wordnet()

    def _find_neighbours(self, word: str) -> set[str]:
        """Return the words within one edit of `word`. Each shares a deletion variant with it."""
        return {
            choice
            for deletion in _list_deletions(word)
            for choice in self._words_by_deletion.get(deletion, ())
            if OSA.distance(word, choice) <= 1
        }

    @cached_property
    def _words_by_deletion(self) -> dict[str, list[str]]:
        words_by_deletion = defaultdict(list)
        for word in filter(_is_correctable, self._vocabulary):
            for deletion in _list_deletions(word):
                words_by_deletion[deletion].append(word)
        return words_by_deletion


def _is_correctable(word: str) -> bool:
    return _MIN_LENGTH <= len(word) <= _MAX_LENGTH and word.isalpha()


def _list_deletions(word: str) -> list[str]:
    """Return `word`, and `word` without each of its letters."""
    return [word[:index] + word[index + 1 :] for index in range(len(word) + 1)]
