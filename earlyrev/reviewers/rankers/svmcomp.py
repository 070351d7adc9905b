"""SVMComp (Liu, Song and Lin 2011), on LIBLINEAR as in the paper."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from earlyrev.reviewers.rankers.base import OneNumber, Training


@dataclass
class SVMComp(OneNumber):
    """A linear SVM with no intercept, whose features are +1 for one player and -1 for the other.

    The paper enters each pair twice, mirrored. Both copies have the same loss, so entering one
    at twice the `cost` gives the same weights.
    """

    cost: float = 0.01
    grid: ClassVar = {"cost": (0.001, 0.01, 0.1, 1.0)}

    def strengths(self, train: Training) -> np.ndarray:
        from sklearn.svm import LinearSVC

        players = np.column_stack(train.pairs.users())
        n = len(players)
        won = np.where(np.arange(n) % 2, 1.0, -1.0)  # LIBLINEAR wants to see both classes
        games = csr_array(
            (
                np.outer(won, [1, -1]).ravel(),
                players.ravel(),
                np.arange(0, 2 * n + 1, 2, dtype=np.int32),
            ),
            shape=(n, len(train.log.users)),
        )
        svm = LinearSVC(C=2 * self.cost, fit_intercept=False, dual=False)
        return svm.fit(games, won).coef_[0]
