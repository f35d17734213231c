"""The speed of the paper's training rule on one core, beside other libraries and the arithmetic."""

import time
from itertools import pairwise, product

import numpy as np

from benchmarks.timing import fastest, one_core
from selsamp import SGNetwork
from selsamp.concepts.triangles import Triangles
from selsamp.learners.backprop.lanes import WIDTH, aligned_zeros, fma, inlined, pointer, scratch
from selsamp.learners.backprop.network import count_weights

SHAPES = [(2, 8, 3, 1), (25, 1), (4, 8, 1), (10, 64, 16, 1)]


def measure():
    with one_core():
        from benchmarks.kernel import peers  # JAX sizes its thread pool on import.

        operation = seconds_an_operation()
        updates, limits = zip(*(compare(sizes, peers, operation) for sizes in SHAPES), strict=True)
        return {"updates": list(updates), "limit": list(limits), "pair": time_to_a_pair(peers)}


def compare(sizes, peers, operation):
    """Rows for one shape. The labels are random, so that no network fits and stops early."""
    rng = np.random.default_rng(0)
    X, y = rng.uniform(-1, 1, (150, sizes[0])), rng.integers(2, size=150)
    epochs = 300_000 // count_weights(sizes)
    net = SGNetwork(sizes[1:-1], restarts=8, max_epochs=epochs, theta=1e-12, random_state=0)
    ours = fastest(lambda: net.fit(X, y)) / net.n_updates_
    jax, networks = min(
        (peers.with_jax(sizes, X, y, networks, axis), networks)
        for networks, axis in product([2, 8, 32, 128, 512], [0, -1])
    )
    name, limit = "-".join(map(str, sizes)), count_operations(sizes) * operation / WIDTH
    updates = {
        "network": name,
        "SGNetwork (million/s)": 1e-6 / ours,
        "JAX (million/s)": 1e-6 / jax,
        "JAX's best count": networks,
        "torch (million/s)": 1e-6 / peers.with_torch(sizes, X, y),
        "scikit-learn (million/s)": 1e-6 / peers.with_sklearn(sizes, X, y),
        "times JAX": jax / ours,
    }
    return updates, {
        "network": name,
        "an update (ns)": ours * 1e9,
        "arithmetic alone (ns)": limit * 1e9,
        "ratio": ours / limit,
    }


def count_operations(sizes):
    """Forward, backward and update multiply-adds, and 16 more for each unit's sigmoid and slope."""
    links = [n * units for n, units in pairwise(sizes)]
    return sum(links) + sum(links[1:]) + count_weights(sizes) + 16 * sum(sizes[1:])


@inlined
def multiply_add(values, times):
    chains = scratch(12)
    for i in range(12):
        chains[i] = pointer(values)[i]
    for _ in range(times):
        for i in range(12):
            chains[i] = fma(chains[i], 0.5, 1.0)
    for i in range(12):
        pointer(values)[i] = chains[i]


def seconds_an_operation():
    """The core's peak rate, from twelve chains of multiply-adds that never wait for each other."""
    return fastest(lambda: multiply_add(aligned_zeros(12), 10**7)) / (12 * 10**7)


def time_to_a_pair(peers):
    """Fits to 100 random examples of the triangles, on the same 24 samples for each row."""
    target, rows = Triangles(), []
    samples = [target.domain.sample(100, np.random.default_rng(seed)) for seed in range(24)]
    for restarts in 1, 2, 8, 16:
        started = time.perf_counter()
        nets = [SGNetwork(restarts=restarts, random_state=0).fit(X, target(X)) for X in samples]
        seconds = (time.perf_counter() - started) / len(samples)
        epochs = np.mean([net.n_epochs_.max() for net in nets])
        X, networks = samples[0], 2 * restarts
        jax = min(peers.with_jax(SHAPES[0], X, target(X), networks, axis) for axis in (0, -1))
        rows.append(
            {
                "restarts": restarts,
                "pairs fitted (%)": 100 * np.mean([net.stop_reason_ == "fitted" for net in nets]),
                "mean epochs": round(epochs),
                "mean time (ms)": 1e3 * seconds,
                "as many epochs in JAX (ms)": 1e3 * jax * networks * 200 * epochs,
            }
        )
    return rows
