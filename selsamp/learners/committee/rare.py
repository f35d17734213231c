"""When to name a rare class. The fewest errors often come from never naming it at all."""

from collections.abc import Callable

import numpy as np

RARE = 0.055  # the mean probability, which overstates a class of 3% by up to this much
LENIENCE = 0.75
FIRST_GUESS = 0.25  # counts as one rare example


def favour(
    proba: Callable[[np.ndarray], np.ndarray],
    background: np.ndarray,
    y: np.ndarray,
    foreseen: np.ndarray,
) -> np.ndarray:
    """A factor for each of two classes' probabilities, such that the larger product is predicted.

    Probabilities learned from a few chosen examples can be several times too low. So a rare class
    is named from a little under the mean probability that its examples got before they were
    learned. `foreseen` holds that probability for each of the last labels of `y`.
    """
    factors, glance = np.ones(2), proba(background[:256]).mean(axis=0)
    rare = glance.argmin()
    if glance[rare] < 2 * RARE and proba(background[:2048])[:, rare].mean() < RARE:
        recent = np.arange(-(2 * len(foreseen) // 3), 0)
        marks = foreseen[recent][y[recent] == rare]
        cut = min(LENIENCE * np.mean([FIRST_GUESS, *marks]), 0.5)
        factors[rare] = (1 - cut) / cut
    return factors
