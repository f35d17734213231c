import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from selsamp.companions.statistical.moments import Moments

cases = given(st.integers(0, 2**32), st.integers(1, 12), st.integers(1, 4), st.integers(1, 3))
quick = settings(max_examples=25, deadline=None, derandomize=True, database=None)


def examples(seed, m, d, k):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(m, d)), rng.normal(size=(m, k)), rng.uniform(0.01, 2, m)


@quick
@cases
def test_fit_is_weighted_ridge_regression(seed, m, d, k):
    X, Y, weights = examples(seed, m, d, k)
    ours, theirs = Moments.fit(X, Y, weights, 0.1), Ridge(0.1).fit(X, Y, weights)
    fitted = theirs.predict(X).reshape(m, k)
    penalty = 0.1 * (theirs.coef_.reshape(k, d) ** 2).sum(1)
    np.testing.assert_allclose(ours.line(X), fitted, atol=1e-9)
    np.testing.assert_allclose(ours.residual, weights @ (Y - fitted) ** 2 + penalty, atol=1e-9)


@quick
@cases
def test_update_is_the_mean_refit_over_labels(seed, m, d, k):
    X, Y, weights = examples(seed, m + 1, d, k)
    updated = Moments.fit(X[:m], Y[:m], weights[:m], 0.1).updated(X[m], weights[m], Y[m], 0.49)
    # Every moment is at most quadratic in the label, so two labels give the exact mean.
    refits = [Moments.fit(X, np.vstack([Y[:m], Y[m] + e]), weights, 0.1) for e in (-0.7, 0.7)]
    for ours, low, high in zip(updated, *refits, strict=True):
        np.testing.assert_allclose(ours, (low + high) / 2, atol=1e-9)


def test_update_is_the_papers_formula_for_the_conditional_variance():
    X, Y, weights = examples(0, 10, 3, 1)
    q, h, yq, v, n = np.array([0.3, -1, 2]), 0.8, 1.5, 0.4, weights.sum()
    joint = np.cov(np.hstack([X, Y]).T, aweights=weights, bias=True)
    d, e = q - weights @ X / n, yq - weights @ Y[:, 0] / n
    a, b = n * h / (n + h) ** 2, n / (n + h)
    inverse = np.linalg.inv(b * joint[:3, :3] + a * np.outer(d, d))
    sxy, syy = b * joint[:3, 3] + a * d * e, b * joint[3, 3] + a * (v + e**2)
    papers = syy - sxy @ inverse @ sxy - a**2 * v * d @ inverse @ d

    after = Moments.fit(X, Y, weights, 0).updated(q, h, np.array([yq]), v)
    np.testing.assert_allclose(after.residual / after.n, papers)
