"""Affinity ranks and the lists that sites publish (Section 1, Fig. 2)."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from earlyrev.affinity.panel import Panel


def rank(scores: ArrayLike) -> np.ndarray:
    """Ranks from 1 for the highest score. Equal scores share the average of their places."""
    values = np.asarray(scores)
    _, group, sizes = np.unique(-values.astype(np.float64), return_inverse=True, return_counts=True)
    return _average_places(sizes)[group]


def affinity_rank(panel: Panel, slot: int) -> np.ndarray:
    r"""The rank :math:`\rho_t(p_i)` in one slot, of each product rated by its end."""
    affinity = panel.affinity(slot)
    # Counts are small whole numbers, so a tally ranks them without a sort.
    return _average_places(np.bincount(affinity)[::-1])[::-1][affinity]


def idle_rank(panel: Panel, slot: int) -> float:
    """The rank that goes with no new rating in a slot."""
    affinity = panel.affinity(slot)
    rated = int(np.count_nonzero(affinity))
    return rated + (max(len(affinity) - rated, 1) + 1) / 2


def top_list(panel: Panel, scores: np.ndarray, k: int) -> pd.DataFrame:
    """The `k` products with the highest scores: `place`, `title` and `rank`, by product number.

    Tied products have the same `rank`, and the older one is listed first.
    """
    ranks = rank(scores)
    best = np.argsort(ranks, kind="stable")[:k]
    columns = {"place": np.arange(len(best)) + 1, "title": panel.titles(best), "rank": ranks[best]}
    return pd.DataFrame(columns, index=best)


def leaders(panel: Panel, k: int = 5) -> pd.DataFrame:
    """Fig. 2: the top `k` of the last two slots, with their `affinity`."""
    panel.require(2, "Comparing two top lists")
    lists = []
    for slot in range(panel.n_slots - 2, panel.n_slots):
        affinity = panel.affinity(slot)
        best = top_list(panel, affinity, k)
        lists.append(best.assign(affinity=affinity[best.index], slot=str(panel.date(slot))))
    return pd.concat(lists, ignore_index=True)[["slot", "place", "title", "rank", "affinity"]]


def _average_places(sizes: np.ndarray) -> np.ndarray:
    return np.cumsum(sizes) - (sizes - 1) / 2
