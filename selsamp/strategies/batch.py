"""One round's batch: the strategy's choice, checked, and filled up if it falls short."""

from typing import NamedTuple

import numpy as np

from selsamp.domains.base import Domain, Draw
from selsamp.domains.distances import gaps, spreads
from selsamp.learners.adapter import Model, TooFewLabelsError, generator
from selsamp.storage.state import Ledger
from selsamp.strategies import Choice, Request, Strategy
from selsamp.strategies.spread import Spread


class Batch(NamedTuple):
    """The chosen points and their rows in the domain, with how they were found."""

    points: np.ndarray
    rows: list[int]
    draws: int
    reason: str


def choose(n: int, strategy: Strategy, domain: Domain, ledger: Ledger, model: Model) -> Batch:
    """The next `n` points, or as many as are left. Nothing is recorded."""

    def attempt(careful: bool) -> tuple[Request, Choice]:
        def new_request() -> Request:
            rng = generator(model.seed, "ask", len(ledger.rounds) + 1)
            draw = domain.candidates(rng, ledger.rows)
            draw = away_from_failures(draw, ledger) if careful else draw
            return Request(n, domain, draw, ledger, model.fitted, rng)

        try:
            return (request := new_request()), strategy(request)
        except TooFewLabelsError as why:
            return (request := new_request()), Spread(reason=f"exploring: {why}")(request)

    careful = bool(ledger.errors and ledger.labels)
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
    draws = len(rows) if choice.draws is None else int(choice.draws)
    batch = Batch(points[picks], rows[picks].tolist(), draws, choice.reason)
    if len(picks) < n:
        points, rows = domain.spare(n - len(picks), request.rng, ledger.rows + batch.rows)
        if len(rows):
            reason = "the rows that are left repeat rows already asked"
            return Batch(
                np.vstack([batch.points, points]), batch.rows + rows.tolist(), draws, reason
            )
    return batch


def away_from_failures(draw: Draw, ledger: Ledger) -> Draw:
    """Drop the candidates that are nearer to a failed point than to any labelled one.

    Where the oracle cannot answer, doubt never falls, and would draw ever more of the queries.
    """
    failed, labelled = ledger.points[sorted(ledger.errors)], ledger.examples().X
    unit = spreads(ledger.points)

    def careful(k: int) -> tuple[np.ndarray, np.ndarray]:
        points, rows = draw(k)
        scaled = points / unit
        keep = gaps(scaled, labelled / unit) <= gaps(scaled, failed / unit)
        return points[keep], rows[keep]

    return careful
