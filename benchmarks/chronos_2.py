"""Chronos-2, a pretrained forecaster of any series, beside Tide and the weighted count."""

import time
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.logs import real_logs
from earlyrev.affinity import FORECASTERS, Panel, RankSettings, RankStudy
from earlyrev.affinity.backtest import score_slots
from earlyrev.ours.forecasts import decay
from earlyrev.ours.forecasts.predictors import standing
from earlyrev.replication.recording.forecasts import settings_for

CONTENDERS, CONTEXT = 40, 256
METRIC = "NDCG@10"


@cache
def pipeline():
    from chronos import Chronos2Pipeline

    return Chronos2Pipeline.from_pretrained("amazon/chronos-2")


def chronos(past: Panel, settings: RankSettings) -> np.ndarray:
    """The 40 likeliest products, by the sum of their forecasts for the next seven ticks.

    Each series is the product's counts since its first rating, in days or, where slots are longer,
    in sevenths of one. The quantiles' average stands for the mean, as a small count's median is 0.
    """
    scores, tick = standing(decay.decayed_counts(past)), decay.tick_days(past)
    products = np.argsort(-scores, kind="stable")[:CONTENDERS]
    ticks = past.daily(products)[0].reshape(len(products), -1, tick).sum(axis=2).astype(np.float32)
    series = [np.trim_zeros(row, "f")[-CONTEXT:] for row in ticks]
    quantiles, _ = pipeline().predict_quantiles(
        series, past.slot_days // tick, quantile_levels=list(np.arange(1, 20) / 20)
    )
    scores[products] = scores.max() + np.array(
        [float(each.clip(min=0).mean()) for each in quantiles]
    )
    return scores


def run(raw: Path) -> pd.DataFrame:
    """Slots from Monday. `lead` is Tide's, and `seconds` is for the backtest, without loading."""
    tables = []
    for log in real_logs(raw):
        pipeline()
        RankStudy(log, RankSettings(backtest_slots=1)).compare(["tide", "ewma"])  # compiles
        found, seconds = None, {}
        for name, model in {"chronos-2": chronos, "ewma": "ewma", "tide": "tide"}.items():
            settings = settings_for(log.name)
            panel, start = Panel.from_log(log, settings.slot_days), time.perf_counter()
            one = score_slots(panel, settings, FORECASTERS.choose({name: model}))
            found, seconds[name] = one.beside(found) if found else one, time.perf_counter() - start
        tables += [
            {"log": log.name, "method": name, "slots": len(found.wide), "seconds": took}
            | found.mean(name, METRIC).share_row()
            | found.difference("tide", name, METRIC).row("lead")
            | {"error": found.difference("tide", name, METRIC).error}
            for name, took in seconds.items()
        ]
        print(tables[-3:], flush=True)
    return pd.DataFrame(tables)
