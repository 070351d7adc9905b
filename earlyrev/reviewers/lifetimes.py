"""Section 2.1: which products lived their whole life inside the observation window."""

import numpy as np
import pandas as pd

from earlyrev.logs.log import ReviewLog


def lifetimes(log: ReviewLog) -> pd.DataFrame:
    r"""Each product's review time span (Definition 1) and its three gaps, in days.

    A lifetime is `complete` if the `leading` gap :math:`\Delta_L` and the `trailing` gap
    :math:`\Delta_T` both exceed the `longest` wait :math:`\Delta_M` between two reviews. If the
    first does, the product was `launched` inside the window.
    """
    size = log.count("product")
    present = np.flatnonzero(size)
    start, day = log.offsets()[present], log["day"]
    wait = np.diff(day, prepend=day[:1])
    wait[start] = 0
    first, last = day[start], day[start + size[present] - 1]
    gaps = pd.DataFrame(
        {
            "first": first,
            "last": last,
            "leading": first - log.window[0],
            "trailing": log.window[1] - last,
            "longest": np.maximum.reduceat(wait, start),
        },
        index=present,
    )
    launched = gaps["leading"] > gaps["longest"]
    return gaps.assign(launched=launched, complete=launched & (gaps["trailing"] > gaps["longest"]))


def keep_complete(log: ReviewLog, test: str = "complete") -> ReviewLog:
    """The reviews of products with a complete lifetime, or of those that were "launched"."""
    size = log.count("product")
    return log.where(lifetimes(log)[test].to_numpy().repeat(size[size > 0]))
