"""Choosing a ranker's settings from its training data alone."""

from dataclasses import dataclass, field, replace
from itertools import product
from typing import Self

import numpy as np

from earlyrev.models import fresh
from earlyrev.reviewers.protocol import TOP_K, Contest, CrossValidation, score_fold
from earlyrev.reviewers.rankers.base import Launch, Ranker, Training, fitted, user_scores


def held_out(folds: CrossValidation) -> tuple[Training, list[Contest]]:
    """About a fifth of the folds' products to judge on, and the rest to train on."""
    return next(split for split in replace(folds, depth=1).splits() if split[1])


@dataclass
class Tuned(Ranker):
    """Try every setting in the ranker's `grid` on a fifth of the training products, then fit all.

    It is tuned twice over: `best` for the four top-k metrics, and `for_pairs` for RCCP.
    `chosen` holds those two settings, where the search has been made beforehand.
    """

    ranker: Ranker
    chosen: tuple[dict, ...] = field(default=(), repr=False)

    def searched(self, train: Training, test: list[Contest]) -> Self:
        """The same, with the settings that do best on `test`."""
        grid = self.ranker.grid
        settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        tried = [score_fold(self._with(setting), train, test) for setting in settings]
        top = np.argmax([scores[list(TOP_K)].mean(axis=None) for scores in tried])
        ordered = np.argmax([(scores["RCCP"] * scores["pairs"]).sum() for scores in tried])
        return replace(self, chosen=(settings[top], settings[ordered]))

    def fit(self, train: Training) -> Self:
        lists, pairs = self.chosen or self.searched(*held_out(CrossValidation(train))).chosen
        self.best = fitted(self._with(lists), train)
        self.for_pairs = None if pairs == lists else fitted(self._with(pairs), train)
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        return user_scores(self.best, launch, users)

    def _with(self, setting: dict[str, float]) -> Ranker:
        ranker = fresh(self.ranker)
        vars(ranker).update(setting)
        return ranker
