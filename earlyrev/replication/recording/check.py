"""Is the record what the code gives today? Words must be equal, and numbers nearly so."""

from pathlib import Path

import numpy as np
import pandas as pd

from earlyrev.csv_files import read_table
from earlyrev.replication.rule import judge

ROUNDING = 1e-4
"""The relative tolerance of every number."""
DRIFT = 0.75
"""Learned rankers shift between processors. Their figures may move by this many standard errors."""
LEARNED = (
    "scores",
    "sweep",
    "diagnosis",
    "table4_curve",
    "map",
    "rates",
    "set",
    "effects",
    "ablation",
    "leads",
)
WITH_LEARNED_RANKERS = ("reviewers", "invite")
NORMAL_WIDTH = 3.92  # of a 95% interval, in standard errors


def differences(fresh: Path, stored: Path, part: str) -> list[str]:
    """Where two folders' records of `part` disagree."""
    names = {path.name for folder in (fresh, stored) for path in folder.glob(f"{part}[._]*")}
    found = []
    for name in sorted(names):
        new, old = fresh / name, stored / name
        if not (new.exists() and old.exists()):
            found.append(f"{name} is {'not recorded' if new.exists() else 'no longer made'}")
        elif new.suffix == ".csv":
            learned = part in WITH_LEARNED_RANKERS and new.stem.endswith(LEARNED)
            faults = _faults(read_table(new), read_table(old), DRIFT * learned)
            found += [f"{name}: {fault} differs" for fault in faults]
        elif new.read_bytes() != old.read_bytes():
            found.append(f"{name}: inputs, settings or row counts differ")
    return found


def _faults(new: pd.DataFrame, old: pd.DataFrame, drift: float) -> list[str]:
    if list(new) != list(old) or len(new) != len(old):
        return ["the shape"]
    faults = [c for c in new if not _close(new[c], old[c], _slack(old, c, drift))]
    if not _conclusions(new).equals(_conclusions(old)):
        faults.append("a verdict")
    return faults


def _slack(table: pd.DataFrame, column: str, drift: float) -> pd.Series | float:
    prefix = "gain_" if column.startswith("gain") else ""
    if not drift:
        return 0.0
    if column == "p":
        return drift  # which can move it about that far; its star is compared as a word
    if column in ("value", "error") and "error" in table:
        return drift * table["error"].fillna(0)
    if column.removeprefix(prefix) in ("value", "gain", "low", "high") and "low" in table:
        return drift * (table[f"{prefix}high"] - table[f"{prefix}low"]).fillna(0) / NORMAL_WIDTH
    return 0.0


def _close(new: pd.Series, old: pd.Series, slack: pd.Series | float) -> bool:
    if pd.api.types.is_numeric_dtype(new) and pd.api.types.is_numeric_dtype(old):
        return np.allclose(new, old, ROUNDING, np.asarray(slack) + 1e-7, equal_nan=True)
    return new.equals(old)


def _conclusions(table: pd.DataFrame) -> pd.DataFrame:
    """What a reader would take from each row: its verdict, its star, and its interval's side."""
    if "freedom" in table:
        return judge(table)[["verdict", "detail"]]
    bounds = table[[column for column in table if column.endswith(("low", "high"))]]
    return (bounds > 1e-9).assign(star=table["p"] < 0.01 if "p" in table else False)
