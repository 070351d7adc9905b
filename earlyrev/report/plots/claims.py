"""The scorecard as a picture, and estimates under other readings."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from earlyrev.replication.rule import FAILS, HOLDS, UNCLEAR, UNTESTED
from earlyrev.report.plots.marks import points
from earlyrev.report.plots.style import BLACK, BLUE, GREY, LOG_STYLES, VERMILION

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
    if "overall" in table:
        claims = table.drop_duplicates("text")
        words = claims["overall"] + np.where(claims["fragile"], " †", "")
        right = ax.secondary_yaxis("right")
        right.set_yticks(range(len(texts)), words.str.replace(" on the site", ""), fontsize=7)
        right.tick_params(length=0)
        right.spines[:].set_visible(False)
    ax.set(xlim=(-0.6, len(logs) - 0.4), ylim=(len(texts) - 0.5, -0.5))
    ax.grid(False)
    ax.spines[:].set_visible(False)


def readings(ax: Axes, table: pd.DataFrame, label: str, row: str = "reading") -> None:
    """The `value` under each reading, one mark for each `log`, about a line at zero."""
    place, names = pd.factorize(table[row])
    logs = table["log"].unique()
    for shift, log in zip((np.arange(len(logs)) - (len(logs) - 1) / 2) * 0.11, logs, strict=True):
        at, (colour, marker) = (table["log"] == log).to_numpy(), LOG_STYLES[log]
        style = {"color": colour, "marker": marker, "ms": 4, "capsize": 0, "label": log}
        points(ax, place[at] + shift, table[at], across=True, **style)
    ax.axvline(0, color=GREY)
    ax.set_yticks(range(len(names)), names)
    ax.xaxis.set_major_locator(MaxNLocator(4))
    ax.set(xlabel=label, ylabel=row.capitalize(), ylim=(len(names) - 0.5, -0.5))


def curve_of_readings(ax: Axes, table: pd.DataFrame, factors: list[str], label: str) -> None:
    """Each log's `value` under every combination of `factors`, in the order of their mean.

    A mark is filled if its interval leaves out zero. The dots below give the combination.
    """
    combinations = table.groupby(factors, sort=False)["value"].mean().sort_values().index
    table = table.assign(x=combinations.get_indexer(pd.MultiIndex.from_frame(table[factors])))
    ax.set_axis_off()
    choices = [(f, choice) for f in factors for choice in table[f].unique()]
    below = min(0.04 * len(choices), 0.5)
    top, key = ax.inset_axes((0, below + 0.02, 1, 0.98 - below)), ax.inset_axes((0, 0, 1, below))
    top.axhline(0, color=GREY)
    for log, part in table.groupby("log", sort=False):
        colour, marker = LOG_STYLES.get(log, (BLUE, "o"))
        clear = (part["low"] > 0) | (part["high"] < 0)
        for rows, face in ((part[clear], colour), (part[~clear], "none")):
            top.plot(
                rows["x"], rows["value"], marker, color=colour, mfc=face, mec=colour, mew=0.7, ms=4
            )
        ax.plot([], [], marker, color=colour, ms=4, label=log)
    for row, (factor, choice) in enumerate(choices):
        x = table.loc[table[factor] == choice, "x"].unique()
        key.plot(
            x, np.full(len(x), row), "s", ms=2.5, color=(BLACK, GREY)[factors.index(factor) % 2]
        )
    key.set_yticks(range(len(choices)), [f"{f}: {choice}" for f, choice in choices], fontsize=7)
    key.set(ylim=(len(choices) - 0.5, -0.5), xlabel="Combinations of readings")
    top.set_ylabel(label)
    for each in (top, key):
        each.set(xlim=(-1, len(combinations)), xticks=[])


def forest(ax: Axes, cells: pd.DataFrame) -> None:
    """One claim's `estimate` on each `log`, beside zero, its margin and any published effect."""
    for row in cells.rename(columns={"estimate": "value"}).itertuples():
        mark = MARKS.get(row.verdict, {"marker": "D", "color": BLACK}) | {"ms": 5}
        points(ax, [row.log], pd.DataFrame([row]), across=True, **mark)
    ax.axvline(0, color=GREY)
    ax.axvline(cells["margin"].iloc[0], color=GREY, linestyle=":", label="margin")
    if cells["published"].notna().any():
        ax.axvline(cells["published"].iloc[0], color=BLACK, linestyle="--", lw=1, label="published")
    ax.yaxis.set_inverted(True)
    ax.xaxis.set_major_locator(MaxNLocator(4))
