"""Executes chapters with papermill, each in an empty folder, and keeps the results."""

import os
import re
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil

from bookbuild import cache
from bookbuild.project import BuildError, Job, read


def execute(jobs: list[Job]) -> None:
    """Execute the jobs that are out of date. All are tried before any failure is raised.

    Two run at once, so that one's start-up and plotting leave no core idle.
    """
    pool = ThreadPoolExecutor(1 if os.environ.get("SELSAMP_JOBS") == "1" else 2)
    try:
        failures = [failure for failure in pool.map(_refresh, jobs) if failure]
    finally:
        pool.shutdown(cancel_futures=True)
    if failures:
        raise BuildError("\n\n".join(failures))


def _refresh(job: Job) -> str | None:
    title = f"{job.chapter} ({job.edition})"
    if not (reasons := cache.changes(job)):
        print(f"{title}: up to date", flush=True)
        return None
    print(f"{title}: executing; {', '.join(reasons)}", flush=True)
    with TemporaryDirectory() as scratch:
        failure = _run(job, Path(scratch))
    if failure:
        print(f"{title}: FAILED", flush=True)
        return f"{title} failed:\n{failure}"
    cost = cache.record(read(job.result))["cost"]
    print(
        f"{title}: {cost['wall']:.0f} s, {cost['cpu']:.0f} s CPU, {cost['mb']:.0f} MB", flush=True
    )
    return None


def _run(job: Job, scratch: Path) -> str | None:
    # Taken first, so that an edit made during the run leaves the result out of date.
    before = cache.snapshot(job)
    source = shutil.copy(job.source, scratch)
    out, imports, log, folder = (scratch / name for name in ("out.ipynb", "imports", "log", "cwd"))
    imports.touch()
    folder.mkdir()
    command = [sys.executable, "-m", "papermill", source, out, "--log-level", "ERROR"]
    command += ["--no-progress-bar", "--no-request-save-on-cell-execute"]
    for name, value in before["parameters"].items():
        command += ["-p", name, str(value)]
    env = os.environ | {
        "PYTHONPATH": f"{Path(__file__).with_name('kernel')}{os.pathsep}{job.project.root}",
        "BOOKBUILD_IMPORTS": str(imports),
        "TQDM_DISABLE": "1",
        "OMP_NUM_THREADS": "1",  # the runs fill the cores, and spare threads would spin
    }
    with log.open("w") as stream:
        process = psutil.Popen(command, cwd=folder, env=env, stdout=stream, stderr=stream)
        cost = _watch(process)
    if process.returncode:
        text = re.sub(r"\x1b\[[0-9;]*m", "", log.read_text(errors="replace"))
        return text.rpartition("PapermillExecutionError:")[2].strip() or "The process was killed."
    loaded = {name: before["modules"].get(name) for name in imports.read_text().split()}
    executed = read(out)
    executed.metadata["bookbuild"] = before | {"modules": loaded, "cost": cost}
    job.result.parent.mkdir(parents=True, exist_ok=True)
    unfinished = job.result.with_suffix(f".{os.getpid()}")
    nbformat.write(executed, unfinished)
    unfinished.replace(job.result)
    return None


def _watch(process: psutil.Popen) -> dict[str, float]:
    """Wait, sampling the time and the resident memory of the kernel and its workers together."""
    started, peak, cpu = time.monotonic(), 0, {}
    while process.poll() is None:
        resident = 0
        with suppress(psutil.Error):
            for each in process.children(recursive=True):
                cpu[each.pid] = sum(each.cpu_times()[:2])
                resident += each.memory_info().rss
        peak = max(peak, resident)
        time.sleep(0.25)
    return {"wall": time.monotonic() - started, "cpu": sum(cpu.values()), "mb": peak / 1e6}
