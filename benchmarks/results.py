"""results.json: each section's tables, stamped with the commit, the hardware and the peers."""

import ast
import json
import os
import platform
import subprocess
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import packages_distributions, version
from pathlib import Path
from typing import Any

from filelock import FileLock
from llvmlite.binding import get_host_cpu_name

ROOT = Path(__file__).parent.parent
RESULTS = ROOT / "benchmarks/results.json"
#: What the sections compare with or compute on, by the names that they import.
LIBRARIES = "cleanlab jax numpy openturns otbenchmark scipy skactiveml sklearn skrub torch xgboost"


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


def versions(section: str) -> dict[str, str]:
    """The versions of the libraries that a section imports, itself or through its neighbours."""
    imported = {name.partition(".")[0] for name in _imports(f"benchmarks.{section}", set())}
    providers = packages_distributions()
    names = [providers[each][0] for each in imported.intersection(LIBRARIES.split())]
    return {name: version(name) for name in sorted(names)}


def record(section: str, tables: dict[str, list[dict[str, Any]]], path: Path = RESULTS) -> None:
    """Replace one section of the results and keep the others."""
    with FileLock(path.with_suffix(".lock")):
        results = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        results[section] = {"stamp": stamp() | {"versions": versions(section)}, "tables": tables}
        text = json.dumps(dict(sorted(results.items())), indent=1, default=lambda x: x.item())
        path.write_text(text + "\n", encoding="utf-8")


def _imports(module: str, seen: set[str]) -> Iterator[str]:
    """Read from the source, as `sys.modules` also holds what earlier sections loaded."""
    path = ROOT / module.replace(".", "/")
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    yield module
    if module in seen or not module.startswith("benchmarks.") or not path.exists():
        return
    seen.add(module)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = str(node.module)
            package = (ROOT / source.replace(".", "/")).is_dir()
            for each in node.names:
                yield from _imports(f"{source}.{each.name}" if package else source, seen)
