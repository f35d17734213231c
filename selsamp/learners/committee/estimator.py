"""The committee as a scikit-learn classifier."""

from collections import defaultdict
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

from selsamp.learners.committee.family import Family
from selsamp.learners.committee.kernels import KERNELS, Kernel
from selsamp.learners.committee.networks import Networks
from selsamp.learners.committee.panel import Panel
from selsamp.learners.committee.processes import Process
from selsamp.learners.committee.scaling import OnRanks, Scaling
from selsamp.learners.committee.shapes import Shapes
from selsamp.learners.committee.trees import Trees
from selsamp.support.progress import chunked

FAMILIES = (*KERNELS, "shapes", "networks", "trees")


class SGCommittee(ClassifierMixin, BaseEstimator):
    """A committee that finds the simplest adequate model, and knows where it is in doubt.

    Several families of models learn side by side. Each is tested on new labels before it trains on
    them, and its record sets its weight. Inputs are scaled from the domain, and each family
    estimates the noise in the labels or averages over it.

    Parameters
    ----------
    families
        Which take part. "linear", "quadratic", "smooth" and "rough" are Gaussian processes;
        "shapes" are unions of cells with flat or round faces; "networks" are each pushed towards
        one class on background points, as in the SG-net; "trees" are extremely randomised trees.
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
        The labels seen, sorted.
    weights_
        Each family's share of the vote, by name.
    """

    default_strategy = "diverse"

    def __init__(
        self,
        families: Sequence[str] = FAMILIES,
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
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        rng = np.random.default_rng(self.random_state)
        if background is None:
            sample = points
            unlabelled = rng.uniform(points.min(0), points.max(0), (4096, points.shape[1]))
        else:
            unlabelled = validate_data(self, background, dtype=float, reset=False)
            sample = np.vstack([unlabelled, points])
        scaling = Scaling(sample)

        examples = np.column_stack([points, codes])
        known = self._known_rows(examples, classes, scaling)
        if not known:
            self.classes_, self._scaling, self._settings = classes, scaling, self.get_params()
            self._panel = Panel(
                [self._family(name, scaling(sample), rng) for name in self.families]
            )
        # New rows are shuffled, so that a table sorted by class still tests the families fairly.
        order = known + rng.permutation(np.setdiff1d(np.arange(len(codes)), known)).tolist()
        self._examples = examples[:0]  # an interrupted fit must not be carried on
        if len(classes) > 1:
            self._panel.learn(self._scaling(points[order]), codes[order], self._scaling(unlabelled))
        self._examples = examples[order]
        self.weights_ = dict(zip(self.families, self._panel.weights.tolist(), strict=True))
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The probability of each class in `classes_`, shape (n, classes)."""
        check_is_fitted(self)
        points = validate_data(self, X, dtype=float, reset=False)
        if len(self.classes_) == 1:
            return np.ones((len(points), 1))
        return chunked(self._panel.predict_proba, self._scaling(points), 1024)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The likeliest class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def doubt(self, X: ArrayLike) -> np.ndarray:
        """One minus the lead of the likeliest class over the next; 1 while one class is known."""
        ranked = np.sort(self.predict_proba(X), axis=1)
        return 1 - ranked[:, -1] + ranked[:, -2:][:, 0]

    def in_doubt(self, X: ArrayLike) -> np.ndarray:
        """Where the likeliest class leads by less than 90% does over 10%."""
        return self.doubt(X) > 0.2

    def _known_rows(self, examples: np.ndarray, classes: np.ndarray, scaling: Scaling) -> list[int]:
        """Where the last fit's examples are in `examples`; none if this fit must start afresh."""
        if not (
            self.warm_start
            and hasattr(self, "_examples")
            and self._settings == self.get_params()
            and self._examples.shape[1] == examples.shape[1]
            and np.array_equal(classes, self.classes_)
            and np.all(scaling.unit <= 4 * self._scaling.unit)
        ):
            return []
        rows = defaultdict(list)
        for row, example in enumerate(examples):
            rows[example.tobytes()].append(row)
        try:
            return [rows[example.tobytes()].pop() for example in self._examples]
        except IndexError:  # a label was changed or withdrawn
            return []

    def _family(self, name: str, sample: np.ndarray, rng: np.random.Generator) -> Family:
        d, classes = sample.shape[1], len(self.classes_)
        rng = np.random.default_rng(rng.integers(2**63))
        if name == "shapes":
            return Shapes(d, classes, self.effort, rng)
        if name == "trees":
            return Trees(classes, self.effort, rng)
        if name == "networks":
            return Networks(
                self.module, d, classes, self.n_networks, self.gamma, self.device, self.effort, rng
            )
        process = Process(Kernel(name, d, self.device), classes, self.effort, rng)
        return OnRanks(process, sample) if name == "rough" else process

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
