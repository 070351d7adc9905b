"""Small logs whose weekly counts are given outright."""

from dataclasses import replace

import numpy as np
import pandas as pd

from earlyrev import ReviewLog
from earlyrev.affinity.panel import Panel
from earlyrev.logs.days import to_day

MONDAY = pd.Timestamp("2024-01-01")


def log_of_rows(rows, weeks, categories=None):
    """From (user, product, rating, days after MONDAY), observed for exactly `weeks`."""
    frame = pd.DataFrame(rows, columns=["user", "product", "rating", "day"])
    frame["time"] = MONDAY + pd.to_timedelta(frame.pop("day"), unit="D")
    products = None
    if categories is not None:
        products = pd.DataFrame(categories.items(), columns=["product", "category"])
        products["title"] = products["product"]
    start = to_day(MONDAY)
    return replace(ReviewLog.from_frame(frame, products), window=(start, start + 7 * weeks - 1))


def panel_of_counts(counts, categories=None):
    """Products are numbered as `counts` lists them, if it lists them by their first week."""
    rows = [
        (f"u{week}-{n}", product, 3, 7 * week + min(place, 6))
        for place, (product, weekly) in enumerate(counts.items())
        for week, count in enumerate(weekly)
        for n in range(count)
    ]
    return Panel.from_log(log_of_rows(rows, len(next(iter(counts.values()))), categories))


def random_rows(weeks=24, products=30, seed=0):
    """Products of lasting but unequal appeal, a third of which launch late."""
    rng = np.random.default_rng(seed)
    rate = np.geomspace(0.5, 25, products)[:, None] * rng.lognormal(0, 0.2, (products, weeks))
    launch = np.where(np.arange(products) % 3 == 1, rng.integers(weeks, size=products), 0)
    counts = rng.poisson(rate * (np.arange(weeks) >= launch[:, None]))
    cell = np.repeat(np.arange(counts.size), counts.ravel())
    return [
        (f"u{n}", f"p{at // weeks}", rng.integers(1, 6), at % weeks * 7 + rng.integers(7))
        for n, at in enumerate(cell)
    ]


def random_log(rows=None, weeks=24):
    categories = {f"p{n}": "abc"[n // 2 % 3] for n in range(30)}
    return log_of_rows(rows or random_rows(weeks), weeks, categories)
