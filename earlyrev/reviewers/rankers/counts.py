"""Section 6.3.1: rankers that count, and two controls."""

import zlib
from typing import Self

import numpy as np

from earlyrev.reviewers.rankers.base import Launch, OneNumber, Ranker, Training, ranker
from earlyrev.reviewers.stages import EARLY


@ranker("nr")
class NR(OneNumber):
    """The number of reviews."""

    def strengths(self, train: Training) -> np.ndarray:
        return train.log.count("user")


@ranker("ner")
class NER(OneNumber):
    """The number of early reviews."""

    def strengths(self, train: Training) -> np.ndarray:
        return train.log.where(train.log["stage"] == EARLY).count("user")


@ranker("per")
class PER(OneNumber):
    """Eq. 6: NER / NR. A user with no reviews gets the average."""

    def strengths(self, train: Training) -> np.ndarray:
        per = train.log.mean("user", train.log["stage"] == EARLY)
        return np.nan_to_num(per, nan=np.nanmean(per))


@ranker("sper")
class SPER(OneNumber):
    r"""Eq. 7: PER shrunk towards its average, as if by :math:`\rho` more reviews (the mean NR)."""

    def strengths(self, train: Training) -> np.ndarray:
        nr, per = NR().strengths(train), PER().strengths(train)
        rho, per_avg = nr[nr > 0].mean(), per[nr > 0].mean()
        return nr / (nr + rho) * per + rho / (nr + rho) * per_avg


@ranker("seen")
class Seen(OneNumber):
    """A control: 1 for a user with any training review. It must score close to Random."""

    def strengths(self, train: Training) -> np.ndarray:
        return train.log.count("user") > 0


@ranker("random")
class Random(Ranker):
    """A control: a new seeded shuffle for each product."""

    def fit(self, train: Training) -> Self:
        self.seed = train.seed
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        product = zlib.crc32(f"{launch.title}/{launch.category}/{launch.day}".encode())
        return np.random.default_rng([self.seed, product]).random(len(users))
