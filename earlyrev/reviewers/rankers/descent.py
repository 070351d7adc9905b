"""The training loop of MERM and Blade-Chest: epochs of SGD, stopped on held-out products."""

from abc import abstractmethod
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from earlyrev.reviewers.rankers.base import Ranker, Training

HELD_OUT = 0.15


class Descent(Ranker):
    """Find the best number of epochs on held-out training products, then train on all of them.

    Attributes:
        curve: The `loss` a pair and the share of pairs in the `correct` order, for each `epoch`
            and `part` (training or held out) of the first run.
        epochs: The number of epochs chosen.
    """

    rate: float
    max_epochs: int
    patience: ClassVar[int]

    @abstractmethod
    def start(self, train: Training, players: np.ndarray, rng: np.random.Generator) -> None:
        """Set the starting parameters: random for these `players` of the pairs, zero for others."""

    @abstractmethod
    def epoch(self, train: Training, products: np.ndarray, rate: float) -> tuple[float, float]:
        """Visit these products' pairs in order. Return the summed loss and the pairs in order."""

    def fit(self, train: Training) -> Self:
        rng = np.random.default_rng(train.seed)
        pairs = np.diff(train.pairs.offsets)
        products = rng.permutation(np.flatnonzero(pairs))
        held_out, kept = np.split(products, [int(np.ceil(HELD_OUT * len(products)))])

        self.start(train, _players(train, kept), rng)
        rows, best, self.epochs = [], -1.0, 1
        for epoch in range(1, self.max_epochs + 1):
            parts = ("training", rng.permutation(kept), self.rate), ("held out", held_out, 0.0)
            for part, visited, rate in parts:
                loss, correct = np.divide(
                    self.epoch(train, visited, rate), max(pairs[visited].sum(), 1)
                )
                rows.append({"epoch": epoch, "part": part, "loss": loss, "correct": correct})
            if correct > best:
                best, self.epochs = correct, epoch
            elif epoch - self.epochs >= self.patience:
                break
        self.curve = pd.DataFrame(rows)

        self.start(train, _players(train, products), rng)
        for _ in range(self.epochs):
            self.epoch(train, rng.permutation(products), self.rate)
        return self


def _players(train: Training, products: np.ndarray) -> np.ndarray:
    return np.unique(train.pairs.player[np.isin(train.log["product"], products)])
