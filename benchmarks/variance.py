"""Choosing by expected variance: time and error beside scikit-activeml, and the defaults."""

from functools import partial
from itertools import product
from time import process_time
from timeit import repeat

import numpy as np
from skactiveml.pool import ExpectedModelVarianceReduction
from skactiveml.regressor import NICKernelRegressor, SklearnNormalRegressor
from sklearn import datasets
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

from selsamp import Pool, SelectiveSampler
from selsamp.companions.statistical.loess import Loess
from selsamp.companions.statistical.mixture import MixtureRegressor
from selsamp.companions.statistical.network import NetworkRegressor
from selsamp.companions.statistical.problems import Arm

ARM = Arm()
SEEDS = range(3)
FIRST, BUDGET = 20, 40
DEFAULTS = {"LOESS": Loess(), "mixture": MixtureRegressor(), "network": NetworkRegressor()}


def examples(n, rng):
    """The arm's first output only, since the peer takes no more."""
    X = ARM.domain.sample(n, rng)
    return X, ARM.measure(X, rng)[:, 0]


def error(predict):
    test = ARM.domain.sample(1000, np.random.default_rng(99))
    return float(np.mean((predict(test) - ARM(test)[:, 0]) ** 2))


def peers(m):
    """The peer's own regressor and a Gaussian process, both tuned on a separate `m` examples."""
    X, y = examples(m, np.random.default_rng(100))
    kernels = (
        NICKernelRegressor(metric_dict={"gamma": gamma}, kappa_0=kappa)
        for gamma, kappa in product(2.0 ** np.arange(-1, 7), (1e-4, 1e-2, 0.1))
    )
    kernel = min(kernels, key=lambda model: error(model.fit(X, y).predict))
    process = GaussianProcessRegressor(1.0 * RBF([1.0, 1.0]) + WhiteKernel(0.01)).fit(X, y)
    process = GaussianProcessRegressor(process.kernel_, optimizer=None)
    return {
        "scikit-activeml, kernel regressor": kernel,
        "scikit-activeml, Gaussian process": SklearnNormalRegressor(process),
    }


def peer_choice(fitted, X, y, candidates, reference):
    strategy = ExpectedModelVarianceReduction(random_state=0)
    return strategy.query(X, y, fitted, fit_reg=False, candidates=candidates, X_eval=reference)[0]


def milliseconds(work, times):
    return 1000 * min(repeat(work, timer=process_time, number=1, repeat=times))


def choosing():
    rng = np.random.default_rng(0)
    X, y = examples(500, rng)
    candidates, reference = ARM.domain.sample(64, rng), ARM.domain.sample(64, rng)
    ours = DEFAULTS | {"mixture": MixtureRegressor(60), "network, 200 units": NetworkRegressor(200)}
    rows = []
    for name, learner in (ours | peers(500)).items():
        fitted = clone(learner).fit(X, y)
        if name in ours:
            time = milliseconds(partial(fitted.expected_variance, candidates, reference), 30)
        else:
            time = milliseconds(partial(peer_choice, fitted, X, y, candidates, reference), 1)
        fit = milliseconds(partial(clone(learner).fit, X, y), 1)
        rows.append({"method": name, "fit (ms)": fit, "choose (ms)": time})
    fastest = min(row["choose (ms)"] for row in rows[len(ours) :])
    return [row | {"speed over the faster peer": fastest / row["choose (ms)"]} for row in rows]


def our_run(learner, X, y, rng):
    sampler = SelectiveSampler(ARM.domain, learner, seed=int(rng.integers(2**31)))
    sampler.add(X, y)
    for _ in range(BUDGET - FIRST):
        query = sampler.ask(1)
        sampler.tell(query.index, ARM.measure(query.to_numpy(), rng)[:, 0])
    return error(sampler.predict)


def peer_run(learner, X, y, rng):
    for _ in range(BUDGET - FIRST):
        candidates, reference = ARM.domain.sample(64, rng), ARM.domain.sample(64, rng)
        query = candidates[[peer_choice(clone(learner).fit(X, y), X, y, candidates, reference)]]
        X, y = np.vstack([X, query]), np.append(y, ARM.measure(query, rng)[:, 0])
    return error(clone(learner).fit(X, y).predict)


def errors():
    rows = []
    for name, learner in (DEFAULTS | peers(BUDGET)).items():
        run = our_run if name in DEFAULTS else peer_run
        active, random = [], []
        for seed in SEEDS:
            rng = np.random.default_rng(seed)
            X, y = examples(BUDGET, rng)
            random.append(error(clone(learner).fit(X, y).predict))
            active.append(run(learner, X[:FIRST], y[:FIRST], rng))
        rows.append(
            {"method": name, "MSE, random": np.mean(random), "MSE, active": np.mean(active)}
        )
    return rows


def pool_run(table, learner, strategy, seed):
    X, X_test, y, y_test = train_test_split(*table, test_size=0.4, random_state=seed)
    sampler = SelectiveSampler(Pool(X), learner, strategy, seed=seed)
    for _ in range(6):
        ids = sampler.ask(10).index
        sampler.tell(ids, y[ids])
    return np.mean((sampler.predict(X_test) - y_test) ** 2) / y_test.var()


def defaults():
    tables = {
        "Friedman 1": datasets.make_friedman1(2000, noise=1, random_state=0),
        "Friedman 2": datasets.make_friedman2(2000, noise=20, random_state=0),
        "Friedman 3": datasets.make_friedman3(2000, noise=0.03, random_state=0),
        "diabetes": datasets.load_diabetes(return_X_y=True, scaled=False),
    }
    methods = [(name, way) for name in DEFAULTS for way in ("random", "variance")]
    learners = DEFAULTS | {"extra trees": ExtraTreesRegressor()}
    return [
        {"learner": name, "strategy": way}
        | {
            title: np.mean([pool_run(table, learners[name], way, seed) for seed in SEEDS])
            for title, table in tables.items()
        }
        for name, way in [*methods, ("extra trees", "random")]
    ]


def measure():
    with threadpool_limits(1):
        return {"choosing": choosing(), "errors": errors(), "defaults": defaults()}
