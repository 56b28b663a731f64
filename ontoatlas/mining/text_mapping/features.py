"""Retrieves candidate names for texts, and compares their words."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontoatlas.arrays.indexing import Floats, Ints, Mask, compute_offsets, expand_ranges
from ontoatlas.arrays.sparse import (
    build_incidence_matrix,
    build_weighted_matrix,
    gather_row_entries,
    get_cell_values,
)
from ontoatlas.lexicon.idf import compute_idf
from ontoatlas.lexicon.tokenizer import STOP_WORDS
from ontoatlas.lexicon.wordnet import load_wordnet
from ontoatlas.mining.text_mapping.names import WordBags
from ontoatlas.mining.text_mapping.phrases import NEGATION, Phrase
from ontoatlas.mining.text_mapping.polarity import compute_polarities, find_opposite_poles
from ontoatlas.mining.text_mapping.word_similarity import WordSimilarity

type Features = dict[str, Floats]

_LOW_WEIGHT_WORDS = STOP_WORDS - {"a", "not"} | {"unspecified", "nos", "nec"}
_LOW_WEIGHT = 0.25
_MAX_RARE_WORD_TERM_COUNT = 300
_MIN_FREQUENT_WORD_SIMILARITY = 0.7
_NEGATED_WEIGHT = 0.4
_MIN_CONTRADICTION_SIMILARITY = 0.8


class NameIndex:
    """The words of the target names, with their weights."""

    def __init__(self, phrases: Sequence[Phrase], term_of_name: Ints) -> None:
        self.bags = WordBags.from_phrases(phrases)
        self.term_of_name = term_of_name
        self.word_similarity = WordSimilarity(self.bags, term_of_name)
        self.polarities = compute_polarities(self.bags)
        # A term may have no name, so there can be more terms than names.
        term_count = int(term_of_name.max(initial=-1)) + 1
        words, shape = self.bags.words, (len(self.bags.vocabulary), len(phrases))
        terms_by_word = build_incidence_matrix(
            words.values, term_of_name[words.row_indices], (shape[0], term_count)
        )
        idf = compute_idf(np.diff(terms_by_word.indptr), len(np.unique(term_of_name)))
        self.idf = idf
        self.is_frequent_word = np.diff(terms_by_word.indptr) > _MAX_RARE_WORD_TERM_COUNT
        is_adjective = _mark_entries(self.bags, _is_adjective)
        self.is_modifier_name = np.bincount(words.row_indices, ~is_adjective, len(words)) == 0
        """Whether a name has only adjectives, like "acute", which qualifies what a text names."""
        self.entry_weights = weigh_entries(self.bags, idf)
        norms = np.sqrt(np.bincount(words.row_indices, self.entry_weights, len(words)))
        self.names_by_word = build_weighted_matrix(
            words.values, words.row_indices, 1 / norms[words.row_indices], shape
        ).astype(np.float32)


class TextComparison:
    """Compares the `phrases` of texts with the names of `index`."""

    def __init__(self, index: NameIndex, phrases: Sequence[Phrase]) -> None:
        self._index, self._bags = index, WordBags.from_phrases(phrases)
        self._similarities = index.word_similarity.build_matrix(list(self._bags.vocabulary))
        self._entry_weights = weigh_entries(self._bags, self._estimate_idf())

    def retrieve_names(self, texts: Ints, name_count: int) -> tuple[Ints, Ints]:
        """Return pairs of each of `texts` and its `name_count` names with the highest cosine."""
        entries, rows = self._bags.words.gather_positions(texts)
        # A negation alone does not make a name a candidate.
        is_content = self._bags.words.values[entries] != self._bags.vocabulary.get(NEGATION, -1)
        entries, rows = entries[is_content], rows[is_content]
        entry_index, words, similarities = gather_row_entries(
            self._similarities, self._bags.words.values[entries]
        )
        weights = similarities**2 * self._entry_weights[entries][entry_index]
        shape = len(texts), len(self._index.idf)
        # Weak matches of frequent words would add many postings and change few ranks.
        is_selected = ~self._index.is_frequent_word[words] | (
            (similarities >= _MIN_FREQUENT_WORD_SIMILARITY)
            & ~self._is_low_weight[entries][entry_index]
        )
        queries = build_weighted_matrix(
            rows[entry_index][is_selected], words[is_selected], weights[is_selected], shape
        )
        cosines = csr_array(queries.astype(np.float32) @ self._index.names_by_word)
        names = [
            cosines.indices[start:end][select_top_indices(cosines.data[start:end], name_count)]
            for start, end in zip(cosines.indptr[:-1], cosines.indptr[1:], strict=True)
        ]
        return np.repeat(texts, [*map(len, names)]), np.concatenate(names).astype(np.int64)

    def compute_features(self, texts: Ints, names: Ints, groups: Ints) -> tuple[Features, Mask]:
        """Return the features of the pairs (`texts`, `names`), and whether a pair is contradictory.

        The pairs of one text and one term have the same number in `groups`, which is sorted. A
        pair is contradictory if one side negates a word that the other side affirms.
        """
        text_bags, name_bags, pair_count = self._bags, self._index.bags, len(texts)
        text_entries, pair_of_text_entry = text_bags.words.gather_positions(texts)
        name_entries, pair_of_name_entry = name_bags.words.gather_positions(names)
        # Each word of a text is compared with each word of its paired name.
        name_lengths = name_bags.words.lengths[names]
        right, left = expand_ranges(
            compute_offsets(name_lengths)[pair_of_text_entry], name_lengths[pair_of_text_entry]
        )
        similarities = get_cell_values(
            self._similarities,
            text_bags.words.values[text_entries][left],
            name_bags.words.values[name_entries][right],
        )
        is_similar = similarities > 0
        left, right, similarities = left[is_similar], right[is_similar], similarities[is_similar]
        pairs = pair_of_text_entry[left]
        is_text_negated = text_bags.is_negated_entry[text_entries][left]
        is_name_negated = name_bags.is_negated_entry[name_entries][right]
        is_opposed = (is_text_negated != is_name_negated) & ~np.where(
            is_text_negated,
            name_bags.states_absence[names][pairs],
            text_bags.states_absence[texts][pairs],
        )
        text_matches, name_matches = (
            maximize_groups(side, similarities * ~is_opposed, len(entries))
            for side, entries in ((left, text_entries), (right, name_entries))
        )
        # "Pain, not chest pain" does not contradict "pain": the word is also affirmed.
        is_contradiction = (
            is_opposed
            & (similarities >= _MIN_CONTRADICTION_SIMILARITY)
            & np.where(
                is_text_negated,
                name_matches[right] < similarities,
                text_matches[left] < similarities,
            )
            & ~self._is_low_weight[text_entries][left]
        )
        text_weights = self._entry_weights[text_entries]
        name_weights = self._index.entry_weights[name_entries]
        text_coverage = _average_groups(pair_of_text_entry, text_matches, text_weights, pair_count)
        name_coverage = _average_groups(pair_of_name_entry, name_matches, name_weights, pair_count)
        # The best match of each word of the text in any candidate name of the term.
        slots = np.unique(groups[pair_of_text_entry] << 32 | text_entries, return_inverse=True)[1]
        term_matches = maximize_groups(slots, text_matches, len(slots))[slots]
        has_opposite_pole = find_opposite_poles(
            self._polarities[texts], self._index.polarities[names]
        )
        has_other_number = [
            np.bincount(pair_of_entry, is_number[entries] & (matches < 1), pair_count) > 0
            for pair_of_entry, is_number, entries, matches in (
                (pair_of_text_entry, self._is_text_number, text_entries, text_matches),
                (pair_of_name_entry, self._is_name_number, name_entries, name_matches),
            )
        ]
        features = {
            "name_coverage": name_coverage,
            "joint_coverage": text_coverage * name_coverage,
            "term_coverage": _average_groups(
                pair_of_text_entry, term_matches, text_weights, pair_count
            ),
            "modifier_only": self._index.is_modifier_name[names] * 1.0,
            "conflict": (has_opposite_pole | has_other_number[0] & has_other_number[1]) * 1.0,
        }
        return features, np.bincount(pairs, is_contradiction, pair_count) > 0

    def _estimate_idf(self) -> Floats:
        """Return the IDF of each text word: that of its most similar word in the names."""
        idf = np.full(len(self._bags.vocabulary), self._index.idf.max(initial=1.0))
        for word in np.flatnonzero(np.diff(self._similarities.indptr)):
            row = slice(*self._similarities.indptr[word : word + 2])
            best_word = self._similarities.indices[row][self._similarities.data[row].argmax()]
            idf[word] = self._index.idf[best_word]
        return idf

    @cached_property
    def _polarities(self) -> Ints:
        return compute_polarities(self._bags)

    @cached_property
    def _is_low_weight(self) -> Mask:
        return _mark_entries(self._bags, _LOW_WEIGHT_WORDS.__contains__)

    @cached_property
    def _is_text_number(self) -> Mask:
        return _mark_entries(self._bags, str.isdigit)

    @cached_property
    def _is_name_number(self) -> Mask:
        return _mark_entries(self._index.bags, str.isdigit)


def weigh_entries(bags: WordBags, idf: Floats) -> Floats:
    """Return the weight of each word of each phrase: its `idf`, less if it is minor or negated."""
    is_low_weight = _mark_entries(bags, _LOW_WEIGHT_WORDS.__contains__)
    weights: Floats = (
        idf[bags.words.values]
        * np.where(is_low_weight, _LOW_WEIGHT, 1)
        * np.where(bags.is_negated_entry, _NEGATED_WEIGHT, 1)
    )
    return weights


def select_top_indices(values: Floats, count: int) -> Ints:
    """Return the indices of the `count` highest `values`, in no particular order."""
    if len(values) <= count:
        return np.arange(len(values))
    return np.argpartition(values, -count)[-count:]


def _is_adjective(word: str) -> bool:
    senses = load_wordnet().get_senses(word, "na")
    return bool(senses) and max(senses, key=lambda s: (s.tag_count, s.pos == "a")).pos == "a"


def _mark_entries(bags: WordBags, predicate: Callable[[str], bool]) -> Mask:
    mask: Mask = np.array([*map(predicate, bags.vocabulary)], bool)[bags.words.values]
    return mask


def maximize_groups(groups: Ints, values: Floats, group_count: int) -> Floats:
    maxima = np.zeros(group_count)
    np.maximum.at(maxima, groups, values)
    return maxima


def _average_groups(groups: Ints, values: Floats, weights: Floats, group_count: int) -> Floats:
    totals = np.bincount(groups, weights, group_count)
    return np.bincount(groups, values * weights, group_count) / np.maximum(totals, 1e-9)
