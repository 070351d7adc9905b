"""CSV and its relatives. The header is the line that names the most wanted columns."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import layouts, vocabulary
from earlyrev.logs._readers.columns import Wanted, plain
from earlyrev.logs._readers.database import Database, Table, literal
from earlyrev.logs._readers.lines import MAX_LINE, lines, spool, sql_path

DELIMITERS = (",", "\t", ";", "|", "::", " ")
HEADER_LINES = 30
SPARE_COLUMNS = 8  # These catch the overflow of a row with too many fields.


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    lines: int  # How many lines lie above the data.
    quoted: bool = True
    encodings: tuple[str, ...] = ("utf-8-sig",)


def delimited_table(db: Database, path: Path, wanted: Wanted, name: str | None = None) -> Table:
    name = name or path.name
    header = find_header(path, wanted)
    if not header.names:
        raise EarlyrevError(f"{name} is empty: it has no reviews or products.")
    if wanted.positions and header.names != list(wanted.positions):
        raise EarlyrevError(
            f"`columns` names {len(wanted.positions)} columns, but the first line of {name} "
            f"has {len(header.names)}."
        )
    copy = _copy(db, path, header, name)
    columns = [f"c{i}" for i in range(len(header.names) + SPARE_COLUMNS)]
    quote = literal('"' if header.quoted else "")
    rows = f"""read_csv({sql_path(copy)}, auto_detect = false, header = false,
        delim = {literal(header.delimiter)}, quote = {quote}, escape = {quote}, new_line = '\\n',
        columns = {dict.fromkeys(columns, "VARCHAR")}, null_padding = true, parallel = false,
        max_line_size = {MAX_LINE}, buffer_size = {2 * MAX_LINE}, hive_partitioning = false)"""
    filled = " OR ".join(f"trim({column}) <> ''" for column in columns[: len(header.names)])
    table = Table(
        name,
        f"(FROM {rows} WHERE {filled})",
        header.names,
        columns,
        broken=f"trim(concat({', '.join(columns[-SPARE_COLUMNS:])})) <> ''",
        locate=lambda row: f"line {_line_of(copy, header, row)}",
    )
    if header.names[-1] == layouts.ML_100K_GENRES.split()[-1]:
        return _with_genres(table)
    return table


def find_header(path: Path, wanted: Wanted) -> Header:
    """The names and the dialect of a file, from its first lines."""
    # Latin-1 decodes any byte, and the publishers' layouts show in the delimiters alone.
    first = next((line for line in lines(path, "latin-1") if line.strip()), "")
    for layout in () if wanted.positions else layouts.HEADERLESS:
        fields = first.split(layout.delimiter)
        fits = len(fields) == len(layout.columns) and len(wanted.match(fields)) < 2
        if fits and fnmatch(path.name, layout.file):
            return Header(list(layout.columns), layout.delimiter, 0, False, layout.encodings)
    head = list(islice(lines(path), HEADER_LINES))
    options = [
        Header(_split(line, delimiter), delimiter, number)
        for number, line in enumerate(head, 1)
        for delimiter in DELIMITERS[: None if wanted.positions else -1]
        if line.strip()
    ]
    if not options:
        return Header([], ",", 0)
    if wanted.positions:
        header = _name_positions(options, wanted)
    else:
        header = max(options, key=lambda option: len(wanted.match(option.names)))
        if not wanted.match(header.names):
            header = max(options[: len(DELIMITERS) - 1], key=lambda option: len(option.names))
    return header._replace(quoted=_is_quoted(header, head[header.lines :]))


def _split(line: str, delimiter: str) -> list[str]:
    start = line[:100_000].replace(delimiter, "\x1f")
    fields = next(csv.reader([start], delimiter="\x1f", skipinitialspace=True))
    return [field.replace("\x1f", delimiter).strip() for field in fields]


def _name_positions(options: list[Header], wanted: Wanted) -> Header:
    top = [option for option in options if option.lines == options[0].lines]
    fits = [option for option in top if len(option.names) == len(wanted.positions)]
    if not fits:
        return max(top[:-1], key=lambda option: len(option.names))
    at = wanted.match(wanted.positions)
    first = fits[0].names
    if "rating" in wanted.required:
        has_header = not re.search(r"\d", first[at["rating"]] + first[at["time"]])
    else:
        # A header taken for a product matches no review, so only a sure one is passed over.
        has_header = len(replace(wanted, chosen={}).match(first)) > 1
    return Header(list(wanted.positions), fits[0].delimiter, fits[0].lines - 1 + has_header)


def _is_quoted(header: Header, rows: list[str]) -> bool:
    if header.delimiter != "\t":
        return True
    # A whole row with an odd number of quotes cannot come from a writer that quotes.
    lone_quote = any(
        row.count('"') % 2 and row.count("\t") == len(header.names) - 1 and '"' not in last
        for row in rows
        for last in [row.rpartition("\t")[2][:1]]
    )
    return not (lone_quote or {plain(name) for name in header.names} >= vocabulary.UNQUOTED_COLUMNS)


def _copy(db: Database, path: Path, header: Header, name: str) -> Path:
    """The data with one kind of line end. Lines above it stay, blank, to keep the numbering."""

    def copy(encoding: str) -> Path:
        numbered = enumerate(lines(path, encoding))
        data = (line if at >= header.lines else "\n" for at, line in numbered)
        return spool(db, (row for _, row in _rows(data, header, name)))

    for encoding in header.encodings[:-1]:
        with suppress(UnicodeDecodeError):
            return copy(encoding)
    return copy(header.encodings[-1])


def _rows(text: Iterable[str], header: Header, name: str) -> Iterator[tuple[int, str]]:
    """Each row with the number of its first line, joining the lines of a quoted field.

    DuckDB would let a quote that is never closed swallow the rest of the file.
    """
    opening = f'(^|{re.escape(header.delimiter)}) ?"'
    closed, opened = re.compile(f'{opening}(?:[^"]++|"")*+"'), re.compile(opening)
    parts: list[str] = []
    size = 0
    for number, line in enumerate(text, 1):
        if not parts and not (header.quoted and '"' in line):
            yield number, line
            continue
        still_open = opened.search(closed.sub(r"\1_", '"' + line if parts else line))
        parts.append(line)
        size += len(line)
        if not still_open:
            yield number + 1 - len(parts), "".join(parts)
            parts, size = [], 0
        elif size > MAX_LINE:
            break
    if parts:
        line_number = number + 1 - len(parts)
        raise EarlyrevError(f"A quote on line {line_number} of {name} is never closed. Remove it.")


def _line_of(copy: Path, header: Header, row: int) -> int:
    rows = _rows(lines(copy), header, copy.name)
    filled = (number for number, text in rows if text.strip(f'{header.delimiter} "\n'))
    return next(islice(filled, row, None))


def _with_genres(table: Table) -> Table:
    """MovieLens 100k has a column of flags for each genre."""
    flags = zip(table.headers[6:], table.columns[6:], strict=False)
    genres = ", ".join(
        f"CASE {column} WHEN '1' THEN {literal(genre)} END" for genre, column in flags
    )
    columns = [*table.columns[:2], f"concat_ws('|', {genres})"]
    return Table(table.name, table.source, [*table.headers[:2], "genre"], columns)
