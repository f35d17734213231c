"""The probability of failure, by importance sampling on a model of the margins."""

from typing import Any

import numpy as np

from selsamp.domains import Box
from selsamp.domains.tails import LIKELY, POSSIBLE, REACH, Tails
from selsamp.learners.model import Model
from selsamp.support.seeds import generator

PILOT, DRAWS = 4000, 20_000
CONSTRAINT_DRAWS = 200_000


def failure_at(model: Model, mark: int, box: Box) -> tuple[float, float, float]:
    """A study's probability of failure at that moment: the same whenever it is asked for."""
    return failure_probability(model.at(mark), box, generator(model.seed, "shares"))


def failure_probability(
    learner: Any, box: Box, rng: np.random.Generator
) -> tuple[float, float, float]:
    """The probability of False under a fitted `MarginModel`, and the ends of its 95% interval.

    The value is the probability of the region that the model expects to fail. The low end counts
    only where it is 97.5% sure of failure, and the high end wherever it gives failure 2.5%, so its
    errors are taken to lean one way together. Each end is widened by the error of sampling.

    Until a failure has been met the model has only extrapolated. The low end is then 0, and the
    high end at least what as many random calls without a failure would leave open.
    """
    tails = Tails(learner, box, rng)
    draws = tails.refine(tails.explore(PILOT), DRAWS)
    terms = draws.weights * (draws.failing > np.array([[LIKELY], [1 - POSSIBLE], [POSSIBLE]]))
    shares, errors = terms.sum(axis=1), terms.std(axis=1) * len(draws.weights) ** 0.5
    if box.where is not None:
        normal = rng.standard_normal((CONSTRAINT_DRAWS, len(box.columns)))
        allowed = box.allowed(box.from_normal(normal)).mean()
        own = shares * np.sqrt((1 - allowed) / allowed / CONSTRAINT_DRAWS)
        shares, errors = shares / allowed, np.hypot(errors, own) / allowed
    value, low, high = (shares + 1.96 * errors * [0, -1, 1]).clip(0, 1).tolist()
    if learner.passed_.all():
        low, high = 0.0, max(high, 1 - 0.05 ** (1 / len(learner.passed_)))
    return value, low, max(high, REACH)
