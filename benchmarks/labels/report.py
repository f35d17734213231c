"""The rows of the label benchmark's tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import gmean, spearmanr

from benchmarks.labels.tasks import FLOOR
from selsamp.learners.committee.estimator import FAMILIES
from selsamp.study.intervals import mean

Row = dict[str, Any]
GROUPS = {
    "concepts": "Concepts",
    "aside": "Concepts set aside",
    "tables": "Tables",
    "unseen": "Tables set aside",
}


@dataclass(frozen=True)
class Outcome:
    """Our rounds and the peers' final errors on one task."""

    name: str
    dimensions: int
    rounds: pd.DataFrame
    peers: pd.DataFrame

    @property
    def budget(self) -> int:
        return int(self.rounds.labels.max())

    @property
    def final(self) -> pd.DataFrame:
        """Our last round, by seed."""
        return self.rounds[self.rounds.labels == self.budget].set_index("seed")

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


def summary(group: str, outcomes: list[Outcome]) -> Row:
    shares = [each.labels_needed / each.budget for each in outcomes if each.labels_needed]
    return {
        "tasks": GROUPS[group],
        "error over the mark, geometric mean": gmean([each.ratio for each in outcomes]),
        "worst": max(each.ratio for each in outcomes),
        "reach the mark": f"{len(shares)} of {len(outcomes)}",
        "share of the labels that takes, mean": np.mean(shares) if shares else "none",
    }


def one_for_all(outcomes: list[Outcome]) -> list[Row]:
    """Our defaults beside the three set-ups that do best when one must serve every task."""
    ratios = pd.concat([each.rivals.clip(lower=FLOOR) / each.mark for each in outcomes], axis=1)
    ratios.index = ratios.index.map(" with ".join)
    ratios.loc["selsamp's defaults"] = [each.ratio for each in outcomes]
    means = ratios.apply(gmean, axis=1)
    shown = {"selsamp's defaults", *means.drop("selsamp's defaults").nsmallest(3).index}
    return [
        {"method": name, "error over the mark": value, "worst": ratios.loc[name].max()}
        for name, value in means.sort_values().items()
        if name in shown
    ]


def comparison(outcome: Outcome) -> Row:
    return {
        "task": outcome.name,
        "inputs": outcome.dimensions,
        "our error (%)": f"{mean(100 * outcome.final.error):.2f}",
        "mark (%)": f"{100 * outcome.rivals.min():.2f}",
        "ratio": f"{outcome.ratio:.2f}",
        "labels to reach it": f"{outcome.labels_needed or 'over ' + str(outcome.budget)}",
        "leading family": outcome.final[list(FAMILIES)].mean().idxmax(),
    }


def against_random(outcome: Outcome, random: pd.Series) -> Row:
    return {
        "table": outcome.name,
        "labels": outcome.budget,
        "chosen (%)": f"{100 * outcome.final.error.mean():.2f}",
        "random (%)": f"{100 * random.mean():.2f}",
        "difference (points)": f"{mean(100 * (outcome.final.error - random)):.2f}",
    }


def best_peer(outcome: Outcome) -> Row:
    best = outcome.rivals.idxmin()
    return {
        "task": outcome.name,
        "best set-up": " with ".join(best),
        "its error (%)": f"{mean(100 * outcome.peers.loc[best]):.2f}",
    }


def ablation(errors: pd.DataFrame) -> list[Row]:
    """`errors` has a row for each variant and a column for each task."""
    floored = errors.clip(lower=FLOOR)
    table = (100 * errors).map("{:.2f}".format)
    table["over defaults"] = gmean(floored / floored.loc["defaults"], axis=1)
    return table.rename_axis("variant").reset_index().to_dict("records")


def doubt(outcome: Outcome) -> Row:
    rounds = outcome.rounds
    return {
        "task": outcome.name,
        "final doubt (%)": f"{100 * outcome.final.doubt.mean():.2f}",
        "final error (%)": f"{100 * outcome.final.error.mean():.2f}",
        "rank correlation": f"{spearmanr(rounds.doubt, rounds.error).statistic:.2f}",
        "rounds with error above doubt": f"{(rounds.error > rounds.doubt).sum()} of {len(rounds)}",
    }
