"""Every table behind the paper's figures and tables, for one log."""

from functools import cached_property

import pandas as pd

from earlyrev.affinity import arx, backtest, categories, changes, curves, lag, ranks
from earlyrev.affinity.panel import Panel, describe
from earlyrev.affinity.settings import RankSettings
from earlyrev.logs.log import ReviewLog

__all__ = ["RankSettings", "RankStudy"]


class RankStudy:
    """Li et al.'s analyses of one log. Each table is computed when it is first asked for.

    The tables named in `TABLES` are small aggregates, with no user in them. One that the log
    cannot support raises :class:`~earlyrev.errors.NotEnoughData`, and the others still work.
    """

    TABLES = (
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

    def __init__(self, log: ReviewLog, settings: RankSettings | None = None) -> None:
        self.log = log
        self.settings = settings or RankSettings()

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
    def slot_scores(self) -> pd.DataFrame:
        """Section 4: each method's NDCG in each slot of the backtest."""
        return backtest.backtest(self.panel, self.settings)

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

    @cached_property
    def _correlations(self) -> pd.DataFrame:
        return lag.lag_correlations(self.panel)
