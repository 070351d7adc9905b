"""Finding the files of a log, and its products file, in a folder or archive."""

from __future__ import annotations

import re
import shutil
import tarfile
import zipfile
from collections.abc import Callable, Iterable
from fnmatch import fnmatch
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow.parquet as pq

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import layouts
from earlyrev.logs._readers.columns import PRODUCTS, REVIEWS
from earlyrev.logs._readers.compression import opening, signature
from earlyrev.logs._readers.database import Database
from earlyrev.logs._readers.files import headers_of

Found = tuple[list[Path], Path | None]
MAX_DEPTH = 4  # Of folders in a folder, and of archives in an archive.


def find_files(db: Database, path: Path) -> Found:
    """The files that `path` stands for and, if one ships with them, their companion."""
    if path.is_dir():
        saved = [name for name in layouts.SAVED if (path / name).is_file()]
        names = saved if _is_saved(path / layouts.SAVED[0]) else _shallowest(path)
        return _pick(db, path, names, path.joinpath, 0)
    if not path.is_file():
        raise EarlyrevError(f"There is no file or folder {path}.")
    files, companion = _unpack(db, path, 0)
    if files == [path] and (name := _companion(path.name, _listing(path.parent))):
        return files, path.with_name(name)
    return files, companion


def _is_saved(path: Path) -> bool:
    try:
        return b"earlyrev" in (pq.read_schema(path).metadata or {})
    except (OSError, ValueError):
        return False


def _listing(folder: Path, pattern: str = "*") -> list[str]:
    return [file.relative_to(folder).as_posix() for file in folder.glob(pattern) if file.is_file()]


def _shallowest(folder: Path) -> list[str]:
    """The files in a folder, down to the first level that may hold reviews."""
    names: list[str] = []
    for depth in range(MAX_DEPTH):
        names += _data(_listing(folder, "*/" * depth + "*"))
        if not all(map(_named_for_products, names)):
            break
    return names


def _unpack(db: Database, path: Path, depth: int) -> Found:
    """What an archive holds. Any other file stands for itself."""
    if depth > MAX_DEPTH:
        raise EarlyrevError(f"{path.name} lies in too many archives. Unpack it first.")
    extract = partial(_extract, db.scratch())
    if signature(path).startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/")]
            if "[Content_Types].xml" not in names:
                return _pick(db, path, names, lambda n: extract(n, _member(archive, n)), depth)
    if opening(path)[257:262] == b"ustar":
        with tarfile.open(path) as tar:
            names = [member.name for member in tar if member.isfile()]
            return _pick(db, path, names, lambda n: extract(n, tar.extractfile(n)), depth)
    return [path], None


def _member(archive: zipfile.ZipFile, name: str) -> Any:
    try:
        return archive.open(name)
    except RuntimeError as error:
        raise EarlyrevError(
            f"{name} has a password or an unusual compression. Unpack the archive first."
        ) from error


def _extract(root: Path, name: str, content: Any) -> Path:
    # Without these parts, a member's name cannot point outside the folder.
    target = root.joinpath(*(part for part in re.split(r"[/\\:]", name) if part.strip(".")))
    target.parent.mkdir(parents=True, exist_ok=True)
    with content, target.open("wb") as file:
        shutil.copyfileobj(content, file)
    return target


def _pick(
    db: Database, path: Path, names: list[str], get: Callable[[str], Path], depth: int
) -> Found:
    names, get = _data(names), cache(get)
    if not names:
        raise EarlyrevError(f"{path} holds no files of reviews.")
    by_pattern = ([name for name in names if _named(name, [p])] for p in layouts.REVIEW_FILES)
    unnamed = [name for name in names if not _named_for_products(name)]
    reviews = next(filter(None, by_pattern), unnamed or names)
    companions = sorted({other for name in reviews if (other := _companion(name, names))})
    reviews = [name for name in reviews if name not in companions] or reviews
    # Where the names settle it, the other files, which may be huge, are left unopened.
    if len(names) > 1 and not (len(reviews) == 1 and companions):
        headers = {name: headers_of(db, get(name)) for name in names if name not in companions}
        reviews, catalogues = _by_columns(headers, reviews)
        companions = companions or [*filter(_named_for_products, catalogues)] or catalogues
    found = [_unpack(db, get(name), depth + 1) for name in reviews]
    files = [file for inner, _ in found for file in inner]
    if len(companions) == 1:
        return files, _unpack(db, get(companions[0]), depth + 1)[0][0]
    return files, found[0][1]


def _by_columns(headers: dict[str, list[str]], likely: list[str]) -> tuple[list[str], list[str]]:
    """The files of reviews and those of products, given the ones that are named like reviews."""
    roles = {name: {*REVIEWS.match(headers[name])} & {*REVIEWS.required} for name in headers}
    main = set(headers.get(max(likely, key=lambda name: len(roles.get(name, ()))), ()))
    reviews, catalogues = [], []
    for name, columns in headers.items():
        described = PRODUCTS.match(columns)
        # Products too may have a mean rating or a date, but seldom both.
        is_catalogue = _named_for_products(name) or not roles[name] >= {"rating", "time"}
        if main and set(columns) == main:
            reviews.append(name)
        elif is_catalogue and "product" in described and {"title", "category"} & {*described}:
            catalogues.append(name)
        elif name in likely:
            reviews.append(name)
    return reviews, catalogues


def _data(names: Iterable[str]) -> list[str]:
    """The names in order, without the documents and the litter that come with data."""
    return sorted(
        name
        for name in set(names)
        if not _named(name, layouts.DOCUMENTS)
        and not any(_named(part, layouts.LITTER) for part in name.split("/"))
    )


def _named(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch(name.rpartition("/")[2].lower(), pattern) for pattern in patterns)


def _named_for_products(name: str) -> bool:
    return _named(name, layouts.PRODUCT_FILES) and not _named(name, layouts.REVIEW_FILES)


def _companion(reviews: str, names: list[str]) -> str | None:
    file = PurePosixPath(reviews)
    for pattern, template in layouts.COMPANIONS:
        if match := re.fullmatch(pattern, file.name):
            beside = reviews.removesuffix(file.name)
            glob = match.expand(template)
            for other in sorted(names):
                if other.startswith(beside) and fnmatch(other.removeprefix(beside), glob):
                    return other
    return None
