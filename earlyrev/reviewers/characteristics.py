"""Section 4.1: how early reviews differ from later ones (Figs. 6 to 8, Table 2)."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from earlyrev import stats
from earlyrev.errors import NotEnoughData
from earlyrev.logs.log import ReviewLog
from earlyrev.reviewers.stages import EARLY, STAGES

QUANTILES = {"p5": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "p95": 0.95}


def helpfulness(log: ReviewLog) -> np.ndarray:
    """:math:`n_Y / (n_Y + n_N)`, NaN without votes; or :math:`n_Y` if the log has no `no` votes."""
    if "helpful_yes" not in log:
        raise NotEnoughData("The log has no helpfulness votes.")
    yes = log["helpful_yes"].astype(np.float32)
    if "helpful_total" not in log:
        return yes
    total = log["helpful_total"]
    return np.divide(yes, total, out=np.full_like(yes, np.nan), where=(total > 0) & (yes <= total))


def measures(log: ReviewLog) -> Iterator[tuple[str, np.ndarray]]:
    """Each quantity of Section 4.1 that the log has: its name, and its value for every review."""
    yield "rating", log["rating"]
    if "helpful_yes" in log:
        yield "helpfulness", helpfulness(log)
    if "helpful_total" in log:
        yield "yes votes", log["helpful_yes"]
        yield "no votes", log["helpful_total"] - log["helpful_yes"]
    if "length" in log:
        yield "length", log["length"]


def stage_means(log: ReviewLog, seed: int = 0) -> pd.DataFrame:
    """Figs. 6 and 7, Table 2: each measure's mean by stage, with product-clustered intervals."""
    rows = []
    for measure, values in measures(log):
        known = ~np.isnan(values)
        for code, stage in enumerate(STAGES):
            chosen = known & (log["stage"] == code)
            product = log["product"][chosen]
            sums = np.column_stack([np.bincount(product, values[chosen]), np.bincount(product)])
            estimate = stats.resample(sums, np.divide, seed=seed)
            rows.append(
                {"measure": measure, "stage": stage, "reviews": len(product), **estimate.row()}
            )
    return pd.DataFrame(rows)


def early_gaps(log: ReviewLog, seed: int = 0) -> dict[tuple[str, str], stats.Estimate]:
    """Early minus later reviews, by (measure, comparison).

    "all reviews" is the paper's comparison. "same product" removes differences between products,
    and "same month" compares reviews that have been on display equally long.
    """
    gaps = {}
    for measure, values in measures(log):
        known = ~np.isnan(values)
        product, early = log["product"][known], log["stage"][known] == EARLY
        comparisons = {
            "all reviews": np.zeros_like(product),
            "same product": product,
            "same month": (log["day"][known] - log.window[0]) // 30,
        }
        for name, within in comparisons.items():
            gaps[measure, name] = stats.slope(
                early, values[known], cluster=product, within=within, seed=seed
            )
    return gaps


def length_quantiles(log: ReviewLog) -> pd.DataFrame:
    """Fig. 8: the five numbers of a box plot of words per review, by stage."""
    if "length" not in log:
        raise NotEnoughData("The log has no review text.")
    table = log.reviews.groupby("stage")["length"].quantile(list(QUANTILES.values())).unstack()
    return table.set_axis(list(QUANTILES), axis=1).rename(dict(enumerate(STAGES))).reset_index()
