"""Negative controls for the arm and the crawl, on the chapters' own code and criteria.

Each test runs twice, with the same seeds: the real method must pass, and a blinded one must not.
"""

import ast

import numpy as np
import pytest

from bookbuild.project import Job, Project, code_cells, read
from selsamp.companions.statistical.base import VarianceRegressor
from selsamp.study.intervals import Estimate, difference
from selsamp.study.verdicts import verdict

CLAIMS = Project().claims()
real_and_blind = pytest.mark.parametrize("blind", [False, True], ids=["real", "blind"])


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setenv("SELSAMP_JOBS", "1")


def definitions(chapter, *names):
    """A chapter's imports and functions, and the first value of each name. Nothing else is run."""
    scope = {"__name__": "__main__"}
    for cell in code_cells(read(Job(Project(), chapter).source)):
        for node in ast.parse(cell.source).body:
            name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else None
            defines = isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef)
            if defines or (name in names and name not in scope):
                exec(ast.unparse(node), scope)
    return scope


def replicated(estimates):
    assert all(estimate.low > -np.inf for estimate in estimates.values()), "too few runs"
    return {id for id, e in estimates.items() if verdict(e, CLAIMS[id].criterion) == "replicated"}


@real_and_blind
@pytest.mark.parametrize("name", ["LOESS", "mixture", "network"])
def test_the_arms_gains_need_the_expected_variance(name, blind, monkeypatch):
    arm = definitions("arm", "seed", "arm", "learners", "strategies")
    arm["runs"], budget = 12, 60
    if blind:
        rng = np.random.default_rng(0)
        monkeypatch.setattr(
            VarianceRegressor, "expected_variance", lambda _, X, __: rng.random((len(X), 2))
        )
    result = arm["compare"](arm["learners"][name], budget, {"random": 1, "active": 1})
    prefix = "variance.network_" if name == "network" else "variance."
    estimates = {
        "variance.lowers_variance": arm["gain"](result, "variance"),
        f"{prefix}lowers_error": arm["gain"](result, "MSE"),
        f"{prefix}fewer_examples": Estimate(*np.divide(arm["examples_needed"](result), budget)),
    }
    assert replicated(estimates) == (set() if blind else set(estimates))


@real_and_blind
def test_the_crawls_gain_needs_each_pages_own_promise(blind):
    links = definitions("links", "manual", "web", "part", "reachable", "similarity", "fetched")
    crawl, rng = links["crawl"], np.random.default_rng(0)
    if blind:
        links["crawl"] = lambda web, first, promise: crawl(
            web, first, promise if promise is None else rng.permutation(promise)
        )
    crawls = links["repeat"](links["harvest"], {10: 10}, runs=12, seed=0, by="crawls")
    gain = difference(crawls[crawls.pages == 200], "reference flow", "breadth first", "found")
    assert bool(replicated({"links.crawl": gain})) != blind
