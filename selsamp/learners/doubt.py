"""A fitted learner's doubt: its own measure if it has one, else its margin."""

from copy import copy
from functools import partial
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC, NuSVC

from selsamp.learners.fitted import Fitted, last_step, through
from selsamp.support.progress import chunked


def has_margin(learner: Any) -> bool:
    """Whether the learner scores its classes."""
    return hasattr(learner, "predict_proba") or hasattr(learner, "decision_function")


def has_doubt(learner: Any) -> bool:
    """Whether `in_doubt` can be found for this learner."""
    return hasattr(last_step(learner), "in_doubt") or has_margin(learner)


def margin(learner: Any, X: np.ndarray) -> np.ndarray:
    """How far the likeliest class leads the next: 0 on the boundary, 1 at the edge of doubt.

    That edge is a lead of 0.8 in probability (90% against 10%) or, for a learner that has only a
    decision function, a lead of 1, which is a support vector machine's own margin.
    """
    return chunked(partial(_lead, learner), X)


def _lead(learner: Any, X: np.ndarray) -> np.ndarray:
    if hasattr(learner, "predict_proba"):
        scores = learner.predict_proba(X) / 0.8
    elif type(learner) is Fitted:
        return _lead(learner.unwrapped, learner._prepare(X))
    elif isinstance(learner, Pipeline):
        return _lead(last_step(learner), through(learner, X))
    elif hasattr(learner, "best_estimator_"):  # a search over settings
        return _lead(learner.best_estimator_, X)
    elif isinstance(learner, SVC | NuSVC) and len(learner.classes_) > 2:
        return _closest_duel(learner, X)
    else:
        scores = learner.decision_function(X)
    if scores.ndim == 1 or scores.shape[1] == 1:
        return np.abs(scores.ravel())
    scores = np.sort(scores, axis=1)
    return scores[:, -1] - scores[:, -2]


def _closest_duel(machine: SVC | NuSVC, X: np.ndarray) -> np.ndarray:
    """The winner's narrowest win, class against class. The usual scores are votes, not margins."""
    duels = copy(machine).set_params(decision_function_shape="ovo").decision_function(X)
    first, second = np.triu_indices(len(machine.classes_), k=1)
    narrowest = [
        np.hstack([duels[:, first == c], -duels[:, second == c]]).min(axis=1)
        for c in range(len(machine.classes_))
    ]
    return np.max(narrowest, axis=0).clip(min=0)


def in_doubt(learner: Any, X: np.ndarray) -> np.ndarray:
    """Which rows of `X` lie in the learner's estimate of the region of uncertainty."""
    if hasattr(learner, "in_doubt"):
        return chunked(learner.in_doubt, X)
    return margin(learner, X) < 1


def doubt(learner: Any, X: np.ndarray) -> np.ndarray:
    """Graded doubt about each row of `X`; larger is more doubtful."""
    if hasattr(learner, "doubt"):
        return chunked(learner.doubt, X)
    if hasattr(learner, "in_doubt"):
        return in_doubt(learner, X).astype(float)
    return np.exp(-4 * margin(learner, X))
