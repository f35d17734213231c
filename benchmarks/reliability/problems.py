"""otbenchmark's reliability problems, with their inputs as SciPy distributions."""

from typing import Any, NamedTuple

import numpy as np
import openturns as ot
from scipy import stats

BUDGET = 200


class Problem(NamedTuple):
    """The failure is an output below the event's threshold."""

    name: str
    event: ot.ThresholdEvent
    reference: float

    @property
    def distribution(self) -> ot.Distribution:
        return self.event.getAntecedent().getDistribution()

    @property
    def inputs(self) -> dict[str, Any]:
        joint = self.distribution
        return {f"x{k}": _frozen(joint.getMarginal(k)) for k in range(joint.getDimension())}

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return np.array(self.event.getFunction()(np.asarray(X, dtype=float)))[:, 0]


def _frozen(marginal: ot.Distribution) -> Any:
    """The SciPy distribution with the same mean, spread and quantiles."""
    mean, sd = marginal.getMean()[0], marginal.getStandardDeviation()[0]
    spread, gumbel = np.log1p((sd / (mean or 1)) ** 2), sd * 6**0.5 / np.pi
    levels = [0.001, 0.3, 0.999]
    quantiles = np.ravel(marginal.computeQuantile(levels))
    for frozen in (
        stats.norm(mean, sd),
        stats.uniform(mean - 3**0.5 * sd, 12**0.5 * sd),
        stats.expon(mean - sd, sd),
        stats.lognorm(spread**0.5, scale=mean * np.exp(-spread / 2)),
        stats.gumbel_r(mean - np.euler_gamma * gumbel, gumbel),
    ):
        if np.allclose(frozen.ppf(levels), quantiles, rtol=0, atol=1e-6 * sd):
            return frozen
    raise ValueError(f"No SciPy distribution here matches {marginal}. Add it to _frozen.")


def problems() -> list[Problem]:
    """All 26."""
    ot.Log.Show(ot.Log.NONE)
    ot.ComposedDistribution = ot.JointDistribution  # the name that otbenchmark knows
    from otbenchmark import ReliabilityBenchmarkProblemList

    return [
        Problem(each.getName(), each.getEvent(), each.getProbability())
        for each in ReliabilityBenchmarkProblemList()
    ]
