"""A ledger as tables for the user."""

import numpy as np
import pandas as pd

from selsamp.domains import Domain
from selsamp.learners.adapter import Model
from selsamp.storage.state import ADDED, Ledger
from selsamp.support.progress import progress


def points(ledger: Ledger, domain: Domain, entries: list[int]) -> pd.DataFrame:
    """The points of those entries, by id."""
    return domain.frame(ledger.points[entries], [ledger.ids[entry] for entry in entries])


def labels(ledger: Ledger, domain: Domain) -> pd.Series | pd.DataFrame:
    """The labels by id, with a column for each output if there are several."""
    entries, _, y = ledger.examples()
    index = domain.index([ledger.ids[entry] for entry in entries])
    if y.ndim == 2:
        return pd.DataFrame(y, index, copy=True)
    return pd.Series(y, index, name="label", copy=True)


def queries(ledger: Ledger, domain: Domain) -> pd.DataFrame:
    """The round, status and error of each point asked, by id."""
    asked = [entry for entry, number in enumerate(ledger.asked_in) if number != ADDED]
    status = dict.fromkeys(ledger.labels, "labelled") | dict.fromkeys(ledger.errors, "failed")
    columns = {
        "round": np.array([ledger.asked_in[entry] for entry in asked], dtype=int),
        "status": [status.get(entry, "pending") for entry in asked],
        "error": [ledger.errors.get(entry, "") for entry in asked],
    }
    return pd.DataFrame(columns, domain.index([ledger.ids[entry] for entry in asked]))


def history(ledger: Ledger, model: Model) -> pd.DataFrame:
    """How things stood at the end of each round. Doubt not measured at the time is measured now."""
    rows = []
    labelled: set[int] = set()
    counted = 0
    for each, end in zip(progress(ledger.rounds, "measuring doubt"), ledger.ends(), strict=True):
        labelled.update(entry for entry, _ in ledger.answers[counted:end])
        counted = end
        is_open = each is ledger.rounds[-1]
        if each.doubt is None and not is_open:
            each.doubt = model.doubt_after(end)
        doubt = model.doubt() if is_open else each.doubt
        rows.append((len(labelled), doubt, each.draws, each.reason))
    index = pd.RangeIndex(1, len(rows) + 1, name="round")
    return pd.DataFrame(rows, index, ["labels", "doubt", "draws", "reason"])
