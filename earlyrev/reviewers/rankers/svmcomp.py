"""SVMComp (Liu, Song and Lin 2011)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from earlyrev.compiling import compiled
from earlyrev.reviewers.rankers.base import OneNumber, Training, ranker


@ranker("svmcomp")
@dataclass
class SVMComp(OneNumber):
    r"""A linear SVM with no intercept, whose features are +1 for one player and -1 for the other.

    The paper gives LIBLINEAR each pair twice, mirrored. That minimises
    :math:`\frac12 |w|^2 + 2C \sum [1 - w_u + w_{u'}]_+^2`, which we do on the pairs themselves.
    """

    cost: float = 0.01
    grid: ClassVar = {"cost": (0.001, 0.01, 0.1, 1.0)}

    def strengths(self, train: Training) -> np.ndarray:
        from scipy.optimize import minimize

        winners, losers = train.pairs.games()
        games = sum(np.bincount(side, minlength=train.pairs.players) for side in (winners, losers))
        # Scaling by the curvature evens out busy and quiet users, and saves most of the steps.
        scale = 1 / np.sqrt(1 + 4 * self.cost * games)

        def objective(scaled: np.ndarray) -> tuple[float, np.ndarray]:
            w = scale * scaled
            loss, gradient = _squared_hinge(w, winners, losers)
            return w @ w / 2 + 2 * self.cost * loss, scale * (w + 2 * self.cost * gradient)

        stop = {"ftol": 1e-11, "gtol": 1e-5}
        best = minimize(objective, 0 * scale, jac=True, method="L-BFGS-B", options=stop).x
        return (scale * best)[train.pairs.number]


@compiled()
def _squared_hinge(
    w: np.ndarray, winners: np.ndarray, losers: np.ndarray
) -> tuple[float, np.ndarray]:
    loss, gradient = 0.0, np.zeros_like(w)
    for game in range(len(winners)):
        shortfall = max(1 - w[winners[game]] + w[losers[game]], 0.0)
        loss += shortfall * shortfall
        gradient[winners[game]] -= 2 * shortfall
        gradient[losers[game]] += 2 * shortfall
    return loss, gradient
