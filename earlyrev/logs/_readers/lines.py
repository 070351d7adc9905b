"""Lines of text, read within a limit on their length."""

from __future__ import annotations

import glob
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers.compression import open_bytes
from earlyrev.logs._readers.database import Database, literal

MAX_LINE = 16 << 20


def sql_path(path: Path) -> str:
    """A path as SQL. DuckDB would take its brackets and stars for a pattern."""
    return literal(glob.escape(str(path.absolute())))


def lines(path: Path, encoding: str = "utf-8-sig", errors: str = "strict") -> Iterator[str]:
    """Each line of a file, compressed or not, with any line end turned into a line feed."""
    with io.TextIOWrapper(open_bytes(path), encoding, errors) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise EarlyrevError(
                    f"Line {number} of {path.name} is longer than the limit of "
                    f"{MAX_LINE >> 20} MB. Write one review or product a line."
                )
            yield line


def spool(db: Database, text: Iterable[str]) -> Path:
    """Write text to a scratch file in UTF-8."""
    copy = db.scratch()
    with copy.open("w", encoding="utf-8", newline="") as file:
        file.writelines(text)
    return copy
