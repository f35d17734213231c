"""When a run has done enough."""

import numpy as np

from selsamp.learners.adapter import Model
from selsamp.learners.doubt import has_doubt
from selsamp.storage.state import Ledger

CALM_ROUNDS = 3
"""The share in doubt must be low at the end of so many rounds in a row."""


class Rule:
    """Stop when the budget is spent, or when little of the domain has been in doubt for a while."""

    def __init__(self, ledger: Ledger, model: Model, budget: int, doubt: float | None) -> None:
        if doubt is not None and not 0 <= doubt < 1:
            raise ValueError(f"stop_at_doubt is a share, from 0 to below 1, not {doubt!r}.")
        if doubt is not None and not has_doubt(model.template):
            raise ValueError(
                f"{type(model.template).__name__} has no region of doubt, so stop_at_doubt cannot "
                "apply. Stop on the budget alone."
            )
        self._ledger, self._model, self._budget, self._doubt = ledger, model, budget, doubt

    def reason(self) -> str | None:
        """Why to stop now, or None to go on."""
        if self._ledger.spent() >= self._budget:
            return f"the budget of {self._budget} calls is spent"
        if self._doubt is not None and not self._ledger.pending and self._calm(self._doubt):
            return f"the share in doubt was at most {self._doubt:g} for {CALM_ROUNDS} rounds"
        return None

    def _calm(self, limit: float) -> bool:
        ledger = self._ledger
        shares = [*(each.doubt for each in ledger.rounds[-CALM_ROUNDS:-1]), self._model.doubt()]
        if len(shares) < CALM_ROUNDS or any(share is None or share > limit for share in shares):
            return False
        # Agreement on a single class is ignorance, not convergence.
        return len(np.unique(ledger.examples(ledger.ends()[-CALM_ROUNDS]).y)) > 1
