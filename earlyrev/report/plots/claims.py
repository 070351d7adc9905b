"""The scorecard as a picture, and estimates under other readings."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from earlyrev.replication.rule import FAILS, HOLDS, UNCLEAR, UNTESTED
from earlyrev.report.plots.marks import points
from earlyrev.report.plots.style import BLUE, GREY, LOG_STYLES, VERMILION

# Shape carries the verdict as well as colour does.
MARKS = {
    HOLDS: {"marker": "o", "color": BLUE, "ms": 8.5},
    FAILS: {"marker": "X", "color": VERMILION, "ms": 9.5},
    UNCLEAR: {"marker": "o", "color": GREY, "ms": 7, "mfc": "white"},
    UNTESTED: {"marker": "_", "color": "#C4C4C4", "ms": 5},
}


def claim_grid(ax: Axes, table: pd.DataFrame) -> None:
    """A row for each claim's `text`, a column for each `log`, a mark for each `verdict`."""
    row, texts = pd.factorize(table["text"])
    column, logs = pd.factorize(table["log"])
    for verdict, mark in MARKS.items():
        at = (table["verdict"] == verdict).to_numpy()
        ax.plot(column[at], row[at], linestyle="none", label=verdict, **mark)  # type: ignore[arg-type]
    for stripe in range(0, len(texts), 2):
        ax.axhspan(stripe - 0.5, stripe + 0.5, color="#F1F1F1", lw=0, zorder=0)
    ax.set_yticks(range(len(texts)), texts, fontsize=8)
    names = [f"{log:.20}" for log in logs]
    ax.set_xticks(
        range(len(logs)), names, rotation=50, ha="right", rotation_mode="anchor", fontsize=8
    )
    ax.set(xlim=(-0.6, len(logs) - 0.4), ylim=(len(texts) - 0.5, -0.5))
    ax.grid(False)
    ax.spines[:].set_visible(False)


def readings(ax: Axes, table: pd.DataFrame, label: str, row: str = "reading") -> None:
    """The `value` under each reading, one mark for each `log`, about a line at zero."""
    place, names = pd.factorize(table[row])
    logs = table["log"].unique()
    for shift, log in zip((np.arange(len(logs)) - (len(logs) - 1) / 2) * 0.17, logs, strict=True):
        at, (colour, marker) = (table["log"] == log).to_numpy(), LOG_STYLES[log]
        style = {"color": colour, "marker": marker, "ms": 4, "capsize": 0, "label": log}
        points(ax, place[at] + shift, table[at], across=True, **style)
    ax.axvline(0, color=GREY)
    ax.set_yticks(range(len(names)), names)
    ax.xaxis.set_major_locator(MaxNLocator(4))
    ax.set(xlabel=label, ylabel=row.capitalize(), ylim=(len(names) - 0.5, -0.5))
