"""Learning curves for regression, and the examples that one method saves over another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from selsamp.companions.statistical.base import VarianceRegressor
from selsamp.companions.statistical.problems import Problem
from selsamp.sampler import SelectiveSampler
from selsamp.strategies import Strategy

TEST_POINTS = 1000


class Study(NamedTuple):
    """A learner and a strategy on a problem, scored when it has each of `sizes` examples."""

    problem: Problem
    learner: VarianceRegressor
    strategy: str | Strategy
    sizes: Sequence[int]

    def run(self, seed: int) -> tuple[SelectiveSampler, pd.DataFrame]:
        """Add one example at a time. Return the sampler, and its variance and error at each size.

        Both are means over outputs and test points, and the error is from the noise-free function.
        """
        rng = np.random.default_rng(seed)
        test = self.problem.domain.sample(TEST_POINTS, rng)
        sampler = SelectiveSampler(self.problem.domain, self.learner, self.strategy, seed=seed)
        rows = []
        for labels in range(1, max(self.sizes) + 1):
            query = sampler.ask(1)
            sampler.tell(query.index, self.problem.measure(query.to_numpy(), rng))
            if labels in self.sizes:
                error = np.mean((sampler.predict(test) - self.problem(test)) ** 2)
                rows.append((labels, sampler.learner.variance(test).mean(), error))
        return sampler, pd.DataFrame(rows, columns=["labels", "variance", "MSE"])


def learning_curve(study: Study, seed: int) -> pd.DataFrame:
    """The scores of one run: a trial for `selsamp.study.runs.repeat`."""
    return study.run(seed)[1]


def labels_to_reach(curve: pd.Series, level: float) -> float:
    """The size from which a curve stays at or under `level`, by interpolation on log axes.

    It is infinite if the curve ends above the level.
    """
    worst_to_come = np.maximum.accumulate(curve.to_numpy()[::-1])
    sizes = np.log(curve.index.to_numpy()[::-1])
    return float(np.exp(np.interp(np.log(level), np.log(worst_to_come), sizes, left=np.inf)))
