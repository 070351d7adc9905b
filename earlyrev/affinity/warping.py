"""Dynamic time warping within a Sakoe-Chiba band (Section 2), by dtaidistance.

The distance is the root of the least sum of squared differences along a path that never matches
two slots more than `radius` apart. At radius 0 it is the Euclidean distance.
"""

from typing import Any

import numpy as np
import pandas as pd
from dtaidistance import dtw
from numpy.typing import ArrayLike


def distance(a: ArrayLike, b: ArrayLike, radius: int) -> float:
    """The distance between two curves of equal length."""
    return float(from_first(np.array([a, b], dtype=np.float64), radius)[0])


def from_first(curves: np.ndarray, radius: int) -> np.ndarray:
    """The distance from the first row of `curves` to each later row."""
    return _distances(curves, radius, block=((0, 1), (1, len(curves))))


def all_pairs(curves: np.ndarray, radius: int) -> np.ndarray:
    """The distance of every pair of rows, in the order of :func:`numpy.triu_indices`."""
    return _distances(curves, radius, block=None)


def alignment(a: ArrayLike, b: ArrayLike, radius: int) -> pd.DataFrame:
    """Every cell (`i`, `j`) of the band, with its two values, its `cost` and whether `on_path`."""
    first, second = np.array([a, b], dtype=np.float64)
    path = set(dtw.warping_path(first, second, **_band(radius)))
    slots = np.arange(len(first))
    i, j = np.nonzero(abs(slots[:, None] - slots) <= radius)
    return pd.DataFrame({"i": i, "j": j, "a": first[i], "b": second[j]}).assign(
        cost=(first[i] - second[j]) ** 2, on_path=[cell in path for cell in zip(i, j, strict=True)]
    )


def _distances(curves: np.ndarray, radius: int, block: tuple | None) -> np.ndarray:
    matrix = np.require(curves, np.float64, ["C", "W"])
    return np.asarray(
        dtw.distance_matrix(matrix, block=block, compact=True, use_c=True, **_band(radius))
    )


def _band(radius: int) -> dict[str, Any]:
    # dtaidistance's window counts the diagonal too, and its pruning can return a wrong infinity.
    return {"window": radius + 1, "use_pruning": False}
