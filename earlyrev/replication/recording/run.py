"""Record, or check, each part for each log. Then apply the rule to the record."""

import warnings
from collections.abc import Iterator, Sequence
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib import Parallel, delayed

from earlyrev import progress
from earlyrev.errors import EarlyrevError
from earlyrev.parallel import CORES, workers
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
    sizes: dict[str, float] = {}
    for log in logs or (*LOGS, SIMULATED):
        paths = REAL_LOGS[log].paths(raw) if log != SIMULATED else []
        if missing := [path for path in paths if not path.exists()]:
            yield f"Skipped {log}: there is no {missing[0]}"
        else:
            sizes[log] = paths[0].stat().st_size if paths else inf
    # The longest steps go first, so that no core waits for one at the end.
    steps = [
        (log, part)
        for part in parts or PARTS
        for log in sorted(sizes, key=lambda log: -sizes[log])
        if log != SIMULATED or part in PAPERS
    ]
    processes, faults = max(min(CORES, len(steps)), 1), []
    with TemporaryDirectory() as scratch, warnings.catch_warnings():
        # joblib replaces a worker whose memory has grown, as ours do, and warns of it.
        warnings.filterwarnings("ignore", "A worker stopped")
        folder = Path(scratch) if check else results
        jobs = (delayed(_record)(raw, folder, *step, CORES // processes) for step in steps)
        done = Parallel(processes, return_as="generator_unordered", batch_size=1)(jobs)
        for log, part in progress.track(done, "Recording", len(steps)):
            found = differences(folder / log, results / log, part) if check else []
            faults += [f"{log}/{fault}" for fault in found]
            yield f"{'Recomputed' if check else 'Recorded'} {log}: {part}"
    if faults:
        raise EarlyrevError("The record is out of date.\n" + "\n".join(faults))


def _record(raw: Path, folder: Path, log: str, part: str, threads: int) -> tuple[str, str]:
    workers.set(threads)
    real = REAL_LOGS.get(log)
    jobs = PARTS[part].jobs(real, raw) if real else PARTS[part].simulated_jobs()
    record(jobs, folder / log, part, real.checksums(raw) if real else {})
    return log, part
