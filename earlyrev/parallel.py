"""Independent jobs on a few threads. The compiled loops release Python's lock."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import ContextVar
from itertools import islice
from threading import Lock
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from earlyrev import progress

T = TypeVar("T")

CORES = min(os.cpu_count() or 1, 5)
workers: ContextVar[int] = ContextVar("workers", default=CORES)


def side_by_side(jobs: Iterable[Callable[[], T]], label: str, total: int) -> list[T]:
    """Each job's result, in order. A job is drawn when a thread is free, and then let go of."""
    threads, waiting = workers.get(), enumerate(jobs)
    running: dict[Future, int] = {}

    def finished() -> Iterator[tuple[int, T]]:
        while True:
            free = threads - len(running)
            running.update({pool.submit(job): at for at, job in islice(waiting, free)})
            if not running:
                return
            for job in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(job), job.result()

    # One BLAS thread for each, so that no sum depends on the number of cores.
    with threadpool_limits(1):
        pool, patient = ThreadPoolExecutor(threads), False
        try:
            results = dict(progress.track(finished(), label, total))
            return [results[at] for at in range(len(results))]
        except Exception:
            patient = True  # Only an interrupt leaves the running jobs behind.
            raise
        finally:
            pool.shutdown(patient)


class Once:
    """Values that are worked out one time each, however many threads ask at once."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, Lock] = {}
        self._values: dict[Hashable, Any] = {}

    def __call__(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._values:
            with self._locks.setdefault(key, Lock()):
                if key not in self._values:
                    self._values[key] = make()
        return self._values[key]

    def __reduce__(self) -> tuple:
        return Once, ()  # A lock cannot be copied, so a copy starts empty.
