"""Marks that many figures share."""

from textwrap import shorten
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


def short(text: object, width: int) -> str:
    """A label of at most `width` letters, cut between words where that leaves enough."""
    words = shorten(str(text), width, placeholder="…")
    return words if len(words) > width // 2 else str(text)[:width]
