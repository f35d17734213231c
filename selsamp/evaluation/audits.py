"""Drawing an audit: points with known probabilities, more of them where mistakes are likely."""

import hashlib
import re
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from selsamp.domains import Pool, Stream
from selsamp.domains.base import NO_ROW
from selsamp.evaluation.predictions import Prediction, predict_now
from selsamp.learners.model import Model
from selsamp.storage.study import Study
from selsamp.support.seeds import generator

FLOOR = 0.55
"""Every point has at least this share of the chance that a simple random sample would give it. So
however wrong the model is, an audit label is worth about half of a random one, or more."""
FRAME = 50_000
"""An endless domain is audited through so many random points of it."""


def signatures(study: Study, model: Model) -> dict[str, str]:
    """Digests of what decides the predictions besides the labels, and of what they are about."""
    sample = [f"{x:.4g}" for x in study.domain.background(20, generator(0, "signature")).ravel()]
    domain = len(study.domain) if isinstance(study.domain, Pool) else sample
    settings = model.adapter.template.get_params(), model.seed, study.task.describe()
    return {
        name: hashlib.sha256(re.sub(r"0x\w+", "", repr(about)).encode()).hexdigest()[:12]
        for name, about in dict(model=[settings, sample, domain], domain=domain).items()
    }


def draw(study: Study, model: Model, n: int) -> range:
    """Record an audit of `n` points, and return the entries of those that are new."""
    state, domain = study.state, study.domain
    rng, count = generator(model.seed, "audit", len(state.queries)), len(state.queries)
    if isinstance(domain, Pool):
        rows = np.setdiff1d(np.arange(len(domain)), state.taken().rows)
        frame = domain.table.iloc[rows]
    else:
        if isinstance(domain, Stream):
            features, rows = domain.candidates(rng, state.taken())((domain.lookahead or 1) * n)
        else:
            features = domain.background(max(FRAME, 20 * n), rng)
            rows = np.full(len(features), NO_ROW)
        frame = domain.decode(features)
    if not len(rows):
        return range(0)
    predicted = predict_now(model, state, frame)
    chances = inclusion(predicted, n)
    picks = systematic(predicted, chances, rng)
    features = domain.features(rows[picks]) if isinstance(domain, Pool) else features[picks]

    # A finite box can give a point twice. Each draw counts, but the point is bought only once.
    held = {q.features.tobytes(): e for e, q in enumerate(state.queries) if q.row == NO_ROW}
    entries, new = [], list[int]()
    for i, (row, point) in enumerate(zip(rows[picks], features, strict=True)):
        entry = count + len(new)
        entries.append(held.setdefault(point.tobytes(), entry) if row == NO_ROW else entry)
        new += [i] * (entries[-1] == entry)
    groups = [(c, predicted.labels == c) for c in predicted.classes]
    design: dict[str, Any] = dict(
        **signatures(study, model),
        round=len(state.rounds),
        entries=entries,
        probabilities=chances[picks].tolist(),
        predictions=predicted.labels[picks].tolist(),
        groups=[[c, int(of.sum()), float(chances[of].min())] for c, of in groups if of.any()],
    )
    points = domain.points(features[new], rows[picks][new].tolist(), count)
    study.enter("audit", points, seen=state.mark, design=design)
    return range(count, count + len(new))


def inclusion(predicted: Prediction, n: int) -> np.ndarray:
    """Each point's probability of being drawn. They add up to `n`.

    Above the floor it is in proportion to the standard deviation of a mistake, which gives the
    least variance. Classes that are seldom predicted get more, for the sake of their precision.
    """
    right, size = predicted.chance_of(predicted.labels).clip(0, 1), len(predicted.labels)
    if n >= size:
        return np.ones(size)
    worth = np.sqrt(right * (1 - right)) + 1e-4
    least = np.full(size, FLOOR * n / size)
    for label in predicted.classes:
        of = predicted.labels == label
        least[of] = np.clip(0.15 * n / len(predicted.classes) / max(of.sum(), 1), least[of], 1)
    scale = brentq(lambda c: np.clip(c * worth, least, 1).sum() - n, 0, 1e4, xtol=1e-14)
    return np.clip(scale * worth, least, 1)


def systematic(predicted: Prediction, chances: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw at even steps along the points, ordered by class and confidence; ties at random."""
    codes = pd.factorize(predicted.labels)[0]
    order = np.lexsort([rng.random(len(chances)), predicted.chance_of(predicted.labels), codes])
    ends = np.cumsum(chances[order])
    steps = rng.random() + np.arange(round(ends[-1]))
    return rng.permutation(order[np.searchsorted(ends, steps).clip(max=len(ends) - 1)])
