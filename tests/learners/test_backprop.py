"""The compiled kernel, held to the paper's rule in torch."""

import os
import platform
import subprocess
import sys
from functools import partial
from itertools import pairwise

import numpy as np
import pytest
import torch
from scipy import stats
from scipy.special import expit
from torch import nn

from selsamp import NaiveNetwork, SGNetwork
from selsamp.learners.backprop import training
from selsamp.learners.backprop.epochs import epochs_for, pick
from selsamp.learners.backprop.estimator import random_weights
from selsamp.learners.backprop.lanes import WIDTH
from selsamp.learners.backprop.training import Rule, outputs, train
from selsamp.learners.rule import train_by_the_paper
from selsamp.support.turns import take_turns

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


def splitmix64(counter):
    z = counter * 0x9E3779B97F4A7C15 % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


def by_the_paper(sizes, start, X, t, background, side, epochs, **constants):
    """Train in torch on the background points that the kernel draws from seed 0."""
    key = int(np.random.default_rng(0).integers(2**62))
    counters = (key + (epoch << 32) + row for epoch in range(epochs) for row in range(len(X)))
    picks = [splitmix64(counter) * len(background) >> 64 for counter in counters]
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


def test_background_points_are_picked_evenly_and_afresh():
    picks = np.array([[pick(5, epoch, row, 8) for row in range(100)] for epoch in range(100)])
    for pairs in 8 * picks[::2] + picks[1::2], 8 * picks[:, ::2] + picks[:, 1::2]:
        assert stats.chisquare(np.bincount(pairs.ravel(), minlength=64)).pvalue > 0.01


def test_stops_at_the_same_epoch_as_the_rule():
    sizes = (25, 1)
    starts, *data = problem(sizes, 6)
    trained = train(sizes, starts, *data, Rule(0.5, 0.01, 0.75), 50, np.random.default_rng(0))
    assert trained.fitted.all()
    for side in 0, 1:
        expected, epochs = by_the_paper(sizes, starts[side, 0], *data, side, 50)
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


def fits():
    """Unlike fits: of two shapes, short and long, that end by fitting and at their caps."""
    rng = np.random.default_rng(0)
    for i in range(36):
        X = rng.random((rng.integers(1, 60), 25 if i % 6 == 0 else 2))
        settings = dict(restarts=[1, 1, 1, 3, 1, 1, 9][i % 7], max_epochs=40 * i + 1)
        net = (SGNetwork if i % 4 else NaiveNetwork)((8, 3) if i % 6 else (), **settings)
        yield partial(net.set_params(random_state=i).fit, X, np.abs(X[:, 0] - 0.5) < 0.3)


def test_a_fit_does_not_depend_on_those_that_share_its_lanes(monkeypatch):
    alone, shared = [fit() for fit in fits()], []

    def counted(sizes):
        return lambda *given: shared.append(len(given[2])) or epochs_for(sizes)(*given)

    monkeypatch.setattr(training, "epochs_for", counted)
    for one, other in zip(alone, take_turns(fits()), strict=True):
        np.testing.assert_array_equal(one.weights_, other.weights_)
        np.testing.assert_array_equal(one.n_epochs_, other.n_epochs_)
    assert {net.stop_reason_ for net in alone} == {"fitted", "max_epochs"}
    assert max(shared) == WIDTH


# Rounding is amplified from batch to batch, so one changed bit would change the whole run.
RUN = """
import hashlib
from selsamp import SGNetwork
from selsamp.concepts.triangles import Triangles
from selsamp.study.curves import Method, rounds
digest = hashlib.sha256()
for restarts in 1, 5, 9:
    method = Method(SGNetwork(restarts=restarts, max_epochs=EPOCHS))
    for sampler in rounds(Triangles(), method, [20] * 3, seed=0):
        digest.update(sampler.learner.weights_.tobytes())
        digest.update(sampler.learner.outputs(sampler.X.to_numpy()).tobytes())
"""
ELSEWHERE = """
import sys
from llvmlite import binding
binding.get_host_cpu_features = lambda: {"avx512f": sys.argv[1] == "16"}
from selsamp.learners.backprop.lanes import WIDTH
assert WIDTH == int(sys.argv[1])
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these are x86 targets")
@pytest.mark.parametrize(
    ("width", "cpu", "features", "epochs"),
    [
        (8, "haswell", "+avx2,+fma", 2000),
        (16, "haswell", "+avx2,+fma", 2000),
        (8, "generic", "", 60),
    ],
)
def test_other_processors_give_the_same_bits(width, cpu, features, epochs, tmp_path):
    run, here = RUN.replace("EPOCHS", str(epochs)), {}
    exec(run, here)
    target = {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": features, "NUMBA_CACHE_DIR": tmp_path}
    target |= {"OPENBLAS_CORETYPE": "Nehalem", "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL"}
    command = [sys.executable, "-c", f"{ELSEWHERE}{run}print(digest.hexdigest())", str(width)]
    there = subprocess.check_output(command, env=os.environ | target, text=True)
    assert there.strip() == here["digest"].hexdigest()


CACHED = """
from selsamp import SGNetwork
from selsamp.learners.backprop.epochs import epochs_for
SGNetwork().fit([[0, 0], [1, 1]], [0, 1])
print(sum(epochs_for((2, 8, 3, 1)).stats.cache_hits.values()))
"""


def test_a_new_process_loads_the_kernel_without_compiling():
    SGNetwork().fit([[0, 0], [1, 1]], [0, 1])
    assert int(subprocess.check_output([sys.executable, "-c", CACHED])) == 1
