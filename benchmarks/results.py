"""results.json: each section's tables, stamped with the commit and the hardware."""

import json
import os
import platform
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock
from llvmlite.binding import get_host_cpu_name

RESULTS = Path(__file__).with_name("results.json")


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
