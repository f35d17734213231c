"""Run benchmarks and keep their tables in results.json.

Each module or package here that defines `measure()` is a section. `measure` returns tables by
name, each a list of rows; one that takes `data` is given the folder of extra tables, or None.
"""

import argparse
import inspect
import pkgutil
from importlib import import_module
from pathlib import Path

from benchmarks.results import record

HERE = Path(__file__).parent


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
