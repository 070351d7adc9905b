"""Sections 6.1 and 6.3: five folds by product, with sampled negatives among the candidates."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from earlyrev import progress
from earlyrev.reviewers import metrics
from earlyrev.reviewers.embeddings import Titles
from earlyrev.reviewers.rankers.base import Launch, Ranker, Training, fitted, user_scores
from earlyrev.reviewers.stages import EARLY
from earlyrev.top import in_top

FOLDS = 5
NEGATIVES = 5
CUTOFFS = (5, 10)
METRICS = (*(f"OR@{k}" for k in CUTOFFS), *(f"Hit@{k}" for k in CUTOFFS), "RCCP")


class Contest(NamedTuple):
    """One test product. ``candidates[reviewers]`` reviewed it, on these `days`, in that order."""

    product: int
    launch: Launch
    candidates: np.ndarray
    reviewers: np.ndarray
    days: np.ndarray
    early: np.ndarray

    def judge(self, ranker: Ranker) -> tuple[float, ...]:
        """The ranker's five metrics on this product, then the number of pairs behind RCCP."""
        scores = user_scores(ranker, self.launch, self.candidates)
        shortlists = {k: in_top(scores, k)[self.reviewers] for k in CUTOFFS}
        correct, pairs = metrics.correct_pairs(scores[self.reviewers], self.days)
        return (
            *(metrics.overlap(shortlists[k], self.days, k) for k in CUTOFFS),
            *(metrics.hit(shortlists[k], self.early) for k in CUTOFFS),
            correct / pairs if pairs else np.nan,
            pairs,
        )


def contests(data: Training) -> dict[int, Contest]:
    """Each product's reviewers, and five times as many who reviewed only others of its category.

    Negatives come from `history`, so they may have no training review at all, just as a reviewer
    may not. Drawn from the training products alone, they would be told apart by that.
    """
    log, history = data.log, data.history
    category, names = log.categories()
    drawable = history if data.eligible is None else history.where(data.eligible[history["user"]])
    pairs = np.unique(category[drawable["product"]] * len(log.users) + drawable["user"])
    bounds = np.searchsorted(pairs, np.arange(1, len(names)) * len(log.users))
    pools = np.split(pairs % len(log.users), bounds)
    rows, first_rows = log.offsets(), history.offsets()
    user, day, early = log["user"], log["day"], log["stage"] == EARLY
    launch_days = history["day"][first_rows[data.products]]
    described = log.reviewed_products()[["title", "category"]].to_numpy()

    rng, found = np.random.default_rng(data.seed), {}
    for product, text, launch_day in zip(data.products, described, launch_days, strict=True):
        own, pool = slice(*rows[product : product + 2]), pools[category[product]]
        n = len(user[own])
        drawn = rng.choice(pool, min((NEGATIVES + 1) * n, len(pool)), replace=False)
        negatives = drawn[~np.isin(drawn, user[own], kind="sort")][: NEGATIVES * n]
        candidates = np.sort(np.append(user[own], negatives))
        found[product] = Contest(
            product,
            Launch(text[0], text[1], int(launch_day)),
            candidates,
            np.searchsorted(candidates, user[own]),
            np.array(day[own]),
            early[own],
        )
    return found


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """The paper's protocol on one evaluation set.

    With `unseen_titles`, doc2vec is trained without the test products' titles.
    """

    data: Training
    unseen_titles: bool = False

    @cached_property
    def contests(self) -> dict[int, Contest]:
        """The candidates of every product, the same for every method."""
        return contests(self.data)

    def splits(self, share: float = 1.0) -> Iterator[tuple[Training, list[Contest]]]:
        """Each fold's training data, cut to a `share` of its products, and its test products."""
        order = np.random.default_rng(self.data.seed).permutation(self.data.products)
        for fold in range(FOLDS):
            test = np.sort(order[fold::FOLDS])
            rest = order[~np.isin(order, test)]
            train = self.data.without(np.append(test, rest[int(np.ceil(share * len(rest))) :]))
            if self.unseen_titles:
                train = replace(train, titles=Titles(train.history.reviewed_products(), train.seed))
            yield train, [self.contests[product] for product in test]

    def run(self, rankers: Mapping[str, Ranker], share: float = 1.0) -> pd.DataFrame:
        """One row for each `method` and test `product`, with its metrics and `pairs`."""
        jobs = [
            (name, partial(score_fold, train=train, test=test), ranker)
            for train, test in self.splits(share)
            for name, ranker in rankers.items()
        ]
        return side_by_side(jobs, "Folds and methods")


def side_by_side(
    jobs: Sequence[tuple[str, Callable[[Ranker], pd.DataFrame], Ranker]], label: str
) -> pd.DataFrame:
    """Run each (method, judge, ranker) on a pool of threads, and join the judges' tables."""
    # One BLAS thread for each, so that no sum depends on the number of cores.
    with threadpool_limits(1):
        pool, wait = ThreadPoolExecutor(min(os.cpu_count() or 1, FOLDS)), False
        try:
            running = [(method, pool.submit(judge, ranker)) for method, judge, ranker in jobs]
            tables = [job.result().assign(method=m) for m, job in progress.track(running, label)]
        except Exception:
            wait = True  # Only an interrupt leaves the running fits behind.
            raise
        finally:
            pool.shutdown(wait, cancel_futures=True)
    return pd.concat(tables, ignore_index=True)


def score_fold(ranker: Ranker, train: Training, test: list[Contest]) -> pd.DataFrame:
    """Fit a fresh copy of `ranker` and judge it on every test product."""
    model = fitted(ranker, train)
    table = pd.DataFrame([contest.judge(model) for contest in test], columns=[*METRICS, "pairs"])
    return table.assign(product=[contest.product for contest in test])
