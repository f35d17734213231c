"""The time for a round with a threshold in 10 inputs, beside kriging's and OpenTURNS'."""

from time import perf_counter

import numpy as np
import openturns as ot
from scipy.special import ndtr
from threadpoolctl import threadpool_limits

from benchmarks.margins import kriging
from benchmarks.margins.functions import BATCH
from benchmarks.reliability import peer
from benchmarks.scale import fresh_process, peak
from selsamp import Box, SelectiveSampler

INPUTS = 10
TIMED = 3  # rounds, the middle one at the stated number of calls


def smooth(X: np.ndarray) -> np.ndarray:
    a, b, c, d, e, f, *rest = X.T
    return np.sin(3 * a + 2 * b) + 2 * c * d + np.exp(e - f) + 0.2 * sum(rest) - 2


def kinked(X: np.ndarray) -> np.ndarray:
    return np.minimum(smooth(X), 2 - 3 * X[:, 6] * X[:, 7] - X[:, 8])


def jump(X: np.ndarray) -> np.ndarray:
    return np.where(X[:, 9] > 0.8, -np.inf, smooth(X))


FUNCTIONS = {"smooth": smooth, "kinked": kinked, "jump to infinity": jump}


def first_points(calls: int) -> np.ndarray:
    return np.random.default_rng(0).random((calls - 2 * BATCH, INPUTS))


def ours(name: str, calls: int) -> dict[str, float]:
    """The median time to tell, refit and ask, and the peak memory of the whole process."""
    function, X = FUNCTIONS[name], first_points(calls)
    sampler, times = SelectiveSampler(Box(0, np.ones(INPUTS)), threshold=0), []
    sampler.add(X, function(X))
    with threadpool_limits(1):
        batch = sampler.ask(BATCH)
        for _ in range(TIMED):
            start = perf_counter()
            sampler.tell(batch.index, function(batch.to_numpy()))
            batch = sampler.ask(BATCH)
            times.append(perf_counter() - start)
    return {"our round (s)": float(np.median(times)), "peak memory (MB)": peak()}


def kriging_round(name: str, calls: int) -> float:
    X, rng, times = first_points(calls), np.random.default_rng(1), []
    model = kriging.Kriging("Matern", INPUTS)
    for _ in range(TIMED + 1):
        start = perf_counter()
        model.fit(X, FUNCTIONS[name](X))
        X = np.vstack([X, kriging.choose([model], rng.random((kriging.CANDIDATES, INPUTS)), "U")])
        times.append(perf_counter() - start)
    return float(np.median(times[1:]))


def openturns_round(name: str, calls: int) -> float:
    """The median time between two of its calls, since each of its rounds chooses one point."""
    moments = []

    def call(U: ot.Sample) -> np.ndarray:
        moments.append(perf_counter())
        return FUNCTIONS[name](ndtr(np.array(U))).clip(-3)[:, None]

    algorithm = peer.prepared(ot.PythonFunction(INPUTS, 1, func_sample=call), 0, calls - 2, "U", 0)
    algorithm.setMaximumIterations(TIMED + 1)
    algorithm.run()
    return float(np.median(np.diff(moments[1:])))


@threadpool_limits.wrap(1)
def measure() -> dict[str, list[dict]]:
    ot.Log.Show(ot.Log.NONE)
    ot.TBB.SetThreadsNumber(1)
    return {
        "hundred": [
            {
                "function": name,
                "our round (s)": ours(name, 100)["our round (s)"],
                "kriging's round (s)": kriging_round(name, 100),
                "OpenTURNS, one point (s)": openturns_round(name, 100),
            }
            for name in FUNCTIONS
        ],
        "thousand": [{"function": name} | fresh_process(ours, name, 1000) for name in FUNCTIONS],
    }
