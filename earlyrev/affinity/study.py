"""Every table behind the paper's figures and tables, for one log."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from earlyrev.affinity import arx, backtest, categories, changes, curves, lag, ranks
from earlyrev.affinity.forecasters import Forecaster
from earlyrev.affinity.panel import Panel, describe
from earlyrev.affinity.settings import FORECASTERS, PAPER_PRODUCTS, RankSettings
from earlyrev.comparison import Comparison
from earlyrev.logs.log import ReviewLog
from earlyrev.study import Study


@dataclass(frozen=True, eq=False, repr=False)
class RankStudy(Study):
    """Every table of Li et al. for one log, each computed when it is first asked for.

    Args:
        log: The reviews, as read.
        settings: By default, the paper's. :meth:`suited_to` chooses some for a log.

    Example:
        >>> from earlyrev import simulate
        >>> scores = RankStudy(simulate(4000, weeks=20)).scores
        >>> scores.loc[scores["metric"] == "NDCG@10", "method"].tolist()
        ['lazyrank', 'ar', 'affvaluerank', 'affrank']
    """

    settings: RankSettings = field(default_factory=RankSettings)

    MODELS: ClassVar = FORECASTERS
    TABLES: ClassVar = (
        "statistics",
        "leaders",
        "changes",
        "change_lines",
        "change_tails",
        "curves",
        "category_sweep",
        "rating_days",
        "rating_lags",
        "rating_lead",
        "weights",
        "fpe",
        "slot_scores",
        "scores",
        "contrasts",
        "top_ten",
    )

    @cached_property
    def panel(self) -> Panel:
        """The log in slots."""
        settings = self.settings
        return Panel.from_log(self.log, settings.slot_days, settings.first_weekday, settings.top)

    @cached_property
    def statistics(self) -> pd.DataFrame:
        """Table 1: products, categories, ratings, users and slots."""
        return describe(self.panel)

    @cached_property
    def leaders(self) -> pd.DataFrame:
        """Fig. 2: the top five of the last two slots."""
        return ranks.leaders(self.panel)

    @cached_property
    def changes(self) -> pd.DataFrame:
        """Fig. 3: how often affinity and rank change by each amount."""
        return changes.change_counts(self.panel)

    @cached_property
    def change_lines(self) -> pd.DataFrame:
        """Fig. 3: straight lines through the tails on log-log axes."""
        return changes.line_fits(self.changes)

    @cached_property
    def change_tails(self) -> pd.DataFrame:
        """Fig. 3: the tails' mean sizes and likelihood fits, with intervals."""
        return changes.tail_fits(self.panel, self.settings.seed)

    @cached_property
    def curves(self) -> pd.DataFrame:
        """Fig. 4a: five products' intensity curves."""
        return curves.example_curves(self.panel)

    @cached_property
    def category_sweep(self) -> pd.DataFrame:
        """Section 2: distances within and between categories, for each band."""
        return categories.category_sweep(self.panel, seed=self.settings.seed)

    @cached_property
    def rating_days(self) -> pd.DataFrame:
        """Fig. 4b: one product's daily intensity and mean rating."""
        return lag.example_days(self.panel)

    @cached_property
    def rating_lags(self) -> pd.DataFrame:
        """Section 2: the correlation of rating with affinity at each delay."""
        return lag.lag_profile(self._correlations, self.settings.seed)

    @cached_property
    def rating_lead(self) -> pd.DataFrame:
        """Section 2: whether ratings lead affinity by up to three days."""
        return lag.rating_lead(self._correlations, self.settings.seed)

    @cached_property
    def weights(self) -> pd.DataFrame:
        """Eq. 2: AffRank's weights at the end of the log."""
        return arx.weights(self.panel, self.settings)

    @cached_property
    def fpe(self) -> pd.DataFrame:
        """Section 3: the final prediction error of each pair of orders."""
        return arx.fpe_grid(self.panel, self.settings)

    @cached_property
    def comparison(self) -> Comparison:
        """The models of `settings` in each slot, with LazyRank as a rival even if it is not one."""
        return backtest.beside_baseline(self._compare, self.settings)

    @cached_property
    def slot_scores(self) -> pd.DataFrame:
        """Section 4: each method's NDCG in each slot of the backtest."""
        return backtest.by_metric(self.comparison)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Fig. 5: mean NDCG, and the paired gain over LazyRank, with intervals."""
        return backtest.summarise(self.slot_scores, self.settings.models, self.settings.seed)

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        """Section 4: the paired difference of every two methods."""
        return backtest.contrasts(self.slot_scores, self.settings.seed)

    @cached_property
    def top_ten(self) -> pd.DataFrame:
        """Table 2: the last slot's top ten, true and forecast."""
        return backtest.top_ten(self.panel, self.settings)

    @classmethod
    def suited_to(cls, log: ReviewLog) -> Self:
        """A study at a slot length and a catalogue size at which top lists are more than ties.

        It is the shortest slot of 7, 28 and 91 days, and then the smallest catalogue of 75, 150
        and 300 products, in which the tenth best product of a recent slot typically gets three
        ratings. Ten slots must remain to forecast. No forecast's score is consulted.
        """
        study = cls(log, RankSettings(top=PAPER_PRODUCTS))
        for slot_days, times in product((7, 28, 91), (1, 2, 4)):
            if log.window[1] - log.window[0] < slot_days * (study.settings.history_slots + 10):
                break
            study = cls(log, RankSettings(slot_days=slot_days, top=PAPER_PRODUCTS * times))
            recent = study.panel.counts[:, -study.settings.backtest_slots :].toarray()
            if np.median(np.sort(recent, axis=0)[-10:][0]) >= 3:
                break
        return study

    def _compare(self, models: dict[str, Forecaster]) -> Comparison:
        return backtest.score_slots(self.panel, self.settings, models)

    @cached_property
    def _correlations(self) -> pd.DataFrame:
        return lag.lag_correlations(self.panel)
