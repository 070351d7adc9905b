"""Everything else that a user waits for: each command on a small and a large log, each chapter."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.timing import best_of, earlyrev
from earlyrev.replication.recording.real_logs import REAL_LOGS
from earlyrev.report._site import chapters

COMMANDS = {
    "inspect": ["inspect"],
    "evaluate reviewers": ["evaluate", "reviewers"],
    "evaluate reviewers --protocol launch": ["evaluate", "reviewers", "--protocol", "launch"],
    "evaluate ranks": ["evaluate", "ranks"],
    "invite": ["invite", "--title", "Golden Kettle"],
    "forecast": ["forecast"],
}


def commands(raw: Path) -> pd.DataFrame:
    rows = [("--help", "none", best_of(lambda: earlyrev("--help"), 5))]
    with TemporaryDirectory() as folder:
        logs: dict[str, list] = {}
        for name, reviews in (("10,000 simulated", 10_000), ("500,000 simulated", 500_000)):
            logs[name] = [Path(folder, str(reviews))]
            size = ("--reviews", reviews, "--products", reviews // 25, "--seed", 7)
            rows.append(
                ("simulate", name, earlyrev("simulate", *size, "--out", *logs[name]).seconds)
            )
        yelpzip = REAL_LOGS["yelpzip"]
        if yelpzip.paths(raw)[0].exists():
            logs["yelpzip"] = [*yelpzip.paths(raw), "--columns", yelpzip.options["columns"]]
        for command, words in COMMANDS.items():
            earlyrev(*words, *logs["10,000 simulated"])  # fills numba's cache
            for name, log in logs.items():
                rows.append((command, name, earlyrev(*words, *log).seconds))
                print(rows[-1], flush=True)
    return pd.DataFrame(rows, columns=["command", "log", "seconds"])


def each_chapter(raw: Path) -> pd.DataFrame:
    with TemporaryDirectory() as folder:
        rows = [
            (name, best_of(partial(chapters.execute, name, Path(folder), {}), 1))
            for name in chapters.names()
            if name != "speed"  # it only shows these timings
        ]
    return pd.DataFrame(rows, columns=["chapter", "seconds"])
