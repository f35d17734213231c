"""Estimates with 95% intervals."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats


class Estimate(NamedTuple):
    """A value and its 95% interval. An exact result has `low == value == high`."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        if np.isinf([self.low, self.high]).all():
            return f"{self.value:{spec}} (an interval needs more runs)"
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def exact(value: float) -> Estimate:
    """A count or other result that has no sampling error."""
    return Estimate(float(value), float(value), float(value))


def mean(values: ArrayLike, tail: float = 0.025) -> Estimate:
    """The mean of independent runs, with Student's interval stretched towards a long tail.

    One run bounds nothing.
    """
    sample = np.asarray(values, dtype=float)
    centre = float(sample.mean())
    if len(sample) < 2:
        return Estimate(centre, -np.inf, np.inf)
    t, error = stats.t.ppf(1 - tail, len(sample) - 1), stats.sem(sample)
    stretch = _stretch(t, _skewness(sample) / np.sqrt(len(sample) - 1))
    low, high = centre + error * np.array([min(stretch, 0) - t, max(stretch, 0) + t])
    return Estimate(centre, float(low), float(high))


def _skewness(sample: np.ndarray) -> float:
    spread = sample.std()
    return float(np.mean(((sample - sample.mean()) / spread) ** 3)) if spread > 0 else 0.0


def _stretch(t: float, skewness: float) -> float:
    """How many standard errors to add to the quantile `t`, for an estimate of this skewness.

    It is twice the first term of the Cornish-Fisher series, since the samples that mislead are
    those that missed the tail, and they understate the skewness too.
    """
    return float(np.clip(skewness, -1, 1) * (2 * t**2 + 1) / 3)


def correlation(values: ArrayLike) -> Estimate:
    """The mean of one correlation from each run. They are skewed, so the interval is widened."""
    return Estimate(*np.clip(mean(values, tail=0.015), -1, 1).tolist())


def largest(table: pd.DataFrame) -> Estimate:
    """The largest of the columns' means, from a band that holds in all at once (Bonferroni's)."""
    band = [mean(column, 0.025 / table.shape[1]) for _, column in table.items()]
    return Estimate(*np.max(band, axis=0).tolist())


def ratio(a: pd.Series, b: pd.Series) -> Estimate:
    """The geometric mean of `a` over `b`, on the runs that both have."""
    return Estimate(*np.exp(mean(np.log(a / b).dropna())).tolist())


def share(events: ArrayLike) -> Estimate:
    """The share of runs in which something happened, with Wilson's interval."""
    happened = np.asarray(events, dtype=bool)
    low, high = stats.binomtest(int(happened.sum()), len(happened)).proportion_ci(method="wilson")
    return Estimate(float(happened.mean()), float(low), float(high))


def by_run(results: pd.DataFrame, value: str = "error", by: str = "method") -> pd.DataFrame:
    """One row a run and one column a method, averaging over whatever else varies."""
    return results.pivot_table(index="run", columns=by, values=value, sort=False)


def difference(
    results: pd.DataFrame, a: object, b: object, value: str = "error", by: str = "method"
) -> Estimate:
    """The mean of `a` minus `b`, paired by run."""
    table = by_run(results, value, by)
    return mean(table[a] - table[b])


def bootstrap(
    table: pd.DataFrame, statistic: Callable[[pd.DataFrame], float], resamples: int = 1000
) -> Estimate:
    """Any statistic of a table with one row a run, with a percentile interval over the runs.

    The end towards a long tail is stretched as in `mean`.
    Resampling fewer than twelve runs would give too narrow an interval, so they bound nothing.
    """
    value = float(statistic(table))
    if len(table) < 12:
        return Estimate(value, -np.inf, np.inf)
    picks = np.random.default_rng(0).integers(len(table), size=(resamples, len(table)))
    values = np.array([statistic(table.take(rows)) for rows in picks], dtype=float)
    ends = np.nanquantile(values, [0.025, 0.975], method="inverted_cdf").tolist()
    if len(finite := values[np.isfinite(values)]):
        t, skewness = stats.t.ppf(0.975, len(table) - 1), _skewness(finite)
        ends.append(value + finite.std() * (np.sign(skewness) * t + _stretch(t, skewness)))
    return Estimate(value, float(min(ends)), float(max(ends)))
