"""Peers' results, kept in a committed table so that a run fills in only what is missing."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd


def cached(path: Path, key: dict, compute: Callable[[], dict]) -> dict:
    """The row of the table at `path` that matches `key`, computed and added if there is none."""
    if path.exists():
        rows = pd.read_csv(path)
        rows = rows[(rows[list(key)] == pd.Series(key)).all(axis=1)]
        if len(rows):
            return rows.iloc[0].to_dict()
    row = key | compute()
    pd.DataFrame([row]).to_csv(path, mode="a", index=False, header=not path.exists())
    return row
