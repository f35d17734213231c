"""The default learner: a committee of model families, weighted by how well each predicts."""

from selsamp.learners.committee.estimator import SGCommittee

__all__ = ["SGCommittee"]
