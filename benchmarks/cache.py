"""Results that are kept, so that a run fills in only what is missing."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from joblib import Memory
from joblib import hash as digest

import selsamp

PACKAGE = Path(selsamp.__file__).parent
SOURCE = digest([path.read_bytes() for path in sorted(PACKAGE.rglob("*.py"))])
#: Keeps our own results in the build folder, for as long as the package is unchanged.
resumable = Memory(PACKAGE.parent / "_build" / "bench" / SOURCE, verbose=0).cache


def cached(path: Path, key: dict, compute: Callable[[], dict]) -> dict:
    """A peer's row of the table at `path` that matches `key`. A missing one is computed."""
    if path.exists():
        rows = pd.read_csv(path)
        rows = rows[(rows[list(key)] == pd.Series(key)).all(axis=1)]
        if len(rows):
            return rows.iloc[0].to_dict()
    row = key | compute()
    pd.DataFrame([row]).to_csv(path, mode="a", index=False, header=not path.exists())
    return row
