"""Concept classes simple enough for the region of uncertainty to be known exactly."""

from selsamp.learners.version_space.ball import ExactBall, SupersetBall
from selsamp.learners.version_space.halfspace import halfspace_doubt
from selsamp.learners.version_space.rectangle import (
    ExactRectangle,
    SubsetRectangle,
    SupersetRectangle,
)
from selsamp.learners.version_space.threshold import ExactThreshold

__all__ = [
    "ExactBall",
    "ExactRectangle",
    "ExactThreshold",
    "SubsetRectangle",
    "SupersetBall",
    "SupersetRectangle",
    "halfspace_doubt",
]
