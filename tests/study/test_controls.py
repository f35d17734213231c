"""Negative controls: a chapter's own experiment and verdicts, with its method secretly random.

Each has enough runs for the real method to replicate, so a control that passes is not just short of
data. With FULL_CONTROLS=1 in the environment they use each chapter's own number of runs, and the
claims that need so many are held to that too.
"""

import os
import re
from typing import NamedTuple

import matplotlib as mpl
import pandas as pd
import pytest

from bookbuild.project import Job, Project, code_cells, read
from selsamp import sampler
from selsamp.strategies import lookup
from selsamp.study import claims, curves, figures, runs
from selsamp.study.intervals import Estimate
from selsamp.study.verdicts import Finding

PROJECT = Project()
CLAIMS = PROJECT.claims()
FULL = "FULL_CONTROLS" in os.environ


class Control(NamedTuple):
    runs: int
    cells: str = ""  # the ids of those needed after the set-up; by default, all
    unused: str = ""  # a pattern for the names of settings that no such claim needs
    slow: tuple[str, ...] = ()  # claims that need more runs than these
    swaps: tuple[tuple[str, str], ...] = ()  # for methods that do not go through the sampler


CONTROLS = {
    "sampling": Control(12, "d0dfb091 acb62af4"),
    "triangles": Control(
        16,
        "2a2e58bb 65794948 966e9401 8b9d4e2c 3356cf4f",
        slow=("triangles.beats_random_one_start",),
    ),
    "threshold": Control(12, "47c971da 35e220eb de06a5b0 53dc7fd7", "naive"),
    "power": Control(8, "3b66f963 a035d1ba 61f2f7f6 959c30f5 2f4e0c71 3de41c06"),
    "limits": Control(24, "42de98aa 786065e6"),
    "sensitivity": Control(6, "7139af9e 2163a4a5 bd6b6723", "(?!triangles).*"),
    "readings": Control(8, "r0000004 r0000005 r0000013 r0000015 r0000016 r0000018 r0000019"),
    "theory": Control(
        8,
        "t0000004 t0000007 t0000008 t0000010 t0000011",
        swaps=(
            ("query_by_committee(halfspaces, 60, rng)", "X"),
            ('"CAL, one slip": (0, 3, n)', '"CAL, one slip": (n, 3, 12)'),
        ),
    ),
}


def cells(chapter):
    return code_cells(read(Job(PROJECT, chapter).source))


def gains(chapter):
    """The ids of the chapter's claims that set a method against random sampling."""
    code = "".join(cell.source for cell in cells(chapter))
    return {id for id, claim in CLAIMS.items() if claim.beats_random and f'"{id}"' in code}


def judge_gains(chapter, control, monkeypatch, swapped):
    """Run a chapter as far as its last such claim, and return the findings on them."""
    wanted, found, usual = gains(chapter), {}, runs.repeat

    def check(id, estimate):
        found[id] = Finding(CLAIMS[id], {"": estimate} if type(estimate) is Estimate else estimate)

    def repeat(trial, settings, **options):
        used = {k: v for k, v in settings.items() if not re.fullmatch(control.unused, str(k))}
        return usual(trial, used, **options) if used else pd.DataFrame()

    monkeypatch.setenv("SELSAMP_JOBS", "1")
    monkeypatch.setattr(claims, "check", check)
    for module in runs, curves:
        monkeypatch.setattr(module, "repeat", repeat)
    for name in "show", "slider":
        monkeypatch.setattr(figures, name, lambda *_, **__: mpl.pyplot.close("all"))
    if swapped:
        monkeypatch.setattr(sampler, "lookup", lambda _: lookup("random"))
    scope, swaps = {"__name__": "__main__"}, dict(control.swaps if swapped else ())
    with mpl.rc_context():
        for place, cell in enumerate(cells(chapter)):
            if place > 1 and control.cells and cell.id not in control.cells.split():
                continue
            for old in [old for old in swaps if old in cell.source]:
                cell.source = cell.source.replace(old, swaps.pop(old))
            exec(cell.source, scope)
            if "parameters" in cell.metadata.get("tags", []) and not FULL:
                scope["runs"] = control.runs
            if wanted <= found.keys():
                break
    assert not swaps
    return {id: found[id] for id in wanted}


@pytest.mark.parametrize("chapter", [name for name in PROJECT.chapters() if gains(name)])
def test_random_sampling_replicates_no_gain(chapter, monkeypatch):
    control = CONTROLS.get(chapter, Control(2))
    for id, finding in judge_gains(chapter, control, monkeypatch, swapped=True).items():
        # Parts with criteria of their own are not all comparisons, so some of those may hold.
        alike = not finding.parts.keys() & finding.claim.criterion.keys()
        assert finding.verdict not in ("replicated", "partly" if alike else ""), id


def test_every_comparison_with_random_sampling_is_found_in_a_chapter():
    marked = {id for id, claim in CLAIMS.items() if claim.beats_random}
    assert marked == set().union(*map(gains, PROJECT.chapters()))


@pytest.mark.parametrize("chapter", CONTROLS)
def test_the_real_method_replicates_in_as_few_runs(chapter, monkeypatch):
    control = CONTROLS[chapter]
    found = judge_gains(chapter, control, monkeypatch, swapped=False)
    firm = [id for id in found if CLAIMS[id].verdicts == ["replicated"]]
    held = {id: found[id].verdict for id in firm if FULL or id not in control.slow}
    assert set(held.values()) == {"replicated"}, [claims.summary(found[id]) for id in held]
