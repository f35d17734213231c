"""The kinds of input that a Box takes. Each maps its values to features and back."""

import re
from collections.abc import Hashable, Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import ndtr

from selsamp.domains.points import Encoder, numbers, rows_of
from selsamp.support.cells import plain

USAGE = (
    'Write Box({"name": (low, high), ...}) or Box(lows, highs). In place of two numbers an input '
    "may be a frozen SciPy distribution, a range() of whole numbers, or a list or set of choices."
)


class Number:
    """`start + step * law`, seen on a log scale if that makes it symmetric or tames a long tail."""

    width = 1

    def __init__(self, law: Any, start: float = 0, step: float = 1) -> None:
        self.law, self.start, self.step = law, start, step
        self.whole = hasattr(law, "pmf") and float(law.ppf(0.5)).is_integer()
        self.type = np.dtype(np.int64 if self.whole else float)
        self.support = np.sort(start + step * np.array(law.support(), dtype=float))
        self.quantiles = np.sort(start + step * law.ppf([0.01, 0.25, 0.5, 0.75, 0.99]))
        if not np.isfinite(self.quantiles).all():
            raise ValueError("its parameters describe no distribution")
        positive = self.support[0] > 0 or (self.support[0] == 0 and not hasattr(law, "pmf"))
        skew = _skew(np.log(self.quantiles)) if positive else np.inf
        # A gamma or Weibull input is skewed either way, and is more often added than multiplied.
        suits = skew < 0.1 or self.quantiles[-1] > 10 * self.quantiles[2]
        self.log = bool(suits and skew < _skew(self.quantiles) - 0.1)
        _, lower, self._centre, upper, _ = self._scaled(self.quantiles)
        self._unit = upper - lower or 1.0

    def draw(self, n: int, rng: np.random.Generator) -> np.ndarray:
        """The features of `n` random values."""
        return self._features(self.start + self.step * self.law.rvs(size=n, random_state=rng))

    def from_normal(self, z: np.ndarray) -> np.ndarray:
        """The features at the quantiles that the standard normal has at `z`."""
        tail, drawn = ndtr(-np.abs(z)).clip(min=1e-300), np.empty(len(z))
        drawn[z <= 0], drawn[z > 0] = self.law.ppf(tail[z <= 0]), self.law.isf(tail[z > 0])
        return self._features(self.start + self.step * drawn)

    def encode(self, column: pd.Series) -> np.ndarray:
        """The features of the user's values."""
        values = numbers(column.to_frame())[:, 0]
        if self.log and (values < 0).any():
            raise ValueError(f"{column.name!r} takes positive values only, not {values.min():g}.")
        return self._features(values)

    def decode(self, features: np.ndarray) -> np.ndarray:
        """The values that have these features."""
        scaled = features[:, 0] * self._unit + self._centre
        values = (np.exp(scaled) if self.log else scaled).clip(*self.support)
        if not self.whole:
            return values
        return self.start + self.step * np.rint((values - self.start) / self.step).astype(self.type)

    def describe(self) -> Any:
        """What a journal records."""
        return {"quantiles": [float(f"{value:.6g}") for value in self.quantiles]}

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(values, 1e-300)) if self.log else values

    def _features(self, values: np.ndarray) -> np.ndarray:
        return ((self._scaled(values) - self._centre) / self._unit)[:, None]


def _skew(quantiles: np.ndarray) -> float:
    below, above = quantiles[2] - quantiles[0], quantiles[-1] - quantiles[2]
    return abs(above - below) / (above + below or 1)


class Choices:
    """Equally likely options. Numbers are seen by their rank, and others by one feature each."""

    def __init__(self, options: Iterable[Any]) -> None:
        distinct = {_name(option): option for option in options}
        if any(re.search("<lambda>| at 0x", name) for name in distinct):
            raise ValueError("a choice needs a name, so list names and look them up in the oracle")
        if not distinct:
            raise ValueError("it has no choices")
        ordered = all(isinstance(option, Real) for option in distinct.values())
        self._names = sorted(distinct, key=distinct.__getitem__ if ordered else None)
        self.options = pd.Series([distinct[name] for name in self._names], dtype=object)
        if len(set(map(type, self.options))) == 1:
            self.options = self.options.infer_objects()
        self.type, k = self.options.dtype, len(distinct)
        self._codes = np.linspace(-1, 1, k)[:, None] if ordered or k < 3 else np.eye(k)
        self.width = self._codes.shape[1]

    def draw(self, n: int, rng: np.random.Generator) -> np.ndarray:
        """The features of `n` random options."""
        return self._codes[rng.integers(len(self._codes), size=n)]

    def from_normal(self, z: np.ndarray) -> np.ndarray:
        """The features at the quantiles that the standard normal has at `z`."""
        k = len(self._codes)
        return self._codes[(ndtr(z) * k).astype(int).clip(max=k - 1)]

    def positions(self, column: pd.Series) -> np.ndarray:
        """Which option each value is."""
        found = pd.Index(self._names).get_indexer([_name(value) for value in column])
        if (found < 0).any():
            raise ValueError(
                f"{column.name!r} is one of {self.options.tolist()}, not "
                f"{column[found < 0].tolist()[0]!r}."
            )
        return found

    def encode(self, column: pd.Series) -> np.ndarray:
        """The features of the user's values."""
        return self._codes[self.positions(column)]

    def decode(self, features: np.ndarray) -> Any:
        """The options nearest to these features."""
        if self.width > 1:
            return self.options.take(features.argmax(axis=1)).reset_index(drop=True)
        ranks = np.rint((features[:, 0].clip(-1, 1) + 1) / 2 * (len(self._codes) - 1))
        return self.options.take(ranks.astype(int)).reset_index(drop=True)

    def describe(self) -> Any:
        """What a journal records."""
        return {"choices": self._names}


def _name(option: Any) -> str:
    """An option as text that is the same in every process, and after a trip through a journal."""
    value = plain(option)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_range(name: Hashable, spec: Any) -> tuple[float, float] | None:
    """The ends of an input that is given as two numbers."""
    if not isinstance(spec, list | tuple | np.ndarray | pd.Series) or len(spec) != 2:
        return None
    if not all(isinstance(end, Real) and not isinstance(end, bool) for end in spec):
        return None
    low, high = map(float, spec)
    if not -np.inf < low <= high < np.inf:
        raise ValueError(
            f"The range of {name!r} is ({low}, {high}). Give two finite ends, the lower first."
        )
    return low, high


def as_input(name: Hashable, spec: Any) -> Number | Choices:
    """One input of a Box, from the way that the user wrote it."""
    if ends := as_range(name, spec):
        return Number(stats.uniform(), ends[0], ends[1] - ends[0])
    try:
        if isinstance(spec, range):
            return Number(stats.randint(0, len(spec)), spec.start, spec.step)
        if hasattr(spec, "ppf"):
            return Number(spec)
        if isinstance(spec, str | Mapping) or not np.iterable(spec):
            raise ValueError("it is no range, distribution or list of choices")
        if isinstance(spec, tuple) and all(type(each) in (int, float) for each in spec):
            raise ValueError("a range has two ends")
        return Choices(spec)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Cannot use the input {name!r}: {error}. {USAGE}") from error


class InputEncoder(Encoder):
    """Each input in its own scale, and all of about the same spread."""

    keeps_units = False

    def __init__(self, inputs: Mapping[Hashable, Number | Choices]) -> None:
        super().__init__({name: each.type for name, each in inputs.items()})
        self._inputs = inputs

    def features(self, table: pd.DataFrame) -> np.ndarray:
        return np.hstack([each.encode(table[name]) for name, each in self._inputs.items()])

    def values(self, table: pd.DataFrame) -> list[tuple]:
        columns = [
            each.options.take(each.positions(table[name]))
            if isinstance(each, Choices)
            else pd.to_numeric(table[name])
            for name, each in self._inputs.items()
        ]
        return rows_of(self.typed(list(zip(*columns, strict=True))))

    def decode(self, features: np.ndarray) -> pd.DataFrame:
        parts = np.hsplit(features, np.cumsum([each.width for each in self._inputs.values()]))
        inputs = zip(self._inputs.items(), parts, strict=False)
        return pd.DataFrame({name: each.decode(part) for (name, each), part in inputs})
