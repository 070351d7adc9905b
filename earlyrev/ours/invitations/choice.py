"""Scout's choice model: a weighted sum of the signals' logarithms, and trees that correct it."""

from typing import Any

import numpy as np

from earlyrev.ours.invitations.examples import Examples
from earlyrev.ours.invitations.signals import NAMES

PRIOR = {
    "reviews 80": 0.5,
    "reviews inf": 0.25,
    "category 320": 0.25,
    "labels 320": 0.1,
    "title 320": 0.1,
    "walk 320": 0.25,
}
"""The weights on log counts that stand where a log has too few launches to learn from."""
MIN_LAUNCHES_FOR_TREES = 50
TREES: dict[str, Any] = {
    "learning_rate": 0.07,
    "num_leaves": 8,
    "lambda_l2": 10,
    "min_sum_hessian_in_leaf": 3,
    "feature_fraction": 0.5,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "feature_pre_filter": False,
    "verbose": -1,
    "seed": 1,
}


class Choice:
    """Fitted to `examples`, of whose signals it reads those that `used` marks."""

    def __init__(self, examples: Examples, used: np.ndarray, penalty: float, trees: int) -> None:
        from scipy.optimize import minimize

        self.used, self.booster = used, None
        prior = np.array([PRIOR.get(name, 0) for name in NAMES], np.float32)[used]
        self.weights = np.append(prior, 0 * prior)
        if not len(examples.sizes):
            return
        terms = self._terms(examples.signals)
        start, spread = terms @ self.weights, terms.std(axis=0) + np.float32(0.05)
        standard = (terms - terms.mean(axis=0)) / spread

        def loss(step: np.ndarray) -> tuple[float, np.ndarray]:
            chance, gradient, _ = _choices(examples, start + standard @ step.astype(np.float32))
            return (
                penalty / 2 * step @ step - examples.credit @ np.log(chance + 1e-300),
                penalty * step + gradient.astype(np.float32) @ standard,
            )

        step = minimize(loss, 0.0 * spread, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x
        self.weights += step / spread
        if trees and len(examples.sizes) >= MIN_LAUNCHES_FOR_TREES:
            import lightgbm

            linear = terms @ self.weights
            objective = {"objective": lambda more, _: _choices(examples, linear + more)[1:]}
            rows = lightgbm.Dataset(self._inputs(examples.signals, linear), examples.credit)
            self.booster = lightgbm.train(TREES | objective, rows, trees)

    def linear(self, signals: np.ndarray) -> np.ndarray:
        """Summed row by row, so that users with the same past tie exactly."""
        return np.einsum("ij,j->i", self._terms(signals), self.weights).astype(np.float64)

    def correction(self, signals: np.ndarray, linear: np.ndarray) -> np.ndarray:
        """What the trees add."""
        if self.booster is None:
            return 0 * linear
        return np.asarray(self.booster.predict(self._inputs(signals, linear), num_threads=1))

    def _terms(self, signals: np.ndarray) -> np.ndarray:
        """Two logarithms of each count: one tells none from few, and the other few from many."""
        counts = signals.compress(self.used, axis=1)
        return np.hstack([np.log(counts + np.float32(0.03)), np.log(counts + np.float32(1))])

    def _inputs(self, signals: np.ndarray, linear: np.ndarray) -> np.ndarray:
        return np.column_stack([signals[:, self.used], linear.astype(np.float32)])


def _choices(examples: Examples, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each user's chance within the launch, and the loss's first and second derivatives."""
    sizes, scores = examples.sizes, scores + examples.offset
    starts = sizes.cumsum() - sizes
    odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
    chance = odds / np.add.reduceat(odds, starts).repeat(sizes)
    expected = chance * np.add.reduceat(examples.credit, starts).repeat(sizes)
    return chance, expected - examples.credit, expected * (1 - chance)
