"""Backtests of our forecasts on the whole catalogue, with slots starting on each weekday."""

from collections.abc import Mapping
from functools import cached_property, partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from earlyrev import stats
from earlyrev.affinity import backtest
from earlyrev.affinity.forecasters import forecast
from earlyrev.affinity.outlook import outlook
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.settings import RankSettings
from earlyrev.affinity.spread import top_share
from earlyrev.affinity.tide import GROUPS, Tide
from earlyrev.logs.log import ReviewLog

K = 10
CHANCE_BINS = (0.2, 0.4, 0.6, 0.8)
STEPS = {
    "fixed mix of rates": Tide(exposed=False, learns=False, groups=()),
    "traffic since launch": Tide(learns=False, groups=()),
    "learnt weights": Tide(groups=()),
    **{group: Tide(groups=GROUPS[: at + 1]) for at, group in enumerate(GROUPS)},
}


class ForecastTrial:
    """How well `settings.models` forecast the top ten. The last of them is the one on trial.

    The seven weekdays' slots overlap, so those equally far from the log's end are averaged and
    count as one in every interval.
    """

    def __init__(self, log: ReviewLog, settings: RankSettings) -> None:
        self.log, self.settings = log, settings

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Each method's `NDCG@10`, and its paired gain over LazyRank."""
        return backtest.summarise(self._slot_scores, self.settings.models, self.settings.seed)

    @cached_property
    def leads(self) -> pd.DataFrame:
        """The paired lead of the model on trial over each other `method`."""
        pairs = backtest.contrasts(self._slot_scores, self.settings.seed)
        own = pairs[pairs["method"] == self.settings.models[-1]]
        return own.drop(columns="method").rename(columns={"rival": "method"})

    @cached_property
    def ablation(self) -> pd.DataFrame:
        """Tide's `NDCG@10` at each `step` of building it up, and the `gain` over the last."""
        series, rows = backtest.overall(self._replay(STEPS))[list(STEPS)], []
        for step, gains in series.diff(axis=1).items():
            gain = backtest.slot_mean(gains, self.settings.seed)
            low, high = gain.interval()
            rows.append((step, series[step].mean(), gain.value, low, high))
        return pd.DataFrame(rows, columns=["step", "value", "gain", "gain_low", "gain_high"])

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
    def _weeks(self) -> list[tuple[Panel, list[int]]]:
        panels = (Panel.from_log(self.log, self.settings.slot_days, day) for day in range(7))
        return [(panel, backtest.target_slots(panel, self.settings)) for panel in panels]

    @cached_property
    def _slot_scores(self) -> pd.DataFrame:
        names = (backtest.BASELINE, *self.settings.models)
        return self._replay(
            {name: partial(forecast, name, settings=self.settings) for name in names}
        )

    def _replay(self, methods: Mapping[str, backtest.Method]) -> pd.DataFrame:
        tables = []
        for panel, slots in self._weeks:
            table = backtest.replay(panel, slots, methods).query(f"metric == 'NDCG@{K}'")
            from_end = {str(panel.date(slot)): slot - panel.n_slots for slot in slots}
            tables.append(table.assign(slot=table["slot"].map(from_end)))
        by = ["slot", "method", "metric"]
        return pd.concat(tables).groupby(by, sort=False, as_index=False)["value"].mean()

    @cached_property
    def _listed(self) -> pd.DataFrame:
        """Every listed product's row, with what then happened. Rival models get Mondays only."""
        tables, models = [], self.settings.models
        with threadpool_limits(1, "blas"):
            for weekday, (panel, slots) in enumerate(self._weeks):
                for slot in slots:
                    past, counts = panel.before(slot), backtest.outcome(panel, slot)
                    made_it = top_share(counts, K)
                    for model in models[-1:] if weekday else models:
                        table = outlook(past, K, model, self.settings)
                        known = {"count": counts[table.index], "made_it": made_it[table.index]}
                        tables.append(
                            table.assign(**known, method=model, slot=slot - panel.n_slots)
                        )
        return pd.concat(tables, ignore_index=True)

    def _share(self, hits: pd.Series, slots: pd.Series) -> dict[str, float]:
        by_slot = hits.groupby(slots).agg(["mean", "size"])
        block = backtest.block_length(len(by_slot))
        share = stats.mean(by_slot["mean"], by_slot["size"], block=block, seed=self.settings.seed)
        return {name: np.clip(value, 0, 1) for name, value in share.row().items()}
