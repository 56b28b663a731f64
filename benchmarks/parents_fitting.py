"""Trains the parent ranker's network: `python -m benchmarks.parents_fitting`.

It minimises the conditional logit loss with Adam, on ontologies that `history` does not have.
"""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from benchmarks.harness import DATA, ROOT
from ontoatlas.arrays.indexing import Floats, compute_offsets, expand_ranges

if TYPE_CHECKING:
    from ontoatlas.mining.parents.network import Network
    from ontoatlas.mining.parents.training import TrainingExamples

TRAINING_FILES = (
    "classic/pizza.owl",
    "classic/simple-galen.owl",
    "large/go.obo.gz",
    "large/hp.obo.gz",
    "obo/EDAM-1.9.owl",
    "obo/maxo-base.owl",
    "obo/obi-2017.owl",
    "obo/oeo-model.omn",
    "obo/OntoDM.owl",
    "obo/pato-base.owl",
    "obo/sio.owl",
    "obo/stato.obo",
    "obo/uberon-2010.obo",
    "obo/zfa.obo",
)
CLASSES_PER_FILE = 1500
HIDDEN_UNIT_COUNT = 32
EPOCH_COUNT = 8
BATCH_SIZE = 64
LEARNING_RATE = 0.01
WEIGHT_DECAY = 1e-3


def load_examples(path: Path) -> TrainingExamples:
    from ontoatlas.loaders import load
    from ontoatlas.mining.parents.class_index import ClassIndex
    from ontoatlas.mining.parents.features import FeatureExtractor
    from ontoatlas.mining.parents.training import build_training_examples

    index = ClassIndex(load(path))
    examples = build_training_examples(index, FeatureExtractor(index), CLASSES_PER_FILE)
    if not examples:
        raise ValueError(f"{path} has no class with a parent")
    return examples


def train_network(datasets: list[TrainingExamples]) -> Network:
    from ontoatlas.mining.conditional_logit import ChoiceSets
    from ontoatlas.mining.parents.network import Network

    names = list(datasets[0].features)
    inputs = np.stack(
        [np.concatenate([each.features[name] for each in datasets]) for name in names],
        axis=1,
        dtype=np.float32,
    )
    means = inputs.mean(axis=0, dtype=np.float64)
    targets = np.concatenate([each.targets for each in datasets])
    sizes = np.concatenate([np.bincount(each.groups) for each in datasets])
    starts, generator = compute_offsets(sizes), np.random.default_rng(0)
    parameters: list[Floats] = [
        generator.normal(0, 0.2, (len(names), HIDDEN_UNIT_COUNT)),
        np.zeros(HIDDEN_UNIT_COUNT),
        np.concatenate([generator.normal(0, 0.1, HIDDEN_UNIT_COUNT), np.zeros(len(names)), [-3]]),
    ]
    hidden_weights, hidden_biases, output_weights = parameters
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in parameters]
    batches = [
        batch
        for _ in range(EPOCH_COUNT)
        for batch in np.array_split(generator.permutation(len(sizes)), len(sizes) // BATCH_SIZE)
    ]
    for step, batch in enumerate(batches, 1):
        rows, groups = expand_ranges(starts[batch], sizes[batch])
        centred = inputs[rows] - means
        hidden = np.maximum(centred @ hidden_weights + hidden_biases, 0)
        activations = np.hstack([hidden, centred, np.ones((len(rows), 1))])
        probabilities = ChoiceSets(activations, groups).predict_probabilities(output_weights)
        errors = (probabilities - targets[rows]) / len(batch)
        hidden_errors = np.outer(errors, output_weights[:HIDDEN_UNIT_COUNT]) * (hidden > 0)
        gradients = [centred.T @ hidden_errors, hidden_errors.sum(axis=0), errors @ activations]
        rate = LEARNING_RATE * (1 - step / len(batches))
        for values, gradient, (mean, variance) in zip(parameters, gradients, moments, strict=True):
            gradient += WEIGHT_DECAY * values
            mean += 0.1 * (gradient - mean)
            variance += 0.01 * (gradient**2 - variance)
            values -= rate * mean / (np.sqrt(variance / (1 - 0.99**step)) + 1e-8)
    # The biases absorb the centring of the inputs.
    output_weights[-1] -= means @ output_weights[HIDDEN_UNIT_COUNT:-1]
    return Network(names, hidden_weights, hidden_biases - means @ hidden_weights, output_weights)


def write_network(network: Network) -> None:
    from ontoatlas.mining.parents.network import WEIGHTS_FILE_NAME

    def format_vector(values: Floats) -> str:
        return json.dumps([round(value, 3) + 0.0 for value in values.tolist()])

    rows = ",\n".join(
        f'    "{name}": {format_vector(weights)}'
        for name, weights in zip(network.feature_names, network.hidden_weights, strict=True)
    )
    (ROOT / "ontoatlas" / "mining" / "parents" / WEIGHTS_FILE_NAME).write_text(
        f'{{\n  "hidden_weights": {{\n{rows}\n  }},\n'
        f'  "hidden_biases": {format_vector(network.hidden_biases)},\n'
        f'  "output_weights": {format_vector(network.output_weights)}\n}}\n',
        encoding="utf-8",
    )


if __name__ == "__main__":
    write_network(train_network([load_examples(DATA / name) for name in TRAINING_FILES]))
