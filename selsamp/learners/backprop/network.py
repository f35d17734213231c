"""Backpropagation through a sigmoid network with one output, in `Lanes`.

`sizes` is the tuple of layer widths, inputs first. Callers close over it, so that the compiler
sees every loop's length. The weights `w` lie unit after unit, each unit's bias after its weights.
The activities `a` and the error signals `d` lie layer after layer, inputs first.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from numba.extending import overload

from selsamp.learners.backprop.lanes import INLINED, barrier, fma, inlined, sigmoid, splat


def count_weights(sizes: tuple[int, ...]) -> int:
    """The number of weights and biases."""
    return sum((inputs + 1) * units for inputs, units in pairwise(sizes))


def _for_each_shape(body: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `body` for each value of its `sizes`, so that loops over small layers are unrolled.

    A body may call itself on `sizes[1:]`: with only the output left, the call does nothing.
    """

    def choose(sizes: Any, *_: Any) -> Callable[..., Any]:
        return body if len(sizes) > 1 else lambda *_: None

    overload(body, jit_options=INLINED, strict=False, prefer_literal=True)(choose)
    return body


@_for_each_shape
def _forward(sizes: Any, w: Any, a: Any, k: int, first: int) -> None:
    n, units = sizes[0], sizes[1]
    for j in range(units):
        row = k + j * (n + 1)
        # Two sums take turns, so that neither waits for the other's last addition.
        one, other = splat(-0.0), w[row + n]
        for i in range(n):
            one, other = other, fma(w[row + i], a[first + i], one)
        a[first + n + j] = sigmoid(one + other)
    _forward(sizes[1:], w, a, k + units * (n + 1), first + n)


@inlined
def _slope(activity: Any) -> Any:
    return fma(-0.0 - activity, activity, activity)


@inlined
def _move(w: Any, k: int, signal: Any, activity: Any, momentum: Any) -> None:
    if momentum is None:
        w[k] = fma(signal, activity, w[k])
    else:
        velocity, share = momentum
        velocity[k] = change = fma(signal, activity, share * velocity[k])
        w[k] += change


@_for_each_shape
def _backward(sizes: Any, w: Any, a: Any, d: Any, momentum: Any, k: int, first: int) -> None:
    n, units = sizes[0], sizes[1]
    _backward(sizes[1:], w, a, d, momentum, k + units * (n + 1), first + n)
    for j in range(units):
        row, signal = k + j * (n + 1), d[first + n + j]
        for i in range(n):
            if first > 0:
                d[first + i] = fma(w[row + i], signal, d[first + i] if j else splat(-0.0))
            _move(w, row + i, signal, a[first + i], momentum)
        _move(w, row + n, signal, 1.0, momentum)
    if first > 0:
        for i in range(first, first + n):
            d[i] = d[i] * _slope(a[i])


@_for_each_shape
def forward(sizes: Any, w: Any, a: Any) -> Any:
    """Fill `a` from the inputs at its start, and return the output."""
    _forward(sizes, w, a, 0, 0)
    return a[sum(sizes) - 1]


@_for_each_shape
def step(sizes: Any, w: Any, a: Any, d: Any, target: Any, rate: Any, momentum: Any) -> Any:
    """One step down the gradient of (target - output)^2 / 2; returns target - output before it.

    `momentum` is None, or the velocities, laid out as `w`, and the share of them to keep.
    """
    output = forward(sizes, w, a)
    miss = target - output
    # Adding and removing 1e-8 zeroes signals too small to move a weight. Left alone they shrink
    # into subnormal numbers, which processors handle a hundred times slower.
    d[sum(sizes) - 1] = fma(miss * rate, _slope(output), 1e-8) - 1e-8
    # Without barriers the compiler keeps every weight in a register, runs out, and copies them.
    barrier()
    _backward(sizes, w, a, d, momentum, 0, 0)
    barrier()
    return miss
