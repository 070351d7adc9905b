"""Scout beside the strongest rivals on every real log, each tuned on its development part."""

from itertools import product
from math import inf
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.logs import real_logs
from benchmarks.peers import Als, FreshProfile, Warp
from earlyrev import ReviewLog, stats
from earlyrev.ours import (
    LaunchSettings,
    LaunchStudy,
    Neighbours,
    Profile,
    Recent,
    Scout,
    WaveSettings,
    WaveStudy,
    development,
)
from earlyrev.ours.invitations.wave import AT_LAUNCH

METRIC = "Recall@100"
TUNING_CUTS = (0.6, 0.8)  # within the development part
HALF_LIVES = (20.0, 80.0, 320.0, inf)
RECENT = [Recent(life) for life in (None, 5.0, *HALF_LIVES)]
AT_LAUNCHES = {
    "recent": RECENT,
    "tfidf": [Profile(life) for life in (5.0, *HALF_LIVES)],
    "LightFM": [
        Warp(1, 8),
        Warp(1, 8, 0.15),
        Warp(0.3, 15, 0.05),
        *(Warp(*pair) for pair in product((0.3, 0.1, 0.03), (8, 25))),
    ],
}
IN_WAVES = {
    "recent": RECENT,
    "neighbours": [Neighbours(*each) for each in product(HALF_LIVES, (0, 0.5, 1), (1e-5, 0.01))],
    "tfidf": [FreshProfile(life) for life in HALF_LIVES],
    "ALS": [Als(*each) for each in product((12, 40), (80.0, inf), (5.0, 40.0))],
}
UNTUNED = {
    False: {
        "recent, untuned": Recent(),
        "tfidf, untuned": Profile(),
        "LightFM, untuned": Warp(0.1),
    },
    True: {"recent, untuned": Recent(), "neighbours, untuned": Neighbours()},
}
"""Tuning on a thin log can mislead, so the rivals also run at one setting for all logs."""


def tuned(log: ReviewLog, wave: bool) -> dict:
    """The setting of each rival that does best on the development part."""
    early = development(log)
    study = (
        WaveStudy(early, WaveSettings(cuts=TUNING_CUTS))
        if wave
        else LaunchStudy(early, LaunchSettings(cuts=TUNING_CUTS))
    )
    grids = IN_WAVES if wave else AT_LAUNCHES
    found = study.compare({repr(model): model for grid in grids.values() for model in grid})
    return {
        name: max(grid, key=lambda model: found.mean(repr(model), METRIC).value)
        for name, grid in grids.items()
    }


def contest(log: ReviewLog, wave: bool) -> pd.DataFrame:
    """Each method's recall, Scout's `lead`, and the `ratio` with its logarithm's `error`."""
    models = tuned(log, wave) | UNTUNED[wave] | (AT_LAUNCH if wave else {}) | {"scout": Scout()}
    found = (WaveStudy if wave else LaunchStudy)(log).compare(models)
    by_cut = found.scores.pivot_table(METRIC, "cut", "method", "sum")
    rows = []
    for name, model in models.items():
        ratio = stats.resample(by_cut[["scout", name]], lambda ours, theirs: np.log(ours / theirs))
        rows.append(
            {"log": log.name, "method": name, "setting": repr(model), "products": len(found.wide)}
            | found.mean(name, METRIC).share_row()
            | found.difference("scout", name, METRIC).row("lead")
            | {"ratio": np.exp(ratio.value), "error": ratio.error}
        )
    return pd.DataFrame(rows)


def launch(raw: Path) -> pd.DataFrame:
    return pd.concat(
        [pd.DataFrame(), *(contest(log, False) for log in real_logs(raw, titled=True))]
    )


def wave(raw: Path) -> pd.DataFrame:
    return pd.concat([pd.DataFrame(), *(contest(log, True) for log in real_logs(raw, titled=True))])
