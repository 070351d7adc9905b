"""Days, counted from 1 January 1970."""

from datetime import date, timedelta

import pandas as pd

EPOCH = date(1970, 1, 1)


def to_date(day: int) -> date:
    """The calendar date of a day number."""
    return EPOCH + timedelta(days=int(day))


def to_day(when: str | date) -> int:
    """Days since 1970-01-01."""
    return (pd.Timestamp(when).date() - EPOCH).days
