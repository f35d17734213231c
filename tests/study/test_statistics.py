import numpy as np
import pandas as pd
import pytest
from scipy import stats

from selsamp.study.fits import fit_exponential, fit_inverse
from selsamp.study.intervals import bootstrap, correlation, difference, largest, mean, ratio, share

M = np.arange(10, 201, 10)


def test_each_fit_recovers_its_own_law_and_scores_the_other_lower():
    exponential, inverse = np.exp(-0.02 * M + 0.07), 1 / (0.05 * M + 2)
    for fit, own, other, coefficients in [
        (fit_exponential, exponential, inverse, (-0.02, 0.07)),
        (fit_inverse, inverse, exponential, (0.05, 2)),
    ]:
        found = fit(M, own)
        assert (found.slope, found.intercept, found.r2) == pytest.approx((*coefficients, 1))
        np.testing.assert_allclose(found(M), own)
        assert fit(M, other).r2 < 0.99


def test_a_zero_error_cannot_be_fitted():
    with pytest.raises(ValueError, match="positive errors"):
        fit_inverse([1, 2], [0.1, 0])


def test_a_ratio_is_the_geometric_mean_over_the_shared_runs():
    a, b = pd.Series([2.0, 8.0, 3.0, 5.0]), pd.Series([1.0, 1.0, 6.0])
    found = ratio(a, b)
    assert found.value == pytest.approx(2)
    assert found.low * found.high == pytest.approx(4)
    assert found.high == pytest.approx(2 * 4 ** (stats.t.ppf(0.975, 2) / np.sqrt(3)))


def test_difference_pairs_by_run_as_scipy_does():
    a, b = np.random.default_rng(0).normal(size=(2, 12))
    rows = pd.DataFrame({"method": ["a"] * 12 + ["b"] * 12, "run": [*range(12)] * 2})
    rows = rows.assign(error=[*a, *b]).sample(frac=1, random_state=0)
    low, high = stats.ttest_rel(a, b).confidence_interval()
    assert stats.skew(a - b) < 0
    assert difference(rows, "a", "b").high == pytest.approx(high)
    assert difference(rows, "a", "b").low < low


def test_runs_without_skew_get_students_interval():
    values = [1, 2, 4, 6, 7]
    assert mean(values)[1:] == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    assert mean([0.5] * 3) == (0.5, 0.5, 0.5)


def test_one_run_bounds_nothing():
    assert (
        mean([0.3])
        == bootstrap(pd.DataFrame([0.3]), lambda x: x[0].sum())
        == (0.3, -np.inf, np.inf)
    )


def test_share_is_wilsons_interval():
    assert share([False] * 10) == pytest.approx((0, 0, 1.96**2 / (10 + 1.96**2)), abs=1e-4)


def test_bootstrap_of_a_mean_is_close_to_students_interval():
    values = pd.DataFrame(np.random.default_rng(0).normal(size=200))
    assert bootstrap(values, lambda x: x[0].mean()) == pytest.approx(mean(values[0]), abs=0.02)


def resampled(values):
    return bootstrap(pd.DataFrame(values), lambda table: table.to_numpy().mean(), 200)


#: Each kind of interval on simulated runs, and the truth that it estimates.
KINDS = {
    "mean": (lambda rng: mean(rng.normal(size=6)), 0),
    "mean, skewed": (lambda rng: mean(rng.exponential(size=24)), 1),
    "mean, long tail": (lambda rng: mean(-rng.lognormal(size=96)), -np.exp(0.5)),
    "mean, bad runs": (lambda rng: mean(rng.normal(8 * (rng.random(48) < 0.1))), 0.8),
    "ratio, skewed": (lambda rng: ratio(*map(pd.Series, rng.exponential(size=(2, 12)))), 1),
    "ratio": (lambda rng: ratio(*map(pd.Series, rng.lognormal(size=(2, 12)))), 1),
    "share": (lambda rng: share(rng.random(48) < 0.2), 0.2),
    "correlation": (lambda rng: correlation(2 * rng.beta(6, 2, 12) - 1), 0.5),
    "largest, all level": (lambda rng: largest(pd.DataFrame(rng.normal(size=(24, 14)))), 0),
    "largest, one level": (
        lambda rng: largest(pd.DataFrame(rng.normal([0, -1, -1], size=(24, 3)))),
        0,
    ),
    "largest, skewed": (lambda rng: largest(pd.DataFrame(rng.exponential(size=(24, 2)))), 1),
    "bootstrap": (lambda rng: resampled(rng.normal(size=24)), 0),
    "bootstrap, skewed": (lambda rng: resampled(rng.exponential(size=24)), 1),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_criterion_at_the_truth_gets_a_false_verdict_at_most_one_time_in_twenty(kind):
    (simulate, truth), rng = KINDS[kind], np.random.default_rng(0)
    _, low, high = np.array([simulate(rng) for _ in range(500)]).T
    assert max(np.mean(low > truth), np.mean(high < truth)) <= 0.05


def test_a_correlation_stays_within_its_range():
    assert correlation([0.99, 0.7]).high == 1
