from itertools import pairwise

import numpy as np
import pytest
from scipy.special import expit

from selsamp.companions.vc.driver import Run, Schedule, train_runs
from selsamp.companions.vc.tasks import TASKS
from selsamp.learners.backprop.estimator import random_weights


def plain(sizes, run, schedule):
    """One network by textbook backpropagation with momentum: its weights, epochs and success."""
    weights = run.weights.copy()
    ends = np.cumsum([(n + 1) * units for n, units in pairwise(sizes)])
    layers = [
        w.reshape(n, -1) for w, n in zip(np.split(weights, ends[:-1]), sizes[1:], strict=True)
    ]
    velocities = [np.zeros_like(layer) for layer in layers]

    def activities(x):
        a = [x]
        for layer in layers:
            a.append(expit(layer[:, :-1] @ a[-1] + layer[:, -1]))
        return a

    for epoch in range(1, schedule.max_epochs + 1):
        misses = []
        for x, t in zip(run.X, run.t, strict=True):
            a = activities(x)
            blame = t - a[-1]
            misses.append(blame)
            for k in reversed(range(len(layers))):
                signal = blame * a[k + 1] * (1 - a[k + 1])
                blame = signal @ layers[k][:, :-1]
                velocities[k] *= schedule.momentum
                velocities[k] += schedule.eta * np.outer(signal, [*a[k], 1])
                layers[k] += velocities[k]
        misses += [t - activities(x)[-1] for x, t in zip(run.X, run.t, strict=True)]
        if np.abs(misses).max() < schedule.margin:
            return weights, epoch, True
    return weights, epoch, False


def runs_of(task, counts):
    rng = np.random.default_rng(0)
    return [
        Run(name, random_weights(task.sizes, (), rng), *task.sample(m, rng))
        for name, m in enumerate(counts)
    ]


@pytest.mark.parametrize(("name", "cap"), [("majority", 6), ("threshold-XOR", 25)])
def test_refilled_lanes_of_mixed_lengths_match_plain_backpropagation(name, cap):
    task, schedule = TASKS[name], Schedule(eta=0.5, momentum=0.6, margin=0.45, max_epochs=cap)
    runs = runs_of(task, range(24, 0, -1))
    outcomes = list(train_runs(task.sizes, runs, schedule))
    assert sorted(outcome.name for outcome in outcomes) == list(range(24))
    assert {outcome.converged for outcome in outcomes} == {True, False}
    for outcome in outcomes:
        weights, epochs, converged = plain(task.sizes, runs[outcome.name], schedule)
        assert (outcome.epochs, outcome.converged) == (epochs, converged)
        np.testing.assert_allclose(outcome.weights, weights, atol=1e-3)


def test_a_run_ends_the_same_alone_as_in_company():
    task, schedule = TASKS["majority-XOR"], Schedule(max_epochs=1200)
    runs = runs_of(task, range(120, 20, -5))
    for together in train_runs(task.sizes, runs, schedule):
        [alone] = train_runs(task.sizes, [runs[together.name]], schedule)
        assert (alone.epochs, alone.converged) == (together.epochs, together.converged)
        np.testing.assert_array_equal(alone.weights, together.weights)


def test_no_runs_give_no_outcomes():
    assert list(train_runs((50, 1), [], Schedule())) == []


@pytest.mark.parametrize("counts", [[5, 9], [5, 0]])
def test_runs_that_do_not_fit_the_lanes_are_refused(counts):
    with pytest.raises(ValueError, match="largest training set first"):
        list(train_runs((50, 1), runs_of(TASKS["majority"], counts), Schedule()))


@pytest.mark.parametrize("bad", [{"eta": 0}, {"momentum": 1}, {"margin": 0.6}, {"max_epochs": 0}])
def test_bad_schedules_are_refused(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        Schedule(**bad)
