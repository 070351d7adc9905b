"""Figures for our own forecasts: one slot's list, and whether its chances come true."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from earlyrev.report.plots.marks import points, short
from earlyrev.report.plots.style import BLACK, GREY, LOG_STYLES, VERMILION


def forecast_and_outcome(ax: Axes, table: pd.DataFrame) -> None:
    """A forecast's expected counts and intervals, and the `count` that each product then got."""
    places, expected = table["rank"], table.assign(value=table["expected"])
    label = "expected, with 80% interval"
    points(ax, places, expected, across=True, color=BLACK, marker="*", label=label)
    ax.plot(table["count"], places, "o", color=VERMILION, label="what happened")
    ax.set_yticks(places, [short(title, 32) for title in table["title"]])
    ax.invert_yaxis()
    ax.set(xlabel="New reviews", ylabel="Product, as listed")


def calibration(ax: Axes, table: pd.DataFrame) -> None:
    """For each `log`, the share of products that made the top ten against their stated `chance`."""
    ax.plot([0, 1], [0, 1], ":", color=GREY)
    for log, part in table.groupby("log", sort=False):
        colour, marker = LOG_STYLES[log]
        ax.plot(part["chance"], part["value"], marker=marker, color=colour, label=log)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel="Stated chance of the top ten", ylabel="Share that made it")
