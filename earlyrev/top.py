"""The top k of a list of scores. No order of rows may decide a tie."""

import heapq

import numpy as np
from numpy.typing import ArrayLike

from earlyrev.compiling import compiled


def in_top(scores: ArrayLike, k: int) -> np.ndarray:
    """The chance that each score is among the `k` highest of its row, if ties are drawn by lot."""
    values = np.array(scores, np.float64)
    return _chances(values.reshape(-1, values.shape[-1]), k).reshape(values.shape)


def contenders(scores: np.ndarray, k: int) -> np.ndarray:
    """Which scores are among the `k` highest, or tie with one that is."""
    return scores >= (
        highest(scores.astype(np.float64, copy=False), k)[-1] if len(scores) > k else -np.inf
    )


@compiled()
def highest(scores: np.ndarray, k: int) -> np.ndarray:
    """The `k` highest scores, the best first. Partitioning is slow where most of them tie."""
    heap = list(scores[:k])
    heapq.heapify(heap)
    for score in scores[k:]:
        if score > heap[0]:
            heapq.heapreplace(heap, score)
    return np.sort(np.array(heap))[::-1]


@compiled()
def _chances(rows: np.ndarray, k: int) -> np.ndarray:
    chances = np.ones(rows.shape)
    if rows.shape[1] > k:
        for at, scores in enumerate(rows):
            cut = highest(scores, k)[-1]
            above, tied = scores > cut, scores == cut
            chances[at] = above + tied * ((k - above.sum()) / tied.sum())
    return chances
