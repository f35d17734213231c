"""What a study needs of its task."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

Label = bool | int | str | float | tuple[float, ...]


class Task(ABC):
    """Reads answers, which have been through `plain`, as labels."""

    outputs: list[str] | None = None
    """The name of each number in an answer, if they have names."""

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """The arguments of `make_task` that give this task."""

    @abstractmethod
    def read(
        self, answers: Sequence[Any], by: str, known: Counter[Label]
    ) -> list[Label | ValueError | None]:
        """Each answer's label, None for a blank, or the reason why it is no label.

        `by` is "oracle" for a program's answers. `known` counts the labels so far.
        """

    def vet(self, answer: Any, label: Label, by: str, known: Counter[Label]) -> None:  # noqa: B027
        """Refuse, or warn of, a person's answer that can be read but looks like a slip."""

    def array(self, labels: Sequence[Label]) -> np.ndarray:
        """Labels as an array. Labels of different types each keep their own."""
        return np.array(labels, dtype=object if len(set(map(type, labels))) > 1 else None)

    def outcomes(self, labels: np.ndarray) -> np.ndarray:
        """What `predict` should say at points with these labels."""
        return labels

    def outcome(self, label: Label) -> Any:
        """What `predict` should say at a point with this label."""
        return self.outcomes(self.array([label])).tolist()[0]
