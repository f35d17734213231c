"""A fitted learner that takes points as its caller has them, and answers in the user's classes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

POINTWISE = {
    *("predict", "predict_proba", "predict_log_proba", "decision_function", "score"),
    *("in_doubt", "doubt", "outputs", "error", "predict_value", "failing"),
    *("variance", "noise", "expected_variance", "supposing"),
}
"""The methods whose first argument is a table of points."""


def last_step(learner: Any) -> Any:
    """The learner itself, or the one at the end of its pipeline."""
    return last_step(learner[-1]) if isinstance(learner, Pipeline) else learner


def through(learner: Any, X: Any) -> Any:
    """`X` as the last step of a fitted learner gets it."""
    if not isinstance(learner, Pipeline):
        return X
    return through(learner[-1], learner[:-1].transform(X) if len(learner) > 1 else X)


def _ending_in(learner: Any, step: Any) -> Any:
    """The learner with another last step."""
    if not isinstance(learner, Pipeline):
        return step
    *earlier, (name, last) = learner.steps
    return Pipeline([*earlier, (name, _ending_in(last, step))])


class Fitted:
    """Passes for the estimator, `unwrapped`, and for the last step of it if it is a pipeline.

    `prepare` turns points into what the estimator was fitted to. If that was class numbers,
    `classes` has the class of each.
    """

    def __init__(
        self, unwrapped: Any, prepare: Callable[[Any], Any], classes: np.ndarray | None = None
    ) -> None:
        vars(self).update(unwrapped=unwrapped, _prepare=prepare, _classes=classes)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and not name.startswith("__sklearn"):
            raise AttributeError(name)
        if name == "classes_" and self._classes is not None:
            return self._classes
        whole = hasattr(self.unwrapped, name)
        member = getattr(self.unwrapped if whole else last_step(self.unwrapped), name)
        if name == "decide" and self._classes is not None:
            return lambda chances: self._classes[member(chances)]
        if name not in POINTWISE or not callable(member):
            return member

        def inputs(X: Any) -> Any:
            return self._prepare(X) if whole else through(self.unwrapped, self._prepare(X))

        if name == "expected_variance":
            return lambda candidates, reference: member(inputs(candidates), inputs(reference))
        if name == "supposing":
            return lambda X: Fitted(_ending_in(self.unwrapped, member(inputs(X))), self._prepare)

        def method(X: Any, *args: Any, **options: Any) -> Any:
            if name == "score" and self._classes is not None:
                return np.average(self.predict(X) == np.asarray(args[0], dtype=object))
            result = member(inputs(X), *args, **options)
            numbered = name == "predict" and self._classes is not None
            return self._classes[np.ravel(result).astype(int)] if numbered else result

        return method

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.unwrapped, name, value)

    def __getitem__(self, step: Any) -> Any:
        return self.unwrapped[step]

    def __sklearn_is_fitted__(self) -> bool:
        return True

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # so that isinstance sees the estimator
        return type(self.unwrapped)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return Fitted, (self.unwrapped, self._prepare, self._classes)

    def __dir__(self) -> list[str]:
        return ["unwrapped", *dir(self.unwrapped)]

    def __repr__(self) -> str:
        return repr(self.unwrapped)
