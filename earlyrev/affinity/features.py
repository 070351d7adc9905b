"""AffRank's two exogenous features (Section 2), as they stand at the end of a panel."""

import numpy as np
import pandas as pd

from earlyrev.affinity import warping
from earlyrev.affinity.curves import intensity
from earlyrev.affinity.lag import MAX_LEAD
from earlyrev.affinity.panel import Panel
from earlyrev.compiling import compiled

BATCH_CELLS = 2**17  # curves are built a megabyte at a time, which stays in the processor's cache


def evolution_distance(panel: Panel, radius: int) -> np.ndarray:
    r""":math:`\phi_i^t`: how far each product's curve is from that of its category's leader.

    The leader is the best ranked in the last slot. Of several, it is the most rated so far, and
    then the oldest. Products with no category form one category.
    """
    affinity = panel.affinity(panel.n_slots - 1)
    one_slot = np.diff(panel.counts.indptr) == 1
    totals = np.add.reduceat(panel.counts.data, panel.counts.indptr[:-1])
    merit = affinity * (int(totals.max()) + 1) + totals
    category = pd.factorize(panel.products["category"])[0]
    # numpy sorts narrow integers by radix, which is several times faster.
    by_category = np.argsort(category.astype(np.min_scalar_type(category.max())), kind="stable")
    distances = np.empty(panel.n_products)
    for members in np.split(by_category, np.cumsum(np.bincount(category))[:-1]):
        leader = members[merit[members].argmax()]
        # Most of a long catalogue was rated in a single slot, and all those share one curve.
        alike, others = members[one_slot[members]], members[~one_slot[members]]
        found = _distances_from(panel, leader, np.concatenate([others, alike[:1]]), radius)
        distances[others], distances[alike] = found[: len(others)], found[-1]
    return distances


def average_ratings(panel: Panel) -> np.ndarray:
    r""":math:`\bar R_i^{t-\delta-1}`: each product's mean rating on each of the last four days.

    Column :math:`\delta = 0` is the last day. A day with no rating repeats the latest daily mean,
    and a day before the product's first rating is NaN.
    """
    last_day = panel.n_slots * panel.slot_days - 1
    return _daily_means(
        panel["product"], panel["day"], panel["rating"], panel.n_products, last_day, MAX_LEAD
    )


def _distances_from(panel: Panel, leader: int, products: np.ndarray, radius: int) -> np.ndarray:
    size = max(BATCH_CELLS // panel.n_slots, 1)
    batches = (np.append(leader, products[at : at + size]) for at in range(0, len(products), size))
    return np.concatenate([warping.from_first(intensity(panel, rows), radius) for rows in batches])


@compiled()
def _daily_means(
    product: np.ndarray, day: np.ndarray, rating: np.ndarray, n: int, last_day: int, max_lead: int
) -> np.ndarray:
    means = np.full((n, max_lead + 1), np.nan, np.float32)
    latest, total, count = np.full(n, -1), np.zeros(n), np.zeros(n)
    row = 0
    for delta in range(max_lead, -1, -1):
        while row < len(day) and day[row] <= last_day - delta:
            i = product[row]
            if day[row] != latest[i]:
                latest[i], total[i], count[i] = day[row], 0, 0
            total[i] += rating[row]
            count[i] += 1
            row += 1
        for i in range(n):
            if count[i]:
                means[i, delta] = total[i] / count[i]
    return means
