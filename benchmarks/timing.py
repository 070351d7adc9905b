"""Clocks, and the row that every race reports."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import psutil

POLL = 0.02  # seconds between two looks at a job
SPARE_BYTES = 2e9


class Run(NamedTuple):
    seconds: float
    peak_gb: float
    output: str
    stopped: str


def best_of(job: Callable[[], Any], times: int = 3) -> float:
    """The shortest of several runs, so that compiling is not counted."""
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def python(*arguments: object, folder: Path | None = None, patience: float = 0) -> Run:
    """Run Python in a process of its own, and measure it from start to exit.

    Memory is that of the process and its children together. With `patience`, the job is stopped
    after that many seconds, or before it takes the machine's last memory.
    """
    with TemporaryFile("w+") as output, TemporaryFile("w+") as notes:
        start, peak, stopped = time.perf_counter(), 0, ""
        command = [sys.executable, *map(str, arguments)]
        environment = os.environ | ({"PYTHONPATH": str(folder)} if folder else {})
        job = psutil.Popen(command, stdout=output, stderr=notes, cwd=folder, env=environment)
        while job.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [job, *job.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                if patience and time.perf_counter() - start > patience:
                    stopped = "time"
                elif patience and psutil.virtual_memory().available < SPARE_BYTES:
                    stopped = "memory"
                for member in family * bool(stopped):
                    member.kill()
            time.sleep(POLL)
        seconds = time.perf_counter() - start
        output.seek(0), notes.seek(0)
        if job.returncode and not stopped:
            if not patience or "MemoryError" not in notes.read():
                notes.seek(0)
                raise RuntimeError(f"{arguments} failed:\n{notes.read()}")
            stopped = "memory"
        return Run(seconds, peak / 1e9, output.read().rstrip(), stopped)


def earlyrev(*arguments: object) -> Run:
    """Run the command line."""
    return python("-m", "earlyrev", *arguments)


def race(job: str, peer: str, theirs: float, ours: float, target: float, check: str) -> dict:
    """`target` is the speed-up aimed at, and `check` says how well the answers agree."""
    return {
        "job": job,
        "peer": peer,
        "peer_s": theirs,
        "ours_s": ours,
        "target": target,
        "check": check,
    }


def require(agrees: bool, what: str) -> None:
    """A fast wrong answer is no result."""
    if not agrees:
        raise AssertionError(f"The answers disagree: {what}")


def machine() -> dict[str, object]:
    """What the timings were taken on."""
    import platform

    info = Path("/proc/cpuinfo")
    names = (
        [line for line in info.read_text().splitlines() if "model name" in line]
        if info.exists()
        else []
    )
    return {
        "processor": names[0].split(":")[1].strip() if names else platform.processor(),
        "cores": os.cpu_count(),
        "memory_gb": round(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30),
        "python": platform.python_version(),
    }
