"""Which rows are reviews: the rating scale, the dates asked for, and what is set aside."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from earlyrev.errors import EarlyrevError, NotEnoughData
from earlyrev.logs._readers import outliers, values, vocabulary
from earlyrev.logs._readers.database import Database, Table
from earlyrev.logs._readers.request import Request
from earlyrev.logs.days import to_date, to_day

NO_USER, NO_PRODUCT, UNRATED = "anonymous or missing user", "missing product", "not rated"
OFF_SCALE, FAR, TOO_MANY = (
    "rating outside the scale",
    "date far from the others",
    "more yes votes than votes",
)
_CHECK = "Check the file, and which column is which (`columns`)."
# Each fault's test on the view `named`, and the advice when it is common. The first one counts.
FAULTS = {
    "malformed row": ("broken", "Check the row's quotes, brackets and separators."),
    "unreadable time": (
        # 1970-01-01 and 9999-12-31 are what programs write when they have no date.
        f"day IS NULL OR day NOT BETWEEN 1 AND {to_day('2099-12-31')}",
        "Times must be dates or Unix times, not bin numbers. Give another form of date with "
        "`date_format`, or another column with `columns`.",
    ),
    UNRATED: ("rating IS NULL AND unrated", _CHECK),
    "unreadable rating": ("rating IS NULL OR NOT isfinite(rating)", _CHECK),
    NO_PRODUCT: ("product IS NULL", _CHECK),
    "id damaged by a spreadsheet": (
        f"{values.damaged('user')} OR {values.damaged('product')}",
        "A spreadsheet has overwritten ids. Export the file again, with ids as text.",
    ),
    "unreadable votes": (
        "helpful_yes IS NULL OR helpful_total IS NULL",
        'Name the column of helpful votes, or leave it out with `columns="helpful_yes="`.',
    ),
    TOO_MANY: (
        "helpful_yes > helpful_total",
        "If the total holds the no votes, name its column as helpful_no in `columns`. Or leave the "
        'votes out with `columns="helpful_yes="`.',
    ),
    NO_USER: ("user IS NULL", _CHECK),
}


@dataclass(frozen=True)
class Screening:
    """What the view `kept` holds, and what it leaves out."""

    size: int
    window: tuple[int, int]
    rating_scale: tuple[float, float]
    set_aside: dict[str, int]
    notes: list[str]


def is_misread(faulty: int, rows: int) -> bool:
    """Whether so many faulty rows are more than the odd slip."""
    return faulty > 2 + 0.02 * rows


def screen(db: Database, table: Table, request: Request) -> Screening:
    """Make the view `kept` from the view `named`, or refuse a table that was misread."""
    db.run(f"CREATE VIEW judged AS SELECT *, {_fault(request)} AS fault FROM named")
    groups = db.frame("SELECT fault, rating, day, asked, count(*) AS n FROM judged GROUP BY ALL")
    if groups.empty:
        raise EarlyrevError(f"{table.name} has no reviews.")
    groups = groups[groups["asked"]].astype({"fault": "str"})
    if groups.empty:
        raise NotEnoughData(
            f"{table.name} has no such reviews. Change `since`, `until` or `where`."
        )
    sound = groups["fault"].isna()
    low, high = request.scale or _default_scale(table.name, groups.loc[sound, "rating"])
    groups.loc[sound & ~groups["rating"].between(np.float32(low), np.float32(high)), "fault"] = (
        OFF_SCALE
    )
    within = f"rating BETWEEN {low}::FLOAT AND {high}::FLOAT"
    _refuse_misread(db, table, groups, within, (low, high))

    counts = groups[groups["fault"].isna()].groupby("day")["n"].sum()
    ends = (not request.trusted and day is None for day in (request.since, request.until))
    first, last = outliers.usual_days(counts, *ends)
    far, counts = counts.drop(counts.loc[first:last].index), counts.loc[first:last]
    set_aside = {str(fault): int(n) for fault, n in groups.groupby("fault")["n"].sum().items()}
    notes = outliers.bulk_imports(counts)
    if len(far):
        set_aside[FAR] = int(far.sum())
        ends_asked = [f'`since="{to_date(far.index[0])}"`'] * bool(far.index[0] < first)
        ends_asked += [f'`until="{to_date(far.index[-1])}"`'] * bool(far.index[-1] > last)
        notes.append(
            f"Nearly all reviews are from {to_date(first)} to {to_date(last)}, and the few far "
            f"from those days are set aside. To keep them, give {' and '.join(ends_asked)}."
        )
    # With nothing to leave out, later scans are spared the tests.
    tests = f" AND fault IS NULL AND {within} AND day BETWEEN {first} AND {last}" * bool(set_aside)
    db.run(f"CREATE VIEW kept AS FROM judged WHERE asked{tests}")
    return Screening(int(counts.sum()), (first, last), (low, high), set_aside, notes)


def _fault(request: Request) -> str:
    tests = {fault: test for fault, (test, _) in FAULTS.items()}
    if request.scale and request.scale[0] > 0:
        tests[UNRATED] += " OR rating = 0"
    if request.trusted:
        del tests[TOO_MANY]
    first, *rest = (f"WHEN {test} THEN '{fault}'" for fault, test in tests.items())
    return f"CASE {first} WHEN unpublished IS NOT NULL THEN unpublished {' '.join(rest)} END"


def _refuse_misread(
    db: Database, table: Table, groups: pd.DataFrame, within: str, scale: tuple[float, float]
) -> None:
    """A shop may have many unpublished, unrated or anonymous rows. Other faults are signs."""
    counts, total = groups.groupby("fault")["n"].sum(), groups["n"].sum()
    signs = counts[counts.index.isin({*FAULTS, OFF_SCALE} - {NO_USER, NO_PRODUCT, UNRATED})]
    if 2 * counts.get(NO_PRODUCT, 0) > total:  # fewer may be reviews of the shop
        signs[NO_PRODUCT] = counts[NO_PRODUCT]
    if is_misread(signs.sum(), total):
        counts = signs
    elif counts.sum() < total:
        return
    fault = counts.idxmax()
    test, advice = f"fault = '{fault}'", FAULTS.get(fault, ("", "Choose rows with `where`."))[1]
    if fault == OFF_SCALE:
        test, (low, high) = f"fault IS NULL AND NOT {within}", scale
        advice = f"If the scale is not {low:g}-{high:g}, give it with `rating_scale`."
        if (groups.loc[groups["fault"] == OFF_SCALE, "rating"] == 0).all():
            advice = (
                f'Give `rating_scale="0-{high:g}"` if 0 is a rating, or '
                f'`rating_scale="{low:g}-{high:g}"` if it means not rated.'
            )
    raise EarlyrevError(
        f"{counts[fault]:,} of the {total:,} rows in {table.name} cannot be used: {fault}. "
        f"The first is {_first(db, table, f'{test} AND asked')}. {advice}"
    )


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
