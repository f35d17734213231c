import json
from math import inf, nan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from selsamp.study import claims
from selsamp.study.intervals import Estimate, exact
from selsamp.study.verdicts import Claim, Finding, read_claims, verdict

MEETS = {
    "below": lambda x, limit: x < limit,
    "at_most": lambda x, limit: x <= limit,
    "above": lambda x, limit: x > limit,
    "at_least": lambda x, limit: x >= limit,
    "within": lambda x, limits: limits[0] <= x <= limits[1],
}
RANGES = st.lists(st.integers(-3, 3), min_size=2, max_size=2).map(sorted)
HOLDS, FAILS, OPEN = exact(-1), exact(1), Estimate(0, -1, 1)


@settings(derandomize=True, deadline=None)
@given(RANGES, RANGES, st.sampled_from(list(MEETS)))
def test_the_rule_agrees_with_trying_every_point_of_the_interval(interval, limits, rule):
    low, high = interval
    limit = limits if rule == "within" else limits[0]
    met = [MEETS[rule](x / 2, limit) for x in range(2 * low, 2 * high + 1)]
    expected = "replicated" if all(met) else "inconclusive" if any(met) else "not replicated"
    assert verdict(Estimate(low, low, high), {rule: limit}) == expected


@pytest.mark.parametrize("estimate", [Estimate(-1, -inf, inf), exact(nan)])
@pytest.mark.parametrize("criterion", [{"below": 0}, {"at_least": 0}, {"within": [-2, 2]}])
def test_one_run_or_nan_decides_nothing(estimate, criterion):
    assert verdict(estimate, criterion) == "inconclusive"


@pytest.mark.parametrize("criterion", [{}, {"under": 0}, {"within": 1}, {"below": 1, "above": 0}])
def test_an_unreadable_criterion_is_refused(criterion):
    with pytest.raises(ValueError, match="Give one of below"):
        verdict(HOLDS, criterion)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (HOLDS, HOLDS, "replicated"),
        (HOLDS, FAILS, "partly"),
        (HOLDS, OPEN, "partly"),
        (FAILS, OPEN, "not replicated"),
        (OPEN, OPEN, "inconclusive"),
    ],
)
def test_compound_claims(a, b, expected):
    assert Finding(Claim("t.c", "", "", "", {"below": 0}), {"a": a, "b": b}).verdict == expected


def test_parts_may_have_their_own_criteria():
    claim = Claim("t.c", "", "", "", {"a": {"below": 0}, "b": {"above": 0}})
    finding = Finding(claim, {"a": exact(-1), "b": exact(1)})
    assert finding.verdict == "replicated"
    assert "to be above 0" in claims.box(finding)


def test_a_borderline_claim_says_what_the_other_seeds_gave():
    both = ["replicated", "inconclusive"]
    claim = Claim("t.c", "", "", "", {"below": 0}, verdicts=both, seeds=both)
    assert "Seed 1: replicated. Seed 2: inconclusive." in claims.box(Finding(claim, {"": HOLDS}))


@pytest.fixture
def criteria(tmp_path, monkeypatch):
    monkeypatch.setattr(claims, "CRITERIA", tmp_path)
    path = tmp_path / "t.yml"
    path.write_text("- {id: t.c, claim: a <b>, paper: b, measure: c, criterion: {below: 0}}\n")
    return path


def test_check_shows_any_verdict_and_carries_its_record(criteria, monkeypatch):
    shown = []
    monkeypatch.setattr(claims, "emit", lambda html, text, **record: shown.append((html, record)))
    claims.check("t.c", Estimate(1, 0.5, inf))
    [(html, record)] = shown
    assert ">not replicated<" in html
    assert "a &lt;b&gt;" in html
    assert json.loads(record["parts"]) == {"": [1, 0.5, inf]}


def test_check_refuses_an_unknown_claim_and_an_empty_one(criteria):
    with pytest.raises(ValueError, match=r"no claim 'u\.c'"):
        claims.check("u.c", HOLDS)
    with pytest.raises(ValueError, match="no estimate"):
        claims.check("t.c", {})


def test_an_id_used_twice_is_refused(criteria):
    criteria.write_text(criteria.read_text() * 2)
    with pytest.raises(ValueError, match="twice"):
        read_claims(criteria)


@pytest.mark.parametrize(
    ("seed", "runs", "name"),
    [(0, 0, "runs"), (0, 2.5, "runs"), (0, "4", "runs"), (0, True, "runs"), (-1, 4, "seed")],
)
def test_start_refuses_bad_parameters_by_name(seed, runs, name):
    with pytest.raises(ValueError, match=f"^{name} must be a whole number"):
        claims.start(seed, runs)
