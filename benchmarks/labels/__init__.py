"""Labels spent against error reached, beside scikit-activeml.

The peers' errors are cached beside this file, and a run fills in whatever is missing.
"""

from pathlib import Path

import pandas as pd

from benchmarks.labels import concepts, ours, peers, report
from benchmarks.labels.tasks import SEEDS, concept_tasks, table_tasks, tables_set_aside
from selsamp.support.progress import progress

ABLATED = ["triangles", "power grid", "threshold", "wave", "Friedman's surface", "spambase"]
ABLATION_SEEDS = SEEDS[:3]


def measure(data: Path | None = None) -> dict[str, list[dict]]:
    groups = {
        "concepts": concept_tasks(concepts.REPORTED),
        "aside": concept_tasks(concepts.SET_ASIDE),
        "tables": table_tasks(data),
        "unseen": tables_set_aside(),
    }
    tasks = {name: task for group in groups.values() for name, task in group.items()}
    outcomes = {
        name: report.Outcome(
            name,
            task(0).X.shape[1],
            pd.concat(ours.run(task(seed), seed, curve=True) for seed in SEEDS),
            peers.errors(name, task),
        )
        for name, task in progress(tasks.items(), "tasks")
    }
    grouped = {group: [outcomes[name] for name in names] for group, names in groups.items()}

    def finals(name: str, variant: str, seeds: range) -> pd.Series:
        if variant == "defaults":
            return outcomes[name].final.error[seeds]
        runs = pd.concat(ours.run(tasks[name](seed), seed, variant) for seed in seeds)
        return runs.set_index("seed").error

    ablation = {
        name: {variant: finals(name, variant, ABLATION_SEEDS).mean() for variant in ours.VARIANTS}
        for name in progress([name for name in ABLATED if name in tasks], "ablation")
    }
    return {
        "summary": [report.summary(group, members) for group, members in grouped.items()],
        **{group: list(map(report.comparison, members)) for group, members in grouped.items()},
        "single": report.one_for_all(grouped["tables"] + grouped["unseen"]),
        "random": [
            report.against_random(outcome, finals(outcome.name, "random sampling", SEEDS))
            for outcome in grouped["tables"] + grouped["unseen"]
        ],
        "peers": list(map(report.best_peer, outcomes.values())),
        "ablation": report.ablation(pd.DataFrame(ablation)),
        "doubt": list(map(report.doubt, outcomes.values())),
    }
