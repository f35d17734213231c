"""A simulator's inputs, each with its own range, distribution or choices."""

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr

from selsamp.domains.base import Taken
from selsamp.domains.distribution import Distribution
from selsamp.domains.inputs import USAGE, Choices, InputEncoder, Number, as_input, as_range
from selsamp.domains.points import Encoder, unnamed

TRIAL = 100_000
RAREST = 1 / 2000
"""A constraint must allow this share of the box, or drawing candidates would take too long."""


class Box(Distribution):
    """Independent inputs, each drawn from its own range, distribution or choices.

    ::

        Box({"load": (0, 50),                    # two numbers: a uniform range
             "k": stats.loguniform(1e-6, 1e-1),  # any frozen SciPy distribution
             "cells": range(1, 9),               # whole numbers
             "outage": ["none", "line 7"],       # choices: a set, or any list but two numbers
             "mesh": {16, 64}},
            where=lambda t: t["load"] * t["cells"] < 300)

    `Box([0, -1], [50, 1])` gives ranges called x0 and x1. A range whose ends are equal holds its
    column constant. `where` takes a DataFrame of points and says which rows are allowed. Ids count
    up from 0.
    """

    def __init__(
        self,
        low: Mapping[Any, Any] | ArrayLike,
        high: ArrayLike | None = None,
        *,
        where: Callable[[pd.DataFrame], Any] | None = None,
    ) -> None:
        self._specs = dict(low) if isinstance(low, Mapping) else _ranges(low, high)
        if not self._specs or isinstance(low, Mapping) != (high is None):
            raise ValueError(USAGE)
        ends = [as_range(name, spec) for name, spec in self._specs.items()]
        if all(ends):
            self.low, self.high = np.array(ends).T.copy()
            self.encoder = Encoder(dict.fromkeys(self._specs, np.dtype(float)))
        else:
            self.encoder = InputEncoder(self.inputs)
        self.where, self._share = where, 1.0
        if where is not None:
            allowed = self.allowed(self._unconstrained(TRIAL, np.random.default_rng(0)))
            self._share = allowed.mean()
            if self._share < RAREST:
                raise ValueError(
                    f"`where` allows {allowed.sum()} of {TRIAL:,} random points, and must allow "
                    f"{RAREST * TRIAL:.0f}. Narrow the ranges, work out one input from the others "
                    "in the oracle, or draw allowed points yourself with Distribution."
                )

    @cached_property
    def inputs(self) -> dict[Hashable, Number | Choices]:
        """Each input by name."""
        return {name: as_input(name, spec) for name, spec in self._specs.items()}

    def background(self, n: int, rng: np.random.Generator) -> np.ndarray:
        if self.where is None:
            return self._unconstrained(n, rng)
        kept: list[np.ndarray] = []
        while not kept or sum(map(len, kept)) < n:
            points = self._unconstrained(min(int(1.2 * n / self._share) + 10, TRIAL), rng)
            kept.append(points[self.allowed(points)])
        return np.vstack(kept)[:n]

    def from_normal(self, Z: np.ndarray) -> np.ndarray:
        """Features from standard normal coordinates, shape (n, columns), whatever `where` says."""
        if self.encoder.keeps_units:
            return self.low + (self.high - self.low) * ndtr(Z)
        return np.hstack([each.from_normal(z) for each, z in zip(self.inputs.values(), Z.T)])  # noqa: B905

    def allowed(self, features: np.ndarray) -> np.ndarray:
        """Which points meet the constraint."""
        if self.where is None or not len(features):
            return np.ones(len(features), dtype=bool)
        usage = (
            "`where` must take a DataFrame of points and give True or False for each row, as "
            'lambda t: (t["a"] < t["b"]) & (t["c"] > 0) does.'
        )
        try:
            mask = np.asarray(self.where(self.decode(features)))
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{usage} It raised {error!r}.") from error
        if mask.shape != (len(features),) or mask.dtype != bool:
            raise ValueError(usage)
        return mask

    def usable(self, features: np.ndarray, taken: Taken) -> np.ndarray:
        features = features[self.allowed(features)]
        if not self._repeats:
            return features
        seen = {point.tobytes() for point in taken.features}
        fresh = {key: point for point in features if (key := point.tobytes()) not in seen}
        return np.reshape(list(fresh.values()), (-1, self.width))

    def _unconstrained(self, n: int, rng: np.random.Generator) -> np.ndarray:
        if not self.encoder.keeps_units:
            return np.hstack([each.draw(n, rng) for each in self.inputs.values()])
        points = rng.random((n, len(self.low)))
        points *= self.high - self.low
        points += self.low
        return points

    def describe(self) -> dict[str, Any]:
        if self.encoder.keeps_units:
            return super().describe() | {"low": self.low.tolist(), "high": self.high.tolist()}
        inputs = {f"input {name!s}": each.describe() for name, each in self.inputs.items()}
        return super().describe() | inputs

    def __repr__(self) -> str:
        return f"Box({self._specs}{', where=...' * bool(self.where)})"


def _ranges(low: Any, high: Any) -> dict[Hashable, Any]:
    try:
        lows, highs = np.array(np.broadcast_arrays(np.atleast_1d(low), high), dtype=float).tolist()
    except (TypeError, ValueError) as error:
        raise ValueError(USAGE) from error
    return dict(zip(unnamed(len(lows)), zip(lows, highs, strict=True), strict=True))
