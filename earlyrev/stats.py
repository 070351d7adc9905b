"""Estimates with intervals, from resampling products or blocks of time slots."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

DRAWS = 1000
MAX_CLUSTERS = 2000
MIN_CLUSTERS = 5
QUIET_LAGS = 5  # a series' memory ends where this many autocorrelations in a row could be chance
PIECE = 1 << 16  # rows


@dataclass(frozen=True)
class Estimate:
    """A value, its standard error (NaN if unknown) and that error's degrees of freedom."""

    value: float
    error: float
    freedom: float = np.inf

    def interval(self, alpha: float = 0.05) -> tuple[float, float]:
        """Student's two-sided interval with coverage ``1 - alpha``."""
        half = float(stdtrit(self.freedom, 1 - alpha / 2)) * self.error
        return self.value - half, self.value + half

    @property
    def p_value(self) -> float:
        """Two-sided, against zero."""
        if self.error == 0:
            return float(self.value == 0)
        return float(2 * stdtr(self.freedom, -abs(self.value) / self.error))

    def row(self, name: str = "value") -> dict[str, float]:
        """The columns `value`, `low` and `high` of a tidy table, or such as `gain`, `gain_low`."""
        prefix = "" if name == "value" else f"{name}_"
        low, high = self.interval()
        return {name: self.value, f"{prefix}low": low, f"{prefix}high": high}

    def share_row(self) -> dict[str, float]:
        """As `row`, for a quantity that lies between 0 and 1."""
        return {name: np.clip(value, 0, 1) for name, value in self.row().items()}


def resample(
    sums: ArrayLike, statistic: Callable[..., np.ndarray], *, block: int = 1, seed: int = 0
) -> Estimate:
    """Bootstrap a statistic that is a function of column totals.

    `sums` has one row for each cluster (a product, or a time slot). `statistic` takes one total
    for each column and must work on arrays of them. With `block` above 1, runs of that many
    consecutive rows are drawn, wrapping at the end. Fewer than five clusters or blocks give no
    standard error.
    """
    rows = np.asarray(sums, dtype=np.float64)
    rows = rows[rows.any(axis=1)] if block == 1 else rows
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(*rows.sum(axis=0)))
        units = min(len(rows) // block, MAX_CLUSTERS)
        if units < MIN_CLUSTERS:
            return Estimate(value, np.nan)
        rng = np.random.default_rng(seed)
        if block > 1:
            runs = np.sum([np.roll(rows, -shift, axis=0) for shift in range(block)], axis=0)
            rows = runs * len(rows) / (units * block)
        elif len(rows) > MAX_CLUSTERS:
            # Random groups of independent clusters are independent clusters too.
            group = rng.permutation(len(rows)) % MAX_CLUSTERS
            rows = np.column_stack([np.bincount(group, column) for column in rows.T])
        picks = rng.integers(len(rows), size=(DRAWS, units))
        draws = statistic(*(column[picks].sum(axis=1) for column in rows.T))
    draws = draws[np.isfinite(draws)]
    if len(draws) < 0.95 * DRAWS:
        return Estimate(value, np.nan)
    return Estimate(value, float(draws.std() * np.sqrt(units / (units - 1))), units - 1)


def mean(values: ArrayLike, weights: ArrayLike = 1.0, *, block: int = 1, seed: int = 0) -> Estimate:
    """The weighted mean of one value for each cluster. Missing values are left out."""
    value = np.asarray(values, dtype=np.float64)
    known = ~np.isnan(value)
    weight = np.broadcast_to(np.asarray(weights, dtype=np.float64), value.shape)[known]
    return resample(
        np.column_stack([value[known] * weight, weight]), np.divide, block=block, seed=seed
    )


def block_length(series: ArrayLike) -> int:
    """How many slots the bootstrap keeps together, from the series' own autocorrelation.

    It is the rule of Politis and White for the circular bootstrap, and at least the cube root of
    the number of slots. It is less only where that would leave too few blocks for an interval.
    """
    values = np.asarray(series, dtype=np.float64)
    values = values[~np.isnan(values)]
    n, length = len(values), int(np.cbrt(len(values)) + 1e-9)
    if n >= 2 * MIN_CLUSTERS and np.ptp(values):
        centred = values - values.mean()
        correlation = np.correlate(centred, centred, "full")[n:] / (centred @ centred)
        faint = np.abs(correlation) < 2 * np.sqrt(np.log10(n) / n)
        longest = int(np.sqrt(n)) + QUIET_LAGS
        memory = next((m for m in range(longest) if faint[m : m + QUIET_LAGS].all()), longest)
        lags = np.arange(1, min(2 * memory, longest) + 1)
        tapered = np.minimum(1, 2 - 2 * lags / max(len(lags), 1)) * correlation[: len(lags)]
        bias, variance = 2 * lags @ tapered, 1 + 2 * tapered.sum()
        if bias > 0 and variance > 0:
            length = max(length, int(np.ceil(np.cbrt(1.5 * n * (bias / variance) ** 2))))
    return max(min(length, n // MIN_CLUSTERS), 1)


def mean_over_time(values: ArrayLike, weights: ArrayLike = 1.0, *, seed: int = 0) -> Estimate:
    """The mean of one value a slot. Runs of slots are resampled, as a hit lasts for several."""
    return mean(values, weights, block=block_length(values), seed=seed)


def slope(
    x: np.ndarray, y: np.ndarray, *, cluster: np.ndarray, within: np.ndarray, seed: int = 0
) -> Estimate:
    """The least-squares slope of `y` on `x`, comparing only rows that share a `within` code.

    For an `x` of zeros and ones this is a difference of means. Clusters are resampled whole.
    """
    size = np.bincount(within).clip(min=1)
    x_means, y_means = (np.bincount(within, values) / size for values in (x, y))
    sums = np.zeros((cluster.max(initial=-1) + 1, 2))
    # A piece at a time, since whole columns of doubles would be a large log's peak of memory.
    for rows in (slice(start, start + PIECE) for start in range(0, len(x), PIECE)):
        dx, dy = x[rows] - x_means[within[rows]], y[rows] - y_means[within[rows]]
        for column, products in enumerate((dx * dy, dx * dx)):
            np.add.at(sums[:, column], cluster[rows], products)
    return resample(sums, np.divide, seed=seed)
