"""One output's model: members are tuned, marked on answers left out, and weighed."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from selsamp.learners.committee.panel import TEMPER, weigh
from selsamp.learners.margins.beliefs import Belief, Blend, Constant, Extreme, Gated, Side
from selsamp.learners.margins.pieces import Split, split
from selsamp.learners.margins.process import Process
from selsamp.learners.margins.tuning import Answers, Design, Tuning
from selsamp.learners.margins.warps import WARPS

Classify = Callable[[np.ndarray, np.ndarray], Any]
"""Fits a classifier to points and their classes."""

WORKING_SET = 1200  # the most answers that a process conditions on
MEMBERS = 3  # the most processes that are consulted
TIES = 3  # so many equal answers at one end are a plateau or a code, and not a measurement
WARP_COST = 2.0  # in log probability, since a warp has settings to overfit with
CLEAN = 0.01  # a process that misses no answer left out by more needs neither pieces nor signs
SMOOTH = 0.3  # one that leads its rough twin by this log evidence an answer may miss by more
PLAIN = 3.0  # the prior log odds for a plain process, which overfits noise less
GAIN = 0.3  # in log density for each answer, which pieces must add
CONFLICT = 0.99  # a process this sure of the wrong side cannot be bent to fit a plateau
SIGNS_FROM = 10  # answers; with fewer, the sign's record is luck
SIGNS_START = 0.05  # in log probability an answer, as near the boundary they barely beat a coin


def learn(X: np.ndarray, margins: np.ndarray, origin: float, classify: Classify) -> Belief:
    """A belief about one output, from its margins at the rows of `X`."""
    flat = _plateaus(margins)
    values, groups = np.unique(margins[flat], return_inverse=True)
    constants = [Constant(value) for value in values]
    if flat.all() and len(values) == 1:
        return Constant(values[0], unsure=2 / (len(X) + 2))
    if flat.all():
        return Gated(constants, classify(X, groups))

    answers = Answers(X[~flat], margins[~flat], origin).thinned(WORKING_SET)
    # A warp that is learned on one side of the threshold says nothing of the way to it.
    one_sided = flat.any() and len(np.unique(answers.margins > 0)) == 1
    belief, misleading = _from_numbers(answers, WARPS[:1] if one_sided else WARPS, classify)
    if flat.any():
        above = margins[flat] > 0
        if (abs(belief.at(X[flat])(0.0) - ~above) > CONFLICT).any():
            pieces = np.zeros(len(X), dtype=int)
            pieces[flat] = groups + 1
            belief = Gated([belief, *constants], classify(X, pieces))
        else:
            belief.bound(X[flat], np.zeros(len(above)), above)
            for end in constants:
                belief = Extreme([belief, end], lowest=end.margin > 0)
    if misleading:
        sides = [Side(belief, above=False), Side(belief, above=True)]
        return Gated(sides, classify(X, margins > 0))
    return belief


def _plateaus(margins: np.ndarray) -> np.ndarray:
    """Which answers tell only their side of the threshold: lone, infinite, or tied at an end."""
    flat = np.isinf(margins) | (len(margins) == 1)
    finite = margins[~flat]
    for end in finite.min(initial=0), finite.max(initial=np.finfo(float).tiny):
        if (margins == end).sum() >= TIES:
            flat |= margins == end
    return flat


def _from_numbers(
    answers: Answers, warps: Sequence[str], classify: Classify
) -> tuple[Belief, bool]:
    """The best account of finite answers, and whether their signs alone would do better."""
    members = _processes(answers, warps)
    marks = [member.marks(answers) for member in members]
    densities = np.array([each.log_density for each in marks])
    evidence = np.array([each.evidence + PLAIN * each.tuning.design.plain for each in members])
    weights = softmax(np.log(_weigh(densities) + 1e-3) + TEMPER * evidence)
    weights[np.argsort(-weights)[MEMBERS:]] = 0
    weights /= weights.sum()
    whole, best = Blend.of(members, weights), weights.argmax()
    missed = abs(members[best].left_out[0] - members[best].z).max()
    smooth = evidence[0] - evidence[1] > SMOOTH * len(answers.few)
    if missed < CLEAN * (10 if smooth else 1):
        return whole, False
    found = split(members[best], answers)
    if found and found.score > densities.mean(axis=1).max() + GAIN:
        weights = _weigh(np.array([densities[best], found.log_density]))
        return Blend.of([whole, _joined(found, classify)], weights), False
    return whole, _misleads(answers, weights @ [each.failing for each in marks])


def _processes(answers: Answers, warps: Sequence[str]) -> list[Process]:
    """The best warp in a rich process, smooth and rough; plain kriging; all inputs alike."""

    def cost(tuning: Tuning) -> float:
        return tuning.best.cost + WARP_COST * (tuning.design.warp != "none")

    tried = sorted((Tuning(answers, Design(warp)).climb(5) for warp in warps), key=cost)
    rich = min((tuning.climb() for tuning in tried[:2]), key=cost)
    others = [
        Tuning(answers, rich.design._replace(texture="rough"), rich.best.settings),
        Tuning(answers, Design(rich.design.warp, "supple", relevance=4, bend=0.01, plain=True)),
        Tuning(answers, Design(relevance=5, bend=0.01, plain=True)),
        Tuning(answers, Design(relevance=0.3, bend=0.01)),
    ]
    return [Process(tuning.climb(), answers) for tuning in [rich, *others]]


def _weigh(log_densities: np.ndarray) -> np.ndarray:
    """The committee's weights, from each density as a share of the best one for that answer."""
    return weigh(np.exp(log_densities - log_densities.max(axis=0)), np.ones(len(log_densities)))


def _joined(found: Split, classify: Classify) -> Belief:
    """The pieces under their rule. The lowest piece at a point is a bound on all the others."""
    X, margins = found.answers.X, found.answers.margins
    if found.rule == "gated":
        return Gated(found.pieces, classify(X, found.groups))
    for k, piece in enumerate(found.pieces):
        others = found.groups != k
        piece.bound(X[others], margins[others], np.full(others.sum(), found.rule == "lowest"))
    return Extreme(found.pieces, found.rule == "lowest")


def _misleads(answers: Answers, failing: np.ndarray) -> bool:
    """Whether the signs predict signs left out better than the chances `failing` from the numbers.

    A process on the signs stands in for the committee, which costs far more and does better.
    """
    above = answers.margins > 0
    if len(answers) < SIGNS_FROM or min(above.sum(), (~above).sum()) < 3:
        return False
    signs = Answers(answers.X, np.where(above, 1.0, -1.0))
    stand_in = Process(Tuning(signs, Design("none", "supple", 1, 0.01)).climb(8), signs)
    record = abs(np.array([stand_in.marks(signs).failing, failing]) - above)
    alone, numbers = np.log(record + 0.001).sum(axis=1)
    return bool(alone + SIGNS_START * len(answers) > numbers)
