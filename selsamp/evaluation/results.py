"""What a study comes to: one table, the shares of its classes, and the inputs that matter."""

from collections import Counter
from contextlib import suppress
from warnings import catch_warnings

import numpy as np
import pandas as pd

from selsamp.domains import Box, Pool
from selsamp.domains.base import NO_ROW
from selsamp.evaluation.predictions import predict, predict_now
from selsamp.evaluation.reliability import failure_at
from selsamp.learners.adapter import TooFewLabelsError, in_order
from selsamp.learners.model import Model
from selsamp.storage import tables
from selsamp.storage.study import Study
from selsamp.support.progress import progress
from selsamp.support.seeds import generator
from selsamp.tasks import Margins

FOLDS = 5
SUSPECT = 0.2
"""A label looks wrong if its chance is less than this times that of the likeliest class."""
SAMPLE = 20_000


def results(study: Study, model: Model) -> pd.DataFrame:
    """Each row with its label or prediction."""
    state, domain = study.state, study.domain
    if isinstance(domain, Pool):
        table = domain.table.set_axis(domain.table.index.to_flat_index())
        rows = {e: query.row for e, query in enumerate(state.queries) if query.row != NO_ROW}
    else:
        table = tables.points(study, range(len(state.queries)))
        rows = {entry: entry for entry in range(len(table))}
    told = {rows[e]: state.queries[e].label for e in state.labelled() if e in rows}
    source = np.full(len(table), "prediction", dtype=object)
    source[list(told)] = "label"
    if model.adapter.regression:
        values = model.predict(table, state.mark).astype(float)
        values[list(told)] = list(told.values())
        more = (
            {"label": values}
            if values.ndim == 1
            else {f"label {k + 1}": each for k, each in enumerate(values.T)}
        )
        more["source"] = source
    else:
        predicted = predict_now(model, state, table)
        labels = predicted.labels.astype(object)
        labels[list(told)] = [
            study.task.outcome(label) for label in told.values() if label is not None
        ]
        chance, best = predicted.chance_of(labels), predicted.chances.max(axis=1)
        for entry, *judged in zip(
            state.examples(state.mark).entries, *left_out(study, model), strict=True
        ):
            if entry in rows:
                chance[rows[entry]], best[rows[entry]] = judged
        suspect = (source == "label") & (chance < SUSPECT * best)
        more = dict(
            label=pd.Series(labels).infer_objects().array,
            source=source,
            probability=chance,
            suspect=suspect,
        )
    table = table.rename(columns={name: f"{name} (input)" for name in more}).assign(**more)
    return table.set_axis(domain.table.index) if isinstance(domain, Pool) else table


def left_out(study: Study, model: Model) -> tuple[np.ndarray, np.ndarray]:
    """For each example, the chance of its label and of the likeliest, by cross-validation.

    It is done twice. The second time the worst suspects teach nothing, so that they cannot shield
    other wrong labels or cast doubt on right ones.
    """
    examples, rng = study.state.examples(study.state.mark), generator(model.seed, "folds")
    table, y = tables.points(study, examples.entries), examples.y
    judged = np.full((2, 2, len(y)), np.nan)
    classes, trusted = pd.factorize(y)[0], np.ones(len(y), dtype=bool)
    for own, best in judged:
        folds = np.lexsort([rng.random(len(y)), classes]).argsort() % FOLDS
        for fold in progress(range(min(FOLDS, len(y))), "checking labels"):
            out = folds == fold
            with suppress(TooFewLabelsError), catch_warnings(action="ignore"):
                fitted = model.fit_to(examples.only(~out & trusted))
                predicted = predict(model.adapter.for_user(fitted), table[out])
                own[out], best[out] = predicted.chance_of(y[out]), predicted.chances.max(axis=1)
        trusted = ~(own < SUSPECT * best)
    own, best = np.where(np.isnan(judged[1]), judged[0], judged.mean(axis=0))
    return own, best


def predicted_shares(study: Study, model: Model) -> pd.DataFrame:
    """The share of the domain that is labelled or predicted as each class.

    Only a Box with a threshold has an interval, short of a pool that is all labelled.
    """
    state, domain = study.state, study.domain
    if isinstance(domain, Box) and isinstance(study.task, Margins):
        value, low, high = failure_at(model, state.mark, domain)
        rows = [(value, low, high), (1 - value, 1 - high, 1 - low)]
        return pd.DataFrame(rows, pd.Index([False, True], name="class"), ["value", "low", "high"])
    labels: list = []
    if isinstance(domain, Pool):
        told = {q.row: q.label for q in state.queries if q.label is not None and q.row != NO_ROW}
        labels = [study.task.outcome(label) for label in told.values()]
        points = domain.table.iloc[np.setdiff1d(np.arange(len(domain)), list(told))]
    else:
        points = domain.sample(SAMPLE, generator(model.seed, "shares"))
    predicted = predict_now(model, state, points)
    counts = Counter(labels + predicted.labels.tolist())
    classes = pd.Index(in_order([*counts, *predicted.classes]), name="class")
    value = np.array([counts[label] for label in classes]) / counts.total()
    bound = np.nan if len(points) else value
    return pd.DataFrame(dict(value=value, low=bound, high=bound), classes)


def importance(study: Study, model: Model) -> pd.Series:
    """For each column, the share of predictions that change when it is shuffled.

    For a regressor it is the mean change, in standard deviations of the prediction.
    """
    domain, mark, rng = study.domain, study.state.mark, generator(model.seed, "importance")
    if hasattr(domain.encoder, "vectors"):
        raise TypeError("This pool learns from given features, so its columns play no part.")
    size = int(np.clip(200_000 // len(domain.columns), 500, 4000))
    table = domain.encoder.table(domain.sample(size, rng)).reset_index(drop=True)
    before = model.predict(table, mark)
    if not 0.01 < np.mean(before != before[0]) < 0.99 and not model.adapter.regression:
        # A rare class hardly shows in a random sample, but the queries lie along its boundary.
        table = pd.concat([table, tables.points(study, study.state.labelled())], ignore_index=True)
        before = model.predict(table, mark)
    changes = dict.fromkeys(domain.columns, 0.0)
    for name in progress(domain.columns, "shuffling"):
        shuffled = table.copy()
        shuffled[name] = table[name].array[rng.permutation(len(table))]
        after = model.predict(shuffled, mark)
        if model.adapter.regression:
            changes[name] = float(np.mean(np.abs(after - before) / (before.std(axis=0) + 1e-300)))
        else:
            changes[name] = float(np.mean(after != before))
    return pd.Series(changes, name="importance").sort_values(ascending=False, kind="stable")
