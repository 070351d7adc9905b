"""Figures for Sections 1 and 2 of Li et al.: ranks, their changes, curves and ratings."""

from contextlib import suppress
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from earlyrev.affinity.changes import line_fits
from earlyrev.affinity.lag import MAX_LEAD
from earlyrev.errors import NotEnoughData
from earlyrev.report.plots.marks import short
from earlyrev.report.plots.style import BLACK, BLUE, GREY, ORANGE, PALETTE, VERMILION


def communities(ax: Axes, ratings: pd.DataFrame) -> None:
    """Fig. 1: a line from each `user` to each `product` that they rated."""
    places = {}
    for column, height, colour in (("user", 0, GREY), ("product", 1, BLUE)):
        names = ratings[column].unique()
        places[column] = dict(zip(names, (np.arange(len(names)) + 0.5) / len(names), strict=True))
        box = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": colour}
        for name, x in places[column].items():
            ax.text(x, height, name, ha="center", va="center", bbox=box)
    for user, product in zip(ratings["user"], ratings["product"], strict=True):
        ax.plot([places["user"][user], places["product"][product]], [0, 1], color=GREY)
    ax.set(xlim=(0, 1), ylim=(-0.2, 1.2), xticks=[], yticks=[0, 1])
    ax.set_yticklabels(["Users", "Products"])
    ax.grid(False)


def top_list(ax: Axes, leaders: pd.DataFrame) -> None:
    """Fig. 2: one slot's top products, as bars of their affinity."""
    ax.bar_label(ax.barh(leaders["place"], leaders["affinity"], color=BLUE), padding=2)
    ax.set_yticks(leaders["place"], [short(title, 28) for title in leaders["title"]])
    ax.invert_yaxis()
    ax.margins(x=0.15)
    ax.grid(False, axis="y")
    ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    ax.set_xlabel("New ratings")


def change_sizes(ax: Axes, changes: pd.DataFrame) -> None:
    """Fig. 3: one quantity's negative and positive changes on log-log axes, with fitted lines."""
    sides = {"negative": (-1, BLUE, "v"), "positive": (1, VERMILION, "^")}
    for side, (sign, colour, marker) in sides.items():
        part = changes[changes["change"] * sign > 0]
        size = part["change"].abs()
        ax.plot(size, part["count"], marker, color=colour, ms=3.5, label=f"{side} change")
        with suppress(NotEnoughData):
            line = line_fits(part).iloc[0]
            ends = np.array([1.0, size.max()])
            ax.plot(ends, np.exp(line["intercept"]) * ends ** line["slope"], color=colour, lw=1)
    ax.set(xscale="log", yscale="log", xlabel="Size of change", ylabel="Times seen")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
        axis.set_minor_formatter(NullFormatter())


def intensity_curves(ax: Axes, curves: pd.DataFrame) -> None:
    """Fig. 4a: intensity by age. Products of one category share a colour."""
    dashes = ["-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1))]
    for colour, (category, rows) in zip(
        PALETTE, curves.groupby("category", sort=False, dropna=False), strict=False
    ):
        for dash, (_, curve) in zip(dashes, rows.groupby("product", sort=False), strict=False):
            prefix = f"{short(category, 14)}:\n" if category and pd.notna(category) else ""
            label = prefix + fill(str(curve["title"].iloc[0]), 15, max_lines=3, placeholder="…")
            ax.plot(curve["age"], curve["intensity"], color=colour, linestyle=dash, label=label)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    ax.set(xlabel="Slots since the first rating", ylabel="Affinity intensity")


def band_and_path(ax: Axes, alignment: pd.DataFrame) -> None:
    """The cost of each match that the band allows, and the cheapest path through them."""
    cost = alignment.pivot(index="j", columns="i", values="cost")
    ax.set_facecolor("#D9D9D9")
    ax.imshow(np.sqrt(cost), origin="lower", cmap="Blues", vmin=0)
    path = alignment[alignment["on_path"]]
    ax.plot(path["i"], path["j"], "o-", color=VERMILION, markersize=3, label="cheapest path")
    ax.grid(False)
    ax.set(xlabel="Slot of the first curve", ylabel="Slot of the second curve")


def category_sweep(ax: Axes, sweep: pd.DataFrame) -> None:
    """Mean distances within and between categories, band by band."""
    places = np.arange(len(sweep))
    ax.plot(places, sweep["between"], "s-", color=ORANGE, label="between categories")
    ax.plot(places, sweep["within"], "o-", color=BLUE, label="within a category")
    ax.set_xticks(places, sweep["radius"])
    ax.set(xlabel="Band radius (slots)", ylabel="Mean DTW distance")


def rating_and_intensity(ax: Axes, days: pd.DataFrame) -> None:
    """Fig. 4b: one product's daily intensity as bars, and its daily mean rating as dots."""
    ax.bar(days["day"], days["intensity"], color=BLUE, alpha=0.6, lw=0, label="affinity intensity")
    ax.set(xlabel="Days from the busiest day", ylabel="Affinity intensity")
    right = ax.twinx()
    right.plot(days["day"], days["rating"], "o-", color=VERMILION, markersize=3, lw=1)
    right.set_ylabel("Mean rating")
    right.grid(False)
    ax.plot([], [], "o-", color=VERMILION, markersize=3, lw=1, label="mean rating")


def lag_profile(ax: Axes, lags: pd.DataFrame) -> None:
    """The correlation of rating with affinity by delay, with the paper's delays shaded."""
    ax.axvspan(-0.5, MAX_LEAD + 0.5, color=ORANGE, alpha=0.2, lw=0, label="the paper's delays")
    ax.axhline(0, color=BLACK, lw=0.7)
    ax.vlines(lags["delay"], lags["low"], lags["high"], color=BLUE)
    ax.plot(lags["delay"], lags["value"], "o", color=BLUE, label="mean, with 95% interval")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    ax.set(xlabel="Delay (days)", ylabel="Correlation")
