"""Predicted classes with their probabilities, from any learner."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from selsamp.learners.adapter import in_order
from selsamp.learners.model import Model
from selsamp.storage.state import State
from selsamp.support.progress import chunked


class Prediction(NamedTuple):
    """The predicted class of each point, and the probability of each of `classes` there."""

    classes: list[Any]
    labels: np.ndarray
    chances: np.ndarray

    def chance_of(self, labels: np.ndarray) -> np.ndarray:
        """The probability of one label at each point; 0 for a class that is not known."""
        pairs = enumerate(self.classes)
        return sum((self.chances[:, k] * (labels == c) for k, c in pairs), np.zeros(len(labels)))


def predict(learner: Any, points: Any) -> Prediction:
    """What a fitted learner says. Without probabilities of its own, its scores are squashed."""
    classes = np.asarray(learner.classes_)
    if hasattr(learner, "predict_proba"):
        chances = chunked(learner.predict_proba, points)
        if hasattr(learner, "decide"):  # saves scoring every point twice
            return Prediction(classes.tolist(), learner.decide(chances), chances)
    labels = chunked(learner.predict, points)
    if hasattr(learner, "decision_function") and not hasattr(learner, "predict_proba"):
        scores = chunked(learner.decision_function, points).reshape(len(labels), -1)
        # At a margin of 1, where doubt ends, two classes stand at about 90% against 10%.
        chances = softmax(
            2.2 * (np.c_[0 * scores, scores] if len(classes) == 2 else scores), axis=1
        )
    elif not hasattr(learner, "predict_proba"):
        chances = (labels[:, None] == classes).astype(float)
        if hasattr(learner, "in_doubt"):
            chances[chunked(learner.in_doubt, points)] = 1 / len(classes)
    return Prediction(classes.tolist(), labels, chances)


def predict_now(model: Model, state: State, points: Any) -> Prediction:
    """What the study says of the user's points now, even if it knows but one class."""
    if model.adapter.regression:
        raise TypeError("A regressor has no classes. Use predict, and a random test set.")
    y = state.examples(state.mark).y
    if len(y) and (not points.shape[0] or model.adapter.needs_second_class(y)):
        labels, classes = model.predict(points, state.mark), in_order(y.tolist())
        return Prediction(classes, labels, np.ones((len(labels), len(classes))))
    return predict(model.adapter.for_user(model.at(state.mark)), points)
