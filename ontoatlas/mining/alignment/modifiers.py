"""Finds parallel hierarchies, in which one ontology adds a modifier to the labels of the other."""

import numpy as np

from ontoatlas.arrays.indexing import Ints, Mask
from ontoatlas.arrays.ragged import build_index_mask, deduplicate_pairs
from ontoatlas.arrays.sparse import count_row_entries, gather_row_entries, get_cell_values
from ontoatlas.mining.alignment.names import NameIndex
from ontoatlas.mining.alignment.pairs import Pairs

_MIN_PAIR_COUNT, _MIN_RATIO, _MIN_FRACTION = 3, 3, 0.02
_MIN_SIMILARITY = 0.2


def find_systematic_modifiers(index: NameIndex, pairs: Pairs) -> Ints:
    """Return for each of `pairs` a modifier that only one of its terms has, or -1.

    A modifier, like "fractured" in "fractured femur", is added to several labels of the other
    ontology, which rarely uses it. Words are compared exactly, because the synonyms of such terms
    can omit the modifier, and so teach the matcher to ignore it.
    """
    modifiers = np.full(len(pairs), -1)
    selected = np.flatnonzero(pairs.similarity >= _MIN_SIMILARITY)
    terms = np.stack([pairs.left, pairs.right])[:, selected]
    names = np.stack([pairs.left_name, pairs.right_name])[:, selected]
    labels = index.label_of_term[terms]
    is_equal = index.word_set_hashes[labels[0]] == index.word_set_hashes[labels[1]]
    has_equal_label = build_index_mask(terms[:, is_equal].ravel(), len(index.label_of_term))
    is_unmatched = ~has_equal_label[terms].any(axis=0)
    # Among many equal labels, a rare addition is a naming convention, which the model judges.
    equal_counts = np.bincount(
        index.task[index.label_of_term[has_equal_label]], minlength=index.task[-1] + 1
    )
    min_count = np.maximum(_MIN_PAIR_COUNT, _MIN_FRACTION * equal_counts / 2)
    min_count = min_count[index.vocabulary.task_of_word]
    for side in (0, 1):
        counts = _count_additions(index, labels[side, is_unmatched], labels[1 - side, is_unmatched])
        frequency = index.vocabulary.document_frequency[1 - side]
        is_modifier = (counts >= min_count) & (counts > _MIN_RATIO * frequency)
        is_modifier &= ~index.vocabulary.is_function_word
        for own_names in (names[side], labels[side]) if is_modifier.any() else ():
            row, word, _ = gather_row_entries(index.weights, own_names)
            row, word = row[is_modifier[word]], word[is_modifier[word]]
            is_added = _is_absent(index, word, names[1 - side, row])
            is_added &= _is_absent(index, word, labels[1 - side, row])
            modifiers[selected[row[is_added]]] = word[is_added]
    return modifiers


def _count_additions(index: NameIndex, names: Ints, base_names: Ints) -> Ints:
    """Return, for each word, to how many distinct `base_names` their `names` add it.

    A name counts if it adds one word, or two to a phrase.
    """
    word_count = count_row_entries(index.weights)
    added_count = word_count[names] - word_count[base_names]
    is_longer = (added_count == 1) | ((added_count == 2) & (word_count[base_names] > 1))
    row, word, _ = gather_row_entries(index.weights, names[is_longer])
    is_added = _is_absent(index, word, base_names[is_longer][row])
    is_superset = np.bincount(row, is_added)[row] == added_count[is_longer][row]
    is_counted = is_added & is_superset
    _, distinct_words = deduplicate_pairs(base_names[is_longer][row][is_counted], word[is_counted])
    return np.bincount(distinct_words, minlength=len(index.vocabulary))


def _is_absent(index: NameIndex, words: Ints, names: Ints) -> Mask:
    is_absent: Mask = get_cell_values(index.weights, names, words) == 0
    return is_absent
