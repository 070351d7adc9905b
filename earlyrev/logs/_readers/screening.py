"""Which rows are reviews: the rating scale, the dates asked for, and what is set aside."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from earlyrev.errors import EarlyrevError, NotEnoughData
from earlyrev.logs._readers import values, vocabulary
from earlyrev.logs._readers.database import Database, Table, literal
from earlyrev.logs.days import to_day

Scale = str | Sequence[float] | None

# More faulty rows than this many, plus this share of the file, mean that it was misread.
FEW_ROWS, FEW_SHARE = 2, 0.02

NO_USER, OFF_SCALE = "anonymous or missing user", "rating outside the scale"
_SPREADSHEET = "A spreadsheet has overwritten ids. Export the file again, with ids as text."
_CHECK = "Check the file, and which column is which (`columns`)."
# Each fault's test on the view `parsed`, and the advice when it is common. The first one counts.
FAULTS = {
    "malformed row": ("broken", "Check the row's quotes, brackets and separators."),
    "unreadable time": (
        # 1970-01-01 and 9999-12-31 are what programs write when they have no date.
        f"day IS NULL OR day NOT BETWEEN 1 AND {to_day('2099-12-31')}",
        "Times must be dates or Unix times, not bin numbers. Give another form of date with "
        "`date_format`, or another column with `columns`.",
    ),
    "unreadable rating": ("rating IS NULL OR NOT isfinite(rating)", _CHECK),
    "missing product": ("product IS NULL", _CHECK),
    "id damaged by a spreadsheet": (
        f"{values.damaged('user')} OR {values.damaged('product')}",
        _SPREADSHEET,
    ),
    "unreadable votes": (
        "helpful_yes IS NULL OR helpful_total IS NULL",
        'Name the column of helpful votes, or leave it out with `columns="helpful_yes="`.',
    ),
    NO_USER: (
        f"user IS NULL OR lower(user) IN ({', '.join(map(literal, vocabulary.ANONYMOUS))})",
        _CHECK,
    ),
}


@dataclass(frozen=True)
class Screening:
    """What the view `kept` holds, and what it leaves out."""

    size: int
    window: tuple[int, int]
    rating_scale: tuple[float, float]
    set_aside: dict[str, int]


def parse_scale(scale: Scale) -> tuple[float, float] | None:
    """The two ends of a scale given as "0-10" or as a pair."""
    if scale is None:
        return None
    ends: Sequence = scale
    if isinstance(scale, str):
        match = re.fullmatch(r"\s*(-?\d*\.?\d+)\s*(?:-|to|,)\s*(-?\d*\.?\d+)\s*", scale)
        ends = match.groups() if match else ()
    if len(ends) != 2 or not float(ends[0]) < float(ends[1]):
        raise EarlyrevError(
            f"`rating_scale` is the lowest and highest rating, as in 0-10, not {scale!r}."
        )
    return float(ends[0]), float(ends[1])


def parse_period(since: str | date | None, until: str | date | None) -> str:
    """SQL that is true for the days from `since` to `until`."""
    tests = ["true"]
    for option, when, sign in (("`since`", since, ">="), ("`until`", until, "<=")):
        try:
            if when is not None:
                day = to_day(date.fromisoformat(when) if isinstance(when, str) else when)
                tests.append(f"day {sign} {day}")
        except ValueError as error:
            raise EarlyrevError(
                f"{option} takes a date such as 2014-07-21, not {when!r}."
            ) from error
    return " AND ".join(tests)


def screen(db: Database, table: Table, scale: tuple[float, float] | None, period: str) -> Screening:
    """Make the view `kept` from the view `parsed`, or refuse a table that was misread."""
    cases = " ".join(f"WHEN {test} THEN '{fault}'" for fault, (test, _) in FAULTS.items())
    db.run(f"CREATE VIEW judged AS SELECT *, CASE {cases} END AS fault FROM parsed")
    groups = db.frame(f"""SELECT fault, rating, coalesce({period}, true) AS asked, count(*) AS n,
        min(day) AS first, max(day) AS last FROM judged GROUP BY ALL""")
    total = int(groups["n"].sum())
    if not total:
        raise EarlyrevError(f"{table.name} has no reviews.")
    groups = groups[groups["asked"]].astype({"fault": "str"})
    low, high = scale or _default_scale(table.name, groups.loc[groups["fault"].isna(), "rating"])
    on_scale = groups["rating"].between(np.float32(low), np.float32(high))
    groups["fault"] = groups["fault"].mask(groups["fault"].isna() & ~on_scale, OFF_SCALE)
    set_aside = {str(fault): int(n) for fault, n in groups.groupby("fault")["n"].sum().items()}
    kept = groups[groups["fault"].isna()]

    within = f"rating BETWEEN {low}::FLOAT AND {high}::FLOAT"
    faults = {fault: n for fault, n in set_aside.items() if fault != NO_USER}
    if sum(faults.values()) > FEW_ROWS + FEW_SHARE * total or sum(set_aside.values()) == total:
        fault = max(faults or set_aside, key=set_aside.__getitem__)
        if fault == OFF_SCALE:
            test = f"fault IS NULL AND NOT {within}"
            advice = f"If the scale is not {low:g}-{high:g}, give it with `rating_scale`."
        else:
            test, advice = f"fault = '{fault}'", FAULTS[fault][1]
        raise EarlyrevError(
            f"{set_aside[fault]:,} of the {total:,} rows in {table.name} cannot be used: {fault}. "
            f"The first is {_first(db, table, f'{test} AND coalesce({period}, true)')}. {advice}"
        )
    if kept.empty:
        raise NotEnoughData(
            f"{table.name} has no reviews in those dates. Change `since` or `until`."
        )
    # With nothing to leave out, later scans are spared the tests.
    tests = f"fault IS NULL AND {within} AND " if set_aside else ""
    db.run(f"CREATE VIEW kept AS FROM judged WHERE {tests}{period}")
    window = int(kept["first"].min()), int(kept["last"].max())
    return Screening(int(kept["n"].sum()), window, (low, high), set_aside)


def _default_scale(source: str, ratings: pd.Series) -> tuple[float, float]:
    if ratings.max() > 5:
        raise EarlyrevError(
            f"The ratings in {source} run from {ratings.min():g} to {ratings.max():g}, past 5. "
            'Give the scale, as in `rating_scale="0-10"`.'
        )
    return (0.5, 5.0) if (ratings == 0.5).any() else (1.0, 5.0)


def _first(db: Database, table: Table, test: str) -> str:
    ((row, written),) = db.run(f"""SELECT place - 1, written
        FROM (SELECT *, row_number() OVER () AS place FROM judged) WHERE {test} LIMIT 1""")
    fields = zip(vocabulary.REQUIRED, written, strict=True)
    shown = ", ".join(f"{role} {(value or '')[:40]!r}" for role, value in fields)
    return f"{table.locate(row)} ({shown})"
