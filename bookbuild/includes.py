"""The fragments under _generated/ that prose pages include: claims, benchmarks, provenance."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np

from benchmarks.results import stamp
from bookbuild import cache, gate
from bookbuild.project import Job, Project, read
from selsamp.study.claims import badge, quote, remarks
from selsamp.study.outputs import inline
from selsamp.study.verdicts import VERDICTS, Finding

Fragments = Iterator[tuple[str, str]]  # file name without its suffix, and text


def claims(project: Project, findings: gate.Findings, draft: bool) -> Fragments:
    """A table and a tally for each part, and the book's tally. Links suit pages at the root."""
    yield "tally", _tally([each for found in findings.values() for each in found], draft)
    for caption, chapters in project.parts().items():
        found = [(name, each) for name in chapters for each in findings.get(name, [])]
        rows = "\n".join(_claim_row(name, each, draft) for name, each in found)
        head = "".join(f"<th>{title}</th>" for title in ("Claim", "Paper", "Ours", "Verdict"))
        table = f'<table class="table claims"><thead><tr>{head}</tr></thead>\n{rows}</table>'
        name = "-".join(caption.lower().split())
        yield f"claims/{name}", _raw(table)
        yield f"claims/{name}-tally", _tally([each for _, each in found], draft)


def figures(jobs: list[Job]) -> Fragments:
    """The figures that chapters gave a name."""
    for job in jobs:
        for output, record in gate.marked(read(job.result), "figure"):
            yield f"figures/{record['figure']}", _raw(output.data["text/html"])


def benchmarks(project: Project) -> Fragments:
    """Each table of results.json, and each section's stamp."""
    results = json.loads((project.root / "benchmarks/results.json").read_text(encoding="utf-8"))
    for section, measured in results.items():
        where = "Measured on {date} at commit `{commit}`: {hardware}; {software}"
        peers = "".join(
            f", {name} {at}" for name, at in measured["stamp"].get("versions", {}).items()
        )
        again = f". Repeat it with `make bench SECTION={section}`."
        yield f"bench/{section}-stamp", where.format(**measured["stamp"]) + peers + again
        for name, rows in measured["tables"].items():
            yield f"bench/{section}-{name}", _table(rows)


def provenance(jobs: list[Job]) -> Fragments:
    """The commit and machine of this build, what each chapter cost, and library versions."""
    built = "Built on {date} from commit `{commit}`: {hardware}; {software}."
    yield "provenance/build", built.format(**stamp())
    rows = []
    for job in jobs:
        record = cache.record(read(job.result))
        rows.append(
            {
                "Chapter": job.chapter,
                "Seed": record["parameters"]["seed"],
                "Runs": record["parameters"]["runs"],
                "Wall (s)": round(record["cost"]["wall"]),
                "CPU (s)": round(record["cost"]["cpu"]),
                "Peak (MB)": round(record["cost"]["mb"]),
            }
        )
    yield "provenance/chapters", _table(rows)
    libraries = [{"Library": name, "Version": at} for name, at in cache.versions().items()]
    yield "provenance/versions", _table(libraries)


def _claim_row(chapter: str, finding: Finding, draft: bool) -> str:
    claim, parts = finding.claim, finding.parts
    if len(parts) > 3:
        held = sum(finding.verdict_of(part) == "replicated" for part in parts)
        ours = f"{held} of {len(parts)} parts hold"
    else:
        ours = "<br>".join(
            f"{inline(part)}{': ' * bool(part)}{quote(finding, part)}" for part in parts
        )
    return (
        f'<tr><td><a href="notebooks/{chapter}.html#{claim.id}">{inline(claim.claim)}</a>'
        f"{remarks(claim)}</td>"
        f'<td data-title="Paper">{inline(claim.paper)}</td>'
        f'<td data-title="Ours">{ours}<small>{inline(claim.measure)}</small></td>'
        f"<td>{badge(finding.verdict, draft)}</td></tr>"
    )


def _tally(found: list[Finding], draft: bool) -> str:
    lines = []
    for source, whose in ("paper", "made by the papers"), ("ours", "of our own"):
        if counts := Counter(each.verdict for each in found if each.claim.source == source):
            given = [verdict for verdict in VERDICTS if counts[verdict]]
            terms = [f"<span>{counts[verdict]} {badge(verdict, draft)}</span>" for verdict in given]
            lines.append(f'<p class="tally">{counts.total()} claims {whose}: {" ".join(terms)}</p>')
    return _raw("\n".join(lines))


def _table(rows: list[dict[str, Any]]) -> str:
    if not rows:
        return "There are none."
    columns = list(dict.fromkeys(column for row in rows for column in row))
    numeric = [not any(isinstance(row.get(column), str) for row in rows) for column in columns]
    lines = [
        [_cell(column) for column in columns],
        ["--:" if right else ":--" for right in numeric],
        *([_cell(row.get(column)) for column in columns] for row in rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case float() if np.isfinite(value):
            rounded = float(f"{value:.3g}")
            return f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{value:#.3g}" if value else "0"
        case int():
            return f"{value:,}"
    if value is None or value != value:
        return "–"
    return re.sub(r"([|*_`$\[\\])", r"\\\1", escape(" ".join(str(value).split()), quote=False))


def _raw(html: str) -> str:
    return f"````{{raw}} html\n{html}\n````"
