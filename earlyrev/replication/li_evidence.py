"""What Li et al.'s claims are measured on: one log, in one scope, under one set of readings."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import pandas as pd

from earlyrev import progress
from earlyrev.affinity import arx, backtest, changes
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.settings import MOST_CURVES, PAPER_MODELS, RankSettings
from earlyrev.affinity.study import RankStudy
from earlyrev.comparison import Comparison
from earlyrev.logs.log import ReviewLog
from earlyrev.parallel import Once
from earlyrev.replication.li_tuning import Replay, replay
from earlyrev.stats import Estimate

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class Evidence:
    """The defaults are the wide scope's. Copies made by `dataclasses.replace` share their work.

    Args:
        log: The reviews, as read.
        settings: For the models. `weekdays` takes the place of their `first_weekday`.
        products: The claims of Section 2 are measured on this many of the most rated, or on all.
        debuts: Whether a product's first slot counts as a rise from zero.
        weekdays: The models' results are averaged over slots that begin on these days.
        tuned: Whether the regressions are tuned, or as published.
        later_half: Whether only the later half of the backtest is scored.
    """

    log: ReviewLog
    settings: RankSettings
    products: int | None = MOST_CURVES
    debuts: bool = False
    weekdays: tuple[int, ...] = tuple(range(7))
    tuned: bool = True
    later_half: bool = False
    _work: Once = field(default_factory=Once)

    @property
    def described(self) -> RankStudy:
        """The study behind the claims on changes, curves and lags."""
        settings = replace(self.settings, top=self.products)
        return self._once(settings, lambda: RankStudy(self.log, settings))

    @cached_property
    def rank_tails(self) -> dict[tuple[str, str], Estimate]:
        """The fits to the changes of rank, by measure and side."""
        return changes.tail_estimates(self.described.panel, "rank", self.settings.seed)

    @cached_property
    def fpe_by_slot(self) -> pd.DataFrame:
        """Each slot's part in the FPE of each pair of orders, averaged over the weekdays."""
        parts = [arx.fpe_by_slot(self.panel(day), self.settings) for day in self.weekdays]
        return pd.concat(parts).groupby(level=0).mean()

    @cached_property
    def comparison(self) -> Comparison:
        """The paper's four methods, and as rivals AffRank without each of its features."""
        found = backtest.over_weekdays(
            (self.panel(day), self.replay(day).comparison(None if self.tuned else 0))
            for day in progress.track(self.weekdays, "First weekdays")
        )
        scores, others = found.scores, tuple(m for m in found.methods if m not in PAPER_MODELS)
        if self.later_half:
            scores = scores[scores["slot"] >= scores["slot"].median()]
        return replace(found, scores=scores, unlisted=others)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Fig. 5: mean NDCG, and the paired gain over LazyRank, with intervals."""
        return self.comparison.table([backtest.BASELINE])

    def panel(self, weekday: int = 0) -> Panel:
        """The models' products, in slots that begin on that day."""
        cut = self.settings.slot_days, weekday, self.settings.top
        return self._once(cut, lambda: Panel.from_log(self.log, *cut))

    def replay(self, weekday: int = 0) -> Replay:
        """Every version of every model, in slots that begin on that day."""
        settings = self.settings
        return self._once((settings, weekday), lambda: replay(self.panel(weekday), settings))

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        return self._work((self.log, key), make)
