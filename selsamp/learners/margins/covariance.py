"""The committee's kernel terms, summed for regression, with their slopes in every setting."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from selsamp.learners.committee.kernels import Pairs, Term, additive, linear, rough, smooth, squares


def supple(pairs: Pairs, scale: Tensor) -> Tensor:
    """Matern's kernel of order 5/2, between the committee's smooth and rough ones."""
    distance = pairs.distance2(5 * scale).clamp_(1e-12, 1600).sqrt_()
    return (distance / 3).add_(1).mul_(distance).add_(1).mul_(distance.neg_().exp_())


def evaluate(
    term: Term, a: np.ndarray, b: np.ndarray, scale: float, relevance: np.ndarray | None = None
) -> np.ndarray:
    """One of the committee's terms, on arrays."""
    relevance = np.ones(a.shape[-1]) if relevance is None else relevance
    *pairs, scalar = map(torch.from_numpy, (a, b, relevance, np.array(scale)))
    return term(Pairs(*pairs), scalar).numpy()


#: Each stationary term, and the slope of its logarithm as a function of the squared distance.
TEXTURES: dict[str, tuple[Term, Callable[[np.ndarray], np.ndarray | float]]] = {
    "smooth": (smooth, lambda square: -1.0),
    "supple": (supple, lambda square: -2.5 / (3 + 5 * square / (1 + np.sqrt(5 * square)))),
    "rough": (rough, lambda square: -1.5 / (1 + np.sqrt(3 * square))),
}
CURVES = (linear, squares, additive)  # in one input at a time
WAVES = 1.5  # the scale of the last, which gives it about two waves across an input's range
TERMS = 6 + len(CURVES)  # how many settings do not belong to an input
SOFT = 0.02  # below this, a bent input's logarithm gives way to its mirror image


def curves_among(X: np.ndarray) -> np.ndarray:
    """The covariance of each curve in each input, shape (curves * d, n, n)."""
    columns = np.ascontiguousarray(X.T[..., None])
    return np.concatenate([evaluate(term, columns, columns, WAVES) for term in CURVES])


class Covariance:
    """A constant, a plane, products of inputs, a stationary term, curves in each input, and noise.

    All but the curves see each input bent towards its logarithm, and weighted by its relevance.
    `settings` holds logarithms for the terms, for each input's share of the curves and for its
    relevance; and then each input's bend.
    """

    NOISE = 5  # its place in the settings

    def __init__(self, texture: str, settings: np.ndarray):
        self.texture, self.term = texture, TEXTURES[texture][0]
        d = (len(settings) - TERMS) // 3
        weights = np.exp(settings[:-d])
        self.constant, self.plane, self.products, self.local, self.scale = weights[:5]
        self.noise = weights[5] + 1e-11
        self.relevance = weights[TERMS + d :] / d
        self.curves = np.outer(weights[6:TERMS], weights[TERMS : TERMS + d] * self.relevance)
        self.bends = np.where(abs(settings[-d:]) < 1e-4, 1e-4, settings[-d:])

    @staticmethod
    def prior(d: int, relevance: float, bend: float, plain: bool) -> np.ndarray:
        """The centre and width of each setting's normal prior, and its longest step.

        A `plain` covariance has only the constant, the stationary term and noise.
        """
        # The constant, plane, products, stationary term, its scale, the noise, and each curve.
        terms = [(0, 1), (0, 3), (-2, 4), (-1, 5), (0, 1.5), (-5, 6), (-1, 4), (-3, 4), (-3, 4)]
        if plain:
            off = (-30, 1)
            terms = [(0, 1), off, off, (1, 3), (0, 1.5), (-3, 6), off, off, off]
        inputs = [(0, relevance)] * (2 * d) + [(0, bend)] * d
        return np.vstack([np.transpose(terms + inputs), [2.5] * (TERMS + 2 * d) + [0.3] * d])

    def __call__(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        """The covariance between the rows of `A` and of `B`, without noise."""
        a, b = self._bent(A), self._bent(B)
        total = self._joint(a @ b.mT, evaluate(self.term, a, b, self.scale))
        for term, weights in zip(CURVES, self.curves, strict=True):
            total += evaluate(term, A, B, WAVES, weights)
        return total

    def variance(self, A: np.ndarray) -> np.ndarray:
        """Each row's covariance with itself."""
        own = self._joint((self._bent(A) ** 2).sum(axis=1), 1.0) + self.curves[-1].sum()
        for term, weights in zip(CURVES[:-1], self.curves, strict=False):
            own += evaluate(term, A[:, None], A[:, None], WAVES, weights).ravel()
        return own

    def among(self, X: np.ndarray, curves: np.ndarray) -> np.ndarray:
        """The covariance of the answers at `X`, noise included, given `curves_among(X)`."""
        a = self._bent(X)
        dot, local = a @ a.T, evaluate(self.term, a, a, self.scale)
        self._parts = a, dot, local
        total = self._joint(dot, local)
        total += (self.curves.ravel() @ curves.reshape(self.curves.size, -1)).reshape(dot.shape)
        total.flat[:: len(a) + 1] += self.noise
        return total

    def slopes(
        self, X: np.ndarray, curves: np.ndarray, inverse: np.ndarray, alpha: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For the last `among`'s slope dK in each setting: dK @ alpha, and trace(inverse @ dK)."""
        (a, dot, local), n, d = self._parts, *X.shape
        own = dot.diagonal()
        square = self.scale * (own + own[:, None] - 2 * dot).clip(0)
        by_square = self.local * local * TEXTURES[self.texture][1](square)
        whole = np.array([np.ones_like(dot), dot, dot**2, local, by_square * square])
        weights = np.array([self.constant, self.plane, self.products, self.local, 1])

        def both(stack: np.ndarray) -> np.ndarray:
            return np.column_stack([stack @ alpha, stack.reshape(len(stack), -1) @ inverse.ravel()])

        curves = both(curves).reshape(-1, d, n + 1) * self.curves[..., None]
        # A relevance or a bend moves one column of the bent inputs, along v.
        step = (self._bent(X, 1e-5) - self._bent(X, -1e-5)) / 2e-5
        v, a = np.hstack([a / 2, step]), np.hstack([a, a])
        G = 2 * self.scale * by_square
        M, column = self.plane + 2 * self.products * dot - G, alpha[:, None]
        moved = v * (M @ (a * column)) + a * (M @ (v * column))
        moved += a * v * (G @ column) + G @ (a * v * column)
        traces = 2 * ((v * ((inverse * M) @ a)).sum(axis=0) + (inverse * G).sum(axis=0) @ (a * v))
        columns = np.column_stack([moved.T, traces])
        columns[:d] += curves.sum(axis=0)
        rows = np.vstack(
            [
                both(whole) * weights[:, None],
                self.noise * np.append(alpha, inverse.trace()),
                curves.sum(axis=1),
                curves.sum(axis=0),
                columns,
            ]
        )
        return rows[:, :-1], rows[:, -1]

    def _joint(self, dot: np.ndarray, local: np.ndarray | float) -> np.ndarray:
        return (self.products * dot + self.plane) * dot + self.local * local + self.constant

    def _bent(self, X: np.ndarray, nudge: float = 0.0) -> np.ndarray:
        bends = self.bends + nudge
        logarithm = np.arcsinh((1 + bends * X) / SOFT) - np.arcsinh(1 / SOFT)
        return logarithm * (self.relevance**0.5 / bends)
