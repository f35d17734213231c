"""The sampler's own copy of the learner, fitted only when it is needed."""

import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import clone, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import has_fit_parameter

from selsamp.domains import Domain
from selsamp.learners.doubt import has_doubt, in_doubt
from selsamp.storage.state import Examples, Ledger
from selsamp.support.progress import chunked

BACKGROUND_POINTS = 4096
REFERENCE_POINTS = 2048
FEW = 10
"""With fewer examples of some class than this, a learner may refuse to fit: 5-fold
cross-validation does, for instance."""


class TooFewLabelsError(NotFittedError):
    """The learner cannot be fitted to the labels so far."""


def generator(seed: int, purpose: str, step: int = 0) -> np.random.Generator:
    """An independent generator for each purpose and step, so that a resumed study draws alike."""
    return np.random.default_rng([seed, int.from_bytes(purpose.encode(), "big"), step])


class Model:
    """Clones and seeds a learner, and keeps it fitted to a ledger's labels."""

    def __init__(self, learner: Any, domain: Domain, ledger: Ledger, seed: int) -> None:
        if learner is None:
            from selsamp.learners.committee import SGCommittee  # Loads torch.

            learner = SGCommittee()
        if isinstance(learner, type) or not hasattr(learner, "fit"):
            raise TypeError(
                f"The learner must be a scikit-learn estimator such as SVC(), not {learner!r}."
            )
        self.template = clone(learner)
        state = int(generator(seed, "learner").integers(2**31))
        names = [name for name in learner.get_params() if name.split("__")[-1] == "random_state"]
        self.template.set_params(**dict.fromkeys(names, state))
        self.regression = is_regressor(learner)
        usual = "spread" if self.regression else "margin"
        self.default_strategy: str = getattr(learner, "default_strategy", usual)
        self._learner = clone(self.template)
        # Learners written for this loop, which name a strategy, start from a single example.
        self._fits_any_labels = hasattr(learner, "default_strategy")
        self._takes_background = has_fit_parameter(learner, "background")
        self._domain = domain
        self._ledger = ledger
        self.seed = seed
        self._fitted_at = -1
        self._doubt = (-1, np.nan)

    @property
    def current(self) -> bool:
        """Whether the learner is already fitted to the latest labels."""
        return self._fitted_at == len(self._ledger.answers)

    def fitted(self) -> Any:
        """The learner, refitted if a label has changed since its last fit."""
        if not self.current:
            answers = len(self._ledger.answers)
            self._fit(self._learner, self._ledger.examples(answers))
            self._fitted_at = answers
        return self._learner

    def predict(self, X: np.ndarray) -> np.ndarray:
        """The label of each row of `X`."""
        y = self._ledger.examples().y
        if len(y) and (not len(X) or self._needs_second_class(y)):
            return np.repeat(y[:1], len(X), axis=0)
        return chunked(self.fitted().predict, X)

    def doubt(self) -> float:
        """The share of the domain in doubt now."""
        if self._doubt[0] != (answers := len(self._ledger.answers)):
            self._doubt = (answers, self._share(self.fitted))
        return self._doubt[1]

    def doubt_after(self, answers: int) -> float:
        """The share that was in doubt after that many answers, from a separate fit."""
        return self._share(lambda: self._fit(clone(self.template), self._ledger.examples(answers)))

    @cached_property
    def reference(self) -> np.ndarray:
        """The fixed sample of the domain on which doubt is measured."""
        return self._domain.sample(REFERENCE_POINTS, generator(self.seed, "reference"))

    def _share(self, fitted: Callable[[], Any]) -> float:
        if not has_doubt(self.template):
            return np.nan
        try:
            return float(in_doubt(fitted(), self.reference).mean())
        except TooFewLabelsError:
            return 1.0

    def _needs_second_class(self, y: np.ndarray) -> bool:
        return not self._fits_any_labels and not self.regression and bool((y == y[0]).all())

    def _fit(self, learner: Any, examples: Examples) -> Any:
        _, X, y = examples
        if not len(y):
            raise TooFewLabelsError("there are no labels yet")
        if self._needs_second_class(y):
            raise TooFewLabelsError("fewer than two classes are known")
        extra = {}
        if self._takes_background:
            rng = generator(self.seed, "background", len(y))
            extra["background"] = self._domain.sample(BACKGROUND_POINTS, rng)
        try:
            learner.fit(X.copy(), y.copy(), **extra)
            if len(y) < FEW and not self._fits_any_labels:
                learner.predict(X[:1])  # Nearest-neighbour learners object only here.
        except ValueError as error:
            rarest = len(y) if self.regression else np.unique(y, return_counts=True)[1].min()
            # scikit-learn's error for a bad parameter is both a ValueError and a TypeError.
            if self._fits_any_labels or rarest >= FEW or isinstance(error, TypeError):
                raise
            warnings.warn(f"The learner may need more labels. It says: {error}", stacklevel=2)
            raise TooFewLabelsError(f"the learner cannot be fitted yet: {error}") from error
        return learner
