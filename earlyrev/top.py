"""The top k of a list of scores. No order of rows may decide a tie."""

import numpy as np
from numpy.typing import ArrayLike

from earlyrev.compiling import compiled


def in_top(scores: ArrayLike, k: int) -> np.ndarray:
    """The chance that each score is among the `k` highest of its row, if ties are drawn by lot."""
    values = np.array(scores, np.float64)
    return _chances(values.reshape(-1, values.shape[-1]), k).reshape(values.shape)


def contenders(scores: np.ndarray, k: int) -> np.ndarray:
    """Which scores are among the `k` highest, or tie with one that is."""
    return scores >= (np.partition(scores, -k)[-k] if len(scores) > k else -np.inf)


@compiled()
def _chances(rows: np.ndarray, k: int) -> np.ndarray:
    chances = np.ones(rows.shape)
    if rows.shape[1] > k:
        for at, scores in enumerate(rows):
            cut = np.partition(scores, len(scores) - k)[-k]
            above, tied = scores > cut, scores == cut
            chances[at] = above + tied * ((k - above.sum()) / tied.sum())
    return chances
