"""JSON Lines, JSON arrays, and the Python literals of Amazon's 2014 metadata."""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import nesting
from earlyrev.logs._readers.columns import Wanted
from earlyrev.logs._readers.compression import GZIP, is_compressed, opening, signature
from earlyrev.logs._readers.database import Database, Table, identifier, literal
from earlyrev.logs._readers.lines import MAX_LINE, lines, spool, sql_path
from earlyrev.logs._readers.pages import unpaged

KEY_SAMPLE = 20_000  # A field counts if one of this many leading records has it.
MAX_LITERAL = 1 << 20  # Python's parser needs hundreds of bytes for each byte of a line.
MAX_NESTING = 200  # Python's own limit for a literal.
_ASIN = re.compile(r"\{'asin': '([^'\\]*)'")


def json_table(db: Database, path: Path, wanted: Wanted, products: Container[str] | None) -> Table:
    """Every field is read as text, so ids keep their zeros and lists stay folded."""
    is_literal = opening(path).lstrip().startswith(b"{'")
    if not is_literal and (records := unpaged(db, path, wanted)):
        return replace(_table(db, records[0], products), name=path.name, locate=records[1])
    return _table(db, path, products)


def _table(db: Database, path: Path, products: Container[str] | None) -> Table:
    start = opening(path)
    text = start.lstrip(b"\xef\xbb\xbf \t\r\n")
    gzipped = signature(path).startswith(GZIP)
    if text.startswith(b"{'"):
        copy = spool(db, _literals_as_json(path, products))
    elif start[:1] == b"\xef" or re.search(b"\r[^\n]", start) or is_compressed(path) != gzipped:
        copy = spool(db, lines(path))
    else:
        copy = path
    by_line = not re.match(rb"\[|\{\s*\n", text)
    form = "newline_delimited" if by_line else "array" if text[:1] == b"[" else "unstructured"
    options = f"""{sql_path(copy)}, format = '{form}', ignore_errors = {by_line},
        compression = '{"gzip" if gzipped and copy == path else "uncompressed"}',
        maximum_object_size = {MAX_LINE}, hive_partitioning = false"""
    sample = f"(FROM read_json_objects({options}) LIMIT {KEY_SAMPLE})"
    found = db.run(f"""SELECT key, bool_or(kind = 'OBJECT') FROM (SELECT
            unnest(json_keys(json)) AS key, unnest(json_type(json, '$.*')) AS kind FROM {sample})
        WHERE key <> '' GROUP BY key ORDER BY key""")
    keys = list({key.lower(): key for key, _ in found}.values())
    if not keys:
        raise EarlyrevError(
            f"No line of {path.name} is a whole JSON object with fields. If the file was cut "
            "short, export it again."
        )
    nested = _nested(db, sample, {key for key, has_objects in found if has_objects})
    fields = [field for key in keys for field in nested.get(key, [(key,)])]
    types = ", ".join(f"{literal(key)}: '{'JSON' if key in nested else 'VARCHAR'}'" for key in keys)
    source = f"read_json({options}, records = true, columns = {{{types}}})"
    columns = [_inner(f) if f[0] in nested else _shallow(identifier(f[0])) for f in fields]

    def locate(row: int) -> str:
        filled = (number for number, line in enumerate(lines(path), 1) if line.strip())
        return f"line {next(islice(filled, row, None))}" if by_line else f"record {row + 1}"

    return Table(path.name, source, [*map(nesting.header, fields)], columns, locate=locate)


def _nested(db: Database, sample: str, keys: set[str]) -> dict[str, list[nesting.Field]]:
    """The columns that each of these keys, which hold objects, unfolds into."""
    values: dict[str, list] = {key: [] for key in keys}
    for (text,) in db.run(f"SELECT json FROM {sample} WHERE json IS NOT NULL") if keys else ():
        with suppress(ValueError, RecursionError, AttributeError):  # Others will show the fields.
            for key, value in json.loads(text).items():
                if key in values:
                    values[key].append(value)
    return {key: list(nesting.fields(values[key], (key,))) for key in keys}


def _inner(field: nesting.Field) -> str:
    """The text of a field. An odd object among plain values is no id, so it counts as missing."""
    outer = _shallow(identifier(field[0]))
    keys = (key.replace("~", "~0").replace("/", "~1") for key in field[1:])
    pointer = literal("".join(f"/{key}" for key in keys) or "$")
    return f"""(CASE WHEN json_type({outer}, {pointer}) <> 'OBJECT'
        THEN json_extract_string({identifier(field[0])}, {pointer}) END)"""


def _shallow(column: str) -> str:
    """The column, unless its value opens with more nested lists and objects than the limit."""
    opening = literal(rf'^(\[\s*|\{{\s*"[^"]*"\s*:\s*){{{MAX_NESTING + 1}}}')
    refusal = literal(f"A value is nested deeper than the limit of {MAX_NESTING} levels.")
    deep = f"strlen({column}) > {2 * MAX_NESTING} AND regexp_matches({column}, {opening})"
    return f"(CASE WHEN {deep} THEN error({refusal}) ELSE {column} END)"


def parse_literal(text: str) -> object:
    """A Python literal, parsed and never run. Raises ValueError for anything else."""
    if len(text) > MAX_LITERAL:
        raise ValueError(f"it is longer than the limit of {MAX_LITERAL >> 20} MB")
    try:
        with warnings.catch_warnings(action="ignore"):  # About stray backslashes.
            return ast.literal_eval(text.strip())
    except (SyntaxError, TypeError, MemoryError, RecursionError) as error:
        raise ValueError(getattr(error, "msg", "it is malformed or nested too deeply")) from error


def _literals_as_json(path: Path, products: Container[str] | None) -> Iterator[str]:
    for number, line in enumerate(lines(path), 1):
        asin = _ASIN.match(line)
        # Parsing is slow, so other products are skipped. The first line shows the fields.
        unwanted = asin and products is not None and asin[1] not in products and number > 1
        if line.strip() and not unwanted:
            try:
                yield json.dumps(parse_literal(line)) + "\n"
            except (ValueError, TypeError) as error:
                cause = str(error).partition(":")[0]
                raise EarlyrevError(
                    f"Line {number} of {path.name} is not a Python literal: {cause}."
                ) from error
