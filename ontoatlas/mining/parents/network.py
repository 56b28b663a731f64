"""The pretrained scoring network. `python -m benchmarks.parents_fitting` writes its weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from ontoatlas.arrays.indexing import Floats

WEIGHTS_FILE_NAME = "weights.json"


@dataclass(frozen=True)
class Network:
    """One hidden ReLU layer. The output is linear in the hidden units, the inputs and a bias."""

    feature_names: list[str]
    hidden_weights: Floats
    """A matrix of features by hidden units."""
    hidden_biases: Floats
    output_weights: Floats

    def compute_activations(self, features: Mapping[str, Floats]) -> Floats:
        """Return the inputs of the output layer: a row for each entry of `features`."""
        inputs = np.stack([features[name] for name in self.feature_names], 1, dtype=np.float32)
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_biases, 0)
        return np.hstack([hidden, inputs, np.ones((len(inputs), 1), np.float32)])


@cache
def load_network() -> Network:
    stored = json.loads(files(__package__).joinpath(WEIGHTS_FILE_NAME).read_bytes())
    return Network(
        list(stored["hidden_weights"]),
        np.array(list(stored["hidden_weights"].values()), np.float32),
        np.array(stored["hidden_biases"], np.float32),
        np.array(stored["output_weights"]),
    )
