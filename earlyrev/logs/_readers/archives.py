"""Finding the reviews and their products file in a folder or archive, and opening them."""

from __future__ import annotations

import bz2
import gzip
import lzma
import re
import shutil
import tarfile
import zipfile
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import layouts
from earlyrev.logs._readers.database import Database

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


def is_compressed(path: Path) -> bool:
    return signature(path).startswith(tuple(_DECOMPRESSORS))


def find_files(db: Database, path: Path) -> tuple[list[Path], Path | None]:
    """The file that `path` stands for and, if one ships with it, its companion."""
    if path.is_dir():
        return _pick(path, _listing(path), lambda name: path / name)
    if not path.is_file():
        raise EarlyrevError(f"There is no file or folder {path}.")
    if signature(path).startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/")]
            if "[Content_Types].xml" not in names:
                return _pick(path, names, lambda name: _extract(db, name, archive.open(name)))
    with open_bytes(path) as file:
        is_tar = file.read(262)[257:] == b"ustar"
    if is_tar:
        with tarfile.open(path) as tar:
            names = [member.name for member in tar if member.isfile()]
            return _pick(path, names, lambda name: _extract(db, name, tar.extractfile(name)))
    companion = _companion(path.name, _listing(path.parent))
    return [path], path.with_name(companion) if companion else None


def _listing(folder: Path) -> list[str]:
    return [file.name for file in folder.glob("*") if file.is_file()]


def _pick(
    path: Path, names: list[str], get: Callable[[str], Path]
) -> tuple[list[Path], Path | None]:
    names = sorted(name for name in names if not PurePosixPath(name).name.startswith("."))
    for pattern in (*layouts.REVIEW_FILES, "*"):
        fits = [name for name in names if fnmatch(PurePosixPath(name).name.lower(), pattern)]
        if len(fits) == 1:
            companion = _companion(fits[0], names)
            return [get(fits[0])], get(companion) if companion else None
        if fits:
            fix = "Name" if path.is_dir() else "Unpack it and name"
            raise EarlyrevError(f"{path} holds {', '.join(fits[:8])}. {fix} the file to read.")
    raise EarlyrevError(f"{path} holds no files.")


def _companion(reviews: str, names: list[str]) -> str | None:
    file = PurePosixPath(reviews)
    for pattern, template in layouts.COMPANIONS:
        if match := re.fullmatch(pattern, file.name):
            for other in sorted(map(PurePosixPath, names)):
                if other.parent == file.parent and fnmatch(other.name, match.expand(template)):
                    return next(name for name in names if PurePosixPath(name) == other)
    return None


def _extract(db: Database, name: str, content: Any) -> Path:
    # Only the last part of a member's name is used, so it cannot point outside the folder.
    target = db.scratch() / Path(name).name
    target.parent.mkdir()
    with content, target.open("wb") as file:
        shutil.copyfileobj(content, file)
    return target
