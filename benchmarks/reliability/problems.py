"""otbenchmark's reliability problems, with their inputs as SciPy distributions."""

import re
from typing import Any, NamedTuple

import numpy as np
import openturns as ot
from scipy import stats

BUDGET = 200


class Problem(NamedTuple):
    """The failure is an output below `threshold`."""

    name: str
    distribution: ot.Distribution
    function: ot.Function
    threshold: float
    reference: float

    @property
    def inputs(self) -> dict[str, Any]:
        joint = self.distribution
        return {f"x{k}": _frozen(joint.getMarginal(k)) for k in range(joint.getDimension())}

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return np.array(self.function(np.asarray(X, dtype=float)))[:, 0]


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


def _parsable(function: ot.Function) -> ot.Function:
    """Two formulas have an if-else that OpenTURNS now refuses. Write those as `test ? a : b`."""
    branches = r"if (\(.*\))\s+var (\w+) := (.*);\s+else\s+\2 := (.*);"
    text = function.getEvaluation().getImplementation().__repr__()
    if not re.search(branches, text):
        return function
    formula = re.sub(
        branches, r"var \2 := \1 ? (\3) : (\4);", text[text.index("if (") : text.rindex(";") + 1]
    )
    return ot.SymbolicFunction(function.getInputDescription(), ["gsys"], formula)


def problems() -> list[Problem]:
    """All 26."""
    ot.Log.Show(ot.Log.NONE)
    ot.ComposedDistribution = ot.JointDistribution  # the name that otbenchmark knows
    from otbenchmark import ReliabilityBenchmarkProblemList

    return [
        Problem(
            each.getName(),
            each.getEvent().getAntecedent().getDistribution(),
            _parsable(each.getEvent().getFunction()),
            each.getEvent().getThreshold(),
            each.getProbability(),
        )
        for each in ReliabilityBenchmarkProblemList()
    ]
