"""A conditional logit model, which scores competing candidates."""

from dataclasses import dataclass

import numpy as np

from ontoatlas.arrays.indexing import Floats, Ints
from ontoatlas.arrays.ragged import mark_run_starts

_MAX_NEWTON_STEPS = 12
_MAX_STEP_SIZE = 2.0
_STEP_TOLERANCE = 0.01


@dataclass(frozen=True)
class ChoiceSets:
    """Groups of competing candidates, each with at most one correct candidate.

    `group_of_candidate` ascends from 0.
    """

    features: Floats
    group_of_candidate: Ints

    def predict_probabilities(self, weights: Floats) -> Floats:
        """Return each candidate's probability under `weights`. "No candidate" has the score 0."""
        odds = np.exp(np.clip(self.features @ weights, -30, 30))
        totals = 1 + np.bincount(self.group_of_candidate, odds)
        return np.asarray(odds / totals[self.group_of_candidate], float)

    def fit_weights(self, labels: Floats, prior_mean: Floats, prior_precision: float) -> Floats:
        """Return the MAP weights for `labels` under a Gaussian prior, by Newton's method."""
        weights = prior_mean.copy()
        if not len(labels):
            return weights
        starts = np.flatnonzero(mark_run_starts(self.group_of_candidate))
        for _ in range(_MAX_NEWTON_STEPS):
            probabilities = self.predict_probabilities(weights)
            weighted = self.features * probabilities[:, None]
            means = np.add.reduceat(weighted, starts)
            gradient = self.features.T @ (labels - probabilities) - prior_precision * (
                weights - prior_mean
            )
            hessian = (
                weighted.T @ self.features
                - means.T @ means
                + prior_precision * np.eye(len(prior_mean))
            )
            step = np.linalg.solve(hessian, gradient)
            weights += step / max(1.0, float(np.abs(step).max()) / _MAX_STEP_SIZE)
            if np.abs(step).max() < _STEP_TOLERANCE:
                break
        return weights
