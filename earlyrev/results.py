"""Recorded results: aggregates from real logs that the book shows without needing the logs."""

import json

import pandas as pd

from earlyrev.csv_files import read_table
from earlyrev.paths import BENCHMARKS, PUBLISHED, RESULTS

LOGS = ("amazon-music", "amazon-instruments", "ciao", "yelpzip", "movietweetings")


def recorded(part: str, table: str, logs: tuple[str, ...] = LOGS) -> pd.DataFrame:
    """One recorded table, for every log that has it, with the column `log` first."""
    paths = {log: RESULTS / log / f"{part}_{table}.csv" for log in logs}
    found = {log: read_table(path) for log, path in paths.items() if path.exists()}
    return pd.concat(found, names=["log"]).reset_index(level=0).reset_index(drop=True)


def manifest(part: str, log: str) -> dict:
    """What one part's tables for one log were computed from, and with which settings."""
    return json.loads((RESULTS / log / f"{part}.json").read_text("utf-8"))


def scorecard() -> pd.DataFrame:
    """Every claim's verdict on every real log."""
    return read_table(RESULTS / "claims.csv")


def published(name: str) -> pd.DataFrame:
    """Figures printed in one of the papers, such as "bai_table4"."""
    return read_table(PUBLISHED / f"{name}.csv")


def benchmark(name: str) -> pd.DataFrame:
    """One table of `make bench`, such as "commands"."""
    return read_table(BENCHMARKS / f"{name}.csv")


def machine() -> dict:
    """What the benchmarks ran on."""
    return json.loads((BENCHMARKS / "machine.json").read_text("utf-8"))
