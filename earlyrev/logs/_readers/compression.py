"""The content of a file, however it is compressed."""

from __future__ import annotations

import bz2
import gzip
import lzma
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

GZIP = b"\x1f\x8b"
_DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {
    GZIP: gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda path: pa.input_stream(path, compression="zstd"),
}


def signature(path: Path) -> bytes:
    """The first bytes of a file, which tell its format more surely than its name."""
    with path.open("rb") as file:
        return file.read(8)


def open_bytes(path: Path) -> IO[bytes]:
    """The content of a file, decompressed."""
    start = signature(path)
    openers = (opener for magic, opener in _DECOMPRESSORS.items() if start.startswith(magic))
    return next(openers, lambda plain: plain.open("rb"))(path)


def opening(path: Path) -> bytes:
    """The start of the content."""
    with open_bytes(path) as file:
        return file.read(4096)


def is_compressed(path: Path) -> bool:
    return signature(path).startswith(tuple(_DECOMPRESSORS))
