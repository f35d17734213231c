"""The selective-sampling loop."""

from typing import Any

import numpy as np
import pandas as pd

from selsamp.domains import Domain
from selsamp.domains.points import as_points
from selsamp.ids import paired
from selsamp.labels import clean_classes, clean_values
from selsamp.ledger import ADDED, Ledger, Round
from selsamp.model import Model, TooFewLabels, generator
from selsamp.strategies import Request, Strategy, lookup
from selsamp.strategies.spread import Spread


class SelectiveSampler:
    """Chooses which points to label, and learns from the answers."""

    def __init__(
        self,
        domain: Domain,
        learner: Any = None,
        strategy: str | Strategy | None = None,
        seed: int = 0,
        journal: Any = None,
    ) -> None:
        if learner is None:
            from selsamp.learners.committee import SGCommittee

            learner = SGCommittee()
        self.domain, self.seed = domain, int(seed)
        self._ledger = Ledger(len(domain.columns))
        self._model = Model(learner, domain, self._ledger, self.seed)
        usual = "spread" if self._model.regression else "margin"
        self.strategy = lookup(strategy or getattr(learner, "default_strategy", usual))
        self._clean = clean_values if self._model.regression else clean_classes

    def ask(self, n):
        ledger = self._ledger
        number = len(ledger.rounds) + 1
        request = Request(
            n, self.domain, ledger, self._model.fitted, generator(self.seed, "ask", number)
        )
        try:
            choice = self.strategy(request)
        except TooFewLabels as why:
            request = Request(
                n, self.domain, ledger, self._model.fitted, generator(self.seed, "ask", number)
            )
            choice = Spread(reason=f"exploring: {why}")(request)
        points, rows = request.drawn()
        draws = len(rows) if choice.draws is None else choice.draws
        picks = np.asarray(choice.positions, dtype=int)
        points, rows = points[picks], rows[picks].tolist()
        if ledger.rounds and self._model.current:
            ledger.rounds[-1].doubt = self._model.doubt()
        ids = self.domain.ids(rows, len(ledger.ids))
        ledger.rounds.append(Round(draws, choice.reason, len(ledger.answers)))
        ledger.enter(ids, rows, points, number)
        return self.domain.frame(points, ids)

    def tell(self, ids, labels):
        pairs = paired(ids, labels)
        cleaned = self._clean([label for _, label in pairs], self._ledger.labels.values())
        for (id, _), label in zip(pairs, cleaned):
            if label is not None:
                self._ledger.label(self._ledger.ids.find(id), label)

    def add(self, points, labels):
        X = as_points(points, self.domain.columns)
        rows = self.domain.locate(X, None)
        ids = self.domain.ids(rows, len(self._ledger.ids))
        self._ledger.enter(ids, rows, X, ADDED)
        self.tell(ids, np.asarray(labels))

    def predict(self, points):
        return self._model.predict(as_points(points, self.domain.columns))

    @property
    def learner(self):
        return self._model.fitted()

    @property
    def doubt(self):
        return self._model.doubt()

    @property
    def last_round(self):
        return self._ledger.rounds[-1]

    @property
    def X(self):
        entries, X, _ = self._ledger.examples()
        return self.domain.frame(X, [self._ledger.ids[e] for e in entries])

    @property
    def y(self):
        y = self._ledger.examples().y
        return (pd.DataFrame if y.ndim == 2 else pd.Series)(y, self.X.index)

    @property
    def queries(self):
        ledger = self._ledger
        asked = [e for e, r in enumerate(ledger.asked_in) if r != ADDED]
        return pd.DataFrame(
            {
                "round": [ledger.asked_in[e] for e in asked],
                "status": ["labelled" if e in ledger.labels else "pending" for e in asked],
            },
            self.domain.index([ledger.ids[e] for e in asked]),
        )

    @property
    def history(self):
        rounds = self._ledger.rounds
        ends = [r.start for r in rounds[1:]] + [len(self._ledger.answers)]
        rows = [
            (end, self.doubt if r is rounds[-1] else r.doubt, r.draws, r.reason)
            for r, end in zip(rounds, ends)
        ]
        return pd.DataFrame(
            rows,
            pd.RangeIndex(1, len(rows) + 1, name="round"),
            ["labels", "doubt", "draws", "reason"],
        )
