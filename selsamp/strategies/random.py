"""Random sampling: every learner's baseline."""

from dataclasses import dataclass

import numpy as np

from selsamp.strategies.base import Choice, Request


@dataclass(frozen=True)
class Random:
    """Ask about the points as they come. The learner is never consulted."""

    def __call__(self, request: Request) -> Choice:
        return Choice(np.arange(len(request.draw(request.n))))
