"""OpenTURNS' active-learning reliability algorithm, and a cache of its results.

It runs in standard normal space, with a Matern 5/2 process, the U rule and subset sampling, from a
Latin hypercube that reaches `REACH` standard deviations into the tails.
"""

from functools import partial
from pathlib import Path
from time import process_time

import numpy as np
import openturns as ot
from openturns import experimental
from scipy.stats import qmc

from benchmarks.cache import cached
from benchmarks.reliability.problems import BUDGET, Problem

REACH = 4
SECONDS = {"U": 60, "precision": 15}  # of processor time, after which a run counts as unsolved
Algorithm = experimental.ActiveLearningReliabilityAlgorithm
#: The classical rule, that U is above 2 everywhere; and the probability known to within 10%.
STOPS = {"U": Algorithm.ACTIVE_LEARNING, "precision": Algorithm.PROBABILITY_UNCERTAINTY}
CACHE = Path(__file__).with_name("cache") / f"openturns-{ot.__version__}.csv"


def solve(problem: Problem, stop: str, seed: int = 0) -> dict:
    """One run: its estimate, its calls, and why it ended."""
    ot.RandomGenerator.SetSeed(seed)
    inputs, limit = problem.distribution.getDimension(), problem.threshold
    physical = problem.distribution.getInverseIsoProbabilisticTransformation()
    deadline = process_time() + SECONDS[stop]

    def call(U: ot.Sample) -> np.ndarray:
        if process_time() > deadline:  # the algorithm does not consult its own stop callback
            raise TimeoutError
        return problem(physical(U))[:, None]

    function = ot.PythonFunction(inputs, 1, func_sample=call)
    algorithm = prepared(function, limit, min(max(12, 2 * inputs), BUDGET // 2), stop, seed)
    try:
        algorithm.run()
    except (TimeoutError, RuntimeError, TypeError, ValueError):  # the last three are its own
        end = "time" if process_time() > deadline else "error"
        return {"estimate": np.nan, "calls": function.getEvaluationCallsNumber(), "end": end}
    # A far larger sample of the last model, so that sampling noise does not cost it a problem.
    found = algorithm.getResult()
    final = _subsets(found.getGprResult().getMetaModel(), limit, 200_000)
    final.run()
    return {
        "estimate": final.getResult().getProbabilityEstimate(),
        "calls": algorithm.getInputDoE().getSize(),
        "end": "stopped" if found.getHasConverged() else "budget",
    }


def prepared(function: ot.Function, limit: float, first: int, stop: str, seed: int) -> Algorithm:
    """The algorithm, ready to run, once it has made its `first` calls."""
    inputs = function.getInputDimension()
    X = ot.Sample(REACH * (2 * qmc.LatinHypercube(inputs, seed=seed).random(first) - 1))
    kernel = ot.MaternModel([2 * inputs**0.5] * inputs, 2.5)
    trend = ot.ConstantBasisFactory(inputs).build()
    algorithm = Algorithm(
        ot.GaussianProcessFitter(X, function(X), kernel, trend),
        _subsets(function, limit, 10_000),
        experimental.ActiveLearningUFunction(limit, 2.0),
    )
    algorithm.setConvergenceCriterion(STOPS[stop])
    algorithm.setConvergenceCriterionThreshold(0.2)  # the whole width of the interval
    algorithm.setMaximumIterations(BUDGET - first)
    return algorithm


def _subsets(function: ot.Function, limit: float, size: int) -> ot.SubsetSampling:
    normal = ot.RandomVector(ot.Normal(function.getInputDimension()))
    event = ot.ThresholdEvent(ot.CompositeRandomVector(function, normal), ot.Less(), limit)
    simulation = ot.SubsetSampling(event)
    simulation.setMaximumOuterSampling(size // 1000)
    simulation.setBlockSize(1000)
    return simulation


def result(problem: Problem, stop: str) -> dict:
    return cached(CACHE, {"problem": problem.name, "stop": stop}, partial(solve, problem, stop))
