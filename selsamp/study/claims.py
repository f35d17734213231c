"""What a chapter calls to begin, and to put a claim to the test."""

import json
from collections.abc import Mapping
from numbers import Integral
from typing import Any

from selsamp.study.figures import use_style
from selsamp.study.intervals import Estimate
from selsamp.study.outputs import emit, inline
from selsamp.study.verdicts import CRITERIA, VERDICTS, Claim, Finding, read_claims
from selsamp.support.palette import BLUE, GREEN, GREY, VERMILION

_SHADES = dict(zip(VERDICTS, (GREEN, BLUE, GREY, VERMILION), strict=True))


def start(seed: int, runs: int) -> None:
    """Refuse bad parameters before any work is done, and set the book's figure style."""
    for name, value, least in ("seed", seed, 0), ("runs", runs, 1):
        if isinstance(value, bool) or not isinstance(value, Integral) or value < least:
            raise ValueError(f"{name} must be a whole number, {least} or more, but is {value!r}.")
    use_style()


def check(id: str, estimate: Estimate | Mapping[Any, Estimate]) -> None:
    """Judge a claim by its criterion and show the verdict. No verdict raises an error.

    A compound claim takes an estimate for each of its parts.
    """
    path = CRITERIA / f"{id.partition('.')[0]}.yml"
    claims = read_claims(path) if path.exists() else {}
    if id not in claims:
        raise ValueError(f"There is no claim {id!r}. Add it to {path}.")
    given = {"": estimate} if isinstance(estimate, Estimate) else dict(estimate)
    if not given:
        raise ValueError(f"{id} was given no estimate. Pass one, or one for each part.")
    parts = {str(part): Estimate(*map(float, each)) for part, each in given.items()}
    finding = Finding(claims[id], parts)
    # The parts go as a string because a notebook's own JSON cannot hold an infinite interval.
    emit(box(finding), f"{id}: {summary(finding)}", claim=id, parts=json.dumps(parts))


def quote(finding: Finding, part: str) -> str:
    """A part's estimate in its claim's format, with the interval unless the value is exact."""
    estimate = finding.parts[part]
    return format(
        estimate.value if estimate.low == estimate.high else estimate, finding.claim.format
    )


def summary(finding: Finding) -> str:
    """The verdict and the estimates, on one line."""
    ours = (f"{part}{': ' * bool(part)}{quote(finding, part)}" for part in finding.parts)
    return f"{finding.verdict}. {'; '.join(ours)}"


def badge(verdict: str, draft: bool = False) -> str:
    """A verdict as a coloured label. Its words alone carry the meaning."""
    shade = _SHADES[verdict]
    return (
        f'<b class="verdict" style="background:{shade}30;border:1px solid {shade};'
        f'border-radius:1em;padding:0 0.5em;display:inline-block">{"draft: " * draft}{verdict}</b>'
    )


def remarks(claim: Claim) -> str:
    """Says if the claim is the book's own, and if its verdict depends on the seed."""
    notes = ["Our own claim."] * (claim.source == "ours")
    if claim.borderline:
        notes.append(f"Borderline: {' or '.join(claim.verdicts)}, depending on the seed.")
        notes += [f"Seed {seed}: {found}." for seed, found in enumerate(claim.seeds, 1)]
    return f" <small>{' '.join(notes)}</small>" if notes else ""


def box(finding: Finding, draft: bool = False, more: str = "") -> str:
    """The verdict box: the claim, the paper's value, ours, and the criterion."""
    claim, shade = finding.claim, _SHADES[finding.verdict]
    criteria = {part: _in_words(claim.criterion_of(part)) for part in finding.parts}
    shared = len(set(criteria.values())) == 1
    lines = [
        f"{badge(finding.verdict, draft)} <b>{inline(claim.claim)}</b>{remarks(claim)}",
        f"<i>Paper:</i> {inline(claim.paper)}",
        f"<i>Measure:</i> {inline(claim.measure)}",
    ]
    if shared:
        lines.append(f"<i>Criterion:</i> {next(iter(criteria.values()))}")
    for part in finding.parts:
        if not part:
            lines.append(f"<i>Ours:</i> {quote(finding, part)}")
            continue
        needs = "" if shared else f", to be {criteria[part]}"
        ours = f"{quote(finding, part)}{needs}: {finding.verdict_of(part)}"
        lines.append(f"<i>Ours, {inline(part)}:</i> {ours}")
    if claim.verdicts and finding.verdict not in claim.verdicts:
        argued = " or ".join(claim.verdicts)
        advice = "More runs are needed to decide. " * (finding.verdict == "inconclusive")
        source = "The text argues from the book's own seed and full runs"
        lines.append(f"<i>{advice}{source}, which give: {argued}.</i>")
    return (
        f'<div class="selsamp claim" id="{inline(claim.id)}" style="margin:0.5em 0;max-width:46em;'
        f'padding:0.6em 0.9em;line-height:1.6;border-left:4px solid {shade};background:{shade}12">'
        f"{'<br>'.join(lines)}{more}</div>"
    )


def _in_words(criterion: Mapping[str, Any]) -> str:
    [(rule, limit)] = criterion.items()
    if rule == "within":
        return f"between {limit[0]:g} and {limit[1]:g}"
    return f"{rule.replace('_', ' ')} {limit:g}"
