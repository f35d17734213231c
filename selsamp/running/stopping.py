"""When a run has done enough before its budget is spent."""

from collections import Counter

import numpy as np

from selsamp.evaluation.predictions import predict
from selsamp.learners.doubt import has_doubt
from selsamp.learners.model import Model
from selsamp.storage.study import Study
from selsamp.support.seeds import generator

CALM_BATCHES = 2
"""The share in doubt must have stayed low while so many batches were labelled."""
EXAMPLES = 10
"""Each class needs so many labels."""
MISSED = 0.5
"""What the model itself expects to be missing of a class must be under this times what it finds."""
POINTS = 20_000


class Stopping:
    """Stop when little of the domain has been in doubt for a while."""

    def __init__(self, study: Study, model: Model, batch_size: int, doubt: float | None) -> None:
        if doubt is not None and not 0 <= doubt < 1:
            raise ValueError(f"stop_at_doubt is a share, from 0 to below 1, not {doubt!r}.")
        if doubt is not None and not has_doubt(model.adapter.template):
            raise ValueError(
                f"{type(model.adapter.template).__name__} has no region of doubt, so "
                "stop_at_doubt cannot apply. Stop on the budget alone."
            )
        self._study, self._model, self._doubt = study, model, doubt
        self._span = CALM_BATCHES * batch_size

    def reason(self, mark: int) -> str | None:
        """Why to stop at that moment, or None to go on."""
        if self._doubt is not None and self._calm(mark, self._doubt):
            return f"the share in doubt was at most {self._doubt:g} over {self._span} labels"
        return None

    def _calm(self, mark: int, limit: float) -> bool:
        state, model = self._study.state, self._model
        if model.doubt(mark) > limit:
            return False
        for each in reversed(state.rounds):
            if (model.doubt(each.mark) if each.doubt is None else each.doubt) > limit:
                return False
            if each.mark <= mark - self._span:
                # Agreement on a single class is ignorance, not convergence.
                y = state.examples(each.mark).y
                return bool(np.any(y != y[:1])) and self._knows_every_class(mark)
        return False

    def _knows_every_class(self, mark: int) -> bool:
        """A share in doubt that is small beside the domain may be large beside a rare class."""
        counts = Counter(self._study.state.examples(mark).y.tolist())
        if min(counts.values()) < EXAMPLES:
            return False
        learner = self._model.at(mark)
        points = self._study.domain.background(POINTS, generator(self._model.seed, "stopping"))
        classes, labels, chances = predict(learner, points)
        named = labels[:, None] == np.array(classes, dtype=object)
        return bool(np.all((chances * ~named).sum(axis=0) < MISSED * named.sum(axis=0)))
