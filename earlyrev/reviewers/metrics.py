"""Section 6.2: three ways to judge a ranking. Ties count by their expectation, never by order."""

import numpy as np

from earlyrev.compiling import compiled
from earlyrev.top import in_top


def overlap(shortlist: np.ndarray, days: np.ndarray, k: int) -> float:
    r"""Eq. 3: :math:`OR@k = |\mathcal L^{(k)} \cap \mathcal G^{(k)}| / k`.

    `shortlist` is `in_top` for the product's reviewers, and `days` is when they reviewed.
    """
    return float(shortlist @ in_top(-days, k)) / k


def hit(shortlist: np.ndarray, early: np.ndarray, all_early: int | None = None) -> float:
    """Eq. 4: the `early` reviewers on the shortlist, over all that the product really had."""
    return float(shortlist @ early / max(early.sum() if all_early is None else all_early, 1))


@compiled()
def correct_pairs(scores: np.ndarray, days: np.ndarray) -> tuple[float, int]:
    """Eq. 5's numerator and denominator, for reviewers sorted by day. A tied score counts half.

    A Fenwick tree over the scores' ranks counts the earlier reviewers who scored higher, so the
    n squared pairs are never listed.
    """
    n = len(scores)
    rank = np.searchsorted(np.sort(-scores), -scores)
    tree, same_rank = np.zeros(n + 1, np.int64), np.zeros(n, np.int64)
    correct, pairs, earlier = 0.0, 0, 0
    for row in range(n):
        while days[earlier] < days[row]:
            same_rank[rank[earlier]] += 1
            node = rank[earlier] + 1
            while node <= n:
                tree[node] += 1
                node += node & -node
            earlier += 1
        node = rank[row]
        while node > 0:
            correct += tree[node]
            node -= node & -node
        correct += same_rank[rank[row]] / 2
        pairs += earlier
    return correct, pairs
