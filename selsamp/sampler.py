"""The selective-sampling loop: ask, tell, and run, which does both."""

import os
import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_regressor

from selsamp.domains import Domain
from selsamp.domains.points import as_table
from selsamp.evaluation import audits
from selsamp.evaluation.estimates import Estimate, Sample
from selsamp.evaluation.predictions import predict_now
from selsamp.evaluation.results import importance, predicted_shares, results
from selsamp.evaluation.summary import summary
from selsamp.learners.model import Model
from selsamp.running.calls import Oracle
from selsamp.running.failures import Recorder
from selsamp.running.late import Late
from selsamp.running.precision import Precision
from selsamp.running.scheduler import Scheduler
from selsamp.running.stopping import Stopping
from selsamp.running.venue import Venue
from selsamp.storage import sheets, tables
from selsamp.storage.state import Round
from selsamp.storage.study import Study
from selsamp.strategies import Strategy, check_needs, lookup
from selsamp.strategies.base import Moment
from selsamp.strategies.batch import Batch, choose
from selsamp.support.cells import as_list
from selsamp.support.checks import whole
from selsamp.tasks import Margins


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
        A strategy, or the name of one. By default the learner's own; else "margin" for a
        classifier and "spread" for a regressor.
    seed
        The source of all randomness. The same seed and answers give the same queries.
    journal
        A file that gets each query and answer as it happens. If it exists, the study resumes.
    classes
        All the classes, if you know them. Any other answer is then refused.
    threshold
        Says that answers are numbers, and that a point is True where its number is above this. For
        several outputs, a dict with a threshold for each; all must then be above theirs.
    """

    def __init__(
        self,
        domain: Domain,
        learner: Any = None,
        strategy: str | Strategy | None = None,
        seed: int = 0,
        journal: str | os.PathLike[str] | None = None,
        *,
        classes: Iterable[Any] | None = None,
        threshold: float | Mapping[str, float] | None = None,
    ) -> None:
        if not isinstance(domain, Domain):
            raise TypeError(
                f"The domain must be a Box, Pool, Distribution or Stream, not a "
                f"{type(domain).__name__}. Write Pool(table) for a table, or Box(ranges)."
            )
        self.domain = domain
        self.seed = whole("seed", seed, least=0)
        values = isinstance(learner, BaseEstimator) and is_regressor(learner)
        self._study = Study(
            domain, dict(classes=classes, threshold=threshold, values=values), journal
        )
        self._state, self._late = self._study.state, Late()
        self._model = Model(learner, self._study, self.seed)
        self.template = self._model.adapter.template
        self.strategy = lookup(
            self._model.adapter.default_strategy if strategy is None else strategy
        )

    def ask(self, n: int) -> pd.DataFrame:
        """The next `n` points to label, by id; fewer if the domain runs out.

        They are pending until `tell` gives their labels, and are not asked again.
        """
        self._check_learner()
        batch = self._choose(whole("n", n, least=1), Moment.of(self._state))
        return tables.points(self._study, batch.record(self._study))

    def tell(self, ids: Any, labels: Any) -> None:
        """Give the labels of points that were asked, in any order.

        A Series or dict of labels is matched by index, anything else by position. A blank changes
        nothing, and a later answer replaces an earlier one. After an error, none is recorded.
        """
        self._study.tell(*tables.answers(self._study, ids, labels), by="tell")

    def add(self, points: Any, labels: Any) -> None:
        """Take in labelled points that were not asked, such as an earlier study's.

        They do not count against the budget. A pool's own rows keep their ids and will not be
        asked. A point that the study holds already gets the new label, and the same call made
        again changes nothing, even after a correction or a withdrawal.
        """
        table, named = as_table(points, self.domain.columns), isinstance(points, pd.DataFrame)
        answers = tables.aligned(table.index, labels if named else as_list(labels))
        by = "copy" if tables.READ in getattr(labels, "attrs", {}) else "add"
        self._study.add(table, named, answers, by)

    def withdraw(self, ids: Any) -> None:
        """Take labels back. Asked points are pending again, and added ones are left out.

        `tell` can give the same label again; `add` or a sheet that gave it before does not.
        """
        entries = map(
            self._state.entry, as_list(ids.index if isinstance(ids, pd.DataFrame) else ids)
        )
        self._study.about(
            "withdraw", [e for e in entries if self._state.queries[e].answer is not None]
        )

    def retry(self) -> None:
        """Make the failed points pending again, and give back the budget that they took."""
        self._study.about("retry", sorted(self._state.failed))

    def write_sheet(self, path: str | os.PathLike[str]) -> None:
        """Write the pending points to a `.csv` or `.xlsx` file, with an empty column of labels.

        A file that holds answers not yet read is never overwritten.
        """
        sheets.write_sheet(self._study, Path(path).expanduser())

    def read_sheet(self, path: str | os.PathLike[str]) -> None:
        """Take in the answers on a sheet from `write_sheet`. Blank rows stay pending.

        If a row is in doubt, the error names it and nothing is recorded. An answer that has been
        read before is passed over, so it does not undo a later correction.
        """
        sheets.read_sheet(self._study, Path(path).expanduser())

    def run(
        self,
        oracle: Oracle,
        budget: int,
        batch_size: int | None = None,
        executor: Executor | None = None,
        *,
        workers: int | None = None,
        timeout: float | None = None,
        stop_at_doubt: float | None = None,
        stop_at_precision: float | None = None,
        patience: int = 10,
    ) -> Self:
        """Ask and label, starting with any pending points. See `stop_reason`.

        Parameters
        ----------
        oracle
            Takes one point, a Series named by its id, and returns its label. If it raises or
            returns None or NaN, the point is marked as failed; `retry` undoes that.
        budget
            The number of answered and failed queries to stop at, counted over the whole study.
        batch_size
            Points in a round: 10, or 5 with a threshold. The learner is refitted between rounds.
        executor
            A `concurrent.futures` executor or a Dask client, to make the calls on.
        workers
            Keep so many calls in flight, choosing each point as it is needed, in place of rounds.
            They run on `executor`, or else in processes of their own. The queries then depend on
            the order in which calls end.
        timeout
            Seconds after which a call and its programs are ended, and its point has failed. The
            oracle then runs in another process.
        stop_at_doubt
            Stop early once the share of the domain in doubt has stayed at or below this over two
            batches. That share is an estimate, and no bound on the error.
        stop_at_precision
            With a `Box` and a threshold, stop early once the probability of failure and its 95%
            interval differ by no more than this share of it, and the last answers left it so.
        patience
            Raise `RuntimeError` after so many failures in a row, and leave those points pending.
        """
        if batch_size is None:
            batch_size = 5 if isinstance(self._study.task, Margins) else 10
        budget, batch_size = whole("budget", budget, 0), whole("batch_size", batch_size, 1)
        workers = None if workers is None else whole("workers", workers, 1)
        recorder = Recorder(self._study, whole("patience", patience, 1))
        stopping = Stopping(self._study, self._model, batch_size, stop_at_doubt)
        rules: list[Stopping | Precision] = [stopping]
        if stop_at_precision is not None:
            rules.append(Precision(self._study, self._model, stop_at_precision))
        venue = Venue(oracle, executor, workers, timeout)
        self._check_learner()
        self._late.wait()

        def choose(n: int, moment: Moment) -> Batch | str:
            reasons = filter(None, (rule.reason(moment.mark) for rule in rules))
            return next(reasons, None) or self._choose(n, moment)

        Scheduler(self._study, venue, choose, recorder, budget, batch_size, bool(workers)).run(
            self._late
        )
        return self

    def _check_learner(self) -> None:
        """Refuse a learner that could never use the labels, before one is bought."""
        check_needs(self.strategy, self.template)
        _ = self._model.adapter.form

    def _choose(self, n: int, moment: Moment) -> Batch:
        return choose(n, self.strategy, self.domain, moment, self._model)

    def predict(self, points: Any) -> np.ndarray:
        """The predicted label of each point. Columns that have names are matched by name."""
        return self._model.predict(points, self._state.mark)

    def predict_proba(self, points: Any) -> pd.DataFrame:
        """Each point's probability of each class, as the learner sees it. It is not calibrated."""
        points = self.domain.encoder.rows(points)
        classes, _, chances = predict_now(self._model, self._state, points)
        table = pd.DataFrame(chances, getattr(points, "index", None), classes)
        return table.reindex(
            columns=getattr(self._study.task, "declared", []) or classes, fill_value=0.0
        )

    def predict_value(self, points: Any) -> pd.DataFrame:
        """With a threshold: each point's predicted `value`, and its 95% interval, `low` to `high`.

        For named outputs there is a group of these columns under each name.
        """
        if not isinstance(task := self._study.task, Margins):
            raise TypeError("predict_value needs a sampler with a threshold. Use predict.")
        points = self.domain.encoder.rows(points)
        cells = np.stack(self.learner.predict_value(points), axis=2).reshape(points.shape[0], -1)
        parts = ["value", "low", "high"]
        columns = pd.MultiIndex.from_product([task.outputs, parts]) if task.outputs else parts
        return pd.DataFrame(cells, getattr(points, "index", None), columns)

    def results(self) -> pd.DataFrame:
        """Every row of a pool, or else every point of the study, with four more columns.

        `label` is its label or prediction, and `source` says which. `probability` is the chance of
        that class, according to a model that did not train on the row. `suspect` marks the labels
        that look wrong; the lower the probability, the more so.
        """
        return results(self._study, self._model)

    def importance(self) -> pd.Series:
        """The inputs, ranked by the share of predictions that change when each is shuffled."""
        return importance(self._study, self._model)

    def audit(self, n: int) -> pd.DataFrame:
        """`n` points drawn with known probabilities, to measure the model. Answer them as a batch.

        They count against the budget, and do not train the model until more points are asked. A
        second call, with no other labels in between, tops the audit up.
        """
        return tables.points(self._study, audits.draw(self._study, self._model, whole("n", n, 1)))

    def error(self) -> Estimate:
        """`(value, low, high)`: the audited error where there is no label, and its 95% interval."""
        return self._audited().error()

    def scores(self) -> pd.DataFrame:
        """Each class's audited `precision` and `recall`, with 95% intervals.

        In a pool they are those of `results`, where a row that has a label is right.
        """
        return self._audited().scores()

    def shares(self, use_audit: bool = True) -> pd.DataFrame:
        """Each class's share of the domain: `value`, and its 95% interval, `low` to `high`.

        With no audit the value is the model's own. Only a `Box` with a threshold then has an
        interval, which reaches small probabilities but holds only as far as the model does.
        """
        if use_audit and self._state.audits:
            if not (sample := Sample(self._study, self._model)).same_domain:
                warnings.warn(
                    "These shares are out of date: the domain has changed since the audit. Call "
                    "audit again.",
                    stacklevel=2,
                )
            return sample.shares()
        return predicted_shares(self._study, self._model)

    def _audited(self) -> Sample:
        if not (sample := Sample(self._study, self._model)).current:
            warnings.warn(
                "This estimate is out of date: the model has changed since the audit, and this is "
                "the score of the earlier one. Call audit again.",
                stacklevel=3,
            )
        return sample

    @property
    def learner(self) -> Any:
        """The sampler's clone of the learner, fitted to the labels so far.

        Its methods take points as `predict` does. Its `unwrapped` is the bare estimator.
        """
        return self._model.adapter.for_user(self._model.at(self._state.mark))

    @property
    def X(self) -> pd.DataFrame:
        """The labelled points, by id."""
        return tables.points(self._study, self._state.labelled())

    @property
    def y(self) -> pd.Series | pd.DataFrame:
        """Their labels, by id. With a threshold, these are the numbers."""
        return tables.labels(self._study)

    @property
    def pending(self) -> pd.DataFrame:
        """The points that were asked and still wait for an answer, by id."""
        return tables.points(self._study, sorted(self._state.pending))

    @property
    def queries(self) -> pd.DataFrame:
        """Each query by id: its `round`, `status` (pending, labelled or failed) and last `error`,
        its `answer` as it came, and whether it is part of an `audit`."""
        return tables.queries(self._study)

    @property
    def doubt(self) -> float:
        """The estimated share of the domain in doubt now; NaN for a regressor."""
        return self._model.doubt(self._state.mark)

    @property
    def history(self) -> pd.DataFrame:
        """Each round's final `labels` and `doubt`, its `draws`, and any fallback's `reason`.

        Rounds that fitted no learner, as in random sampling, are fitted when this is first read.
        """
        return self._model.history()

    @property
    def last_round(self) -> Round:
        """The latest round's `draws` and `reason`, at no cost."""
        return self._state.rounds[-1]

    @property
    def stop_reason(self) -> str | None:
        """Why `run` stopped, unless points have been asked since."""
        return self._state.stop_reason

    def close(self) -> None:
        """Wait for calls still running, then let other processes write to the journal."""
        try:
            self._late.wait()
        finally:
            self._study.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _repr_html_(self) -> str:
        return summary(self._study, self._model)

    def __repr__(self) -> str:
        state = self._state
        stopped = f"; stopped: {state.stop_reason}" if state.stop_reason else ""
        return (
            f"<SelectiveSampler: {state.tally.total()} labelled, {len(state.pending)} pending, "
            f"{len(state.failed)} failed{stopped}>"
        )
