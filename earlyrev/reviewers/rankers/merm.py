"""Section 5.2: the margin-based embedding ranking model."""

from dataclasses import dataclass
from importlib import import_module
from typing import ClassVar, Self

import numpy as np

from earlyrev.compiling import compiled
from earlyrev.reviewers.pairs import Pairs
from earlyrev.reviewers.rankers.base import Launch, Training, ranker
from earlyrev.reviewers.rankers.descent import Descent


@ranker("merm")
@dataclass
class MERM(Descent):
    r"""Eq. 1: :math:`S(p, u) = v_p^\top v_u`, with :math:`v_p` frozen from labelled doc2vec.

    Algorithm 1 learns :math:`v_u` by SGD on Eq. 2, starting from uniform draws scaled to
    `start_length` (1 in the paper). `dimensions` is :math:`2L`. Users' rows in `v_u` are `number`.
    """

    dimensions: int = 200
    margin: float = 0.1
    rate: float = 0.001
    start_length: float = 1.0
    max_epochs: int = 60
    patience: ClassVar = 5
    grid: ClassVar = {"rate": (0.0001, 0.001, 0.01), "start_length": (0.001, 0.1, 1.0)}

    def __post_init__(self) -> None:
        import_module("gensim.models")  # now, since imports in threads garble the warning filters

    def fit(self, train: Training) -> Self:
        self.encode = train.titles.encoder(self.dimensions)
        self.number = train.pairs.number
        self._contested = np.flatnonzero(np.diff(train.pairs.offsets))
        described = train.log.products[["title", "category"]].iloc[self._contested]
        self.v_p = np.array([self.encode(*row) for row in described.to_numpy()], np.float32)
        self.v_p = self.v_p.reshape(-1, self.dimensions)
        return super().fit(train)

    def start(self, train: Training, players: np.ndarray, rng: np.random.Generator) -> None:
        drawn = rng.random((len(players), self.dimensions), np.float32) - 0.5
        self.v_u = np.zeros((train.pairs.players, self.dimensions), np.float32)
        self.v_u[players] = drawn * self.start_length / np.linalg.norm(drawn, axis=1, keepdims=True)

    def epoch(self, train: Training, products: np.ndarray, rate: float) -> tuple[float, float]:
        vector_rows = np.searchsorted(self._contested, products)
        return sgd_epoch(self.v_u, self.v_p, vector_rows, products, train.pairs, self.margin, rate)

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        return _scores(self.v_u, self.encode(launch.title, launch.category), self.number, users)


@compiled(fastmath=True)
def sgd_epoch(
    v_u: np.ndarray,
    v_p: np.ndarray,
    vector_rows: np.ndarray,
    products: np.ndarray,
    pairs: Pairs,
    margin: float,
    rate: float,
) -> tuple[float, float]:
    r"""Algorithm 1, lines 5 to 8, on Eq. 2: :math:`\sum [m + S(p, u') - S(p, u)]_+`.

    Every update of one product's pairs adds a multiple of the same :math:`v_p`, which moves a
    score by :math:`\lambda |v_p|^2`. So the reviewers are scored once, the pairs update those
    numbers, and each vector is written once: the result of pair-by-pair SGD at a fraction of its
    cost. Product ``products[i]`` has the vector ``v_p[vector_rows[i]]``.
    """
    loss, correct = 0.0, 0.0
    largest = np.append(pairs.rows[products + 1] - pairs.rows[products], 0).max()
    before, score = np.empty(largest), np.empty(largest)
    for visit, product in enumerate(products):
        vector, first = v_p[vector_rows[visit]], pairs.rows[product]
        users = pairs.player[first : pairs.rows[product + 1]]
        for i, user in enumerate(users):
            before[i] = score[i] = _dot(v_u[user], vector)
        length = _dot(vector, vector)
        for pair in range(pairs.offsets[product], pairs.offsets[product + 1]):
            winner = np.uint32(pairs.winner[pair] - first)
            loser = np.uint32(pairs.loser[pair] - first)
            lead = score[winner] - score[loser]
            loss += max(margin - lead, 0.0)
            correct += (lead > 0) + 0.5 * (lead == 0)
            step = rate * length * (lead < margin)
            score[winner] += step
            score[loser] -= step
        for i, user in enumerate(users):
            if score[i] != before[i]:
                multiple = np.float32((score[i] - before[i]) / length)
                for d in range(len(vector)):
                    v_u[user, d] += multiple * vector[d]
    return loss, correct


@compiled(fastmath=True)
def _scores(v_u: np.ndarray, v_p: np.ndarray, number: np.ndarray, users: np.ndarray) -> np.ndarray:
    scores = np.zeros(len(users))
    for at, user in enumerate(users):
        if number[user] < len(v_u) - 1:  # the last vector is zero
            scores[at] = _dot(v_u[number[user]], v_p)
    return scores


@compiled(fastmath=True)
def _dot(a: np.ndarray, b: np.ndarray) -> np.float32:
    total = np.float32(0)
    for d in range(len(a)):
        total += a[d] * b[d]
    return total
