"""What each part of the default learner is worth, and each constant that tuning chose.

Every variant differs in one thing from the defaults. It runs on the tuning tasks
alone, under other seeds than the label benchmark's, and at 100 labels, where few errors have
reached the floor.
"""

from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from benchmarks.labels import concepts, ours
from benchmarks.labels.tables import UNSEEN
from benchmarks.labels.tasks import FLOOR, LARGE, Split, concept_tasks, table_tasks
from selsamp import SGCommittee
from selsamp.learners.committee.estimator import FAMILIES, USUAL
from selsamp.strategies.diverse import Diverse
from selsamp.study.intervals import ratio
from selsamp.support.progress import progress

BUDGET = 100
SEEDS = [200, 201]
TEST_POINTS = 4000

#: The sampler's arguments for each variant.
PARTS = {
    "all": {},
    **{
        f"no {family}": {"learner": SGCommittee([name for name in USUAL if name != family])}
        for family in USUAL
    },
    "with trees": {"learner": SGCommittee(FAMILIES)},
    "no curiosity": {"strategy": Diverse(curiosity=0)},
    "margin sampling": {"strategy": "margin"},
}
#: A constant of the package, and another value to try.
CONSTANTS = {
    "no typical picks": ("selsamp.strategies.diverse.EARLY", -1000),
    "no test for pairs": ("selsamp.learners.committee.interactions.FALSE_ALARMS", 1e-300),
}


@ours.kept
def _loss(split: Split, seed: int, settings: dict, constant: tuple[str, float] | None) -> float:
    with patch(*constant) if constant else nullcontext():
        return max(ours.final_loss(split, seed, BUDGET, **settings), FLOOR)


def _losses(split: Split, seed: int) -> dict[str, float]:
    split = split._replace(X_test=split.X_test[:TEST_POINTS], y_test=split.y_test[:TEST_POINTS])
    parts = {name: _loss(split, seed, settings, None) for name, settings in PARTS.items()}
    return parts | {name: _loss(split, seed, {}, each) for name, each in CONSTANTS.items()}


def measure(data: Path | None = None) -> dict[str, list[dict]]:
    tables = {
        name: task
        for name, task in table_tasks(data).items()
        if name not in UNSEEN and len(task(0).labels) >= LARGE and task(0).rare is None
    }
    rows = {name: {"variant": name} for name in [*PARTS, *CONSTANTS][1:]}
    for group, tasks in {"concepts": concept_tasks(concepts.TUNING), "tables": tables}.items():
        runs = [(name, seed) for seed in SEEDS for name in tasks]
        losses = pd.DataFrame(
            {run: _losses(tasks[run[0]](run[1]), run[1]) for run in progress(runs, group)}
        ).T
        by_task = losses.groupby(level=0).mean()
        for name, row in rows.items():
            harm = by_task[name] / by_task["all"]
            row[f"{len(tasks)} {group}"] = f"{ratio(losses[name], losses['all']):.2f}"
            row[f"worst of the {group}"] = f"{harm.max():.2f} ({harm.idxmax()})"
    return {"variants": list(rows.values())}
