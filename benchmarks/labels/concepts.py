"""Noise-free concepts for the label benchmark, each a rule on the unit cube.

`REPORTED` and `SET_ASIDE` were fixed before the committee was designed, and are never pruned.
The design was chosen on `TUNING`, which is never reported.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from selsamp.concepts.base import Concept
from selsamp.concepts.power import PowerSystem
from selsamp.concepts.threshold import Threshold
from selsamp.concepts.triangles import Triangles


class Rule(NamedTuple):
    """Labels for points of the unit cube in so many dimensions."""

    dimensions: int
    label: Callable[[np.ndarray], np.ndarray]


def _on_cube(concept: Concept) -> Rule:
    low, high = concept.domain.low, concept.domain.high
    return Rule(len(low), lambda X: concept(low + X * (high - low)))


def _directions(count: int, dimensions: int, seed: int) -> np.ndarray:
    """Fixed unit vectors, one a column."""
    vectors = np.random.default_rng(seed).normal(size=(dimensions, count))
    return vectors / norm(vectors, axis=0)


def _balls(X: np.ndarray, *balls: tuple[list[float], float]) -> np.ndarray:
    return np.any([norm(X - centre, axis=1) < radius for centre, radius in balls], axis=0)


def _box(X: np.ndarray, low: list[float], high: list[float]) -> np.ndarray:
    used = X[:, : len(low)]
    return np.all((used > low) & (used < high), axis=1)


def _polytope(X: np.ndarray, faces: int, reach: float, seed: int) -> np.ndarray:
    return np.all((X - 0.5) @ _directions(faces, X.shape[1], seed) < reach, axis=1)


def _friedman(X: np.ndarray) -> np.ndarray:
    a, b, c, d, e = X[:, :5].T
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e > 15


def _ishigami(X: np.ndarray) -> np.ndarray:
    a, b, c = (np.pi * (2 * X - 1)).T
    return np.sin(a) + 7 * np.sin(b) ** 2 + 0.1 * c**4 * np.sin(a) > 5


def _beam(X: np.ndarray) -> np.ndarray:
    """A cantilever is safe if neither its stress nor its deflection is too large."""
    width, depth, length, load, stiffness, strength = (1 + X).T
    stress = load * length / (width * depth**2)
    deflection = load * length**3 / (stiffness * width * depth**3)
    return (stress < 0.5 * strength) & (deflection < 0.8)


def _himmelblau(X: np.ndarray) -> np.ndarray:
    a, b = (10 * X - 5).T
    return (a**2 + b - 11) ** 2 + (a + b**2 - 7) ** 2 < 50


def _teacher(X: np.ndarray) -> np.ndarray:
    hidden = np.tanh(4 * (X - 0.5) @ _directions(4, X.shape[1], 11) + [0.5, -0.5, 0.2, -0.8])
    return hidden @ [1.0, -1.0, 0.8, 0.7] > 0.5


REPORTED = {
    "triangles": _on_cube(Triangles()),
    "power grid": _on_cube(PowerSystem()),
    "threshold": _on_cube(Threshold()),
    "three discs": Rule(
        2, lambda X: _balls(X, ([0.25, 0.3], 0.18), ([0.72, 0.7], 0.15), ([0.8, 0.2], 0.09))
    ),
    "wave": Rule(2, lambda X: X[:, 1] > 0.5 + 0.25 * np.sin(3 * np.pi * X[:, 0])),
    "box": Rule(4, lambda X: _box(X, [0.1, 0.2, 0.15, 0.05], [0.8, 0.95, 0.85, 0.7])),
    "ball": Rule(5, lambda X: _balls(X, ([0.45, 0.5, 0.55, 0.5, 0.4], 0.58))),
    "Friedman's surface": Rule(10, _friedman),
    "tilted plane": Rule(12, lambda X: (X - 0.5) @ _directions(1, 12, 1)[:, 0] > 0.12),
}
SET_ASIDE = {
    "ring": Rule(2, lambda X: np.abs(norm(X - [0.48, 0.53], axis=1) - 0.3) < 0.08),
    "Ishigami's surface": Rule(3, _ishigami),
    "cantilever": Rule(6, _beam),
    "polytope": Rule(8, lambda X: _polytope(X, 3, 0.15, 2)),
}
TUNING = {
    "Himmelblau's valleys": Rule(2, _himmelblau),
    "two boxes": Rule(
        2, lambda X: _box(X, [0.1, 0.15], [0.45, 0.5]) | _box(X, [0.6, 0.55], [0.85, 0.9])
    ),
    "chequers": Rule(2, lambda X: (3 * X).astype(int).sum(axis=1) % 2),
    "spiral": Rule(
        2, lambda X: np.sin(np.arctan2(*(X - 0.5).T) + 11 * norm(X - 0.5, axis=1)) > 0.2
    ),
    "two balls": Rule(3, lambda X: _balls(X, ([0.3, 0.3, 0.35], 0.3), ([0.75, 0.75, 0.7], 0.22))),
    "three cells": Rule(4, lambda X: ((X - 0.5) @ _directions(3, 4, 3)).argmax(axis=1)),
    "wedge": Rule(5, lambda X: _polytope(X, 4, 0.2, 4)),
    "saddle": Rule(6, lambda X: ((X - 0.5) @ _directions(2, 6, 5)).prod(axis=1) > 0.01),
    "network": Rule(7, _teacher),
    "ellipsoid": Rule(8, lambda X: norm((X - 0.45) * np.linspace(0.5, 1.5, 8), axis=1) < 0.8),
    "corner": Rule(10, lambda X: _box(X, [0.3, 0.0, 0.2], [1.0, 0.65, 0.85])),
    "ripple": Rule(15, lambda X: X[:, 0] + 0.3 * np.sin(5 * X[:, 1]) + X[:, 2] * X[:, 3] > 0.85),
    "islet": Rule(2, lambda X: (X.sum(axis=1) < 0.7) | _balls(X, ([0.75, 0.65], 0.07))),
    "lens": Rule(
        4, lambda X: (X[:, 0] * X[:, 1] < 0.35) & (np.sin(2 * X[:, 2]) + X[:, 3] ** 2 > 0.8)
    ),
    "parity": Rule(5, lambda X: (X[:, :3] > [0.5, 0.45, 0.55]).sum(axis=1) % 2),
    "plane": Rule(20, lambda X: (X - 0.5) @ _directions(1, 20, 6)[:, 0] > -0.05),
}
