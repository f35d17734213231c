"""Reruns chapters under other master seeds, to show that no verdict rests on a lucky one."""

from bookbuild import gate
from bookbuild.execute import execute
from bookbuild.project import BuildError, Job, Project
from selsamp.study.claims import summary

SEEDS = (1, 2, 3)


def verify(project: Project, chapters: list[str]) -> None:
    """Print each claim's verdicts, and fail on one not listed or misquoted. Runs are kept."""
    jobs = {seed: [Job(project, name, seed=seed) for name in chapters] for seed in SEEDS}
    execute([job for row in zip(*jobs.values(), strict=True) for job in row])
    claims = project.claims()
    lines: dict[str, list[str]] = {}
    complaints = []
    for seed in SEEDS:
        findings = gate.gather(jobs[seed], claims)
        complaints += [f"Seed {seed}: {complaint}" for complaint in gate.unlisted(findings)]
        for found in findings.values():
            for finding in found:
                lines.setdefault(finding.claim.id, []).append(f"  seed {seed}: {summary(finding)}")
                if (quoted := finding.claim.seeds[seed - 1 : seed]) not in ([], [finding.verdict]):
                    complaints.append(
                        f"Seed {seed}: {finding.claim.id} is {finding.verdict!r}, "
                        f"but its `seeds` say {quoted[0]!r}."
                    )
    for id, verdicts in lines.items():
        print(f"{id} (listed: {', '.join(claims[id].verdicts)})", *verdicts, sep="\n")
    if complaints:
        raise BuildError("\n".join(complaints))
