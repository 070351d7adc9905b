"""Forecast each of the last slots from those before it, and score the lists (Section 4)."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from earlyrev import progress, stats
from earlyrev.affinity.forecasters import forecast
from earlyrev.affinity.ndcg import KS, ndcg
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import rank, top_list
from earlyrev.affinity.settings import RankSettings
from earlyrev.errors import NotEnoughData

BASELINE = "lazyrank"

Method = Callable[[Panel], np.ndarray]


def block_length(slots: int) -> int:
    """How many slots the bootstrap keeps together: their number's cube root, rounded down.

    It is less only where that would leave too few blocks for an interval.
    """
    return max(min(int(np.cbrt(slots) + 1e-9), slots // stats.MIN_CLUSTERS), 1)


def outcome(panel: Panel, slot: int) -> np.ndarray:
    """The affinities that a forecast is judged by: those of the products rated before `slot`."""
    return panel.affinity(slot)[: panel.known(slot)]


def target_slots(panel: Panel, settings: RankSettings) -> list[int]:
    """The slots to forecast. One in which all products tie is left out: any list is right."""
    panel.require(settings.history_slots + 1, "A backtest")
    first = max(settings.history_slots, panel.n_slots - settings.backtest_slots)
    slots = [slot for slot in range(first, panel.n_slots) if np.ptp(outcome(panel, slot))]
    if not slots:
        raise NotEnoughData(
            f"All known products tie in each of the last {panel.n_slots - first} slots, so there "
            "is no order to forecast. Raise --slots, --slot-days or --top."
        )
    return slots


def backtest(panel: Panel, settings: RankSettings) -> pd.DataFrame:
    """The `value` of each `metric` for each `slot` and `method`. LazyRank is always among them."""
    names = (BASELINE, *settings.models)
    methods = {name: partial(forecast, name, settings=settings) for name in names}
    return replay(panel, target_slots(panel, settings), methods)


def replay(
    panel: Panel, slots: list[int], methods: Mapping[str, Method], min_age: int = 1
) -> pd.DataFrame:
    """Score `methods` in `slots`, on the chart of the products at least `min_age` slots old."""
    rows = []
    # The matrices are too narrow to gain from threads.
    with threadpool_limits(1, "blas"):
        for slot in progress.track(slots, "Slots"):
            charted = panel.known(slot + 1 - min_age)
            past, truth = panel.before(slot), rank(outcome(panel, slot)[:charted])
            for name, method in methods.items():
                values = ndcg(truth, method(past)[:charted])
                for k, value in zip(KS, values, strict=True):
                    rows.append((str(panel.date(slot)), name, f"NDCG@{k}", value))
    return pd.DataFrame(rows, columns=["slot", "method", "metric", "value"])


def overall(slot_scores: pd.DataFrame) -> pd.DataFrame:
    """The mean NDCG over the five lengths of list, with a row a slot and a column a method."""
    return slot_scores.groupby(["slot", "method"])["value"].mean().unstack()


def slot_mean(values: pd.Series, seed: int = 0) -> stats.Estimate:
    """The mean of one value a slot. Runs of slots are resampled, as a hit lasts for several."""
    return stats.mean(values, block=block_length(len(values)), seed=seed)


def summarise(slot_scores: pd.DataFrame, methods: Iterable[str], seed: int = 0) -> pd.DataFrame:
    """Fig. 5: mean scores, and each one's paired `gain` over LazyRank, with intervals."""
    series, rows = by_slot(slot_scores), []
    for method in dict.fromkeys(methods):
        for metric in slot_scores["metric"].unique():
            score = slot_mean(series[method, metric], seed).row()
            gain = slot_mean(series[method, metric] - series[BASELINE, metric], seed)
            low, high = gain.interval()
            rows.append(
                {"method": method, "metric": metric}
                | {name: np.clip(value, 0, 1) for name, value in score.items()}
                | {"gain": gain.value, "gain_low": low, "gain_high": high}
            )
    return pd.DataFrame(rows)


def contrasts(slot_scores: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """The paired difference of each `method` from each earlier one, its `rival`."""
    series, methods, rows = by_slot(slot_scores), list(slot_scores["method"].unique()), []
    for place, method in enumerate(methods):
        for rival in methods[:place]:
            for metric in slot_scores["metric"].unique():
                gain = slot_mean(series[method, metric] - series[rival, metric], seed)
                rows.append((method, rival, metric, gain.value, *gain.interval(), gain.p_value))
    return pd.DataFrame(rows, columns=["method", "rival", "metric", "value", "low", "high", "p"])


def top_ten(panel: Panel, settings: RankSettings) -> pd.DataFrame:
    """Table 2: the last target slot's top ten, as they were (`method` "actual") and as forecast."""
    slot = target_slots(panel, settings)[-1]
    past, affinity = panel.before(slot), outcome(panel, slot)
    lists = {"actual": affinity} | {
        name: forecast(name, past, settings) for name in settings.models
    }
    truth, tables = rank(affinity), []
    for method, scores in lists.items():
        best = top_list(past, scores, 10)
        tables.append(best.assign(method=method, true_rank=truth[best.index]))
    table = pd.concat(tables, ignore_index=True).assign(slot=str(panel.date(slot)))
    return table[["slot", "method", "place", "title", "rank", "true_rank"]]


def by_slot(slot_scores: pd.DataFrame) -> pd.DataFrame:
    """The scores with a row for each slot, and a column for each method and metric."""
    return slot_scores.pivot(index="slot", columns=["method", "metric"], values="value")
