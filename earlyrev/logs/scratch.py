"""Temporary folders. They hold copies of reviews, so none may outlive its command."""

import errno
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from earlyrev.errors import EarlyrevError

# Libraries in C keep only the system's words. The last two are DuckDB's and numpy's own.
_NO_ROOM = re.compile(
    "|".join(re.escape(os.strerror(code)) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG))
    + r"|max_temp_directory_size|\d+ requested and \d+ written"
)
_in_use: set[Path] = set()


@contextmanager
def folder() -> Iterator[Path]:
    """A new folder in the system's temporary one, removed afterwards."""
    path = Path(tempfile.mkdtemp(prefix="earlyrev-"))
    _in_use.add(path)
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)
        _in_use.discard(path)


def remove_all() -> None:
    """For a process that must end without unwinding."""
    for path in list(_in_use):
        for _ in range(3):  # Another thread may still be adding files.
            shutil.rmtree(path, ignore_errors=True)


@contextmanager
def needing_room(*kinds: type[Exception]) -> Iterator[None]:
    """Name the temporary folder if an OSError, or an error of these kinds, says that it is full."""
    caught: tuple[type[Exception], ...] = (OSError, *kinds)
    try:
        yield
    except caught as error:
        if not _NO_ROOM.search(str(error)):
            raise
        raise EarlyrevError(
            f"The temporary folder {tempfile.gettempdir()} is full. Free some space there, or set "
            "the environment variable TMPDIR to a folder with more room."
        ) from error
