"""The probability of failure on otbenchmark's problems, beside OpenTURNS' active learning.

OpenTURNS' results are cached beside this file, and a run fills in whatever is missing.
"""

import numpy as np
import pandas as pd
from scipy.stats import gmean
from threadpoolctl import threadpool_limits

from benchmarks.cache import resumable
from benchmarks.reliability import peer
from benchmarks.reliability.problems import BUDGET, Problem, problems
from selsamp import Box, SelectiveSampler
from selsamp.support.progress import progress

PRECISION = 0.1


@resumable(ignore=["problem"])
def solve(name: str, problem: Problem) -> dict:
    """One run with the defaults. The estimates are over the reference."""
    sampler = SelectiveSampler(Box(problem.inputs), threshold=problem.threshold)
    sampler.run(lambda x: problem([x])[0], BUDGET, stop_at_precision=PRECISION)
    value, low, high = sampler.shares().loc[False] / problem.reference
    return {
        "problem": name,
        "inputs": len(problem.inputs),
        "reference": f"{problem.reference:.2e}",
        "calls": len(sampler.queries),
        "value": value,
        "low": low,
        "high": high,
        "within 10%": bool(abs(value - 1) <= PRECISION),
        "covered": bool(low <= 1 <= high),
    }


def against(name: str, ours: pd.DataFrame, theirs: pd.DataFrame) -> dict:
    """Calls on the problems that both solve, and on those of them that it stopped on by itself."""
    solved = abs(theirs.value - 1) <= PRECISION
    both = solved & ours["within 10%"]
    stopped, ratios = both & (theirs.end == "stopped"), ours.calls / theirs.calls
    return {
        "its stopping rule": name,
        "it solves": int(solved.sum()),
        "both solve": int(both.sum()),
        "our calls over its": gmean(ratios[both]),
        "of those, it stopped early on": int(stopped.sum()),
        "our calls over its there": gmean(ratios[stopped]),
    }


@threadpool_limits.wrap(1)
def measure() -> dict[str, list[dict]]:
    everything = problems()
    ours = pd.DataFrame([solve(each.name, each) for each in progress(everything, "problems")])
    peers, beside = {}, ours[["problem", "calls"]].rename(columns={"calls": "our calls"})
    for stop in peer.STOPS:
        peers[stop] = theirs = pd.DataFrame([peer.result(each, stop) for each in everything])
        theirs["value"] = theirs.estimate / [each.reference for each in everything]
        beside = beside.join(theirs[["calls", "value", "end"]].add_prefix(f"{stop}: "))
    summary = {
        "problems": len(ours),
        "within 10%": int(ours["within 10%"].sum()),
        "intervals that cover": int(ours.covered.sum()),
        "stopped before the budget": int((ours.calls < BUDGET).sum()),
        "median calls": int(np.median(ours.calls)),
    }
    return {
        "summary": [summary],
        "misses": ours[~(ours["within 10%"] & ours.covered)].to_dict("records"),
        "problems": ours.to_dict("records"),
        "calls": [against(stop, ours, theirs) for stop, theirs in peers.items()],
        "peer": beside.to_dict("records"),
    }
