"""Days that are unlike the rest of a log: a few far from all the others, or a bulk import."""

import numpy as np
import pandas as pd

from earlyrev.logs.days import to_date

FAR_DAYS, FAR_TIMES = 30, 10
"""A silence is far if it is longer than this, and than this many times the longest nearby."""
NEARBY = 100  # days with reviews


def usual_days(counts: pd.Series, first: bool, last: bool) -> tuple[int, int]:
    """The first and last day without a few far reviews, given the reviews on each day, in order.

    `first` and `last` say which ends may be cut.
    """
    days, n = counts.index.to_numpy(np.int64), counts.to_numpy()
    few = min(0.1 * n.sum(), 5 + 0.002 * n.sum())
    end = _before_far(days, n, few) if last else len(days)
    kept = _before_far(-days[:end][::-1], n[:end][::-1], few) if first else end
    return int(days[end - kept]), int(days[end - 1])


def bulk_imports(counts: pd.Series) -> list[str]:
    """A note on each day that has a hundredth of the log, and ten times a usual day near it."""
    usual = counts.rolling(31, center=True, min_periods=5).median()
    bulk = counts[(counts >= max(20, 0.01 * counts.sum())) & (counts >= 10 * usual)]
    return [
        f"{to_date(day)} has {n:,} reviews, where a day near it has {usual[day]:,.0f}. If they "
        "were imported in bulk, their dates are not their own. `since` can leave them out."
        for day, n in bulk.nlargest(3).items()
    ]


def _before_far(days: np.ndarray, n: np.ndarray, few: float) -> int:
    """How many of the days come before the first far silence that only a few reviews follow."""
    silences, following = np.diff(days), n[::-1].cumsum()[::-1][1:]
    for at in np.flatnonzero((following <= few) & (silences > FAR_DAYS)):
        nearby, beyond = silences[max(at - NEARBY, 0) : at], silences[at + 1 :]
        if len(beyond) >= 3 and silences[at] <= min(2 * np.median(beyond), 365):
            continue  # a trickle with a pace of its own, as at a site's start
        # A handful of days show no pace, and then only years are far.
        if silences[at] > FAR_TIMES * (nearby.max() if len(nearby) >= 4 else 100):
            return int(at) + 1
    return len(days)
