"""Our own experiments on Li et al.: other readings, a fair tuning, and why AffRank loses."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from earlyrev import progress
from earlyrev.affinity import arx, backtest
from earlyrev.affinity.backtest import BASELINE
from earlyrev.affinity.forecasters import Forecaster, affrank, ar, next_scores
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.regressors import Regressors
from earlyrev.affinity.settings import FORECASTERS, PADDINGS, RankSettings
from earlyrev.affinity.study import RankStudy
from earlyrev.top import in_top

RIVALS = (BASELINE, "ar")
WINDOWS = (5, 10, 20)

READINGS: dict[str, dict] = {
    "our defaults": {},
    "band radius 0": {"radius": 0},
    "band radius 16": {"radius": 16},
    "young lags: first rank": {"padding": "first"},
    "slots from Wednesday": {"first_weekday": 2},
    "slots from Friday": {"first_weekday": 4},
    "slots from Sunday": {"first_weekday": 6},
    "25 products": {"top": 25},
    "300 products": {"top": 300},
}


def gains(study: RankStudy, reading: str) -> pd.DataFrame:
    """AffRank minus each `rival` in mean NDCG, beside the rival's own score, labelled `reading`."""
    scores = study.comparison
    return pd.DataFrame(
        {"reading": reading, "rival": rival, "rival_score": scores.mean(rival).value}
        | scores.difference("affrank", rival).row()
        for rival in RIVALS
    )


def sensitivity(study: RankStudy) -> pd.DataFrame:
    """:func:`gains` under each of `READINGS`, with plain 95% intervals."""
    tables = []
    for reading, change in progress.track(READINGS.items(), "Readings"):
        settings = replace(study.settings, models=(*RIVALS, "affrank"), **change)
        tables.append(gains(RankStudy(study.log, settings), reading))
    return pd.concat(tables, ignore_index=True)


def tuned_scores(panel: Panel, settings: RankSettings) -> pd.Series:
    """AffRank's mean NDCG in each slot, with the settings that did best in the slots before it.

    The candidates are either padding, with one of three training windows or with orders by FPE.
    """
    models: dict[str, Forecaster] = {"given": affrank}
    for padding, window in product(PADDINGS, (*WINDOWS, None)):
        models[f"{padding} {window}"] = partial(_variant, padding=padding, window=window)
    return follow_leader(backtest.score_slots(panel, settings, models).wide["mean"][list(models)])


def follow_leader(scores: pd.DataFrame) -> pd.Series:
    """In each row, the score of the column with the best total above it; at first, the first."""
    leader = scores.cumsum().shift(fill_value=0).to_numpy().round(9).argmax(axis=1)
    return pd.Series(scores.to_numpy()[np.arange(len(scores)), leader], scores.index)


def diagnosis(study: RankStudy) -> pd.DataFrame:
    """The gain over LazyRank in mean NDCG for each `probe`, and its `change` from AffRank's.

    In "no young products", both are judged on the chart of the products that have all g lags.
    """
    panel, settings = study.panel, study.settings
    scores, first = study.comparison.wide["mean"], replace(settings, padding="first")
    both = FORECASTERS.choose([BASELINE, "affrank"])
    older = backtest.score_slots(panel, settings, both, settings.g).wide["mean"]
    leads = {
        "tuned on the past": tuned_scores(panel, settings) - scores[BASELINE],
        "no young products": older["affrank"] - older[BASELINE],
        "young lags: first rank": _lead(study, affrank, first),
        "log ranks": _lead(study, on_log_ranks, settings),
        "counts (AffValueRank)": scores["affvaluerank"] - scores[BASELINE],
    }
    return _beside_affrank(study, leads)


def scale_diagnosis(study: RankStudy) -> pd.DataFrame:
    """As :func:`diagnosis`, for two probes that are cheap enough for a whole catalogue."""
    first = replace(study.settings, padding="first")
    leads = {
        "log ranks": _lead(study, on_log_ranks, study.settings),
        "log ranks, first rank": _lead(study, on_log_ranks, first),
    }
    return _beside_affrank(study, leads)


def young_hits(study: RankStudy) -> pd.DataFrame:
    """The `share` of the top five that goes to products under g slots old, by `method`.

    The `method` "actual" is the true chart. Products tied across fifth place share what is left.
    """
    panel, settings, rows = study.panel, study.settings, []
    for slot in backtest.target_slots(panel, settings):
        past = panel.before(slot)
        lists = {name: next_scores(name, past, settings) for name in settings.models}
        for method, scores in ({"actual": backtest.outcome(panel, slot)} | lists).items():
            places = in_top(scores, 5)
            rows.append((method, places[panel.known(slot + 1 - settings.g) :].sum() / places.sum()))
    table = pd.DataFrame(rows, columns=["method", "share"])
    return table.groupby("method", sort=False).mean().reset_index()


class _LogRanks(Regressors):
    """On this scale, first to second place is as far as thirtieth to sixtieth."""

    def outcome(self, panel: Panel, slot: int) -> np.ndarray:
        return np.log(super().outcome(panel, slot))

    def idle(self, panel: Panel, slot: int) -> float:
        return float(np.log(super().idle(panel, slot)))


def on_log_ranks(past: Panel, settings: RankSettings) -> np.ndarray:
    """A probe: AffRank with every rank replaced by its logarithm."""
    return -arx.predict(past, _LogRanks("rank", settings))


def _lead(study: RankStudy, model: Forecaster, settings: RankSettings) -> pd.Series:
    probe = backtest.score_slots(study.panel, settings, {"probe": model}).series("probe")
    return probe - study.comparison.series(BASELINE)


def _beside_affrank(study: RankStudy, leads: dict[str, pd.Series]) -> pd.DataFrame:
    scores = study.comparison
    published = scores.series("affrank") - scores.series(BASELINE)
    return pd.DataFrame(
        {"probe": probe, **scores.average(lead).row()}
        | scores.average((lead - published).dropna()).row("change")
        for probe, lead in ({"as published": published} | leads).items()
    )


def _variant(past: Panel, settings: RankSettings, padding: str, window: int | None) -> np.ndarray:
    """AffRank with a training `window` of its own or, with none, the orders that FPE picks."""
    settings = replace(settings, padding=padding)
    if window:
        slots = min(window, past.n_slots - max(settings.g, settings.h))
        return affrank(past, replace(settings, training_slots=slots))
    room = past.n_slots - settings.training_slots
    grid = arx.fpe_grid(past, settings, min(arx.MOST_G, room), min(arx.MOST_H, room))
    g, h = grid.set_index(["g", "h"])["fpe"].idxmin()
    return (affrank if h else ar)(past, replace(settings, g=int(g), h=max(int(h), 1)))
