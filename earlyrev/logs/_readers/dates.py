"""SQL that turns times, as people write them, into UTC day numbers."""

from __future__ import annotations

import re

import duckdb

from earlyrev.errors import EarlyrevError
from earlyrev.logs._readers import values, zones
from earlyrev.logs._readers.database import Database, literal

_TWO_WAYS = r"^(\d{1,2})([./-]) ?(\d{1,2})[./-] ?(\d{4}|\d\d)\b"
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    "sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
# Whatever stands before the date, such as a weekday or "Reviewed in Canada on".
_WORDS = rf"(?i)^(?:\D*?[\s\xa0:,])??({_MONTH}\.?[\s\xa0]\d|\d)"
_ISO = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z| UTC| ?[+-]\d\d(:?\d\d)?)?"
_CLOCK = (
    r"(?i)(?:T|,? (?:at |- )?)([01]?\d|2[0-4]):([0-5]\d)(?::\d\d(?:[.,]\d+)?)?(?: ?([ap])\.?m\.?)?"
    r"(?: ?(?:Z|UTC|GMT))?(?: ?([+-]\d\d?):?(\d\d)?(?: [a-z]{2,5})?| ([a-z]+/[\w/+-]+))?"
    r"(?: \(.*\))?"
)
_CLOCK_PARTS = ["hour", "minute", "half", "hours", "minutes", "region"]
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
        when = _from_format(db, source, value, date_format)
    elif values.is_number(kind):
        when = _from_number("time::DOUBLE")
    else:
        number = "try_cast(time::VARCHAR AS DOUBLE)"
        zoned = zones.as_offsets(db, source, value)
        when = f"""CASE WHEN {number} IS NOT NULL THEN {_from_number(number)}
            ELSE {_from_text(zoned, _day_comes_first(db, source, value))} END"""
    return f"try_cast(({when}) - DATE '1970-01-01' AS INTEGER)"


def fingerprint(column: str, kind: str) -> str:
    """Equal for one day in any notation, even before the order of day and month is settled."""
    value, number = values.text(column, kind), f"try_cast({column}::VARCHAR AS DOUBLE)"
    when = f"""CASE WHEN {number} IS NOT NULL THEN {_from_number(number)}
        ELSE coalesce({_from_text(value, True)}, {_from_text(value, False)}) END"""
    key = "year(d) * 10000 + least(month(d), day(d)) * 100 + greatest(month(d), day(d))"
    return f"coalesce({_let('d', when, key)}::VARCHAR, {value})"


def _from_format(db: Database, source: str, value: str, date_format: str) -> str:
    def parsed(text: str, form: str = date_format) -> str:
        return f"try_strptime({text}, {literal(form)})::DATE"

    try:
        db.run(f"SELECT {parsed(value)} FROM raw LIMIT 0")
    except duckdb.Error as error:
        raise EarlyrevError(
            f"`date_format` {date_format!r} is not a format such as %d/%m/%Y."
        ) from error
    if "%Z" in date_format:
        value = zones.as_offsets(db, source, value)
        ways = [parsed(value, date_format.replace("%Z", "%z")), parsed(value)]
    else:
        ways = [parsed(value), parsed(_without_words(value))]
    if re.match(r"%(d.%m|m.%d).%[yY]", date_format):
        # The format settles the order, whether or not it mentions the time of day.
        zoned = zones.as_offsets(db, source, value, f"{ways[0]} IS NULL")
        ways.insert(0, _from_text(zoned, date_format[1] == "d"))
    return f"coalesce({', '.join(ways)})"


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


def _let(name: str, value: str, body: str) -> str:
    """`body` with `name` for `value`. Within a CASE, DuckDB would compute each mention anew."""
    return f"list_transform([{value}], lambda {name}: {body})[1]"


def _replaced(text: str, *changes: tuple[str, str]) -> str:
    for pattern, replacement in changes:
        text = f"regexp_replace({text}, '{pattern}', '{replacement}', 'g')"
    return text


def _without_words(value: str) -> str:
    return rf"regexp_replace({value}, '{_WORDS}', '\1')"


def _from_text(value: str, day_first: bool) -> str:
    tidy = _replaced(_without_words(value), (r"[\s\xa0\x{202f}]+", " "))
    date = _replaced(
        "t",
        (_CLOCK, ""),
        (r"(?i)(\d)(?:st|nd|rd|th|\.)(?: of)?(,? [a-z]|,? \d{4}$)", r"\1\2"),
        (r"(?i)\b(sep)t\b\.?|([a-z])[.,]", r"\1\2"),
        (_TWO_WAYS, r"\4-\3-\1" if day_first else r"\4-\1-\3"),
        (r"^([0-6]\d)-(\d\d?-)", r"20\1-\2"),
        (r"^([7-9]\d)-(\d\d?-)", r"19\1-\2"),
        (r"^(\d{4})[./](\d\d?)[./]", r"\1-\2-"),
    )
    local = f"""coalesce(try_strptime(w, ['%d-%b-%y', '%d %b %y']),
        try_strptime(w, {_WRITTEN}), try_cast(w AS TIMESTAMP))::DATE"""
    hour = """CASE lower(c.half) WHEN 'a' THEN c.hour::INTEGER % 12
        WHEN 'p' THEN c.hour::INTEGER % 12 + 12 ELSE c.hour::INTEGER END"""
    moment = f"l + to_minutes(60 * {hour} + c.minute::INTEGER)"
    offset = "60 * c.hours::INTEGER + (c.hours[1] || '0' || c.minutes)::INTEGER"
    utc = f"""CASE WHEN c.hours <> '' THEN ({moment} - to_minutes({offset}))::DATE
        WHEN c.region <> '' THEN try(timezone(c.region, {moment}))::DATE ELSE l END"""
    iso = f"replace(replace(replace({value}, ' UTC', ''), ' +', '+'), ' -', '-')"
    clock = f"regexp_extract(t, '{_CLOCK}', {_CLOCK_PARTS})"
    return f"""coalesce(
        CASE WHEN {value} LIKE '____-__-__' OR {value} LIKE '____-__-_____:__:__'
                THEN try_cast({value} AS DATE)
            WHEN regexp_full_match({value}, '{_ISO}')
                THEN try_cast({iso} AS TIMESTAMPTZ)::DATE END,
        {_let("t", tidy, _let("l", _let("w", date, local), _let("c", clock, utc)))})"""


def _day_comes_first(db: Database, source: str, value: str) -> bool:
    """Settle dates such as 02/03/2014 by those in which one number is above 12."""
    ((day_first, month_first, either, dotted),) = db.run(f"""
        SELECT min(written) FILTER (a > 12 AND b <= 12), min(written) FILTER (b > 12 AND a <= 12),
            min(written) FILTER (a <> b AND greatest(a, b) <= 12), bool_and(mark = '.')
        FROM (SELECT written, regexp_extract(written, '{_TWO_WAYS}', 1)::INTEGER AS a,
                regexp_extract(written, '{_TWO_WAYS}', 2) AS mark,
                regexp_extract(written, '{_TWO_WAYS}', 3)::INTEGER AS b
            FROM (SELECT {_without_words(value)} AS written FROM raw
                WHERE regexp_matches(time::VARCHAR, '\\d[./-] ?\\d'))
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
