"""Scout, our own ranker: which user, of all users, will be among a product's first reviewers?"""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from earlyrev.ours.invitations.examples import Examples, past_launches
from earlyrev.ours.invitations.signals import EXTRAS, NAMES, Past
from earlyrev.reviewers.rankers.base import Launch, Ranker, Training, ranker
from earlyrev.top import contenders

SIGNALS = {
    "timing": tuple(
        name for name in NAMES if name[-1].isdigit() or name.startswith(("since", "days"))
    ),
    "earliness": tuple(name for name in NAMES if "early" in name or "fresh" in name),
    "category": tuple(name for name in NAMES if "category" in name),
    "title": tuple(name for name in NAMES if "title" in name),
}
"""The groups of signals that can be left out. A user's total of reviews always stays."""

COUNTS = len(NAMES) - len(EXTRAS)
LIFTS = (("80", 2), ("320", 2), ("inf", 1), ("inf", 8))  # a half-life, and a prior's weight
KNOWN = -len(LIFTS) - 1  # the term that says whether the user has a past at all
PRIOR = {"reviews 80": 0.5, "reviews inf": 0.25, "category 320": 0.25}
"""The weights on log counts that stand where a log has too few launches to learn from."""
MIN_LAUNCHES_FOR_TREES = 50
SHORTLIST = 3000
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
}


@ranker("scout")
@dataclass
class Scout(Ranker):
    r"""A choice model: :math:`P(u \mid p) \propto e^{S(p, u)}`, fitted to past launches.

    :math:`S` is linear in the logarithms of a user's signals. Boosted `trees` then correct it, for
    the best 3,000 candidates, who stay ahead of the rest. `without` names groups of `SIGNALS`.
    """

    trees: int = 40
    penalty: float = 50.0
    without: tuple[str, ...] = ()
    needs_order: ClassVar = False

    def fit(self, train: Training) -> Self:
        from scipy.optimize import minimize

        self.past = train.once(Past)
        examples = past_launches(self.past, train.seed)
        self.used = ~np.isin(NAMES, [name for group in self.without for name in SIGNALS[group]])
        signals = examples.signals * self.used
        terms = _terms(signals)
        self.weights, self.booster = np.zeros(terms.shape[1], np.float32), None
        self.weights[[NAMES.index(name) for name in PRIOR]] = list(PRIOR.values())
        if not len(examples.sizes):
            return self
        start, spread = terms @ self.weights, terms.std(axis=0) + np.float32(0.05)
        spread[KNOWN] /= 10  # all but unpenalised, or newcomers would bend the other weights
        standard = (terms - terms.mean(axis=0)) / spread

        def loss(step: np.ndarray) -> tuple[float, np.ndarray]:
            chance, gradient, _ = _choices(examples, start + standard @ step.astype(np.float32))
            return (
                self.penalty / 2 * step @ step - examples.credit @ np.log(chance + 1e-300),
                self.penalty * step + gradient.astype(np.float32) @ standard,
            )

        step = minimize(loss, 0.0 * spread, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x
        self.weights += step / spread
        if self.trees and len(examples.sizes) >= MIN_LAUNCHES_FOR_TREES:
            import lightgbm

            linear = terms @ self.weights
            objective = {"objective": lambda more, _: _choices(examples, linear + more)[1:]}
            rows = lightgbm.Dataset(_inputs(signals, terms, linear), examples.credit)
            self.booster = lightgbm.train(TREES | objective | {"seed": 1}, rows, self.trees)
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        signals = self.past.signals(launch, users) * self.used
        terms = _terms(signals)
        # Summed row by row, so that users with the same past tie exactly.
        scores = np.einsum("ij,j->i", terms, self.weights).astype(np.float64)
        if self.booster is None:
            return scores
        best = contenders(scores, SHORTLIST)
        inputs = _inputs(signals[best], terms[best], scores[best].astype(np.float32))
        correction = np.asarray(self.booster.predict(inputs, num_threads=1))
        scores[best] += correction
        scores[~best] += correction.min()
        return scores


def _terms(signals: np.ndarray) -> np.ndarray:
    """Two logarithms of each count, the user's ages, and how the user favours the category."""
    column = dict(zip(NAMES, signals.T, strict=True))
    counts, share = signals[:, :COUNTS], column["category share"]
    lifts = [
        np.log(
            (column[f"category {life}"] + prior * share + 1e-3)
            / ((column[f"reviews {life}"] + prior) * (share + 1e-3))
        )
        * (share > 0)
        for life, prior in LIFTS
    ]
    ages = np.log1p([column["since last"], column["since first"]])
    others = [*ages, np.sqrt(column["best title"]), column["reviews inf"] > 0, *lifts]
    return np.hstack([np.log(counts + 0.03), np.log1p(counts), np.transpose(others)])


def _inputs(signals: np.ndarray, terms: np.ndarray, linear: np.ndarray) -> np.ndarray:
    return np.column_stack([signals, terms[:, -len(LIFTS) :], linear])


def _choices(examples: Examples, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each user's chance within the launch, and the loss's first and second derivatives."""
    sizes, scores = examples.sizes, scores + examples.offset
    starts = sizes.cumsum() - sizes
    odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
    chance = odds / np.add.reduceat(odds, starts).repeat(sizes)
    expected = chance * np.add.reduceat(examples.credit, starts).repeat(sizes)
    return chance, expected - examples.credit, expected * (1 - chance)
