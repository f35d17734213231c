"""The rows of the label benchmark's tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import gmean, spearmanr

from benchmarks.labels.tables import UNSEEN
from benchmarks.labels.tasks import FLOOR, Split
from selsamp.learners.committee.estimator import USUAL
from selsamp.study.intervals import mean

Row = dict[str, Any]
GROUPS = {
    "unseen": "Large tables, unseen",
    "tables": "Large tables, used in tuning",
    "small": "Small tables",
    "rare": "Rare classes (1 − F1)",
    "concepts": "Concepts",
}


@dataclass(frozen=True)
class Outcome:
    """On one task: our rounds, and by seed the final losses of random sampling and of the peers."""

    name: str
    split: Split
    rounds: pd.DataFrame
    random: pd.Series
    peers: pd.DataFrame

    @property
    def final(self) -> pd.DataFrame:
        """Our last round, by seed."""
        return self.rounds[self.rounds.labels == self.split.budget].set_index("seed")

    @property
    def rivals(self) -> pd.Series:
        """The mean error of each set-up."""
        return self.peers.mean(axis=1)

    @property
    def mark(self) -> float:
        return max(self.rivals.min(), FLOOR)

    @property
    def ratio(self) -> float:
        return max(self.final.error.mean(), FLOOR) / self.mark

    @property
    def labels_needed(self) -> int | None:
        """The labels from which our mean error stays at or under the mark, if it does."""
        curve = self.rounds.groupby("labels").error.mean()
        reached = curve[::-1].cummax() <= self.mark
        return int(reached[reached].index.min()) if reached.any() else None

    @property
    def worst_run(self) -> float:
        """Our worst seed's loss over the mean loss of the same learner on random rows."""
        return max(self.final.error.max(), FLOOR) / max(self.random.mean(), FLOOR)


def summary(title: str, outcomes: list[Outcome]) -> Row:
    ratios = [each.ratio for each in outcomes]
    return {
        "tasks": title,
        "count": len(outcomes),
        "error over the mark": gmean(ratios),
        "on the worst task": max(ratios),
        "tasks above 1.15": sum(ratio > 1.15 for ratio in ratios),
        "worst run over random": max(each.worst_run for each in outcomes),
    }


def comparison(outcome: Outcome) -> Row:
    split, ours, best = outcome.split, outcome.final.error, outcome.rivals.min()
    row: Row = {"task": outcome.name, "columns": split.X.shape[1]}
    if split.rare is not None:
        row |= {"share (%)": f"{100 * np.mean(split.labels == split.rare):.1f}"}
        row |= {"unseen": outcome.name in UNSEEN, "our F1": f"{mean(1 - ours):.2f}"}
        row |= {"best peer's F1": f"{1 - best:.2f}"}
    else:
        row |= {"our error (%)": f"{mean(100 * ours):.2f}", "mark (%)": f"{100 * best:.2f}"}
        row |= {"ratio": f"{outcome.ratio:.2f}"}
    if isinstance(split.X, np.ndarray):
        row["labels to reach it"] = f"{outcome.labels_needed or f'over {split.budget}'}"
    return row | {
        "best peer": "{1}; {0}".format(*outcome.rivals.idxmin()),
        "our leading family": outcome.final[list(USUAL)].mean().idxmax(),
    }


def against_random(outcome: Outcome) -> Row:
    return {
        "task": outcome.name,
        "labels": outcome.split.budget,
        "chosen (%)": f"{100 * outcome.final.error.mean():.2f}",
        "random (%)": f"{100 * outcome.random.mean():.2f}",
        "worst run (%)": f"{100 * outcome.final.error.max():.2f}",
        "worst over random": f"{outcome.worst_run:.2f}",
    }


def doubt(outcome: Outcome) -> Row:
    rounds = outcome.rounds
    return {
        "task": outcome.name,
        "final doubt (%)": f"{100 * outcome.final.doubt.mean():.2f}",
        "final error (%)": f"{100 * outcome.final.error.mean():.2f}",
        "rank correlation": f"{spearmanr(rounds.doubt, rounds.error).statistic:.2f}",
        "rounds with error above doubt": f"{(rounds.error > rounds.doubt).sum()} of {len(rounds)}",
    }
