"""Progress bars, which stay silent unless the command line turns them on."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event, Thread
from typing import TypeVar

T = TypeVar("T")

enabled: ContextVar[bool] = ContextVar("progress", default=False)


def visible() -> bool:
    """Whether progress is wanted, and standard error is a terminal."""
    return enabled.get() and sys.stderr.isatty()


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield `items`, under a bar."""
    if not visible():
        return items
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, leave=False)


@contextmanager
def waiting(label: str) -> Iterator[None]:
    """A running clock, for work that has no steps to count."""
    if not visible():
        yield
        return
    from tqdm import tqdm

    done = Event()
    with tqdm(desc=label, bar_format="{desc}: {elapsed}", leave=False) as clock:

        def tick() -> None:
            while not done.wait(1):
                clock.refresh()

        ticking = Thread(target=tick, daemon=True)
        ticking.start()
        try:
            yield
        finally:
            done.set()
            ticking.join()
