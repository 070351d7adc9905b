"""The launch protocol: cut the log at a date, and rank every known user for what follows.

The paper's folds train on the future and choose among a short list. A seller has neither.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd

from earlyrev import stats
from earlyrev.comparison import Comparison
from earlyrev.errors import NotEnoughData
from earlyrev.logs.days import to_date
from earlyrev.logs.duplicates import first_reviews
from earlyrev.logs.log import ReviewLog
from earlyrev.ours.invitations.signals import MIN_REVIEWS
from earlyrev.parallel import side_by_side
from earlyrev.reviewers.embeddings import Titles
from earlyrev.reviewers.lifetimes import lifetimes
from earlyrev.reviewers.rankers.base import (
    BASELINES,
    RANKERS,
    TABLE_4,
    Launch,
    Ranker,
    Training,
    fitted,
    user_scores,
)
from earlyrev.reviewers.stages import EARLY, label_stages
from earlyrev.study import Settings, Study
from earlyrev.top import in_top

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


class NewProduct(NamedTuple):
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
    arrivals: list[NewProduct]

    def __repr__(self) -> str:
        sizes = f"{len(self.known):,} known users, {len(self.arrivals):,} launches"
        return f"Cut({to_date(self.day)}, {sizes})"

    def judge(self, name: str, ranker: Ranker) -> pd.DataFrame:
        """Fit a fresh copy of `ranker`, and give its recall on each product."""
        model, recalls = fitted(ranker, self.train), []
        alike: dict[Launch, list[NewProduct]] = {}
        for new in self.arrivals:
            alike.setdefault(model.view(new.launch), []).append(new)
        for launch, arrivals in alike.items():
            scores = user_scores(model, launch, self.known)
            invited = [in_top(scores, k) for k in CUTOFFS]
            recalls += [
                (new.product, *(top[new.early].mean() for top in invited))
                for new in arrivals
                if len(new.early)
            ]
        return pd.DataFrame(recalls, columns=["product", *METRICS]).assign(method=name)


@dataclass(frozen=True, repr=False)
class LaunchSettings(Settings):
    """The launch protocol's choices.

    Args:
        min_reviews: Reviews that a test product needs by the log's end.
        models: The names of the rankers to compare.
        seed: For every random draw.
    """

    min_reviews: int = MIN_REVIEWS
    models: tuple[str, ...] = (*TABLE_4, "recent", "tfidf", "scout")
    seed: int = 0

    def __post_init__(self) -> None:
        self._at_least(min_reviews=1, seed=0)
        self._names("models", RANKERS.known)


@dataclass(frozen=True, eq=False, repr=False)
class LaunchStudy(Study):
    """The launch protocol on one log: cut it at a date, and rank all known users for what follows.

    Args:
        log: The reviews, as read.
        settings: By default, every ranker of the package is compared.

    Example:
        >>> from earlyrev import simulate
        >>> LaunchStudy(simulate(4000)).compare(["nr", "recent"]).table()[["method", "metric"]]
           method      metric
        0      nr   Recall@20
        1      nr  Recall@100
        2  recent   Recall@20
        3  recent  Recall@100
    """

    settings: LaunchSettings = field(default_factory=LaunchSettings)

    MODELS: ClassVar = RANKERS
    TABLES: ClassVar = ("windows", "scores")

    @cached_property
    def cuts(self) -> list[Cut]:
        """The cuts after which some product had an early reviewer who was already known."""
        cuts = [cut for cut in self._cuts() if any(len(new.early) for new in cut.arrivals)]
        products = sum(len(new.early) > 0 for cut in cuts for new in cut.arrivals)
        if products < stats.MIN_CLUSTERS:
            raise NotEnoughData(
                f"Cutting the log left {products} later launches with {self.settings.min_reviews} "
                f"reviews and a known early reviewer, and {stats.MIN_CLUSTERS} are needed. "
                "Lower `min_reviews`, or use a longer log."
            )
        return cuts

    @cached_property
    def windows(self) -> pd.DataFrame:
        """For each cut: known users, launches, their early reviewers, and how many were unknown."""
        return pd.DataFrame(
            {
                "cut": str(to_date(cut.day)),
                "known": len(cut.known),
                "launches": len(cut.arrivals),
                "early": sum(len(new.early) + new.unknown for new in cut.arrivals),
                "unknown": sum(new.unknown for new in cut.arrivals),
            }
            for cut in self.cuts
        )

    @cached_property
    def unknown_share(self) -> stats.Estimate:
        """The share of early reviewers who had written nothing by the cut: nobody can name them."""
        arrivals = [new for cut in self.cuts for new in cut.arrivals]
        sums = [(new.unknown, new.unknown + len(new.early)) for new in arrivals]
        return stats.resample(sums, np.divide, seed=self.settings.seed)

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

    def _compare(self, models: dict[str, Ranker]) -> Comparison:
        jobs = [partial(cut.judge, *named) for cut in self.cuts for named in models.items()]
        scores = pd.concat(side_by_side(jobs, "Cuts and methods"), ignore_index=True)
        return Comparison(scores, METRICS, seed=self.settings.seed)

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
            arrivals = []
            for code, title, category in products[["title", "category"]].itertuples():
                places = place[user[rows[code] : rows[code + 1]]]
                # The ranker is told the cut's day, as `invite` is, and not the true launch day.
                launch = Launch(title, category, day)
                arrivals.append(
                    NewProduct(code, launch, places[places >= 0], int((places < 0).sum()))
                )
            yield Cut(day, as_it_stands(past, self.settings.seed), known, arrivals)
