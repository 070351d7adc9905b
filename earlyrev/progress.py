"""Progress bars, which stay silent unless the command line turns them on."""

from collections.abc import Iterable
from contextvars import ContextVar
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

enabled: ContextVar[bool] = ContextVar("progress", default=False)


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Yield `items`, with a bar on standard error if that is a terminal."""
    if not enabled.get():
        return items
    return tqdm(items, desc=label, total=total, leave=False, disable=None)
