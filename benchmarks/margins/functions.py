"""Simulators on the unit cube. A point is True where every output is above its threshold.

`TUNED` were used to design the learner. `SET_ASIDE` were first run after it was fixed.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.stats import qmc

FIRST, BATCH, BUDGET = 10, 5, 60
SEEDS = range(10)
TEST = 30_000
FLOOR = 1e-4  # three test points; a smaller mean error counts as this


class Simulator(NamedTuple):
    """`function` takes one argument for each input, and gives NaN where the simulator fails."""

    kind: str
    inputs: int
    function: Callable
    threshold: float | tuple[float, ...] = 0.0
    noise: float = 0.0

    def exact(self, X: np.ndarray) -> np.ndarray:
        """The outputs without noise, shape (n, outputs)."""
        with np.errstate(all="ignore"):
            return np.atleast_2d(self.function(*X.T)).T

    def __call__(self, X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        Y = self.exact(X)
        return Y + self.noise * rng.standard_normal(Y.shape)

    def first(self, seed: int) -> np.ndarray:
        """The Latin hypercube that every method starts from."""
        return qmc.LatinHypercube(self.inputs, seed=seed).random(FIRST)

    def error(self, predict: Callable[[np.ndarray], np.ndarray]) -> float:
        """The share of wrong classes, among test points at which the simulator answers."""
        X = np.random.default_rng(12345).random((TEST, self.inputs))
        Y = self.exact(X)
        answered = ~np.isnan(Y).any(axis=1)
        return float(np.mean(predict(X[answered]) != (self.threshold < Y[answered]).all(axis=1)))


def valleys(a, b):
    x, y = 15 * a - 5, 15 * b
    return (y - 0.13 * x**2 + 1.6 * x - 6) ** 2 + 9.6 * np.cos(x) + 10


def borehole(a, b, c, d, e, f, g, h):
    radius, upper, lower = 0.05 + 0.1 * a, 63e3 + 52e3 * c, 63 + 53 * e
    log = np.log((100 + 49_900 * b) / radius)
    leak = 2 * (1120 + 560 * g) * upper / (log * radius**2 * (9855 + 2190 * h))
    return 2 * np.pi * upper * (290 + 120 * d - 120 * f) / (log * (1 + leak + upper / lower))


def bumps(*x):
    X = np.column_stack(x)
    centres = [[0.25, 0.3, 0.7, 0.4], [0.75, 0.7, 0.35, 0.6]]
    widths = [[6, 3, 8, 1], [4, 9, 2, 5]]
    return sum(np.exp(-((X - c) ** 2) @ w) for c, w in zip(centres, widths, strict=True))


def deflection(a, b, c, d, e):
    return (1 + 9 * a) * (0.5 + 2 * b) ** 3 / ((1 + 2 * c) * (0.2 + d) * (0.1 + 0.9 * e) ** 3)


def weakest(a, b, c):
    return np.minimum.reduce([1.2 - a - b**2, 2 * b + 0.5 * np.sin(4 * c) - 0.3, 0.9 - c + a * b])


def vessel(a, b, c, d):
    stress = (1 + 2 * a) * (1 + b) / (0.5 + c)
    return 5.5 - stress, 900 * np.cos(2 * b - d) + 400 * a * d - 500 * c**2


def regimes(a, b, c):
    return np.sin(3 * a) + b - c**2 - 0.6 + np.where(a + 0.5 * c > 0.85, -1.5, 0.4 * b)


def yields(a, b, c, d):
    return np.sin(3 * a + b) + 2 * (c - 0.4) ** 2 - b * d


def collapse(a, b, c):
    room = 1.3 - a**2 - 0.8 * b * (1 + c)
    return np.where(room > 0, np.sqrt(room) - 0.5 - 0.2 * np.sin(5 * c), -np.inf)


def diverges(a, b, c, d):
    value = np.exp(a * b) - np.cos(3 * c) * d - 1.2
    return np.where((a - 0.8) ** 2 + (c - 0.3) ** 2 < 0.08, np.nan, value)


def few_matter(*x):
    return 2 * x[2] + np.sin(4 * x[7]) + 3 * x[11] * x[16] + 0.05 * sum(x)


def scrambled(a, b, c):
    size = np.exp(3 * np.sin(997 * a + 1499 * b + 701 * c))
    return np.sign(0.2 - (a - 0.4) ** 2 - (b - 0.55) ** 2 - 0.5 * (c - 0.5) ** 2) * size


def piston(a, b, c, d, e, f, g):
    mass, area, volume, spring = 30 + 30 * a, 0.005 + 0.015 * b, 0.002 + 0.008 * c, 1e3 + 4e3 * d
    pressure = 9e4 + 2e4 * e
    gas = pressure * volume * (290 + 6 * f) / (340 + 20 * g)
    force = pressure * area + 19.62 * mass - spring * volume / area
    swept = area / (2 * spring) * (np.sqrt(force**2 + 4 * spring * gas) - force)
    return 2 * np.pi * np.sqrt(mass / (spring + area**2 * gas / swept**2))


def tolerances(a, b, c, d, e):
    return 0.75 - abs(a - 0.4) - abs(b + c - 1) - 0.6 * np.maximum(d, e**2) + 0.2 * c


def reaction(*x):
    heat = 1 + x[0] + 0.5 * x[1] * x[2]
    return np.exp(18 - 24 / heat + 2 * x[3] - x[4]) * (0.1 + x[5]) ** 2 / (1 + sum(x[6:]))


def switch(a, b):
    return np.where(b > 0.5 + 0.25 * np.sin(5 * a), 2 - 3 * a * b, a - 2 * b - 0.1)


def queue(a, b, c, d):
    spare = 0.6 + b + 0.5 * c * d - 1.3 * a - 0.2 * d
    return np.where(spare > 0, -(1 + c) / spare, -np.inf)


def design(a, b, c, d, e, f):
    outputs = [1.4 - a * b - c**2 - 0.5 * f, np.exp(3 * d - 2 * a + e), np.sin(3 * e + b) + f]
    return np.where(c + d > 1.65, np.nan, outputs)


TUNED = {
    "valleys": Simulator("smooth", 2, valleys, 25),
    "bumps": Simulator("smooth", 4, bumps, 0.5),
    "borehole": Simulator("smooth", 8, borehole, 90),
    "few matter": Simulator("smooth", 20, few_matter, 2.8),
    "deflection": Simulator("orders of magnitude", 5, deflection, 200),
    "weakest link": Simulator("kinks", 3, weakest),
    "vessel": Simulator("two outputs", 4, vessel, (0, 300)),
    "regimes": Simulator("jump", 3, regimes),
    "yield": Simulator("noise", 4, yields, 0.5, noise=0.1),
    "collapse": Simulator("infinite values", 3, collapse),
    "diverges": Simulator("failed calls", 4, diverges),
    "scrambled": Simulator("misleading sizes", 3, scrambled),
}
SET_ASIDE = {
    "piston": Simulator("smooth", 7, piston, 0.5),
    "reaction": Simulator("orders of magnitude", 12, reaction, 10),
    "tolerances": Simulator("kinks", 5, tolerances),
    "switch": Simulator("jump, noise", 2, switch, noise=0.05),
    "queue": Simulator("infinite values", 4, queue, -3),
    "design": Simulator("three outputs, failed calls", 6, design, (0, 1.5, 0.4)),
}
