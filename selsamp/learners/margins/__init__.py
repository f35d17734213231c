"""The default learner for an oracle that returns numbers, which are held against thresholds."""

from selsamp.learners.margins.estimator import MarginModel

__all__ = ["MarginModel"]
