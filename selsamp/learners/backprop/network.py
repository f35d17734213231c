"""Backpropagation through a sigmoid network with one output, in `Lanes`.

`sizes` is the tuple of layer widths, inputs first. Callers close over it, so that the compiler
sees every loop's length. The weights `w` lie unit after unit, each unit's bias after its weights.
The activities `a` and the error signals `d` lie layer after layer, inputs first.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from numba.extending import overload

from selsamp.learners.backprop.lanes import INLINED, inlined, sigmoid, splat


def count_weights(sizes: tuple[int, ...]) -> int:
    """The number of weights and biases."""
    return sum((inputs + 1) * units for inputs, units in pairwise(sizes))


def _by_layer(body: Callable[..., None]) -> Callable[..., None]:
    """Compile a function that calls itself on `sizes[1:]`, and end that recursion at the output."""

    def choose(sizes: Any, *_: Any) -> Callable[..., None]:
        return body if len(sizes) > 1 else lambda *_: None

    overload(body, jit_options=INLINED, strict=False)(choose)
    return body


@inlined
def _net_input(w: Any, k: int, a: Any, first: int, n: int) -> Any:
    """The bias plus the weighted inputs, as two sums so that neither waits for the other."""
    even, odd = w[k + n], w[k + n - 1] * a[first + n - 1]
    for i in range(0, n - 2, 2):
        even += w[k + i] * a[first + i]
        odd += w[k + i + 1] * a[first + i + 1]
    if n % 2 == 0:
        even += w[k + n - 2] * a[first + n - 2]
    return even + odd


@_by_layer
def _forward(sizes: Any, w: Any, a: Any, k: int, first: int) -> None:
    n, units = sizes[0], sizes[1]
    for j in range(units):
        a[first + n + j] = sigmoid(_net_input(w, k + j * (n + 1), a, first, n))
    _forward(sizes[1:], w, a, k + units * (n + 1), first + n)


@inlined
def _move(w: Any, k: int, change: Any, momentum: Any) -> None:
    if momentum is not None:
        velocity, share = momentum
        change += share * velocity[k]
        velocity[k] = change
    w[k] += change


@_by_layer
def _backward(sizes: Any, w: Any, a: Any, d: Any, momentum: Any, k: int, first: int) -> None:
    n, units = sizes[0], sizes[1]
    _backward(sizes[1:], w, a, d, momentum, k + units * (n + 1), first + n)
    for i in range(n):
        activity, blame = a[first + i], splat(-0.0)
        for j in range(units):
            blame += w[k + j * (n + 1) + i] * d[first + n + j]
            _move(w, k + j * (n + 1) + i, d[first + n + j] * activity, momentum)
        if first > 0:
            d[first + i] = blame * (activity * (1.0 - activity))
    for j in range(units):
        _move(w, k + j * (n + 1) + n, d[first + n + j], momentum)


@inlined
def forward(sizes: Any, w: Any, a: Any) -> Any:
    """Fill `a` from the inputs at its start, and return the output."""
    _forward(sizes, w, a, 0, 0)
    return a[sum(sizes) - 1]


@inlined
def step(sizes: Any, w: Any, a: Any, d: Any, target: Any, rate: Any, momentum: Any) -> Any:
    """One step down the gradient of (target - output)^2 / 2; returns target - output before it.

    `momentum` is None, or the velocities, laid out as `w`, and the share of them to keep.
    """
    output = forward(sizes, w, a)
    miss = target - output
    # Adding and removing 1e-8 zeroes signals too small to move a weight. Left alone they shrink
    # into subnormal numbers, which processors handle a hundred times slower.
    d[sum(sizes) - 1] = (miss * rate * (output - output * output) + 1e-8) - 1e-8
    _backward(sizes, w, a, d, momentum, 0, 0)
    return miss
