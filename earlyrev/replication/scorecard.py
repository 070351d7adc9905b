"""From the recorded effects to the cells, the scorecard and each claim's overall verdict."""

from pathlib import Path

import numpy as np
import pandas as pd

from earlyrev.csv_files import read_table
from earlyrev.paths import RESULTS
from earlyrev.replication.papers import BY_NAME
from earlyrev.replication.rule import DEFAULT, WIDE, conclude, judge
from earlyrev.results import LOGS

CELL = ["claim", "log", "verdict", "estimate", "low", "high", "note", "detail", "margin"]
LEAST_LOGS = 3


def judge_record(folder: Path = RESULTS) -> dict[str, pd.DataFrame]:
    """The tables `cells`, `claims` and `overall`, from both papers' effects on each log."""
    paths = [(log, path) for log in LOGS for path in sorted((folder / log).glob("*_effects.csv"))]
    found = [read_table(path).assign(log=log) for log, path in paths]
    found = [table for table in found if "scope" in table]
    cells = judge(pd.concat(found, ignore_index=True))
    order = {claim: place for place, claim in enumerate(BY_NAME)}
    cells = cells.sort_values("claim", key=lambda claim: claim.map(order), kind="stable")
    usual = cells[(cells["scope"] == WIDE) & (cells["reading"] == DEFAULT)]
    pooled = pd.DataFrame({"claim": claim, **summary(own)} for claim, own in usual.groupby("claim"))
    return {
        "cells": cells[[*CELL, "published", "scope", "reading"]],
        "claims": usual[CELL],
        "overall": conclude(cells).merge(pooled, how="left"),
    }


def summary(cells: pd.DataFrame) -> dict[str, float]:
    """A random-effects mean with Hartung and Knapp's interval, if three logs share a unit.

    It is drawn beside the cells, and decides nothing.
    """
    from statsmodels.stats.meta_analysis import combine_effects

    tested = cells[
        (cells["error"] > 0)
        & np.isclose(cells["margin"], BY_NAME[cells["claim"].iloc[0]].margin.size, 1e-4)
    ]
    if len(tested) < LEAST_LOGS:
        return {}
    pooled = combine_effects(
        tested["estimate"].to_numpy(), tested["error"].to_numpy() ** 2, use_t=True
    )
    low, high = pooled.conf_int(use_t=True)[3]
    return {"estimate": pooled.mean_effect_re, "low": low, "high": high}
