"""What an audit shows, with 95% intervals that rest on how it was drawn and not on the model.

Each audited point stands for 1 / probability points. Everything is built from the share of a group
of points that has some property, `Sample.rate`. Its interval is Clopper and Pearson's, extended to
unequal weights as Fay and Feuer extended the Poisson interval: each weighted count is taken as a
gamma variable, and at either end one more point of the largest weight is counted against us.
"""

import warnings
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from selsamp.domains import Pool
from selsamp.domains.base import NO_ROW
from selsamp.evaluation.audits import signatures
from selsamp.learners.adapter import in_order
from selsamp.learners.model import Model
from selsamp.storage.study import Study

DRAWS = 4000


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


class Rate(NamedTuple):
    """An estimate, with random draws of what it could be at the least and at the most."""

    value: Any
    least: Any
    most: Any

    def interval(self) -> Estimate:
        """The estimate and its interval."""
        low, high = np.quantile(self.least, 0.025), np.quantile(self.most, 0.975)
        return Estimate(
            float(self.value), float(min(low, self.value)), float(max(high, self.value))
        )


class Sample:
    """The latest audit and its top-ups, as weighted points.

    In a pool they stand for the rows that have not been asked, and `known` counts the labels of the
    others. A top-up draws from the rows that are left, so each call of `audit` gives an estimate of
    its own, and these are averaged by their sizes (Des Raj's estimator).
    """

    def __init__(self, study: Study, model: Model) -> None:
        state = study.state
        if not state.audits:
            raise ValueError("There is no audit yet. Call audit(n), and answer it like any batch.")
        last = state.audits[-1]
        designs = [each.design for each in state.audits if each.scores_the_same_as(last)]
        now = signatures(study, model)
        self.current = (last.mark, last.design["model"]) == (state.mark, now["model"])
        self.same_domain = last.design["domain"] == now["domain"]
        self.finite = isinstance(study.domain, Pool)
        self._rng = np.random.default_rng(0)
        total, earlier, rows = sum(len(each["entries"]) for each in designs), 0.0, []
        self.sizes: Counter[Any] = Counter()
        self._floors: Counter[Any] = Counter()
        for design in designs:
            part = len(design["entries"]) / total
            earlier += part
            # Frames of an endless domain differ in size, so each is scaled to that of the last.
            scale = 1 if self.finite else _size(last.design) / _size(design)
            for label, size, least in design["groups"]:
                self._floors[label] += least / scale
                self.sizes[label] = size if self.finite else self.sizes[label] + part * scale * size
            for entry, p, predicted in _draws(design):
                label, weight = state.queries[entry].label, part * scale / p
                outcome = None if label is None else study.task.outcome(label)
                variance = weight**2 * (1 - p * self.finite)
                rows.append((weight - earlier * self.finite, variance, predicted, outcome))
        self.weights, self._variances = np.array([row[:2] for row in rows]).T
        self.predicted, self.truth = np.array([row[2:] for row in rows], dtype=object).T
        self._answered = np.array([each is not None for each in self.truth])
        if not self._answered.any():
            raise ValueError("No point of the audit has an answer yet. They are in pending.")
        if unanswered := int((~self._answered).sum()):
            warnings.warn(
                f"{unanswered} audited point(s) have no label. The values leave them out, and the "
                "intervals allow for whatever they turn out to be.",
                stacklevel=3,
            )
        self.known: Counter[Any] = Counter()
        if self.finite:
            self.sizes = Counter({label: size for label, size, _ in last.design["groups"]})
            self.sizes.subtract(last.design["predictions"])
            asked = [q for q in state.queries[: last.entries.stop] if q.row != NO_ROW]
            held = [q.label for q in asked if q.role != "add" or q.label is not None]
            self.known.update(None if each is None else study.task.outcome(each) for each in held)
        self._labelled = Counter(
            study.task.outcome(q.label)
            for q in state.queries
            if q.row != NO_ROW and q.label is not None
        )
        met = [
            *self.known,
            *self._labelled,
            *self.sizes,
            *self.truth,
            *state.examples(state.mark).y.tolist(),
        ]
        self.classes = in_order(each for each in met if each is not None)

    def rate(self, event: np.ndarray, among: list[Any]) -> Rate:
        """The share that has `event`, of the points predicted to be of the classes `among`."""
        group = np.array([each in among for each in self.predicted])
        yes, no = group & self._answered & event, group & self._answered & ~event
        open_ = group & ~self._answered
        size = sum(self.sizes[label] for label in among)
        weights = [1 / self._floors[label] for label in among if self.sizes[label]]
        extra = max(max(weights, default=1) - self.finite, 1.0)
        found, others = (max(self.weights[each].sum(), 0.0) for each in (yes, no))
        least = 1 - _share(self._count(no | open_, extra), self._count(yes, 0))
        most = _share(self._count(yes | open_, extra), self._count(no, 0))
        if self.finite and size:  # A share of whole rows.
            least, most = np.floor(least * size + 0.5) / size, np.floor(most * size + 0.5) / size
        return Rate(found / (found + others) if found + others else np.nan, least, most)

    def error(self) -> Estimate:
        """The share of the points with no label that are predicted wrongly."""
        if not self.sizes.total():
            return Estimate(np.nan, np.nan, np.nan)
        return self.rate(self.truth != self.predicted, list(self.sizes)).interval()

    def shares(self) -> pd.DataFrame:
        """Each class's share of the domain."""
        total, unknown = self.sizes.total() + self.known.total(), self.known[None]
        rows = []
        for label in self.classes:
            hits, misses, _ = self._counts(label)
            value, least, most = (a + b for a, b in zip(hits, misses, strict=True))
            share = Rate(value / (total - unknown), least / total, (most + unknown) / total)
            rows.append(share.interval())
        shares = pd.DataFrame(rows, pd.Index(self.classes, name="class"))
        return self._within_labels(shares, total) if self.finite and self.same_domain else shares

    def _within_labels(self, shares: pd.DataFrame, rows: int) -> pd.DataFrame:
        """A pool's shares, kept to what its labels allow, those since the audit included.

        Those were chosen and are no sample, but they are certain, so the intervals still hold.
        """
        least = np.array([self._labelled[label] for label in self.classes]) / rows
        free = 1 - self._labelled.total() / rows
        more = (shares["value"] - least).clip(lower=0)
        value = least + free * _share(more, more.sum() - more)
        low, high = (shares[end].clip(least, least + free) for end in ("low", "high"))
        return shares.assign(value=value, low=np.minimum(low, value), high=np.maximum(high, value))

    def scores(self) -> pd.DataFrame:
        """Each class's precision and recall."""
        rows = []
        for label in self.classes:
            hits, misses, named = self._counts(label)
            precision = Rate(*(_share(h, n - h) for h, n in zip(hits, named, strict=True)))
            found = _share(hits.value, misses.value) if hits.value + misses.value else np.nan
            recall = Rate(
                found, _share(hits.least, misses.most), 1 - _share(misses.least, hits.most)
            )
            rows.append(
                [*(precision.interval() if named.value else [np.nan] * 3), *recall.interval()]
            )
        columns = pd.MultiIndex.from_product([["precision", "recall"], Estimate._fields])
        return pd.DataFrame(rows, pd.Index(self.classes, name="class"), columns)

    def _counts(self, label: Any) -> tuple[Rate, Rate, Rate]:
        """How many points of the class are named rightly, how many missed, and how many named."""
        size, total, known = self.sizes[label], self.sizes.total(), self.known[label]
        # The frame of an endless domain is a sample too.
        drawn = (
            np.full(DRAWS, size)
            if self.finite
            else self._rng.binomial(round(total), min(size / total, 1), DRAWS)
        )
        right = self.rate(self.truth == label, [label])
        wrong = self.rate(self.truth == label, [other for other in self.sizes if other != label])
        hits = Rate(
            known + size * np.nan_to_num(right.value, nan=1),
            known + drawn * right.least,
            known + drawn * right.most,
        )
        misses = Rate(
            (total - size) * np.nan_to_num(wrong.value),
            (total - drawn) * wrong.least,
            (total - drawn) * wrong.most,
        )
        return hits, misses, Rate(known + size, known + drawn, known + drawn)

    def _count(self, points: np.ndarray, extra: float) -> np.ndarray:
        """Draws of how many points these stand for, with one more of the weight `extra`."""
        mean = max(self.weights[points].sum(), 0) + extra
        variance = self._variances[points].sum() + extra * (extra + self.finite)
        if not mean or not variance:
            return np.full(DRAWS, mean)
        return self._rng.gamma(mean**2 / variance, variance / mean, DRAWS)


def _share(part: Any, rest: Any) -> np.ndarray:
    return part / np.maximum(part + rest, 1e-300)


def _size(design: dict[str, Any]) -> int:
    return sum(size for _, size, _ in design["groups"])


def _draws(design: dict[str, Any]) -> Any:
    return zip(design["entries"], design["probabilities"], design["predictions"], strict=True)
