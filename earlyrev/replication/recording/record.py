"""Write one part's tables for one log."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from earlyrev import progress
from earlyrev.csv_files import write_csv
from earlyrev.errors import NotEnoughData
from earlyrev.logs.summary import summary
from earlyrev.replication.recording.job import Job

DIGITS = "%.6g"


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
