"""Forecast each of the last slots from those before it, and score the lists (Section 4)."""

from collections.abc import Iterable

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
BLOCK = 4  # slots that the bootstrap keeps together, as a hit stays on top for several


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
    rows = []
    # The matrices are too narrow to gain from threads.
    with threadpool_limits(1, "blas"):
        for slot in progress.track(target_slots(panel, settings), "Slots"):
            past, truth = panel.before(slot), rank(outcome(panel, slot))
            for method in dict.fromkeys((BASELINE, *settings.models)):
                values = ndcg(truth, forecast(method, past, settings))
                for k, value in zip(KS, values, strict=True):
                    rows.append((str(panel.date(slot)), method, f"NDCG@{k}", value))
    return pd.DataFrame(rows, columns=["slot", "method", "metric", "value"])


def summarise(slot_scores: pd.DataFrame, methods: Iterable[str], seed: int = 0) -> pd.DataFrame:
    """Fig. 5: mean scores, and each one's paired `gain` over LazyRank, with intervals."""
    series, rows = _by_slot(slot_scores), []
    for method in dict.fromkeys(methods):
        for metric in slot_scores["metric"].unique():
            score = _mean(series[method, metric], seed).row()
            gain = _mean(series[method, metric] - series[BASELINE, metric], seed)
            low, high = gain.interval()
            rows.append(
                {"method": method, "metric": metric}
                | {name: np.clip(value, 0, 1) for name, value in score.items()}
                | {"gain": gain.value, "gain_low": low, "gain_high": high}
            )
    return pd.DataFrame(rows)


def contrasts(slot_scores: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """The paired difference of each `method` from each earlier one, its `rival`."""
    series, methods, rows = _by_slot(slot_scores), list(slot_scores["method"].unique()), []
    for place, method in enumerate(methods):
        for rival in methods[:place]:
            for metric in slot_scores["metric"].unique():
                gain = _mean(series[method, metric] - series[rival, metric], seed)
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


def _by_slot(slot_scores: pd.DataFrame) -> pd.DataFrame:
    return slot_scores.pivot(index="slot", columns=["method", "metric"], values="value")


def _mean(values: pd.Series, seed: int) -> stats.Estimate:
    block = int(np.clip(len(values) // stats.MIN_CLUSTERS, 1, BLOCK))
    return stats.mean(values, block=block, seed=seed)
