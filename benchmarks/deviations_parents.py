"""Fits and cross-validates the weights of `missing-parent` on model-labelled candidates."""

import csv
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import DATA
from ontoatlas.arrays.indexing import Floats, Mask
from ontoatlas.loaders import load
from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.missing_parents import (
    LOG_ODDS_MARGIN,
    extract_features,
    score_with_ranker,
    select_candidates,
)
from ontoatlas.pipeline.interpreter import disable_gc

LABELS_PATH = Path(__file__).with_name("deviations_parent_labels.tsv")


@cache
def load_examples() -> tuple[np.ndarray, Floats, Mask]:
    """Return the file, the features and the label of each labelled candidate."""
    labels: dict[str, dict[tuple[str, str], bool]] = defaultdict(dict)
    with LABELS_PATH.open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            labels[row["file"]][row["term"], row["parent"]] = row["is_correct"] == "1"
    examples = []
    for file, label_of in labels.items():
        with disable_gc():
            context = OntologyContext(load(DATA / file))
            iri_of = context.concepts.value
            candidates = {
                pair: each
                for each in select_candidates(context)
                if (pair := (iri_of[each.term], iri_of[each.match.parent])) in label_of
            }
            scores = score_with_ranker(context, list(candidates.values()))
        for (pair, candidate), score in zip(candidates.items(), scores, strict=True):
            features = extract_features(context, candidate)._replace(ranker_log_confidence=score)
            examples.append((file, features, label_of[pair]))
    files, rows, is_correct = map(np.array, zip(*examples, strict=True))
    return files, rows, is_correct


def fit_parent_weights(held_out_file: str = "") -> Floats:
    files, features, is_correct = load_examples()
    is_used = files != held_out_file
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    return model.fit(features[is_used], is_correct[is_used]).coef_[0]


def cross_validate_parent_weights() -> tuple[Mask, Floats]:
    """Return each candidate's label, and its confidence with weights fitted on the other files."""
    files, features, is_correct = load_examples()
    weights_without = {file: fit_parent_weights(file) for file in set(files)}
    log_odds = np.vecdot(features, [weights_without[file] for file in files])
    return is_correct, expit(log_odds - LOG_ODDS_MARGIN)
