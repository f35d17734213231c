"""What a strategy is given, and what it gives back."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from selsamp.domains.base import NO_ROW, Domain, Draw, Taken
from selsamp.storage.state import Examples, State


class Choice(NamedTuple):
    """The candidates to ask about: `request.n` of them, or all if there are fewer."""

    positions: Sequence[int] | np.ndarray
    """Counted over all the candidates drawn in this request, in order."""
    reason: str = ""
    """Why the strategy could not choose in its usual way, if so."""
    draws: int | None = None
    """How many candidates it needed, if fewer than it drew."""


class Moment(NamedTuple):
    """What a choice needs of a study, set down so that answers may arrive while it is made."""

    mark: int
    round: int
    examples: Examples
    pending: np.ndarray
    failed: np.ndarray
    taken: Taken

    @classmethod
    def of(cls, state: State) -> Self:
        """The study as it is now."""
        waiting = state.features(sorted(state.pending | state.failed | state.held_out))
        examples, failed = state.examples(state.mark), state.features(sorted(state.failed))
        return cls(state.mark, len(state.rounds) + 1, examples, waiting, failed, state.taken())


class Request:
    """One round's question to a strategy: which `n` points should be labelled next?

    Points are arrays of features. Where a domain has only plain numbers, those are its values.
    """

    def __init__(
        self,
        n: int,
        domain: Domain,
        draw: Draw,
        moment: Moment,
        fitted: Callable[[], Any],
        rng: np.random.Generator,
        keep: Callable[[np.ndarray], np.ndarray | slice],
    ) -> None:
        self.n, self.domain, self.rng = n, domain, rng
        self._draw, self._moment, self._fitted, self._keep = draw, moment, fitted, keep
        self._points = [np.empty((0, domain.width))]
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
        return self._moment.examples.X

    @property
    def y(self) -> np.ndarray:
        """Their labels; with a threshold, whether each is above it."""
        return self._moment.examples.y

    @property
    def pending(self) -> np.ndarray:
        """The points that were asked and have no label, whether unanswered or failed."""
        return self._moment.pending

    def draw(self, k: int, *, filtering: bool = False) -> np.ndarray:
        """The next `k` candidates; fewer when a pool or stream runs out.

        A stream gives no more than its `lookahead` for each point asked, unless the strategy is
        `filtering`: keeping the first points that pass a test.
        """
        if self.domain.lookahead and not filtering:
            k = min(k, max(self.domain.lookahead * self.n - sum(map(len, self._rows)), 0))
        return self._note(*self._draw(k))

    def offer(self, points: np.ndarray) -> np.ndarray:
        """Add candidates of the strategy's own making. Returns those kept: none, but in a `Box`."""
        points = self.domain.usable(points, self._moment.taken)
        return self._note(points, np.full(len(points), NO_ROW))

    def _note(self, points: np.ndarray, rows: np.ndarray) -> np.ndarray:
        kept = self._keep(points)
        self._points.append(points[kept])
        self._rows.append(rows[kept])
        return self._points[-1]

    def reference(self, k: int) -> np.ndarray:
        """A sample of the domain, asked or not: `k` points, or the whole of a smaller pool."""
        return self.domain.background(k, self.rng)

    def drawn(self) -> tuple[np.ndarray, np.ndarray]:
        """All the candidates drawn so far, and their rows in the domain."""
        return np.concatenate(self._points), np.concatenate(self._rows)


Strategy = Callable[[Request], Choice]
