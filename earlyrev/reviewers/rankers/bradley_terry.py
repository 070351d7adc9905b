"""Bradley and Terry (1952), fitted by Hunter's (2004) MM iteration."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numba import njit

from earlyrev.reviewers.rankers.base import OneNumber, Training


@dataclass
class BradleyTerry(OneNumber):
    r""":math:`P(u \succ u') = \gamma_u / (\gamma_u + \gamma_{u'})`.

    A gamma prior, worth `prior` games, keeps a user who never lost from an infinite strength.
    """

    prior: float = 1.0
    grid: ClassVar = {"prior": (0.1, 1.0, 10.0, 100.0)}

    def strengths(self, train: Training) -> np.ndarray:
        return log_strengths(*train.pairs.users(), len(train.log.users), self.prior)


@njit(cache=True, nogil=True, error_model="numpy")
def log_strengths(
    winners: np.ndarray, losers: np.ndarray, players: int, prior: float, tolerance: float = 1e-6
) -> np.ndarray:
    r""":math:`\log\gamma` at the posterior's mode, where the mean of :math:`\gamma` is 1."""
    wins, gamma = np.full(players, prior), np.ones(players)
    for winner in winners:
        wins[winner] += 1
    change = np.inf
    while change > tolerance:
        exposure = np.full(players, prior)
        for game in range(len(winners)):
            share = 1 / (gamma[winners[game]] + gamma[losers[game]])
            exposure[winners[game]] += share
            exposure[losers[game]] += share
        updated = wins / exposure
        updated /= updated.mean()
        change, gamma = np.abs(updated / gamma - 1).max(), updated
    return np.log(gamma)
