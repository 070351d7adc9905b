"""Section 2.2: Rogers' stages. A review is early, of the majority, or a laggard."""

import numpy as np
from scipy.special import ndtr

from earlyrev.compiling import compiled
from earlyrev.errors import EarlyrevError
from earlyrev.logs.log import ReviewLog
from earlyrev.reviewers.lifetimes import lifetimes

STAGES = ("early", "majority", "laggard")
EARLY, MAJORITY, LAGGARD = range(3)
BOUNDS = (0.16, 0.84)
CUTS = ("rank", "time", "normal")


def earlier_reviews(log: ReviewLog) -> np.ndarray:
    """For each review, how many its product got on strictly earlier days."""
    return _earlier(log["product"], log["day"])


def position(log: ReviewLog, cut: str = "rank") -> np.ndarray:
    """How far into its product's life each review lies, from 0 to 1.

    "rank" is the share of reviews that came strictly earlier, "time" the share of the time span
    that had passed, and "normal" the area to its left under a bell curve fitted to the days.
    """
    size, product, day = log.count("product"), log["product"], log["day"]
    if cut == "rank":
        return earlier_reviews(log) / size[product]
    if cut == "time":
        span = lifetimes(log)
        first, last = (span[end].to_numpy().repeat(size[size > 0]) for end in ("first", "last"))
        return (day - first) / np.maximum(last - first, 1)
    if cut == "normal":
        offset = day - log.mean("product", day)[product]
        return ndtr(offset / np.sqrt(log.mean("product", offset**2)).clip(min=1e-9)[product])
    raise EarlyrevError(f"There is no stage cut {cut!r}. Choose from {', '.join(CUTS)}.")


def label_stages(log: ReviewLog, cut: str = "rank") -> ReviewLog:
    """Add the column `stage` (Definition 2): early below 0.16, laggard from 0.84."""
    q = position(log, cut)
    return log.assign(stage=(q >= BOUNDS[0]).astype(np.int8) + (q >= BOUNDS[1]))


@compiled()
def _earlier(product: np.ndarray, day: np.ndarray) -> np.ndarray:
    earlier = np.zeros(len(day), np.int32)
    start = 0
    for row in range(1, len(day)):
        if product[row] != product[row - 1]:
            start = row
        else:
            earlier[row] = earlier[row - 1] if day[row] == day[row - 1] else row - start
    return earlier
