"""Normalised discounted cumulative gain, as Section 4 defines it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from earlyrev.compiling import compiled
from earlyrev.top import contenders, highest

KS = (5, 10, 15, 20, 25)
METRICS = tuple(f"NDCG@{k}" for k in KS)


def ndcg(true_ranks: ArrayLike, scores: ArrayLike, ks: Sequence[int] = KS) -> np.ndarray:
    r""":math:`\frac1Z \sum_{i=1}^k rel_i / \log_2(i + 1)` for each of `ks`.

    Products are listed by falling score. A product's relevance is one over its true rank, and Z is
    the sum for the true order. Tied scores get the mean over all their orders. A matrix of
    `scores`, one list to a row, gives a row for each.
    """
    relevance, score = 1 / np.asarray(true_ranks, dtype=np.float64), np.asarray(scores, np.float64)
    depth = min(max(ks), len(relevance))
    discount = 1 / np.log2(np.arange(depth) + 2)
    ideal = np.cumsum(highest(relevance, depth) * discount)
    if score.ndim == 1:  # which spares sorting a whole catalogue
        head = contenders(score, depth)
        relevance, score = relevance[head], score[head]
    lists = np.atleast_2d(score)
    listed = _listed(relevance, lists, np.argsort(-lists, axis=1), depth)
    found = (np.cumsum(listed * discount, axis=1) / ideal)[:, np.minimum(ks, depth) - 1]
    return found if score.ndim > 1 else found[0]


@compiled()
def _listed(relevance: np.ndarray, lists: np.ndarray, orders: np.ndarray, depth: int) -> np.ndarray:
    """The mean relevance in each of the first places of each list."""
    listed = np.empty((len(lists), depth))
    for row in range(len(lists)):
        scores, order, start = lists[row], orders[row], 0
        while start < depth:
            end, total = start + 1, relevance[order[start]]
            while end < len(order) and scores[order[end]] == scores[order[start]]:
                total += relevance[order[end]]
                end += 1
            listed[row, start:end] = total / (end - start)
            start = end
    return listed
