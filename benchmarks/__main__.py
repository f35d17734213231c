"""Run benchmarks and keep their tables in results.json.

Each module or package here that defines `measure()` is a section. `measure` returns tables by
name, each a list of rows; one that takes `data` is given the folder of extra tables, or None.
"""

import argparse
import inspect
import json
import os
import pkgutil
import platform
import subprocess
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import Any

from filelock import FileLock
from llvmlite.binding import get_host_cpu_name

HERE = Path(__file__).parent
RESULTS = HERE / "results.json"


def stamp() -> dict[str, str]:
    """The code and the machine that a section was measured on."""
    describe = ["git", "describe", "--always"]
    return {
        "commit": subprocess.run(
            describe, capture_output=True, text=True, check=False
        ).stdout.strip(),
        "date": f"{datetime.now(UTC):%Y-%m-%d}",
        "hardware": f"{os.cpu_count()} cores, {platform.machine()} ({get_host_cpu_name()})",
        "software": f"{platform.system()}, Python {platform.python_version()}",
    }


def record(section: str, tables: dict[str, list[dict[str, Any]]], path: Path = RESULTS) -> None:
    """Replace one section of the results and keep the others."""
    with FileLock(path.with_suffix(".lock")):
        results = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        results[section] = {"stamp": stamp(), "tables": tables}
        text = json.dumps(dict(sorted(results.items())), indent=1, default=lambda x: x.item())
        path.write_text(text + "\n", encoding="utf-8")


def main() -> None:
    names = [each.name for each in pkgutil.iter_modules([str(HERE)]) if each.name[0] != "_"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help="default: all")
    parser.add_argument("--data", type=Path, help="a folder of extra tables")
    args = parser.parse_args()
    if args.data and not args.data.is_dir():
        parser.error(f"{args.data} is not a folder")
    for name in args.sections:
        if name not in names or not hasattr(import_module(f"benchmarks.{name}"), "measure"):
            parser.error(f"benchmarks/ has no module {name!r} that defines measure()")
    for name in args.sections or names:
        if measure := getattr(import_module(f"benchmarks.{name}"), "measure", None):
            print(f"Measuring {name}", flush=True)
            takes_data = "data" in inspect.signature(measure).parameters
            record(name, measure(data=args.data) if takes_data else measure())


if __name__ == "__main__":
    main()
