"""Finds the classes that are named inside a label, or at the start of a definition."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints, Mask
from ontoatlas.arrays.ragged import search_sorted
from ontoatlas.lexicon.tokenizer import STOP_WORDS
from ontoatlas.mining.parents.class_index import ClassIndex
from ontoatlas.mining.parents.text_vectors import EncodedTexts, Tokens, find_head_end

_MAX_NAME_TOKENS = 14
_MAX_CLASSES_PER_NAME = 5
_FEATURE_NAMES = tuple(
    f"{source}_{name}"
    for source in ("label", "definition")
    for name in (
        "mention",
        "mention_by_label",
        "maximal_mention",
        "mention_at_start",
        "mention_at_head",
        "longest_mention_at_head",
        "mention_is_complete",
        "mention_length",
        "mention_position",
    )
)


@dataclass(frozen=True)
class Mentions:
    """One entry for each occurrence of a class's name in a query."""

    queries: Ints
    classes: Ints
    features: Floats

    def select_label_pairs(self) -> tuple[Ints, Ints]:
        """Return the (query, class) pairs in which the class's label is part of the query's."""
        is_selected = self.features[:, _FEATURE_NAMES.index("label_mention_by_label")] > 0
        return self.queries[is_selected], self.classes[is_selected]

    def to_features(self, queries: Ints, classes: Ints, class_count: int) -> dict[str, Floats]:
        """Return the maximum of each feature for the sorted pairs (`queries`, `classes`)."""
        positions, is_pair = search_sorted(
            queries * class_count + classes, self.queries * class_count + self.classes
        )
        values = np.zeros((len(queries), len(_FEATURE_NAMES)), np.float32)
        np.maximum.at(values, positions[is_pair], self.features[is_pair])
        return dict(zip(_FEATURE_NAMES, values.T, strict=True))


def find_mentions(index: ClassIndex, texts: EncodedTexts, is_excluded: Mask) -> Mentions:
    """Return the mentions in `texts`, except the (query, class) pairs in `is_excluded`."""
    pairs, rows = [], []
    padding = (0.0,) * (len(_FEATURE_NAMES) // 2)
    for query, (label, genus) in enumerate(
        zip(texts.label_tokens, texts.genus_tokens, strict=True)
    ):
        genus_end = next((n for n, token in enumerate(genus) if token in STOP_WORDS), len(genus))
        for tokens, head_end in ((label, find_head_end(label)), (genus, genus_end)):
            for mentioned, values in _describe_spans(index, tokens, head_end, is_excluded[query]):
                pairs.append((query, mentioned))
                rows.append(values + padding if tokens is label else padding + values)
    queries, classes = np.array(pairs, np.int64).reshape(-1, 2).T
    return Mentions(queries, classes, np.array(rows, np.float32).reshape(-1, len(_FEATURE_NAMES)))


def _describe_spans(
    index: ClassIndex, tokens: Tokens, head_end: int, is_excluded: Mask
) -> Iterator[tuple[int, tuple[float, ...]]]:
    """Yield each class that a span of `tokens` names, with the features of that span."""
    spans = [
        (start, end, mentioned, is_label)
        for start in range(len(tokens))
        for end in range(start + 1, min(start + _MAX_NAME_TOKENS, len(tokens)) + 1)
        if (classes := index.classes_by_name.get(tokens[start:end]))
        for mentioned, is_label in classes[:_MAX_CLASSES_PER_NAME]
        if not is_excluded[mentioned]
    ]
    bounds = {(start, end) for start, end, _, _ in spans}
    longest_at_head = max(
        (end - start for start, end in bounds if start < head_end <= end), default=0
    )
    for start, end, mentioned, is_label in spans:
        is_at_head = start < head_end <= end
        yield (
            mentioned,
            (
                1.0,
                is_label,
                sum(left <= start and end <= right for left, right in bounds) == 1,
                start == 0,
                is_at_head,
                is_at_head and end - start == longest_at_head,
                end == len(tokens) or tokens[end] in STOP_WORDS,
                (end - start) / len(tokens),
                1 / (1 + start / 2),
            ),
        )
