"""Bai et al.'s Sections 5 and 6: product vectors, training, Table 4 and Fig. 11."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from earlyrev.report.plots.marks import points
from earlyrev.report.plots.style import (
    BLUE,
    GREY,
    LOG_STYLES,
    ORANGE,
    PALETTE,
    VERMILION,
    method_style,
)


def title_map(ax: Axes, table: pd.DataFrame) -> None:
    """Products at (`x`, `y`), marked by `category`."""
    groups = table.groupby("category")
    for (category, part), colour, marker in zip(groups, PALETTE, "os^vDPX*", strict=False):
        ax.plot(part["x"], part["y"], marker, color=colour, ms=3.5, alpha=0.8, label=category)
    ax.set(xlabel="First principal component", ylabel="Second principal component")


def training_curve(ax: Axes, table: pd.DataFrame) -> None:
    """One `measure` of a ranker's `curve`, melted into `value`, epoch by epoch."""
    for part, colour, line in (("training", BLUE, "-"), ("held out", ORANGE, "--")):
        rows = table[table["part"] == part]
        ax.plot(rows["epoch"], rows["value"], line, color=colour, label=f"{part} products")
    names = {"loss": "Mean loss a pair", "correct": "Share of pairs in order"}
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="Epoch", ylabel=names[table["measure"].iloc[0]])


def method_scores(ax: Axes, table: pd.DataFrame) -> None:
    """One metric of Table 4, with a dotted line at Random's score."""
    for method, row in table.groupby("method", sort=False):
        label, colour, marker = method_style(method)
        points(ax, [label], row, across=True, color=colour, marker=marker)
        if method == "random":
            ax.axvline(row["value"].iloc[0], color=GREY, linestyle=":")
    ax.yaxis.set_inverted(True)
    ax.xaxis.set_major_locator(MaxNLocator(4))
    ax.set(xlabel=table["metric"].iloc[0], ylabel="Method")


def sweep(ax: Axes, table: pd.DataFrame, along: str) -> None:
    """Fig. 11: one metric against the `share` of training data, or the `dimensions`."""
    for method, part in table.groupby("method", sort=False):
        label, colour, marker = method_style(method)
        ax.plot(part[along], part["value"], color=colour, marker=marker, ms=4, label=label)
        if along == "dimensions" or method == "merm":
            ax.fill_between(part[along], part["low"], part["high"], color=colour, alpha=0.12, lw=0)
    if along == "share":
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    names = {"share": "Share of training products", "dimensions": "Dimensions (2L)"}
    ax.set(xlabel=names[along], ylabel=table["metric"].iloc[0])


def merm_map(ax: Axes, worlds: pd.DataFrame, sites: pd.DataFrame) -> None:
    """MERM's `gain` at each simulated `taste` and `ANRU`, with a mark for each real log."""
    for world in worlds.itertuples():
        colour = BLUE if world.gain_low > 0 else VERMILION if world.gain_high < 0 else GREY
        style: dict = {"color": colour, "weight": "normal" if colour == GREY else "bold"}
        ax.text(
            world.ANRU, world.taste, f"{100 * world.gain:+z.1f}", ha="center", va="center", **style
        )
    for site in sites.itertuples():
        colour, marker = LOG_STYLES[site.log]
        ax.plot(site.ANRU, site.taste, marker, color=colour, label=site.log)
    ax.set(xscale="log", xlim=(3, 36), ylim=(-0.05, worlds["taste"].max() + 0.05))
    ax.set_xticks([4, 8, 16, 32], ["4", "8", "16", "32"])
    ax.minorticks_off()
    ax.set(xlabel="Reviews a user", ylabel="Taste by category, as measured")
