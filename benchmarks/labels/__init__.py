"""Labels spent against error reached, beside the best of many peers.

The peers' errors are cached beside this file, and a run fills in whatever is missing.
"""

from pathlib import Path

import pandas as pd

from benchmarks.labels import activeml, concepts, ours, peers, report, seeking
from benchmarks.labels.tables import UNSEEN
from benchmarks.labels.tasks import LARGE, SEEDS, Task, concept_tasks, table_tasks
from selsamp.support.progress import progress

CONCEPTS = concepts.REPORTED | concepts.SET_ASIDE


def _outcome(name: str, task: Task) -> report.Outcome:
    rivals = [peers.errors(name, task)]
    if name in CONCEPTS or name in activeml.TABLES:
        rivals.append(activeml.errors(name, task))
    splits = {seed: task(seed) for seed in SEEDS}
    return report.Outcome(
        name,
        splits[0],
        pd.concat(ours.run(split, seed) for seed, split in splits.items()),
        pd.Series({seed: ours.at_random(split, seed) for seed, split in splits.items()}),
        pd.concat(rivals),
    )


def _group(outcome: report.Outcome) -> str:
    if outcome.name in CONCEPTS:
        return "concepts"
    if outcome.split.rare is not None:
        return "rare"
    if len(outcome.split.labels) < LARGE:
        return "small"
    return "unseen" if outcome.name in UNSEEN else "tables"


def measure(data: Path | None = None) -> dict[str, list[dict]]:
    tasks = table_tasks(data) | concept_tasks(CONCEPTS)
    outcomes = [_outcome(name, task) for name, task in progress(tasks.items(), "tasks")]
    groups = {group: [o for o in outcomes if _group(o) == group] for group in report.GROUPS}
    large = groups["unseen"] + groups["tables"]
    return {
        "summary": [
            report.summary("All large tables", large),
            *(report.summary(report.GROUPS[group], members) for group, members in groups.items()),
        ],
        **{group: list(map(report.comparison, members)) for group, members in groups.items()},
        "seeking": [seeking.row(each.name, tasks[each.name]) for each in groups["rare"]],
        "random": list(map(report.against_random, outcomes)),
        "doubt": list(map(report.doubt, groups["concepts"])),
    }
