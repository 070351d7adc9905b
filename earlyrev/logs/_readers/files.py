"""A file of any supported format as a table that DuckDB can scan."""

from __future__ import annotations

import codecs
import csv
import lzma
import os
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import layouts
from earlyrev.logs._readers.columns import REVIEWS, Wanted
from earlyrev.logs._readers.compression import is_compressed, open_bytes, opening
from earlyrev.logs._readers.database import Database, Table, needing_room
from earlyrev.logs._readers.delimited import HEADER_LINES, delimited_table, find_header
from earlyrev.logs._readers.jsonlines import json_table
from earlyrev.logs._readers.lines import MAX_LINE, lines, spool, sql_path
from earlyrev.logs._readers.pages import is_blank
from earlyrev.logs._readers.parts import stacked

# An object, perhaps in an array or below a comment or a code fence.
_JSON = re.compile(rb"(\xef\xbb\xbf)?((//|#|```).*\n)*[\s\[]*\{")
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn what a library raises about a file into a refusal that names it."""
    try:
        with needing_room():
            yield
    except UnicodeDecodeError as error:
        raise EarlyrevError(
            f"{path} is not UTF-8 text. Give its `encoding`: Excel on Windows writes cp1252 for "
            "CSV and utf-16 for Unicode Text. Or save it as CSV UTF-8 or .xlsx."
        ) from error
    except (*_DAMAGE, duckdb.InvalidInputException, duckdb.IOException, csv.Error) as error:
        if "maximum_object_size" in str(error):
            raise EarlyrevError(
                f"A record in {path} is longer than the limit of {MAX_LINE >> 20} MB. "
                "Write one review or product a line."
            ) from error
        # DuckDB ends on advice about its own options, which the user cannot set.
        said = str(error).split("Possible")[0].split("Try ")[0].strip().splitlines()
        cause = " ".join(ascii(line[:200])[1:-1] for line in said[:3])
        raise EarlyrevError(
            f"Cannot read {path}, which may be damaged or cut short: {cause}"
        ) from error


def open_table(
    db: Database,
    path: Path,
    wanted: Wanted,
    products: Container[str] | None = None,
    encoding: str | None = None,
) -> Table:
    """Recognise a file by its content. Rows not about `products` may be left out."""
    start = opening(path)
    if start.startswith(b"PAR1"):
        source = f"read_parquet({sql_path(_plain(db, path))}, hive_partitioning = false)"
        return db.columnar(path.name, source)
    if start.startswith(b"PK\x03\x04"):
        return _workbook(db, path, wanted)
    if start.startswith(b"MATLAB"):
        return _matlab(db, path)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise EarlyrevError(f"{path} is an .xls or locked workbook. Save it as .xlsx or CSV.")
    if encoding:
        return open_table(db, _as_utf8(db, path, encoding), wanted, products)
    if _JSON.match(start):
        return json_table(db, path, wanted, products)
    return delimited_table(db, path, wanted)


def open_reviews(db: Database, files: list[Path], wanted: Wanted, encoding: str | None) -> Table:
    """The files of one log as one table."""
    if len(files) == 1:
        return open_table(db, files[0], wanted, encoding=encoding)
    root, parts, sparse = os.path.commonpath(files), {}, True
    for file in files:
        with reading(name := file.relative_to(root)):
            if not is_blank(file, wanted):
                parts[name.as_posix()] = open_table(db, file, wanted, encoding=encoding)
                # JSON has no header, so a field shows only in the files where a record has it.
                sparse = sparse and bool(_JSON.match(opening(file)))
    if len(parts) < 2:
        return next(iter(parts.values()), None) or open_table(db, files[0], wanted)
    return stacked(db, parts, wanted, sparse)


def headers_of(db: Database, path: Path) -> list[str]:
    """The columns of a file, from a glance where its format allows. Empty if unreadable."""
    with suppress(EarlyrevError), reading(path):
        start = opening(path)
        if start.startswith((b"PAR1", b"PK\x03\x04", b"MATLAB")):
            return open_table(db, path, REVIEWS).headers
        if _JSON.match(start):
            return json_table(db, path, REVIEWS, ()).headers
        # The encoding is not known yet, and headers are nearly always ASCII.
        wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        head = islice(lines(path, "utf-16" if wide else "utf-8-sig", "replace"), HEADER_LINES)
        return find_header(spool(db, head), REVIEWS).names
    return []


def _as_utf8(db: Database, path: Path, encoding: str) -> Path:
    """A copy under the same name, which messages show and some layouts are known by."""
    try:
        copy = spool(db, lines(path, encoding))
    except (LookupError, UnicodeError) as error:
        raise EarlyrevError(f"Cannot read {path} with `encoding` {encoding}: {error}") from None
    folder = db.scratch()
    folder.mkdir()
    return copy.rename(folder / path.name)


def _plain(db: Database, path: Path) -> Path:
    if not is_compressed(path):
        return path
    copy = db.scratch()
    with open_bytes(path) as source, copy.open("wb") as target:
        shutil.copyfileobj(source, target)
    return copy


def _workbook(db: Database, path: Path, wanted: Wanted) -> Table:
    # pandas would turn an error value such as #NAME? into an empty cell.
    from openpyxl import load_workbook

    sheets = {}
    with _plain(db, path).open("rb") as file:
        try:
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                sheets[sheet.title] = db.scratch()
                with sheets[sheet.title].open("w", encoding="utf-8", newline="") as copy:
                    csv.writer(copy).writerows(sheet.values)
        except (KeyError, ValueError, SyntaxError) as error:
            raise EarlyrevError(f"{path} is not a readable .xlsx workbook: {error}") from error
    found = {title: wanted.match(find_header(copy, wanted).names) for title, copy in sheets.items()}
    whole = [title for title in sheets if set(wanted.required) <= set(found[title])]
    if len(whole) > 1 and "rating" in wanted.required:
        raise EarlyrevError(f"{path} has reviews on the sheets {whole}. Put them on one sheet.")
    best = max(whole or sheets, key=lambda title: len(found[title]))
    return delimited_table(db, sheets[best], wanted, path.name)


def _matlab(db: Database, path: Path) -> Table:
    from scipy.io import loadmat
    from scipy.io.matlab import MatReadError

    try:
        arrays = [value for key, value in loadmat(_plain(db, path)).items() if key[0] != "_"]
    except (MatReadError, NotImplementedError, TypeError, ValueError) as error:
        raise EarlyrevError(f"{path} is not a readable MATLAB 5 file: {error}") from error
    for array in arrays:
        if isinstance(array, np.ndarray) and array.shape[1:] == (len(layouts.MAT_COLUMNS),):
            return db.register(path.name, pd.DataFrame(array, columns=layouts.MAT_COLUMNS))
    raise EarlyrevError(
        f"{path} has no matrix with the columns {', '.join(layouts.MAT_COLUMNS)}. "
        "Use the release with times, rating_with_timestamp.mat."
    )
