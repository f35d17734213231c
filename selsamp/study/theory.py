"""CAL, its disagreement coefficient, and query by committee, on classes that we can solve."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from selsamp.concepts.rectangle import Rectangle
from selsamp.learners.version_space import ExactRectangle, ExactThreshold


@dataclass(frozen=True)
class Thresholds:
    """Thresholds on the unit line, and a target at a half."""

    parameters = 1

    def sample(self, n: int, rng: np.random.Generator) -> np.ndarray:
        """Unlabelled points."""
        return rng.random((n, 1))

    def label(self, X: np.ndarray) -> np.ndarray:
        """The target's labels."""
        return X[:, 0] > 0.5

    def in_doubt(self, X: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Which `points` lie in the region of uncertainty, once `X` is labelled."""
        return ExactThreshold().fit(X, self.label(X)).in_doubt(points)

    def flip_cost(self, points: np.ndarray) -> np.ndarray:
        """The least error of any concept that labels each point otherwise than the target."""
        return np.abs(points[:, 0] - 0.5)


@dataclass(frozen=True)
class Rectangles:
    """Rectangles in the unit cube, or intervals on a line, and a centred target of that volume."""

    dimensions: int
    volume: float

    @property
    def parameters(self) -> int:
        """The numbers that describe a concept."""
        return 2 * self.dimensions

    def sample(self, n: int, rng: np.random.Generator) -> np.ndarray:
        return rng.random((n, self.dimensions))

    def label(self, X: np.ndarray) -> np.ndarray:
        return Rectangle.cube(self.dimensions, self.volume)(X)

    def in_doubt(self, X: np.ndarray, points: np.ndarray) -> np.ndarray:
        return ExactRectangle().fit(X, self.label(X)).in_doubt(points)

    def flip_cost(self, points: np.ndarray) -> np.ndarray:
        """Inside, move a face past the point. Outside, stretch to it, or be a speck there."""
        side = self.volume ** (1 / self.dimensions)
        beyond = np.abs(points - 0.5) - side / 2
        stretch = (side + beyond.clip(min=0)).prod(axis=1) - self.volume
        shrink = -beyond.max(axis=1) * self.volume / side
        return np.where(shrink > 0, shrink, np.minimum(stretch, self.volume))


@dataclass(frozen=True)
class Halfspaces:
    """Halfspaces through the origin, under normal inputs. The target is the sign of the first."""

    parameters: int

    def sample(self, n: int, rng: np.random.Generator) -> np.ndarray:
        return rng.normal(size=(n, self.parameters))

    def label(self, X: np.ndarray) -> np.ndarray:
        return X[:, 0] > 0

    def in_doubt(self, X: np.ndarray, points: np.ndarray) -> np.ndarray:
        """A point is settled if it is in the cone of the examples, all made positive."""
        cone = (X * np.sign(X[:, :1])).T
        return np.array([nnls(cone, x * np.sign(x[0]))[1] > 1e-9 for x in points], dtype=bool)

    def flip_cost(self, points: np.ndarray) -> np.ndarray:
        """Turning the target by an angle makes it err on that angle over pi."""
        return np.arcsin(np.abs(points[:, 0]) / np.linalg.norm(points, axis=1)) / np.pi


Problem = Thresholds | Rectangles | Halfspaces


def disagreement_coefficient(problem: Problem, least: float, rng: np.random.Generator) -> float:
    """The most, for r >= least, that concepts within r of the target dispute, divided by r."""
    costs = np.sort(problem.flip_cost(problem.sample(400_000, rng)))
    return float(np.max(np.arange(1, len(costs) + 1) / len(costs) / costs.clip(min=least)))


def cal(problem: Problem, stream: np.ndarray, budget: float = np.inf) -> list[int]:
    """The positions in the stream at which CAL buys a label: the first, then any in doubt."""
    bought, start = [0], 1
    while start < len(stream) and len(bought) < budget:
        block = stream[start : start + 1 + start // len(bought)]
        doubtful = np.flatnonzero(problem.in_doubt(stream[bought], block))[:1].tolist()
        bought += [start + each for each in doubtful]
        start = bought[-1] + 1 if doubtful else start + len(block)
    return bought


def random_halfspaces(X: np.ndarray, walkers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Unit normals drawn evenly from those that put every row of `X` on their positive side.

    Each walker, which must be such a normal, moves along random great circles to a random place on
    the arc that is allowed.
    """
    for _ in range(40):
        heading = rng.normal(size=walkers.shape)
        heading -= walkers * (heading * walkers).sum(axis=1, keepdims=True)
        heading /= np.linalg.norm(heading, axis=1, keepdims=True)
        best = np.arctan2(heading @ X.T, walkers @ X.T)  # each row allows a quarter turn round this
        turn = rng.uniform(best.max(axis=1) - np.pi / 2, best.min(axis=1) + np.pi / 2)[:, None]
        walkers = np.cos(turn) * walkers + np.sin(turn) * heading
    return walkers


def query_by_committee(problem: Halfspaces, budget: int, rng: np.random.Generator) -> np.ndarray:
    """The points bought by asking wherever two random consistent concepts differ."""
    X = problem.sample(1, rng)
    walkers = np.tile(X * np.sign(X[0, 0]) / np.linalg.norm(X), (32, 1))
    while len(X) < budget:
        walkers = random_halfspaces(X * np.sign(X[:, :1]), walkers, rng)
        points = problem.sample(2000, rng)
        a, b = ((points * walkers[k]).sum(axis=1) > 0 for k in rng.integers(32, size=(2, 2000)))
        for x in points[a != b][:1]:
            X = np.vstack([X, x])
            walkers = rng.choice(walkers[walkers @ x * x[0] > 0], 32)
    return X
