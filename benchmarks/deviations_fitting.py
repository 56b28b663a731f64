"""Fits the prior of the definition model and the error rates of lexical rules.

`python -m benchmarks.deviations_fitting` rewrites `parameters.json` in the package.

The prior is fitted on the logical definitions of `PRIOR_FILES`. The error rates are fitted on
`deviations_labels.tsv`, a sample of exceptions to lexical rules. It is model-labelled: `is_error`
is 1 if the predicted axiom is true of the term, and 0 if it is false or doubtful. It was drawn at
random within each file and kind of rule, with more exceptions near the default confidence.
"""

import csv
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import cache
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.deviations_parents import fit_parent_weights
from benchmarks.harness import DATA, ROOT
from ontoatlas.arrays.indexing import Floats, Mask
from ontoatlas.loaders import load
from ontoatlas.mining.conditional_logit import ChoiceSets
from ontoatlas.mining.deviations import Rule
from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.lexical_rules import find_lexical_expectations
from ontoatlas.mining.deviations.missing_parents import ParentFeatures
from ontoatlas.mining.deviations.parameters import Parameters
from ontoatlas.mining.deviations.proposals import Features, build_training_set
from ontoatlas.pipeline.interpreter import disable_gc

PARAMETERS_PATH = ROOT / "ontoatlas/mining/deviations/parameters.json"
LABELS_PATH = ROOT / "benchmarks/deviations_labels.tsv"
PRIOR_FILES = (
    "classic/amino-acid.owl",
    "classic/food.owl",
    "classic/simple-galen.owl",
    "classic/wine.owl",
    "history/nbo/new/src/ontology/nbo-edit.owl",
    "large/go.obo.gz",
    "obo/cl-edit.owl",
    "obo/eco-edit.owl",
    "obo/maxo-base.owl",
    "obo/obi-2017.owl",
    "obo/oeo-model.omn",
    "obo/pato-base.owl",
    "obo/so.obo",
    "obo/uberon-2010.obo",
)
# An ontology weighs as much as this many terms at most, so that GO does not determine the prior.
MAX_TERMS_PER_ONTOLOGY = 200
L2_PENALTY = 3.0
REWEIGHTING_STEPS = 20

type LabelledChoices = tuple[ChoiceSets, Floats]
"""The candidate definitions of an ontology's defined terms, and 1 for each correct one."""


class LabelledException(NamedTuple):
    """An exception to a lexical rule. Its odds of being an error are error rate × `exposure`."""

    file: str
    indicators: tuple[bool, bool, bool]
    """Whether the restriction's error rate, the parent's, and the ambiguity factor apply."""
    exposure: float
    is_error: bool


@cache
def load_choices(file: str) -> LabelledChoices:
    with disable_gc():
        training_set = build_training_set(OntologyContext(load(DATA / file)))
    return training_set.choice_sets, training_set.labels


def fit_prior(ontologies: Iterable[LabelledChoices]) -> Floats:
    """Return the weights of one conditional logit model for all `ontologies`.

    The choice between the correct candidate and any one alternative is logistic in the difference
    of their features, so a logistic regression on those differences estimates the same weights.
    "No candidate" is an alternative too, with all features 0.
    """
    differences, sample_weights = [], []
    for choice_sets, labels in ontologies:
        features, groups = choice_sets.features, choice_sets.group_of_candidate
        is_correct, term_count = labels > 0, groups[-1] + 1
        correct_features = np.zeros((term_count, features.shape[1]))
        correct_features[groups[is_correct]] = features[is_correct]
        # The row of a correct candidate compares it with "no candidate".
        differences.append(correct_features[groups] - features * ~is_correct[:, None])
        sample_weights.append(np.full(len(labels), min(1, MAX_TERMS_PER_ONTOLOGY / term_count)))
    # The loss is the same for a negated row of the other class, and scikit-learn needs two classes.
    rows = np.concatenate(differences)
    signs = np.resize([1, -1], len(rows))
    model = LogisticRegression(alpha=L2_PENALTY, fit_intercept=False, solver="newton-cholesky")
    return model.fit(rows * signs[:, None], signs, np.concatenate(sample_weights)).coef_[0]


def compute_log_loss(choices: LabelledChoices, weights: Floats) -> float:
    """Return the mean negative log probability of each term's correct candidate, or of none."""
    choice_sets, labels = choices
    groups, probabilities = (
        choice_sets.group_of_candidate,
        choice_sets.predict_probabilities(weights),
    )
    likelihoods = np.where(
        np.bincount(groups, labels) > 0,
        np.bincount(groups, probabilities * labels),
        1 - np.bincount(groups, probabilities),
    )
    return float(-np.log(likelihoods).mean())


def cross_validate_prior() -> dict[str, float]:
    """Return each file's log loss under the prior mean fitted on the other files."""
    losses = {}
    for file in PRIOR_FILES:
        prior_mean = fit_prior(load_choices(each) for each in PRIOR_FILES if each != file)
        losses[file] = compute_log_loss(load_choices(file), prior_mean)
    return losses


@cache
def read_labels() -> dict[tuple[str, str], bool]:
    """Return whether each labelled exception, by file and finding id, is an error."""
    with LABELS_PATH.open(encoding="utf-8", newline="") as lines:
        rows = csv.DictReader(lines, delimiter="\t")
        return {(row["file"], row["finding"]): row["is_error"] == "1" for row in rows}


def load_exceptions() -> list[LabelledException]:
    """Return the labelled exceptions that the lexical rules find."""
    files = dict.fromkeys(file for file, _ in read_labels())
    with disable_gc():
        return [exception for file in files for exception in _find_labelled_exceptions(file)]


def _find_labelled_exceptions(file: str) -> Iterator[LabelledException]:
    """Yield each labelled exception of `file` once, from the rule with the highest exposure."""
    labels = read_labels()
    exceptions_by_id: dict[str, list[LabelledException]] = {}
    for expectation in find_lexical_expectations(OntologyContext(load(DATA / file))):
        is_parent = expectation.error_model.rule is Rule.MISSING_PARENT
        for term in expectation.exceptions:
            finding_id = expectation.report_exception(term).id
            if (file, finding_id) in labels:
                is_ambiguous = not is_parent and expectation.is_ambiguous(term)
                exception = LabelledException(
                    file,
                    (not is_parent, is_parent, is_ambiguous),
                    expectation.support_factor / expectation.estimate_exception_rate(term),
                    labels[file, finding_id],
                )
                exceptions_by_id.setdefault(finding_id, []).append(exception)
    for exceptions in exceptions_by_id.values():
        yield max(exceptions, key=lambda exception: exception.exposure)


def fit_error_rates(exceptions: Sequence[LabelledException]) -> Floats:
    """Return the maximum-likelihood value of the parameter behind each of `indicators`.

    This is a logistic regression with the offset log(`exposure`). scikit-learn has no offsets, so
    the samples are reweighted until the score equations are those of the model with the offset.
    """
    _, indicators, exposures, is_error = map(np.array, zip(*exceptions, strict=True))
    model = LogisticRegression(alpha=0, fit_intercept=False, solver="newton-cholesky")
    rates = np.ones(len(exceptions))
    for _ in range(REWEIGHTING_STEPS):
        model.fit(indicators, is_error, np.where(is_error, 1, exposures) / (1 + rates * exposures))
        rates = np.exp(model.decision_function(indicators))
    return np.exp(model.coef_[0])


def cross_validate_error_rates() -> tuple[Mask, Floats]:
    """Return each exception's label, and its confidence with rates fitted on the other files."""
    exceptions = load_exceptions()
    rates_without = {
        file: fit_error_rates([each for each in exceptions if each.file != file])
        for file in {each.file for each in exceptions}
    }
    odds = np.array(
        [
            each.exposure * rates_without[each.file].prod(where=each.indicators)
            for each in exceptions
        ]
    )
    return np.array([each.is_error for each in exceptions]), odds / (1 + odds)


def fit_parameters() -> Parameters:
    prior_mean = fit_prior(map(load_choices, PRIOR_FILES)).round(2).tolist()
    exceptions = load_exceptions()
    print(f"{len(exceptions)} of {len(read_labels())} labels match an exception", file=sys.stderr)
    return Parameters(
        dict(zip(Features._fields, prior_mean, strict=True)),
        *fit_error_rates(exceptions).round(2).tolist(),
        dict(zip(ParentFeatures._fields, fit_parent_weights().round(2).tolist(), strict=True)),
    )


if __name__ == "__main__":
    PARAMETERS_PATH.write_text(json.dumps(asdict(fit_parameters()), indent=2) + "\n")
