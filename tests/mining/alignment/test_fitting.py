import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.alignment_fitting import fit_logistic_model


def test_the_constrained_fit_equals_scikit_learn_without_the_wrongly_signed_feature():
    rng = np.random.default_rng(0)
    design, sample_weights = rng.normal(size=(300, 3)), rng.uniform(0.2, 1, 300)
    labels = design @ [2, -1, -1] + rng.logistic(size=300) > 0
    actual = fit_logistic_model(design, labels, sample_weights, np.eye(3) / 2, [1, 1, -1])
    model = LogisticRegression(fit_intercept=False, tol=1e-8)
    first, last = model.fit(design[:, [0, 2]], labels, sample_weights).coef_[0]
    np.testing.assert_allclose(actual, [first, 0, last], atol=1e-3)
