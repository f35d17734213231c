"""The paper's rule in other libraries, each giving its seconds for one update of one network."""

import warnings
from itertools import cycle, pairwise

import jax
import jax.numpy as jnp
import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from benchmarks.timing import fastest
from selsamp.learners.rule import train_by_the_paper

ETA, GAMMA = 0.5, 0.75


def _step(layers, x, target, rate):
    """Backpropagation by hand, which XLA compiles to faster code than it does `jax.grad`."""
    activities = [x]
    for weights, bias in layers:
        activities.append(jax.nn.sigmoid((weights * activities[-1]).sum(axis=1) + bias))
    miss = target - activities[-1]
    signal, moved = rate * miss * activities[-1] * (1 - activities[-1]), []
    for (weights, bias), a in zip(layers[::-1], activities[-2::-1], strict=True):
        moved.insert(0, (weights + signal[:, None] * a, bias + signal))
        signal = (weights * signal[:, None]).sum(axis=0) * a * (1 - a)
    return moved, miss[0] ** 2


def _example(layers, side, x, target, background):
    layers, delta = _step(layers, x, target, ETA)
    return _step(layers, background, side, GAMMA * delta * ETA)[0]


def with_jax(sizes, X, y, networks, axis):
    """jit, scan over examples, and vmap over networks along the first or the last axis."""
    rng = np.random.default_rng(0)

    def uniform(*shape):
        return jnp.moveaxis(jnp.array(rng.uniform(-0.5, 0.5, (networks, *shape))), 0, axis)

    layers = [(uniform(units, n), uniform(units)) for n, units in pairwise(sizes)]
    sides = jnp.arange(networks) % 2.0
    each = jax.vmap(_example, (axis, 0, None, None, None), axis)
    steps = int(np.clip(1e7 / (networks * np.dot(sizes[1:], sizes[:-1])), 20, 3000))
    rows = np.arange(steps) % len(X)
    data = jnp.array(X[rows]), jnp.array(y[rows] * 1.0), jnp.array(rng.permutation(X[rows]))

    @jax.jit
    def train(layers, data):
        return jax.lax.scan(lambda now, row: (each(now, sides, *row), None), layers, data)[0]

    return fastest(lambda: jax.block_until_ready(train(layers, data))) / (2 * steps * networks)


def with_torch(sizes, X, y):
    """The book's own twenty lines."""
    pairs = [(torch.nn.Linear(*shape), torch.nn.Sigmoid()) for shape in pairwise(sizes)]
    net = torch.nn.Sequential(*(module for pair in pairs for module in pair))
    X, y = torch.tensor(X, dtype=torch.float32), torch.tensor(y, dtype=torch.float32)
    return fastest(lambda: train_by_the_paper(net, X, y, cycle(X), 0, max_epochs=1)) / (2 * len(X))


def with_sklearn(sizes, X, y):
    """Plain example-by-example steps, since MLPClassifier has no background step."""
    options = dict(solver="sgd", batch_size=1, momentum=0, alpha=0, shuffle=False, max_iter=3)
    net = MLPClassifier(sizes[1:-1], "logistic", random_state=0, **options)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return fastest(lambda: net.fit(X, y)) / (3 * len(X))
