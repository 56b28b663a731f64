import numpy as np
from sklearn.linear_model import LogisticRegression

from ontoatlas.mining.conditional_logit import ChoiceSets


def test_groups_of_size_1_give_logistic_regression():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(400, 3))
    labels = rng.random(400) < 1 / (1 + np.exp(-features @ [2, -1, 0]))
    weights = ChoiceSets(features, np.arange(400)).fit_weights(
        labels * 1.0, np.zeros(3), prior_precision=2
    )
    peer = LogisticRegression(alpha=2, fit_intercept=False, tol=1e-8).fit(features, labels)
    assert np.allclose(weights, peer.coef_[0], atol=0.01)


def test_probabilities_are_normalized_within_a_group_and_the_null_candidate():
    choice_sets = ChoiceSets(np.log([[3.0], [1.0], [1.0]]), np.array([0, 0, 1]))
    assert np.allclose(choice_sets.predict_probabilities(np.ones(1)), [3 / 5, 1 / 5, 1 / 2])
