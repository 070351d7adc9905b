"""The launch protocol: cut the log at a date, and rank every known user for what follows.

The paper's folds train on the future and choose among a short list. A seller has neither.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import ClassVar

import numpy as np
import pandas as pd

from earlyrev import stats
from earlyrev.comparison import Comparison
from earlyrev.errors import NotEnoughData
from earlyrev.logs.days import to_date
from earlyrev.logs.duplicates import first_reviews
from earlyrev.logs.launches import launches
from earlyrev.logs.log import ReviewLog
from earlyrev.ours.invitations.cuts import MIN_REVIEWS, MOST_PAIRS, SIZES, Cut, NewProduct
from earlyrev.parallel import side_by_side
from earlyrev.reviewers.lifetimes import lifetimes
from earlyrev.reviewers.rankers.base import (
    BASELINES,
    RANKERS,
    TABLE_4,
    Launch,
    Ranker,
    Training,
    fitted,
)
from earlyrev.reviewers.stages import BOUNDS
from earlyrev.study import Settings, Study

METRICS = ("Recall@20", "Recall@100")
DEVELOPMENT = 0.6
"""Our rankers and their rivals are developed on this first share of a log's reviews alone."""
CUTS = tuple(np.linspace(DEVELOPMENT, 0.95, 8).round(2).tolist())


def development(log: ReviewLog) -> ReviewLog:
    """The part of a log before the first of the default cuts."""
    return log.before(int(np.quantile(first_reviews(log)["day"], DEVELOPMENT, method="lower")))


@dataclass(frozen=True, repr=False)
class LaunchSettings(Settings):
    """The launch protocol's choices.

    Args:
        min_reviews: Reviews that a test product needs by the log's end.
        models: The names of the rankers to compare.
        seed: For every random draw.
        sampled: Whether seeded samples of launches stand in for all of them on a large log.
            The study's `samples` says where they did.
        cuts: The log is cut where these shares of its reviews had been written.
    """

    min_reviews: int = MIN_REVIEWS
    models: tuple[str, ...] = (*TABLE_4, "recent", "tfidf", "scout")
    seed: int = 0
    sampled: bool = True
    cuts: tuple[float, ...] = CUTS

    def __post_init__(self) -> None:
        self._require(
            "cuts",
            bool(self.cuts) and all(0 < share < 1 for share in self.cuts),
            "shares between 0 and 1",
        )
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
    MOST_SCORES: ClassVar = 300_000_000
    FEWEST_LAUNCHES: ClassVar = 100
    """At a cut, launches times known users are kept to the first, down to that many launches."""

    @cached_property
    def cuts(self) -> list[Cut]:
        """The cuts after which some product had an early reviewer who was already known."""
        cuts = [cut for cut in self._every_cut if any(len(new.early) for new in cut.arrivals)]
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
            for cut in self._every_cut
        )

    @cached_property
    def samples(self) -> list[str]:
        """A sentence for each place where a seeded sample stands in for everything."""
        judged, of = np.sum([(len(cut.arrivals), cut.launches) for cut in self._every_cut], axis=0)
        found = [f"A seeded sample of {judged:,} of the {of:,} launches is judged."] * bool(
            judged < of
        )
        if any(RANKERS.make(name).needs_order for name in self.settings.models):
            train = self.cuts[-1].train
            found += [
                "Methods that learn from pairs get those of a seeded sample of past launches, "
                f"about {MOST_PAIRS:,} pairs at a cut."
            ] * train.pairs.sampled
            found += train.titles.samples * ("merm" in self.settings.models)
        return found

    @cached_property
    def unknown_share(self) -> stats.Estimate:
        """The share of early reviewers who had written nothing by the cut: nobody can name them."""
        return stats.resample(
            self.windows[["unknown", "early"]], np.divide, seed=self.settings.seed
        )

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

    def yields(self, model: str | Ranker = "scout") -> pd.DataFrame:
        """What a list of each size `k` found, over all judged `launches`.

        `found` is the mean number of those sought who were on the list, and `nobody` the share of
        launches at which there was none. `newcomers` is the share of them who were not yet known.
        A cut's list serves the launches of up to `days` days.
        """
        scores, launched = (
            self._compare(RANKERS.choose(model)).scores,
            self.windows["launches"].sum(),
        )
        found = scores[[f"found@{k}" for k in SIZES]].to_numpy()
        means = {
            "found": found.sum(axis=0) / launched,
            "nobody": 1 - found.clip(max=1).sum(axis=0) / launched,
        }
        return pd.DataFrame(
            {
                "k": SIZES,
                **means,
                "newcomers": self.unknown_share.value,
                "launches": launched,
                "days": np.diff(
                    [*(cut.day for cut in self._every_cut), self.log.window[1] + 1]
                ).max(),
            }
        )

    @cached_property
    def _every_cut(self) -> list[Cut]:
        return list(self._cuts())

    def _compare(self, models: dict[str, Ranker]) -> Comparison:
        def judge(cut: Cut, train: Training, name: str) -> pd.DataFrame:
            return cut.judge(self._fitted(models[name], train)).assign(method=name)

        trained = ((cut, cut.train) for cut in self.cuts)
        jobs = (partial(judge, cut, train, name) for cut, train in trained for name in models)
        scores = side_by_side(jobs, "Cuts and methods", len(self.cuts) * len(models))
        return Comparison(pd.concat(scores, ignore_index=True), METRICS, seed=self.settings.seed)

    def _fitted(self, model: Ranker, train: Training) -> Ranker:
        return fitted(model, train)

    def _arrival(
        self, code: int, launch: Launch, users: np.ndarray, days: np.ndarray, joined: np.ndarray
    ) -> NewProduct:
        """What is asked of a product, whose reviews are by these `users` on these `days`."""
        early = users[np.searchsorted(days, days) / len(days) < BOUNDS[0]]
        known = early[joined[early] < launch.day]
        return NewProduct(code, launch, known, len(early) - len(known))

    def _cuts(self) -> Iterator[Cut]:
        log, settings = first_reviews(self.log), self.settings
        rows, user, when = log.offsets(), log["user"], log["day"]
        days = np.unique(np.quantile(when, settings.cuts, method="lower")).tolist()
        joined = np.full(len(log.users), log.window[1] + 1, when.dtype)
        np.minimum.at(joined, user, when)
        launched = lifetimes(log)["first"]
        launched = launched[np.diff(rows)[launched.index] >= settings.min_reviews]
        rng = np.random.default_rng(settings.seed)
        for day, next_day in pairwise([*days, log.window[1] + 1]):
            if not (known := int(np.count_nonzero(joined < day))):
                continue
            codes = judged = launched.index[launched.between(day, next_day - 1)]
            most = max(self.MOST_SCORES // known, self.FEWEST_LAUNCHES)
            if settings.sampled and len(codes) > most:
                judged = np.sort(rng.choice(codes, most, replace=False))
            # The ranker is told the cut's day, as `invite` is, and not the true launch day.
            described = zip(judged, launches(log.products.loc[judged], day), strict=True)
            arrivals = [
                self._arrival(
                    code,
                    launch,
                    user[rows[code] : rows[code + 1]],
                    when[rows[code] : rows[code + 1]],
                    joined,
                )
                for code, launch in described
            ]
            yield Cut(day, self.log, joined, arrivals, len(codes), settings.seed, settings.sampled)
