"""Answers that are real numbers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from selsamp.support.cells import is_blank, meaning
from selsamp.tasks.base import Label, Task


class Values(Task):
    """A regressor's labels: a float, or a tuple of them for several outputs."""

    _names: list[str] | None = None  # the order of the first answer that had names

    def describe(self) -> dict[str, Any]:
        return {"values": True}

    def read(
        self, answers: Sequence[Any], by: str, known: Counter[Label]
    ) -> list[Label | ValueError | None]:
        first = next(iter(known), None)
        labels: list[Label | ValueError | None] = []
        for answer in answers:
            try:
                labels.append(label := self._read(answer, first))
                first = label if first is None else first
            except ValueError as error:
                labels.append(error)
        return labels

    def _read(self, answer: Any, first: Label | None) -> Label | None:
        if isinstance(answer, dict):
            self._names = self.outputs or self._names or list(answer)
            if missing := [name for name in self._names if name not in answer]:
                raise ValueError(f"The answer {answer!r} lacks the outputs {missing}.")
            cells = [answer[name] for name in self._names]
        else:
            cells = answer if isinstance(answer, list) else [answer]
        if any(map(is_blank, cells)):
            return None
        values = [meaning(cell) for cell in cells]
        if not values or not all(isinstance(value, Real) for value in values):
            raise ValueError(f"This study takes numbers, but the answer {answer!r} is no number.")
        self._check(answer, values, first)
        return float(values[0]) if len(values) == 1 else tuple(map(float, values))

    def _check(self, answer: Any, values: list[Any], first: Label | None) -> None:
        width = len(values) if first is None else np.size(first)
        if len(values) != width or not np.isfinite(values).all():
            raise ValueError(f"The answer {answer!r} should be {width} finite number(s).")


class Margins(Values):
    """Numbers with a threshold each. A point is True where all are above theirs."""

    def __init__(self, threshold: float | Mapping[str, float]) -> None:
        limits = list(threshold.values()) if isinstance(threshold, Mapping) else [threshold]
        if not limits or not all(isinstance(x, Real) and np.isfinite(x) for x in limits):
            raise ValueError(
                "threshold must be a finite number, or a dict with one for each output, not "
                f"{threshold!r}."
            )
        self.outputs = list(map(str, threshold)) if isinstance(threshold, Mapping) else None
        self.limits = np.array(limits, dtype=float)

    def describe(self) -> dict[str, Any]:
        limits = self.limits.tolist()
        named = self.outputs and dict(zip(self.outputs, limits, strict=True))
        return {"threshold": named or limits[0]}

    def outcomes(self, labels: np.ndarray) -> np.ndarray:
        return np.all(labels.reshape(len(labels), len(self.limits)) > self.limits, axis=1)

    def _check(self, answer: Any, values: list[Any], first: Label | None) -> None:
        if any(isinstance(value, bool) for value in values):
            raise ValueError(
                f"The answer {answer!r} is a verdict, but a threshold needs the number behind it. "
                "Return that number, or leave out threshold."
            )
        if len(values) != len(self.limits):
            raise ValueError(
                f"The answer {answer!r} has {len(values)} number(s) for {len(self.limits)} "
                'threshold(s). Give one for each output, as in threshold={"a": 0, "b": 1}.'
            )
