"""Claims, their criteria, and the one rule that turns an interval into a verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from selsamp.study.intervals import Estimate

CRITERIA = Path(__file__).with_name("criteria")
VERDICTS = ("replicated", "partly", "inconclusive", "not replicated")


def verdict(estimate: Estimate, criterion: Mapping[str, Any]) -> str:
    """Replicated if the whole interval meets the criterion, not replicated if none of it does."""
    _, low, high = estimate
    match list(criterion.items()):
        case [("below", limit)]:
            holds, fails = high < limit, low >= limit
        case [("at_most", limit)]:
            holds, fails = high <= limit, low > limit
        case [("above", limit)]:
            holds, fails = low > limit, high <= limit
        case [("at_least", limit)]:
            holds, fails = low >= limit, high < limit
        case [("within", [least, most])]:
            holds, fails = least <= low and high <= most, high < least or low > most
        case _:
            raise ValueError(
                f"Cannot read the criterion {criterion}. "
                "Give one of below, at_most, above, at_least or within: [a, b]."
            )
    return "replicated" if holds else "not replicated" if fails else "inconclusive"


@dataclass(frozen=True)
class Claim:
    """One entry of a criteria file. A compound claim may give a criterion for each part."""

    id: str
    claim: str
    paper: str
    measure: str
    criterion: dict[str, Any]
    format: str = ".3g"
    source: str = "paper"  # or "ours", if it is the book that makes the claim
    verdicts: list[str] = field(default_factory=list)
    seeds: list[str] = field(default_factory=list)  # the verdicts under seeds 1, 2, ...
    beats_random: bool = False  # marks the claims that a negative control must not replicate

    @property
    def borderline(self) -> bool:
        """Whether other seeds have given another verdict."""
        return len(self.verdicts) > 1

    def criterion_of(self, part: str) -> Mapping[str, Any]:
        """The part's own criterion, or else the one that all parts share."""
        return self.criterion.get(part, self.criterion)


@dataclass(frozen=True)
class Finding:
    """A claim as measured. A simple claim has one part, whose name is empty."""

    claim: Claim
    parts: dict[str, Estimate]

    def verdict_of(self, part: str) -> str:
        """The verdict on one part."""
        return verdict(self.parts[part], self.claim.criterion_of(part))

    @property
    def verdict(self) -> str:
        """Partly if only some parts hold. If none does, one that fails decides the claim."""
        found = {self.verdict_of(part) for part in self.parts}
        if "replicated" in found:
            return "replicated" if len(found) == 1 else "partly"
        return "not replicated" if "not replicated" in found else "inconclusive"


def read_claims(path: Path) -> dict[str, Claim]:
    """The claims of one criteria file, by id."""
    entries = yaml.safe_load(path.read_text(encoding="utf-8"))
    claims = {entry["id"]: Claim(**entry) for entry in entries}
    if len(claims) < len(entries):
        raise ValueError(f"{path.name} uses an id twice. Give each claim its own.")
    return claims
