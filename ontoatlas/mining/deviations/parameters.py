"""The detectors' fitted parameters, written by `python -m benchmarks.deviations_fitting`."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Parameters:
    prior_mean: dict[str, float]
    """The prior mean of the weight of each of `proposals.Features`.

    It dominates the fitted weights in a small ontology, and hardly matters in a large one.
    """
    restriction_error_rate: float
    """`ErrorModel.error_rate` of a lexical rule that predicts a restriction."""
    parent_error_rate: float
    """`ErrorModel.error_rate` of a lexical rule that predicts a superclass."""
    ambiguity_factor: float
    """`ErrorModel.ambiguity_factor` of a lexical rule that predicts a restriction."""
    parent_weights: dict[str, float]
    """The logistic weight of each of `missing_parents.ParentFeatures`."""


@cache
def load_parameters() -> Parameters:
    return Parameters(**json.loads(files(__package__).joinpath("parameters.json").read_bytes()))
