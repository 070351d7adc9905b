"""The longest waits on raw logs, today and at the first release, on the same files."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.logs import AMAZON, simulated, yelpzip
from benchmarks.timing import python
from earlyrev.logs.simulator import Marketplace
from earlyrev.paths import ROOT

RELEASED = "6c2f40d"
PATIENCE, LONG_PATIENCE = 240, 600
"""The released code is stopped after this many seconds, or when it has used all memory."""
LAUNCH = ("evaluate", "reviewers", "--protocol", "launch")


def jobs(raw: Path, scratch: Path, released: bool) -> Iterator[tuple[str, str, list]]:
    """What each job is called, the size of its log, and its arguments."""
    log = simulated(3_000_000)
    new = Marketplace(10_000, shape="sparse", seed=1).products.to_pandas()
    yield "inspect", "3M", ["inspect", log]
    yield "forecast", "3M", ["forecast", log]
    yield "evaluate ranks", "3M", ["evaluate", "ranks", log]
    for size in (1, 1000):
        new.head(size).to_csv(scratch / "new.csv", index=False)
        yield (
            f"invite, {size:,} new",
            "3M",
            ["invite", log, "--new", scratch / "new.csv", *["--no-backtest"] * (not released)],
        )
    if real := yelpzip(raw):
        yield "launch protocol", "yelpzip", [*LAUNCH, *real]
    yield "launch protocol", "3M", [*LAUNCH, log]
    yield "evaluate reviewers", "10M", ["evaluate", "reviewers", simulated(10_000_000)]
    yield "book --data", "3M", ["book", "--data", log, "--out", scratch / "site"]
    thresholds = ["--min-reviews", 10, "--min-evaluated", 50]
    yield (
        "evaluate reviewers",
        "142.8M",
        ["evaluate", "reviewers", simulated(**AMAZON), *thresholds],
    )


def today(raw: Path) -> pd.DataFrame:
    return _timed(raw, ROOT)


def released(raw: Path) -> pd.DataFrame:
    with TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "-q", ROOT, folder], check=True)
        subprocess.run(["git", "-C", folder, "checkout", "-q", RELEASED], check=True)
        return _timed(raw, Path(folder), impatient=True)


def recording(raw: Path) -> pd.DataFrame:
    """`make results` on a copy of the project: the papers' parts, and then ours."""
    with TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "-q", ROOT, folder], check=True)
        rows = []
        for parts in (("reviewers", "ranks"), ("invite", "forecast")):
            words = [
                "-m",
                "earlyrev.cli.record",
                f"--raw={raw.resolve()}",
                *(f"--part={part}" for part in parts),
            ]
            rows.append((" and ".join(parts), python(*words, folder=Path(folder)).seconds))
    return pd.DataFrame(rows, columns=["parts", "seconds"])


def _timed(raw: Path, code: Path, impatient: bool = False) -> pd.DataFrame:
    for words in (LAUNCH, LAUNCH[:2], ("evaluate", "ranks")):  # to fill numba's cache
        python("-m", "earlyrev", *words, simulated(10_000, "dense"), folder=code)
    rows = []
    with TemporaryDirectory() as scratch:
        for job, log, words in jobs(raw, Path(scratch), impatient):
            patience = LONG_PATIENCE if log == "142.8M" else PATIENCE
            run = python("-m", "earlyrev", *words, folder=code, patience=patience * impatient)
            figures = {"seconds": run.seconds, "peak_gb": run.peak_gb, "stopped": run.stopped}
            rows.append({"job": job, "log": log, **figures})
            print(rows[-1], flush=True)
    return pd.DataFrame(rows)
