"""Reading, pickling and reopening change no prediction, no doubt and no later query."""

import pickle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats

from selsamp import Box, Pool, SelectiveSampler, SGCommittee


def box():
    return Box({"x": (0, 1), "k": stats.loguniform(0.01, 1), "kind": ["a", "b", "c"]})


def pool():
    table = box().sample(200, np.random.default_rng(0))
    return Pool(table.assign(k=table["k"].mask(table.index % 7 == 0)))


def label(points):
    return np.where(points["x"] + 0.2 * (points["kind"] == "a") > 0.6, "high", "low")


WRITES = ["ask", "tell", "tell", "add", "correct", "withdraw"]
READS = ["doubt", "history", "predict", "pickle", "reopen"]
STEPS = st.lists(st.tuples(st.sampled_from(WRITES + READS), st.integers(1, 12)), max_size=10)


def play(domain, steps, journal):
    def start():
        return SelectiveSampler(domain, SGCommittee(effort=0.1), journal=journal)

    sampler, probe = start(), domain.sample(50, np.random.default_rng(1))
    for _ in range(2):
        sampler.tell((batch := sampler.ask(10)).index, label(batch))
    for action, n in steps:
        match action:
            case "ask":
                sampler.ask(n)
            case "tell":
                sampler.tell(sampler.pending[:n].index, label(sampler.pending[:n]))
            case "add":
                sampler.add(points := domain.sample(n, np.random.default_rng(n)), label(points))
            case "correct":
                sampler.tell([sampler.y.index[n]], ["low"])
            case "withdraw":
                sampler.withdraw([sampler.y.index[n // 2]])
            case "predict":
                sampler.predict(probe)
            case "pickle":
                sampler = pickle.loads(pickle.dumps(sampler))
            case "reopen":
                sampler.close()
                sampler = start()
            case _:
                getattr(sampler, action)
    chances = pd.DataFrame(sampler.learner.predict_proba(probe))
    return [sampler.X, sampler.history, chances, sampler.ask(5)]


@pytest.mark.parametrize("domain", [box, pool])
@settings(derandomize=True, deadline=None, max_examples=8)
@given(steps=STEPS)
@example(steps=[("ask", 12), ("tell", 4), ("doubt", 1), ("tell", 8), ("ask", 3), ("reopen", 1)])
@example(steps=[("add", 11), ("pickle", 1), ("ask", 5), ("correct", 3), ("history", 1)])
def test_only_writes_matter(domain, steps):
    domain = domain()
    with TemporaryDirectory() as folder:
        watched = play(domain, steps, Path(folder) / "journal")
    unwatched = play(domain, [step for step in steps if step[0] in WRITES], None)
    for a, b in zip(watched, unwatched, strict=True):
        pd.testing.assert_frame_equal(a, b, check_exact=True)
