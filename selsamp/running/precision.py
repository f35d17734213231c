"""Stopping once the probability of failure is known well enough."""

from functools import cache, partial

from selsamp.domains import Box
from selsamp.evaluation.reliability import failure_at
from selsamp.learners.model import Model
from selsamp.storage.study import Study
from selsamp.tasks import Margins

CONFIRMING = 10
"""So many answers, at least, must have left the estimate from as many before them as it was."""


class Precision:
    """Stop when a failure has been met, and its probability is both narrow and settled."""

    def __init__(self, study: Study, model: Model, precision: float) -> None:
        if not 0 < precision < 1:
            raise ValueError(
                f"stop_at_precision is a share of the probability, such as 0.1, not {precision!r}."
            )
        if not isinstance(study.task, Margins) or not isinstance(study.domain, Box):
            raise ValueError(
                "stop_at_precision needs a Box and a threshold. Use stop_at_doubt, or the budget."
            )
        self._state, self._precision = study.state, precision
        self._estimate = cache(partial(failure_at, model, box=study.domain))

    def reason(self, mark: int) -> str | None:
        """Why to stop at that moment, or None to go on."""
        state = self._state
        passed = state.examples(mark).y
        # To have met no failure, or nothing else, is ignorance and not convergence.
        if passed.all() or not passed.any():
            return None
        value, low, high = self._estimate(mark)
        leeway = self._precision * value
        if max(value - low, high - value) > leeway:
            return None
        for each in reversed(state.rounds):
            if CONFIRMING <= len(state.examples(each.mark).y) <= len(passed) - CONFIRMING:
                if abs(self._estimate(each.mark)[0] - value) > leeway:
                    return None
                return f"the probability of failure is known to within {100 * self._precision:g}%"
        return None
