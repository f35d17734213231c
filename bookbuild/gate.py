"""Gathers the claims that chapters measured, and holds them to what the text argues."""

import json
import math
from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode

from bookbuild.project import BuildError, Job, code_cells, read
from selsamp.study.intervals import Estimate
from selsamp.study.verdicts import Claim, Finding

Findings = dict[str, list[Finding]]  # by chapter


def marked(notebook: NotebookNode, kind: str) -> Iterator[tuple[NotebookNode, dict[str, str]]]:
    """The outputs that are a "claim", a "note" or a named "figure", each with its record."""
    for cell in code_cells(notebook):
        for output in cell.outputs:
            record = output.get("metadata", {}).get("selsamp", {})
            if record.get(kind):
                yield output, record


def judge(record: dict[str, str], claims: dict[str, Claim]) -> Finding:
    """A kept measurement under today's criterion."""
    if record["claim"] not in claims:
        raise BuildError(f"{record['claim']} is measured but is in no criteria file.")
    parts = {part: Estimate(*values) for part, values in json.loads(record["parts"]).items()}
    return Finding(claims[record["claim"]], parts)


def gather(jobs: list[Job], claims: dict[str, Claim]) -> Findings:
    """The findings of executed jobs."""
    return {
        job.chapter: [judge(record, claims) for _, record in marked(read(job.result), "claim")]
        for job in jobs
    }


def miscounted(findings: Findings, claims: dict[str, Claim]) -> list[str]:
    """A complaint for each claim that the whole book does not measure exactly once."""
    ids = [finding.claim.id for found in findings.values() for finding in found]
    return [
        f"{id} is measured {ids.count(id)} times; it must be measured once."
        for id in claims
        if ids.count(id) != 1
    ]


def unlisted(findings: Findings) -> list[str]:
    """A complaint for each verdict that its claim does not list."""
    return [
        f"{finding.claim.id} is {finding.verdict!r}, but the text argues {finding.claim.verdicts}."
        for found in findings.values()
        for finding in found
        if finding.verdict not in finding.claim.verdicts
    ]


def as_json(findings: Findings) -> str:
    """claims.json. A compound claim has values by part, and an unbounded end is null."""
    rows = [_row(chapter, finding) for chapter, found in findings.items() for finding in found]
    return json.dumps(rows, indent=1, allow_nan=False) + "\n"


def _row(chapter: str, finding: Finding) -> dict[str, Any]:
    finite = {
        part: [value if math.isfinite(value) else None for value in estimate]
        for part, estimate in finding.parts.items()
    }
    ours = {part: values[0] for part, values in finite.items()}
    interval = {part: values[1:] for part, values in finite.items()}
    return {
        "id": finding.claim.id,
        "chapter": chapter,
        "source": finding.claim.source,
        "claim": finding.claim.claim,
        "paper": finding.claim.paper,
        "measure": finding.claim.measure,
        "ours": ours.get("", ours),
        "interval": interval.get("", interval),
        "criterion": finding.claim.criterion,
        "verdict": finding.verdict,
        "other_seeds": finding.claim.seeds,
    }
