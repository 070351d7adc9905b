"""Forecast each of the last slots from those before it, and score the lists (Section 4)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from earlyrev import progress
from earlyrev.affinity.forecasters import Forecaster, next_scores
from earlyrev.affinity.ndcg import METRICS, ndcg
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.ranks import rank, top_list
from earlyrev.affinity.settings import FORECASTERS, RankSettings
from earlyrev.comparison import Comparison
from earlyrev.errors import NotEnoughData

BASELINE = "lazyrank"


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
            "is no order to forecast. Raise `backtest_slots`, `slot_days` or `top`."
        )
    return slots


def backtest(panel: Panel, settings: RankSettings) -> pd.DataFrame:
    """The `value` of each `metric` for each `slot` and `method`. LazyRank is always among them."""
    return by_metric(score_slots(panel, settings, FORECASTERS.choose(with_baseline(settings))))


def with_baseline(settings: RankSettings) -> tuple[str, ...]:
    """LazyRank, and the models of `settings`."""
    return tuple(dict.fromkeys((BASELINE, *settings.models)))


def beside_baseline(
    compare: Callable[[dict[str, Forecaster]], Comparison], settings: RankSettings
) -> Comparison:
    """Compare the models of `settings` with LazyRank, which is listed only if it is one of them."""
    found = compare(FORECASTERS.choose(with_baseline(settings)))
    return replace(found, unlisted=tuple({BASELINE} - set(settings.models)))


def score_slots(
    panel: Panel, settings: RankSettings, models: Mapping[str, Forecaster]
) -> Comparison:
    """Each model's NDCG in each target slot."""
    rows = []
    # The matrices are too narrow to gain from threads.
    with threadpool_limits(1, "blas"):
        for slot in progress.track(target_slots(panel, settings), "Slots"):
            past, truth = panel.before(slot), rank(outcome(panel, slot))
            for name, model in models.items():
                values = ndcg(truth, next_scores(model, past, settings))
                rows.append((str(panel.date(slot)), name, *values))
    scores = pd.DataFrame(rows, columns=["slot", "method", *METRICS])
    return Comparison(scores, METRICS, "slot", settings.seed)


def over_weekdays(
    backtests: Iterable[tuple[Panel, Comparison]], metrics: Sequence[str] = METRICS
) -> Comparison:
    """One comparison from several, whose panels differ in their first weekday.

    Their slots overlap, so those equally far from the log's end are averaged and count as one.
    """
    tables = []
    for panel, found in backtests:
        from_end = {str(panel.date(slot)): slot - panel.n_slots for slot in range(panel.n_slots)}
        tables.append(found.scores.assign(slot=found.scores["slot"].map(from_end)))
    means = pd.concat(tables).groupby(["slot", "method"], sort=False)[list(metrics)].mean()
    return Comparison(means.reset_index(), metrics, "slot", found.seed)


def by_metric(scores: Comparison) -> pd.DataFrame:
    """The scores with a row for each `slot`, `method` and `metric`."""
    rows = scores.scores.set_index(["slot", "method"]).rename_axis(columns="metric")
    return rows.stack().reset_index(name="value")


def summarise(slot_scores: pd.DataFrame, methods: Iterable[str], seed: int = 0) -> pd.DataFrame:
    """Fig. 5: from a :func:`backtest`, mean scores and each one's paired `gain` over LazyRank."""
    table = _paired(slot_scores, seed).table([BASELINE]).set_index("method")
    return table.loc[list(methods)].reset_index()


def contrasts(slot_scores: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """From a :func:`backtest`, the paired difference of each `method` from each earlier `rival`."""
    return _paired(slot_scores, seed).contrasts()


def top_ten(panel: Panel, settings: RankSettings) -> pd.DataFrame:
    """Table 2: the last target slot's top ten, as they were (`method` "actual") and as forecast."""
    slot = target_slots(panel, settings)[-1]
    past, affinity = panel.before(slot), outcome(panel, slot)
    lists = {"actual": affinity} | {
        name: next_scores(name, past, settings) for name in settings.models
    }
    truth, tables = rank(affinity), []
    for method, scores in lists.items():
        best = top_list(past, scores, 10)
        tables.append(best.assign(method=method, true_rank=truth[best.index]))
    table = pd.concat(tables, ignore_index=True).assign(slot=str(panel.date(slot)))
    return table[["slot", "method", "place", "title", "rank", "true_rank"]]


def _paired(slot_scores: pd.DataFrame, seed: int) -> Comparison:
    wide = slot_scores.pivot_table("value", ["slot", "method"], "metric", sort=False)
    return Comparison(wide.reset_index(), list(wide), "slot", seed)
