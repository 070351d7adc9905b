"""Marks that many figures share."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes


def points(ax: Axes, at: Any, table: pd.DataFrame, *, across: bool = False, **style: Any) -> None:
    """Each row's `value`, with a bar from `low` to `high`; drawn sideways if `across`."""
    value = table["value"]
    bars = [(value - table["low"]).clip(lower=0), (table["high"] - value).clip(lower=0)]
    style = {"linestyle": "none", "capsize": 2, "elinewidth": 1, **style}
    if across:
        ax.errorbar(value, at, xerr=bars, **style)
    else:
        ax.errorbar(at, value, yerr=bars, **style)
