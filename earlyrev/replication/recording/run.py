"""Record, or check, each part for each log. Then apply the rule to the record."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from earlyrev.errors import EarlyrevError
from earlyrev.paths import RESULTS
from earlyrev.replication.recording import forecasts, invitations, ranks, reviewers
from earlyrev.replication.recording.check import differences
from earlyrev.replication.recording.real_logs import REAL_LOGS
from earlyrev.replication.recording.record import record
from earlyrev.results import LOGS

PAPERS = {"reviewers": reviewers, "ranks": ranks}
PARTS = PAPERS | {"invite": invitations, "forecast": forecasts}
"""Each module's `jobs` says what to record."""
SIMULATED = "simulated"


def run(
    raw: Path, logs: Sequence[str], parts: Sequence[str], check: bool, results: Path = RESULTS
) -> Iterator[str]:
    """Record each log that is under `raw`, or only `check` it. Yields a line for each step."""
    faults = []
    with TemporaryDirectory() as scratch:
        for log in logs or (*LOGS, SIMULATED):
            real = REAL_LOGS.get(log)
            missing = [path for path in real.paths(raw) if not path.exists()] if real else []
            if missing:
                yield f"Skipped {log}: there is no {missing[0]}"
                continue
            folder = (Path(scratch) if check else results) / log
            for part in (part for part in parts or PARTS if real or part in PAPERS):
                jobs = PARTS[part].jobs(real, raw) if real else PARTS[part].simulated_jobs()
                record(jobs, folder, part, real.checksums(raw) if real else {})
                found = differences(folder, results / log, part) if check else []
                faults += [f"{log}/{fault}" for fault in found]
                yield f"{'Recomputed' if check else 'Recorded'} {log}: {part}"
    if faults:
        raise EarlyrevError("The record is out of date.\n" + "\n".join(faults))
