"""When to name a rare class. The fewest errors often come from never naming it at all."""

from collections.abc import Callable

import numpy as np

RARE = 0.055  # the mean probability, which overstates a class of 3% by up to this much
LEAST_CUT = 0.12
OPTIMISM = 1.5  # the expected F1 counts labelled rows too, so it is shrunk by this power


def favour(proba: Callable[[np.ndarray], np.ndarray], background: np.ndarray) -> np.ndarray:
    """A factor for each of two classes' probabilities, such that the larger product is predicted.

    F1 is greatest when a class is named wherever its probability exceeds half of that F1
    (Lipton, Elkan and Naryanaswamy 2014). It is estimated from the probabilities themselves.
    """
    factors, glance = np.ones(2), proba(background[:256]).mean(axis=0)
    rare = glance.argmin()
    if glance[rare] < 2 * RARE:
        chances = np.sort(proba(background[:2048])[:, rare])[::-1]
        if chances.mean() < RARE:
            f1 = 2 * chances.cumsum() / (np.arange(1, len(chances) + 1) + chances.sum())
            cut = max(f1.max() ** OPTIMISM / 2, LEAST_CUT)
            factors[rare] = (1 - cut) / cut
    return factors
