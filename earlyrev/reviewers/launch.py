"""The launch protocol (ours): cut the log at a date, and rank every known user for what follows.

The paper's folds train on the future and choose among a short list. A seller has neither.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from earlyrev import stats
from earlyrev.errors import NotEnoughData
from earlyrev.logs.duplicates import first_reviews
from earlyrev.logs.log import ReviewLog, to_date
from earlyrev.reviewers import metrics
from earlyrev.reviewers.comparison import Comparison
from earlyrev.reviewers.embeddings import Titles
from earlyrev.reviewers.lifetimes import lifetimes
from earlyrev.reviewers.protocol import side_by_side
from earlyrev.reviewers.rankers import BASELINES, Launch, Ranker, Training, make_rankers
from earlyrev.reviewers.signals import MIN_REVIEWS
from earlyrev.reviewers.stages import EARLY, label_stages

CUTOFFS = (20, 100)
METRICS = tuple(f"Recall@{k}" for k in CUTOFFS)
CUTS = np.linspace(0.6, 0.95, 8)
"""The log is cut where these shares of its reviews had been written."""
MIN_PRODUCTS = 15


def as_it_stands(log: ReviewLog, seed: int = 0) -> Training:
    """Train on a log up to its end: no lifetime test, and stages by the reviews so far.

    Stages are learnt from products with five reviews, or with two where few have five.
    """
    history = first_reviews(log)
    size = history.count("product")
    least = MIN_REVIEWS if np.count_nonzero(size >= MIN_REVIEWS) >= MIN_PRODUCTS else 2
    staged = label_stages(history.where((size >= least)[history["product"]]))
    return Training(staged, history, Titles(staged.reviewed_products(), seed), seed)


class Trial(NamedTuple):
    """A product launched after a cut. `early` holds its early reviewers' places among the known."""

    product: int
    launch: Launch
    early: np.ndarray
    unknown: int


class Cut(NamedTuple):
    """What was known on one day, and the products launched from then until the next cut."""

    day: int
    train: Training
    known: np.ndarray
    trials: list[Trial]

    def judge(self, ranker: Ranker) -> pd.DataFrame:
        """Fit a fresh copy of `ranker`, and give its recall on each product."""
        fitted, recalls = copy(ranker).fit(self.train), []
        alike: dict[Launch, list[Trial]] = {}
        for trial in self.trials:
            alike.setdefault(fitted.view(trial.launch), []).append(trial)
        for launch, trials in alike.items():
            scores = np.array(fitted.score(launch, self.known), np.float64)
            invited = [metrics.in_top(scores, k) for k in CUTOFFS]
            recalls += [
                (trial.product, *(top[trial.early].mean() for top in invited))
                for trial in trials
                if len(trial.early)
            ]
        return pd.DataFrame(recalls, columns=["product", *METRICS])


@dataclass(frozen=True)
class LaunchSettings:
    """A test product needs `min_reviews` reviews by the log's end. No `models` means all."""

    min_reviews: int = MIN_REVIEWS
    models: tuple[str, ...] = ()
    seed: int = 0


@dataclass(frozen=True, eq=False)
class LaunchStudy:
    """The launch protocol on one log."""

    log: ReviewLog
    settings: LaunchSettings = field(default_factory=LaunchSettings)

    @cached_property
    def cuts(self) -> list[Cut]:
        """The cuts after which some product had an early reviewer who was already known."""
        cuts = [cut for cut in self._cuts() if any(len(trial.early) for trial in cut.trials)]
        products = sum(len(trial.early) > 0 for cut in cuts for trial in cut.trials)
        if products < stats.MIN_CLUSTERS:
            raise NotEnoughData(
                f"Cutting the log left {products} later launches with {self.settings.min_reviews} "
                f"reviews and a known early reviewer, and {stats.MIN_CLUSTERS} are needed. "
                "Lower --min-reviews, or use a longer log."
            )
        return cuts

    @cached_property
    def windows(self) -> pd.DataFrame:
        """For each cut: known users, launches, their early reviewers, and how many were unknown."""
        return pd.DataFrame(
            {
                "cut": str(to_date(cut.day)),
                "known": len(cut.known),
                "launches": len(cut.trials),
                "early": sum(len(trial.early) + trial.unknown for trial in cut.trials),
                "unknown": sum(trial.unknown for trial in cut.trials),
            }
            for cut in self.cuts
        )

    @cached_property
    def unknown_share(self) -> stats.Estimate:
        """The share of early reviewers who had written nothing by the cut: nobody can name them."""
        trials = [trial for cut in self.cuts for trial in cut.trials]
        sums = [(trial.unknown, trial.unknown + len(trial.early)) for trial in trials]
        return stats.resample(sums, np.divide, seed=self.settings.seed)

    def compare(self, rankers: Mapping[str, Ranker]) -> Comparison:
        """Any rankers' recall on every launch."""
        jobs = [(name, cut.judge, ranker) for cut in self.cuts for name, ranker in rankers.items()]
        return Comparison(side_by_side(jobs, "Cuts and methods"), METRICS, self.settings.seed)

    @cached_property
    def comparison(self) -> Comparison:
        """The chosen models' recall on every launch."""
        return self.compare(make_rankers(self.settings.models))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Mean recall, each method paired with the best of the paper's nine.

        The metric "Unknown" is `unknown_share`, which is the same for every method.
        """
        recalls = self.comparison.table([*BASELINES, "merm"])
        unknown = pd.DataFrame(
            {"method": self.comparison.methods, "metric": "Unknown", **self.unknown_share.row()}
        )
        return pd.concat([recalls, unknown], ignore_index=True)

    def _cuts(self) -> Iterator[Cut]:
        log = first_reviews(self.log)
        days = np.unique(np.quantile(log["day"], CUTS, method="lower")).tolist()
        staged = label_stages(log)
        early = staged.where(staged["stage"] == EARLY)
        rows, user = early.offsets(), early["user"]
        launched = lifetimes(log)["first"]
        launched = launched[log.count("product")[launched.index] >= self.settings.min_reviews]
        for day, next_day in pairwise([*days, log.window[1] + 1]):
            past = log.before(day)
            known = np.flatnonzero(past.count("user"))
            if not len(known):
                continue
            place = np.full(len(log.users), -1)
            place[known] = np.arange(len(known))
            products = log.products.loc[launched.index[launched.between(day, next_day - 1)]]
            trials = []
            for code, title, category in products[["title", "category"]].itertuples():
                places = place[user[rows[code] : rows[code + 1]]]
                # The ranker is told the cut's day, as `invite` is, and not the true launch day.
                launch = Launch(title, category, day)
                trials.append(Trial(code, launch, places[places >= 0], int((places < 0).sum())))
            yield Cut(day, as_it_stands(past, self.settings.seed), known, trials)
