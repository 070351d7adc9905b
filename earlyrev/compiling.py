"""Loops that numba compiles."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit`, with the machine code kept on disk if there is a folder to write to."""
    options["nogil"] = True  # for threads, and so that a signal need not wait for a loop

    def compile_later(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:  # a read-only install, and no home folder
            return njit(**options)(function)

    return compile_later
