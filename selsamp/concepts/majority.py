"""The majority of random bits."""

from dataclasses import dataclass

from selsamp.concepts.threshold import Threshold
from selsamp.domains import Distribution


@dataclass(frozen=True)
class Majority(Threshold):
    """Positive where more than half of the inputs, each a fair 0 or 1, are set."""

    @property
    def domain(self) -> Distribution:  # type: ignore[override]
        """The corners of the unit cube."""
        return Distribution(lambda n, rng: rng.integers(2, size=(n, self.dimensions)).astype(float))
