"""Recorded results: aggregates from real logs that the book shows without needing the logs."""

import json

import pandas as pd

from earlyrev.csv_files import read_table
from earlyrev.errors import EarlyrevError
from earlyrev.paths import BENCHMARKS, PUBLISHED, RESULTS

LOGS = (
    "amazon-music",
    "amazon-toys",
    "amazon-instruments",
    "ciao",
    "yelpzip",
    "movietweetings",
    "steam",
)


def recorded(part: str, table: str, logs: str | tuple[str, ...] = LOGS) -> pd.DataFrame:
    """One recorded table, for every log that has it.

    Args:
        part: "reviewers", "ranks", "invite" or "forecast".
        table: Its name, such as "scores".
        logs: The logs to look in.

    Returns:
        The logs' tables one under another, with the column `log` first.

    Example:
        >>> recorded("reviewers", "scores").columns[:4].tolist()
        ['log', 'method', 'metric', 'value']
    """
    logs = (logs,) if isinstance(logs, str) else logs
    paths = {log: RESULTS / log / f"{part}_{table}.csv" for log in logs}
    found = {log: read_table(path) for log, path in paths.items() if path.exists()}
    if not found:
        raise EarlyrevError(f"No table {table!r} of {part!r} is recorded for {', '.join(logs)}.")
    return pd.concat(found, names=["log"]).reset_index(level=0).reset_index(drop=True)


def manifest(part: str, log: str) -> dict:
    """What one part's tables for one log were computed from, and with which settings."""
    return json.loads((RESULTS / log / f"{part}.json").read_text("utf-8"))


def scorecard() -> pd.DataFrame:
    """Every claim's verdict on every real log.

    Returns:
        A row for each `claim` and `log`: the `verdict`, the `estimate` from `low` to `high`, and
        a `note` on why a claim could not be tested.

    Example:
        >>> scorecard().pivot(index="claim", columns="log", values="verdict").empty
        False
    """
    return read_table(RESULTS / "claims.csv")


def cells() -> pd.DataFrame:
    """As :func:`scorecard`, for each `scope` and for each single change of `reading` too."""
    return read_table(RESULTS / "cells.csv")


def conclusions() -> pd.DataFrame:
    """Every claim's overall `verdict`, whether it is `fragile`, and its summary over the logs."""
    return read_table(RESULTS / "overall.csv")


def published(name: str) -> pd.DataFrame:
    """Figures printed in one of the papers, such as "bai_table4"."""
    return read_table(PUBLISHED / f"{name}.csv")


def benchmark(name: str) -> pd.DataFrame:
    """One table of `make bench`, such as "targets"."""
    return read_table(BENCHMARKS / f"{name}.csv")


def machine() -> dict:
    """What the benchmarks ran on."""
    return json.loads((BENCHMARKS / "machine.json").read_text("utf-8"))
