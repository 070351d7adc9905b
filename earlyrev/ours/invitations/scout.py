"""Scout, our own ranker: which user, of all users, will be among a product's first reviewers?"""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from earlyrev.ours.invitations.examples import Examples, past_launches
from earlyrev.ours.invitations.signals import EXTRAS, NAMES, Past
from earlyrev.parallel import Once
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
SPARE = 4  # a category's leaders are kept this many shortlists deep
ROUNDING = 1e-3  # far more than a score in single precision can be off by
BLOCK = 4096  # users whose signals stay in the processor's cache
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

        self.past, self._once = train.once(Past), Once()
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
            rows = lightgbm.Dataset(_inputs(signals, linear), examples.credit)
            self.booster = lightgbm.train(TREES | objective | {"seed": 1}, rows, self.trees)
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        signals = self.past.signals(launch, users)
        scores = self._linear(signals)
        if self.booster is None:
            return scores
        best = contenders(scores, SHORTLIST)
        inputs = _inputs(signals[best] * self.used, scores[best].astype(np.float32))
        correction = np.asarray(self.booster.predict(inputs, num_threads=1))
        scores[best] += correction
        scores[~best] += correction.min()
        return scores

    def shortlist(self, launch: Launch, k: int) -> np.ndarray | None:
        """Those who reviewed a like title, and the best of the rest, whose scores ignore it."""
        depth, untitled = max(k, SHORTLIST), launch._replace(title="")
        if len(self.past.known) <= depth:
            return None
        leaders, scores = self._once(
            (untitled, depth), lambda: self._leaders(untitled, SPARE * depth)
        )
        chosen = self.past.reviewers(self.past.catalogue.likeness(launch) > 0)
        rest = scores[~chosen[leaders]]
        if len(rest) < depth or rest[depth - 1] < scores[-1] + ROUNDING:
            return None
        chosen[leaders[scores >= rest[depth - 1]]] = True
        return np.flatnonzero(chosen)

    def _leaders(self, launch: Launch, depth: int) -> tuple[np.ndarray, np.ndarray]:
        """The best users for a product with no title, in order, and their linear scores."""
        past, known = self.past, self.past.known
        products = past.catalogue.in_category(launch.category)[past.catalogue.kind]
        inside = past.reviewers(products > 0)[known]
        # Outside a category, its share moves all scores alike. So one order serves every category.
        blank, share = Launch("", "", launch.day), float(past.share(launch) > 0)
        outside = self._once(
            (blank, share, "outside"), lambda: self._in_blocks(blank, known, share)
        )
        users = np.append(known[inside], known[~inside][contenders(outside[~inside], depth)])
        scores = self._in_blocks(launch, users, past.share(launch))
        best = np.argsort(-scores)[:depth]
        return users[best], scores[best]

    def _in_blocks(self, launch: Launch, users: np.ndarray, share: float) -> np.ndarray:
        scores = []
        for block in np.array_split(users, len(users) // (16 * BLOCK) + 1):
            signals = self.past.signals(launch, block)
            signals[:, NAMES.index("category share")] = share
            scores.append(self._linear(signals))
        return np.concatenate(scores)

    def _linear(self, signals: np.ndarray) -> np.ndarray:
        blocks = np.array_split(signals, len(signals) // BLOCK + 1)
        # Summed row by row, so that users with the same past tie exactly.
        sums = [np.einsum("ij,j->i", _terms(block * self.used), self.weights) for block in blocks]
        return np.concatenate(sums, dtype=np.float64)


def _terms(signals: np.ndarray) -> np.ndarray:
    """Two logarithms of each count, the user's ages, and how the user favours the category."""
    column, counts = dict(zip(NAMES, signals.T, strict=True)), signals[:, :COUNTS]
    ages = np.log1p([column["since last"], column["since first"]])
    others = [*ages, np.sqrt(column["best title"]), column["reviews inf"] > 0, *_lifts(signals)]
    return np.hstack([np.log(counts + 0.03), np.log1p(counts), np.transpose(others)])


def _lifts(signals: np.ndarray) -> list[np.ndarray]:
    column = dict(zip(NAMES, signals.T, strict=True))
    share = column["category share"]
    return [
        np.log(
            (column[f"category {life}"] + prior * share + 1e-3)
            / ((column[f"reviews {life}"] + prior) * (share + 1e-3))
        )
        * (share > 0)
        for life, prior in LIFTS
    ]


def _inputs(signals: np.ndarray, linear: np.ndarray) -> np.ndarray:
    return np.column_stack([signals, *_lifts(signals), linear])


def _choices(examples: Examples, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each user's chance within the launch, and the loss's first and second derivatives."""
    sizes, scores = examples.sizes, scores + examples.offset
    starts = sizes.cumsum() - sizes
    odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
    chance = odds / np.add.reduceat(odds, starts).repeat(sizes)
    expected = chance * np.add.reduceat(examples.credit, starts).repeat(sizes)
    return chance, expected - examples.credit, expected * (1 - chance)
