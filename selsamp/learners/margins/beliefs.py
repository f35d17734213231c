"""Beliefs about one output, and the ways in which they combine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from scipy.special import ndtr

from selsamp.learners.committee.panel import NEGLIGIBLE

Level = float | np.ndarray
Chance = Callable[[Level], np.ndarray]
"""For some points, the probability that the margin at each is no more than a level."""


class Belief:
    """A distribution for the margin, which is the output less its threshold, at any point."""

    def at(self, X: np.ndarray) -> Chance:
        """The distribution functions at the rows of `X`."""
        raise NotImplementedError

    def sources(self) -> list[tuple[float, "Belief"]]:
        """The fitted models that this belief rests on, each with its weight."""
        return [(1.0, self)]

    def doubt(self, X: np.ndarray) -> np.ndarray:
        """The chance of being wrong about the sign."""
        below = self.at(X)(0.0)
        return np.minimum(below, 1 - below)

    def bound(self, X: np.ndarray, levels: np.ndarray, above: np.ndarray) -> None:
        """Take in, if it can, that the margin at each row is `above` its level, or is not."""


def either(chances: Sequence[np.ndarray]) -> np.ndarray:
    """The chance that some of several independent events happen."""
    return reduce(lambda a, b: a + b - a * b, chances)


@dataclass
class Constant(Belief):
    """One value everywhere, unless, with the chance `unsure`, it could be anything."""

    margin: float
    unsure: float = 0.0

    def at(self, X: np.ndarray) -> Chance:
        sure = np.full(len(X), 1 - self.unsure)
        return lambda level: sure * (self.margin <= level) + self.unsure / 2

    def sources(self) -> list[tuple[float, Belief]]:
        return []


@dataclass
class Normal(Belief):
    """A fitted regressor's prediction of the output, with its standard deviation."""

    regressor: Any
    threshold: float

    def at(self, X: np.ndarray) -> Chance:
        mean, deviation = map(np.ravel, self.regressor.predict(X, return_std=True))
        return lambda level: ndtr((self.threshold + level - mean) / (deviation + 1e-150))


@dataclass
class Blend(Belief):
    """One of the members is right, each with the chance in `weights`."""

    members: Sequence[Belief]
    weights: np.ndarray

    @classmethod
    def of(cls, members: Sequence[Belief], weights: np.ndarray) -> "Blend":
        """A blend of those members whose weight is worth the cost of consulting them."""
        kept = np.flatnonzero(weights > NEGLIGIBLE * weights.sum())
        return cls([members[k] for k in kept.tolist()], weights[kept] / weights[kept].sum())

    def bound(self, X: np.ndarray, levels: np.ndarray, above: np.ndarray) -> None:
        for member in self.members:
            member.bound(X, levels, above)

    def at(self, X: np.ndarray) -> Chance:
        chances = [member.at(X) for member in self.members]
        return lambda level: self.weights @ [chance(level) for chance in chances]

    def sources(self) -> list[tuple[float, Belief]]:
        pairs = zip(self.weights, self.members, strict=True)
        return [(a * b, source) for a, member in pairs for b, source in member.sources()]


@dataclass
class Extreme(Belief):
    """The lowest of several pieces, or else the highest: a function with kinks."""

    pieces: Sequence[Belief]
    lowest: bool

    def at(self, X: np.ndarray) -> Chance:
        chances = [piece.at(X) for piece in self.pieces]
        if self.lowest:
            return lambda level: either([chance(level) for chance in chances])
        return lambda level: np.prod([chance(level) for chance in chances], axis=0)

    def sources(self) -> list[tuple[float, Belief]]:
        return [source for piece in self.pieces for source in piece.sources()]


@dataclass
class Gated(Belief):
    """A fitted classifier says which piece holds where: a function with jumps."""

    pieces: Sequence[Belief]
    gate: Any

    def at(self, X: np.ndarray) -> Chance:
        chances, shares = [piece.at(X) for piece in self.pieces], self.gate.predict_proba(X).T
        return lambda level: (shares * [chance(level) for chance in chances]).sum(axis=0)

    def sources(self) -> list[tuple[float, Belief]]:
        return [(1.0, self), *(source for piece in self.pieces for source in piece.sources())]

    def doubt(self, X: np.ndarray) -> np.ndarray:
        """The chance of being wrong about the sign through the gate alone."""
        below = np.array([piece.at(X)(0.0) > 0.5 for piece in self.pieces])
        share = (self.gate.predict_proba(X).T * below).sum(axis=0)
        return np.minimum(share, 1 - share).clip(0)


@dataclass
class Side(Belief):
    """Another belief, given that the margin is `above` the threshold, or that it is not."""

    belief: Belief
    above: bool

    def at(self, X: np.ndarray) -> Chance:
        chance = self.belief.at(X)
        below = chance(0.0).clip(1e-12, 1 - 1e-12)
        if self.above:
            return lambda level: (level > 0) * ((chance(level) - below) / (1 - below)).clip(0, 1)
        return lambda level: np.where(level >= 0, 1, (chance(level) / below).clip(0, 1))

    def sources(self) -> list[tuple[float, Belief]]:
        return []  # its sign is certain
