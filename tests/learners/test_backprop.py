"""The compiled kernel, held to the paper's rule in torch."""

import os
import platform
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
import torch
from scipy.special import expit
from torch import nn

from selsamp.learners.backprop.estimator import random_weights
from selsamp.learners.backprop.training import Rule, outputs, train
from selsamp.learners.rule import train_by_the_paper

SHAPES = [(2, 8, 3, 1), (25, 1), (4, 8, 1)]


def in_torch(sizes, weights):
    layers, rest = [], torch.tensor(weights, dtype=torch.float64)
    for n, units in pairwise(sizes):
        own, rest = rest[: (n + 1) * units].reshape(units, n + 1), rest[(n + 1) * units :]
        layer = nn.Linear(n, units)
        layer.weight.data, layer.bias.data = own[:, :-1].clone(), own[:, -1].clone()
        layers += [layer, nn.Sigmoid()]
    return nn.Sequential(*layers)


def flat(net):
    rows = [torch.column_stack([layer.weight, layer.bias]).flatten() for layer in net[::2]]
    return torch.cat(rows).detach().numpy()


def problem(sizes, examples, restarts=1):
    rng = np.random.default_rng(sum(sizes))
    X, background = (rng.uniform(-1, 1, (n, sizes[0])) for n in (examples, 64))
    return random_weights(sizes, (2, restarts), rng), X, (X.sum(axis=1) > 0) * 1.0, background


def by_the_paper(sizes, start, X, t, background, side, epochs, **constants):
    """Train in torch on the background points that the kernel draws from seed 0."""
    picks = np.random.default_rng(0).integers(len(background), size=epochs * len(X), dtype="u4")
    net, fresh = in_torch(sizes, start), iter(torch.tensor(background[picks]))
    taken = train_by_the_paper(
        net, torch.tensor(X), torch.tensor(t), fresh, side, max_epochs=epochs, **constants
    )
    return flat(net), taken


@pytest.mark.parametrize("sizes", SHAPES)
@pytest.mark.parametrize(("examples", "epochs"), [(1, 1), (2, 1), (7, 12)])
def test_follows_the_rule_step_for_step(sizes, examples, epochs):
    starts, *data = problem(sizes, examples)
    trained = train(sizes, starts, *data, Rule(0.5, 1e-9, 0.75), epochs, np.random.default_rng(0))
    for side in 0, 1:
        expected, _ = by_the_paper(sizes, starts[side, 0], *data, side, epochs, theta=1e-9)
        assert np.abs(expected - starts[side, 0]).max() > 1e-3
        np.testing.assert_allclose(trained.weights[side], expected, atol=1e-5)
    assert trained.updates == 2 * 2 * examples * epochs


def test_stops_at_the_same_epoch_as_the_rule():
    sizes = (25, 1)
    starts, *data = problem(sizes, 6)
    for side in 0, 1:
        # The other network starts far too saturated to fit, so training never pauses for it.
        pair = np.where(np.arange(2)[:, None, None] == side, starts, 50.0 * np.eye(26)[-1])
        trained = train(sizes, pair, *data, Rule(0.5, 0.01, 0.75), 50, np.random.default_rng(0))
        expected, epochs = by_the_paper(sizes, starts[side, 0], *data, side, 50)
        assert trained.fitted.tolist() == [side == 0, side == 1]
        assert trained.epochs[side] == epochs < 50
        np.testing.assert_allclose(trained.weights[side], expected, atol=1e-5)


@pytest.mark.parametrize("sizes", SHAPES)
def test_gamma_zero_is_plain_backprop(sizes):
    starts, X, t, background = problem(sizes, 9)
    trained = train(sizes, starts, X, t, background, Rule(0.3, 1e-9), 5, np.random.default_rng(0))
    net = in_torch(sizes, starts[1, 0])
    optimiser = torch.optim.SGD(net.parameters(), lr=0.3)
    for x, target in [*zip(torch.tensor(X), t, strict=True)] * 5:
        optimiser.zero_grad()
        ((net(x) - target) ** 2 / 2).backward()
        optimiser.step()
    np.testing.assert_allclose(trained.weights[1], flat(net), atol=1e-5)


def test_absolute_delta_scales_the_background_step_by_the_error():
    sizes, rng = (25, 1), np.random.default_rng(0)
    starts, X, t, background = problem(sizes, 1)
    miss = abs(outputs(sizes, starts[0], X).item() - t[0])
    absolute = train(sizes, starts, X, t, background[:1], Rule(0.5, 1e-9, 0.75, True), 1, rng)
    squared = train(sizes, starts, X, t, background[:1], Rule(0.5, 1e-9, 0.75 / miss), 1, rng)
    np.testing.assert_allclose(absolute.weights[0], squared.weights[0], atol=1e-6)


@pytest.mark.parametrize("restarts", [3, 8, 21])
def test_restarts_are_independent_and_the_first_to_fit_wins(restarts):
    sizes = SHAPES[0]
    starts, *data = problem(sizes, 20, restarts)

    def run(starts):
        return train(sizes, starts, *data, Rule(0.5, 0.01), 5000, np.random.default_rng(0))

    together, alone = run(starts), [run(starts[:, [i]]) for i in range(restarts)]
    for side in 0, 1:
        first = min(each.epochs[side] for each in alone)
        assert together.epochs[side] == first
        winners = [each.weights[side] for each in alone if each.epochs[side] == first]
        assert any(np.array_equal(together.weights[side], weights) for weights in winners)


def test_more_epochs_never_leave_a_worse_fit_to_labels_that_cannot_be_fitted():
    sizes = SHAPES[0]
    starts, X, t, background = problem(sizes, 30, restarts=2)
    X, t = np.vstack([X, X[:3]]), np.append(t, 1 - t[:3])
    errors = []
    for epochs in 50, 150, 350, 750, 1550:  # where training pauses
        rule, rng = Rule(6.0, 0.01, 1.0), np.random.default_rng(0)
        trained = train(sizes, starts, X, t, background, rule, epochs, rng)
        errors.append(np.square(outputs(sizes, trained.weights, X) - t[:, None]).sum(axis=0))
    assert not trained.fitted.any()
    assert np.all(np.diff(errors, axis=0) <= 1e-4)


@pytest.mark.parametrize("n", [1, 16, 17, 100])
def test_outputs_match_torch(n):
    starts, X, *_ = problem(SHAPES[0], n)
    expected = [in_torch(SHAPES[0], w)(torch.tensor(X)).detach() for w in starts[:, 0]]
    np.testing.assert_allclose(outputs(SHAPES[0], starts[:, 0], X), np.hstack(expected), atol=1e-6)


def test_the_fast_exp_is_within_a_millionth():
    def sigmoid(z):
        return outputs((25, 1), np.eye(26)[:1], np.outer(z, np.eye(25)[0]))[:, 0]

    z = np.linspace(-20, 20, 200_001, dtype=np.float32)
    np.testing.assert_allclose(sigmoid(z), expit(z.astype(float)), rtol=1e-6)
    far = np.outer([-1, 1], np.geomspace(21, 1e6, 1000)).ravel()
    np.testing.assert_allclose(sigmoid(far), far > 0, atol=3e-9)


CHECK = """
import sys, numpy as np
from selsamp.learners.backprop.training import Rule, _epochs_for, train
data = np.load(sys.argv[1]).values()
trained = train((2, 8, 3, 1), *data, Rule(0.5, 1e-9, 0.75), 12, np.random.default_rng(0))
np.save(sys.argv[2], trained.weights)
print(sum(_epochs_for((2, 8, 3, 1)).stats.cache_hits.values()))
"""


def in_a_new_process(folder, **environment):
    starts, *data = problem(SHAPES[0], 7)
    np.savez(folder / "in.npz", starts, *data)
    command = [sys.executable, "-c", CHECK, folder / "in.npz", folder / "out.npy"]
    hits = subprocess.check_output(command, env=os.environ | environment)
    expected, _ = by_the_paper(SHAPES[0], starts[1, 0], *data, 1, 12, theta=1e-9)
    np.testing.assert_allclose(np.load(folder / "out.npy")[1], expected, atol=1e-5)
    return int(hits)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these are x86 targets")
@pytest.mark.parametrize(("cpu", "features"), [("haswell", "+avx2,+fma"), ("generic", "")])
def test_narrower_processors_give_the_same_weights(cpu, features, tmp_path):
    target = {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": features}
    assert in_a_new_process(tmp_path, NUMBA_CACHE_DIR=str(tmp_path), **target) == 0


def test_a_new_process_loads_the_kernel_without_compiling(tmp_path):
    starts, *data = problem(SHAPES[0], 7)
    train(SHAPES[0], starts, *data, Rule(0.5, 0.01, 0.75), 1, np.random.default_rng(0))
    assert in_a_new_process(tmp_path) == 1
