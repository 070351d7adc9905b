"""Bradley and Terry (1952), fitted by Newton's method."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from earlyrev.compiling import compiled
from earlyrev.errors import EarlyrevError
from earlyrev.reviewers.rankers.base import OneNumber, Training, ranker

TOLERANCE = 1e-5
MAX_STEPS = 200  # a real log needs about twenty


@ranker("bt")
@dataclass
class BradleyTerry(OneNumber):
    r""":math:`P(u \succ u') = \gamma_u / (\gamma_u + \gamma_{u'})`.

    A gamma prior, worth `prior` games, keeps a user who never lost from an infinite strength.
    """

    prior: float = 1.0
    grid: ClassVar = {"prior": (0.1, 1.0, 10.0, 100.0)}

    def strengths(self, train: Training) -> np.ndarray:
        pairs = train.pairs
        return log_strengths(*pairs.games(), pairs.players, self.prior)[pairs.number]


def log_strengths(
    winners: np.ndarray, losers: np.ndarray, players: int, prior: float
) -> np.ndarray:
    r""":math:`\log\gamma` at the posterior's mode, where the mean of :math:`\gamma` is 1.

    Hunter's MM iteration has the same optimum, but all but stalls where upsets are rare, as when
    users come to a site one after another.
    """
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import LinearOperator, cg

    theta, step, weights = np.zeros(players), np.zeros(players), np.empty(len(winners))
    for _ in range(MAX_STEPS):
        gradient, curvature = _derivatives(theta, winners, losers, prior, weights)
        if gradient @ step > 0 and np.abs(step).max() > 0.1:  # the last step went too far
            step /= 2
            theta -= step
            continue
        hessian = LinearOperator(
            (players, players),
            lambda v, diagonal=curvature: diagonal * v - _across(v, winners, losers, weights),
            dtype=float,
        )
        step = cg(hessian, -gradient, rtol=0.03, M=diags_array(1 / curvature))[0]
        theta += step
        if np.abs(step).max() < TOLERANCE:
            return theta
    raise EarlyrevError("Bradley-Terry's strengths did not settle. Leave bt out of `models`.")


@compiled(error_model="numpy")
def _derivatives(
    theta: np.ndarray, winners: np.ndarray, losers: np.ndarray, prior: float, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The loss's gradient and its Hessian's diagonal. `weights` gets each game's p (1 - p)."""
    gradient, curvature = prior * np.expm1(theta), prior * np.exp(theta)
    for game in range(len(winners)):
        winner, loser = winners[game], losers[game]
        upset = 1 / (1 + np.exp(theta[winner] - theta[loser]))
        weights[game] = weight = upset * (1 - upset)
        gradient[winner] -= upset
        gradient[loser] += upset
        curvature[winner] += weight
        curvature[loser] += weight
    return gradient, curvature


@compiled()
def _across(
    v: np.ndarray, winners: np.ndarray, losers: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """For each player, the weighted sum of `v` over their opponents."""
    total = np.zeros(len(v))
    for game in range(len(winners)):
        total[winners[game]] += weights[game] * v[losers[game]]
        total[losers[game]] += weights[game] * v[winners[game]]
    return total
