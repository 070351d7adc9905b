"""Dynamic time warping within a Sakoe-Chiba band (Section 2).

The distance is the root of the least sum of squared differences along a path that never matches
two slots more than `radius` apart. At radius 0 it is the Euclidean distance.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from earlyrev.compiling import compiled

LANES = 64


def distance(a: ArrayLike, b: ArrayLike, radius: int) -> float:
    """The distance between two curves of equal length."""
    return float(from_first(np.array([a, b], dtype=np.float64), radius)[0])


def from_first(curves: np.ndarray, radius: int) -> np.ndarray:
    """The distance from the first row of `curves` to each later row."""
    curves = np.require(curves, np.float64, ["C", "W"])
    return _distances(curves[0], curves[1:], radius)


def all_pairs(curves: np.ndarray, radius: int) -> np.ndarray:
    """The distance of every pair of rows, in the order of :func:`numpy.triu_indices`."""
    return np.concatenate([from_first(curves[row:], radius) for row in range(len(curves))])


def alignment(a: ArrayLike, b: ArrayLike, radius: int) -> pd.DataFrame:
    """Every cell (`i`, `j`) of the band, with its two values, its `cost` and whether `on_path`."""
    from dtaidistance import dtw

    first, second = np.array([a, b], dtype=np.float64)
    # Its window counts the diagonal too, and its pruning can return a wrong infinity.
    path = set(dtw.warping_path(first, second, window=radius + 1, use_pruning=False))
    slots = np.arange(len(first))
    i, j = np.nonzero(abs(slots[:, None] - slots) <= radius)
    return pd.DataFrame({"i": i, "j": j, "a": first[i], "b": second[j]}).assign(
        cost=(first[i] - second[j]) ** 2, on_path=[cell in path for cell in zip(i, j, strict=True)]
    )


@compiled()
def _distances(first: np.ndarray, others: np.ndarray, radius: int) -> np.ndarray:
    """The recurrence for many curves in step, so that one instruction serves several of them."""
    n, distances = len(first), np.empty(len(others))
    curves, above, row = np.zeros((n, LANES)), np.empty((n + 2, LANES)), np.empty((n + 2, LANES))
    for start in range(0, len(others), LANES):
        lanes = min(LANES, len(others) - start)
        for lane in range(lanes):
            for j in range(n):
                curves[j, lane] = others[start + lane, j]
        above[0], above[1 : radius + 2] = 0.0, np.inf
        for i in range(n):
            low, high, value = max(i - radius, 0), min(i + radius + 1, n), first[i]
            row[low], row[high + 1] = np.inf, np.inf
            for j in range(low, high):
                curve, diagonal, up, left, cell = (
                    curves[j],
                    above[j],
                    above[j + 1],
                    row[j],
                    row[j + 1],
                )
                for lane in range(LANES):
                    gap = value - curve[lane]
                    cell[lane] = gap * gap + min(diagonal[lane], up[lane], left[lane])
            above, row = row, above
        distances[start : start + lanes] = np.sqrt(above[n, :lanes])
    return distances
