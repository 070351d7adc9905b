"""Our own experiments on Bai et al.: the spam score's worth, and why and where MERM loses."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np
import pandas as pd

from earlyrev import stats
from earlyrev.errors import NotEnoughData
from earlyrev.logs import Effects, ReviewLog, simulate
from earlyrev.reviewers import ReviewerSettings, cleaning, spam
from earlyrev.reviewers.embeddings import Titles
from earlyrev.reviewers.protocol import CrossValidation
from earlyrev.reviewers.rankers.base import Launch, OneNumber, Ranker, Training, fitted
from earlyrev.reviewers.rankers.merm import MERM
from earlyrev.reviewers.stages import LAGGARD, position
from earlyrev.reviewers.study import ReviewerStudy


def spam_against_labels(study: ReviewerStudy) -> pd.DataFrame:
    """Each spam score's AUC for users most of whose reviews the site filtered (`label` -1).

    The users are those to whom cleaning applies the score. The interval is DeLong's.
    """
    if "label" not in study.log:
        raise NotEnoughData("The log has no filter labels.")
    log = cleaning.drop_inactive(cleaning.drop_duplicates(study.log), study.settings.min_reviews)
    scores = spam.spam_scores(log)
    filtered = (log.mean("user", log["label"] == -1) > 0.5)[scores.index]
    removed = (study.cleaned.count("user") == 0)[scores.index]
    rows = []
    for name, score in scores.items():
        # For each user, the share of the other group that scores lower.
        below = score.rank() - score.groupby(filtered).rank()
        caught, cleared = below[filtered] / (~filtered).sum(), below[~filtered] / filtered.sum()
        error = np.sqrt(caught.var() / len(caught) + cleared.var() / len(cleared))
        rows.append({"score": name, **stats.Estimate(caught.mean(), error).row()})
    return pd.DataFrame(rows).assign(
        users=len(scores), filtered=filtered.mean(), filtered_if_removed=filtered[removed].mean()
    )


class Era(OneNumber):
    """A probe: users rank by the mean date of their training reviews, oldest first."""

    def strengths(self, train: Training) -> np.ndarray:
        day = train.log.mean("user", train.log["day"])
        return -np.nan_to_num(day, nan=np.nanmean(day))


@dataclass
class Probe(Ranker):
    """A ranker trained `blind` to products, or with sampled `negatives` as the last to come."""

    ranker: Ranker
    blind: bool = False
    negatives: bool = False

    def fit(self, train: Training) -> Self:
        if self.blind:
            train = replace(train, titles=Titles(None))
        if self.negatives:
            absent = [
                pd.DataFrame({"user": np.delete(c.candidates, c.reviewers), "product": c.product})
                for c in CrossValidation(train).contests.values()
            ]
            never = pd.concat(absent).assign(day=train.log.window[1] + 1, stage=LAGGARD)
            rows = pd.concat([train.log.reviews[list(never)], never]).astype(np.int32)
            rows = rows.sort_values(["product", "day", "user"], ignore_index=True)
            train = replace(train, log=replace(train.log, reviews=rows))
        self.fitted = fitted(self.ranker, train)
        return self

    def score(self, launch: Launch, users: np.ndarray) -> np.ndarray:
        return self.fitted.score(launch, users)


def merm_diagnosis(study: ReviewerStudy) -> pd.DataFrame:
    """Table 4's NER, Bradley-Terry and MERM, then untuned MERMs with one change at a time."""
    quiet = MERM(start_length=0.001)
    probes = {
        "MERM as published": MERM(),
        "from zero": quiet,
        "from zero, no titles": Probe(quiet, blind=True),
        "from zero, with negatives": Probe(quiet, negatives=True),
        "user's era alone": Era(),
    }
    usual = study.scores.query("method in ['ner', 'bt', 'merm']")
    found = study.varied(tune=False).compare(probes).table()
    return pd.concat([usual, found])[["method", "metric", "value", "low", "high"]]


def taste(log: ReviewLog) -> float:
    """How much more alike a user's places in two queues are within a category than across two.

    It is a difference of two correlations, and NaN if the log has one category.
    """
    place = position(log)
    place = place - log.mean("product", place)[log["product"]]
    user, (category, names) = log["user"].astype(np.int64), log.categories()

    def pairs(group: np.ndarray) -> np.ndarray:
        codes = pd.factorize(group)[0]
        n = np.bincount(codes)
        return np.array([(np.bincount(codes, place) ** 2).sum() - place @ place, n @ (n - 1)])

    within = pairs(user * len(names) + category[log["product"]])
    across = pairs(user) - within
    return (within[0] / within[1] - across[0] / across[1]) / place.var() if across[1] else np.nan


@dataclass(frozen=True)
class MapSettings:
    """The simulated marketplaces of the map. Every other planted effect has its usual size."""

    reviews: int = 8000
    products: int = 300
    tastes: tuple[float, ...] = (0, 0.5, 1, 2)
    reviews_a_user: tuple[int, ...] = (4, 8, 16, 32)


@dataclass(frozen=True)
class MermMap:
    """Where does MERM win? Table 4, tuned, on marketplaces of growing taste and density."""

    settings: MapSettings = MapSettings()

    @property
    def log(self) -> ReviewLog:
        """The first marketplace."""
        return self._draw(self.settings.tastes[0], self.settings.reviews_a_user[0])

    def leads(self) -> pd.DataFrame:
        """MERM's `gain` over the best baseline, beside the taste and density as measured."""
        unfiltered = ReviewerSettings(1, 0, complete_only=False, min_evaluated=1, tune=True)
        tables = []
        for planted, each in product(self.settings.tastes, self.settings.reviews_a_user):
            study = ReviewerStudy(self._draw(planted, each), unfiltered)
            facts = {
                "taste": taste(study.evaluated.log),
                "ANRU": study.evaluation_set["ANRU"].item(),
            }
            tables.append(study.scores.query("method == 'merm'").assign(planted=planted, **facts))
        return pd.concat(tables).drop(columns=["method", "p"])

    def _draw(self, planted: float, each: int) -> ReviewLog:
        size, effects = self.settings, Effects(taste=planted, spam=0)
        return simulate(
            size.reviews,
            users=size.reviews // each,
            products=size.products,
            effects=effects,
            text=False,
        )
