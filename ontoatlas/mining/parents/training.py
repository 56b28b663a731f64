"""Makes training examples of an ontology's own classes, each with its parent links left out."""

from dataclasses import dataclass

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints
from ontoatlas.arrays.sparse import count_row_entries, get_cell_values
from ontoatlas.mining.parents.class_index import ClassIndex
from ontoatlas.mining.parents.features import FeatureExtractor
from ontoatlas.mining.sampling import sample_evenly

_MAX_HIDDEN_DISTANCE = 30
_HIDDEN_DISTANCE_FRACTION = 0.02


@dataclass(frozen=True)
class TrainingExamples:
    """One entry for each candidate parent."""

    features: dict[str, Floats]
    groups: Ints
    """The number of the example, ascending from 0."""
    targets: Floats
    """1/k for each of the k candidates of an example that are asserted parents, else 0."""


def build_training_examples(
    index: ClassIndex, extractor: FeatureExtractor, max_count: int
) -> TrainingExamples | None:
    """Return examples for at most `max_count` classes, or None if no own class has a parent.

    Half of the examples have no definition. Independently, half are ranked without the classes
    that have adjacent ids: those were mostly added together, which a new term cannot rely on.
    """
    eligible = np.flatnonzero(index.is_own & (count_row_entries(index.parents) > 0))
    classes = np.array(sample_evenly(eligible.tolist(), max_count))
    if not len(classes):
        return None
    max_distance = min(_MAX_HIDDEN_DISTANCE, int(_HIDDEN_DISTANCE_FRACTION * len(index)))
    batches, queries, labels = [], [], []
    for numbers in extractor.split_batches(len(classes)):
        batch = classes[numbers]
        texts = index.encoder.encode_texts(
            [index.labels[each] for each in batch],
            [index.definitions[classes[number]] if number % 2 else "" for number in numbers],
        )
        distances = np.abs(np.arange(len(index)) - batch[:, None])
        is_hidden = distances <= (max_distance * (numbers // 2 % 2))[:, None]
        candidates = extractor.extract_candidates(texts, batch, is_hidden=is_hidden)
        batches.append(candidates.features)
        queries.append(numbers[candidates.queries])
        labels.append(get_cell_values(index.parents, batch[candidates.queries], candidates.classes))
    groups, is_parent = (
        np.unique(np.concatenate(queries), return_inverse=True)[1],
        np.hstack(labels),
    )
    return TrainingExamples(
        {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]},
        groups,
        is_parent / np.maximum(np.bincount(groups, is_parent), 1)[groups],
    )
