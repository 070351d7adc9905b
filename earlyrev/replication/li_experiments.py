"""Our own experiments on Li et al.: why AffRank loses, and all readings in combination."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from earlyrev import progress, stats
from earlyrev.affinity import arx, backtest
from earlyrev.affinity.backtest import BASELINE
from earlyrev.affinity.forecasters import affrank
from earlyrev.affinity.panel import Panel
from earlyrev.affinity.regressors import Regressors
from earlyrev.affinity.settings import RankSettings
from earlyrev.comparison import Comparison
from earlyrev.replication.li_evidence import Evidence
from earlyrev.replication.li_scopes import varied

CATALOGUES, RADII = (25, 75, 300), (0, 4, 16)
FACTORS = ["products", "band", "padding", "window", "g"]
STEPS = (("affrank", "affvaluerank"), ("affvaluerank", "ar"), ("ar", BASELINE))
"""The steps of the order in the paper's Fig. 5."""


def combinations(study: Evidence) -> pd.DataFrame:
    """Each `method` less its `rival` in mean NDCG, for every combination of `FACTORS`.

    Slots begin on Monday, and both methods of a row have the same settings.
    """
    rows = []
    for top, radius in progress.track(list(product(CATALOGUES, RADII)), "Combinations"):
        found = varied(study, top=top, radius=radius).replay()
        for at, version in enumerate(found.versions):
            reading = dict(zip(FACTORS, (top, radius, *version), strict=True))
            scores = {name: each[:, at].mean(axis=1) for name, each in found.scores.items()}
            scores[BASELINE] = found.lazy.mean(axis=1)
            for method, rival in (("affrank", BASELINE), ("affrank", "ar"), *STEPS):
                lead = stats.mean_over_time(scores[method] - scores[rival], seed=found.seed)
                rows.append(reading | {"method": method, "rival": rival} | lead.row())
    return pd.DataFrame(rows).round(4)


def diagnosis(study: Evidence) -> pd.DataFrame:
    """The gain over LazyRank in mean NDCG for each `probe`, and its `change` from AffRank's.

    Each probe changes one thing in AffRank as published.
    """
    settings, published = study.settings, replace(study, tuned=False).comparison
    models = {"first": _with_first_rank, "log": on_log_ranks}
    probes: Comparison = backtest.over_weekdays(
        (panel, backtest.score_slots(panel, settings, models))
        for panel in map(study.panel, study.weekdays)
    )
    scores = {
        "as published": published.series("affrank"),
        "young lags: first rank": probes.series("first"),
        "tuned on the past": study.comparison.series("affrank"),
        "log ranks": probes.series("log"),
        "counts (AffValueRank)": published.series("affvaluerank"),
    }
    return pd.DataFrame(
        {"probe": probe, **published.average(score - published.series(BASELINE)).row()}
        | published.average(score - scores["as published"]).row("change")
        for probe, score in scores.items()
    )


class _LogRanks(Regressors):
    """On this scale, first to second place is as far as thirtieth to sixtieth."""

    def outcome(self, panel: Panel, slot: int) -> np.ndarray:
        return np.log(super().outcome(panel, slot))

    def idle(self, panel: Panel, slot: int) -> float:
        return float(np.log(super().idle(panel, slot)))


def on_log_ranks(past: Panel, settings: RankSettings) -> np.ndarray:
    """A probe: AffRank with every rank replaced by its logarithm."""
    return -arx.predict(past, _LogRanks("rank", settings))


def _with_first_rank(past: Panel, settings: RankSettings) -> np.ndarray:
    return affrank(past, replace(settings, padding="first"))
