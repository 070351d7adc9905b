"""Our own experiments on Li et al.: other readings, a fair tuning, and why AffRank loses."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from earlyrev import progress
from earlyrev.affinity import arx, backtest
from earlyrev.affinity.backtest import BASELINE
from earlyrev.affinity.forecasters import forecast
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.regressors import Regressors
from earlyrev.affinity.settings import PADDINGS, RankSettings
from earlyrev.affinity.study import RankStudy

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
    scores = backtest.overall(study.slot_scores)
    return pd.DataFrame(
        {"reading": reading, "rival": rival, "rival_score": scores[rival].mean()}
        | backtest.slot_mean(scores["affrank"] - scores[rival], study.settings.seed).row()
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
    methods: dict[str, backtest.Method] = {"given": partial(forecast, "affrank", settings=settings)}
    for padding, window in product(PADDINGS, (*WINDOWS, None)):
        padded = replace(settings, padding=padding)
        methods[f"{padding} {window}"] = (
            partial(_with_window, settings=padded, window=window)
            if window
            else partial(_with_fpe_orders, settings=padded)
        )
    slots = backtest.target_slots(panel, settings)
    return follow_leader(backtest.overall(backtest.replay(panel, slots, methods))[list(methods)])


def follow_leader(scores: pd.DataFrame) -> pd.Series:
    """In each row, the score of the column with the best total above it; at first, the first."""
    leader = scores.cumsum().shift(fill_value=0).to_numpy().round(9).argmax(axis=1)
    return pd.Series(scores.to_numpy()[np.arange(len(scores)), leader], scores.index)


def diagnosis(study: RankStudy) -> pd.DataFrame:
    """The gain over LazyRank in mean NDCG for each `probe`, and its `change` from AffRank's.

    In "no young products", both are judged on the chart of the products that have all g lags.
    """
    panel, settings = study.panel, study.settings
    scores, first = backtest.overall(study.slot_scores), replace(settings, padding="first")
    slots = backtest.target_slots(panel, settings)
    grown = [slot for slot in slots if panel.known(slot + 1 - settings.g) > 1]
    both = {name: partial(forecast, name, settings=settings) for name in (BASELINE, "affrank")}
    older = backtest.overall(backtest.replay(panel, grown, both, settings.g))
    leads = {
        "tuned on the past": tuned_scores(panel, settings) - scores[BASELINE],
        "no young products": older["affrank"] - older[BASELINE],
        "young lags: first rank": _lead(study, partial(forecast, "affrank", settings=first)),
        "log ranks": _lead(study, partial(on_log_ranks, settings=settings)),
        "counts (AffValueRank)": scores["affvaluerank"] - scores[BASELINE],
    }
    return _beside_affrank(study, leads)


def scale_diagnosis(study: RankStudy) -> pd.DataFrame:
    """As :func:`diagnosis`, for two probes that are cheap enough for a whole catalogue."""
    first = replace(study.settings, padding="first")
    leads = {
        "log ranks": _lead(study, partial(on_log_ranks, settings=study.settings)),
        "log ranks, first rank": _lead(study, partial(on_log_ranks, settings=first)),
    }
    return _beside_affrank(study, leads)


def young_hits(study: RankStudy) -> pd.DataFrame:
    """The `share` of the top five that goes to products under g slots old, by `method`.

    The `method` "actual" is the true chart. Products tied across fifth place share what is left.
    """
    panel, settings, rows = study.panel, study.settings, []
    for slot in backtest.target_slots(panel, settings):
        past = panel.before(slot)
        lists = {name: forecast(name, past, settings) for name in settings.models}
        for method, scores in ({"actual": backtest.outcome(panel, slot)} | lists).items():
            fifth = np.sort(scores)[-5:][0]
            above, tied = scores > fifth, scores == fifth
            places = above + tied * min((5 - above.sum()) / tied.sum(), 1)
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


def _lead(study: RankStudy, method: backtest.Method) -> pd.Series:
    slots = backtest.target_slots(study.panel, study.settings)
    scores = backtest.overall(backtest.replay(study.panel, slots, {"probe": method}))
    return scores["probe"] - backtest.overall(study.slot_scores)[BASELINE]


def _beside_affrank(study: RankStudy, leads: dict[str, pd.Series]) -> pd.DataFrame:
    scores, seed, rows = backtest.overall(study.slot_scores), study.settings.seed, []
    published = scores["affrank"] - scores[BASELINE]
    for probe, lead in ({"as published": published} | leads).items():
        change = backtest.slot_mean((lead - published).dropna(), seed)
        low, high = change.interval()
        rows.append(
            {"probe": probe, **backtest.slot_mean(lead, seed).row()}
            | {"change": change.value, "change_low": low, "change_high": high}
        )
    return pd.DataFrame(rows)


def _with_window(past: Panel, settings: RankSettings, window: int) -> np.ndarray:
    slots = min(window, past.n_slots - max(settings.g, settings.h))
    return forecast("affrank", past, replace(settings, training_slots=slots))


def _with_fpe_orders(past: Panel, settings: RankSettings) -> np.ndarray:
    room = past.n_slots - settings.training_slots
    grid = arx.fpe_grid(past, settings, min(arx.MOST_G, room), min(arx.MOST_H, room))
    g, h = grid.set_index(["g", "h"])["fpe"].idxmin()
    return forecast("affrank" if h else "ar", past, replace(settings, g=int(g), h=max(int(h), 1)))
