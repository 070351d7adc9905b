"""SQL that turns times, as people write them, into UTC day numbers."""

from __future__ import annotations

import re

import duckdb

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import values
from earlyrev.logs._readers.database import Database, literal

_TWO_WAYS = r"^(\d{1,2})([./-]) ?(\d{1,2})[./-] ?(\d{4}|\d\d)\b"
_WRITTEN = [
    "%m %d, %Y",
    *(f"%d{gap}{month}{gap}%Y" for month in ("%b", "%B") for gap in " -"),
    *(f"{month} %d{comma} %Y" for month in ("%b", "%B") for comma in (",", "")),
]


def day(db: Database, source: str, kind: str, date_format: str | None) -> str:
    """The day of the column `time` in the table `raw`, or NULL if it is not a date."""
    value = values.text("time", kind)
    if kind.startswith(("DATE", "TIMESTAMP")):
        when = "try_cast(time AS DATE)"
    elif date_format:
        when = f"try_strptime({value}, {literal(date_format)})::DATE"
        try:
            db.run(f"SELECT {when} FROM raw LIMIT 0")
        except duckdb.Error as error:
            raise EarlyrevError(
                f"`date_format` {date_format!r} is not a format such as %d/%m/%Y."
            ) from error
        if re.match(r"%(d.%m|m.%d).%[yY]", date_format):
            # The format settles the order, whether or not it mentions the time of day.
            when = f"coalesce({_from_text(value, date_format[1] == 'd')}, {when})"
    elif values.is_number(kind):
        when = _from_number("time::DOUBLE")
    else:
        number = "try_cast(time::VARCHAR AS DOUBLE)"
        when = f"""CASE WHEN {number} IS NOT NULL THEN {_from_number(number)}
            ELSE {_from_text(value, _day_comes_first(db, source, value))} END"""
    return f"try_cast(({when}) - DATE '1970-01-01' AS INTEGER)"


def _from_number(number: str) -> str:
    """The ranges do not overlap. Small numbers, such as time bins or years, fit none."""
    unix = " ".join(
        f"WHEN {number} BETWEEN 1e8 * {per_second} AND 5e9 * {per_second} "
        f"THEN DATE '1970-01-01' + floor({number} / (86400 * {per_second}))::INTEGER"
        for per_second in ("1e0", "1e3", "1e6", "1e9")
    )
    return f"""CASE {unix}
        WHEN {number} BETWEEN 19700101 AND 20991231
            THEN try_strptime({number}::INTEGER::VARCHAR, '%Y%m%d')::DATE
        WHEN {number} BETWEEN 32874 AND 73050  -- A spreadsheet's days, from 1990 on.
            THEN DATE '1899-12-30' + floor({number})::INTEGER END"""


def _from_text(value: str, day_first: bool) -> str:
    order = r"\4-\3-\1" if day_first else r"\4-\1-\3"
    iso = f"regexp_replace({value}, '{_TWO_WAYS}', '{order}')"
    for pattern, replacement in (
        (r"^([0-6]\d)-(\d\d?-)", r"20\1-\2"),
        (r"^([7-9]\d)-(\d\d?-)", r"19\1-\2"),
        (r"^(\d{4})[./](\d\d?)[./]", r"\1-\2-"),
        (r" ([+-]\d\d:?\d\d)$", r"\1"),
        (r",? \d\d?:\d\d(:\d\d)?\s?[AaPp][Mm]$", ""),
        (r",? \d\d?:\d\d(:\d\d)?$", ""),
    ):
        iso = f"regexp_replace({iso}, '{pattern}', '{replacement}')"
    return f"""coalesce(
        CASE WHEN strlen({value}) IN (10, 19) AND {value} LIKE '____-__-__%'
            THEN try_cast({value} AS DATE) END,
        try_strptime({iso}, ['%d-%b-%y', '%d %b %y'])::DATE,
        try_strptime({iso}, {_WRITTEN})::DATE,
        try_cast({iso} AS TIMESTAMPTZ)::DATE)"""


def _day_comes_first(db: Database, source: str, value: str) -> bool:
    """Settle dates such as 02/03/2014 by those in which one number is above 12."""
    ((day_first, month_first, either, dotted),) = db.run(f"""
        SELECT min(written) FILTER (a > 12 AND b <= 12), min(written) FILTER (b > 12 AND a <= 12),
            min(written) FILTER (a <> b AND greatest(a, b) <= 12), bool_and(mark = '.')
        FROM (SELECT written, regexp_extract(written, '{_TWO_WAYS}', 1)::INTEGER AS a,
                regexp_extract(written, '{_TWO_WAYS}', 2) AS mark,
                regexp_extract(written, '{_TWO_WAYS}', 3)::INTEGER AS b
            FROM (SELECT {value} AS written FROM raw)
            WHERE regexp_matches(written, '{_TWO_WAYS}'))""")
    if day_first and month_first:
        raise EarlyrevError(
            f"{source} has the day first in {day_first!r} and the month first in "
            f"{month_first!r}. Correct the dates, or give the right order with `date_format`."
        )
    if either and not (day_first or month_first or dotted):
        raise EarlyrevError(
            f"The dates in {source}, such as {either!r}, can be read day first or month first. "
            'Say which with `date_format="%d/%m/%Y"` or `date_format="%m/%d/%Y"`.'
        )
    return not month_first
