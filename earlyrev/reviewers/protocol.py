"""Sections 6.1 and 6.3: five folds by product, with sampled negatives among the candidates."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from earlyrev.logs.launches import launches
from earlyrev.parallel import side_by_side
from earlyrev.reviewers import metrics
from earlyrev.reviewers.embeddings import Titles
from earlyrev.reviewers.rankers.base import Launch, Ranker, Training, fitted, user_scores
from earlyrev.reviewers.stages import EARLY
from earlyrev.top import in_top

FOLDS = 5
NEGATIVES = 5
CUTOFFS = (5, 10)
TOP_K = (*(f"OR@{k}" for k in CUTOFFS), *(f"Hit@{k}" for k in CUTOFFS))
METRICS = (*TOP_K, "RCCP")


class Contest(NamedTuple):
    """One test product. ``candidates[reviewers]`` reviewed it, on these `days`, in that order.

    It had `all_early` early reviewers, of whom the evaluation filter left those marked `early`.
    """

    product: int
    launch: Launch
    candidates: np.ndarray
    reviewers: np.ndarray
    days: np.ndarray
    early: np.ndarray
    all_early: int

    def judge(self, ranker: Ranker) -> tuple[float, ...]:
        """The ranker's five metrics on this product, then the number of pairs behind RCCP."""
        scores = user_scores(ranker, self.launch, self.candidates)
        shortlists = {k: in_top(scores, k)[self.reviewers] for k in CUTOFFS}
        if (for_pairs := getattr(ranker, "for_pairs", None)) is not None:
            scores = user_scores(for_pairs, self.launch, self.candidates)
        correct, pairs = metrics.correct_pairs(scores[self.reviewers], self.days)
        return (
            *(metrics.overlap(shortlists[k], self.days, k) for k in CUTOFFS),
            *(metrics.hit(shortlists[k], self.early, self.all_early) for k in CUTOFFS),
            correct / pairs if pairs else np.nan,
            pairs,
        )


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """The paper's protocol on one evaluation set.

    Attributes:
        all_early: Each product's early reviewers before the evaluation filter.
        negatives: Whether they are drawn evenly by "user", or by "review", which favours the busy.
        unseen_titles: Whether doc2vec is trained without the test products' titles.
        depth: 1 for the folds within a training fold.
    """

    data: Training
    all_early: np.ndarray | None = None
    negatives: str = "user"
    unseen_titles: bool = False
    depth: int = 0

    @cached_property
    def contests(self) -> dict[int, Contest]:
        """Each product's reviewers, and five times as many who reviewed others of its category.

        Negatives come from `history`, so they may have no training review, just as a reviewer may
        not. Drawn from the training products alone, they would be told apart by that.
        """
        data, log, history = self.data, self.data.log, self.data.history
        category, names = log.categories()
        eligible = data.eligible
        drawable = history if eligible is None else history.where(eligible[history["user"]])
        keys = category[drawable["product"]] * len(log.users) + drawable["user"]
        keys, reviews = np.unique(keys, return_counts=True)
        bounds = np.searchsorted(keys, np.arange(1, len(names)) * len(log.users))
        pools = np.split(keys % len(log.users), bounds)
        chances = [
            n / n.sum() if self.negatives == "review" else None for n in np.split(reviews, bounds)
        ]
        rows, user, day, early = log.offsets(), log["user"], log["day"], log["stage"] == EARLY
        all_early = log.where(early).count("product") if self.all_early is None else self.all_early
        launch_days = history["day"][history.offsets()[data.products]]
        described = launches(log.reviewed_products(), launch_days)

        rng, found = np.random.default_rng(data.seed), {}
        for product, launch in zip(data.products, described, strict=True):
            own, kind = slice(*rows[product : product + 2]), category[product]
            n, pool = len(user[own]), pools[kind]
            drawn = rng.choice(pool, min((NEGATIVES + 1) * n, len(pool)), False, chances[kind])
            negatives = drawn[~np.isin(drawn, user[own], kind="sort")][: NEGATIVES * n]
            candidates = np.sort(np.append(user[own], negatives))
            found[product] = Contest(
                product,
                launch,
                candidates,
                np.searchsorted(candidates, user[own]),
                np.array(day[own]),
                early[own],
                all_early[product],
            )
        return found

    def splits(self, share: float = 1.0) -> Iterator[tuple[Training, list[Contest]]]:
        """Each fold's training data, cut to a `share` of its products, and its test products.

        A product's fold is drawn for the whole catalogue, so it is the same under every setting.
        """
        lots = np.random.default_rng(self.data.seed).permutation(len(self.data.log.products))
        order = self.data.products[np.argsort(lots[self.data.products])]
        folds = lots[order] // FOLDS**self.depth % FOLDS
        for fold in range(FOLDS):
            test, rest = np.sort(order[folds == fold]), order[folds != fold]
            train = self.data.without(np.append(test, rest[int(np.ceil(share * len(rest))) :]))
            if self.unseen_titles:
                train = replace(train, titles=Titles(train.history.reviewed_products(), train.seed))
            yield train, [self.contests[product] for product in test]

    def run(self, by_fold: list[Mapping[str, Ranker]], share: float = 1.0) -> pd.DataFrame:
        """One row for each `method` and test `product`, given each fold's rankers."""
        jobs = (
            partial(score_fold, ranker, train, test, name)
            for (train, test), rankers in zip(self.splits(share), by_fold, strict=True)
            for name, ranker in rankers.items()
            if test
        )
        scores = side_by_side(jobs, "Folds and methods", sum(map(len, by_fold)))
        return pd.concat(scores, ignore_index=True)


def score_fold(
    ranker: Ranker, train: Training, test: list[Contest], name: str = ""
) -> pd.DataFrame:
    """Fit a fresh copy of `ranker` and judge it on every test product."""
    model = fitted(ranker, train)
    table = pd.DataFrame([contest.judge(model) for contest in test], columns=[*METRICS, "pairs"])
    return table.assign(product=[contest.product for contest in test], method=name)
