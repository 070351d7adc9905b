"""Are intensity curves closer within a category than between two, for every band? (Section 2)"""

import numpy as np
import pandas as pd

from earlyrev import progress, stats
from earlyrev.affinity import warping
from earlyrev.affinity.curves import intensity
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.settings import MOST_CURVES
from earlyrev.errors import NotEnoughData

RADII = (0, 1, 2, 4, 8, 16)
SHUFFLES = 999


def category_sweep(
    panel: Panel, radii: tuple[int, ...] = RADII, products: int = MOST_CURVES, seed: int = 0
) -> pd.DataFrame:
    """The mean distance `within` and `between` categories, for each `radius`.

    It covers all pairs of that many most rated `products` with a category. `value` is between less
    within, so the paper expects it to be positive. `p` is the share of shuffles of the categories
    that give as large a value, and `error` is their spread, which sets the interval. That is right
    for asking whether there is a gap, and too narrow for the size of a large one.
    """
    panel.require(2, "Comparing curves")
    order = panel.most_rated()
    names = panel.products["category"].to_numpy()
    chosen = order[names[order] != ""][:products]
    category = pd.factorize(names[chosen])[0]
    if np.count_nonzero(np.bincount(category) >= 2) < 2:
        raise NotEnoughData(
            "Comparing curves by category needs two categories with two products each. "
            "Give categories with `products`, or raise `top`."
        )
    curves = intensity(panel, chosen)
    distances = np.array([warping.all_pairs(curves, r) for r in progress.track(radii, "Bands")])
    i, j = np.triu_indices(len(chosen), 1)
    same = category[i] == category[j]
    # A shuffle keeps the number of pairs within categories, so their total decides the test.
    rng = np.random.default_rng(seed)
    shuffles = (rng.permutation(category) for _ in range(SHUFFLES))
    totals = np.array([distances[:, labels[i] == labels[j]].sum(axis=1) for labels in shuffles])
    as_close = (totals <= distances[:, same].sum(axis=1) * (1 + 1e-12)).sum(axis=0)
    # By the same token, a shuffle's gap falls in step with that total.
    errors = totals.std(axis=0) * (1 / same.sum() + 1 / (~same).sum())
    rows = []
    for radius, pairs, count, error in zip(radii, distances, as_close, errors, strict=True):
        within, between = pairs[same].mean(), pairs[~same].mean()
        gap = stats.Estimate(between - within, error, len(chosen) - 1)
        means = {"radius": radius, "products": len(chosen), "within": within, "between": between}
        rows.append(means | gap.row() | {"error": error, "p": (count + 1) / (SHUFFLES + 1)})
    return pd.DataFrame(rows)
