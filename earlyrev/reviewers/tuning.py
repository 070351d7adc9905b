"""Choosing a ranker's settings from its training data alone."""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
import pandas as pd

from earlyrev.models import fresh
from earlyrev.reviewers.protocol import METRICS, CrossValidation, score_fold
from earlyrev.reviewers.rankers.base import Launch, Ranker, Training, fitted, user_scores


@dataclass
class Tuned(Ranker):
    """Try every setting in the ranker's `grid` on a fifth of the training products.

    The best by the mean of the five metrics is then fitted on all of them.

    Attributes:
        tried: Each setting with its `score`.
        best: The fitted ranker.
    """

    ranker: Ranker

    def fit(self, train: Training) -> Self:
        grid = self.ranker.grid
        settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        inner, held_out = next(CrossValidation(train).splits())
        scores = [
            score_fold(self._with(setting), inner, held_out)[list(METRICS)].mean().mean()
            for setting in settings
        ]
        self.tried = pd.DataFrame(settings).assign(score=scores)
        self.best = fitted(self._with(settings[np.argmax(scores)]), train)
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        return user_scores(self.best, launch, users)

    def _with(self, setting: dict[str, float]) -> Ranker:
        ranker = fresh(self.ranker)
        vars(ranker).update(setting)
        return ranker
