"""Ranks the target terms for each text: retrieval, features, then a logistic model."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import batched
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from ontoatlas.arrays.indexing import Floats, Ints
from ontoatlas.arrays.ragged import (
    deduplicate_pairs,
    encode_pairs,
    find_group_argmax,
    mark_run_starts,
)
from ontoatlas.lexicon.wordnet import load_wordnet
from ontoatlas.mining.text_mapping.features import (
    Features,
    NameIndex,
    TextComparison,
    maximize_groups,
    select_top_indices,
)
from ontoatlas.mining.text_mapping.names import FIELDS, Name, Term, list_names
from ontoatlas.mining.text_mapping.phrases import Phrase, parse_phrase

EXACT_FIELDS = FIELDS[:3]
IDENTIFIER = "identifier"

_RETRIEVED_NAME_COUNT = 30
_NEAREST_NAME_COUNT = 15
_MAX_BATCH_CELLS = 10_000_000
_MAX_BATCH_SIZE = 250
_MAX_INEXACT_CONFIDENCE = 0.95
_MIN_NEGATED_CONFIDENCE = 0.5
_MIN_AMBIGUOUS_SENSE_COUNT = 4
_MAX_SYMBOL_LENGTH, _MAX_ACRONYM_LENGTH = 2, 5
# The confidence of a name that has exactly the words of the text, if no other term has one.
_CONFIDENCE_BY_FIELD = dict(
    zip(FIELDS, (1.0, 0.99, 0.99, 0.96, 0.96, 0.96, 0.96, 0.96), strict=True)
)


class Match(NamedTuple):
    name: Name
    confidence: float
    is_equal: bool
    """Whether the text is `name`, apart from case, punctuation, inflection and spelling."""


class NameEmbeddings(NamedTuple):
    encode_texts: Callable[[list[str]], Floats]
    name_vectors: Floats


class Candidates(NamedTuple):
    """Pairs of a text and a name, sorted by text and term. A group is one text and one term."""

    texts: Ints
    names: Ints
    groups: Ints
    features: Features


class TextMatcher:
    """Matches texts to `terms`. Of two equally good terms, the earlier one is ranked first."""

    def __init__(self, terms: Sequence[Term], obsolete_terms: Sequence[Term] = ()) -> None:
        self.terms = terms
        self.names = list_names(terms, obsolete_terms)
        self._phrases = [parse_phrase(name.text) for name in self.names]
        self._term_of_name = np.array([name.term_index for name in self.names], np.int64)
        self._index = NameIndex(self._phrases, self._term_of_name)
        self._names_by_phrase: dict[Phrase, list[int]] = defaultdict(list)
        for name_index, phrase in enumerate(self._phrases):
            if phrase.words:
                self._names_by_phrase[phrase].append(name_index)
        self._terms_by_identifier = _index_identifiers(terms, obsolete_terms)
        self._sorted_names = np.array([*map(_sort_words, self._phrases)], object)
        self._is_inexact_name = np.array([name.field not in EXACT_FIELDS for name in self.names])
        self._is_ambiguous_name = np.array([*map(_is_ambiguous, self._phrases)], bool)
        self._is_acronym = np.array([_is_acronym(name.text) for name in self.names], bool)

    def match_texts(
        self, texts: Sequence[str], top: int, embeddings: NameEmbeddings | None = None
    ) -> list[list[Match]]:
        """Return the `top` best matches of each of `texts`, at most one for each term.

        `embeddings` add the nearest names as candidates, and their cosine as a feature.
        """
        phrases = [*map(self.parse_text, texts)]
        matches = [*map(self.find_equal_names, texts, phrases, strict=True)]
        open_indices = [
            index
            for index, each in enumerate(matches)
            if len(each) < top and not (each and each[0].name.field == IDENTIFIER)
        ]
        weights = load_weights()["embeddings" if embeddings else "lexical"]
        for candidates in self.generate_candidates(texts, phrases, open_indices, top, embeddings):
            logits = np.sum(
                [weights[name] * values for name, values in candidates.features.items()], axis=0
            )
            confidences: Floats = _MAX_INEXACT_CONFIDENCE / (
                1 + np.exp(-logits - weights["intercept"])
            )
            confidences *= self._compute_discounts(candidates, confidences)
            best = find_group_argmax(candidates.groups, confidences)
            best = best[np.lexsort((-confidences[best], candidates.texts[best]))]
            best_texts = candidates.texts[best]
            ranks = np.arange(len(best)) - np.searchsorted(best_texts, best_texts)
            for pair in best[ranks < top].tolist():
                match = Match(self.names[candidates.names[pair]], float(confidences[pair]), False)
                _append_match(matches[candidates.texts[pair]], match)
        return [
            [match for match in each[:top] if _is_plausible(match, phrase)]
            for each, phrase in zip(matches, phrases, strict=True)
        ]

    def _compute_discounts(self, candidates: Candidates, confidences: Floats) -> Floats:
        """Return a factor below 1 for each of `candidates` that unrelated text has by chance.

        The model was fitted on texts that all have a term, so it cannot learn these cases: an
        ambiguous name in a longer text ("head of marketing"), and a word that resembles an acronym.
        """
        names, name_coverage = candidates.names, candidates.features["name_coverage"]
        text_coverage = candidates.features["joint_coverage"] / np.maximum(name_coverage, 1e-9)
        is_valid = ~self._is_acronym[names] | (name_coverage == 1)
        # The discount of a text's best candidate applies to all, which preserves their ranks.
        best = find_group_argmax(candidates.texts, confidences * is_valid)
        discounts = np.where(self._is_ambiguous_name[names[best]], text_coverage[best] ** 3, 1)
        discounts = discounts[np.searchsorted(candidates.texts[best], candidates.texts)]
        factors: Floats = np.where(is_valid, discounts, 0)
        return factors

    def parse_text(self, text: str) -> Phrase:
        """Return the phrase of `text`, with its compounds joined or split as in the names."""
        phrase, vocabulary = parse_phrase(text), self._index.bags.vocabulary
        if phrase in self._names_by_phrase:
            return phrase
        entries: list[tuple[str, bool]] = []
        for word, is_negated in zip(*phrase, strict=True):
            previous_word = entries[-1][0] if entries and entries[-1][1] == is_negated else ""
            if len(previous_word) > 1 and len(word) > 2 and previous_word + word in vocabulary:
                entries[-1] = previous_word + word, is_negated
            else:
                parts = self._index.word_similarity.spelling.split_compound(word)
                entries += [(part, is_negated) for part in parts]
        return Phrase(tuple(word for word, _ in entries), tuple(flag for _, flag in entries))

    def generate_candidates(
        self,
        texts: Sequence[str],
        phrases: Sequence[Phrase],
        text_indices: Sequence[int],
        top: int,
        embeddings: NameEmbeddings | None,
    ) -> Iterator[Candidates]:
        """Yield the candidates of the `texts` at `text_indices`, in batches of bounded memory."""
        if not self.names or not text_indices:
            return
        comparison = TextComparison(self._index, phrases)
        sorted_texts = np.array([*map(_sort_words, phrases)], object)
        batch_size = min(_MAX_BATCH_CELLS // len(self.names) + 1, _MAX_BATCH_SIZE)
        for indices in batched(text_indices, batch_size, strict=False):
            batch = np.array(indices)
            pairs = [comparison.retrieve_names(batch, max(_RETRIEVED_NAME_COUNT, 6 * top))]
            if embeddings:
                vectors = embeddings.encode_texts([texts[index].lower() for index in indices])
                cosines = vectors @ embeddings.name_vectors.T
                nearest = [select_top_indices(row, _NEAREST_NAME_COUNT) for row in cosines]
                pairs.append((np.repeat(batch, len(nearest[0])), np.concatenate(nearest)))
            pair_texts, names = np.concatenate(pairs, axis=1)
            # A term's first name is its label, which is always compared.
            labels = np.searchsorted(self._term_of_name, self._term_of_name[names])
            pair_texts, names = deduplicate_pairs(np.tile(pair_texts, 2), np.append(names, labels))
            if not len(names):
                continue
            is_label = mark_run_starts(encode_pairs(pair_texts, self._term_of_name[names]))
            groups = np.cumsum(is_label) - 1
            features, is_contradictory = comparison.compute_features(pair_texts, names, groups)
            features["label_coverage"] = features["joint_coverage"][is_label][groups]
            features["conflict"] = np.maximum(
                features["conflict"], features["conflict"][is_label][groups]
            )
            features["inexact_synonym"] = self._is_inexact_name[names] * 1.0
            features["character_similarity"] = _compare_characters(
                sorted_texts[pair_texts], self._sorted_names[names]
            )
            if embeddings:
                name_cosines = cosines[np.searchsorted(batch, pair_texts), names]
                features["cosine"] = maximize_groups(groups, name_cosines, len(groups))[groups]
            is_valid = ~(is_contradictory | is_contradictory[is_label][groups])
            strength = is_valid * (features["joint_coverage"] + features.get("cosine", 0))
            features["margin"] = (
                strength - maximize_groups(pair_texts, strength, len(texts))[pair_texts]
            )
            yield Candidates(
                pair_texts[is_valid],
                names[is_valid],
                groups[is_valid],
                {name: values[is_valid] for name, values in features.items()},
            )

    def find_equal_names(self, text: str, phrase: Phrase) -> list[Match]:
        """Return the terms that `text` identifies or names. Namesakes divide their confidence."""
        if term_indices := self._terms_by_identifier.get(text.strip().strip("<>").lower()):
            names = [Name(term_index, IDENTIFIER, text) for term_index in term_indices]
            return [Match(name, 1 / len(names), True) for name in names]
        name_by_term: dict[int, Name] = {}
        names = [self.names[index] for index in self._names_by_phrase.get(phrase, ())]

        def get_rank(name: Name) -> tuple[bool, float]:
            is_verbatim = name.text.casefold() == text.strip().casefold()
            return not is_verbatim, -_CONFIDENCE_BY_FIELD[name.field]

        for name in sorted(names, key=get_rank):
            name_by_term.setdefault(name.term_index, name)
        ranks = [*map(get_rank, name_by_term.values())]
        return [
            Match(name, _CONFIDENCE_BY_FIELD[name.field] / bisect_right(ranks, rank), True)
            for name, rank in zip(name_by_term.values(), ranks, strict=True)
        ]


@cache
def load_weights() -> dict[str, dict[str, float]]:
    """Return the logistic weights, which `benchmarks.text_mapping_fitting` writes."""
    text = files("ontoatlas.mining.text_mapping").joinpath("weights.json").read_text("utf-8")
    return dict(json.loads(text))


def _is_ambiguous(phrase: Phrase) -> bool:
    """Return whether `phrase` is one word that is a symbol or has many senses in WordNet."""
    if len(phrase.words) != 1:
        return False
    (word,) = phrase.words
    if len(word) <= _MAX_SYMBOL_LENGTH and word.isascii():
        return True
    return len(load_wordnet().get_senses(word, "n")) >= _MIN_AMBIGUOUS_SENSE_COUNT


def _is_acronym(name: str) -> bool:
    return len(name) <= _MAX_ACRONYM_LENGTH and name.isupper() and name.isalpha()


def _is_plausible(match: Match, phrase: Phrase) -> bool:
    """Return False for a weak match of a `phrase` that affirms nothing, such as "no fever"."""
    return (
        match.is_equal or match.confidence >= _MIN_NEGATED_CONFIDENCE or not all(phrase.is_negated)
    )


def _append_match(matches: list[Match], match: Match) -> None:
    """Append `match` unless `matches` has its term. It cannot outrank an equal name."""
    if all(each.name.term_index != match.name.term_index for each in matches):
        max_confidence = (
            min(matches[0].confidence / 2, matches[-1].confidence)
            if matches and matches[0].is_equal
            else 1
        )
        matches.append(match._replace(confidence=min(match.confidence, max_confidence)))


def _index_identifiers(
    terms: Sequence[Term], obsolete_terms: Sequence[Term]
) -> dict[str, list[int]]:
    """Return the indices of `terms` by lower-case IRI, CURIE, merged id and replaced id."""
    index_by_iri = {term["id"]: index for index, term in enumerate(terms)}
    indices_by_identifier = {
        identifier.lower(): [
            index_by_iri[iri] for iri in term["replacements"] or () if iri in index_by_iri
        ]
        for term in obsolete_terms
        for identifier in (term["id"], term["curie"])
    }
    for index, term in enumerate(terms):
        for identifier in term["alt_ids"] or ():
            indices_by_identifier[identifier.lower()] = [index]
    for index, term in enumerate(terms):
        for identifier in (term["id"], term["curie"]):
            indices_by_identifier[identifier.lower()] = [index]
    return indices_by_identifier


def _sort_words(phrase: Phrase) -> str:
    return " ".join(sorted(phrase.words))


def _compare_characters(left: Sequence[str], right: Sequence[str]) -> Floats:
    return np.asarray(process.cpdist(left, right, scorer=fuzz.ratio), np.float64) / 100
