"""Recording outcomes, and telling a point that fails from an oracle that is broken."""

import warnings

from selsamp.running.calls import Outcome
from selsamp.storage.study import Study
from selsamp.support.cells import plain

BLANK = "the oracle returned no label"
UNLIKELY = 1e-3


class Recorder:
    """Records one run's outcomes. Raises `RuntimeError` once more calls would be wasted."""

    def __init__(self, study: Study, patience: int) -> None:
        self._study, self._patience = study, patience
        self._failures: list[Outcome] = []
        self._streak: list[int] = []

    def record(self, entry: int, outcome: Outcome) -> None:
        """Keep the answer as it came, even one that is no label; or else the failure."""
        study = self._study
        name = plain(study.state.queries[entry].id)
        (label,) = study.task.read([outcome.answer], "oracle", study.state.tally)
        if label is not None:
            answer = dict(event="answer", by="oracle", ids=[name], answers=[outcome.answer])
            study.write(answer, paid=True)
            if isinstance(label, ValueError):
                raise RuntimeError(f"{label} That answer, for the point {name!r}, has been kept.")
            self._streak = []
            return
        self._failures.append(outcome._replace(error=outcome.error or BLANK))
        self._streak.append(entry)
        study.write(dict(event="fail", id=name, error=outcome.error or BLANK), paid=True)
        if len(self._streak) >= self._patience and (outcome.error or self._is_unlikely()):
            self._give_up(f"{len(self._streak)} calls in a row")

    def report(self) -> None:
        """At the end of a run, warn of failures; or raise, if no call has ever worked."""
        state = self._study.state
        if self._failures and state.spent == len(state.failed):
            self._give_up("every call")
        if self._failures:
            warnings.warn(
                f"{len(self._failures)} oracle call(s) failed, and count against the budget; "
                f"sampler.queries lists them, and retry() undoes it. The first: "
                f"{self._failures[0].error}",
                stacklevel=4,
            )

    def _is_unlikely(self) -> bool:
        """Whether so many blanks in a row are out of keeping with how often it declined before."""
        state, length = self._study.state, len(self._streak)
        before = max(len(state.failed) - length, 0)
        answered = state.spent - len(state.failed)
        rate = (before + 1) / (answered + before + 2)  # Laplace's rule of succession
        return not state.tally or rate**length < UNLIKELY

    def _give_up(self, calls: str) -> None:
        """The oracle is at fault and not the points, so they wait for it to be mended."""
        self._study.about("retry", [e for e in self._streak if e in self._study.state.failed])
        error = RuntimeError(
            f"The oracle failed on {calls}. The last failure: {self._failures[-1].error}. Those "
            "points are pending again, and cost no budget. Mend the oracle, or raise patience."
        )
        error.add_note(self._failures[-1].trace)
        raise error
