"""Fits the matcher's weights on the references of all tracks.

`python -m benchmarks.alignment_fitting [MODEL MULTILINGUAL_MODEL]` rewrites the weights in the
package: those without embeddings, or those for the two sentence models.
"""

import json
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from benchmarks.alignment_tasks import Task, list_tasks
from benchmarks.harness import ROOT
from ontoatlas.loaders import load
from ontoatlas.mining.alignment.coherence import OntologyConstraints
from ontoatlas.mining.alignment.groups import rank_within_groups
from ontoatlas.mining.alignment.matcher import Matching, match_ontologies
from ontoatlas.mining.alignment.name_extraction import are_different_languages
from ontoatlas.mining.alignment.pairwise import list_candidates
from ontoatlas.mining.alignment.profile import build_profile
from ontoatlas.mining.alignment.selection import DEFAULT_CONFIDENCE, select_alignment

WEIGHTS = ROOT / "ontoatlas/mining/alignment/weights.json"
PENALTY, INTERCEPT_PENALTY, PROPERTY_PENALTY = 0.3, 1e-4, 0.6
TRACK_PENALTY = 3.0
# A track's samples are weighted as if it had at most this many mappings.
MAX_TRACK_SIZE = 1500
# Pairs with dissimilar names are almost all false, so they are sampled.
MAX_SAMPLED_SIMILARITY, SAMPLING_INTERVAL = 0.45, 10
# These features' weights are constrained to be negative, and the others' to be positive.
NEGATIVE_FEATURE_PREFIXES = ("constant", "behind", "other_", "partner_taken")


@dataclass(frozen=True, eq=False)
class MatchedTask:
    task: Task
    matching: Matching
    constraints: tuple[OntologyConstraints, OntologyConstraints]

    @cached_property
    def iri_pairs(self):
        iris, pairs = np.array(self.matching.pool.iris, object), self.matching.pairs
        return list(zip(iris[pairs.left], iris[pairs.right], strict=True))

    @cached_property
    def samples(self):
        """The design matrix, labels and sample weights of the pairs to fit on."""
        matching, task = self.matching, self.task
        labels = np.array([pair in task.reference for pair in self.iri_pairs], bool)
        strength = np.maximum(matching.pairs.similarity, matching.features.get("meaning", 0))
        is_sampled = ~labels & (strength < MAX_SAMPLED_SIMILARITY)
        is_used = ~is_sampled | (np.arange(len(labels)) % SAMPLING_INTERVAL == 0)
        is_used &= np.array([task.is_judged(pair) for pair in self.iri_pairs], bool)
        features = np.column_stack(list(matching.features.values()))[is_used]
        is_property = matching.pool.is_property[matching.pairs.left][is_used, None]
        design = np.hstack([features * ~is_property, features * is_property])
        return design, labels[is_used], np.where(is_sampled, SAMPLING_INTERVAL, 1.0)[is_used]

    def predict_pairs(self, weights):
        """Return the task, the confidence of each pair selected under `weights`, and the top 5."""
        scores = self.matching.compute_scores(weights)
        candidates = list_candidates(self.matching, scores, DEFAULT_CONFIDENCE)
        selected = select_alignment(candidates, *self.constraints).candidates
        top = np.flatnonzero(rank_within_groups(self.matching.pairs.left, scores) < 5)
        confidence_by_pair = {candidate[:2]: candidate.score for candidate in selected}
        return self.task, confidence_by_pair, {self.iri_pairs[index] for index in top}


@cache
def load_side(path):
    ontology = load(path)
    return build_profile(ontology), OntologyConstraints(ontology)


def match_tasks(embeddings=None, multilingual=False):
    """Return the matched tasks. With `embeddings`, only those that `multilingual` selects."""
    matched = []
    for task in list_tasks():
        profiles, constraints = zip(load_side(task.source), load_side(task.target), strict=True)
        is_multilingual = are_different_languages(*(profile.languages for profile in profiles))
        if not embeddings or is_multilingual == multilingual:
            matched.append(
                MatchedTask(task, match_ontologies(*profiles, 0, embeddings), constraints)
            )
    return matched


def fit_weights(matched_tasks):
    """Return each feature's weights for classes and for properties, fitted on `matched_tasks`.

    The class weights, and the property weights' differences from them, have L2 penalties.
    """
    names, track_sizes = list(matched_tasks[0].matching.features), Counter()
    for matched in matched_tasks:
        track_sizes[matched.task.track] += len(matched.task.reference)
    designs, labels, sample_weights = zip(*(each.samples for each in matched_tasks), strict=True)
    sample_weights = [
        weights * MAX_TRACK_SIZE / max(track_sizes[matched.task.track], MAX_TRACK_SIZE)
        for matched, weights in zip(matched_tasks, sample_weights, strict=True)
    ]
    class_penalties = [INTERCEPT_PENALTY if name == "constant" else PENALTY for name in names]
    penalty = np.kron([[1, 0], [0, 0]], np.diag(class_penalties))
    penalty += np.kron([[1, -1], [-1, 1]], PROPERTY_PENALTY * np.eye(len(names)))
    signs = np.array([-1 if name.startswith(NEGATIVE_FEATURE_PREFIXES) else 1 for name in names])
    # Each track has an intercept, which absorbs how complete its references are, and is dropped.
    tracks = [matched.task.track for matched in matched_tasks]
    track_of_sample = np.repeat(tracks, [len(task_labels) for task_labels in labels])
    intercepts = (track_of_sample[:, None] == np.unique(tracks)) & (track_of_sample != "unrelated")[
        :, None
    ]
    # Two tracks are too few to tell their intercepts from the common one.
    intercepts &= len(set(tracks) - {"unrelated"}) > 2
    track_count = intercepts.shape[1]
    weights = fit_logistic_model(
        np.hstack([np.concatenate(designs), intercepts]),
        np.concatenate(labels),
        np.concatenate(sample_weights),
        block_diag(penalty, TRACK_PENALTY * np.eye(track_count)),
        np.concatenate([signs, signs, np.zeros(track_count)]),
    )[:-track_count]
    weight_pairs = (weights.round(2) + 0.0).reshape(2, -1).T.tolist()  # Adding 0 turns -0.0 to 0.0.
    return dict(zip(names, map(tuple, weight_pairs), strict=True))


def fit_logistic_model(design, labels, sample_weights, penalty, signs):
    """Return the weights w with the given `signs` that minimise log loss + w @ `penalty` @ w.

    scikit-learn has no bounds and only a diagonal penalty, so SciPy minimises the loss.
    """
    sparse_design = csr_array(design)

    def compute_loss(weights):
        log_odds = sparse_design @ weights
        log_loss = sample_weights @ (np.logaddexp(0, log_odds) - labels * log_odds)
        gradient = (sample_weights * (expit(log_odds) - labels)) @ sparse_design
        return log_loss + weights @ penalty @ weights, gradient + 2 * penalty @ weights

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs]
    return minimize(compute_loss, np.zeros(len(signs)), jac=True, bounds=bounds).x


def predict_held_out(matched_tasks, track):
    """Return the outcomes of the tasks of `track`, with weights fitted on the other tracks."""
    weights = fit_weights([each for each in matched_tasks if each.task.track != track])
    return [each.predict_pairs(weights) for each in matched_tasks if each.task.track == track]


def store_weights(model_name, weights):
    stored = json.loads(WEIGHTS.read_text()) | {model_name: weights}
    WEIGHTS.write_text(json.dumps(stored).replace("], ", "],\n ").replace("}, ", "},\n\n ") + "\n")


if __name__ == "__main__":
    if models := sys.argv[1:]:
        store_weights("embeddings", fit_weights(match_tasks(models[0])))
        store_weights("multilingual", fit_weights(match_tasks(models[1], multilingual=True)))
    else:
        store_weights("names", fit_weights(match_tasks()))
