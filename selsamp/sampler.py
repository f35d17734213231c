"""The selective-sampling loop: ask, tell, and run, which does both."""

import os
from concurrent.futures import Executor
from typing import Any, Self

import numpy as np
import pandas as pd

from selsamp.domains import Domain
from selsamp.domains.points import as_points
from selsamp.learners.adapter import Model
from selsamp.running.calls import Calls, Oracle, settle
from selsamp.running.stopping import Rule
from selsamp.storage import tables
from selsamp.storage.ids import aligned
from selsamp.storage.labels import as_list
from selsamp.storage.records import Records
from selsamp.storage.state import Ledger, Round
from selsamp.strategies import Strategy, lookup
from selsamp.strategies.batch import choose
from selsamp.support.checks import check_domain, check_ids, whole
from selsamp.support.progress import progress


class SelectiveSampler:
    """Chooses which points to label, and learns from the answers.

    Parameters
    ----------
    domain
        Where unlabelled points come from: a `Box`, `Pool`, `Distribution` or `Stream`.
    learner
        A learner from this package or any scikit-learn estimator; `SGCommittee()` by default.
        The sampler works on a clone, whose `random_state` it sets from `seed`.
    strategy
        "random", "filter", "margin", "diverse", "spread", "variance" or a strategy object. By
        default the learner's own; else "margin" for a classifier and "spread" for a regressor.
    seed
        The source of all randomness. The same seed and answers give the same queries.
    journal
        A file that gets each query and label as it happens. If it exists, the study resumes.
    """

    def __init__(
        self,
        domain: Domain,
        learner: Any = None,
        strategy: str | Strategy | None = None,
        seed: int = 0,
        journal: str | os.PathLike[str] | None = None,
    ) -> None:
        self.domain = check_domain(domain)
        self.seed = whole("seed", seed, least=0)
        self._ledger = Ledger(len(domain.columns))
        self._model = Model(learner, domain, self._ledger, self.seed)
        self.template = self._model.template
        self.strategy = lookup(self._model.default_strategy if strategy is None else strategy)
        self._records = Records(domain, self._ledger, self._model.regression)
        if journal is not None:
            self._records.open(journal)

    def ask(self, n: int) -> pd.DataFrame:
        """The next `n` points to label, by id; fewer if a pool or stream runs out.

        They are pending until `tell` gives their labels, and are not asked again.
        """
        batch = choose(
            whole("n", n, least=1), self.strategy, self.domain, self._ledger, self._model
        )
        if not batch.rows:
            return self.domain.frame(batch.points, [])
        # Doubt is measured now only if that takes no fit; `history` fills in the rest.
        ids = self._records.ask(batch, self.doubt if self._model.current else np.nan)
        return self.domain.frame(batch.points, ids)

    def tell(self, ids: Any, labels: Any) -> None:
        """Give the labels of points that were asked, in any order.

        A Series or dict of labels is matched by index, anything else by position. A blank changes
        nothing, and a later answer replaces an earlier one. After an error, none is recorded.
        """
        check_ids(ids, self.domain)
        if isinstance(ids, str) or not np.iterable(ids):
            ids, labels = [ids], [labels]
        self._records.tell(as_list(ids), aligned(ids, labels))

    def add(self, points: Any, labels: Any) -> None:
        """Take in labelled points that were not asked, such as an earlier study's.

        They do not count against the budget. A pool's own rows keep their ids and will not be
        asked. Adding again what the journal already holds changes nothing.
        """
        X = as_points(points, self.domain.columns)
        if isinstance(points, pd.DataFrame):
            self._records.add(X, points.index.tolist(), aligned(points.index, labels))
        else:
            self._records.add(X, None, aligned(X, as_list(labels)))

    def run(
        self,
        oracle: Oracle,
        budget: int,
        batch_size: int = 10,
        executor: Executor | None = None,
        *,
        stop_at_doubt: float | None = None,
        patience: int = 10,
    ) -> Self:
        """Ask and label round by round, starting with any pending points. See `stop_reason`.

        Parameters
        ----------
        oracle
            Takes one point, a Series named by its id, and returns its label. If it raises or
            returns None or NaN, the point is marked as failed and not tried again.
        budget
            The number of answered and failed queries to stop at, counted over the whole study.
        batch_size
            Points in a round. The learner is refitted between rounds.
        executor
            Any `concurrent.futures` executor, to make a round's calls in parallel.
        stop_at_doubt
            Stop early once the share of the domain in doubt has been no more than this for three
            rounds. That share is an estimate, and no bound on the error.
        patience
            Raise `RuntimeError` after so many failures in a row.
        """
        budget, batch_size = whole("budget", budget, 0), whole("batch_size", batch_size, 1)
        ledger = self._ledger
        rule = Rule(ledger, self._model, budget, stop_at_doubt)
        calls = Calls(self._records, oracle, executor, whole("patience", patience, 1))
        settle(self._records)
        try:
            with progress(None, "labelling", total=budget, initial=ledger.spent()) as bar:
                while not (reason := rule.reason()):
                    left = budget - ledger.spent()
                    if not ledger.pending and self.ask(min(batch_size, left)).empty:
                        reason = "no unlabelled points are left"
                        break
                    if self._model.current:
                        bar.set_postfix_str(f"{self.doubt:.1%} in doubt", refresh=False)
                    calls.make(sorted(ledger.pending)[:left], done=bar.update)
            calls.report()
        except BaseException as error:
            interrupted = isinstance(error, KeyboardInterrupt)
            self._records.stop("interrupted" if interrupted else f"error: {error}")
            raise
        self._records.stop(reason)
        return self

    def predict(self, points: Any) -> np.ndarray:
        """The predicted label of each point. A DataFrame's columns are matched by name."""
        return self._model.predict(as_points(points, self.domain.columns))

    @property
    def learner(self) -> Any:
        """The sampler's clone of the learner, fitted to the labels so far."""
        return self._model.fitted()

    @property
    def X(self) -> pd.DataFrame:
        """The labelled points, by id."""
        return tables.points(self._ledger, self.domain, self._ledger.examples().entries)

    @property
    def y(self) -> pd.Series | pd.DataFrame:
        """Their labels, by id."""
        return tables.labels(self._ledger, self.domain)

    @property
    def pending(self) -> pd.DataFrame:
        """The points that were asked and still wait for an answer, by id."""
        return tables.points(self._ledger, self.domain, sorted(self._ledger.pending))

    @property
    def queries(self) -> pd.DataFrame:
        """The `round`, `status` (pending, labelled or failed) and `error` of each query, by id."""
        return tables.queries(self._ledger, self.domain)

    @property
    def doubt(self) -> float:
        """The estimated share of the domain in doubt now; NaN for a regressor."""
        return self._model.doubt()

    @property
    def history(self) -> pd.DataFrame:
        """Each round's final `labels` and `doubt`, its `draws`, and any fallback's `reason`.

        Rounds that fitted no learner, as in random sampling, are fitted when this is first read.
        """
        return tables.history(self._ledger, self._model)

    @property
    def last_round(self) -> Round:
        """The latest round's `draws` and `reason`, at no cost."""
        return self._ledger.rounds[-1]

    @property
    def stop_reason(self) -> str | None:
        """Why `run` stopped, unless points have been asked since."""
        return self._ledger.stop_reason

    def close(self) -> None:
        """Wait for calls still running, then let other processes open the journal."""
        settle(self._records)
        if self._records.journal:
            self._records.journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        ledger = self._ledger
        stopped = f"; stopped: {ledger.stop_reason}" if ledger.stop_reason else ""
        return (
            f"<SelectiveSampler: {len(ledger.labels)} labelled, {len(ledger.pending)} pending, "
            f"{len(ledger.errors)} failed{stopped}>"
        )
