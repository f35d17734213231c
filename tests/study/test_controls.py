"""Negative controls: chapters in which every strategy is secretly random sampling.

They use few runs. With FULL_CONTROLS=1 in the environment they use each chapter's own number.
"""

import os

import matplotlib as mpl
import pytest

from bookbuild import gate
from bookbuild.project import Job, Project, code_cells, read
from selsamp import sampler
from selsamp.strategies import lookup
from selsamp.study import claims, figures
from selsamp.study.intervals import Estimate
from selsamp.study.verdicts import Finding

PROJECT = Project()
CLAIMS = PROJECT.claims()
RUNS = {"sampling": 12, "threshold": 4, "triangles": 6}  # and 2 for the rest


def cells(chapter):
    return code_cells(read(Job(PROJECT, chapter).source))


def gains(chapter):
    """The ids of the chapter's claims that selective sampling beats random sampling."""
    code = "".join(cell.source for cell in cells(chapter))
    return {id for id, claim in CLAIMS.items() if claim.beats_random and f'"{id}"' in code}


def judge_gains(chapter, monkeypatch):
    """Run a chapter as far as its last such claim, and return the findings on them."""
    wanted, found = gains(chapter), {}

    def check(id, estimate):
        found[id] = Finding(CLAIMS[id], {"": estimate} if type(estimate) is Estimate else estimate)

    monkeypatch.setenv("SELSAMP_JOBS", "1")
    monkeypatch.setattr(claims, "check", check)
    for name in "show", "slider":
        monkeypatch.setattr(figures, name, lambda *_, **__: mpl.pyplot.close("all"))
    scope = {"__name__": "__main__"}
    with mpl.rc_context():
        for cell in cells(chapter):
            exec(cell.source, scope)
            if "parameters" in cell.metadata.get("tags", []) and "FULL_CONTROLS" not in os.environ:
                scope["runs"] = RUNS.get(chapter, 2)
            if wanted <= found.keys():
                break
    return [found[id] for id in wanted]


@pytest.mark.parametrize("chapter", [name for name in PROJECT.chapters() if gains(name)])
def test_random_sampling_replicates_no_gain_and_fails_the_gate(chapter, monkeypatch):
    monkeypatch.setattr(sampler, "lookup", lambda _: lookup("random"))
    findings = judge_gains(chapter, monkeypatch)
    assert "replicated" not in {finding.verdict for finding in findings}
    if any(finding.claim.verdicts == ["replicated"] for finding in findings):
        assert gate.unlisted({chapter: findings})


def test_without_the_swap_the_same_few_runs_do_show_the_gain(monkeypatch):
    assert {finding.verdict for finding in judge_gains("sampling", monkeypatch)} == {"replicated"}
