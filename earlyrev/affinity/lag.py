"""Does the average rating run ahead of affinity by up to three days? (Section 2, Fig. 4b)"""

import numpy as np
import pandas as pd

from earlyrev import stats
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.settings import MOST_CURVES
from earlyrev.errors import NotEnoughData

MAX_LEAD = 3  # the paper's bound on the delay, in days
REACH = 7
MIN_DAYS = 15


def lag_correlations(panel: Panel, products: int = MOST_CURVES) -> pd.DataFrame:
    r"""The correlation of a day's mean rating with the new ratings :math:`\delta` days later.

    There is a column for each delay from -7 to 7, and a row for each of the most rated `products`
    whose ratings vary over at least 15 days. Days with no rating have no mean and are left out.
    """
    delays = np.arange(-REACH, REACH + 1)
    rows = []
    for count, rating in zip(*panel.daily(panel.most_rated()[:products]), strict=True):
        days = np.flatnonzero(count)
        # Every delay uses the same days, and none reaches outside the product's observed life.
        days = days[(days >= days[0] + REACH) & (days < len(count) - REACH)]
        if len(days) >= MIN_DAYS:
            series = np.vstack([rating[days], count[days + delays[:, None]]])
            if np.ptp(series, axis=1).all():
                rows.append(np.corrcoef(series)[0, 1:])
    if len(rows) < stats.MIN_CLUSTERS:
        raise NotEnoughData(
            f"Measuring the rating lag needs {stats.MIN_CLUSTERS} products whose ratings and daily "
            f"counts vary over {MIN_DAYS} days, and there are {len(rows)}. "
            "Raise `top` or use a denser log."
        )
    return pd.DataFrame(rows, columns=delays)


def lag_profile(correlations: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """For each `delay`: the mean correlation, and the `share` of products that peak there."""
    shares = _peaks(correlations).mean()
    return pd.DataFrame(
        {"delay": delay, "share": shares[delay]} | stats.mean(column, seed=seed).row()
        for delay, column in correlations.items()
    )


def rating_lead(correlations: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Two measures that are positive if ratings lead, with intervals from resampling products.

    "after less before" compares the correlation 1-3 days after a rating with that 1-3 days before,
    which cancels slow trends. "peaks over chance" is the share of products that peak at 0-3 days,
    less the share of delays that those are.
    """
    return pd.DataFrame(
        {"measure": name, "products": len(correlations), **estimate.row(), "p": estimate.p_value}
        for name, estimate in lead_estimates(correlations, seed).items()
    )


def lead_estimates(correlations: pd.DataFrame, seed: int = 0) -> dict[str, stats.Estimate]:
    """The measures of :func:`rating_lead`, by name."""
    after, before = correlations.loc[:, 1:MAX_LEAD], correlations.loc[:, -MAX_LEAD:-1]
    chance = (MAX_LEAD + 1) / correlations.shape[1]
    measures = {
        "after less before": after.mean(axis=1) - before.mean(axis=1),
        "peaks over chance": _peaks(correlations).loc[:, 0:MAX_LEAD].sum(axis=1) - chance,
    }
    return {name: stats.mean(values, seed=seed) for name, values in measures.items()}


def example_days(panel: Panel, days: int = 21) -> pd.DataFrame:
    """Fig. 4b: the most rated product's daily `intensity` and `rating` around its busiest day."""
    product = panel.most_rated()[:1]
    (count,), (rating,) = panel.daily(product)
    table = pd.DataFrame({"day": np.arange(len(count)) - count.argmax()}).assign(
        title=panel.titles(product)[0], intensity=count / count.sum(), rating=rating
    )
    return table[table["day"].abs() <= days].reset_index(drop=True)


def _peaks(correlations: pd.DataFrame) -> pd.DataFrame:
    """One vote for each product, shared among the delays with its highest correlation."""
    best = correlations.ge(correlations.max(axis=1) - 1e-12, axis=0)
    return best.div(best.sum(axis=1), axis=0)
