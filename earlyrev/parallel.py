"""Independent jobs on a few threads. The compiled loops release Python's lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

from earlyrev import progress

T = TypeVar("T")

MOST_THREADS = 5


def side_by_side(jobs: Sequence[Callable[[], T]], label: str) -> list[T]:
    """Each job's result, in order."""
    # One BLAS thread for each, so that no sum depends on the number of cores.
    with threadpool_limits(1):
        pool, wait = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)), False
        try:
            running = [pool.submit(job) for job in jobs]
            return [job.result() for job in progress.track(running, label)]
        except Exception:
            wait = True  # Only an interrupt leaves the running jobs behind.
            raise
        finally:
            pool.shutdown(wait, cancel_futures=True)
