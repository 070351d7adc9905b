"""Backtests of our forecasts, with slots starting on each weekday."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import ClassVar

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from earlyrev import stats
from earlyrev.affinity import backtest
from earlyrev.affinity.forecasters import Forecaster
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.settings import FORECASTERS, RankSettings
from earlyrev.comparison import Comparison
from earlyrev.ours.forecasts.outlook import Outlook
from earlyrev.ours.forecasts.tide import GROUPS, Tide
from earlyrev.study import Study
from earlyrev.top import in_top

K = 10
CHANCE_BINS = (0.2, 0.4, 0.6, 0.8)
STEPS = {
    "fixed mix of rates": Tide(exposed=False, learns=False, groups=()),
    "traffic since launch": Tide(learns=False, groups=()),
    "learnt weights": Tide(groups=()),
    **{group: Tide(groups=GROUPS[: at + 1]) for at, group in enumerate(GROUPS)},
}


@dataclass(frozen=True, eq=False, repr=False)
class ForecastStudy(Study):
    """How well `settings.models` forecast the top ten. The last of them is the one examined.

    The seven weekdays' slots overlap, so those equally far from the log's end are averaged and
    count as one in every interval.

    Args:
        log: The reviews, as read.
        settings: By default, the paper's, with its four models. `first_weekday` plays no part.

    Example:
        >>> from earlyrev import simulate
        >>> from earlyrev.affinity import RankSettings
        >>> settings = RankSettings(models=["ewma", "tide"], backtest_slots=5)
        >>> ForecastStudy(simulate(4000, weeks=24), settings).scores[["method", "against"]]
          method   against
        0   ewma  lazyrank
        1   tide  lazyrank
    """

    settings: RankSettings = field(default_factory=RankSettings)

    MODELS: ClassVar = FORECASTERS
    TABLES: ClassVar = ("scores", "leads", "coverage", "calibration", "ablation")

    @cached_property
    def comparison(self) -> Comparison:
        """The models of `settings`, with LazyRank as a rival even if it is not one of them."""
        return backtest.beside_baseline(self._compare, self.settings)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Each method's `NDCG@10`, and its paired gain over LazyRank."""
        return self.comparison.table([backtest.BASELINE])

    @cached_property
    def leads(self) -> pd.DataFrame:
        """The paired lead of the examined model over each other `method`."""
        return self.comparison.leads(self.settings.models[-1])

    @cached_property
    def ablation(self) -> pd.DataFrame:
        """Tide's `NDCG@10` at each `step` of building it up, and the `gain` over the last."""
        scores = self.compare(STEPS)
        return pd.DataFrame(
            {"step": step, "value": scores.mean(step).value}
            | (scores.difference(step, last).row("gain") if last else {})
            for last, step in pairwise(["", *STEPS])
        )

    @cached_property
    def coverage(self) -> pd.DataFrame:
        """The share of listed products whose count fell in its interval, and their mean counts."""
        rows = []
        for method, listed in self._listed.groupby("method", sort=False):
            covered = listed["count"].between(listed["low"], listed["high"])
            means = listed[["expected", "count"]].mean().to_dict()
            rows.append({"method": method, **self._share(covered, listed["slot"]), **means})
        return pd.DataFrame(rows)

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """For five bands of the stated `chance`, the share of products that made the top ten."""
        listed = self._listed[self._listed["method"] == self.settings.models[-1]]
        return pd.DataFrame(
            {"chance": band["chance"].mean(), "listed": len(band)}
            | self._share(band["made_it"], band["slot"])
            for _, band in listed.groupby(np.digitize(listed["chance"], CHANCE_BINS))
        )

    @cached_property
    def _panels(self) -> list[Panel]:
        days, top = self.settings.slot_days, self.settings.top
        return [Panel.from_log(self.log, days, weekday, top) for weekday in range(7)]

    def _compare(self, models: dict[str, Forecaster]) -> Comparison:
        scored = ((p, backtest.score_slots(p, self.settings, models)) for p in self._panels)
        return backtest.over_weekdays(scored, [f"NDCG@{K}"])

    @cached_property
    def _listed(self) -> pd.DataFrame:
        """Every listed product's row, with what then happened. Rival models get Mondays only."""
        tables, names = [], self.settings.models
        outlooks = {name: Outlook(FORECASTERS.make(name), self.settings, K) for name in names}
        with threadpool_limits(1, "blas"):
            for weekday, panel in enumerate(self._panels):
                for slot in backtest.target_slots(panel, self.settings):
                    past, counts = panel.before(slot), backtest.outcome(panel, slot)
                    made_it = in_top(counts, K)
                    for model in names[-1:] if weekday else names:
                        table = outlooks[model].table(past)
                        known = {"count": counts[table.index], "made_it": made_it[table.index]}
                        tables.append(
                            table.assign(**known, method=model, slot=slot - panel.n_slots)
                        )
        return pd.concat(tables, ignore_index=True)

    def _share(self, hits: pd.Series, slots: pd.Series) -> dict[str, float]:
        by_slot = hits.groupby(slots).agg(["mean", "size"])
        seed = self.settings.seed
        return stats.mean_over_time(by_slot["mean"], by_slot["size"], seed=seed).share_row()
