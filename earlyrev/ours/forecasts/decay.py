"""Exponentially weighted counts, and our baseline that forecasts with one."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from earlyrev.affinity.forecasters import forecaster
from earlyrev.affinity.ndcg import ndcg
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import rank
from earlyrev.affinity.settings import RankSettings
from earlyrev.compiling import compiled

HALF_LIVES = np.array([1, 3, 7, 21, 63, 189, 567])
"""In ticks. A tick is a day where slots are weeks."""
DAY, WEEK, WEEKS = 0, 2, 3  # the places of one, seven and 21 ticks
KEPT_EVERY = 16  # slots
MEMORY = 52
"""Our forecasters learn from this many of the latest slots."""


def tick_days(panel: Panel) -> int:
    """A seventh of a slot, in whole days."""
    return max(round(panel.slot_days / 7), 1)


def day_weights(panel: Panel) -> np.ndarray:
    """What a rating of each day (a row) still counts for, at each half-life (a column)."""
    days_ago = np.arange(panel.n_slots * panel.slot_days)[::-1]
    return 0.5 ** (days_ago[:, None] / (HALF_LIVES * tick_days(panel)))


def decayed_counts(panel: Panel) -> np.ndarray:
    """Each product's weighted count (a row), at each half-life (a column)."""
    counts, weights = np.zeros((panel.n_products, len(HALF_LIVES))), day_weights(panel)
    # Most of the sum is carried over from a slot not long before, so a backtest stays cheap.
    kept = (panel.n_slots - 1) // KEPT_EVERY * KEPT_EVERY
    days = np.int32(kept * panel.slot_days)
    if kept:
        carried = panel.as_of(kept - 1, _counted)
        np.multiply(carried, weights[days - 1], out=counts[: len(carried)])
    rows = slice(panel["day"].searchsorted(days), None)
    return _add_weights(counts, panel["product"][rows], panel["day"][rows], weights)


def _counted(panel: Panel) -> np.ndarray:
    counts = np.zeros((panel.n_products, len(HALF_LIVES)))
    return _add_weights(counts, panel["product"], panel["day"], day_weights(panel))


def best_half_life(panel: Panel) -> int:
    """The place in `HALF_LIVES` with the best NDCG in the latest slots. With none, a week's."""
    slots = range(max(panel.n_slots - MEMORY, panel.first_target), panel.n_slots)
    earned = sum((panel.as_of(slot, _earned) for slot in slots), np.zeros(len(HALF_LIVES)))
    return int(np.lexsort((abs(np.arange(len(earned)) - WEEK), -earned.round(9)))[0])


def days_seen(panel: Panel, column: int) -> float:
    """The days' weights at one half-life, summed. An unfinished day counts in part."""
    return day_weights(panel)[panel.padding :, column].sum() - panel.missing


def weighted_count(panel: Panel, column: int) -> np.ndarray:
    """Ratings a slot, as a weighted mean of the daily counts at one of `HALF_LIVES`."""
    return decayed_counts(panel)[:, column] * panel.slot_days / days_seen(panel, column)


@forecaster("ewma")
@dataclass(frozen=True)
class WeightedCount:
    """An exponentially weighted count, at the half-life that did best in the latest slots."""

    gives_counts: ClassVar = True

    def __call__(self, past: Panel, settings: RankSettings | None = None) -> np.ndarray:
        return weighted_count(past, best_half_life(past))


def _earned(panel: Panel) -> np.ndarray:
    past = panel.before(panel.n_slots - 1)
    truth = rank(panel.affinity(past.n_slots)[: past.n_products])
    return np.array([ndcg(truth, counts).mean() for counts in decayed_counts(past).T])


@compiled()
def _add_weights(
    sums: np.ndarray, product: np.ndarray, day: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    for row in range(len(day)):
        for column in range(weights.shape[1]):
            sums[product[row], column] += weights[day[row], column]
    return sums
