"""Blade-Chest (Chen and Joachims 2016), in its distance form with a bias."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from earlyrev.compiling import compiled
from earlyrev.reviewers.pairs import Pairs
from earlyrev.reviewers.rankers.base import Launch, Training, ranker
from earlyrev.reviewers.rankers.descent import Descent

MAX_OPPONENTS = 500


@ranker("bc")
@dataclass
class BladeChest(Descent):
    r""":math:`P(i \succ j) = \sigma(M_{ij})`, where
    :math:`M_{ij} = |b_j - c_i|^2 - |b_i - c_j|^2 + \gamma_i - \gamma_j`.

    Each pair's loss adds `penalty` times :math:`|b - c|^2` for both players. A candidate's score
    is the mean chance of beating the others, or an even spread of 500 where there are more.
    """

    dimensions: int = 200
    rate: float = 0.01
    penalty: float = 0.1
    max_epochs: int = 12
    patience: ClassVar = 2
    reads_product: ClassVar = False
    grid: ClassVar = {"rate": (0.002, 0.01), "penalty": (0.01, 0.1, 1.0)}

    def start(self, train: Training, players: np.ndarray, rng: np.random.Generator) -> None:
        n, self.number = train.pairs.players, train.pairs.number
        self.blade, self.chest = np.zeros((2, n, self.dimensions), np.float32)
        self.bias = np.zeros(n)
        for side in (self.blade, self.chest):
            drawn = rng.random((len(players), self.dimensions), np.float32) - 0.5
            side[players] = drawn / math.sqrt(self.dimensions)

    def epoch(self, train: Training, products: np.ndarray, rate: float) -> tuple[float, float]:
        return sgd_epoch(
            self.blade, self.chest, self.bias, products, train.pairs, self.penalty, rate
        )

    def matchups(self, users: np.ndarray, opponents: np.ndarray) -> np.ndarray:
        """The matrix :math:`M` between two lists of players, with its squares multiplied out."""
        (b, c), (b_j, c_j) = ((self.blade[who], self.chest[who]) for who in (users, opponents))
        own = (c * c - b * b).sum(axis=1) + self.bias[users]
        theirs = (c_j * c_j - b_j * b_j).sum(axis=1) + self.bias[opponents]
        return (own[:, None] - theirs).astype(np.float32) + 2 * (b @ c_j.T - c @ b_j.T)

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        opponents = self.number[np.sort(users)[:: -(-len(users) // MAX_OPPONENTS)]]
        players, place = np.unique(self.number[users], return_inverse=True)
        blocks = np.array_split(players, -(-len(players) // 2000))
        # The logistic function is (1 + tanh(M / 2)) / 2, and meeting oneself adds 0 to the tanh.
        edge = [np.tanh(self.matchups(block, opponents) / 2).sum(axis=1) for block in blocks]
        return 0.5 + np.concatenate(edge)[place] / (2 * max(len(opponents) - 1, 1))


@compiled(fastmath=True)
def sgd_epoch(
    blade: np.ndarray,
    chest: np.ndarray,
    bias: np.ndarray,
    products: np.ndarray,
    pairs: Pairs,
    penalty: float,
    rate: float,
) -> tuple[float, float]:
    """One gradient step for each pair, a product at a time so that its vectors stay in cache."""
    loss, correct = 0.0, 0.0
    shrink = np.float32(2 * rate * penalty)
    for product in products:
        for pair in range(pairs.offsets[product], pairs.offsets[product + 1]):
            i, j = pairs.player[pairs.winner[pair]], pairs.player[pairs.loser[pair]]
            b_i, c_i, b_j, c_j = blade[i], chest[i], blade[j], chest[j]
            distance = np.float32(0)
            for d in range(len(b_i)):
                defence, attack = b_j[d] - c_i[d], b_i[d] - c_j[d]
                distance += defence * defence - attack * attack
            matchup = distance + bias[i] - bias[j]
            upset = 1 / (1 + math.exp(min(matchup, 30.0)))
            loss -= math.log(max(1 - upset, 1e-12))
            correct += (matchup > 0) + 0.5 * (matchup == 0)
            if rate == 0:
                continue
            bias[i] += rate * upset
            bias[j] -= rate * upset
            step = np.float32(2 * rate * upset)
            for d in range(len(b_i)):
                bi, ci, bj, cj = b_i[d], c_i[d], b_j[d], c_j[d]
                defence, attack = step * (bj - ci), step * (bi - cj)
                gap_i, gap_j = shrink * (bi - ci), shrink * (bj - cj)
                b_i[d], c_i[d] = bi - attack - gap_i, ci - defence + gap_i
                b_j[d], c_j[d] = bj + defence - gap_j, cj + attack + gap_j
    return loss, correct
