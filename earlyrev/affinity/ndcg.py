"""Normalised discounted cumulative gain, as Section 4 defines it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from earlyrev.top import contenders

KS = (5, 10, 15, 20, 25)
METRICS = tuple(f"NDCG@{k}" for k in KS)


def ndcg(true_ranks: ArrayLike, scores: ArrayLike, ks: Sequence[int] = KS) -> np.ndarray:
    r""":math:`\frac1Z \sum_{i=1}^k rel_i / \log_2(i + 1)` for each of `ks`.

    Products are listed by falling score. A product's relevance is one over its true rank, and Z is
    the sum for the true order. Tied scores get the mean over all their orders.
    """
    relevance, score = 1 / np.asarray(true_ranks, dtype=np.float64), np.asarray(scores, np.float64)
    depth = min(max(ks), len(score))
    leading = contenders(score, depth)
    _, tie, sizes = np.unique(-score[leading], return_inverse=True, return_counts=True)
    listed = np.repeat(np.bincount(tie, relevance[leading]) / sizes, sizes)[:depth]
    ideal = -np.sort(-relevance)[:depth]
    discount = 1 / np.log2(np.arange(depth) + 2)
    return (np.cumsum(listed * discount) / np.cumsum(ideal * discount))[np.minimum(ks, depth) - 1]
