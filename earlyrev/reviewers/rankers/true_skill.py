"""TrueSkill (Herbrich, Minka and Graepel 2006), one player against one.

Microsoft allows the TrueSkill system to be used in non-commercial projects only.
"""

import math
from statistics import NormalDist

import numpy as np

from earlyrev.compiling import compiled
from earlyrev.reviewers.lifetimes import lifetimes
from earlyrev.reviewers.rankers.base import OneNumber, Training, ranker

# The defaults of the `trueskill` package.
MU, SIGMA, BETA, TAU = 25.0, 25 / 3, 25 / 6, 25 / 300
DRAW_MARGIN = NormalDist().inv_cdf((1 + 0.1) / 2) * math.sqrt(2) * BETA


@ranker("ts")
class TrueSkill(OneNumber):
    r"""One pass over the pairs, products in launch order. Users rank by :math:`\mu - 3\sigma`."""

    def strengths(self, train: Training) -> np.ndarray:
        launch = lifetimes(train.log)["first"].to_numpy()
        games = np.diff(train.pairs.offsets)[train.products]
        order = np.argsort(launch.repeat(games), kind="stable")
        winners, losers = (side[order] for side in train.pairs.games())
        mu, sigma = play(winners, losers, train.pairs.players)
        return (mu - 3 * sigma)[train.pairs.number]


@compiled()
def play(winners: np.ndarray, losers: np.ndarray, players: int) -> tuple[np.ndarray, np.ndarray]:
    r"""Each player's :math:`\mu` and :math:`\sigma` after the games, taken in order."""
    mu, variance = np.full(players, MU), np.full(players, SIGMA**2)
    for game in range(len(winners)):
        winner, loser = winners[game], losers[game]
        var_winner, var_loser = variance[winner] + TAU**2, variance[loser] + TAU**2
        per_c = 1 / math.sqrt(2 * BETA**2 + var_winner + var_loser)
        t = (mu[winner] - mu[loser] - DRAW_MARGIN) * per_c
        # The normal density over its distribution function: how surprising the win was.
        v = math.sqrt(2 / math.pi) * math.exp(-t * t / 2) / math.erfc(-t * math.sqrt(0.5))
        w = v * (v + t)
        mu[winner] += var_winner * per_c * v
        mu[loser] -= var_loser * per_c * v
        variance[winner] = var_winner * (1 - var_winner * per_c**2 * w)
        variance[loser] = var_loser * (1 - var_loser * per_c**2 * w)
    return mu, np.sqrt(variance)
