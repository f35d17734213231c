"""Any scikit-learn estimator, made to fit a domain's points and a task's labels."""

import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from selsamp.domains import Domain, Pool
from selsamp.domains.points import Encoder
from selsamp.learners.fitted import Fitted, last_step, through
from selsamp.support.seeds import generator
from selsamp.tasks import Margins, Task, Values

BACKGROUND_POINTS = 4096
FEW = 10
"""With fewer examples of some class than this, a learner may refuse to fit: 5-fold
cross-validation does, for instance."""
TRIAL = 100
READS_COLUMNS = re.compile(r"ColumnTransformer|.*Vectorizer|(OneHot|Ordinal|Target)Encoder")
"""A learner with such a step wants the table as the user has it."""
ABOUT_LABELS = re.compile(r"(?i)\bclass(es|_weight)?\b|prior|n_samples|\by\b|output|constant")
"""An error in a trial fit that speaks of these may be the fault of the made-up labels."""


class TooFewLabelsError(NotFittedError):
    """The learner cannot be fitted to the labels so far."""


class Adapter:
    """Clones and seeds a learner, and finds the form in which it takes points."""

    def __init__(self, learner: Any, domain: Domain, task: Task, seed: int) -> None:
        if learner is not None and (isinstance(learner, type) or not hasattr(learner, "fit")):
            raise TypeError(
                f"The learner must be a scikit-learn estimator such as SVC(), not {learner!r}."
            )
        self.template = clone(_for_task(learner, task))
        state = int(generator(seed, "learner").integers(2**31))
        names = [n for n in self.template.get_params() if n.split("__")[-1] == "random_state"]
        self.template.set_params(**dict.fromkeys(names, state))
        final = last_step(self.template)
        self._margins = isinstance(task, Margins)
        self.regression = isinstance(task, Values) and not self._margins
        usual = "spread" if self.regression else "margin"
        self.default_strategy: str = getattr(final, "default_strategy", usual)
        # Learners written for this loop, which name a strategy, start from a single example.
        self._own = hasattr(final, "default_strategy")
        self.warm = self._own and getattr(self.template, "warm_start", False)
        self._takes_background = has_fit_parameter(final, "background")
        self._outputs = len(task.limits) if isinstance(task, Margins) else 1
        self._domain, self._seed, self._form = domain, seed, ""

    @property
    def form(self) -> str:
        """How the learner takes points, found by a trial fit. Raises if it takes none."""
        # Python 3.11's cached_property would hold one lock for all studies during the fit.
        self._form = self._form or self._find_form()
        return self._form

    def _find_form(self) -> str:
        encoder, parts = self._domain.encoder, [self.template, *self.template.get_params().values()]
        forms = ["features", "table"]
        if any(READS_COLUMNS.fullmatch(type(part).__name__) for part in parts):
            forms = ["table", *["column"] * (len(encoder.offered) == 1), "features"]
        elif encoder.is_sparse and not self._own:
            forms.insert(0, "sparse")
        errors = []
        for form in forms:
            try:
                with warnings.catch_warnings(action="ignore"):
                    self._try(form)
                return form
            except Exception as error:
                errors.append((form, error))
        for form, failure in errors:
            vague = isinstance(failure, ValueError) and not isinstance(failure, TypeError)
            if vague and ABOUT_LABELS.search(str(failure).partition("\n")[0]):
                return form
        raise ValueError(
            f"The learner failed a trial on this domain, so no label was bought: {errors[0][1]}"
        ) from errors[0][1]

    def needs_second_class(self, y: np.ndarray) -> bool:
        """Whether the learner cannot be fitted to labels that are all the same."""
        return not self._own and not self.regression and bool((y == y[0]).all())

    def fit(self, learner: Any, X: np.ndarray, table: Callable[[], Any], y: np.ndarray) -> Fitted:
        """`learner` fitted to features `X`, or to their `table()`. It will take features."""
        if not len(y):
            raise TooFewLabelsError("there are no labels yet")
        if self.needs_second_class(y):
            raise TooFewLabelsError("fewer than two classes are known")
        prepare = partial(_from_features, self._domain, self.form)
        inputs = X if self.form == "features" else _inputs(self._domain.encoder, self.form, table())
        classes, codes = (None, y) if self.regression or self._margins else _numbered(y)
        try:
            if classes is None or y.dtype.kind not in "Of":
                try:
                    return self._checked(Fitted(self._fit(learner, inputs, y, prepare), prepare), X)
                except ValueError:
                    if classes is None or self._own:
                        raise
                    with suppress(ValueError):  # XGBoost, for one, wants the classes 0 to k
                        numbered = self._fit(clone(learner), inputs, codes, prepare)
                        return self._checked(Fitted(numbered, prepare, classes), X)
                    raise
            fitted = Fitted(self._fit(learner, inputs, codes, prepare), prepare, classes)
            return self._checked(fitted, X)
        except ValueError as error:
            rarest = len(y) if classes is None else np.bincount(codes).min()
            enough = rarest >= FEW and (self.form != "table" or len(y) >= TRIAL)
            # scikit-learn's error for a bad parameter is both a ValueError and a TypeError.
            if self._own or enough or isinstance(error, TypeError):
                raise
            warnings.warn(f"The learner may need more labels. It says: {error}", stacklevel=2)
            raise TooFewLabelsError(f"the learner cannot be fitted yet: {error}") from error

    def for_user(self, fitted: Fitted) -> Fitted:
        """The same learner, taking points in the user's own values."""
        prepare = partial(_inputs, self._domain.encoder, self.form)
        return Fitted(fitted.unwrapped, prepare, fitted._classes)

    def _fit(self, learner: Any, inputs: Any, y: np.ndarray, prepare: Callable[..., Any]) -> Any:
        inputs, y = inputs.copy(), y.copy()
        y = y.reshape(len(y), -1) if self._margins else y
        if not self._takes_background:
            learner.fit(inputs, y)
            return learner
        rng = generator(self._seed, "background", len(y))
        background = prepare(self._domain.background(BACKGROUND_POINTS, rng))
        if isinstance(learner, Pipeline) and len(learner) > 1:
            learner.steps[:-1] = learner[:-1].fit(inputs, y).steps
        last_step(learner).fit(through(learner, inputs), y, background=through(learner, background))
        return learner

    def _checked(self, fitted: Fitted, X: np.ndarray) -> Fitted:
        """Some learners object only when they predict: to few neighbours, or to a new category."""
        if not self._own and (self.form == "table" or len(X) < FEW):
            size = 1024 if self.form == "table" else 1
            fitted.predict(self._domain.background(size, generator(self._seed, "trial")))
        return fitted

    def _try(self, form: str) -> None:
        """Fit a copy to made-up labels, and predict."""
        rng, prepare = generator(self._seed, "trial"), partial(_from_features, self._domain, form)
        size = TRIAL if isinstance(self.template, Pipeline) or not self._own else 1
        X = self._domain.background(size, rng)
        X = X[np.arange(size) % len(X)]
        y: np.ndarray = np.ones(size, dtype=int) if self._own else np.arange(size) % 2
        if self.regression or self._margins:
            y = 1 + rng.random((size, self._outputs) if self._margins else size)
        fitted = self._fit(clone(self.template), prepare(X), y, prepare)
        fitted.predict(prepare(X[:2]))
        if form == "table" and isinstance(pool := self._domain, Pool):  # a gap in each column
            fitted.predict(
                _inputs(
                    pool.encoder, form, pool.table.iloc[pool.table.isna().to_numpy().argmax(axis=0)]
                )
            )


def _for_task(learner: Any, task: Task) -> Any:
    """The default learner, or the user's. Each import loads torch, so none is made idly."""
    if isinstance(task, Margins):
        from selsamp.learners.margins import MarginModel

        if isinstance(learner, MarginModel):
            return clone(learner).set_params(threshold=task.limits)
        if learner is not None and not is_regressor(learner):
            raise TypeError(
                "With a threshold the learner must be a regressor whose predict takes "
                f"return_std=True, not {learner!r}. For a classifier, have the oracle give classes."
            )
        return MarginModel(task.limits, learner)
    if learner is None:
        from selsamp.learners.committee import SGCommittee

        return SGCommittee()
    return learner


def in_order(labels: Iterable[Any]) -> list[Any]:
    """The classes among these labels, sorted, with text after numbers."""
    return sorted(set(labels), key=lambda label: (isinstance(label, str), label))


def _numbered(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The classes in order, and each label's number."""
    if y.dtype != object:
        return np.unique(y, return_inverse=True)
    classes = in_order(y)
    return np.array(classes, dtype=object), np.array([classes.index(label) for label in y])


def _inputs(encoder: Encoder, form: str, points: Any) -> Any:
    """The user's points in the learner's form."""
    if form == "features":
        return encoder(points)
    if form == "sparse":
        return encoder.vectors(points)  # type: ignore[attr-defined]
    table: pd.DataFrame = encoder.table(points)[encoder.offered]
    return table.iloc[:, 0] if form == "column" else table


def _from_features(domain: Domain, form: str, features: np.ndarray) -> Any:
    return (
        features if form == "features" else _inputs(domain.encoder, form, domain.decode(features))
    )
