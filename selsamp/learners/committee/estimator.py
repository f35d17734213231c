"""The committee as a scikit-learn classifier."""

import warnings
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from torch import nn

from selsamp.domains.distances import Ranks
from selsamp.learners.committee.examples import Examples
from selsamp.learners.committee.family import Family
from selsamp.learners.committee.kernels import KERNELS, Kernel, additive
from selsamp.learners.committee.limits import (
    FEW_COLUMNS,
    SOME_CLASSES,
    check_size,
    class_by_class,
    suits,
)
from selsamp.learners.committee.networks import Networks
from selsamp.learners.committee.panel import Panel
from selsamp.learners.committee.processes import Process
from selsamp.learners.committee.rare import favour
from selsamp.learners.committee.regression import Regression
from selsamp.learners.committee.scaling import Scaling
from selsamp.learners.committee.shapes import Shapes
from selsamp.learners.committee.trees import Boosting, Forest
from selsamp.learners.committee.views import Neighbourly, Viewing
from selsamp.support.progress import chunked

USUAL = (*KERNELS, "shapes", "networks", "boosting")
FAMILIES = (*USUAL, "trees")


class SGCommittee(ClassifierMixin, BaseEstimator):
    """A committee that finds the simplest adequate model, and knows where it is in doubt.

    Several families of models learn side by side. Each is tested on new labels before it trains on
    them, and its record sets its weight. Inputs are scaled from the domain, and each family
    estimates the noise in the labels or averages over it.

    Parameters
    ----------
    families
        Which take part. "linear", "quadratic", "smooth" and "rough" are Gaussian processes;
        "clusters" is one on points moved towards their unlabelled neighbours, for wide tables;
        "shapes" are unions of cells with flat or round faces; "networks" are each pushed towards
        one class on background points, as in the SG-net; "boosting" is gradient-boosted trees.
        "trees", a forest, adds nothing to these and takes part only if listed. A family sits out a
        problem too large for it, unless it has `module` or no other would be left.
    module
        The network to copy, in place of two hidden layers of 32 units. It maps scaled inputs (n, d)
        to logits (n, classes), or to one logit for two classes. The copies draw fresh weights,
        except in frozen layers, and run in evaluation mode. The module itself is left as it is.
    n_networks
        How many networks; at least one for each class is used.
    gamma
        The strength of the push on background points; 0 for none.
    effort
        Scales the work in each fit: training steps, shapes tried and trees grown.
    device
        Where torch trains the networks and the Gaussian processes. It must support float64.
    warm_start
        Whether a fit whose examples include all those of the last fit carries on from it.
        Any other fit starts afresh.
    random_state
        A seed. The global random states of NumPy and torch are never changed.

    Attributes
    ----------
    classes_
        The labels seen, sorted. There may be up to 500, and up to 10,000 columns.
    weights_
        Each family's share of the vote, by name.
    """

    default_strategy = "diverse"
    _examples: Examples | None

    def __init__(
        self,
        families: Sequence[str] = USUAL,
        *,
        module: nn.Module | None = None,
        n_networks: int = 8,
        gamma: float = 0.75,
        effort: float = 1.0,
        device: str = "cpu",
        warm_start: bool = True,
        random_state: int | None = None,
    ):
        self.families = families
        self.module = module
        self.n_networks = n_networks
        self.gamma = gamma
        self.effort = effort
        self.device = device
        self.warm_start = warm_start
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, background: ArrayLike | None = None) -> Self:
        """Learn from the examples, carrying on from the last fit if they only add to it.

        `background` is a sample of unlabelled points; by default, uniform on the bounding box of X.
        """
        self._check_parameters()
        points, labels = validate_data(self, X, y, dtype=float)
        with warnings.catch_warnings(action="ignore"):  # it takes many classes for a regression
            check_classification_targets(labels)
        classes, which = np.unique(labels, return_inverse=True)
        check_size(points.shape[1], len(classes))
        rng = np.random.default_rng(self.random_state)
        if background is None:
            sample = points
            unlabelled = rng.uniform(points.min(0), points.max(0), (4096, points.shape[1]))
        else:
            unlabelled = validate_data(self, background, dtype=float, reset=False)
            sample = np.vstack([unlabelled, points])

        last = self._examples if self._carries_on(sample, len(classes)) else None
        self._examples = None  # an interrupted fit must not be carried on
        examples = last and last.extended(points, which, rng)
        if examples is None:
            self._scaling, self._settings = Scaling(sample), self.get_params()
            self._room = self._room_for(len(classes))
            self._names, families = self._seat(self._scaling(sample), rng)
            # Left to choose alone, "clusters" never asks about the points that it misplaces.
            junior = self._names.index("clusters") if "clusters" in self._names else None
            self._panel, examples = Panel(families, junior), Examples.first(points, which, rng)
        self.classes_, self._codes, self._favour = classes, examples.codes, np.ones(len(classes))
        if len(classes) > 1:
            scaled, sound = self._scaling(unlabelled), self._scaling.sound(examples.X, examples.y)
            y = examples.y[sound]
            self._panel.learn(self._scaling(examples.X[sound]), y, scaled)
            if background is not None and len(classes) == 2:
                foreseen = self._panel.weights @ self._panel.record
                self._favour = favour(self._proba, scaled, self._codes.argsort()[y], foreseen)
        self._examples = examples
        weights = zip(self._names, self._panel.weights.tolist(), strict=True)
        self.weights_ = dict.fromkeys(self.families, 0.0) | dict(weights)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The probability of each class in `classes_`, shape (n, classes)."""
        check_is_fitted(self)
        points = validate_data(self, X, dtype=float, reset=False)
        if len(self.classes_) == 1:
            return np.ones((len(points), 1))
        return chunked(lambda part: self._proba(self._scaling(part)), points, 1024)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The likeliest class, except that a rare one of two is named where that raises its F1.

        A class is rare if it seems to hold about 5% of the background or less. For the fewest
        errors whatever their kind, take the largest of `predict_proba`.
        """
        return self.decide(self.predict_proba(X))

    def decide(self, chances: np.ndarray) -> np.ndarray:
        """The classes that `predict` gives to rows with these probabilities."""
        return self.classes_[(chances * self._favour).argmax(axis=1)]

    def doubt(self, X: ArrayLike) -> np.ndarray:
        """One minus the lead of the likeliest class over the next; 1 while one class is known."""
        ranked = np.sort(self.predict_proba(X), axis=1)
        return 1 - ranked[:, -1] + ranked[:, -2:][:, 0]

    def in_doubt(self, X: ArrayLike) -> np.ndarray:
        """Where the likeliest class leads by less than 90% does over 10%."""
        return self.doubt(X) > 0.2

    def _proba(self, scaled: np.ndarray) -> np.ndarray:
        chances = self._panel.predict_proba(scaled)[:, self._codes]
        return chances / chances.sum(axis=1, keepdims=True)

    def _room_for(self, classes: int) -> int:
        """The classes to build for. Many arrive one by one, and each would force a fresh start."""
        exact = classes <= SOME_CLASSES or self.module is not None
        return classes if exact else 2 ** (classes - 1).bit_length()

    def _carries_on(self, sample: np.ndarray, classes: int) -> bool:
        """Whether the families of the last fit suit this one."""
        return (
            self.warm_start
            and hasattr(self, "_scaling")
            and self._settings == self.get_params()
            and len(self._scaling.unit) == sample.shape[1]
            and self._room == self._room_for(classes)
            and self._scaling.suits(sample)
        )

    def _seat(self, sample: np.ndarray, rng: np.random.Generator) -> tuple[list[str], list[Family]]:
        """The families that take part in a problem of this size, and their names."""
        own = "networks" if self.module is not None else None
        names = [n for n in self.families if n == own or suits(n, sample.shape[1], self._room)]
        names = names or list(self.families)
        return names, [self._family(name, sample, rng) for name in names]

    def _family(self, name: str, sample: np.ndarray, rng: np.random.Generator) -> Family:
        d, classes = sample.shape[1], self._room
        rng = np.random.default_rng(rng.integers(2**63))
        if name == "shapes":
            return Shapes(d, classes, self.effort, rng)
        if name in ("trees", "boosting"):
            return (Forest if name == "trees" else Boosting)(classes, self.effort, rng)
        if name == "networks":
            return Networks(
                self.module, d, classes, self.n_networks, self.gamma, self.device, self.effort, rng
            )
        kind = Process if class_by_class(d, classes) else Regression
        kernel = Kernel(name, d, self.device)
        # Picking the few inputs that matter out of dozens takes more steps.
        searching = additive in kernel.terms and d > FEW_COLUMNS
        process = kind(kernel, classes, self.effort * (1 + searching), rng)
        if name == "clusters":
            return Viewing(process, Neighbourly(sample))
        return Viewing(process, Ranks(sample)) if name == "rough" else process

    def _check_parameters(self) -> None:
        if not 0 < len(set(self.families) & set(FAMILIES)) == len(self.families):
            raise ValueError(f"families must list some of {FAMILIES}, not {self.families!r}.")
        try:
            torch.zeros(1, dtype=torch.float64, device=self.device)
        except (RuntimeError, AssertionError) as error:  # the second if torch lacks CUDA
            raise ValueError(
                f"device {self.device!r} is not usable ({error}). Try 'cpu'."
            ) from error
        if self.module is not None and not isinstance(self.module, nn.Module):
            raise TypeError(f"module must be an instance of torch.nn.Module, not {self.module!r}.")
        if self.module is not None and "networks" not in self.families:
            raise ValueError("module would not be used: add 'networks' to families.")
        check_scalar(self.n_networks, "n_networks", Integral, min_val=1)
        check_scalar(self.gamma, "gamma", Real, min_val=0)
        check_scalar(self.effort, "effort", Real, min_val=0, include_boundaries="neither")
