"""What an answer means: a class, real values, or margins against thresholds.

A study keeps each answer as it came. Its task reads the answer as a label, so reopening the study
under another task reads every answer afresh.
"""

from typing import Any

from selsamp.tasks.base import Label, Task
from selsamp.tasks.classes import Classes
from selsamp.tasks.numbers import Margins, Values

__all__ = ["Classes", "Label", "Margins", "Task", "Values", "make_task"]


def make_task(classes: Any = None, threshold: Any = None, values: bool = False) -> Task:
    """The task that these settings describe. `values` says that the learner is a regressor."""
    if classes is not None and (threshold is not None or values):
        raise ValueError("classes goes with a classifier: leave out threshold and any regressor.")
    if threshold is not None:
        return Margins(threshold)
    return Values() if values else Classes(classes)
