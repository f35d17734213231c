"""Kriging by scikit-learn: two kernels and two rules, set up as a practitioner would.

Each output has its own process, with a length for each input and a noise level, refitted every
round from both its last settings and fresh ones. Infinite values are clipped to the finite range,
candidates nearest to a failed call are dropped, and a batch believes its own predictions.
"""

import warnings
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular
from scipy.spatial.distance import cdist
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel

from benchmarks.cache import cached
from benchmarks.margins.functions import BATCH, BUDGET, SEEDS, Simulator

CANDIDATES = 10_000
KERNELS = {"Gaussian": RBF, "Matern": partial(Matern, nu=2.5)}
RULES = {
    "U": lambda mean, sd: -abs(mean) / sd,
    "straddle": lambda mean, sd: 1.96 * sd - abs(mean),
}
CACHE = Path(__file__).with_name("cache") / "kriging.csv"


class Kriging:
    """One output's process, on the output's standardised scale."""

    def __init__(self, kernel: str, inputs: int):
        shape = KERNELS[kernel](np.full(inputs, 0.5 * inputs**0.5), (0.03, 300))
        self.starts = [ConstantKernel(1, (1e-2, 1e4)) * shape + WhiteKernel(1e-3, (1e-8, 1))]

    def fit(self, X: np.ndarray, margin: np.ndarray) -> None:
        finite = margin[np.isfinite(margin)]
        margin = np.nan_to_num(
            margin, neginf=min(finite.min(), -finite.std()), posinf=max(finite.max(), finite.std())
        )
        margin = margin / margin.std()
        self.centre = margin.mean()
        with warnings.catch_warnings(action="ignore"):  # settings at their bounds
            fits = [GaussianProcessRegressor(k).fit(X, margin - self.centre) for k in self.starts]
        self.process = max(fits, key=lambda fit: fit.log_marginal_likelihood_value_)
        self.starts = [self.starts[0], self.process.kernel_]

    def mean(self, X: np.ndarray) -> np.ndarray:
        return self.process.predict(X) + self.centre

    def offer(self, points: np.ndarray) -> None:
        process, self.points = self.process, points
        cross = process.kernel_.k1(process.X_train_, points)
        self.means = process.alpha_ @ cross + self.centre
        self.explained = solve_triangular(process.L_, cross, lower=True, check_finite=False)
        self.variance = process.kernel_.k1.diag(points) - (self.explained**2).sum(axis=0)

    def believe(self, pick: int) -> None:
        kernel = self.process.kernel_
        row = kernel.k1(self.points[[pick]], self.points)[0]
        row -= self.explained[:, pick] @ self.explained
        row /= np.sqrt(max(self.variance[pick], 0) + kernel.k2.noise_level)
        self.explained, self.variance = np.vstack([self.explained, row]), self.variance - row**2


def choose(models: list[Kriging], points: np.ndarray, rule: str) -> np.ndarray:
    """A batch of `points`, each judged by the output that is likeliest to be below its limit."""
    picks: list[int] = []
    for model in models:
        model.offer(points)
    for _ in range(BATCH):
        mean = np.array([model.means for model in models])
        sd = np.sqrt(np.array([model.variance for model in models]).clip(1e-14))
        worst = (mean / sd).argmin(axis=0), np.arange(len(points))
        scores = RULES[rule](mean[worst], sd[worst])
        scores[picks] = -np.inf
        picks.append(int(scores.argmax()))
        for model in models:
            model.believe(picks[-1])
    return points[picks]


def final_error(simulator: Simulator, kernel: str, rule: str, seed: int) -> dict[str, float]:
    """Spend the budget with one set-up."""
    noise, rng = np.random.default_rng(seed), np.random.default_rng([seed, 1])
    X = simulator.first(seed)
    Y = simulator(X, noise) - simulator.threshold
    models = [Kriging(kernel, simulator.inputs) for _ in Y.T]
    while True:
        answered = ~np.isnan(Y).any(axis=1)
        for model, margin in zip(models, Y[answered].T, strict=True):
            model.fit(X[answered], margin)
        if len(X) >= BUDGET:
            error = simulator.error(lambda T: np.all([m.mean(T) > 0 for m in models], axis=0))
            return {"error": round(error, 7)}
        points = rng.random((CANDIDATES, simulator.inputs))
        if not answered.all():
            points = points[answered[cdist(points, X).argmin(axis=1)]]
        batch = choose(models, points, rule)
        X, Y = np.vstack([X, batch]), np.vstack([Y, simulator(batch, noise) - simulator.threshold])


def errors(name: str, simulator: Simulator) -> pd.DataFrame:
    """Final errors, a row a seed and a column a set-up."""
    rows = [
        cached(
            CACHE,
            {"function": name, "setup": f"{kernel}, {rule}", "seed": seed},
            partial(final_error, simulator, kernel, rule, seed),
        )
        for kernel, rule, seed in product(KERNELS, RULES, SEEDS)
    ]
    return pd.DataFrame(rows).pivot(index="seed", columns="setup", values="error")
