"""The paper's training loop, with every restart of every network in a lane of its own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from selsamp.learners.backprop.lanes import (
    WIDTH,
    aligned_zeros,
    any_below,
    compiled,
    inlined,
    maximum,
    pointer,
    scratch,
    splat,
)
from selsamp.learners.backprop.network import count_weights, forward, step

# Compiled code cannot be interrupted, so one call visits at most about this many weights.
_WORK_PER_CALL = 320_000_000


@dataclass(frozen=True)
class Rule:
    """The constants of the training rule. With `gamma = 0` it is plain backpropagation."""

    eta: float
    theta: float
    gamma: float = 0.0
    absolute: bool = False


class Trained(NamedTuple):
    """For each network: its best restart's weights, its epochs, and whether it fitted."""

    weights: np.ndarray
    epochs: np.ndarray
    fitted: np.ndarray
    updates: int


@inlined
def _present(sizes: Any, a: Any, X: Any, row: int) -> None:
    for i in range(sizes[0]):
        a[i] = splat(X[row, i])


@cache
def _epochs_for(sizes: tuple[int, ...]) -> Callable[..., int]:
    n_units = sum(sizes)

    def epochs(
        weights: Any, rates: Any, sides: Any, worst: Any, data: Any, picks: Any, rule: Any
    ) -> int:
        """Run one epoch for each row of `picks`, or until some lane fits; return how many."""
        X, t, background, order = data
        theta, gamma, absolute = rule
        a, d = scratch(n_units), scratch(n_units)
        for epoch in range(len(picks)):
            some_fit = False
            for block in range(len(weights)):
                w, eta, side = pointer(weights[block]), pointer(rates)[block], pointer(sides)[block]
                if not any_below(0.0 - eta, 0.0):  # every lane is at rest
                    continue
                for row in range(len(X)):
                    _present(sizes, a, X, row)
                    miss = step(sizes, w, a, d, t[row], eta, None)
                    if gamma > 0:
                        delta = maximum(miss, 0.0 - miss) if absolute else miss * miss
                        _present(sizes, a, background, picks[epoch, row])
                        step(sizes, w, a, d, side, gamma * delta * eta, None)

                # The stopping test ends once every lane has failed it. Lanes at rest start as
                # failed, and the example that settled it moves up the order for next time.
                largest = pointer(worst)[block]
                for place in range(len(X)):
                    row = order[place]
                    _present(sizes, a, X, row)
                    miss = t[row] - forward(sizes, w, a)
                    largest = maximum(largest, miss * miss)
                    if not any_below(largest, theta):
                        order[place], order[place // 2] = order[place // 2], row
                        break
                else:
                    pointer(worst)[block], some_fit = largest, True
            if some_fit:
                return epoch + 1
        return len(picks)

    return compiled(epochs, sizes)


@cache
def _outputs_for(sizes: tuple[int, ...]) -> Callable[..., None]:
    n_units = sum(sizes)

    def outputs(weights: Any, X: Any, batch: Any, out: Any) -> None:
        """Here the lanes hold one network and a different point each."""
        a = scratch(n_units)
        for block in range(len(out)):
            for lane in range(min(WIDTH, len(X) - block * WIDTH)):
                for i in range(sizes[0]):
                    batch[i, lane] = X[block * WIDTH + lane, i]
            for i in range(sizes[0]):
                a[i] = pointer(batch)[i]
            pointer(out)[block] = forward(sizes, pointer(weights), a)

    return compiled(outputs, sizes)


def outputs(sizes: tuple[int, ...], weights: np.ndarray, X: np.ndarray) -> np.ndarray:
    """The outputs, shape (n, networks), of the networks whose weights are the rows of `weights`."""
    X = np.ascontiguousarray(X, np.float32)
    lanes, batch = aligned_zeros(count_weights(sizes)), aligned_zeros(sizes[0])
    out = aligned_zeros(len(weights), -(-len(X) // WIDTH))
    for network, result in zip(weights, out, strict=True):
        lanes[:] = network[:, None]
        _outputs_for(sizes)(lanes, X, batch, result)
    return out.reshape(len(weights), -1)[:, : len(X)].T


def train(
    sizes: tuple[int, ...],
    starts: np.ndarray,
    X: np.ndarray,
    t: np.ndarray,
    background: np.ndarray,
    rule: Rule,
    max_epochs: int,
    rng: np.random.Generator,
) -> Trained:
    """Train from `starts`, shape (networks, restarts, weights), until each network has one fit.

    Network 0 takes background points as negative, and network 1 as positive. A network none of
    whose restarts fits within `max_epochs` keeps the weights with the least squared error at any
    pause in training, since the last step alone can throw a good network far off.
    """
    networks, restarts, n_weights = starts.shape
    blocks = -(-networks * restarts // WIDTH)
    block, lane = np.divmod(np.arange(networks * restarts).reshape(networks, restarts), WIDTH)
    weights = aligned_zeros(blocks, n_weights)
    rates, sides, worst = (aligned_zeros(blocks) for _ in range(3))
    weights[block, :, lane] = starts
    rates[block, lane] = rule.eta
    sides[block, lane] = np.arange(networks)[:, None]

    X, t, background = (np.array(part, np.float32, order="C") for part in (X, t, background))
    data = (X, t, background, np.arange(len(X)))
    constants = (np.float32(rule.theta), np.float32(rule.gamma), rule.absolute)
    longest = max(1, _WORK_PER_CALL // (len(X) * n_weights * max(networks * restarts, 16)))
    epochs, fitted = np.zeros(networks, int), np.zeros(networks, bool)
    kept, least = np.zeros((networks, n_weights), np.float32), np.full(networks, np.inf)
    while not fitted.all() and (done := int(epochs.max())) < max_epochs:
        count = min(longest, 50 + done, max_epochs - done)
        picks = rng.integers(len(background), size=(count, len(X) if rule.gamma else 0), dtype="u4")
        worst[:] = np.where(rates > 0, -1.0, np.inf)
        epochs[~fitted] += _epochs_for(sizes)(weights, rates, sides, worst, data, picks, constants)
        for network in np.flatnonzero(~fitted):
            own = block[network], lane[network]
            current = weights[own[0], :, own[1]]
            largest = np.where(worst[own] < 0, np.inf, worst[own])
            if largest.min() < constants[0]:
                kept[network], fitted[network], rates[own] = current[largest.argmin()], True, 0.0
                continue
            errors = np.square(outputs(sizes, current, X) - t[:, None]).sum(axis=0)
            if errors.min() < least[network]:
                kept[network], least[network] = current[errors.argmin()], errors.min()

    updates = int(epochs.sum()) * restarts * len(X) * (2 if rule.gamma else 1)
    return Trained(kept, epochs, fitted, updates)
