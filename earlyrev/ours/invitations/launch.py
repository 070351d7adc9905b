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
from earlyrev.top import contenders, in_top

CUTOFFS = (20, 100)
METRICS = tuple(f"Recall@{k}" for k in CUTOFFS)
CUTS = np.linspace(0.6, 0.95, 8)
"""The log is cut where these shares of its reviews had been written."""
MIN_PRODUCTS = 15
MOST_PAIRS = 1_000_000
MOST_SCORES, FEWEST_LAUNCHES = 300_000_000, 100
"""At a cut, launches times known users are kept to the first, down to that many launches."""


def as_it_stands(log: ReviewLog, seed: int = 0, sampled: bool = False) -> Training:
    """Train on a log up to its end: no lifetime test, and stages by the reviews so far.

    Stages are learnt from products with five reviews, or with two where few have five. If
    `sampled`, a seeded sample of them stands in for a great many, where pairs are formed.
    """
    history = first_reviews(log)
    size = history.count("product")
    least = MIN_REVIEWS if np.count_nonzero(size >= MIN_REVIEWS) >= MIN_PRODUCTS else 2
    staged = label_stages(history.where((size >= least)[history["product"]]))
    titles = Titles(staged.reviewed_products(), seed)
    return Training(staged, history, titles, seed, most_pairs=MOST_PAIRS if sampled else None)


def leaders(
    model: Ranker, launch: Launch, known: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """The top `k` of all `known` users with any who tie, by code, and their scores."""
    users = model.shortlist(launch, k)
    users = known if users is None else users
    scores = user_scores(model, launch, users)
    best = np.flatnonzero(contenders(scores, k))
    return users[best], scores[best]


class NewProduct(NamedTuple):
    """A product launched after a cut, its known `early` reviewers, and how many were `unknown`."""

    product: int
    launch: Launch
    early: np.ndarray
    unknown: int


class Cut(NamedTuple):
    """What was known on one day, and the products launched from then until the next cut.

    `arrivals` are all of the `launches`, or a seeded sample of them.
    """

    day: int
    log: ReviewLog
    known: np.ndarray
    arrivals: list[NewProduct]
    launches: int
    settings: "LaunchSettings"

    def __repr__(self) -> str:
        sizes = f"{len(self.known):,} known users, {len(self.arrivals):,} launches"
        return f"Cut({to_date(self.day)}, {sizes})"

    @property
    def train(self) -> Training:
        """All that came before. It is made anew each time, since eight would fill the memory."""
        return as_it_stands(self.log.before(self.day), self.settings.seed, self.settings.sampled)

    def judge(self, train: Training, name: str, ranker: Ranker) -> pd.DataFrame:
        """Fit a fresh copy of `ranker` to `train`, and give its recall on each product."""
        model, recalls = fitted(ranker, train), []
        alike: dict[Launch, list[NewProduct]] = {}
        for new in self.arrivals:
            if len(new.early):
                alike.setdefault(model.view(new.launch), []).append(new)
        for launch, arrivals in alike.items():
            users, scores = leaders(model, launch, self.known, max(CUTOFFS))
            invited = [in_top(scores, k) for k in CUTOFFS]
            for new in arrivals:
                at = np.searchsorted(users, new.early).clip(max=len(users) - 1)
                recalls.append(
                    (new.product, *((top[at] * (users[at] == new.early)).mean() for top in invited))
                )
        return pd.DataFrame(recalls, columns=["product", *METRICS]).assign(method=name)


@dataclass(frozen=True, repr=False)
class LaunchSettings(Settings):
    """The launch protocol's choices.

    Args:
        min_reviews: Reviews that a test product needs by the log's end.
        models: The names of the rankers to compare.
        seed: For every random draw.
        sampled: Whether seeded samples of launches stand in for all of them on a large log.
            The study's `samples` says where they did.
    """

    min_reviews: int = MIN_REVIEWS
    models: tuple[str, ...] = (*TABLE_4, "recent", "tfidf", "scout")
    seed: int = 0
    sampled: bool = True

    def __post_init__(self) -> None:
        self._one_of(sampled=(True, False))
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
    def samples(self) -> list[str]:
        """A sentence for each place where a seeded sample stands in for everything."""
        judged, launches = np.sum([(len(cut.arrivals), cut.launches) for cut in self.cuts], axis=0)
        found = [f"A seeded sample of {judged:,} of the {launches:,} launches is judged."]
        found, train, models = (
            found * bool(judged < launches),
            self.cuts[-1].train,
            self.settings.models,
        )
        if train.pairs.sampled and any(RANKERS.make(name).needs_order for name in models):
            found.append(
                "Methods that learn from pairs get those of a seeded sample of past launches, "
                f"about {MOST_PAIRS:,} pairs at a cut."
            )
        return found + train.titles.samples * ("merm" in models)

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
        judges = (partial(cut.judge, cut.train) for cut in self.cuts)
        jobs = (partial(judge, *named) for judge in judges for named in models.items())
        scores = side_by_side(jobs, "Cuts and methods", len(self.cuts) * len(models))
        return Comparison(pd.concat(scores, ignore_index=True), METRICS, seed=self.settings.seed)

    def _cuts(self) -> Iterator[Cut]:
        log = first_reviews(self.log)
        days = np.unique(np.quantile(log["day"], CUTS, method="lower")).tolist()
        staged = label_stages(log)
        early = staged.where(staged["stage"] == EARLY)
        rows, user = early.offsets(), early["user"]
        launched = lifetimes(log)["first"]
        launched = launched[log.count("product")[launched.index] >= self.settings.min_reviews]
        rng = np.random.default_rng(self.settings.seed)
        for day, next_day in pairwise([*days, log.window[1] + 1]):
            is_known = np.zeros(len(log.users), bool)
            is_known[log["user"][log["day"] < day]] = True
            known = np.flatnonzero(is_known)
            if not len(known):
                continue
            codes = judged = launched.index[launched.between(day, next_day - 1)]
            most = max(MOST_SCORES // len(known), FEWEST_LAUNCHES)
            if self.settings.sampled and len(codes) > most:
                judged = np.sort(rng.choice(codes, most, replace=False))
            arrivals = []
            for code, title, category in log.products.loc[
                judged, ["title", "category"]
            ].itertuples():
                users = user[rows[code] : rows[code + 1]]
                # The ranker is told the cut's day, as `invite` is, and not the true launch day.
                launch, named = Launch(title, category, day), users[is_known[users]]
                arrivals.append(NewProduct(code, launch, named, len(users) - len(named)))
            yield Cut(day, self.log, known, arrivals, len(codes), self.settings)
