"""One round's batch: the strategy's choice, checked, and filled up if it falls short."""

from typing import NamedTuple

import numpy as np

from selsamp.domains import Domain
from selsamp.ledger import Ledger
from selsamp.model import Model, TooFewLabelsError, generator
from selsamp.strategies import Request, Strategy
from selsamp.strategies.spread import Spread


class Batch(NamedTuple):
    """The chosen points and their rows in the domain, with how they were found."""

    points: np.ndarray
    rows: list[int]
    draws: int
    reason: str


def choose(n: int, strategy: Strategy, domain: Domain, ledger: Ledger, model: Model) -> Batch:
    """The next `n` points, or as many as are left. Nothing is recorded."""

    def new_request() -> Request:
        rng = generator(model.seed, "ask", len(ledger.rounds) + 1)
        return Request(n, domain, ledger, model.fitted, rng)

    try:
        choice = strategy(request := new_request())
    except TooFewLabelsError as why:
        choice = Spread(reason=f"exploring: {why}")(request := new_request())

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
