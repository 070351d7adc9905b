"""Clocks, and the row that every race reports."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from tempfile import TemporaryFile
from typing import Any, NamedTuple


class Run(NamedTuple):
    seconds: float
    peak_gb: float
    output: str


def best_of(job: Callable[[], Any], times: int = 3) -> float:
    """The shortest of several runs, so that compiling is not counted."""
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def python(*arguments: object) -> Run:
    """Run Python in a process of its own, and measure it from start to exit."""
    # Linux carries a process's peak memory over to its child, so a small one launches the job.
    launcher = (
        "import resource, subprocess, sys; code = subprocess.call([sys.executable, *sys.argv[1:]]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(code)"
    )
    with TemporaryFile("w+") as notes:
        start = time.perf_counter()
        run = subprocess.run(
            [sys.executable, "-c", launcher, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=notes,
            text=True,
        )
        seconds = time.perf_counter() - start
        if run.returncode:
            notes.seek(0)
            raise RuntimeError(f"{arguments} failed:\n{notes.read()}")
    output, _, peak = run.stdout.rstrip().rpartition("\n")
    return Run(seconds, int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e9, output)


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
    from pathlib import Path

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
