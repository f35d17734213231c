"""The learner as it stands at any moment of a study, whenever and however often it is asked for."""

from contextlib import suppress
from copy import deepcopy
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from selsamp.learners.adapter import Adapter, TooFewLabelsError
from selsamp.learners.doubt import has_doubt, in_doubt
from selsamp.learners.fitted import Fitted
from selsamp.storage import tables
from selsamp.storage.state import Examples
from selsamp.storage.study import Study
from selsamp.support.progress import chunked, progress
from selsamp.support.seeds import generator

REFERENCE_POINTS = 2048
STEP = 10
EVERY_STEP_UNTIL = 200
GROWTH = 1.25


class Model:
    """Fits on demand. A moment is named by the state's `mark`.

    Most learners are fitted afresh. One that carries on from its last fit (`warm_start`) goes
    through a chain of fits that depends on the journal alone: one at each round, for a classifier
    no closer than `STEP` labels, and beyond `EVERY_STEP_UNTIL` labels a factor of `GROWTH` apart.
    Each fit works on a copy, so looking at the model between rounds leaves no trace.
    """

    def __init__(self, learner: Any, study: Study, seed: int) -> None:
        self.adapter = Adapter(learner, study.domain, study.task, seed)
        self.seed = seed
        self._study = study
        self._fits: dict[int, Fitted] = {}
        self._doubts: dict[int, float] = {}

    def at(self, mark: int) -> Fitted:
        """The learner at that moment. It takes features."""
        if mark not in self._fits:
            links, examples = self._chain(mark), self._study.state.examples
            done = max((i for i, link in enumerate(links) if link in self._fits), default=-1)
            last = {links[done]: self._fits[links[done]]} if done >= 0 else {}
            if links[done + 1 :]:
                for link in progress(links[done + 1 :], "refitting"):
                    with suppress(TooFewLabelsError):
                        last = {link: self.fit_to(examples(link), *last.values())}
            self._fits = last | {mark: self.fit_to(examples(mark), *last.values())}
        return self._fits[mark]

    def predict(self, points: Any, mark: int) -> np.ndarray:
        """The label of each of the user's points."""
        y, encoder = self._study.state.examples(mark).y, self._study.domain.encoder
        points = encoder.rows(points)
        size = points.shape[0]
        if len(y) and (not size or self.adapter.needs_second_class(y)):
            return np.repeat(y[:1], size and len(encoder(points)), axis=0)
        return chunked(self.adapter.for_user(self.at(mark)).predict, points)

    def doubt(self, mark: int) -> float:
        """The share of the domain in doubt at that moment."""
        if not has_doubt(self.adapter.template):
            return np.nan
        if mark not in self._doubts:
            try:
                self._doubts[mark] = float(in_doubt(self.at(mark), self.reference).mean())
            except TooFewLabelsError:
                self._doubts[mark] = 1.0
        return self._doubts[mark]

    def history(self) -> pd.DataFrame:
        """How things stood at the end of each round. Doubt not measured then is measured now."""
        state = self._study.state
        ends = [*((each.mark, each.doubt) for each in state.rounds), (state.mark, None)][1:]
        counts = state.counts()
        rows = [
            (counts[mark], self.doubt(mark) if doubt is None else doubt, each.draws, each.reason)
            for each, (mark, doubt) in zip(
                progress(state.rounds, "measuring doubt"), ends, strict=True
            )
        ]
        index = pd.RangeIndex(1, len(rows) + 1, name="round")
        return pd.DataFrame(rows, index, ["labels", "doubt", "draws", "reason"])

    @cached_property
    def reference(self) -> np.ndarray:
        """The fixed sample of the domain on which doubt is measured."""
        return self._study.domain.background(REFERENCE_POINTS, generator(self.seed, "reference"))

    def _chain(self, mark: int) -> list[int]:
        """The earlier moments whose fits this one carries on from."""
        links = [0]
        for each in self._study.state.rounds if self.adapter.warm else ():
            due = links[-1] + STEP if links[-1] < EVERY_STEP_UNTIL else GROWTH * links[-1]
            if (links[-1] + 1 if self.adapter.regression else due) <= each.mark < mark:
                links.append(each.mark)
        return links[1:]

    def fit_to(self, examples: Examples, earlier: Fitted | None = None) -> Fitted:
        """A separate fit to these examples."""
        learner = clone(self.adapter.template) if earlier is None else deepcopy(earlier.unwrapped)
        table = partial(tables.points, self._study, examples.entries)
        return self.adapter.fit(learner, examples.X, table, examples.labels)
