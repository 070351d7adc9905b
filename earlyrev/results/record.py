"""Write one part's tables for one log, and check recorded tables against fresh ones."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from earlyrev import progress
from earlyrev.errors import NotEnoughData
from earlyrev.logs.summary import summary
from earlyrev.report.tables import write_csv
from earlyrev.results import read_table
from earlyrev.results.job import Job

DIGITS = "%.6g"
EXACT = 1e-4
"""The relative tolerance for a table that no learned model touches."""
LEARNED = 0.02
"""The absolute tolerance for scores of learned models, which shift between processors."""
LEARNED_TABLES = (
    "scores",
    "sweep",
    "diagnosis",
    "table4_sensitivity",
    "effects",
    "ablation",
    "leads",
)
UNSTABLE_COLUMNS = ("p", "against")  # one near tie can move them any distance


def record(jobs: Iterable[Job], folder: Path, part: str, inputs: dict[str, str]) -> None:
    """Run the jobs, and only then replace `part`'s CSV files and manifest in `folder`."""
    tables, studies = defaultdict(list), []
    for study, makers in jobs:
        rows, skipped = {}, {}
        for name, make in progress.track(makers.items(), f"{folder.name}, {part}"):
            try:
                table = make(study)
            except NotEnoughData as reason:
                skipped[name] = str(reason)
                continue
            if len(table):
                tables[name].append(table)
                rows[name] = len(table)
        facts = summary(study.log)
        read = {key: facts[key] for key in ("reviews", "users", "products", "first", "last")}
        studies.append(
            {"log": read, "settings": asdict(study.settings), "rows": rows, "skipped": skipped}
        )
    folder.mkdir(parents=True, exist_ok=True)
    for outdated in folder.glob(f"{part}_*.csv"):
        outdated.unlink()
    for name, pieces in tables.items():
        write_csv(pd.concat(pieces), folder / f"{part}_{name}.csv", DIGITS)
    notes = {"sha256": inputs, "studies": studies}
    (folder / f"{part}.json").write_text(json.dumps(notes, indent=1) + "\n")


def differences(fresh: Path, stored: Path, part: str) -> list[str]:
    """Where two folders' records of `part` differ by more than the tolerances."""
    found = []
    if (fresh / f"{part}.json").read_text() != (stored / f"{part}.json").read_text():
        found.append(f"{part}.json: inputs, settings or row counts differ")
    for path in sorted(fresh.glob(f"{part}_*.csv")):
        if not (stored / path.name).exists():
            found.append(f"{path.name} is not recorded")
            continue
        new, old = read_table(path), read_table(stored / path.name)
        learned = part != "ranks" and path.stem.endswith(LEARNED_TABLES)
        columns = [c for c in new if not (learned and c in UNSTABLE_COLUMNS)]
        if list(new) != list(old) or len(new) != len(old):
            found.append(f"{path.name} has another shape")
            continue
        slack = LEARNED if learned else 1e-7
        found += [f"{path.name}: {c} differs" for c in columns if not _close(new[c], old[c], slack)]
    return found


def _close(new: pd.Series, old: pd.Series, slack: float) -> bool:
    if pd.api.types.is_numeric_dtype(new) and pd.api.types.is_numeric_dtype(old):
        return np.allclose(new, old, rtol=EXACT, atol=slack, equal_nan=True)
    return new.equals(old)
