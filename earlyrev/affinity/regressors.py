"""The right-hand side of Eq. 2: lagged ranks or affinities, and lagged features."""

from dataclasses import dataclass

import numpy as np

from earlyrev.affinity.features import average_ratings, evolution_distance
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import affinity_rank, idle_rank
from earlyrev.affinity.settings import RankSettings

Term = tuple[str, int]  # a series, and how many slots before the target it is read


@dataclass(frozen=True)
class Regressors:
    """Which series the ARX model predicts ("rank" or "affinity"), and from what."""

    target: str
    settings: RankSettings

    def outcome(self, panel: Panel, slot: int) -> np.ndarray:
        """:math:`y_t`, for each product rated by the end of `slot`."""
        return affinity_rank(panel, slot) if self.target == "rank" else panel.affinity(slot)

    def idle(self, panel: Panel, slot: int) -> float:
        """The outcome that goes with no new rating in `slot`."""
        return idle_rank(panel, slot) if self.target == "rank" else 0

    def columns(self, panel: Panel, slot: int) -> dict[Term, np.ndarray]:
        """Every regressor for the target `slot`, for each product rated before it began."""
        settings, known = self.settings, panel.known(slot)
        columns = self._history(panel, slot, known) if "history" in settings.features else {}
        for lag in range(1, settings.h + 1):
            if "distance" in settings.features:
                distances = panel.as_of(slot - lag, evolution_distance, settings.radius)
                columns["distance", lag] = _complete(distances, known)
            if "rating" in settings.features:
                ratings = _complete(panel.as_of(slot - lag, average_ratings), known)
                for delta, column in enumerate(ratings.T):
                    columns[f"rating {delta}", lag] = column
        return columns

    def _history(self, panel: Panel, slot: int, known: int) -> dict[Term, np.ndarray]:
        columns, column = {}, np.empty(known)
        for lag in range(1, self.settings.g + 1):
            # Going back in time, a product not yet rated keeps the value of its first slot.
            column = column.copy()
            if self.settings.padding == "zero":
                column[:] = self.idle(panel, slot - lag)
            values = self.outcome(panel, slot - lag)
            column[: len(values)] = values
            columns[self.target, lag] = column
        return columns


def _complete(values: np.ndarray, known: int) -> np.ndarray:
    """Give the feature's mean to products that had no rating yet."""
    if len(values) == known and not np.isnan(values).any():
        return values.astype(np.float64)
    mean = np.nanmean(values, dtype=np.float64)
    filled = np.full((known, *values.shape[1:]), mean)
    filled[: len(values)] = np.where(np.isnan(values), mean, values)
    return filled
