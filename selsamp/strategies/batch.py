"""One round's batch: the strategy's choice, checked, and filled up if it falls short."""

from functools import partial
from typing import NamedTuple

import numpy as np

from selsamp.domains.base import NO_ROW, Domain
from selsamp.domains.distances import gaps, spreads
from selsamp.learners.adapter import TooFewLabelsError
from selsamp.learners.model import Model
from selsamp.storage.study import Study
from selsamp.strategies.base import Choice, Moment, Request, Strategy
from selsamp.strategies.spread import explore
from selsamp.support.seeds import generator


class Batch(NamedTuple):
    """The chosen points' features and rows in the domain, with how they were found."""

    features: np.ndarray
    rows: list[int]
    draws: int
    reason: str
    seen: int
    doubt: float | None

    def record(self, study: Study) -> range:
        """Enter the points as a new round, if there are any, and return their entries."""
        count = len(study.state.queries)
        if self.rows:
            points = study.domain.points(self.features, self.rows, count)
            how = dict(draws=self.draws, reason=self.reason, seen=self.seen, doubt=self.doubt)
            study.enter("ask", points, round=len(study.state.rounds) + 1, **how)
        return range(count, count + len(self.rows))


def choose(
    n: int, strategy: Strategy, domain: Domain, moment: Moment, model: Model, purpose: str = "ask"
) -> Batch:
    """The next `n` points, or as many as are left. Nothing is recorded."""
    consulted = []

    def learner() -> object:
        consulted.append(model.at(moment.mark))
        return consulted[-1]

    def attempt(careful: bool) -> tuple[Request, Choice]:
        def new_request() -> Request:
            rng = generator(model.seed, purpose, moment.round)
            keep = partial(away_from_failures, moment) if careful else lambda _: slice(None)
            return Request(
                n, domain, domain.candidates(rng, moment.taken), moment, learner, rng, keep
            )

        try:
            return (request := new_request()), strategy(request)
        except TooFewLabelsError as why:
            return (request := new_request()), explore(request, str(why))

    careful = bool(len(moment.failed) and len(moment.examples.X))
    request, choice = attempt(careful)
    # Random sampling has no candidate to spare, so it comes here and stays unbiased.
    if careful and len(choice.positions) < n:
        request, choice = attempt(careful=False)

    points, rows = request.drawn()
    picks = np.asarray(choice.positions, dtype=int)
    if len(picks) > n or len({p for p in picks.tolist() if 0 <= p < len(rows)}) < len(picks):
        raise ValueError(
            f"The strategy chose the positions {picks.tolist()}. It must choose at most {n} "
            f"different ones, among the {len(rows)} candidates it drew."
        )
    draws, reason = len(rows) if choice.draws is None else int(choice.draws), choice.reason
    points, chosen = points[picks], rows[picks].tolist()
    # Points added from a study with the same seed can be the very ones that this round has drawn.
    held = np.reshape(moment.taken.features, (-1, domain.width))
    if NO_ROW in chosen and len(purpose) < 9 and np.isclose(held, points[0], 1e-12, 0).all(1).any():
        return choose(n, strategy, domain, moment, model, purpose + "+")
    if len(picks) < n:
        taken = moment.taken._replace(rows=moment.taken.rows + chosen)
        spare, rows = domain.spare(n - len(picks), request.rng, taken)
        if len(rows):
            points, chosen = np.vstack([points, spare]), chosen + rows.tolist()
            reason = "the rows that are left repeat rows already asked"
    # Doubt is measured now only if that takes no further fit; `history` fills in the rest.
    doubt = model.doubt(moment.mark) if consulted else np.nan
    return Batch(points, chosen, draws, reason, moment.mark, doubt if doubt >= 0 else None)


def away_from_failures(moment: Moment, points: np.ndarray) -> np.ndarray:
    """Which candidates are nearer to a labelled point than to any failed one.

    Where the oracle cannot answer, doubt never falls, and would draw ever more of the queries.
    """
    unit = spreads(np.vstack([moment.examples.X, moment.pending]))
    scaled = points / unit
    return gaps(scaled, moment.examples.X / unit) <= gaps(scaled, moment.failed / unit)
