"""What a strategy is given, and what it gives back."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from selsamp.domains.base import Domain, Draw
from selsamp.storage.state import Ledger


class Choice(NamedTuple):
    """The candidates to ask about: `request.n` of them, or all if there are fewer."""

    positions: Sequence[int] | np.ndarray
    """Counted over all the candidates drawn in this request, in order."""
    reason: str = ""
    """Why the strategy could not choose in its usual way, if so."""
    draws: int | None = None
    """How many candidates it needed, if fewer than it drew."""


class Request:
    """One round's question to a strategy: which `n` points should be labelled next?"""

    def __init__(
        self,
        n: int,
        domain: Domain,
        draw: Draw,
        ledger: Ledger,
        fitted: Callable[[], Any],
        rng: np.random.Generator,
    ) -> None:
        self.n = n
        self.rng = rng
        self._domain = domain
        self._ledger = ledger
        self._fitted = fitted
        self._draw = draw
        self._points = [np.empty((0, len(domain.columns)))]
        self._rows = [np.empty(0, dtype=int)]

    @property
    def learner(self) -> Any:
        """The learner, fitted on first use.

        If the labels are too few for it, the strategy ends here and the sampler explores instead.
        """
        return self._fitted()

    @property
    def X(self) -> np.ndarray:
        """The labelled points, shape (m, d)."""
        return self._ledger.examples().X

    @property
    def y(self) -> np.ndarray:
        """Their labels."""
        return self._ledger.examples().y

    @cached_property
    def pending(self) -> np.ndarray:
        """The points that were asked and have no label, whether unanswered or failed."""
        return self._ledger.points[self._ledger.unlabelled()]

    def draw(self, k: int, *, filtering: bool = False) -> np.ndarray:
        """The next `k` candidates; fewer when a pool or stream runs out.

        A stream gives no more than its `lookahead` for each point asked, unless the strategy is
        `filtering`: keeping the first points that pass a test.
        """
        if self._domain.lookahead and not filtering:
            k = min(k, max(self._domain.lookahead * self.n - sum(map(len, self._rows)), 0))
        points, rows = self._draw(k)
        self._points.append(points)
        self._rows.append(rows)
        return points

    def reference(self, k: int) -> np.ndarray:
        """A sample of the domain, asked or not: `k` points, or the whole of a smaller pool."""
        return self._domain.sample(k, self.rng)

    def drawn(self) -> tuple[np.ndarray, np.ndarray]:
        """All the candidates drawn so far, and their rows in the domain."""
        return np.concatenate(self._points), np.concatenate(self._rows)


Strategy = Callable[[Request], Choice]
