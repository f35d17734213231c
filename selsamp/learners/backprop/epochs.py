"""The paper's training rule, compiled, for lanes that may each have their own examples.

A *job* is one network, with its restarts in neighbouring lanes. Each has a row of `plan`: the
address of its table, its numbers of examples and of background points, its key, and the epochs
that it has had. The table has a row for each example and then each background point, inputs first
and the target last. `masks` has a row for each job, which is 1 in its lanes and 0 elsewhere.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from selsamp.learners.backprop.lanes import (
    any_below,
    compiled,
    floats_at,
    fma,
    if_positive,
    inlined,
    maximum,
    pointer,
    scratch,
    splat,
)
from selsamp.learners.backprop.network import count_weights, forward, step

# After its weights, a lane's state holds these four, and then room for one example.
EXAMPLES, SIDE, WORST, TOTAL = range(4)
NOTES = 4


@inlined
def pick(key: int, epoch: int, row: int, choices: int) -> int:
    """A random whole number under `choices`, by SplitMix64, that depends on nothing else."""
    z = np.uint64(key + (epoch << 32) + row) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(((z >> np.uint64(32)) * np.uint64(choices)) >> np.uint64(32))  # type: ignore[return-value]


@inlined
def _present(sizes: Any, a: Any, masks: Any, plan: Any, row: int, epoch: int | None) -> Any:
    """Give each job its example, or in an `epoch` its background point; return the targets."""
    inputs, target = sizes[0], splat(0.0)
    for i in range(inputs):
        a[i] = splat(0.0)
    for job in range(len(plan)):
        examples = plan[job, 1]
        if epoch is None:
            place = min(row, examples - 1)
        else:
            place = examples + pick(plan[job, 3], plan[job, 4] + epoch, row, plan[job, 2])
        point, mask = floats_at(plan[job, 0] + 4 * (inputs + 1) * place), pointer(masks)[job]
        for i in range(inputs):
            a[i] = fma(mask, point[i], a[i])
        target = fma(mask, point[inputs], target)
    return target


@cache
def epochs_for(sizes: tuple[int, ...]) -> Callable[..., int]:
    """The training loop for networks of this shape."""
    n_units, n_weights, inputs = sum(sizes), count_weights(sizes), sizes[0]

    def epochs(state: Any, masks: Any, plan: Any, rule: Any, most: int) -> int:
        """Run `most` epochs, or until some lane fits; return how many.

        A lane that fits, and every lane after `most`, is left with its WORST and TOTAL squared
        error. A lane that has run out of examples waits, with a rate of zero.
        """
        eta, theta, gamma, absolute = rule
        a, d, rows = scratch(n_units), scratch(n_units), plan[:, 1].max()
        for epoch in range(most):
            some_fit = False
            for block in range(len(state)):
                w, notes = pointer(state[block]), pointer(state[block, n_weights:])
                for row in range(rows):
                    rate = if_positive(notes[EXAMPLES] - row, eta, 0.0)
                    target = _present(sizes, a, masks, plan, row, None)
                    miss = step(sizes, w, a, d, target, rate, None)
                    if gamma > 0:
                        delta = maximum(miss, 0.0 - miss) if absolute else miss * miss
                        _present(sizes, a, masks, plan, row, epoch)
                        step(sizes, w, a, d, notes[SIDE], delta * (gamma * rate), None)

                # The stopping test. Nearly always the example that each lane found hardest last
                # time still fails it, and the rest need not be tried.
                hardest = pointer(state[block, n_weights + NOTES :])
                idle = if_positive(notes[EXAMPLES], 0.0, np.inf)
                if 0 < epoch < most - 1:
                    for i in range(inputs):
                        a[i] = hardest[i]
                    miss = hardest[inputs] - forward(sizes, w, a)
                    if not any_below(miss * miss + idle, theta):
                        continue
                worst, total = idle, idle
                for row in range(rows):
                    target = _present(sizes, a, masks, plan, row, None)
                    miss = target - forward(sizes, w, a)
                    error = if_positive(notes[EXAMPLES] - row, miss * miss, 0.0)
                    for i in range(inputs):
                        hardest[i] = if_positive(worst - error, hardest[i], a[i])
                    hardest[inputs] = if_positive(worst - error, hardest[inputs], target)
                    worst, total = maximum(worst, error), total + error
                notes[WORST], notes[TOTAL] = worst, total
                some_fit |= any_below(worst, theta)
            if some_fit:
                return epoch + 1
        return most

    return compiled(epochs, sizes)
