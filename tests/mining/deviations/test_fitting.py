import numpy as np
import pytest
from scipy.optimize import minimize

from benchmarks import deviations_fitting as fitting
from ontoatlas.mining.conditional_logit import ChoiceSets
from ontoatlas.mining.deviations.context import OntologyContext
from ontoatlas.mining.deviations.lexical_rules import find_lexical_expectations
from ontoatlas.mining.deviations.parameters import load_parameters
from tests.mining.deviations.builders import build_ontology, format_some, format_subclass


def test_the_prior_recovers_the_weights_that_generated_the_choices():
    rng = np.random.default_rng(0)
    weights, term_count, candidate_count = np.array([1.0, -0.5, 0.0]), 200, 3
    ontologies = []
    for _ in range(40):
        features = rng.normal(size=(term_count, candidate_count, len(weights)))
        scores = np.column_stack([features @ weights, np.zeros(term_count)])
        selected = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
        labels = (selected[:, None] == np.arange(candidate_count)).ravel().astype(float)
        groups = np.repeat(np.arange(term_count), candidate_count)
        ontologies.append((ChoiceSets(features.reshape(-1, len(weights)), groups), labels))
    assert fitting.fit_prior(ontologies) == pytest.approx(weights, abs=0.05)


def test_the_error_rates_maximise_the_likelihood():
    rng = np.random.default_rng(0)
    kinds = np.array([(True, False, False), (False, True, False), (True, False, True)])
    indicators, exposures = kinds[rng.integers(3, size=300)], rng.lognormal(1.5, 1, 300)

    def compute_log_odds(log_rates):
        return indicators @ log_rates + np.log(exposures)

    def compute_loss(log_rates):
        return np.logaddexp(0, np.where(is_error, -1, 1) * compute_log_odds(log_rates)).sum()

    is_error = rng.logistic(size=300) < compute_log_odds(np.log([0.5, 0.1, 0.3]))
    rows = zip(indicators, exposures, is_error, strict=True)
    rates = fitting.fit_error_rates([fitting.LabelledException("file", *row) for row in rows])
    assert rates == pytest.approx(np.exp(minimize(compute_loss, np.zeros(3)).x), rel=0.01)


def test_a_lexical_finding_has_the_confidence_of_the_fitted_model(tmp_path):
    walls = [format_subclass(f"wall_of_o{n}", format_some("part_of", f"o{n}")) for n in range(9)]
    exception = format_subclass("wall_of_kidney", "structure") + format_subclass("kidney", "organ")
    context = OntologyContext(build_ontology(tmp_path, *walls, exception))
    confidences = {
        finding.confidence
        for expectation in find_lexical_expectations(context)
        for finding in expectation.iter_findings()
    }
    # 9 terms conform and 1 does not: the support factor is 9/12 and the exception rate 0.5/10.
    odds = load_parameters().restriction_error_rate * (9 / 12) / (0.5 / 10)
    assert confidences == {round(odds / (1 + odds), 2)}
